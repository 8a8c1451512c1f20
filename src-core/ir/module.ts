/** A module: all that functions share. It is frozen once parsed. Names carry no sigil or quotes. */
import type { Constant } from '../model/constant.ts';
import type { Attribute, MetadataAttachment, Signature } from '../model/detail.ts';
import type { StructType, Type } from '../model/type.ts';
import type { SourceText } from '../support/errors.ts';

/** A stretch of the source, by offsets. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

interface GlobalBase {
  readonly name: string;
  readonly line: number;
  /** The whole definition or declaration. */
  readonly span: Span;
  readonly addressSpace: number;
  /** `external` when none is written. */
  readonly linkage: string;
  readonly visibility?: 'hidden' | 'protected';
  readonly dsoLocal: boolean;
  readonly unnamedAddress?: 'unnamed_addr' | 'local_unnamed_addr';
  readonly threadLocal: boolean;
  /** The way to find thread-local data, where one is stated: `localexec`. */
  readonly threadLocalModel?: string;
  readonly section?: string;
  readonly comdat?: string;
  readonly alignment?: number;
  readonly metadata: readonly MetadataAttachment[];
  /** The keywords of its rarer clauses: `partition`, `sanitize_memtag`, `gc`, `personality`. */
  readonly clauses: readonly string[];
}

export interface GlobalVariable extends GlobalBase {
  readonly kind: 'variable';
  readonly valueType: Type;
  readonly constant: boolean;
  readonly attributes: readonly Attribute[];
  readonly defined: boolean;
  /** Parsed when first asked for, since initialisers can be huge. */
  initializer(): Constant | undefined;
}

export interface GlobalAlias extends GlobalBase {
  readonly kind: 'alias' | 'ifunc';
  readonly valueType: Type;
  readonly aliasee: Constant;
}

export interface FunctionHeader extends GlobalBase {
  readonly kind: 'function';
  readonly signature: Signature;
  readonly defined: boolean;
  /** The data that goes just ahead of its first instruction. */
  readonly prefix?: Constant;
  /** The routine that the unwinder asks what its landing pads catch. */
  readonly personality?: Constant;
  /** From `(` to `)`. */
  readonly parameterSpan: Span;
  /** From `{` to `}`. */
  readonly body: (Span & { readonly line: number }) | undefined;
}

export type GlobalValue = GlobalVariable | GlobalAlias | FunctionHeader;

/** `!DILocation(line: 3, scope: !7)` has a kind and fields; `!{!1, i32 4}` has elements. */
export interface MetadataNode {
  /** Empty for a tuple. */
  readonly kind: string;
  /** Values are as written: `!7`, `"a.c"`, `i32 4`, `!"int"`. */
  readonly fields: ReadonlyMap<string, string>;
  readonly elements: readonly string[];
}

export interface Module {
  readonly source: SourceText;
  readonly sourceFilename: string | undefined;
  readonly triple: string | undefined;
  readonly dataLayout: string | undefined;
  /** Written by LLVM 16 or earlier, with `i8*` for `ptr`. */
  readonly typedPointers: boolean;
  /** The lines of `module asm`. */
  readonly assembly: readonly string[];
  /** By `NamedType.text`; an opaque type has no body. */
  readonly namedTypes: ReadonlyMap<string, StructType | undefined>;
  /** In the order of the file. */
  readonly globals: ReadonlyMap<string, GlobalValue>;
  /** Each function's place among the functions of the file, from 0. */
  readonly functionNumbers: ReadonlyMap<string, number>;
  /** Each comdat's selection kind. */
  readonly comdats: ReadonlyMap<string, string>;
  /** By `#0`. */
  readonly attributeGroups: ReadonlyMap<string, readonly Attribute[]>;
  /** By function: the labels that a `blockaddress` names. */
  readonly takenLabels: ReadonlyMap<string, ReadonlySet<string>>;
  /** `llvm.module.flags` to `['!0', '!1']`. */
  readonly namedMetadata: ReadonlyMap<string, readonly string[]>;
  /** Takes a reference (`!7`) or a node written in place; parses it when first asked for. */
  metadata(node: string): MetadataNode | undefined;
}

export function functionHeader(module: Module, name: string): FunctionHeader | undefined {
  const global = module.globals.get(name);
  return global?.kind === 'function' ? global : undefined;
}

export function definedFunctions(module: Module): FunctionHeader[] {
  return [...module.globals.values()].filter(
    (global): global is FunctionHeader => global.kind === 'function' && global.defined,
  );
}

/** The linker may take another definition, which need not be like this one. */
export function isReplaceable({ linkage }: GlobalValue): boolean {
  return ['weak', 'linkonce', 'common', 'extern_weak'].includes(linkage);
}

/** No other module can name it. */
export function hasLocalLinkage({ linkage }: GlobalValue): boolean {
  return linkage === 'internal' || linkage === 'private';
}

/** The global that a constant names, through any casts. */
export function globalNamedBy(constant: Constant | undefined): string | undefined {
  if (constant?.kind === 'expression') return globalNamedBy(constant.operands[0]);
  return constant?.kind === 'global' ? constant.name : undefined;
}
