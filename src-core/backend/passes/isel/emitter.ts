/** Inserts selected instructions, keeping every virtual register in a class that its users accept. */
import type { RegisterClass } from '../../../machine/register-info.ts';
import { buildCopy, buildInstr, type OperandArgument } from '../../../mir/build.ts';
import { GENERIC } from '../../../mir/opcodes.ts';
import type { Position } from '../../../model/block.ts';
import type { InstrDetail } from '../../../model/detail.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr, InstrContent, Provenance } from '../../../model/instr.ts';
import type { Opcode } from '../../../model/opcode.ts';
import { use, type Operand } from '../../../model/operand.ts';
import { type VirtRegInfo, type Reg, type VirtReg } from '../../../model/register.ts';
import { shared } from '../../../model/shared.ts';
import { missing, required } from '../../../support/errors.ts';
import { madeFrom, type Editor } from '../../../timeline/editor.ts';
import type { Target } from '../../target/target.ts';

/** A value is copied rather than tied, for its whole life, to fewer registers than this. */
const SMALLEST_SHARED_CLASS = 6;

export class MachineEmitter {
  /** The IR instruction being selected, then those that it has looked through. */
  protected sources: Instr[] = [];
  private readonly plainRegisters = new Map<string, VirtRegInfo>();
  private editor: Editor | undefined;
  private place: Position | undefined;

  constructor(
    readonly fn: Func,
    readonly target: Target,
  ) {}

  get edit(): Editor {
    return required(this.editor, 'selection step');
  }

  get position(): Position {
    return required(this.place, 'place to select at');
  }

  /** Points the emitter at a step, a place, and the instruction that new ones are made from. */
  aim(edit: Editor, position: Position, source?: Instr): void {
    this.editor = edit;
    this.place = position;
    this.sources = source ? [source] : [];
  }

  newRegister(className: string): VirtReg {
    let info = this.plainRegisters.get(className);
    if (!info) this.plainRegisters.set(className, (info = shared({ className })));
    return this.edit.createRegister(info);
  }

  emit(opcode: Opcode, args: readonly OperandArgument[], detail?: InstrDetail): Instr {
    const content = buildInstr(opcode, args, detail);
    const operands = content.operands as Operand[];
    const copiesOut: InstrContent[] = [];
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (!operand.isVirtual) continue;
      const className = opcode.operands[index]?.className;
      if (this.constrain(operand, className) || !className) continue;
      const temporary = this.newRegister(this.allocatableSubClass(className));
      if (operand.isDef) copiesOut.push(buildCopy(operand, temporary));
      else this.copy(temporary, use(operand.reg, 0, operand.subReg));
      operands[index] = operand.withReg(temporary, '');
    }
    const instr = this.insert(content);
    for (const copy of copiesOut) this.insert(copy);
    return instr;
  }

  compute(opcode: Opcode, args: readonly OperandArgument[], detail?: InstrDetail): VirtReg {
    const className = opcode.operands[0].className ?? missing(`result class of ${opcode.name}`);
    const result = this.newRegister(this.allocatableSubClass(className));
    this.emit(opcode, [result, ...args], detail);
    return result;
  }

  copy(to: Reg | Operand, from: Reg | Operand): void {
    this.emit(GENERIC.COPY, [to, from]);
  }

  /** The class that a register has so far; an IR value starts in its type's. */
  classOf(reg: VirtReg): RegisterClass {
    const { className, type } = this.fn.register(reg);
    if (className !== undefined) return this.target.registers.classNamed(className);
    const initial = this.target.selector.classFor(type ?? missing(`type of %${reg}`));
    this.edit.updateRegister(reg, { className: initial });
    return this.target.registers.classNamed(initial);
  }

  /** Narrows a register's class so that the operand is in the named one. False if it should not be. */
  constrain({ virtReg, subReg }: Operand, className: string | undefined): boolean {
    const { registers } = this.target;
    const current = this.classOf(virtReg);
    if (className === undefined) return true;
    const wanted = registers.classNamed(className);
    const narrowed = subReg
      ? registers.matchingSuperClass(current, wanted, subReg)
      : registers.commonSubClass(current, wanted);
    if (narrowed === current) return true;
    if (!narrowed?.allocatable || narrowed.members.length < SMALLEST_SHARED_CLASS) return false;
    this.edit.updateRegister(virtReg, { className: narrowed.name });
    return true;
  }

  insert(content: InstrContent): Instr {
    return this.edit.insert(this.position, content, this.provenance());
  }

  private provenance(): Provenance | undefined {
    const { sources } = this;
    if (sources.length < 2) return sources[0] && madeFrom(sources[0]);
    return madeFrom(sources[0], ...sources.slice(1));
  }

  private allocatableSubClass(className: string): string {
    const { registers } = this.target;
    const wanted = registers.classNamed(className);
    if (wanted.allocatable) return className;
    const found = registers.classes.find((other) => other.allocatable && wanted.hasSubClass(other));
    return found?.name ?? className;
  }
}
