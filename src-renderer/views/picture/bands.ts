/**
 * Finds what must be painted again. Most steps change a few lines or blocks, and a canvas keeps its
 * pixels, so it is cut into level bands, each with the shapes that reach into it. A band whose shapes
 * equal those of last time is left alone.
 */
import type { Box } from '../graph/layout/drawing.ts';
import type { Ink, Shape } from './picture.ts';

/** In sizes of the font, how far letters reach above and below their baseline. */
const [ASCENT, DESCENT] = [1.05, 0.4];

/** Each run is painted by itself, so it takes in this many bands rather than break off. */
const BRIDGED = 2;

type Run = [first: number, end: number];

export class Bands {
  private readonly bands: Shape[][];

  /** The first band starts at `top`. */
  constructor(
    private readonly shapes: readonly Shape[],
    private readonly top: number,
    private readonly height: number,
    count: number,
  ) {
    this.bands = Array.from({ length: count }, () => []);
    for (const shape of shapes) {
      const [first, end] = this.reachOf(shape);
      for (let band = first; band < end; band++) this.bands[band].push(shape);
    }
  }

  /** The runs of bands that differ from those of another picture, which is cut in the same way. */
  changesFrom({ bands }: Bands): Run[] {
    const runs: Run[] = [];
    this.bands.forEach((shapes, at) => {
      if (areEqual(shapes, bands[at], isSameShape)) return;
      const last = runs.at(-1);
      if (last && at - last[1] <= BRIDGED) last[1] = at + 1;
      else runs.push([at, at + 1]);
    });
    return runs;
  }

  /** Those that reach into a run of bands, in their order. */
  shapesIn(first: number, end: number): Shape[] {
    return this.shapes.filter((shape) => {
      const [from, to] = this.reachOf(shape);
      return from < end && to > first;
    });
  }

  private reachOf(shape: Shape): Run {
    const [top, bottom] = extentOf(shape);
    const first = Math.max(0, Math.floor((top - this.top) / this.height));
    return [first, Math.min(this.bands.length, Math.ceil((bottom - this.top) / this.height))];
  }
}

function extentOf(shape: Shape): [top: number, bottom: number] {
  if ('text' in shape) {
    const { size, isTurned } = shape.lettering;
    if (isTurned) return [shape.y - size, shape.y + size * shape.text.length];
    return [shape.y - ASCENT * size, shape.y + DESCENT * size];
  }
  const box =
    'boxes' in shape
      ? shape.boxes.length === 1 && shape.boxes[0]
      : 'box' in shape
        ? shape.box
        : shape.bounds;
  const edge = 'ink' in shape ? (shape.ink.width ?? 1) / 2 : 0;
  return box ? [box.y - edge, box.y + box.height + edge] : [-Infinity, Infinity];
}

function isSameShape(a: Shape, b: Shape): boolean {
  if (a === b) return true;
  if ('text' in a)
    return (
      'text' in b && a.text === b.text && a.x === b.x && a.y === b.y && a.lettering === b.lettering
    );
  if ('boxes' in a)
    return 'boxes' in b && a.fill === b.fill && areEqual(a.boxes, b.boxes, isSameBox);
  if ('path' in a) return 'path' in b && a.path === b.path && isSameInk(a.ink, b.ink);
  return 'box' in b && isSameBox(a.box, b.box) && a.radius === b.radius && isSameInk(a.ink, b.ink);
}

function isSameBox(a: Box, b: Box): boolean {
  return a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;
}

function isSameInk(a: Ink, b: Ink): boolean {
  return a.fill === b.fill && a.stroke === b.stroke && a.width === b.width && a.dashes === b.dashes;
}

function areEqual<Item>(
  a: readonly Item[],
  b: readonly Item[],
  isSame: (a: Item, b: Item) => boolean,
): boolean {
  return a === b || (a.length === b.length && a.every((item, at) => isSame(item, b[at])));
}
