/** A session's functions, as the oracles take them. */
import { samplesOf, type Samples } from '../../../src-core/check/exec/explore/samples.ts';
import type { Input } from '../../../src-core/check/exec/world/chooser.ts';
import { flagsImpliedBy } from '../../../src-core/check/exec/ir/float-rules.ts';
import { vectorLengthsOf } from '../../../src-core/check/exec/vector-length.ts';
import { firstMachineState, type Suspect } from '../../../src-core/check/bisect/investigation.ts';
import { withDeletedFunctions } from '../../../src-core/check/oracles/callees.ts';
import type { Module } from '../../../src-core/ir/module.ts';
import { llvmRelease } from '../../../src-core/machine/invocation.ts';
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

export class Suspects {
  /** By id, each with the functions that LLVM inlined and deleted put back. */
  private readonly modules = new Map<number, Module | undefined>();

  private readonly samples = new Map<number, Samples | undefined>();

  constructor(private readonly session: Session) {}

  of(entry: FunctionEntry): Suspect {
    const { session } = this;
    const sibling = (name: string): Timeline | undefined => {
      const other = this.recordedIn(entry.module).find((one) => one.name === name);
      return other && openTimeline(session, other);
    };
    const outlines = new Map<string, Func | undefined>();
    const outlined = (name: string): Func | undefined => {
      const timeline = outlines.has(name) ? undefined : sibling(name);
      if (timeline) outlines.set(name, firstMachineState(timeline));
      return outlines.get(name);
    };
    const { kind, toolVersion } = session.info.origin;
    const machine = machineOf(session, entry);
    const [module, argv] = [this.module(entry.module), session.commandOf(entry)?.argv ?? []];
    const release = kind === 'captured' ? llvmRelease(toolVersion) : undefined;
    const samples = (): readonly Input[] => {
      if (!this.samples.has(entry.module))
        this.samples.set(entry.module, module && samplesOf(module, release));
      return this.samples.get(entry.module)?.get(entry.name) ?? [];
    };
    return {
      samples,
      outlined,
      sibling,
      machine,
      described: describedByLlvm(session, entry),
      open: timelineOpener(session, entry, machine),
      module,
      target: targetOf(session, entry),
      impliedFlags: flagsImpliedBy(argv),
      vectorBits: module && vectorLengthsOf(module, entry.name, argv.join(' ')).shortest,
      release,
      failure: entry.error,
    };
  }

  private module(id: number): Module | undefined {
    const { session, modules } = this;
    if (!modules.has(id)) {
      const module = unitOf(session, id)?.module;
      const deleted = module ? this.recordedIn(id).filter((one) => one.isInlinedAway) : [];
      const timelines = deleted.map((one) => openTimeline(session, one));
      modules.set(id, module && withDeletedFunctions(module, timelines));
    }
    return modules.get(id);
  }

  private recordedIn(module: number): FunctionEntry[] {
    return this.session.functions().filter((one) => one.module === module && one.hasTimeline);
  }
}
