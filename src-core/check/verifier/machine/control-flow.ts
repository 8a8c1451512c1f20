/** Checks the order within a block, its phis, and its edges against its terminators. */
import { edgeKind } from '../../../analysis/edge-kinds.ts';
import { expandGroups } from '../../../ir/attributes.ts';
import { functionHeader } from '../../../ir/module.ts';
import { isPredicated } from '../../../mir/queries.ts';
import { JUMP_TABLES } from '../../../mir/tables.ts';
import { isPhi, type Block } from '../../../model/block.ts';
import type { Instr } from '../../../model/instr.ts';
import { Trait } from '../../../model/opcode.ts';
import type { Report } from './report.ts';

export function checkBlock(report: Report, block: Block): void {
  checkOrder(report, block);
  checkEdges(report, block);
}

export function checkEdges(report: Report, block: Block): void {
  checkEdgeList(report, block);
  if (hasKnownExits(report, block)) checkExits(report, block);
}

export function checkOrder(report: Report, block: Block): void {
  let pastPhis = false;
  let pastTerminator = false;
  for (let instr = block.first; instr; instr = instr.next) {
    if (instr.is(Trait.Debug)) continue;
    if (!isPhi(instr)) pastPhis = true;
    else if (pastPhis) report.atInstr(instr, 'phi-position', 'a phi follows other instructions');
    else checkPhi(report, instr);
    // A predicated return, in an IT block, may be followed by anything.
    if (instr.is(Trait.Terminator))
      pastTerminator ||= !instr.detail.bundled && !isPredicated(instr);
    else if (pastTerminator && !instr.is(Trait.Opaque | Trait.Meta)) {
      report.atInstr(instr, 'terminator-position', 'an instruction follows a terminator');
    }
  }
}

export function checkPhi(report: Report, phi: Instr): void {
  const { block, operands } = phi;
  if (report.fn.has('no-phis'))
    report.atInstr(phi, 'phi-left', 'a phi is left after their elimination');
  const sources = new Set<number>();
  for (let index = 1; index < operands.length; index += 2) {
    const from = operands.at(index + 1);
    if (!operands[index].isReg || from?.kind !== 'block') {
      report.atInstr(phi, 'phi-operands', 'a phi takes pairs of a register and a block');
      return;
    }
    sources.add(from.block);
  }
  for (const predecessor of block.predecessors) {
    if (sources.delete(predecessor.id)) continue;
    report.atInstr(phi, 'phi-operands', `there is no value from ${report.blockName(predecessor)}`);
  }
  if (sources.size > 0) report.atInstr(phi, 'phi-operands', 'a value comes from no predecessor');
}

function checkEdgeList(report: Report, block: Block): void {
  const { successors, probabilities } = block;
  if (successors.some(({ attached }) => !attached)) {
    report.atBlock(block, 'edge-to-removed-block', 'has a successor that was removed');
  }
  if (successors.length > 1 && new Set(successors).size < successors.length) {
    report.atBlock(block, 'duplicate-edge', 'lists a successor twice');
  }
  if (probabilities && probabilities.length !== successors.length) {
    report.atBlock(block, 'probabilities', 'does not have a probability for each successor');
  }
}

/** An opaque instruction, or inline assembly, may go anywhere. */
function hasKnownExits({ target }: Report, block: Block): boolean {
  for (let instr = block.last; instr; instr = instr.previous) {
    if (instr.is(Trait.Opaque)) return false;
    if (!instr.is(Trait.Terminator | Trait.Debug)) break;
  }
  return target !== undefined;
}

function checkExits(report: Report, block: Block): void {
  const exits = exitsOf(report, block);
  for (const exit of exits.named) {
    if (block.successors.includes(exit) || !exit.attached) continue;
    const problem = `branches to ${report.blockName(exit)}, which is not among its successors`;
    report.atBlock(block, 'missing-edge', problem);
  }
  // Without successors, a block that falls through ends in a call that never returns.
  const fallsInto = exits.fallsThrough && block.successors.length > 0 ? block.next : undefined;
  const others = block.successors.filter(
    (each) => !exits.named.has(each) && edgeKind(block, each) === 'branch',
  );
  if (
    exits.isConditional &&
    exits.fallsThrough &&
    !(fallsInto && block.successors.includes(fallsInto))
  ) {
    report.atBlock(block, 'fall-through', 'falls through, but not into one of its successors');
    return;
  }
  // In the prologue of a split stack, LLVM's runtime goes on after the return.
  const isSplit = others.length > 0 && block.last?.is(Trait.Return) && hasSplitStack(report);
  for (const other of exits.isIndirect || isSplit ? [] : others) {
    if (other === fallsInto) continue;
    const problem = `has the successor ${report.blockName(other)}, but no way to reach it`;
    report.atBlock(block, 'unreached-edge', problem);
  }
}

function hasSplitStack({ module, fn }: Report): boolean {
  const attributes = functionHeader(module, fn.name)?.signature.functionAttributes ?? [];
  return expandGroups(module, attributes).some(({ name }) => name === 'split-stack');
}

interface Exits {
  readonly named: ReadonlySet<Block>;
  readonly fallsThrough: boolean;
  readonly isConditional: boolean;
  readonly isIndirect: boolean;
}

function exitsOf(report: Report, block: Block): Exits {
  const { fn } = report;
  const named = new Set<Block>();
  let fallsThrough = true;
  let isConditional = false;
  let isIndirect = false;
  for (let instr = block.firstTerminator; instr; instr = instr.next) {
    if (instr.is(Trait.IndirectBranch)) isIndirect = true;
    if (instr.is(Trait.Barrier) && !isPredicated(instr)) fallsThrough = false;
    if (!instr.is(Trait.Branch)) continue;
    isConditional ||= fallsThrough;
    for (const { kind, value } of instr.operands) {
      if (kind === 'block') named.add(fn.allBlocks[value]);
      if (kind !== 'jump-table') continue;
      for (const id of fn.table(JUMP_TABLES).get(value) ?? []) named.add(fn.allBlocks[id]);
    }
  }
  return { named, fallsThrough, isConditional, isIndirect };
}
