/** Given an input on which a state differs from the origin, finds the step that is to blame. */
import type { Difference, Judgement } from '../../session/reports/bisect.ts';
import type { Accusation, Investigation } from '../bisect/investigation.ts';
import type { Comparison } from '../exec/harness.ts';
import { reportInput, reportReference, reportReplay } from '../exec/run.ts';
import type { Behaviour } from '../exec/world/behaviour.ts';
import { PromiseTracer } from '../promises/blame.ts';
import type { Replays } from './replays.ts';

/** An input on which a state differs from the origin. */
export interface Divergence {
  readonly step: number;
  readonly behaviour: Behaviour;
}

export type Illustration = Pick<Accusation, 'input' | 'difference' | 'expected' | 'actual'>;

export class Locator {
  constructor(
    private readonly investigation: Investigation,
    private readonly replays: Replays,
  ) {}

  /** The steps after which the input first shows a difference. */
  async locate({ step, behaviour }: Divergence): Promise<Accusation> {
    const { investigation } = this;
    const judge = (at: number): Judgement => this.replays.compareWarily(at, behaviour).judgement;
    const bounds = { good: this.replays.origin, bad: step };
    await investigation.probe('execution', step, judge, bounds);
    let { good, bad } = await investigation.search('execution', bounds, judge);
    const earlier = this.earlierLapse(good, bad, behaviour);
    if (earlier !== undefined)
      ({ good, bad } = await investigation.search('execution', { ...bounds, bad: earlier }, judge));
    const shown = this.illustration(bad, behaviour);
    const summary = describeDifference(shown.difference);
    return { oracle: 'execution', firstStep: good + 1, step: bad, summary, ...shown };
  }

  async accuse(divergence: Divergence): Promise<Accusation> {
    const [{ investigation }, { behaviour }] = [this, divergence];
    const accusation = await this.locate(divergence);
    if (!this.replays.harness.program.foreign) return accusation;
    return (
      this.firstUndefined(accusation, behaviour) ??
      new PromiseTracer(investigation, this.replays.harness, behaviour).reconsider(accusation)
    );
  }

  /**
   * Wrong machine code may be right for a while, as long as a copy happens to clear the bits that it
   * leaves open. So this gives the end of the first pass that goes wrong in the same place as `bad`.
   */
  private earlierLapse(good: number, bad: number, behaviour: Behaviour): number | undefined {
    const { investigation, replays } = this;
    const { origin, harness } = replays;
    if (!harness.program.foreign || !investigation.stateAt(good).has('machine')) return undefined;
    const placeOf = (comparison: Comparison): string | false =>
      comparison.judgement === 'bad' && comparison.difference.place;
    const place = placeOf(this.replays.compareWarily(bad, behaviour));
    const lapses = (end: number): boolean =>
      end > origin &&
      investigation.stateAt(end).has('machine') &&
      placeOf(this.replays.compare(end, behaviour)) === place;
    return place ? investigation.passEnds(good).find(lapses) : undefined;
  }

  /** A pass may do anything with undefined behaviour, so the fault is with the one that brought it in. */
  firstUndefined(accusation: Accusation, behaviour: Behaviour): Accusation | undefined {
    const { firstStep } = accusation;
    const step = this.investigation.passEnds(accusation.step).find((end) => end >= firstStep);
    const comparison = step === undefined ? undefined : this.replays.compare(step, behaviour);
    if (step === undefined || comparison?.judgement !== 'unknown' || !comparison.isUndefined)
      return undefined;
    const summary = `It brings in undefined behaviour: ${comparison.cause}. That shows at step ${accusation.step}. ${accusation.summary}`;
    return { ...accusation, step, summary };
  }

  illustration(step: number, behaviour: Behaviour): Illustration {
    const { harness } = this.replays;
    const comparison = this.replays.compareWarily(step, behaviour);
    const { garbageSeed } = comparison;
    const replay = harness.replay(this.replays.stateAt(step), behaviour, {
      runsOn: true,
      garbageSeed,
    });
    return {
      input: reportInput(harness.program, behaviour),
      difference: comparison.judgement === 'bad' ? comparison.difference : undefined,
      expected: reportReference(harness, this.replays.origin, behaviour),
      actual: reportReplay(harness, step, behaviour, replay),
    };
  }
}

export function describeDifference(difference: Difference | undefined): string {
  if (!difference) return 'It behaves differently.';
  const { place, expected, actual } = difference;
  return `It behaves differently in ${place}: expected ${expected}; found ${actual}.`;
}
