/**
 * Shares the functions of a session among threads, with the answer that one thread would give.
 *
 * Each thread claims the next function from a shared counter. A broken function, or an error,
 * lowers a shared limit: work on later functions is dropped, while the earlier ones are finished,
 * since one of them may be broken too. The outcomes are then read in order, up to that limit.
 */
import { availableParallelism } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { SearchProgress } from '../../../src-core/check/bisect/investigation.ts';
import type { FunctionEntry } from '../../../src-core/session/contents.ts';
import type { BisectRequest, BisectResult } from '../../../src-core/session/reports/bisect.ts';
import { withSession, type Session } from '../../store/session.ts';
import { errorFromData, errorToData, type ErrorData } from '../../workers/messages.ts';
import { runJob } from '../../workers/run-job.ts';
import { CancelledError, type JobContext, type Progress } from '../job.ts';
import { bisectEntry, builtInMethod, notJudged, type Method } from './one-function.ts';
import { Suspects } from './suspects.ts';

/** Each thread reads the module and warms up anew, which fewer functions than this do not repay. */
const FUNCTIONS_PER_THREAD = 8;
/** The places in `Share.counters`. */
const NEXT = 0;
const LIMIT = 1;

export interface Share {
  readonly session: string;
  /** A helper that finds another recording at that path leaves the work to the others. */
  readonly fingerprint: string;
  readonly request: BisectRequest;
  readonly entries: readonly FunctionEntry[];
  /** The position of the next function to claim, and of the last one whose outcome matters. */
  readonly counters: Int32Array;
}

type Outcome = { readonly position: number } & (
  { readonly result: BisectResult } | { readonly error: ErrorData }
);

export interface Plan {
  readonly entries: readonly FunctionEntry[];
  readonly method: Method;
  /** Set when other threads can make the same method from it. A user's command runs alone. */
  readonly shared?: BisectRequest;
}

export type Reporter = (position: number, progress: SearchProgress) => void;

/** The result for each function in order, up to the first that is broken. */
export async function bisectAll(
  session: Session,
  plan: Plan,
  report: Reporter,
  signal: AbortSignal,
): Promise<BisectResult[]> {
  const { entries, method, shared = {} } = plan;
  const counters = new Int32Array(new SharedArrayBuffer(8));
  counters[LIMIT] = entries.length - 1;
  const share = {
    session: session.path,
    fingerprint: session.fingerprint(),
    request: shared,
    entries,
    counters,
  };
  const inbox = new Inbox(share);
  const finished = new AbortController();
  const controls = {
    signal: AbortSignal.any([signal, finished.signal]),
    onProgress: ({ detail }: Progress<Outcome>): void => detail && inbox.put(detail),
  };
  let loss = '';
  const helpers = Array.from({ length: threadCount(plan) - 1 }, () =>
    runJob('bisect-share', share, controls).catch((error: Error) => (loss = error.message)),
  );
  try {
    await takeShare(session, share, method, report, (outcome) => inbox.put(outcome));
    await Promise.race([inbox.complete, Promise.all(helpers)]);
    if (signal.aborted) throw new CancelledError();
    return inbox.results(loss);
  } finally {
    finished.abort();
  }
}

/** The job of a helping thread. It sends each outcome as the detail of its progress. */
export function bisectShare(share: Share, context: JobContext<Outcome>): Promise<void> {
  const send = (detail: Outcome): void =>
    context.progress({ stage: 'Bisecting', done: detail.position, detail });
  return withSession(share.session, async (session) => {
    if (session.fingerprint() !== share.fingerprint) return;
    const method = builtInMethod(session, share.request, context.signal);
    await takeShare(session, share, method, () => undefined, send);
  });
}

function threadCount({ entries, shared }: Plan): number {
  if (!shared) return 1;
  const worthwhile = Math.floor(entries.length / FUNCTIONS_PER_THREAD);
  const wanted = shared.jobs ?? Math.min(availableParallelism(), worthwhile);
  return Math.max(1, Math.min(wanted, entries.length));
}

async function takeShare(
  session: Session,
  { entries, counters }: Share,
  method: Method,
  report: Reporter,
  deliver: (outcome: Outcome) => void,
): Promise<void> {
  const suspects = new Suspects(session);
  const matters = (position: number): boolean => position <= Atomics.load(counters, LIMIT);
  for (let position: number; matters((position = Atomics.add(counters, NEXT, 1)));) {
    const onProgress = (progress: SearchProgress): void => {
      if (!matters(position)) throw new CancelledError();
      report(position, progress);
    };
    const outcome: Outcome = await bisectEntry(
      suspects,
      entries[position],
      method,
      onProgress,
    ).then(
      (result) => ({ position, result }),
      (error: unknown) => ({ position, error: errorToData(error) }),
    );
    if ('error' in outcome || outcome.result.verdict === 'broken') lowerLimit(counters, position);
    deliver(outcome);
    await nextTurn();
  }
}

function lowerLimit(counters: Int32Array, position: number): void {
  let limit = Atomics.load(counters, LIMIT);
  while (position < limit) limit = Atomics.compareExchange(counters, LIMIT, limit, position);
}

/** Takes outcomes in any order, until it has all that matter. */
class Inbox {
  readonly complete: Promise<void>;
  private readonly outcomes = new Map<number, Outcome>();
  private firstMissing = 0;
  private onComplete?: () => void;

  constructor(private readonly share: Share) {
    this.complete = new Promise((resolve) => (this.onComplete = resolve));
  }

  put(outcome: Outcome): void {
    this.outcomes.set(outcome.position, outcome);
    while (this.outcomes.has(this.firstMissing)) this.firstMissing++;
    if (this.firstMissing > this.limit) this.onComplete?.();
  }

  /** A thread that crashed costs only the function that it had. `loss` says what became of it. */
  results(loss: string): BisectResult[] {
    return this.share.entries.slice(0, this.limit + 1).map((entry, position) => {
      const outcome = this.outcomes.get(position);
      if (outcome && 'error' in outcome) throw errorFromData(outcome.error);
      return outcome?.result ?? notJudged(entry, loss);
    });
  }

  private get limit(): number {
    return Atomics.load(this.share.counters, LIMIT);
  }
}
