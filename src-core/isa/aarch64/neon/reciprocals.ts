/**
 * Rows that estimate a reciprocal or a reciprocal square root, and the steps of Newton's method that
 * refine one. The architecture fixes each estimate: it is a function of the input's first nine bits.
 */
import type { BinaryFormat } from '../../../support/binary-format.ts';
import { operation, real } from './operations.ts';
import { lanewise, multiplier, nameOf, realName, scalar, unaryRealName } from './shapes.ts';
import { vectorsOf, whole, type DefineVector, type Shape } from './shapes.ts';

/** Both take 512ths, which stand for the middle of their interval, and give 256ths. */
function reciprocalOf(fraction: number): bigint {
  return BigInt(Math.round(2 ** 18 / (2 * fraction + 1)));
}

function reciprocalRootOf(fraction: number): bigint {
  const middle = fraction < 256 ? 2 * fraction + 1 : 2 * (fraction | 1);
  return BigInt(Math.round(2 ** 13 / Math.sqrt(middle)));
}

/** A finite magnitude above zero, as `fraction / 512 × 2^exponent` with a fraction from 256 to 511. */
function leadingBits(format: BinaryFormat, value: bigint): [fraction: number, exponent: number] {
  const { mantissa, exponent } = format.exact(format.magnitude(value));
  const length = mantissa.toString(2).length;
  return [Number((mantissa << 9n) >> BigInt(length)), exponent + length];
}

function isOrdinary(format: BinaryFormat, value: bigint): boolean {
  return format.isFinite(value) && format.magnitude(value) !== 0n;
}

const ESTIMATES = {
  FRECPE: real('estimate of the reciprocal', (format, a) => {
    if (!isOrdinary(format, a)) return format.divide(format.fromNumber(1), a);
    const [fraction, exponent] = leadingBits(format, a);
    return (a & format.signBit) | format.fromInteger(reciprocalOf(fraction), -8 - exponent);
  }),
  FRSQRTE: real('estimate of the reciprocal square root', (format, a) => {
    if (!isOrdinary(format, a) || a >= format.signBit)
      return format.divide(format.fromNumber(1), format.squareRoot(a));
    const [fraction, exponent] = leadingBits(format, a);
    const odd = exponent & 1;
    return format.fromInteger(reciprocalRootOf(fraction >> odd), -8 - (exponent + odd) / 2);
  }),
};

const INVERTED_EXPONENT = real('power of two near the reciprocal', (format, a) => {
  if (format.isNaN(a)) return format.convert(format, a);
  const inverted = ~a & format.infinity;
  const finite = format.isFinite(inverted) ? inverted : inverted - (format.quietBit << 1n);
  return (a & format.signBit) | finite;
});

const WORD_ESTIMATES = {
  URECPE: operation('estimate of the reciprocal of a fraction', (a) =>
    a >> 31n ? reciprocalOf(Number(a >> 23n)) << 23n : -1n,
  ),
  URSQRTE: operation('estimate of the reciprocal square root of a fraction', (a) =>
    a >> 30n ? reciprocalRootOf(Number(a >> 23n)) << 23n : -1n,
  ),
};

/** These operations give a number for it, so that the estimate for 0 or infinity survives a step. */
function isZeroTimesInfinity(format: BinaryFormat, a: bigint, b: bigint): boolean {
  const sizes = [format.magnitude(a), format.magnitude(b)];
  return sizes.includes(0n) && sizes.includes(format.infinity);
}

function lessProduct(format: BinaryFormat, from: number, a: bigint, b: bigint): bigint {
  return format.fusedMultiplyAdd(a ^ format.signBit, b, format.fromNumber(from));
}

const STEPS = {
  FRECPS: real('step toward a reciprocal: 2 - ab', (format, a, b) =>
    isZeroTimesInfinity(format, a, b) ? format.fromNumber(2) : lessProduct(format, 2, a, b),
  ),
  FRSQRTS: real('step toward a reciprocal square root: (3 - ab) / 2', (format, a, b) => {
    if (isZeroTimesInfinity(format, a, b)) return format.fromNumber(1.5);
    // It rounds once. Halving the larger factor is exact, unless the product is too small to matter.
    const [larger, smaller] = format.magnitude(a) > format.magnitude(b) ? [a, b] : [b, a];
    return lessProduct(format, 1.5, format.multiply(larger, format.fromNumber(0.5)), smaller);
  }),
  FMULX: real('multiply, where 0 times infinity is 2', (format, a, b) =>
    isZeroTimesInfinity(format, a, b)
      ? ((a ^ b) & format.signBit) | format.fromNumber(2)
      : format.multiply(a, b),
  ),
};

function defineForFloats(define: DefineVector, shape: Shape): void {
  const source = whole(shape);
  const unary = shape.count > 1 ? ESTIMATES : { ...ESTIMATES, FRECPX: INVERTED_EXPONENT };
  for (const [name, one] of Object.entries(unary))
    define(name + unaryRealName(shape), lanewise(name, one, shape, source));
  for (const [name, one] of Object.entries(STEPS))
    define(name + realName(shape), lanewise(name, one, shape, source, source));
  const byLane = lanewise('FMULX', STEPS.FMULX, shape, source, multiplier(shape.bits));
  define(`FMULX${nameOf(shape)}_indexed`, byLane);
}

export function defineReciprocals(define: DefineVector): void {
  for (const bits of [16, 32, 64])
    for (const shape of [scalar(bits), ...vectorsOf(bits)]) defineForFloats(define, shape);
  for (const shape of vectorsOf(32))
    for (const [name, one] of Object.entries(WORD_ESTIMATES))
      define(name + nameOf(shape), lanewise(name, one, shape, whole(shape)));
}
