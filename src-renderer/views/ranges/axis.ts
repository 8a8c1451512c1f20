/** Places slot indexes on the rows of the listing that are on screen. */
import { instrIdAt, isInstrPoint } from '../../../src-core/analysis/intervals/points.ts';
import * as tables from '../../../src-core/analysis/intervals/tables.ts';
import { Block } from '../../../src-core/model/block.ts';
import type { Func } from '../../../src-core/model/func.ts';
import { Instr } from '../../../src-core/model/instr.ts';
import type { Table } from '../../../src-core/model/table.ts';
import { lowerBound } from '../../replay/navigation.ts';
import type { Row } from '../../replay/rows.ts';
import { ROW_HEIGHT } from '../../ui/scrolling.ts';

/** From top to bottom, in pixels from the first row on screen. */
export type Span = readonly [top: number, bottom: number];

export interface Dot {
  readonly y: number;
  readonly writes: boolean;
}

/** What is on screen of a live range. */
export interface Shape {
  readonly spans: readonly Span[];
  readonly dots: readonly Dot[];
  /** The step is about it, or changed it. */
  readonly isActive: boolean;
}

export const middleOf = (position: number): number => (position + 0.5) * ROW_HEIGHT;

/** How far down its row each slot of an instruction is. */
const SLOT_DEPTHS = [0.1, 0.3, 0.5, 0.9];
/** Ends that are off screen are drawn this far beyond it. */
const OVERHANG = 8;

const NONE: readonly Span[] = [];

export class Axis {
  /** The numbered rows on screen: their indexes, which rise, and their tops. */
  readonly indexes: number[] = [];
  readonly tops: number[] = [];
  /** The index at which what is on screen ends. */
  private readonly limit: number;
  private readonly height: number;
  private readonly slots: Table<number>;

  constructor(
    private readonly fn: Func,
    rows: readonly Row[],
  ) {
    this.slots = fn.table(tables.SLOT_INDEXES);
    rows.forEach((row, position) => {
      const index = this.indexOf(row);
      if (index === undefined || index < (this.indexes.at(-1) ?? 0)) return;
      this.indexes.push(index);
      this.tops.push(position * ROW_HEIGHT);
    });
    this.limit = (this.indexes.at(-1) ?? -Infinity) + SLOT_DEPTHS.length;
    this.height = rows.length * ROW_HEIGHT;
  }

  /** The parts of a live range that are on screen. */
  spansOf(range: tables.LiveRange): readonly Span[] {
    if (!this.mayShow(range)) return NONE;
    const from = this.firstVisible(range);
    const spans: Span[] = [];
    for (let at = from; at < range.length; at += 2) {
      const start = tables.indexOfPoint(this.fn, range[at]);
      const end = tables.indexOfPoint(this.fn, range[at + 1]);
      if (start === undefined || end === undefined) continue;
      if (start >= this.limit) break;
      spans.push([this.y(start), this.y(end)]);
    }
    return spans;
  }

  /** Thousands of ranges are asked at each step, and their ends rule out nearly all. */
  private mayShow(range: tables.LiveRange): boolean {
    if (range.length === 0) return false;
    const first = range[0];
    const last = range[range.length - 1];
    const start = isInstrPoint(first) ? this.slots.get(instrIdAt(first)) : undefined;
    if (start !== undefined && start >= this.limit) return false;
    const end = isInstrPoint(last) ? this.slots.get(instrIdAt(last)) : undefined;
    return end === undefined || end >= this.indexes[0];
  }

  /** The first segment that ends on screen or below it. */
  private firstVisible(range: tables.LiveRange): number {
    let [low, high] = [0, range.length / 2];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const end = tables.indexOfPoint(this.fn, range[2 * middle + 1]) ?? Infinity;
      if (end <= this.indexes[0]) low = middle + 1;
      else high = middle;
    }
    return 2 * low;
  }

  private y(index: number): number {
    if (index < this.indexes[0]) return -OVERHANG;
    if (index >= this.limit) return this.height + OVERHANG;
    const row = lowerBound(this.indexes, index + 1) - 1;
    return this.tops[row] + (SLOT_DEPTHS.at(index - this.indexes[row]) ?? 1) * ROW_HEIGHT;
  }

  private indexOf(row: Row): number | undefined {
    if (row instanceof Instr) return this.slots.get(row.id);
    return row instanceof Block ? this.fn.table(tables.BLOCK_SLOTS).get(row.id)?.[0] : undefined;
  }
}
