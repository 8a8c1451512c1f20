/** Chooses the stack slots that get a lane, of those that are live on screen. */
import { SPILL_SLOTS, type LiveRange } from '../../../src-core/analysis/intervals/tables.ts';
import { Instr } from '../../../src-core/model/instr.ts';
import type { VirtReg } from '../../../src-core/model/register.ts';
import type { Frame } from '../../replay/replay.ts';
import type { Row } from '../../replay/rows.ts';
import { spillSlotOf, storesToSlot } from '../../replay/stack-slots.ts';
import { regKey, type SubjectKey } from '../../replay/subjects.ts';
import { middleOf, type Axis, type Dot, type Shape } from './axis.ts';

export interface SlotBar extends Shape {
  /** Of the frame object. */
  readonly index: number;
  /** The head of the split family that spills to it. */
  readonly owner: VirtReg | undefined;
}

export interface StackRequest {
  readonly frame: Frame;
  /** The rows on screen. */
  readonly rows: readonly Row[];
  readonly slotRanges: ReadonlyMap<number, LiveRange>;
  /** The selection and its kin. They get a lane before others do. */
  readonly favoured: ReadonlySet<SubjectKey> | undefined;
}

/** Room that is kept for stack slots, so that the first spill moves nothing. */
export const STACK_LANES = 3;

/** A slot that is used on screen always has a lane. Those that only pass by share what is left. */
export function layOutStack(
  { frame, rows, slotRanges, favoured }: StackRequest,
  axis: Axis,
): { slots: SlotBar[]; hiddenSlots: number } {
  const { fn, changes } = frame;
  const spilled = fn.table(SPILL_SLOTS).entries();
  const owners = new Map(spilled.map(([reg, index]) => [index, reg as VirtReg]));
  const changed = new Set([...changes.instrs.keys()].map((instr) => spillSlotOf(instr, fn)));
  const dots = dotsBySlot(rows, frame);
  const live = [...slotRanges].flatMap(([index, range]): SlotBar[] => {
    const spans = axis.spansOf(range);
    const [owner, isActive] = [owners.get(index), changed.has(index)];
    return spans.length > 0 ? [{ index, owner, spans, dots: dots.get(index) ?? [], isActive }] : [];
  });
  const isWanted = ({ dots, isActive, owner }: SlotBar): boolean =>
    dots.length > 0 || isActive || (owner !== undefined && !!favoured?.has(regKey(owner)));
  const byIndex = (a: SlotBar, b: SlotBar): number => a.index - b.index;
  const wanted = live.filter(isWanted);
  const passing = live.filter((slot) => !isWanted(slot)).sort(byIndex);
  // When some go without, their count takes a lane.
  const room = live.length > STACK_LANES ? STACK_LANES - 1 : STACK_LANES;
  const slots = [...wanted, ...passing.slice(0, Math.max(0, room - wanted.length))];
  return { slots: slots.sort(byIndex), hiddenSlots: live.length - slots.length };
}

function dotsBySlot(rows: readonly Row[], { fn }: Frame): Map<number, Dot[]> {
  const dots = new Map<number, Dot[]>();
  rows.forEach((row, position) => {
    const index = row instanceof Instr ? spillSlotOf(row, fn) : undefined;
    if (!(row instanceof Instr) || index === undefined) return;
    const dot = { y: middleOf(position), writes: storesToSlot(row) };
    dots.set(index, [...(dots.get(index) ?? []), dot]);
  });
  return dots;
}
