/**
 * The memory of a reference run. What the caller or a callee left in it is not decided until the
 * function loads it, since only the load tells whether a pointer or a small number would suit.
 */
import type { Func } from '../../../model/func.ts';
import type { Type } from '../../../model/type.ts';
import type { Program } from '../program.ts';
import { mix, seededByte } from '../seeded.ts';
import { UNDEFINED_BYTE, UNWRITTEN_BYTE, type Cell, type MemoryObject } from '../values.ts';
import type { Span } from './behaviour.ts';
import { Purpose, type Chooser } from './chooser.ts';
import { Pages } from './pages.ts';
import type { Promises } from './promises.ts';

/** Whoever wrote some bytes that are yet to be decided: the caller, or one callee. */
export class Writer {
  readonly bytes = new Pages<number>();
  /** Of a callee, the bytes that were read. */
  readonly writes: Span[] = [];

  constructor(readonly number: number) {}
}

/** A byte that nobody has looked at yet. It keeps its first address when it is copied. */
class Unread {
  constructor(
    readonly writer: Writer,
    readonly object: MemoryObject,
    readonly address: number,
  ) {}
}

export type LazyCell = Cell | Unread;

export class LazyMemory {
  readonly caller = new Writer(0);
  /** The last callee that could have filled in each stack object. */
  readonly fillers = new Map<MemoryObject, Writer>();
  /** What padding and new variables hold. */
  private readonly blank: number;
  private readonly cells = new Pages<LazyCell>();

  constructor(
    private readonly program: Program,
    private readonly fn: Func,
    private readonly chooser: Chooser,
    private readonly seed: number,
  ) {
    this.blank = program.foreign && !fn.has('machine') ? UNWRITTEN_BYTE : UNDEFINED_BYTE;
  }

  /** All that has been written or decided. */
  get contents(): [number, Cell][] {
    return this.cells
      .entries()
      .filter((entry): entry is [number, Cell] => !(entry[1] instanceof Unread));
  }

  /** The bytes as they are, deciding none. */
  peek(object: MemoryObject, address: number, size: number): LazyCell[] {
    const contents =
      object.kind === 'global' ? this.program.contentsOf(object, this.fn) : undefined;
    const writer = object.kind === 'stack' ? this.fillers.get(object) : this.caller;
    const cells = new Array<LazyCell>(size);
    for (let index = 0; index < size; index++) {
      const at = address + index;
      const cell = this.cells.get(at) ?? (contents && this.initial(contents[at - object.address]));
      cells[index] = cell ?? (writer ? this.unread(writer, object, at) : this.blank);
    }
    return cells;
  }

  /** The bytes of a value, deciding those that are still open. */
  load(object: MemoryObject, address: number, type: Type, promises: Promises): Cell[] {
    const cells = this.peek(object, address, this.program.layout.storeSizeOf(type));
    const lowest = this.chooser.hasPoison ? UNDEFINED_BYTE : 0;
    let chosen: readonly Cell[] | undefined;
    for (let index = 0; index < cells.length; index++) {
      const cell = cells[index];
      if (typeof cell === 'number' || !(cell instanceof Unread)) continue;
      let byte = cell.writer.bytes.get(cell.address);
      if (byte === undefined) {
        chosen ??= this.choose(cell, type, promises);
        byte = this.decide(cell, Math.max(lowest, chosen[index] as number));
      }
      this.cells.set(address + index, (cells[index] = byte));
    }
    return cells as Cell[];
  }

  /** Bytes whose type is not known, deciding those that are still open. */
  decided(cells: readonly LazyCell[]): Cell[] {
    return cells.map((cell) => {
      if (!(cell instanceof Unread)) return cell;
      const { writer, address } = cell;
      return writer.bytes.get(address) ?? this.decide(cell, seededByte(this.seed, address));
    });
  }

  store(address: number, cells: readonly LazyCell[]): void {
    for (let index = 0; index < cells.length; index++)
      this.cells.set(address + index, cells[index]);
  }

  /** Lets a callee have written some bytes. */
  reopen(writer: Writer, object: MemoryObject, address: number, size: number): void {
    for (let at = address; at < address + size; at++) {
      this.cells.set(at, new Unread(writer, object, at));
    }
  }

  discard(object: MemoryObject): void {
    this.cells.clear(object.address, object.address + object.size);
    this.fillers.delete(object);
  }

  /** Once the run is over. A callee's bytes that were never read are never written in a replay. */
  settle(cells: readonly LazyCell[]): Cell[] {
    return cells.map((cell) => {
      if (!(cell instanceof Unread)) return cell;
      const unseen =
        cell.writer === this.caller ? seededByte(this.seed, cell.address) : UNDEFINED_BYTE;
      return cell.writer.bytes.get(cell.address) ?? unseen;
    });
  }

  private initial(cell: Cell = UNDEFINED_BYTE): Cell {
    return cell === UNDEFINED_BYTE ? this.blank : cell;
  }

  private decide({ writer, object, address }: Unread, byte: number): number {
    writer.bytes.set(address, byte);
    if (writer !== this.caller) writer.writes.push({ object, address, cells: [byte] });
    return byte;
  }

  private unread(writer: Writer, object: MemoryObject, address: number): LazyCell {
    return writer.bytes.get(address) ?? new Unread(writer, object, address);
  }

  private choose({ writer, address }: Unread, type: Type, promises: Promises): Cell[] {
    const value = this.chooser.choose(
      Purpose.Memory,
      mix(writer.number, address),
      type,
      promises,
      address,
    );
    return this.program.codec.encode(value, type);
  }
}
