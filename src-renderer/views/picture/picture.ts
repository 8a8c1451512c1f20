/**
 * A drawing as plain data, which is painted on a canvas or written as SVG. A step in a large function
 * can replace all that is drawn, and as elements that took a third of the frame to style and lay out.
 */
import type { Box, Point } from '../graph/layout/drawing.ts';

/** As a style sheet would spell it, with the theme's variables. */
export type Colour = string;

export interface Ink {
  readonly fill?: Colour;
  readonly stroke?: Colour;
  /** Of the stroke. By default, 1. */
  readonly width?: number;
  readonly dashes?: readonly number[];
}

export interface Lettering {
  readonly colour: Colour;
  readonly family: 'sans' | 'mono';
  readonly size: number;
  readonly weight?: number;
  readonly align?: 'center' | 'end';
  /** It runs downward. */
  readonly isTurned?: boolean;
}

/** A box with round corners. */
export interface Plate {
  readonly box: Box;
  readonly radius: number;
  readonly ink: Ink;
}

/** SVG path data. */
export interface Outline {
  readonly path: string;
  readonly ink: Ink;
  /** Without them, a change to it has everything painted again. */
  readonly bounds?: Box;
}

/** Plain boxes, which are quick to paint by the thousand. */
export interface Patches {
  readonly boxes: readonly Box[];
  readonly fill: Colour;
}

/** By a point on its baseline. */
export interface Label extends Point {
  readonly text: string;
  readonly lettering: Lettering;
}

/** Later shapes cover earlier ones. */
export type Shape = Plate | Outline | Patches | Label;

export interface Target {
  readonly box: Box;
  readonly title?: string;
  /** By default, `pointer`. */
  readonly cursor?: string;
  readonly pick: (point: Point) => void;
}

export interface Picture {
  readonly shapes: readonly Shape[];
  readonly targets: readonly Target[];
  /** What a screen reader is told that it shows. */
  readonly description: string;
}

/** The topmost one. */
export function targetAt({ targets }: Picture, { x, y }: Point): Target | undefined {
  return targets.findLast(
    ({ box }) => box.x <= x && x <= box.x + box.width && box.y <= y && y <= box.y + box.height,
  );
}

/** One of the theme's colours. */
export function themed(name: string): Colour {
  return `var(--${name})`;
}

/** So many percent of one of the theme's colours, on the paper. */
export function tint(name: string, percent: number): Colour {
  return `color-mix(in srgb, ${themed(name)} ${percent}%, var(--paper))`;
}
