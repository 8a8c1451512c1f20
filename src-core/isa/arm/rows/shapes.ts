/** The operand shapes that rows share, and the one constructor that gives a row its predicate. */
import type { Cpu } from '../../../model/cpu.ts';
import type { InstrContent } from '../../../model/instr.ts';
import type { Opcode, OpcodeRow, OperandSpec } from '../../../model/opcode.ts';
import { def, imm, RegFlag, use } from '../../../model/operand.ts';
import { NO_REG } from '../../../model/register.ts';
import { holds } from '../../condition-flags.ts';
import { Cond } from '../conditions.ts';
import { isModifiedImmediate } from '../immediates.ts';
import { CPSR } from '../names.ts';
import { compileTemplate } from './template.ts';

export function output(className: string): OperandSpec {
  return { role: 'def', className };
}

export function input(className: string): OperandSpec {
  return { role: 'use', className };
}

export function tied(className: string, tiedTo = 0): OperandSpec {
  return { role: 'use', className, tiedTo };
}

/** A register, or a frame index until the frame is laid out. */
export function base(className: string): OperandSpec {
  return { role: 'use', className, kinds: ['frame'] };
}

export function ranged(lowest: number, highest: number, multipleOf?: number): OperandSpec {
  return { role: 'other', range: { lowest, highest, multipleOf } };
}

export const ANY: OperandSpec = { role: 'other' };
export const MODIFIED: OperandSpec = { role: 'other', fits: isModifiedImmediate };
export const BLOCK: OperandSpec = { role: 'other', kinds: ['block'] };
export const TABLE: OperandSpec = { role: 'other', kinds: ['jump-table'] };
export const POOL: OperandSpec = { role: 'other', kinds: ['pool', 'global', 'symbol'] };
export const SYMBOLIC: OperandSpec = { role: 'other', kinds: ['global', 'symbol', 'constant'] };

const ALWAYS: OperandSpec = { role: 'other', always: Cond.al, preset: imm(Cond.al) };
const GIVEN_CONDITION: OperandSpec = ranged(0, Cond.al);

/** A condition and the flags that it reads, preset to "always". */
export const PREDICATE = [ALWAYS, { role: 'other', kinds: ['reg'], preset: use(NO_REG) }] as const;
/** A condition that the builder names. */
export const CONDITION = [
  GIVEN_CONDITION,
  { role: 'other', kinds: ['reg'], preset: use(CPSR) },
] as const;

/** A 16-bit operation sets the flags, except in an IT block, where this operand is `$noreg`. */
export const SETS_FLAGS: OperandSpec = {
  role: 'other',
  kinds: ['reg'],
  preset: def(CPSR, RegFlag.Dead),
};
/** A 32-bit operation sets them on request. */
export const MAY_SET_FLAGS: OperandSpec = { role: 'other', kinds: ['reg'], preset: use(NO_REG) };

/** The index of an opcode's condition, or -1. */
export function predicateIndex({ operands }: Pick<Opcode, 'operands'>): number {
  return operands.findIndex((spec) => spec === ALWAYS || spec === GIVEN_CONDITION);
}

/** The index of an opcode's optional definition of the flags, or -1. */
export function flagsIndex({ operands }: Pick<Opcode, 'operands'>): number {
  return operands.findIndex((spec) => spec === SETS_FLAGS || spec === MAY_SET_FLAGS);
}

/** The indexes of the registers that a load or store multiple lists. */
export function listedIndexes({ opcode, operands }: InstrContent): number[] {
  const indexes: number[] = [];
  for (let index = opcode.operands.length; index < operands.length; index++) {
    if (operands[index].isReg && !operands[index].has(RegFlag.Implicit)) indexes.push(index);
  }
  return indexes;
}

export interface ThumbRow extends OpcodeRow {
  readonly operands: readonly OperandSpec[];
}

/** An instruction of `size` bytes, which runs only if its condition holds. */
export function sized(size: number, row: ThumbRow): OpcodeRow {
  const predicate = predicateIndex(row);
  const { asm, run } = row;
  const places = { predicate, flags: flagsIndex(row), listed: listedIndexes };
  return {
    ...row,
    size,
    asm: typeof asm === 'string' ? compileTemplate(asm, places) : asm,
    run: run && predicate >= 0 ? predicated(predicate, run) : run,
  };
}

export function narrow(row: ThumbRow): OpcodeRow {
  return sized(2, row);
}

export function wide(row: ThumbRow): OpcodeRow {
  return sized(4, row);
}

function predicated(index: number, run: (cpu: Cpu) => void): (cpu: Cpu) => void {
  return (cpu) => {
    const condition = cpu.instr.operands[index].value;
    if (condition === Cond.al || holds(condition, cpu.flags)) run(cpu);
    else keepTiedValues(cpu);
  };
}

/** In SSA form, the value that a skipped instruction leaves is in another register, tied to its result. */
function keepTiedValues(cpu: Cpu): void {
  cpu.instr.operands.forEach(({ tiedTo, isVirtual }, index) => {
    if (tiedTo >= 0 && isVirtual) cpu.setWide(tiedTo, cpu.getWide(index));
  });
}

/** Names the forms of one operation: `t2ADD` with `ri` and `rr`. */
export function family<Stem extends string, Form extends string>(
  stem: Stem,
  forms: Readonly<Record<Form, OpcodeRow>>,
): Record<`${Stem}${Form}`, OpcodeRow> {
  const rows = Object.entries<OpcodeRow>(forms).map(([form, row]) => [stem + form, row]);
  return Object.fromEntries(rows) as Record<`${Stem}${Form}`, OpcodeRow>;
}
