/** The registers that would make a virtual register's copies disappear. */
import { GENERIC } from '../../../../mir/opcodes.ts';
import type { Instr } from '../../../../model/instr.ts';
import {
  isVirtual,
  NO_REG,
  physRegName,
  type PhysReg,
  type Reg,
  type VirtReg,
} from '../../../../model/register.ts';
import { sortInPlace } from '../../../../support/lists.ts';
import type { Allocation } from './allocation.ts';

/** The copies between one register and another. */
export interface Hint {
  readonly partner: Reg;
  /** The sub-register indexes on this side of the copies, and on the partner's. */
  readonly mine: string;
  readonly theirs: string;
  /** How often they run. */
  frequency: number;
}

const NO_HINTS: readonly Hint[] = [];

export class Hints {
  private readonly known = new Map<VirtReg, readonly Hint[]>();

  constructor(private readonly allocation: Allocation) {}

  /** Physical partners first, then the more frequent. */
  of(reg: VirtReg): readonly Hint[] {
    let hints = this.known.get(reg);
    if (!hints) this.known.set(reg, (hints = this.collect(reg)));
    return hints;
  }

  /** Call it when an instruction comes, goes or changes. */
  invalidate({ opcode, operands }: Instr): void {
    if (opcode !== GENERIC.COPY) return;
    for (const operand of operands) if (operand.isVirtual) this.known.delete(operand.virtReg);
  }

  /** The register that would satisfy a hint, as the assignments stand. */
  resolve(reg: VirtReg, { partner, mine, theirs }: Hint): PhysReg | undefined {
    const { matrix, classes, context } = this.allocation;
    const { registers } = context.target;
    let register = isVirtual(partner) ? matrix.registerOf(partner) : partner;
    if (register !== undefined && theirs !== '') register = registers.subRegister(register, theirs);
    if (register === undefined || mine === '') return register;
    return registers.superRegister(register, mine, classes.of(reg));
  }

  /** What the strongest hint asks for, once that is known. */
  preferred(reg: VirtReg): PhysReg | undefined {
    const strongest = this.of(reg).at(0);
    return strongest && this.resolve(reg, strongest);
  }

  /** Whether an assigned register has what its strongest hint asks for. */
  isSatisfied(reg: VirtReg): boolean {
    return this.preferred(reg) === this.allocation.matrix.registerOf(reg);
  }

  /** The frequency of the copies that would remain if it had this register. */
  brokenFrequency(reg: VirtReg, register: PhysReg): number {
    let total = 0;
    for (const hint of this.of(reg))
      if (this.resolve(reg, hint) !== register) total += hint.frequency;
    return total;
  }

  private collect(reg: VirtReg): readonly Hint[] {
    const { fn, liveness } = this.allocation;
    const copies: Instr[] = [];
    for (const instr of fn.defs(reg)) if (instr.opcode === GENERIC.COPY) copies.push(instr);
    for (const instr of fn.uses(reg)) if (instr.opcode === GENERIC.COPY) copies.push(instr);
    if (copies.length === 0) return NO_HINTS;
    const hints = new Map<Reg, Hint>();
    for (const { operands, block } of liveness.inOrder(copies)) {
      const [own, other] = operands[0].reg === reg ? operands : [operands[1], operands[0]];
      if (own.reg !== reg || other.reg === reg || other.reg === NO_REG) continue;
      const fresh = { partner: other.reg, mine: own.subReg, theirs: other.subReg, frequency: 0 };
      const hint = hints.get(other.reg) ?? fresh;
      hint.frequency += this.allocation.frequencyOf(block);
      hints.set(other.reg, hint);
    }
    const usable = [...hints.values()].filter((hint) => this.isUsable(reg, hint));
    return sortInPlace(usable, byStrength);
  }

  private isUsable(reg: VirtReg, hint: Hint): boolean {
    if (isVirtual(hint.partner)) return true;
    const { classes } = this.allocation;
    return classes.order(classes.of(reg)).registers.includes(this.resolve(reg, hint) ?? NO_REG);
  }
}

function byStrength(a: Hint, b: Hint): number {
  if (isVirtual(a.partner) !== isVirtual(b.partner)) return isVirtual(a.partner) ? 1 : -1;
  if (a.frequency !== b.frequency) return b.frequency - a.frequency;
  if (isVirtual(a.partner) || isVirtual(b.partner)) return a.partner - b.partner;
  return physRegName(a.partner) < physRegName(b.partner) ? -1 : 1;
}
