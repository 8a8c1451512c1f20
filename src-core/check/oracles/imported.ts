/**
 * The execution oracle on LLVM's own states. Its passes know things that execution does not: what
 * a callee does, who calls the function, what the C library computes. A difference that such
 * knowledge could explain accuses nothing, but it clears nothing either: the pass is a suspect, and
 * the search goes on from the state that showed it.
 *
 * The timeline is followed in legs, each compared with the state at which it begins: the optimiser,
 * the handover to code generation, and code generation. The session's module describes the
 * function only as code generation got it, so that state makes a better origin than step 0. If a
 * leg leaves a gap, the last state is also compared with step 0 directly, which closes every gap.
 */
import { functionHeader, type Module } from '../../ir/module.ts';
import type { Func } from '../../model/func.ts';
import type { Coverage } from '../../session/reports/bisect.ts';
import { isMiddleEnd } from '../../sources/dumps/log/header.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import { gapAfter } from '../bisect/gaps.ts';
import type { Accusation, Investigation } from '../bisect/investigation.ts';
import { narrow } from '../bisect/narrow.ts';
import { hasType, type CalleeBodies } from '../exec/ir/callee-runner.ts';
import { calleeBodies } from './callees.ts';
import { calleesOf, excuseFor, onlyInlines } from './excuses.ts';
import { ExecutionOracle, type Consultation, type ExecutionRequest } from './execution.ts';

/** Its dump is the first to show the globals that LLVM has merged. */
const FIRST_OF_CODE_GENERATION = 'pre-isel-intrinsic-lowering';

/** Only inputs that the program never gives can then show a fault. */
const EFFORT_ONCE_CLEAR = 0.3;

/** What every leg is followed with. */
export interface Route {
  readonly investigation: Investigation;
  readonly module: Module;
  readonly request: ExecutionRequest;
}

/** `end` is the last step of the last leg. */
type Journey = Route & { readonly end: number };

/** Follows behaviour from step 0 to `last`, which is settled. `isOptimiserClear` if it is known to leave the program right. */
export async function executeImported(
  investigation: Investigation,
  module: Module,
  request: ExecutionRequest,
  last: number,
  isOptimiserClear = false,
): Promise<Consultation> {
  const { timeline } = investigation;
  const route = { investigation, module, request, end: last };
  const hurried = {
    ...route,
    request: { ...request, effort: EFFORT_ONCE_CLEAR * (request.effort ?? 1), stress: 1 },
  };
  const { optimised, handedOver } = landmarks(investigation, last);
  if (!hasSignature(investigation.stateAt(handedOver), module))
    return { gaps: [gapAfter(timeline, 0, last, whyNoSignature(module, timeline.fn.name))] };
  const first = firstWithSignature(investigation, module, handedOver);
  const cause = 'the function had other parameters or another result then';
  let execution: Consultation = { gaps: first > 0 ? [gapAfter(timeline, 0, first, cause)] : [] };
  const stops = [...new Set([first, Math.max(first, optimised), handedOver, last])];
  const ends = stops.length > 1 ? stops.slice(1) : stops;
  for (const [leg, end] of ends.entries()) {
    if (ends.length > 1 && end < last && !changesCode(timeline, stops[leg], end)) continue;
    const way = end > optimised ? sampled(route) : isOptimiserClear ? hurried : route;
    execution = join(execution, await followLeg(way, stops[leg], end));
    if (execution.accusation) return execution;
  }
  const { gaps } = execution;
  // A difference in code generation was seen on inputs that step 0 might never be given.
  const isDoubted = gaps.some(({ isSuspect, step }) => isSuspect && step > optimised);
  if (gaps.length === 0 || isDoubted || first > 0 || ends.length === 1) return execution;
  if (isOptimiserClear && gaps.every(({ step }) => step <= optimised)) return execution;
  const coverage = new ExecutionOracle(investigation, module, request).follow(last);
  return coverage ? { gaps: [], coverage } : execution;
}

/** The session's module is the one that code generation got, so its samples suit only that. */
function sampled(route: Journey): Journey {
  const { investigation, request } = route;
  const isIr = !investigation.stateAt(0).has('machine');
  return {
    ...route,
    request: { ...request, samples: isIr ? investigation.suspect.samples?.() : [] },
  };
}

