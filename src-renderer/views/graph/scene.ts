/** What a drawing of the graph shows at one step: which blocks and edges exist, and their figures. */
import { edgeProbabilities } from '../../../src-core/analysis/branch-probability.ts';
import type { PlacementState } from '../../../src-core/mir/placement-tables.ts';
import type { Block, BlockId } from '../../../src-core/model/block.ts';
import type { Func } from '../../../src-core/model/func.ts';
import type { SubjectRef } from '../../../src-core/timeline/step.ts';
import type { Mark } from '../../replay/changes.ts';
import type { Flow } from '../../replay/flow.ts';
import type { Frame, Replay } from '../../replay/replay.ts';
import { blockKey } from '../../replay/subjects.ts';
import { counted, rounded } from '../../ui/format.ts';
import { chainMarks } from './chains.ts';
import { boundsOf, type Box, type Drawing } from './layout/drawing.ts';
import type { DrawnEdge, DrawnNode } from './layout/drawing.ts';

export interface SceneBlock {
  readonly node: DrawnNode;
  readonly name: string;
  readonly caption: string;
  readonly exists: boolean;
  /** Of its chain, during block placement. */
  readonly hue: number | undefined;
}

const LONGEST_NAME = 15;
/** How far back to look for a place to show, from a step that is about no block. */
const STEPS_SEARCHED = 200;

/** The nodes that the step changed. A folded loop counts as changed when anything in it is. */
export function marksOf({ changes }: Frame, { nodeOf }: Drawing): Map<DrawnNode, Mark> {
  const marks = new Map<DrawnNode, Mark>();
  const put = ({ id }: Block, mark: Mark): void => {
    const node = nodeOf.get(id);
    if (node) marks.set(node, node.isFolded ? 'changed' : mark);
  };
  for (const instr of changes.instrs.keys()) if (instr.attached) put(instr.block, 'changed');
  for (const { block } of changes.departures.values()) put(block, 'changed');
  for (const [block, mark] of changes.blocks) put(block, mark);
  return marks;
}

/** The node of a block or of an instruction, or that of a register's first definition. */
export function nodeShowing(
  subject: SubjectRef,
  fn: Func,
  { nodeOf }: Drawing,
): DrawnNode | undefined {
  if (subject.kind === 'block') return nodeOf.get(subject.id);
  const instrs = subject.kind === 'instr' ? [fn.allInstrs.at(subject.id)] : fn.defs(subject.id);
  // Definitions are in no lasting order.
  const ids = instrs.flatMap((instr) => (instr?.attached ? instr.block.id : []));
  return nodeOf.get(Math.min(...ids));
}

/** The node that a step is about, or failing that, a step shortly before it. */
function topicNode(
  { step, fn }: Frame,
  { timeline }: Replay,
  drawing: Drawing,
): DrawnNode | undefined {
  for (let at = step.number; at > Math.max(0, step.number - STEPS_SEARCHED); at--) {
    for (const subject of timeline.subjects(at)) {
      const node = nodeShowing(subject, fn, drawing);
      if (node) return node;
    }
  }
  return undefined;
}

/** What must be in view: the nodes that the step changed, or else the one that it is about. */
export function focusOf(frame: Frame, replay: Replay, drawing: Drawing): Box {
  const changed = [...marksOf(frame, drawing).keys()];
  if (changed.length > 0) return boundsOf(changed);
  const entry = drawing.nodeOf.get(frame.fn.firstBlock?.id ?? 0);
  return boundsOf([topicNode(frame, replay, drawing) ?? entry ?? { x: 0, y: 0 }]);
}

export function blocksOf(
  nodes: readonly DrawnNode[],
  { fn, step }: Frame,
  replay: Replay,
  flow: Flow | undefined,
  placement: PlacementState | undefined,
): SceneBlock[] {
  const chains = placement && chainMarks(placement, new Set(nodes.map(({ id }) => id)));
  return nodes.map((node) => {
    const block = fn.block(node.id as BlockId);
    const name = nameOf(block, replay);
    if (!block.attached || !flow) {
      const absence = replay.index.madeAt(blockKey(block.id)) > step.number ? 'not yet' : 'removed';
      const caption = node.isFolded ? counted(node.size, 'block') : absence;
      return { node, name, caption, exists: node.isFolded, hue: undefined };
    }
    const [depth, chain] = [flow.loops.depthOf(block), chains?.get(block.id)];
    const standing = node.isFolded
      ? counted(node.size, 'block')
      : (chain?.caption ?? (depth > 0 ? `depth ${depth}` : []));
    const caption = [`×${rounded(flow.frequencies[block.id], 2)}`, standing].flat().join(' · ');
    return { node, name, caption, exists: true, hue: chain?.hue };
  });
}

function nameOf({ id, detail }: Block, { speller }: Replay): string {
  const name = speller.block(id).replace(/^%/, '');
  if (!speller.fn.has('machine')) {
    return name.length > LONGEST_NAME ? `…${name.slice(1 - LONGEST_NAME)}` : name;
  }
  const whole = [name, detail.name ?? []].flat().join('.');
  return whole.length > LONGEST_NAME ? `${whole.slice(0, LONGEST_NAME - 1)}…` : whole;
}

/** The drawing has every edge of the pass. These are the ones that the function has now. */
export function presentEdges({ edges }: Pick<Drawing, 'edges'>, fn: Func): DrawnEdge[] {
  return edges.filter(({ from, to }) => {
    const { attached, successors } = fn.block(from as BlockId);
    return attached && successors.includes(fn.block(to as BlockId));
  });
}

/** The probability that each edge is taken. */
export function sharesOf(
  edges: readonly DrawnEdge[],
  fn: Func,
  flow: Flow | undefined,
): Map<DrawnEdge, number> {
  const bySource = new Map<Block, number[]>();
  const shareOf = ({ from, to }: DrawnEdge): number => {
    const source = fn.block(from as BlockId);
    const shares = bySource.get(source) ?? edgeProbabilities(fn, source, flow?.module);
    bySource.set(source, shares);
    return shares[source.successors.indexOf(fn.block(to as BlockId))];
  };
  return new Map(edges.map((edge) => [edge, shareOf(edge)]));
}
