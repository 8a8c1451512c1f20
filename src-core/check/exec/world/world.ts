/**
 * All that a function can touch besides its registers. Step 0 runs in a `ReferenceWorld`, which
 * makes up an input as it goes and writes down the behaviour; any other state runs in a
 * `ReplayWorld`, which plays the same input back and compares.
 */
import type { Signature } from '../../../model/detail.ts';
import type { Instr } from '../../../model/instr.ts';
import type { Atomicity } from '../../../model/ordering.ts';
import { PTR, type Type } from '../../../model/type.ts';
import type { Difference } from '../../../session/reports/bisect.ts';
import type { Rounding } from '../../../support/binary-format.ts';
import { alignTo } from '../../../support/bits.ts';
import { hashString } from '../../../timeline/hash-value.ts';
import { RESUME } from '../address-space.ts';
import { ENDING_CLEANUP, RESUMING, type Contract } from '../callees.ts';
import type { FloatFormat } from '../floats.ts';
import type { Program } from '../program.ts';
import { Dice, mix } from '../seeded.ts';
import { cannotExecute, Stop } from '../stop.ts';
import { byteOf, isFixed, type Cell, type Scalar, type Value } from '../values.ts';
import type { Audit } from './audit.ts';
import type { Departure } from './departures.ts';
import type { Promises } from './promises.ts';
import type { Restrictions } from './restrictions.ts';

export interface MemoryAccess {
  readonly type: Type;
  /** What the instruction promises of the address. */
  readonly alignment: number;
  /** `maybe` for a machine instruction that has lost its memory operands. */
  readonly volatile: 'yes' | 'no' | 'maybe';
  readonly atomicity?: Atomicity;
  /** What a compiler may make of the storing half of an update, which exchanges or changes nothing. */
  readonly mayBecome?: 'plain-store' | 'nothing';
  /** An IR load, for what its metadata promises of the value. */
  readonly source?: Instr;
}

export function plainAccess(type: Type, alignment = 1): MemoryAccess {
  return { type, alignment, volatile: 'no' };
}

export function assemblySignal(template: string): string {
  return `inline assembly ${JSON.stringify(template.trim())}`;
}

/** Nothing can tell what inline assembly computes, so each of its outputs is the same arbitrary bits everywhere. */
export function assemblyOutput(template: string, index: number): bigint {
  return new Dice(mix(hashString(template.trim()), index)).bits(64);
}

/** The bytes of each input of inline assembly, where they are known. */
export type SignalOperands = readonly (readonly Cell[] | undefined)[];

export interface Call {
  readonly address: number;
  readonly signature: Signature;
  /** The bytes of each argument; for `byval`, of what it points to. */
  readonly arguments: readonly (readonly Cell[])[];
  /** The callee is known to leave the caller's stack alone. */
  readonly isTail: boolean;
}

const ALLOCATION_ALIGNMENT = 16;

export abstract class World {
  /** The instruction being executed. */
  instr: Instr | undefined = undefined;
  /** Fuel spent so far: about one for each instruction. */
  spent = 0;
  /** A promise that the input may have broken, although nothing can tell. */
  doubt: string | undefined = undefined;
  /** How floating-point results are rounded at present. */
  rounding: Rounding = 'nearest-even';
  /** The calls so far whose last place is not fixed, such as `log 64 4613937818241073152`. */
  readonly approximations = new Set<string>();
  /** The first instruction that could not be executed, in a run that went on all the same. */
  skipped: { readonly stop: Stop; readonly instr: Instr } | undefined = undefined;
  /** How the latest call left, if it did not simply return. The interpreter clears it. */
  departure: Departure | undefined = undefined;
  /** Present when a later state's promises are believed. */
  audit: Audit | undefined = undefined;
  /** Present at step 0. */
  readonly restrictions: Restrictions | undefined = undefined;
  /** The size of each live allocation, by its address. */
  readonly allocations = new Map<number, number>();
  /** Whether a value that the compiler may choose stays undefined. */
  abstract readonly leavesOpen: boolean;
  /** Whether each variable is put where it is no more aligned than it asks to be. */
  abstract readonly alignsBarely: boolean;
  private allocatedBytes = 0;
  private assemblyJumps = 0;

