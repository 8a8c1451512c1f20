/**
 * Instruction selection, as a target sees it. The shared `isel` pass walks each block backward and
 * asks the target's rules about one IR instruction at a time. An instruction whose users have all
 * folded it is then found dead, and removed.
 *
 * Shared code selects phis, calls, returns, inline assembly, fixed allocas, `part`, `join`,
 * `freeze`, `trunc`, `zext`, `sext`, pointer casts and `unreachable`, through `Selector`'s hooks;
 * rules for those come first, where a target has better. By then legalisation has ensured that:
 *
 * - every type is `ptr`, an integer no wider than a register, one of `Legality.floatTypes`, or a
 *   vector that `VectorLegality` allows;
 * - loads and stores are of 1, 2, 4 or 8 bytes (`i1` among them), and aligned if they must be;
 * - a `getelementptr` has one index: a constant number of bytes, or a pointer-wide value that is
 *   scaled by a power of two (see `SelectionContext.address`);
 * - a `switch` is a jump table: its value is pointer-wide and known to be within 0 and its last case;
 * - a constant is an integer, a float, null, undef, a block address, or a global plus an offset;
 * - the only intrinsics are those that `Legality.selects` accepts, `va_start`, `stacksave`,
 *   `stackrestore`, `trap`, `debugtrap`, `frameaddress`, `returnaddress`, `threadlocal.address`, and
 *   the target's own.
 *
 * An integer narrower than 32 bits (or of 33 to 63) sits in a register whose upper bits are
 * arbitrary. Shared code tracks when they are zero, and relies on rules for this much: loads and
 * comparisons zero-extend; `lshr`, `udiv` and `urem` give zero upper bits; `and`, `or`, `xor` and
 * `select` act on whole registers, and take narrow constants zero-extended.
 */
import type { DataLayout } from '../../ir/data-layout.ts';
import type { Module } from '../../ir/module.ts';
import type { CallLayout } from '../../isa/abi.ts';
import type { OperandArgument } from '../../mir/build.ts';
import type { FrameInfo, FrameObject } from '../../mir/tables.ts';
import type { OptimizationLevel } from '../../model/compile-options.ts';
import type { Constant } from '../../model/constant.ts';
import type { InstrDetail, MemoryOperand } from '../../model/detail.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import type { Opcode } from '../../model/opcode.ts';
import type { Operand } from '../../model/operand.ts';
import type { PhysReg, Reg, VirtReg } from '../../model/register.ts';
import type { SequenceType, Type } from '../../model/type.ts';
import type { Editor } from '../../timeline/editor.ts';
import type { Runtime } from './runtime.ts';

/** `base + (index << shift) + offset`. */
export interface Address {
  /** An IR pointer value or block address (pass it to `use`), a frame index, or a global. */
  readonly base: Operand;
  /** A pointer-wide IR value. */
  readonly index?: Operand;
  readonly shift: number;
  readonly offset: number;
}

/** Where a variadic function keeps the argument registers of one kind. */
export interface SaveArea {
  /** Undefined when the named parameters take all those registers. */
  readonly slot: Operand | undefined;
  readonly bytes: number;
}

export interface SelectionContext {
  readonly fn: Func;
  readonly module: Module;
  readonly layout: DataLayout;
  readonly level: OptimizationLevel;
  /** Where this function's own arguments are. */
  readonly incoming: CallLayout;
  /** `Selector.enter` may fill this, for the rule that selects `va_start`. */
  readonly saveAreas: SaveArea[];
  /** The editor of the step that is being made. */
  readonly edit: Editor;

  /** The width of an IR value or constant. */
  bitsOf(value: Operand): number;
  /** The register that the instruction's value must be left in. */
  result(instr: Instr): VirtReg;
  /** As `result`, for the low and the high word of `spillway.add.wide` and `spillway.sub.wide`. */
  pairResult(instr: Instr): readonly [VirtReg, VirtReg];
  /** A register that holds the value. Constants and stack addresses are built on the spot. */
  use(value: Operand): VirtReg;
  /** As `use`, with the upper bits of a narrow integer made definite. Free when they already are. */
  useExtended(value: Operand, extension: 'zero' | 'sign'): VirtReg;
  isExtended(value: Operand, extension: 'zero' | 'sign'): boolean;
  /** The IR instruction that computes a value, wherever it is. Undefined once that is selected. */
  producer(value: Operand): Instr | undefined;
  /**
   * The producer, if the instruction being selected may absorb it: it is in the same block, has
   * no other use, and, if it is a load, nothing between the two writes memory.
   */
  foldable(value: Operand): Instr | undefined;
  /** Looks through the `getelementptr`s behind a pointer; through an index only if asked to. */
  address(pointer: Operand, withIndex?: boolean): Address;
  /** How often the block of a direct call calls that function, counted before any of them is selected. */
  callsInBlock(call: Instr): number;
  /** The detail, with its memory operand, for what is selected from an IR load, store or atomic. */
  accessDetail(instr: Instr): InstrDetail;

