/**
 * The dominator tree, by the iterative algorithm of Cooper, Harvey and Kennedy.
 *
 * Blocks are numbered in reverse post-order, so a dominator always has a lower number than the
 * blocks that it dominates. A block's immediate dominator is where the paths up the tree from all its
 * predecessors meet, found by stepping up from whichever has the higher number. That is repeated
 * until nothing changes, which for most graphs is after the second sweep.
 */
import type { Block } from '../model/block.ts';
import type { Func } from '../model/func.ts';
import { sortInPlace } from '../support/lists.ts';
import { cachedByGraph, reversePostOrder } from './graph.ts';

const UNREACHED = -1;

export class DominatorTree {
  private readonly order: readonly Block[];
  /** By block id, the block's place in `order`. The other arrays are indexed by that place. */
  private readonly places: Int32Array;
  private readonly parents: Int32Array;
  private childLists: Block[][] | undefined = undefined;
  /** A subtree is the range of preorder numbers from its root's, of the root's size. */
  private readonly preorder: Int32Array;
  private readonly sizes: Int32Array;

  constructor(fn: Func) {
    this.order = reversePostOrder(fn);
    this.places = new Int32Array(fn.allBlocks.length).fill(UNREACHED);
    this.order.forEach((block, place) => (this.places[block.id] = place));
    this.parents = new Int32Array(this.order.length).fill(UNREACHED);
    this.preorder = new Int32Array(this.order.length);
    this.sizes = new Int32Array(this.order.length).fill(1);
    this.findParents();
    this.numberSubtrees();
  }

  isReachable(block: Block): boolean {
    return this.places[block.id] >= 0;
  }

  immediateDominator(block: Block): Block | undefined {
    const place = this.places[block.id];
    return place > 0 ? this.order[this.parents[place]] : undefined;
  }

  children(block: Block): readonly Block[] {
    return (this.childLists ??= this.listChildren())[this.places[block.id]] ?? [];
  }

  /** A block dominates itself, and every block dominates an unreachable one. */
  dominates(dominator: Block, block: Block): boolean {
    if (!this.isReachable(block)) return true;
    if (!this.isReachable(dominator)) return false;
    const root = this.places[dominator.id];
    const distance = this.preorder[this.places[block.id]] - this.preorder[root];
    return distance >= 0 && distance < this.sizes[root];
  }

  private listChildren(): Block[][] {
    const { order, parents } = this;
    const lists = order.map((): Block[] => []);
    for (let place = 1; place < order.length; place++) lists[parents[place]].push(order[place]);
    return lists;
  }

  private findParents(): void {
    this.parents[0] = 0;
    for (let changed = true; changed;) {
      changed = false;
      for (let place = 1; place < this.order.length; place++) {
        const parent = this.meetPredecessors(this.order[place]);
        changed ||= parent !== this.parents[place];
        this.parents[place] = parent;
      }
    }
  }

  private meetPredecessors({ predecessors }: Block): number {
    if (predecessors.length === 1) return this.places[predecessors[0].id];
    if (predecessors.length === 2) {
      const first = this.meetPlace(UNREACHED, this.places[predecessors[0].id]);
      return this.meetPlace(first, this.places[predecessors[1].id]);
    }
    return this.meetMany(predecessors);
  }

  private meetMany(predecessors: readonly Block[]): number {
    const places = predecessors.map(({ id }) => this.places[id]);
    // Latest first, so that a block with very many predecessors climbs the tree only once.
    sortInPlace(places, (a, b) => b - a);
    let parent = UNREACHED;
    for (const place of places) parent = this.meetPlace(parent, place);
    return parent;
  }

  /** A predecessor that the sweeps have not reached says nothing yet. */
  private meetPlace(parent: number, place: number): number {
    if (place === UNREACHED || this.parents[place] === UNREACHED) return parent;
    return parent === UNREACHED ? place : this.meet(parent, place);
  }

  private meet(first: number, second: number): number {
    let a = first;
    let b = second;
    while (a !== b) {
      if (a > b) a = this.parents[a];
      else b = this.parents[b];
    }
    return a;
  }

  private numberSubtrees(): void {
    const { order, parents, preorder, sizes } = this;
    for (let place = order.length - 1; place > 0; place--) sizes[parents[place]] += sizes[place];
    const taken = new Int32Array(order.length).fill(1);
    for (let place = 1; place < order.length; place++) {
      const parent = parents[place];
      preorder[place] = preorder[parent] + taken[parent];
      taken[parent] += sizes[place];
    }
  }
}

export const dominatorTree = cachedByGraph((fn) => new DominatorTree(fn));
