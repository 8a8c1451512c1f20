/**
 * The execution oracle: a state is bad when it behaves differently from the origin on some input.
 *
 * The origin is run once for each input that the explorer finds, and what it did is replayed on
 * the last state. If the two agree, the states between them need no look. If they differ, a binary
 * search on that one input finds the step. If the last state cannot be run on an input, the input
 * is taken back, pass by pass, to the latest state that can: a difference there is still an
 * accusation, and otherwise the passes after it are a gap.
 */
import type { Module } from '../../ir/module.ts';
import type {
  BisectRequest,
  Coverage,
  Difference,
  Gap,
  Judgement,
} from '../../session/reports/bisect.ts';
import { gapAfter } from '../bisect/gaps.ts';
import type { Accusation, Investigation } from '../bisect/investigation.ts';
import { pinArguments } from '../exec/arguments.ts';
import type { Observer } from '../exec/executor.ts';
import { Explorer, type ExploreOptions } from '../exec/explore/explorer.ts';
import { EdgeCoverage, Stress } from '../exec/explore/stress.ts';
import { Harness, type Comparison, type HarnessOptions, type State } from '../exec/harness.ts';
import { Program } from '../exec/program.ts';
import { reportInput, reportReference, reportReplay } from '../exec/run.ts';
import { isLeftOpen, type Behaviour } from '../exec/world/behaviour.ts';
import type { Input } from '../exec/world/chooser.ts';
import type { ReplayOptions } from '../exec/world/replay.ts';
import { blamingAnnotation } from '../promises/annotations.ts';
import { PromiseTracer } from '../promises/blame.ts';
import { restoreAttachments } from './attachments.ts';

export interface ExecutionRequest extends Pick<BisectRequest, 'arguments' | 'seed' | 'effort'> {
  /** Multiplies the budget for corner cases, besides `effort`. */
  readonly stress?: number;
  /** What the program really gives the function. */
  readonly samples?: readonly Input[];
  /** The real machine runs the final code even if the interpreters find nothing wrong with it. */
  readonly secondOpinion?: boolean;
}

/** What the state at `origin` did on an input that shows a fault. */
export interface Witness {
  readonly origin: number;
  readonly program: Program;
  readonly behaviour: Behaviour;
}

/** What came of consulting the oracle. */
export interface Consultation {
  readonly accusation?: Accusation;
  readonly witness?: Witness;
  readonly gaps: readonly Gap[];
  readonly coverage?: Coverage;
}

/** `shown` is where behaviour first differs, and `accusation` is of the earlier step that is at fault. */
export interface Pursuit {
  readonly accusation: Accusation;
  readonly shown: Accusation;
  readonly witness: Witness;
}

/** An input on which a state differs from the origin. */
interface Divergence {
  readonly step: number;
  readonly behaviour: Behaviour;
}

/** What came of trying inputs on one state. */
interface Attempt {
  readonly divergence?: Divergence;
  /** The inputs that it could not be run on, and why not. */
  readonly unjudged: readonly Behaviour[];
  readonly causes: readonly string[];
}

type Illustration = Pick<Accusation, 'input' | 'difference' | 'expected' | 'actual'>;

/** An earlier state that cannot be run on so many inputs in a row is not given the rest. */
const MOST_RETRIED = 20;
/**
 * The explorer's budget counts what the origin executes, but one instruction there, such as a wide
 * division, may become millions. So what later states execute beyond a usual multiple has a budget too.
 */
const USUAL_GROWTH = 40;
const EXCESS_BUDGET = 8_000_000;
const MOST_CAUSES = 3;
const GARBAGE_SEEDS = 12;
const MOST_PURSUED = 24;
/** Once a step is accused, how many new inputs look for an earlier one. */
const FURTHER_INPUTS = 8;

