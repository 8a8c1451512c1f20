/** Keeps a canvas up to date with some shapes. */
import { required } from '../../../src-core/support/errors.ts';
import { ROW_HEIGHT } from '../../ui/scrolling.ts';
import { Bands } from './bands.ts';
import { Painter } from './painter.ts';
import type { Palette } from './palette.ts';
import { themed, type Shape } from './picture.ts';

/** In the canvas's own pixels. */
export interface Lens {
  readonly columns: number;
  readonly rows: number;
  /** How far the origin of the shapes is out of sight. */
  readonly left: number;
  readonly top: number;
  /** Pixels for each unit of the shapes. */
  readonly zoom: number;
  /** Whether text is fitted to the pixels, as the page's is. Text that is zoomed would be uneven. */
  readonly fitsText: boolean;
  readonly palette: Palette;
}

export class Surface {
  private readonly pen: CanvasRenderingContext2D;
  private last: { lens: Lens; bands: Bands } | undefined;

  constructor(private readonly canvas: HTMLCanvasElement) {
    // An opaque canvas has text as sharp as the page's.
    this.pen = required(canvas.getContext('2d', { alpha: false }), 'a canvas');
  }

  show(shapes: readonly Shape[], lens: Lens): void {
    const { last } = this;
    const { rows, top, zoom } = lens;
    const height = Math.ceil(ROW_HEIGHT * zoom);
    const bands = new Bands(shapes, top / zoom, height / zoom, Math.ceil(rows / height));
    this.last = { lens, bands };
    const changed = last && isSameLens(last.lens, lens) && bands.changesFrom(last.bands);
    if (!changed) return this.paint(shapes, lens);
    for (const [first, end] of changed)
      this.paint(bands.shapesIn(first, end), lens, [first * height, end * height]);
  }

  /** All of the canvas, or a strip of it. */
  private paint(shapes: readonly Shape[], lens: Lens, [from, to] = [0, lens.rows]): void {
    const { canvas, pen } = this;
    const { columns, rows, left, top, zoom, palette } = lens;
    if (canvas.width !== columns) canvas.width = columns;
    if (canvas.height !== rows) canvas.height = rows;
    pen.save();
    // Under any clip, the browser first copies the old pixels.
    if (from > 0 || to < rows) {
      pen.beginPath();
      pen.rect(0, from, columns, to - from);
      pen.clip();
    }
    const painter = new Painter(pen, palette);
    painter.paint({ boxes: [{ x: 0, y: 0, width: columns, height: rows }], fill: themed('paper') });
    pen.setTransform(zoom, 0, 0, zoom, -left, -top);
    // Either of these turns off the ligatures that would join the characters of a name.
    if (lens.fitsText) pen.textRendering = 'optimizeSpeed';
    else Object.assign(pen, { textRendering: 'geometricPrecision', letterSpacing: '0.01px' });
    for (const shape of shapes) painter.paint(shape);
    pen.restore();
  }
}

function isSameLens(a: Lens, b: Lens): boolean {
  return (Object.keys(a) as (keyof Lens)[]).every((key) => a[key] === b[key]);
}
