/** The answers about registers that follow from their units and classes, however those are known. */
import type { RegisterMask } from '../../model/operand.ts';
import { physRegIndex, type PhysReg } from '../../model/register.ts';
import { missing } from '../../support/errors.ts';
import { maskKey, type RegisterClass } from '../register-info.ts';

/** `RegisterInfo` says what each member means. */
export abstract class RegisterQueries {
  abstract readonly registers: readonly PhysReg[];
  abstract readonly classes: readonly RegisterClass[];
  abstract readonly unitCount: number;
  private readonly aliases: (readonly PhysReg[] | undefined)[] = [];
  private readonly minimalClasses: (RegisterClass | undefined)[] = [];
  private readonly clobbers = new Map<string, readonly number[]>();
  private allocatable: readonly number[] | undefined;

  abstract findClass(name: string): RegisterClass | undefined;
  abstract unitsOf(reg: PhysReg): readonly number[];
  abstract preserves(mask: RegisterMask, reg: PhysReg): boolean;
  abstract subRegister(reg: PhysReg, index: string): PhysReg | undefined;

  classNamed(name: string): RegisterClass {
    return this.findClass(name) ?? missing(`register class ${name}`);
  }

  minimalClass(reg: PhysReg): RegisterClass | undefined {
    return (this.minimalClasses[physRegIndex(reg)] ??= this.classes
      .filter((each) => each.contains(reg))
      .reduce<RegisterClass | undefined>(
        (best, each) => (!best || best.hasSubClass(each) ? each : best),
        undefined,
      ));
  }

  overlaps(a: PhysReg, b: PhysReg): boolean {
    if (a === b) return true;
    const units = this.unitsOf(a);
    const others = this.unitsOf(b);
    if (units.length === 1 && others.length === 1) return units[0] === others[0];
    for (const unit of units) if (others.includes(unit)) return true;
    return false;
  }

  aliasesOf(reg: PhysReg): readonly PhysReg[] {
    return (this.aliases[physRegIndex(reg)] ??= [
      reg,
      ...this.registers.filter((other) => other !== reg && this.overlaps(reg, other)),
    ]);
  }

  clobberedUnits(mask: RegisterMask): readonly number[] {
    const key = maskKey(mask);
    const known = this.clobbers.get(key);
    if (known) return known;
    const preserved = this.registers.filter((reg) => this.preserves(mask, reg));
    const kept = new Set(preserved.flatMap((reg) => this.unitsOf(reg)));
    const units = [...Array(this.unitCount).keys()].filter((unit) => !kept.has(unit));
    this.clobbers.set(key, units);
    return units;
  }

  allocatableUnits(): readonly number[] {
    if (this.allocatable) return this.allocatable;
    const members = this.classes.flatMap((one) => (one.allocatable ? one.members : []));
    return (this.allocatable = [...new Set(members.flatMap((reg) => this.unitsOf(reg)))]);
  }

  superRegister(reg: PhysReg, index: string, within: RegisterClass): PhysReg | undefined {
    return within.members.find((member) => this.subRegister(member, index) === reg);
  }
}
