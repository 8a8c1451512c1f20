/**
 * Spill placement: on which bundles should the value be in the register? Each bundle is a node of a
 * Hopfield network. Blocks that use the value pull their bundles towards the register, interference
 * pushes them away, and a free block ties its two bundles together, all by how often they run. The
 * network grows from the uses, so blocks that the register never reaches are never looked at.
 */
import type { LiveSpan } from '../../../../../analysis/intervals/liveness.ts';
import { endOf, pointOf, startOf, type Point } from '../../../../../analysis/intervals/points.ts';
import { GENERIC } from '../../../../../mir/opcodes.ts';
import type { Block } from '../../../../../model/block.ts';
import { Trait } from '../../../../../model/opcode.ts';
import type { Allocation } from '../allocation.ts';
import type { BundleGraph } from './bundles.ts';
import type { BlockInterference } from './interference.ts';

/** What one end of a block wants of its bundle, in units of the block's frequency. */
enum Wish {
  Register = 1,
  None = 0,
  Stack = -1,
  StrongStack = -2,
  /** Counts as infinite. */
  MustSpill = -3,
}

enum Through {
  Unseen = 0,
  Free = 1,
  Taken = 2,
}

/** A node stays undecided while its inputs are within this of cancelling out. */
const THRESHOLD = 2 ** -13;
/** A bundle this large, as a big switch makes, joins only when several of its blocks want it. */
const LARGE_BUNDLE = 100;
const LARGE_BUNDLE_BIAS = -1 / 16;
const UPDATES_PER_NODE = 20;

export interface Region {
  /** By node: positive where the value is in the register. */
  readonly values: Int8Array;
  /** How many those are. */
  readonly bundles: number;
  /** The frequency of all the copies that it needs. */
  readonly cost: number;
}

export class Placement {
  private readonly biases: Float64Array;
  private readonly initialBiases: Float64Array;
  /** By node, the weighted sum of its neighbours' values. */
  private readonly pulls: Float64Array;
  private readonly values: Int8Array;
  private readonly grown: Uint8Array;
  private readonly waiting: Uint8Array;
  /** The nodes that have been woken. Like `seen`, it is reused from one register to the next. */
  private readonly work: number[] = [];
  private workCount = 0;
  /** By span. */
  private readonly frequencies: Float64Array;
  private readonly through: Uint8Array;
  private readonly entryWishes: Int8Array;
  private readonly exitWishes: Int8Array;
  private readonly seen: number[] = [];
  private seenCount = 0;
  private interference: BlockInterference | undefined;

  constructor(
    private readonly allocation: Allocation,
    private readonly graph: BundleGraph,
  ) {
    const { nodeCount, spans } = graph;
    this.biases = new Float64Array(nodeCount);
    this.initialBiases = this.biases.map((_, node) =>
      graph.sizes[node] > LARGE_BUNDLE ? LARGE_BUNDLE_BIAS : 0,
    );
    this.pulls = new Float64Array(nodeCount);
    this.values = new Int8Array(nodeCount);
    this.grown = new Uint8Array(nodeCount);
    this.waiting = new Uint8Array(nodeCount);
    this.frequencies = new Float64Array(spans.length);
    spans.forEach(({ block }, at) => (this.frequencies[at] = allocation.frequencyOf(block)));
    this.through = new Uint8Array(spans.length);
    this.entryWishes = new Int8Array(spans.length);
    this.exitWishes = new Int8Array(spans.length);
  }

  /**
   * The best region for one physical register, unless it is empty or sure to cost `limit`. With no
   * register, it is the compact region: the one that hugs the uses and avoids all other blocks.
   */
  solve(interference: BlockInterference | undefined, limit: number): Region | undefined {
    this.reset(interference);
    let cost = 0;
    for (const at of this.graph.useSpans) {
      cost += this.constrainUse(at) * this.frequencies[at];
      if (cost >= limit) return undefined;
    }
    this.settle();
    const { values } = this;
    let bundles = 0;
    for (let node = 0; node < values.length; node++) if (values[node] > 0) bundles++;
    if (bundles === 0) return undefined;
    return { values: values.slice(), bundles, cost: cost + this.borderCost() };
  }

  private reset(interference: BlockInterference | undefined): void {
    this.interference = interference;
    this.pulls.fill(0);
    this.values.fill(0);
    this.grown.fill(0);
    this.waiting.fill(0);
    this.biases.set(this.initialBiases);
    this.through.fill(Through.Unseen);
    this.seenCount = this.workCount = 0;
  }

