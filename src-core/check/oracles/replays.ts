/** Replays what the origin did on the later states of a timeline. */
import type { Investigation } from '../bisect/investigation.ts';
import type { Observer } from '../exec/executor.ts';
import type { Comparison, Harness, HarnessOptions, State } from '../exec/harness.ts';
import type { Behaviour } from '../exec/world/behaviour.ts';
import type { ReplayOptions } from '../exec/world/replay.ts';

/**
 * The explorer's budget counts what the origin executes, but one instruction there, such as a wide
 * division, may become millions. So what later states execute beyond a usual multiple has a budget too.
 */
const USUAL_GROWTH = 40;
const EXCESS_BUDGET = 8_000_000;
const GARBAGE_SEEDS = 12;
const MOST_PURSUED = 24;

export class Replays {
  /** The inputs on which a state of IR was right only if its promises were ignored, or had undefined behaviour. */
  readonly overpromised: Behaviour[] = [];
  private excessLeft: number;
  private current: { step: number; state: State; believing?: State } | undefined;

  /** `harness` has the state at `origin`. */
  constructor(
    private readonly investigation: Investigation,
    readonly harness: Harness,
    readonly origin: number,
    effort = 1,
    private readonly judging?: HarnessOptions,
  ) {
    this.excessLeft = EXCESS_BUDGET * effort;
  }

  get hasBudget(): boolean {
    return this.excessLeft > 0;
  }

  stateAt(step: number): State {
    const fn = this.investigation.stateAt(step);
    if (this.current?.step !== step)
      this.current = { step, state: this.harness.stateOf(fn, this.judging) };
    return this.current.state;
  }

  compare(step: number, behaviour: Behaviour, observer?: Observer, state?: State): Comparison {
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

  /** Judges as `compare` does, but notes an input on which a promise of LLVM's IR is false. */
  compareBelieving(step: number, behaviour: Behaviour, observer?: Observer): Comparison {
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
  compareWarily(step: number, behaviour: Behaviour): Comparison & ReplayOptions {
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
}

function isUndefined(comparison: Comparison): boolean {
  return comparison.judgement === 'unknown' && !!comparison.isUndefined;
}