  newRegister(className: string): VirtReg;
  /**
   * Adds an instruction, as `buildInstr` makes it, ahead of the one being selected. Registers are
   * constrained to the row's classes, through a copy where that cannot be done. Nothing checks the
   * flags: get every operand with `use` before emitting the instruction that sets them.
   */
  emit(opcode: Opcode, args: readonly OperandArgument[], detail?: InstrDetail): Instr;
  /** As `emit`, into a new register of the row's class, which is left out of `args`. */
  compute(opcode: Opcode, args: readonly OperandArgument[], detail?: InstrDetail): VirtReg;
  copy(to: Reg | Operand, from: Reg | Operand): void;
  /** Says that the instruction's value is in `reg` already. */
  forward(instr: Instr, reg: VirtReg): void;
  /** A copy, made on entry, of a register that is live into the function. */
  liveIn(reg: PhysReg, className: string): VirtReg;
  /** The pool operand for a constant; equal constants share an entry. */
  poolEntry(constant: Constant, alignment: number): Operand;
  /** The jump-table operand for a `switch`. */
  jumpTable(instr: Instr): Operand;
  frameObject(object: FrameObject): Operand;
  updateFrameInfo(change: FrameInfo): void;
}

/** A named pattern. The name is the step's reason, so it should read well: `add-small-immediate`. */
export interface SelectionRule {
  readonly name: string;
  /** Returns false, having emitted nothing, when the pattern does not match. */
  readonly select: (context: SelectionContext, instr: Instr) => boolean | undefined;
}

export interface CallSite {
  /** The IR call. */
  readonly instr: Instr;
  /** A global or a symbol, or a register that holds the address. */
  readonly callee: Operand;
  /** The mask, then implicit uses of the argument registers and definitions of the results. */
  readonly extraOperands: readonly Operand[];
  /** Holds the signature. */
  readonly detail: InstrDetail;
}

/** A place in memory that shared code reads or writes. */
export interface MemoryPlace {
  /** A frame index, a virtual register, or the stack pointer. */
  readonly base: Operand;
  /** Any size: the hook copes with what the instruction cannot encode. */
  readonly offset: number;
  readonly memory: MemoryOperand;
}

export interface InlineAssemblySupport {
  /** The class that a constraint such as `r`, `l` or `w` stands for, given the operand's type. */
  classFor(constraint: string, type: Type): string | undefined;
  /** The register that `{name}` stands for, at the width of `type` if that is given. */
  registerFor(name: string, type?: Type): PhysReg | undefined;
  /** Whether an immediate constraint such as `I` takes the value; undefined for other letters. */
  acceptsImmediate(constraint: string, value: bigint): boolean | undefined;
  /** The class and the two sub-register indexes for a value that is twice a register's width. */
  readonly pair?: { readonly className: string; readonly indexes: readonly [string, string] };
}

export interface Selector {
  /** By IR opcode name or by intrinsic name (`ctlz`, `arm.dmb`). The first that matches wins. */
  readonly rules: Readonly<Record<string, readonly SelectionRule[] | undefined>>;
  /** These take the place of `rules` for an instruction on vectors. */
  readonly vectorRules?: Selector['rules'];
  readonly inlineAssembly: InlineAssemblySupport;

  /** The class that values of a legal type start in. */
  classFor(type: Type): string;
  /** Builds a constant. A global plus an offset comes as a `global` operand, a slot as `frame`. */
  materialize(context: SelectionContext, to: VirtReg, value: Operand, type: Type): void;
  /** Extends the low `fromBits` of a register to fill `to`, which may be of a wider class. */
  extend(
    context: SelectionContext,
    to: VirtReg,
    from: VirtReg,
    fromBits: number,
    signed: boolean,
  ): void;
  /** The sub-register index that narrows a register of one legal type to another's, if any. */
  narrowingIndex(from: Type, to: Type): string;
  /** Loads zero-extend. */
  load(context: SelectionContext, to: VirtReg, type: Type, place: MemoryPlace): void;
  store(context: SelectionContext, from: VirtReg, type: Type, place: MemoryPlace): void;
  /** The sum of two pointer-wide registers. */
  add(context: SelectionContext, left: VirtReg, right: VirtReg): VirtReg;
  /** For a register of two words that crosses a call as its words: `fp128`, or a `double`. */
  joinLanes?(context: SelectionContext, low: VirtReg, high: VirtReg): VirtReg;
  lane?(context: SelectionContext, to: VirtReg, from: Reg, lane: 0 | 1): void;

