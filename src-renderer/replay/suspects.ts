/** The range of steps that a bisection still suspects, and how marks by hand narrow it. */

/** The guilty step is after `good`, and no later than `bad`. */
export interface SuspectRange {
  readonly good: number;
  readonly bad: number;
}

/** A mark that contradicts the range is ignored. */
export function markByHand(
  range: SuspectRange,
  step: number,
  verdict: 'good' | 'bad',
): SuspectRange {
  if (step <= range.good || step >= range.bad) return range;
  return { ...range, [verdict]: step };
}

/** The settled step nearest the middle, or undefined when the search is over. */
export function nextProbe(
  { good, bad }: SuspectRange,
  isSettled: (step: number) => boolean,
): number | undefined {
  const middle = Math.floor((good + bad) / 2);
  for (let distance = 0; distance < bad - good; distance++) {
    const found = [middle - distance, middle + distance].find(
      (step) => good < step && step < bad && isSettled(step),
    );
    if (found !== undefined) return found;
  }
  return undefined;
}
