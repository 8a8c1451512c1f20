/** Sizes, alignments and member offsets, as a `target datalayout` string fixes them. */
import { intType, type IntType, type StructType, type Type } from '../model/type.ts';
import { alignTo, nextPowerOfTwo } from '../support/bits.ts';
import { CompileError } from '../support/errors.ts';
import type { Module } from './module.ts';

export interface StructLayout {
  readonly offsets: readonly number[];
  readonly size: number;
  readonly alignment: number;
}

/** What the LangRef gives a layout that says nothing. */
const DEFAULTS =
  'a:0:64-p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128';

export class DataLayout {
  readonly pointerBits: number;
  readonly bigEndian: boolean;
  /** In bytes, by `i64`, `f32`, `v128` and `p`. */
  private readonly alignments = new Map<string, number>();
  /** Where the layout states one, by the same names and `a` for aggregates. */
  private readonly preferred = new Map<string, number>();
  private readonly structs = new Map<Type, StructLayout>();

  constructor(
    readonly text: string,
    private readonly namedTypes: Module['namedTypes'],
    /** What the length of a scalable vector is multiplied by. */
    readonly vscale = 1,
  ) {
    let pointerBits = 64;
    for (const entry of `${DEFAULTS}-${text}`.split('-')) {
      const [name, first, second] = entry.split(':');
      if (/^([ifv]\d+|a0?)$/.test(name))
        this.preferred.set(name.replace('a0', 'a'), Number(second ?? first) / 8);
      if (name === 'p' || name === 'p0') {
        pointerBits = Number(first);
        this.alignments.set('p', Number(second) / 8);
      } else if (/^[ifv]\d+$/.test(name)) {
        this.alignments.set(name, Number(first) / 8);
      }
    }
    this.pointerBits = pointerBits;
    this.bigEndian = text.split('-').includes('E');
  }

  /** The integer type that is as wide as a pointer. */
  get indexType(): IntType {
    return intType(this.pointerBits);
  }

  /** The body of a named struct; any other type is itself. */
  resolve(type: Type): Type {
    if (type.kind !== 'named') return type;
    const body = this.namedTypes.get(type.text);
    if (!body) throw new CompileError(`the size of the opaque type ${type.text} is not known`);
    return body;
  }

  /** 1 for what is no vector. */
  laneCount(type: Type): number {
    if (type.kind !== 'vector') return 1;
    return type.scalable ? type.count * this.vscale : type.count;
  }

  /** The bits that hold the value: 1 for `i1`. */
  bitsOf(type: Type): number {
    switch (type.kind) {
      case 'int':
      case 'float':
        return type.bits;
      case 'pointer':
        return this.pointerBits;
      case 'vector':
        return this.laneCount(type) * this.bitsOf(type.element);
      case 'array':
        return 8 * type.count * this.sizeOf(type.element);
      case 'struct':
      case 'named':
        return 8 * this.struct(type).size;
      default:
        return 0;
    }
  }

  /** The bytes that a store writes. */
  storeSizeOf(type: Type): number {
    return Math.ceil(this.bitsOf(type) / 8);
  }

  /** The distance between the elements of an array. */
  sizeOf(type: Type): number {
    return alignTo(this.storeSizeOf(type), this.alignmentOf(type));
  }

  alignmentOf(type: Type): number {
    switch (type.kind) {
      case 'int':
        return this.alignments.get(type.text) ?? this.nearestIntAlignment(type.bits);
      case 'pointer':
        return this.alignments.get('p') ?? 1;
      case 'float':
      case 'vector': {
        const stated = this.alignments.get(`${type.kind[0]}${this.bitsOf(type)}`);
        return stated ?? nextPowerOfTwo(this.storeSizeOf(type));
      }
      case 'array':
        return this.alignmentOf(type.element);
      case 'struct':
      case 'named':
        return this.struct(type).alignment;
      default:
        return 1;
    }
  }

  /** What a global variable gets when it states no alignment. */
  preferredAlignmentOf(type: Type): number {
    if (type.kind === 'array') return this.preferredAlignmentOf(type.element);
    const isStruct = type.kind === 'struct' || type.kind === 'named';
    const name = isStruct ? 'a' : `${type.kind[0]}${this.bitsOf(type)}`;
    return Math.max(this.alignmentOf(type), this.preferred.get(name) ?? 1);
  }

  struct(type: Type): StructLayout {
    let layout = this.structs.get(type);
    if (!layout) this.structs.set(type, (layout = this.layOut(this.resolve(type) as StructType)));
    return layout;
  }

  /** The type and the byte offset of a struct's member, or of an array's or a vector's element. */
  member(aggregate: Type, index: number): { type: Type; offset: number } {
    const type = this.resolve(aggregate);
    if (type.kind === 'struct') {
      return { type: type.members[index], offset: this.struct(type).offsets[index] };
    }
    if (type.kind !== 'array' && type.kind !== 'vector') {
      throw new CompileError(`${type.text} has no members`);
    }
    return { type: type.element, offset: index * this.sizeOf(type.element) };
  }

  private layOut({ members, packed }: StructType): StructLayout {
    let size = 0;
    let alignment = 1;
    const offsets = members.map((member) => {
      const memberAlignment = packed ? 1 : this.alignmentOf(member);
      const offset = alignTo(size, memberAlignment);
      alignment = Math.max(alignment, memberAlignment);
      size = offset + this.sizeOf(member);
      return offset;
    });
    return { offsets, size: alignTo(size, alignment), alignment };
  }

  /** That of the next wider integer in the layout, or else of the widest. */
  private nearestIntAlignment(bits: number): number {
    const names = [...this.alignments.keys()].filter((name) => name.startsWith('i'));
    const widths = names.map((name) => Number(name.slice(1))).sort((a, b) => a - b);
    return this.alignments.get(`i${widths.find((width) => width > bits) ?? widths.at(-1)}`) ?? 1;
  }
}
