/** The operations on bits that both an instruction and an intrinsic have. */
import { lowBitMask } from '../../../support/bits.ts';

/** `control` has the start in its low byte, and the length in the next. */
export function extractField(value: bigint, control: bigint): bigint {
  return (value >> (control & 0xffn)) & lowBitMask(Number((control >> 8n) & 0xffn));
}

export function zeroHighBits(value: bigint, from: bigint): bigint {
  return value & lowBitMask(Number(from & 0xffn));
}

/** Spreads the low bits of a value over the set bits of a mask. */
export function depositBits(value: bigint, mask: bigint): bigint {
  let spread = 0n;
  for (; mask !== 0n; mask &= mask - 1n, value >>= 1n) if (value & 1n) spread |= mask & -mask;
  return spread;
}

/** Packs together the bits that a mask selects. */
export function gatherBits(value: bigint, mask: bigint): bigint {
  let packed = 0n;
  for (let next = 1n; mask !== 0n; mask &= mask - 1n, next <<= 1n)
    if (value & mask & -mask) packed |= next;
  return packed;
}
