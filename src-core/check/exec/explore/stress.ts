/**
 * Goes on looking for a failing input once step 0 is covered, since a later state has paths of its own:
 * a vector body, its remainder, a test for overlap.
 *
 * It draws corner cases, aims at those inside the function, and varies the inputs that reached something new in that state. If the state
 * is IR, an explorer also solves for its branches, and what that finds is carried over to step 0.
 */
import type { Block } from '../../../model/block.ts';
import type { Func } from '../../../model/func.ts';
import type { Observer } from '../executor.ts';
import {
  constantsOf,
  conversionEdgesOf,
  conversionTiesOf,
  signallingNaNsOf,
} from '../constants.ts';
import type { Harness } from '../harness.ts';
import { Dice } from '../seeded.ts';
import { provesSomething, ranToEnd, type Behaviour } from '../world/behaviour.ts';
import type { Choice, Input } from '../world/chooser.ts';
import type { ReferenceWorld } from '../world/reference.ts';
import { Aims } from './aims.ts';
import type { Changes } from './solver.ts';
import type { ExploreOptions, Explorer } from './explorer.ts';

/** In fuel, as is the cost of setting up a run. */
const BUDGET = 40_000;
const RUN_OVERHEAD = 100;
/** Enough for some hundred rounds of a small loop. */
const FUEL = 4000;
const LONG_FUEL = 20_000;
const BUDGET_PER_LONG_RUN = 50_000;
const AIMED_PERCENT = 25;
const MOST_FRUITLESS = 6;
const MOST_CARRIED = 60;
const MOST_STUCK = 120;
/** LLVM gets these NaNs wrong in much ordinary code, where that would hide the fault that is sought. */
const EFFORT_FOR_SIGNALLING = 4;

function isLongCount({ type, value, address }: Choice): boolean {
  return type.kind === 'int' && address === undefined && value > 256n && value < 600n;
}

/** Which edges of a state have been taken, and about how often in one run. */
export class EdgeCoverage implements Observer {
  readonly blocks = new Set<number>();
  private readonly seen = new Set<string>();
  private readonly counts = new Map<number, number>();

  entered(block: Block, from: Block | undefined): void {
    const edge = block.id * 0x10_0000 + (from ?? block).id;
    this.counts.set(edge, (this.counts.get(edge) ?? 0) + 1);
    this.blocks.add(block.id);
  }

  executed(): void {
    // Only edges count.
  }

  /** Ends a run, and gives whether it showed anything new. */
  absorb(): boolean {
    const before = this.seen.size;
    for (const [edge, count] of this.counts) this.seen.add(`${edge} ${Math.min(count, 3)}`);
    this.counts.clear();
    return this.seen.size > before;
  }
}

export class Stress {
  inputs = 0;
  completed = 0;
  /** The first runs that met something which cannot be executed. */
  readonly stuck: Behaviour[] = [];
  private readonly dice: Dice;
  private readonly constants: readonly bigint[];
  private readonly corpus: Behaviour[] = [];
  private readonly aims: Aims | undefined;
  private aimed: Input[] = [];
  /** How many watched runs in a row have suggested nothing. */
  private fruitless = 0;
  private longRuns: number;
  private budget: number;
  private carried = 0;

  /** `guide` explores the later state, as if that were step 0. */
  constructor(
    private readonly harness: Harness,
    later: Func | undefined,
    private readonly options: ExploreOptions,
    private guide?: Explorer,
  ) {
    this.dice = new Dice((options.seed ?? 0) + 1);
    const instrs = [harness.subject.fn, later].flatMap((one) => one?.instrs() ?? []);
    const { fn } = harness.subject;
    this.constants = [
      ...constantsOf(instrs, true),
      ...conversionEdgesOf(fn),
      ...conversionTiesOf(fn),
      ...((options.effort ?? 1) >= EFFORT_FOR_SIGNALLING ? signallingNaNsOf(fn) : []),
    ];
    this.budget = BUDGET * (options.effort ?? 1);
    this.longRuns = Math.floor(this.budget / BUDGET_PER_LONG_RUN);
    this.aims = harness.subject.untyped ? undefined : new Aims(harness.subject.fn, this.dice);
  }

