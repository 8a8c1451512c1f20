/**
 * Judges the optimiser on the whole module, where a pass may rely on a function's callers, on its callees
 * or on a private variable.
 *
 * A timeline has one function, and only the last version of the module. So the command is run again under
 * `-opt-bisect-limit`, which gives the module as each run left it. Every version is entered through the same
 * exported function, as at the start of a program: its callees are executed, and its private variables hold
 * their initialisers. Only what another module could see is compared, so no knowledge of this one excuses a difference.
 *
 * If the first version and the last agree, that closes the gaps which the optimiser left in a timeline.
 */
import { definedFunctions, functionHeader, type Module } from '../../../ir/module.ts';
import { readFunction } from '../../../ir/parser/index.ts';
import { DUMP_PREAMBLE } from '../../../model/dump-tables.ts';
import type { Func } from '../../../model/func.ts';
import { Trait } from '../../../model/opcode.ts';
import type { Coverage, Gap } from '../../../session/reports/bisect.ts';
import { InputError } from '../../../support/errors.ts';
import type { Accusation } from '../../bisect/investigation.ts';
import { passesOf } from '../../bisect/steps.ts';
import { MAIN } from '../../exec/explore/samples.ts';
import { Stop } from '../../exec/stop.ts';
import { EVERY_RUN, runAt } from '../../real/narrowing.ts';
import type { Optimiser } from '../../real/toolchain.ts';
import { calleesOf } from '../excuses.ts';
import type { Consultation } from '../execution.ts';
import { landmarks, type Route } from '../imported.ts';
import { judgeEntry, type Culprit } from './culprit.ts';
import { hasConstructors } from './licences.ts';
import type { Agreement } from './search.ts';
import { Versions } from './versions.ts';

/** It is for programs of a reproducer's size. A library would be optimised, and its callees executed, too often. */
const MOST_EXPORTED = 8;
const MOST_BYTES = 500_000;
/** The attributes that rule inputs out. */
const PROMISES = /\b(nonnull|noalias|align \d+|(dereferenceable\w*|range|nofpclass)\([^)]*\))/g;

type Outcome = Culprit | Agreement | undefined;

/** One serves all the functions of a module, and enters through each exported one at most once. */
export class WholeModuleOracle {
  private readonly outcomes = new Map<string, Promise<Outcome>>();

  constructor(private readonly optimiser: Optimiser) {}

  /** Whether the module is a program that takes no input, and that the optimiser has left right. */
  async clearsProgram(route: Route): Promise<boolean> {
    const isProgram = optimisedStep(route) > 0 && entriesFor(route.module, MAIN).includes(MAIN);
    const outcome = isProgram ? await this.outcomeOf(route, MAIN).catch(unlessStopped) : undefined;
    return outcome?.kind === 'agreement' && outcome.isExhaustive;
  }

  /** `execution` is what came of the function's own timeline. */
  async consult(route: Route, execution: Consultation): Promise<Consultation> {
    const optimised = optimisedStep(route);
    if (optimised === 0) return execution;
    const judged = execution.accusation
      ? this.reconsider(route, execution.accusation, optimised)
      : this.judge(route, execution, optimised);
    return (await judged.catch(unlessStopped)) ?? execution;
  }

  private async judge(
    route: Route,
    execution: Consultation,
    optimised: number,
  ): Promise<Consultation> {
    const { name } = route.investigation.timeline.fn;
    const open = execution.gaps.filter(({ firstStep }) => firstStep <= optimised);
    const entries = entriesFor(route.module, name);
    if (open.length === 0 && !(entries.includes(name) && trustedInferences(route)))
      return execution;
    const agreements = new Map<string, Agreement | undefined>();
    for (const entry of open.length > 0 ? entries : [name]) {
      const outcome = await this.outcomeOf(route, entry);
      const accusation =
        outcome?.kind === 'culprit' &&
        (await this.place(route, outcome, optimised, entry === name));
      if (accusation) return { accusation, coverage: accusation.coverage, gaps: [] };
      const agreement = outcome?.kind === 'agreement' ? outcome : undefined;
      agreements.set(entry, agreement);
      if (agreement?.isExhaustive) break;
    }
    const closed = open.filter((gap) => gap.step <= optimised && closes(agreements, name, gap));
    if (closed.length === 0 || !(await this.isAsCaptured(route, optimised))) return execution;
    const coverage = execution.coverage?.inputs
      ? execution.coverage
      : bestCoverage(agreements, name);
    return { coverage, gaps: execution.gaps.filter((gap) => !closed.includes(gap)) };
  }

  /**
   * A dump lacks the attributes and the metadata that would show the accused pass to have believed another.
   * And what breaks the program as it runs outranks a fault that only other inputs show.
   */
  private async reconsider(
    route: Route,
    { firstStep, step }: Accusation,
    optimised: number,
  ): Promise<Consultation | undefined> {
    const { timeline } = route.investigation;
    const passes = passesOf(timeline, firstStep, step);
    const entries = entriesFor(route.module, timeline.fn.name);
    for (const entry of entries.filter(
      (one, at) => one === MAIN || (at === 0 && step <= optimised),
    )) {
      const outcome = await this.outcomeOf(route, entry);
      if (outcome?.kind !== 'culprit' || passes.includes(outcome.accusation.pass ?? '')) continue;
      const isBelieved = passes.includes(outcome.believer ?? '');
      const accusation =
        (isBelieved || entry === MAIN) &&
        (await this.place(route, outcome, optimised, isBelieved || timeline.fn.name === MAIN));
      if (accusation) return { accusation, coverage: accusation.coverage, gaps: [] };
    }
    return undefined;
  }

