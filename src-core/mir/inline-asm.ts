/** The operands of `INLINEASM`, laid out as LLVM has them: groups that each begin with a flag word. */
import type { Instr } from '../model/instr.ts';

export const AsmOperandKind = {
  Use: 1,
  Def: 2,
  EarlyClobberDef: 3,
  Clobber: 4,
  Immediate: 5,
  Memory: 6,
} as const;

/** The bits of operand 1. */
export const AsmExtra = { SideEffects: 1, AlignsStack: 2, MayLoad: 8, MayStore: 16 } as const;

export const FIRST_ASM_GROUP = 2;
const MEMORY_CONSTRAINT_M = 4;

/** `tiedGroup` is the number of the output that an input shares its registers with. */
export function asmFlagWord(kind: number, operandCount: number, tiedGroup?: number): number {
  const word = kind + 8 * operandCount;
  if (tiedGroup !== undefined) return word + 0x1_0000 * tiedGroup + 0x8000_0000;
  return kind === AsmOperandKind.Memory ? word + 0x1_0000 * MEMORY_CONSTRAINT_M : word;
}

export interface AsmGroup {
  readonly kind: number;
  /** The index of the operand after the flag word. */
  readonly first: number;
  readonly count: number;
}

/** Group N is what `$N` stands for in the text. */
export function asmGroups({ operands }: Instr): AsmGroup[] {
  const groups: AsmGroup[] = [];
  for (let index = FIRST_ASM_GROUP; operands.at(index)?.kind === 'imm';) {
    const word = operands[index].value;
    const count = (word & 0xffff) >>> 3;
    groups.push({ kind: word & 7, first: index + 1, count });
    index += count + 1;
  }
  return groups;
}
