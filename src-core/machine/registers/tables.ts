/** A target's registers as LLVM's generated tables list them, with nothing left to infer. */
import type { RegisterMask } from '../../model/operand.ts';
import { physReg, type PhysReg } from '../../model/register.ts';
import type { RegisterClass, RegisterInfo, SubRegisterIndex } from '../register-info.ts';
import { RegisterQueries } from './queries.ts';

export interface ListedIndex extends SubRegisterIndex {
  /** Its lane mask, in hexadecimal. */
  readonly lanes: string;
}

export interface ListedRegister {
  readonly name: string;
  readonly units: readonly number[];
  /** Its place among the `shapes`. */
  readonly shape: number;
}

/** Pairs of the place of a register and how many follow from there: `[4, 2]` is the fifth and sixth. */
export type Runs = readonly number[];

export interface ListedClass extends Pick<
  RegisterClass,
  'name' | 'spillSize' | 'spillAlignment' | 'allocatable'
> {
  readonly bits: number;
  readonly members: Runs;
}

/**
 * Registers and masks go by their MIR names. A class comes after all that include it. A GPU has
 * thousands of tuples with hundreds of parts each, so registers are named by their places here.
 */
export interface RegisterTables {
  readonly listed: readonly ListedRegister[];
  readonly indexes: readonly ListedIndex[];
  /** A register's parts at every depth: pairs of the place of an index, and how far off that part is. */
  readonly shapes: readonly (readonly number[])[];
  readonly classes: readonly ListedClass[];
  /** All the registers that each mask preserves. */
  readonly masks: Readonly<Record<string, Runs>>;
}

export function runsOf(places: readonly number[]): Runs {
  const runs: number[] = [];
  places.forEach((place, at) => {
    if (at > 0 && place === places[at - 1] + 1) runs[runs.length - 1]++;
    else runs.push(place, 1);
  });
  return runs;
}

export function inRuns<Item>(runs: Runs, all: readonly Item[]): Item[] {
  return runs.flatMap((first, at) => (at % 2 === 0 ? all.slice(first, first + runs[at + 1]) : []));
}

class TableClass implements RegisterClass {
  readonly name: string;
  readonly members: readonly PhysReg[];
  readonly spillSize: number;
  readonly spillAlignment: number;
  readonly allocatable: boolean;
  readonly bits: number;
  private set: ReadonlySet<PhysReg> | undefined;
  private readonly subClasses: (boolean | undefined)[] = [];

  constructor(
    readonly id: number,
    listed: ListedClass,
    registers: readonly PhysReg[],
  ) {
    this.name = listed.name;
    this.members = inRuns(listed.members, registers);
    this.spillSize = listed.spillSize;
    this.spillAlignment = listed.spillAlignment;
    this.allocatable = listed.allocatable;
    this.bits = listed.bits;
  }

  contains(reg: PhysReg): boolean {
    return (this.set ??= new Set(this.members)).has(reg);
  }

  hasSubClass(other: RegisterClass): boolean {
    return (this.subClasses[other.id] ??= other.members.every((reg) => this.contains(reg)));
  }
}

const NONE: readonly never[] = [];

export class ListedRegisters extends RegisterQueries implements RegisterInfo {
  readonly registers: readonly PhysReg[];
  readonly classes: readonly TableClass[];
  readonly unitCount: number;
  private readonly places: ReadonlyMap<PhysReg, number>;
  private readonly shapes: (ReadonlyMap<string, number> | undefined)[] = [];
  private readonly classesByName: ReadonlyMap<string, TableClass>;
  private readonly widths = new Map<PhysReg, number>();
  private readonly preserved = new Map<readonly string[] | string, ReadonlySet<PhysReg>>();

  constructor(readonly description: RegisterTables) {
    super();
    const { listed, classes } = description;
    this.registers = listed.map(({ name }) => physReg(name));
    this.places = new Map(this.registers.map((reg, place) => [reg, place]));
    this.classes = classes.map((row, id) => new TableClass(id, row, this.registers));
    this.classesByName = new Map(this.classes.map((each) => [each.name.toLowerCase(), each]));
    this.unitCount = listed.reduce(
      (count, { units }) => Math.max(count, ...units.map((unit) => unit + 1)),
      0,
    );
  }

  findClass(name: string): RegisterClass | undefined {
    return this.classesByName.get(name.toLowerCase());
  }

  llvmName({ name }: RegisterClass): string {
    return name.toLowerCase();
  }

  /** The most that any class keeps in it. */
  bitsOf(reg: PhysReg): number {
    const { widths } = this;
    for (const { members, bits } of widths.size === 0 ? this.classes : NONE) {
      for (const member of members) widths.set(member, Math.max(bits, widths.get(member) ?? 0));
    }
    return widths.get(reg) ?? 0;
  }

  unitsOf(reg: PhysReg): readonly number[] {
    const place = this.places.get(reg);
    return place === undefined ? NONE : this.description.listed[place].units;
  }

  preserves({ name = '', preserved }: RegisterMask, reg: PhysReg): boolean {
    let set = this.preserved.get(preserved ?? name);
    if (!set) {
      const { masks } = this.description;
      const runs = Object.hasOwn(masks, name) ? masks[name] : NONE;
      set = new Set(preserved?.map(physReg) ?? inRuns(runs, this.registers));
      this.preserved.set(preserved ?? name, set);
    }
    return set.has(reg);
  }

  subRegisterIndex(name: string): SubRegisterIndex | undefined {
    return this.description.indexes.find((each) => each.name === name);
  }

  subRegister(reg: PhysReg, index: string): PhysReg | undefined {
    if (index === '') return reg;
    const place = this.places.get(reg);
    if (place === undefined) return undefined;
    const distance = this.shapeAt(place).get(index);
    return distance === undefined ? undefined : this.registers[place + distance];
  }

  composeIndexes(outer: string, inner: string): string | undefined {
    if (outer === '' || inner === '') return outer + inner;
    for (const [reg, place] of this.places) {
      const part = this.subRegister(reg, outer);
      const reached = part && this.subRegister(part, inner);
      if (!reached) continue;
      const indexes = [...this.shapeAt(place).keys()];
      return indexes.find((index) => this.subRegister(reg, index) === reached);
    }
    return undefined;
  }

  commonSubClass(a: RegisterClass, b: RegisterClass): RegisterClass | undefined {
    if (b.hasSubClass(a)) return a;
    return this.classes.find(
      (each) => each.members.length > 0 && a.hasSubClass(each) && b.hasSubClass(each),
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
    return this.largestSubClass(of, (reg) => {
      const part = this.subRegister(reg, index);
      return part !== undefined && parts.contains(part);
    });
  }

  /** By index: how far from the register at this place that part of it is listed. */
  private shapeAt(place: number): ReadonlyMap<string, number> {
    const { listed, shapes, indexes } = this.description;
    const { shape } = listed[place];
    return (this.shapes[shape] ??= new Map(
      shapes[shape].flatMap((index, at, pairs) =>
        at % 2 === 0 ? [[indexes[index].name, pairs[at + 1]] as const] : [],
      ),
    ));
  }

  private largestSubClass(
    of: RegisterClass,
    admits: (reg: PhysReg) => boolean,
  ): RegisterClass | undefined {
    if (of.members.every(admits)) return of;
    return this.classes.find(
      (each) => each.members.length > 0 && of.hasSubClass(each) && each.members.every(admits),
    );
  }
}
