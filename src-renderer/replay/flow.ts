/** What follows from a function's edges alone. It holds while blocks only change places. */
import { blockFrequencies } from '../../src-core/analysis/block-frequency.ts';
import { loopInfo, type LoopInfo } from '../../src-core/analysis/loops.ts';
import type { Module } from '../../src-core/ir/module.ts';
import type { Func } from '../../src-core/model/func.ts';

const FLOWS_KEPT = 16;

export interface Flow {
  readonly loops: LoopInfo;
  /** By block id. */
  readonly frequencies: Float64Array;
  /** IR has its probabilities from the module, or without it, from heuristics. */
  readonly module: Module | undefined;
}

export function flowOf(fn: Func, module?: Module): Flow | undefined {
  return (
    fn.firstBlock && { loops: loopInfo(fn), frequencies: blockFrequencies(fn, module), module }
  );
}

/** The flows of the last few graphs, since a step is often followed by a step back. */
export class RecentFlows {
  private readonly kept = new Map<number, Flow | undefined>();

  constructor(private readonly module: Module | undefined) {}

  /** `edgeStep` is the step that gave the function its present edges. */
  at(edgeStep: number, fn: Func): Flow | undefined {
    const flow = this.kept.get(edgeStep) ?? flowOf(fn, this.module);
    this.kept.set(edgeStep, flow);
    if (this.kept.size > FLOWS_KEPT) this.kept.delete([...this.kept.keys()][0]);
    return flow;
  }
}
