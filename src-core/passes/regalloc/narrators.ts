/** The words for the reasons of all the register-allocation passes. */
import { coalescerNarrator } from './coalescer/reasons.ts';
import { assignmentNarrator } from './greedy/words/assignment.ts';
import { spillNarrator } from './greedy/words/spilling.ts';
import { splitNarrator } from './greedy/words/splitting.ts';
import { phiNarrator } from './phi-elimination/reasons.ts';
import { rewriterNarrator } from './rewriter/reasons.ts';
import { sharedNarrator } from './shared/reasons.ts';
import { slotNarrator } from './slot-coloring/reasons.ts';
import { twoAddressNarrator } from './two-address/reasons.ts';

export const allocationNarrator = {
  ...sharedNarrator,
  ...phiNarrator,
  ...twoAddressNarrator,
  ...coalescerNarrator,
  ...assignmentNarrator,
  ...splitNarrator,
  ...spillNarrator,
  ...rewriterNarrator,
  ...slotNarrator,
};
