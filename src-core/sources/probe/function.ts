/** Turns the events of one function into its timeline. */
import type { LlvmRemark } from '../../explain/llvm/probe-reasons.ts';
import type { Machine } from '../../machine/machine.ts';
import { subtargetRequest, type SubtargetRequest } from '../../machine/subtarget.ts';
import { SELECTED_IR, type YamlRecord } from '../../mir/tables.ts';
import { DUMP_PREAMBLE } from '../../model/dump-tables.ts';
import { PROBED } from '../../model/facts.ts';
import { Func } from '../../model/func.ts';
import { Editor } from '../../timeline/editor.ts';
import { Recorder } from '../../timeline/recorder.ts';
import type { AllocationProof, Recording } from '../../timeline/step.ts';
import { groupAllocation } from './allocation.ts';
import { CodeFollower } from './code.ts';
import { groupEdits, readFrames } from './decisions.ts';
import type { FunctionEvent, IrEvent, MissedEvent } from './events.ts';
import { Patterns } from './ir/patterns.ts';
import { HANDOVER, IrSteps } from './ir/steps.ts';
import { recordMachinePass, type MachinePass } from './machine-pass.ts';
import type { ProbedModule, ProbedPass } from './module.ts';
import { Names } from './names.ts';
import { readAllocatorFrames } from './turns.ts';

/**
 * The passes that the probe is to report only at their end. They rewrite every instruction, so
 * their edits would say little and cost much.
 */
export const WHOLE_PASSES = [
  ...['virtregrewriter', 'livedebugvalues', 'livedebugvars', 'livevars', 'regallocfast'],
  ...['irtranslator', 'legalizer', 'regbankselect', 'instruction-select', 'reset-machine-function'],
];

const PROOFS = new Map<string, AllocationProof>([
  ['greedy', 'starts'],
  ['regallocbasic', 'starts'],
  ['virtregrewriter', 'starts'],
]);

/** What all the functions of one stream share. */
export class Reader {
  readonly frames: ReturnType<typeof readFrames>;
  readonly allocatorFrames: ReturnType<typeof readAllocatorFrames>;
  readonly documents = new Map<string, YamlRecord>();
  private knownPatterns: Patterns | undefined;

  constructor(
    readonly module: ProbedModule,
    /** Gives our own tables for a target, where we have them. */
    readonly findMachine: (request: SubtargetRequest) => Machine | undefined,
  ) {
    this.frames = readFrames(module.stacks);
    this.allocatorFrames = readAllocatorFrames(module.stacks);
  }

  get patterns(): Patterns {
    return (this.knownPatterns ??= new Patterns(this.module.ir?.namedTypes ?? new Map()));
  }
}

/** One run of a pass on the function. */
class Run {
  readonly events: FunctionEvent[] = [];
  readonly remarks: MissedEvent[] = [];
  /** What was found only when the pass had returned. Undefined until it has. */
  remainder: FunctionEvent[] | undefined = undefined;
  allocates = false;

  constructor(
    readonly pass: ProbedPass,
    readonly spansFunctions: boolean,
  ) {}
}

export class ProbedFunction {
  subtarget: SubtargetRequest | undefined;
  /** The pass that LLVM was in when its events ended, if it was in one. */
  running: string | undefined;
  private readonly fn: Func;
  private readonly ir = new IrSteps();
  private recorder: Recorder | undefined;
  private code: CodeFollower | undefined;
  private run: Run | undefined;

  constructor(name: string) {
    this.fn = new Func(name, PROBED);
  }

  get steps(): number {
    return this.recorder?.stepCount ?? 0;
  }

  /** Why there is no timeline, while there is none. */
  get unreadable(): string | undefined {
    return this.recorder ? undefined : this.ir.unreadable;
  }

  /** Its last state. */
  get state(): Func {
    return this.fn;
  }

  /** Takes the rest of its events from one stream: the optimiser's first, if there is one. */
  read(batches: Iterable<readonly FunctionEvent[]>, reader: Reader): void {
    this.readSome(batches, reader);
    this.running = this.run?.remainder ? undefined : this.run?.pass.name;
    this.endRun(reader);
  }

  /** For when more of the stream is to come. */
  readSome(batches: Iterable<readonly FunctionEvent[]>, reader: Reader): void {
    const { module } = reader;
    this.subtarget = subtargetRequest(module.triple, module.ir, this.fn.name);
    for (const events of batches) {
      for (let at = 0; at < events.length; at++) this.take(events[at], reader);
    }
  }

