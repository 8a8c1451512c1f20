/**
 * Shares a module's functions among threads. A thread claims a function by setting its flag in shared
 * memory, so no thread waits for another.
 *
 * Helping threads take the largest functions first, so that none is left with a long one at the end.
 * The calling thread does likewise, unless somebody is watching. It then starts from the smallest,
 * which keeps it free to take up a function that is asked for, and to deliver the helpers' work.
 */
import { availableParallelism } from 'node:os';
import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises';
import type { RunSettings } from '../../../src-core/backend/compile/pass-context.ts';
import { producesAssembly } from '../../../src-core/backend/compile/schedule.ts';
import { readUnit, type Unit } from '../../../src-core/mir/unit.ts';
import { preloadJob, runJob, WorkerCrashError } from '../../workers/run-job.ts';
import { loadExtensions } from '../extensions.ts';
import type { JobContext, Progress } from '../job.ts';
import { compileOne, crashOutcome, type Outcome, type Work } from './one-function.ts';

/** Each thread reads the module and warms up anew, which less input than this does not repay. */
const CHARACTERS_PER_THREAD = 400_000;
const MOST_THREADS = 8;
/** About how long a window takes to show its first function, with the machine to itself. */
const SHOWING_MS = 500;

export interface Share extends Work {
  /** The functions' positions, largest first. */
  readonly queue: readonly number[];
  /** By position, 1 once a thread has claimed the function. */
  readonly claimed: Int32Array;
  /** Its one element is the position of the function to take next, whenever that is unclaimed. */
  readonly wanted?: Int32Array;
}

export interface Plan extends Work, Pick<Share, 'wanted'> {
  readonly unit: Unit;
  readonly settings: RunSettings;
  readonly jobs?: number;
  readonly pluginFiles: readonly string[];
  /** What the front end has to tell the user. */
  readonly warning?: string;
}

/** Has a helper load the compiler while this thread reads the module, if the module is large. */
export function prepareHelper(input: Pick<Plan, 'source' | 'options' | 'jobs'>): void {
  if (input.source.text.length >= 2 * CHARACTERS_PER_THREAD && mostThreads(input) > 1)
    preloadJob('compile-share');
}

/** `deliver` gets each function's outcome once, as soon as there is one. */
export async function compileAll(plan: Plan, deliver: (outcome: Outcome) => void): Promise<void> {
  const { unit, settings, source, options, module, wanted } = plan;
  const weightOf = (position: number): number => unit.functions[position].weight;
  const queue = [...unit.functions.keys()].sort((one, other) => weightOf(other) - weightOf(one));
  const claimed = new Int32Array(new SharedArrayBuffer(4 * queue.length));
  const share = { source, options, module, queue, claimed, wanted };
  const inbox = new Inbox(queue, deliver);
  let helpers: Helpers | undefined;
  const startHelpers = (): Helpers =>
    (helpers ??= new Helpers(share, threadCount(plan) - 1, inbox));
  try {
    // The function that somebody is waiting for gets the machine to itself.
    if (!wanted) startHelpers();
    for (const position of claims(share, wanted ? [...queue].reverse() : queue)) {
      inbox.put(compileOne(unit, position, share, settings));
      await (helpers ? nextTurn() : delay(SHOWING_MS));
      startHelpers().throwIfFailed();
    }
    if (!helpers) return;
    await Promise.race([inbox.complete, helpers.ended]);
    helpers.throwIfFailed();
    for (const lost of inbox.missing) inbox.put(crashOutcome(unit, lost, share, helpers.crash));
    // A helper that ends by itself stays warm for the next compile, where a stopped one does not.
    if (wanted) await helpers.ended;
  } finally {
    helpers?.stop();
  }
}

/** The job of a helping thread. It sends each outcome as the detail of its progress. */
export async function compileShare(share: Share, context: JobContext<Outcome>): Promise<void> {
  const { source, options, module } = share;
  const extensions = await loadExtensions(options);
  const settings = { options, extensions, record: module !== undefined };
  const unit = readUnit(source);
  for (const position of claims(share, share.queue)) {
    const detail = compileOne(unit, position, share, settings);
    context.progress({ stage: 'Compiling', done: position, detail });
  }
}

/** The positions that this thread wins, each claimed only when the thread is ready for it. */
function* claims({ claimed, wanted }: Share, order: readonly number[]): Generator<number> {
  const claim = (position: number): boolean => Atomics.exchange(claimed, position, 1) === 0;
  for (const position of order) {
    for (let urgent; wanted && claim((urgent = Atomics.load(wanted, 0)));) yield urgent;
    if (claim(position)) yield position;
  }
}

function threadCount(plan: Plan): number {
  return Math.max(1, Math.min(mostThreads(plan), plan.unit.functions.length));
}

function mostThreads({ source, options, jobs }: Pick<Plan, 'source' | 'options' | 'jobs'>): number {
  if (!producesAssembly(options)) return 1;
  const worthwhile = Math.floor(source.text.length / CHARACTERS_PER_THREAD);
  return jobs ?? Math.min(availableParallelism(), worthwhile, MOST_THREADS);
}

/** Hands outcomes on, and knows which are still to come. */
class Inbox {
  readonly complete: Promise<void>;
  readonly missing: Set<number>;
  private onComplete?: () => void;

  constructor(
    positions: readonly number[],
    private readonly deliver: (outcome: Outcome) => void,
  ) {
    this.missing = new Set(positions);
    this.complete = new Promise((resolve) => (this.onComplete = resolve));
  }

  put(outcome: Outcome): void {
    this.missing.delete(outcome.position);
    this.deliver(outcome);
    if (this.missing.size === 0) this.onComplete?.();
  }
}

/** The other threads. One that crashes costs only the function that it was compiling. */
class Helpers {
  readonly ended: Promise<unknown>;
  crash = '';
  private readonly aborter = new AbortController();
  private failure: Error | undefined;

  constructor(share: Share, count: number, inbox: Inbox) {
    const { signal } = this.aborter;
    const onProgress = ({ detail }: Progress<Outcome>): void => {
      if (detail && !signal.aborted) inbox.put(detail);
    };
    const start = (): Promise<void> =>
      runJob('compile-share', share, { signal, onProgress }).catch((error: Error) => {
        if (error instanceof WorkerCrashError) this.crash = error.message;
        else this.failure ??= error;
      });
    this.ended = Promise.all(Array.from({ length: count }, start));
  }

  throwIfFailed(): void {
    if (this.failure) throw this.failure;
  }

  stop(): void {
    this.aborter.abort();
  }
}
