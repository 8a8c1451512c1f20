/** What follows from a function's edges alone. It holds while blocks only change places. */
import { blockFrequencies } from '../../src-core/analysis/block-frequency.ts';
import { loopInfo, type LoopInfo } from '../../src-core/analysis/loops.ts';
import type { Module } from '../../src-core/ir/module.ts';
import type { Func } from '../../src-core/model/func.ts';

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
