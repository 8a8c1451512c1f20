/** Surveys the jobs of clang: one that a build is running, or one that is run for the purpose. */
import { mkdtempSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Command } from '../../../src-core/session/contents.ts';
import { findCrash } from '../../../src-core/sources/dumps/log/crash.ts';
import { SURVEYED_PASSES } from '../../../src-core/sources/output/spill-remarks.ts';
import { expandResponseFiles, optionValue } from '../capture/arguments.ts';
import { clangJob, jobsOf, making, redirected, writesCode, type Job } from '../capture/jobs.ts';
import { runToEnd, type Scratch, type Surroundings } from '../capture/run.ts';
import type { Tool } from '../capture/tool.ts';
import { checksumOf, contentsIfThere, figuresOf, type Figures, type Gathering } from './figures.ts';
import type { Announced, Watch } from './interception.ts';

/** The programs that build systems compile to test the compiler. */
const TRIAL =
  /CMakeFiles\/(?:CMakeScratch|CMakeTmp|[\d.]+)\/|\/meson-private\/|\/conftest\.\w+$|^\/dev\/|\/cmTC_\w+\.dir\//;
/** With these, asking for remarks would change the job's own remarks, or its object's copy of the command. */
const SEES_OUR_OPTIONS = /^-(?:opt-record-|gcodeview$|fembed-bitcode=(?!off))/;
/** Remarks make clang track locations, which these write into the object. */
const KEEPS_LOCATIONS = /^-f(?:sanitize|openmp|pseudo-probe|memory-profile)/;

/** A job of clang's driver, which was given `command`. */
interface FileJob {
  readonly job: Job;
  readonly command: Command;
  readonly path: string;
}

export class ClangSurveyor {
  constructor(
    private readonly gathering: Gathering,
    private readonly around: Scratch,
  ) {}

  /** Where it can, the build's own job gives the figures, so that nothing is compiled twice. */
  watch({ argv, directory, parent }: Announced): Watch | undefined {
    const expanded = expandResponseFiles(argv, directory);
    if (expanded[1] !== '-cc1' || expanded.at(-1) === '-') return undefined;
    // The driver's command reads better than its job, and another release of clang can run it.
    const driver = asClang(parent.argv, parent.program);
    const command = { argv: driver ? expandResponseFiles(driver, directory) : expanded, directory };
    const file = this.fileOf(clangJob(expanded), command);
    if (!file) return undefined;
    const { job } = file;
    if (!canShare(job)) return { more: [], finish: async () => void (await this.rehearse(file)) };
    const remarks = join(mkdtempSync(join(this.around.scratch, 'job-')), 'remarks');
    return {
      more: remarkOptions(remarks),
      finish: async (succeeded) => {
        if (succeeded) this.add(file, readFigures(job, resolve(directory, job.output), remarks));
        else await this.rehearse(file);
        rmSync(remarks, { force: true });
      },
    };
  }

  /** Runs a command's jobs with their outputs in the scratch folder. Returns whether all succeeded. */
  async survey(tool: Tool, only?: string): Promise<boolean> {
    let succeeded = true;
    for (const job of await jobsOf(tool, this.around.signal)) {
      const file = (only ?? job.input) === job.input && this.fileOf(job, tool.command);
      if (file && !(await this.rehearse(file))) succeeded = false;
    }
    return succeeded;
  }

  private fileOf(job: Job, command: Command): FileJob | undefined {
    if (job.input === undefined || job.product === undefined) return undefined;
    const path = resolve(command.directory, job.input);
    if (TRIAL.test(path) || TRIAL.test(resolve(command.directory, job.output))) return undefined;
    if (writesCode(job)) return { job, command, path };
    this.gathering.leaveOut(path, 'they were compiled only as far as IR, as for -flto');
    return undefined;
  }

  private async rehearse(file: FileJob): Promise<boolean> {
    const folder = mkdtempSync(join(this.around.scratch, 'job-'));
    const remarks = join(folder, 'remarks');
    const [job] = redirected([making({ kind: 'clang' }, file.job, 'object')], join(folder, 'out'));
    const around = { ...this.around, directory: file.command.directory };
    const { failure, messages } = await runToEnd([...job.argv, ...remarkOptions(remarks)], around);
    const crash = failure === undefined ? undefined : findCrash(messages);
    const name = crash && (crash.function ?? (await lastFunctionOf(job, around)));
    if (failure === undefined) this.add(file, readFigures(job, job.output, remarks));
    else if (!crash || name === undefined) {
      const error = /(?:fatal )?error: .*/.exec(messages)?.[0] ?? `clang ${failure}`;
      this.gathering.leaveOut(`${file.path} (${error})`, 'they did not compile');
    } else {
      const error = { kind: 'crashed', message: crash.summary, stack: crash.text } as const;
      this.add(file, [{ name, error }]);
    }
    rmSync(folder, { recursive: true, force: true });
    return failure === undefined;
  }

  private add({ job, command, path }: FileJob, functions: readonly Figures[]): void {
    const compilation = { command, input: job.input ?? path, checksum: checksumOf(path) };
    const triple = optionValue(job.argv, 'triple');
    this.gathering.add({ path, output: job.output, triple, compilation, functions });
  }
}

/** A fatal error of the back end need not say where it happened, but a log of the passes does. */
async function lastFunctionOf({ argv }: Job, around: Surroundings): Promise<string | undefined> {
  const { messages } = await runToEnd([...argv, '-mllvm', '-debug-pass=Executions'], around);
  return [...messages.matchAll(/Executing Pass '.*' on Function '(.*)'/g)].at(-1)?.[1];
}

function remarkOptions(file: string): string[] {
  const passes = ['-opt-record-passes', SURVEYED_PASSES];
  return ['-opt-record-file', file, '-opt-record-format', 'yaml', ...passes];
}

function canShare({ argv, product, output }: Job): boolean {
  const has = (pattern: RegExp): boolean => argv.some((word) => pattern.test(word));
  if (product !== 'object' || /^-$|^\/dev\//.test(output) || has(SEES_OUR_OPTIONS)) return false;
  return has(/^-debug-info-kind=/) || !has(KEEPS_LOCATIONS);
}

function readFigures({ argv }: Job, object: string, remarks: string): Figures[] {
  const level = argv.findLast((word) => /^-O(?:\d|[gsz]|fast)?$/.test(word)) ?? '-O0';
  return figuresOf(contentsIfThere(object), contentsIfThere(remarks).toString(), level !== '-O0');
}

/** The command by a name that says that it is clang, or undefined if its `program` is not. */
export function asClang(argv: readonly string[], program: string): readonly string[] | undefined {
  const name = basename(argv[0]);
  if (name.includes('clang')) return argv;
  if (!basename(program).includes('clang')) return undefined;
  // It was started as `cc` or `c++`, and takes its language and its target from that name.
  const target = /^(.+-.+)-(?:g?cc|[cg]\+\+)$/.exec(name)?.[1];
  const implied = [name.endsWith('++') && '--driver-mode=g++', target && `--target=${target}`];
  return [program, ...implied.filter((word) => typeof word === 'string'), ...argv.slice(1)];
}
