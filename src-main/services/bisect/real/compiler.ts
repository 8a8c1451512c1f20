/** Runs a session's command again: on IR of our own, or on its own input with a limit on the optimiser. */
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Stop } from '../../../../src-core/check/exec/stop.ts';
import { EVERY_RUN, limitFlag } from '../../../../src-core/check/real/narrowing.ts';
import type { Pipeline } from '../../../../src-core/check/real/toolchain.ts';
import type { Module } from '../../../../src-core/ir/module.ts';
import type { Command } from '../../../../src-core/session/contents.ts';
import { readHeader } from '../../../../src-core/sources/dumps/log/header.ts';
import { InputError } from '../../../../src-core/support/errors.ts';
import { renameOutputs, withLeading } from '../../capture/arguments.ts';
import {
  filesNamedBy,
  jobsOf,
  making,
  redirected,
  withFlags,
  writesCode,
  type Job,
} from '../../capture/jobs.ts';
import { runToEnd, type Finished, type Surroundings } from '../../capture/run.ts';
import { identifyTool, type Tool } from '../../capture/tool.ts';

/** It makes LLVM list the runs that it counts. */
export const LIST_RUNS = limitFlag(EVERY_RUN);
const COUNTED_RUN = /^BISECT: running pass \(\d+\) (.*?) on (.*)$/;

export type Compiled = Finished & { readonly output: string };

export function isMir(text: string): boolean {
  return /^---/m.test(text);
}

export class Compiler {
  private files = 0;

  /** `generator` makes code. For opt, it is the llc of the same release. */
  private constructor(
    readonly tool: Tool,
    private readonly job: Job,
    private readonly generator: { readonly tool: Tool; readonly job: Job },
  ) {}

  /** `source` is the name of the session's module, which tells the jobs of a command apart. */
  static async find(command: Command, source: string, signal: AbortSignal): Promise<Compiler> {
    try {
      const tool = await identifyTool(command, signal);
      const jobs = (await jobsOf(tool, signal)).filter(({ product }) => product);
      const job =
        jobs.length === 1
          ? jobs[0]
          : jobs.find(({ input = '' }) => basename(input) === basename(source));
      if (!job) throw new InputError(`the command does not compile ${source}`);
      return new Compiler(tool, job, tool.kind === 'opt' ? llcBeside(tool, job) : { tool, job });
    } catch (error) {
      throw error instanceof InputError ? new Stop('unknown', error.message) : error;
    }
  }

  get generatesCode(): boolean {
    return writesCode(this.job);
  }

  /** `text` is IR, or MIR if the command reads that. */
  generate(
    text: string,
    product: 'assembly' | 'object',
    flags: readonly string[],
    around: Surroundings,
  ): Promise<Compiled> {
    const { tool, job } = this.generator;
    if (job.product === 'mir') throw new Stop('unknown', 'the command stops before it makes code');
    const path = join(around.scratch, `${++this.files}.${isMir(text) ? 'mir' : 'll'}`);
    writeFileSync(path, text);
    const { argv } = making(tool, job, product);
    const isInput = (word: string): boolean =>
      filesNamedBy(['', word], around.directory).includes(job.input ?? '');
    const reading =
      tool.kind === 'clang'
        ? withLeading([...argv.slice(0, -2), 'ir', path], ['-disable-llvm-passes'])
        : argv.map((word) => (isInput(word) ? path : word));
    // The linker tells an object by its name, and the command's own output may be `f.s`.
    const output = product === 'object' ? 'code.o' : 'code.s';
    const writing = renameOutputs(reading, (name) => (name === job.output ? output : name));
    return this.run({ ...job, product, output, argv: withFlags(tool, writing, flags) }, around);
  }

  /** The extensions that `-mcpu` gives RISC-V, which only the assembly lists. One bounds the length of a vector. */
  async impliedExtensions({ triple = '' }: Module, around: Surroundings): Promise<string> {
    if (
      !triple.startsWith('riscv') ||
      !this.generator.job.argv.some((word) => /^--?mcpu/.test(word))
    )
      return '';
    const { output } = succeeded(
      await this.generate(`target triple = "${triple}"`, 'assembly', [], around),
    );
    return /"rv\d+\w*"/.exec(readFileSync(output, 'utf8'))?.[0] ?? '';
  }

  async optimise(
    flags: readonly string[],
    around: Surroundings,
  ): Promise<Compiled & { text: string }> {
    const { tool, job } = this;
    if (tool.kind === 'llc') throw new Stop('unknown', 'llc has no optimiser to run again');
    const argv =
      tool.kind === 'opt'
        ? withLeading(
            job.argv.filter((word) => word !== '-S'),
            ['-S'],
          )
        : making(tool, job, 'ir').argv;
    const compiled = succeeded(
      await this.run({ ...job, product: 'ir', argv: withFlags(tool, argv, flags) }, around),
    );
    return { ...compiled, text: readFileSync(compiled.output, 'utf8') };
  }

  private async run(job: Job, around: Surroundings): Promise<Compiled> {
    const [{ argv, output }] = redirected([job], join(around.scratch, `${++this.files}`));
    return { ...(await runToEnd(argv, around)), output };
  }
}

function llcBeside(opt: Tool, { argv, input = '' }: Job): { tool: Tool; job: Job } {
  const name = basename(argv[0]).replace(/opt(?!.*opt)/, 'llc');
  const program = argv[0] === basename(argv[0]) ? name : join(dirname(argv[0]), name);
  const target = argv.filter((word) => /^--?(m(triple|cpu|attr)=|opaque-pointers)/.test(word));
  const job = {
    argv: [program, ...target, input, '-o', 'code.o'],
    product: 'object',
    input,
    output: 'code.o',
  } as const;
  return { tool: { ...opt, kind: 'llc' }, job };
}

export function succeeded<Outcome extends Finished>(outcome: Outcome, what = 'LLVM'): Outcome {
  if (!outcome.failure) return outcome;
  const complaint = /^.*(?:error|undefined|truncated).*$/im.exec(outcome.messages)?.[0];
  throw new Stop('unknown', `${what} ${outcome.failure}${complaint ? ` (${complaint})` : ''}`);
}

/** From a log of the optimiser with `LIST_RUNS` and `-print-changed`, for one function. */
export function readOptimiserPipeline(log: string): Pipeline {
  const [passes, optional]: [string[], number[]] = [[], []];
  for (const line of log.match(/^(?:BISECT|(?:; )?\*\*\* IR).*/gm) ?? []) {
    const header = readHeader(line);
    if (COUNTED_RUN.test(line)) optional.push(-1);
    else if (header?.moment === 'after')
      optional[optional.length - 1] = passes.push(header.pass) - 1;
  }
  return { passes, optional };
}
