/** The condition flags that 32-bit Arm and AArch64 share, and the conditions that test them. */
import type { FlagsLayout } from './semantics.ts';

export const NZCV_FLAGS: FlagsLayout = { shift: 28, letters: { N: 3, Z: 2, C: 1, V: 0 } };

export const Flag = { N: 8, Z: 4, C: 2, V: 1 } as const;

const isLess = (flags: number): boolean => ((flags & Flag.N) === 0) !== ((flags & Flag.V) === 0);

/** In the order of their encodings: eq, hs, mi, vs, hi, ge, gt. Each odd code is the opposite. */
const EVEN_CONDITIONS: readonly ((flags: number) => boolean)[] = [
  ...[Flag.Z, Flag.C, Flag.N, Flag.V].map(
    (flag) =>
      (flags: number): boolean =>
        (flags & flag) !== 0,
  ),
  (flags): boolean => (flags & (Flag.C | Flag.Z)) === Flag.C,
  (flags): boolean => !isLess(flags),
  (flags): boolean => !isLess(flags) && (flags & Flag.Z) === 0,
];

/** The last two codes always hold. */
export function holds(condition: number, flags: number): boolean {
  const even = EVEN_CONDITIONS.at(condition >> 1);
  return !even || even(flags) !== ((condition & 1) === 1);
}
