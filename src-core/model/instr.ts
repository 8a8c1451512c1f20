/** An instruction, of IR or of machine code. Only an `Editor` changes one. */
import type { Block } from './block.ts';
import type { InstrDetail } from './detail.ts';
import type { Opcode } from './opcode.ts';
import type { Operand } from './operand.ts';
import type { VirtReg } from './register.ts';

export type InstrId = number & { readonly brand: 'instr' };

/** What an instruction says. */
export interface InstrContent {
  readonly opcode: Opcode;
  /** Explicit definitions come first, so the result of an IR instruction is operand 0. */
  readonly operands: readonly Operand[];
  readonly detail?: InstrDetail;
}

/** Where an instruction comes from. */
export interface Provenance {
  /** The instructions that it was selected, copied or merged from. */
  readonly origins: readonly InstrId[];
  /** Its line in the input file, or 0. */
  readonly line: number;
  /** Its `!dbg` node, such as `!12`. */
  readonly location: string | undefined;
}

export class Instr implements InstrContent, Provenance {
  readonly opcode: Opcode;
  readonly operands: readonly Operand[];
  readonly detail: InstrDetail;
  /** The virtual register that operand 0 defines, if it does. */
  readonly result: VirtReg | undefined;
  readonly origins: readonly InstrId[];
  readonly line: number;
  readonly location: string | undefined;
  /** The block that it is in, or was last in. */
  readonly block: Block;
  /** False once it is removed. */
  readonly attached: boolean = false;
  readonly previous: Instr | undefined = undefined;
  readonly next: Instr | undefined = undefined;

  constructor(
    readonly id: InstrId,
    block: Block,
    content: Required<InstrContent>,
    provenance: Provenance,
  ) {
    this.opcode = content.opcode;
    this.operands = content.operands;
    this.detail = content.detail;
    this.result = resultOf(content.operands);
    this.origins = provenance.origins;
    this.line = provenance.line;
    this.location = provenance.location;
    this.block = block;
  }

  /** Whether its opcode has any of the `Trait` bits. */
  is(traits: number): boolean {
    return (this.opcode.traits & traits) !== 0;
  }

  hasFlag(flag: string): boolean {
    return this.detail.flags?.includes(flag) ?? false;
  }

  /** The operands after the result. */
  get inputs(): readonly Operand[] {
    return this.result === undefined ? this.operands : this.operands.slice(1);
  }
}

export function resultOf(operands: readonly Operand[]): VirtReg | undefined {
  if (operands.length === 0) return undefined;
  const first = operands[0];
  return first.isDef && first.isVirtual ? first.virtReg : undefined;
}
