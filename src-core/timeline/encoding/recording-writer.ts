/** Builds a `Recording` as the steps are made. Like data is kept together, to compress well. */
import type { Func } from '../../model/func.ts';
import type { Edit } from '../edit.ts';
import { StateHasher } from '../hash.ts';
import {
  INPUT_STEP,
  packSubject,
  type AllocationProof,
  type Checkpoint,
  type Decision,
  type PassRun,
  type Recording,
  type Subject,
} from '../step.ts';
import { ByteWriter } from './bytes.ts';
import { EditWriter } from './edit-writer.ts';
import { ValueWriter } from './value-writer.ts';

/** Hashing walks the function, so large functions get their checkpoints further apart. */
const LEAST_STEPS_BETWEEN_CHECKPOINTS = 1024;

/** About what a compile writes for each instruction of its input, so that streams seldom grow. */
const STEP_BYTES = 16;
const REASON_BYTES = 64;

export class RecordingWriter {
  private readonly values = new ValueWriter();
  private readonly edits: EditWriter;
  private readonly steps: ByteWriter;
  private readonly reasons: ByteWriter;
  private readonly refusals = new ByteWriter();
  private readonly hasher = new StateHasher();
  private readonly passes: PassRun[] = [];
  private readonly checkpoints: Checkpoint[] = [];
  private readonly kindIndexes = new Map<string, number>();
  private readonly stepKinds: number[] = [];
  private pass: Omit<PassRun, 'lastStep'> | undefined;
  private lastCheckpoint = -1;
  private lastSubject = 0;

  constructor(private readonly fn: Func) {
    this.edits = new EditWriter(fn, this.values);
    this.steps = new ByteWriter(STEP_BYTES * fn.instrCount);
    this.reasons = new ByteWriter(REASON_BYTES * fn.instrCount);
    this.edits.state();
    this.endStep({ kind: INPUT_STEP, subjects: [], reason: { rule: INPUT_STEP } }, true);
    this.checkpoint();
  }

  private get lastStep(): number {
    return this.stepKinds.length - 1;
  }

  beginPass(name: string, allocationProof?: AllocationProof): void {
    this.endPass();
    this.checkpoint();
    this.pass = { name, firstStep: this.lastStep + 1, allocationProof };
  }

  edit(edit: Edit): void {
    this.edits.edit(edit);
    this.hasher.forget(edit);
  }

  endStep({ kind, subjects, reason }: Decision, settled: boolean): void {
    const reasonStart = this.reasons.length;
    try {
      this.values.value(this.reasons, reason);
    } catch (error) {
      // A reason that is not plain data must not cost the steps that led up to it.
      this.reasons.length = reasonStart;
      this.endStep({ kind, subjects, reason: { rule: reason.rule } }, settled);
      throw error;
    }
    this.edits.endStep();
    this.stepKinds.push(this.kindIndexes.get(kind) ?? this.addKind(kind));
    this.steps.unsigned(2 * (this.reasons.length - reasonStart) + (settled ? 1 : 0));
    this.subjects(subjects);
    const spacing = Math.max(LEAST_STEPS_BETWEEN_CHECKPOINTS, 2 * this.fn.instrCount);
    if (this.lastStep - this.lastCheckpoint >= spacing) this.checkpoint();
  }

  refuse({ kind, subjects, reason }: Decision): void {
    const start = this.refusals.length;
    const refusal = [this.pass?.name ?? '', this.lastStep, kind, subjects.map(packSubject), reason];
    try {
      this.values.value(this.refusals, refusal);
    } catch (error) {
      this.refusals.length = start;
      throw error;
    }
  }

  finish(): Recording {
    this.endPass();
    // The last hash reads everything, so that it would show a change that no edit made.
    if (this.lastCheckpoint === this.lastStep) this.checkpoints.pop();
    this.lastCheckpoint = this.lastStep;
    this.checkpoints.push({ step: this.lastStep, hash: this.hasher.hash(this.fn) });
    const { values, edits, steps, reasons, refusals } = this;
    return {
      name: this.fn.name,
      facts: this.fn.facts,
      passes: this.passes,
      checkpoints: this.checkpoints,
      kindNames: [...this.kindIndexes.keys()],
      stepKinds: new Uint16Array(this.stepKinds),
      data: ByteWriter.joinSections([values.dictionary, edits.out, steps, reasons, refusals]),
    };
  }

  private addKind(kind: string): number {
    return this.kindIndexes.set(kind, this.kindIndexes.size).size - 1;
  }

  private subjects(subjects: readonly Subject[]): void {
    this.steps.unsigned(subjects.length);
    for (const subject of subjects) {
      const packed = packSubject(subject);
      this.steps.signed(packed - this.lastSubject);
      this.lastSubject = packed;
    }
  }

  private endPass(): void {
    const { pass, lastStep } = this;
    if (pass) {
      const { name, firstStep, allocationProof } = pass;
      this.passes.push({ name, firstStep, allocationProof, lastStep });
    }
    this.pass = undefined;
  }

  private checkpoint(): void {
    if (this.lastCheckpoint === this.lastStep) return;
    this.lastCheckpoint = this.lastStep;
    this.checkpoints.push({ step: this.lastStep, hash: this.hasher.hashSinceLast(this.fn) });
  }
}
