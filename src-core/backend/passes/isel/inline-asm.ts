/** Selects inline assembly: register, immediate, memory and tied operands, and clobbers. */
import {
  allowsMemory,
  namedRegister,
  parseConstraints,
  tiedOutput,
  type AsmConstraint,
} from '../../../ir/asm-constraints.ts';
import { linkValue } from '../../../ir/fold.ts';
import { argumentsOf, signatureOf } from '../../../ir/instructions.ts';
import { AsmExtra, asmFlagWord, AsmOperandKind, FIRST_ASM_GROUP } from '../../../mir/inline-asm.ts';
import { GENERIC } from '../../../mir/opcodes.ts';
import type { InlineAssembly } from '../../../model/constant.ts';
import type { Instr } from '../../../model/instr.ts';
import * as operands from '../../../model/operand.ts';
import { RegFlag, type Operand } from '../../../model/operand.ts';
import { isVirtual, type Reg, type VirtReg } from '../../../model/register.ts';
import { PTR, type Type } from '../../../model/type.ts';
import { CompileError, unsupported } from '../../../support/errors.ts';
import type { InlineAssemblySupport } from '../../target/selection.ts';
import { incomingRegisters, outgoingValues, registerFor } from './abi-values.ts';
import type { Selection } from './context.ts';

interface Output {
  readonly reg: Reg;
  /** Its place among the instruction's operands. */
  readonly index: number;
  readonly type: Type;
  readonly bitOffset: number;
}

const ANY_IMMEDIATE = ['i', 'n', 's', 'X', 'g'];
const IGNORED_CLOBBERS = ['dirflag', 'fpsr', 'flags', 'fpscr'];

export function selectInlineAssembly(
  selection: Selection,
  call: Instr,
  assembly: InlineAssembly,
): void {
  new InlineAssemblyBuilder(selection, call, assembly).build();
}

class InlineAssemblyBuilder {
  private readonly support: InlineAssemblySupport;
  private readonly groups: Operand[] = [];
  /** By the number of the constraint. */
  private readonly outputs = new Map<number, Output>();
  private readonly arguments: Operand[];
  /** Made just ahead of the instruction, so that nothing computed for another input clobbers them. */
  private readonly copiesIn: [Reg, VirtReg][] = [];
  private extra: number;

  constructor(
    private readonly selection: Selection,
    private readonly call: Instr,
    private readonly assembly: InlineAssembly,
  ) {
    this.support = selection.target.selector.inlineAssembly;
    this.arguments = argumentsOf(call).reverse();
    this.extra = assembly.flags.includes('sideeffect') ? AsmExtra.SideEffects : 0;
  }

  build(): void {
    const { selection, assembly, call } = this;
    parseConstraints(assembly.constraints).forEach((constraint, number) => {
      if (constraint.role === 'clobber') this.clobber(constraint);
      else if (constraint.indirect) this.memory(constraint);
      else if (constraint.role === 'output') this.output(constraint, number);
      else this.input(constraint);
    });
    for (const [to, from] of this.copiesIn) selection.copy(to, from);
    const head = [operands.symbolOperand(assembly.template), operands.imm(this.extra)];
    // Not through `emit`, which would move the implicit operands out of their groups.
    selection.insert({
      opcode: GENERIC.INLINEASM,
      operands: [...head, ...this.groups],
      detail: { signature: signatureOf(call) },
    });
    this.receiveOutputs();
  }

  private addGroup(kind: number, operand: Operand, tiedGroup?: number): number {
    this.groups.push(operands.imm(asmFlagWord(kind, 1, tiedGroup)), operand);
    return FIRST_ASM_GROUP + this.groups.length - 1;
  }

  private nextArgument(constraint: AsmConstraint): Operand {
    const argument = this.arguments.pop();
    if (!argument) throw this.error(constraint, 'has no operand');
    return argument;
  }

  private clobber(constraint: AsmConstraint): void {
    const name = namedRegister(constraint) ?? '';
    if (name === 'memory') {
      this.extra |= AsmExtra.MayLoad | AsmExtra.MayStore;
      return;
    }
    // A register that the target lacks holds nothing of ours.
    if (IGNORED_CLOBBERS.includes(name)) return;
    const reg =
      name === 'cc' ? this.selection.target.flagsRegister : this.support.registerFor(name);
    if (reg === undefined) return;
    this.addGroup(
      AsmOperandKind.Clobber,
      operands.def(reg, RegFlag.Implicit | RegFlag.EarlyClobber),
    );
  }

  private memory(constraint: AsmConstraint): void {
    if (!allowsMemory(constraint)) {
      throw unsupported(
        `the indirect constraint '${constraint.text}'`,
        "use 'm' or a plain register",
        this.call.line,
      );
    }
    this.extra |= constraint.role === 'output' ? AsmExtra.MayStore : AsmExtra.MayLoad;
    const address = registerFor(this.selection, PTR);
    this.selection.copy(address, this.selection.use(this.nextArgument(constraint)));
    this.addGroup(AsmOperandKind.Memory, operands.use(address));
  }

  private output(constraint: AsmConstraint, number: number): void {
    const { layout } = this.selection;
    const whole = signatureOf(this.call).type.result;
    const isStruct = layout.resolve(whole).kind === 'struct';
    const { type, offset } = isStruct
      ? layout.member(whole, this.outputs.size)
      : { type: whole, offset: 0 };
    const reg = this.registerFor(constraint, type);
    const flags =
      (constraint.earlyClobber ? RegFlag.EarlyClobber : 0) |
      (isVirtual(reg) ? 0 : RegFlag.Implicit);
    const kind = constraint.earlyClobber ? AsmOperandKind.EarlyClobberDef : AsmOperandKind.Def;
    const index = this.addGroup(kind, operands.def(reg, flags));
    this.outputs.set(number, { reg, index, type, bitOffset: 8 * offset });
  }

