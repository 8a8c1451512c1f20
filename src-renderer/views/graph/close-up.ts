/** The picture of part of the graph, at a size that can be read. */
import type { PlacementState } from '../../../src-core/mir/placement-tables.ts';
import type { Func } from '../../../src-core/model/func.ts';
import type { Mark } from '../../replay/changes.ts';
import type { Flow } from '../../replay/flow.ts';
import type { Frame, Replay } from '../../replay/replay.ts';
import { counted, percent } from '../../ui/format.ts';
import { MARK_SIGNS } from '../listing/lines.ts';
import { themed, tint, type Ink, type Label, type Lettering } from '../picture/picture.ts';
import type { Picture, Plate, Shape, Target } from '../picture/picture.ts';
import { contains } from './camera.ts';
import type { Box, Drawing, DrawnEdge, DrawnNode, Shape as Loop } from './layout/drawing.ts';
import { arrowHeads, crosses, edgeLines } from './paths.ts';
import { blocksOf, sharesOf, type SceneBlock } from './scene.ts';
import type { Surroundings } from './surroundings.ts';

/** The graph at one step. */
export interface GraphState {
  readonly frame: Frame;
  readonly replay: Replay;
  readonly flow: Flow | undefined;
  readonly placement: PlacementState | undefined;
  readonly marks: ReadonlyMap<DrawnNode, Mark>;
  /** Of a step that changed no block, such as an assignment. */
  readonly topic: DrawnNode | undefined;
  readonly selected: DrawnNode | undefined;
}

const NAME: Lettering = {
  colour: themed('ink'),
  family: 'mono',
  size: 11,
  weight: 600,
  align: 'center',
};
const ABSENT_NAME: Lettering = { ...NAME, colour: themed('ink-soft'), weight: 400 };
const SHARE: Lettering = { colour: themed('ink-soft'), family: 'sans', size: 10 };
const CAPTION: Lettering = { ...SHARE, size: 10.5, align: 'center' };
const FOLD: Lettering = { colour: themed('accent'), family: 'sans', size: 10.5 };

const washed = (tone: string): Ink => ({ fill: themed(`${tone}-wash`), stroke: themed(tone) });
const PLAIN: Ink = { fill: themed('paper'), stroke: themed('rule-strong') };
const FOLDED: Ink = { fill: tint('hue-0', 14), stroke: themed('hue-0') };
const MARKED: Readonly<Record<Mark, Ink>> = {
  added: washed('added'),
  removed: washed('removed'),
  changed: washed('changed'),
  moved: washed('changed'),
};
const ABSENT_DASHES = [3, 3];
const [LOOP_TINT, FOLD_INDENT, FOLD_LETTER] = [0.07, 48, 6];

/** What lies under the blocks. Most steps leave it as it is. */
export function groundOf(
  around: Surroundings,
  drawing: Drawing,
  fn: Func,
  flow: Flow | undefined,
  selected: DrawnNode | undefined,
  onfold: (header: number) => void,
): Omit<Picture, 'description'> {
  const { loops, part } = around;
  const folds = loops.map(foldLabel);
  const shares = sharesOf(
    around.edges.filter((edge) => crosses(edge, part)),
    fn,
    flow,
  );
  return {
    shapes: [...loopPlates(loops, 1), ...folds, ...edgeShapes(shares, part, drawing, selected)],
    targets: folds.map((label, at) => foldTarget(label, () => onfold(loops[at].id))),
  };
}

export function closeUp(
  state: GraphState,
  nodes: readonly DrawnNode[],
  ground: Omit<Picture, 'description'>,
  onpick: (node: DrawnNode) => void,
): Picture {
  const blocks = blocksOf(nodes, state.frame, state.replay, state.flow, state.placement);
  const names = blocks.map((block) => nameLabel(block, state));
  return {
    shapes: [
      ...ground.shapes,
      ...blocks.flatMap((block) => blockPlates(block, state)),
      ...names,
      ...blocks.map(({ node, caption }) => centred(node, 29, caption, CAPTION)),
    ],
    targets: [...ground.targets, ...nodes.map((node) => ({ box: node, pick: () => onpick(node) }))],
    description: blocks.map(({ caption }, at) => `${names[at].text}: ${caption}`).join('; '),
  };
}