/** A harness that compares states with the one at `origin`. */
export function harnessAt(
  { suspect }: Pick<Investigation, 'suspect'>,
  module: Module,
  origin: number,
  options: HarnessOptions = {},
): Harness {
  const { open, target, outlined, impliedFlags, release } = suspect;
  const { vectorBits = suspect.vectorBits } = options;
  const fn = open().seek(origin);
  if (fn.facts.notation === 'dump') restoreAttachments(fn, module);
  const program = new Program(module, target, fn.facts.hasForeignPasses, { vectorBits, release });
  return new Harness(program, fn, { outlined, impliedFlags, ...options });
}

export class ExecutionOracle {
  private readonly harness: Harness;
  private readonly explorer: Explorer;
  private readonly behaviours: Behaviour[] = [];
  private readonly options: ExploreOptions;
  /** What the search on the last state added. */
  private stressed: Partial<Coverage> = {};
  private excessLeft: number;
  private current: { step: number; state: State; believing?: State } | undefined;
  /** The inputs on which a state of IR was right only if its promises were ignored, or had undefined behaviour. */
  private readonly overpromised: Behaviour[] = [];

  /** States are compared with the one at `origin`. */
  constructor(
    private readonly investigation: Investigation,
    private readonly module: Module,
    private readonly request: ExecutionRequest,
    private readonly origin = 0,
    private readonly judging: HarnessOptions = {},
  ) {
    this.harness = harnessAt(investigation, module, origin, judging);
    this.excessLeft = EXCESS_BUDGET * (request.effort ?? 1);
    const pinned = pinArguments(this.harness.subject, request.arguments);
    this.options = { ...request, pinned };
    this.explorer = new Explorer(this.harness, this.options);
  }

  private get coverage(): Coverage {
    const { coverage } = this.explorer;
    const { inputs = 0, completed = 0, ...last } = this.stressed;
    return {
      ...coverage,
      ...last,
      inputs: coverage.inputs + inputs,
      completed: coverage.completed + completed,
    };
  }

  scaleEffort(factor: number): void {
    this.explorer.scaleEffort(factor);
  }

  /** Finds the earliest step, up to `limit`, that any of the first `inputs` shows to be bad. */
  async consult(limit: number, inputs = Infinity): Promise<Consultation> {
    let blame: Pick<Consultation, 'accusation' | 'witness'> = {};
    let last = this.investigation.settledAtOrBefore(limit);
    for (let most = inputs; ; most = this.behaviours.length + FURTHER_INPUTS) {
      const { divergence, gaps } = this.sweep(last, most);
      if (!divergence) return { ...blame, gaps, coverage: this.coverage };
      this.explorer.hurry();
      const accusation = await this.accuse(divergence);
      blame = {
        accusation,
        witness: this.witnessOf(divergence.behaviour),
      };
      // Another input may show an earlier step, whose fault this one met only later.
      last = accusation.firstStep - 1;
      if (last === this.origin) return { ...blame, gaps: [], coverage: this.coverage };
    }
  }

  /** Tries a later state on the inputs that the states before it made false promises about. */
  async pursue(step: number): Promise<Pursuit | undefined> {
    const behaviour = this.overpromised.find((one) => this.compare(step, one).judgement === 'bad');
    if (!behaviour) return undefined;
    const [shown, witness] = [await this.locate({ step, behaviour }), this.witnessOf(behaviour)];
    const accusation =
      this.firstUndefined(shown, behaviour) ?? (await this.promiserOf(shown, witness));
    return accusation && { accusation, shown, witness };
  }

  /** The accusation of an earlier step, if the accused ones only believed what it had promised. */
  promiserOf(accusation: Accusation, witness: Witness): Promise<Accusation | undefined> {
    return blamingAnnotation(this.investigation, this.harness, witness, accusation);
  }

  /** The coverage, if the state at `step` does what the origin does on every input. */
  follow(step: number): Coverage | undefined {
    const { divergence, unjudged } = this.search(step, Infinity);
    const isFollowed = !divergence && unjudged.length === 0 && this.originObstacle() === undefined;
    return isFollowed ? this.coverage : undefined;
  }

