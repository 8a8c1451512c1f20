/**
 * Rebuilds a whole function from the blocks that a loop pass dumps. The other blocks are taken to be
 * as they were, apart from the numbers of unnamed values, which run through the whole function.
 */
import { matchOutlines, type Matching } from '../matching.ts';
import { IR_LIKENESSES, METADATA_NUMBERS, type IrBlock, type IrOutline } from './outline.ts';

interface Piece {
  readonly label: string;
  readonly note: string | undefined;
  readonly lines: readonly string[];
  /** From the fragment, and so already in the new numbering. */
  readonly isFresh: boolean;
}

const NUMBERED = /(?<=%)\d+\b/g;
const BLOCK_REFERENCE = /(?<=label %)("[^"]*"|[-\w$.]+)|(?<=, %)("[^"]*"|[-\w$.]+)(?= \])/g;

function piecesOf({ blocks, lines }: IrOutline, isFresh: boolean): Piece[] {
  return blocks.map(({ label, note, start, end }) => ({
    label,
    note,
    lines: lines.slice(start, end),
    isFresh,
  }));
}

function textOf({ lines }: Piece): string {
  return lines.join('\n').replace(METADATA_NUMBERS, '');
}

/** Whether the function already has each of the fragment's blocks. */
export function hasFragment(whole: IrOutline, fragment: IrOutline): boolean {
  const byLabel = new Map(whole.blocks.map((block) => [block.label, block]));
  return piecesOf(fragment, true).every((piece) => {
    const block = byLabel.get(piece.label);
    return block && textOf(piecesOf({ ...whole, blocks: [block] }, false)[0]) === textOf(piece);
  });
}

/** What the pass did outside the loop is missing, so the result may name what it does not define. */
export function withFragment(whole: IrOutline, fragment: IrOutline): string {
  const matching = matchOutlines(whole, fragment, IR_LIKENESSES);
  const replaced = replacedBlocks(whole, fragment, matching);
  const renamed = renamings(whole, fragment, matching, replaced);
  const merged = merge(piecesOf(whole, false), piecesOf(fragment, true), replaced);
  const pieces = withoutOrphans(merged, renamed);
  numberOtherBlocks(whole, pieces, renamed);
  const body = pieces.flatMap((piece) => spell(piece, renamed));
  return [...whole.preamble, ...body, ...missingBlocks(whole, body), '}'].join('\n');
}

