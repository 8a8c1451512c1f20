/**
 * rustc, as a capture sees it. Its LLVM has no static libraries, so an installed LLVM of the same
 * release stands in. `-C save-temps` leaves each unit's final bitcode for the probe to compile, and
 * the unit's code to compare the result with. The timelines so begin at code generation.
 */
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Command } from '../../../src-core/session/contents.ts';
import { functionSizes } from '../../../src-core/sources/output/object-sizes.ts';
import { InputError } from '../../../src-core/support/errors.ts';
import type { SessionWriter } from '../../store/session-writer.ts';
import { statIfThere } from '../../system/atomic-file.ts';
import { llvmVersion, runProgram } from '../../system/programs.ts';
import { findFunction } from '../find-function.ts';
import { LogReader, type Companions, type ImportReport } from '../import/stream.ts';
import type { JobContext } from '../job.ts';
import type { ProbeRequest } from '../probe/index.ts';
import { advice, findLlvm, ProbeUnavailable } from '../probe/llvm-config.ts';
import { optionValue } from './arguments.ts';
import { endingOf, type CapturedCompiler, type Dumps, type Wanted } from './compiler.ts';
import type { CaptureRequest } from './index.ts';
import { filesNamedBy, type Job } from './jobs.ts';
import { runToEnd, start, type Finished, type Surroundings } from './run.ts';
import { checkFolder } from './tool.ts';
import * as options from './rustc-arguments.ts';

interface Rehearsal extends Finished {
  /** For each unit, the path of its files without their extension. */
  readonly units: readonly string[];
}

export async function rustc(
  command: Command,
  request: CaptureRequest,
  around: Surroundings,
  context: JobContext,
): Promise<CapturedCompiler> {
  const { argv, directory } = command;
  checkFolder(directory);
  const { output } = await runProgram([argv[0], '-vV'], { directory, signal: around.signal });
  const [, release, llvm] = /^(rustc .*)[^]*^(LLVM version: .*)/m.exec(output.toString()) ?? [];
  if (!llvm) throw new InputError(`${argv[0]} does not say which LLVM it has`);
  const version = `${release}, ${llvm.replace(':', '')}`;
  return new Rustc(argv, version, request, around, context);
}

class Rustc implements CapturedCompiler {
  readonly input: string;
  readonly triple = undefined;
  readonly named: readonly string[];
  readonly outputs: string[] = [];
  readonly compiled: readonly string[];
  readonly obstacle: string | undefined;
  private readonly argv: readonly string[];
  private readonly major: number;
  private rehearsal: Promise<Rehearsal> | undefined;

  constructor(
    given: readonly string[],
    readonly version: string,
    private readonly request: CaptureRequest,
    private readonly around: Surroundings,
    private readonly context: JobContext,
  ) {
    const { directory } = around;
    // rustc reads a response file as an argument a line.
    const lines = (path: string): string[] =>
      readFileSync(resolve(directory, path), 'utf8').split(/\r?\n/).filter(Boolean);
    const files = filesNamedBy(given, directory);
    const isResponse = (word: string): boolean =>
      word.startsWith('@') && files.includes(resolve(directory, word.slice(1)));
    this.argv = given.flatMap((word) => (isResponse(word) ? lines(word.slice(1)) : word));
    this.named = [...files, ...filesNamedBy(options.joinedOptions(this.argv), directory)];
    const source = this.named.find((path) => path.endsWith('.rs'));
    if (!source) throw new InputError('the command names no .rs file that exists');
    [this.input, this.compiled] = [source, [source]];
    this.major = Number(/LLVM version (\d+)/.exec(version)?.[1]);
    options.renameRustOutputs(this.argv, (path, isFolder) => {
      if (!isFolder && path !== '-') this.outputs.push(resolve(directory, path));
      return path;
    });
    const emitsCode = /\b(?:link|obj|asm)\b/.test(optionValue(this.argv, 'emit') ?? 'link');
    this.obstacle = emitsCode ? undefined : 'the command stops before code generation';
  }

  rehearse(): Promise<Rehearsal> {
    return (this.rehearsal ??= this.saveUnits());
  }

