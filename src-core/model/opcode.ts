/** An instruction's one description, read by parser, printer, verifier, allocator and interpreter. */
import type { BlockId } from './block.ts';
import type { Constant } from './constant.ts';
import type { Cpu } from './cpu.ts';
import type { Func } from './func.ts';
import type { Instr } from './instr.ts';
import type { Operand, OperandKind } from './operand.ts';
import type { PhysReg } from './register.ts';

/** Sessions store these bits in their descriptions of opcodes, so a bit never changes its meaning. */
export enum Trait {
  Terminator = 1 << 0,
  Branch = 1 << 1,
  /** Control never reaches the next instruction. */
  Barrier = 1 << 2,
  IndirectBranch = 1 << 3,
  Return = 1 << 4,
  Call = 1 << 5,
  MayLoad = 1 << 6,
  MayStore = 1 << 7,
  SideEffects = 1 << 8,
  /** Gives the same value wherever it is put, so it can be computed again instead of reloaded. */
  Rematerializable = 1 << 9,
  /** No dearer than a copy. */
  Cheap = 1 << 10,
  /** Its first two register uses may be swapped. */
  Commutable = 1 << 11,
  Compare = 1 << 12,
  /** Describes variables only, and must not influence the code. */
  Debug = 1 << 13,
  /** Emits no bytes. */
  Meta = 1 << 14,
  /** Takes more explicit operands than its row lists. */
  Variadic = 1 << 15,
  NotDuplicable = 1 << 16,
  /** Known by name only. It also has the traits of every side effect. */
  Opaque = 1 << 17,
  /** `ADJCALLSTACKDOWN` and `ADJCALLSTACKUP`. */
  CallFrame = 1 << 18,
  /** Describes the frame to unwinders, as it is at this place in the code. */
  Unwind = 1 << 19,
}

export interface ImmediateRange {
  readonly lowest: number;
  readonly highest: number;
  readonly multipleOf?: number;
}

export interface OperandSpec {
  readonly role: 'def' | 'use' | 'other';
  /** The class that a register must be in. */
  readonly className?: string;
  /** For a use, the index of the definition that it shares a register with. */
  readonly tiedTo?: number;
  readonly earlyClobber?: boolean;
  /** The kinds allowed besides the role's own: a frame index as a base, a global as an offset. */
  readonly kinds?: readonly OperandKind[];
  /** The immediates that can be encoded. */
  readonly range?: ImmediateRange;
  /** For a predicate, the value that means that the instruction always runs. */
  readonly always?: number;
  /** Whether an immediate can be encoded, where no range can say it. */
  readonly fits?: (value: number) => boolean;
  /** What `buildInstr` puts here unasked, such as the "always" predicate. */
  readonly preset?: Operand;
}

/** Spells operands for an instruction's assembly form. */
export interface OperandFormatter {
  readonly fn: Func;
  readonly instr: Instr;
  /** A register's name, a bare number, a label, or a symbol with its offset and relocation. */
  operand(index: number): string;
  /** A private label of this function. */
  label(suffix: string): string;
  /** The data directives for the value of a pool operand's entry, a line each. */
  poolData(index: number): string[];
  /** The labels of the blocks that a jump-table operand lists. */
  tableTargets(index: number): string[];
  blockLabel(block: BlockId): string;
  /** A scalar constant as an assembler expression. */
  constant(constant: Constant): string;
}

export interface Opcode {
  readonly name: string;
  readonly dialect: 'ir' | 'machine';
  /** What it does, in a few words, for the listing's tooltip. */
  readonly meaning: string;
  readonly traits: number;
  /** Of either dialect, or of GlobalISel. */
  readonly isPhi: boolean;
  /** The explicit operands, in LLVM's order. */
  readonly operands: readonly OperandSpec[];
  readonly implicitDefs: readonly PhysReg[];
  readonly implicitUses: readonly PhysReg[];
  /** Implicit definitions that it does not make, but that llc insists on reading in a .mir file. */
  readonly formalDefs: readonly PhysReg[];
  /** Bytes of code. `Target.sizeOf` knows the instructions whose size varies. */
  readonly size: number;
  /** For a jump that writes its table after itself: the bytes of an entry. */
  readonly tableEntrySize: number | undefined;
  /** For a load or store that can be a reload or a spill: the indexes of its address operands. */
  readonly slotAddress: { readonly base: number; readonly offset: number } | undefined;
  /** A template with `{0}` for an operand, or a function. Pseudo-instructions have none. */
  readonly asm: string | ((format: OperandFormatter) => string) | undefined;
  /** Absent when the instruction cannot be executed, which makes a state unknown. */
  readonly run: ((cpu: Cpu) => void) | undefined;
}

export function canEncode({ range, fits }: OperandSpec, value: number): boolean {
  if (!range) return fits?.(value) ?? true;
  return value >= range.lowest && value <= range.highest && value % (range.multipleOf ?? 1) === 0;
}

export type OpcodeRow = Partial<Omit<Opcode, 'name' | 'dialect' | 'isPhi'>> &
  Pick<Opcode, 'meaning'>;

export function makeOpcode(name: string, dialect: Opcode['dialect'], row: OpcodeRow): Opcode {
  return {
    name,
    dialect,
    meaning: row.meaning,
    traits: row.traits ?? 0,
    isPhi: name === 'phi' || name === 'PHI' || name === 'G_PHI',
    operands: row.operands ?? [],
    implicitDefs: row.implicitDefs ?? [],
    implicitUses: row.implicitUses ?? [],
    formalDefs: row.formalDefs ?? [],
    size: row.size ?? 0,
    tableEntrySize: row.tableEntrySize,
    slotAddress: row.slotAddress,
    asm: row.asm,
    run: row.run,
  };
}

/** Turns a table of rows into opcodes that are named by their keys. */
export function defineOpcodes<Name extends string>(
  rows: Readonly<Record<Name, OpcodeRow>>,
  dialect: Opcode['dialect'] = 'machine',
): Readonly<Record<Name, Opcode>> {
  const entries = Object.entries<OpcodeRow>(rows);
  const opcodes = entries.map(([name, row]) => [name, makeOpcode(name, dialect, row)]);
  return Object.fromEntries(opcodes) as Record<Name, Opcode>;
}

const opaqueOpcodes = new Map<string, Opcode>();

/** Stands for an opcode that no table describes. */
export function opaqueOpcode(name: string): Opcode {
  let opcode = opaqueOpcodes.get(name);
  if (!opcode) {
    const effects = Trait.MayLoad | Trait.MayStore | Trait.SideEffects | Trait.NotDuplicable;
    const traits = Trait.Opaque | Trait.Variadic | effects;
    opcode = makeOpcode(name, 'machine', { meaning: 'not known to Spillway', traits });
    opaqueOpcodes.set(name, opcode);
  }
  return opcode;
}

/** Finds an opcode by its stored name. */
export type OpcodeResolver = (name: string, dialect: Opcode['dialect']) => Opcode;
