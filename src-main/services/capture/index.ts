/**
 * Records a run of the user's llc, opt, clang or rustc.
 *
 * Each compiling job is rehearsed, by the probe or with dump flags added, and with its outputs in a
 * scratch folder. The command itself runs once, exactly as it was given: beside the probe, or after
 * the dumps. So nothing of ours can change what it writes.
 */
import type { Command } from '../../../src-core/session/contents.ts';
import { firstFew } from '../../../src-core/session/reports/words.ts';
import { InputError } from '../../../src-core/support/errors.ts';
import { SessionWriter, type RecordingChoices } from '../../store/session-writer.ts';
import { withScratchFolder } from '../../system/cleanup.ts';
import { refuseOverwrite } from '../../system/same-file.ts';
import { demangle } from '../demangle.ts';
import type { Companions, ImportReport } from '../import/stream.ts';
import { CancelledError, jobContext, type JobContext } from '../job.ts';
import { ProbeCapture, ProbeUnavailable } from '../probe/index.ts';
import type { CapturedCompiler, Dumps, Wanted } from './compiler.ts';
import { llvmTool } from './llvm-tool.ts';
import { runAsGiven, type Finished, type Surroundings } from './run.ts';
import { isRustc } from './rustc-arguments.ts';
import { rustc } from './rustc.ts';
import { commandAsTyped } from './tool.ts';

export interface CaptureRequest extends RecordingChoices {
  /** The program and its arguments. No shell reads them. */
  readonly argv: readonly string[];
  /** Where to run it. The default is the current folder. */
  readonly directory?: string;
  /** The path of the session to write. If the job is cancelled, it holds what was read by then. */
  readonly record: string;
  /** Record only this function: a name, mangled or not, or a unique part of one. */
  readonly function?: string;
  /** Let the command's standard output through to ours. */
  readonly showOutput?: boolean;
  /** True insists on the probe, and false does without. The default is to use it where it can be. */
  readonly probe?: boolean;
  /** The `llvm-config` to build the probe with. The default is the one that belongs to the tool. */
  readonly llvmConfig?: string;
  /** Never run the command as it is given, so that nothing is written but the session. */
  readonly rehearsal?: boolean;
  /** False keeps the session from being remembered as this user's own. */
  readonly own?: boolean;
}

export interface CaptureReport extends ImportReport {
  /** How the command ended, if not with status 0. */
  readonly failure?: string;
  /** What the command wrote to standard error. */
  readonly messages: string;
}

export async function capture(
  request: CaptureRequest,
  context: JobContext = jobContext(),
): Promise<CaptureReport> {
  const { signal } = context;
  const command = commandAsTyped(request.argv, request.directory);
  try {
    return await withScratchFolder(async (scratch) => {
      const around = { directory: command.directory, scratch, signal };
      const inspect = isRustc(command.argv.at(0) ?? '') ? rustc : llvmTool;
      const compiler = await inspect(command, request, around, context);
      return new Capture(request, command, compiler, around, context).run();
    });
  } catch (error) {
    throw signal.aborted && !(error instanceof InputError) ? new CancelledError() : error;
  }
}

const NAMES_SHOWN = 3;

class Capture {
  private readonly program: string;
  private readonly notices: string[] = [];
  private finished: Promise<Finished> | undefined;
  private probed: ProbeCapture | undefined;
  private dumped: Dumps | undefined;

  constructor(
    private readonly request: CaptureRequest,
    private readonly command: Command,
    private readonly compiler: CapturedCompiler,
    private readonly around: Surroundings,
    private readonly context: JobContext,
  ) {
    this.program = command.argv[0];
  }

  async run(): Promise<CaptureReport> {
    const { request, command } = this;
    const { input: path, triple, version, compiled } = this.compiler;
    this.refuseOverwrites();
    const origin = { kind: 'captured', path, command, toolVersion: version } as const;
    const settings = { ...request, own: request.own ?? true };
    const writer = SessionWriter.create(request.record, origin, { target: triple }, settings);
    try {
      return await this.record(writer, { sourcesBeside: path, compiled });
    } finally {
      writer.discard();
    }
  }

