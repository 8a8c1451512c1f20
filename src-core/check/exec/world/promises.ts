/** What attributes and metadata promise of a value. An input that breaks a promise proves nothing. */
import type { DataLayout } from '../../../ir/data-layout.ts';
import type { Module } from '../../../ir/module.ts';
import type { Attribute } from '../../../model/detail.ts';
import type { Instr } from '../../../model/instr.ts';
import { scalarType, type Type } from '../../../model/type.ts';
import { classBit, FLOAT_CLASSES, findFormat } from '../floats.ts';
import { cannotExecute } from '../stop.ts';
import { addressOf, memberTypes, type Value } from '../values.ts';

/** A lowest value and one past the highest. */
export type Range = readonly [bigint, bigint];

export interface Promises {
  /** They may wrap. */
  readonly ranges: readonly Range[];
  readonly nonNull: boolean;
  /** How many bytes must be there behind it, unless it is null. */
  readonly dereferenceable: number;
  readonly alignment: number;
  readonly defined: boolean;
  /** It is `byval` or `sret`, and so has at least the alignment of its type. */
  readonly isObject: boolean;
  /** Nothing else points to the same memory. */
  readonly exclusive: boolean;
  /** The floating-point classes that it is not in, as a mask of `llvm.is.fpclass`. */
  readonly excludedClasses: bigint;
  /** The kind of a node that a dump has only the number of. What it promises is then a guess. */
  readonly guessed?: string;
  /** A load that breaks them only gives poison, so the input is fair, even if they are a guess. */
  readonly isBreakable?: boolean;
}

export const NO_PROMISES: Promises = {
  ranges: [],
  nonNull: false,
  dereferenceable: 0,
  alignment: 1,
  defined: false,
  isObject: false,
  exclusive: false,
  excludedClasses: 0n,
};

/** Most often a range is that of a `bool`, and an alignment is no more than this. */
const GUESSES: Readonly<Record<string, string | undefined>> = { range: '0, 2', align: '16' };

/** Before this release of LLVM, a load that broke its metadata was undefined behaviour. */
const FIRST_TO_POISON = 16;

function numbersIn(text = ''): bigint[] {
  const words = text.match(/(?<![\w-])-?\d+|true|false/g) ?? [];
  return words.map((word) => BigInt(/^[tf]/.test(word) ? word === 'true' : word));
}

/** The pairs of numbers in `i32 0, 4` or `(0, 4), (8, 12)`. */
export function rangesIn(text: string | undefined): Range[] {
  const bounds = numbersIn(text);
  return bounds.flatMap((low, at) => (at % 2 === 0 ? [[low, bounds[at + 1]] as const] : []));
}

function classesIn(text = ''): bigint {
  const classOf = (word: string): bigint =>
    /^\d+$/.test(word)
      ? BigInt(word)
      : (FLOAT_CLASSES.get(word) ?? cannotExecute(`the attribute nofpclass(${word})`));
  return (text.match(/\w+/g) ?? []).reduce((mask, word) => mask | classOf(word), 0n);
}

/** `valuesOf` gives the text of each attribute or node with a name. A call and its callee may both have one. */
function gather(valuesOf: (name: string) => readonly string[]): Promises {
  const has = (name: string): boolean => valuesOf(name).length > 0;
  const largest = (least: number, ...names: string[]): number =>
    Math.max(least, ...names.flatMap(valuesOf).flatMap(numbersIn).map(Number));
  const isObject = has('byval') || has('sret');
  return {
    ranges: commonRanges(valuesOf('range').map(rangesIn)),
    nonNull: isObject || has('nonnull') || has('dereferenceable'),
    dereferenceable: largest(Number(isObject), 'dereferenceable', 'dereferenceable_or_null'),
    alignment: largest(1, 'align'),
    defined: ['noundef', 'dereferenceable', 'dereferenceable_or_null'].some(has),
    isObject,
    exclusive: has('noalias'),
    excludedClasses: classesIn(valuesOf('nofpclass').join(' ')),
  };
}

/** What several promises of a range all allow. Each is taken to start at its signed lowest value. */
function commonRanges([first = [], ...others]: readonly Range[][]): readonly Range[] {
  return others.reduce((common, next) => {
    if (next.join() === common.join()) return common;
    const parts = common.flatMap(([low, high]) =>
      next.map(([from, to]): Range => [low > from ? low : from, high < to ? high : to]),
    );
    const kept = parts.filter(([low, high]) => low < high);
    const wraps = [...common, ...next].some(([low, high]) => low >= high);
    return wraps || kept.length === 0 ? cannotExecute('a value with two ranges') : kept;
  }, first);
}

/** Reads promises once for each list of attributes and each instruction of a module. */
export class PromiseReader {
  private readonly ofLists = new WeakMap<object, Promises>();

  /** `release` is LLVM's, if it is known. */
  constructor(
    private readonly module: Module,
    private readonly release = 0,
  ) {}

  ofAttributes(attributes: readonly Attribute[]): Promises {
    return this.read(attributes, () => gather((name) => attributeValues(attributes, name)));
  }

  /** Of the result of a load or a call. `attributes` are those of a call's result. */
  ofResult(instr: Instr | undefined, attributes?: readonly Attribute[]): Promises {
    const attachments = instr?.detail.metadata;
    if (!attachments?.length) return attributes ? this.ofAttributes(attributes) : NO_PROMISES;
    // As metadata, `noalias` lists scopes.
    const valuesOf = (name: string): string[] => [
      ...attributeValues(attributes ?? [], name),
      ...attachments
        .filter(({ kind }) => kind === name && kind !== 'noalias')
        .map(({ node }) => this.module.metadata(node)?.elements.join() ?? GUESSES[name] ?? '1'),
    ];
    const read = (): Promises => {
      const promises = gather(valuesOf);
      const guessed = attachments.find(
        ({ kind, node }) => kind in GUESSES && !this.module.metadata(node),
      )?.kind;
      const isBreakable =
        this.release >= FIRST_TO_POISON &&
        !attributes &&
        !promises.defined &&
        promises.dereferenceable === 0;
      return { ...promises, guessed, isBreakable };
    };
    return attributes ? read() : this.read(attachments, read);
  }

  private read(key: object, make: () => Promises): Promises {
    let promises = this.ofLists.get(key);
    if (!promises) this.ofLists.set(key, (promises = make()));
    return promises;
  }
}

function attributeValues(attributes: readonly Attribute[], wanted: string): string[] {
  return attributes.filter(({ name }) => name === wanted).map(({ value }) => value ?? '');
}

/** Whether each defined scalar of a value keeps the promises. */
export function keeps(promises: Promises, value: Value, type: Type, layout: DataLayout): boolean {
  if (value === undefined) return true;
  if (Array.isArray(value)) {
    const types = memberTypes(layout, type) ?? [];
    return value.every((member: Value, at) => keeps(promises, member, types[at], layout));
  }
  const { ranges, nonNull, alignment, excludedClasses } = promises;
  const number = addressOf(value as bigint);
  if ((nonNull && number === 0n) || (alignment > 1 && number % BigInt(alignment) !== 0n))
    return false;
  const format = excludedClasses === 0n ? undefined : findFormat(scalarType(type));
  if (format && classBit(format, number) & excludedClasses) return false;
  const bits = layout.bitsOf(type);
  const within = ([low, high]: Range): boolean =>
    BigInt.asUintN(bits, number - low) < BigInt.asUintN(bits, high - low);
  return ranges.length === 0 || ranges.some(within);
}
