/** Runs the probe on one job of a command, and checks its code against the tool's own. */
import { closeSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Readable } from 'node:stream';
import { findCrash, type Crash } from '../../../src-core/sources/dumps/log/crash.ts';
import { WHOLE_PASSES } from '../../../src-core/sources/probe/function.ts';
import { differingFunctions } from '../../../src-core/sources/probe/same-code.ts';
import { compress } from '../../store/packing.ts';
import { statIfThere } from '../../system/atomic-file.ts';
import { failureOf, startProgram } from '../../system/programs.ts';
import { withLeading } from '../capture/arguments.ts';
import { emittedFrom } from '../capture/emitted.ts';
import { making, redirected, writesCode, type Job } from '../capture/jobs.ts';
import { runToEnd, type Finished, type Surroundings } from '../capture/run.ts';
import type { Tool } from '../capture/tool.ts';
import type { JobContext } from '../job.ts';
import { llcOptionsFor } from './clang-options.ts';
import { ProbeUnavailable, type LlvmInstallation } from './llvm-config.ts';
import { Recording } from './recording.ts';
import { moduleText, packEmitted, type PackedEmitted } from './saving.ts';
import { objectOf } from './sizes.ts';

export interface ProbeSetting {
  readonly tool: Tool;
  readonly llvm: LlvmInstallation;
  readonly probe: string;
  /** For clang. */
  readonly plugin: string | undefined;
  readonly onlyFunction: string | undefined;
  readonly around: Surroundings;
  readonly context: JobContext;
  /** Starts the user's own command, the first time that it is called. */
  readonly runCommand: () => Promise<Finished>;
  /** The command is this one job, so its output need not be made a second time. */
  readonly isOnlyJob: boolean;
  /** The bytes of each function will be compared with those that another compiler made. */
  readonly comparesBytes: boolean;
}

/** The tool's own assembly or MIR, or else how it failed. */
export interface Reference extends Finished {
  readonly text: string;
  readonly path: string;
}

export class ProbedJob {
  recording: Recording | undefined;
  reference: Reference | undefined;
  /** The same code as an object file, if the job has written code. */
  object: Buffer | undefined;
  /** The functions for which the probe's code is not the tool's. */
  differing: readonly string[] = [];
  crash: Crash | undefined;
  /** The tool's assembly and size of each function. */
  emitted: ReadonlyMap<string, PackedEmitted> = new Map();
  /** The module's text, compressed. */
  packedText: Uint8Array | undefined;

  /** `job` writes into the scratch folder, and `realOutput` is where the user's command writes. */
  constructor(
    readonly job: Job,
    readonly realOutput: string,
    readonly folder: string,
    private readonly setting: ProbeSetting,
  ) {
    mkdirSync(folder, { recursive: true });
  }

  /** Throws `ProbeUnavailable` if the probe's run cannot stand for the tool's. */
  async run(): Promise<void> {
    const { around, context, onlyFunction, plugin } = this.setting;
    const stopper = new AbortController();
    const signal = AbortSignal.any([around.signal, stopper.signal]);
    const running: Promise<unknown>[] = [];
    const [generator, output] = ['generator.events', 'output'].map((name) =>
      join(this.folder, name),
    );
    let emitting: Promise<void> | undefined;
    const reference = this.runTool(signal);
    running.push(reference.catch(() => undefined));
    try {
      const { optimiser, options } = plugin ? await this.optimise(plugin, signal) : this.llcRun();
      const only = onlyFunction === undefined ? [] : [`-probe-function=${onlyFunction}`];
      const argv = [
        this.setting.probe,
        `-probe-whole=${WHOLE_PASSES.join()}`,
        ...only,
        '-o',
        output,
        ...options,
      ];
      const probing = runWithEvents(argv, generator, { ...around, signal });
      const recording = (this.recording = new Recording({ optimiser, generator, onlyFunction }));
      const ended = probing.finally(() => recording.end());
      running.push(ended);
      await recording.recordAll(context, () => {
        running.push((emitting = this.emit(reference, recording, ended, signal)));
        emitting.catch(() => undefined);
      });
      const probed = await probing;
      if (!emitting)
        throw new ProbeUnavailable(`it cannot run this command (${firstLine(probed)})`);
      this.reference = await reference;
      this.compare(this.reference, probed, output, recording);
      await emitting;
    } finally {
      stopper.abort();
      await Promise.allSettled(running);
      this.recording?.close();
    }
  }

  private llcRun(): { optimiser?: string; options: string[] } {
    const isOutput = (at: number): boolean =>
      /^--?o(=|$)/.test(this.job.argv[at]) || /^--?o$/.test(this.job.argv[at - 1]);
    return { options: this.job.argv.filter((_, at) => at > 0 && !isOutput(at)) };
  }

