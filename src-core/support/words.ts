/**
 * Converts between a `bigint` and 32-bit words. `Number` and `BigInt` call into V8's runtime, where
 * a typed array does the same in place, several times as fast.
 */

const whole = new BigUint64Array(1);
const halves = new Uint32Array(whole.buffer);

/** Bits 0 to 31. */
export function lowWord(value: bigint): number {
  whole[0] = value;
  return halves[0];
}

/** Bits 32 to 63. */
export function highWord(value: bigint): number {
  whole[0] = value;
  return halves[1];
}

export function joinWords(low: number, high: number): bigint {
  halves[0] = low;
  halves[1] = high;
  return whole[0];
}

/** The low 64 bits, unsigned, as the nearest number. */
export function numberOf(value: bigint): number {
  whole[0] = value;
  return halves[1] * 2 ** 32 + halves[0];
}
