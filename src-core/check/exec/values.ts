/** The values that interpreters compute with, and the bytes that they are stored as. */
import type { DataLayout } from '../../ir/data-layout.ts';
import type { Type } from '../../model/type.ts';
import { highWord, joinWords, lowWord, numberOf } from '../../support/words.ts';
import { findFormat } from './floats.ts';
import type { Loan } from './world/loans.ts';

/** What a pointer may reach. */
export interface MemoryObject {
  /** `exclusive` is what a `noalias` pointer reaches; `outside` is all that has no known object. */
  readonly kind: 'stack' | 'global' | 'exclusive' | 'outside';
  readonly name: string;
  readonly address: number;
  /** `Infinity` when it is not known. */
  readonly size: number;
  readonly alignment: number;
  readonly constant: boolean;
  /** In a whole module, a variable that starts with its initialiser and that only the module can name. */
  readonly isHidden?: boolean;
  /** False for a stack object outside its lifetime. */
  live: boolean;
  /** The latest lifetime of a stack object, with the fuel spent as the clock. */
  readonly lifetime?: { start: number; end: number };
}

/**
 * An address that remembers its object. Each state puts stack objects where it likes, so a stack
 * address stays a `Pointer` even as an integer, and whatever else depends on it is undefined.
 */
export class Pointer {
  constructor(
    readonly address: bigint,
    readonly object: MemoryObject,
    readonly loan?: Loan,
  ) {}

  get onStack(): boolean {
    return this.object.kind === 'stack';
  }

  get offset(): number {
    return numberOf(this.address) - this.object.address;
  }
}

/** Unsigned bits, whatever the type. `undefined` is poison, or any other value that is not fixed. */
export type Scalar = bigint | Pointer | undefined;
/** Vectors and aggregates are arrays. */
export type Value = Scalar | readonly Value[];

export interface PointerByte {
  readonly pointer: Pointer;
  readonly index: number;
}

export const UNDEFINED_BYTE = -1;
/** Unlike poison, it spoils only its own bits of a value. The numbers below it are bytes with some known bits. */
export const UNWRITTEN_BYTE = -2;
export type Cell = number | PointerByte;

export function isPartial(cell: Cell): boolean {
  return typeof cell === 'number' && cell <= UNWRITTEN_BYTE;
}

export function partialByte(bits: number, known: number): number {
  return known === 0xff ? bits : UNWRITTEN_BYTE - ((known << 8) | bits);
}

export function knownBitsOf(cell: Cell): { bits: number; known: number } {
  if (isFixed(cell)) return { bits: byteOf(cell), known: 0xff };
  const code = isPartial(cell) ? UNWRITTEN_BYTE - byteOf(cell) : 0;
  return { bits: code & 0xff, known: code >> 8 };
}

export function addressOf(value: bigint | Pointer): bigint {
  return typeof value === 'bigint' ? value : value.address;
}

/** The same as a number, which is exact for every address that can be accessed. */
export function locationOf(value: bigint | Pointer): number {
  return numberOf(addressOf(value));
}

/** The bits of a value, if they are the same in every state. */
export function bitsOf(value: Value): bigint | undefined {
  if (typeof value === 'bigint') return value;
  return value instanceof Pointer && !value.onStack ? value.address : undefined;
}

export function byteOf(cell: Cell): number {
  if (typeof cell === 'number') return cell;
  const { pointer, index } = cell;
  const word = index < 4 ? lowWord(pointer.address) : index < 8 ? highWord(pointer.address) : 0;
  return (word >>> (8 * (index % 4))) & 0xff;
}

export function cellsOfBits(bits: bigint, count: number): number[] {
  const cells = new Array<number>(count);
  for (let index = 0, word = 0, rest = bits; index < count; index++, word >>>= 8) {
    if (index > 0 && index % 8 === 0) rest >>= 64n;
    if (index % 4 === 0) word = index % 8 === 0 ? lowWord(rest) : highWord(rest);
    cells[index] = word & 0xff;
  }
  return cells;
}

/** Undefined bytes count as zero. */
export function bitsOfCells(cells: readonly Cell[], from = 0, count = cells.length): bigint {
  const end = from + count;
  let bits = joinWords(wordOfCells(cells, from, end), wordOfCells(cells, from + 4, end));
  for (let start = from + 8; start < end; start += 4)
    bits |= BigInt(wordOfCells(cells, start, end)) << BigInt(8 * (start - from));
  return bits;
}

function wordOfCells(cells: readonly Cell[], start: number, end: number): number {
  let word = 0;
  for (let index = Math.min(start + 4, end, cells.length) - 1; index >= start; index--)
    word = (word << 8) | Math.max(0, byteOf(cells[index]));
  return word >>> 0;
}