  finish(): Recording | undefined {
    return this.recorder?.finish();
  }

  private take(event: FunctionEvent, reader: Reader): void {
    const { run } = this;
    switch (event[0]) {
      case 'pass':
        this.endRun(reader);
        this.run = new Run(reader.module.passes[event[1]], event[2] !== 0);
        return;
      case 'ir':
        this.run = undefined;
        return run && this.irPass(event, run, reader);
      case 'unreported':
        return this.ir.noteUnreported(reader.module.passes[event[1]]);
      case 'missed':
        return run && !run.remainder ? void run.remarks.push(event) : this.refuse(event);
    }
    if (!run) return;
    if (event[0] === 'end') run.remainder = [];
    else (run.remainder ?? run.events).push(event);
    if (event[0] === 'take') run.allocates = true;
  }

  private endRun(reader: Reader): void {
    const { run } = this;
    this.run = undefined;
    if (!run) return;
    const isFirst = !this.code;
    if (isFirst && !run.remainder?.length) this.recorder?.beginPass(run.pass.name);
    else if (isFirst && (!this.recorder || run.pass.name === 'input'))
      return this.beginWithMachineCode(run, (this.code = this.follower(reader)));
    else this.machinePass(run, reader);
    for (const remark of run.remarks) this.refuse(remark);
  }

  private irPass(event: IrEvent, { pass, spansFunctions }: Run, reader: Reader): void {
    const named = pass.name === 'input' ? HANDOVER : pass;
    const { patterns } = reader;
    if (this.recorder) this.ir.add(this.recorder, event, { ...named, spansFunctions }, patterns);
    else if (this.ir.begin(this.fn, event, patterns))
      this.recorder = new Recorder(this.fn, { keep: true });
  }

  private machinePass(run: Run, reader: Reader): void {
    const { pass, events, remainder, spansFunctions } = run;
    const isFirst = !this.code;
    const code = (this.code ??= this.follower(reader));
    const recorder = this.recorder as Recorder;
    recorder.beginPass(pass.name, PROOFS.get(pass.name));
    if (events.length === 0 && remainder?.length === 0 && !code.changesAnything()) return;
    const { stacks } = reader.module;
    const groups = run.allocates
      ? groupAllocation(events, { stacks, frames: reader.allocatorFrames, code })
      : groupEdits(events, { pass, stacks, frames: reader.frames, names: code.names });
    const whole = isFirst ? this.selection(code) : rewriting(pass, code);
    const { title } = pass;
    recordMachinePass(recorder, code, { title, spansFunctions, remainder, groups, whole });
  }

  private follower({ module, documents, findMachine }: Reader): CodeFollower {
    const tables = this.subtarget && findMachine(this.subtarget);
    const names = new Names(new Editor(this.fn), module.target, tables);
    return new CodeFollower(names, { module: module.ir, llvm: module.llvm, documents });
  }

  /** For a .mir file, or for IR that Spillway cannot read. */
  private beginWithMachineCode({ remainder = [] }: Run, code: CodeFollower): void {
    const edit = new Editor(this.fn);
    this.selection(code).prepare(edit);
    for (const event of remainder) code.take(event);
    code.changesCode();
    code.apply(edit);
    this.recorder = new Recorder(this.fn, { keep: true });
  }

  private selection(
    code: CodeFollower,
  ): Required<Pick<NonNullable<MachinePass['whole']>, 'kind' | 'prepare'>> {
    const prepare = (edit: Editor): void => {
      code.blocks.beginSelection(edit);
      edit.set(DUMP_PREAMBLE, 0, undefined);
      edit.set(SELECTED_IR, 0, this.ir.text);
    };
    return { kind: 'select', prepare };
  }

  private refuse([, running, pass, name, message, place]: MissedEvent): void {
    const { recorder } = this;
    if (running !== '' && recorder?.pass !== running) recorder?.beginPass(running);
    const reason: LlvmRemark = { rule: 'llvm-remark', pass, name, message, place };
    recorder?.refuse({ kind: pass, subjects: [], reason });
  }
}

function rewriting({ name }: ProbedPass, code: CodeFollower): MachinePass['whole'] {
  if (name !== 'virtregrewriter') return undefined;
  return { kind: 'rewrite', finish: (edit) => code.intervals.dropRewritten(edit) };
}
