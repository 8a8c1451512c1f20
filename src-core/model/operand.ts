/** Operands of IR and machine instructions. They are immutable, and equal ones are often one object. */
import type { Constant } from './constant.ts';
import type { BlockId } from './block.ts';
import { NO_REG, type PhysReg, type Reg, type VirtReg } from './register.ts';
import { shared } from './shared.ts';

export const OPERAND_KINDS = [
  'reg',
  'imm',
  'block',
  /** An IR constant; in machine code, a floating-point immediate or a block address. */
  'constant',
  /** An index into `FRAME_OBJECTS`. */
  'frame',
  /** An index into `CONSTANT_POOL`. */
  'pool',
  /** An index into `JUMP_TABLES`. */
  'jump-table',
  'global',
  /** An external symbol (`&memcpy`), or the text of inline assembly. */
  'symbol',
  'regmask',
  /** Kept as written: metadata, CFI directives, `%subreg.sub_32`, and what we do not know. */
  'text',
] as const;

export type OperandKind = (typeof OPERAND_KINDS)[number];

export enum RegFlag {
  Def = 1,
  Implicit = 2,
  Kill = 4,
  Dead = 8,
  Undef = 16,
  EarlyClobber = 32,
  Renamable = 64,
  Internal = 128,
  Debug = 256,
}

const TIE_SHIFT = 10;

/** What a call preserves: a mask that the target names, or the registers themselves. */
export interface RegisterMask {
  readonly name?: string;
  readonly preserved?: readonly string[];
  /** As a dump wrote it. One that is cut short and not recognised has neither field above. */
  readonly dumped?: string;
}

export type OperandData = Constant | RegisterMask | string | bigint | undefined;

/**
 * One class with one shape for every kind, since passes read operands in their hottest loops. What
 * they ask most is worked out once, since a getter is a call until V8 has optimised its reader.
 */
export class Operand {
  readonly isReg: boolean;
  readonly isVirtual: boolean;
  readonly isPhysical: boolean;
  readonly isDef: boolean;
  readonly isUse: boolean;
  /** A use that is not undef, or a write to a sub-register that keeps the rest. */
  readonly readsReg: boolean;
  /** `value`, as each kind of register. */
  readonly reg: Reg;
  readonly virtReg: VirtReg;
  readonly physReg: PhysReg;
  /** `modifier`, as a register's. */
  readonly subReg: string;
  /** For a use, the index of the definition that must get the same register; else -1. */
  readonly tiedTo: number;
  /** Undefined for any other kind. */
  readonly constant: Constant | undefined;

  constructor(
    readonly kind: OperandKind,
    /** The register, immediate, block or index; for a global or a symbol, the offset. */
    readonly value: number,
    /** `RegFlag` bits and the tie of a register; for a pool entry, the offset. */
    readonly flags: number,
    /** A register's sub-register index (`sub_32`), or else the target flags (`aarch64-page`). */
    readonly modifier: string,
    readonly data: OperandData,
  ) {
    const isReg = kind === 'reg';
    const isDef = isReg && (flags & RegFlag.Def) !== 0;
    const hasValue = (flags & (RegFlag.Undef | RegFlag.Internal)) === 0;
    this.isReg = isReg;
    this.isVirtual = isReg && value >= 0;
    this.isPhysical = isReg && value < NO_REG;
    this.isDef = isDef;
    this.isUse = isReg && !isDef;
    this.readsReg = isReg && hasValue && (!isDef || modifier !== '');
    this.reg = value as Reg;
    this.virtReg = value as VirtReg;
    this.physReg = value as PhysReg;
    this.subReg = modifier;
    this.tiedTo = isReg ? (flags >>> TIE_SHIFT) - 1 : -1;
    this.constant = kind === 'constant' ? (data as Constant) : undefined;
  }

  /** An immediate, exact even beyond 53 bits. */
  get wideValue(): bigint {
    return typeof this.data === 'bigint' ? this.data : BigInt(this.value);
  }

  get block(): BlockId {
    return this.value as BlockId;
  }

  /** The name of a global or symbol, or the text of a text operand. */
  get text(): string {
    return this.data as string;
  }

  get mask(): RegisterMask {
    return this.data as RegisterMask;
  }

  /** Whether this is a register with any of the `RegFlag` bits. */
  has(flags: number): boolean {
    return (this.flags & flags) !== 0 && this.isReg;
  }

  withReg(reg: Reg, subReg: string = this.modifier): Operand {
    return registerOperand(reg, this.flags, subReg);
  }

