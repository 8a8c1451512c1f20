/**
 * Packs plain data. Strings, record shapes and shared values go once into the recording's own
 * dictionary, so stored data never depends on today's code, and any value can be read on its own.
 */
import { isShared } from '../../model/shared.ts';
import { isType } from '../../model/type.ts';
import { ByteWriter, zigzag } from './bytes.ts';
import { shapeOf, type Shape } from './shapes.ts';
import { EntryTag, OtherValue, ValueTag } from './value-tags.ts';

/** With its sign and its tag, an integer below this is still exact in a double. */
const LARGEST_PACKED = 2 ** 49;

export class ValueWriter {
  readonly dictionary = new ByteWriter(4096);
  private entryCount = 0;
  private readonly strings = new Map<string, number>();
  private readonly sharedValues = new Map<object, number>();
  /** By shape id. */
  private readonly shapes: (number | undefined)[] = [];

  /** The place of a string in the dictionary. */
  indexOf(text: string): number {
    return this.strings.get(text) ?? this.addString(text);
  }

  value(out: ByteWriter, value: unknown): void {
    if (typeof value === 'string') writeHeader(out, ValueTag.Entry, this.indexOf(value));
    else if (typeof value === 'number') writeNumber(out, value);
    else if (typeof value !== 'object' || value === null) writeOther(out, value);
    else if (isShared(value)) this.shared(out, value);
    else this.object(out, value);
  }

  /** The items from `first` on, as an array. */
  array(out: ByteWriter, items: readonly unknown[], first: number): void {
    writeHeader(out, ValueTag.Array, items.length - first);
    for (let at = first; at < items.length; at++) this.value(out, items[at]);
  }

  private object(out: ByteWriter, value: object): void {
    if (Array.isArray(value)) this.array(out, value, 0);
    else this.record(out, value);
  }

  private record(out: ByteWriter, record: object): void {
    const shape = shapeOf(record);
    const index = this.shapes[shape.id];
    // An object of a class has a shape that is new, or like a `Map` has no fields to show.
    if (index === undefined || shape.keys.length === 0) assertPlain(record);
    writeHeader(out, ValueTag.Entry, index ?? this.addShape(shape));
    for (const key in record) this.value(out, (record as Record<string, unknown>)[key]);
  }

  private shared(out: ByteWriter, value: object): void {
    writeHeader(out, ValueTag.Entry, this.sharedValues.get(value) ?? this.addShared(out, value));
  }

  private addString(text: string): number {
    this.dictionary.unsigned(EntryTag.String);
    this.dictionary.string(text);
    this.strings.set(text, this.entryCount);
    return this.entryCount++;
  }

  /** It is written to `out` first, because its parts must enter the dictionary ahead of it. */
  private addShared(out: ByteWriter, value: object): number {
    const start = out.length;
    this.object(out, value);
    this.dictionary.unsigned(isType(value) ? EntryTag.Type : EntryTag.Shared);
    this.dictionary.moveSection(out, start);
    this.sharedValues.set(value, this.entryCount);
    return this.entryCount++;
  }

  private addShape({ id, keys }: Shape): number {
    const names = keys.map((key) => this.indexOf(key));
    this.dictionary.unsigned(EntryTag.Shape);
    this.dictionary.unsigned(names.length);
    for (const name of names) this.dictionary.unsigned(name);
    while (this.shapes.length < id) this.shapes.push(undefined);
    this.shapes[id] = this.entryCount;
    return this.entryCount++;
  }
}

function assertPlain(value: unknown): void {
  if (Object.getPrototypeOf(value) === Object.prototype) return;
  const what = (value as object).constructor?.name;
  throw new Error(`a ${what} cannot be recorded: use ids, names and plain data`);
}

function writeHeader(out: ByteWriter, tag: ValueTag, payload: number): void {
  out.unsigned(payload * ValueTag.Count + tag);
}

function writeNumber(out: ByteWriter, value: number): void {
  if ((value | 0) === value || (Number.isInteger(value) && Math.abs(value) < LARGEST_PACKED)) {
    writeHeader(out, ValueTag.Integer, zigzag(value));
  } else if (Math.fround(value) === value) {
    writeHeader(out, ValueTag.Other, OtherValue.Float32);
    out.float32(value);
  } else {
    writeHeader(out, ValueTag.Other, OtherValue.Float64);
    out.float64(value);
  }
}

function writeOther(out: ByteWriter, value: unknown): void {
  if (value === undefined) writeHeader(out, ValueTag.Other, OtherValue.Undefined);
  else if (value === null) writeHeader(out, ValueTag.Other, OtherValue.Null);
  else if (typeof value === 'bigint') writeBigInteger(out, value);
  else if (typeof value !== 'boolean') assertPlain(value);
  else writeHeader(out, ValueTag.Other, value ? OtherValue.True : OtherValue.False);
}

function writeBigInteger(out: ByteWriter, value: bigint): void {
  const narrow = Number(value);
  const fits = Math.abs(narrow) < LARGEST_PACKED;
  writeHeader(out, ValueTag.Other, fits ? OtherValue.BigInteger : OtherValue.HugeInteger);
  if (fits) out.signed(narrow);
  else out.string(value.toString());
}
