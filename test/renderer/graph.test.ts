import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { placementState } from '../../src-core/mir/placement-tables.ts';
import type { Replay } from '../../src-renderer/replay/replay.ts';
import { contains, framing, seen } from '../../src-renderer/views/graph/camera.ts';
import { boundsOf, overlaps } from '../../src-renderer/views/graph/layout/drawing.ts';
import { layOut } from '../../src-renderer/views/graph/layout/index.ts';
import { PassDrawings } from '../../src-renderer/views/graph/pass-graph.ts';
import { flowOf } from '../../src-renderer/replay/flow.ts';
import { crosses, edgeLines } from '../../src-renderer/views/graph/paths.ts';
import * as scene from '../../src-renderer/views/graph/scene.ts';
import { branchyModule } from '../support/branchy.ts';
import { allSteps, firstOfKind, load, recorded, replayOf } from './support.ts';

type Edge = readonly [number, number];
const NONE: number[] = [];

function drawingOf(count: number, edges: readonly Edge[], folded: number[] = []) {
  const nodes = Array.from({ length: count }, (_, id) => ({ id, width: 128 }));
  return layOut({ nodes, nodeHeight: 36, edges, folded: new Set(folded) });
}

const shrunk = ({ x, y, width, height }) => ({
  x: x + 1,
  y: y + 1,
  width: width - 2,
  height: height - 2,
});

/** With irreducible cycles, unreachable nodes and switches among them. */
const graphs = fc.integer({ min: 1, max: 24 }).chain((count) => {
  const node = fc.nat(count - 1);
  const edges = fc.uniqueArray(fc.tuple(node, node), {
    selector: String,
    maxLength: 2 * count,
    size: 'max',
  });
  return fc.tuple(fc.constant(count), edges, fc.array(node, { maxLength: 2 }));
});

describe('a layout', () => {
  it('joins the ends of each edge, and lets nothing cross a node', () => {
    const sound = fc.property(graphs, ([count, edges, folded]) => {
      const drawing = drawingOf(count, edges, folded);
      const { nodes, nodeOf } = drawing;
      const whole = { x: 0, y: 0, ...drawing };
      expect(nodeOf.size).toBe(count);
      for (const node of nodes) {
        expect(nodes.filter((other) => overlaps(node, other))).toEqual([node]);
      }
      const hidden = ([from, to]: Edge) =>
        nodeOf.get(from)!.isFolded && nodeOf.get(from) === nodeOf.get(to);
      expect(drawing.edges.map(({ from, to }) => [from, to])).toEqual(
        edges.filter((edge) => !hidden(edge)),
      );
      for (const { from, to, points, bounds } of drawing.edges) {
        expect(contains(whole, bounds)).toBe(true);
        expect(contains(nodeOf.get(from)!, boundsOf([points[0]]))).toBe(true);
        expect(contains(nodeOf.get(to)!, boundsOf([points.at(-1)!]))).toBe(true);
        for (const [at, point] of points.slice(1).entries()) {
          const stretch = boundsOf([points[at], point]);
          expect(Math.min(stretch.width, stretch.height)).toBe(0);
          expect(nodes.filter((node) => overlaps(shrunk(node), stretch))).toEqual([]);
        }
      }
    });
    fc.assert(sound, { seed: 1, numRuns: 300 });
  });

  it('frames exactly the nodes of each loop, and sends only back edges up', () => {
    const framed = fc.property(graphs, ([count, edges, folded]) => {
      const { loops, nodes, nodeOf, edges: drawn } = drawingOf(count, edges, folded);
      for (const loop of loops) {
        const inside = nodes.filter((node) => overlaps(loop, node));
        expect(inside.every((node) => contains(loop, node))).toBe(true);
        expect(inside.reduce((total, { size }) => total + size, 0)).toBe(loop.size);
      }
      for (const { from, to, closesLoop } of drawn) {
        expect(nodeOf.get(to)!.y <= nodeOf.get(from)!.y).toBe(closesLoop);
      }
    });
    fc.assert(framed, { seed: 2, numRuns: 300 });
  });

  it('nests loops, puts what follows a loop below it, and folds a loop with all inside it', () => {
    // prettier-ignore
    const edges: Edge[] = [[0, 1], [1, 5], [1, 2], [2, 3], [3, 2], [3, 4], [4, 1]];
    const { loops, nodeOf } = drawingOf(6, edges);
    expect(loops).toMatchObject([
      { id: 1, size: 4, loop: undefined },
      { id: 2, size: 2, loop: 1 },
    ]);
    expect(nodeOf.get(5)!.y).toBeGreaterThan(loops[0].y + loops[0].height);
    expect(drawingOf(6, edges, [1]).nodes.map(({ size }) => size)).toEqual([1, 4, 1]);
  });

  it('draws a loop of one block back into that block', () => {
    const { loops, nodes, edges } = drawingOf(1, [[0, 0]]);
    expect(edges[0].points.at(-1)).toEqual({ x: nodes[0].x, y: nodes[0].y + 18 });
    expect(contains(loops[0], edges[0].bounds)).toBe(true);
  });

  it('puts each case of a switch over its own blocks', () => {
    const cases = Array.from({ length: 20 }, (_, at) => 2 + 3 * at);
    const edges = cases.flatMap((id): Edge[] => [
      [0, id],
      [id, id + 1],
      [id, id + 2],
      [id + 1, 1],
      [id + 2, 1],
    ]);
    const { nodeOf } = drawingOf(62, edges);
    for (const id of cases) expect(nodeOf.get(id)!.x).toBe(nodeOf.get(id + 1)!.x);
  });

  it('takes a long chain and a deep nest', () => {
    const chain = (count: number) =>
      Array.from({ length: count - 1 }, (_, id): Edge => [id, id + 1]);
    expect(drawingOf(30_000, chain(30_000)).edges).toHaveLength(29_999);
    const latches = Array.from({ length: 1000 }, (_, id): Edge => [1999 - id, id]);
    expect(drawingOf(2000, [...chain(2000), ...latches]).loops).toHaveLength(1000);
  });
});

