/** The allocation checker as an oracle, over the coalescer, the allocator and those that finish its work. */
import { isImported } from '../../model/dump-tables.ts';
import type { Violation } from '../../model/violation.ts';
import { allocationBaseline, checkAllocation, CHECKED_STRETCHES } from '../allocation/checker.ts';
import type { Accusation, Investigation } from '../investigation.ts';

export async function consultAllocationChecker(
  investigation: Investigation,
  limit: number,
): Promise<Accusation | undefined> {
  for (const passes of CHECKED_STRETCHES) {
    const accusation = await checkStretch(investigation, passes, limit);
    if (accusation) return accusation;
  }
  return undefined;
}

async function checkStretch(
  investigation: Investigation,
  passes: readonly string[],
  limit: number,
): Promise<Accusation | undefined> {
  const { timeline, suspect } = investigation;
  const first = timeline.passes.findIndex(({ name }) => name === passes[0]);
  if (first < 0 || !suspect.target) return undefined;
  const later = timeline.passes.slice(first);
  const start = later[0].firstStep - 1;
  const beyond = later.find(
    ({ name, firstStep, lastStep }) => !passes.includes(name) && firstStep <= lastStep,
  );
  const ends = investigation
    .passEnds(Math.min(limit, (beyond?.firstStep ?? Infinity) - 1))
    .filter((step) => step > start);
  // In a log, which instruction is which is only inferred, and the checker depends on knowing.
  if (ends.length === 0 || isImported(investigation.stateAt(start))) return undefined;
  const baseline = allocationBaseline(investigation.stateAt(start), suspect.target);
  const check = (step: number): Violation[] | undefined =>
    checkAllocation(baseline, investigation.stateAt(step));
  const bounds = await investigation.scan('allocation-checker', start, ends, (step) => {
    const violations = check(step);
    return !violations ? 'unknown' : violations.length > 0 ? 'bad' : 'good';
  });
  if (!bounds) return undefined;
  const violations = check(bounds.bad) ?? [];
  const summary = `The allocation checker objects: ${violations[0].message}.`;
  return {
    oracle: 'allocation-checker',
    firstStep: bounds.good + 1,
    step: bounds.bad,
    summary,
    violations,
  };
}
