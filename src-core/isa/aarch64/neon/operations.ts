/** What NEON's instructions do to one lane, and the ways in which they vary it. */
import type { BinaryFormat } from '../../../support/binary-format.ts';
import { formatOfWidth } from '../../floats.ts';
import { maskIf, saturate } from '../../lanes.ts';
import type { LaneOperation } from './shapes.ts';

type Compute = LaneOperation['compute'];

export function operation(meaning: string, compute: Compute, signed = false): LaneOperation {
  return { meaning, compute, signed };
}

export function real(
  meaning: string,
  compute: (format: BinaryFormat, a: bigint, b: bigint, old: bigint) => bigint,
): LaneOperation {
  return {
    meaning: `floating-point ${meaning}`,
    rounds: true,
    compute: (a, b, bits, old) => compute(formatOfWidth(bits), a, b, old),
  };
}

/** The signed and the unsigned form of an operation, each with the letter that starts its name. */
export function bothSigns(base: LaneOperation): [letter: string, LaneOperation][] {
  return [
    ['S', { ...base, signed: true }],
    ['U', { ...base, signed: false, meaning: `${base.meaning}, unsigned` }],
  ];
}

/** The result has the sign of the inputs, unless `signed` says otherwise. */
export function saturating(base: LaneOperation, signed = base.signed ?? false): LaneOperation {
  return {
    ...base,
    meaning: `${base.meaning}, saturating`,
    compute: (a, b, bits, old) => saturate(base.compute(a, b, bits, old), bits, signed),
  };
}

export function accumulating(base: LaneOperation, sign = 1n): LaneOperation {
  return {
    ...base,
    meaning: `${base.meaning}, and ${sign > 0n ? 'add that to' : 'subtract that from'} the result`,
    accumulates: true,
    compute: (a, b, bits, old) => old + sign * base.compute(a, b, bits, old),
  };
}

export function comparison(
  relation: string,
  holds: (a: bigint, b: bigint) => boolean,
  signed = true,
): LaneOperation {
  return operation(`all ones where ${relation}`, (a, b) => maskIf(holds(a, b)), signed);
}

/** Adds half of the last bit that is kept. */
export function roundedShift(value: bigint, by: bigint): bigint {
  return (value + ((1n << by) >> 1n)) >> by;
}

export const ADD = operation('add', (a, b) => a + b);
export const SUBTRACT = operation('subtract', (a, b) => a - b);
export const MULTIPLY = operation('multiply', (a, b) => a * b);
export const MAXIMUM = operation('maximum', (a, b) => (a > b ? a : b));
export const MINIMUM = operation('minimum', (a, b) => (a < b ? a : b));
export const DIFFERENCE = operation('absolute difference', (a, b) => (a > b ? a - b : b - a));
export const SHIFT_LEFT = operation('shift left', (a, b) => a << b);
export const SHIFT_RIGHT = operation('shift right', (a, b) => a >> b);
export const ROUNDING_SHIFT = operation('shift right, rounding', roundedShift);
