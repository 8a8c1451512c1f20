/** Finds the rows of the listing that show a subject or a step. */
import type { Block } from '../../src-core/model/block.ts';
import type { Func } from '../../src-core/model/func.ts';
import type { Instr } from '../../src-core/model/instr.ts';
import type { SubjectRef } from '../../src-core/timeline/step.ts';
import type { Frame } from './replay.ts';
import type { Row } from './rows.ts';
import { keyOf, subjectOfKey, type SubjectKey } from './subjects.ts';

const FEW = 100;

/** A register is shown by its definitions and uses. */
function rowsOf(subject: SubjectRef, fn: Func): readonly (Instr | Block | undefined)[] {
  if (subject.kind === 'reg') return [...fn.defs(subject.id), ...fn.uses(subject.id)];
  return [subject.kind === 'instr' ? fn.allInstrs.at(subject.id) : fn.allBlocks.at(subject.id)];
}

function indexesOf(wanted: Iterable<Row | undefined>, rows: readonly Row[]): number[] {
  const set = new Set(wanted);
  // `indexOf` compares without reading the rows, which makes it the faster way for a few.
  const found =
    set.size <= FEW
      ? [...set].map((row) => (row ? rows.indexOf(row) : -1))
      : rows.map((row, index) => (set.has(row) ? index : -1));
  return found.filter((index) => index >= 0).sort((a, b) => a - b);
}

export function rowsShowing(
  subjects: readonly SubjectRef[],
  fn: Func,
  rows: readonly Row[],
): number[] {
  return indexesOf(
    subjects.flatMap((subject) => rowsOf(subject, fn)),
    rows,
  );
}

/** The first subject of a step that changed no instruction, such as an assignment. */
export function topicOf({ changes, step }: Frame): SubjectKey | undefined {
  return changes.instrs.size === 0 ? step.subjects.slice(0, 1).map(keyOf).at(0) : undefined;
}

/** What a step changed or, if that has no row, what it was about. */
export function rowsOfStep({ changes, step, fn }: Frame, rows: readonly Row[]): number[] {
  const { instrs, departures, blocks } = changes;
  const changed = indexesOf([...instrs.keys(), ...departures.values(), ...blocks.keys()], rows);
  return changed.length > 0 ? changed : rowsShowing(step.subjects.slice(0, 1), fn, rows);
}

/** The instruction that stands for the selection or, with none, for the step. */
export function instrInFocus(frame: Frame, selection: SubjectKey | undefined): Instr | undefined {
  const { fn, changes } = frame;
  const key = selection ?? topicOf(frame);
  if (key === undefined) return [...changes.instrs.keys()].at(0);
  const subject = subjectOfKey(key);
  if (subject.kind === 'instr') return fn.instr(subject.id);
  return subject.kind === 'reg' ? fn.defs(subject.id).at(0) : fn.block(subject.id).first;
}
