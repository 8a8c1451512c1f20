/** Lays out a directed graph from the top down. It is slow, so it runs in a worker. */
import { Graph, layout } from '@dagrejs/dagre';

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Sketch {
  readonly nodes: readonly {
    readonly id: number;
    readonly width: number;
    readonly height: number;
  }[];
  readonly edges: readonly (readonly [from: number, to: number])[];
}

export interface Drawing {
  readonly left: number;
  readonly width: number;
  readonly height: number;
  /** By their centres. */
  readonly nodes: readonly (Sketch['nodes'][number] & Point)[];
  readonly edges: readonly {
    readonly from: number;
    readonly to: number;
    readonly points: Point[];
  }[];
}

const MARGIN = 18;

export function layOut({ nodes, edges }: Sketch): Drawing {
  const graph = new Graph();
  graph.setGraph({ nodesep: 22, ranksep: 34, edgesep: 32, marginy: MARGIN });
  for (const { id, width, height } of nodes) graph.setNode(`${id}`, { width, height });
  for (const [from, to] of edges) graph.setEdge(`${from}`, `${to}`, {});
  layout(graph);
  const placed = nodes.map((node) => ({ ...node, ...centreOf(graph.node(`${node.id}`)) }));
  const routed = edges.map(([from, to]) => ({
    from,
    to,
    points: graph.edge(`${from}`, `${to}`).points as Point[],
  }));
  // Dagre measures the nodes only, and edges go round them.
  const xs = [
    ...placed.flatMap(({ x, width }) => [x - width / 2, x + width / 2]),
    ...routed.flatMap(({ points }) => points.map(({ x }) => x)),
  ];
  const left = Math.min(0, ...xs) - MARGIN;
  const width = Math.max(0, ...xs) + MARGIN - left;
  return { left, width, height: graph.graph().height ?? 0, nodes: placed, edges: routed };
}

function centreOf({ x, y }: Point): Point {
  return { x, y };
}
