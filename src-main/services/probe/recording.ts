/**
 * Makes timelines of the probe's events while LLVM is still running. Each thread reads the same
 * files, lists the functions in the order that LLVM left them, and claims its next from a shared
 * counter. Where a pass over the module comes late, as AArch64's outliner does, no function is finished
 * until nearly the end. A thread then gets a head start on a few, and holds them until they are.
 */
import { availableParallelism } from 'node:os';
import { setImmediate as nextTurn, setTimeout as pause } from 'node:timers/promises';
import { findSemantics } from '../../../src-core/isa/registry.ts';
import { countSpills } from '../../../src-core/mir/spills.ts';
import { ProbedFunction, Reader } from '../../../src-core/sources/probe/function.ts';
import { packFunction, spillColumns, type PackedFunction } from '../../store/packing.ts';
import { runJob } from '../../workers/run-job.ts';
import type { JobContext } from '../job.ts';
import { EventFile } from './event-file.ts';

export interface EventPaths {
  /** It is whole before the other begins. */
  readonly optimiser?: string;
  readonly generator: string;
  readonly onlyFunction?: string;
}

export interface Share extends EventPaths {
  /** The number of functions that have been claimed, whether the probe has ended, and `spareCore`. */
  readonly counters: Int32Array;
}

export interface RecordedFunction extends Omit<PackedFunction, 'module' | 'position'> {
  /** It has got as far as machine code. */
  readonly isMachine: boolean;
  /** The pass that its events end in the middle of. */
  readonly running: string | undefined;
}

/** A function whose first events have been read, and their size. */
interface Begun {
  readonly name: string;
  readonly fn: ProbedFunction;
  readonly bytes: number;
}

const [CLAIMED, HAS_ENDED, HAS_SPARE_CORE] = [0, 1, 2];
/** Of events, for each thread. The functions that it holds take several times as much memory. */
const HEAD_START_BYTES = 20_000_000;
const POLL_MS = 5;
/** Each thread reads the module and warms up anew, which a smaller module does not repay. */
const CHARACTERS_PER_THREAD = 2_500_000;
/** From here on the calling thread records nothing: a worker has more room for short-lived objects. */
const WORTH_A_WORKER = 300_000;
/** In bytes of events. A thread records about this much in the time that another takes to warm up. */
const WORTH_CATCHING_UP = 120_000_000;
const MOST_THREADS = 4;

export class Recording {
  readonly optimiser: EventFile | undefined;
  readonly generator: EventFile;
  readonly functions: RecordedFunction[] = [];
  private readonly readers: readonly (readonly [EventFile, Reader])[];
  private readonly share: Share;
  private names: string[] = [];
  private isListed = false;
  private onFreeCore: (() => void) | undefined;

  constructor(paths: EventPaths | Share) {
    this.share = { counters: new Int32Array(new SharedArrayBuffer(12)), ...paths };
    this.optimiser = paths.optimiser === undefined ? undefined : new EventFile(paths.optimiser);
    this.generator = new EventFile(paths.generator);
    const files = [...(this.optimiser ? [this.optimiser] : []), this.generator];
    this.readers = files.map((file) => [file, new Reader(file.module, findSemantics)]);
    this.optimiser?.catchUp();
  }

  /** Says that the probe will write no more. */
  end(): void {
    Atomics.store(this.share.counters, HAS_ENDED, 1);
    this.onFreeCore?.();
  }

  /** Says that the user's command has ended. */
  spareCore(): void {
    Atomics.store(this.share.counters, HAS_SPARE_CORE, 1);
    this.onFreeCore?.();
  }

  /** The functions that `recordAll` gives. Call `end` first. */
  allNames(): readonly string[] {
    this.list();
    return this.names;
  }

  close(): void {
    for (const [file] of this.readers) file.close();
  }

  /** Fills `functions`. `onModule` is called once LLVM has read its input. */
  async recordAll(context: JobContext, onModule: () => void): Promise<void> {
    while (this.generator.module.text === undefined && this.list()) await this.wait(context);
    const { text, functions } = this.generator.module;
    if (text !== undefined) onModule();
    const deliver = (fn: RecordedFunction): void => {
      this.functions.push(fn);
      this.list();
      const total = Math.max(functions.length - 1, this.names.length);
      context.progress({ stage: "Recording LLVM's decisions", done: this.functions.length, total });
    };
    const aborter = new AbortController();
    const signal = AbortSignal.any([context.signal, aborter.signal]);
    const helpers: Promise<void>[] = [];
    const addHelper = (): void => {
      const helper = runJob<'probe-share', RecordedFunction>('probe-share', this.share, {
        signal,
        onProgress: ({ detail }) => detail && deliver(detail),
      });
      helper.catch(() => undefined);
      helpers.push(helper);
    };
    const most = this.workerCount();
    // The probe needs a core. One more thread is started only if the others fall far behind it.
    while (helpers.length < Math.min(most, Math.max(1, availableParallelism() - 1))) addHelper();
    this.onFreeCore = (): void => {
      if (helpers.length < most && this.backlog() > WORTH_CATCHING_UP) addHelper();
    };
    try {
      if (most === 0) await this.recordShare(deliver, context);
      for (let count = 0; count < helpers.length;) {
        count = helpers.length;
        await Promise.all(helpers);
      }
      this.list();
    } finally {
      this.onFreeCore = undefined;
      aborter.abort();
      await Promise.allSettled(helpers);
    }
  }

