/** Where things are in the memory of an execution. All states of a module share these addresses. */
import type { DataLayout } from '../../ir/data-layout.ts';
import {
  hasLocalLinkage,
  type FunctionHeader,
  type GlobalValue,
  type Module,
} from '../../ir/module.ts';
import { alignTo } from '../../support/bits.ts';
import { CompileError } from '../../support/errors.ts';
import { Pointer, type MemoryObject } from './values.ts';

export const NULL_PAGE = 0x1000;
export const RETURN_ADDRESS = 0x000f_0000;
/** Where outlined code returns to. */
export const RESUME_ADDRESS = 0x000f_1000;
export const CODE = 0x0010_0000;
export const POOLS = 0x0100_0000;
export const TABLES = 0x0200_0000;
export const SYMBOLS = 0x1000_0000;
/** Code builds an address from two halves, and the loss of a low half of 0 would not show. */
const FIRST_SYMBOL = SYMBOLS + 0x940;
const SYMBOLS_END = 0x3000_0000;
const HEAP = 0x4000_0000;
const HEAP_REGIONS = 4096;
const HEAP_REGION_BYTES = 0x2_0000;
/** In a module whose frames may take gigabytes, where offsets no longer fit 32 bits. */
const DEEP_STACK = { top: 2 ** 38, bytes: 2 ** 36, largestObject: 2 ** 34 };
const USUAL_STACK = { top: 0x7f00_0000, bytes: 0x0400_0000, largestObject: 0x40_0000 };
/** What `malloc` gives counts as the far end of the stack, since its place is not fixed either. */
const ALLOCATABLE_BYTES = 0x0100_0000;
const CALLER_FRAME_BYTES = 0x10_0000;
/** With 64-bit pointers the heap and the stack lie beyond 32 bits, so that truncation shows. */
const HIGH = 0x55_0000_0000;
const LARGEST_SYMBOL = 0x20_0000;
const UNSIZED_SYMBOL = 0x1_0000;
const USUAL_ALIGNMENT = 64;
const SYMBOL_GAP = 0x100;

/** The C library's secret, which no function writes. */
export const STACK_GUARD = '__stack_chk_guard';
/** What a stack protector uses, whether or not the module declares it. */
export const STACK_PROTECTOR_SYMBOLS = [STACK_GUARD, '__stack_chk_fail'];

/** What code generation makes of `resume`. */
export const RESUME = '_Unwind_Resume';
/** The same under Arm's exception ABI. It takes no argument, since the runtime knows the exception. */
export const END_CLEANUP = '__cxa_end_cleanup';

export const OUTSIDE: MemoryObject = {
  kind: 'outside',
  name: '',
  address: 0,
  size: Infinity,
  alignment: 1,
  constant: false,
  live: true,
};

/** A key for a `Map`. Wherever generated pointers lead it is a small integer, which V8 hashes far faster. */
export function keyOf(address: number): number {
  return address >= HIGH && address < HIGH + 2 ** 31 ? ~(address - HIGH) : address;
}

export function addressOfKey(key: number): number {
  return key < 0 ? HIGH + ~key : key;
}

export function blockAddress(block: number): number {
  return CODE + 4 * block;
}

/** A module runs as a whole, from the start of the program. */
export interface WholeModule {
  /** That of an earlier version of the module, whose globals keep their addresses. */
  readonly earlier?: AddressSpace;
  /** It is entered through `main`, so that even its exported variables hold their initialisers. */
  readonly isProgram: boolean;
  /** Whether the optimiser knows more of a function than the module says. */
  isKnown(header: FunctionHeader): boolean;
}

