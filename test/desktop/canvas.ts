/** Reads what a pane has painted on its canvas. */
import { expect, type Locator } from '@playwright/test';

/** Each text that is in sight, with the place in the window where it is anchored. */
export function paintedTexts(pane: Locator) {
  return pane.locator('canvas').evaluate((canvas: HTMLCanvasElement) => {
    const pen = canvas.getContext('2d')!;
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const texts: { text: string; x: number; y: number; width: number }[] = [];
    pen.fillText = (text, across, down) => {
      const point = pen.getTransform().transformPoint({ x: across, y: down });
      const [x, y] = [point.x / devicePixelRatio, point.y / devicePixelRatio];
      if (x >= 0 && y >= 0 && x < width && y < height)
        texts.push({ text, x: left + x, y: top + y, width: pen.measureText(text).width });
      CanvasRenderingContext2D.prototype.fillText.call(pen, text, across, down);
    };
    canvas.dispatchEvent(new Event('contextrestored'));
    Reflect.deleteProperty(pen, 'fillText');
    return texts;
  });
}

export async function textsOf(pane: Locator) {
  return (await paintedTexts(pane)).map(({ text }) => text);
}

/** Moves the mouse onto the first painted text that reads so. */
export async function pointAt(pane: Locator, text: string) {
  await expect.poll(() => textsOf(pane)).toContain(text);
  const found = (await paintedTexts(pane)).find((each) => each.text === text)!;
  await pane.page().mouse.move(found.x + 3, found.y - 3);
}

export async function clickText(pane: Locator, text: string) {
  await pointAt(pane, text);
  await pane.page().mouse.down();
  await pane.page().mouse.up();
}

/** How many pixels change by much when the canvas is painted afresh. */
export function stalePixels(pane: Locator) {
  return pane.locator('canvas').evaluate((canvas: HTMLCanvasElement) => {
    const pixels = () => {
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d')!;
      copy.drawImage(canvas, 0, 0);
      return copy.getImageData(0, 0, canvas.width, canvas.height).data;
    };
    const kept = pixels();
    canvas.dispatchEvent(new Event('contextrestored'));
    // A curve that is cut by the edge of a band is smoothed a little differently.
    return pixels().filter((value, at) => Math.abs(value - kept[at]) > 64).length;
  });
}
