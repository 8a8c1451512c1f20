/** The floating-point conversions and comparisons that instruction sets have beyond IEEE 754's basics. */
import { BINARY16, BINARY32, BINARY64 } from '../support/binary-format.ts';
import type { BinaryFormat, Rounding } from '../support/binary-format.ts';
import { saturate } from './lanes.ts';

export function formatOfWidth(width: number): BinaryFormat {
  return width === 64 ? BINARY64 : width === 32 ? BINARY32 : BINARY16;
}

function defaultNaN(format: BinaryFormat): bigint {
  return format.infinity | format.quietBit;
}

function isSignalling(format: BinaryFormat, value: bigint): boolean {
  return format.isNaN(value) && (value & format.quietBit) === 0n;
}

/** The nearest integer that fits. Machines differ on a NaN, so that gives undefined. */
export function toSaturatedInteger(
  format: BinaryFormat,
  value: bigint,
  { bits, signed, rounding }: { bits: number; signed: boolean; rounding: Rounding },
): bigint | undefined {
  if (format.isNaN(value)) return undefined;
  const beyond = (value >= format.signBit ? -1n : 1n) << BigInt(bits);
  return saturate(format.toInteger(format.toIntegral(value, rounding)) ?? beyond, bits, signed);
}

/** The larger for 1, the smaller for -1, where -0 is less than 0. Any NaN gives a NaN. */
export function extreme(format: BinaryFormat, sign: 1 | -1, a: bigint, b: bigint): bigint {
  const order = format.compare(a, b);
  if (order === undefined) return defaultNaN(format);
  if (order === 0) return sign > 0 ? a & b : a | b;
  return order === sign ? a : b;
}

/** As `extreme`, but a number wins over a NaN. */
export function extremeNumber(format: BinaryFormat, sign: 1 | -1, a: bigint, b: bigint): bigint {
  return extreme(format, sign, format.isNaN(a) ? b : a, format.isNaN(b) ? a : b);
}

/** As `extremeNumber`, but a signalling NaN still gives a NaN, as on Arm. */
export function quietExtreme(format: BinaryFormat, sign: 1 | -1, a: bigint, b: bigint): bigint {
  const signals = isSignalling(format, a) || isSignalling(format, b);
  return (signals ? extreme : extremeNumber)(format, sign, a, b);
}

/** To a fixed-point number with so many fractional bits, as on Arm, where a NaN gives 0. */
export function toFixedPoint(
  format: BinaryFormat,
  value: bigint,
  fraction: number,
  integer: Parameters<typeof toSaturatedInteger>[2],
): bigint {
  const scaled = BINARY64.multiply(
    BINARY64.convert(format, value),
    BINARY64.fromInteger(1n, fraction),
  );
  return toSaturatedInteger(BINARY64, scaled, integer) ?? 0n;
}

/** The number that the 8-bit immediate of Arm's `fmov` and `vmov` stands for. */
export function decodeFloatImmediate(field: number): number {
  const exponent = (((field >> 4) & 7) ^ 4) - 3;
  return (field & 0x80 ? -1 : 1) * (1 + (field & 15) / 16) * 2 ** exponent;
}

/** The NZCV flags that Arm's comparisons set, from the order of two values. */
export function comparisonFlags(order: number | undefined): number {
  return order === undefined ? 0b0011 : [0b1000, 0b0110, 0b0010][order + 1];
}

/** The field that `decodeFloatImmediate` turns into this number, if there is one. */
export function encodeFloatImmediate(value: number): number | undefined {
  for (let field = 0; field < 256; field++) if (decodeFloatImmediate(field) === value) return field;
  return undefined;
}
