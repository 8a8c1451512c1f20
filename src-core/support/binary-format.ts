/** IEEE 754 arithmetic on encoded values, for each binary format of LLVM's. */

export type Rounding = 'nearest-even' | 'nearest-away' | 'toward-zero' | 'up' | 'down';

/** `mantissa × 2^exponent`. */
interface Exact {
  readonly mantissa: bigint;
  readonly exponent: number;
}

const VIEW = new DataView(new ArrayBuffer(8));

function bitLength(value: bigint): number {
  return value === 0n ? 0 : value.toString(2).length;
}

function sum(a: Exact, b: Exact): Exact {
  const exponent = Math.min(a.exponent, b.exponent);
  const scaled = (one: Exact): bigint => one.mantissa << BigInt(one.exponent - exponent);
  return { mantissa: scaled(a) + scaled(b), exponent };
}

function product(a: Exact, b: Exact): Exact {
  return { mantissa: a.mantissa * b.mantissa, exponent: a.exponent + b.exponent };
}

/** Far more bits than any format keeps, the last of them set when the quotient is inexact. */
function quotient(a: Exact, b: Exact): Exact {
  const extra = 256;
  const dividend = a.mantissa << BigInt(extra);
  const whole = dividend / b.mantissa;
  const sticky = dividend % b.mantissa === 0n ? 0n : whole < 0n ? -1n : 1n;
  return { mantissa: 2n * whole + sticky, exponent: a.exponent - b.exponent - extra - 1 };
}

/** As `quotient`, of a positive number. */
function root({ mantissa, exponent }: Exact): Exact {
  const extra = 256 + (exponent & 1);
  const square = mantissa << BigInt(extra);
  let whole = 1n << BigInt((bitLength(square) >> 1) + 1);
  for (let next; (next = (whole + square / whole) >> 1n) < whole;) whole = next;
  const sticky = whole * whole === square ? 0n : 1n;
  return { mantissa: 2n * whole + sticky, exponent: (exponent - extra) / 2 - 1 };
}

/** The magnitude of a number, without its lowest `dropped` bits. */
function shortened(size: bigint, dropped: bigint, negative: boolean, rounding: Rounding): bigint {
  const kept = size >> dropped;
  const rest = dropped > 0n ? size - (kept << dropped) : 0n;
  if (rest === 0n) return kept;
  if (!rounding.startsWith('nearest')) return growsOutward(negative, rounding) ? kept + 1n : kept;
  const half = 1n << (dropped - 1n);
  const tieGoesOut = rounding === 'nearest-away' || kept % 2n === 1n;
  return rest > half || (rest === half && tieGoesOut) ? kept + 1n : kept;
}

/** Whether a magnitude can ever be rounded away from zero. */
function growsOutward(negative: boolean, rounding: Rounding): boolean {
  return rounding !== 'toward-zero' && rounding !== (negative ? 'up' : 'down');
}

export class BinaryFormat {
  readonly bits: number;
  readonly signBit: bigint;
  readonly infinity: bigint;
  readonly quietBit: bigint;
  private readonly lowestExponent: number;
  private readonly variants = new Map<Rounding, BinaryFormat>();

  constructor(
    readonly exponentBits: number,
    readonly fractionBits: number,
    readonly rounding: Rounding = 'nearest-even',
    /** The leading bit of the significand is stored, as in the x87's format. */
    private readonly isExplicit = false,
  ) {
    this.bits = 1 + exponentBits + Number(isExplicit) + fractionBits;
    this.signBit = 1n << BigInt(this.bits - 1);
    this.infinity = this.signBit - (1n << BigInt(fractionBits));
    this.quietBit = 1n << BigInt(fractionBits - 1);
    this.lowestExponent = 2 - 2 ** (exponentBits - 1) - fractionBits;
  }

