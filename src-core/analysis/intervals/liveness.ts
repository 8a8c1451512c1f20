/**
 * Works out where one register or stack slot is live, by walking up from its reads to its writes.
 * The cost is that of the live range, not of the function, so intervals are simply computed again
 * whenever their code changes.
 */
import type { Block } from '../../model/block.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import { RegFlag } from '../../model/operand.ts';
import type { VirtReg } from '../../model/register.ts';
import { joined, sortInPlace } from '../../support/lists.ts';
import { UnionFind } from '../../support/union-find.ts';
import { endOf, isBlockEnd, pointOf, Slot, startOf, type Point } from './points.ts';
import { numbered, type SlotIndexes } from './slot-indexes.ts';
import type { LiveRange } from './tables.ts';

export enum RegisterAccess {
  Read = 1,
  Write = 2,
  EarlyWrite = 4,
}

/** The `RegisterAccess` bits of an instruction for whatever is being followed. */
export type AccessOf = (instr: Instr) => number;

/** An unbroken stretch of liveness within one block. A write that does not read begins a new one. */
export interface LiveSpan {
  readonly block: Block;
  readonly liveIn: boolean;
  readonly liveOut: boolean;
  /** The instructions that read or write, in order. None when it only passes through. */
  readonly refs: readonly Instr[];
}

interface OpenSpan extends LiveSpan {
  liveOut: boolean;
}

export function accessTo(reg: VirtReg, instr: Instr): number {
  let access = 0;
  for (const operand of instr.operands) {
    if (operand.value !== reg || !operand.isReg) continue;
    if (operand.readsReg) access |= RegisterAccess.Read;
    if (!operand.isDef) continue;
    access |= operand.has(RegFlag.EarlyClobber)
      ? RegisterAccess.Write | RegisterAccess.EarlyWrite
      : RegisterAccess.Write;
  }
  return access;
}

const NO_REFS: readonly Instr[] = [];
/** Blocks are put in order by a scan of the layout, unless they are fewer than one in so many. */
const SPARSEST_SCAN = 16;

/** Valid while the blocks and edges stay as they are. */
export class Liveness {
  /** For each block in layout order, the span of whatever only passes through it. */
  private readonly passages: readonly LiveSpan[];
  /** By block id, the place in the layout. The arrays below are indexed by that place. */
  private readonly places: Int32Array;
  private readonly predecessors: readonly (readonly number[])[];
  /** A block is marked when its entry equals `query`, so none is ever cleared. */
  private readonly liveOuts: Int32Array;
  private readonly referenced: Int32Array;
  private readonly passedThrough: Int32Array;
  /** The blocks that are live in: those with references, then from `firstThrough` on the others. */
  private readonly liveIns: number[] = [];
  private firstThrough = 0;
  private liveInCount = 0;
  /** For `components`: the span that is live out. */
  private readonly lastSpans: Int32Array;
  private query = 0;

  constructor(
    private readonly fn: Func,
    readonly slots: SlotIndexes,
  ) {
    const blocks = fn.blocks();
    const places = (this.places = new Int32Array(fn.allBlocks.length));
    blocks.forEach(({ id }, place) => (places[id] = place));
    this.passages = blocks.map((block) => ({ block, liveIn: true, liveOut: true, refs: NO_REFS }));
    this.predecessors = blocks.map((block) => block.predecessors.map(({ id }) => places[id]));
    this.liveOuts = new Int32Array(blocks.length);
    this.referenced = new Int32Array(blocks.length);
    this.passedThrough = new Int32Array(blocks.length);
    this.lastSpans = new Int32Array(blocks.length);
  }

  /** The instructions that name a register, each once, in layout order. */
  references(reg: VirtReg): Instr[] {
    return this.inOrder(joined(this.fn.defs(reg), this.fn.uses(reg)));
  }

  /** Sorts in place, and drops repeats. */
  inOrder(instrs: Instr[]): Instr[] {
    const { slots } = this;
    for (let at = 1; at < instrs.length; at++) {
      if (slots.of(instrs[at - 1]) >= slots.of(instrs[at])) return this.sorted(instrs);
    }
    return instrs;
  }

  /** In layout order. */
  spansOf(reg: VirtReg): LiveSpan[] {
    return this.spans(this.references(reg), (instr) => accessTo(reg, instr));
  }

  rangeOf(reg: VirtReg, spans: readonly LiveSpan[] = this.spansOf(reg)): LiveRange {
    return rangeOfSpans(spans, (instr) => accessTo(reg, instr));
  }

  /** `refs` is in layout order. */
  spans(refs: readonly Instr[], accessOf: AccessOf): LiveSpan[] {
    const spans = groupReferences(refs, accessOf);
    if (!spans.some(isLiveIn)) return spans;
    this.propagate(spans);
    for (let at = 0; at < spans.length; at++) {
      const { block } = spans[at];
      const isLast = at + 1 === spans.length || spans[at + 1].block !== block;
      spans[at].liveOut = isLast && this.liveOuts[this.places[block.id]] === this.query;
    }
    return this.liveInCount === this.firstThrough ? spans : this.interleave(spans);
  }

