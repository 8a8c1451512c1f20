/** Turns a session's stored functions into timelines. */
import { findSemantics } from '../../src-core/isa/registry.ts';
import type { Semantics } from '../../src-core/isa/semantics.ts';
import { underInvocation } from '../../src-core/machine/invocation.ts';
import { machineFrom, type Machine } from '../../src-core/machine/machine.ts';
import { opcodeResolver } from '../../src-core/mir/opcodes.ts';
import type { FunctionEntry } from '../../src-core/session/contents.ts';
import { InputError } from '../../src-core/support/errors.ts';
import { Timeline } from '../../src-core/timeline/timeline.ts';
import { reading } from '../store/errors.ts';
import type { Session } from '../store/session.ts';

export function targetOf(session: Session, entry: FunctionEntry): Semantics | undefined {
  const { target } = entry;
  const { kind, toolVersion } = session.info.origin;
  if (!target || (kind !== 'captured' && kind !== 'surveyed'))
    return target && findSemantics(target);
  // A survey knows the version of only its first compiler, and a build may use several.
  const version = kind === 'captured' ? toolVersion : undefined;
  return findSemantics(underInvocation(target, session.commandOf(entry)?.argv ?? [], version));
}

/** Our own tables where we have them, since their rows can be executed; otherwise the session's. */
export function machineOf(session: Session, entry: FunctionEntry): Machine | undefined {
  const target = targetOf(session, entry);
  const description = target ? undefined : session.machine(entry.id);
  return description ? machineFrom(description) : target;
}

/** The machine as the probe found it in LLVM's tables. */
export function describedByLlvm(session: Session, entry: FunctionEntry): Machine | undefined {
  const description = session.machine(entry.id);
  return description && 'listed' in description.registers ? machineFrom(description) : undefined;
}

export function openTimeline(session: Session, entry: FunctionEntry): Timeline {
  return timelineOpener(session, entry)();
}

/** Reads the recording once, for any number of timelines. */
export function timelineOpener(
  session: Session,
  entry: FunctionEntry,
  machine = machineOf(session, entry),
): () => Timeline {
  const recording = session.recording(entry.id);
  const resolveOpcode = opcodeResolver(machine);
  return () => reading(session.path, () => new Timeline(recording, resolveOpcode));
}

/** Capturing it again should not build a probe that the user has done without. */
export function isOfDumpsAlone(session: Session): boolean {
  const first = session
    .functions()
    .find(({ hasTimeline, isInlinedAway }) => hasTimeline && !isInlinedAway);
  return first !== undefined && !session.recording(first.id).facts.hasReasons;
}

/** Checks a step number that the user gave. */
export function checkedStep({ lastStep, fn }: Timeline, step: number): number {
  if (Number.isInteger(step) && step >= 0 && step <= lastStep) return step;
  throw new InputError(`${fn.name} has steps 0 to ${lastStep}, not ${step}`);
}

/** The last step of the last run of a pass. */
export function stepAfterPass({ passes, fn }: Timeline, pass: string): number {
  const run = passes.findLast(({ name }) => name === pass);
  if (run) return run.lastStep;
  const names = [...new Set(passes.map(({ name }) => name))].join(', ') || 'none';
  throw new InputError(`no pass named ${pass} ran on ${fn.name}; its passes are: ${names}`);
}
