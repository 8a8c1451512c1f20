/** Converts between the encodings of IEEE formats, as IR writes most constants as doubles. */
import type { FloatName } from '../model/type.ts';
import { lowBitMask } from '../support/bits.ts';

export interface FloatFormat {
  readonly exponent: number;
  readonly fraction: number;
}

export const DOUBLE_FORMAT: FloatFormat = { exponent: 11, fraction: 52 };
export const SINGLE_FORMAT: FloatFormat = { exponent: 8, fraction: 23 };

export const FLOAT_FORMATS: Readonly<Partial<Record<FloatName, FloatFormat>>> = {
  half: { exponent: 5, fraction: 10 },
  bfloat: { exponent: 8, fraction: 7 },
  float: SINGLE_FORMAT,
  double: DOUBLE_FORMAT,
  fp128: { exponent: 15, fraction: 112 },
};

/** The same value in another format, NaN payload included; undefined if that would lose bits. */
export function convertExactly(
  bits: bigint,
  from: FloatFormat,
  to: FloatFormat,
): bigint | undefined {
  const sign = (bits >> BigInt(from.exponent + from.fraction)) << BigInt(to.exponent + to.fraction);
  const field = Number((bits >> BigInt(from.fraction)) & lowBitMask(from.exponent));
  const fraction = bits & lowBitMask(from.fraction);
  const encode = (exponent: number, digits: bigint | undefined): bigint | undefined =>
    digits === undefined
      ? undefined
      : sign | (BigInt(exponent) << BigInt(to.fraction)) | (digits & lowBitMask(to.fraction));
  if (field === allOnes(from)) {
    return encode(allOnes(to), shiftExactly(fraction, to.fraction - from.fraction));
  }
  if (field === 0 && fraction === 0n) return sign;

  const digits = field === 0 ? fraction : fraction | (1n << BigInt(from.fraction));
  const scale = Math.max(field, 1) - bias(from) - from.fraction;
  const newField = Math.max(digits.toString(2).length - 1 + scale + bias(to), 0);
  if (newField >= allOnes(to)) return undefined;
  const newScale = Math.max(newField, 1) - bias(to) - to.fraction;
  return encode(newField, shiftExactly(digits, scale - newScale));
}

function allOnes({ exponent }: FloatFormat): number {
  return 2 ** exponent - 1;
}

function bias({ exponent }: FloatFormat): number {
  return 2 ** (exponent - 1) - 1;
}

function shiftExactly(value: bigint, left: number): bigint | undefined {
  const shifted = value << BigInt(left);
  return shifted >> BigInt(left) === value ? shifted : undefined;
}

/** `0xL` and `0xM` constants have their low 64 bits first. */
export function swapHalves(bits: bigint): bigint {
  return (bits >> 64n) | (BigInt.asUintN(64, bits) << 64n);
}

/** The letter that follows `0x` where a format is written in its own encoding. */
export const HEX_PREFIXES: Readonly<Partial<Record<FloatName, string>>> = {
  half: 'H',
  bfloat: 'R',
  x86_fp80: 'K',
  fp128: 'L',
  ppc_fp128: 'M',
};