function changesCode(timeline: Timeline, from: number, to: number): boolean {
  return timeline.edits(to, from).some(({ kind }) => kind !== 'set-entry');
}

/** The optimiser's last state, and the first that agrees with the session's module. */
export function landmarks(
  investigation: Investigation,
  last: number,
): { optimised: number; handedOver: number } {
  const { passes } = investigation.timeline;
  const endOf = (isWanted: (pass: string) => boolean): number => {
    let step = Math.min(passes.findLast(({ name }) => isWanted(name))?.lastStep ?? 0, last);
    while (step > 0 && investigation.stateAt(step).has('machine')) step--;
    return investigation.settledAtOrBefore(step);
  };
  // A pass of code generation that has no id goes by its title, as the optimiser's do.
  const generating = passes.findIndex(({ name }) => /^[a-z]/.test(name) && !isMiddleEnd(name));
  const optimisers = new Set(
    passes.slice(0, generating < 0 ? undefined : generating).map(({ name }) => name),
  );
  const optimised = endOf((pass) => optimisers.has(pass));
  const handedOver = endOf((pass) => pass === FIRST_OF_CODE_GENERATION);
  return { optimised, handedOver: Math.max(optimised, handedOver) };
}

/**
 * After an excused step, IR becomes the new origin. Machine code cannot: it no longer says which
 * inputs are undefined, or which pointers never overlap, and LLVM's later passes still rely on that.
 */
async function followLeg(route: Journey, origin: number, last: number): Promise<Consultation> {
  const { investigation, module, request } = route;
  const { timeline } = investigation;
  const oracle = new ExecutionOracle(investigation, module, request, origin);
  const execution = await oracle.consult(last);
  const { accusation, witness, gaps } = execution;
  if (!accusation) {
    const pursued = await pursuePromises(route, oracle, route.end);
    if (pursued) return { ...execution, ...pursued };
    const refuted = await refuteProduct(route, oracle, last);
    if (refuted) return { ...execution, accusation: refuted };
    const restart =
      gaps.length > 0 && !oracle.canBegin() && (await firstRunnable(route, origin, last));
    if (!restart) return execution;
    const gap = gapAfter(timeline, origin, restart, gaps[0].cause);
    return join({ gaps: [gap] }, await followLeg(route, restart, last));
  }
  const excuse = witness && excuseFor(investigation, module, accusation, witness);
  if (!excuse) {
    const promiser = witness && (await oracle.promiserOf(accusation, witness));
    const isAtFault = promiser && !excuseFor(investigation, module, promiser, witness);
    return isAtFault ? { ...execution, accusation: promiser } : execution;
  }
  const { firstStep, step, difference } = accusation;
  const cause = `behaviour differs${difference ? ` in ${difference.place}` : ''}, but ${excuse}`;
  const suspect = { ...gapAfter(timeline, firstStep - 1, step, cause), isSuspect: true };
  const before =
    firstStep - 1 > origin ? await followLeg(route, origin, firstStep - 1) : { gaps: [] };
  if (before.accusation) return before;
  if (investigation.stateAt(step).has('machine')) {
    const after = gapAfter(timeline, step, last, 'they build on a state that could not be judged');
    return join(before, { gaps: step < last ? [suspect, after] : [suspect] });
  }
  const judged = join(
    before,
    (await followIntoCallees(route, accusation, last)) ?? {
      gaps: [suspect],
      coverage: execution.coverage,
    },
  );
  return judged.accusation || step === last
    ? judged
    : join(judged, await followLeg(route, step, last));
}

/**
 * A later leg never tries an input that its origin calls undefined, so a false promise would hide its own
 * consequences. Those inputs are therefore carried on to `end`. Undefined unless that accuses the promiser,
 * or a pass that brought in undefined behaviour.
 */
async function pursuePromises(
  { investigation, module }: Route,
  oracle: ExecutionOracle,
  end: number,
  executed?: CalleeBodies,
): Promise<Pick<Consultation, 'accusation' | 'witness'> | undefined> {
  const pursuit = await oracle.pursue(end);
  if (!pursuit) return undefined;
  const { accusation, shown, witness } = pursuit;
  const isExcused = [shown, accusation].some((one) =>
    excuseFor(investigation, module, one, witness, executed),
  );
  return isExcused ? undefined : { accusation, witness };
}

