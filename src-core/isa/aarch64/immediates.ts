/** How constants, shifts and extensions are encoded in operands. */
import { lowBitMask } from '../../support/bits.ts';
import { rotateRight } from '../lanes.ts';

export const SHIFT_NAMES = ['lsl', 'lsr', 'asr', 'ror'] as const;
export const EXTEND_NAMES = ['uxtb', 'uxth', 'uxtw', 'uxtx', 'sxtb', 'sxth', 'sxtw', 'sxtx'];

export type ShiftName = (typeof SHIFT_NAMES)[number];

export function encodeShift(name: ShiftName, amount: number): number {
  return (SHIFT_NAMES.indexOf(name) << 6) | amount;
}

/** `fromBits` is 8, 16, 32 or 64. */
export function encodeExtend(fromBits: number, signed: boolean, shift: number): number {
  return (((signed ? 4 : 0) + Math.log2(fromBits / 8)) << 3) | shift;
}

/** The 12-bit value and the shift of an `add` or `sub` immediate. */
export function arithmeticImmediate(value: bigint | number): [number, number] | undefined {
  if (value < 0 || value > 0xfff000) return undefined;
  const small = Number(value);
  if (small <= 0xfff) return [small, 0];
  return (small & 0xfff) === 0 ? [small >> 12, 12] : undefined;
}

/** Where the ones of a value start and how many there are, if they are all adjacent. */
export function runOfOnes(value: bigint): { start: number; length: number } | undefined {
  const match = /^(1+)(0*)$/.exec(value.toString(2));
  return match ? { start: match[2].length, length: match[1].length } : undefined;
}

/** The N:immr:imms field of a logical immediate: a rotated run of ones, repeated to fill `bits`. */
export function encodeLogical(value: bigint, bits: number): number | undefined {
  let size = bits;
  let element = BigInt.asUintN(bits, value);
  while (size > 2 && element >> BigInt(size / 2) === BigInt.asUintN(size / 2, element)) {
    size /= 2;
    element >>= BigInt(size);
  }
  const wraps = (element & 1n) === 1n;
  const run = runOfOnes(wraps ? element ^ lowBitMask(size) : element);
  if (!run) return undefined;
  const ones = wraps ? size - run.length : run.length;
  const start = wraps ? run.start + run.length : run.start;
  const sizeField = size === 64 ? 0x1000 : (-2 * size) & 0x3f;
  return sizeField | (((size - start) % size) << 6) | (ones - 1);
}

/** Undefined for a field that encodes nothing. */
export function decodeLogical(field: number, bits: number): bigint | undefined {
  const sizeBits = ((field >> 6) & 0x40) | (~field & 0x3f);
  const size = 2 ** (31 - Math.clz32(sizeBits));
  if (field < 0 || field > 0x1fff || size < 2 || size > bits) return undefined;
  const ones = (field & (size - 1)) + 1;
  if (ones === size) return undefined;
  const element = rotateRight(lowBitMask(ones), size, BigInt(field >> 6));
  return element * (lowBitMask(bits) / lowBitMask(size));
}

/** One instruction of the sequence that builds a constant. For `ORR`, `value` is the field. */
export interface MoveStep {
  readonly kind: 'MOVZ' | 'MOVN' | 'MOVK' | 'ORR';
  readonly value: number;
  readonly shift: number;
}

function halfwordsOf(value: bigint, bits: number): number[] {
  const halfwords: number[] = [];
  for (let shift = 0; shift < bits; shift += 16) {
    halfwords.push(Number((value >> BigInt(shift)) & 0xffffn));
  }
  return halfwords;
}

/** `first`, which leaves `start` in the register, and a `MOVK` for each halfword still wrong. */
function patched(first: MoveStep, start: readonly number[], wanted: readonly number[]): MoveStep[] {
  const steps = [first];
  wanted.forEach((value, index) => {
    if (value !== start[index]) steps.push({ kind: 'MOVK', value, shift: 16 * index });
  });
  return steps;
}

function fromFill(wanted: readonly number[], fill: number): MoveStep[] {
  const at = Math.max(
    0,
    wanted.findIndex((halfword) => halfword !== fill),
  );
  const first: MoveStep = {
    kind: fill ? 'MOVN' : 'MOVZ',
    value: wanted[at] ^ fill,
    shift: 16 * at,
  };
  return patched(
    first,
    wanted.map((halfword, index) => (index === at ? halfword : fill)),
    wanted,
  );
}

/** Values near `value` that may be logical immediates: itself, or with one halfword replaced. */
function logicalNeighbours(value: bigint, wanted: readonly number[]): bigint[] {
  return wanted.flatMap((halfword, index) => {
    const cleared = value & ~(0xffffn << BigInt(16 * index));
    const others = [0, 0xffff, wanted[index ^ 2]];
    const replaced = others.map((other) => cleared | (BigInt(other) << BigInt(16 * index)));
    return [BigInt(halfword) * 0x0001_0001_0001_0001n, ...replaced];
  });
}

/** The shortest sequence that we know for a constant. */
export function moveSequence(constant: bigint, bits: number): MoveStep[] {
  const value = BigInt.asUintN(bits, constant);
  const wanted = halfwordsOf(value, bits);
  const [zeros, ones] = [fromFill(wanted, 0), fromFill(wanted, 0xffff)];
  let best = ones.length < zeros.length ? ones : zeros;
  if (best.length === 1) return best;
  for (const start of best.length > 2 ? [value, ...logicalNeighbours(value, wanted)] : [value]) {
    const field = encodeLogical(start, bits);
    if (field === undefined) continue;
    const steps = patched(
      { kind: 'ORR', value: field, shift: 0 },
      halfwordsOf(start, bits),
      wanted,
    );
    if (steps.length < best.length) best = steps;
  }
  return best;
}
