/** Conversions between floats and the integers that are too wide for any runtime function. */
import { FLOAT_FORMATS, type FloatFormat } from '../../../ir/float-bits.ts';
import { I1, I32, intType, type FloatType, type IntType, type Type } from '../../../model/type.ts';
import { lowBitMask } from '../../../support/bits.ts';
import { unsupported } from '../../../support/errors.ts';
import { asInteger, reinterpret } from './bits.ts';
import type { Builder } from './builder.ts';
import { bitsOfInt, type Value } from './values.ts';
import { negateIf } from './wide-integers.ts';

export function formatOf(builder: Builder, type: Type): FloatFormat {
  const { text } = type as FloatType;
  const format = FLOAT_FORMATS[text];
  if (format) return format;
  throw unsupported(
    `arithmetic with ${text}`,
    'use a type that C has on this target',
    builder.line,
  );
}

/** The widest integer that the runtime converts. */
export function widestConverted(builder: Builder): IntType {
  return intType(2 * builder.shapes.word.bits);
}

/** Converts the top bits, with one sticky bit for all the rest so that they round alike, and scales. */
export function wideIntegerToFloat(
  builder: Builder,
  value: Value,
  type: Type,
  signed: boolean,
): Value {
  const bits = bitsOfInt(value);
  const kept = widestConverted(builder);
  if (formatOf(builder, type).fraction + 3 > kept.bits) {
    const construct = `converting ${value.type.text} to ${type.text}`;
    throw unsupported(construct, 'use a type that C has on this target', builder.line);
  }
  const sign = signed ? builder.binary('ashr', value, bits - 1) : builder.int(value.type, 0);
  const size = negateIf(builder, value, sign);
  const zeros = builder.resize(
    builder.intrinsic('ctlz', size.type, [size, builder.int(I1, 0)]),
    I32,
  );
  const dropped = builder.intrinsic('usub.sat', I32, [builder.int(I32, bits - kept.bits), zeros]);
  const by = builder.resize(dropped, size.type);
  const top = builder.binary('lshr', size, by);
  const sticky = builder.compare('ne', builder.binary('shl', top, by), size);
  const rounded = builder.binary('or', builder.resize(top, kept), builder.resize(sticky, kept));
  return builder.binary(
    'fmul',
    builder.cast('uitofp', rounded, type),
    signedPowerOfTwo(builder, type, dropped, sign),
  );
}

function signedPowerOfTwo(builder: Builder, type: Type, power: Value, signMask: Value): Value {
  const { exponent, fraction } = formatOf(builder, type);
  const encoding = intType(1 + exponent + fraction);
  const biased = builder.binary('add', power, lowBitMask(exponent - 1));
  const capped = builder.intrinsic('umin', I32, [biased, builder.int(I32, lowBitMask(exponent))]);
  const size = builder.binary('shl', builder.resize(capped, encoding), fraction);
  const sign = builder.binary('shl', builder.resize(signMask, encoding), exponent + fraction);
  return reinterpret(builder, builder.binary('or', size, sign), type);
}

/** A value out of range gives poison, so one formula serves signed and unsigned results. */
export function floatToWideInteger(builder: Builder, value: Value, type: IntType): Value {
  const { exponent, fraction } = formatOf(builder, value.type);
  const bits = asInteger(builder, value);
  const wide = intType(Math.max(type.bits, bitsOfInt(bits)));
  const field = builder.binary(
    'and',
    builder.resize(builder.binary('lshr', bits, fraction), I32),
    lowBitMask(exponent),
  );
  const power = builder.binary('sub', field, lowBitMask(exponent - 1));
  const digits = builder.binary(
    'or',
    builder.binary('and', bits, lowBitMask(fraction)),
    1n << BigInt(fraction),
  );
  const point = builder.int(I32, fraction);
  const shifted = (operation: string, from: Value, amount: Value[]): Value =>
    builder.binary(
      operation,
      from,
      builder.resize(builder.intrinsic('usub.sat', I32, amount), wide),
    );
  const size = shifted('shl', shifted('lshr', builder.resize(digits, wide), [point, power]), [
    power,
    point,
  ]);
  const sign = builder.resize(builder.binary('ashr', bits, exponent + fraction), type, true);
  const whole = negateIf(builder, builder.resize(size, type), sign);
  return builder.select(builder.compare('slt', power, 0), builder.int(type, 0), whole);
}