  withFlags(set: number, clear = 0): Operand {
    const flags = (this.flags & ~clear) | set;
    return makeOperand(this.kind, this.value, flags, this.modifier, this.data);
  }

  /** Ties this use to the definition at `index`; -1 unties it. */
  withTie(index: number): Operand {
    return this.withFlags((index + 1) << TIE_SHIFT, -1 << TIE_SHIFT);
  }

  withModifier(modifier: string): Operand {
    return new Operand(this.kind, this.value, this.flags, modifier, this.data);
  }
}

// V8 keeps a field that has only held numbers as a boxed double once one of them is large, and then
// allocates to read a register's number. A field that has held anything else leaves small ones as they are.
Reflect.construct(Operand, ['text', undefined, 0, '', '']);

/** Operands with these flags at most, and values within this of zero, are made only once. */
const SHARED_FLAGS = 2 * RegFlag.Debug - 1;
const LARGEST_SHARED = 2 ** 15;

/** By value, with the negative ones folded in among the others. */
type KnownOperands = (Operand | undefined)[];

const knownRegisters = Array.from({ length: SHARED_FLAGS + 1 }, (): KnownOperands => []);
const knownImmediates: KnownOperands = [];
const knownBlocks: KnownOperands = [];

/** A large module has millions of operands, but only some thousands of different ones. */
function knownOperand(
  known: KnownOperands,
  kind: OperandKind,
  value: number,
  flags: number,
): Operand {
  if ((value | 0) !== value || value > LARGEST_SHARED || value < -LARGEST_SHARED)
    return new Operand(kind, value, flags, '', undefined);
  const index = value < 0 ? -2 * value - 1 : 2 * value;
  while (known.length <= index) known.push(undefined);
  return (known[index] ??= new Operand(kind, value, flags, '', undefined));
}

function registerOperand(reg: number, flags: number, subReg: string): Operand {
  return subReg === '' && (flags & ~SHARED_FLAGS) === 0
    ? knownOperand(knownRegisters[flags], 'reg', reg, flags)
    : new Operand('reg', reg, flags, subReg, undefined);
}

/** An operand of any kind, from its fields. */
export function makeOperand(
  kind: OperandKind,
  value: number,
  flags: number,
  modifier: string,
  data: OperandData,
): Operand {
  if (data === undefined && kind === 'reg') return registerOperand(value, flags, modifier);
  const isPlain = data === undefined && flags === 0 && modifier === '';
  if (isPlain && kind === 'imm') return knownOperand(knownImmediates, kind, value, 0);
  if (isPlain && kind === 'block') return knownOperand(knownBlocks, kind, value, 0);
  return new Operand(kind, value, flags, modifier, data);
}

export function use(reg: Reg, flags = 0, subReg = ''): Operand {
  return registerOperand(reg, flags, subReg);
}

export function def(reg: Reg, flags = 0, subReg = ''): Operand {
  return registerOperand(reg, flags | RegFlag.Def, subReg);
}

export function imm(value: number | bigint): Operand {
  const narrow = Number(value) || 0; // never -0
  return Number.isSafeInteger(narrow)
    ? knownOperand(knownImmediates, 'imm', narrow, 0)
    : new Operand('imm', narrow, 0, '', BigInt(value));
}

export function blockOperand(block: BlockId): Operand {
  return knownOperand(knownBlocks, 'block', block, 0);
}

export function constantOperand(constant: Constant, targetFlags = ''): Operand {
  return new Operand('constant', 0, 0, targetFlags, constant);
}

export function frameOperand(index: number): Operand {
  return new Operand('frame', index, 0, '', undefined);
}

export function poolOperand(index: number, targetFlags = '', offset = 0): Operand {
  return new Operand('pool', index, offset, targetFlags, undefined);
}

export function jumpTableOperand(index: number, targetFlags = ''): Operand {
  return new Operand('jump-table', index, 0, targetFlags, undefined);
}

export function globalOperand(name: string, offset = 0, targetFlags = ''): Operand {
  return new Operand('global', offset, 0, targetFlags, name);
}

export function symbolOperand(name: string, targetFlags = '', offset = 0): Operand {
  return new Operand('symbol', offset, 0, targetFlags, name);
}

export function maskOperand(mask: RegisterMask): Operand {
  return new Operand('regmask', 0, 0, '', shared(mask));
}

export function textOperand(text: string): Operand {
  return new Operand('text', 0, 0, '', text);
}
