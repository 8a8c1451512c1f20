/**
 * Points: the places where a live range can begin or end. A point names an instruction or a block,
 * not a slot index, so renumbering changes no interval. `tables.ts` turns one into its index.
 */
import type { Block, BlockId } from '../../model/block.ts';
import type { Instr, InstrId } from '../../model/instr.ts';

export type Point = number & { readonly brand: 'point' };

/** The moments of one instruction, in order. Its inputs end and its results begin at `Register`. */
export enum Slot {
  Base = 0,
  EarlyClobber = 1,
  Register = 2,
  Dead = 3,
}

/** The low bits of a point are a `Slot` or one of these; the rest is an id. They are stored. */
const BLOCK_START = 4;
const BLOCK_END = 5;
const LITERAL = 6;
const TAG_BITS = 3;
const TAG_MASK = 7;

export const POINTS_PER_ID = 1 << TAG_BITS;

/** The gap between the indexes of neighbouring instructions, when they are first numbered. */
export const INSTR_DISTANCE = 16;

export function pointOf({ id }: Instr, slot: Slot = Slot.Register): Point {
  return ((id << TAG_BITS) | slot) as Point;
}

export function startOf({ id }: Block): Point {
  return ((id << TAG_BITS) | BLOCK_START) as Point;
}

/** Has the same index as the start of the next block. */
export function endOf({ id }: Block): Point {
  return ((id << TAG_BITS) | BLOCK_END) as Point;
}

/** A point that is just an index, for imported logs: `144r` is 144 + `Slot.Register`. */
export function literalPoint(index: number): Point {
  return ((index << TAG_BITS) | LITERAL) as Point;
}

export function isInstrPoint(point: Point): boolean {
  return (point & TAG_MASK) < BLOCK_START;
}

export function isBlockStart(point: Point): boolean {
  return (point & TAG_MASK) === BLOCK_START;
}

export function isBlockEnd(point: Point): boolean {
  return (point & TAG_MASK) === BLOCK_END;
}

export function instrIdAt(point: Point): InstrId {
  return (point >> TAG_BITS) as InstrId;
}

export function blockIdAt(point: Point): BlockId {
  return (point >> TAG_BITS) as BlockId;
}

export function slotAt(point: Point): Slot {
  return (point & 3) as Slot;
}

/** The index that a literal point stands for. */
export function literalIndex(point: Point): number | undefined {
  return (point & TAG_MASK) === LITERAL ? point >> TAG_BITS : undefined;
}

const SLOT_LETTERS = 'Berd';

/** As LLVM prints an index: `144r`. */
export function formatIndex(index: number): string {
  return `${index & ~3}${SLOT_LETTERS[index & 3]}`;
}

export function parseIndex(text: string): number | undefined {
  const match = /^(\d+)([Berd])$/.exec(text);
  return match ? Number(match[1]) + SLOT_LETTERS.indexOf(match[2]) : undefined;
}
