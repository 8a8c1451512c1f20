/** Answers every question about a target's registers from its description. */
import type { RegisterMask } from '../../model/operand.ts';
import { physReg, physRegIndex, type PhysReg } from '../../model/register.ts';
import type { RegisterClass, RegisterInfo, SubRegisterIndex } from '../register-info.ts';
import { Bank, type BankRegister } from './bank.ts';
import type { ClassDeclaration, RegisterDescription } from './declarations.ts';
import { buildLattice, type LatticeClass } from './lattice.ts';
import { RegisterQueries } from './queries.ts';

const NONE: readonly never[] = [];

export function describeRegisters(description: RegisterDescription): RegisterFile {
  return new RegisterFile(description);
}

export class RegisterFile extends RegisterQueries implements RegisterInfo {
  readonly registers: readonly PhysReg[];
  readonly unitCount: number;
  private readonly bank: Bank;
  private readonly byIndex: (BankRegister | undefined)[] = [];
  private readonly preservedByName = new Map<string, ReadonlySet<PhysReg>>();
  private readonly preservedByList = new WeakMap<readonly string[], ReadonlySet<PhysReg>>();
  private readonly classesByName = new Map<string, LatticeClass | undefined>();
  /** By sub-register index, then by pair of classes. */
  private readonly matchingClasses = new Map<string, Map<number, RegisterClass | undefined>>();
  private lattice: readonly LatticeClass[] | undefined;
  private llvmLattice: readonly LatticeClass[] | undefined;

  constructor(readonly description: RegisterDescription) {
    super();
    this.bank = new Bank(description);
    this.registers = this.bank.registers.map(({ reg }) => reg);
    this.unitCount = this.bank.unitCount;
    for (const register of this.bank.registers) this.byIndex[physRegIndex(register.reg)] = register;
  }

  /** Inferred on first use, so that a target costs little until it is chosen. */
  get classes(): readonly LatticeClass[] {
    return (this.lattice ??= this.infer(this.description.classes));
  }

  findClass(name: string): RegisterClass | undefined {
    const known = this.classesByName.get(name);
    if (known || this.classesByName.has(name)) return known;
    const found = this.searchClass(name.toLowerCase());
    this.classesByName.set(name, found);
    return found;
  }

  llvmName(regClass: RegisterClass): string {
    const own = this.classes[regClass.id];
    if (own.origin.kind === 'declared') return own.name.toLowerCase();
    return (withSameMembers(this.llvmClasses, own) ?? own).name.toLowerCase();
  }

  /** The first of the named alternative orders that the class has, or else its default order. */
  order(regClass: RegisterClass, ...alternatives: readonly string[]): readonly PhysReg[] {
    const { orders, members } = this.classes[regClass.id];
    return alternatives.map((name) => orders.get(name)).find(Boolean) ?? members;
  }

  /** Evaluates a set such as `(sequence "R%u", 4, 11)`. */
  set(expression: string): PhysReg[] {
    return this.bank.evaluate(expression).map(({ reg }) => reg);
  }

  bitsOf(reg: PhysReg): number {
    return this.byIndex[physRegIndex(reg)]?.bits ?? 0;
  }

  unitsOf(reg: PhysReg): readonly number[] {
    return this.byIndex[physRegIndex(reg)]?.units ?? NONE;
  }

  preserves({ name = '', preserved }: RegisterMask, reg: PhysReg): boolean {
    return (preserved ? this.listedMask(preserved) : this.namedMask(name)).has(reg);
  }

  subRegisterIndex(name: string): SubRegisterIndex | undefined {
    const index = this.description.indexes.find((each) => each.name === name);
    return index && { name, bits: index.bits, bitOffset: index.bitOffset ?? 0 };
  }

  subRegister(reg: PhysReg, index: string): PhysReg | undefined {
    return index === '' ? reg : this.byIndex[physRegIndex(reg)]?.parts.get(index)?.reg;
  }

  composeIndexes(outer: string, inner: string): string | undefined {
    if (outer === '' || inner === '') return outer + inner;
    for (const { parts } of this.bank.registers) {
      const reached = parts.get(outer)?.parts.get(inner);
      if (reached) return [...parts].find(([, part]) => part === reached)?.[0];
    }
    return undefined;
  }

