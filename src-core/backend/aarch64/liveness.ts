/** Local questions about physical registers, for the passes that run after allocation. */
import { liveOuts, type LivenessScope } from '../../analysis/live-units.ts';
import { WZR, XZR } from '../../isa/aarch64/names.ts';
import { AARCH64_REGISTERS } from '../../isa/aarch64/registers.ts';
import type { Instr } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import type { Operand } from '../../model/operand.ts';
import type { PhysReg } from '../../model/register.ts';

/** The zero register holds no value, so nothing counts as naming it. */
export function names(operand: Operand, reg: PhysReg): boolean {
  return (
    operand.isPhysical &&
    reg !== WZR &&
    reg !== XZR &&
    AARCH64_REGISTERS.overlaps(operand.physReg, reg)
  );
}

export function reads(instr: Instr, reg: PhysReg): boolean {
  for (const operand of instr.operands) if (operand.isUse && names(operand, reg)) return true;
  return false;
}

export function writes(instr: Instr, reg: PhysReg): boolean {
  for (const operand of instr.operands) {
    if (operand.isDef && names(operand, reg)) return true;
    if (operand.kind === 'regmask' && !AARCH64_REGISTERS.preserves(operand.mask, reg)) return true;
  }
  return false;
}

export function touches(instr: Instr, reg: PhysReg): boolean {
  return reads(instr, reg) || writes(instr, reg);
}

/** Keeps the search linear in blocks of any length. */
const LOOKAHEAD = 64;

/** Whether nothing reads what a register holds after an instruction. When in doubt, false. */
export function isDeadAfter(scope: LivenessScope, instr: Instr, reg: PhysReg): boolean {
  let distance = 0;
  for (let at = instr.next; at; at = at.next) {
    if (at.is(Trait.Debug)) continue;
    if (reads(at, reg) || ++distance > LOOKAHEAD) return false;
    if (writes(at, reg)) return true;
  }
  return scope.fn.has('tracks-liveness') && !liveOuts(scope, instr.block).has(reg);
}
