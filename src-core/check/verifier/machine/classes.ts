/** Checks that registers, their sub-registers and their assignments obey their classes. */
import type { RegisterClass, RegisterInfo } from '../../../machine/register-info.ts';
import { ASSIGNMENTS } from '../../../mir/tables.ts';
import type { Instr } from '../../../model/instr.ts';
import type { OperandSpec } from '../../../model/opcode.ts';
import type { Operand } from '../../../model/operand.ts';
import { physReg } from '../../../model/register.ts';
import type { Report } from './report.ts';

/** Registers, classes and indexes that the target does not describe are taken on trust. */
export function checkClass(
  report: Report,
  instr: Instr,
  operand: Operand,
  spec?: OperandSpec,
): void {
  const registers = report.target?.registers;
  if (!registers) return;
  const wanted = spec?.className === undefined ? undefined : registers.findClass(spec.className);
  const problem = operand.isVirtual
    ? virtualProblem(report, registers, operand, wanted)
    : physicalProblem(registers, operand, wanted);
  if (!problem) return;
  const rule = operand.subReg === '' ? 'register-class' : 'sub-register-class';
  report.atInstr(instr, rule, `${report.registerName(operand)} ${problem}`);
}

function physicalProblem(
  registers: RegisterInfo,
  operand: Operand,
  wanted: RegisterClass | undefined,
): string | undefined {
  if (!operand.isPhysical || registers.bitsOf(operand.physReg) === 0) return undefined;
  if (operand.subReg !== '') return 'is physical, and so takes no sub-register index';
  return !wanted || wanted.contains(operand.physReg) ? undefined : `is not in ${wanted.name}`;
}

function virtualProblem(
  { fn }: Report,
  registers: RegisterInfo,
  { virtReg, subReg }: Operand,
  wanted: RegisterClass | undefined,
): string | undefined {
  const { className, extras } = fn.registers.get(virtReg) ?? {};
  if (className === undefined) return extras?.type ? undefined : 'has no register class';
  const actual = registers.findClass(className);
  if (!actual) return undefined;
  const assigned = fn.table(ASSIGNMENTS).get(virtReg);
  if (assigned !== undefined && !actual.contains(physReg(assigned))) {
    return `is assigned $${assigned}, which is not in ${actual.name}`;
  }
  if (subReg === '') {
    if (!wanted || wanted.hasSubClass(actual)) return undefined;
    return `is a ${actual.name}, where a ${wanted.name} is needed`;
  }
  // An extension may give a register parts that we do not describe, as Zfinx does.
  const isUndivided = actual.members.every((reg) =>
    registers.aliasesOf(reg).every((one) => one === reg),
  );
  if (fn.facts.hasForeignPasses && isUndivided) return undefined;
  return registers.subRegisterIndex(subReg) && partProblem(registers, actual, subReg, wanted);
}

function partProblem(
  registers: RegisterInfo,
  actual: RegisterClass,
  index: string,
  wanted: RegisterClass | undefined,
): string | undefined {
  if (registers.subClassWithSubRegister(actual, index) !== actual) {
    return `is a ${actual.name}, not all of which have a ${index}`;
  }
  if (!wanted || registers.matchingSuperClass(actual, wanted, index) === actual) return undefined;
  return `is a ${actual.name}, whose ${index} is not always in ${wanted.name}`;
}
