/**
 * Which call a piece of spill code is there for. A value may live across dozens of calls, and the
 * allocator notes only the first. The one that matters to a reload is among the last that run before
 * it, on any path from a store, and of those it is the one that runs most often.
 */
import { blockFrequencies } from '../../analysis/block-frequency.ts';
import { Slot } from '../../analysis/intervals/points.ts';
import { intervalOf, SLOT_INDEXES } from '../../analysis/intervals/tables.ts';
import { slotAccesses } from '../../analysis/variables/slot-accesses.ts';
import type { Block } from '../../model/block.ts';
import type { Func } from '../../model/func.ts';
import type { Instr, InstrId } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import type { VirtReg } from '../../model/register.ts';

export interface SpillCodePlace {
  readonly instr: Instr;
  /** None for a rematerialisation. */
  readonly slot?: number;
  /** A store is for the calls after it. */
  readonly loads: boolean;
}

function isCall(instr: Instr): boolean {
  return instr.is(Trait.Call) || instr.operands.some(({ kind }) => kind === 'regmask');
}

/** The calls that a register's interval spans, and the one at a slot index. The hottest is first. */
export function callsCrossed(fn: Func, reg: VirtReg, noted: number): InstrId[] {
  const [indexes, segments] = [fn.table(SLOT_INDEXES), intervalOf(fn, reg)];
  const isCrossed = ({ id }: Instr): boolean => {
    const index = indexes.get(id);
    const at = (index ?? NaN) + Slot.Register;
    return index === (noted & ~3) || segments.some(({ start, end }) => start < at && at < end);
  };
  const calls = fn.instrs().filter((instr) => isCall(instr) && isCrossed(instr));
  return hottestFirst(fn, calls).map(({ id }) => id);
}

/** Of the calls that `counts`. Undefined if none lies between the place and the slot's other accesses. */
export function callNear(
  fn: Func,
  { instr, slot, loads }: SpillCodePlace,
  counts: (call: Instr) => boolean,
): Instr | undefined {
  const next = (at: Instr): Instr | undefined => (loads ? at.previous : at.next);
  const overwrites = (at: Instr): boolean =>
    slotAccesses(at).some((one) => one.stores && one.slot === slot);
  const [found, entered] = [[] as Instr[], new Set<Block>()];
  const starts: [Block, Instr | undefined][] = [[instr.block, next(instr)]];
  for (const [block, start] of starts) {
    let at = start;
    while (at && !overwrites(at) && !(isCall(at) && counts(at))) at = next(at);
    if (at && isCall(at)) found.push(at);
    for (const other of at ? [] : loads ? block.predecessors : block.successors) {
      if (!entered.has(other)) starts.push([other, loads ? other.last : other.first]);
      entered.add(other);
    }
  }
  return hottestFirst(fn, found).at(0);
}

/** Those that run equally often keep their order. */
function hottestFirst(fn: Func, calls: readonly Instr[]): Instr[] {
  const frequencies = blockFrequencies(fn);
  return calls.toSorted((a, b) => frequencies[b.block.id] - frequencies[a.block.id]);
}