  /** Whether the origin can be run, as far as any input takes it. */
  canBegin(): boolean {
    return this.follow(this.origin) !== undefined;
  }

  /** An input on which a state that another oracle accused goes wrong, if one is found. */
  illustrate(step: number): Illustration {
    for (const behaviour of this.allBehaviours()) {
      if (this.compare(step, behaviour).judgement === 'bad')
        return this.illustration(step, behaviour);
    }
    return {};
  }

  private witnessOf(behaviour: Behaviour): Witness {
    return { origin: this.origin, program: this.harness.program, behaviour };
  }

  private *allBehaviours(most = Infinity): Generator<Behaviour> {
    const { behaviours, explorer } = this;
    for (let index = 0; index < most; index++) {
      const behaviour = behaviours.at(index) ?? (this.excessLeft > 0 && explorer.next());
      if (!behaviour) return;
      yield (behaviours[index] = behaviour);
    }
  }

  /** The steps after which the input first shows a difference. */
  private async locate({ step, behaviour }: Divergence): Promise<Accusation> {
    const { investigation } = this;
    const judge = (at: number): Judgement => this.compareWarily(at, behaviour).judgement;
    const bounds = { good: this.origin, bad: step };
    await investigation.probe('execution', step, judge, bounds);
    let { good, bad } = await investigation.search('execution', bounds, judge);
    const earlier = this.earlierLapse(good, bad, behaviour);
    if (earlier !== undefined)
      ({ good, bad } = await investigation.search('execution', { ...bounds, bad: earlier }, judge));
    const shown = this.illustration(bad, behaviour);
    const summary = describeDifference(shown.difference);
    return { oracle: 'execution', firstStep: good + 1, step: bad, summary, ...shown };
  }

  private async accuse(divergence: Divergence): Promise<Accusation> {
    const [{ investigation }, { behaviour }] = [this, divergence];
    const accusation = await this.locate(divergence);
    if (!this.harness.program.foreign) return accusation;
    return (
      this.firstUndefined(accusation, behaviour) ??
      new PromiseTracer(investigation, this.harness, behaviour).reconsider(accusation)
    );
  }

  /**
   * Wrong machine code may be right for a while, as long as a copy happens to clear the bits that it
   * leaves open. So this gives the end of the first pass that goes wrong in the same place as `bad`.
   */
  private earlierLapse(good: number, bad: number, behaviour: Behaviour): number | undefined {
    const { investigation, origin, harness } = this;
    if (!harness.program.foreign || !investigation.stateAt(good).has('machine')) return undefined;
    const placeOf = (comparison: Comparison): string | false =>
      comparison.judgement === 'bad' && comparison.difference.place;
    const place = placeOf(this.compareWarily(bad, behaviour));
    const lapses = (end: number): boolean =>
      end > origin &&
      investigation.stateAt(end).has('machine') &&
      placeOf(this.compare(end, behaviour)) === place;
    return place ? investigation.passEnds(good).find(lapses) : undefined;
  }

  /** A pass may do anything with undefined behaviour, so the fault is with the one that brought it in. */
  private firstUndefined(accusation: Accusation, behaviour: Behaviour): Accusation | undefined {
    const { firstStep } = accusation;
    const step = this.investigation.passEnds(accusation.step).find((end) => end >= firstStep);
    const comparison = step === undefined ? undefined : this.compare(step, behaviour);
    if (step === undefined || comparison?.judgement !== 'unknown' || !comparison.isUndefined)
      return undefined;
    const summary = `It brings in undefined behaviour: ${comparison.cause}. That shows at step ${accusation.step}. ${accusation.summary}`;
    return { ...accusation, step, summary };
  }

