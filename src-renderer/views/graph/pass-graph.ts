/** Every block and edge that a pass ever has, so that one layout serves all of its steps. */
import type { BlockId } from '../../../src-core/model/block.ts';
import type { PassRun } from '../../../src-core/timeline/step.ts';
import type { Replay } from '../../replay/replay.ts';

/** The successors of each block. It comes out the same at every step of the pass. */
export type PassGraph = ReadonlyMap<BlockId, readonly BlockId[]>;

const graphs = new WeakMap<PassRun, PassGraph>();
const reversals = new WeakMap<PassGraph, PassGraph>();

/** The timeline must be at a step of the pass. */
export function passGraph(replay: Replay, pass: PassRun | undefined): PassGraph {
  const graph = (pass && graphs.get(pass)) ?? gather(replay, pass);
  if (pass) graphs.set(pass, graph);
  return graph;
}

function gather({ timeline, index }: Replay, pass: PassRun | undefined): PassGraph {
  const graph = new Map<BlockId, BlockId[]>();
  const add = (id: BlockId, successors: readonly { id: BlockId }[]): unknown =>
    graph.set(id, [...(graph.get(id) ?? []), ...successors.map((block) => block.id)]);
  for (const { id, successors } of timeline.fn.blocks()) add(id, successors);
  const steps = index.graphSteps.filter(
    (step) => pass && pass.firstStep <= step && step <= pass.lastStep,
  );
  for (const edit of steps.flatMap((step) => timeline.edits(step))) {
    if (edit.kind === 'place-block') add(edit.block.id, []);
    if (edit.kind === 'set-edges')
      add(edit.block.id, [...edit.from.successors, ...edit.to.successors]);
  }
  const ascending = (ids: Iterable<BlockId>): BlockId[] => [...new Set(ids)].sort((a, b) => a - b);
  return new Map(ascending(graph.keys()).map((id) => [id, ascending(graph.get(id) ?? [])]));
}

/** How many neighbours one block may bring in, so that a huge switch does not take every place. */
const FAN_LIMIT = 4;

/** Up to `limit` blocks, the nearest to `centre` first, along edges either way. */
export function neighbourhood(graph: PassGraph, centre: BlockId, limit: number): Set<BlockId> {
  if (graph.size <= limit) return new Set(graph.keys());
  const predecessors = reversals.get(graph) ?? reversed(graph);
  reversals.set(graph, predecessors);
  const near = new Set([centre]);
  for (const id of near) {
    for (const others of [graph.get(id) ?? [], predecessors.get(id) ?? []]) {
      for (const other of others.slice(0, FAN_LIMIT)) if (near.size < limit) near.add(other);
    }
  }
  return near;
}

function reversed(graph: PassGraph): PassGraph {
  const predecessors = new Map<BlockId, BlockId[]>([...graph.keys()].map((id) => [id, []]));
  for (const [id, successors] of graph) for (const to of successors) predecessors.get(to)?.push(id);
  return predecessors;
}
