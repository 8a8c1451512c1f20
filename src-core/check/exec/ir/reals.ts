/** Floating-point instructions and library functions, on the encoded bits of one lane. */
import type { FloatFormat } from '../floats.ts';

export interface RealOperation {
  readonly arity: number;
  /** No standard fixes the last place of its result, and libraries differ there. */
  readonly isApproximate?: boolean;
  compute(format: FloatFormat, operands: readonly bigint[]): bigint;
  /** Whether a correct compiler may give another result than `compute` does. */
  mayVary?(format: FloatFormat, operands: readonly bigint[], result: bigint): boolean;
}

/** The payload of a NaN is not fixed, unless the operation only handles the sign. */
export function isOpen(
  operation: RealOperation,
  format: FloatFormat,
  operands: readonly bigint[],
  result: bigint,
): boolean {
  return operation.mayVary?.(format, operands, result) ?? format.isNaN(result);
}

function onSign(arity: number, compute: RealOperation['compute']): RealOperation {
  return { arity, compute, mayVary: () => false };
}

function ofDoubles(arity: number, compute: (...values: number[]) => number): RealOperation {
  return { arity, compute: (format, operands) => format.apply(compute, operands) };
}

function approximate(arity: number, compute: (...values: number[]) => number): RealOperation {
  return {
    ...ofDoubles(arity, compute),
    isApproximate: true,
    mayVary: (format, _, result) => format.bits < 32 || format.isNaN(result),
  };
}

/** C defines these cases as 1, where JavaScript gives NaN. */
function power(base: number, exponent: number): number {
  return base === 1 || (base === -1 && Math.abs(exponent) === Infinity) ? 1 : base ** exponent;
}

function roundToEven(value: number): number {
  const rounded = Math.round(value);
  const even = Math.abs(value % 1) === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
  return even === 0 ? Math.trunc(value / 2) : even;
}

function roundAway(value: number): number {
  return value < 0 ? -Math.round(-value) : Math.round(value);
}

function extreme(sign: number, ignoresNaN: boolean): RealOperation {
  return {
    arity: 2,
    compute(format, [a, b]) {
      const order = format.compare(a, b);
      if (order === undefined) return format.isNaN(a) === ignoresNaN ? b : a;
      if (order === 0) return sign > 0 ? a & b : a | b;
      return order === sign ? a : b;
    },
    mayVary(format, [a, b], result) {
      const signals = (bits: bigint): boolean => format.isNaN(bits) && !(bits & format.quietBit);
      const zeros = ignoresNaN && a !== b && format.compare(a, b) === 0;
      return zeros || signals(a) || signals(b) || format.isNaN(result);
    },
  };
}

/** Unlike `minnum`, these fix the order of the zeros and pass over a signalling NaN. */
function extremeNumber(sign: number): RealOperation {
  return { arity: 2, compute: extreme(sign, true).compute };
}

const remainder = ofDoubles(2, (a, b) => a % b);
const fused: RealOperation = {
  arity: 3,
  compute: (format, [a, b, c]) => format.fusedMultiplyAdd(a, b, c),
};

export const REAL_INSTRUCTIONS: Readonly<Record<string, RealOperation>> = {
  fneg: onSign(1, (format, [a]) => a ^ format.signBit),
  fadd: { arity: 2, compute: (format, [a, b]) => format.add(a, b) },
  fsub: { arity: 2, compute: (format, [a, b]) => format.subtract(a, b) },
  fmul: { arity: 2, compute: (format, [a, b]) => format.multiply(a, b) },
  fdiv: { arity: 2, compute: (format, [a, b]) => format.divide(a, b) },
  frem: remainder,
};

/** The functions that are both an intrinsic and in the C library, under the same name. */
const SHARED_NAMES: Readonly<Record<string, RealOperation>> = {
  fabs: onSign(1, (format, [a]) => format.magnitude(a)),
  copysign: onSign(2, (format, [a, b]) => format.magnitude(a) | (b & format.signBit)),
  sqrt: ofDoubles(1, Math.sqrt),
  floor: ofDoubles(1, Math.floor),
  ceil: ofDoubles(1, Math.ceil),
  trunc: ofDoubles(1, Math.trunc),
  round: ofDoubles(1, roundAway),
  roundeven: ofDoubles(1, roundToEven),
  rint: ofDoubles(1, roundToEven),
  nearbyint: ofDoubles(1, roundToEven),
  fma: fused,
  sin: approximate(1, Math.sin),
  cos: approximate(1, Math.cos),
  tan: approximate(1, Math.tan),
  exp: approximate(1, Math.exp),
  exp2: approximate(1, (value) => 2 ** value),
  log: approximate(1, Math.log),
  log2: approximate(1, Math.log2),
  log10: approximate(1, Math.log10),
  exp10: approximate(1, (value) => 10 ** value),
  pow: approximate(2, power),
  asin: approximate(1, Math.asin),
  acos: approximate(1, Math.acos),
  atan: approximate(1, Math.atan),
  atan2: approximate(2, Math.atan2),
  sinh: approximate(1, Math.sinh),
  cosh: approximate(1, Math.cosh),
  tanh: approximate(1, Math.tanh),
};

export const REAL_INTRINSICS: Readonly<Record<string, RealOperation>> = {
  ...SHARED_NAMES,
  canonicalize: { arity: 1, compute: (_, [a]) => a },
  minnum: extreme(-1, true),
  maxnum: extreme(1, true),
  minimum: extreme(-1, false),
  maximum: extreme(1, false),
  minimumnum: extremeNumber(-1),
  maximumnum: extremeNumber(1),
  fmuladd: {
    ...fused,
    mayVary: (format, [a, b, c], result) =>
      format.isNaN(result) || result !== format.add(format.multiply(a, b), c),
  },
};

/** By the name for `double`. */
export const REAL_LIBRARY: Readonly<Record<string, RealOperation>> = {
  ...SHARED_NAMES,
  fmin: REAL_INTRINSICS.minnum,
  fmax: REAL_INTRINSICS.maxnum,
  fmod: remainder,
  fdim: ofDoubles(2, (a, b) => (a <= b ? 0 : a - b)),
  cbrt: approximate(1, Math.cbrt),
  expm1: approximate(1, Math.expm1),
  log1p: approximate(1, Math.log1p),
};

/** The orders for which each `fcmp` predicate holds, apart from its `o` or `u`. */
const ORDERS: Readonly<Record<string, readonly number[]>> = {
  eq: [0],
  ne: [-1, 1],
  lt: [-1],
  le: [-1, 0],
  gt: [1],
  ge: [0, 1],
  rd: [-1, 0, 1],
  no: [],
};

export function realRelation(
  predicate: string,
  format: FloatFormat,
  a: bigint,
  b: bigint,
): boolean {
  if (predicate === 'true' || predicate === 'false') return predicate === 'true';
  const order = format.compare(a, b);
  return order === undefined ? predicate[0] === 'u' : ORDERS[predicate.slice(1)].includes(order);
}
