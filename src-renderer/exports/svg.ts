/** Writes a picture as an SVG file that needs no style sheet. */
import type { Box } from '../views/graph/layout/drawing.ts';
import { rectangles } from '../views/graph/paths.ts';
import type { Palette } from '../views/picture/palette.ts';
import { themed, type Ink, type Label, type Shape } from '../views/picture/picture.ts';

type Attributes = Readonly<Record<string, string | number | undefined>>;

const ANCHORS = { center: 'middle', end: 'end' };

export function svgOf(shapes: readonly Shape[], view: Box, palette: Palette): string {
  const { x, y, width, height } = view;
  const svg = element('svg', { width, height, viewBox: `${x} ${y} ${width} ${height}` });
  const paper = { boxes: [view], fill: themed('paper') };
  for (const shape of [paper, ...shapes]) svg.append(elementOf(shape, palette), '\n');
  return `${new XMLSerializer().serializeToString(svg)}\n`;
}

function elementOf(shape: Shape, palette: Palette): Element {
  if ('text' in shape) return textOf(shape, palette);
  if ('boxes' in shape)
    return element('path', { d: rectangles(shape.boxes), ...inked(shape, palette) });
  if ('path' in shape) return element('path', { d: shape.path, ...inked(shape.ink, palette) });
  const { x, y, width, height } = shape.box;
  return element('rect', { x, y, width, height, rx: shape.radius, ...inked(shape.ink, palette) });
}

function textOf({ text, x, y, lettering }: Label, palette: Palette): Element {
  const { colour, family, size, weight, align, isTurned } = lettering;
  const label = element('text', {
    x,
    y,
    fill: palette.colour(colour),
    'font-family': palette.family(family),
    'font-size': size,
    'font-weight': weight,
    transform: isTurned ? `rotate(90 ${x} ${y})` : undefined,
    'text-anchor': align && ANCHORS[align],
  });
  label.textContent = text;
  return label;
}

function inked({ fill, stroke, width, dashes }: Ink, palette: Palette): Attributes {
  return {
    fill: fill ? palette.colour(fill) : 'none',
    stroke: stroke && palette.colour(stroke),
    'stroke-width': width,
    'stroke-dasharray': dashes?.join(' '),
  };
}

function element(tag: string, attributes: Attributes): Element {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) made.setAttribute(name, `${value}`);
  }
  return made;
}
