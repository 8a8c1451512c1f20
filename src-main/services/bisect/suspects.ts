/** A session's function, as the oracles take it. */
import { flagsImpliedBy } from '../../../src-core/check/exec/ir/float-rules.ts';
import { vectorLengthsOf } from '../../../src-core/check/exec/vector-length.ts';
import { firstMachineState, type Suspect } from '../../../src-core/check/bisect/investigation.ts';
import { withDeletedFunctions } from '../../../src-core/check/oracles/callees.ts';
import type { Module } from '../../../src-core/ir/module.ts';
import type { Func } from '../../../src-core/model/func.ts';
import type { FunctionEntry } from '../../../src-core/session/contents.ts';
import type { Timeline } from '../../../src-core/timeline/timeline.ts';
import type { Session } from '../../store/session.ts';
import { unitOf } from '../state.ts';
import {
  describedByLlvm,
  machineOf,
  openTimeline,
  targetOf,
  timelineOpener,
} from '../timelines.ts';

const completed = new WeakMap<Module, Module>();

function timelinesBeside(session: Session, { module }: FunctionEntry): FunctionEntry[] {
  return session.functions().filter((one) => one.module === module && one.hasTimeline);
}

function moduleOf(session: Session, entry: FunctionEntry): Module | undefined {
  const module = unitOf(session, entry.module)?.module;
  if (module && !completed.has(module)) {
    const deleted = timelinesBeside(session, entry).filter(({ isInlinedAway }) => isInlinedAway);
    completed.set(
      module,
      withDeletedFunctions(
        module,
        deleted.map((one) => openTimeline(session, one)),
      ),
    );
  }
  return module && completed.get(module);
}

export function suspectOf(session: Session, entry: FunctionEntry): Suspect {
  const sibling = (name: string): Timeline | undefined => {
    const other = timelinesBeside(session, entry).find((one) => one.name === name);
    return other && openTimeline(session, other);
  };
  const outlines = new Map<string, Func | undefined>();
  const outlined = (name: string): Func | undefined => {
    const timeline = outlines.has(name) ? undefined : sibling(name);
    if (timeline) outlines.set(name, firstMachineState(timeline));
    return outlines.get(name);
  };
  const machine = machineOf(session, entry);
  const [module, argv] = [moduleOf(session, entry), session.commandOf(entry)?.argv ?? []];
  return {
    outlined,
    sibling,
    machine,
    described: describedByLlvm(session, entry),
    open: timelineOpener(session, entry, machine),
    module,
    target: targetOf(session, entry),
    impliedFlags: flagsImpliedBy(argv),
    vectorBits: module && vectorLengthsOf(module, entry.name, argv.join(' ')).shortest,
    failure: entry.error,
  };
}
