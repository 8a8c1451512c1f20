/**
 * Keys for an `each` block whose items come and go by the screenful. An item that stays keeps its
 * key, so its elements are left alone; a new one takes over the elements of one that has left.
 */
export class Recycler<Identity> {
  private keys = new Map<Identity, number>();
  private count = 0;

  keysOf(items: readonly Identity[]): number[] {
    const staying = new Set(items);
    const spare = [...this.keys].filter(([item]) => !staying.has(item)).map(([, key]) => key);
    const keys = items.map((item) => this.keys.get(item) ?? spare.shift() ?? this.count++);
    this.keys = new Map(items.map((item, index) => [item, keys[index]]));
    return keys;
  }
}