const LONG_ARRAY = /(?:alloca|= type) .*\[\d{7,} x /;
const withLongArrays = new WeakMap<Module, boolean>();

/** Only those pay for a deep stack, whose addresses are slower as keys. Probing each page of one would take minutes. */
function mayHaveHugeFrames(module: Module): boolean {
  const { text } = module.source;
  const known =
    withLongArrays.get(module) ?? (LONG_ARRAY.test(text) && !text.includes('"probe-stack"'));
  withLongArrays.set(module, known);
  return known;
}

export class AddressSpace {
  /** The stack pointer on entry. */
  readonly stackTop: number;
  readonly stackLimit: number;
  readonly allocationsEnd: number;
  /** The most bytes that one variable in a frame may take. */
  readonly largestObject: number;
  private readonly stack: typeof USUAL_STACK;
  private readonly high: number;
  private readonly symbols = new Map<string, MemoryObject>();
  private readonly byAddress: MemoryObject[] = [];
  private nextSymbol = FIRST_SYMBOL;

  constructor(
    module: Module,
    private readonly layout: DataLayout,
    private readonly whole?: WholeModule,
  ) {
    this.high = layout.pointerBits > 32 ? HIGH : 0;
    const earlier = whole?.earlier;
    this.stack =
      earlier?.stack ?? (this.high && mayHaveHugeFrames(module) ? DEEP_STACK : USUAL_STACK);
    this.stackTop = this.high + this.stack.top;
    this.stackLimit = this.stackTop - this.stack.bytes;
    this.largestObject = this.stack.largestObject;
    this.allocationsEnd = this.stackLimit + ALLOCATABLE_BYTES;
    for (const { name, address, size } of earlier?.byAddress ?? []) {
      const global = module.globals.get(name);
      this.nextSymbol = address;
      if (global && this.sizeOf(global) <= size) this.place(name, global);
    }
    this.nextSymbol = earlier?.nextSymbol ?? FIRST_SYMBOL;
    for (const [name, global] of module.globals)
      if (!this.symbols.has(name))
        this.place(name, global, !!earlier && !earlier.symbols.has(name));
  }

  get symbolsEnd(): number {
    return this.nextSymbol;
  }

  /** A name that the module lacks gets an address too. */
  symbol(name: string): Pointer {
    const object = this.symbols.get(name) ?? this.place(name, undefined);
    return new Pointer(BigInt(object.address), object);
  }

  symbolAt(address: number): MemoryObject | undefined {
    if (address < SYMBOLS || address >= this.nextSymbol) return undefined;
    let [low, high] = [0, this.byAddress.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.byAddress[middle].address <= address) low = middle;
      else high = middle;
    }
    const object = this.byAddress[low];
    return address >= object.address && address <= object.address + object.size
      ? object
      : undefined;
  }

  /** The middle of one of the regions that generated pointers point into. */
  heapPointer(region: number): bigint {
    return BigInt(this.high + HEAP + ((region % HEAP_REGIONS) + 0.5) * HEAP_REGION_BYTES);
  }

  /** Pointers that were generated apart lie in different regions. */
  regionOf(address: number): number {
    return Math.floor(address / HEAP_REGION_BYTES);
  }

  inHeap(address: number): boolean {
    return address >= this.high + SYMBOLS_END && address < this.stackLimit;
  }

  /** A generated pointer serves as a function too, if it is aligned as every machine wants one to be. */
  isCallable(address: number): boolean {
    const symbol = this.symbolAt(address);
    return symbol
      ? symbol.address === address && symbol.size === 0
      : this.inHeap(address) && address % 4 === 0;
  }

  inStack(address: number): boolean {
    return address >= this.stackLimit && address < this.stackTop + CALLER_FRAME_BYTES;
  }

  isAllocated(address: number): boolean {
    return address >= this.stackLimit && address < this.allocationsEnd;
  }

  /** `@table+8`, or hexadecimal. */
  describe(address: number): string {
    const symbol = this.symbolAt(address);
    if (symbol) return withOffset(`@${symbol.name}`, address - symbol.address);
    if (this.inStack(address)) return withOffset('stack', address - this.stackTop);
    return `0x${address.toString(16)}`;
  }

  /** A variable that the optimiser has made `isNew`, and is no more aligned than it asks to be. */
  private place(name: string, global: GlobalValue | undefined, isNew = false): MemoryObject {
    const asked = global?.alignment ?? this.unstatedAlignment(global);
    const alignment = isNew ? asked : Math.max(USUAL_ALIGNMENT, asked);
    const address = isNew
      ? alignTo(this.nextSymbol, 2 * asked) + asked
      : alignTo(this.nextSymbol, alignment);
    const isGuard = name === STACK_GUARD;
    const size = Math.min(
      LARGEST_SYMBOL,
      isGuard ? this.layout.pointerBits / 8 : this.sizeOf(global),
    );
    const constant = global?.kind !== 'variable' || global.constant || (isGuard && !global.defined);
    const object = {
      kind: 'global',
      name,
      address,
      size,
      alignment,
      constant,
      isHidden: !!this.whole && !constant && hasLocalLinkage(global),
      live: true,
    } as const;
    this.nextSymbol = address + size + SYMBOL_GAP;
    this.symbols.set(name, object);
    this.byAddress.push(object);
    return object;
  }

  /** At least what LLVM takes it to be. It gives 16 bytes to whatever is larger than that. */
  private unstatedAlignment(global: GlobalValue | undefined): number {
    const isSmall =
      global?.kind === 'variable' && global.valueType.kind === 'array' && this.sizeOf(global) <= 16;
    return isSmall ? Math.max(8, this.layout.alignmentOf(global.valueType)) : USUAL_ALIGNMENT;
  }

  private sizeOf(global: GlobalValue | undefined): number {
    if (global?.kind !== 'variable') return 0;
    try {
      return this.layout.sizeOf(global.valueType) || (global.defined ? 0 : UNSIZED_SYMBOL);
    } catch (error) {
      if (error instanceof CompileError) return UNSIZED_SYMBOL; // of an opaque type
      throw error;
    }
  }
}

export function withOffset(base: string, offset: number): string {
  return offset === 0 ? base : `${base}${offset > 0 ? '+' : ''}${offset}`;
}