  /** Runs after the arguments are copied in, to save the variadic registers for example. */
  enter(context: SelectionContext): void;
  /** The registers that may hold the function's variadic arguments, each with its class. */
  variadicRegisters(context: SelectionContext): (readonly [PhysReg, className: string])[];
  /** Emits `ADJCALLSTACKDOWN` (`begin`) or `ADJCALLSTACKUP`. */
  callFrame(context: SelectionContext, edge: 'begin' | 'end', bytes: number): void;
  /** Asked before a direct call's arguments are set up. */
  callsThroughRegister(context: SelectionContext, call: Instr, callee: string): boolean;
  call(context: SelectionContext, site: CallSite): void;
  /** Absent when the target has no tail calls. Any stack arguments are in their places already. */
  tailCall?(context: SelectionContext, site: CallSite): void;
  /** `results` are implicit uses of the registers that hold the value. */
  leave(context: SelectionContext, results: readonly Operand[]): void;
}

/**
 * A target with vector registers of 64 and 128 bits. Their lanes are of any legal type of 8 bits or
 * more. On these, selection takes:
 *
 * - loads, stores, phis, `freeze`, shuffles, bitcasts, and lanes at constant indexes, where
 *   `extractelement` zero-extends. Loads, stores, shuffles and bitcasts may have a shorter vector;
 * - casts that keep, halve or double the size of the lanes;
 * - `sext` of a comparison, and `select` on the `trunc` of lanes that are all ones or all zeros.
 *   Vectors of `i1` appear nowhere else.
 */
export interface VectorLegality {
  /** Whether it also takes this arithmetic, or this intrinsic with a first argument of this type. */
  selects(operation: string, type: SequenceType): boolean;
  /** The intrinsic that loads or stores so many registers whose lanes alternate in memory. */
  interleavedAccess(verb: 'load' | 'store', registers: number): string | undefined;
}

/** What addresses cost, for strength reduction. */
export interface Addressing {
  /** The general registers that can be allocated, and those of them that a call preserves. */
  readonly registers: number;
  readonly preserved: number;
  /** Whether an addition can shift one of its inputs. */
  readonly shiftsForFree: boolean;
  /** Whether two neighbouring accesses become one that can step its base. */
  readonly pairs: boolean;
  /** How far apart accesses of so many bytes may be, and still share a base. */
  readonly reach: (bytes: number) => number;
  /** Whether an access can add an index that is multiplied by `scale`. */
  readonly scales: (type: Type, scale: number) => boolean;
  /** Whether an access can add `step` to its base. */
  readonly writesBack: (type: Type, step: number) => boolean;
}

/** What legalisation must take away before selection. */
export interface Legality {
  readonly registerBits: 32 | 64;
  /** The floating-point types with hardware: `float`, perhaps `double` too, or none. */
  readonly floatTypes: readonly string[];
  readonly unalignedAccess: boolean;
  /** What their loads and stores need even so. */
  readonly floatAlignment?: number;
  /** Without it, vectors are computed lane by lane. */
  readonly vectors?: VectorLegality;
  readonly addressing: Addressing;
  readonly runtime: Runtime;
  /**
   * The widest atomic that is selected; wider ones, and all at 0, call the runtime. Selection sees
   * atomic loads and stores, `fence`, and `cmpxchg` as the intrinsic `spillway.cmpxchg`
   * (pointer, expected, new; gives the old value), which has the strongest ordering.
   */
  readonly atomicBits: number;
  /**
   * Whether selection takes an operation that has another expansion, at a legal type: `sdiv`,
   * `udiv`, `srem`, `urem`; LLVM's intrinsics (`ctlz`, `bswap`, `fshl`, `abs`, `smax`, `fabs`,
   * `sqrt`, `fmuladd`, `floor`, …); and our `spillway.umulh` and `spillway.smulh`, the high half
   * of a product.
   *
   * If it takes `spillway.add.wide` (lowA, highA, lowB, highB; gives a pair that only
   * `extractvalue` reads), it takes `spillway.sub.wide`, and `spillway.ult.wide` and
   * `spillway.slt.wide` (the same inputs; give `i1`). These are for the carry flag.
   * `spillway.load.pair` (pointer) reads two words at one instant, and gives such a pair too.
   */
  selects(operation: string, type: Type): boolean;
}
