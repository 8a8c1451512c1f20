/** What the code that `lighten.js` has rewritten calls. */

/** Something to index for the first `count` items. */
export function leading(items, count) {
  if (Array.isArray(items)) return items;
  const first = [];
  for (const item of items) if (first.push(item) >= count) break;
  return first;
}

/** `items.flatMap(map)`. */
export function flatMap(items, map) {
  if (!Array.isArray(items)) return items.flatMap(map);
  const all = [];
  for (let at = 0, { length } = items; at < length; at++) {
    if (items[at] === undefined && !(at in items)) continue;
    const mapped = map(items[at], at, items);
    if (Array.isArray(mapped)) append(all, mapped);
    else all.push(mapped);
  }
  return all;
}

function append(all, items) {
  for (let at = 0; at < items.length; at++) {
    if (items[at] !== undefined || at in items) all.push(items[at]);
  }
}
