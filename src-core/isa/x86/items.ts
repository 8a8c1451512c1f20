/** How LLVM's type legaliser splits a value into what x86-64 passes in one register or stack slot. */
import type { DataLayout } from '../../ir/data-layout.ts';
import { floatType, I16, intType, type SequenceType, type Type } from '../../model/type.ts';
import { exactLog2, nextPowerOfTwo } from '../../support/bits.ts';
import { CompileError } from '../../support/errors.ts';
import type { AbiPiece } from '../abi.ts';
import type { Features } from './features.ts';

export interface Item {
  readonly bank: 'integer' | 'vector';
  readonly bytes: number;
  /** Not yet placed. */
  readonly pieces: readonly AbiPiece[];
  /** A single floating-point number. */
  readonly isScalar?: boolean;
  /** Which word of a wider integer it is. */
  readonly part?: number;
}

export function notKnown(what: string): never {
  throw new CompileError(`the way to pass ${what} is not known`);
}

function slices(bits: number, step: number): AbiPiece[] {
  return Array.from({ length: Math.ceil(bits / step) }, (_, index) => ({
    type: intType(Math.min(step, bits - index * step)),
    bitOffset: index * step,
  }));
}

/** The release of LLVM from which on a floating-point type is passed in a vector register. */
const FIRST_IN_VECTOR = new Map(
  Object.entries({ float: 0, double: 0, fp128: 0, half: 15, bfloat: 16 }),
);

function goesInVector({ text }: Type, { release = 0 }: Features): boolean {
  return release >= (FIRST_IN_VECTOR.get(text) ?? Infinity);
}

export function passesHalfAsInteger(features: Features): boolean {
  return features.release !== undefined && !goesInVector(floatType('half'), features);
}

function scalarItems(type: Type, layout: DataLayout, features: Features): Item[] {
  const bits = layout.bitsOf(type);
  if (type.text === 'half' && passesHalfAsInteger(features))
    return scalarItems(I16, layout, features);
  if (type.kind === 'float') {
    if (features.vectorBits === 0 || !goesInVector(type, features)) notKnown(type.text);
    return [{ bank: 'vector', bytes: bits / 8, pieces: slices(bits, bits), isScalar: true }];
  }
  if (bits <= 64)
    return [{ bank: 'integer', bytes: bits > 32 ? 8 : 4, pieces: [{ type, bitOffset: 0 }] }];
  return slices(bits, 64).map((piece, part) => ({
    bank: 'integer',
    bytes: 8,
    pieces: [piece],
    part,
  }));
}

/** Each `i1` takes an equal share of a register, and only its lowest bit counts. */
function maskItems({ count, text }: SequenceType, { vectorBits }: Features): Item[] {
  if (vectorBits === undefined || vectorBits === 512 || count > 16 || exactLog2(count) < 0)
    notKnown(text);
  const bits = 128 / count;
  const pieces = slices(count, 1).map((piece, lane) => ({
    ...piece,
    field: { start: lane * bits, bits, of: 128 },
  }));
  return [{ bank: 'vector', bytes: 16, pieces }];
}

/** A short vector gets more lanes, and a long one is split. If neither works, its lanes travel as scalars. */
function vectorItems(type: SequenceType, layout: DataLayout, features: Features): Item[] {
  const { count, element, text } = type;
  const { vectorBits } = features;
  const [laneBits, bits] = [layout.bitsOf(element), layout.bitsOf(type)];
  if (count === 1 && laneBits > 1) return scalarItems(element, layout, features);
  if (vectorBits === 0 || count === 1) notKnown(text);
  if (laneBits === 1) return maskItems(type, features);
  const size = Math.max(128, nextPowerOfTwo(bits));
  const widest = Math.min(vectorBits ?? 128, 256);
  const isSplit = size > widest;
  const isUsualLane =
    [8, 16, 32, 64].includes(laneBits) &&
    (element.kind !== 'float' || goesInVector(element, features));
  if (!isUsualLane || (isSplit && vectorBits !== widest)) notKnown(text);
  // Which long vectors of 16-bit reals fill a wider register depends on the release and the features.
  if (element.kind === 'float' && laneBits === 16 && size > 128) notKnown(text);
  if (isSplit && size !== bits) {
    const [lane] = scalarItems(element, layout, features);
    return slices(bits, laneBits).map((piece) => ({ ...lane, pieces: [piece] }));
  }
  const step = Math.min(size, widest);
  return slices(bits, step).map((piece) => ({ bank: 'vector', bytes: step / 8, pieces: [piece] }));
}

export function itemsOf(named: Type, layout: DataLayout, features: Features): Item[] {
  const type = layout.resolve(named);
  if (type.kind === 'void') return [];
  if (type.kind === 'other') notKnown(type.text);
  if (type.kind === 'vector') return vectorItems(type, layout, features);
  if (type.kind !== 'struct' && type.kind !== 'array') return scalarItems(type, layout, features);
  const length = type.kind === 'struct' ? type.members.length : type.count;
  return Array.from({ length }, (_, index) => layout.member(type, index)).flatMap((member) =>
    itemsOf(member.type, layout, features).map((item) => ({
      ...item,
      pieces: item.pieces.map((piece) => ({
        ...piece,
        bitOffset: piece.bitOffset + 8 * member.offset,
      })),
    })),
  );
}