/** Where the timeline ends in the optimiser's IR. It has no witness, since no real machine can show poison. */
async function refuteProduct(
  { investigation, module }: Route,
  oracle: ExecutionOracle,
  last: number,
): Promise<Accusation | undefined> {
  const end = investigation.settledAtOrBefore(investigation.timeline.lastStep);
  if (end === 0 || landmarks(investigation, end).optimised < end) return undefined;
  const found = await oracle.refute(last);
  return found && !excuseFor(investigation, module, found.accusation, found.witness)
    ? found.accusation
    : undefined;
}

/**
 * Judges some steps again, with the callees that the module defines executed. Undefined if that settles
 * nothing. Which version of a callee the passes saw is not known, so it accuses them only if the first
 * and the last both do.
 */
async function followIntoCallees(
  route: Route,
  { firstStep, step }: Accusation,
  last: number,
): Promise<Consultation | undefined> {
  const { investigation, module, request } = route;
  const origin = firstStep - 1;
  const first = calleeBodies(investigation.suspect, module, 'first');
  if (![origin, step].some((at) => calleesOf(investigation.stateAt(at)).some(first)))
    return undefined;
  const judge = async (callees: CalleeBodies): Promise<Consultation> => {
    const oracle = new ExecutionOracle(investigation, module, request, origin, { callees });
    const execution = await oracle.consult(step);
    const pursued = execution.accusation
      ? undefined
      : await pursuePromises(route, oracle, last, callees);
    return { ...execution, ...pursued };
  };
  const isClear = ({ accusation, gaps }: Consultation): boolean => !accusation && gaps.length === 0;
  const early = await judge(first);
  if (isClear(early)) return early;
  const late = await judge(calleeBodies(investigation.suspect, module, 'last'));
  if (isClear(late) && onlyInlines(investigation, firstStep, step)) return late;
  const { accusation, witness, coverage } = early;
  if (!accusation || !witness || !late.accusation) return undefined;
  const excuse = excuseFor(investigation, module, accusation, witness, first);
  return excuse ? undefined : { accusation, coverage, gaps: [] };
}

/**
 * The first state of IR that can serve as an origin, after one that cannot. An obstacle often goes
 * away, as a call does when its callee is inlined, and the passes after that can still be judged.
 */
async function firstRunnable(
  route: Route,
  origin: number,
  last: number,
): Promise<number | undefined> {
  const { investigation, module, request } = route;
  const candidates = investigation
    .passEnds(last)
    .filter((step) => step > origin && step < last && !investigation.stateAt(step).has('machine'));
  const runs = (step: number): boolean =>
    new ExecutionOracle(investigation, module, request, step).canBegin();
  const latest = candidates.at(-1);
  if (latest === undefined || !runs(latest)) return undefined;
  const bounds = { good: origin, bad: latest };
  return (await narrow(bounds, candidates, (step) => (runs(step) ? 'bad' : 'good'))).bad;
}

/** Two legs in a row. They are only as well covered as the worse of them. */
function join(earlier: Consultation, later: Consultation): Consultation {
  const share = (coverage: Coverage | undefined): number =>
    coverage?.inputs ? coverage.coveredBlocks / coverage.blocks : Infinity;
  const isEarlierWorse = !later.accusation && share(earlier.coverage) < share(later.coverage);
  return {
    ...later,
    gaps: [...earlier.gaps, ...later.gaps],
    coverage: isEarlierWorse ? earlier.coverage : (later.coverage ?? earlier.coverage),
  };
}

function whyNoSignature(module: Module, name: string): string {
  return functionHeader(module, name)
    ? "the session's module gives the function other parameters or another result"
    : 'the function was deleted, as when it is inlined everywhere, so it has no last state';
}

/** The first step from which on, up to `last`, the function takes and gives what the module says. */
function firstWithSignature(investigation: Investigation, module: Module, last: number): number {
  let first = last;
  for (let step = last; step >= 0 && hasSignature(investigation.stateAt(step), module); step--) {
    if (investigation.timeline.isSettled(step)) first = step;
  }
  return first;
}

function hasSignature(fn: Func, module: Module): boolean {
  const type = functionHeader(module, fn.name)?.signature.type;
  return fn.has('machine') || (type !== undefined && hasType(fn, type));
}
