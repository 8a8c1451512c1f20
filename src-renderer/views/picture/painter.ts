/** Paints the shapes of a picture on a canvas. */
import type { Palette } from './palette.ts';
import type { Colour, Ink, Label, Lettering, Shape } from './picture.ts';

/** Each setting of a canvas is slow to change, so only those that differ are set. */
export class Painter {
  private fill: Colour | undefined;
  private stroked: Ink | undefined;
  private font: string | undefined;
  private lettering: Lettering | undefined;

  constructor(
    private readonly pen: CanvasRenderingContext2D,
    private readonly palette: Palette,
  ) {}

  paint(shape: Shape): void {
    const { pen } = this;
    if ('text' in shape) return this.write(shape);
    if ('boxes' in shape) {
      this.fillWith(shape.fill);
      for (const { x, y, width, height } of shape.boxes) pen.fillRect(x, y, width, height);
    } else if ('box' in shape) {
      const { x, y, width, height } = shape.box;
      pen.beginPath();
      pen.roundRect(x, y, width, height, shape.radius);
      if (this.fillWith(shape.ink.fill)) pen.fill();
      if (this.strokeWith(shape.ink)) pen.stroke();
    } else if (shape.path !== '') {
      const path = new Path2D(shape.path);
      if (this.fillWith(shape.ink.fill)) pen.fill(path);
      if (this.strokeWith(shape.ink)) pen.stroke(path);
    }
  }

  private write({ text, x, y, lettering }: Label): void {
    const { pen } = this;
    if (lettering !== this.lettering) {
      const font = this.palette.font(lettering);
      if (font !== this.font) pen.font = this.font = font;
      pen.textAlign = lettering.align ?? 'start';
      this.lettering = lettering;
    }
    this.fillWith(lettering.colour);
    if (!lettering.isTurned) return pen.fillText(text, x, y);
    pen.transform(0, 1, -1, 0, 0, 0);
    pen.fillText(text, y, -x);
    pen.transform(0, -1, 1, 0, 0, 0);
  }

  private fillWith(colour: Colour | undefined): boolean {
    if (colour === undefined) return false;
    if (colour !== this.fill) this.pen.fillStyle = this.palette.colour((this.fill = colour));
    return true;
  }

  private strokeWith(ink: Ink): boolean {
    const { pen, stroked } = this;
    if (ink.stroke === undefined) return false;
    if (ink.stroke !== stroked?.stroke) pen.strokeStyle = this.palette.colour(ink.stroke);
    if (!stroked || ink.width !== stroked.width) pen.lineWidth = ink.width ?? 1;
    if (!stroked || ink.dashes !== stroked.dashes) pen.setLineDash([...(ink.dashes ?? [])]);
    this.stroked = ink;
    return true;
  }
}