  /** The same format, with arithmetic and conversions that round another way. */
  rounded(rounding: Rounding): BinaryFormat {
    if (rounding === this.rounding) return this;
    const variant =
      this.variants.get(rounding) ??
      new BinaryFormat(this.exponentBits, this.fractionBits, rounding, this.isExplicit);
    this.variants.set(rounding, variant);
    return variant;
  }

  magnitude(bits: bigint): bigint {
    return bits & (this.signBit - 1n);
  }

  isNaN(bits: bigint): boolean {
    return this.magnitude(bits) > this.infinity;
  }

  isFinite(bits: bigint): boolean {
    return this.magnitude(bits) < this.infinity;
  }

  /** A stored leading bit may contradict the exponent, and the bits then stand for no value. */
  isValid(bits: bigint): boolean {
    const isLeading = (bits & (this.quietBit << 1n)) !== 0n;
    return !this.isExplicit || isLeading === (this.biasedExponent(bits) !== 0);
  }

  toNumber(bits: bigint): number {
    if (this.bits === 32) {
      VIEW.setUint32(0, Number(bits));
      return VIEW.getFloat32(0);
    }
    VIEW.setBigUint64(0, this.bits === 64 ? bits : BINARY64.convert(this, bits));
    return VIEW.getFloat64(0);
  }

  fromNumber(value: number): bigint {
    if (Number.isNaN(value)) return this.infinity | this.quietBit;
    if (this.bits === 32 && this.rounding === 'nearest-even') {
      VIEW.setFloat32(0, value);
      return BigInt(VIEW.getUint32(0));
    }
    VIEW.setFloat64(0, value);
    return this.bits === 64 ? VIEW.getBigUint64(0) : this.convert(BINARY64, VIEW.getBigUint64(0));
  }

  convert(from: BinaryFormat, bits: bigint): bigint {
    if (from.isNaN(bits)) return this.infinity | this.quietBit;
    const sign = bits >= from.signBit ? this.signBit : 0n;
    return sign | (from.isFinite(bits) ? this.round(from.exact(bits)) : this.infinity);
  }

  /** `value × 2^exponent`. */
  fromInteger(value: bigint, exponent = 0): bigint {
    return this.round({ mantissa: value, exponent });
  }

  /** The value of a finite number. */
  exact(bits: bigint): Exact {
    const biased = this.biasedExponent(bits);
    const fraction = BigInt.asUintN(this.fractionBits, bits);
    const size = biased === 0 ? fraction : fraction | (this.quietBit << 1n);
    const exponent = this.lowestExponent + Math.max(0, biased - 1);
    return { mantissa: bits >= this.signBit ? -size : size, exponent };
  }

  /** Toward zero; undefined for a NaN or an infinity. */
  toInteger(bits: bigint): bigint | undefined {
    if (!this.isFinite(bits)) return undefined;
    const { mantissa, exponent } = this.exact(bits);
    return exponent >= 0 ? mantissa << BigInt(exponent) : mantissa / (1n << BigInt(-exponent));
  }

  /** Rounds to a whole number in the same format. */
  toIntegral(bits: bigint, rounding: Rounding = this.rounding): bigint {
    if (!this.isFinite(bits)) return this.convert(this, bits);
    const { mantissa, exponent } = this.exact(this.magnitude(bits));
    if (exponent >= 0) return bits;
    const whole = shortened(mantissa, BigInt(-exponent), bits >= this.signBit, rounding);
    return (bits & this.signBit) | this.fromInteger(whole);
  }

  /** -1, 0 or 1; undefined when they are unordered. */
  compare(a: bigint, b: bigint): number | undefined {
    if (this.isNaN(a) || this.isNaN(b)) return undefined;
    const [left, right] = [a, b].map((bits) => (bits >= this.signBit ? this.signBit - bits : bits));
    return left < right ? -1 : left > right ? 1 : 0;
  }

  add(a: bigint, b: bigint): bigint {
    const result = this.compute([a, b], (x, y) => x + y, sum);
    // A sum is zero only when it is exact. Rounding down, terms that cancel give -0.
    return this.rounding === 'down' && result === 0n ? (a | b) & this.signBit : result;
  }