function missingBlocks(whole: IrOutline, body: readonly string[]): string[] {
  const labels = body.flatMap((line) => /^("[^"]*"|[^\s:]+):/.exec(line)?.[1] ?? []);
  const known = new Set([...labels, ...leadingNumbers(whole)]);
  const named = body.join('\n').match(BLOCK_REFERENCE) ?? [];
  return [...new Set(named.filter((label) => !known.has(label)))].flatMap((label) => [
    `${label}: ; not in the dump`,
    '  unreachable',
  ]);
}

/** Those of the parameters, and of an entry block that has no label. */
function leadingNumbers({ preamble, blocks }: IrOutline): string[] {
  const parameters = preamble.at(-1)?.match(NUMBERED) ?? [];
  return [...parameters, ...(blocks[0].label === '' ? [`${parameters.length}`] : [])];
}

/** For each of the fragment's blocks, the old one that it replaces, or -1. */
function replacedBlocks(whole: IrOutline, fragment: IrOutline, matching: Matching): number[] {
  const sharesWork = ({ start, end }: IrBlock, old: IrBlock): boolean =>
    matching.lines.subarray(start, end - 1).some((line) => line >= old.start && line < old.end);
  return fragment.blocks.map((block, index) => {
    const old = matching.blocks[index] < 0 ? undefined : whole.blocks[matching.blocks[index]];
    const isSure = old && (old.label === block.label || sharesWork(block, old));
    return isSure ? matching.blocks[index] : -1;
  });
}

function resultOf(line: string): string | undefined {
  return /^%(\d+) = /.exec(line)?.[1];
}

/** The new names of the old numbers that are now defined in the fragment. */
function renamings(
  whole: IrOutline,
  fragment: IrOutline,
  { lines }: Matching,
  replaced: readonly number[],
): Map<string, string> {
  const renamed = new Map<string, string>();
  replaced.forEach((old, index) => {
    if (old >= 0) renamed.set(whole.blocks[old].label, fragment.blocks[index].label);
  });
  lines.forEach((old, line) => {
    const before = old < 0 ? undefined : resultOf(whole.lines[old]);
    const after = /^%(\S+) = /.exec(fragment.lines[line])?.[1];
    if (before !== undefined && after !== undefined) renamed.set(before, after);
  });
  return renamed;
}

function numbersOf({ label, lines }: Piece): string[] {
  return [...(/^\d/.test(label) ? [label] : []), ...lines.flatMap((line) => resultOf(line) ?? [])];
}

/** A new block goes after the one before it in the fragment; numbers then settle their order. */
function merge(old: readonly Piece[], fresh: readonly Piece[], replaced: number[]): Piece[] {
  const places = old.map((piece) => [piece]);
  let place = Math.max(0, (replaced.find((index) => index >= 0) ?? 0) - 1);
  fresh.forEach((piece, index) => {
    // An exit block is dumped once for each edge that leads to it.
    if (fresh.findIndex(({ label }) => label === piece.label) < index) return;
    if (replaced[index] < 0) places[place].push(piece);
    else places[(place = replaced[index])][0] = piece;
  });
  const merged = places.flat();
  const isNumbered = (piece: Piece): boolean => piece.isFresh && numbersOf(piece).length > 0;
  const first = (piece: Piece): number => Number(numbersOf(piece)[0]);
  const numbered = merged.filter(isNumbered).sort((a, b) => first(b) - first(a));
  return merged.map((piece) => (isNumbered(piece) && numbered.pop()) || piece);
}

/** Leaves out the old blocks that the pass has merged away: nothing leads to them any more. */
function withoutOrphans(pieces: readonly Piece[], renamed: ReadonlyMap<string, string>): Piece[] {
  const targets = (isFresh: boolean): Set<string> => {
    const ends = pieces.filter((each) => each.isFresh === isFresh).map(({ lines }) => lines.at(-1));
    return new Set(ends.join().match(BLOCK_REFERENCE));
  };
  const [fromFresh, fromStale] = [targets(true), targets(false)];
  const labels = new Set(pieces.map(({ label, isFresh }) => isFresh && label));
  // The fragment calls the blocks beyond its exits by new numbers, which are not known yet.
  const beyond = [...fromFresh].some((label) => /^\d/.test(label) && !labels.has(label));
  const followsFragment = ({ note }: Piece): boolean =>
    beyond && (note?.match(/(?<=%)[^,]+/g) ?? []).some((from) => renamed.has(from));
  const isLedTo = (piece: Piece): boolean =>
    fromStale.has(piece.label) ||
    (/^\d/.test(piece.label) ? followsFragment(piece) : fromFresh.has(piece.label));
  return pieces.filter((piece, index) => piece.isFresh || index === 0 || isLedTo(piece));
}

function numberOtherBlocks(whole: IrOutline, pieces: Piece[], renamed: Map<string, string>): void {
  const taken = new Set(pieces.filter(({ isFresh }) => isFresh).flatMap(numbersOf));
  let next = 0;
  for (const number of leadingNumbers(whole)) renamed.set(number, `${next++}`);
  for (const piece of pieces) {
    for (const number of numbersOf(piece)) {
      if (piece.isFresh) next = Number(number) + 1;
      else if (taken.has(`${next}`)) renamed.delete(number);
      else {
        taken.add(`${next}`);
        renamed.set(number, `${next++}`);
      }
    }
  }
}

/** An old number with no new one becomes a name, so that it is not taken for another value. */
function spell({ label, note, lines, isFresh }: Piece, renamed: Map<string, string>): string[] {
  const rename = (name: string): string =>
    isFresh || /^\D/.test(name) ? name : (renamed.get(name) ?? `was.${name}`);
  const head = label === '' ? [] : [`${rename(label)}: ${note?.replace(NUMBERED, rename) ?? ''}`];
  return [...head, ...lines.map((line) => `  ${line.replace(NUMBERED, rename)}`)];
}