  private input(constraint: AsmConstraint): void {
    const value = this.nextArgument(constraint);
    const immediate = this.immediateFor(constraint, value);
    if (immediate) {
      this.addGroup(AsmOperandKind.Immediate, immediate);
      return;
    }
    const tie = tiedOutput(constraint);
    const output = tie === undefined ? undefined : this.outputs.get(tie);
    if (tie !== undefined && !output) throw this.error(constraint, 'is tied to no output');
    const type = this.selection.fn.typeOf(value);
    if (output && this.wordsOf(output.type) !== this.wordsOf(type))
      throw this.error(constraint, `ties ${type.text} to an output of type ${output.type.text}`);
    const reg = output ? this.sibling(output.reg) : this.registerFor(constraint, type);
    this.fill(reg, outgoingValues(this.selection, value));
    this.addGroup(AsmOperandKind.Use, operands.use(reg).withTie(output?.index ?? -1), tie);
  }

  /** A register that can be given the same physical one as `reg`. */
  private sibling(reg: Reg): Reg {
    return isVirtual(reg) ? this.selection.newRegister(this.selection.classOf(reg).name) : reg;
  }

  private fill(reg: Reg, words: readonly Operand[]): void {
    const { selection, support } = this;
    const registers = words.map((word) => selection.useExtended(word, 'zero'));
    if (registers.length === 1 || !support.pair) {
      this.copiesIn.push([reg, registers[0]]);
      return;
    }
    const halves = support.pair.indexes.flatMap((index, half) => [
      operands.use(registers[half]),
      operands.textOperand(`%subreg.${index}`),
    ]);
    selection.emit(GENERIC.REG_SEQUENCE, [reg, ...halves]);
  }

  private immediateFor({ codes }: AsmConstraint, { constant }: Operand): Operand | undefined {
    const value = constant && linkValue(constant, this.selection.layout);
    if (!value) return undefined;
    const takesAny = codes.some((code) => ANY_IMMEDIATE.includes(code) || code === 'S');
    if (value.symbol) {
      if (!takesAny) return undefined;
      return value.symbol.kind === 'global'
        ? operands.globalOperand(value.symbol.name, Number(value.offset))
        : operands.constantOperand(value.symbol);
    }
    const fits =
      takesAny || codes.some((code) => this.support.acceptsImmediate(code, value.offset));
    return fits ? operands.imm(value.offset) : undefined;
  }

  private registerFor(constraint: AsmConstraint, type: Type): Reg {
    const { selection, support } = this;
    const name = namedRegister(constraint);
    const wide = this.isWide(type);
    if (
      type.kind === 'vector' ||
      (wide && !support.pair) ||
      (this.isSplit(type) && name !== undefined)
    ) {
      throw unsupported(
        `inline assembly with an operand of type ${type.text}`,
        'pass it through memory',
        this.call.line,
      );
    }

    const codes = constraint.codes.map((code) => (code === 'X' || code === 'g' ? 'r' : code));
    const className = codes.map((code) => support.classFor(code, type)).find(Boolean);
    const fitsClass = !this.isSplit(type) && className !== undefined && this.holds(className, type);
    if (wide && support.pair && name === undefined && className && !fitsClass)
      return selection.newRegister(support.pair.className);
    const reg =
      name === undefined
        ? className && selection.newRegister(className)
        : support.registerFor(name, type);
    if (
      typeof reg !== 'number' ||
      (wide && !isVirtual(reg) && selection.target.registers.bitsOf(reg) < 64)
    )
      throw this.error(constraint, `cannot take this operand of type ${type.text}`);
    return reg;
  }

  /** Registers hold whole words of 32 bits. */
  private wordsOf(type: Type): number {
    return Math.ceil(this.selection.layout.bitsOf(type) / 32);
  }

  private isWide(type: Type): boolean {
    return this.selection.layout.bitsOf(type) > this.selection.target.legality.registerBits;
  }

  /** A `double` that has hardware is one value, even where the assembly wants it in a pair. */
  private isSplit(type: Type): boolean {
    return this.isWide(type) && !this.selection.target.legality.floatTypes.includes(type.text);
  }

  private holds(className: string, type: Type): boolean {
    const { target, layout } = this.selection;
    return target.registers.classNamed(className).spillSize >= layout.storeSizeOf(type);
  }

  private receiveOutputs(): void {
    const { selection, call, support } = this;
    if (call.result === undefined) return;
    const wordBits = selection.target.legality.registerBits;
    const words = [...this.outputs.values()].flatMap(({ reg, type, bitOffset }) => {
      const indexes = this.isSplit(type) && support.pair ? support.pair.indexes : [''];
      return indexes.map((index, word) => ({
        from: operands.use(reg, 0, index),
        bitOffset: bitOffset + word * wordBits,
      }));
    });
    incomingRegisters(selection, call.result, words).forEach((reg, index) => {
      if (reg !== undefined) selection.copy(reg, words[index].from);
    });
  }

  private error({ text }: AsmConstraint, problem: string): CompileError {
    return new CompileError(`the inline assembly constraint '${text}' ${problem}`, this.call.line);
  }
}
