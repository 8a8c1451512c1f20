/** SVG path data for the edges of a drawing. */
import type { Point } from './layout.ts';

const [HEAD_LENGTH, HEAD_SPREAD] = [7, 0.45];

/** Through an edge's points, with its corners rounded. */
export function curveThrough(points: readonly Point[]): string {
  const bends = points.slice(1, -1).map(({ x, y }, index) => {
    const next = points[index + 2];
    const share = index + 3 === points.length ? 1 : 0.5;
    return `Q${x} ${y} ${x + (next.x - x) * share} ${y + (next.y - y) * share}`;
  });
  return `M${points[0].x} ${points[0].y}${bends.join('')}`;
}

/** All in one path, which paints far faster than a marker on each edge. */
export function arrowHeads(edges: readonly { readonly points: readonly Point[] }[]): string {
  const heads = edges.map(({ points }) => {
    const [from, tip] = points.slice(-2);
    const back = Math.atan2(from.y - tip.y, from.x - tip.x);
    const corner = (angle: number): string =>
      `L${tip.x + HEAD_LENGTH * Math.cos(angle)} ${tip.y + HEAD_LENGTH * Math.sin(angle)}`;
    return `M${tip.x} ${tip.y}${corner(back - HEAD_SPREAD)}${corner(back + HEAD_SPREAD)}z`;
  });
  return heads.join('');
}
