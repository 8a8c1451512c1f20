/** Shrinks one input with our reducer and with llvm-reduce, and remembers each best text on the way. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { instructionCount, reduceText } from '../../../src-core/check/reduction/index.ts';
import { soundnessCheck } from '../../../src-core/check/reduction/soundness.ts';
import { withoutComments } from '../../../src-core/check/reduction/unused.ts';
import { findSemantics } from '../../../src-core/isa/registry.ts';
import type { Scratch } from '../capture/run.ts';
import { companionOf } from '../companions.ts';
import type { JobContext } from '../job.ts';
import type { Bench } from './bench.ts';
import { runLlvmReduce } from './llvm-reduce.ts';
import { extensionOf } from './recipe.ts';

type Test = (text: string) => Promise<boolean>;

export interface ReducerSettings {
  readonly bench: Bench;
  readonly subject: string | undefined;
  /** Whether llvm-reduce may run, and for how many tests. */
  readonly llvmReduceTests: number;
  readonly around: Scratch;
  readonly context: JobContext;
  /** Hears of each text that is now the best. */
  readonly onBest: (text: string) => void;
}

export class Reducer {
  tests = 0;
  /** The llvm-reduce that ran, if one did. */
  helper: string | undefined;
  private history: string[] = [];
  private readonly isSound: ((text: string) => boolean) | undefined;

  constructor(
    private readonly original: string,
    private readonly settings: ReducerSettings,
  ) {
    const { subject, bench } = settings;
    this.isSound = soundnessCheck(original, {
      subject,
      triple: bench.triple,
      findTarget: findSemantics,
    });
  }

  get best(): string {
    return this.history.at(-1) ?? this.original;
  }

  /**
   * `isWanted` is too slow to ask of every candidate, and mostly follows from `holds`. If the result
   * lacks it, the reducer goes back to the last text that has it, and asks both from there on.
   * Returns whether the result has it.
   */
  async run(holds: Test, isWanted: Test): Promise<boolean> {
    this.keep(this.original);
    await this.shrink(holds);
    const way = this.history;
    // The earliest texts are not tried one by one, since they are large and much alike.
    for (let back = 0; back < 2 * way.length; back = 2 * back + 1) {
      const text = way[Math.max(0, way.length - 1 - back)];
      this.report('Checking the result');
      if (!(await isWanted(text))) continue;
      if (back === 0) return true;
      this.keep(text);
      await this.shrink(async (candidate) => (await holds(candidate)) && isWanted(candidate));
      return true;
    }
    return false;
  }

  private async shrink(holds: Test): Promise<void> {
    const answers = new Map<string, boolean>();
    const test = async (text: string, title: string): Promise<boolean> => {
      // Our own compiler never waits, and a signal is heard only between turns.
      await nextTurn();
      this.report(title);
      const key = withoutComments(text)
        .replace(/^source_filename.*|\s+/gm, ' ')
        .trim();
      if (!answers.has(key))
        answers.set(key, this.isSound?.(text) !== false && (this.tests++, await holds(text)));
      return answers.get(key) === true;
    };
    const ours = async (): Promise<void> => {
      if (this.isSound)
        await reduceText(this.best, this.settings.subject, {
          holds: test,
          keep: (text) => this.keep(text),
        });
    };
    await ours();
    const before = this.best;
    await this.withLlvmReduce((text) => test(text, 'Running llvm-reduce'));
    if (this.best !== before) await ours();
  }

  /** Ours goes first, since it needs far fewer tests. llvm-reduce knows more of IR, and reads all of it. */
  private async withLlvmReduce(test: Test): Promise<void> {
    const { bench, around, llvmReduceTests } = this.settings;
    const { recipe } = bench;
    const canRun =
      'tool' in recipe && extensionOf(this.best) === 'll' && process.platform !== 'win32';
    this.helper =
      canRun && llvmReduceTests > 0 ? await companionOf(recipe.tool, 'llvm-reduce') : undefined;
    if (this.helper === undefined) return;
    const last = this.isSound ? this.tests + llvmReduceTests : Infinity;
    const holds = async (text: string): Promise<boolean | undefined> => {
      if (this.tests >= last) return undefined;
      const isInteresting = await test(text);
      const [count, best] = [instructionCount(text), instructionCount(this.best)];
      const isShorter = withoutComments(text).length < this.best.length;
      if (isInteresting && (count < best || (count === best && isShorter))) this.keep(text);
      return isInteresting;
    };
    await runLlvmReduce(this.helper, this.best, holds, around);
    this.report('Running llvm-reduce');
  }

  private keep(text: string): void {
    this.history = [...this.history, text];
    this.settings.onBest(text);
  }

  private report(title: string): void {
    const [first, now] = [instructionCount(this.original), instructionCount(this.best)];
    this.settings.context.progress({
      stage: `${title}: ${now} of ${first} instructions are left`,
      done: this.tests,
    });
  }
}
