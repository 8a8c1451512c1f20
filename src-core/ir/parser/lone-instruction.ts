/** Reads an instruction apart from its function, and says where it names that function's locals. */
import type { Operand } from '../../model/operand.ts';
import type { Type } from '../../model/type.ts';
import type { Module } from '../module.ts';
import { IR } from '../opcodes.ts';
import type { Draft } from './draft.ts';
import { readInstruction } from './instructions.ts';
import { Locals, type LocalKey } from './locals.ts';
import { Reader, Scope } from './scope.ts';

/** The name of a value or a block, from its `%` on, and the index of the operand that it is. */
export interface Mention {
  readonly start: number;
  readonly end: number;
  readonly operand: number;
}

export interface LoneInstruction extends Pick<
  Draft,
  'opcode' | 'operands' | 'detail' | 'location'
> {
  /** Of its result, which is not among the operands. */
  readonly type: Type;
  /** In the order of the text. Their operands are placeholders. */
  readonly mentions: readonly Mention[];
}

/** Takes each mention for a local of its own. */
class Placeholders extends Locals {
  readonly found: { start: number; end: number; placeholder: Operand }[] = [];

  override value(type: Type): Operand {
    const { start, kind } = this.reader;
    const placeholder = super.value(type);
    if (kind === 'local') this.found.push({ start, end: this.reader.previousEnd, placeholder });
    return placeholder;
  }

  protected override keyHere(): LocalKey {
    return this.reader.start;
  }
}

export class LoneInstructionReader {
  private readonly scope = new Scope();

  constructor(types: Module['namedTypes']) {
    this.scope.isExcerpt = true;
    for (const [name, body] of types) this.scope.namedTypes.set(name, body);
  }

  /** `text` begins after the result's name and its `=`. Throws an `InputError`. */
  read(text: string): LoneInstruction {
    const reader = new Reader(this.scope, { path: 'the dump', text });
    const locals = new Placeholders(reader);
    const draft: Draft = {
      opcode: IR.ret,
      operands: [],
      detail: {},
      offset: 0,
      line: 1,
      location: undefined,
    };
    const type = readInstruction(reader, locals, draft);
    if (!reader.is('end')) throw reader.expected('nothing more');
    const { opcode, operands, detail, location } = draft;
    const mentions = locals.found.map(({ start, end, placeholder }) => ({
      start,
      end,
      operand: operands.indexOf(placeholder),
    }));
    return { opcode, operands, detail, location, type, mentions };
  }
}
