/** What shared code may ask about a target's registers. */
import type { RegisterMask } from '../model/operand.ts';
import type { PhysReg } from '../model/register.ts';

export interface RegisterClass {
  /** Dense, for indexing arrays. */
  readonly id: number;
  /** The TableGen name: `tGPR`. */
  readonly name: string;
  readonly members: readonly PhysReg[];
  readonly spillSize: number;
  readonly spillAlignment: number;
  readonly allocatable: boolean;
  contains(reg: PhysReg): boolean;
  /** True for the class itself too. */
  hasSubClass(other: RegisterClass): boolean;
}

export interface SubRegisterIndex {
  readonly name: string;
  readonly bitOffset: number;
  readonly bits: number;
}

/** Equal for masks that name or list the same registers. */
export function maskKey({ preserved, name }: RegisterMask): string {
  return preserved?.join() ?? name ?? '';
}

/** Sub-register indexes go by name; the empty name is the whole register. */
export interface RegisterInfo {
  readonly registers: readonly PhysReg[];
  /** Declared and synthesised, larger ones first. */
  readonly classes: readonly RegisterClass[];
  readonly unitCount: number;

  /** Throws for a name that is not a class. */
  classNamed(name: string): RegisterClass;
  /** Also takes the names that MIR uses. */
  findClass(name: string): RegisterClass | undefined;
  /** What MIR calls a class: LLVM's name for the one with the same members. */
  llvmName(regClass: RegisterClass): string;
  /** The smallest class that holds a register. */
  minimalClass(reg: PhysReg): RegisterClass | undefined;
  bitsOf(reg: PhysReg): number;

  /** Two registers overlap when they share a unit. A register that the target lacks has none. */
  unitsOf(reg: PhysReg): readonly number[];
  overlaps(a: PhysReg, b: PhysReg): boolean;
  /** Every register that overlaps this one, itself included. */
  aliasesOf(reg: PhysReg): readonly PhysReg[];
  /** Whether a call with this mask leaves the whole register as it was. */
  preserves(mask: RegisterMask, reg: PhysReg): boolean;
  /** The units of which a call keeps nothing. It keeps the unit of `q8` when it keeps `d8`. */
  clobberedUnits(mask: RegisterMask): readonly number[];
  /** The units of the registers that some allocatable class has. */
  allocatableUnits(): readonly number[];

  subRegisterIndex(name: string): SubRegisterIndex | undefined;
  subRegister(reg: PhysReg, index: string): PhysReg | undefined;
  /** The member of `within` whose `index` part is `reg`. */
  superRegister(reg: PhysReg, index: string, within: RegisterClass): PhysReg | undefined;
  /** The index of the `inner` part of the `outer` part. */
  composeIndexes(outer: string, inner: string): string | undefined;

  /** The largest class within both. */
  commonSubClass(a: RegisterClass, b: RegisterClass): RegisterClass | undefined;
  /** The largest subclass whose members all have the sub-register. */
  subClassWithSubRegister(of: RegisterClass, index: string): RegisterClass | undefined;
  /** The largest subclass of `of` whose `index` parts are all in `parts`. */
  matchingSuperClass(
    of: RegisterClass,
    parts: RegisterClass,
    index: string,
  ): RegisterClass | undefined;
}
