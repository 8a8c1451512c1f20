/** Patterns in IR that the rules of several targets look for. */
import { loopInfo } from '../../analysis/loops.ts';
import { argumentsOf, intrinsicName, sameValue, unsignedConstant } from '../../ir/instructions.ts';
import { IR } from '../../ir/opcodes.ts';
import type { Instr } from '../../model/instr.ts';
import type { Operand } from '../../model/operand.ts';
import type { SelectionContext } from './selection.ts';

/** A funnel shift of a value with itself, as a rotation to the right by a constant that is not 0. */
export function constantRotation(
  instr: Instr | undefined,
): { value: Operand; right: number } | undefined {
  const name = instr && intrinsicName(instr);
  if (!instr || (name !== 'fshl' && name !== 'fshr')) return undefined;
  const [high, low, count] = argumentsOf(instr);
  const [amount, type] = [unsignedConstant(count), count.constant?.type];
  if (amount === undefined || type?.kind !== 'int' || !sameValue(high, low)) return undefined;
  const right = Number(
    name === 'fshl' ? -amount & BigInt(type.bits - 1) : amount % BigInt(type.bits),
  );
  return right > 0 ? { value: low, right } : undefined;
}

export interface Junction {
  readonly operation: 'and' | 'or';
  readonly first: Operand;
  readonly second: Operand;
}

/** Reads an `i1` as the `and` or `or` of two, also from the `select`s that keep poison out of them. */
export function junctionOf({ opcode, operands }: Instr): Junction | undefined {
  const [, first, second, third] = operands;
  if (opcode === IR.and) return { operation: 'and', first, second };
  if (opcode === IR.or) return { operation: 'or', first, second };
  if (opcode !== IR.select) return undefined;
  if (unsignedConstant(third) === 0n) return { operation: 'and', first, second };
  return unsignedConstant(second) === 1n ? { operation: 'or', first, second: third } : undefined;
}

/** Whether it is `spillway.ult.wide` or `spillway.slt.wide`. */
export function isWideComparison(instr: Instr): boolean {
  return intrinsicName(instr)?.endsWith('lt.wide') ?? false;
}

/** Whether a constant that is built for an instruction is likely to be hoisted, and so to cost nothing. */
export function hoistsConstants({ fn, level }: SelectionContext, { block }: Instr): boolean {
  return level === 'O2' && loopInfo(fn).loopOf(block) !== undefined;
}
