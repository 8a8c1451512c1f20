/** SVG path data for the chart. Many marks go into one element, which keeps a step cheap to paint. */
import { ROW_HEIGHT } from '../../ui/scrolling.ts';
import type { Dot, Shape, Span } from './axis.ts';

export function box(x: number, width: number, [top, bottom]: Span): string {
  const height = Math.max(2, bottom - top);
  const radius = Math.min(3, height / 2);
  const [across, down] = [width - 2 * radius, height - 2 * radius];
  const corner = (dx: number, dy: number): string =>
    `a${radius} ${radius} 0 0 1 ${dx * radius} ${dy * radius}`;
  const right = `h${across}${corner(1, 1)}v${down}${corner(-1, 1)}`;
  return `M${x + radius} ${top}${right}h${-across}${corner(-1, -1)}v${-down}${corner(1, -1)}z`;
}

/** The dots that write, or those that read. */
export function circles(x: number, dots: readonly Dot[], writes: boolean, radius = 2.6): string {
  const half = (way: number): string => `a${radius} ${radius} 0 1 0 ${2 * radius * way} 0`;
  const chosen = dots.filter((dot) => dot.writes === writes);
  return chosen.map(({ y }) => `M${x - radius} ${y}${half(1)}${half(-1)}`).join('');
}

export function cross(x: number, y: number): string {
  return `M${x - 3} ${y - 3}l6 6m0 -6l-6 6`;
}

/** A bar for each row, from the middle of that row to the middle of the next. */
export function histogram(values: readonly number[], scale: number): string {
  const outline = values.map((value) => `H${value * scale}v${ROW_HEIGHT}`).join('');
  return `M0 ${ROW_HEIGHT / 2}${outline}H0z`;
}

/** The heading may cover this much of the first row. */
const HIDDEN_TOP = 12;

/** The top of the first stretch of a bar that is long enough for its name and has no dot on it. */
export function placeLabel({ spans, dots }: Shape, length: number): number | undefined {
  for (const [start, end] of spans) {
    let top = start < 0 ? HIDDEN_TOP : start;
    for (const y of [...dots.map((dot) => dot.y).filter((y) => top < y && y < end), end]) {
      if (y - top >= length) return top;
      top = y;
    }
  }
  return undefined;
}
