/** Growable byte streams of variable-length integers. */

export class DamagedRecordingError extends Error {
  override readonly name: string = 'DamagedRecordingError';
}

const LONGEST_NUMBER = 10;
const LONGEST_CODE_UNIT = 3;

const FLOAT_BYTES = new Uint8Array(8);
const FLOAT_VIEW = new DataView(FLOAT_BYTES.buffer);

export class ByteWriter {
  length = 0;
  private bytes: Uint8Array;

  constructor(capacity = 64) {
    this.bytes = new Uint8Array(capacity);
  }

  /** Any integer from 0 to 2^53. */
  unsigned(value: number): void {
    const { bytes, length } = this;
    if (value < 128 && length < bytes.length) {
      bytes[length] = value;
      this.length = length + 1;
    } else this.longNumber(value);
  }

  signed(value: number): void {
    this.unsigned(zigzag(value));
  }

  float32(value: number): void {
    FLOAT_VIEW.setFloat32(0, value, true);
    this.floatBytes(4);
  }

  float64(value: number): void {
    FLOAT_VIEW.setFloat64(0, value, true);
    this.floatBytes(8);
  }

  /** Code units one by one, so that any string comes back as it was. */
  string(text: string): void {
    this.unsigned(text.length);
    this.reserve(LONGEST_CODE_UNIT * text.length);
    const { bytes } = this;
    let at = this.length;
    for (let index = 0; index < text.length; index++) {
      let rest = text.charCodeAt(index);
      for (; rest > 127; rest >>>= 7) bytes[at++] = rest | 128;
      bytes[at++] = rest;
    }
    this.length = at;
  }

  /** Takes the end of another stream away from it, from `start` on, and writes that as a section. */
  moveSection(other: ByteWriter, start: number): void {
    this.unsigned(other.length - start);
    this.reserve(other.length - start);
    for (let at = start; at < other.length; at++) this.bytes[this.length++] = other.bytes[at];
    other.length = start;
  }

  /** The streams one after another, each preceded by its length. */
  static joinSections(streams: readonly ByteWriter[]): Uint8Array {
    const lengths = streams.map(({ length }) => {
      const header = new ByteWriter();
      header.unsigned(length);
      return header;
    });
    const parts = streams.flatMap((stream, at) => [lengths[at], stream]);
    const joined = new Uint8Array(parts.reduce((total, { length }) => total + length, 0));
    let at = 0;
    for (const { bytes, length } of parts) {
      joined.set(bytes.subarray(0, length), at);
      at += length;
    }
    return joined;
  }

  private longNumber(value: number): void {
    this.reserve(LONGEST_NUMBER);
    const { bytes } = this;
    let at = this.length;
    let rest = value;
    for (; rest > 0x7fff_ffff; rest = Math.floor(rest / 128)) bytes[at++] = (rest % 128) | 128;
    let low = rest | 0;
    for (; low > 127; low >>= 7) bytes[at++] = low | 128;
    bytes[at] = low;
    this.length = at + 1;
  }

  private floatBytes(count: number): void {
    this.reserve(count);
    for (let at = 0; at < count; at++) this.bytes[this.length++] = FLOAT_BYTES[at];
  }

  private reserve(count: number): void {
    if (this.length + count > this.bytes.length) this.grow(count);
  }

  private grow(count: number): void {
    const grown = new Uint8Array(2 * (this.length + count));
    grown.set(this.bytes);
    this.bytes = grown;
  }
}

/** Folds the negative numbers in among the positive ones, so that all small numbers are short. */
export function zigzag(value: number): number {
  return value < 0 ? -2 * value - 1 : 2 * value;
}

export function unzigzag(value: number): number {
  return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
}

export class ByteReader {
  offset = 0;
  private readonly view: DataView;

  constructor(private readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  get atEnd(): boolean {
    return this.offset >= this.bytes.length;
  }

  unsigned(): number {
    // Most numbers are one byte. Past the end there is none, and the comparison is false.
    const first = this.bytes[this.offset];
    if (first < 128) {
      this.offset++;
      return first;
    }
    let byte = this.bytes[this.advance(1)];
    let value = byte & 127;
    for (let scale = 128; byte > 127; scale *= 128) {
      byte = this.bytes[this.advance(1)];
      value += (byte & 127) * scale;
    }
    return value;
  }

  signed(): number {
    return unzigzag(this.unsigned());
  }

  float32(): number {
    return this.view.getFloat32(this.advance(4), true);
  }

  float64(): number {
    return this.view.getFloat64(this.advance(8), true);
  }

  string(): string {
    let text = '';
    for (let left = this.unsigned(); left > 0; left--) text += String.fromCharCode(this.unsigned());
    return text;
  }

  section(): ByteReader {
    const length = this.unsigned();
    const start = this.advance(length);
    return new ByteReader(this.bytes.subarray(start, start + length));
  }

  /** A count, then that many items. */
  list<Item>(readItem: () => Item): Item[] {
    const items: Item[] = [];
    for (let left = this.unsigned(); left > 0; left--) items.push(readItem());
    return items;
  }

  private advance(count: number): number {
    const start = this.offset;
    this.offset += count;
    if (!(this.offset <= this.bytes.length)) throw new DamagedRecordingError('the data ends early');
    return start;
  }
}
