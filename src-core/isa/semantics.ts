/** The second of a target's three layers: what its opcodes do, and its conventions. */
import type { DataLayout } from '../ir/data-layout.ts';
import type { Module } from '../ir/module.ts';
import type { Cpu } from '../model/cpu.ts';
import type { Signature } from '../model/detail.ts';
import type { Func } from '../model/func.ts';
import type { Ordering } from '../model/ordering.ts';
import type { CallMechanism } from './calls.ts';
import type { RegisterStorage } from './register-storage.ts';
import type { HelperTable, IntrinsicTable } from './runtime.ts';
import type { VaList } from './variadics.ts';
import type { Machine } from '../machine/machine.ts';
import type { SubtargetRequest } from '../machine/subtarget.ts';
import type { PhysReg } from '../model/register.ts';
import type { Rounding } from '../support/binary-format.ts';
import type { Abi } from './abi.ts';

/** Where the condition flags are in the machine's flags register. */
export interface FlagsLayout {
  /** `Cpu.flags` is the register, shifted right by so many bits. */
  readonly shift: number;
  /** The letter that a trace shows for each bit of `Cpu.flags`. */
  readonly letters: Readonly<Record<string, number>>;
}

/** The field of a control register that says how floating-point results are rounded. */
export interface RoundingControl {
  readonly register: PhysReg;
  /** The whole register as a program starts. */
  readonly initial: bigint;
  /** The field reaches from this bit as far as is needed to number `modes`. */
  readonly shift: number;
  readonly modes: readonly Rounding[];
}

export interface JumpTableLayout {
  readonly entryBytes: number;
  /** An entry is a distance from the start of the table, and not an address. */
  readonly isRelative: boolean;
  /** Code that is not position-independent has a table of addresses instead, of this other size. */
  readonly addressBytes?: number;
}

/** A word of the constant pool that a linker fills in. */
export interface RelocatedEntry {
  readonly symbol: string;
  /** It leads to the symbol's entry in the global offset table. */
  readonly isIndirect: boolean;
}

/** One triple with one set of features. Its opcodes have a `run`. */
export interface Semantics extends Machine {
  readonly triple: string;
  /** For a module that states none, and for our own compiler. */
  readonly dataLayout: string;
  /** How wide the registers are, how they overlap, and what a write to a part does to the rest. */
  readonly storage: RegisterStorage;
  /** Absent on a machine without condition flags. */
  readonly flags: FlagsLayout | undefined;
  /** Absent where the rows always round to nearest. */
  readonly roundingControl?: RoundingControl;
  readonly calls: CallMechanism;
  readonly abi: Abi;
  /** A function where only the code shows which layout was chosen. */
  readonly jumpTables: JumpTableLayout | ((fn: Func) => JumpTableLayout);
  /** The target flags of operands that the rows understand. Any other makes a run unknown. */
  readonly operandFlags: ReadonlySet<string>;
  /** How strongly the processor orders an ordinary load and store. */
  readonly plainOrdering: Readonly<Record<'load' | 'store', Ordering>>;
  /** The full fence between a sequentially consistent store and a later load may go with the load. */
  readonly fencesAheadOfLoads?: true;
  /** Besides those of libgcc and the C library, which every target has. */
  readonly helpers: HelperTable;
  readonly intrinsics: IntrinsicTable;
  /** The core faults on any unaligned access. */
  readonly strictAlignment: boolean;
  /** Its rows follow the ways from the thread pointer to a thread-local variable. */
  readonly findsThreadLocals?: boolean;

  /** The address in a memory operand of inline assembly, where that is more than one operand. */
  readonly assemblyAddress?: (cpu: Cpu, first: number) => bigint;

  /** Reads a pool entry that is written in the target's own way. */
  readonly relocatedEntry?: (text: string) => RelocatedEntry | undefined;

  /** What `va_start` does in a function with these fixed parameters. */
  vaList(signature: Signature, layout: DataLayout): VaList;
  /** The registers that point to memory of the platform's when a function begins, as to a shadow stack. */
  platformPointers(module: Module, fn: string): readonly PhysReg[];
  /** What keeps machine code with this data layout from being executed, such as `big-endian code`. */
  obstacle(layout: DataLayout): string | undefined;
}

/** An instruction set. `isa/registry.ts` lists them. */
export interface InstructionSet {
  /** Whether its opcodes and registers describe machine code for this triple. */
  reads(triple: string): boolean;
  create(request: SubtargetRequest): Semantics;
}
