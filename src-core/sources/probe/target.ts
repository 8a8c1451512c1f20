/** Gathers what the probe says of LLVM's target into a description of the machine. */
import type {
  MachineDescription,
  OpcodeDescription,
  OperandDescription,
} from '../../machine/description.ts';
import { opcodeFrom } from '../../machine/opcodes.ts';
import {
  runsOf,
  type ListedClass,
  type ListedIndex,
  type RegisterTables,
  type Runs,
} from '../../machine/registers/tables.ts';
import { opcodeResolver } from '../../mir/opcodes.ts';
import { Trait, type Opcode } from '../../model/opcode.ts';
import { OPERAND_KINDS } from '../../model/operand.ts';
import { NO_REG, physReg, physRegName, type PhysReg } from '../../model/register.ts';
import type { TargetEvent } from './events.ts';

type EventOf<Name> = Extract<TargetEvent, readonly [Name, ...unknown[]]>;

const resolveGeneric = opcodeResolver(undefined);

/** LLVM numbers its registers from 1. */
function runs(registers: readonly number[]): Runs {
  return runsOf(registers.map((register) => register - 1));
}

/** Names of registers, with spaces between. The same lists come at each turn, so they form a trie. */
class Listing {
  private readonly longer = new Map<number, Listing>();

  constructor(
    readonly text: string,
    private readonly target: ProbedTarget,
  ) {}

  followedBy(register: number): Listing {
    let listing = this.longer.get(register);
    if (!listing) {
      const text = `${this.text} ${this.target.nameOf(register)}`.trimStart();
      this.longer.set(register, (listing = new Listing(text, this.target)));
    }
    return listing;
  }
}

export class ProbedTarget {
  /** These are by LLVM's numbers, where 0 is no register and no sub-register. */
  readonly registers: PhysReg[] = [NO_REG];
  readonly indexNames: string[] = [''];
  readonly classes: ListedClass[] = [];
  readonly opcodes: Opcode[] = [];
  readonly listings: Listing = new Listing('', this);
  private readonly indexes: ListedIndex[] = [];
  private readonly physical: EventOf<'physical'>[] = [];
  private readonly masks = new Map<string, number[]>();
  private readonly rows: Record<string, OpcodeDescription> = {};
  private readonly unitRoots: string[] = [];
  private roles: EventOf<'target'> | undefined;
  private reserved: number[] = [];

  take(event: TargetEvent): void {
    switch (event[0]) {
      case 'sub-register-index': {
        const [, name, bitOffset, bits, lanes] = event;
        this.indexNames.push(name.toLowerCase());
        this.indexes.push({ name: name.toLowerCase(), bitOffset, bits, lanes });
        return;
      }
      case 'physical':
        return this.addRegister(event);
      case 'class': {
        const [, name, bits, spillSize, spillAlignment, allocatable, members] = event;
        const sizes = { bits, spillSize, spillAlignment };
        const listed = { name, ...sizes, allocatable: !!allocatable, members: runs(members) };
        this.classes.push(listed);
        return;
      }
      case 'mask':
        this.masks.set(event[1].toLowerCase(), event[2]);
        return;
      case 'target':
        this.roles = event;
        return;
      case 'reserved':
        this.reserved = event.slice(1) as number[];
        return;
      case 'opcode':
        return this.addOpcode(event);
    }
  }

  nameOf(register: number): string {
    return physRegName(this.registers[register]);
  }

  names(registers: readonly number[]): string[] {
    return registers.map((register) => this.nameOf(register));
  }

  listing(registers: readonly number[]): string {
    let { listings } = this;
    for (let at = 0; at < registers.length; at++) listings = listings.followedBy(registers[at]);
    return listings.text;
  }

  /** The smallest register that has the unit. */
  rootOf(unit: number): string {
    return this.unitRoots[unit];
  }

  preservedBy(mask: string): readonly string[] | undefined {
    const preserved = this.masks.get(mask);
    return preserved && this.names(preserved);
  }

  /** It has the opcodes that were met so far. Undefined until the first machine code. */
  describe(): MachineDescription | undefined {
    if (!this.roles) return undefined;
    const [, name, stackPointer, linkRegister, constant, calleeSaved] = this.roles;
    // LLVM gives the program counter for a machine that keeps its return address on the stack.
    const isLink = linkRegister !== 0 && !/^[er]?ip$|^pc/.test(this.nameOf(linkRegister));
    const roles = {
      stackPointer: this.nameOf(stackPointer),
      linkRegister: isLink ? this.nameOf(linkRegister) : undefined,
      constant: this.names(constant),
      reserved: this.names(this.reserved),
      calleeSaved: this.names(calleeSaved),
    };
    return { name, registers: this.tables(), roles, opcodes: { ...this.rows } };
  }

  private tables(): RegisterTables {
    const shapes: number[][] = [];
    const places = new Map<string, number>();
    const listed = this.physical.map(([, name, units, pairs], place) => {
      const parts = pairs.map((item, at) => item - 1 - (at % 2 === 0 ? 0 : place));
      const key = parts.join();
      const shape = places.get(key) ?? shapes.push(parts) - 1;
      places.set(key, shape);
      return { name: name.toLowerCase(), units, shape };
    });
    const masks = [...this.masks].map(([name, preserved]) => [name, runs(preserved)] as const);
    const { indexes, classes } = this;
    return { listed, indexes, shapes, classes, masks: Object.fromEntries(masks) };
  }

  private addRegister(event: EventOf<'physical'>): void {
    const [, name, units, parts] = event;
    this.registers.push(physReg(name.toLowerCase()));
    this.physical.push(event);
    for (const unit of units) {
      if (parts.length === 0 || !(unit in this.unitRoots))
        this.unitRoots[unit] = name.toLowerCase();
    }
  }

  private addOpcode(event: EventOf<'opcode'>): void {
    const [, number, name, traitNames, size, results, operands, implicitDefs, implicitUses] = event;
    const generic = resolveGeneric(name, 'machine');
    if (!(generic.traits & Trait.Opaque)) {
      this.opcodes[number] = generic;
      return;
    }
    const traits = traitNames
      .split(' ')
      .reduce((all, trait) => all | (trait ? Trait[trait as keyof typeof Trait] : 0), 0);
    this.rows[name] = {
      traits,
      size,
      operands: operands.map((operand, index) => this.operand(operand, index < results)),
      implicitDefs: this.names(implicitDefs),
      implicitUses: this.names(implicitUses),
    };
    this.opcodes[number] = opcodeFrom(name, this.rows[name]);
  }

  /** LLVM's tables do not say what else may stand where a register does, so anything may. */
  private operand(
    [regClass, tiedTo, earlyClobber]: EventOf<'opcode'>[6][number],
    isResult: boolean,
  ): OperandDescription {
    return {
      role: isResult ? 'def' : regClass < 0 ? 'other' : 'use',
      className: regClass < 0 ? undefined : this.classes[regClass].name,
      tiedTo: tiedTo < 0 ? undefined : tiedTo,
      earlyClobber: earlyClobber ? true : undefined,
      kinds: isResult ? undefined : OPERAND_KINDS,
    };
  }
}
