/** The register classes of one function: what they may be given, and how far they may widen. */
import type { ClassReason } from '../../../../explain/allocation/shared.ts';
import { type RegisterInfo, type RegisterClass } from '../../../../machine/register-info.ts';
import { GENERIC } from '../../../../mir/opcodes.ts';
import type { Instr } from '../../../../model/instr.ts';
import type { PhysReg, VirtReg } from '../../../../model/register.ts';
import { CompileError } from '../../../../support/errors.ts';
import type { PassContext } from '../../pass.ts';
import { allocationOrders, type AllocationOrder, type AllocationOrders } from './orders.ts';

const UNCONSTRAINING = new Set([GENERIC.COPY, GENERIC.IMPLICIT_DEF, GENERIC.KILL]);

export class Classes {
  private readonly orders: AllocationOrders;
  private readonly registers: RegisterInfo;

  constructor(private readonly context: PassContext) {
    this.orders = allocationOrders(context);
    this.registers = context.target.registers;
  }

  of(reg: VirtReg): RegisterClass {
    const { fn } = this.context;
    const { className } = fn.register(reg);
    const regClass = className === undefined ? undefined : this.registers.findClass(className);
    if (regClass) return regClass;
    const { label } = fn.register(reg);
    const problem =
      className === undefined ? 'no register class' : `the unknown class ${className}`;
    throw new CompileError(`%${label ?? reg} has ${problem}`, fn.references(reg).at(0)?.line);
  }

  isCalleeSaved(reg: PhysReg): boolean {
    return this.orders.isCalleeSaved(reg);
  }

  order(regClass: RegisterClass): AllocationOrder {
    return this.orders.of(regClass);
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
}
