/** What runtime helpers and target intrinsics do, as data that the interpreters give effect to. */
import type { Ordering } from '../model/ordering.ts';
import { floatType, type FloatType, type IntType } from '../model/type.ts';
import type { StructureLayout } from './structures.ts';

/** `ordering` is C's number for one. `expected-at` points to the expected value. */
export type AtomicParameter = 'address' | 'value' | 'expected' | 'expected-at' | 'ordering';

/** Operations and predicates go by their names in IR. */
export type HelperMeaning =
  /** With several operations, the result is a struct. */
  | { readonly kind: 'integer'; readonly operations: readonly string[]; readonly type: IntType }
  /** The second input of a shift, and the result of a count, are `i32`. */
  | { readonly kind: 'shift' | 'count'; readonly operation: string; readonly type: IntType }
  /** An instruction, or a function of `libm` under its name for `double`. */
  | { readonly kind: 'real'; readonly operation: string; readonly type: FloatType }
  | { readonly kind: 'sincos' | 'integer-power'; readonly type: FloatType }
  /** A function of `libm` between a real and an integer or its own parts, under its name for `double`. */
  | { readonly kind: 'scaling'; readonly operation: string; readonly type: FloatType }
  /** Gives -1, 0 or 1, or else `unordered`. */
  | { readonly kind: 'order'; readonly type: FloatType; readonly unordered: number }
  | { readonly kind: 'relation'; readonly type: FloatType; readonly predicate: string }
  | {
      readonly kind: 'resize';
      readonly from: FloatType;
      readonly to: FloatType;
      readonly halfAsInteger?: boolean;
    }
  | {
      readonly kind: 'to-integer' | 'from-integer';
      readonly real: FloatType;
      readonly integer: IntType;
      readonly signed: boolean;
    }
  | { readonly kind: 'copy'; readonly mayOverlap: boolean; readonly returnsDestination: boolean }
  | {
      readonly kind: 'fill';
      /** After the destination. Without a byte, it clears. */
      readonly parameters: readonly ('byte' | 'length')[];
      readonly returnsDestination: boolean;
    }
  | { readonly kind: 'compare-memory' | 'fence' }
  /** Gives the pointer that it is given. */
  | { readonly kind: 'identity' }
  | AtomicMeaning;

export interface AtomicMeaning {
  readonly kind: 'atomic';
  /** `load`, `store`, `cmpxchg`, `andnot`, or an operation of `atomicrmw`. */
  readonly operation: string;
  readonly type: IntType;
  readonly parameters: readonly AtomicParameter[];
  /** When no parameter gives it. */
  readonly ordering?: Ordering;
}

/** `convention` is for a helper that does not follow its triple's usual one. */
export type HelperRow = [name: string, meaning: HelperMeaning & { readonly convention?: string }];

/** For rows that let a thread-local variable's own address stand for its entry in the offset table. */
export const THREAD_LOCAL_LOOKUP: HelperRow = ['__tls_get_addr', { kind: 'identity' }];

/** For the releases of LLVM that give a helper its `half` in an integer register. */
export const HALF_AS_INTEGER: readonly HelperRow[] = (
  [
    ['__gnu_h2f_ieee', 'half', 'float'],
    ['__extendhfsf2', 'half', 'float'],
    ['__gnu_f2h_ieee', 'float', 'half'],
    ['__truncsfhf2', 'float', 'half'],
    ['__truncdfhf2', 'double', 'half'],
  ] as const
).map(([name, from, to]) => [
  name,
  { kind: 'resize', from: floatType(from), to: floatType(to), halfAsInteger: true },
]);

export type HelperTable = ReadonlyMap<string, HelperRow[1]>;

/** A scalar has one lane. */
export interface LaneShape {
  readonly bits: number;
  readonly count: number;
}

export interface IntrinsicForm {
  readonly result: LaneShape;
  readonly inputs: readonly LaneShape[];
}

export type IntrinsicMeaning =
  | { readonly kind: 'hint' }
  /**
   * A pure function. Each vector is one number, with lane 0 lowest, and the result is truncated.
   * A struct is laid out as in memory. It gives undefined for a form that is not known.
   */
  | {
      readonly kind: 'compute';
      readonly compute: (inputs: readonly bigint[], form: IntrinsicForm) => bigint | undefined;
      /** For a scalar result whose bits beyond so many may be anything. */
      readonly fixedBits?: (form: IntrinsicForm) => number;
    }
  /**
   * An atomic update of a word, which gives its old contents, sign-extended. The arguments are the
   * address, the inputs of `change`, and the ordering. `change` gives undefined to store nothing.
   */
  | {
      readonly kind: 'update-word';
      readonly change: (old: bigint, inputs: readonly bigint[]) => bigint | undefined;
    }
  /** The address, a mask whose signs enable the lanes, and for a store the value. Other lanes load as 0. */
  | { readonly kind: 'masked' }
  /** The arguments are any vectors, the lane if one is chosen, and the address. A load gives a struct. */
  | { readonly kind: 'load-structures' | 'store-structures'; readonly layout: StructureLayout }
  /** `orders` is given the intrinsic's one argument. */
  | { readonly kind: 'fence'; readonly orders: (option: number) => number }
  /** The address is the last argument. With one thread, the store always succeeds. */
  | { readonly kind: 'load-exclusive' | 'store-exclusive'; readonly ordering: Ordering };

/** By the name without `llvm.` and the type suffixes. A target's own generic opcodes are here too. */
export type IntrinsicTable = ReadonlyMap<string, IntrinsicMeaning>;
