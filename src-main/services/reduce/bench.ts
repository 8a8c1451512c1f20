/** Runs one recipe on candidate after candidate, in a scratch folder, and says what becomes of each. */
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gistOf, signatureOf } from '../../../src-core/check/reduction/signature.ts';
import { InputError } from '../../../src-core/support/errors.ts';
import { withSession } from '../../store/session.ts';
import { SessionWriter } from '../../store/session-writer.ts';
import { runProgram } from '../../system/programs.ts';
import { optionValue } from '../capture/arguments.ts';
import { dumpFlags, irPassesOf } from '../capture/dump-flags.ts';
import { capture } from '../capture/index.ts';
import { jobsOf, withFlags } from '../capture/jobs.ts';
import type { Scratch } from '../capture/run.ts';
import type { Tool } from '../capture/tool.ts';
import { compile } from '../compile/index.ts';
import { LogReader } from '../import/stream.ts';
import { jobContext } from '../job.ts';
import { extensionOf, type Recipe } from './recipe.ts';

/** A failure of the compiler itself. */
export interface Crash {
  /** Equal for the same crash on another input. */
  readonly signature: string;
  readonly output: string;
}

/** A candidate may send a pass into a loop. This is how much longer than the first run any may take. */
const SLOWEST = 20;
const LEAST_PATIENCE_MS = 20_000;

export class Bench {
  /** The latest session that `record` made. */
  readonly session: string;
  private readonly folder: string;
  private irPasses: Promise<string[] | undefined> | undefined;
  private patienceMs: number | undefined;

  constructor(
    readonly recipe: Recipe,
    private readonly around: Scratch,
    private readonly probe: false | undefined,
  ) {
    this.folder = mkdtempSync(join(around.scratch, 'bench-'));
    this.session = join(this.folder, 'candidate.spillway');
  }

  get triple(): string | undefined {
    const { recipe } = this;
    if ('options' in recipe) return recipe.options.target;
    return optionValue(
      recipe.tool.command.argv,
      recipe.tool.kind === 'clang' ? 'triple' : 'mtriple',
    );
  }

  /** Undefined if it compiles. Naming the frames of a backtrace takes long, so it is done only `inFull`. */
  async crashOn(
    text: string,
    subject: string | undefined,
    inFull = false,
  ): Promise<Crash | undefined> {
    const { recipe, folder } = this;
    if ('options' in recipe) return this.ownCrashOn(text, subject);
    const quiet = { LLVM_DISABLE_SYMBOLIZATION: '1', LLVM_DISABLE_CRASH_REPORT: '1' };
    const { argv, directory } = this.withInput(recipe.tool, text).command;
    const env = { ...process.env, ...(!inFull && quiet), TMPDIR: folder };
    const { status, killedBy, timedOut, errors } = await this.patiently((timeoutMs) =>
      runProgram(argv, { directory, env, timeoutMs, signal: this.around.signal }),
    );
    if (status === 0 || timedOut) return undefined;
    const output = errors.replaceAll(`${folder}/`, '');
    return { signature: signatureOf(output, `${killedBy ?? status}`), output };
  }

  /**
   * Compiles the text into `session`, and returns whether that could be done. LLVM's dumps take one
   * run. A `whole` capture takes several, and has the single decisions and the assembly too.
   */
  async record(text: string, whole = false): Promise<boolean> {
    const { recipe, session: record } = this;
    const context = jobContext({ signal: this.around.signal });
    try {
      if ('options' in recipe) {
        const heritage = { origin: { kind: 'compiled' }, sources: [] } as const;
        const input = { path: `input.${extensionOf(text)}`, text };
        await compile(
          { input, options: recipe.options, record, heritage, jobs: 1, force: true },
          context,
        );
      } else if (whole) {
        const { command } = this.withInput(recipe.tool, text);
        await capture(
          { ...command, record, rehearsal: true, own: false, force: true, probe: this.probe },
          context,
        );
      } else return await this.dump(this.withInput(recipe.tool, text), text);
      return true;
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  }

  private async ownCrashOn(text: string, subject: string | undefined): Promise<Crash | undefined> {
    if (!(await this.record(text))) return undefined;
    const entries = await withSession(this.session, (session) => session.functions());
    const { error } =
      entries.find((entry) => entry.error && (subject ?? entry.name) === entry.name) ?? {};
    if (!error) return undefined;
    return {
      signature: `${error.kind}: ${error.pass}: ${gistOf(error.message)}`,
      output: error.stack ?? error.message,
    };
  }

  private async dump(tool: Tool, text: string): Promise<boolean> {
    const { command, version, kind } = tool;
    const around = { ...this.around, directory: command.directory };
    const [job] = await jobsOf(tool, around.signal);
    const irPasses = await (this.irPasses ??= irPassesOf(tool, job, around));
    const flags = dumpFlags(tool, job, {
      onlyFunction: undefined,
      irPasses,
      moduleWeight: text.length,
    });
    const { status, errors } = await this.patiently((timeoutMs) =>
      runProgram(withFlags(tool, job.argv, flags), { ...around, timeoutMs }),
    );
    if (status !== 0) return false;
    const name = `input.${extensionOf(text)}`;
    const module = kind === 'llc' ? { path: name, text } : undefined;
    const log = new LogReader({ name, module, triple: this.triple, dumpsEveryPass: true });
    await log.read([Buffer.from(errors)], jobContext());
    log.endRun();
    const origin = { kind: 'captured', command, toolVersion: version.text } as const;
    const writer = SessionWriter.create(
      this.session,
      origin,
      { target: this.triple },
      { force: true },
    );
    try {
      log.save(writer, 'succeeded', () => ({}));
      writer.finish();
    } finally {
      writer.discard();
    }
    return true;
  }

  private withInput(tool: Tool, text: string): Tool {
    const input = join(this.folder, `input.${extensionOf(text)}`);
    writeFileSync(input, text);
    const [program, ...flags] = tool.command.argv;
    const output = ['-o', join(this.folder, 'output')];
    // clang's language, which comes last, must stand just before its input.
    const argv =
      tool.kind === 'clang'
        ? [program, flags[0], ...output, ...flags.slice(1), input]
        : [program, ...flags, input, ...output];
    return { ...tool, command: { ...tool.command, argv } };
  }

  private async patiently<Result>(
    run: (timeoutMs: number | undefined) => Promise<Result>,
  ): Promise<Result> {
    const start = Date.now();
    const result = await run(this.patienceMs);
    this.patienceMs ??= LEAST_PATIENCE_MS + SLOWEST * (Date.now() - start);
    return result;
  }
}