  /** Bitcode keeps the order of each value's uses, on which code generation depends. */
  private async optimise(
    plugin: string,
    signal: AbortSignal,
  ): Promise<{ optimiser: string; options: string[] }> {
    const { tool, around, context } = this.setting;
    context.progress({ stage: 'Optimising', done: 0 });
    const [maker] = redirected([making(tool, this.job, 'ir')], join(this.folder, 'optimised'));
    const argv = maker.argv.map((word) => (word === '-emit-llvm' ? '-emit-llvm-bc' : word));
    const optimiser = join(this.folder, 'optimiser.events');
    const flags = [`-fpass-plugin=${plugin}`, '-emit-llvm-uselists'];
    const ran = await runWithEvents(withLeading(argv, flags), optimiser, { ...around, signal });
    if (ran.failure) throw new ProbeUnavailable(`the optimiser did not finish (${firstLine(ran)})`);
    return { optimiser, options: [...llcOptionsFor(this.job.argv), '-x', 'ir', maker.output] };
  }

  /** The user's command runs beside the probe. It gives the reference too, if it writes text to a file. */
  private async runTool(signal: AbortSignal): Promise<Reference> {
    const { tool, around, runCommand, isOnlyJob } = this.setting;
    const { job, realOutput } = this;
    const command = runCommand();
    // The capture waits for it later.
    command.catch(() => undefined);
    const isText = job.product === 'assembly' || job.product === 'mir';
    const isFile =
      realOutput !== '-' && statIfThere(resolve(around.directory, realOutput))?.isFile() !== false;
    const [again] = redirected(
      [isText ? job : making(tool, job, 'assembly')],
      join(this.folder, 'reference'),
    );
    const usesCommand = isText && isFile && isOnlyJob;
    const finished = await (usesCommand ? command : runToEnd(again.argv, { ...around, signal }));
    const path = usesCommand ? resolve(around.directory, realOutput) : again.output;
    if (finished.failure) return { ...finished, path, text: '' };
    if (!statIfThere(path)) throw new ProbeUnavailable(`${job.argv[0]} wrote no code to compare`);
    return { ...finished, path, text: readFileSync(path, 'utf8') };
  }

  /** Fills `object`, `emitted` and `packedText` while the last functions are still being recorded. */
  private async emit(
    tool: Promise<Reference>,
    recording: Recording,
    probing: Promise<unknown>,
    signal: AbortSignal,
  ): Promise<void> {
    const reference = await tool;
    recording.spareCore();
    if (!writesCode(this.job) || reference.failure) return;
    const { setting } = this;
    const around = { ...setting.around, signal };
    this.object = await objectOf(this, reference, { ...setting, around });
    await probing;
    this.emitted = packEmitted(emittedFrom(reference.text, this.object, recording.allNames()));
    this.packedText = compress(moduleText(recording));
  }

  private compare(
    reference: Reference,
    probed: Finished,
    output: string,
    recording: Recording,
  ): void {
    const { functions, crash, diagnostics } = recording.generator.module;
    const [program] = this.setting.tool.command.argv;
    if (reference.failure || probed.failure) {
      this.crash = findCrash(reference.messages);
      const crashed = crash && functions.at(crash.function);
      const crashesAlike = this.crash && crash && (this.crash.function ?? crashed) === crashed;
      const failsAlike =
        reference.failure && !this.crash && !crash && diagnostics.some(({ isError }) => isError);
      if (crashesAlike || failsAlike) return;
      const who = probed.failure
        ? `it failed (${firstLine(probed)})`
        : `it did not fail as ${program} did`;
      throw new ProbeUnavailable(who);
    }
    const text = readFileSync(output, 'utf8');
    const names = recording.functions.filter(({ isMachine }) => isMachine).map(({ name }) => name);
    const isMir = this.job.product === 'mir';
    this.differing = isMir
      ? text === reference.text
        ? []
        : names
      : differingFunctions(reference.text, text, names);
    if (this.differing.length > 0 && this.differing.length === names.length) {
      throw new ProbeUnavailable(`its code differs from that of ${program}`);
    }
  }
}

/** The events go to a file, as descriptor 3. The file exists when this returns. */
async function runWithEvents(
  argv: readonly string[],
  events: string,
  around: Surroundings,
): Promise<Finished> {
  const { directory, scratch, signal } = around;
  writeFileSync(events, '');
  const descriptor = openSync(events, 'a');
  const env = {
    // LLVM frees many small blocks and chases pointers, which these make a little faster.
    GLIBC_TUNABLES: 'glibc.malloc.hugetlb=1:glibc.malloc.tcache_count=4096',
    ...process.env,
    TMPDIR: scratch,
    // A backtrace of a crash would be of no use, and takes seconds to make.
    LLVM_DISABLE_SYMBOLIZATION: '1',
  };
  const { child, ended } = startProgram(argv, {
    directory,
    signal,
    env,
    stdio: ['ignore', 'ignore', 'pipe', descriptor],
  });
  closeSync(descriptor);
  const [ending, errors] = await Promise.all([ended, buffer(child.stderr as Readable)]);
  signal.throwIfAborted();
  return { failure: failureOf(ending), messages: errors.toString() };
}

function firstLine({ failure = 'it read no module', messages }: Finished): string {
  return /^.*error.*$/im.exec(messages)?.[0].trim() ?? failure;
}
