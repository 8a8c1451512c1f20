/** The shapes of the live ranges: their bars, the dots where they are read and written, and their names. */
import { themed, tint, type Ink, type Label, type Lettering } from '../picture/picture.ts';
import type { Plate, Shape } from '../picture/picture.ts';
import type { SubjectKey } from '../../replay/subjects.ts';
import type { Box } from '../graph/layout/drawing.ts';
import type { Dot, Span } from './axis.ts';
import type { Figure } from './figures.ts';

const [GLYPH, INSET, UPRIGHT_HEIGHT] = [6, 1.5, 17];
/** The heading may cover this much of the first row. */
const HIDDEN_TOP = 12;
const WAITING_DASHES = [5, 3];
export const GONE: Ink = {
  fill: themed('removed-wash'),
  stroke: themed('removed'),
  dashes: [1, 2],
};
const [DOT, HOLE]: Ink[] = [{ fill: themed('ink-soft') }, { fill: themed('paper') }];
const UPRIGHT: Lettering = { colour: themed('ink'), family: 'mono', size: 10 };
const TURNED: Lettering = { ...UPRIGHT, isTurned: true };
const [GONE_UPRIGHT, GONE_TURNED] = [UPRIGHT, TURNED].map((each) => ({
  ...each,
  colour: themed('removed'),
}));

export function intervalShapes(
  figures: readonly Figure[],
  pitch: number,
  selection: SubjectKey | undefined,
): Shape[] {
  const shapes: Shape[] = [];
  for (const figure of figures) {
    const ink = inkOf(figure, selection);
    for (const box of boxesOf(figure, pitch)) shapes.push(bar(box, ink));
  }
  for (const { shape, x } of figures)
    for (const dot of shape.dots) shapes.push(...discs(x + pitch / 2, dot));
  for (const figure of figures) shapes.push(...nameOf(figure, pitch));
  return shapes;
}

export function boxesOf({ shape, x }: Figure, pitch: number): Box[] {
  return shape.spans.map((span) => boxOf(x + INSET, pitch - 2 * INSET, span));
}

export function boxOf(x: number, width: number, [top, bottom]: Span): Box {
  return { x, y: top, width, height: Math.max(2, bottom - top) };
}

export function bar(box: Box, ink: Ink): Plate {
  return { box, radius: Math.min(3, box.height / 2), ink };
}

function inkOf({ look, hue, shape, subject }: Figure, selection: SubjectKey | undefined): Ink {
  const [quiet, active] = look === 'assigned' ? [26, 42] : [7, 20];
  const own: Ink = {
    fill: tint(`hue-${hue}`, shape.isActive ? active : quiet),
    stroke: themed(`hue-${hue}`),
    width: shape.isActive ? 2.2 : 1,
    dashes: look === 'waiting' ? WAITING_DASHES : undefined,
  };
  const ink = look === 'gone' ? GONE : own;
  const isSelected = subject !== undefined && subject === selection;
  return isSelected ? { ...ink, stroke: themed('ink'), width: 1.8 } : ink;
}

function discs(x: number, { y, writes }: Dot): Plate[] {
  const disc = (radius: number, ink: Ink): Plate => {
    const box = { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius };
    return { box, radius, ink };
  };
  return writes ? [disc(3.2, DOT)] : [disc(3.2, DOT), disc(2, HOLE)];
}

/** Across the bar if it fits, and else down it. What is gone is struck out. */
function nameOf(figure: Figure, pitch: number): Shape[] {
  const { name: register, variables, x, look } = figure;
  const full = `${register} (${variables})`;
  const fits = variables && placeLabel(figure, full.length * GLYPH + 8) !== undefined;
  const text = fits ? full : register;
  const length = text.length * GLYPH;
  const isUpright = length <= pitch - 2 * INSET;
  const top = placeLabel(figure, isUpright ? UPRIGHT_HEIGHT : length + 8);
  if (top === undefined) return [];
  const label: Label = isUpright
    ? { text, x: x + (pitch - length) / 2, y: top + 12.5, lettering: UPRIGHT }
    : { text, x: x + pitch / 2 - 3.5, y: top + 5, lettering: TURNED };
  if (look !== 'gone') return [label];
  const strike = isUpright
    ? { x: label.x, y: label.y - 4, width: length, height: 1 }
    : { x: label.x + 3, y: label.y, width: 1, height: length };
  const lettering = isUpright ? GONE_UPRIGHT : GONE_TURNED;
  return [
    { ...label, lettering },
    { boxes: [strike], fill: lettering.colour },
  ];
}

/** The top of the first stretch of a bar that is long enough for its name and has no dot on it. */
function placeLabel({ shape: { spans, dots } }: Figure, length: number): number | undefined {
  for (const [start, end] of spans) {
    let top = start < 0 ? HIDDEN_TOP : start;
    for (const y of [...dots.map((dot) => dot.y).filter((y) => top < y && y < end), end]) {
      if (y - top >= length) return top;
      top = y;
    }
  }
  return undefined;
}
