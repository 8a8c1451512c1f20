/** Shares the chart's width among its lanes. */
import type { Chart } from './chart.ts';
import { STACK_LANES } from './stack-lanes.ts';

export const PRESSURE_WIDTH = 30;
export const GAP = 7;
const [NARROWEST, ROOMY, WIDEST] = [13, 20, 44];

export interface Columns {
  readonly pitch: number;
  /** The register lanes that are drawn, in order. */
  readonly shown: readonly number[];
  /** The left edge of each group. */
  readonly waiting: number;
  readonly registers: number;
  readonly stack: number;
  readonly width: number;
}

const usable = (room: number): number => room - PRESSURE_WIDTH - 3 * GAP;

export function waitingLanesFor(room: number, registerCount: number): number {
  const least = usable(room) < (5 + registerCount + STACK_LANES) * NARROWEST ? 4 : 5;
  return Math.max(least, Math.min(10, Math.floor(usable(room) / 34) - registerCount - STACK_LANES));
}

/** When every register cannot have a lane, those that hold nothing on screen go without. */
export function columnsFor(room: number, registerCount: number, chart: Chart): Columns {
  const others = waitingLanesFor(room, registerCount) + STACK_LANES;
  const all = Array.from({ length: registerCount }, (_, lane) => lane);
  const inUse = new Set([
    ...chart.bars.flatMap(({ isAssigned, lanes }) => (isAssigned ? lanes : [])),
    ...[...chart.fixed, ...chart.vacated].map(({ lane }) => lane),
  ]);
  const fitting = Math.floor(usable(room) / ROOMY) - others;
  const shown = registerCount <= fitting ? all : all.filter((lane) => inUse.has(lane));
  const count = registerCount <= fitting ? registerCount : Math.max(fitting, shown.length);
  const pitch = Math.max(NARROWEST, Math.min(WIDEST, Math.floor(usable(room) / (others + count))));
  const waiting = PRESSURE_WIDTH + GAP;
  const registers = waiting + (others - STACK_LANES) * pitch + GAP;
  const stack = registers + count * pitch + GAP;
  const width = Math.max(room, stack + (chart.slots.length + Math.sign(chart.hiddenSlots)) * pitch);
  return { pitch, shown, waiting, registers, stack, width };
}

/** The left edge of a register's lane. */
export function laneX({ registers, shown, pitch }: Columns, lane: number): number {
  return registers + shown.indexOf(lane) * pitch;
}