  /** Returns how many copies the block needs whatever its bundles decide. */
  private constrainUse(at: number): number {
    const span = this.graph.spans[at];
    const { block, refs, liveIn, liveOut } = span;
    const { slots } = this.allocation;
    const lastRef = refs[refs.length - 1];
    const firstUse = slots.at(pointOf(refs[0]));
    const lastUse = slots.at(pointOf(lastRef));
    let entry = Wish.Register;
    let exit = lastRef.opcode === GENERIC.IMPLICIT_DEF ? Wish.None : Wish.Register;
    let copies = 0;
    const first = this.interference?.first(block);
    if (first !== undefined && liveIn) {
      if (slots.at(first) < firstUse) entry = this.blockedEntry(span, first);
      if (slots.at(first) < lastUse) copies++;
    }
    const last = first !== undefined && liveOut ? this.interference?.last(block) : undefined;
    if (last !== undefined) {
      const wish = this.blockedExit(block, last);
      if (slots.at(last) > lastUse || wish === Wish.MustSpill) exit = wish;
      if (slots.at(last) > firstUse || wish === Wish.MustSpill) copies++;
    }
    if (liveIn) this.bias(this.graph.entries[at], (this.entryWishes[at] = entry), at);
    if (liveOut) this.bias(this.graph.exits[at], (this.exitWishes[at] = exit), at);
    return copies;
  }

  private blockedEntry({ block }: LiveSpan, first: Point): Wish {
    return first === startOf(block) ? Wish.MustSpill : Wish.Stack;
  }

  private blockedExit(block: Block, last: Point): Wish {
    const isLate =
      last === endOf(block) || this.allocation.slots.instrAt(last)?.is(Trait.Terminator);
    return isLate ? Wish.MustSpill : Wish.Stack;
  }

  private bias(node: number, wish: Wish, at: number): void {
    this.biases[node] += wish === Wish.MustSpill ? -Infinity : wish * this.frequencies[at];
    this.wake(node);
  }

  private wake(node: number): void {
    if (this.waiting[node]) return;
    this.waiting[node] = 1;
    this.work[this.workCount++] = node;
  }

  private settle(): void {
    const { work, values } = this;
    const limit = UPDATES_PER_NODE * this.graph.nodeCount;
    for (let next = 0; next < this.workCount && next < limit; next++) {
      const node = work[next];
      this.waiting[node] = 0;
      // A node hears from all its blocks before it joins. Otherwise the two bundles of a loop that
      // makes a call could both join on a faint pull from outside, and then hold each other in.
      if (!this.grown[node] && this.biases[node] + this.pulls[node] >= THRESHOLD) this.grow(node);
      const input = this.biases[node] + this.pulls[node];
      const value = input >= THRESHOLD ? 1 : input <= -THRESHOLD ? -1 : 0;
      if (value !== values[node]) this.change(node, value);
    }
  }

  private change(node: number, value: number): void {
    const { entries, exits, throughSpans } = this.graph;
    const step = value - this.values[node];
    this.values[node] = value;
    for (const at of throughSpans[node]) {
      const other = entries[at] + exits[at] - node;
      if (this.through[at] !== Through.Free || other === node) continue;
      this.pulls[other] += step * this.frequencies[at];
      this.wake(other);
    }
  }

  private grow(node: number): void {
    this.grown[node] = 1;
    for (const at of this.graph.throughSpans[node]) {
      if (this.through[at] !== Through.Unseen) continue;
      this.seen[this.seenCount++] = at;
      this.constrainThrough(at);
    }
  }

  private constrainThrough(at: number): void {
    const { interference, graph } = this;
    const span = graph.spans[at];
    const entry = graph.entries[at];
    const exit = graph.exits[at];
    const first = interference?.first(span.block);
    const last = first === undefined ? undefined : interference?.last(span.block);
    this.through[at] = interference && first === undefined ? Through.Free : Through.Taken;
    if (this.through[at] === Through.Taken) {
      this.bias(entry, first === undefined ? Wish.StrongStack : this.blockedEntry(span, first), at);
      this.bias(
        exit,
        last === undefined ? Wish.StrongStack : this.blockedExit(span.block, last),
        at,
      );
    } else if (entry !== exit) {
      this.pulls[entry] += this.values[exit] * this.frequencies[at];
      this.pulls[exit] += this.values[entry] * this.frequencies[at];
      this.wake(entry);
      this.wake(exit);
    }
  }

  /** The copies that follow from the bundles' decisions. */
  private borderCost(): number {
    const { spans, entries, exits, useSpans } = this.graph;
    const holds = (node: number): boolean => this.values[node] > 0;
    let cost = 0;
    for (const at of useSpans) {
      const { liveIn, liveOut } = spans[at];
      const atEntry = liveIn && holds(entries[at]) !== (this.entryWishes[at] === Wish.Register);
      const atExit = liveOut && holds(exits[at]) !== (this.exitWishes[at] === Wish.Register);
      cost += (Number(atEntry) + Number(atExit)) * this.frequencies[at];
    }
    for (let next = 0; next < this.seenCount; next++) {
      const at = this.seen[next];
      const ends = Number(holds(entries[at])) + Number(holds(exits[at]));
      if (ends === 1 || this.through[at] === Through.Taken) cost += ends * this.frequencies[at];
    }
    return cost;
  }
}
