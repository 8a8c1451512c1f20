/** Which part of a drawing is on screen, and how large. */
import type { Box, Point } from './layout/drawing.ts';

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** `left` and `top` are how far the scaled drawing is scrolled. */
export interface Camera {
  readonly left: number;
  readonly top: number;
  readonly scale: number;
}

/** Below this scale, no text is drawn. */
export const LEAST_READABLE = 0.42;
const [MARGIN, SHRINK, SMALLEST_FIT, LARGEST] = [14, 0.75, 0.8, 3];

/** A drawing shrinks to fit the width, but no further than reads well. */
export function naturalScale(drawing: Size, room: Size): number {
  return Math.max(SMALLEST_FIT, Math.min(1, room.width / drawing.width));
}

export function wholeScale(drawing: Size, room: Size): number {
  return Math.min(1, room.width / drawing.width, room.height / drawing.height);
}

/**
 * Shows all of `box`, at `scale` or as much smaller as that takes. The answer does not depend on where
 * the camera was. It stops only on a coarse grid, so it holds still for boxes that are near each other.
 */
export function framing(box: Box, drawing: Size, room: Size, scale: number): Camera {
  const fits = (side: keyof Size): boolean => box[side] * scale + 2 * MARGIN <= room[side];
  const least = wholeScale(drawing, room);
  while (scale > least && !(fits('width') && fits('height'))) {
    scale = Math.max(least, scale * SHRINK);
  }
  const along = (start: number, side: keyof Size): number => {
    const slack = room[side] - box[side] * scale - 2 * MARGIN;
    const pitch = Math.max(1, Math.min(slack, 0.6 * room[side]));
    return Math.round(((start + box[side] / 2) * scale - room[side] / 2) / pitch) * pitch;
  };
  return within({ left: along(box.x, 'width'), top: along(box.y, 'height'), scale }, drawing, room);
}

/** `fixed` is a point of the screen that goes on showing the same thing. */
export function zoomed(
  camera: Camera,
  factor: number,
  fixed: Point,
  drawing: Size,
  room: Size,
): Camera {
  const scale = Math.max(wholeScale(drawing, room), Math.min(LARGEST, camera.scale * factor));
  const moved = (scrolled: number, at: number): number =>
    ((scrolled + at) * scale) / camera.scale - at;
  const [left, top] = [moved(camera.left, fixed.x), moved(camera.top, fixed.y)];
  return within({ left, top, scale }, drawing, room);
}

export function centredOn({ x, y }: Point, scale: number, drawing: Size, room: Size): Camera {
  const [left, top] = [x * scale - room.width / 2, y * scale - room.height / 2];
  return within({ left, top, scale }, drawing, room);
}

/** Goes the least way that shows all of `box`. */
export function nudged({ left, top, scale }: Camera, box: Box, room: Size): Camera {
  const along = (at: number, start: number, side: keyof Size): number =>
    Math.min(
      start * scale - MARGIN,
      Math.max(at, (start + box[side]) * scale + MARGIN - room[side]),
    );
  return { left: along(left, box.x, 'width'), top: along(top, box.y, 'height'), scale };
}

/** The part of the drawing that is on screen. */
export function seen({ left, top, scale }: Camera, { width, height }: Size): Box {
  return { x: left / scale, y: top / scale, width: width / scale, height: height / scale };
}

export function contains(outer: Box, { x, y, width, height }: Box): boolean {
  const [right, bottom] = [outer.x + outer.width, outer.y + outer.height];
  return outer.x <= x && outer.y <= y && x + width <= right && y + height <= bottom;
}

export function within({ left, top, scale }: Camera, drawing: Size, room: Size): Camera {
  const clamp = (at: number, side: keyof Size): number =>
    Math.round(Math.max(0, Math.min(at, drawing[side] * scale - room[side])));
  return { left: clamp(left, 'width'), top: clamp(top, 'height'), scale };
}