it('draws of a long edge only what is in a part, and a stretch that edges share only once', () => {
  const cases = Array.from({ length: 40 }, (_, at) => at + 1);
  const { edges, width, height } = drawingOf(
    41,
    cases.flatMap((id): Edge[] => [
      [0, id],
      [id, 0],
    ]),
  );
  const whole = edgeLines(edges, { x: 0, y: 0, width, height });
  for (const { points } of edges)
    expect(whole).toContain(`L${points.at(-1)!.x} ${points.at(-1)!.y}`);

  const part = { x: width / 2, y: 0, width: 200, height };
  const stretches = edgeLines(edges, part).split('M').slice(1);
  expect(stretches.length).toBeGreaterThan(2);
  expect(stretches.length).toBeLessThan(edges.filter((edge) => crosses(edge, part)).length);
  for (const [, x] of stretches.join('M').matchAll(/([\d.]+) [\d.]+/g))
    expect(Math.abs(Number(x) - part.x - 100)).toBeLessThan(115);
});

describe('the graph of a large function', () => {
  const ROOM = { width: 300, height: 420 };

  function pictures(replay: Replay, steps: number[]) {
    const drawings = new PassDrawings(replay);
    return steps.map((step) => {
      const frame = replay.frameAt(step);
      const drawing = drawings.at(step, NONE);
      const camera = framing(scene.focusOf(frame, replay, drawing), drawing, ROOM, 0.8);
      const blocks = frame.fn.blocks();
      const changed = [...frame.changes.instrs.keys()].filter(({ attached }) => attached);
      const hidden = [...changed.map(({ block }) => block), ...frame.changes.blocks.keys()].filter(
        ({ id }) => !contains(seen(camera, ROOM), shrunk(drawing.nodeOf.get(id)!)),
      );
      expect(hidden.length, `changed blocks out of view at step ${step}`).toBe(0);
      expect(blocks.filter(({ id }) => !drawing.nodeOf.has(id)).length).toBe(0);
      expect(scene.presentEdges(drawing, frame.fn).length).toBe(
        blocks.flatMap(({ successors }) => successors).length,
      );
      return { step, camera, drawing };
    });
  }

  it('is whole, depends only on the step, and has what the step changed in view', async () => {
    const replay = await load(
      await recorded({ path: 'branchy.ll', text: branchyModule(12) }),
      'branchy',
    );
    expect(replay.visit(0, (fn) => fn.blocks().length)).toBeGreaterThan(100);
    const forward = pictures(replay, allSteps(replay));
    const backward = pictures(replay, allSteps(replay).reverse()).reverse();
    expect(backward.map(({ camera }) => camera)).toEqual(forward.map(({ camera }) => camera));
    for (const { firstStep, lastStep } of replay.timeline.passes) {
      const own = forward.slice(firstStep, lastStep + 1);
      expect(new Set(own.map(({ drawing }) => drawing)).size).toBeLessThanOrEqual(1);
      expect(backward[lastStep].drawing).toEqual(forward[lastStep].drawing);
    }
  });
});

it('shows a duplication in its chains, and the block that it removes', async () => {
  const replay = await replayOf('tail-duplication');
  const first = firstOfKind(replay, 'tail-duplicate');
  const { nodes } = replay.visit(first, () => new PassDrawings(replay).at(first, NONE));
  const captionsAt = (step: number) => {
    const frame = replay.frameAt(step);
    return scene
      .blocksOf(nodes, frame, replay, flowOf(frame.fn), placementState(frame.fn))
      .map(({ caption }) => caption)
      .join();
  };
  expect(captionsAt(first)).toMatch(/placed 1/);
  expect(captionsAt(first)).not.toMatch(/removed/);
  expect(captionsAt(replay.lastStep)).toMatch(/removed/);
  expect(captionsAt(replay.lastStep)).toMatch(/depth 2/);
});
