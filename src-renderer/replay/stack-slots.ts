/** Where each spill slot holds a value that is still to be read. No step records that. */
import { cachedByGraph } from '../../src-core/analysis/graph.ts';
import {
  RegisterAccess,
  Liveness,
  rangeOfSpans,
} from '../../src-core/analysis/intervals/liveness.ts';
import { SlotIndexes } from '../../src-core/analysis/intervals/slot-indexes.ts';
import { SLOT_INDEXES, type LiveRange } from '../../src-core/analysis/intervals/tables.ts';
import { FRAME_OBJECTS, isSpillSlot } from '../../src-core/mir/tables.ts';
import type { Func } from '../../src-core/model/func.ts';
import type { Instr } from '../../src-core/model/instr.ts';

/** The frame object that a spill or a reload uses. Saving a register in the prologue is neither. */
export function spillSlotOf({ detail }: Instr, fn: Func): number | undefined {
  for (const { base } of detail.memory ?? []) {
    if (base?.kind !== 'frame') continue;
    const object = fn.table(FRAME_OBJECTS).get(base.index);
    if (isSpillSlot(object)) return base.index;
  }
  return undefined;
}

export function storesToSlot({ detail }: Instr): boolean {
  return detail.memory?.some(({ stores }) => stores) ?? false;
}

function accessOf(instr: Instr): number {
  const reads = instr.detail.memory?.some(({ loads }) => loads);
  return (reads ? RegisterAccess.Read : 0) | (storesToSlot(instr) ? RegisterAccess.Write : 0);
}

const livenessOf = cachedByGraph((fn) => new Liveness(fn, SlotIndexes.load(fn)));

export class StackSlots {
  /** Every instruction that uses a spill slot at some step. */
  private readonly accesses = new Set<Instr>();
  /** By slot: its last range, and all that it depends on. */
  private readonly known = new Map<number, { key: string; range: LiveRange }>();

  note(instr: Instr, fn: Func): void {
    if (spillSlotOf(instr, fn) !== undefined) this.accesses.add(instr);
  }

  /** By frame index, in the function's present state. */
  ranges(fn: Func): Map<number, LiveRange> {
    const indexes = fn.table(SLOT_INDEXES);
    const bySlot = new Map<number, Instr[]>();
    for (const instr of this.accesses) {
      const isNumbered = instr.attached && indexes.get(instr.id) !== undefined;
      const slot = isNumbered ? spillSlotOf(instr, fn) : undefined;
      if (slot !== undefined && !bySlot.get(slot)?.push(instr)) bySlot.set(slot, [instr]);
    }
    const ranges = new Map<number, LiveRange>();
    for (const [slot, refs] of bySlot) {
      refs.sort((a, b) => (indexes.get(a.id) ?? 0) - (indexes.get(b.id) ?? 0));
      ranges.set(slot, this.rangeOf(slot, refs, fn));
    }
    return ranges;
  }

  private rangeOf(slot: number, refs: readonly Instr[], fn: Func): LiveRange {
    const key = `${fn.graphVersion} ${refs.map(({ id, block }) => `${id} ${block.id}`).join()}`;
    const known = this.known.get(slot);
    if (known?.key === key) return known.range;
    const range = rangeOfSpans(livenessOf(fn).spans(refs, accessOf), accessOf);
    this.known.set(slot, { key, range });
    return range;
  }
}
