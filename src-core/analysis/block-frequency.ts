/**
 * How often each block runs for one call, after Wu and Larus: each natural loop, innermost first,
 * gets the factor by which it multiplies what enters it. Irreducible cycles are solved by iteration.
 */
import type { Module } from '../ir/module.ts';
import type { Block } from '../model/block.ts';
import type { Func } from '../model/func.ts';
import { edgeProbabilities } from './branch-probability.ts';
import { cachedByGraph, reversePostOrder } from './graph.ts';
import { loopInfo } from './loops.ts';

/** Stands for the trip count of a loop that never ends, as in LLVM. */
const ENDLESS_SCALE = 4096;
/** No edge counts as impossible, so that every reachable block has a frequency. */
const LEAST_PROBABILITY = 2 ** -31;
const HIGHEST_FREQUENCY = 1e100;
const TOLERANCE = 1e-9;
/** The iteration stops after this many sweeps of a region, or this many visits to its blocks. */
const MOST_SWEEPS = 2000;
const MOST_VISITS = 500_000;

interface Edge {
  readonly from: number;
  readonly probability: number;
}

class Solver {
  readonly frequencies: Float64Array;
  /** By block id: the edges into it, but for the back edges of a loop that it heads. */
  private readonly entering: Edge[][];
  private readonly returning = new Map<Block, Edge[]>();
  private readonly scales: Float64Array;
  /** By block id: whether an edge that closes an irreducible cycle leads to it. */
  private readonly reentered: Uint8Array;

  constructor(fn: Func, module: Module | undefined) {
    const count = fn.allBlocks.length;
    this.frequencies = new Float64Array(count);
    this.entering = fn.allBlocks.map(() => []);
    this.scales = new Float64Array(count).fill(1);
    this.reentered = new Uint8Array(count);
    this.collectEdges(fn, module);
    for (const { header, blocks } of loopInfo(fn).loops.toReversed()) {
      this.solve(blocks);
      const leaving = 1 - this.flow(this.returning.get(header) ?? []);
      this.scales[header.id] = leaving > TOLERANCE / 10 ? 1 / leaving : ENDLESS_SCALE;
    }
    this.solve(reversePostOrder(fn));
  }

  private collectEdges(fn: Func, module: Module | undefined): void {
    const loops = loopInfo(fn);
    for (const { header } of loops.loops) this.returning.set(header, []);
    const passed = new Uint8Array(fn.allBlocks.length);
    for (const block of reversePostOrder(fn)) {
      passed[block.id] = 1;
      edgeProbabilities(fn, block, module).forEach((probability, index) => {
        const target = block.successors[index];
        const edge = { from: block.id, probability: Math.max(probability, LEAST_PROBABILITY) };
        const loop = passed[target.id] ? loops.loopOf(target) : undefined;
        if (loop?.header === target && loop.contains(block)) {
          this.returning.get(target)?.push(edge);
        } else {
          this.entering[target.id].push(edge);
          this.reentered[target.id] |= passed[target.id];
        }
      });
    }
  }

  /** Lets one unit into the first of the blocks, which are in reverse post-order. */
  private solve(blocks: readonly Block[]): void {
    const { frequencies } = this;
    for (const { id } of blocks) frequencies[id] = 0;
    frequencies[blocks[0].id] = this.scales[blocks[0].id];
    const irreducible = blocks.some(({ id }, index) => index > 0 && this.reentered[id]);
    let sweeps = irreducible ? Math.min(MOST_SWEEPS, Math.max(MOST_VISITS / blocks.length, 32)) : 1;
    while (this.sweep(blocks) && sweeps > 1) sweeps--;
  }

  /** Returns whether anything changed by much. */
  private sweep(blocks: readonly Block[]): boolean {
    let changed = false;
    for (let index = 1; index < blocks.length; index++) {
      const { id } = blocks[index];
      const frequency = Math.min(this.flow(this.entering[id]) * this.scales[id], HIGHEST_FREQUENCY);
      changed ||= frequency - this.frequencies[id] > frequency * TOLERANCE;
      this.frequencies[id] = frequency;
    }
    return changed;
  }

  private flow(edges: readonly Edge[]): number {
    let total = 0;
    for (const { from, probability } of edges) total += this.frequencies[from] * probability;
    return total;
  }
}

const cachedFrequencies = cachedByGraph((fn) => new Solver(fn, undefined).frequencies);

/** By block id; the entry has 1, and an unreachable block 0. `!prof` on IR needs the module. */
export function blockFrequencies(fn: Func, module?: Module): Float64Array {
  return module ? new Solver(fn, module).frequencies : cachedFrequencies(fn);
}
