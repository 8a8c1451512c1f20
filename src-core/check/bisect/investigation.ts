/** One function's timeline under investigation: the states that oracles ask about, and their notes. */
import type { Module } from '../../ir/module.ts';
import type { Semantics } from '../../isa/semantics.ts';
import type { Machine } from '../../machine/machine.ts';
import type { Func } from '../../model/func.ts';
import type {
  BisectEvidence,
  BisectProgress,
  Judgement,
  OracleName,
  Probe,
} from '../../session/reports/bisect.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import type { Input } from '../exec/world/chooser.ts';
import { between, narrow, type Bounds, type Judge } from './narrow.ts';

export type SearchProgress = Pick<BisectProgress, 'probe' | 'firstSuspect' | 'lastSuspect'>;

export interface Suspect {
  /** Gives a fresh timeline each time, since the execution oracle holds one at step 0. */
  readonly open: () => Timeline;
  /** Absent for an imported log that came without it. */
  readonly module: Module | undefined;
  /** What execution needs, where Spillway has it. */
  readonly target: Semantics | undefined;
  /** All that the other oracles need. The default is `target`. */
  readonly machine?: Machine;
  /** As LLVM's own tables have it, with every register. The allocation checker prefers this. */
  readonly described?: Machine;
  /** In an imported log, a function that LLVM's outliner made, by its name. */
  readonly outlined?: (name: string) => Func | undefined;
  /** Gives a fresh timeline of another function of the module. */
  readonly sibling?: (name: string) => Timeline | undefined;
  /** The inputs that the function gets when its module's `main` runs. */
  readonly samples?: () => readonly Input[];
  /** Fast-math flags that the captured command puts on every operation. */
  readonly impliedFlags?: readonly string[];
  /** The shortest scalable vector that the function and the captured command allow. */
  readonly vectorBits?: number;
  /** The major version of the LLVM that was captured. */
  readonly release?: number;
  /** What went wrong while it was compiled. */
  readonly failure?: {
    readonly kind?: 'refused' | 'invalid' | 'crashed';
    readonly message: string;
    readonly pass?: string;
  };
}

/** The steps from `firstStep` to `step` broke the function. */
export interface Accusation extends Omit<BisectEvidence, 'warnings' | 'probes' | 'gaps'> {
  readonly oracle: OracleName;
  readonly firstStep: number;
  readonly step: number;
  /** When it is not the pass that made the step. */
  readonly pass?: string;
}

/** The kinds of step that stand for a pass whose result the log does not give. */
const STATELESS_KINDS: readonly string[] = ['gap', 'text'];

export class Investigation {
  readonly timeline: Timeline;
  readonly machine: Machine | undefined;
  readonly probes: Probe[] = [];
  readonly warnings = new Set<string>();

  /** `onProgress` may throw, to cancel. */
  constructor(
    readonly suspect: Suspect,
    readonly onProgress: (progress: SearchProgress) => void = () => undefined,
  ) {
    this.timeline = suspect.open();
    this.machine = suspect.machine ?? suspect.target;
  }

  stateAt(step: number): Func {
    return this.timeline.seek(step);
  }

  /** False where `stateAt` only shows an earlier state again. */
  hasState(step: number): boolean {
    return this.timeline.isSettled(step) || !STATELESS_KINDS.includes(this.timeline.kind(step));
  }

  settledAtOrBefore(step: number): number {
    while (step > 0 && !this.timeline.isSettled(step)) step--;
    return step;
  }

  /** The last settled step of each pass, up to `limit`, in order and without step 0. */
  passEnds(limit: number): number[] {
    const ends = this.timeline.passes.map(({ lastStep }) =>
      this.settledAtOrBefore(Math.min(lastStep, limit)),
    );
    return [...new Set(ends)].filter((step) => step > 0);
  }

  /** Judges one state, and keeps the answer for the report. */
  async probe(oracle: OracleName, step: number, judge: Judge, bounds: Bounds): Promise<Judgement> {
    const probe = { step, oracle, judgement: await judge(step) };
    this.probes.push(probe);
    const good = probe.judgement === 'good' && step < bounds.bad ? step : bounds.good;
    const bad = probe.judgement === 'bad' ? step : bounds.bad;
    this.onProgress({ probe, firstSuspect: good + 1, lastSuspect: bad });
    return probe.judgement;
  }

  /** Narrows to a pass, and then to a step. With `anyStep`, unsettled steps are judged too. */
  async search(oracle: OracleName, bounds: Bounds, judge: Judge, anyStep = false): Promise<Bounds> {
    const probe = (step: number, now: Bounds): Promise<Judgement> =>
      this.probe(oracle, step, judge, now);
    const ends = this.passEnds(bounds.bad);
    const pass = await narrow(bounds, ends, probe);
    const steps = between(pass).filter(
      (step) => (anyStep || this.timeline.isSettled(step)) && !ends.includes(step),
    );
    return narrow(pass, steps, probe);
  }

  /** Judges each of some steps in order, and narrows down the first that is bad. */
  async scan(
    oracle: OracleName,
    start: number,
    steps: readonly number[],
    judge: Judge,
  ): Promise<Bounds | undefined> {
    let good = start;
    for (const step of steps) {
      const judgement = await this.probe(oracle, step, judge, { good, bad: steps.at(-1) ?? step });
      if (judgement === 'bad') return this.search(oracle, { good, bad: step }, judge);
      if (judgement === 'good') good = step;
    }
    return undefined;
  }
}

/** What `Suspect.outlined` gives. The IR ahead of it is only an empty stand-in. */
export function firstMachineState(timeline: Timeline): Func | undefined {
  for (let step = 0; step <= timeline.lastStep; step++) {
    if (timeline.seek(step).has('machine') && timeline.isSettled(step)) return timeline.fn;
  }
  return undefined;
}