  async recordShare(
    deliver: (fn: RecordedFunction) => void,
    context: JobContext<never>,
  ): Promise<void> {
    // After a pass over the module, no function is finished for a long time. Use it to read the IR.
    this.list();
    for (const [, reader] of this.readers) void reader.patterns;
    const { counters } = this.share;
    const begun: Begun[] = [];
    let place = Atomics.add(counters, CLAIMED, 1);
    while (this.list() || place < this.names.length || begun.length > 0) {
      const name = this.names.at(place);
      if (begun.length > 0 && this.isComplete(begun[0].name)) {
        deliver(this.record(begun.splice(0, 1)[0]));
      } else if (name !== undefined && (this.isComplete(name) || this.mayBegin(name, begun))) {
        begun.push(this.begin(name));
        if (this.isComplete(name)) deliver(this.record(begun.splice(-1)[0]));
        place = Atomics.add(counters, CLAIMED, 1);
      } else await this.wait(context);
      await nextTurn();
    }
  }

  private isComplete(name: string): boolean {
    return this.isListed || this.generator.module.isFinished(name);
  }

  /** While the user's command runs too, a head start would only hold up the probe. */
  private mayBegin(name: string, begun: readonly Begun[]): boolean {
    if (Atomics.load(this.share.counters, HAS_SPARE_CORE) === 0) return false;
    return begun.reduce((sum, { bytes }) => sum + bytes, this.bytesOf(name)) <= HEAD_START_BYTES;
  }

  /** The size of the events that wait for a thread. */
  private backlog(): number {
    this.list();
    const waiting = this.names.slice(Atomics.load(this.share.counters, CLAIMED));
    return waiting.reduce((sum, name) => sum + this.bytesOf(name), 0);
  }

  private bytesOf(name: string): number {
    return this.readers.reduce((sum, [file]) => sum + file.bytesOf(file.module.idOf(name) ?? 0), 0);
  }

  private workerCount(): number {
    const size = (this.generator.module.text?.length ?? 0) + (this.optimiser?.offset ?? 0) / 10;
    if (size < WORTH_A_WORKER || this.share.onlyFunction !== undefined) return 0;
    const worthwhile = 1 + Math.floor(size / CHARACTERS_PER_THREAD);
    return Math.min(availableParallelism(), worthwhile, MOST_THREADS);
  }

  private async wait({ signal }: JobContext<never>): Promise<void> {
    await pause(POLL_MS, undefined, { signal });
  }

  /** Brings `names` up to date, and says whether more may come. The unfinished come last. */
  private list(): boolean {
    if (this.isListed) return false;
    this.isListed = Atomics.load(this.share.counters, HAS_ENDED) !== 0;
    this.generator.catchUp();
    const { left, functions } = this.generator.module;
    for (const id of left.slice(this.names.length)) this.names.push(functions[id]);
    if (!this.isListed) return true;
    const { onlyFunction } = this.share;
    const others = this.readers
      .flatMap(([file]) => file.module.functions.filter((_, id) => file.has(id)))
      .filter((name) => name === (onlyFunction ?? name) || name.startsWith('OUTLINED_FUNCTION_'));
    this.names = [...new Set([...this.names, ...others])];
    return false;
  }

  /** Reads the events that there are so far. */
  private begin(name: string): Begun {
    const fn = new ProbedFunction(name);
    const bytes = this.bytesOf(name);
    for (const [file, reader] of this.readers) {
      const id = file.module.idOf(name);
      if (id === undefined) continue;
      if (file === this.optimiser) fn.read(file.eventsOf(id), reader);
      else fn.readSome(file.eventsOf(id), reader);
    }
    return { name, fn, bytes };
  }

  private record({ name, fn }: Begun): RecordedFunction {
    const [file, reader] = this.readers[this.readers.length - 1];
    const id = file.module.idOf(name);
    if (id !== undefined) fn.read(file.eventsOf(id), reader);
    const { state, running, subtarget: target, unreadable } = fn;
    const isMachine = state.has('machine');
    const error =
      unreadable === undefined ? undefined : { message: `its IR cannot be read: ${unreadable}` };
    const counts = spillColumns(state.has('no-vregs') ? countSpills(state) : undefined);
    const packed = packFunction({
      module: 0,
      position: 0,
      name,
      target,
      error,
      ...counts,
      recording: fn.finish(),
    });
    return { ...packed, isMachine, running };
  }
}

/** The job of a helping thread. It sends each function as the detail of its progress. */
export async function recordShare(
  share: Share,
  context: JobContext<RecordedFunction>,
): Promise<void> {
  const recording = new Recording(share);
  try {
    await recording.recordShare(
      (detail) => context.progress({ stage: 'Recording', done: 0, detail }),
      context,
    );
  } finally {
    recording.close();
  }
}
