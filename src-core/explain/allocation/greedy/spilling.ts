/** The words for spilling, and for what is done instead. */
import { formatIndex } from '../../../analysis/intervals/points.ts';
import type { VirtReg } from '../../../model/register.ts';
import type { Narrator, Words } from '../../narrator.ts';
import { listRegisters, plural } from '../shared.ts';
import { candidateTable, evictionTable, showTimes, standingNotes } from './evidence.ts';
import type { SpillCause, SpillReason } from './reasons.ts';

const CAUSES: Readonly<Record<SpillCause, string>> = {
  remainder: 'It is what a split left over, and it finds no register.',
  'no-split': 'It finds no register, and no split would help it to.',
  'callee-saved-cost': 'That costs less than saving another callee-saved register.',
};

function snippetNotes(snippets: readonly VirtReg[], words: Words): string[] {
  if (snippets.length === 0) return [];
  const which = listRegisters(snippets, words);
  return [
    `The same goes for ${which}, which earlier splits left to serve one instruction at most.`,
  ];
}

export const spillNarrator: Narrator<SpillReason> = {
  spilled: ({ cause, slot, stores, reloads, folded, snippets, standing, options }, words) => ({
    summary: `${words.subject()} is spilled to ${words.slot(slot)}, with ${plural(stores, 'store')} and ${plural(reloads, 'reload')}.`,
    notes: [
      CAUSES[cause],
      ...(folded > 0
        ? [`${plural(folded, 'copy', 'copies')} became the store or the reload itself.`]
        : []),
      ...snippetNotes(snippets, words),
      ...standingNotes(standing, words),
    ],
    evidence: [...candidateTable(standing, words), ...evictionTable(options, words)],
  }),
  'constant-spilled': ({ cause, snippets, standing, options }, words) => ({
    summary: `${words.subject()} is spilled. Its value can be rematerialised, so the spiller first tries to do without a spill slot.`,
    notes: [CAUSES[cause], ...snippetNotes(snippets, words), ...standingNotes(standing, words)],
    evidence: [...candidateTable(standing, words), ...evictionTable(options, words)],
  }),
  rematerialized: ({ definition, isUnused, sites, blocked }, words) => ({
    summary: isUnused
      ? `${words.subject()} is being spilled, and needs no reload for ${plural(sites, 'use')} in code that turns out to be dead.`
      : `${words.subject()} is being spilled, so it is rematerialised for ${plural(sites, 'use')} instead of a reload, as by ${words.instr(definition)}.`,
    notes:
      blocked > 0
        ? [
            `It cannot be rematerialised for ${plural(blocked, 'other use')}: it would destroy live flags, cannot write the class, or needs a value that is in no register there.`,
          ]
        : [],
  }),
  'load-folded': ({ from, to, at }, words) => ({
    summary: `${words.subject()} is being spilled, so the load of its constant is folded into the ${from} at ${formatIndex(at)}, which becomes ${to}.`,
    notes: [`${to} names the constant itself, and needs neither a register nor a load.`],
  }),
  'already-stored': ({ slot, stores }, words) =>
    `${words.slot(slot)} already holds the value on every path to ${plural(stores, 'store')}, which can go.`,
  'spills-hoisted': ({ slot, counts, from, to }, words) => ({
    summary: `The value in ${words.slot(slot)} is now stored where it is defined: ${plural(counts[1], 'store')} in place of ${counts[0]}.`,
    notes: [`The stores ran ${showTimes(from)} a call, and now run ${showTimes(to)}.`],
  }),
};
