/** Goes through the choices that a compiler has for the undefined values of one input. */
import type { Behaviour } from './behaviour.ts';

const MOST_COMBINATIONS = 256;
/** Each choice has at least two options, so a run that has met this many has too many. */
export const MOST_OPEN_CHOICES = Math.log2(MOST_COMBINATIONS) + 1;

/**
 * Runs step 0 with every combination, counting up as an odometer does. A pick may change which choices
 * come after it. Gives false if `isRefuted` does for one of the runs, or if there are too many to try.
 */
export function refutesEveryPick(
  run: (picks: readonly number[]) => Behaviour,
  isRefuted: (behaviour: Behaviour) => boolean,
): boolean {
  let picks: number[] = [];
  for (let tried = 0; tried < MOST_COMBINATIONS; tried++) {
    const behaviour = run(picks);
    const counts = behaviour.openChoices;
    if (counts.reduce((product, count) => product * count, 1) > MOST_COMBINATIONS) return false;
    if (!isRefuted(behaviour)) return false;
    const taken = counts.map((_, at) => picks.at(at) ?? 0);
    const turning = taken.findLastIndex((pick, at) => pick + 1 < counts[at]);
    if (turning < 0) return true;
    picks = [...taken.slice(0, turning), taken[turning] + 1];
  }
  return false;
}
