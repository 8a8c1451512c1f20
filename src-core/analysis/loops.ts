/**
 * Natural loops and their nesting. An irreducible cycle is no loop.
 *
 * An edge whose target dominates its source is a back edge, and its target is a header. The loop is
 * the header and every block that reaches one of its back edges without passing through it. Two such
 * loops are either apart or nested, so they form a tree.
 */
import type { Block } from '../model/block.ts';
import type { Func } from '../model/func.ts';
import { dominatorTree } from './dominators.ts';
import { cachedByGraph, reversePostOrder } from './graph.ts';

const UNREACHED = -1;

export class Loop {
  parent: Loop | undefined = undefined;
  readonly children: Loop[] = [];
  /** In reverse post-order, so the header is first; those of inner loops included. */
  readonly blocks: Block[] = [];
  /** 1 for an outermost loop. */
  depth = 1;

  constructor(
    readonly header: Block,
    private readonly info: LoopInfo,
  ) {}

  contains(block: Block): boolean {
    let loop = this.info.loopOf(block);
    while (loop && loop.depth > this.depth) loop = loop.parent;
    return loop === this;
  }

  get latches(): Block[] {
    return this.header.predecessors.filter((block) => this.contains(block));
  }

  /** The one block outside the loop that leads to its header, if it leads nowhere else. */
  get preheader(): Block | undefined {
    const entries = this.header.predecessors.filter((block) => !this.contains(block));
    return entries.length === 1 && entries[0].successors.length === 1 ? entries[0] : undefined;
  }

  /** The blocks outside the loop that it leads to. */
  get exits(): Block[] {
    const successors = this.blocks.flatMap((block) => block.successors);
    return [...new Set(successors.filter((block) => !this.contains(block)))];
  }
}

export class LoopInfo {
  /** Every loop, each ahead of those inside it. */
  readonly loops: Loop[] = [];
  private readonly innermost: (Loop | undefined)[];

  constructor(fn: Func) {
    this.innermost = new Array<Loop | undefined>(fn.allBlocks.length).fill(undefined);
    const order = reversePostOrder(fn);
    const places = new Int32Array(fn.allBlocks.length).fill(UNREACHED);
    order.forEach(({ id }, place) => (places[id] = place));
    const reachable = ({ id }: Block): boolean => places[id] !== UNREACHED;
    // An inner header comes after its outer one, so walking backward finds inner loops first.
    for (let place = order.length - 1; place >= 0; place--) {
      const header = order[place];
      let latches: Block[] | undefined;
      for (const block of header.predecessors) {
        // Only an edge that goes back can close a loop, so most functions need no dominators.
        if (places[block.id] >= place && dominatorTree(fn).dominates(header, block))
          (latches ??= []).push(block);
      }
      if (latches) this.discover(new Loop(header, this), latches, reachable);
    }
    for (const block of order) this.enlist(block);
  }

  /** The innermost loop that holds a block. */
  loopOf(block: Block): Loop | undefined {
    return this.innermost[block.id];
  }

  depthOf(block: Block): number {
    return this.loopOf(block)?.depth ?? 0;
  }

  private discover(loop: Loop, latches: Block[], reachable: (block: Block) => boolean): void {
    this.innermost[loop.header.id] = loop;
    const work = latches;
    for (let block = work.pop(); block; block = work.pop()) {
      let inner = this.loopOf(block);
      while (inner?.parent) inner = inner.parent;
      if (inner === loop) continue;
      if (inner) inner.parent = loop;
      else this.innermost[block.id] = loop;
      for (const predecessor of (inner?.header ?? block).predecessors) {
        if (reachable(predecessor)) work.push(predecessor);
      }
    }
  }

  private enlist(block: Block): void {
    const innermost = this.loopOf(block);
    if (innermost?.header === block) {
      this.loops.push(innermost);
      innermost.parent?.children.push(innermost);
      innermost.depth = (innermost.parent?.depth ?? 0) + 1;
    }
    for (let loop = innermost; loop; loop = loop.parent) loop.blocks.push(block);
  }
}

export const loopInfo = cachedByGraph((fn) => new LoopInfo(fn));
