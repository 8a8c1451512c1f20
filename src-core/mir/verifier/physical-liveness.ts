/** Checks that each physical register that is read has been written, or is live into the block. */
import { LiveUnits, liveInRegister, pristineRegisters } from '../../analysis/live-units.ts';
import type { Block } from '../../model/block.ts';
import { Trait } from '../../model/opcode.ts';
import type { PhysReg } from '../../model/register.ts';
import type { Target } from '../../targets/interface/target.ts';
import { BLOCK_LIVE_INS } from '../tables.ts';
import { isOutlinedCall } from './operands.ts';
import type { Report } from './report.ts';

export function checkPhysicalLiveness(report: Report, target: Target): void {
  const { fn, module } = report;
  const { registers } = target;
  const reserved = new LiveUnits(registers);
  for (const reg of target.reservedRegisters(fn, module).keys()) reserved.add(reg);
  // A dump does not say which of these LLVM reserved, as a frame pointer or a base pointer.
  for (const reg of report.isImported ? target.calleeSavedRegisters(fn, module) : [])
    reserved.add(reg);
  const pristine = pristineRegisters({ fn, module, target });
  const live = new LiveUnits(registers);
  const isDefined = (reg: PhysReg): boolean =>
    live.has(reg) || reserved.has(reg) || registers.unitsOf(reg).length === 0;
  for (let block = fn.firstBlock; block; block = block.next) {
    live.clear();
    live.addLiveIns(fn, block);
    for (const reg of pristine) live.add(reg);
    checkReads(report, target, block, live, isDefined);
  }
}

/** Gives up at a register that the target lacks, which may overlap any other. */
function checkReads(
  report: Report,
  { registers }: Target,
  block: Block,
  live: LiveUnits,
  isDefined: (reg: PhysReg) => boolean,
): void {
  const isUnknown = (reg: PhysReg): boolean => registers.unitsOf(reg).length === 0;
  if (report.fn.table(BLOCK_LIVE_INS).get(block.id)?.map(liveInRegister).some(isUnknown)) return;
  for (let instr = block.first; instr; instr = instr.next) {
    // A bundle's head only repeats the operands of its instructions.
    if (instr.is(Trait.Debug) || instr.opcode.name === 'BUNDLE') continue;
    for (const operand of instr.operands) {
      if (!operand.isPhysical) continue;
      if (operand.isDef && isUnknown(operand.physReg)) return;
      if (!operand.readsReg || isDefined(operand.physReg)) continue;
      // Its list of what the outlined code reads has parts of registers that the code itself writes.
      if (isOutlinedCall(instr)) continue;
      const problem = `${report.registerName(operand)} is read, but holds no value there`;
      report.atInstr(instr, 'undefined-physical-register', problem);
    }
    live.stepForward(instr);
  }
}
