/** Groups a pass's edits into steps. With or without a session, passes run through this. */
import type { Func } from '../model/func.ts';
import { Instr } from '../model/instr.ts';
import { required } from '../support/errors.ts';
import { joined } from '../support/lists.ts';
import type { Edit } from './edit.ts';
import { Editor } from './editor.ts';
import { RecordingWriter } from './encoding/recording-writer.ts';
import {
  type AllocationProof,
  type Decision,
  type Reason,
  type Recording,
  type Subject,
  type Outcome,
} from './step.ts';

export interface RecorderOptions {
  /** Keep the steps, for `finish` to return. */
  readonly keep?: boolean;
  /** The numbers of optional steps to leave out. One that comes twice leaves out the next-best too. */
  readonly skipSteps?: readonly number[];
  /** Leave out every optional step after this one. */
  readonly lastOptionalStep?: number;
  readonly onEdit?: (edit: Edit) => void;
  /** Called after each step, outside it. */
  readonly afterStep?: (decision: Decision, recorder: Recorder) => void;
}

export class Recorder<Kind extends string = string> {
  /** The number of the last step made. */
  stepCount = 0;
  /** Whether the function was whole after that step. */
  settled = true;
  /** Those of `skipSteps` that have not been left out. In the end, they were not optional. */
  readonly unskipped: number[];
  pass = '';
  private readonly writer: RecordingWriter | undefined;
  private readonly editor: Editor;
  private open = false;

  /** `fn` as it is now becomes step 0. */
  constructor(
    readonly fn: Func,
    private readonly options: RecorderOptions = {},
  ) {
    this.unskipped = [...(options.skipSteps ?? [])];
    this.writer = options.keep ? new RecordingWriter(fn) : undefined;
    this.editor = new Editor(fn, (edit) => this.note(edit));
  }

  /** Whether reasons are kept. Gathering costly evidence may depend on it; decisions may not. */
  get keepsReasons(): boolean {
    return this.writer !== undefined;
  }

  beginPass(name: string, allocationProof?: AllocationProof): void {
    this.pass = name;
    this.writer?.beginPass(name, allocationProof);
  }

  /** Makes one step. If `body` throws, its edits are kept as an unsettled step. */
  step<R extends Reason, Result>(
    decision: Decision<R, Kind>,
    body: (edit: Editor) => Result,
  ): Result {
    return this.make(decision, body, false);
  }

  /** Makes a step whose body returns the rest of the decision. */
  stepWithOutcome<R extends Reason, Result extends Outcome<R>>(
    decision: Decision<R, Kind>,
    body: (edit: Editor) => Result,
  ): Result {
    return this.make(decision, body, true);
  }

  private make<Result>(
    begun: Decision,
    body: (edit: Editor) => Result,
    hasOutcome: boolean,
  ): Result {
    let decision = begun;
    if (this.open) throw new Error(`a ${decision.kind} step was begun inside another step`);
    this.open = true;
    this.editor.defaultOrigin = firstInstr(decision.subjects);
    let settled = false;
    let result: Result;
    try {
      result = body(this.editor);
      if (hasOutcome) decision = completed(decision, result as Outcome);
      settled = !decision.unsettled;
    } finally {
      this.open = false;
      this.stepCount++;
      this.settled = settled;
      this.writer?.endStep(decision, settled);
    }
    this.options.afterStep?.(decision, this);
    return result;
  }

  /** Makes a step that the code is correct without, unless it is to be left out. */
  optionalStep<R extends Reason>(
    decision: Decision<R, Kind>,
    body: (edit: Editor) => void,
  ): boolean {
    if (this.declinesOptional(decision)) return false;
    this.step(decision, body);
    return true;
  }

  /** Asks ahead of an optional decision that takes several steps. */
  declinesOptional(decision: Decision): boolean {
    return this.stepCount >= (this.options.lastOptionalStep ?? Infinity) || this.skips(decision);
  }

  /** True, once, when the user asked to go without this next step: take the next-best choice. */
  skips({ kind, subjects }: Decision): boolean {
    const index = this.unskipped.indexOf(this.stepCount + 1);
    if (index < 0) return false;
    this.unskipped.splice(index, 1);
    this.writer?.refuse({ kind, subjects, reason: { rule: 'skipped-on-request' } });
    return true;
  }

  /** Notes a decision not to act. */
  refuse<R extends Reason>(decision: Decision<R, Kind>): void {
    this.writer?.refuse(decision);
  }

  finish(): Recording {
    return required(this.writer, 'recording: `keep` was not set').finish();
  }

  private note(edit: Edit): void {
    if (!this.open) throw new Error('an editor was used after its step had ended');
    this.writer?.edit(edit);
    this.options.onEdit?.(edit);
  }
}

function completed(decision: Decision, outcome: Outcome): Decision {
  const { found, created, unsettled = decision.unsettled } = outcome;
  const subjects = created ? joined(decision.subjects, created) : decision.subjects;
  const reason = found ? { ...decision.reason, ...found } : decision.reason;
  return { kind: decision.kind, subjects, reason, unsettled };
}

function firstInstr(subjects: readonly Subject[]): Instr | undefined {
  for (const subject of subjects) if (subject instanceof Instr) return subject;
  return undefined;
}
