/**
 * Surveys a whole build: a module for each file, with the size and the spills of each function, and
 * the command that compiles the file again. No timeline is recorded until one is asked for.
 */
import { availableParallelism } from 'node:os';
import { basename, resolve } from 'node:path';
import type { Command, Origin } from '../../../src-core/session/contents.ts';
import { InputError } from '../../../src-core/support/errors.ts';
import { SessionWriter, type RecordingChoices } from '../../store/session-writer.ts';
import { realPath, statIfThere } from '../../system/atomic-file.ts';
import { withScratchFolder } from '../../system/cleanup.ts';
import { fileKind, readHead } from '../../system/file-kind.ts';
import { locate } from '../../system/programs.ts';
import { refuseOverwrite } from '../../system/same-file.ts';
import { filesCompiledBy } from '../capture/inputs.ts';
import type { Scratch } from '../capture/run.ts';
import { checkFolder, commandAsTyped, identifyTool, withHome, type Tool } from '../capture/tool.ts';
import { CancelledError, jobContext, type JobContext } from '../job.ts';
import { asClang, ClangSurveyor } from './clang.ts';
import { databasePath, readDatabase } from './database.ts';
import { Inventory } from './inventory.ts';
import { interceptBuild, type Announced, type Watch } from './interception.ts';
import { RustSurveyor } from './rustc.ts';

export interface SurveyRequest extends RecordingChoices {
  /** The path of the session to write. If the job is cancelled, it has the files that were done. */
  readonly record: string;
  /** The command that builds. No shell reads it. */
  readonly build?: readonly string[];
  /** Instead of `build`: a compilation database, whose files are compiled in a scratch folder. */
  readonly compileCommands?: string;
  readonly directory?: string;
  /** How many files of the database are compiled at once. The default is one for each core. */
  readonly jobs?: number;
  /** Let the build print to our own standard output and standard error. */
  readonly showOutput?: boolean;
}

export interface SurveyReport {
  readonly files: number;
  readonly functions: number;
  readonly notices: readonly string[];
  /** What went wrong in the build. */
  readonly failure?: string;
}

/** Fills the inventory, and returns what went wrong in the build, if anything did. */
export type Surveying = (inventory: Inventory, around: Scratch) => Promise<string | undefined>;

const NOT_LLVM = 'they were not compiled by clang or rustc';

export async function surveyBuild(
  request: SurveyRequest,
  context: JobContext = jobContext(),
): Promise<SurveyReport> {
  const { build, compileCommands, directory, showOutput } = request;
  if (compileCommands !== undefined) {
    const path = databasePath(resolve(withHome(directory ?? '.'), withHome(compileCommands)));
    const commands = readDatabase(path);
    refuseOverwrite([path, ...commands.map(({ file }) => file)], [request.record]);
    return recordSurvey(request, { kind: 'surveyed', path }, context, (inventory, around) =>
      surveyCommands(commands, inventory, around, request.jobs),
    );
  }
  if (!build?.length) throw new InputError('give the build after --, such as: --build -- make -j8');
  const command = commandAsTyped(build, directory);
  checkFolder(command.directory);
  if (showOutput) refuseOverwrite([], ['-', request.record]);
  return recordSurvey(request, { kind: 'surveyed', command }, context, (inventory, around) =>
    watchBuild(command, inventory, { ...around, showOutput }),
  );
}

