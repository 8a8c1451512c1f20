/** SVG path data. Many shapes go in one path, which is painted at one go. */
import { overlaps, type Box, type DrawnEdge, type Point } from './layout/drawing.ts';

const [HEAD_LENGTH, HEAD_SPREAD, CORNER, OVERHANG] = [6, 3.5, 4, 12];

/** Whether any stretch of an edge passes through a box. */
export function crosses({ bounds, points }: DrawnEdge, box: Box): boolean {
  return (
    overlaps(bounds, box) && points.some((end, at) => at > 0 && passes(points[at - 1], end, box))
  );
}

/**
 * What can be seen of the edges in a part of the drawing. The edges of a large switch share their
 * long stretches, so once those are cut off just outside the part, most are one and the same.
 */
export function edgeLines(edges: readonly DrawnEdge[], part: Box): string {
  const stretches = new Set<string>();
  for (const { points } of edges) {
    for (let at = 1; at < points.length; at++) {
      if (passes(points[at - 1], points[at], part)) stretches.add(stretch(points, at, part));
    }
  }
  return [...stretches].join('');
}

export function arrowHeads(edges: readonly DrawnEdge[], part: Box): string {
  const heads = edges.map(({ points, closesLoop }) => {
    const end = points[points.length - 1];
    if (!passes(end, end, part)) return '';
    const tip = spell(end);
    return closesLoop
      ? `M${tip}l-${HEAD_LENGTH} -${HEAD_SPREAD}v${2 * HEAD_SPREAD}z`
      : `M${tip}l-${HEAD_SPREAD} -${HEAD_LENGTH}h${2 * HEAD_SPREAD}z`;
  });
  return [...new Set(heads)].join('');
}

export function rectangles(boxes: readonly Box[]): string {
  return boxes.map((box) => `M${spell(box)}h${box.width}v${box.height}h-${box.width}z`).join('');
}

/** For a level or upright stretch. Its corner or its head may reach in from just outside. */
function passes(from: Point, to: Point, { x, y, width, height }: Box): boolean {
  return (
    Math.max(from.x, to.x) >= x - HEAD_LENGTH &&
    Math.min(from.x, to.x) <= x + width + HEAD_LENGTH &&
    Math.max(from.y, to.y) >= y - HEAD_LENGTH &&
    Math.min(from.y, to.y) <= y + height + HEAD_LENGTH
  );
}

/** The stretch that ends at a point, and the rounded corner there. */
function stretch(points: readonly Point[], at: number, part: Box): string {
  const [from, to, next] = [points[at - 1], points[at], points.at(at + 1)];
  const start = spell(near(at === 1 ? from : toward(from, to), part));
  if (!next || !passes(to, to, part)) return `M${start}L${spell(near(to, part))}`;
  return `M${start}L${spell(toward(to, from))}Q${spell(to)} ${spell(toward(to, next))}`;
}

function near({ x, y }: Point, part: Box): Point {
  const within = (at: number, start: number, length: number): number =>
    Math.max(Math.floor(start) - OVERHANG, Math.min(at, Math.ceil(start + length) + OVERHANG));
  return { x: within(x, part.x, part.width), y: within(y, part.y, part.height) };
}

/** A little way from a corner, along one of its stretches. */
function toward(corner: Point, { x, y }: Point): Point {
  const part = (way: number): number => Math.max(-CORNER, Math.min(CORNER, way / 2));
  return { x: corner.x + part(x - corner.x), y: corner.y + part(y - corner.y) };
}

function spell({ x, y }: Point): string {
  return `${x} ${y}`;
}