  commonSubClass(a: RegisterClass, b: RegisterClass): RegisterClass | undefined {
    return a === b ? a : this.firstCommonSubClass(a, b);
  }

  private firstCommonSubClass(a: RegisterClass, b: RegisterClass): RegisterClass | undefined {
    return this.remembered('', a, b, () =>
      this.classes.find((each) => a.hasSubClass(each) && b.hasSubClass(each)),
    );
  }

  subClassWithSubRegister(of: RegisterClass, index: string): RegisterClass | undefined {
    return this.largestSubClass(of, (reg) => this.subRegister(reg, index) !== undefined);
  }

  matchingSuperClass(
    of: RegisterClass,
    parts: RegisterClass,
    index: string,
  ): RegisterClass | undefined {
    if (index === '') return this.commonSubClass(of, parts);
    const admits = (reg: PhysReg): boolean => {
      const part = this.subRegister(reg, index);
      return part !== undefined && parts.contains(part);
    };
    return this.remembered(index, of, parts, () => this.largestSubClass(of, admits));
  }

  private remembered(
    index: string,
    a: RegisterClass,
    b: RegisterClass,
    search: () => RegisterClass | undefined,
  ): RegisterClass | undefined {
    let answers = this.matchingClasses.get(index);
    if (!answers) this.matchingClasses.set(index, (answers = new Map()));
    const pair = a.id * this.classes.length + b.id;
    const known = answers.get(pair);
    if (known || answers.has(pair)) return known;
    return answers.set(pair, search()).get(pair);
  }

  private largestSubClass(
    of: RegisterClass,
    admits: (reg: PhysReg) => boolean,
  ): RegisterClass | undefined {
    if (of.members.every(admits)) return of;
    return this.classes.find((each) => of.hasSubClass(each) && each.members.every(admits));
  }

  private get llvmClasses(): readonly LatticeClass[] {
    const { classes, llvmClasses = [] } = this.description;
    return (this.llvmLattice ??= this.infer([...classes, ...llvmClasses]));
  }

  private infer(declarations: readonly ClassDeclaration[]): LatticeClass[] {
    const indexes = this.description.indexes.map(({ name }) => name);
    return buildLattice(this.bank, declarations, indexes);
  }

  private searchClass(spelling: string): LatticeClass | undefined {
    const { formerNames = {} } = this.description;
    const wanted = Object.hasOwn(formerNames, spelling) ? formerNames[spelling] : spelling;
    const isWanted = ({ name }: LatticeClass): boolean => name.toLowerCase() === wanted;
    const own = this.classes.find(isWanted);
    if (own) return own;
    const llvms = this.llvmClasses.find(isWanted);
    return llvms && withSameMembers(this.classes, llvms);
  }

  /** The registers that a mask names, without their parts. One that the target does not know has none. */
  listedIn(mask: string): PhysReg[] {
    const { masks = {} } = this.description;
    return Object.hasOwn(masks, mask) ? this.set(masks[mask]) : [];
  }

  private namedMask(name: string): ReadonlySet<PhysReg> {
    let preserved = this.preservedByName.get(name);
    if (!preserved) {
      preserved = this.withPartsAndWholes(this.listedIn(name));
      this.preservedByName.set(name, preserved);
    }
    return preserved;
  }

  private listedMask(names: readonly string[]): ReadonlySet<PhysReg> {
    let preserved = this.preservedByList.get(names);
    if (!preserved) {
      preserved = this.withPartsAndWholes(names.map(physReg));
      this.preservedByList.set(names, preserved);
    }
    return preserved;
  }

  /** Adds the sub-registers, and the registers that are made up of nothing else. */
  private withPartsAndWholes(listed: readonly PhysReg[]): Set<PhysReg> {
    const all = new Set(listed);
    for (const reg of listed) {
      for (const part of this.byIndex[physRegIndex(reg)]?.parts.values() ?? []) all.add(part.reg);
    }
    for (const { reg, bits, directParts } of this.bank.registers) {
      const kept = directParts.filter((part) => all.has(part.reg));
      if (bits > 0 && kept.reduce((sum, part) => sum + part.bits, 0) === bits) all.add(reg);
    }
    return all;
  }
}

function withSameMembers(
  classes: readonly LatticeClass[],
  { shape }: LatticeClass,
): LatticeClass | undefined {
  return classes.find((each) => each.shape.set === shape.set && each.shape.bits === shape.bits);
}
