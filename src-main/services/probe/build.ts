/** Builds the probe against the user's LLVM, and keeps it until that LLVM or the probe changes. */
import * as fs from 'node:fs';
import { join } from 'node:path';
import { statIfThere } from '../../system/atomic-file.ts';
import { withScratchFolder } from '../../system/cleanup.ts';
import { packagePath } from '../../system/installation.ts';
import { locate, runProgram } from '../../system/programs.ts';
import { splitWords } from '../capture/arguments.ts';
import type { JobContext } from '../job.ts';
import { cached, digest, LastingFailure } from './cache.ts';
import { advice, askConfig, ProbeUnavailable, type LlvmInstallation } from './llvm-config.ts';

/** The program that stands in for llc, and the plugin for clang's optimiser. */
export type Part = 'probe' | 'plugin';

/** Each list is compiled as one file, since reading LLVM's headers takes most of the time. */
const UNITS: Readonly<Record<Part, readonly (readonly string[])[]>> = {
  probe: [
    ['events', 'stacks', 'ir', 'pipeline', 'hooks', 'watcher', 'main'],
    ['target', 'instruction', 'tables', 'shadow', 'allocator'],
  ],
  plugin: [['events', 'ir', 'plugin']],
};
const COMPONENTS = [
  ...['all-targets', 'asmprinter', 'codegen', 'globalisel', 'irreader', 'mirparser'],
  ...['scalaropts', 'symbolize', 'vectorize'],
];

/** Returns the path of the part. Throws `ProbeUnavailable`. */
export async function built(
  part: Part,
  llvm: LlvmInstallation,
  context: JobContext,
): Promise<string> {
  if (!statIfThere(join(llvm.includeFolder, 'llvm', 'Pass.h'))) {
    throw new ProbeUnavailable(`LLVM ${llvm.major}'s headers are missing; ${advice(llvm.major)}`);
  }
  const origin = digest([llvm.libraryFolder, ...sourceFiles().map(source)].join('\n'));
  const entry = {
    name: `${part}-${origin}`,
    edition: stampOf(llvm),
    signal: context.signal,
    onWait: () => context.progress({ stage: stageOf(part, llvm), done: 0 }),
  };
  return cached(entry, (path) =>
    withScratchFolder((scratch) => new Build(part, llvm, scratch, context).make(path)),
  );
}

function stageOf(part: Part, { major }: LlvmInstallation): string {
  return `Building the ${part} for LLVM ${major}, once`;
}

function source(file: string): string {
  return fs.readFileSync(packagePath('resources', 'probe', file), 'utf8');
}

function sourceFiles(): string[] {
  return fs
    .readdirSync(packagePath('resources', 'probe'))
    .filter((file) => /\.(h|cpp)$/.test(file));
}

/** A build tree keeps its version while its code changes, so its libraries' times count too. */
function stampOf({ version, libraryFolder }: LlvmInstallation): string {
  const files = statIfThere(libraryFolder) ? fs.readdirSync(libraryFolder) : [];
  const libraries = files
    .filter((file) => /^libLLVM.*\.a$/.test(file))
    .map((file) => statIfThere(join(libraryFolder, file)))
    .map((stats) => `${stats?.size} ${stats?.mtimeMs}`);
  return digest([version, ...libraries].join('\n'));
}

class Build {
  private readonly compiler = splitWords(process.env.CXX ?? '');
  private done = 0;

  constructor(
    private readonly part: Part,
    private readonly llvm: LlvmInstallation,
    private readonly scratch: string,
    private readonly context: JobContext,
  ) {
    const names = ['c++', 'g++', `clang++-${llvm.major}`, 'clang++'];
    if (this.compiler.length === 0)
      this.compiler.push(names.find((name) => locate(name, '.')) ?? 'c++');
    if (!locate(this.compiler[0], '.')) {
      throw new ProbeUnavailable(
        `there is no C++ compiler named ${this.compiler[0]}; install g++, or set CXX`,
      );
    }
  }

  async make(output: string): Promise<void> {
    const { llvm, part, scratch, context } = this;
    const linkFlags = part === 'probe' ? await this.probeLinkFlags() : ['-shared'];
    const [assertions, ...flags] = await askConfig(
      llvm,
      ['--assertion-mode', '--cxxflags'],
      context.signal,
    );
    // LLVM's inline functions may be taken from the probe's objects, so they must be as LLVM has them.
    if (assertions !== 'ON') flags.push('-DNDEBUG');
    // Copies keep the path of the installation out of the compiler's messages and the units.
    for (const file of sourceFiles()) fs.writeFileSync(join(scratch, file), source(file));
    this.report();
    // A missing library is found at once, and not after the long compile.
    fs.writeFileSync(join(scratch, 'empty.cpp'), 'int main() {}\n');
    await this.run(['empty.cpp', '-o', 'empty', ...linkFlags]);
    const compiles = UNITS[part].map(async (files, index) => {
      const unit = `unit-${index}`;
      fs.writeFileSync(
        join(scratch, `${unit}.cpp`),
        files.map((file) => `#include "${file}.cpp"\n`).join(''),
      );
      const placing = part === 'probe' ? ['-fno-pie', '-ffunction-sections'] : ['-fPIC'];
      await this.run([...flags, '-O2', '-w', ...placing, '-c', `${unit}.cpp`]);
      return `${unit}.o`;
    });
    await Promise.allSettled(compiles);
    await this.run([...(await Promise.all(compiles)), '-o', output, ...linkFlags]);
  }

  private async probeLinkFlags(): Promise<string[]> {
    const questions = ['--link-static', '--ldflags', '--libs', '--system-libs', ...COMPONENTS];
    const libraries = await askConfig(this.llvm, questions, this.context.signal);
    const wraps = (source('hooks.cpp').match(/\b_ZN\w+/g) ?? []).map(
      (symbol) => `-Wl,--wrap=${symbol}`,
    );
    // At a fixed address, return addresses are those of the symbol table.
    const layout = ['-no-pie', '-pthread', '-Wl,--gc-sections', '-Wl,--as-needed'];
    // A GNU linker that is older than LLVM's assembler relaxes a push from the GOT into a call.
    layout.push('-Wl,--no-relax');
    return [...layout, `-Wl,-rpath,${this.llvm.libraryFolder}`, ...wraps, ...libraries];
  }

  private async run(words: readonly string[]): Promise<void> {
    const { scratch: directory, context, llvm } = this;
    const env = { ...process.env, LC_ALL: 'C', TMPDIR: directory };
    const { status, errors } = await runProgram([...this.compiler, ...words], {
      directory,
      env,
      signal: context.signal,
    });
    if (status !== 0) {
      const cause =
        /^.*(?:error|cannot find|undefined reference).*$/m.exec(errors)?.[0] ??
        errors.split('\n')[0];
      const remedy = /cannot find|No such file|not found/.test(cause)
        ? `; ${advice(llvm.major)}`
        : '';
      const Failure =
        remedy === '' && /:\d+: error/.test(cause) ? LastingFailure : ProbeUnavailable;
      throw new Failure(
        `it does not build against LLVM ${llvm.version} (${cause.trim()})${remedy}`,
      );
    }
    this.done++;
    this.report();
  }

  private report(): void {
    const stage = stageOf(this.part, this.llvm);
    this.context.progress({ stage, done: this.done, total: UNITS[this.part].length + 2 });
  }
}
