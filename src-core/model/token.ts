/** The pieces of a line of a listing, in IR or in machine code. Joined, they are the line. */
import type { BlockId } from './block.ts';
import type { VirtReg } from './register.ts';

export type TokenKind =
  | 'opcode'
  | 'keyword'
  | 'register'
  | 'physical'
  /** An IR type, or a register's class. */
  | 'type'
  | 'number'
  | 'block'
  /** A global, a frame object, a pool entry, a jump table or a register mask. */
  | 'symbol'
  /** Metadata, memory operands and comments: what a listing may dim or hide. */
  | 'metadata'
  | 'punctuation';

export interface Token {
  readonly text: string;
  readonly kind: TokenKind;
  /** The operand that it is part of. */
  readonly operandIndex?: number;
  /** The virtual register or the block that it names. */
  readonly reg?: VirtReg;
  readonly block?: BlockId;
}

export function joinTokens(tokens: readonly Token[]): string {
  let text = '';
  for (const token of tokens) text += token.text;
  return text;
}
