/** The part of a timeline that is on screen. Step N takes up the stretch from N to N + 1. */

export interface Viewport {
  readonly start: number;
  readonly end: number;
}

const NARROWEST = 3;

export function wholeTimeline(lastStep: number): Viewport {
  return { start: 0, end: lastStep + 1 };
}

export function fitted(start: number, span: number, lastStep: number): Viewport {
  const width = Math.min(lastStep + 1, Math.max(NARROWEST, span));
  const left = Math.max(0, Math.min(lastStep + 1 - width, start));
  return { start: left, end: left + width };
}

/** `around` stays where it is on screen. A factor above 1 zooms in. */
export function zoomed(view: Viewport, factor: number, around: number, lastStep: number): Viewport {
  const span = Math.max(NARROWEST, (view.end - view.start) / factor);
  const share = (around - view.start) / (view.end - view.start);
  return fitted(around - share * span, span, lastStep);
}

/** The same viewport if it shows the step, or else one of its size around the step. */
export function revealing(view: Viewport, step: number, lastStep: number): Viewport {
  if (view.start <= step + 0.5 && step + 0.5 <= view.end) return view;
  const span = view.end - view.start;
  return fitted(step + 0.5 - span / 2, span, lastStep);
}

export function xOf({ start, end }: Viewport, position: number, width: number): number {
  return ((position - start) / (end - start)) * width;
}

export function positionAt({ start, end }: Viewport, x: number, width: number): number {
  return start + (x / width) * (end - start);
}

export function stepAt(view: Viewport, x: number, width: number, lastStep: number): number {
  return Math.max(0, Math.min(lastStep, Math.floor(positionAt(view, x, width))));
}