  private outcomeOf(route: Route, entry: string): Promise<Outcome> {
    const { optimiser, outcomes } = this;
    const outcome =
      outcomes.get(entry) ??
      optimiser
        .moduleAt(0)
        .then((first) =>
          hasConstructors(first) ? undefined : judgeEntry(new Versions(route, optimiser, entry)),
        );
    outcomes.set(entry, outcome);
    return outcome;
  }

  /**
   * A run that changed only other functions is no step of this one's timeline. If the function answers for
   * it all the same, it gets the step ahead of that run.
   */
  private async place(
    { investigation: { timeline } }: Route,
    { limit, accusation }: Culprit,
    optimised: number,
    answersForOthers: boolean,
  ): Promise<Accusation | undefined> {
    const { passes, optional } = await this.optimiser.pipeline(timeline.fn.name);
    const index = Math.max(-1, ...optional.slice(0, limit));
    const run = index < 0 ? undefined : runAt(timeline, { passes, index });
    if (run && optional[limit - 1] === index)
      return { ...accusation, firstStep: run.firstStep, step: run.lastStep };
    const step = Math.min(run?.lastStep ?? 0, optimised);
    return answersForOthers ? { ...accusation, firstStep: step, step } : undefined;
  }

  /** The source may have changed since, and some passes run whatever the limit. */
  private async isAsCaptured(
    { investigation, module }: Route,
    optimised: number,
  ): Promise<boolean> {
    const { name } = investigation.timeline.fn;
    const [first, last] = [
      await this.optimiser.moduleAt(0),
      await this.optimiser.moduleAt(EVERY_RUN),
    ];
    const matches = (version: Module, step: number): boolean =>
      outlineOf(readFunction(version, name)) === outlineOf(investigation.stateAt(step));
    const isKept = !!functionHeader(last, name)?.defined && module.globals.has(name);
    return (
      !!functionHeader(first, name)?.defined &&
      matches(first, 0) &&
      (!isKept || matches(last, optimised))
    );
  }
}

function unlessStopped(error: unknown): undefined {
  if (error instanceof Stop || error instanceof InputError) return undefined;
  throw error;
}

/** The optimiser's last step in the timeline, or 0 if there is nothing for this oracle to judge. */
function optimisedStep({ investigation, module }: Route): number {
  if (investigation.suspect.failure || module.source.text.length > MOST_BYTES) return 0;
  return landmarks(investigation, investigation.timeline.lastStep).optimised;
}

function outlineOf(fn: Func): string {
  const instrs = fn.instrs().filter((instr) => !instr.is(Trait.Debug));
  return instrs
    .flatMap(({ opcode, operands }) => [
      opcode.name,
      ...operands.flatMap(({ constant }) => (constant?.kind === 'int' ? constant.value : [])),
    ])
    .join();
}

/** The exported functions whose runs say something of this one. Its own comes first. */
function entriesFor(module: Module, name: string): string[] {
  const exported = definedFunctions(module).flatMap((one) =>
    one.linkage === 'external' ? one.name : [],
  );
  const main = exported.filter((one) => one === MAIN);
  if (exported.length > MOST_EXPORTED) return main;
  return [...new Set(exported.includes(name) ? [name, ...main] : [...main, ...exported])];
}

function bestCoverage(
  agreements: ReadonlyMap<string, Agreement | undefined>,
  name: string,
): Coverage | undefined {
  const all = [...agreements.values()].flatMap((one) => one?.coverage.get(name) ?? []);
  return all.sort((a, b) => b.coveredBlocks - a.coveredBlocks).at(0);
}

/**
 * A closed program answers for its private functions, and for all that it runs. Otherwise, inputs are not steered
 * into callees or through earlier calls. So where those matter, a difference is excused only if all of the function ran.
 */
function closes(
  agreements: ReadonlyMap<string, Agreement | undefined>,
  name: string,
  { isSuspect }: Gap,
): boolean {
  const program = agreements.get(MAIN);
  const isInside = !agreements.has(name) || program?.coverage.has(name);
  if (program?.isExhaustive || (program?.isClosed && (isInside || !isSuspect))) return true;
  const coverage = bestCoverage(agreements, name);
  const own = agreements.get(name);
  const isAgreed = agreements.has(name) ? !!own : [...agreements.values()].every(Boolean);
  const isSearched = own && (own === program || !own.changesHiddenState);
  return (
    isAgreed &&
    !!coverage &&
    (!isSuspect || isSearched || coverage.coveredBlocks === coverage.blocks)
  );
}

/** A timeline is run with the attributes that the function and its callees have in the end, which may be false. */
function trustedInferences({ investigation, module }: Route): boolean {
  const first = investigation.stateAt(0);
  const header = functionHeader(module, first.name);
  const promisesIn = (text = ''): string => text.match(PROMISES)?.join() ?? '';
  const dumped = first
    .table(DUMP_PREAMBLE)
    .get(0)
    ?.find((line) => line.startsWith('define '));
  const inferred = header && module.source.text.slice(header.span.start, header.parameterSpan.end);
  const callees = calleesOf(first);
  return (
    first.name === MAIN ||
    promisesIn(dumped) !== promisesIn(inferred) ||
    definedFunctions(module).some(({ name }) => callees.includes(name))
  );
}
