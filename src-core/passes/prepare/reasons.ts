/** The reasons of `codegenprepare`, and their words. */
import type { Narrator } from '../../explain/narrator.ts';

export interface PrepareReason {
  readonly rule: 'branch-on-each-condition';
  readonly operation: 'and' | 'or';
}

export const prepareNarrator: Narrator<PrepareReason> = {
  'branch-on-each-condition': ({ operation }, words) => ({
    summary: `The branch on ${words.subject(1)} becomes two, one for each side of the '${operation}'.`,
    notes: [
      'A comparison that feeds a branch stays in the flags, and need not be made into a 0 or a 1.',
    ],
  }),
};
