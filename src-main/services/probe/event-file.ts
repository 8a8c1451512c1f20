/**
 * Reads a file of the probe's events while it grows. It is a run of batches, and each begins with two
 * cells: the id of the function whose events it has, and the count of its other cells.
 *
 * A pipe would stall LLVM whenever a large function is being recorded, and LLVM may come back to
 * every function after a pass over the module. So events wait in a scratch file, and a reader keeps
 * only where each function's batches are until that function is finished.
 */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { FunctionEvent, ModuleEvent } from '../../../src-core/sources/probe/events.ts';
import { ProbedModule } from '../../../src-core/sources/probe/module.ts';
import { CELL_BYTES, Decoder } from './decoder.ts';

/** These stand in place of a function's id. */
const [MODULE, WORDS] = [0, -1];

interface Batch {
  readonly start: number;
  readonly cells: number;
}

export class EventFile {
  readonly module = new ProbedModule();
  /** How much of the file has been passed, in whole batches. */
  offset = 0;
  private readonly descriptor: number;
  private readonly batches = new Map<number, Batch[]>();
  private readonly decoder = new Decoder();

  constructor(path: string) {
    this.descriptor = openSync(path, 'r');
  }

  /** Takes the batches that have been added. One that was cut short by a crash is never taken. */
  catchUp(): void {
    const { size } = fstatSync(this.descriptor);
    const header = new Int32Array(2);
    while (this.offset + header.byteLength <= size) {
      readSync(this.descriptor, header, 0, header.byteLength, this.offset);
      const [owner, cells] = header;
      const start = this.offset + header.byteLength;
      if (start + cells * CELL_BYTES > size) return;
      this.take(owner, { start, cells });
      this.offset = start + cells * CELL_BYTES;
    }
  }

  has(id: number): boolean {
    return this.batches.has(id);
  }

  /** The size of what `eventsOf` would give. */
  bytesOf(id: number): number {
    return CELL_BYTES * (this.batches.get(id) ?? []).reduce((sum, { cells }) => sum + cells, 0);
  }

  /**
   * Gives each event once. It goes a batch at a time, so that most events are garbage before the
   * collector has to move them.
   */
  *eventsOf(id: number): Generator<FunctionEvent[]> {
    for (const batch of this.batches.get(id)?.splice(0) ?? [])
      yield this.decoder.decode(this.load(batch));
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private take(owner: number, batch: Batch): void {
    if (owner === WORDS) this.decoder.define(this.load(batch));
    else if (owner === MODULE) {
      for (const event of this.decoder.decode<ModuleEvent>(this.load(batch)))
        this.module.take(event);
    } else if (!this.batches.get(owner)?.push(batch)) this.batches.set(owner, [batch]);
  }

  private load({ start, cells }: Batch): number {
    readSync(this.descriptor, this.decoder.room(cells), 0, cells * CELL_BYTES, start);
    return cells;
  }
}
