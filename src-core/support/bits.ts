/** Integer arithmetic that layout and selection share. */

export function alignTo(value: number, alignment: number): number {
  return Math.ceil(value / alignment) * alignment;
}

/** The exponent of a power of two, or -1 for any other value. */
export function exactLog2(value: number | bigint): number {
  const wide = BigInt(value);
  return wide > 0n && (wide & (wide - 1n)) === 0n ? wide.toString(2).length - 1 : -1;
}

export function nextPowerOfTwo(value: number): number {
  return value <= 1 ? 1 : 2 ** Math.ceil(Math.log2(value));
}

/** The alignment that is left at `offset` bytes past an address with the given alignment. */
export function commonAlignment(alignment: number, offset: number): number {
  const lowestBit = (offset & -offset) >>> 0;
  return lowestBit === 0 ? alignment : Math.min(alignment, lowestBit);
}

export function lowBitMask(bits: number): bigint {
  return (1n << BigInt(bits)) - 1n;
}
