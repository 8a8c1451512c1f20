/** Unpacks what `ValueWriter` packed. */
import { internType, type Type } from '../../model/type.ts';
import { DamagedRecordingError, unzigzag, type ByteReader } from './bytes.ts';
import { EntryTag, OtherValue, ValueTag } from './value-tags.ts';

class Shape {
  constructor(readonly keys: readonly string[]) {}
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
    const header = input.unsigned();
    const payload = Math.floor(header / ValueTag.Count);
    switch (header % ValueTag.Count) {
      case ValueTag.Integer:
        return unzigzag(payload);
      case ValueTag.Entry:
        return this.entry(input, payload);
      case ValueTag.Array:
        return this.array(input, payload);
      default:
        return readOther(input, payload);
    }
  }

  private array(input: ByteReader, length: number): unknown[] {
    const items: unknown[] = [];
    while (items.length < length) items.push(this.value(input));
    return items;
  }

  private entry(input: ByteReader, index: number): unknown {
    if (index >= this.entries.length) throw new DamagedRecordingError('a value is missing');
    const entry = this.entries[index];
    if (!(entry instanceof Shape)) return entry;
    const record: Record<string, unknown> = {};
    const { keys } = entry;
    for (let at = 0; at < keys.length; at++) record[keys[at]] = this.value(input);
    return record;
  }

  private dictionaryEntry(input: ByteReader): unknown {
    const tag = input.unsigned();
    if (tag === EntryTag.String) return input.string();
    if (tag === EntryTag.Shape) return new Shape(input.list(() => this.name(input)));
    const value = this.value(input.section());
    return tag === EntryTag.Type ? internType(value as Type) : value;
  }
}

function readOther(input: ByteReader, kind: OtherValue): unknown {
  switch (kind) {
    case OtherValue.Undefined:
      return undefined;
    case OtherValue.Null:
      return null;
    case OtherValue.False:
    case OtherValue.True:
      return kind === OtherValue.True;
    case OtherValue.Float32:
      return input.float32();
    case OtherValue.Float64:
      return input.float64();
    case OtherValue.BigInteger:
      return BigInt(input.signed());
    case OtherValue.HugeInteger:
      return BigInt(input.string());
    default:
      throw new DamagedRecordingError(`unknown kind of value ${kind}`);
  }
}
