/** A basic block, and the places in it where an instruction can go. */
import type { Instr } from './instr.ts';
import { Trait } from './opcode.ts';

export type BlockId = number & { readonly brand: 'block' };

export interface BlockDetail {
  /** The IR label. Unnamed blocks are numbered when they are printed. */
  readonly name?: string;
  /** For an unnamed IR block, the number that the input gave it; `blockaddress` refers to that. */
  readonly inputNumber?: number;
  /** The N of `bb.N`, when that is not its id. */
  readonly number?: number;
  /** In bytes. */
  readonly alignment?: number;
  readonly addressTaken?: boolean;
  /** Other attributes, as MIR wrote them: `landing-pad`. */
  readonly attributes?: readonly string[];
  /** The blocks that it was cloned or split from. */
  readonly origins?: readonly BlockId[];
}

/** Edge probabilities are numerators over this, as in LLVM. */
export const CERTAIN = 0x8000_0000;

export class Block {
  readonly attached: boolean = false;
  readonly previous: Block | undefined = undefined;
  readonly next: Block | undefined = undefined;
  readonly first: Instr | undefined = undefined;
  readonly last: Instr | undefined = undefined;
  /** Each successor once. The editor keeps them in step with an IR terminator. */
  readonly successors: readonly Block[] = [];
  /** One for each successor, when they are known. */
  readonly probabilities: readonly number[] | undefined = undefined;
  /** Derived from the successors, in no lasting order. */
  readonly predecessors: readonly Block[] = [];

  constructor(
    readonly id: BlockId,
    readonly detail: BlockDetail,
  ) {}

  /** A snapshot, safe to walk while editing. Hot loops follow `next` instead. */
  instrs(): Instr[] {
    const instrs: Instr[] = [];
    for (let instr = this.first; instr; instr = instr.next) instrs.push(instr);
    return instrs;
  }

  phis(): Instr[] {
    const phis: Instr[] = [];
    for (let instr = this.first; instr && isPhi(instr); instr = instr.next) phis.push(instr);
    return phis;
  }

  get firstTerminator(): Instr | undefined {
    let first: Instr | undefined;
    for (let at = this.last; at?.is(Trait.Terminator | Trait.Debug); at = at.previous) {
      if (at.is(Trait.Terminator)) first = at;
    }
    return first;
  }
}

/** In both dialects a phi is its result, then pairs of a value and a block. */
export function isPhi({ opcode }: Instr): boolean {
  return opcode.isPhi;
}

/** Ahead of `before`, or at the end of the block. Inserting there again keeps the order. */
export interface Position {
  readonly block: Block;
  readonly before: Instr | undefined;
}

export function before(instr: Instr): Position {
  return { block: instr.block, before: instr };
}

export function after(instr: Instr): Position {
  return { block: instr.block, before: instr.next };
}

export function atStart(block: Block): Position {
  return { block, before: block.first };
}

export function atEnd(block: Block): Position {
  return { block, before: undefined };
}

export function afterPhis(block: Block): Position {
  let instr = block.first;
  while (instr && isPhi(instr)) instr = instr.next;
  return { block, before: instr };
}

export function beforeTerminators(block: Block): Position {
  return { block, before: block.firstTerminator };
}
