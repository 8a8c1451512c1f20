/** LLVM IR constants, as immutable plain data. Names carry no sigil, quotes or escapes. */
import type { IntType, Type } from './type.ts';

export interface IntConstant {
  readonly kind: 'int';
  readonly type: Type;
  /** Zero-extended: `i8 -1` holds 255. */
  readonly value: bigint;
}

export interface ConstantExpression {
  readonly kind: 'expression';
  readonly type: Type;
  /** The name of the instruction that computes the same. */
  readonly opcode: string;
  readonly operands: readonly Constant[];
  readonly flags?: readonly string[];
  readonly predicate?: string;
  readonly elementType?: Type;
  readonly indexes?: readonly number[];
}

/** The callee of a call to inline assembly. */
export interface InlineAssembly {
  readonly kind: 'asm';
  readonly type: Type;
  readonly template: string;
  readonly constraints: string;
  /** `sideeffect`, `alignstack` and so on. */
  readonly flags: readonly string[];
}

export type Constant =
  | IntConstant
  /** `bits` is the value's encoding in its own format. */
  | { readonly kind: 'float'; readonly type: Type; readonly bits: bigint }
  | { readonly kind: 'null' | 'zero' | 'undef' | 'poison' | 'none'; readonly type: Type }
  /** `wrapper` is `dso_local_equivalent` or `no_cfi`. */
  | {
      readonly kind: 'global';
      readonly type: Type;
      readonly name: string;
      readonly wrapper?: string;
    }
  /** `packed` is set for a packed struct, since a named type does not show it. */
  | {
      readonly kind: 'aggregate';
      readonly type: Type;
      readonly elements: readonly Constant[];
      readonly packed?: boolean;
    }
  | { readonly kind: 'splat'; readonly type: Type; readonly element: Constant }
  /** `c"…"`, a byte to a character. */
  | { readonly kind: 'bytes'; readonly type: Type; readonly bytes: string }
  /** `block` is the label as the function's input spells it: a name, or a number. */
  | {
      readonly kind: 'block-address';
      readonly type: Type;
      readonly function: string;
      readonly block: string;
    }
  | ConstantExpression
  | InlineAssembly;

export function intConstant(type: IntType, value: bigint | number): IntConstant {
  return { kind: 'int', type, value: BigInt.asUintN(type.bits, BigInt(value)) };
}

export function signedValue({ type, value }: IntConstant): bigint {
  // `asIntN` is a call into C++, and most constants are too small to have their sign bit set.
  if (type.kind !== 'int' || (type.bits >= 32 && value < 0x8000_0000n && value >= 0n)) return value;
  return BigInt.asIntN(type.bits, value);
}
