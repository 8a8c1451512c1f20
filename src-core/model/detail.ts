/** All that an instruction says besides its opcode and operands, as immutable plain data. */
import type { VirtReg } from './register.ts';
import { functionType, type FunctionType, type Type } from './type.ts';

export interface Attribute {
  /** `noundef`, `align`, `frame-pointer`, or a group: `#0`. */
  readonly name: string;
  /** What follows the name, without quotes or parentheses. */
  readonly value?: string;
  /** The type of `byval`, `sret` and `elementtype`. */
  readonly type?: Type;
  /** The whole attribute as written. */
  readonly text: string;
}

/** What a caller and a callee agree on. A call keeps it through selection. */
export interface Signature {
  readonly type: FunctionType;
  /** The types of a call's arguments beyond the fixed parameters. */
  readonly variadicTypes?: readonly Type[];
  readonly convention?: string;
  readonly resultAttributes: readonly Attribute[];
  /** A list for each argument, variadic ones included. */
  readonly parameterAttributes: readonly (readonly Attribute[])[];
  readonly functionAttributes: readonly Attribute[];
}

/** With the usual convention, and no attributes. */
export function plainSignature(result: Type, parameters: readonly Type[]): Signature {
  return {
    type: functionType(result, parameters),
    resultAttributes: [],
    parameterAttributes: parameters.map(() => []),
    functionAttributes: [],
  };
}

/** `!tbaa !5` is `{ kind: 'tbaa', node: '!5' }`. */
export interface MetadataAttachment {
  readonly kind: string;
  readonly node: string;
}

export type MemoryBase =
  | { readonly kind: 'frame'; readonly index: number }
  /** The IR pointer that the access was selected from. */
  | { readonly kind: 'value'; readonly reg: VirtReg }
  | { readonly kind: 'global'; readonly name: string }
  | { readonly kind: 'constant-pool' | 'jump-table' | 'got' | 'stack' }
  /** As MIR wrote it: `%ir.p`. */
  | { readonly kind: 'text'; readonly text: string };

export interface MemoryOperand {
  readonly loads: boolean;
  readonly stores: boolean;
  readonly bytes?: number;
  readonly alignment?: number;
  readonly base?: MemoryBase;
  readonly offset?: number;
  /** `volatile`, `invariant`, `non-temporal`, `dereferenceable`, and target flags. */
  readonly flags?: readonly string[];
  /** The atomic ordering. */
  readonly ordering?: string;
  /** The whole operand as MIR wrote it. Drop it when changing any other field. */
  readonly text?: string;
}

export interface InstrDetail {
  /** Keywords: `nsw`, `inbounds`, `volatile`, `tail`, `fast`, `frame-setup`. */
  readonly flags?: readonly string[];

  // IR
  readonly predicate?: string;
  /** What `atomicrmw` does; the kind of a debug record. */
  readonly operation?: string;
  /** What `alloca` allocates and what `getelementptr` indexes. */
  readonly elementType?: Type;
  readonly alignment?: number;
  readonly ordering?: string;
  readonly failureOrdering?: string;
  readonly syncScope?: string;
  /**
   * The path of `extractvalue` and `insertvalue`; the bit offsets of `part` and `join`; for `dbg`,
   * how many of the first operands form a `!DIArgList`.
   */
  readonly indexes?: readonly number[];
  /** The operand bundles of a call, whose values follow its arguments. */
  readonly bundles?: readonly { readonly tag: string; readonly count: number }[];
  /** Of a `landingpad`: `catch` or `filter`, for each input. */
  readonly handlers?: readonly string[];
  /** The address space of a callee, when one is written. */
  readonly addressSpace?: number;
  /** Attachments other than `!dbg`, which is the instruction's `location`. */
  readonly metadata?: readonly MetadataAttachment[];

  // Calls, in IR and in machine code
  readonly signature?: Signature;

  // Machine code
  readonly memory?: readonly MemoryOperand[];
  /** In a bundle with the instruction before it. */
  readonly bundled?: boolean;
  readonly debugInstrNumber?: number;
  /** Stands for the instruction's `location` once a pass has changed that; empty if it has none. */
  readonly laterLocation?: string;
  /** Trailing clauses as MIR or a dump wrote them, such as `pre-instr-symbol <mcsymbol .Ltmp0>`. */
  readonly clauses?: readonly string[];
  /** What one of LLVM's dumps has after the `;`: usually the source position. */
  readonly comment?: string;
  /** The line of a dump, kept only where the rest does not spell it the same way. */
  readonly dumped?: string;
}

export const NO_DETAIL: InstrDetail = {};
