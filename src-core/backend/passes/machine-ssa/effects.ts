/** Which machine instructions do nothing but compute their virtual registers, and which compute the same. */
import { GENERIC } from '../../../mir/opcodes.ts';
import { isPhi } from '../../../model/block.ts';
import type { MemoryOperand } from '../../../model/detail.ts';
import type { Instr } from '../../../model/instr.ts';
import { Trait } from '../../../model/opcode.ts';
import { RegFlag, type Operand } from '../../../model/operand.ts';
import type { Target } from '../../target/target.ts';

const EFFECTS =
  Trait.MayStore |
  Trait.SideEffects |
  Trait.Call |
  Trait.Terminator |
  Trait.Debug |
  Trait.CallFrame;

function isPlainAccess({ flags, ordering }: MemoryOperand): boolean {
  return ordering === undefined && !flags?.includes('volatile');
}

/** Whether an instruction's write to a physical register goes unread. */
function isIdle(target: Target, instr: Instr, operand: Operand): boolean {
  if (target.isConstantRegister(operand.physReg)) return true;
  if (operand.reg !== target.flagsRegister) return false;
  if (operand.has(RegFlag.Dead)) return true;
  for (let later = instr.next; later; later = later.next) {
    const named = later.operands.filter((one) => one.isPhysical && one.reg === operand.reg);
    if (named.length > 0) return named.every((one) => one.isDef);
  }
  return instr.block.successors.length === 0;
}

export function onlyComputes(target: Target, instr: Instr): boolean {
  if (instr.is(EFFECTS)) return false;
  const { memory } = instr.detail;
  if (instr.is(Trait.MayLoad) && !instr.is(Trait.Rematerializable) && !memory?.every(isPlainAccess))
    return false;
  for (const operand of instr.operands) {
    if (operand.isPhysical && operand.isDef && !isIdle(target, instr, operand)) return false;
  }
  return true;
}

function isConstantMemory({ base }: MemoryOperand): boolean {
  return base?.kind === 'constant-pool' || base?.kind === 'got';
}

/** Undefined for an operand whose value depends on where it is. */
function operandKey(target: Target, operand: Operand): string | undefined {
  const { kind, value, modifier, data } = operand;
  if (operand.isDef) return operand.isVirtual ? undefined : `=${value}`;
  if (operand.isPhysical && !target.isConstantRegister(operand.physReg)) return undefined;
  if (operand.isReg) return operand.has(RegFlag.Undef) ? undefined : `%${value}${modifier}`;
  if (kind === 'imm' && data === undefined && modifier === '') return `${value}`;
  return typeof data === 'object'
    ? undefined
    : `${kind} ${value} ${operand.flags} ${modifier} ${data}`;
}

/** Equal for instructions that compute the same value; undefined for those that cannot be shared. */
export function valueKey(target: Target, instr: Instr): string | undefined {
  const { opcode, operands, detail } = instr;
  if (
    instr.result === undefined ||
    operands[0].subReg ||
    isPhi(instr) ||
    instr.hasFlag('nomerge') ||
    instr.is(Trait.Meta | Trait.NotDuplicable)
  )
    return undefined;
  if (opcode === GENERIC.COPY && !operands[1].subReg) return undefined;
  if (instr.is(Trait.MayLoad) && !detail.memory?.every(isConstantMemory)) return undefined;
  let key = opcode.name;
  for (let index = 1; index < operands.length; index++) {
    const part = operandKey(target, operands[index]);
    if (part === undefined) return undefined;
    key += `,${part}`;
  }
  return onlyComputes(target, instr) ? key : undefined;
}
