/**
 * Works out which lines and blocks of one dump are which in the next.
 *
 * It goes from sure evidence to weak, and never undoes a pair. First come the equal lines at both ends,
 * then the lines that occur once in each dump, wherever they are, so that moved code is followed. Each
 * pair then spreads to equal neighbours. Blocks are matched by name, or by the lines that they share.
 * Last, the lines left over within a pair of blocks are matched by ever looser likenesses, such as the
 * same result or the same opcode. Those are the instructions that the pass changed.
 */

import { diffArrays } from 'diff';

/** The name that the first block is matched by, whatever its label. */
export const ENTRY = '<entry>';

export interface OutlineBlock {
  /** What it is called; only a name that is no number lasts from dump to dump. */
  readonly label: string;
  readonly name?: string;
  /** Its lines are those from `start` up to `end`. */
  readonly start: number;
  readonly end: number;
}

export interface Outline {
  readonly blocks: readonly OutlineBlock[];
  /** An instruction each, without whatever is renumbered from dump to dump. */
  readonly keys: readonly string[];
  /** Its values are numbered afresh in each dump, so many different lines have the same key. */
  readonly isRenumbered?: boolean;
}

/** For each new line and block, the index of the old one that it is, or -1. */
export interface Matching {
  readonly lines: Int32Array;
  readonly blocks: Int32Array;
}

/** Reduces a line to what must be equal for a weaker match. Undefined matches nothing. */
export type Likeness<O extends Outline> = (outline: O, line: number) => string | undefined;

/** `likenesses` go from the strongest to the weakest. `known` has the lines that are certain. */
export function matchOutlines<O extends Outline>(
  before: O,
  after: O,
  likenesses: readonly Likeness<O>[],
  known: ArrayLike<number> = [],
): Matching {
  const pairs = new Pairs(before.keys.length, after.keys.length);
  for (let line = 0; line < known.length; line++)
    if (known[line] >= 0) pairs.join(known[line], line);
  pairCommonEnds(pairs, before.keys, after.keys);
  if (pairs.hasFree) pairUnique(pairs, before.keys, after.keys);
  if (pairs.hasFree) spread(pairs, before.keys, after.keys);
  if (pairs.hasFree && after.isRenumbered) pairRuns(pairs, before.keys, after.keys);
  const blocks = matchBlocks(before, after, pairs.oldOf);
  after.blocks.forEach((block, index) => {
    if (blocks[index] < 0 || !pairs.hasFree) return;
    for (const likeness of likenesses) {
      const gone = pairs.freeOld(before.blocks[blocks[index]]);
      const come = gone.length === 0 ? [] : pairs.freeNew(block);
      if (come.length === 0) return;
      const waiting = groupBy(gone.reverse(), (line) => likeness(before, line));
      for (const line of come) {
        const key = likeness(after, line);
        const old = key === undefined ? undefined : waiting.get(key)?.pop();
        if (old !== undefined) pairs.join(old, line);
      }
    }
  });
  return { lines: pairs.oldOf, blocks };
}

class Pairs {
  readonly oldOf: Int32Array;
  readonly newOf: Int32Array;
  private count = 0;

  constructor(oldCount: number, newCount: number) {
    this.newOf = new Int32Array(oldCount).fill(-1);
    this.oldOf = new Int32Array(newCount).fill(-1);
  }

  /** Whether both sides have any that are not paired. */
  get hasFree(): boolean {
    return this.count < this.oldOf.length && this.count < this.newOf.length;
  }

  join(old: number, line: number): void {
    this.count++;
    this.oldOf[line] = old;
    this.newOf[old] = line;
  }

  areFree(old: number, line: number): boolean {
    return this.newOf[old] === -1 && this.oldOf[line] === -1;
  }

  freeOld({ start, end }: OutlineBlock): number[] {
    return unpaired(this.newOf, start, end);
  }

  freeNew({ start, end }: OutlineBlock): number[] {
    return unpaired(this.oldOf, start, end);
  }
}

function unpaired(partners: Int32Array, start: number, end: number): number[] {
  const lines: number[] = [];
  for (let line = start; line < end; line++) if (partners[line] < 0) lines.push(line);
  return lines;
}

