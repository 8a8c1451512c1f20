/** What a verifier or a checker objects to. */
import type { BlockId } from './block.ts';
import type { InstrId } from './instr.ts';

export interface Violation {
  /** With `instr` and `block`, this tells whether two states have the same violation. */
  readonly rule: string;
  readonly message: string;
  readonly instr?: InstrId;
  readonly block?: BlockId;
}
