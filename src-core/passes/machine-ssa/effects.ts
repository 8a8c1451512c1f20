/** Which machine instructions do nothing but compute their virtual registers. */
import type { MemoryOperand } from '../../model/detail.ts';
import type { Instr } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import { RegFlag, type Operand } from '../../model/operand.ts';
import type { Target } from '../../targets/interface/target.ts';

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
  return instr.operands.every(
    (operand) => !operand.isPhysical || !operand.isDef || isIdle(target, instr, operand),
  );
}
