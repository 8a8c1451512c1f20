/** What shared passes may ask AArch64 to recognise or to build. */
import { moveSequence } from '../../isa/aarch64/immediates.ts';
import { isGeneral, NZCV, SP, viewAs, viewOf, WSP } from '../../isa/aarch64/names.ts';
import { build } from '../../isa/aarch64/opcodes.ts';
import { AARCH64_REGISTERS } from '../../isa/aarch64/registers.ts';
import { W, X } from '../../isa/aarch64/rows/shapes.ts';
import type { RegisterClass } from '../../machine/register-info.ts';
import { GENERIC } from '../../mir/opcodes.ts';
import { accessedSlot } from '../../mir/queries.ts';
import type { Instr, InstrContent } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import { frameOperand, RegFlag, use, type Operand } from '../../model/operand.ts';
import { physRegName, type PhysReg } from '../../model/register.ts';
import { CompileError } from '../../support/errors.ts';
import type { InstructionInfo, StackAccess } from '../target/instructions.ts';
import { analyzeBranch, buildBranch, reverseCondition } from './branches.ts';

const NZCV_SYSTEM_REGISTER = 0xda10;

/** An upper bound: four bytes for each statement, and whatever a `.space` asks for. */
function inlineAssemblySize(text: string): number {
  const statements = text.split(/[\n;]/).filter((statement) => statement.trim() !== '');
  const sizeOfOne = (statement: string): number =>
    Number(/\.(?:space|zero|skip)\s+(\d+)/.exec(statement)?.[1] ?? 4);
  return statements.reduce((sum, statement) => sum + sizeOfOne(statement), 0);
}

function sizeOf({ opcode, operands }: Instr): number {
  if (opcode.name === 'MOVi32imm') return 4 * moveSequence(operands[1].wideValue, 32).length;
  if (opcode.name === 'MOVi64imm') return 4 * moveSequence(operands[1].wideValue, 64).length;
  if (opcode === GENERIC.INLINEASM) return inlineAssemblySize(operands[0].text);
  return opcode === GENERIC.COPY ? 4 : opcode.size;
}

/** Reads `from` at another width, which the verifier allows if the real source is named too. */
function viewed(view: 's' | 'w' | 'x' | 'd', source: Operand): Operand[] {
  const reg = viewAs(view, source.physReg);
  return reg === source.reg
    ? [source]
    : [use(reg, RegFlag.Undef), source.withFlags(RegFlag.Implicit)];
}

function copyInstruction(to: PhysReg, source: Operand): InstrContent {
  const from = source.physReg;
  if (to === NZCV)
    return build('MSR', [NZCV_SYSTEM_REGISTER, source, use(NZCV, RegFlag.Def | RegFlag.Implicit)]);
  if (from === NZCV)
    return build('MRS', [to, NZCV_SYSTEM_REGISTER, source.withFlags(RegFlag.Implicit)]);
  const shape = viewOf(to) + viewOf(from);
  if (shape === 'ww' || shape === 'xx') {
    const { letter, zero } = shape === 'ww' ? W : X;
    const namesStack = [to, from].some((reg) => reg === SP || reg === WSP);
    return namesStack
      ? build(`ADD${letter}ri`, [to, source, 0, 0])
      : build(`ORR${letter}rs`, [to, zero, source, 0]);
  }
  if (shape === 'qq') return build('ORRv16i8', [to, from, source]);
  if (shape === 'dd') return build('FMOVDr', [to, source]);
  if (shape === 'dx' || shape === 'xd')
    return build(shape === 'dx' ? 'FMOVXDr' : 'FMOVDXr', [to, source]);
  if (!/^[wbhs]{2}$/.test(shape)) {
    throw new CompileError(`$${physRegName(from)} cannot be copied to $${physRegName(to)}`);
  }
  if (isGeneral(to)) return build('FMOVSWr', [to, ...viewed('s', source)]);
  return build(isGeneral(from) ? 'FMOVWSr' : 'FMOVSr', [
    viewAs('s', to),
    ...viewed(isGeneral(from) ? 'w' : 's', source),
  ]);
}

function suffixFor({ members }: RegisterClass): string {
  return viewOf(members[0]).toUpperCase();
}

function slotAccess(
  regClass: RegisterClass,
  index: number,
  loads: boolean,
): InstrContent['detail'] {
  const bytes = regClass.spillSize;
  return {
    memory: [{ loads, stores: !loads, bytes, alignment: bytes, base: { kind: 'frame', index } }],
  };
}

function asStackAccess(instr: Instr, direction: Trait): StackAccess | undefined {
  const frameIndex = instr.is(direction) ? accessedSlot(instr) : undefined;
  if (frameIndex === undefined || instr.operands[0].subReg !== '') return undefined;
  return { reg: instr.operands[0].reg, frameIndex };
}

export const INSTRUCTIONS: InstructionInfo = {
  sizeOf,
  analyzeBranch,
  buildBranch,
  reverseCondition,
  copyPhysical: (to, from, kills) => [copyInstruction(to, use(from, kills ? RegFlag.Kill : 0))],
  spill(from, regClass, frameIndex, kills) {
    const args = [use(from, kills ? RegFlag.Kill : 0), frameOperand(frameIndex), 0];
    return build(`STR${suffixFor(regClass)}ui`, args, slotAccess(regClass, frameIndex, false));
  },
  reload(to, regClass, frameIndex) {
    const args = [to, frameOperand(frameIndex), 0];
    return build(`LDR${suffixFor(regClass)}ui`, args, slotAccess(regClass, frameIndex, true));
  },
  // In the data operand of a load or store, register 31 is the zero register.
  spillConstraints(regClass) {
    const width = regClass.contains(SP) ? X : regClass.contains(WSP) ? W : undefined;
    return width ? [{ parts: AARCH64_REGISTERS.classNamed(width.gpr), subRegister: '' }] : [];
  },
  asSpill: (instr) => asStackAccess(instr, Trait.MayStore),
  asReload: (instr) => asStackAccess(instr, Trait.MayLoad),
  foldLoad: () => undefined,
};
