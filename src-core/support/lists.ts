/** Operations on lists that are usually short, where a `Set` or `sort` costs more than the work. */

/** Up to this many items, a quadratic method is the quicker. */
const SHORT = 12;

/** Each item once, in order of first appearance. */
export function distinct<Item>(items: readonly Item[]): Item[] {
  if (items.length < 2) return items.slice();
  if (items.length > SHORT) return [...new Set(items)];
  return items.filter((item, at) => items.indexOf(item) === at);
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

/** As `[...first, ...second]`, which takes an iterator over the second. */
export function joined<Item>(first: readonly Item[], second: readonly Item[]): Item[] {
  if (first.length === 0) return second.slice();
  if (first.length === 1 && second.length === 1) return [first[0], second[0]];
  const all = first.slice();
  for (const item of second) all.push(item);
  return all;
}
