/** Finds a step by its pass and kind, which outlast its number when a function is compiled again. */
import type { Landmark } from '../../resources/examples/index.ts';
import { kindAt, passAt, type Recording } from '../../src-core/timeline/step.ts';

export interface Counterpart {
  readonly step: number;
  /** Up to it, its pass has taken the same kinds of step in both recordings. */
  readonly isExact: boolean;
}

function stepsOf({ passes }: Recording, pass: string): number[] {
  return passes
    .filter(({ name }) => name === pass)
    .flatMap(({ firstStep, lastStep }) =>
      Array.from({ length: lastStep + 1 - firstStep }, (_, offset) => firstStep + offset),
    );
}

export function findLandmark(recording: Recording, landmark: Landmark): number | undefined {
  if (landmark === 'input') return 0;
  const { pass, kind, nth = 0 } = landmark;
  return stepsOf(recording, pass)
    .filter((step) => !kind || kindAt(recording, step) === kind)
    .at(nth);
}

/** The same step of the same pass; failing that, the nearest of its kind, or where the pass is. */
export function counterpartOf(step: number, from: Recording, to: Recording): Counterpart {
  const pass = passAt(from, step)?.name;
  if (pass === undefined) return { step: 0, isExact: true };
  const kinds = stepsOf(from, pass)
    .filter((each) => each <= step)
    .map((each) => kindAt(from, each));
  const steps = stepsOf(to, pass);
  if (kinds.every((kind, at) => at < steps.length && kindAt(to, steps[at]) === kind)) {
    return { step: steps[kinds.length - 1], isExact: true };
  }
  const kind = kindAt(from, step);
  const alike = steps.filter((each) => kindAt(to, each) === kind);
  const count = kinds.filter((each) => each === kind).length;
  const ran = to.passes.find(({ name }) => name === pass);
  const nearest = alike.slice(0, count).at(-1) ?? steps.at(0) ?? ran?.lastStep ?? 0;
  return { step: nearest, isExact: false };
}
