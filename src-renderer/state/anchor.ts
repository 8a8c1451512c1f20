/** Where the listing scrolls when its rows change, so that nothing jumps. */
import type { Row } from '../replay/rows.ts';
import { ROW_HEIGHT, visibleRange, type Scroll } from '../ui/scrolling.ts';

/** Rows kept between a revealed row and the edge. */
const MARGIN = 3;

export function contentHeight(count: number): number {
  return (count + MARGIN) * ROW_HEIGHT;
}

export function scrolledTo({ height }: Scroll, top: number, count: number): Scroll {
  return { height, top: Math.max(0, Math.min(top, contentHeight(count) - height)) };
}

/** Keeps the first row that survives where it was on screen. */
export function anchored(scroll: Scroll, from: readonly Row[], to: readonly Row[]): Scroll {
  const [first, end] = visibleRange(scroll, from.length);
  for (let index = first; index < end; index++) {
    const moved = to.indexOf(from[index]);
    if (moved >= 0) return scrolledTo(scroll, scroll.top + (moved - index) * ROW_HEIGHT, to.length);
  }
  return scrolledTo(scroll, scroll.top, to.length);
}

/** Stays put if any of the rows is in view; else goes the least way, or centres a distant one. */
export function revealing(scroll: Scroll, indexes: readonly number[], count: number): Scroll {
  const { top, height } = scroll;
  const inView = (index: number): boolean =>
    index * ROW_HEIGHT >= top && (index + 1) * ROW_HEIGHT <= top + height;
  if (indexes.length === 0 || indexes.some(inView)) return scroll;
  const y = indexes[0] * ROW_HEIGHT;
  const least = y < top ? y - MARGIN * ROW_HEIGHT : y + (MARGIN + 1) * ROW_HEIGHT - height;
  const wanted = Math.abs(least - top) > height / 3 ? y - height / 3 : least;
  return scrolledTo(scroll, Math.round(wanted / ROW_HEIGHT) * ROW_HEIGHT, count);
}