  constructor(
    readonly program: Program,
    private fuel: number,
    /** The input's, which is the same in every state. */
    readonly seed: number,
    /** Decides what undefined registers and stack bytes hold in machine code. */
    readonly garbageSeed = seed,
  ) {}

  abstract load(at: Scalar, access: MemoryAccess): Cell[];
  abstract store(at: Scalar, cells: readonly Cell[], access: MemoryAccess): void;
  abstract copy(to: Scalar, from: Scalar, bytes: number): void;
  /** The bytes that a `byval` argument passes. */
  abstract snapshot(at: Scalar, bytes: number): Cell[];

  /** Says that there is a stack object at an address, and gives a pointer to it. */
  abstract declare(name: string, address: number, size: number, alignment: number): Scalar;
  abstract setLifetime(object: Scalar, live: boolean): void;
  /** Gives an address that machine code computed the object that it points into. */
  abstract locate(address: bigint): Scalar;
  /** A call may overwrite whatever is below the stack pointer. */
  abstract discardStackBelow(address: number): void;

  /** How a machine call passes its arguments. `own` is the signature that it carries, if any. */
  abstract signatureFor(address: number, own: Signature | undefined): Signature | undefined;
  /** Something that is seen but is no call: inline assembly, a trap. */
  abstract signal(text: string, operands?: SignalOperands, shown?: string): void;

  /** `orders` is a set of `Orders`. */
  abstract fence(orders: number): void;

  /** Checks what is promised of an argument, a result or a loaded value. */
  abstract require(promises: Promises, value: Value, type: Type): void;
  /** Machine code has broken the calling convention. */
  abstract breach(difference: Omit<Difference, 'instr'>): void;

  /** In units of the last place. */
  protected abstract errorOf(call: string): bigint;
  protected abstract callPure(call: Call, contract: Contract): readonly Cell[];
  protected abstract callOut(call: Call, contract: Contract): readonly Cell[];
  /** Whether the current instruction may spend this much, although the fuel has run out. */
  protected abstract allowsExtraFuel(fuel: number): boolean;

  spend(fuel: number): void {
    this.spent += fuel;
    if (this.spent <= this.fuel || this.allowsExtraFuel(fuel)) return;
    this.spent = this.fuel;
    throw new Stop('out-of-fuel', 'it was still running');
  }

  /** No address is used twice, so that a dangling pointer stays one. */
  allocate(size: number, least = 1): Scalar {
    const { stackLimit, allocationsEnd } = this.program.space;
    const alignment = Math.max(ALLOCATION_ALIGNMENT, least);
    const address = stackLimit + alignTo(this.allocatedBytes, alignment);
    if (address + size > allocationsEnd)
      throw new Stop('out-of-fuel', 'it was still allocating memory');
    this.allocatedBytes = address + size + 1 - stackLimit;
    this.allocations.set(address, size);
    return this.declare(`an allocation of ${size} bytes`, address, size, alignment);
  }

  /**
   * Which of so many options a compiler takes for an undefined value. Undefined leaves that open.
   * `isSample` if the compiler has other options too.
   */
  abstract pick(count: number, isSample: boolean): number | undefined;

  /** Which of its labels an `asm goto` jumps to this time. -1 is for going on. */
  assemblyExit(labels: number): number {
    const dice = new Dice(mix(this.seed, ++this.assemblyJumps));
    return labels === 0 || dice.percent(50) ? -1 : dice.below(labels);
  }

  /** Lets it run for at least this much longer. */
  refuel(fuel: number): void {
    this.fuel = Math.max(this.fuel, this.spent + fuel);
  }

