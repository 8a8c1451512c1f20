/** The reasons of the Thumb passes, and their words. */
import { plural } from '../allocation/shared.ts';
import type { Evidence, Narrator } from '../narrator.ts';

/** The bytes that calling a function through a register costs, against calling it directly. */
export interface CallBytes {
  readonly callee: string;
  readonly calls: number;
  readonly loads: number;
  readonly copies: number;
  readonly loadBytes: number;
  /** Zero when something else needs the entry. */
  readonly poolBytes: number;
  readonly paddingBytes: number;
}

export type ThumbReason =
  | { readonly rule: 'select-needs-branch'; readonly selects: number; readonly sunk: number }
  | ({ readonly rule: 'direct-calls-no-larger' } & CallBytes)
  | ({ readonly rule: 'register-calls-smaller' } & CallBytes)
  | {
      readonly rule: 'thumb-pseudo-expanded';
      readonly pseudo: string;
      readonly opcodes: readonly string[];
    }
  | {
      readonly rule: 'words-merged';
      readonly words: number;
      readonly opcode: string;
      readonly before: number;
      readonly after: number;
    }
  | { readonly rule: 'base-stepped'; readonly step: number }
  | { readonly rule: 'result-sets-flags' }
  | { readonly rule: 'flags-already-set' }
  | { readonly rule: 'narrow-encoding-fits'; readonly from: string; readonly to: string }
  | { readonly rule: 'narrow-encoding-sets-flags'; readonly to: string }
  | { readonly rule: 'it-block-formed'; readonly conditions: readonly string[] }
  | {
      readonly rule: 'table-needs-trampolines';
      readonly targets: number;
      readonly backward: boolean;
    }
  | { readonly rule: 'table-entries-widened'; readonly distance: number }
  | {
      readonly rule: 'island-placed';
      readonly entries: number;
      readonly distance: number;
      readonly place: 'end' | 'barrier' | 'split';
    }
  | { readonly rule: 'table-index-dies' }
  | { readonly rule: 'branch-targets-swapped' }
  | {
      readonly rule: 'branch-out-of-reach';
      readonly distance: number;
      readonly reach: number;
      readonly form: string;
    }
  | {
      readonly rule: 'branch-within-reach';
      readonly distance: number;
      readonly reach: number;
      readonly form: string;
    };

export function throughRegisterBytes(bytes: CallBytes): number {
  return 2 * (bytes.calls + bytes.copies) + bytes.loadBytes + bytes.poolBytes + bytes.paddingBytes;
}

export function directBytes({ calls }: CallBytes): number {
  return 4 * calls;
}

function callEvidence(bytes: CallBytes, direct: boolean): Evidence[] {
  const parts = [
    `${bytes.calls} blx × 2`,
    `${bytes.loads} ldr (${bytes.loadBytes})`,
    ...(bytes.copies > 0 ? [`${bytes.copies} mov × 2`] : []),
    ...(bytes.poolBytes > 0 ? [`pool entry (${bytes.poolBytes})`] : []),
    ...(bytes.paddingBytes > 0 ? [`pool alignment (${bytes.paddingBytes})`] : []),
  ];
  const rows = [
    { cells: ['Direct', `${bytes.calls} bl × 4`, `${directBytes(bytes)}`], chosen: direct },
    {
      cells: ['Through a register', parts.join(' + '), `${throughRegisterBytes(bytes)}`],
      chosen: !direct,
    },
  ];
  return [{ title: `Calls to ${bytes.callee}`, columns: ['Form', 'Made of', 'Bytes'], rows }];
}

const ISLAND_PLACES = {
  end: 'at the end of the function',
  barrier: 'where control cannot fall in, before the loads run out of reach',
  split: 'behind a jump of its own, since no gap in the code is within reach',
};

export const thumbNarrator: Narrator<ThumbReason> = {
  'select-needs-branch': ({ selects, sunk }, words) => ({
    summary: `${words.subject()} becomes a branch, since Thumb-1 has no conditional move.`,
    notes: [
      ...(selects > 1 ? [`${selects} selects on the same condition share it.`] : []),
      ...(sunk > 0
        ? [`${plural(sunk, 'instruction')} moved into the side that needs the value.`]
        : []),
    ],
  }),
  'direct-calls-no-larger': (bytes) => ({
    summary: `${plural(bytes.calls, 'call')} to ${bytes.callee} made direct: ${directBytes(bytes)} bytes against ${throughRegisterBytes(bytes)} through a register.`,
    evidence: callEvidence(bytes, true),
  }),
  'register-calls-smaller': (bytes) => ({
    summary: `Calls to ${bytes.callee} stay through a register: ${throughRegisterBytes(bytes)} bytes against ${directBytes(bytes)} direct.`,
    evidence: callEvidence(bytes, false),
  }),
  'thumb-pseudo-expanded': ({ pseudo, opcodes }) => `${pseudo} becomes ${opcodes.join(' and ')}.`,
  'words-merged': ({ words, opcode, before, after }) =>
    `${words} neighbouring words move in one ${opcode}: ${after} bytes in place of ${before}.`,
  'base-stepped': ({ step }, words) =>
    `${words.subject(0)} now adds ${step} to its own base, so the addition after it is removed.`,
  'result-sets-flags': (_, words) =>
    `The comparison with zero is removed: ${words.subject(1)} sets N and Z from the same value, and nothing reads C or V.`,
  'flags-already-set': (_, words) =>
    `The comparison is removed: the flags are still as an equal ${words.subject(1)} left them.`,
  'narrow-encoding-fits': ({ from, to }) =>
    `${from} fits the 16-bit encoding ${to}, which saves 2 bytes.`,
  'narrow-encoding-sets-flags': ({ to }, words) =>
    `${words.subject()} stays 32 bits wide: ${to} would overwrite flags that are read later.`,
  'it-block-formed': ({ conditions }) =>
    `An IT block makes ${plural(conditions.length, 'instruction')} conditional: ${conditions.join(', ')}.`,
  'table-needs-trampolines': ({ targets, backward }) =>
    `The jump table reaches ${plural(targets, 'block')} by way of a jump, since its entries cannot point ${backward ? 'backward' : 'that far'}.`,
  'table-index-dies': () =>
    'The table branch works in its index register, which no target reads, and saves a move.',
  'table-entries-widened': ({ distance }) =>
    `The jump table takes halfword entries: a target is ${distance} bytes away, and a byte reaches 510.`,
  'island-placed': ({ entries, distance, place }) => ({
    summary: `An island of ${plural(entries, 'constant')} goes ${ISLAND_PLACES[place]}.`,
    notes: [
      `It starts ${distance} bytes after its first load. A 16-bit load reaches 1020 bytes forward.`,
    ],
  }),
  'branch-targets-swapped': () =>
    'The condition is reversed, so that the jump, which reaches further, takes the far target.',
  'branch-out-of-reach': ({ distance, reach, form }) =>
    `The target is ${Math.abs(distance)} bytes away and the shorter form reaches ${reach}, so the branch becomes ${form}.`,
  'branch-within-reach': ({ distance, reach, form }) =>
    `The target is ${Math.abs(distance)} bytes away, within the ${reach} that ${form} reaches.`,
};
