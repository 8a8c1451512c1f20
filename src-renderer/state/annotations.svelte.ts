/** What views add to the code of a function: its variables, and how often its blocks run. */
import { homeFinder, type Home } from '../../src-core/analysis/variables/homes.ts';
import { NO_NAMES, type SourceVariable } from '../../src-core/analysis/variables/source-names.ts';
import type { Module } from '../../src-core/ir/module.ts';
import type { Instr } from '../../src-core/model/instr.ts';
import { problemOf } from '../../src-core/session/host/bridge.ts';
import type { Problem } from '../../src-core/session/views.ts';
import { RecentFlows, type Flow } from '../replay/flow.ts';
import type { Replay } from '../replay/replay.ts';
import { SourceValues } from '../replay/source-values.ts';
import type { FunctionTexts } from './function-texts.ts';

/** In milliseconds. The second is short enough to share a frame with a step. */
const [IDLE_SLICE, SHARED_SLICE] = [12, 1.5];
/** For so long after a step, another is expected. */
const STEPPING_MILLISECONDS = 250;

export class Annotations {
  /** They follow some time after the function opens, so that it can be stepped at once. */
  values: SourceValues | undefined = $state.raw();
  problem: Problem | undefined = $state.raw();
  /** The variable and the frame object that the user has picked. */
  variable: SourceVariable | undefined = $state.raw();
  slot: number | undefined = $state();
  private profile: Module | undefined = $state.raw();
  private isStopped = false;

  private readonly codeStep = $derived.by(() => this.replay.index.codeSteps[this.step()]);
  private readonly edgeStep = $derived.by(() => this.replay.index.edgeSteps[this.step()]);
  private readonly isIr = $derived.by(() => this.step() < this.replay.index.firstMachineStep);

  private readonly findHomes = $derived.by(() => {
    const { values, variable, replay } = this;
    return values && variable && homeFinder(values.variables, variable, replay.target?.registers);
  });
  /** Where the picked variable lives at this step. */
  readonly homes: readonly Home[] = $derived.by(() => {
    void this.codeStep;
    return this.findHomes?.() ?? [];
  });
  /** The instructions over which it is live. */
  readonly inhabited: ReadonlySet<Instr> = $derived.by(() => instrsOf(this.homes));

  private readonly flows = $derived.by(() => new RecentFlows(this.isIr ? this.profile : undefined));
  readonly flow: Flow | undefined = $derived.by(() =>
    this.flows.at(this.edgeStep, this.replay.timeline.fn),
  );

  constructor(
    private readonly replay: Replay,
    texts: FunctionTexts,
    private readonly step: () => number,
  ) {
    this.load(texts).catch((error: unknown) => (this.problem = problemOf(error)));
  }

  stop(): void {
    this.isStopped = true;
  }

  private async load(texts: FunctionTexts): Promise<void> {
    // Spills are known without the source, and the Source view says why that is missing.
    const source = await texts.source().catch(() => undefined);
    if (this.replay.index.firstMachineStep > 0) this.profile = await texts.profile();
    const work = SourceValues.trace(this.replay, source?.names ?? NO_NAMES);
    let seen = { step: this.step(), time: -Infinity };
    while (!this.isStopped && !this.values) {
      const now = performance.now();
      if (this.step() !== seen.step) seen = { step: this.step(), time: now };
      const deadline = now + (now - seen.time < STEPPING_MILLISECONDS ? SHARED_SLICE : IDLE_SLICE);
      let next = work.next();
      while (!next.done && performance.now() < deadline) next = work.next();
      if (next.done) this.values = next.value;
      else await new Promise((resume) => setTimeout(resume));
    }
  }
}

function instrsOf(homes: readonly Home[]): ReadonlySet<Instr> {
  const instrs: Instr[] = [];
  for (const { first, last } of homes) {
    for (let at: Instr | undefined = first; at && at !== last.next; at = at.next) instrs.push(at);
  }
  return new Set(instrs);
}
