/** The cyclic redundancy checks that instruction sets have. */

/** Their polynomials, with the bits reversed. `CRC32C` is Castagnoli's. */
const POLYNOMIALS = { CRC32: 0xedb8_8320n, CRC32C: 0x82f6_3b78n };

export type ChecksumName = keyof typeof POLYNOMIALS;

/** Adds the low `bits` of `data` to a 32-bit sum, lowest bit first. */
export function checksum(name: ChecksumName, sum: bigint, data: bigint, bits: number): bigint {
  let remainder = BigInt.asUintN(32, sum) ^ BigInt.asUintN(bits, data);
  for (let bit = 0; bit < bits; bit++)
    remainder = (remainder >> 1n) ^ (remainder & 1n ? POLYNOMIALS[name] : 0n);
  return remainder;
}