  /** Tries the inputs on `last`, and takes back to earlier passes those that it cannot be run on. */
  private sweep(last: number, inputs: number): { divergence?: Divergence; gaps: Gap[] } {
    const { investigation, origin } = this;
    const ends = investigation.passEnds(last).filter((step) => step > origin);
    const atLast = this.search(last, inputs);
    let [attempt, followed] = [atLast, last];
    ends.pop();
    while (!attempt.divergence && attempt.unjudged.length > 0) {
      followed = (this.excessLeft > 0 ? ends.pop() : undefined) ?? origin;
      attempt = this.attempt(followed, attempt.unjudged, MOST_RETRIED);
    }
    if (attempt.divergence) return { divergence: attempt.divergence, gaps: [] };
    const obstacle = this.originObstacle();
    if (obstacle) return { gaps: [gapAfter(investigation.timeline, origin, last, obstacle)] };
    const gap = gapAfter(investigation.timeline, followed, last, listCauses(atLast.causes));
    return { gaps: followed < last ? [gap] : [] };
  }

  /** Tries the explorer's inputs on a state. If it is LLVM's, the search then goes on in that state. */
  private search(step: number, inputs: number): Attempt {
    const isThorough = inputs === Infinity && step > this.origin && this.harness.program.foreign;
    if (!isThorough) return this.attempt(step, this.allBehaviours(inputs));
    const { investigation, module, harness, request } = this;
    const later = investigation.stateAt(step);
    const blocks = later.blocks().length;
    const hasOwnPaths = !later.has('machine') && blocks > harness.subject.fn.blocks().length;
    const guide = hasOwnPaths
      ? new Explorer(harnessAt(investigation, module, step, this.judging), {
          ...this.options,
          samples: [],
        })
      : undefined;
    const effort = (request.effort ?? 1) * (request.stress ?? 1);
    const [stress, edges] = [
      new Stress(harness, later, { ...this.options, effort }, guide),
      new EdgeCoverage(),
    ];
    const attempt = this.attempt(step, this.stressing(stress, edges), Infinity, edges);
    const { inputs: tried, completed } = stress;
    this.stressed = {
      inputs: tried,
      completed,
      last: { coveredBlocks: edges.blocks.size, blocks },
    };
    return attempt;
  }

  private *stressing(stress: Stress, edges: EdgeCoverage): Generator<Behaviour> {
    for (const behaviour of this.allBehaviours()) {
      yield behaviour;
      if (edges.absorb()) stress.favour(behaviour);
    }
    for (let behaviour; this.excessLeft > 0 && (behaviour = stress.next());) {
      yield behaviour;
      if (edges.absorb()) stress.favour(behaviour);
    }
  }

  /** Stops running the state if it cannot be run on any of the first `patience` inputs. */
  private attempt(
    step: number,
    behaviours: Iterable<Behaviour>,
    patience = Infinity,
    observer?: Observer,
  ): Attempt {
    const { investigation, origin } = this;
    const unjudged: Behaviour[] = [];
    const causes: string[] = [];
    let judgement: Judgement = 'unknown';
    for (const behaviour of behaviours) {
      investigation.onProgress({ firstSuspect: origin + 1, lastSuspect: step });
      const isHopeless = judgement === 'unknown' && unjudged.length >= patience;
      const comparison: Comparison = isHopeless
        ? { judgement: 'unknown', cause: causes[0] }
        : this.compareBelieving(step, behaviour, observer);
      if (comparison.judgement === 'bad')
        return { divergence: { step, behaviour }, unjudged, causes };
      if (comparison.judgement === 'good') judgement = 'good';
      else {
        unjudged.push(behaviour);
        causes.push(comparison.cause);
      }
    }
    investigation.probes.push({ step, oracle: 'execution', judgement });
    return { unjudged, causes };
  }

