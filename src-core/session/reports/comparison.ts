/** The answer of `diff --by`, as plain data that is safe in JSON, and its words. */
import type { ComparedMeasure } from '../../analysis/comparison/parting.ts';
import { counted, grouped } from './words.ts';

/** A function whose measure differs. A figure is null where that session has no code for it. */
export interface Change {
  readonly module: string;
  readonly function: string;
  readonly before: number | null;
  readonly after: number | null;
  /** The function's id in each session that has it. */
  readonly ids: { readonly before?: number; readonly after?: number };
}

export interface Ranking {
  /** How many functions were compared. */
  readonly compared: number;
  /** How many could not be, since a session does not know their measure. */
  readonly unknown: number;
  /** The largest change first. */
  readonly changes: readonly Change[];
}

export interface PartedState {
  readonly step: number;
  /** Instructions or spills. */
  readonly count: number;
  /** Without debug information and the numbers of metadata. */
  readonly lines: readonly string[];
}

export interface ExplainedChange extends Change {
  /** Where the measure parts and stays apart. Null if a timeline is missing. */
  readonly pass: string | null;
  readonly states?: { readonly before: PartedState; readonly after: PartedState };
}

/** What a measure is in at the end, and what its curve counts on the way. */
export const UNITS = { size: 'byte', spills: 'spill' } as const;
export const COUNTED = { size: 'instruction', spills: 'spill' } as const;

export function growthOf({ before, after }: Change): number {
  return (after ?? 0) - (before ?? 0);
}

export function signed(growth: number): string {
  return `${growth > 0 ? '+' : ''}${grouped(growth)}`;
}

export function rankingText({ compared, changes }: Ranking, by: ComparedMeasure): string {
  const total = changes.reduce((sum, change) => sum + growthOf(change), 0);
  const differ = `${grouped(changes.length)} ${changes.length === 1 ? 'differs' : 'differ'}`;
  const verdict =
    changes.length === 0
      ? `none differs in ${by}`
      : `${differ} in ${by}, by ${signed(total)} ${UNITS[by]}s in all`;
  return `${counted(compared, 'function')} compared: ${verdict}`;
}
