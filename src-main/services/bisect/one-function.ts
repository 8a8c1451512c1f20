/** Bisects one function of an open session, on whichever thread. */
import { bisect } from '../../../src-core/check/bisect/bisect.ts';
import { bisectByPattern, parsePattern } from '../../../src-core/check/bisect/by-pattern.ts';
import {
  Investigation,
  type SearchProgress,
} from '../../../src-core/check/bisect/investigation.ts';
import { unblamed } from '../../../src-core/check/bisect/verdict.ts';
import type { FunctionEntry } from '../../../src-core/session/contents.ts';
import type { BisectRequest, BisectResult } from '../../../src-core/session/reports/bisect.ts';
import { InputError } from '../../../src-core/support/errors.ts';
import { DamagedRecordingError } from '../../../src-core/timeline/encoding/bytes.ts';
import type { Session } from '../../store/session.ts';
import { CancelledError } from '../job.ts';
import { SessionTools } from './real/index.ts';
import type { Suspects } from './suspects.ts';

export type Method = (investigation: Investigation, entry: FunctionEntry) => Promise<BisectResult>;

/** The fewer functions there are, the longer each is tried. Up to six also run on the real machine. */
const EXTRA_EFFORT = 24;
const MOST_STRESS = 8;

/** The ways of judging that run no test of the user's. */
export function builtInMethod(
  session: Session,
  request: BisectRequest,
  signal: AbortSignal,
): Method {
  if (request.match !== undefined) {
    const pattern = parsePattern(request.match);
    return (investigation) => bisectByPattern(investigation, pattern);
  }
  const tools = new SessionTools(session, request, signal);
  const share = EXTRA_EFFORT / session.functions().length;
  const extras = {
    stress: Math.min(MOST_STRESS, Math.max(1, share)),
    secondOpinion: share >= MOST_STRESS / 2,
  };
  return (investigation, entry) =>
    bisect(
      investigation,
      { ...request, ...extras },
      tools.llvmFor(entry),
      tools.wholeModuleOf(entry),
    );
}

/** `onProgress` may throw, to cancel. */
export async function bisectEntry(
  suspects: Suspects,
  entry: FunctionEntry,
  method: Method,
  onProgress: (progress: SearchProgress) => void,
): Promise<BisectResult> {
  if (!entry.hasTimeline) {
    return notJudged(
      entry,
      entry.error ? `the function failed: ${entry.error.message}` : 'it was not recorded',
    );
  }
  try {
    return await method(new Investigation(suspects.of(entry), onProgress), entry);
  } catch (error) {
    if (!isInternal(error) || process.env.SPILLWAY_TRACE) throw error;
    const advice = 'this is a fault in Spillway; SPILLWAY_TRACE=1 shows where';
    return notJudged(entry, `there was an internal error: ${error.message} (${advice})`);
  }
}

/** A fault of ours says nothing about the function, and must not cost the verdicts on the others. */
function isInternal(error: unknown): error is Error {
  const expected = [InputError, CancelledError, DamagedRecordingError];
  return error instanceof Error && !expected.some((kind) => error instanceof kind);
}

export function notJudged({ name, steps }: FunctionEntry, cause: string): BisectResult {
  const gaps = [{ firstStep: 1, step: steps, passes: [], cause }];
  return unblamed('inconclusive', name, { summary: `Nothing was judged, since ${cause}.`, gaps });
}
