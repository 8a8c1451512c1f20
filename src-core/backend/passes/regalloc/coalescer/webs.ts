/**
 * The live ranges of registers as they are joined. Joining costs the size of the smaller range, so
 * a web of thousands of phi inputs stays cheap. Ranges only grow, which errs on the safe side.
 */
import type { Liveness } from '../../../../analysis/intervals/liveness.ts';
import { isInstrPoint, type Point } from '../../../../analysis/intervals/points.ts';
import { SegmentMap } from '../../../../analysis/intervals/segment-map.ts';
import type { SlotIndexes } from '../../../../analysis/intervals/slot-indexes.ts';
import type { Instr } from '../../../../model/instr.ts';
import type { VirtReg } from '../../../../model/register.ts';

/** The tags of segments: whether one starts at a definition, or only carries on from another. */
const DEFINED = 1;
const CONTINUED = 0;

interface Web {
  readonly reg: VirtReg;
  readonly segments: SegmentMap;
  size: number;
}

/** A definition of one register at which the other is live. */
export interface Overlap {
  readonly definition: Instr;
  readonly defined: VirtReg;
  readonly live: VirtReg;
}

export class Webs {
  private readonly webs = new Map<VirtReg, Web>();
  readonly slots: SlotIndexes;

  constructor(private readonly liveness: Liveness) {
    this.slots = liveness.slots;
  }

  /** Drops what is known of a register, so that its range is computed again. */
  forget(reg: VirtReg): void {
    this.webs.delete(reg);
  }

  /** Visits the overlaps of two registers until one is not `harmless`, and returns that one. */
  findConflict(
    a: VirtReg,
    b: VirtReg,
    harmless: (overlap: Overlap) => boolean,
  ): Overlap | undefined {
    const { slots } = this;
    const [small, large] = this.bySize(a, b);
    const [mine, theirs] = [small.segments, large.segments];
    for (let more = mine.seek(-1); more; more = mine.next(Infinity)) {
      const [from, to] = [slots.at(mine.start), slots.at(mine.end)];
      for (let hit = theirs.first(from, to); hit; hit = theirs.next(to)) {
        const start = slots.at(theirs.start);
        const first = from >= start ? this.overlapAt(small, large) : undefined;
        if (first && !harmless(first)) return first;
        const second = start >= from ? this.overlapAt(large, small) : undefined;
        if (second && !harmless(second)) return second;
      }
    }
    return undefined;
  }

  /** Call it before the code changes. */
  merge(survivor: VirtReg, absorbed: VirtReg): void {
    const [small, large] = this.bySize(survivor, absorbed);
    const { segments } = small;
    for (let more = segments.seek(-1); more; more = segments.next(Infinity)) {
      this.cover(large, segments.start, segments.end, segments.tag);
    }
    this.webs.delete(absorbed);
    this.webs.set(survivor, { reg: survivor, segments: large.segments, size: large.size });
  }

  private overlapAt({ reg, segments }: Web, other: Web): Overlap | undefined {
    const definition = segments.tag === DEFINED ? this.slots.instrAt(segments.start) : undefined;
    return definition?.attached ? { definition, defined: reg, live: other.reg } : undefined;
  }

  /** Adds the parts of a segment that the web does not cover yet. */
  private cover(web: Web, start: Point, end: Point, tag: number): void {
    const { slots } = this;
    const { segments } = web;
    for (let from = start; slots.at(from) < slots.at(end);) {
      const blocked = segments.first(slots.at(from), slots.at(end));
      const [to, resume] = blocked ? [segments.start, segments.end] : [end, end];
      if (slots.at(from) < slots.at(to)) {
        segments.add(from, to, from === start ? tag : CONTINUED);
        web.size++;
      }
      from = resume;
    }
  }

  private bySize(a: VirtReg, b: VirtReg): [Web, Web] {
    const [first, second] = [this.webOf(a), this.webOf(b)];
    return first.size <= second.size ? [first, second] : [second, first];
  }

  private webOf(reg: VirtReg): Web {
    let web = this.webs.get(reg);
    if (!web) {
      const range = this.liveness.rangeOf(reg);
      web = { reg, segments: new SegmentMap(this.slots), size: range.length / 2 };
      for (let at = 0; at < range.length; at += 2) {
        web.segments.add(range[at], range[at + 1], isInstrPoint(range[at]) ? DEFINED : CONTINUED);
      }
      this.webs.set(reg, web);
    }
    return web;
  }
}
