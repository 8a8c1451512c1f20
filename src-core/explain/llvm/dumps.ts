/** What is known of an imported step. A log has no reasons, so these say only what was seen. */
import { plural } from '../allocation/shared.ts';
import type { Explanation, Narrator } from '../narrator.ts';

/** What one dump changed, in instructions. */
export interface Tally {
  added: number;
  removed: number;
  changed: number;
  moved: number;
}

export interface DumpedPass extends Tally {
  /** LLVM's title for the pass. */
  readonly title: string;
  /** It ran on several functions at once, so it may have relied on more than this one. */
  readonly spansFunctions?: boolean;
  /** Earlier passes whose own dumps were partial or unreadable: some changes may be theirs. */
  readonly includes?: readonly string[];
  /** Why a line of the dump was not understood. */
  readonly fault?: string;
  /** Why the state cannot be trusted, as a clause. */
  readonly cause?: string;
}

export interface InferredAssignment {
  readonly assigned: number;
  /** The registers that the rewriter's dump shows in more than one place. */
  readonly conflicting: readonly string[];
  /** How many it does not show at all. */
  readonly unknown: number;
}

/** A stretch of LLVM's work that the log does not show. Its step has no edits, and is unsettled. */
export interface Gap {
  /** A clause: `the log is cut short`. */
  readonly cause: string;
  /** The passes that ran in it, where the log names them. */
  readonly passes?: readonly string[];
}

export type ImportReason =
  | ({ readonly rule: 'gap-in-log' } & Gap)
  | ({ readonly rule: 'dumped-pass' } & DumpedPass)
  | ({ readonly rule: 'rebuilt-from-loop' } & DumpedPass)
  | {
      readonly rule: 'dump-kept-as-text';
      readonly title: string;
      readonly cause: string;
      readonly text: string;
    }
  | ({ readonly rule: 'inferred-assignment' } & InferredAssignment);

const MOST_LINES_SHOWN = 2000;

/** `added 2 instructions, moved 1`; empty when all its counts are 0. */
export function tallyText(tally: Tally): string {
  const verbs = (['added', 'removed', 'changed', 'moved'] as const).filter(
    (verb) => tally[verb] > 0,
  );
  return verbs
    .map((verb, at) => `${verb} ${at === 0 ? plural(tally[verb], 'instruction') : tally[verb]}`)
    .join(', ');
}

function describe(pass: DumpedPass, ...remarks: string[]): Explanation {
  return {
    summary: `${pass.title} ${tallyText(pass) || "changed the function's properties, and no instruction"}.`,
    notes: [
      ...remarks,
      'LLVM does not say why. Which instruction is which is inferred by comparing two dumps.',
      ...(pass.includes
        ? [`Some of these changes may be the work of ${pass.includes.join(', ')}.`]
        : []),
      ...(pass.cause ? [`This state is not judged: ${pass.cause}.`] : []),
      ...(pass.fault ? [`A line was not understood, and is kept as text: ${pass.fault}.`] : []),
    ],
  };
}

export const importNarrator: Narrator<ImportReason> = {
  'gap-in-log': ({ cause, passes = [] }) => ({
    summary: `The timeline has a gap here: ${cause}.`,
    notes: [
      'The listing still shows the state before the gap.',
      ...(passes.length > 1 ? [`These passes ran in it: ${passes.join(', ')}.`] : []),
    ],
  }),
  'dumped-pass': (pass) => describe(pass),
  'rebuilt-from-loop': (pass) =>
    describe(pass, 'Inferred: LLVM dumped only the loop. The other blocks are shown as they were.'),
  'dump-kept-as-text': ({ title, cause, text }) => ({
    summary: `The dump after ${title} is kept as text: ${cause}.`,
    notes: ['The listing still shows the state before it.'],
    evidence: [
      {
        title: 'The dump',
        columns: ['Line'],
        rows: text.split('\n', MOST_LINES_SHOWN).map((line) => ({ cells: [line] })),
      },
    ],
  }),
  'inferred-assignment': ({ assigned, conflicting, unknown }) => ({
    summary: `Inferred: where ${assigned} virtual ${assigned === 1 ? 'register lives' : 'registers live'}.`,
    notes: [
      "LLVM does not dump its assignment. This one joins the allocator's dump to the rewriter's, and the live ranges are computed from the code.",
      ...(conflicting.length > 0
        ? [`The rewriter's dump has ${conflicting.join(', ')} in more than one register.`]
        : []),
      ...(unknown > 0 ? [`The rewriter's dump has no trace of ${unknown} more.`] : []),
    ],
  }),
};
