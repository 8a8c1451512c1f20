/** Where, within one block, a physical register is first and last taken. */
import { endOf, Slot, startOf, type Point } from '../../../../analysis/intervals/points.ts';
import type { SegmentMap } from '../../../../analysis/intervals/segment-map.ts';
import type { Block } from '../../../../model/block.ts';
import type { PhysReg } from '../../../../model/register.ts';
import type { Allocation } from '../allocation.ts';
import type { Lane } from '../matrix.ts';

export class BlockInterference {
  private readonly lane: Lane;
  private readonly maps: readonly SegmentMap[];

  constructor(
    private readonly allocation: Allocation,
    readonly register: PhysReg,
  ) {
    this.lane = allocation.matrix.lane(register);
    this.maps = [...this.lane.assigned, ...this.lane.fixed];
  }

  /** The start of the block, when it is taken on entry. */
  first(block: Block): Point | undefined {
    const { matrix, slots } = this.allocation;
    const from = slots.at(startOf(block));
    let to = slots.at(endOf(block));
    let first: Point | undefined;
    for (const segments of this.maps) {
      if (!segments.first(from, to)) continue;
      first = segments.start;
      to = slots.at(first);
      if (to <= from) return startOf(block);
    }
    for (const sites of this.lane.calls) {
      const call = sites.points.at(matrix.firstCallFrom(sites, from));
      if (call !== undefined && slots.at(call) < to) to = slots.at((first = call));
    }
    return first;
  }

  /** The end of the block, when it is taken on exit. */
  last(block: Block): Point | undefined {
    const { matrix, slots } = this.allocation;
    let from = slots.at(startOf(block));
    const to = slots.at(endOf(block));
    let last: Point | undefined;
    for (const segments of this.maps) {
      if (!segments.last(from, to)) continue;
      last = segments.end;
      from = slots.at(last);
      if (from >= to) return endOf(block);
    }
    for (const sites of this.lane.calls) {
      const place = matrix.firstCallFrom(sites, to) - 1;
      if (place < 0 || slots.at(sites.points[place]) < from) continue;
      last = (sites.points[place] - Slot.Register + Slot.Dead) as Point;
      from = slots.at(last);
    }
    return last;
  }
}
