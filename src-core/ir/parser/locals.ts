/** The values and blocks of the function being read, which may be used ahead of their definitions. */
import type { BlockDetail, BlockId } from '../../model/block.ts';
import { blockOperand, constantOperand, use, type Operand } from '../../model/operand.ts';
import type { VirtReg, VirtRegInfo } from '../../model/register.ts';
import { shared } from '../../model/shared.ts';
import { sameType, type Type } from '../../model/type.ts';
import { spellName } from '../names.ts';
import { readConstant } from './constants.ts';
import type { Reader } from './scope.ts';
import { LABEL, readValueType } from './types.ts';

/** A name, or the number of an unnamed value or block. */
export type LocalKey = string | number;

export interface WrittenName {
  readonly key: LocalKey;
  readonly offset: number;
}

interface Local {
  readonly key: LocalKey;
  /** Where it was first mentioned. */
  readonly offset: number;
  /** Shared by its uses. That of a block holds its index in `Locals.blocks` until all are read. */
  readonly operand: Operand;
  type: Type;
  defined: boolean;
}

export class Locals {
  private readonly byKey = new Map<LocalKey, Local>();
  private readonly values: Local[] = [];
  private blockCount = 0;
  private nextNumber = 0;

  constructor(readonly reader: Reader) {}

  /** Takes the name at a `local` or `label` token. */
  takeName(): WrittenName {
    const { reader } = this;
    const name = { key: this.keyHere(), offset: reader.start };
    reader.next();
    return name;
  }

  value(type: Type): Operand {
    const { reader } = this;
    if (!reader.is('local')) return this.constant(type);
    const { operand } = this.mention(this.keyHere(), type, reader.start);
    reader.next();
    return operand;
  }

  typedValue(): Operand {
    return this.value(readValueType(this.reader));
  }

  typeOf(operand: Operand): Type {
    return operand.constant?.type ?? this.values[operand.value].type;
  }

  /** `%name`, as in a phi. */
  block(): Operand {
    if (!this.reader.is('local')) throw this.reader.expected('a block');
    return this.value(LABEL);
  }

  /** `label %name`. */
  label(): Operand {
    this.reader.expect('label');
    return this.block();
  }

  defineValue(name: WrittenName | undefined, type: Type): VirtReg {
    return this.define(name, type).operand.virtReg;
  }

  /** `mention` is what block operands hold for it. */
  defineBlock(name: WrittenName | undefined): { mention: BlockId; detail: BlockDetail } {
    const { key, operand } = this.define(name, LABEL);
    return { mention: operand.block, detail: identity(key) };
  }

  /** Once the whole body is read: what each register is, by its id. */
  registers(): VirtRegInfo[] {
    for (const { defined, key, offset, type } of this.byKey.values()) {
      if (defined || (this.reader.scope.isExcerpt && type !== LABEL)) continue;
      const what = type === LABEL ? 'block' : 'value';
      throw this.reader.error(`the ${what} ${spell(key)} is not defined`, offset);
    }
    return this.values.map(({ key, type }) =>
      typeof key === 'string' ? { type, name: key } : { type, inputNumber: key },
    );
  }

  /** Most constants are the same few integers, null pointers and globals, which share operands. */
  private constant(type: Type): Operand {
    const { reader } = this;
    const isGlobal = reader.is('global');
    const spelling = isGlobal ? reader.value : reader.word;
    const byType = isGlobal ? reader.scope.addresses : reader.scope.words;
    let known = byType.get(type);
    if (!known) byType.set(type, (known = new Map<string, Operand>()));
    let operand = known.get(spelling);
    if (operand) reader.next();
    else {
      const constant = readConstant(reader, type);
      operand = constantOperand(constant);
      if (constant.kind === (isGlobal ? 'global' : 'int') || constant.kind === 'null') {
        shared(constant);
        known.set(spelling, operand);
      }
    }
    return operand;
  }

  protected keyHere(): LocalKey {
    return this.reader.numbered ? Number(this.reader.value) : this.reader.value;
  }

  private define(name: WrittenName | undefined, type: Type): Local {
    const { key, offset } = name?.key === '' || !name ? this.unnamed() : name;
    if (this.byKey.get(key)?.defined)
      throw this.reader.error(`${spell(key)} is defined twice`, offset);
    if (typeof key === 'number') {
      if ((key < this.nextNumber && !this.reader.scope.isExcerpt) || key >= 2 ** 32) {
        throw this.reader.error(`expected the number %${this.nextNumber} or a higher one`, offset);
      }
      this.nextNumber = key + 1;
    }
    const local = this.mention(key, type, offset);
    local.defined = true;
    return local;
  }

  private unnamed(): WrittenName {
    return { key: this.nextNumber, offset: this.reader.start };
  }

  private mention(key: LocalKey, type: Type, offset: number): Local {
    const known = this.byKey.get(key);
    if (!known) return this.create(key, type, offset);
    if (known.type === type) return known;
    if (!sameType(known.type, type)) {
      const verb = known.defined ? 'has the type' : 'is used elsewhere as';
      throw this.reader.error(`${spell(key)} ${verb} ${known.type.text}, not ${type.text}`, offset);
    }
    // Results are given opaque pointer types; a use tells how a typed pointer is spelled.
    if (type.text.includes('*')) known.type = type;
    return known;
  }

  private create(key: LocalKey, type: Type, offset: number): Local {
    const isBlock = type === LABEL;
    const operand = isBlock
      ? blockOperand(this.blockCount++ as BlockId)
      : use(this.values.length as VirtReg);
    const local = { key, offset, operand, type, defined: false };
    this.byKey.set(key, local);
    if (!isBlock) this.values.push(local);
    return local;
  }
}

function identity(key: LocalKey): BlockDetail {
  return typeof key === 'string' ? { name: key } : { inputNumber: key };
}

function spell(key: LocalKey): string {
  return `%${typeof key === 'string' ? spellName(key) : key}`;
}
