/** Every pass's words for its reasons. A pass keeps them in a `reasons.ts` of its own. */
import { allocatorLogNarrator } from '../import/allocator-log/reasons.ts';
import { importNarrator } from '../import/reasons.ts';
import { foldingNarrator } from '../passes/branch-folder/reasons.ts';
import { copyNarrator } from '../passes/copy-propagation/reasons.ts';
import { frameNarrator } from '../passes/frame/reasons.ts';
import { selectionNarrator } from '../passes/isel/reasons.ts';
import { legaliseNarrator } from '../passes/legalise/reasons.ts';
import { switchNarrator } from '../passes/lower-switch/reasons.ts';
import { unreachableNarrator } from '../passes/unreachable/reasons.ts';
import { machineSsaNarrator } from '../passes/machine-ssa/reasons.ts';
import { licmNarrator } from '../passes/licm/reasons.ts';
import { loopFormNarrator } from '../passes/loop-simplify/reasons.ts';
import { placementNarrator } from '../passes/placement/reasons.ts';
import { prepareNarrator } from '../passes/prepare/reasons.ts';
import { allocationNarrator } from '../passes/regalloc/narrators.ts';
import { TARGET_NARRATORS } from '../targets/registry.ts';
import type { Explanation, Narrator, Words } from './narrator.ts';

type Narration = (reason: never, words: Words) => Explanation | string;

const timelineNarrator: Narrator<{ rule: 'input' } | { rule: 'skipped-on-request' }> = {
  input: () => 'The function as it was read.',
  'skipped-on-request': (_, words) => `The decision on ${words.subject()} was skipped on request.`,
};

export const NARRATORS: readonly Readonly<Record<string, Narration>>[] = [
  timelineNarrator,
  copyNarrator,
  foldingNarrator,
  prepareNarrator,
  allocatorLogNarrator,
  importNarrator,
  ...TARGET_NARRATORS,
  loopFormNarrator,
  licmNarrator,
  switchNarrator,
  unreachableNarrator,
  legaliseNarrator,
  placementNarrator,
  selectionNarrator,
  machineSsaNarrator,
  allocationNarrator,
  frameNarrator,
];