  /** Keeps an input to vary. */
  favour(behaviour: Behaviour): void {
    this.corpus.push(behaviour);
  }

  /** The next behaviour that proves something, or undefined once the budget is spent. */
  next(): Behaviour | undefined {
    const { harness, options } = this;
    while (this.budget > 0) {
      const input = { ...this.nextInput(), pinned: options.pinned };
      const behaviour = this.record(input);
      // Many corner cases are counts that no run could finish, and those must not crowd out the rest.
      this.budget -= RUN_OVERHEAD + behaviour.spent / (ranToEnd(behaviour) ? 2 : 8);
      if (behaviour.choices.length === 0) this.budget = 0;
      if (behaviour.ending === 'unknown' && this.stuck.length < MOST_STUCK)
        this.stuck.push(behaviour);
      if (!provesSomething(behaviour) || !harness.isRepeatable(behaviour)) continue;
      this.inputs++;
      if (ranToEnd(behaviour)) this.completed++;
      return behaviour;
    }
    return undefined;
  }

  private get fuel(): number {
    return FUEL + 3 * this.harness.subject.fn.instrCount;
  }

  /** A few runs are given the time to count beyond a byte. */
  private record(input: Input): Behaviour {
    const { harness, fuel } = this;
    const behaviour = harness.record(harness.worldFor(input, fuel));
    const isLong = behaviour.ending === 'out-of-fuel' && behaviour.choices.some(isLongCount);
    return isLong && this.longRuns-- > 0
      ? harness.record(harness.worldFor(input, LONG_FUEL))
      : behaviour;
  }

  /** An input that showed something new, changed so that a value inside the function is a corner case. */
  private aimedInput(): Input | undefined {
    const { harness, aims, dice, corpus } = this;
    if (this.aimed.length === 0 && aims && corpus.length > 0 && this.fruitless < MOST_FRUITLESS) {
      const { input, choices } = dice.pick(corpus);
      const [world, found]: [ReferenceWorld, Changes[]] = [
        harness.worldFor(input, this.fuel),
        aims.misalign(choices),
      ];
      this.budget -= RUN_OVERHEAD + harness.record(world, aims.observer(world, found)).spent;
      const kept = choices.map(({ key, value }) => [key, value] as const);
      this.aimed = found.map((changes) => ({
        ...input,
        overrides: new Map([...kept, ...changes]),
      }));
      this.fruitless = found.length > 0 ? 0 : this.fruitless + 1;
    }
    return this.aimed.pop();
  }

  private nextInput(): Input {
    const { dice, corpus, constants } = this;
    const found = this.carried++ < MOST_CARRIED ? this.guide?.next() : undefined;
    if (found) return { ...found.input, memory: found.found };
    this.guide = undefined;
    const aimed = dice.percent(AIMED_PERCENT) ? this.aimedInput() : undefined;
    if (aimed) return aimed;
    const fresh = {
      seed: dice.below(2 ** 30),
      overrides: new Map<number, bigint>(),
      corners: constants,
    };
    if (corpus.length === 0 || dice.percent(35)) return fresh;
    const { choices } = dice.percent(30) ? corpus[corpus.length - 1] : dice.pick(corpus);
    // Pointers stay, so that what was found behind them does. Of the rest, one value changes, or many.
    const [odd, share] = [dice.pick(choices), dice.pick([100, 90, 60, 0])];
    const keepsArguments = share === 0 || dice.percent(30);
    for (const choice of choices) {
      const isKept =
        choice.type.kind === 'pointer' ||
        (keepsArguments && choice.address === undefined) ||
        dice.percent(share);
      if (isKept && choice !== odd) fresh.overrides.set(choice.key, choice.value);
    }
    return fresh;
  }
}