export async function recordSurvey(
  request: RecordingChoices & { readonly record: string; readonly own?: boolean },
  origin: Origin,
  context: JobContext,
  surveying: Surveying,
): Promise<SurveyReport> {
  const { signal } = context;
  SessionWriter.checkDestination(request.record, request);
  const inventory = new Inventory((done) => {
    if (!signal.aborted)
      context.progress({ stage: `Surveying file ${done}`, done, total: inventory.expected });
  });
  let failure: string | undefined;
  try {
    failure = await withScratchFolder((scratch) => surveying(inventory, { scratch, signal }));
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  if (inventory.isEmpty) {
    throw signal.aborted
      ? new CancelledError()
      : new InputError(nothingCompiled(inventory, failure));
  }
  await refuseToReplaceSource(inventory, request.record);
  const toolVersion = await inventory.toolVersion();
  const withoutSources = request.embedSources === false || undefined;
  const writer = SessionWriter.create(
    request.record,
    { ...origin, toolVersion, withoutSources },
    {},
    { own: true, ...request },
  );
  try {
    const counts = inventory.save(writer);
    const { notices } = inventory;
    for (const notice of [...(failure && !signal.aborted ? [failure] : []), ...notices])
      writer.addNotice(notice);
    writer.finish(!signal.aborted && failure === undefined);
    if (signal.aborted) throw new CancelledError();
    return { ...counts, notices, failure };
  } finally {
    writer.discard();
  }
}

/** Listing headers runs the preprocessor on every file, so it waits for a destination that could be one. */
async function refuseToReplaceSource(
  { paths, commands }: Inventory,
  record: string,
): Promise<void> {
  refuseOverwrite(paths, [record]);
  if (!statIfThere(record)?.size || fileKind(readHead(record)) === 'an SQLite database') return;
  // A survey that was cancelled is written too.
  const { signal } = new AbortController();
  for (const command of commands.filter(({ directory }) => statIfThere(directory)))
    refuseOverwrite(await filesCompiledBy({ kind: 'clang', command }, signal), [record]);
}

function nothingCompiled({ notices }: Inventory, failure: string | undefined): string {
  const advice = 'If the build is up to date, clean it first.';
  const causes = [...(failure ? [failure] : []), ...notices];
  return [
    'neither clang nor rustc compiled a file to machine code.',
    ...(causes.length > 0 ? causes : [advice]),
  ].join('\n');
}

async function watchBuild(
  command: Command,
  inventory: Inventory,
  around: Scratch,
): Promise<string | undefined> {
  const quiet = { ...around, showOutput: false };
  const [clang, rustc] = [new ClangSurveyor(inventory, quiet), new RustSurveyor(inventory, quiet)];
  const watch = (compiler: Announced): Watch | undefined => {
    const name = basename(compiler.argv[0]);
    if (!name.startsWith('cc1')) return (name === 'rustc' ? rustc : clang).watch(compiler);
    const source = compiler.argv.find((word) => /^[^-].*\.(?:c|cc|cpp|cxx)$/.test(word));
    if (source && !compiler.argv.includes('-E')) inventory.leaveOut(source, NOT_LLVM);
    return undefined;
  };
  const onFault = ({ message }: Error): void => {
    if (!around.signal.aborted) inventory.leaveOut(message, 'they could not be surveyed');
  };
  try {
    const { failure, messages } = await interceptBuild(command, { ...around, watch, onFault });
    return failure && `${command.argv[0]} ${failure}${messages && `:\n${messages.trimEnd()}`}`;
  } finally {
    await rustc.end();
  }
}

/** `input` picks one of several files that a command compiles. */
export async function surveyCommands(
  commands: readonly { command: Command; file: string; input?: string }[],
  inventory: Inventory,
  around: Scratch,
  jobs = availableParallelism(),
): Promise<string | undefined> {
  const clang = new ClangSurveyor(inventory, around);
  const tools = new Map<string, Promise<Tool | undefined>>();
  const queue = commands.values();
  let failures = 0;
  inventory.expected = commands.length;
  const work = async (): Promise<void> => {
    for (const { command: given, file, input } of queue) {
      try {
        const command = byClangsName(given);
        const [program] = command.argv;
        if (!tools.has(program)) tools.set(program, clangOf(command, around.signal));
        const tool = await tools.get(program);
        checkFolder(command.directory);
        if (!tool) inventory.leaveOut(file, NOT_LLVM);
        else if (!(await clang.survey({ ...tool, command }, input))) failures++;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        if (/compiles nothing/.test(error.message)) continue;
        failures++;
        inventory.leaveOut(
          `${file} (${error.message.replaceAll('\n', ' ')})`,
          'they did not compile',
        );
      }
    }
  };
  const ends = await Promise.allSettled(Array.from({ length: Math.max(1, jobs) }, work));
  for (const end of ends) if (end.status === 'rejected') throw end.reason;
  return failures > 0 ? `${failures} of the ${commands.length} commands failed` : undefined;
}

/** `cc` may be clang. */
function byClangsName({ argv, directory }: Command): Command {
  const path = locate(argv[0], directory);
  const program = path === undefined ? argv[0] : realPath(path);
  return { argv: asClang(argv, program) ?? argv, directory };
}

async function clangOf(command: Command, signal: AbortSignal): Promise<Tool | undefined> {
  return basename(command.argv[0]).includes('clang') ? identifyTool(command, signal) : undefined;
}
