/** Where a block goes, apart from the layout, and the changes that keep its branches and edges in step. */
import { normalSuccessors } from '../../../analysis/edge-kinds.ts';
import { JUMP_TABLES } from '../../../mir/tables.ts';
import { atEnd, type Block } from '../../../model/block.ts';
import { Trait } from '../../../model/opcode.ts';
import type { Editor } from '../../../timeline/editor.ts';
import type { BranchAnalysis } from '../../target/instructions.ts';
import type { PassContext } from '../pass.ts';

/** As `BranchAnalysis`, with a fall-through spelled out. */
export interface Exits extends BranchAnalysis {
  readonly taken: Block;
}

/** Undefined unless the block's branches can be rewritten, and account for all but a landing pad. */
export function exitsOf({ fn, target }: PassContext, block: Block): Exits | undefined {
  const successors = normalSuccessors(block);
  const branch = successors.length > 0 ? target.instructions.analyzeBranch(block, fn) : undefined;
  const taken = branch?.taken ?? block.next;
  if (!branch || !taken) return undefined;
  const otherwise = branch.condition && (branch.otherwise ?? block.next);
  const other = otherwise ?? taken;
  if (successors.length !== (other === taken ? 1 : 2)) return undefined;
  for (const successor of successors)
    if (successor !== taken && successor !== other) return undefined;
  return otherwise && otherwise !== taken
    ? { taken, condition: branch.condition, otherwise }
    : { taken };
}

export function removeBranches(edit: Editor, block: Block): void {
  for (let branch = block.firstTerminator; branch; branch = block.firstTerminator)
    edit.remove(branch);
}

/** Gives a block the fewest branches that the layout allows. Its edges are the caller's to set. */
export function writeBranches(
  { target }: PassContext,
  edit: Editor,
  block: Block,
  exits: Exits,
): void {
  const { instructions } = target;
  const { taken, condition, otherwise } = exits;
  const reversed =
    condition && taken === block.next ? instructions.reverseCondition(condition) : undefined;
  let branch: BranchAnalysis = exits;
  if (!condition || taken === otherwise) branch = taken === block.next ? {} : { taken };
  else if (otherwise === block.next) branch = { taken, condition };
  else if (reversed) branch = { taken: otherwise, condition: reversed };

  const old = block.firstTerminator;
  edit.defaultOrigin = old;
  removeBranches(edit, block);
  for (const content of instructions.buildBranch(branch)) edit.insert(atEnd(block), content);
}

/** The jump table that a block goes through, if that is all it does at its end. */
export function tableOf({ last }: Block): number | undefined {
  if (!last?.is(Trait.IndirectBranch)) return undefined;
  return last.operands.find(({ kind }) => kind === 'jump-table')?.value;
}

/** Changes the edges and the jump table of a block; `exits` comes back changed, for `writeBranches`. */
export function redirect(
  edit: Editor,
  block: Block,
  exits: Exits | undefined,
  from: Block,
  to: Block,
): Exits | undefined {
  const swap = (one: Block): Block => (one === from ? to : one);
  const weights = new Map<Block, number>();
  block.successors.forEach((successor, index) => {
    weights.set(
      swap(successor),
      (weights.get(swap(successor)) ?? 0) + (block.probabilities?.[index] ?? 0),
    );
  });
  edit.setSuccessors(block, [...weights.keys()], block.probabilities && [...weights.values()]);
  const table = tableOf(block);
  if (table !== undefined) {
    const entries = edit.fn
      .table(JUMP_TABLES)
      .get(table)
      ?.map((id) => (id === from.id ? to.id : id));
    edit.set(JUMP_TABLES, table, entries);
  }
  return (
    exits && {
      ...exits,
      taken: swap(exits.taken),
      otherwise: exits.otherwise && swap(exits.otherwise),
    }
  );
}

/** Predecessors have no lasting order of their own. */
export function predecessorsOf(block: Block): Block[] {
  return block.predecessors.toSorted((a, b) => a.id - b.id);
}

/** Whether something other than a branch may enter it. */
export function isPinned({ previous, detail }: Block): boolean {
  return !previous || detail.addressTaken === true || (detail.attributes?.length ?? 0) > 0;
}
