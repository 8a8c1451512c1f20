/** An instruction while it is being read. */
import type { InstrDetail } from '../../model/detail.ts';
import type { Opcode } from '../../model/opcode.ts';
import type { Operand } from '../../model/operand.ts';
import type { Type } from '../../model/type.ts';
import type { Locals } from './locals.ts';
import type { Reader } from './scope.ts';

export interface Draft {
  opcode: Opcode;
  /** Without the result. */
  operands: Operand[];
  detail: { -readonly [Key in keyof InstrDetail]: InstrDetail[Key] };
  readonly offset: number;
  readonly line: number;
  location: string | undefined;
}

/** Reads what follows the opcode and its flags, and returns the type of the result. */
export type Syntax = (reader: Reader, locals: Locals, draft: Draft) => Type;