  private refuseOverwrites(): void {
    const { request } = this;
    const { outputs, named, compiled } = this.compiler;
    for (const output of outputs) refuseOverwrite([], [output, request.record]);
    refuseOverwrite([...named, ...compiled], [request.record]);
    if (request.showOutput) refuseOverwrite([], ['-', request.record]);
    SessionWriter.checkDestination(request.record, request);
  }

  private async record(writer: SessionWriter, sources: Companions): Promise<CaptureReport> {
    let real: Finished;
    try {
      const unprobed = await this.probe();
      if (unprobed) await (this.dumped = await this.compiler.dumps(unprobed)).run();
      real = await this.runCommand();
    } catch (error) {
      await this.finished?.catch(() => undefined);
      if (!this.around.signal.aborted && !(error instanceof CancelledError)) throw error;
      if (this.save(writer, sources, true).functions > 0) writer.finish(false);
      throw new CancelledError();
    }
    const report = this.save(writer, sources, false);
    const rehearsed = this.dumped?.outcome?.failure;
    const how = real.failure ?? rehearsed;
    const failure = how && `${this.program} ${how}`;
    if (failure && !report.crashed) {
      writer.addNotice(rehearsed ? failure : `${failure}:\n${real.messages.trimEnd()}`);
    }
    writer.finish();
    return { ...report, failure, messages: real.messages };
  }

  private runCommand(): Promise<Finished> {
    const { request, command, compiler, dumped } = this;
    if (request.rehearsal) {
      return (this.finished ??= dumped?.outcome
        ? Promise.resolve(dumped.outcome)
        : compiler.rehearse());
    }
    const around = { ...this.around, showOutput: request.showOutput };
    return (this.finished ??= runAsGiven(command.argv, compiler.outputs, around));
  }

  /** Returns what is left to the dumps, if anything is. */
  private async probe(): Promise<Wanted | undefined> {
    const { request, compiler, around } = this;
    if (request.probe === false || (compiler.obstacle && !request.probe)) return 'all';
    try {
      if (compiler.obstacle) throw new ProbeUnavailable(compiler.obstacle);
      const runCommand = (): Promise<Finished> => this.runCommand();
      this.probed = new ProbeCapture(
        { ...(await compiler.probeRequest()), runCommand },
        this.context,
      );
      await this.probed.run();
    } catch (error) {
      if (!(error instanceof ProbeUnavailable) || around.signal.aborted) throw error;
      if (request.probe) throw new InputError(`the probe cannot be used: ${error.message}`);
      this.probed = undefined;
      this.notices.push(
        `Only whole passes are recorded, since the probe cannot be used: ${error.message}.`,
      );
      return 'all';
    }
    const differing = this.probed.jobs.flatMap((job) => job.differing);
    if (differing.length === 0) return undefined;
    const listed = firstFew(differing, NAMES_SHOWN, demangle);
    this.notices.push(
      `Only whole passes are recorded for ${listed}, where the probe's code differs from that of ${this.program}.`,
    );
    return differing;
  }

  private save(writer: SessionWriter, sources: Companions, isCancelled: boolean): ImportReport {
    const parts = [
      this.probed?.save(writer, sources),
      this.dumped?.save(writer, sources, isCancelled),
    ];
    const reports = parts.flatMap((report) => report ?? []);
    for (const notice of this.notices) writer.addNotice(notice);
    const sum = (field: 'functions' | 'inlinedAway' | 'steps'): number =>
      reports.reduce((total, report) => total + report[field], 0);
    return {
      functions: sum('functions'),
      inlinedAway: sum('inlinedAway'),
      steps: sum('steps'),
      crashed: reports.some(({ crashed }) => crashed),
      notices: [...reports.flatMap(({ notices }) => notices), ...this.notices],
      llvmMessages: reports.flatMap(({ llvmMessages }) => llvmMessages),
    };
  }
}