  /** Whether a register holds its value at a debug instruction, which has no index of its own. */
  reaches(reg: VirtReg, spans: readonly LiveSpan[], debug: Instr): boolean {
    const next = numbered(debug);
    const index = next ? this.slots.of(next) : this.slots.at(endOf(debug.block)) - 1;
    return this.slots.covers(this.rangeOf(reg, spans), index);
  }

  /** Groups the spans that control flow joins. Each group could be a register of its own. */
  components(spans: readonly LiveSpan[]): LiveSpan[][] {
    const { places, lastSpans } = this;
    const sets = new UnionFind(spans.length);
    spans.forEach(({ block }, at) => (lastSpans[places[block.id]] = at));
    spans.forEach(({ block, liveIn }, at) => {
      if (!liveIn) return;
      for (const place of this.predecessors[places[block.id]]) sets.join(at, lastSpans[place]);
    });
    return sets.groups(spans);
  }

  private sorted(instrs: Instr[]): Instr[] {
    const { slots } = this;
    sortInPlace(instrs, (a, b) => slots.of(a) - slots.of(b));
    return instrs.filter((instr, at) => at === 0 || instr !== instrs[at - 1]);
  }

  /** Marks the blocks that are live out, and lists those that are live in. */
  private propagate(spans: readonly LiveSpan[]): void {
    const { liveIns, liveOuts, referenced, passedThrough, predecessors } = this;
    const query = ++this.query;
    let count = 0;
    for (const { block, liveIn } of spans) {
      referenced[this.places[block.id]] = query;
      if (liveIn) liveIns[count++] = this.places[block.id];
    }
    this.firstThrough = count;
    for (let next = 0; next < count; next++) {
      for (const place of predecessors[liveIns[next]]) {
        liveOuts[place] = query;
        if (referenced[place] === query || passedThrough[place] === query) continue;
        passedThrough[place] = query;
        liveIns[count++] = place;
      }
    }
    this.liveInCount = count;
  }

  /** Puts the places of the blocks that are only passed through in order. */
  private sortPassages(): void {
    const { liveIns, firstThrough, liveInCount, passedThrough, query } = this;
    let lowest = liveIns[firstThrough];
    let highest = lowest;
    for (let at = firstThrough; at < liveInCount; at++) {
      lowest = Math.min(lowest, liveIns[at]);
      highest = Math.max(highest, liveIns[at]);
    }
    let at = firstThrough;
    if (highest - lowest <= SPARSEST_SCAN * (liveInCount - firstThrough)) {
      for (let place = lowest; place <= highest; place++) {
        if (passedThrough[place] === query) liveIns[at++] = place;
      }
    } else {
      const places = liveIns.slice(firstThrough, liveInCount);
      for (const place of sortInPlace(places, (a, b) => a - b)) liveIns[at++] = place;
    }
  }

  private interleave(spans: readonly LiveSpan[]): LiveSpan[] {
    this.sortPassages();
    const all: LiveSpan[] = [];
    let next = 0;
    for (let at = this.firstThrough; at < this.liveInCount; at++) {
      const place = this.liveIns[at];
      while (next < spans.length && this.places[spans[next].block.id] < place) {
        all.push(spans[next++]);
      }
      all.push(this.passages[place]);
    }
    while (next < spans.length) all.push(spans[next++]);
    return all;
  }
}

function isLiveIn({ liveIn }: LiveSpan): boolean {
  return liveIn;
}

function groupReferences(refs: readonly Instr[], accessOf: AccessOf): OpenSpan[] {
  let spans: OpenSpan[] | undefined;
  for (let first = 0, end = 1; first < refs.length; first = end++) {
    const { block } = refs[first];
    const access = accessOf(refs[first]);
    if (access === 0) continue;
    let hasIdle = false;
    for (; end < refs.length && refs[end].block === block; end++) {
      const next = accessOf(refs[end]);
      if (next === 0) hasIdle = true;
      else if ((next & RegisterAccess.Read) === 0) break;
    }
    const run = refs.slice(first, end);
    const liveIn = (access & RegisterAccess.Read) !== 0;
    const span = { block, liveIn, liveOut: false, refs: hasIdle ? run.filter(accessOf) : run };
    // Most values have one span, and an empty array would grow to hold many.
    if (spans) spans.push(span);
    else spans = [span];
  }
  return spans ?? [];
}

export function rangeOfSpans(spans: readonly LiveSpan[], accessOf: AccessOf): LiveRange {
  const range: Point[] = [];
  let previous: Block | undefined;
  for (const { block, liveIn, liveOut, refs } of spans) {
    if (liveIn) {
      const continues = previous?.next === block && isBlockEnd(range[range.length - 1]);
      if (continues) range.pop();
      else range.push(startOf(block));
    }
    let access = 0;
    for (const instr of refs) {
      access = accessOf(instr);
      if ((access & RegisterAccess.Write) === 0) continue;
      const point = pointOf(
        instr,
        access & RegisterAccess.EarlyWrite ? Slot.EarlyClobber : Slot.Register,
      );
      if (access & RegisterAccess.Read) range.push(point);
      range.push(point);
    }
    const lastSlot = access & RegisterAccess.Write ? Slot.Dead : Slot.Register;
    range.push(liveOut ? endOf(block) : pointOf(refs[refs.length - 1], lastSlot));
    previous = block;
  }
  // A copy has no spare room, and ranges are kept.
  return range.slice();
}
