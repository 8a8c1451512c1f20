/** The part of a function's timeline before instruction selection: a step for each pass. */
import type { ImportReason } from '../../../explain/llvm/dumps.ts';
import type { Func } from '../../../model/func.ts';
import { InputError } from '../../../support/errors.ts';
import { Editor } from '../../../timeline/editor.ts';
import type { Recorder } from '../../../timeline/recorder.ts';
import { METADATA_NUMBERS } from '../../dumps/ir/outline.ts';
import type { IrEvent } from '../events.ts';
import type { ProbedPass } from '../module.ts';
import { IrTextFollower } from './follower.ts';
import type { Patterns } from './patterns.ts';
import { IrText } from './text.ts';

export class IrSteps {
  /** The function's latest text. */
  text = '';
  /** Why that text could not be read, if it could not. */
  unreadable: string | undefined;
  private readonly follower = new IrTextFollower();
  /** The passes whose changes have not been shown yet. */
  private readonly unreported = new Set<string>();
  /** Code generation has numbered the metadata afresh since the last step. */
  private isRenumbered = false;

  noteUnreported({ name }: ProbedPass): void {
    this.unreported.add(name);
  }

  /** Gives `fn` its first state, and says whether that could be read. */
  begin(fn: Func, event: IrEvent, patterns: Patterns): boolean {
    const dump = this.read(event, patterns);
    if (dump) this.follower.follow(new Editor(fn), dump);
    return dump !== undefined;
  }

  add(
    recorder: Recorder,
    event: IrEvent,
    pass: ProbedPass & { spansFunctions: boolean },
    patterns: Patterns,
  ): void {
    const [previous, text] = [this.text, event[1]];
    this.text = text;
    const isHandover = pass.name === HANDOVER.name;
    this.isRenumbered ||= isHandover;
    if (text === previous || (isHandover && essence(text) === essence(previous))) return;
    const { name, title, spansFunctions } = pass;
    const dump = this.read(event, patterns);
    recorder.beginPass(name);
    if (!dump) {
      const reason: ImportReason = {
        rule: 'dump-kept-as-text',
        title,
        cause: this.unreadable ?? '',
        text,
      };
      recorder.step({ kind: 'text', subjects: [], reason, unsettled: true }, () => undefined);
      this.unreported.add(name);
      return;
    }
    this.unreported.delete(name);
    const includes = this.unreported.size > 0 ? [...this.unreported] : undefined;
    this.unreported.clear();
    const rule = 'dumped-pass';
    const decision = { kind: 'pass', subjects: [], reason: { rule } };
    recorder.step(decision, (edit) => {
      const tally = this.follower.follow(edit, dump, this.isRenumbered);
      const reason = { rule, title, spansFunctions, includes, ...tally };
      decision.reason = reason;
    });
    this.isRenumbered = false;
  }

  private read([, text, earlier]: IrEvent, patterns: Patterns): IrText | undefined {
    // The places are those in the text before, which the follower has only if it could be read.
    const places = this.unreadable === undefined ? earlier : [];
    [this.text, this.unreadable] = [text, undefined];
    try {
      return new IrText(text, places, this.follower.text, patterns);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.unreadable = error.message;
      return undefined;
    }
  }
}

/** Where the optimiser's output becomes the input of code generation, which may merge globals. */
export const HANDOVER: ProbedPass = {
  name: 'pre-isel-intrinsic-lowering',
  title: 'The start of code generation',
};

/** The two spell metadata and attributes in their own ways, and order predecessors differently. */
function essence(text: string): string {
  return text
    .replace(METADATA_NUMBERS, '')
    .replace(/ *; (preds = |Function Attrs:).*|^define .*/gm, '');
}
