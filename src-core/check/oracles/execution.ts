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
import type { BisectRequest, Coverage, Gap, Judgement } from '../../session/reports/bisect.ts';
import { gapAfter } from '../bisect/gaps.ts';
import type { Accusation, Investigation } from '../bisect/investigation.ts';
import { pinArguments } from '../exec/arguments.ts';
import type { Observer } from '../exec/executor.ts';
import { Explorer, type ExploreOptions } from '../exec/explore/explorer.ts';
import { EdgeCoverage, Stress } from '../exec/explore/stress.ts';
import { Harness, type Comparison, type HarnessOptions } from '../exec/harness.ts';
import { Program } from '../exec/program.ts';
import { isLeftOpen, type Behaviour } from '../exec/world/behaviour.ts';
import type { Input } from '../exec/world/chooser.ts';
import { blamingAnnotation } from '../promises/annotations.ts';
import { restoreAttachments } from './attachments.ts';
import { Locator, type Divergence, type Illustration } from './locator.ts';
import { findLapse } from './refinement.ts';
import { Replays } from './replays.ts';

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

/** What came of trying inputs on one state. */
interface Attempt {
  readonly divergence?: Divergence;
  /** The inputs that it could not be run on, and why not. */
  readonly unjudged: readonly Behaviour[];
  readonly causes: readonly string[];
}

/** An earlier state that cannot be run on so many inputs in a row is not given the rest. */
const MOST_RETRIED = 20;
const MOST_CAUSES = 3;
const MOST_CORNERS = 200;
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
  private readonly replays: Replays;
  private readonly locator: Locator;
  private readonly explorer: Explorer;
  private readonly behaviours: Behaviour[] = [];
  /** The first that the search on the last state found. */
  private readonly corners: Behaviour[] = [];
  private readonly options: ExploreOptions;
  /** What the search on the last state added. */
  private stressed: Partial<Coverage> = {};

  /** States are compared with the one at `origin`. */
  constructor(
    private readonly investigation: Investigation,
    private readonly module: Module,
    private readonly request: ExecutionRequest,
    private readonly origin = 0,
    private readonly judging: HarnessOptions = {},
  ) {
    this.harness = harnessAt(investigation, module, origin, judging);
    this.replays = new Replays(investigation, this.harness, origin, request.effort);
    this.locator = new Locator(investigation, this.replays);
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
      const accusation = await this.locator.accuse(divergence);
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
    const { replays, locator } = this;
    const behaviour = replays.overpromised.find(
      (one) => replays.compare(step, one).judgement === 'bad',
    );
    if (!behaviour) return undefined;
    const [shown, witness] = [await locator.locate({ step, behaviour }), this.witnessOf(behaviour)];
    const accusation =
      locator.firstUndefined(shown, behaviour) ?? (await this.promiserOf(shown, witness));
    return accusation && { accusation, shown, witness };
  }

  /** Looks for a step up to `last`, which is IR, that leaves the function more undefined than it was. */
  async refute(last: number): Promise<{ accusation: Accusation; witness: Witness } | undefined> {
    const { investigation, harness, origin, request } = this;
    const behaviours = [
      ...new Set([...this.replays.overpromised, ...this.behaviours, ...this.corners]),
    ];
    const lapse = await findLapse(
      investigation,
      { harness, origin, behaviours, effort: request.effort ?? 1 },
      last,
    );
    return lapse && { accusation: lapse.accusation, witness: this.witnessOf(lapse.behaviour) };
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
      if (this.replays.compare(step, behaviour).judgement === 'bad')
        return this.locator.illustration(step, behaviour);
    }
    return {};
  }

  private witnessOf(behaviour: Behaviour): Witness {
    return { origin: this.origin, program: this.harness.program, behaviour };
  }

  private *allBehaviours(most = Infinity): Generator<Behaviour> {
    const { behaviours, explorer } = this;
    for (let index = 0; index < most; index++) {
      const behaviour = behaviours.at(index) ?? (this.replays.hasBudget && explorer.next());
      if (!behaviour) return;
      yield (behaviours[index] = behaviour);
    }
  }

  /** Tries the inputs on `last`, and takes back to earlier passes those that it cannot be run on. */
  private sweep(last: number, inputs: number): { divergence?: Divergence; gaps: Gap[] } {
    const { investigation, origin } = this;
    const ends = investigation.passEnds(last).filter((step) => step > origin);
    const atLast = this.search(last, inputs);
    let [attempt, followed] = [atLast, last];
    ends.pop();
    while (!attempt.divergence && attempt.unjudged.length > 0) {
      followed = (this.replays.hasBudget ? ends.pop() : undefined) ?? origin;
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
    for (let behaviour; this.replays.hasBudget && (behaviour = stress.next());) {
      if (this.corners.length < MOST_CORNERS) this.corners.push(behaviour);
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
        : this.replays.compareBelieving(step, behaviour, observer);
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
}

function listCauses(causes: readonly string[]): string {
  return [...new Set(causes)].slice(0, MOST_CAUSES).join('; ');
}
