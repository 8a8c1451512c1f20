/** Divides the dump of an IR function, or of some of its blocks, into blocks and instructions. */
import { ENTRY, type Likeness, type Outline, type OutlineBlock } from '../matching.ts';

export interface IrBlock extends OutlineBlock {
  end: number;
  /** What follows the label: `; preds = %2`. */
  readonly note: string | undefined;
}

export interface IrLines {
  /** The `define` line, and the comments above it. */
  readonly preamble: string[];
  readonly blocks: IrBlock[];
  /** An instruction each, as dumped. A `switch` or an `invoke` has line breaks. */
  readonly lines: string[];
}

export type IrOutline = IrLines & Pick<Outline, 'keys' | 'isRenumbered'>;

const LABEL = /^("[^"]*"|[-\w$.]+):\s*(;.*)?$/;
/** The later lines of a `switch`, an `invoke`, a `callbr` or a `landingpad`, however they are indented. */
const CONTINUATION = /^(?:\]|i\d+ |to label |catch |filter |cleanup\b)/;
/** LLVM numbers these afresh in each dump, and otherwise in a module's than in a function's. */
export const METADATA_NUMBERS = /(?<=[!#])\d+/g;

export function outlineIrDump(text: string): IrOutline {
  const { preamble, blocks, lines } = splitIrDump(text);
  return { preamble, blocks, lines, keys: lines.map(keyOf), isRenumbered: true };
}

export function keyOf(line: string): string {
  return line.replace(/(?<=[%!#])\d+/g, '');
}

/** The first block's label is empty when it has no name. */
export function splitIrDump(text: string): IrLines {
  const preamble: string[] = [];
  const blocks: IrBlock[] = [];
  const lines: string[] = [];
  const open = (label: string, note?: string): void => {
    const isEntry = label === '' || (blocks.length === 0 && preamble.at(-1)?.startsWith('define'));
    const name = isEntry ? ENTRY : /^\d/.test(label) ? undefined : label;
    blocks.push({ label, name, note, start: lines.length, end: lines.length });
  };
  for (const line of text.split('\n')) {
    const trimmed = line.trim();
    if (trimmed === '') continue;
    if (!line.startsWith(' ')) {
      const label = LABEL.exec(line);
      if (label) open(label[1], label.at(2));
      else if (blocks.length === 0) preamble.push(line);
    } else if (CONTINUATION.test(trimmed) && lines.length > 0) {
      lines[lines.length - 1] += `\n${line}`;
    } else {
      if (blocks.length === 0) open('');
      blocks[blocks.length - 1].end = lines.push(trimmed);
    }
  }
  return { preamble, blocks, lines };
}

const LOCALS_AND_ATTACHMENTS = /%[-\w$.]*|, ![\w.]+ !.*/g;

function opcodeOf(key: string): string | undefined {
  return /^(?:%\S* = )?(?:\w*tail )?(\S+)/.exec(key)?.[1];
}

export const IR_LIKENESSES: readonly Likeness<IrOutline>[] = [
  ({ keys }, line): string => keys[line],
  ({ keys }, line): string | undefined => /^%\S+ = \w+/.exec(keys[line])?.[0],
  ({ keys }, line): string => keys[line].replace(LOCALS_AND_ATTACHMENTS, ''),
  ({ keys }, line): string => `${opcodeOf(keys[line])} ${/@[^(]*\(/.exec(keys[line])?.[0]}`,
  ({ lines }, line): string | undefined => /^%\S+ = \w+ .*?(%.*)/.exec(lines[line])?.[1],
];
