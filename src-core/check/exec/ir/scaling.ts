/** The intrinsics for fixed-point numbers, and those that go between a real and an integer or an exponent. */
import { scalarType } from '../../../model/type.ts';
import { formatOf } from '../floats.ts';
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
};
