/** Operations on lists that are usually short, where a `Set`, `sort` or a spread costs more than the work. */

/** Up to this many items, a list is short. */
const SHORT = 12;

/** Each item once, in order of first appearance. */
export function distinct<Item>(items: readonly Item[]): Item[] {
  if (items.length < 2) return items.slice();
  if (items.length > SHORT) return [...new Set(items)];
  return items.filter(isFirst);
}

function isFirst<Item>(item: Item, at: number, items: readonly Item[]): boolean {
  return items.indexOf(item) === at;
}

/** As `items.sort(compare)`, and as stable. */
export function sortInPlace<Item>(items: Item[], compare: (a: Item, b: Item) => number): Item[] {
  if (items.length > SHORT) return items.sort(compare);
  for (let next = 1; next < items.length; next++) {
    const item = items[next];
    let at = next;
    for (; at > 0 && compare(item, items[at - 1]) < 0; at--) items[at] = items[at - 1];
    items[at] = item;
  }
  return items;
}

/** As `[...first, ...second]`, which takes an iterator over the second, and leaves spare room. */
export function joined<Item>(first: readonly Item[], second: readonly Item[]): Item[] {
  if (first.length === 0) return second.slice();
  if (second.length === 0) return first.slice();
  return second.length > SHORT ? first.concat(second) : first.toSpliced(first.length, 0, ...second);
}

/** As `Array.from({ length }, itemAt)`, which looks up each index in the object first. */
export function listOf<Item>(length: number, itemAt: (index: number) => Item): Item[] {
  const items: Item[] = [];
  for (let index = 0; index < length; index++) items.push(itemAt(index));
  return items;
}
