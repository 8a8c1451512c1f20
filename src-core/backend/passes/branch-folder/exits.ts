/** The changes that keep a block's branches and edges in step. */
import { JUMP_TABLES } from '../../../mir/tables.ts';
import { atEnd, type Block } from '../../../model/block.ts';
import { Trait } from '../../../model/opcode.ts';
import type { Editor } from '../../../timeline/editor.ts';
import { shortestBranch, type Route } from '../branches.ts';
import type { PassContext } from '../pass.ts';

export function removeBranches(edit: Editor, block: Block): void {
  for (let branch = block.firstTerminator; branch; branch = block.firstTerminator)
    edit.remove(branch);
}

/** Gives a block the fewest branches that the layout allows. Its edges are the caller's to set. */
export function writeBranches(
  { target }: PassContext,
  edit: Editor,
  block: Block,
  route: Route,
): void {
  const { instructions } = target;
  const branch = shortestBranch(instructions, route, block.next);
  edit.defaultOrigin = block.firstTerminator;
  removeBranches(edit, block);
  for (const content of instructions.buildBranch(branch)) edit.insert(atEnd(block), content);
}

/** The jump table that a block goes through, if that is all it does at its end. */
export function tableOf({ last }: Block): number | undefined {
  if (!last?.is(Trait.IndirectBranch)) return undefined;
  return last.operands.find(({ kind }) => kind === 'jump-table')?.value;
}

/** Changes the edges and the jump table of a block; `route` comes back changed, for `writeBranches`. */
export function redirect(
  edit: Editor,
  block: Block,
  route: Route | undefined,
  from: Block,
  to: Block,
): Route | undefined {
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
  if (!route) return undefined;
  const [taken, otherwise] = [swap(route.taken), route.otherwise && swap(route.otherwise)];
  return taken === otherwise ? { taken } : { ...route, taken, otherwise };
}

/** Predecessors have no lasting order of their own. */
export function predecessorsOf(block: Block): Block[] {
  return block.predecessors.toSorted((a, b) => a.id - b.id);
}

/** Whether something other than a branch may enter it. */
export function isPinned({ previous, detail }: Block): boolean {
  return !previous || detail.addressTaken === true || (detail.attributes?.length ?? 0) > 0;
}
