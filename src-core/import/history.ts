/** The timeline of one function of a log: a step for each dump that differs from the one before. */
import { LIVE_INTERVALS } from '../analysis/intervals/tables.ts';
import type { Module } from '../ir/module.ts';
import { registerName } from '../mir/printer/spelling.ts';
import { ASSIGNMENTS } from '../mir/tables.ts';
import { Func } from '../model/func.ts';
import { InputError } from '../support/errors.ts';
import type { SubtargetRequest } from '../targets/interface/target.ts';
import { findTarget } from '../targets/registry.ts';
import { Editor } from '../timeline/editor.ts';
import { Recorder } from '../timeline/recorder.ts';
import type { Recording } from '../timeline/step.ts';
import { IrFollower, readIrDump } from './ir/follower.ts';
import { METADATA_NUMBERS } from './ir/outline.ts';
import type { DumpHeader } from './log/header.ts';
import { detached } from './log/sections.ts';
import { inferAssignment } from './machine/assignment.ts';
import { MachineFollower } from './machine/follower.ts';
import { recordLiveRanges, registersInUse } from './machine/live-ranges.ts';
import { outlineMachineDump, type MachineOutline } from './machine/outline.ts';
import { selectInstructions } from './machine/selection.ts';
import type { DumpedPass, ImportReason } from './reasons.ts';
import type { Tally } from './reshape.ts';

export type PassName = Pick<DumpHeader, 'pass' | 'title' | 'spansFunctions'>;

/** What a function needs of the module that it is in. */
export interface Surroundings {
  readonly types: Module['namedTypes'];
  /** `firstDump` is the function's first machine code. */
  subtarget(name: string, firstDump?: string): SubtargetRequest | undefined;
}

const SLOT_COLUMN = /^(?:\d+B)?\t/gm;
const REWRITER = /^virtregrewriter/i;

export class FunctionHistory {
  subtarget: SubtargetRequest | undefined;
  /** The pass whose "before" dump was the last one seen. */
  running: PassName | undefined;
  /** The register allocator that has run on it, if the log names one. */
  allocator = 'greedy';
  /** Why there is no step 0, while there is none. */
  unreadable: string | undefined;
  private readonly fn: Func;
  private recorder: Recorder | undefined;
  private readonly ir = new IrFollower();
  private machine: MachineFollower | undefined;
  /** The latest dump, which may differ from the state in its numbering alone; and without that. */
  private latest = '';
  private essence = '';
  /** The passes since the last whole dump that was read. */
  private partial: string[] = [];
  private heldRewrite: { text: string; pass: PassName } | undefined;

  constructor(
    readonly name: string,
    private readonly surroundings: Surroundings,
  ) {
    this.fn = new Func(name);
  }

  get isMachine(): boolean {
    return this.machine !== undefined;
  }

  get stepCount(): number {
    return this.recorder?.stepCount ?? 0;
  }

  /** The lines of its IR, apart from the `define`. */
  get irLines(): readonly string[] {
    return this.ir.outline.lines;
  }

  finish(): Recording | undefined {
    this.releaseRewrite();
    this.subtarget ??= this.surroundings.subtarget(this.name);
    return this.recorder?.finish();
  }

  /** Passes over the whole module go on dumping a function's IR after it has become machine code. */
  addIr(text: string, pass: PassName): void {
    if (this.machine || !this.isNew(text, METADATA_NUMBERS)) return;
    this.attempt(this.latest, pass, () => {
      const dump = readIrDump(this.latest, this.surroundings.types);
      this.step(pass, 'dumped-pass', (edit) => this.ir.follow(edit, dump));
    });
  }

  /** `blocks` lacks the `define` line, which is taken to be as it was. */
  addIrBlocks(blocks: string, pass: PassName): void {
    this.addIr([...this.ir.outline.preamble, blocks.replace(/^\s*\n/, ''), '}'].join('\n'), pass);
  }

  addLoop(text: string, pass: PassName): void {
    const essence = text.replace(METADATA_NUMBERS, '');
    if (this.machine || !this.recorder || essence === this.essence) return;
    this.attempt(text, pass, () => {
      const dump = this.ir.readLoop(detached(text), this.surroundings.types);
      if (dump) this.step(pass, 'rebuilt-from-loop', (edit) => this.ir.follow(edit, dump));
    });
    if (this.partial.length > 0) [this.latest, this.essence] = ['', detached(essence)];
  }

  /** A rewriter's dump without slot indexes waits, in case the same one follows with them. */
  addMachine(text: string, pass: PassName): void {
    const isRewrite = REWRITER.test(pass.pass);
    if (!isRewrite) this.releaseRewrite();
    this.heldRewrite = isRewrite && !/^\d+B\t/m.test(text) ? { text, pass } : undefined;
    if (!this.heldRewrite) this.followMachine(text, pass);
  }

