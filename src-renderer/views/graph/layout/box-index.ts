/** Finds which of thousands of things are in part of a drawing. */
import type { Box } from './drawing.ts';

/** Their sides lie together in memory, so that a search need not fetch each thing. */
export class BoxIndex<Item> {
  private readonly sides: Float32Array;

  constructor(
    private readonly items: readonly Item[],
    boxOf: (item: Item) => Box,
  ) {
    const sides = (this.sides = new Float32Array(4 * items.length));
    items.forEach((item, at) => {
      const { x, y, width, height } = boxOf(item);
      sides[4 * at] = x;
      sides[4 * at + 1] = y;
      sides[4 * at + 2] = x + width;
      sides[4 * at + 3] = y + height;
    });
  }

  /** In their order. */
  overlapping({ x, y, width, height }: Box): Item[] {
    const { sides, items } = this;
    const [right, bottom, found] = [x + width, y + height, [] as Item[]];
    for (let at = 0; at < sides.length; at += 4) {
      if (sides[at] <= right && sides[at + 1] <= bottom && x <= sides[at + 2] && y <= sides[at + 3])
        found.push(items[at / 4]);
    }
    return found;
  }
}
