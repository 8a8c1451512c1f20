/** Disjoint segments in index order, each with a tag: what occupies one register unit. */
import type { Point } from './points.ts';
import type { SlotIndexes } from './slot-indexes.ts';

/** A segment is three numbers of a chunk: start, end, tag. */
const STRIDE = 3;
/** Chunks keep an insertion cheap however long the function is. */
const CHUNK_LIMIT = 128 * STRIDE;

/** It has one cursor, which the seeking methods place and the getters read. */
export class SegmentMap {
  private readonly chunks: number[][] = [];
  /** Counts the changes, for those who keep what they have read. */
  version = 0;
  private chunk = 0;
  private offset = 0;

  constructor(private readonly slots: SlotIndexes) {}

  get isEmpty(): boolean {
    return this.chunks.length === 0;
  }

  get start(): Point {
    return this.chunks[this.chunk][this.offset] as Point;
  }

  get end(): Point {
    return this.chunks[this.chunk][this.offset + 1] as Point;
  }

  get tag(): number {
    return this.chunks[this.chunk][this.offset + 2];
  }

  /** Goes to the first segment that ends after an index, and says whether there is one. */
  seek(index: number): boolean {
    const { chunks } = this;
    const { order } = this.slots;
    let low = 0;
    let high = chunks.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      const chunk = chunks[middle];
      if (order[chunk[chunk.length - 2]] <= index) low = middle + 1;
      else high = middle;
    }
    this.chunk = low;
    this.offset = 0;
    if (low === chunks.length) return false;
    const chunk = chunks[low];
    low = 0;
    high = (chunk.length / STRIDE) | 0;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (order[chunk[middle * STRIDE + 1]] <= index) low = middle + 1;
      else high = middle;
    }
    this.offset = low * STRIDE;
    return true;
  }

  /** Goes to the first segment that overlaps `[from, to)`. */
  first(from: number, to: number): boolean {
    return this.seek(from) && this.slots.order[this.start] < to;
  }

  /** Goes to the last segment that overlaps `[from, to)`. */
  last(from: number, to: number): boolean {
    if (this.seek(to) && this.slots.order[this.start] < to) return true;
    if (this.offset === 0) {
      if (this.chunk === 0) return false;
      this.offset = this.chunks[--this.chunk].length;
    }
    this.offset -= STRIDE;
    return this.slots.order[this.end] > from;
  }

  /** Goes to the next segment, and says whether there is one that starts before `to`. */
  next(to: number): boolean {
    this.offset += STRIDE;
    if (this.offset === this.chunks[this.chunk].length) {
      this.offset = 0;
      if (++this.chunk === this.chunks.length) return false;
    }
    return this.slots.order[this.start] < to;
  }

  /** Adds a segment, unless it overlaps one that is there. */
  add(start: Point, end: Point, tag: number): void {
    const { chunks, slots } = this;
    this.version++;
    if (this.isEmpty) {
      chunks.push([start, end, tag]);
      return;
    }
    if (!this.seek(slots.at(start))) chunks[--this.chunk].push(start, end, tag);
    else if (slots.at(this.start) < slots.at(end)) return;
    else chunks[this.chunk].splice(this.offset, 0, start, end, tag);
    const chunk = chunks[this.chunk];
    if (chunk.length > CHUNK_LIMIT) chunks.splice(this.chunk + 1, 0, chunk.splice(CHUNK_LIMIT / 2));
  }

  /** Removes the segment with this start and tag, if there is one. */
  delete(start: Point, tag: number): void {
    if (!this.seek(this.slots.at(start)) || this.start !== start || this.tag !== tag) return;
    this.version++;
    const chunk = this.chunks[this.chunk];
    chunk.splice(this.offset, STRIDE);
    if (chunk.length === 0) this.chunks.splice(this.chunk, 1);
  }
}