  keepText(text: string, { pass, title }: PassName, cause: string): void {
    this.releaseRewrite();
    const { recorder } = this;
    if (!recorder) {
      this.unreadable = cause;
      return;
    }
    this.partial.push(pass);
    const reason = { rule: 'dump-kept-as-text', title, cause, text: detached(text) } as const;
    recorder.beginPass(pass);
    recorder.step<ImportReason, void>(
      { kind: 'text', subjects: [], reason, unsettled: true },
      () => {},
    );
  }

  private releaseRewrite(): void {
    const held = this.heldRewrite;
    this.heldRewrite = undefined;
    if (held) this.followMachine(held.text, held.pass);
  }

  private followMachine(text: string, pass: PassName): void {
    const previous = this.latest;
    if (!this.isNew(text, SLOT_COLUMN)) return;
    this.attempt(this.latest, pass, () => {
      const outline = outlineMachineDump(this.latest);
      const { machine } = this;
      if (!machine) this.step(pass, 'dumped-pass', (edit) => this.select(edit, outline));
      else if (REWRITER.test(pass.pass)) this.rewrite(machine, previous, outline, pass);
      else this.step(pass, 'dumped-pass', (edit) => machine.follow(edit, outline));
    });
  }

  private select(edit: Editor, outline: MachineOutline): Tally {
    this.subtarget = this.surroundings.subtarget(this.name, this.latest);
    this.machine = new MachineFollower(edit, this.subtarget && findTarget(this.subtarget));
    return selectInstructions(edit, this.machine, outline);
  }

  /** The inferred step is unsettled, so that a fault in it is laid on both passes together. */
  private rewrite(
    machine: MachineFollower,
    before: string,
    after: MachineOutline,
    pass: PassName,
  ): void {
    const { recorder, fn } = this;
    if (recorder && this.partial.length === 0 && !fn.has('no-vregs')) {
      const reason = {
        rule: 'inferred-assignment' as const,
        assigned: 0,
        conflicting: [] as string[],
        unknown: 0,
      };
      if (recorder.pass !== this.allocator) recorder.beginPass(this.allocator);
      recorder.step<ImportReason, void>(
        { kind: 'assign', subjects: [], reason, unsettled: true },
        (edit) => {
          machine.follow(edit, outlineMachineDump(before));
          const { registers, conflicting } = inferAssignment(
            machine,
            after,
            machine.match(after, true),
          );
          for (const [reg, name] of registers) edit.set(ASSIGNMENTS, reg, name);
          recordLiveRanges(edit);
          reason.assigned = registers.size;
          reason.conflicting = [...conflicting].map((reg) => registerName(fn, reg));
          reason.unknown = registersInUse(fn).filter((reg) => !registers.has(reg)).length;
        },
      );
    }
    this.step(pass, 'dumped-pass', (edit) => {
      edit.clear(ASSIGNMENTS);
      edit.clear(LIVE_INTERVALS);
      return machine.follow(edit, after, machine.match(after, true));
    });
  }

  /** Takes the text as the latest, and says whether more than its `numbering` has changed. */
  private isNew(text: string, numbering: RegExp): boolean {
    if (text === this.latest) return false;
    const known = this.essence;
    this.latest = detached(text);
    this.essence = this.latest.replace(numbering, '');
    return this.essence !== known;
  }

  private attempt(text: string, pass: PassName, read: () => void): void {
    try {
      read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const place = error.place ? ` (line ${error.place.line})` : '';
      this.keepText(text, pass, `${error.message}${place}`);
    }
  }

  /** The first dump is step 0. */
  private step(
    { pass, title, spansFunctions }: PassName,
    rule: 'dumped-pass' | 'rebuilt-from-loop',
    follow: (edit: Editor) => Tally,
  ): void {
    if (!this.recorder) {
      follow(new Editor(this.fn));
      this.unreadable = undefined;
      this.recorder = new Recorder(this.fn, { keep: true });
      return;
    }
    const isWhole = rule === 'dumped-pass';
    const includes = isWhole && this.partial.length > 0 ? [...new Set(this.partial)] : undefined;
    const decision = { kind: 'pass', subjects: [], reason: { rule }, unsettled: !isWhole };
    this.recorder.beginPass(pass);
    this.recorder.step(decision, (edit) => {
      const tally = follow(edit);
      const fault = this.machine?.fault;
      const seen: DumpedPass = { title, ...tally, spansFunctions, includes, fault };
      Object.assign(decision.reason, seen);
      decision.unsettled ||= fault !== undefined;
    });
    this.partial = isWhole ? [] : [...this.partial, pass];
  }
}
