/**
 * Packs plain data. Strings, record shapes and IR types go once into the recording's own
 * dictionary, so stored data never depends on today's code, and any value can be read on its own.
 */
import { internType, isType, type Type } from '../../model/type.ts';
import { ByteWriter, DamagedRecordingError, type ByteReader } from './bytes.ts';

/** These numbers are stored. */
const Tag = {
  Undefined: 0,
  Null: 1,
  False: 2,
  True: 3,
  Integer: 4,
  Float32: 5,
  Float64: 6,
  BigInteger: 7,
  HugeInteger: 8,
  Entry: 9,
  Array: 10,
  Record: 11,
} as const;

const EntryTag = { String: 0, Shape: 1, Type: 2 } as const;
const LARGEST_PACKED = 2 ** 51;

/** Record shapes as a trie of keys, which finds a shape without building a string for it. */
interface ShapeNode {
  index: number;
  readonly children: Map<string, ShapeNode>;
}

export class ValueWriter {
  readonly dictionary = new ByteWriter();
  private entryCount = 0;
  private readonly entries = new Map<string | Type, number>();
  private readonly shapes: ShapeNode = { index: -1, children: new Map() };

  name(out: ByteWriter, text: string): void {
    out.unsigned(this.stringIndex(text));
  }

  value(out: ByteWriter, value: unknown): void {
    if (typeof value === 'number') writeNumber(out, value);
    else if (typeof value === 'string') writeEntry(out, this.stringIndex(value));
    else if (value === undefined) out.unsigned(Tag.Undefined);
    else if (value === null) out.unsigned(Tag.Null);
    else if (typeof value === 'boolean') out.unsigned(value ? Tag.True : Tag.False);
    else if (typeof value === 'bigint') writeBigInteger(out, value);
    else if (Array.isArray(value)) this.array(out, value);
    else if (Object.getPrototypeOf(value) !== Object.prototype) throw notPlainData(value);
    else if (isType(value)) writeEntry(out, this.typeIndex(value));
    else this.record(out, value);
  }

  private array(out: ByteWriter, items: readonly unknown[]): void {
    out.unsigned(Tag.Array);
    out.unsigned(items.length);
    for (const item of items) this.value(out, item);
  }

  private record(out: ByteWriter, record: object): void {
    out.unsigned(Tag.Record);
    out.unsigned(this.shapeIndex(record));
    for (const key in record) this.value(out, (record as Record<string, unknown>)[key]);
  }

  private stringIndex(text: string): number {
    const known = this.entries.get(text);
    if (known !== undefined) return known;
    this.dictionary.unsigned(EntryTag.String);
    this.dictionary.string(text);
    this.entries.set(text, this.entryCount);
    return this.entryCount++;
  }

  private typeIndex(type: Type): number {
    const known = this.entries.get(type);
    if (known !== undefined) return known;
    // Written aside first, because the type's parts must enter the dictionary ahead of it.
    const body = new ByteWriter(64);
    this.record(body, type);
    this.dictionary.unsigned(EntryTag.Type);
    this.dictionary.section(body);
    this.entries.set(type, this.entryCount);
    return this.entryCount++;
  }

  private shapeIndex(record: object): number {
    let node = this.shapes;
    for (const key in record) {
      let child = node.children.get(key);
      if (!child) node.children.set(key, (child = { index: -1, children: new Map() }));
      node = child;
    }
    if (node.index < 0) {
      const keys = Object.keys(record);
      this.dictionary.unsigned(EntryTag.Shape);
      this.dictionary.unsigned(keys.length);
      for (const key of keys) this.dictionary.string(key);
      node.index = this.entryCount++;
    }
    return node.index;
  }
}

function notPlainData(value: object): Error {
  return new Error(
    `a ${value.constructor?.name} cannot be recorded: use ids, names and plain data`,
  );
}

function writeEntry(out: ByteWriter, index: number): void {
  out.unsigned(Tag.Entry);
  out.unsigned(index);
}

function writeNumber(out: ByteWriter, value: number): void {
  if (Number.isInteger(value) && Math.abs(value) < LARGEST_PACKED) {
    out.unsigned(Tag.Integer);
    out.signed(value);
  } else if (Math.fround(value) === value) {
    out.unsigned(Tag.Float32);
    out.float32(value);
  } else {
    out.unsigned(Tag.Float64);
    out.float64(value);
  }
}

function writeBigInteger(out: ByteWriter, value: bigint): void {
  const narrow = Number(value);
  const fits = Math.abs(narrow) < LARGEST_PACKED;
  out.unsigned(fits ? Tag.BigInteger : Tag.HugeInteger);
  if (fits) out.signed(narrow);
  else out.string(value.toString());
}

export class ValueReader {
  private readonly entries: unknown[] = [];

  constructor(dictionary: ByteReader) {
    while (!dictionary.atEnd) this.entries.push(this.dictionaryEntry(dictionary));
  }

  name(input: ByteReader): string {
    const entry = this.entries[input.unsigned()];
    if (typeof entry !== 'string') throw new DamagedRecordingError('a name is missing');
    return entry;
  }

  value(input: ByteReader): unknown {
    const tag = input.unsigned();
    switch (tag) {
      case Tag.Undefined:
        return undefined;
      case Tag.Null:
        return null;
      case Tag.False:
      case Tag.True:
        return tag === Tag.True;
      case Tag.Integer:
        return input.signed();
      case Tag.Float32:
        return input.float32();
      case Tag.Float64:
        return input.float64();
      case Tag.BigInteger:
        return BigInt(input.signed());
      case Tag.HugeInteger:
        return BigInt(input.string());
      case Tag.Entry:
        return this.entries[input.unsigned()];
      case Tag.Array:
        return input.list(() => this.value(input));
      case Tag.Record:
        return this.record(input);
      default:
        throw new DamagedRecordingError(`unknown value tag ${tag}`);
    }
  }

  private record(input: ByteReader): object {
    const keys = this.entries[input.unsigned()];
    if (!Array.isArray(keys)) throw new DamagedRecordingError('a record shape is missing');
    const record: Record<string, unknown> = {};
    for (const key of keys as string[]) record[key] = this.value(input);
    return record;
  }

  private dictionaryEntry(input: ByteReader): unknown {
    const tag = input.unsigned();
    if (tag === EntryTag.String) return input.string();
    if (tag === EntryTag.Shape) return input.list(() => input.string());
    return internType(this.value(input.section()) as Type);
  }
}
