/** The shapes round the live ranges: the lanes under them, and the heading that names those. */
import { ROW_HEIGHT } from '../../ui/scrolling.ts';
import type { Box } from '../graph/layout/drawing.ts';
import {
  themed,
  type Ink,
  type Lettering,
  type Outline,
  type Patches,
  type Shape,
} from '../picture/picture.ts';
import type { Chart } from './chart.ts';
import { GAP, laneX, PRESSURE_WIDTH, type Columns } from './columns.ts';
import { bar, boxOf, GONE } from './intervals.ts';

export const HEADING = 36;
const HATCH_PITCH = 6;
const COUNT: Lettering = { colour: themed('ink-soft'), family: 'mono', size: 10, align: 'end' };
const GROUP: Lettering = { colour: themed('ink-soft'), family: 'sans', size: 11 };
const LANE: Lettering = {
  colour: themed('code-physical'),
  family: 'mono',
  size: 11,
  align: 'center',
};
const TIGHT_LANE: Lettering = { ...LANE, size: 8 };
const RULED: Ink = { stroke: themed('rule-strong') };
const CALL: Ink = { ...RULED, dashes: [2, 3] };
const CLOBBER: Ink = { stroke: themed('removed'), width: 1.2 };

function patch(tone: string, x: number, y: number, width: number, height: number): Patches {
  return { boxes: [{ x, y, width, height }], fill: themed(tone) };
}

/** The origin is at the first row on screen, and `view` is all that is to be drawn, heading and all. */
export function laneShapes(chart: Chart, columns: Columns, view: Box): Shape[] {
  const { pitch, shown, registers, width } = columns;
  const inLane = ({ lane, span }: Chart['fixed'][number]): Box =>
    boxOf(laneX(columns, lane) + 3, pitch - 6, span);
  return [
    ...shown.flatMap((_, column) =>
      column % 2 ? [] : patch('panel', registers + column * pitch, view.y, pitch, view.height),
    ),
    ...chart.selectedRows.map((row) =>
      patch('accent-wash', 0, row * ROW_HEIGHT, width, ROW_HEIGHT),
    ),
    ...pressureShapes(chart.pressure),
    ...chart.fixed.map(inLane).flatMap((box) => [hatching(box), bar(box, RULED)]),
    ...chart.vacated.map((each) => bar(inLane(each), GONE)),
    ...chart.calls.flatMap((call) => callShapes(call, columns)),
  ];
}

/** A bar from the middle of each row to the middle of the next, and its count where that changes. */
function pressureShapes(pressure: readonly number[]): Shape[] {
  const scale = PRESSURE_WIDTH / Math.max(6, ...pressure);
  const bars = pressure.map((live, row) =>
    patch('accent-wash', 0, (row + 0.5) * ROW_HEIGHT, Math.round(live * scale), ROW_HEIGHT),
  );
  const counts = pressure.flatMap((live, row) =>
    live > 0 && live !== pressure[row - 1]
      ? { text: `${live}`, x: PRESSURE_WIDTH - 3, y: (row + 1.2) * ROW_HEIGHT, lettering: COUNT }
      : [],
  );
  return [...bars, ...counts];
}

function hatching(bounds: Box): Outline {
  const { x, y, width, height } = bounds;
  let path = '';
  // Each line falls from the top or the right side to the left or the bottom one.
  for (let reach = HATCH_PITCH; reach < width + height; reach += HATCH_PITCH) {
    const [across, down] = [Math.min(reach, width), Math.min(reach, height)];
    path += `M${x + across} ${y + reach - across}L${x + reach - down} ${y + down}`;
  }
  return { path, ink: RULED, bounds };
}

function callShapes({ y, clobbered }: Chart['calls'][number], columns: Columns): Outline[] {
  const { pitch, shown, waiting, stack } = columns;
  const bounds = { x: waiting, y: y - 3, width: stack - GAP - waiting, height: 6 };
  const crosses = clobbered
    .filter((lane) => shown.includes(lane))
    .map((lane) => `M${laneX(columns, lane) + pitch / 2 - 3} ${y - 3}l6 6m0 -6l-6 6`);
  return [
    { path: `M${waiting} ${y + 0.5}h${bounds.width}`, ink: CALL, bounds },
    { path: crosses.join(''), ink: CLOBBER, bounds },
  ];
}

export function headingShapes(
  { hidden }: Chart,
  columns: Columns,
  view: Box,
  laneNames: readonly string[],
  slotNames: readonly string[],
): Shape[] {
  const { pitch, shown, waiting, registers, stack, width } = columns;
  const names = laneNames.map((name) => brief(name, pitch));
  const isTight = [...names, ...slotNames].some(({ length }) => pitch < 7 * length + 3);
  const group = (text: string, x: number, down = 14): Shape => ({
    text,
    x,
    y: view.y + down,
    lettering: GROUP,
  });
  const lane = (text: string, x: number): Shape => ({
    text,
    x: x + pitch / 2,
    y: view.y + 30,
    lettering: isTight ? TIGHT_LANE : LANE,
  });
  const inUse = stack - registers > 120 ? 'registers in use here' : 'in use here';
  return [
    patch('paper', 0, view.y, width, HEADING - 1),
    patch('rule', 0, view.y + HEADING - 1, width, 1),
    ...[registers, stack].map((x) => patch('rule', x - (GAP + 1) / 2, view.y, 1, view.height)),
    group('live', 5),
    group(registers - waiting > 68 ? 'unassigned' : 'waiting', waiting + 2),
    group(hidden > 0 ? `+${hidden} more` : '', waiting + 2, 29),
    group(shown.length === names.length ? 'registers' : inUse, registers + 2),
    group('stack', stack + 2),
    ...shown.map((each) => lane(names[each], laneX(columns, each))),
    ...slotNames.map((name, column) => lane(name, stack + column * pitch)),
  ];
}

function brief(name: string, pitch: number): string {
  const short = pitch < 28 ? name.replace(/^([xyz])mm/, '$1').replace('eflags', 'fl') : name;
  return pitch < 16 ? short.replace(/^[rx](?=\d\d|[a-z]{2}$)/, '') : short;
}
