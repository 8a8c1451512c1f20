/**
 * Parses each form of IR instruction once. A pattern is a line with holes for its local names:
 *
 *     load ptr, ptr %_, align 8, !tbaa !10
 *
 * A pass renumbers most of a function's lines and changes few, and a module says the same things
 * over and over. So nearly every line fits the pattern that it had before, or one that another has.
 */
import type { Module } from '../../../ir/module.ts';
import {
  LoneInstructionReader,
  type LoneInstruction,
} from '../../../ir/parser/lone-instruction.ts';
import type { InstrDetail } from '../../../model/detail.ts';
import type { Opcode } from '../../../model/opcode.ts';
import type { Operand } from '../../../model/operand.ts';
import { VOID, type Type } from '../../../model/type.ts';
import { InputError } from '../../../support/errors.ts';
import { withoutReferences } from '../../dumps/ir/follower.ts';
import { METADATA_NUMBERS } from '../../dumps/ir/outline.ts';
import { detached } from '../../dumps/log/sections.ts';
import { sameItems } from '../rearrangement.ts';
import type { Definitions } from './definitions.ts';

/** With debug locations, few lines are alike. */
const MOST_KEPT = 50_000;

export class Pattern {
  readonly opcode: Opcode;
  readonly detail: InstrDetail;
  /** Undefined if it has no result. */
  readonly type: Type | undefined;
  /** Without the result, and with placeholders for the holes. */
  readonly inputs: readonly Operand[];
  /** For each hole, the index of its operand, counting the result. */
  readonly holes: readonly number[];
  /** Whether we print it as LLVM does. Undefined until that has been tried. */
  printsAlike: boolean | undefined;
  /** The text before each hole, with the `%`, and the text after the last. */
  private readonly pieces: readonly string[];

  constructor(text: string, read: LoneInstruction) {
    const { mentions } = read;
    this.opcode = read.opcode;
    this.detail = withoutReferences(read);
    this.type = read.type === VOID ? undefined : read.type;
    this.inputs = read.operands;
    this.holes = mentions.map(({ operand }) => (this.type ? operand + 1 : operand));
    // We print a value with its own type, and take no typed pointer for that.
    this.printsAlike = text.includes('*') ? false : undefined;
    this.pieces = [
      ...mentions.map(({ start }, at) =>
        text.slice(at === 0 ? 0 : mentions[at - 1].end, start + 1),
      ),
      text.slice(mentions.at(-1)?.end),
    ];
  }

  /** `isRenumbered` overlooks the numbers of metadata and of attribute groups. */
  saysTheSameAs(other: Pattern, isRenumbered: boolean): boolean {
    if (other === this || sameItems(this.pieces, other.pieces)) return true;
    const essence = ({ pieces }: Pattern): string => pieces.join().replace(METADATA_NUMBERS, '');
    return isRenumbered && essence(this) === essence(other);
  }

  /** If the line fits from `start` on, this adds the definition of what is in each hole to `named`. */
  fits(line: string, start: number, definitions: Definitions, named: number[]): boolean {
    const { pieces } = this;
    const { length } = named;
    // `startsWith` would go character by character, through the text that the line is a slice of.
    for (let at = start, hole = 0; line.indexOf(pieces[hole], at) === at; hole++) {
      at += pieces[hole].length;
      if (hole === pieces.length - 1) {
        if (at === line.length) return true;
        break;
      }
      const definition = definitions.find(definitions.read(line, at));
      if (definition < 0) break;
      named.push(definition);
      at = definitions.end;
    }
    named.length = length;
    return false;
  }
}

/** The patterns of one module. */
export class Patterns {
  private readonly known = new Map<string, Pattern>();
  private readonly reader: LoneInstructionReader;

  constructor(readonly types: Module['namedTypes']) {
    this.reader = new LoneInstructionReader(types);
  }

  /** Adds to `named` as `Pattern.fits` does. Throws an `InputError`. */
  of(line: string, start: number, definitions: Definitions, named: number[]): Pattern {
    const key = withoutLocals(line, start, definitions);
    const known = this.known.get(key);
    if (known?.fits(line, start, definitions, named)) return known;
    const text = detached(line.slice(start));
    const pattern = new Pattern(text, this.reader.read(text));
    if (!pattern.fits(line, start, definitions, named))
      throw new InputError(`'${line}' names what the function does not define`);
    if (this.known.size >= MOST_KEPT) this.known.clear();
    this.known.set(detached(key), pattern);
    return pattern;
  }
}

/** A type or a string may look like a local, so this only says which pattern to try. */
function withoutLocals(line: string, start: number, definitions: Definitions): string {
  let [key, copied] = ['', start];
  for (let at = start; (at = line.indexOf('%', at) + 1) > 0 && at < line.length;) {
    if (definitions.find(definitions.read(line, at)) < 0) continue;
    key += line.slice(copied, at);
    at = copied = definitions.end;
  }
  return key + line.slice(copied);
}
