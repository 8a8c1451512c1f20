/** The module's names as the parsers see them, and the lexer that goes with them. */
import type { Signature } from '../../model/detail.ts';
import type { Operand } from '../../model/operand.ts';
import type { StructType, Type } from '../../model/type.ts';
import type { SourceText } from '../../support/errors.ts';
import type { GlobalValue } from '../module.ts';
import { spellNameOrNumber } from '../names.ts';
import { Lexer } from './lexer.ts';

export type Namespace = 'type' | 'global' | 'metadata' | 'comdat';

export interface Place {
  readonly offset: number;
  readonly line: number;
}

/** A file with no such line at all has most likely had them taken out. */
const DEFINITIONS: Readonly<Record<Namespace, RegExp>> = {
  type: /^\s*%.* = type /m,
  global: /^\s*declare /m,
  metadata: /^\s*!\d+ = /m,
  comdat: /^\s*\$.* = comdat /m,
};
const FILTERED =
  '. If this is part of a module, give all of it; in Compiler Explorer, turn off every filter of the IR first';

export class Scope {
  readonly namedTypes = new Map<string, StructType | undefined>();
  /** Names for types other than structs, which old files have. */
  readonly typeAliases = new Map<string, Type>();
  readonly globals = new Map<string, GlobalValue>();
  readonly comdats = new Map<string, string>();
  /** Where each numbered node's definition begins, by `!7`. */
  readonly metadataOffsets = new Map<string, number>();
  /** The operands of constants that are one word, and of globals, by type and spelling. */
  readonly words = new Map<Type, Map<string, Operand>>();
  readonly addresses = new Map<Type, Map<string, Operand>>();
  /** The signatures of calls, by their spelling. */
  readonly signatures = new Map<string, Signature>();
  typedPointers = false;
  isExcerpt = false;
  /** The uses that came ahead of their definitions. Undefined once the whole module is skimmed. */
  pending: { namespace: Namespace; name: string; offset: number }[] | undefined = [];

  defines(namespace: Namespace, name: string): boolean {
    switch (namespace) {
      case 'type':
        return this.namedTypes.has(name);
      case 'global':
        // LLVM declares intrinsics by itself.
        return this.globals.has(name) || name.startsWith('llvm.');
      case 'metadata':
        return this.metadataOffsets.has(name);
      case 'comdat':
        return this.comdats.has(name);
    }
  }
}

export class Reader extends Lexer {
  constructor(
    readonly scope: Scope,
    source: SourceText,
    place: Place = { offset: 0, line: 1 },
  ) {
    super(source, place.offset, place.line);
  }

  get place(): Place {
    return { offset: this.start, line: this.line };
  }

  /** Notes the use of a name, which must be defined somewhere in the module. */
  refer(namespace: Namespace, name: string, offset = this.start): void {
    if (this.scope.isExcerpt || this.scope.defines(namespace, name)) return;
    if (this.scope.pending) {
      this.scope.pending.push({ namespace, name, offset });
      return;
    }
    const sigil = { type: '', metadata: '', global: '@', comdat: '$' }[namespace];
    const spelling = sigil ? sigil + spellNameOrNumber(name) : name;
    const remedy = DEFINITIONS[namespace].test(this.source.text) ? '' : FILTERED;
    throw this.error(`the ${namespace} ${spelling} is not defined${remedy}`, offset);
  }

  /** The body of a named struct, if it has one; any other type is itself. */
  resolve(type: Type): Type {
    return (type.kind === 'named' && this.scope.namedTypes.get(type.text)) || type;
  }
}
