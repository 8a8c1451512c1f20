/** Puts an example's notes on the steps that this compile has made. */
import type { Example, Landmark } from '../../resources/examples/index.ts';
import type { Recording } from '../../src-core/timeline/step.ts';
import { findFunction } from '../services/find-function.ts';
import type { EditableSession } from '../store/editable-session.ts';
import { packagePath } from '../system/installation.ts';

export function examplePath({ file }: Example): string {
  return packagePath('resources', file);
}

export function findLandmark(recording: Recording, landmark: Landmark): number | undefined {
  if (landmark === 'input') return 0;
  const { pass, kind, nth = 0 } = landmark;
  const steps = recording.passes
    .filter(({ name }) => name === pass)
    .flatMap(({ firstStep, lastStep }) =>
      Array.from({ length: lastStep + 1 - firstStep }, (_, offset) => firstStep + offset),
    );
  return steps
    .filter((step) => !kind || recording.kindNames[recording.stepKinds[step]] === kind)
    .at(nth);
}

/** The session opens at the first note. */
export function writeNotes(example: Example, session: EditableSession): void {
  const { id } = findFunction(session.functions(), example.function);
  const recording = session.recording(id);
  const notes = example.notes.flatMap(({ at, label, note }) => {
    const step = findLandmark(recording, at);
    return step === undefined ? [] : { function: id, step, label, note };
  });
  for (const note of notes) session.putBookmark(note);
  const layout = { companion: example.view };
  session.setView({ layout, place: { function: id, step: notes.at(0)?.step ?? 0 } });
}