  async probeRequest(): Promise<Omit<ProbeRequest, 'runCommand'>> {
    const { argv, major, around } = this;
    const { directory, scratch, signal } = around;
    const wanted = { program: argv[0], directory, major, config: this.request.llvmConfig };
    const llvm = await findLlvm(wanted, signal);
    const llc = join(llvm.binFolder, 'llc');
    const version = statIfThere(llc) && (await llvmVersion(llc, { signal }));
    if (!version) throw new ProbeUnavailable(`${llc} is missing; ${advice(major)}`);
    const { units } = await this.rehearse();
    const jobs = units.map((unit): Job => {
      const [input, output] = [`${unit}.bc`, join(scratch, `${basename(unit)}.s`)];
      const words = [llc, ...options.llcOptionsForRustc(argv), input, '-o', output];
      return { argv: words, product: 'assembly', input, output };
    });
    return {
      tool: { kind: 'llc', version, command: { argv, directory } },
      jobs,
      rehearsals: jobs,
      around,
      llvmConfig: llvm.config,
      onlyFunction: await this.onlyFunction(),
      standsInFor: { input: this.input, units },
    };
  }

  async dumps(wanted: Wanted): Promise<Dumps> {
    const { around, context } = this;
    const onlyFunction = wanted === 'all' ? await this.onlyFunction() : wanted.join();
    const filter = onlyFunction === undefined ? [] : [`-filter-print-funcs=${onlyFunction}`];
    const flags = ['-print-after-all', '-print-regmask-num-regs=-1', ...filter];
    // Units that are compiled at once would mix their dumps, so rustc gets an empty job server.
    const tokens = join(around.scratch, 'tokens');
    await runProgram(['mkfifo', tokens]);
    const argv = [
      ...['env', `CARGO_MAKEFLAGS=--jobserver-auth=fifo:${tokens}`],
      ...this.writingInto('dumped').argv,
      ...flags.map((flag) => `-Cllvm-args=${flag}`),
    ];
    const log = new LogReader({ name: basename(this.input), onlyFunction, dumpsEveryPass: true });
    return new RustcDumps(argv, log, await this.sizes(), around, context);
  }

  private writingInto(name: string): { folder: string; argv: string[] } {
    const folder = join(this.around.scratch, name);
    mkdirSync(folder, { recursive: true });
    return { folder, argv: options.rustcWritingInto(this.argv, folder) };
  }

  private async saveUnits(): Promise<Rehearsal> {
    this.context.progress({ stage: 'Running rustc', done: 0 });
    const { folder, argv } = this.writingInto('units');
    const keeping = options.codegenOption(argv, 'save-temps') === undefined ? ['-Csave-temps'] : [];
    const finished = await runToEnd([...argv, ...keeping], this.around);
    const files = readdirSync(folder).filter((file) => file.endsWith('.rcgu.bc'));
    if (finished.failure && files.length === 0) {
      throw new InputError(`${argv[0]} ${finished.failure}:\n${finished.messages.trimEnd()}`);
    }
    return { ...finished, units: files.map((file) => join(folder, file.slice(0, -'.bc'.length))) };
  }

  private async sizes(): Promise<Map<string, number>> {
    const objects = (await this.rehearse()).units.map((unit) => `${unit}.o`).filter(statIfThere);
    return new Map(objects.flatMap((path) => [...functionSizes(readFileSync(path))]));
  }

  private async onlyFunction(): Promise<string | undefined> {
    const { function: query } = this.request;
    if (query === undefined) return undefined;
    const labels = (await this.rehearse()).units
      .map((unit) => `${unit}.s`)
      .filter(statIfThere)
      .flatMap(
        (path) => readFileSync(path, 'utf8').match(/(?<=^\t\.type\t)[^,]+(?=,.function)/gm) ?? [],
      );
    const names = [...new Set([...(await this.sizes()).keys(), ...labels])];
    return names.length === 0
      ? query
      : findFunction(
          names.map((name) => ({ name })),
          query,
        ).name;
  }
}

class RustcDumps implements Dumps {
  outcome: Finished | undefined;

  constructor(
    private readonly argv: readonly string[],
    private readonly log: LogReader,
    private readonly sizes: ReadonlyMap<string, number>,
    private readonly around: Surroundings,
    private readonly context: JobContext,
  ) {}

  async run(): Promise<void> {
    const run = start(this.argv, this.around);
    try {
      await this.log.read(run.chunks, this.context);
      this.log.endRun();
      this.outcome = { failure: await run.failure, messages: run.tail() };
    } finally {
      await run.stop();
    }
    if (this.log.isEmpty) throw new InputError(`rustc dumped no function\n${run.tail()}`.trim());
  }

  save(writer: SessionWriter, sources: Companions, isCancelled: boolean): ImportReport {
    const emitted = new Map([...this.sizes].map(([name, size]) => [name, { size }]));
    return this.log.save(writer, endingOf(this, isCancelled), () => ({ ...sources, emitted }));
  }
}
