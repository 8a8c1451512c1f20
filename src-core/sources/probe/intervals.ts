/** Puts LLVM's slot indexes, intervals, weights and assignments into our allocator's side tables. */
import {
  endOf,
  literalPoint,
  pointOf,
  startOf,
  type Point,
} from '../../analysis/intervals/points.ts';
import * as tables from '../../analysis/intervals/tables.ts';
import { ASSIGNMENTS } from '../../mir/tables.ts';
import type { VirtReg } from '../../model/register.ts';
import type { Editor } from '../../timeline/editor.ts';
import { setIfDifferent } from '../dumps/reshape.ts';
import type { AssignMark, IntervalEvent } from './events.ts';
import type { Names } from './names.ts';

const BY_REGISTER = [
  tables.LIVE_INTERVALS,
  tables.SPILL_WEIGHTS,
  tables.QUEUE,
  tables.STAGES,
  ASSIGNMENTS,
];
const BY_PLACE = [tables.SLOT_INDEXES, tables.BLOCK_SLOTS, tables.FIXED_INTERVALS];

export class IntervalFollower {
  private readonly pending: (IntervalEvent | AssignMark)[] = [];

  constructor(private readonly names: Names) {}

  get hasPending(): boolean {
    return this.pending.length > 0;
  }

  take(event: IntervalEvent | AssignMark): void {
    this.pending.push(event);
  }

  apply(edit: Editor): void {
    if (this.pending.length === 0) return;
    for (const event of this.pending.splice(0)) this.applyOne(edit, event);
  }

  /** For after a rewriter. Some targets allocate their classes of registers one after another. */
  dropRewritten(edit: Editor): void {
    const { fn } = edit;
    for (const table of BY_PLACE) edit.clear(table);
    for (const table of BY_REGISTER) {
      const { limit } = fn.table<unknown>(table);
      for (let reg = 0 as VirtReg; reg < limit; reg++) {
        const isKept = table === ASSIGNMENTS && fn.defs(reg).length + fn.uses(reg).length > 0;
        if (!isKept) edit.set<unknown>(table, reg, undefined);
      }
    }
  }

  private applyOne(edit: Editor, event: IntervalEvent | AssignMark): void {
    const { names } = this;
    switch (event[0]) {
      case 'index': {
        const instr = names.instrs.get(event[1]);
        return instr && edit.set(tables.SLOT_INDEXES, instr.id, event[2]);
      }
      case 'block-index':
        return this.blockIndex(edit, event[1], event[2]);
      case 'fixed': {
        const interval = { register: names.target.rootOf(event[1]), range: this.range(event[2]) };
        return setIfDifferent(edit, tables.FIXED_INTERVALS, event[1], interval);
      }
      case 'interval': {
        const { 1: index, 2: weight, 3: points } = event;
        setIfDifferent(
          edit,
          tables.LIVE_INTERVALS,
          names.register(index),
          points && this.range(points),
        );
        return edit.set(tables.SPILL_WEIGHTS, names.register(index), weight);
      }
      case 'home':
        return this.home(edit, event);
      default:
        return this.assign(edit, event[2], event[3]);
    }
  }

  private assign(edit: Editor, index: number, physical: number): void {
    const { registers, target } = this.names;
    const reg = registers.get(index);
    if (reg !== undefined)
      edit.set(ASSIGNMENTS, reg, physical === 0 ? undefined : target.nameOf(physical));
  }

  /** A block's start is also the end of the one before. */
  private blockIndex(edit: Editor, id: number, index: number): void {
    const bounds = edit.fn.table(tables.BLOCK_SLOTS);
    const block = id === 0 ? undefined : this.names.block(id);
    const previous = block ? block.previous : edit.fn.lastBlock;
    if (block) edit.set(tables.BLOCK_SLOTS, block.id, [index, bounds.get(block.id)?.[1] ?? index]);
    if (!previous) return;
    setIfDifferent(edit, tables.BLOCK_SLOTS, previous.id, [
      bounds.get(previous.id)?.[0] ?? 0,
      index,
    ]);
  }

  private home(edit: Editor, event: Extract<IntervalEvent, readonly ['home', ...unknown[]]>): void {
    const { names } = this;
    const { 1: index, 2: physical } = event;
    const slot = event.length > 4 ? event[4] : undefined;
    const reg = names.registers.get(index);
    const original = names.registers.get(event[3]);
    if (reg === undefined) return;
    this.assign(edit, index, physical);
    if (original === undefined) return;
    if (slot !== undefined) edit.set(tables.SPILL_SLOTS, original, names.frameObjects.get(slot));
    if (original === reg || edit.fn.table(tables.SPLIT_ORIGINALS).get(reg) === original) return;
    edit.set(tables.SPLIT_ORIGINALS, reg, original);
    // A decision on one register may also break up another, whose definition it has made dead.
    const parent = edit.fn.register(reg).origins?.at(0);
    if (parent === undefined || tables.originalOf(edit.fn, parent) !== original) {
      edit.updateRegister(reg, { origins: [original] });
    }
  }

  private range(points: readonly number[]): Point[] {
    return points.map((point) => {
      const tag = point % 8;
      const id = (point - tag) / 8;
      if (tag === 6) return literalPoint(id);
      if (tag >= 4) return (tag === 4 ? startOf : endOf)(this.names.block(id));
      const instr = this.names.instrs.get(id);
      return instr ? pointOf(instr, tag) : literalPoint(0);
    });
  }
}
