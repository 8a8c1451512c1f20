/** What occupies each physical register over the length of the function, by register unit. */
import { findMaskSites, type MaskSites } from '../../../../analysis/intervals/fixed.ts';
import { endOf, type Point } from '../../../../analysis/intervals/points.ts';
import { SegmentMap } from '../../../../analysis/intervals/segment-map.ts';
import type { SlotIndexes } from '../../../../analysis/intervals/slot-indexes.ts';
import { FIXED_INTERVALS, type LiveRange } from '../../../../analysis/intervals/tables.ts';
import type { RegisterInfo } from '../../../../machine/register-info.ts';
import type { Func } from '../../../../model/func.ts';
import {
  physRegIndex,
  physRegName,
  type PhysReg,
  type VirtReg,
} from '../../../../model/register.ts';
import { copyPartner } from '../shared/operands.ts';

/** All that can stand in the way of one physical register. */
export interface Lane {
  /** For each unit, the assigned virtual registers; a segment's tag is its register. */
  readonly assigned: readonly SegmentMap[];
  /** For each unit that the code names. */
  readonly fixed: readonly SegmentMap[];
  /** The calls that do not preserve it. */
  readonly calls: readonly MaskSites[];
}

export interface Occupant {
  readonly reg: VirtReg;
  /** The first index at which both are live. */
  readonly at: number;
}

/** The first call with one mask that a range is live across. */
export interface Crossing {
  readonly sites: MaskSites;
  readonly at: number;
}

export class Matrix {
  readonly maskSites: readonly MaskSites[];
  private readonly assigned: (SegmentMap | undefined)[] = [];
  private readonly fixed = new Map<number, SegmentMap>();
  private readonly lanes: (Lane | undefined)[] = [];
  private readonly clobberedNames = new Map<readonly PhysReg[], string[]>();
  private readonly entries = new Map<VirtReg, { register: PhysReg; range: LiveRange }>();

  constructor(
    fn: Func,
    private readonly registers: RegisterInfo,
    private readonly slots: SlotIndexes,
  ) {
    this.maskSites = findMaskSites(fn);
    for (const [unit, { range }] of fn.table(FIXED_INTERVALS).entries()) {
      const segments = new SegmentMap(slots);
      for (let at = 0; at < range.length; at += 2) segments.add(range[at], range[at + 1], 0);
      this.fixed.set(unit, segments);
    }
  }

  lane(register: PhysReg): Lane {
    return (this.lanes[physRegIndex(register)] ??= this.createLane(register));
  }

  registerOf(reg: VirtReg): PhysReg | undefined {
    return this.entries.get(reg)?.register;
  }

  add(reg: VirtReg, register: PhysReg, range: LiveRange): void {
    this.entries.set(reg, { register, range });
    for (const segments of this.lane(register).assigned) {
      for (let at = 0; at < range.length; at += 2) segments.add(range[at], range[at + 1], reg);
    }
  }

  /** Returns the register that it had, if any. */
  delete(reg: VirtReg): PhysReg | undefined {
    const entry = this.entries.get(reg);
    if (!entry) return undefined;
    this.entries.delete(reg);
    for (const segments of this.lane(entry.register).assigned) {
      for (let at = 0; at < entry.range.length; at += 2) segments.delete(entry.range[at], reg);
    }
    return entry.register;
  }

  isUnused(register: PhysReg): boolean {
    const { assigned, fixed } = this.lane(register);
    return fixed.length === 0 && assigned.every(({ isEmpty }) => isEmpty);
  }

  /** The names of the registers of an allocation order that some calls clobber. */
  clobbered(sites: MaskSites, order: readonly PhysReg[]): string {
    const known = this.clobberedNames.get(order) ?? [];
    this.clobberedNames.set(order, known);
    return (known[this.maskSites.indexOf(sites)] ??= order
      .filter((register) => this.lane(register).calls.includes(sites))
      .map(physRegName)
      .join(' '));
  }

  callsCrossed(range: LiveRange): Crossing[] {
    const { order } = this.slots;
    const crossed: Crossing[] = [];
    for (const sites of this.maskSites) {
      for (let at = 0; at < range.length; at += 2) {
        const call = sites.points.at(this.firstCallFrom(sites, order[range[at]]));
        if (call === undefined) break;
        if (order[call] >= order[range[at + 1]]) continue;
        crossed.push({ sites, at: order[call] });
        break;
      }
    }
    return crossed;
  }

  /** The place in `points` of the first call at or after an index. */
  firstCallFrom({ points }: MaskSites, index: number): number {
    const { order } = this.slots;
    let low = 0;
    let high = points.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (order[points[middle]] < index) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The first index at which the code itself keeps another value in the register. */
  fixedConflict(reg: VirtReg, range: LiveRange, register: PhysReg): number | undefined {
    const { order } = this.slots;
    for (const segments of this.lane(register).fixed) {
      for (let at = this.nextOverlap(segments, range, 0); at < range.length;) {
        const end = order[range[at + 1]];
        do {
          const start = order[segments.start] > order[range[at]] ? segments.start : range[at];
          const stop = Math.min(end, order[segments.end]);
          if (!this.isSharedValue(start, stop, reg, register)) return order[start];
        } while (segments.next(end));
        at = this.nextOverlap(segments, range, at + 2);
      }
    }
    return undefined;
  }

  /** The assigned registers that overlap a range, in order of appearance, up to a limit. */
  occupants(range: LiveRange, register: PhysReg, limit: number): Occupant[] {
    const { order } = this.slots;
    const found: Occupant[] = [];
    for (const segments of this.lane(register).assigned) {
      for (let at = this.nextOverlap(segments, range, 0); at < range.length;) {
        do {
          const reg = segments.tag as VirtReg;
          if (lists(found, reg)) continue;
          const first = Math.max(order[segments.start], order[range[at]]);
          if (found.push({ reg, at: first }) >= limit) return found;
        } while (segments.next(order[range[at + 1]]));
        at = this.nextOverlap(segments, range, at + 2);
      }
    }
    return found;
  }

  /** The place of the next segment of a range that overlaps any in the map, whose cursor is set. */
  private nextOverlap(segments: SegmentMap, range: LiveRange, from: number): number {
    const { order } = this.slots;
    let at = from;
    while (at < range.length && segments.seek(order[range[at]])) {
      const start = order[segments.start];
      if (start < order[range[at + 1]]) return at;
      while (at < range.length && order[range[at + 1]] <= start) at += 2;
    }
    return range.length;
  }

  /** After a copy between the two, and until either is written again, they hold one value. */
  private isSharedValue(start: Point, stop: number, reg: VirtReg, register: PhysReg): boolean {
    const copy = this.slots.instrAt(start);
    if (!copy || copyPartner(copy, reg) !== register) return false;
    return stop <= this.slots.at(endOf(copy.block));
  }

  private createLane(register: PhysReg): Lane {
    const units = this.registers.unitsOf(register);
    return {
      assigned: units.map((unit) => (this.assigned[unit] ??= new SegmentMap(this.slots))),
      fixed: units.flatMap((unit) => this.fixed.get(unit) ?? []),
      calls: this.maskSites.filter(({ mask }) => !this.registers.preserves(mask, register)),
    };
  }
}

function lists(occupants: readonly Occupant[], reg: VirtReg): boolean {
  for (const occupant of occupants) if (occupant.reg === reg) return true;
  return false;
}
