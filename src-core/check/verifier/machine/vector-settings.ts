/**
 * Checks that RISC-V's vector length is set on every path to an instruction that reads it. The register is
 * reserved, so no rule about liveness covers it. A function starts without a length, and a call loses it.
 */
import type { Block } from '../../../model/block.ts';
import { OUTLINED_PREFIX } from '../../../model/dump-tables.ts';
import type { Instr } from '../../../model/instr.ts';
import type { Operand } from '../../../model/operand.ts';
import { physRegName } from '../../../model/register.ts';
import { isOutlinedCall } from './operands.ts';
import type { Report } from './report.ts';

function isLength(operand: Operand): boolean {
  return operand.isPhysical && physRegName(operand.physReg) === 'vl';
}

/** Others name the length only so that they keep their place. */
function needsLength({ opcode, operands }: Instr): boolean {
  return (
    /^PseudoV(?!SET|MV\dR)/.test(opcode.name) &&
    operands.some((one) => one.readsReg && isLength(one))
  );
}

function isSetAfter(instr: Instr, wasSet: boolean): boolean {
  if (instr.operands.some((one) => one.isDef && isLength(one))) return true;
  return (
    isOutlinedCall(instr) || (wasSet && !instr.operands.some(({ kind }) => kind === 'regmask'))
  );
}

export function checkVectorSettings(report: Report): void {
  const { fn, module } = report;
  if (!module.triple?.startsWith('riscv') || fn.name.startsWith(OUTLINED_PREFIX)) return;
  if (!fn.instrs().some(needsLength)) return;
  const offenders = new Set<Instr>();
  const unset = new Set<Block>([fn.entry]);
  const walk = (block: Block, isSet: boolean): void => {
    for (const instr of block.instrs()) {
      if (!isSet && needsLength(instr)) offenders.add(instr);
      isSet = isSetAfter(instr, isSet);
    }
    if (!isSet) for (const successor of block.successors) unset.add(successor);
  };
  for (const block of fn.blocks()) walk(block, true);
  for (const block of unset) walk(block, false);
  for (const instr of offenders)
    report.atInstr(instr, 'vector-length', 'no vsetvli has set the vector length');
}