  subtract(a: bigint, b: bigint): bigint {
    return this.add(a, b ^ this.signBit);
  }

  multiply(a: bigint, b: bigint): bigint {
    return this.compute([a, b], (x, y) => x * y, product);
  }

  divide(a: bigint, b: bigint): bigint {
    const byZero = this.magnitude(b) === 0n;
    return this.compute([a, b], (x, y) => x / y, byZero ? undefined : quotient);
  }

  fusedMultiplyAdd(a: bigint, b: bigint, c: bigint): bigint {
    const [x, y, z] = [a, b, c].map((bits) => this.standIn(bits));
    if (![x, y, z].every(Number.isFinite)) return this.fromNumber(x * y + z);
    const result = sum(product(this.exact(a), this.exact(b)), this.exact(c));
    if (result.mantissa !== 0n) return this.round(result);
    return this.add(this.fromNumber(x * y), this.fromNumber(z));
  }

  squareRoot(a: bigint): bigint {
    if (this.isNative) return this.fromNumber(Math.sqrt(this.toNumber(a)));
    const isOrdinary = a > 0n && a < this.infinity;
    return isOrdinary
      ? this.round(root(this.exact(a)))
      : this.fromNumber(Math.sqrt(this.standIn(a)));
  }

  /** Whether JavaScript's own arithmetic gives the right result. */
  private get isNative(): boolean {
    return this.bits <= 64 && this.rounding === 'nearest-even';
  }

  private biasedExponent(bits: bigint): number {
    return Number(this.magnitude(bits) >> BigInt(this.bits - 1 - this.exponentBits));
  }

  private compute(
    [a, b]: readonly bigint[],
    native: (x: number, y: number) => number,
    exact: ((x: Exact, y: Exact) => Exact) | undefined,
  ): bigint {
    if (this.isNative) return this.fromNumber(native(this.toNumber(a), this.toNumber(b)));
    const finite = this.isFinite(a) && this.isFinite(b);
    const result = finite ? exact?.(this.exact(a), this.exact(b)) : undefined;
    if (result?.mantissa) return this.round(result);
    return this.fromNumber(native(this.standIn(a), this.standIn(b)));
  }

  /** A number of the same sign and class, which decides the results that are zero or not finite. */
  private standIn(bits: bigint): number {
    if (this.isNaN(bits)) return NaN;
    const size = this.magnitude(bits) === 0n ? 0 : this.isFinite(bits) ? 1 : Infinity;
    return bits >= this.signBit ? -size : size;
  }

  private round({ mantissa, exponent }: Exact): bigint {
    if (mantissa === 0n) return 0n;
    const size = mantissa < 0n ? -mantissa : mantissa;
    const unit = Math.max(this.lowestExponent, exponent + bitLength(size) - 1 - this.fractionBits);
    const kept = shortened(size, BigInt(unit - exponent), mantissa < 0n, this.rounding);
    // The leading bit of a normal number carries into the exponent field.
    const bits = (BigInt(unit - this.lowestExponent) << BigInt(this.fractionBits)) + kept;
    const infinity = this.isExplicit ? (this.infinity >> 1n) - this.quietBit : this.infinity;
    const largest = growsOutward(mantissa < 0n, this.rounding) ? infinity : infinity - 1n;
    return (mantissa < 0n ? this.signBit : 0n) | this.stored(bits < largest ? bits : largest);
  }

  /** Of a magnitude whose leading bit is implied. */
  private stored(bits: bigint): bigint {
    if (!this.isExplicit) return bits;
    const fraction = BigInt.asUintN(this.fractionBits, bits);
    return bits === fraction ? bits : ((bits - fraction) << 1n) | (this.quietBit << 1n) | fraction;
  }
}

export const BINARY16 = new BinaryFormat(5, 10);
export const BINARY32 = new BinaryFormat(8, 23);
export const BINARY64 = new BinaryFormat(11, 52);
