/** The picture of the graph without text, for when it is too small to read. A click zooms in. */
import { counted } from '../../ui/format.ts';
import { themed, type Patches, type Picture, type Shape } from '../picture/picture.ts';
import { loopPlates, type GraphState } from './close-up.ts';
import type { Box, DrawnNode, Point } from './layout/drawing.ts';
import type { Surroundings } from './surroundings.ts';

/** In pixels of the screen. */
const [MARK_HALO, LEAST_LOOP] = [2, 4];

/** What is the same from step to step. */
export function silhouetteOf({ part, edges, nodes, loops }: Surroundings, scale: number): Shape[] {
  const [lines, blocks] = [new Pixels(part, scale), new Pixels(part, scale)];
  for (const { points } of edges) {
    for (let at = 1; at < points.length; at++) lines.addLine(points[at - 1], points[at]);
  }
  for (const { x, y, width, height } of nodes) blocks.add(x, y, x + width, y + height);
  return [
    ...loopPlates(
      loops.filter(({ width }) => width * scale >= LEAST_LOOP),
      1 / scale,
    ),
    { boxes: lines.boxes, fill: themed('rule-strong') },
    { boxes: blocks.boxes, fill: themed('hue-7') },
  ];
}

export function afar(
  { marks, topic, selected }: GraphState,
  { part, nodes }: Surroundings,
  silhouette: readonly Shape[],
  scale: number,
  onpick: (point: Point) => void,
): Picture {
  const haloed = (some: readonly Box[], tone: string): Patches => ({
    boxes: some.map((box) => grown(box, MARK_HALO / scale)),
    fill: themed(tone),
  });
  return {
    shapes: [
      ...silhouette,
      haloed(topic ? [topic] : [...marks.keys()], 'hue-3'),
      haloed(selected ? [selected] : [], 'accent'),
    ],
    targets: [{ box: part, cursor: 'zoom-in', pick: onpick }],
    description: `${counted(nodes.length, 'block')}, too small to read`,
  };
}

/**
 * Boxes that cover whole pixels of the screen. From afar most stretches of edges are too short to see,
 * or fall on the same pixels as another, so few are left to paint.
 */
class Pixels {
  readonly boxes: Box[] = [];
  private readonly taken = new Set<number>();
  private readonly columns: number;
  private readonly rows: number;

  constructor(
    private readonly part: Box,
    private readonly scale: number,
  ) {
    this.columns = Math.ceil(part.width * scale) + 1;
    this.rows = Math.ceil(part.height * scale) + 1;
  }

  addLine(a: Point, b: Point): void {
    if ((Math.abs(a.x - b.x) + Math.abs(a.y - b.y)) * this.scale < 1) return;
    this.add(Math.min(a.x, b.x), Math.min(a.y, b.y), Math.max(a.x, b.x), Math.max(a.y, b.y));
  }

  add(left: number, top: number, right: number, bottom: number): void {
    const { part, scale, columns, rows } = this;
    const x = Math.max(0, Math.round((left - part.x) * scale));
    const y = Math.max(0, Math.round((top - part.y) * scale));
    const across = Math.min(columns - 1, Math.round((right - part.x) * scale)) - x;
    const down = Math.min(rows - 1, Math.round((bottom - part.y) * scale)) - y;
    const key = ((x * rows + y) * columns + across) * rows + down;
    if (across < 0 || down < 0 || this.taken.has(key)) return;
    this.taken.add(key);
    this.boxes.push({
      x: part.x + x / scale,
      y: part.y + y / scale,
      width: Math.max(1, across) / scale,
      height: Math.max(1, down) / scale,
    });
  }
}

function grown({ x, y, width, height }: Box, by: number): Box {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

export function nearest(nodes: readonly DrawnNode[], { x, y }: Point): DrawnNode {
  const away = (node: DrawnNode): number =>
    Math.hypot(node.x + node.width / 2 - x, node.y + node.height / 2 - y);
  return nodes.reduce((a, b) => (away(b) < away(a) ? b : a));
}
