/** The frequencies of blocks and edges, kept true while tails are duplicated. */
import { blockFrequencies } from '../../../analysis/block-frequency.ts';
import { edgeProbabilities } from '../../../analysis/branch-probability.ts';
import { functionHeader, type Module } from '../../../ir/module.ts';
import type { Block } from '../../../model/block.ts';
import type { Func } from '../../../model/func.ts';

export class Profile {
  /** The probabilities come from a run of the program, so they can be trusted further than guesses. */
  readonly measured: boolean;
  readonly hottest: number;
  private readonly frequencies: Float64Array;
  private readonly probabilities: (ReadonlyMap<Block, number> | undefined)[];

  constructor(fn: Func, module: Module) {
    this.measured =
      functionHeader(module, fn.name)?.metadata.some(({ kind }) => kind === 'prof') ?? false;
    this.frequencies = blockFrequencies(fn).slice();
    this.hottest = this.frequencies.reduce((most, one) => Math.max(most, one));
    this.probabilities = fn.allBlocks.map((block) => {
      if (block.successors.length < 2) return undefined;
      const bySuccessor = new Map<Block, number>();
      edgeProbabilities(fn, block).forEach((one, at) => bySuccessor.set(block.successors[at], one));
      return bySuccessor;
    });
  }

  of(block: Block): number {
    return this.frequencies[block.id];
  }

  /** 0 when there is no such edge. */
  probability(from: Block, to: Block): number {
    return this.probabilities[from.id]?.get(to) ?? +(from.successors[0] === to);
  }

  edge(from: Block, to: Block): number {
    return this.of(from) * this.probability(from, to);
  }

  noteDuplication(tail: Block, into: Block): void {
    this.frequencies[tail.id] = Math.max(0, this.of(tail) - this.of(into));
    this.probabilities[into.id] = this.probabilities[tail.id];
  }
}