  /** Gives the result that this run takes for a function of `libm`, given our own. */
  approximate(name: string, format: FloatFormat, inputs: readonly bigint[], own: bigint): bigint {
    const call = `${name} ${format.bits} ${inputs.join(' ')}`;
    this.approximations.add(call);
    const moved = own + this.errorOf(call);
    const isOrdinary = (bits: bigint): boolean =>
      format.isFinite(bits) && format.magnitude(bits) !== 0n;
    return isOrdinary(own) && isOrdinary(moved) ? moved : own;
  }

  read(at: Scalar, access: MemoryAccess): Value {
    return this.program.codec.decode(this.load(at, access), access.type, true);
  }

  write(at: Scalar, value: Value, access: MemoryAccess): void {
    this.store(at, this.program.codec.encode(value, access.type), access);
  }

  /** Gives the bytes of the result. */
  call(call: Call): readonly Cell[] {
    const { callees, codec } = this.program;
    const callee = callees.at(call.address);
    if (callee.resuming === ENDING_CLEANUP) return this.unwind(ENDING_CLEANUP, []);
    if (callee.resuming) return this.resume(codec.decode(call.arguments[0] ?? [], PTR) as Scalar);
    if (callee.helper) {
      const { parameters, result } = callee.helper.signature.type;
      if (this.rounding !== 'nearest-even' && result.kind === 'float')
        cannotExecute('a floating-point helper under another rounding mode');
      const inputs = parameters.map((type, index) =>
        codec.decode(call.arguments[index] ?? [], type),
      );
      return codec.encode(callee.helper.run(inputs, this), result);
    }
    const contract = callees.contract(callee, call.signature);
    if (!contract.pure) this.showRounding();
    return contract.pure ? this.callPure(call, contract) : this.callOut(call, contract);
  }

  /** Callees and the caller see a rounding mode that the function has changed. */
  showRounding(): void {
    if (this.rounding !== 'nearest-even') this.signal(`the rounding mode ${this.rounding}`);
  }

  /** What a callee throws. */
  get exception(): bigint {
    return this.program.space.heapPointer(0);
  }

  /** An exception leaves the function, whose variables nobody can then see. */
  resume(exception: Scalar): never {
    return this.unwind(RESUMING, [this.program.codec.encode(exception, PTR)]);
  }

  private unwind(signature: Signature, given: Call['arguments']): never {
    const { callees, space } = this.program;
    const { address } = space.symbol(RESUME).object;
    this.callOut({ address, signature, arguments: given, isTail: true }, callees.own(signature));
    throw new Stop('exited', 'an exception left it');
  }

  trap(): never {
    this.signal('trap');
    throw new Stop('exited', 'it trapped');
  }

  /**
   * What a pure call's result is seeded by: the callee, the arguments, and the first byte behind
   * each pointer that it may read. Undefined when one of those is not fixed.
   */
  protected pureKey(call: Call, contract: Contract): number | undefined {
    const { codec, space } = this.program;
    let key = mix(0, call.address);
    for (const [index, { type, reads, copiedBytes }] of contract.parameters.entries()) {
      let cells = call.arguments[index];
      const isPointer = type.kind === 'pointer' && copiedBytes === undefined;
      const pointer = isPointer ? (codec.decode(cells, type) as Scalar) : undefined;
      const address = Number(typeof pointer === 'object' ? pointer.address : (pointer ?? 0));
      if (space.inStack(address)) cells = [];
      if (reads && pointer) cells = [...cells, this.peek(pointer)];
      if (!cells.every(isFixed)) return undefined;
      for (const cell of cells) key = mix(key, byteOf(cell));
    }
    return key;
  }

  /** A byte that a callee looks at. It is undefined if the pointer leads nowhere. */
  protected abstract peek(at: NonNullable<Scalar>): Cell;
}
