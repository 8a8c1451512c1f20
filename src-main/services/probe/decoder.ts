/**
 * Decodes a batch of the probe's events. It is made of cells of 32 bits, in the host's byte order.
 * A value begins with one cell, whose lowest three bits are a `Tag` and whose others are its payload.
 * A module has millions of events, and JSON would take several times as long to write and to read.
 */

enum Tag {
  /** The payload is the integer, with its sign. */
  Integer,
  /** The payload is a place among the words that the stream has defined. */
  Word,
  /** The payload is the count of the values that follow. */
  List,
  /** The payload is the count of the bytes of UTF-8 that follow. They are padded to whole cells. */
  Text,
  /** A double follows. */
  Double,
}

const TAG_BITS = 3;
const TAG_MASK = 2 ** TAG_BITS - 1;
export const CELL_BYTES = 4;

const NOTHING: readonly unknown[] = [];
const DOUBLE = new Float64Array(1);
const HALVES = new Int32Array(DOUBLE.buffer);

export class Decoder {
  private readonly words: string[] = [];
  private cells = new Int32Array(1 << 16);
  private bytes = Buffer.from(this.cells.buffer);
  private at = 0;

  /** Where to put the next batch. */
  room(cells: number): Buffer {
    if (cells > this.cells.length) {
      this.cells = new Int32Array(cells);
      this.bytes = Buffer.from(this.cells.buffer);
    }
    return this.bytes;
  }

  /** The lists in a batch of this many cells. */
  decode<Item>(cells: number): Item[] {
    const items: Item[] = [];
    for (this.at = 0; this.at < cells;)
      items.push(this.list(this.cells[this.at++] >>> TAG_BITS) as Item);
    return items;
  }

  /** Takes a batch that defines words. V8 compares the name of a property by its address alone. */
  define(cells: number): void {
    for (const [word] of this.decode<[string]>(cells))
      this.words.push(Object.keys({ [word]: true })[0]);
  }

  private list(length: number): unknown[] {
    const { cells } = this;
    const items = new Array<unknown>(length);
    for (let index = 0; index < length; index++) {
      const cell = cells[this.at++];
      items[index] = (cell & TAG_MASK) === Tag.Integer ? cell >> TAG_BITS : this.other(cell);
    }
    return items;
  }

  private other(cell: number): unknown {
    const payload = cell >>> TAG_BITS;
    switch (cell & TAG_MASK) {
      case Tag.Word:
        return this.words[payload];
      case Tag.List:
        return payload === 0 ? NOTHING : this.list(payload);
      case Tag.Text: {
        const start = this.at * CELL_BYTES;
        this.at += (payload + CELL_BYTES - 1) >>> 2;
        return payload === 0 ? '' : this.bytes.toString('utf8', start, start + payload);
      }
      default:
        HALVES[0] = this.cells[this.at++];
        HALVES[1] = this.cells[this.at++];
        // V8 keeps an integer of 32 bits without a box, but only if it is told that it is one.
        return (DOUBLE[0] | 0) === DOUBLE[0] ? DOUBLE[0] | 0 : DOUBLE[0];
    }
  }
}
