/** Builds machine instructions from their rows, so that callers name only what varies. */
import { NO_DETAIL, type InstrDetail } from '../model/detail.ts';
import type { InstrContent } from '../model/instr.ts';
import type { Opcode, OperandSpec } from '../model/opcode.ts';
import { def, imm, Operand, RegFlag, use } from '../model/operand.ts';
import type { Reg } from '../model/register.ts';
import { GENERIC } from './opcodes.ts';

/** A number is a register where the row has a register, and an immediate elsewhere. */
export type OperandArgument = Operand | Reg | number | bigint;

/**
 * Fills the row's operands from `args`, skipping those with a preset. Further arguments are added
 * as they are; then come the row's implicit operands, unless `args` has them already.
 */
export function buildInstr(
  opcode: Opcode,
  args: readonly OperandArgument[],
  detail: InstrDetail = NO_DETAIL,
): InstrContent {
  const operands: Operand[] = [];
  let next = 0;
  for (const spec of opcode.operands)
    operands.push(spec.preset ?? operandFor(spec, args[next++], opcode));
  if (next === args.length) {
    for (const reg of opcode.implicitDefs) operands.push(def(reg, RegFlag.Implicit));
    for (const reg of opcode.implicitUses) operands.push(use(reg, RegFlag.Implicit));
    return { opcode, operands, detail };
  }
  const implicit: Operand[] = [];
  for (; next < args.length; next++) {
    const arg = args[next];
    const operand = arg instanceof Operand ? arg : imm(arg);
    (operand.has(RegFlag.Implicit) ? implicit : operands).push(operand);
  }
  // LLVM's order: explicit operands and masks, the row's implicit operands, then the caller's.
  for (const reg of opcode.implicitDefs) operands.push(take(implicit, def(reg, RegFlag.Implicit)));
  for (const reg of opcode.implicitUses) operands.push(take(implicit, use(reg, RegFlag.Implicit)));
  for (const operand of implicit) operands.push(operand);
  return { opcode, operands, detail };
}

function operandFor(spec: OperandSpec, arg: OperandArgument | undefined, opcode: Opcode): Operand {
  if (arg === undefined) throw new Error(`${opcode.name} is given too few operands`);
  if (spec.role === 'other') return arg instanceof Operand ? arg : imm(arg);
  if (spec.role === 'def') {
    const flags = spec.earlyClobber ? RegFlag.EarlyClobber : 0;
    return arg instanceof Operand ? arg.withFlags(flags | RegFlag.Def) : def(arg as Reg, flags);
  }
  const operand = arg instanceof Operand ? arg : use(arg as Reg);
  if (!operand.isReg) return operand;
  return operand.tiedTo === (spec.tiedTo ?? -1) ? operand : operand.withTie(spec.tiedTo ?? -1);
}

/** The caller's own form of an implicit operand, which leaves its list, or else the row's. */
function take(given: Operand[], wanted: Operand): Operand {
  const index = given.findIndex(({ reg, isDef }) => reg === wanted.reg && isDef === wanted.isDef);
  return index < 0 ? wanted : given.splice(index, 1)[0];
}

export function buildCopy(to: Reg | Operand, from: Reg | Operand): InstrContent {
  return buildInstr(GENERIC.COPY, [to, from]);
}
