/** The shapes of records, as a trie of keys, which finds a shape without building a string for it. */

export class Shape {
  private static count = 0;
  /** Valid in this process only. */
  readonly id: number = Shape.count++;
  private readonly longer = new Map<string, Shape>();
  /** Most shapes go on in one way only. */
  private lastKey = '';
  private last: Shape | undefined = undefined;

  constructor(readonly keys: readonly string[]) {}

  followedBy(key: string): Shape {
    if (key === this.lastKey && this.last) return this.last;
    let shape = this.longer.get(key);
    if (!shape) this.longer.set(key, (shape = new Shape([...this.keys, key])));
    this.lastKey = key;
    return (this.last = shape);
  }
}

const EMPTY = new Shape([]);

export function shapeOf(record: object): Shape {
  let shape = EMPTY;
  for (const key in record) shape = shape.followedBy(key);
  return shape;
}
