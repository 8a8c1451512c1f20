/** What lies in a part of the graph's drawing. */
import type { Func } from '../../../src-core/model/func.ts';
import { BoxIndex } from './layout/box-index.ts';
import { overlaps, type Box, type Drawing } from './layout/drawing.ts';
import type { DrawnEdge, DrawnNode, Shape as Loop } from './layout/drawing.ts';
import { presentEdges } from './scene.ts';

export interface Surroundings {
  readonly part: Box;
  readonly loops: readonly Loop[];
  readonly nodes: readonly DrawnNode[];
  /** Those that the function has now, and whose bounds overlap the part. */
  readonly edges: readonly DrawnEdge[];
}

export class Finder {
  private readonly nodes: BoxIndex<DrawnNode>;
  private readonly edges: BoxIndex<DrawnEdge>;

  constructor(private readonly drawing: Drawing) {
    this.nodes = new BoxIndex(drawing.nodes, (node) => node);
    this.edges = new BoxIndex(drawing.edges, ({ bounds }) => bounds);
  }

  surroundings(part: Box, fn: Func): Surroundings {
    return {
      part,
      loops: this.drawing.loops.filter((loop) => overlaps(loop, part)),
      nodes: this.nodes.overlapping(part),
      edges: presentEdges({ edges: this.edges.overlapping(part) }, fn),
    };
  }
}
