/** Looks at what a command compiles, where the dump flags or the log's reader need to know. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readUnit, type Unit } from '../../../src-core/mir/unit.ts';
import { InputError, type SourceText } from '../../../src-core/support/errors.ts';
import { decodeText } from '../../system/text.ts';
import { filesReadBy } from '../clang.ts';
import { findFunction } from '../find-function.ts';
import { loadInput } from '../input.ts';
import { expandResponseFiles, withLeading } from './arguments.ts';
import {
  namesPassesAsFlags,
  showsChanges,
  WHOLE_FUNCTION_FOR_LOOPS,
  type DumpWishes,
} from './dump-flags.ts';
import { making, redirected, type Job } from './jobs.ts';
import { runToEnd, type Surroundings } from './run.ts';
import type { Tool } from './tool.ts';

export interface Inputs extends Pick<DumpWishes, 'onlyFunction' | 'moduleWeight'> {
  /** The input, if the log will not have it. */
  readonly module?: SourceText;
}

interface ReadInput {
  readonly source: SourceText;
  readonly unit: Unit;
}

/** The sources and headers that clang's driver reads. Other tools have none. */
export async function filesCompiledBy(
  { kind, command }: Pick<Tool, 'kind' | 'command'>,
  signal: AbortSignal,
): Promise<string[]> {
  const argv = expandResponseFiles(command.argv, command.directory);
  return kind === 'clang' && argv[1] !== '-cc1' ? filesReadBy({ ...command, argv }, signal) : [];
}

/** `query` is what the user asked for, or else the exact names of some functions. */
export async function inspectInputs(
  tool: Tool,
  jobs: readonly Job[],
  query: string | readonly string[] | undefined,
  around: Surroundings,
): Promise<Inputs> {
  const isNarrowed = query !== undefined;
  // `-print-changed` begins with the whole module, except in llc.
  const logHasModule =
    (tool.kind === 'opt' && !jobs.some((job) => namesPassesAsFlags(tool, job))) ||
    (tool.kind === 'clang' && (showsChanges(tool) || !isNarrowed));
  const needsWeight = tool.version.major < WHOLE_FUNCTION_FOR_LOOPS;
  const compiling = logHasModule && !isNarrowed && !needsWeight ? [] : jobs;
  const inputs: (ReadInput | undefined)[] = [];
  for (const job of compiling.filter(({ product }) => product)) {
    inputs.push(await readInput(tool, job, around));
  }
  const functions = inputs.flatMap((input) => input?.unit.functions ?? []);
  const distinct = [...new Map(functions.map((fn) => [fn.name, fn])).values()];
  const isKnown = inputs.every((input) => input !== undefined);
  const names =
    typeof query === 'string' ? [isKnown ? findFunction(distinct, query).name : query] : query;
  const wanted = inputs.find((input) =>
    input?.unit.functions.some(({ name }) => names?.includes(name) ?? true),
  );
  const weights = inputs.map((input) =>
    input ? input.source.text.length * input.unit.functions.length : Infinity,
  );
  const module = logHasModule ? undefined : wanted?.source;
  return { onlyFunction: names?.join(), module, moduleWeight: Math.max(0, ...weights) };
}

async function readInput(
  tool: Tool,
  job: Job,
  around: Surroundings,
): Promise<ReadInput | undefined> {
  try {
    const source =
      tool.kind === 'clang'
        ? await frontEndOutput(tool, job, around)
        : (await loadInput(job.input ?? '', {}, around.signal)).source;
    return source && { source, unit: readUnit(source) };
  } catch (error) {
    // A patched LLVM may read what we cannot, and its dumps are worth having all the same.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

async function frontEndOutput(
  tool: Tool,
  job: Job,
  around: Surroundings,
): Promise<SourceText | undefined> {
  const [{ argv, output }] = redirected([making(tool, job, 'ir')], join(around.scratch, 'ir'));
  const { failure } = await runToEnd(withLeading(argv, ['-disable-llvm-passes']), around);
  const path = job.input ?? 'input.ll';
  return failure ? undefined : { path, text: decodeText(path, readFileSync(output)) };
}
