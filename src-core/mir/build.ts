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
  const extras = args.slice(next).map((arg) => (arg instanceof Operand ? arg : imm(arg)));
  return { opcode, operands: [...operands, ...withImplicitOperands(opcode, extras)], detail };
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

/** LLVM's order: explicit operands and masks, the row's implicit operands, then the caller's. */
function withImplicitOperands(opcode: Opcode, extras: readonly Operand[]): Operand[] {
  const explicit = extras.filter((operand) => !operand.has(RegFlag.Implicit));
  const implicit = extras.filter((operand) => operand.has(RegFlag.Implicit));
  const take = (wanted: Operand): Operand => {
    const index = implicit.findIndex(
      ({ reg, isDef }) => reg === wanted.reg && isDef === wanted.isDef,
    );
    return index < 0 ? wanted : implicit.splice(index, 1)[0];
  };
  const defs = opcode.implicitDefs.map((reg) => take(def(reg, RegFlag.Implicit)));
  const uses = opcode.implicitUses.map((reg) => take(use(reg, RegFlag.Implicit)));
  return [...explicit, ...defs, ...uses, ...implicit];
}

export function buildCopy(to: Reg | Operand, from: Reg | Operand): InstrContent {
  return buildInstr(GENERIC.COPY, [to, from]);
}
