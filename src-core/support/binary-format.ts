/** IEEE 754 arithmetic on encoded values, rounding to nearest, for each binary format of LLVM's. */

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

export class BinaryFormat {
  readonly bits: number;
  readonly signBit: bigint;
  readonly infinity: bigint;
  readonly quietBit: bigint;
  private readonly lowestExponent: number;

  constructor(
    exponentBits: number,
    readonly fractionBits: number,
  ) {
    this.bits = 1 + exponentBits + fractionBits;
    this.signBit = 1n << BigInt(this.bits - 1);
    this.infinity = this.signBit - (1n << BigInt(fractionBits));
    this.quietBit = 1n << BigInt(fractionBits - 1);
    this.lowestExponent = 2 - 2 ** (exponentBits - 1) - fractionBits;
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
    if (this.bits === 32) {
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

  fromInteger(value: bigint): bigint {
    return this.round({ mantissa: value, exponent: 0 });
  }

  /** Toward zero; undefined for a NaN or an infinity. */
  toInteger(bits: bigint): bigint | undefined {
    if (!this.isFinite(bits)) return undefined;
    const { mantissa, exponent } = this.exact(bits);
    return exponent >= 0 ? mantissa << BigInt(exponent) : mantissa / (1n << BigInt(-exponent));
  }

  /** -1, 0 or 1; undefined when they are unordered. */
  compare(a: bigint, b: bigint): number | undefined {
    if (this.isNaN(a) || this.isNaN(b)) return undefined;
    const [left, right] = [a, b].map((bits) => (bits >= this.signBit ? this.signBit - bits : bits));
    return left < right ? -1 : left > right ? 1 : 0;
  }

  add(a: bigint, b: bigint): bigint {
    return this.compute([a, b], (x, y) => x + y, sum);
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
    return result.mantissa === 0n ? this.fromNumber(x * y + z) : this.round(result);
  }

  private compute(
    [a, b]: readonly bigint[],
    native: (x: number, y: number) => number,
    exact: ((x: Exact, y: Exact) => Exact) | undefined,
  ): bigint {
    if (this.bits <= 64) return this.fromNumber(native(this.toNumber(a), this.toNumber(b)));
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

  private exact(bits: bigint): Exact {
    const biased = Number(this.magnitude(bits) >> BigInt(this.fractionBits));
    const fraction = BigInt.asUintN(this.fractionBits, bits);
    const size = biased === 0 ? fraction : fraction | (this.quietBit << 1n);
    const exponent = this.lowestExponent + Math.max(0, biased - 1);
    return { mantissa: bits >= this.signBit ? -size : size, exponent };
  }

  private round({ mantissa, exponent }: Exact): bigint {
    if (mantissa === 0n) return 0n;
    const size = mantissa < 0n ? -mantissa : mantissa;
    const unit = Math.max(this.lowestExponent, exponent + bitLength(size) - 1 - this.fractionBits);
    const dropped = BigInt(unit - exponent);
    let kept = size >> dropped;
    if (dropped > 0n) {
      const [rest, half] = [size - (kept << dropped), 1n << (dropped - 1n)];
      if (rest > half || (rest === half && kept % 2n === 1n)) kept++;
    }
    // The leading bit of a normal number carries into the exponent field.
    const bits = (BigInt(unit - this.lowestExponent) << BigInt(this.fractionBits)) + kept;
    return (mantissa < 0n ? this.signBit : 0n) | (bits < this.infinity ? bits : this.infinity);
  }
}

export const BINARY16 = new BinaryFormat(5, 10);
export const BINARY32 = new BinaryFormat(8, 23);
export const BINARY64 = new BinaryFormat(11, 52);
