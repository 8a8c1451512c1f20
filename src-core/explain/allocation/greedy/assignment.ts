/** The words for assigning, evicting and recolouring. */
import type { Explanation, Narrator, Words } from '../../narrator.ts';
import { evictionWords, listRegisters, plural } from '../shared.ts';
import { candidateTable, evictionTable, showTimes, showWeight, standingNotes } from './evidence.ts';
import type { AssignmentReason, Eviction, Standing } from './reasons.ts';

function assignment(
  register: string,
  standing: Standing,
  words: Words,
  notes: string[],
): Explanation {
  const isHint = standing.hints.split(' ').includes(register);
  const why = isHint ? 'which is free and saves a copy' : 'the first free register in its order';
  return {
    summary: `${words.subject()} is assigned $${register}, ${why}.`,
    notes: [...notes, ...standingNotes(standing, words)],
    evidence: candidateTable(standing, words, register),
  };
}

function eviction(reason: Eviction, words: Words, why: string): Explanation {
  const { register, victims, homes, cascade, standing, options } = reason;
  return {
    summary: `${words.subject()} evicts ${evictionWords(listRegisters(victims, words), register, homes)}: ${why}.`,
    notes: [
      `What is evicted goes back to the queue in cascade ${cascade}, and cannot evict ${words.subject()} in turn.`,
      ...standingNotes(standing, words),
    ],
    evidence: [...evictionTable(options, words, register), ...candidateTable(standing, words)],
  };
}

export const assignmentNarrator: Narrator<AssignmentReason> = {
  'intervals-computed': ({ registers }) => ({
    summary: `The instructions are numbered, and the queue is filled with ${plural(registers, 'live interval')}.`,
    notes: [
      'An interval covers the slot indexes at which its register holds a value that is still needed.',
      'Its weight counts each read and write by how often the block runs, and divides by its length plus 25 instructions. A constant that can be rematerialised weighs half.',
      'A block that seldom runs counts as running a little, since its code takes room. At -Oz every block counts as running once.',
    ],
  }),
  'register-free': ({ register, standing }, words) => assignment(register, standing, words, []),
  'callee-saved-register-free': ({ register, standing }, words) =>
    assignment(register, standing, words, [
      `$${register} is callee-saved and was unused, so the prologue will have to save it.`,
    ]),
  'register-cleared': ({ register }, words) =>
    `${words.subject()} is assigned $${register}, which its eviction has just cleared.`,
  'evicted-lighter': (reason, words) =>
    eviction(
      reason,
      words,
      `no register is free, and its weight of ${showWeight(reason.standing.weight)} is the greater`,
    ),
  'evicted-for-hint': (reason, words) =>
    eviction(reason, words, 'that saves it a copy, and costs the evicted no hinted register'),
  'waits-for-second-round': ({ standing, options }, words) => ({
    summary: `${words.subject()} finds no free register and nothing that it can evict, so it waits for the second round.`,
    notes: [
      'By then the shorter intervals are placed, and a split can be fitted around them.',
      ...(options.some(({ verdict }) => verdict === 'cascade')
        ? [
            "An interval that this one's own evictor, or a later one, has stamped with its cascade is protected, or evictions could go round in circles.",
          ]
        : []),
      ...standingNotes(standing, words),
    ],
    evidence: [...candidateTable(standing, words), ...evictionTable(options, words)],
  }),
  'last-chance-recoloring': ({ standing, moves }, words) => ({
    summary: `${words.subject()} can be neither spilled nor given room by eviction, so ${plural(moves.length - 1, 'other interval')} must change register.`,
    notes: standingNotes(standing, words),
    evidence: [
      {
        title: 'New assignments',
        columns: ['Interval', 'Register'],
        rows: moves.map(({ reg, to }) => ({ cells: [words.reg(reg), `$${to}`] })),
      },
      ...candidateTable(standing, words),
    ],
  }),
  'recolored-for-hint': ({ from, to, copies }, words) => ({
    summary: `${words.subject()} moves from $${from} to $${to}, to join the other end of one of its copies.`,
    notes: [`Its copies ran ${showTimes(copies[0])} a call, and now run ${showTimes(copies[1])}.`],
  }),
};
