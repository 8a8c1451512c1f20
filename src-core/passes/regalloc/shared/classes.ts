/** The register classes of one function: what they may be given, and how far they may widen. */
import { GENERIC } from '../../../mir/opcodes.ts';
import type { Instr } from '../../../model/instr.ts';
import { physRegName, type PhysReg, type VirtReg } from '../../../model/register.ts';
import { CompileError } from '../../../support/errors.ts';
import type { RegisterClass } from '../../../targets/interface/registers.ts';
import type { PassContext } from '../../pass.ts';
import type { ClassReason, ReservedRegister } from './reasons.ts';

export interface AllocationOrder {
  /** The target's order without the reserved registers, and with the callee-saved ones last. */
  readonly registers: readonly PhysReg[];
  /** Their names, for reasons. */
  readonly text: string;
  readonly reserved: readonly ReservedRegister[];
}

const UNCONSTRAINING = new Set([GENERIC.COPY, GENERIC.IMPLICIT_DEF, GENERIC.KILL]);

export class Classes {
  private readonly orders: (AllocationOrder | undefined)[] = [];
  private readonly calleeSaved: ReadonlySet<PhysReg>;
  private readonly reserved = new Map<PhysReg, string>();

  constructor(private readonly context: PassContext) {
    const { fn, module, target } = context;
    const aliases = (reg: PhysReg): readonly PhysReg[] => target.registers.aliasesOf(reg);
    this.calleeSaved = new Set(target.calleeSavedRegisters(fn, module).flatMap(aliases));
    for (const [reg, why] of target.reservedRegisters(fn, module)) {
      for (const alias of aliases(reg)) this.reserved.set(alias, why);
    }
  }

  of(reg: VirtReg): RegisterClass {
    const { fn, target } = this.context;
    const { className, label } = fn.register(reg);
    const regClass = className === undefined ? undefined : target.registers.findClass(className);
    if (regClass) return regClass;
    const problem =
      className === undefined ? 'no register class' : `the unknown class ${className}`;
    throw new CompileError(`%${label ?? reg} has ${problem}`, fn.references(reg).at(0)?.line);
  }

  isCalleeSaved(reg: PhysReg): boolean {
    return this.calleeSaved.has(reg);
  }

  order(regClass: RegisterClass): AllocationOrder {
    return (this.orders[regClass.id] ??= this.computeOrder(regClass));
  }

  /** How many registers a member of the class can choose from. */
  size(regClass: RegisterClass): number {
    return this.order(regClass).registers.length;
  }

  /** Whether a wider class that the register could legally have would offer it more choice. */
  isNarrow(regClass: RegisterClass): boolean {
    return this.size(this.context.target.largestLegalClass(regClass)) > this.size(regClass);
  }

  /** What is left of `within` once one instruction has had its say. Undefined when unknown. */
  constrainedBy(instr: Instr, reg: VirtReg, within: RegisterClass): RegisterClass | undefined {
    const { registers } = this.context.target;
    let allowed: RegisterClass | undefined = within;
    for (let index = 0; allowed && index < instr.operands.length; index++) {
      const operand = instr.operands[index];
      if (operand.value !== reg || !operand.isReg) continue;
      const wanted = instr.opcode.operands.at(index)?.className;
      if (wanted !== undefined) {
        const parts = registers.classNamed(wanted);
        allowed = registers.matchingSuperClass(allowed, parts, operand.subReg);
      } else if (!UNCONSTRAINING.has(instr.opcode)) return undefined;
      else if (operand.subReg) allowed = registers.subClassWithSubRegister(allowed, operand.subReg);
    }
    return allowed;
  }

  /** Widens a register's class to all that its instructions allow, as a step. */
  inflate(reg: VirtReg): void {
    const { fn, target } = this.context;
    const current = this.of(reg);
    if (!this.isNarrow(current)) return;
    let allowed: RegisterClass | undefined = target.largestLegalClass(current);
    for (const instr of fn.references(reg)) allowed &&= this.constrainedBy(instr, reg, allowed);
    if (!allowed?.hasSubClass(current) || this.size(allowed) <= this.size(current)) return;
    this.change(reg, allowed, 'class-inflated');
  }

  /** Gives a register another class, as a step. */
  change(reg: VirtReg, to: RegisterClass, rule: ClassReason['rule']): void {
    const from = this.of(reg);
    if (from === to) return;
    const choices = [this.size(from), this.size(to)] as const;
    const reason: ClassReason = { rule, from: from.name, to: to.name, choices };
    const kind = rule === 'class-inflated' ? 'inflate' : 'constrain';
    this.context.record.step({ kind, subjects: [reg], reason }, (edit) => {
      edit.updateRegister(reg, { className: to.name });
    });
  }

  private computeOrder(regClass: RegisterClass): AllocationOrder {
    const preferred = this.context.target.allocationOrder(regClass);
    const usable = preferred.filter((reg) => !this.reserved.has(reg));
    const { target, level } = this.context;
    const isLong = (reg: PhysReg): boolean =>
      (level === 'Os' || level === 'Oz') && target.lengthensCode?.(reg) === true;
    const cost = (reg: PhysReg): number =>
      (isLong(reg) ? 2 : 0) + (this.isCalleeSaved(reg) ? 1 : 0);
    const registers = usable.sort((a, b) => cost(a) - cost(b));
    const reserved = preferred.flatMap((reg) => {
      const why = this.reserved.get(reg);
      return why === undefined ? [] : [{ register: physRegName(reg), why }];
    });
    return { registers, text: registers.map(physRegName).join(' '), reserved };
  }
}
