/** Reads where a machine block leads, whatever the layout, and writes the branches that take it there. */
import { normalSuccessors } from '../../analysis/edge-kinds.ts';
import { isPredicated } from '../../mir/queries.ts';
import { atEnd, type Block } from '../../model/block.ts';
import type { Instr, InstrContent } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import { madeFrom, type Editor } from '../../timeline/editor.ts';
import type { BranchAnalysis, BranchCondition, InstructionInfo } from '../target/instructions.ts';
import type { PassContext } from './pass.ts';

/** A branch with no fall-through left implicit. */
export type Route = BranchAnalysis & { readonly taken: Block };

/** Undefined for a block with no successors, and for one whose branches cannot be rewritten. */
export function routeOf({ fn, target }: PassContext, block: Block): Route | undefined {
  const { next } = block;
  const successors = normalSuccessors(block);
  const branch =
    successors.length > 0 && successors.length <= 2 && target.instructions.analyzeBranch(block, fn);
  if (!branch || (block.last?.is(Trait.Opaque) && namesBlock(block.last))) return undefined;
  const { condition, taken = next } = branch;
  const otherwise = condition && (branch.otherwise ?? next);
  if (!taken || !successors.includes(taken)) return undefined;
  if (!condition || otherwise === taken) return successors.length === 1 ? { taken } : undefined;
  return otherwise && successors.includes(otherwise) ? { taken, condition, otherwise } : undefined;
}

function namesBlock({ operands }: Instr): boolean {
  return operands.some(({ kind }) => kind === 'block');
}

/** Whether control may run off the end of a block into the next. */
export function fallsThrough(block: Block): boolean {
  if (!block.next || !normalSuccessors(block).includes(block.next)) return false;
  let last = block.last;
  while (last?.is(Trait.Debug)) last = last.previous;
  return !last?.is(Trait.Barrier) || isPredicated(last);
}

/** The fewest branches that follow a route when `next` comes after the block. */
export function shortestBranch(
  info: InstructionInfo,
  route: Route,
  next: Block | undefined,
): BranchAnalysis {
  const { taken, condition, otherwise } = route;
  if (!condition) return taken === next ? {} : route;
  if (otherwise === next) return { taken, condition };
  const reversed = taken === next ? info.reverseCondition(condition) : undefined;
  return reversed ? { taken: otherwise, condition: reversed } : route;
}

export function terminatorsOf(block: Block): Instr[] {
  const terminators: Instr[] = [];
  for (let at = block.firstTerminator; at; at = at.next)
    if (!at.is(Trait.Debug)) terminators.push(at);
  return terminators;
}

/** Respells a block's own route, or gives it a new one. A conditional branch keeps its identity. */
export function setBranch(
  edit: Editor,
  info: InstructionInfo,
  block: Block,
  branch: BranchAnalysis,
): void {
  const before = info.analyzeBranch(block, edit.fn);
  const old = terminatorsOf(block);
  const contents: InstrContent[] = info.buildBranch(branch);
  const origin = old.at(0) ?? block.last;
  if (before?.condition && branch.condition && old.length > 0) {
    const [first] = old.splice(0, 1);
    const [content] = contents.splice(0, 1);
    const same = before.taken === branch.taken && sameCondition(before.condition, branch.condition);
    if (!same) edit.update(first, content);
  }
  for (const content of contents) edit.insert(atEnd(block), content, origin && madeFrom(origin));
  for (const instr of old) edit.remove(instr);
}

function sameCondition(a: BranchCondition, b: BranchCondition): boolean {
  return (
    a.opcode === b.opcode && a.operands.every((operand, index) => operand === b.operands[index])
  );
}