/** The pointer whose bytes are all there, in order. */
export function pointerIn(cells: readonly Cell[], from: number, size: number): Pointer | undefined {
  const first = cells[from] as Cell | undefined;
  if (typeof first !== 'object' || first.index !== 0) return undefined;
  for (let index = 0; index < size; index++) {
    const cell = cells.at(from + index);
    const fits = typeof cell === 'object' && cell.pointer === first.pointer && cell.index === index;
    if (!fits) return undefined;
  }
  return first.pointer;
}

export function isFixed(cell: Cell): boolean {
  return typeof cell === 'number' ? cell >= 0 : !cell.pointer.onStack;
}

export function memberTypes(layout: DataLayout, type: Type): readonly Type[] | undefined {
  const body = layout.resolve(type);
  if (body.kind === 'struct') return body.members;
  if (body.kind !== 'array' && body.kind !== 'vector') return undefined;
  return new Array<Type>(body.kind === 'array' ? body.count : layout.laneCount(body)).fill(
    body.element,
  );
}

/** A value of a type, with each scalar in it made by `scalar`. */
export function buildValue(layout: DataLayout, type: Type, scalar: (type: Type) => Scalar): Value {
  const members = memberTypes(layout, type);
  return members ? members.map((member) => buildValue(layout, member, scalar)) : scalar(type);
}

/** Converts between values and their little-endian bytes. Padding is undefined. */
export class Codec {
  readonly pointerBytes: number;

  constructor(readonly layout: DataLayout) {
    this.pointerBytes = layout.pointerBits / 8;
  }

  encode(value: Value, type: Type): Cell[] {
    const size = this.layout.storeSizeOf(type);
    if (typeof value === 'bigint') return cellsOfBits(value, size);
    if (value instanceof Pointer) {
      const bytes: Cell[] = [];
      while (bytes.length < size) bytes.push({ pointer: value, index: bytes.length });
      return bytes;
    }
    const cells = new Array<Cell>(size).fill(UNDEFINED_BYTE);
    if (value === undefined) return cells;
    if (this.isPacked(type)) return this.encode(this.pack(value, type), type);
    value.forEach((member, index) => {
      const place = this.member(type, index);
      this.encode(member, place.type).forEach((cell, at) => (cells[place.offset + at] = cell));
    });
    return cells;
  }

  /**
   * `isLoad` is for a load from memory. A type that ends within a byte must have been stored as that
   * type, which clears the rest of the byte. Compilers rely on that, so other bytes give no fixed value.
   */
  decode(cells: readonly Cell[], type: Type, isLoad = false, from = 0): Value {
    const isScalar = type.kind === 'int' || type.kind === 'pointer';
    const members = isScalar ? undefined : memberTypes(this.layout, type);
    if (!members) return this.decodeScalar(cells, type, isLoad, from);
    if (!this.isPacked(type)) {
      return members.map((one, at) =>
        this.decode(cells, one, isLoad, from + this.member(type, at).offset),
      );
    }
    const bits = bitsOf(this.decodeScalar(cells, type, isLoad, from));
    const width = this.layout.bitsOf(members[0]);
    return members.map((_, lane) =>
      bits === undefined ? undefined : BigInt.asUintN(width, bits >> BigInt(lane * width)),
    );
  }

  private decodeScalar(cells: readonly Cell[], type: Type, isLoad: boolean, from: number): Scalar {
    const width = this.layout.bitsOf(type);
    const size = Math.ceil(width / 8);
    const used = width % 8;
    if (isLoad && used > 0 && byteOf(cells[from + size - 1]) >> used !== 0) return undefined;
    const pointer = size === this.pointerBytes ? pointerIn(cells, from, size) : undefined;
    if (pointer && (pointer.onStack || type.kind === 'pointer')) return pointer;
    for (let index = 0; index < size; index++) {
      if (!isFixed(cells[from + index] ?? 0)) return undefined;
    }
    const bits = bitsOfCells(cells, from, size);
    if (type.kind === 'float' && width > 64 && findFormat(type)?.isValid(bits) === false)
      return undefined;
    return width === 8 * size ? bits : BigInt.asUintN(width, bits);
  }

  /** The lanes of a vector have no padding between them. */
  private member(type: Type, index: number): { type: Type; offset: number } {
    if (type.kind !== 'vector') return this.layout.member(type, index);
    return { type: type.element, offset: index * this.layout.storeSizeOf(type.element) };
  }

  private isPacked(type: Type): boolean {
    return type.kind === 'vector' && this.layout.bitsOf(type.element) % 8 !== 0;
  }

  private pack(lanes: readonly Value[], type: Type): Scalar {
    const width = BigInt(this.layout.bitsOf(type) / lanes.length);
    let bits = 0n;
    for (const lane of lanes.toReversed()) {
      if (typeof lane !== 'bigint') return undefined;
      bits = (bits << width) | lane;
    }
    return bits;
  }
}
