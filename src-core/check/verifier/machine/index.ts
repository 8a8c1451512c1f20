/** The machine verifier. It objects only to what is surely wrong, and trusts what it does not know. */
import type { Module } from '../../../ir/module.ts';
import type { Machine } from '../../../machine/machine.ts';
import type { Block } from '../../../model/block.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import type { Violation } from '../../../model/violation.ts';
import { checkBlock } from './control-flow.ts';
import { checkOperands } from './operands.ts';
import { PhysicalLiveness } from './physical-liveness.ts';
import { Report } from './report.ts';
import { checkVectorSettings } from './vector-settings.ts';
import { checkVirtualLiveness } from './virtual-liveness.ts';

/** With `disturbed`, the rules that look no further than one block are checked in those alone. */
export function verifyMachine(
  fn: Func,
  module: Module,
  target: Machine | undefined,
  disturbed?: ReadonlySet<Block>,
): Violation[] {
  const report = new Report(fn, module, target);
  const doubted: Block[] = [];
  for (let block = fn.firstBlock; block; block = block.next) {
    checkBlock(report, block);
    if (disturbed && !disturbed.has(block)) continue;
    doubted.push(block);
    for (let instr = block.first; instr; instr = instr.next) checkInstr(report, instr);
  }
  if (!report.isAllocated) checkVirtualLiveness(report);
  checkVectorSettings(report);
  if (target && fn.has('tracks-liveness')) {
    const liveness = new PhysicalLiveness({ fn, module, target });
    for (const block of doubted) liveness.checkBlock(report, block);
  }
  return report.violations;
}

export function checkInstr(report: Report, instr: Instr): void {
  if (instr.opcode.dialect === 'machine') checkOperands(report, instr);
  else report.atInstr(instr, 'unselected', 'an IR instruction is left in machine code');
}
