/**
 * Finds ways to show a session's failure on one file of IR or MIR.
 *
 * Maintainers want llc or opt, and the reducer wants a command that is quick. So for clang, these
 * are tried first, on the IR that clang would have handed them. clang itself comes last.
 */
import { readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { looksLikeMir } from '../../../src-core/mir/parser/index.ts';
import type { CompileOptions } from '../../../src-core/model/compile-options.ts';
import type { Command, FunctionEntry } from '../../../src-core/session/contents.ts';
import { InputError } from '../../../src-core/support/errors.ts';
import { refuseRedacted } from '../../store/redaction.ts';
import type { Session } from '../../store/session.ts';
import { statIfThere } from '../../system/atomic-file.ts';
import { expandResponseFiles, renameOutputs, withLeading } from '../capture/arguments.ts';
import { filesCompiledBy } from '../capture/inputs.ts';
import { jobsOf, making, redirected, type Job } from '../capture/jobs.ts';
import { runToEnd, type Scratch, type Surroundings } from '../capture/run.ts';
import { identifyTool, type Tool } from '../capture/tool.ts';
import { companionOf } from '../companions.ts';
import { loadInput } from '../input.ts';
import { llcOptionsFor } from '../probe/clang-options.ts';
import { compilationOf } from '../survey/timelines.ts';

/** `tool.command` has the flags, and neither an input nor an output. */
export type Recipe = { readonly tool: Tool } | { readonly options: CompileOptions };

export interface Start {
  readonly recipe: Recipe;
  readonly text: string;
}

/** What clang's front end alone reads. They also hold most of what is private in a command. */
const FRONT_END_OPTION =
  /^-(?:[DUI]|i(?:system|quote|nclude\S*|sysroot|dirafter|macros)|internal-\S+|resource-dir|main-file-name|MT|dwarf-debug-flags|record-command-line|dumpdir|ferror-limit|x)$/;
const FRONT_END_FLAG =
  /^-(?:[DUIW].|std=|f\w+-compilation-dir=|sys-header-deps$|MP$|fcolor-diagnostics$|disable-free$|clear-ast)/;

export function extensionOf(text: string): 'mir' | 'll' {
  return looksLikeMir(text) ? 'mir' : 'll';
}

/** What reducing may run, for the user to agree to: the command of a function, or those of all. */
export function storedCommands(session: Session, entry: FunctionEntry | undefined): Command[] {
  const isSurvey = session.info.origin.kind === 'surveyed';
  const all = session.modules().filter(({ compilation }) => compilation ?? !isSurvey);
  const modules = entry ? [entry.module] : all.map(({ id }) => id);
  const commands = modules.flatMap((module) => storedCommand(session, module) ?? []);
  return [...new Map(commands.map((one) => [JSON.stringify(one), one])).values()];
}

/** Undefined for our own compiler. */
function storedCommand(session: Session, module: number): Command | undefined {
  const { kind, command } = session.info.origin;
  if (kind === 'compiled') return undefined;
  if (kind === 'surveyed') return compilationOf(session, module).command;
  if (kind !== 'captured' || !command) {
    const cause = `${session.path} does not say which command made it, so nothing can be run again`;
    throw new InputError(`${cause}; record it with \`spillway capture\``);
  }
  refuseRedacted(command, session.path);
  return command;
}

/** A session names only the headers that it embeds, so the compiler is asked for the others. */
export async function filesReadFor(
  session: Session,
  module: number,
  signal: AbortSignal,
): Promise<string[]> {
  const command = storedCommand(session, module);
  if (!command || !statIfThere(command.directory)?.isDirectory()) return [];
  return filesCompiledBy(await identifyTool(command, signal), signal);
}

/** The likeliest first. Each is made only if those before it did not show the failure. */
export async function* startsFor(
  session: Session,
  module: number,
  around: Scratch,
): AsyncGenerator<Start> {
  const stored = session.moduleSource(module)?.text;
  const command = storedCommand(session, module);
  if (!command) {
    // A step's number means another decision in other code.
    const options = { ...session.info.options, skip: undefined, finishFrom: undefined };
    if (stored !== undefined) yield { recipe: { options }, text: stored };
    return;
  }
  // Someone else's folder is seldom here, and llc does not need it.
  const directory = statIfThere(command.directory)?.isDirectory()
    ? command.directory
    : around.scratch;
  const tool = await identifyTool({ ...command, directory }, around.signal);
  if (tool.kind === 'clang')
    return yield* clangStarts(tool, session, module, { ...around, directory });
  const argv = expandResponseFiles(command.argv, directory);
  const { path } = session.info.origin;
  const isInput = (word: string): boolean =>
    resolve(command.directory, word) === path || /^[^-].*\.(?:ll|bc|mir)$/.test(word);
  const flags = withoutOutputs(argv).filter(
    (word, at) => at === 0 || (!isInput(word) && !/^--?$/.test(word)),
  );
  const recipe = {
    tool: withArguments(
      tool,
      flags.map((word) => anchored(word, directory)),
    ),
  };
  const text = path === undefined ? undefined : await textOf(path, tool, { ...around, directory });
  if (text !== undefined) yield { recipe, text };
  if (stored !== undefined && stored !== text) yield { recipe, text: stored };
}

async function* clangStarts(
  tool: Tool,
  session: Session,
  module: number,
  around: Surroundings,
): AsyncGenerator<Start> {
  const { name, compilation } = session.module(module);
  const jobs = (await jobsOf(tool, around.signal)).filter(({ product }) => product);
  const isOwn = ({ input = '' }: Job): boolean =>
    compilation ? input === compilation.input : basename(input) === basename(name);
  const job = jobs.find(isOwn) ?? jobs[0];
  const irOf = async (flags: readonly string[]): Promise<string | undefined> => {
    const [{ argv, output }] = redirected([making(tool, job, 'ir')], join(around.scratch, 'clang'));
    const { failure } = await runToEnd(withLeading(argv, flags), around);
    return failure ? undefined : readFileSync(output, 'utf8');
  };
  const standIn = async (
    kind: 'llc' | 'opt',
    flags: readonly string[],
  ): Promise<Recipe | undefined> => {
    const program = await companionOf(tool, kind);
    return program === undefined
      ? undefined
      : { tool: { ...withArguments(tool, [program, ...flags]), kind } };
  };
  const options = llcOptionsFor(job.argv).filter((word) => !word.startsWith('-probe-'));
  const [llc, optimised] = [await standIn('llc', options), await irOf([])];
  if (llc && optimised !== undefined) yield { recipe: llc, text: optimised };
  const text = await irOf(['-disable-llvm-passes']);
  if (text === undefined) return;
  const level = job.argv.findLast((word) => /^-O[0-3sz]$/.test(word)) ?? '-O0';
  const opt = await standIn('opt', [
    level,
    ...job.argv.filter((_, at) => job.argv[at - 1] === '-mllvm'),
  ]);
  if (opt) yield { recipe: opt, text };
  const kept = withoutOutputs(job.argv.slice(0, -1)).filter(
    (word, at, all) =>
      ![word, all[at - 1] ?? ''].some((one) => FRONT_END_OPTION.test(one)) &&
      !FRONT_END_FLAG.test(word),
  );
  yield {
    recipe: { tool: withArguments(tool, [tool.command.argv[0], ...kept.slice(1), '-x', 'ir']) },
    text,
  };
}

function withArguments(tool: Tool, argv: readonly string[]): Tool {
  return { ...tool, command: { ...tool.command, argv } };
}

function withoutOutputs(argv: readonly string[]): string[] {
  const marked = renameOutputs(argv, () => '\0');
  return marked.filter((word, at) => !word.endsWith('\0') && marked[at + 1] !== '\0');
}

/** A program or a plugin at a relative path, so that the command runs from any folder. */
function anchored(word: string, directory: string): string {
  const [, option = '', value] = /^(-[^=]*=)?(.*)$/s.exec(word) ?? ['', '', word];
  const path = resolve(directory, value);
  return /\/|\.(?:so|dylib)$/.test(value) && value.length < 1000 && statIfThere(path)?.isFile()
    ? option + path
    : word;
}

/** Bitcode is read by the tool's own release, since it may not read what a newer one writes. */
async function textOf(path: string, tool: Tool, around: Surroundings): Promise<string | undefined> {
  if (!statIfThere(path)?.isFile()) return undefined;
  const [output, disassembler] = [
    join(around.scratch, 'bitcode.ll'),
    path.endsWith('.bc') && (await companionOf(tool, 'llvm-dis')),
  ];
  if (disassembler && !(await runToEnd([disassembler, path, '-o', output], around)).failure) {
    return readFileSync(output, 'utf8');
  }
  return (await loadInput(path, {}, around.signal)).source.text;
}

/** The program and the flags, as they would be typed. */
export function argvOf(recipe: Recipe): readonly string[] {
  if ('tool' in recipe) return recipe.tool.command.argv;
  const {
    target,
    level,
    passes,
    startBefore,
    stopAfter,
    settings = {},
    plugins = [],
    faults = [],
  } = recipe.options;
  const valued = {
    target,
    passes: passes && (passes.join() || 'none'),
    'start-before': startBefore,
    'stop-after': stopAfter,
  };
  const switches = {
    verify: recipe.options.verify,
    'function-sections': recipe.options.functionSections,
    'data-sections': recipe.options.dataSections,
  };
  return [
    ...['spillway', 'compile', ...(level ? [`-${level}`] : [])],
    ...Object.entries(valued).flatMap(([name, value]) =>
      value === undefined ? [] : `--${name}=${value}`,
    ),
    ...Object.entries(switches).flatMap(([name, isOn]) => (isOn ? `--${name}` : [])),
    ...Object.entries(settings).map(([name, value]) => `--set=${name}=${value}`),
    ...plugins.map((path) => `--plugin=${resolve(path)}`),
    ...faults.map((name) => `--fault=${name}`),
  ];
}
