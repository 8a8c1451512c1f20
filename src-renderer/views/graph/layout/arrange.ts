/**
 * Gives the items and trunks of one region their rows and columns.
 *
 * An item goes in the first row below all that lead to it. Each row is then made from the row above,
 * by putting in the place of each item those that it leads to, the one with the longest way to go
 * first. So the main line runs down the left, and early exits and trunks stay to its right. Nothing
 * is shuffled to save a crossing, and so a small change to the graph is a small change to the picture.
 */
import { Bar, Item, type Region, type Wire } from './regions.ts';

/** From a node's left side to its first port, and from one port to the next. */
export const [FIRST_PORT, PORT_PITCH] = [16, 42];
/** With more wires than this, a node sends them all from its first port. */
export const MOST_PORTS = 3;
/** From a loop's frame to the lane of its back edges. */
export const BACK_LANE = 8;
const [LEFT_PADDING, RIGHT_PADDING] = [22, 10];
const [ITEM_GAP, TRUNK_GAP] = [14, 9];
const STRAIGHTENING_ROUNDS = 3;

/** The regions inside it have been arranged. */
export function arrange(region: Region): void {
  assignRows(region);
  for (const wire of region.wires.values()) wire.trunk = trunkOf(wire, region);
  orderWires(region);
  const { rows, parents } = fillRows(region);
  const neighbours = rightNeighbours(rows);
  packLeft(neighbours, casesByFirstChild(parents), region.frame ? LEFT_PADDING : 0);
  let right = 0;
  for (const { x, width } of neighbours.keys()) right = Math.max(right, x + width);
  for (let round = 0; round < STRAIGHTENING_ROUNDS; round++) straighten(parents, neighbours, right);
  region.width = right + (region.frame ? RIGHT_PADDING : 0);
}

/** From an item's left side to where a wire comes in. */
export function entryOffset(item: Item, target: number): number {
  if (!item.inner) return FIRST_PORT;
  return item.inner.wires.get(target)?.trunk?.x ?? item.inner.items[0].x + FIRST_PORT;
}

/** From an item's left side to where a wire leaves. */
export function exitOffset(item: Item, wire: Wire): number {
  if (item.inner) return item.inner.wireTo(wire.target).trunk?.x ?? 0;
  if (item.wires.length > MOST_PORTS) return FIRST_PORT;
  const pitch = Math.min(PORT_PITCH, (item.width - FIRST_PORT) / MOST_PORTS);
  return FIRST_PORT + Math.round(pitch) * item.wires.indexOf(wire);
}

function assignRows(region: Region): void {
  for (const item of region.items) {
    item.width = item.inner?.width ?? item.width;
    item.bottom = item.top + (item.inner?.rows ?? 1) - 1;
    region.rows = Math.max(region.rows, item.bottom + 1);
    for (const { end } of item.wires) {
      if (end instanceof Item) end.top = Math.max(end.top, item.bottom + 1);
    }
  }
}

/** A trunk that leaves the region reaches one row past its last, where it meets the frame. */
function trunkOf({ sources, end, entersRegion }: Wire, { rows }: Region): Bar | undefined {
  if (end === 'header') return undefined;
  const trunk = new Bar();
  trunk.top = entersRegion ? 0 : rows;
  for (const { bottom } of sources) trunk.top = Math.min(trunk.top, bottom + 1);
  trunk.bottom = end === 'exit' ? rows : end.top - 1;
  return trunk.top <= trunk.bottom ? trunk : undefined;
}

/** From left to right: the back edge, the items of the next row, and the trunks, shortest first. */
function orderWires({ items, rows }: Region): void {
  const waysToGo = new Map<Wire['end'], number>();
  for (const item of items.toReversed()) {
    const rank = ({ end }: Wire): number => {
      if (!(end instanceof Item)) return end === 'header' ? -Infinity : rows;
      return end.top > item.bottom + 1 ? end.top : -(waysToGo.get(end) ?? 0);
    };
    item.wires.sort((a, b) => rank(a) - rank(b) || a.target - b.target);
    const furthest = item.wires.reduce(
      (most, { end }) => Math.max(most, waysToGo.get(end) ?? 0),
      0,
    );
    waysToGo.set(item, furthest + item.bottom + 1 - item.top);
  }
}