function groupBy(
  items: readonly number[],
  keyOf: (item: number) => string | undefined,
): Map<string | undefined, number[]> {
  const groups = new Map<string | undefined, number[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

function pairCommonEnds(pairs: Pairs, before: readonly string[], after: readonly string[]): void {
  const isPair = (old: number, line: number): boolean =>
    pairs.areFree(old, line) && before[old] === after[line];
  for (let line = 0; isPair(line, line); line++) pairs.join(line, line);
  const shift = before.length - after.length;
  for (let line = after.length - 1; isPair(line + shift, line); line--)
    pairs.join(line + shift, line);
}

/** Undefined matches nothing. */
type Keys = readonly (string | undefined)[];

function pairUnique(pairs: Pairs, before: Keys, after: Keys): void {
  const olds = uniqueLines(pairs.newOf, before);
  for (const [key, line] of uniqueLines(pairs.oldOf, after)) {
    const old = olds.get(key) ?? -1;
    if (line >= 0 && old >= 0) pairs.join(old, line);
  }
}

/** Where each key is among the unpaired lines, or -1 if it is there more than once. */
function uniqueLines(partners: Int32Array, keys: Keys): Map<string, number> {
  const lines = new Map<string, number>();
  for (let line = 0; line < keys.length; line++) {
    const key = keys[line];
    if (partners[line] >= 0 || key === undefined) continue;
    const { size } = lines;
    if (lines.set(key, line).size === size) lines.set(key, -1);
  }
  return lines;
}

function spread(pairs: Pairs, before: readonly string[], after: readonly string[]): void {
  const extend = (line: number, by: number): void => {
    const old = pairs.oldOf[line];
    if (old < 0 || !pairs.areFree(old + by, line + by)) return;
    if (before[old + by] === after[line + by]) pairs.join(old + by, line + by);
  };
  for (let line = 0; line < after.length; line++) extend(line, 1);
  for (let line = after.length - 1; line > 0; line--) extend(line, -1);
}

/** Fewer equal lines in a row than this may be chance. */
const SHORTEST_RUN = 3;
/** A diff takes time in proportion to the square of its edits. */
const MOST_EDITS = 300;

/**
 * Without their numbers, few lines of unoptimised IR are unique: it is `load i32, ptr %` over and over.
 * Their order tells them apart, so what is left is diffed. Lines that only one side has, and the bare
 * branches that come and go as blocks merge, are left out, which keeps the diff short.
 */
function pairRuns(pairs: Pairs, before: readonly string[], after: readonly string[]): void {
  const candidates = (partners: Int32Array, keys: readonly string[]): number[] =>
    unpaired(partners, 0, keys.length).filter((line) => !keys[line].startsWith('br label '));
  const [gone, come] = [candidates(pairs.newOf, before), candidates(pairs.oldOf, after)];
  const [oldKeys, newKeys] = [
    new Set(gone.map((at) => before[at])),
    new Set(come.map((at) => after[at])),
  ];
  const olds = gone.filter((line) => newKeys.has(before[line]));
  const news = come.filter((line) => oldKeys.has(after[line]));
  if (Math.min(olds.length, news.length) < SHORTEST_RUN) return;
  if (Math.abs(olds.length - news.length) > MOST_EDITS) return;
  const changes = diffArrays(
    olds.map((at) => before[at]),
    news.map((at) => after[at]),
    { maxEditLength: MOST_EDITS },
  );
  let [old, line] = [0, 0];
  for (const { added, removed, count } of changes ?? []) {
    const isRun = !added && !removed && count >= SHORTEST_RUN;
    for (let at = 0; isRun && at < count; at++) pairs.join(olds[old + at], news[line + at]);
    if (!added) old += count;
    if (!removed) line += count;
  }
  spread(pairs, before, after);
}

/** By a lasting name, then by the most lines in common, then by label or by place. */
function matchBlocks(before: Outline, after: Outline, oldOf: Int32Array): Int32Array {
  const pairs = new Pairs(before.blocks.length, after.blocks.length);
  const namesOf = ({ blocks }: Outline): Keys => blocks.map(({ name }) => name);
  const offer = (old: number, block: number): void => {
    if (pairs.areFree(old, block)) pairs.join(old, block);
  };
  pairUnique(pairs, namesOf(before), namesOf(after));
  for (const { old, block } of sharedLines(before, after, oldOf)) offer(old, block);
  if (!pairs.hasFree) return pairs.oldOf;
  const byLabel = new Map(before.blocks.map(({ label }, index) => [label, index]));
  after.blocks.forEach(({ label }, block) => offer(byLabel.get(label) ?? -1, block));
  if (before.blocks.length === after.blocks.length) after.blocks.forEach((_, at) => offer(at, at));
  return pairs.oldOf;
}

interface Sharing {
  readonly old: number;
  readonly block: number;
  count: number;
}

/** The pairs of blocks that have lines in common, those with the most first. */
function sharedLines(before: Outline, after: Outline, oldOf: Int32Array): Sharing[] {
  const owners = new Int32Array(before.keys.length);
  before.blocks.forEach(({ start, end }, index) => owners.fill(index, start, end));
  const shared: Sharing[] = [];
  const latest = new Array<Sharing | undefined>(before.blocks.length);
  after.blocks.forEach(({ start, end }, block) => {
    for (let line = start; line < end; line++) {
      if (oldOf[line] < 0) continue;
      const old = owners[oldOf[line]];
      const sharing = latest[old];
      if (sharing?.block === block) sharing.count++;
      else shared.push((latest[old] = { old, block, count: 1 }));
    }
  });
  return shared.sort((a, b) => b.count - a.count);
}
