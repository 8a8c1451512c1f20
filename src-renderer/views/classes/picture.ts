/** The picture of some register classes, each above those that it covers. */
import type { RegisterClass } from '../../../src-core/machine/register-info.ts';
import { counted } from '../../ui/format.ts';
import type { Drawing } from '../graph/layout/drawing.ts';
import { arrowHeads, edgeLines } from '../graph/paths.ts';
import { themed, type Ink, type Lettering, type Picture, type Shape } from '../picture/picture.ts';
import { isSynthesised } from './lattice.ts';

const CAPTION: Lettering = {
  colour: themed('ink-soft'),
  family: 'sans',
  size: 10.5,
  align: 'center',
};
const NAME: Lettering = { ...CAPTION, colour: themed('ink'), family: 'mono', weight: 600 };
const DECLARED: Ink = { fill: themed('panel'), stroke: themed('rule-strong') };
const SYNTHESISED: Ink = { ...DECLARED, fill: themed('paper'), dashes: [4, 2] };
const FOCUS: Ink = { fill: themed('accent-wash'), stroke: themed('accent'), width: 2 };

/** The drawing's nodes have the ids of `classes`. */
export function latticePicture(
  { nodes, edges, width, height }: Drawing,
  classes: readonly RegisterClass[],
  focus: RegisterClass | undefined,
  onpick: (picked: RegisterClass) => void,
): Picture {
  const whole = { x: 0, y: 0, width, height };
  const plates = nodes.flatMap((box): Shape[] => {
    const each = classes[box.id];
    const [ink, x] = [isSynthesised(each) ? SYNTHESISED : DECLARED, box.x + box.width / 2];
    return [
      { box, radius: 5, ink: each === focus ? { ...ink, ...FOCUS } : ink },
      { text: each.name, x, y: box.y + 15, lettering: NAME },
      { text: captionOf(each), x, y: box.y + 29, lettering: CAPTION },
    ];
  });
  return {
    shapes: [
      { path: edgeLines(edges, whole), ink: { stroke: themed('ink-soft') } },
      { path: arrowHeads(edges, whole), ink: { fill: themed('ink-soft') } },
      ...plates,
    ],
    targets: nodes.map((box) => ({ box, pick: () => onpick(classes[box.id]) })),
    description: nodes.map(({ id }) => `${classes[id].name}: ${captionOf(classes[id])}`).join('; '),
  };
}

function captionOf(each: RegisterClass): string {
  return `${counted(each.members.length, 'register')}${isSynthesised(each) ? ', inferred' : ''}`;
}
