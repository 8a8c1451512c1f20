/**
 * Makes a timeline with a step for each decision in one function's part of a `-debug-only=regalloc` log.
 *
 * The log has a listing from before allocation, a round for each register that left the queue, and a
 * listing from before the rewriter. We read the first listing, apply what each round says that it did,
 * and compare the result with the second. If they agree, the log explained every change and the steps
 * between them are whole. If not, the timeline is made again with those steps unsettled.
 */
import { FIXED_INTERVALS } from '../../analysis/intervals/tables.ts';
import type { Machine } from '../../machine/machine.ts';
import { SyntaxFault } from '../../mir/parser/pieces.ts';
import { countSpills, type SpillCounts } from '../../mir/spills.ts';
import { ALLOCATOR_LOG } from '../../model/facts.ts';
import { Recorder } from '../../timeline/recorder.ts';
import type { Recording } from '../../timeline/step.ts';
import { readMachineDump } from '../dumps/machine/follower.ts';
import { AllocationReplay, setInterval, type LoggedFunction } from './allocation.ts';
import { readFixedInterval, readInterval } from './intervals.ts';
import { Listing } from './listing.ts';
import { readRounds, type Round } from './moves.ts';
import { readRewriting, RewritingReplay } from './rewriting.ts';
import type { AllocationLog } from './sections.ts';

export { SectionReader, type AllocationLog } from './sections.ts';

export interface ImportedAllocation {
  /** Absent when not even the function's code could be read. */
  readonly recording?: Recording;
  /** Why the timeline stops early. */
  readonly problem?: string;
  /** Those of the last state. */
  readonly spills?: SpillCounts;
}

export function importAllocation(
  log: AllocationLog,
  target: Machine | undefined,
): ImportedAllocation {
  const rounds = readRounds(log.decisions);
  // Whether the log explains everything is known only at its end, and bears on every step.
  const hopeful = attempt(log, rounds, target, true);
  return hopeful.explained ? hopeful : attempt(log, rounds, target, false);
}

interface Attempt extends ImportedAllocation {
  readonly explained: boolean;
}

function attempt(
  log: AllocationLog,
  rounds: readonly Round[],
  target: Machine | undefined,
  trusted: boolean,
): Attempt {
  if (log.code.length === 0) return { problem: 'the log lacks its machine code', explained: true };
  let replay: LoggedFunction | undefined;
  let explained = false;
  let problem: string | undefined;
  try {
    replay = startReplay(log, target);
    replay.record.beginPass('greedy');
    new AllocationReplay(replay, rounds, trusted).run(
      log.intervals.flatMap((line) => readInterval(line) ?? []),
    );
    if (log.rewriting.length === 0) problem = 'the log ends before the allocator has finished';
    else explained = replayRewriter(replay, log);
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error;
    problem = `a line of the log cannot be read: ${error.message}`;
  }
  const spills = replay && countSpills(replay.record.fn);
  return { recording: replay?.record.finish(), problem, spills, explained };
}

function startReplay(log: AllocationLog, target: Machine | undefined): LoggedFunction {
  const { fn, scope } = readMachineDump(log.code.join('\n'), target, ALLOCATOR_LOG);
  for (const line of log.intervals) {
    const [virtual, fixed] = [readInterval(line), readFixedInterval(line)];
    if (virtual) setInterval(scope, virtual);
    if (fixed) scope.edit.append(FIXED_INTERVALS, fixed);
  }
  return { scope, record: new Recorder(fn, { keep: true }), listing: new Listing(fn, scope) };
}

/** Returns whether the steps so far had arrived at the listing that the rewriter starts from. */
function replayRewriter(replay: LoggedFunction, log: AllocationLog): boolean {
  const rewriter = new RewritingReplay(replay, readRewriting(log.rewriting));
  const unexplained = rewriter.reconcile();
  replay.record.beginPass('virtregrewriter');
  rewriter.rewrite();
  return unexplained === 0;
}