  /** What keeps the origin itself from being run, so that later states have nothing to agree with. */
  private originObstacle(): string | undefined {
    const { deadEnds, coverage, obstacles } = this.explorer;
    if (deadEnds.length > 0) return listCauses(deadEnds);
    // As with fast math, where the result may be anything. Agreeing with that shows nothing.
    if (this.harness.program.foreign && coverage.completed > 0 && this.behaviours.every(isLeftOpen))
      return `step ${this.origin} leaves its result open on every input`;
    if (coverage.completed > 0) return undefined;
    const commonest = [...obstacles].sort((a, b) => b[1] - a[1]).at(0);
    const why = commonest ? ` (most often, ${commonest[0]})` : '';
    return `step ${this.origin} ran to its end on no input${why}`;
  }

  private stateAt(step: number): State {
    const fn = this.investigation.stateAt(step);
    if (this.current?.step !== step) this.current = { step, state: this.harness.stateOf(fn) };
    return this.current.state;
  }

  /** Judges as `compare` does, but notes an input on which a promise of LLVM's IR is false. */
  private compareBelieving(step: number, behaviour: Behaviour, observer?: Observer): Comparison {
    const { harness, overpromised } = this;
    const { fn } = this.stateAt(step);
    if (
      !this.current ||
      !harness.program.foreign ||
      fn.has('machine') ||
      overpromised.length === MOST_PURSUED
    )
      return this.compare(step, behaviour, observer);
    this.current.believing ??= harness.stateOf(fn, { believesPromises: true });
    const believed = this.compare(step, behaviour, observer, this.current.believing);
    if (believed.judgement === 'good') return believed;
    const comparison = this.compare(step, behaviour, observer);
    if (comparison.judgement === 'good' || isUndefined(comparison)) overpromised.push(behaviour);
    return comparison;
  }

  /** A wrong state may be right by the luck of its garbage, which would put the blame on a later one. */
  private compareWarily(step: number, behaviour: Behaviour): Comparison & ReplayOptions {
    const { harness } = this;
    const comparison = this.compare(step, behaviour);
    if (comparison.judgement !== 'good' || step === this.origin) return comparison;
    const state = this.stateAt(step);
    const seeds = harness.program.foreign && state.fn.has('machine') ? GARBAGE_SEEDS : 0;
    for (let garbageSeed = 2; garbageSeed <= seeds; garbageSeed++) {
      const other = harness.replay(state, behaviour, { garbageSeed }).comparison;
      if (other.judgement === 'bad') return { ...other, garbageSeed };
    }
    return comparison;
  }

  private compare(
    step: number,
    behaviour: Behaviour,
    observer?: Observer,
    state?: State,
  ): Comparison {
    if (step === this.origin) return { judgement: 'good' };
    const { world, comparison } = this.harness.replay(
      state ?? this.stateAt(step),
      behaviour,
      {},
      observer,
    );
    if (comparison.judgement !== 'bad')
      this.excessLeft -= Math.max(0, world.spent - USUAL_GROWTH * behaviour.spent);
    return comparison;
  }

  private illustration(step: number, behaviour: Behaviour): Illustration {
    const { harness } = this;
    const comparison = this.compareWarily(step, behaviour);
    const { garbageSeed } = comparison;
    const replay = harness.replay(this.stateAt(step), behaviour, { runsOn: true, garbageSeed });
    return {
      input: reportInput(harness.program, behaviour),
      difference: comparison.judgement === 'bad' ? comparison.difference : undefined,
      expected: reportReference(harness, this.origin, behaviour),
      actual: reportReplay(harness, step, behaviour, replay),
    };
  }
}

function isUndefined(comparison: Comparison): boolean {
  return comparison.judgement === 'unknown' && !!comparison.isUndefined;
}

function listCauses(causes: readonly string[]): string {
  return [...new Set(causes)].slice(0, MOST_CAUSES).join('; ');
}

export function describeDifference(difference: Difference | undefined): string {
  if (!difference) return 'It behaves differently.';
  const { place, expected, actual } = difference;
  return `It behaves differently in ${place}: expected ${expected}; found ${actual}.`;
}
