/** The side tables of register allocation, and their readers. `ASSIGNMENTS` is with MIR's tables. */
import type { Func } from '../../model/func.ts';
import type { VirtReg } from '../../model/register.ts';
import { defineTable } from '../../model/table.ts';
import {
  blockIdAt,
  formatIndex,
  instrIdAt,
  isBlockStart,
  isInstrPoint,
  literalIndex,
  slotAt,
  type Point,
} from './points.ts';

/**
 * Half-open segments in layout order, as a flat list: start, end, start, end. Every definition
 * starts a segment, so two may touch; a segment runs on from one block into the next.
 */
export type LiveRange = readonly Point[];

/** Where the code itself names a physical register. Calls' clobbers are in their masks instead. */
export interface FixedInterval {
  readonly register: string;
  readonly range: LiveRange;
}

/** How far the greedy allocator has got with a register. One without an entry is at `assign`. */
export const STAGE_NAMES = ['assign', 'split', 'split2', 'spill', 'done'] as const;
export type Stage = (typeof STAGE_NAMES)[number];

/** By instruction: its slot index, a multiple of 4. Debug instructions have none. */
export const SLOT_INDEXES = defineTable<number>('slot-indexes');
/** By block: the indexes of its start and its end. */
export const BLOCK_SLOTS = defineTable<readonly [number, number]>('block-slots');
/** By virtual register. */
export const LIVE_INTERVALS = defineTable<LiveRange>('live-intervals');
/** One entry for each register unit that is used and not reserved, the flags apart. */
export const FIXED_INTERVALS = defineTable<FixedInterval>('fixed-intervals');
/** By virtual register. Infinity marks a register that cannot be spilled. */
export const SPILL_WEIGHTS = defineTable<number>('spill-weights');
/** By virtual register, while it waits. The highest priority goes first, then the lowest id. */
export const QUEUE = defineTable<number>('allocation-queue');
export const STAGES = defineTable<Stage>('allocation-stages');
/** By virtual register. It may evict only registers with a lower number, which ends evictions. */
export const CASCADES = defineTable<number>('eviction-cascades');
/** By virtual register that the allocator made: the register that its family began with. */
export const SPLIT_ORIGINALS = defineTable<VirtReg>('split-originals');
/** By the original register of a split family: the frame object that its members spill to. */
export const SPILL_SLOTS = defineTable<number>('spill-slots');

export interface Segment {
  readonly start: number;
  readonly end: number;
}

/** The slot index of a point in this state: that of its instruction, plus its `Slot`. */
export function indexOfPoint(fn: Func, point: Point): number | undefined {
  if (isInstrPoint(point)) {
    const base = fn.table(SLOT_INDEXES).get(instrIdAt(point));
    return base === undefined ? undefined : base + slotAt(point);
  }
  const bounds = fn.table(BLOCK_SLOTS).get(blockIdAt(point));
  return literalIndex(point) ?? bounds?.[isBlockStart(point) ? 0 : 1];
}

export function segmentsOf(fn: Func, range: LiveRange): Segment[] {
  const segments: Segment[] = [];
  for (let at = 0; at < range.length; at += 2) {
    const start = indexOfPoint(fn, range[at]);
    const end = indexOfPoint(fn, range[at + 1]);
    if (start !== undefined && end !== undefined) segments.push({ start, end });
  }
  return segments;
}

/** Empty for a register that has no interval in this state. */
export function intervalOf(fn: Func, reg: VirtReg): Segment[] {
  return segmentsOf(fn, fn.table(LIVE_INTERVALS).get(reg) ?? []);
}

/** `[16r,80r)[96B,144r)`. */
export function formatSegments(segments: readonly Segment[]): string {
  return segments.map(({ start, end }) => `[${formatIndex(start)},${formatIndex(end)})`).join('');
}

export function stageOf(fn: Func, reg: VirtReg): Stage {
  return fn.table(STAGES).get(reg) ?? 'assign';
}

/** The head of a register's split family. Its direct parent is the first of its `origins`. */
export function originalOf(fn: Func, reg: VirtReg): VirtReg {
  return fn.table(SPLIT_ORIGINALS).get(reg) ?? reg;
}
