/** The intrinsics for fixed-point numbers, and those that go between a real and an integer or an exponent. */
import { scalarType } from '../../../model/type.ts';
import { formatOf, type FloatFormat } from '../floats.ts';
import { undefinedBehaviour } from '../stop.ts';
import { memberTypes } from '../values.ts';
import { saturate } from './integers.ts';
import { onBits, widthOf, type Form, type Operation } from './operations.ts';
import { REAL_INTRINSICS } from './reals.ts';

/** A target rounds either way, so only an exact result is fixed. */
function fixedPoint(form: Form): Operation {
  const { name } = form;
  const [bits, signed] = [widthOf(form, form.result), name.startsWith('s')];
  const read = signed ? BigInt.asIntN : BigInt.asUintN;
  return onBits(form, ([a, b, scale]) => {
    const [x, y] = [read(bits, a), read(bits, b)];
    const [top, bottom] = name.includes('mul') ? [x * y, 1n << scale] : [x << scale, y];
    if (bottom === 0n) undefinedBehaviour('division by zero');
    const whole = top / bottom;
    if (read(bits, whole) !== whole && !name.endsWith('.sat')) return undefined;
    const isOpen = form.leavesOpen && top % bottom !== 0n && read(bits, whole) === whole;
    return isOpen ? undefined : saturate(whole, signed, bits);
  });
}

function roundedToInteger(rounding: string): (form: Form) => Operation {
  return (form) => {
    const [format, bits] = [formatOf(scalarType(form.inputs[0])), widthOf(form, form.result)];
    return onBits(form, (inputs) => {
      const whole = format.toInteger(REAL_INTRINSICS[rounding].compute(format, inputs));
      const fits = whole !== undefined && BigInt.asIntN(bits, whole) === whole;
      return fits ? BigInt.asUintN(bits, whole) : undefined;
    });
  };
}

/** It has so much room that scaling a narrower real by `FARTHEST` is exact. */
const WIDE = formatOf({ kind: 'float', text: 'fp128', bits: 128 });
const FARTHEST = 4000;

function powerOfTwo(exponent: number): bigint {
  return WIDE.fromNumber(1) + (BigInt(exponent) << 112n);
}

function ldexp(form: Form): Operation | undefined {
  const [format, bits] = [formatOf(scalarType(form.result)), widthOf(form, form.inputs[1])];
  if (format === WIDE) return undefined;
  return onBits(form, ([a, n]) => {
    if (format.isNaN(a)) return form.leavesOpen ? undefined : a;
    const exponent = Math.max(-FARTHEST, Math.min(FARTHEST, Number(BigInt.asIntN(bits, n))));
    return format.convert(WIDE, WIDE.multiply(WIDE.convert(format, a), powerOfTwo(exponent)));
  });
}

function frexp(form: Form): Operation | undefined {
  const [real, integer] = memberTypes(form.codec.layout, form.result) ?? [];
  const [format, bits] = [formatOf(scalarType(real)), widthOf(form, integer)];
  if (format === WIDE) return undefined;
  const exponentOf = (a: bigint): number =>
    format.magnitude(a) === 0n
      ? 0
      : Number((WIDE.magnitude(WIDE.convert(format, a)) >> 112n) - (WIDE.fromNumber(0.5) >> 112n));
  const fraction = onBits({ ...form, result: real }, ([a]) => {
    if (!format.isFinite(a)) return form.leavesOpen && format.isNaN(a) ? undefined : a;
    return format.convert(WIDE, WIDE.multiply(WIDE.convert(format, a), powerOfTwo(-exponentOf(a))));
  });
  const exponent = onBits({ ...form, result: integer }, ([a]) => {
    if (!format.isFinite(a)) return form.leavesOpen ? undefined : 0n;
    return BigInt.asUintN(bits, BigInt(exponentOf(a)));
  });
  return (inputs) => [fraction(inputs), exponent(inputs)];
}

function modf(form: Form): Operation | undefined {
  const [real] = form.inputs;
  const format = formatOf(scalarType(real));
  if (format.bits > 64) return undefined;
  const part = (compute: (value: number) => number): Operation =>
    onBits({ ...form, result: real }, ([a]) => {
      if (format.isNaN(a)) return form.leavesOpen ? undefined : a;
      return format.magnitude(format.apply(compute, [a])) | (a & format.signBit);
    });
  const parts = [part((value) => (Number.isFinite(value) ? value % 1 : 0)), part(Math.trunc)];
  return (inputs) => parts.map((one) => one(inputs));
}

/** Whether every power of a number up to `count` is exact. A reciprocal is, only for a power of two. */
function hasExactPowers(format: FloatFormat, value: number, count: number): boolean {
  if (count === 0 || value === 0 || Math.abs(value) === Infinity) return true;
  const scale = Math.abs(count * Math.log2(Math.abs(value)));
  if (!(scale < (format.bits < 32 ? 8 : 100))) return false;
  let odd = Math.abs(value) * 2 ** 160;
  while (odd % 2 === 0) odd /= 2;
  return odd === 1 || (count > 0 && odd ** count < 2 ** format.fractionBits);
}

/** The order of its multiplications is the compiler's to choose, so only an exact result is fixed. */
export function integerPower(
  format: FloatFormat,
  base: bigint,
  count: number,
  leavesOpen: boolean,
): bigint | undefined {
  if (leavesOpen && !hasExactPowers(format, format.toNumber(base), count)) return undefined;
  const one = format.fromNumber(1);
  let product = one;
  for (let rest = Math.abs(count), square = base; rest > 0; rest = Math.floor(rest / 2)) {
    if (rest % 2 === 1) product = format.multiply(product, square);
    square = format.multiply(square, square);
  }
  return count < 0 ? format.divide(one, product) : product;
}

function powi(form: Form): Operation | undefined {
  const [format, bits] = [formatOf(scalarType(form.result)), widthOf(form, form.inputs[1])];
  if (format.bits > 64) return undefined;
  return onBits(form, ([a, n]) =>
    integerPower(format, a, Number(BigInt.asIntN(bits, n)), form.leavesOpen),
  );
}

const FIXED_POINT = ['smul', 'umul', 'sdiv', 'udiv'].flatMap((name) => [
  `${name}.fix`,
  `${name}.fix.sat`,
]);

export const SCALING_INTRINSICS: Readonly<
  Record<string, ((form: Form) => Operation | undefined) | undefined>
> = {
  ...Object.fromEntries(FIXED_POINT.map((name) => [name, fixedPoint])),
  lround: roundedToInteger('round'),
  llround: roundedToInteger('round'),
  lrint: roundedToInteger('rint'),
  llrint: roundedToInteger('rint'),
  ldexp,
  frexp,
  modf,
  powi,
};
