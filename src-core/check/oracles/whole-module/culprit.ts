/** Finds the run of the optimiser after which a whole module first behaves differently. */
import type { Difference, Judgement } from '../../../session/reports/bisect.ts';
import type { Accusation } from '../../bisect/investigation.ts';
import { narrow, type Bounds } from '../../bisect/narrow.ts';
import { EARLIER_CALL } from '../../exec/ir/earlier-calls.ts';
import { reportInput } from '../../exec/run.ts';
import { EVERY_RUN } from '../../real/narrowing.ts';
import { describeDifference } from '../locator.ts';
import { isLicensed } from './licences.ts';
import { search, type Agreement, type Divergence } from './search.ts';
import type { Versions } from './versions.ts';

/** From this pass on, the module says what the library's functions may do. */
const DECLARES_LIBRARY = 'InferFunctionAttrsPass';
/** After a licensed change, the comparison begins anew. */
const MOST_ORIGINS = 4;

export interface Culprit {
  readonly kind: 'culprit';
  /** The number of the guilty run. */
  readonly limit: number;
  /** The later pass that relied on it, if it only made a false promise. */
  readonly believer: string | undefined;
  readonly accusation: Omit<Accusation, 'firstStep' | 'step'>;
}

/** Undefined if the entry neither shows a fault nor clears the optimiser. */
export async function judgeEntry(versions: Versions): Promise<Culprit | Agreement | undefined> {
  let found = await search(versions, 0);
  if (found?.kind !== 'divergence') return found;
  const { optimiser } = versions;
  const { passes, optional } = await optimiser.pipeline();
  const passAt = (limit: number): string => passes[optional[limit - 1]];
  const changes = optional.flatMap((index, at) => (index < 0 ? [] : at + 1));
  const callsOut = found.witness.events.some(({ kind }) => kind === 'call');
  let origin = (callsOut && changes.find((limit) => passAt(limit) === DECLARES_LIBRARY)) || 0;
  if (origin > 0) found = await search(versions, origin);
  if (found?.kind === 'agreement') return found;
  for (let round = 1; found?.kind === 'divergence'; round++) {
    const divergence: Divergence = found;
    const judge = async (limit: number): Promise<Judgement> =>
      (await versions.compare(divergence, limit)).judgement;
    const shown: Bounds = await narrow({ good: origin, bad: EVERY_RUN }, changes, judge);
    if (shown.bad === EVERY_RUN) return undefined;
    const [before, after] = [
      await optimiser.moduleAt(shown.bad - 1),
      await optimiser.moduleAt(shown.bad),
    ];
    const comparison = await versions.compare(divergence, shown.bad);
    if (comparison.judgement !== 'bad') return undefined;
    if (!isLicensed(passAt(shown.bad), before, after, divergence, comparison.difference))
      return blame(versions, divergence, comparison.difference, origin, shown, { changes, passAt });
    origin = shown.bad;
    found = round < MOST_ORIGINS ? await search(versions, origin) : undefined;
  }
  return undefined;
}

/** The runs that changed anything. */
interface Runs {
  readonly changes: readonly number[];
  passAt(limit: number): string;
}

async function blame(
  versions: Versions,
  divergence: Divergence,
  seen: Difference,
  origin: number,
  shown: Bounds,
  { changes, passAt }: Runs,
): Promise<Culprit | undefined> {
  const promised = await firstFalsePromise(
    versions,
    divergence,
    { good: origin, bad: shown.bad - 1 },
    changes,
  );
  const { good, bad } = promised ?? shown;
  if (changes.some((limit) => limit > good && limit < bad)) return undefined;
  // It is an instruction of no state in the timeline.
  const difference = { ...seen, instr: undefined };
  const earlier = divergence.witness.events.flatMap((one) =>
    one.kind === 'signal' && one.text.startsWith(EARLIER_CALL) ? one.text : [],
  );
  const believer = promised && passAt(shown.bad);
  const summary = [
    ...(promised
      ? [`It makes a false promise${promised.cause}, and ${believer} relies on that.`]
      : []),
    describeDifference(difference),
    `That is with the whole module executed from @${versions.entry}, as -opt-bisect-limit=${shown.bad} leaves it.`,
    ...(earlier.length > 0 ? [`The input begins with ${earlier.join(' and ')}.`] : []),
  ].join(' ');
  const { harness, witness, coverage } = divergence;
  const input = reportInput(harness.program, witness);
  const accusation = {
    oracle: 'whole-module',
    pass: passAt(bad),
    summary,
    difference,
    input,
    coverage,
  } as const;
  return { kind: 'culprit', limit: bad, believer, accusation };
}

/** A pass may do anything with a false promise, so the fault is with the one that made it. */
async function firstFalsePromise(
  versions: Versions,
  divergence: Divergence,
  bounds: Bounds,
  changes: readonly number[],
): Promise<(Bounds & { cause: string }) | undefined> {
  let cause = '';
  const judge = async (limit: number): Promise<Judgement> => {
    const comparison = await versions.compare(divergence, limit, true);
    if (comparison.judgement !== 'unknown' || !comparison.isUndefined) return comparison.judgement;
    cause = ` (${comparison.cause})`;
    return 'bad';
  };
  const last = changes.findLast((limit) => limit <= bounds.bad) ?? 0;
  // The source may have made it, as with `__attribute__((pure))`.
  if (last <= bounds.good || (await judge(last)) !== 'bad' || (await judge(bounds.good)) !== 'good')
    return undefined;
  const found = await narrow({ ...bounds, bad: last }, changes, judge);
  return { ...found, cause };
}
