/** Finds the run of the optimiser after which a whole module first behaves differently. */
import type { Judgement } from '../../../session/reports/bisect.ts';
import type { Accusation } from '../../bisect/investigation.ts';
import { narrow, type Bounds } from '../../bisect/narrow.ts';
import { reportInput } from '../../exec/run.ts';
import { EVERY_RUN, runAt } from '../../real/narrowing.ts';
import type { Pipeline } from '../../real/toolchain.ts';
import { describeDifference, type Consultation } from '../execution.ts';
import type { Route } from '../imported.ts';
import { isLicensed } from './licences.ts';
import type { Divergence, Versions } from './versions.ts';

/** From this pass on, the module says what the library's functions may do. */
const DECLARES_LIBRARY = 'InferFunctionAttrsPass';
/** After a licensed change, the comparison begins anew. */
const MOST_ORIGINS = 4;

/** `optimised` is the optimiser's last step in the function's timeline. */
export async function findCulprit(
  route: Route,
  versions: Versions,
  optimised: number,
): Promise<Consultation | undefined> {
  const { optimiser } = versions;
  const { passes, optional } = await optimiser.pipeline();
  const passAt = (limit: number): string => passes[optional[limit - 1]];
  const changes = optional.flatMap((index, at) => (index < 0 ? [] : at + 1));
  let origin = changes.find((limit) => passAt(limit) === DECLARES_LIBRARY) ?? 0;
  for (let round = 0; round < MOST_ORIGINS; round++) {
    const divergence = await versions.diverge(origin, EVERY_RUN);
    if (!divergence) return undefined;
    const { harness, witness, coverage } = divergence;
    const judge = async (limit: number): Promise<Judgement> =>
      (await versions.compare(divergence, limit)).judgement;
    const shown = await narrow({ good: origin, bad: EVERY_RUN }, changes, judge);
    const comparison = await versions.compare(divergence, shown.bad);
    if (shown.bad === EVERY_RUN || comparison.judgement !== 'bad') return undefined;
    const [before, after] = [
      await optimiser.moduleAt(shown.bad - 1),
      await optimiser.moduleAt(shown.bad),
    ];
    if (isLicensed(passAt(shown.bad), before, after, witness)) {
      origin = shown.bad;
      continue;
    }
    const promised = await firstFalsePromise(
      versions,
      divergence,
      { good: origin, bad: shown.bad - 1 },
      changes,
    );
    const { good, bad } = promised ?? shown;
    if (changes.some((limit) => limit > good && limit < bad)) return undefined;
    // It is an instruction of no state in the timeline.
    const difference = { ...comparison.difference, instr: undefined };
    const summary = [
      ...(promised ? [`It makes a false promise, and ${passAt(shown.bad)} relies on that.`] : []),
      describeDifference(difference),
      `That is with the whole module executed, as -opt-bisect-limit=${shown.bad} leaves it.`,
    ].join(' ');
    const own = await optimiser.pipeline(route.investigation.timeline.fn.name);
    const steps = stepsOf(route, own, bad, optimised);
    const input = reportInput(harness.program, witness);
    const accusation = {
      oracle: 'whole-module',
      ...steps,
      pass: passAt(bad),
      summary,
      difference,
      input,
    } as const;
    return { accusation, coverage, gaps: [] };
  }
  return undefined;
}

/** A pass may do anything with a false promise, so the fault is with the one that made it. */
async function firstFalsePromise(
  versions: Versions,
  divergence: Divergence,
  bounds: Bounds,
  changes: readonly number[],
): Promise<Bounds | undefined> {
  const judge = async (limit: number): Promise<Judgement> => {
    const comparison = await versions.compare(divergence, limit, true);
    return comparison.judgement === 'unknown' && comparison.isUndefined
      ? 'bad'
      : comparison.judgement;
  };
  const isFalse = bounds.bad > bounds.good && (await judge(bounds.bad)) === 'bad';
  if (!isFalse) return undefined;
  const last = changes.findLast((limit) => limit <= bounds.bad) ?? bounds.bad;
  return narrow({ ...bounds, bad: last }, changes, judge);
}

/** A run that changed only other functions is no step of this one's timeline, so it gets the step ahead of it. */
function stepsOf(
  { investigation }: Route,
  { passes, optional }: Pipeline,
  limit: number,
  optimised: number,
): Pick<Accusation, 'firstStep' | 'step'> {
  const index = Math.max(-1, ...optional.slice(0, limit));
  const run = index < 0 ? undefined : runAt(investigation.timeline, { passes, index });
  if (run && optional[limit - 1] === index) return { firstStep: run.firstStep, step: run.lastStep };
  const step = Math.min(run?.lastStep ?? 0, optimised);
  return { firstStep: step, step };
}