/** Each is darker than the one round it, which must come before it. */
export function loopPlates(loops: readonly Loop[], width: number): Plate[] {
  const depths = new Map<number | undefined, number>();
  return loops.map((box) => {
    const depth = (depths.get(box.loop) ?? 0) + 1;
    depths.set(box.id, depth);
    const fill = tint('hue-0', Math.round(100 * (1 - (1 - LOOP_TINT) ** depth)));
    return { box, radius: 8, ink: { fill, stroke: tint('hue-0', 45), width } };
  });
}

function foldLabel({ x, y, size }: Loop): Label {
  return { text: `▾ ${counted(size, 'block')}`, x: x + FOLD_INDENT, y: y + 14, lettering: FOLD };
}

function foldTarget({ text, x, y }: Label, pick: () => void): Target {
  const box = { x: x - 2, y: y - 12, width: text.length * FOLD_LETTER + 4, height: 16 };
  return { box, title: 'Fold this loop', pick };
}

/** A likely edge is thicker. */
function edgeShapes(
  shares: ReadonlyMap<DrawnEdge, number>,
  part: Box,
  drawing: Drawing,
  selected: DrawnNode | undefined,
): Shape[] {
  const near = [...shares.keys()];
  const arrows = (tone: string, width: number, test: (edge: DrawnEdge) => boolean): Shape[] => {
    const some = near.filter(test);
    return [
      { path: edgeLines(some, part), ink: { stroke: themed(tone), width } },
      { path: arrowHeads(some, part), ink: { fill: themed(tone) } },
    ];
  };
  const isLikely = (edge: DrawnEdge): boolean => (shares.get(edge) ?? 0) > 0.5;
  const isSelected = (id: number): boolean => !!selected && drawing.nodeOf.get(id) === selected;
  const labelled = [...shares].filter(
    ([{ from, label }, share]) =>
      share < 1 &&
      !drawing.nodeOf.get(from)?.isFolded &&
      contains(part, { x: label.x, y: label.y, width: 0, height: 0 }),
  );
  return [
    ...arrows('hue-7', 1, (edge) => !edge.closesLoop && !isLikely(edge)),
    ...arrows('ink-soft', 1.6, (edge) => !edge.closesLoop && isLikely(edge)),
    ...arrows('hue-1', 1.6, ({ closesLoop }) => closesLoop),
    ...arrows('accent', 2.2, ({ from, to }) => isSelected(from) || isSelected(to)),
    ...labelled.map(([{ label }, share]) => ({ ...label, text: percent(share), lettering: SHARE })),
  ];
}

/** Its frame, and during block placement the stripe of its chain. */
function blockPlates(block: SceneBlock, state: GraphState): Plate[] {
  const { node, hue } = block;
  const plate = { box: node, radius: 5, ink: inkOf(block, state) };
  if (hue === undefined) return [plate];
  const box = { x: node.x + 2.5, y: node.y + 3.5, width: 3, height: node.height - 7 };
  return [plate, { box, radius: 1.5, ink: { fill: themed(`hue-${hue}`) } }];
}

function inkOf({ node, exists }: SceneBlock, { marks, topic, selected }: GraphState): Ink {
  const mark = marks.get(node);
  const own = mark ? MARKED[mark] : node.isFolded ? FOLDED : PLAIN;
  const ink = exists ? own : { ...own, dashes: ABSENT_DASHES };
  if (node === selected) return { ...ink, stroke: themed('accent'), width: 2 };
  return node === topic ? { ...ink, stroke: themed('changed'), width: 1.6 } : ink;
}

function nameLabel({ node, name, exists }: SceneBlock, { marks }: GraphState): Label {
  const mark = marks.get(node);
  const sign = node.isFolded ? '▸ ' : mark ? `${MARK_SIGNS[mark]} ` : '';
  return centred(node, 15, sign + name, exists ? NAME : ABSENT_NAME);
}

function centred({ x, y, width }: Box, down: number, text: string, lettering: Lettering): Label {
  return { text, x: x + width / 2, y: y + down, lettering };
}
