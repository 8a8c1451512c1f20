/** Why AArch64's small passes did what they did. */
import type { Narrator } from '../../../explain/narrator.ts';

export type AArch64Reason =
  | {
      readonly rule: 'aarch64-pseudo-expanded';
      readonly pseudo: string;
      readonly opcodes: readonly string[];
    }
  | {
      readonly rule: 'aarch64-branch-out-of-range';
      readonly distance: number;
      readonly reach: number;
    }
  | { readonly rule: 'aarch64-unwind-state-restored'; readonly directives: readonly string[] };

export const aarch64Narrator: Narrator<AArch64Reason> = {
  'aarch64-pseudo-expanded': ({ pseudo, opcodes }) =>
    `Expanded ${pseudo} into ${opcodes.join(', ')}.`,
  'aarch64-branch-out-of-range': ({ distance, reach }, words) => ({
    summary: `${words.subject()} reaches ${reach} bytes, but its destination is ${Math.abs(distance)} away.`,
    notes: ['It now goes by way of an unconditional branch, which reaches 128 MB.'],
  }),
  'aarch64-unwind-state-restored': ({ directives }, words) => ({
    summary: `The code laid out before ${words.subject()} leaves the frame in another state than ${words.subject()} is entered in.`,
    notes: [`Unwinders read in layout order, so it now begins with ${directives.join(', ')}.`],
  }),
};
