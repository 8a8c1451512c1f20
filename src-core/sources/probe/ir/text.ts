/** Reads the text of an IR function, with the help of the text before it. */
import { findBlockAddresses } from '../../../ir/block-addresses.ts';
import type { LocalKey } from '../../../ir/parser/locals.ts';
import type { BlockDetail } from '../../../model/block.ts';
import type { Func } from '../../../model/func.ts';
import { InputError } from '../../../support/errors.ts';
import { readIrDump } from '../../dumps/ir/follower.ts';
import {
  IR_LIKENESSES,
  keyOf,
  splitIrDump,
  type IrLines,
  type IrOutline,
} from '../../dumps/ir/outline.ts';
import { matchOutlines, type Matching } from '../../dumps/matching.ts';
import { Definitions } from './definitions.ts';
import type { Pattern, Patterns } from './patterns.ts';

const ASSIGNMENT = ' = ';

export class IrText {
  readonly outline: IrLines;
  /** Its `define` line with an empty body, which gives the parameters. */
  readonly header: Func;
  readonly definitions: Definitions;
  readonly blockDetails: readonly BlockDetail[];
  /** By line. */
  readonly patterns: Pattern[] = [];
  /** The definition of what is in each hole, for one line after another. */
  readonly named: number[] = [];
  /** With the text before. */
  readonly matching: Matching;

  /** `earlier` is as in the probe's event. Throws an `InputError`. */
  constructor(
    text: string,
    earlier: readonly number[],
    previous: IrText | undefined,
    patterns: Patterns,
  ) {
    const { preamble, blocks, lines } = (this.outline = splitIrDump(text));
    const keepsHeader = previous && previous.outline.preamble.at(-1) === preamble.at(-1);
    this.header = keepsHeader
      ? previous.header
      : readIrDump(`${preamble.join('\n')}\n  unreachable\n}`, patterns.types).fn;
    this.definitions = new Definitions(
      this.header.parameters.length + blocks.length + lines.length,
    );
    for (const reg of this.header.parameters)
      this.definitions.add(keyIn(this.header.register(reg)));
    this.blockDetails = this.defineBlocks(findBlockAddresses(text).get(this.header.name));
    const starts = lines.map((line) => this.defineResult(line));
    this.matching = match(previous?.outline, this.outline, earlier);
    for (let line = 0; line < lines.length; line++) {
      const old = this.matching.lines[line];
      this.addLine(
        lines[line],
        starts[line],
        old < 0 ? undefined : previous?.patterns[old],
        patterns,
      );
    }
  }

  /** The definition that a line is. */
  get firstLine(): number {
    return this.header.parameters.length + this.outline.blocks.length;
  }

  private defineBlocks(taken: ReadonlySet<string> | undefined): BlockDetail[] {
    const { definitions, header } = this;
    return this.outline.blocks.map(({ label }) => {
      const key = label === '' ? keyIn(header.entry.detail) : definitions.read(label, 0);
      definitions.add(key);
      const detail = typeof key === 'string' ? { name: key } : { inputNumber: key };
      return taken?.has(`${key}`) ? { ...detail, addressTaken: true } : detail;
    });
  }

  /** Returns where the instruction begins. */
  private defineResult(line: string): number {
    const { definitions } = this;
    const hasResult = line.startsWith('%');
    definitions.add(hasResult ? definitions.read(line, 1) : undefined);
    return hasResult ? definitions.end + ASSIGNMENT.length : 0;
  }

  private addLine(line: string, start: number, old: Pattern | undefined, all: Patterns): void {
    const { definitions, named } = this;
    const fits = old?.fits(line, start, definitions, named);
    const pattern = old && fits ? old : all.of(line, start, definitions, named);
    if (start > 0 !== (pattern.type !== undefined))
      throw new InputError('it is not laid out as LLVM prints IR');
    this.patterns.push(pattern);
  }
}

export function keyIn(local: { name?: string; inputNumber?: number }): LocalKey | undefined {
  return local.name ?? local.inputNumber;
}

/**
 * The probe knows which instructions are still there. The others are matched as in any dump, so that
 * one that a pass has built again, with a change or elsewhere, keeps its history.
 */
function match(before: IrLines | undefined, after: IrLines, earlier: readonly number[]): Matching {
  const known = new Int32Array(after.lines.length).fill(-1);
  if (!before) return { lines: known, blocks: new Int32Array(after.blocks.length).fill(-1) };
  const [olds, news] = [instructionLines(before), instructionLines(after)];
  const isKept = new Uint8Array(before.lines.length);
  for (let place = 0; place < Math.min(earlier.length, news.length); place++) {
    const old = earlier[place] > 0 && earlier[place] <= olds.length ? olds[earlier[place] - 1] : -1;
    if (old < 0 || isKept[old]) continue;
    isKept[old] = 1;
    known[news[place]] = old;
  }
  const keyed = (
    { preamble, blocks, lines }: IrLines,
    isPaired: (at: number) => boolean,
  ): IrOutline => {
    const keys = lines.map((line, at) => (isPaired(at) ? '' : keyOf(line)));
    return { preamble, blocks, lines, keys, isRenumbered: true };
  };
  return matchOutlines(
    keyed(before, (line) => isKept[line] === 1),
    keyed(after, (line) => known[line] >= 0),
    IR_LIKENESSES,
    known,
  );
}

/** A debug record is a line, but no instruction of LLVM's. */
function instructionLines({ lines }: IrLines): number[] {
  const found: number[] = [];
  for (let line = 0; line < lines.length; line++)
    if (!lines[line].startsWith('#')) found.push(line);
  return found;
}
