/** Puts a physical register into one instruction, and tidies the copies that this settles. */
import { GENERIC } from '../../../../mir/opcodes.ts';
import type { Instr } from '../../../../model/instr.ts';
import { Trait } from '../../../../model/opcode.ts';
import { def, RegFlag, use, type Operand } from '../../../../model/operand.ts';
import { physRegName, type PhysReg, type VirtReg } from '../../../../model/register.ts';
import { missing } from '../../../../support/errors.ts';
import type { Editor } from '../../../../timeline/editor.ts';
import type { Target } from '../../../target/target.ts';
import { subRegisterNamed } from '../shared/operands.ts';

export function substitute(
  edit: Editor,
  target: Target,
  instr: Instr,
  reg: VirtReg,
  assigned: PhysReg,
): void {
  const renamable = instr.is(Trait.Debug) ? 0 : RegFlag.Renamable;
  const parts: Operand[] = [];
  for (let index = 0; index < instr.operands.length; index++) {
    const operand = instr.operands[index];
    if (operand.value !== reg || !operand.isReg) continue;
    const writesPart = operand.isDef && operand.subReg !== '';
    if (writesPart) parts.push(operand);
    const physical = operand.withReg(partOf(target, assigned, operand.subReg), '');
    edit.setOperand(instr, index, physical.withFlags(renamable, writesPart ? RegFlag.Undef : 0));
  }
  if (parts.length === 0) return;
  // Writing a part of a virtual register defines all of it; a physical one must say so.
  const kept = parts.some(({ readsReg }) => readsReg) ? [use(assigned, RegFlag.Implicit)] : [];
  edit.update(instr, { operands: [...instr.operands, ...kept, def(assigned, RegFlag.Implicit)] });
}

function partOf({ registers }: Target, reg: PhysReg, index: string): PhysReg {
  if (index === '') return reg;
  return registers.subRegister(reg, index) ?? missing(`${index} of $${physRegName(reg)}`);
}

/** Lowers a `SUBREG_TO_REG` too. Returns whether a copy turned out to move nothing. */
export function removeIfIdentity(edit: Editor, target: Target, instr: Instr): boolean {
  const widens = instr.opcode === GENERIC.SUBREG_TO_REG;
  if (instr.opcode !== GENERIC.COPY && !widens) return false;
  if (instr.operands.some(({ isVirtual }) => isVirtual)) return false;
  if (widens) {
    const [whole, , source, index, ...implied] = instr.operands;
    const part = whole.withReg(partOf(target, whole.physReg, subRegisterNamed(index)));
    const operands = [part, source, ...implied, def(whole.reg, RegFlag.Implicit)];
    edit.update(instr, { opcode: GENERIC.COPY, operands });
  }
  const [to, from] = instr.operands;
  if (to.reg !== from.reg) return false;
  // What the copy says about liveness must outlast it.
  if (instr.operands.length > 2 || !from.readsReg) edit.update(instr, { opcode: GENERIC.KILL });
  else edit.remove(instr);
  return true;
}
