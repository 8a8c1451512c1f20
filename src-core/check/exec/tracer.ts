/** Writes down each instruction that is executed, with the values that it gave. */
import { printInstruction } from '../../ir/printer/instruction.ts';
import { irNaming } from '../../ir/printer/naming.ts';
import type { Machine } from '../../machine/machine.ts';
import { printMachineInstr } from '../../mir/printer/index.ts';
import { registerName } from '../../mir/printer/spelling.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import type { Naming } from '../../model/naming.ts';
import { RegFlag, type Operand } from '../../model/operand.ts';
import { physRegName } from '../../model/register.ts';
import type { TraceEntry } from '../../session/reports/run.ts';
import type { Observer } from './executor.ts';
import type { Program } from './program.ts';
import { showInteger, spell } from './show.ts';
import type { Value } from './values.ts';

export function instructionText(
  fn: Func,
  target: Machine | undefined,
  instr: Instr,
  naming?: Naming,
): string {
  if (instr.opcode.dialect === 'machine') return printMachineInstr(fn, target, instr).trim();
  return printInstruction(fn, instr, naming ?? irNaming(fn)).trim();
}

export class Tracer implements Observer {
  readonly entries: TraceEntry[] = [];
  private readonly naming: Naming;
  private readonly texts = new Map<Instr, string>();

  constructor(
    private readonly program: Program,
    private readonly fn: Func,
  ) {
    this.naming = irNaming(fn);
  }

  entered(): void {
    // Each entry names its own block.
  }

  executed(instr: Instr, valueOf: (operand: Operand) => Value): void {
    const text =
      this.texts.get(instr) ?? instructionText(this.fn, this.program.target, instr, this.naming);
    this.texts.set(instr, text);
    const defs = instr.operands.filter(
      (one) => one.isDef && !one.has(RegFlag.Dead) && (one.isVirtual || one.isPhysical),
    );
    const values = defs.map((operand) => this.show(instr, operand, valueOf(operand)));
    this.entries.push({ instr: instr.id, block: instr.block.id, text, values });
  }

  private show({ opcode }: Instr, operand: Operand, value: Value): string {
    const { program, fn } = this;
    const { target } = program;
    if (opcode.dialect === 'ir') {
      return `${this.naming.reg(operand.virtReg)} = ${spell(program, value, fn.typeOf(operand))}`;
    }
    const name = operand.isVirtual
      ? registerName(fn, operand.virtReg)
      : `$${physRegName(operand.physReg)}`;
    const bits = value as bigint;
    if (target?.flags && operand.reg === target.flagsRegister) {
      const { shift, letters } = target.flags;
      const shown = Object.entries(letters).map(([letter, bit]) =>
        (bits >> BigInt(shift + bit)) & 1n ? letter : '-',
      );
      return `${name} = ${shown.join('')}`;
    }
    const isAddress = program.space.inStack(Number(bits)) || program.space.symbolAt(Number(bits));
    return `${name} = ${isAddress ? program.space.describe(Number(bits)) : showInteger(bits, bits >> 32n ? 64 : 32)}`;
  }
}
