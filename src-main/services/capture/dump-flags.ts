/** Chooses the cheapest flags that make a release of LLVM show every change, each under its pass. */
import { devNull } from 'node:os';
import { readsMir, withFlags, type Job } from './jobs.ts';
import { start, type Surroundings } from './run.ts';
import type { Tool } from './tool.ts';

export interface DumpWishes {
  readonly onlyFunction: string | undefined;
  /** The passes of code generation that work on IR. Undefined if they are not known. */
  readonly irPasses: readonly string[] | undefined;
  /** The length of the module's text, times the number of its functions. */
  readonly moduleWeight: number;
}

/** The first release known to show machine passes under `-print-changed`. */
const CHANGED_MACHINE_PASSES = 19;
/** The first known to have `-print-loop-func-scope`. */
export const WHOLE_FUNCTION_FOR_LOOPS = 22;
/** Up to this weight, dumping the whole module after every pass takes a few seconds at most. */
const LIGHT_MODULE = 100_000;
const FIRST_PASS = 'pre-isel-intrinsic-lowering';

export function dumpFlags(tool: Tool, job: Job, wishes: DumpWishes): string[] {
  const { onlyFunction } = wishes;
  const filter = onlyFunction === undefined ? [] : [`-filter-print-funcs=${onlyFunction}`];
  const common = [...loopFlags(tool, wishes), ...filter];
  if (namesPassesAsFlags(tool, job)) return ['-print-before-all', '-print-after-all', ...common];
  if (tool.kind === 'opt') return ['-print-changed', '-print-before-changed', ...common];
  const allocator = tool.version.hasAssertions ? ['-debug-only=regalloc'] : [];
  return [...passFlags(tool, job, wishes), '-print-regmask-num-regs=-1', ...allocator, ...common];
}

/** As in `opt -codegenprepare`. The passes of code generation then run under the old pass manager, which ignores `-print-changed`. */
export function namesPassesAsFlags({ kind }: Tool, { argv }: Job): boolean {
  return (
    kind === 'opt' && !argv.some((word) => /^--?(passes|p|O[0-3sz]|enable-new-pm)(=|$)/.test(word))
  );
}

/** Without these, a loop pass dumps only its loop. */
function loopFlags({ version }: Tool, { moduleWeight }: DumpWishes): string[] {
  if (version.major >= WHOLE_FUNCTION_FOR_LOOPS) return ['-print-loop-func-scope'];
  return moduleWeight <= LIGHT_MODULE ? ['-print-module-scope'] : [];
}

function passFlags(tool: Tool, job: Job, { irPasses }: DumpWishes): string[] {
  // Which pass is the first to see MIR depends on the analyses that the others need.
  const input = readsMir(job) ? ['-print-before-all'] : [];
  // The dump after the pass that follows a loop pass would mix the work of the two.
  const afterLoops = irPasses?.filter((_, at) => irPasses[at - 1] === 'loop-reduce') ?? [];
  const before = `-print-before=${[FIRST_PASS, ...afterLoops, 'greedy', 'virtregrewriter'].join()}`;
  if (!showsChanges(tool) || !irPasses) return [...input, before, '-print-after-all'];
  // The last is for the functions that the outliner makes, which no pass may go on to change.
  const after = [...irPasses, 'virtregrewriter', 'stack-frame-layout'];
  // A pass that deletes a loop leaves no dump, so its result is seen only before the next one.
  return [
    ...input,
    '-print-changed',
    '-print-before-changed',
    before,
    `-print-after=${after.join()}`,
  ];
}

export function showsChanges({ version }: Tool): boolean {
  return version.major >= CHANGED_MACHINE_PASSES;
}

/**
 * `-print-changed` leaves out the IR passes of code generation, so they are asked for by name. The
 * tool lists its pipeline before it runs it, and is stopped once it has.
 */
export async function irPassesOf(
  tool: Tool,
  job: Job,
  surroundings: Surroundings,
): Promise<string[] | undefined> {
  if (job.product === 'ir' || readsMir(job)) return [];
  // clang would optimise its input first, and the pipeline does not depend on that.
  const isEmptied = tool.kind === 'clang' && job.input !== undefined;
  const argv = isEmptied ? [...job.argv.slice(0, -1), devNull] : job.argv;
  const run = start(withFlags(tool, argv, ['-debug-pass=Arguments']), surroundings);
  let [text, pipeline] = ['', undefined as string | undefined];
  for await (const chunk of run.chunks) {
    text += Buffer.from(chunk).toString();
    pipeline = /^Pass Arguments: (.* -targetpassconfig .*)\r?\n/m.exec(text)?.[1];
    if (pipeline !== undefined || text.includes('*** IR ')) break;
  }
  await run.stop();
  const passes = pipeline?.trim().replace(/^-/, '').split(' -');
  const selection = passes?.findIndex((pass) => /isel$|^irtranslator$/.test(pass)) ?? -1;
  return passes
    ?.slice(0, selection < 0 ? undefined : selection)
    .filter((pass) => pass !== 'verify');
}
