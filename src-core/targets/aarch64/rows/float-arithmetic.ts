/** The floating-point operations that JavaScript lacks, or would round twice. */

const scratch = new DataView(new ArrayBuffer(8));

export function floatFromBits(bits: bigint, width: number): number {
  scratch.setBigUint64(0, bits, true);
  return width === 32 ? scratch.getFloat32(0, true) : scratch.getFloat64(0, true);
}

/** Rounds to the width. */
export function floatToBits(value: number, width: number): bigint {
  if (width === 32) scratch.setFloat32(0, value, true);
  else scratch.setFloat64(0, value, true);
  return BigInt.asUintN(width, scratch.getBigUint64(0, true));
}

/** A finite number as an integer times a power of two. */
function exactly(value: number): [mantissa: bigint, exponent: number] {
  const bits = floatToBits(Math.abs(value), 64);
  const biased = Number(bits >> 52n);
  const mantissa = BigInt.asUintN(52, bits) | (biased > 0 ? 1n << 52n : 0n);
  return [value < 0 ? -mantissa : mantissa, Math.max(biased, 1) - 1075];
}

/** `mantissa * 2 ** exponent`, rounded once to the nearest value of the width. */
export function rounded(mantissa: bigint, exponent: number, width: number): number {
  if (mantissa < 0n) return -rounded(-mantissa, exponent, width);
  const [precision, leastExponent] = width === 32 ? [24, -149] : [53, -1074];
  const excess = Math.max(mantissa.toString(2).length - precision, leastExponent - exponent, 0);
  const kept = mantissa >> BigInt(excess);
  const twiceRest = (mantissa - (kept << BigInt(excess))) * 2n + (kept & 1n);
  const roundsUp = excess > 0 && twiceRest > 1n << BigInt(excess);
  return Number(roundsUp ? kept + 1n : kept) * 2 ** (exponent + excess);
}

export function fusedMultiplyAdd(a: number, b: number, c: number, width: number): number {
  if (!Number.isFinite(a) || !Number.isFinite(b) || a === 0 || b === 0) return a * b + c;
  if (!Number.isFinite(c)) return c;
  const [[aMantissa, aExponent], [bMantissa, bExponent]] = [exactly(a), exactly(b)];
  const [cMantissa, cExponent] = exactly(c);
  const exponent = Math.min(aExponent + bExponent, cExponent);
  const product = (aMantissa * bMantissa) << BigInt(aExponent + bExponent - exponent);
  const sum = product + (cMantissa << BigInt(cExponent - exponent));
  return sum === 0n ? 0 : rounded(sum, exponent, width);
}

export function roundHalfAway(value: number): number {
  const whole = Math.trunc(value);
  return Math.abs(value - whole) >= 0.5 ? whole + Math.sign(value) : whole;
}

export function roundHalfEven(value: number): number {
  const whole = Math.trunc(value);
  return Math.abs(value - whole) === 0.5 && whole % 2 === 0 ? whole : roundHalfAway(value);
}

/** A whole number, clamped to the range of an integer type; NaN gives 0. */
export function saturated(value: number, bits: number, isSigned: boolean): bigint {
  const limit = 2 ** (isSigned ? bits - 1 : bits);
  if (Number.isNaN(value)) return 0n;
  return value >= limit ? BigInt(limit) - 1n : BigInt(Math.max(value, isSigned ? -limit : 0));
}
