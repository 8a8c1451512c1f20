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

export function layOut({ nodes, edges }: Sketch): Drawing {
  const graph = new Graph();
  graph.setGraph({ nodesep: 22, ranksep: 34, edgesep: 12, marginx: 24, marginy: 16 });
  for (const { id, width, height } of nodes) graph.setNode(`${id}`, { width, height });
  for (const [from, to] of edges) graph.setEdge(`${from}`, `${to}`, {});
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    nodes: nodes.map((node) => {
      const { x, y } = graph.node(`${node.id}`);
      return { ...node, x, y };
    }),
    edges: edges.map(([from, to]) => ({ from, to, points: graph.edge(`${from}`, `${to}`).points })),
  };
}
