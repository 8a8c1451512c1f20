/** Looks for an input on which the optimiser's result differs from an earlier version of the module. */
import type { Func } from '../../../model/func.ts';
import type { Coverage } from '../../../session/reports/bisect.ts';
import { pinArguments } from '../../exec/arguments.ts';
import { Explorer, type ExploreOptions } from '../../exec/explore/explorer.ts';
import { MAIN, START } from '../../exec/explore/samples.ts';
import { EdgeCoverage, Stress } from '../../exec/explore/stress.ts';
import type { Harness } from '../../exec/harness.ts';
import {
  isLeftOpen,
  provesSomething,
  ranToEnd,
  type Behaviour,
} from '../../exec/world/behaviour.ts';
import { EVERY_RUN } from '../../real/narrowing.ts';
import { ENDS } from '../excuses.ts';
import type { Trial, Versions } from './versions.ts';

/** For the one run of a program without arguments. Others are tried only if that is short. */
const PROGRAM_FUEL = 3_000_000;
const SHORT_PROGRAM = 5000;
const MOST_STRESS = 2;

export interface Divergence extends Trial {
  readonly kind: 'divergence';
  readonly coverage: Coverage;
}

/** Every input was followed to the end, and showed no difference. */
export interface Agreement {
  readonly kind: 'agreement';
  /** For each function that ran. */
  readonly coverage: ReadonlyMap<string, Coverage>;
  /** It is a program that ran to its end without a call that leaves the module, other than to the library. */
  readonly isClosed: boolean;
  /** It is a closed program that can only do what it did. */
  readonly isExhaustive: boolean;
  /** It wrote private variables, so other sequences of calls might show more. */
  readonly changesHiddenState: boolean;
}

/** Undefined if nothing differs, but something could not be judged. */
export async function search(
  versions: Versions,
  origin: number,
): Promise<Divergence | Agreement | undefined> {
  const { request, investigation } = versions.route;
  const watched = new Map<Func, EdgeCoverage>();
  const watch = (fn: Func): EdgeCoverage => {
    const edges = watched.get(fn) ?? new EdgeCoverage();
    watched.set(fn, edges);
    return edges;
  };
  const harness = await versions.at(origin, undefined, watch);
  const last = await versions.at(EVERY_RUN, harness);
  const [{ fn }, state] = [harness.subject, last.stateOf(last.subject.fn)];
  const isAsked = investigation.timeline.fn.name === versions.entry;
  const options = {
    ...request,
    pinned: pinArguments(harness.subject, isAsked ? request.arguments : undefined),
  };
  const explorer = new Explorer(harness, options);
  const start = versions.entry === MAIN ? runProgram(harness, options, watch(fn)) : undefined;
  const isEnough = start && (start.choices.length === 0 || start.spent > SHORT_PROGRAM);
  const guide =
    state.fn.blocks().length > fn.blocks().length ? new Explorer(last, options) : undefined;
  const effort = (request.effort ?? 1) * Math.min(request.stress ?? 1, MOST_STRESS);
  const stress = new Stress(harness, state.fn, { ...options, effort }, guide);
  const edges = new EdgeCoverage();
  const tried: Behaviour[] = [];
  const coverageOf = (one: Func): Coverage => ({
    inputs: tried.length,
    completed: tried.filter(ranToEnd).length,
    coveredBlocks: Math.max(
      watch(one).blocks.size,
      one === fn ? explorer.coverage.coveredBlocks : 0,
    ),
    blocks: one.blocks().length,
  });
  const next = (): Behaviour | undefined =>
    isEnough ? undefined : (explorer.next() ?? stress.next());
  let isFollowed = true;
  for (let witness = start && provesSomething(start) ? start : next(); witness; witness = next()) {
    tried.push(witness);
    const { comparison } = harness.replay(state, witness, {}, edges);
    if (edges.absorb()) stress.favour(witness);
    // A private variable need not be accessed atomically, or at all.
    if (comparison.judgement === 'bad' && comparison.difference.what !== 'ordering')
      return { kind: 'divergence', harness, witness, coverage: coverageOf(fn) };
    isFollowed &&= comparison.judgement === 'good';
  }
  const isTelling = (start ? [start] : tried).some((one) => ranToEnd(one) && !isLeftOpen(one));
  if (!isFollowed || !isTelling || explorer.stuck.length > 0) return undefined;
  const isClosed = !!start && tried.every((one) => staysInside(harness, one));
  return {
    kind: 'agreement',
    coverage: new Map([fn, ...watched.keys()].map((one) => [one.name, coverageOf(one)])),
    isClosed,
    isExhaustive: isClosed && state.fn.parameters.every((reg) => state.fn.uses(reg).length === 0),
    changesHiddenState: tried.some(({ changesHiddenState }) => changesHiddenState),
  };
}

function runProgram(
  harness: Harness,
  { pinned, effort = 1 }: ExploreOptions,
  observer: EdgeCoverage,
): Behaviour {
  return harness.record(harness.worldFor({ ...START, pinned }, PROGRAM_FUEL * effort), observer);
}

function staysInside({ program }: Harness, { events, pureResults }: Behaviour): boolean {
  const ends = (address: number): boolean => ENDS.test(program.space.symbolAt(address)?.name ?? '');
  return pureResults.size === 0 && events.every((one) => one.kind !== 'call' || ends(one.address));
}
