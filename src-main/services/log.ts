/** Lists a function's steps or refusals, in words and as data. */
import { explain } from '../../src-core/explain/explain.ts';
import { isMadeBy } from '../../src-core/explain/llvm/probe-reasons.ts';
import { irNaming } from '../../src-core/ir/printer/naming.ts';
import type { Naming } from '../../src-core/model/naming.ts';
import type { Reason, Refusal } from '../../src-core/timeline/step.ts';
import type { Timeline } from '../../src-core/timeline/timeline.ts';

export interface LogFilter {
  readonly pass?: string;
  readonly kind?: string;
  /** A function of LLVM that is on the step's stack. */
  readonly frame?: string;
}

export interface LogEntry {
  readonly function: string;
  /** For a refusal, the step that it came after. */
  readonly step: number;
  readonly pass: string;
  readonly kind: string;
  readonly summary: string;
  readonly reason: Reason;
}

type Listed = Omit<Refusal, 'afterStep'>;

export function* listSteps(timeline: Timeline, filter: LogFilter = {}): Generator<LogEntry> {
  const entryFor = entryMaker(timeline);
  for (let number = 0; number <= timeline.lastStep; number++) {
    if (filter.kind !== undefined && timeline.kind(number) !== filter.kind) continue;
    const step = timeline.step(number);
    if (passes(step, filter)) yield entryFor(number, step);
  }
}

export function* listRefusals(timeline: Timeline, filter: LogFilter = {}): Generator<LogEntry> {
  const entryFor = entryMaker(timeline);
  for (const refusal of timeline.refusals()) {
    if (passes(refusal, filter)) yield entryFor(refusal.afterStep, refusal);
  }
}

function passes({ pass, kind, reason }: Listed, filter: LogFilter): boolean {
  if (filter.frame !== undefined && !isMadeBy(reason, filter.frame)) return false;
  return pass === (filter.pass ?? pass) && kind === (filter.kind ?? kind);
}

function entryMaker(timeline: Timeline): (step: number, decision: Listed) => LogEntry {
  let irNames: Naming | undefined;
  return (step, decision) => {
    const { pass, kind, reason } = decision;
    // A value keeps its name for the whole timeline, and the last step knows every value.
    const naming = timeline.seek(step).has('machine')
      ? undefined
      : (irNames ??= irNaming(timeline.seek(timeline.lastStep)));
    const { summary } = explain(decision, timeline.seek(step), naming);
    return { function: timeline.fn.name, step, pass, kind, summary, reason };
  };
}
