/**
 * Numbers a function's points in layout order, and keeps them numbered as instructions come.
 *
 * The numbers are spread out, so that a new instruction can usually take one between its neighbours.
 * Only when no gap is left do the instructions after it get new numbers:
 *
 *     16  %1 = ADD           16  %1 = ADD
 *                      =>    24  STORE %1, %stack.0
 *     32  CALL               32  CALL
 */
import type { Block } from '../../model/block.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import type { Editor } from '../../timeline/editor.ts';
import {
  endOf,
  INSTR_DISTANCE,
  instrIdAt,
  isInstrPoint,
  pointOf,
  POINTS_PER_ID,
  Slot,
  startOf,
  type Point,
} from './points.ts';
import { BLOCK_SLOTS, SLOT_INDEXES, type LiveRange } from './tables.ts';

const SLOTS_PER_INSTR = 4;

export class SlotIndexes {
  /** By point. It is replaced when it grows, so do not keep it across an insertion. */
  order: Int32Array;
  /** How many instructions have been renumbered since the whole function last was. */
  private moved = 0;

  private constructor(private readonly fn: Func) {
    const ids = Math.max(fn.allInstrs.length, fn.allBlocks.length);
    this.order = new Int32Array(ids * POINTS_PER_ID);
  }

  /** Fresh numbers, which are in no table until `publish`. */
  static number(fn: Func): SlotIndexes {
    const slots = new SlotIndexes(fn);
    slots.spread();
    return slots;
  }

  /** The numbers that the function's tables hold. */
  static load(fn: Func): SlotIndexes {
    const slots = new SlotIndexes(fn);
    for (const instr of fn.instrs()) {
      slots.setInstr(instr, fn.table(SLOT_INDEXES).get(instr.id) ?? 0);
    }
    for (const block of fn.blocks()) {
      const [start, end] = fn.table(BLOCK_SLOTS).get(block.id) ?? [0, 0];
      slots.order[startOf(block)] = start;
      slots.order[endOf(block)] = end;
    }
    return slots;
  }

  at(point: Point): number {
    return this.order[point];
  }

  /** The index of an instruction's first slot. */
  of(instr: Instr): number {
    return this.order[pointOf(instr, Slot.Base)];
  }

  get end(): number {
    return this.fn.lastBlock ? this.order[endOf(this.fn.lastBlock)] : 0;
  }

  instrAt(point: Point): Instr | undefined {
    return isInstrPoint(point) ? this.fn.instr(instrIdAt(point)) : undefined;
  }

  /** The sum of the lengths of the segments. */
  sizeOf(range: LiveRange): number {
    let size = 0;
    for (let at = 0; at < range.length; at += 2) {
      size += this.order[range[at + 1]] - this.order[range[at]];
    }
    return size;
  }

  covers(range: LiveRange, index: number): boolean {
    let low = 0;
    let high = range.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.order[range[middle]] <= index) low = middle + 1;
      else high = middle;
    }
    return low % 2 === 1;
  }

  publish(edit: Editor): void {
    for (let block = this.fn.firstBlock; block; block = block.next) {
      this.publishBlock(edit, block);
      for (let instr = numbered(block.first); instr; instr = numbered(instr.next)) {
        edit.set(SLOT_INDEXES, instr.id, this.of(instr));
      }
    }
  }

  /** Numbers a new instruction halfway between its neighbours, moving later ones if need be. */
  insert(edit: Editor, instr: Instr): void {
    let previous = instr.previous;
    while (previous?.is(Trait.Debug)) previous = previous.previous;
    const next = numbered(instr.next);
    const low = previous ? this.of(previous) : this.order[startOf(instr.block)];
    const high = next ? this.of(next) : this.order[endOf(instr.block)];
    const step = ((high - low) >> 1) & -SLOTS_PER_INSTR;
    if (step > 0) this.assign(edit, instr, low + step);
    else if (this.moved <= this.fn.instrCount) this.makeRoom(edit, instr, low);
    else {
      // Making room in crowded code moves ever more of it, so space everything out again.
      this.spread();
      this.publish(edit);
    }
  }

  remove(edit: Editor, instr: Instr): void {
    edit.set(SLOT_INDEXES, instr.id, undefined);
  }

  /** Renumbers at half the usual distance, until that catches up with the old numbers. */
  private makeRoom(edit: Editor, first: Instr, low: number): void {
    const distance = INSTR_DISTANCE / 2;
    let index = low;
    let instr: Instr | undefined = first;
    for (let block: Block | undefined = first.block; block; block = block.next) {
      for (; instr; instr = numbered(instr.next)) {
        if (instr !== first && this.of(instr) > index) return;
        this.assign(edit, instr, (index += distance));
        this.moved++;
      }
      if (this.order[endOf(block)] > index) return;
      this.order[endOf(block)] = index += distance;
      this.publishBlock(edit, block);
      if (!block.next) return;
      this.order[startOf(block.next)] = index;
      this.publishBlock(edit, block.next);
      instr = numbered(block.next.first);
    }
  }

  /** Numbers everything afresh, at the usual distance. */
  spread(): void {
    let index = 0;
    for (let block = this.fn.firstBlock; block; block = block.next) {
      this.order[startOf(block)] = index;
      for (let instr = numbered(block.first); instr; instr = numbered(instr.next)) {
        this.setInstr(instr, (index += INSTR_DISTANCE));
      }
      this.order[endOf(block)] = index += INSTR_DISTANCE;
    }
    this.moved = 0;
  }

  private publishBlock(edit: Editor, block: Block): void {
    edit.set(BLOCK_SLOTS, block.id, [this.order[startOf(block)], this.order[endOf(block)]]);
  }

  private assign(edit: Editor, instr: Instr, index: number): void {
    this.setInstr(instr, index);
    edit.set(SLOT_INDEXES, instr.id, index);
  }

  private setInstr(instr: Instr, index: number): void {
    const base = pointOf(instr, Slot.Base);
    if (base >= this.order.length) {
      const grown = new Int32Array(2 * (base + POINTS_PER_ID));
      grown.set(this.order);
      this.order = grown;
    }
    for (let slot = 0; slot < SLOTS_PER_INSTR; slot++) this.order[base + slot] = index + slot;
  }
}

/** The first instruction from this one on that has an index. */
export function numbered(from: Instr | undefined): Instr | undefined {
  let instr = from;
  while (instr?.is(Trait.Debug)) instr = instr.next;
  return instr;
}
