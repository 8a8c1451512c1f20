/** Removes the machine instructions whose results nothing reads. */
import type { MachineSsaReason } from '../../../explain/passes/machine-ssa.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import { type Operand, use } from '../../../model/operand.ts';
import { NO_REG } from '../../../model/register.ts';
import { type PassContext, type Pass } from '../pass.ts';
import { onlyComputes } from './effects.ts';

/** Whether it writes something, and no other instruction reads any virtual register that it writes. */
function isUnread(fn: Func, instr: Instr): boolean {
  let writes = false;
  for (const { isDef, isVirtual, virtReg } of instr.operands) {
    if (!isDef) continue;
    writes = true;
    if (isVirtual) for (const user of fn.uses(virtReg)) if (user !== instr) return false;
  }
  return writes;
}

export const deadMachineCode: Pass = {
  name: 'dead-mi-elimination',
  description: 'Removes instructions whose results are unused',
  input: 'machine',
  optional: true,
  statistics: { NumDeletes: 'Dead instructions removed' },
  run(context) {
    const { fn, target } = context;
    if (!fn.has('ssa')) return;
    const work = fn.instrs();
    for (let instr = work.pop(); instr; instr = work.pop()) {
      if (!instr.attached || !isUnread(fn, instr) || !onlyComputes(target, instr)) continue;
      const registers = instr.operands.filter(({ isVirtual }) => isVirtual);
      if (!remove(context, instr, registers)) continue;
      context.count('NumDeletes');
      for (const { virtReg } of registers)
        if (fn.uses(virtReg).length <= 1) work.push(...fn.defs(virtReg));
    }
  },
};

function remove({ record }: PassContext, dead: Instr, registers: readonly Operand[]): boolean {
  const reason: MachineSsaReason = { rule: 'machine-result-unused' };
  return record.optionalStep({ kind: 'remove', subjects: [dead], reason }, (edit) => {
    edit.remove(dead);
    for (const { isDef, virtReg } of registers) if (isDef) edit.replaceUses(virtReg, use(NO_REG));
  });
}