/** What a bar hangs from, and how far to the right of that it would have a straight edge. */
type Parents = Map<Bar, { readonly parent: Item; readonly offset: number }>;

function fillRows({ items, wires, rows: count }: Region): { rows: Bar[][]; parents: Parents } {
  const entering = [...wires.values()].flatMap(({ trunk }) => (trunk?.top === 0 ? trunk : []));
  const rows: Bar[][] = [[...items.filter(({ top }) => top === 0), ...entering]];
  const parents: Parents = new Map();
  const adopt = (parent: Item, wire: Wire, row: Bar[]): void => {
    const { end, trunk } = wire;
    const child = end instanceof Item && end.top === parent.bottom + 1 ? end : trunk;
    if (child?.top !== parent.bottom + 1 || parents.has(child)) return;
    parents.set(child, { parent, offset: child === trunk ? exitOffset(parent, wire) : 0 });
    row.push(child);
  };
  for (let index = 1; index <= count; index++) {
    const row: Bar[] = [];
    for (const bar of rows[index - 1]) {
      if (bar.bottom >= index) row.push(bar);
      else if (bar instanceof Item) for (const wire of bar.wires) adopt(bar, wire, row);
    }
    rows.push(row);
  }
  return { rows, parents };
}

/** For every bar, those that are next to it on the right in some row. */
type Neighbours = ReadonlyMap<Bar, readonly Bar[]>;

function rightNeighbours(rows: readonly Bar[][]): Neighbours {
  const neighbours = new Map<Bar, Bar[]>();
  for (const row of rows) {
    row.forEach((bar, place) => {
      const [known, next] = [neighbours.get(bar) ?? [], row.at(place + 1)];
      if (next && known.at(-1) !== next) known.push(next);
      neighbours.set(bar, known);
    });
  }
  return neighbours;
}

function gapBetween(left: Bar, right: Bar): number {
  return left instanceof Item && right instanceof Item ? ITEM_GAP : TRUNK_GAP;
}

/** Were the cases of a switch packed tight over a wider row, their edges would all cross to the right. */
function casesByFirstChild(parents: Parents): Map<Bar, Item> {
  const firstChildren = new Map<Item, Bar>();
  for (const [child, { parent }] of parents) {
    const isCase = (parents.get(parent)?.parent.wires.length ?? 0) > MOST_PORTS;
    if (isCase && child instanceof Item && !firstChildren.has(parent))
      firstChildren.set(parent, child);
  }
  return new Map([...firstChildren].map(([parent, child]) => [child, parent]));
}

/** Puts each bar as far left as it can go, once all those to its left, and one that it is `over`, are in place. */
function packLeft(neighbours: Neighbours, over: ReadonlyMap<Bar, Bar>, left: number): void {
  const waiting = new Map<Bar, number>([...over.values()].map((bar) => [bar, 1]));
  for (const [bar, others] of neighbours) {
    bar.x = left;
    for (const other of others) waiting.set(other, (waiting.get(other) ?? 0) + 1);
  }
  const ready = [...neighbours.keys()].filter((bar) => !waiting.has(bar));
  const push = (bar: Bar, x: number): void => {
    bar.x = Math.max(bar.x, x);
    const remaining = (waiting.get(bar) ?? 0) - 1;
    waiting.set(bar, remaining);
    if (remaining === 0) ready.push(bar);
  };
  for (const bar of ready) {
    for (const other of neighbours.get(bar) ?? [])
      push(other, bar.x + bar.width + gapBetween(bar, other));
    const parent = over.get(bar);
    if (parent) push(parent, bar.x);
  }
}

/** Moves each bar right, to stand under its parent, as far as there is room. */
function straighten(parents: Parents, neighbours: Neighbours, right: number): void {
  const downward = [...parents].reverse().sort(([a], [b]) => a.top - b.top);
  for (const [bar, { parent, offset }] of downward) {
    let limit = right;
    for (const other of neighbours.get(bar) ?? []) {
      limit = Math.min(limit, other.x - gapBetween(bar, other));
    }
    bar.x = Math.max(bar.x, Math.min(parent.x + offset, limit - bar.width));
  }
}
