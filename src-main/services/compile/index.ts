/** Compiles an input, and records a session if asked to. */
import { basename } from 'node:path';
import { environmentFor } from '../../../src-core/backend/compile/environment.ts';
import { producesAssembly, schedulePasses } from '../../../src-core/backend/compile/schedule.ts';
import { checkModule } from '../../../src-core/ir/parser/index.ts';
import { readUnit, type Unit } from '../../../src-core/mir/unit.ts';
import { skipsOf, type CompileOptions } from '../../../src-core/model/compile-options.ts';
import type { Origin } from '../../../src-core/session/contents.ts';
import { InputError, type SourceText } from '../../../src-core/support/errors.ts';
import { compressMeanwhile } from '../../store/packing.ts';
import { SessionWriter, type RecordingChoices } from '../../store/session-writer.ts';
import { refuseOverwrite } from '../../system/same-file.ts';
import type { ClangOptions } from '../clang.ts';
import { loadExtensions } from '../extensions.ts';
import { findFunction } from '../find-function.ts';
import { refuseDump, type Input } from '../input.ts';
import { CancelledError, jobContext, type JobContext } from '../job.ts';
import { runFrontEnd, type FrontEndOutput } from './front-end.ts';
import type { Outcome } from './one-function.ts';
import { compileAll, prepareHelper, type Plan } from './parallel.ts';
import { reportOn, type CompileReport } from './report.ts';
import { NamedFiles, placesOf, readSources } from './sources.ts';

export interface CompileRequest extends RecordingChoices {
  readonly input: Input;
  readonly options?: CompileOptions;
  readonly clang?: ClangOptions;
  /** The path of the session to write. If the job is cancelled, it holds what was done by then. */
  readonly record?: string;
  /** Where the caller will put the output, so that the compile is refused if that is an input. */
  readonly output?: string;
  /** The number of threads. The default suits the machine and the size of the input. */
  readonly jobs?: number;
  /** For the text of a session that is compiled again: what the new session takes from the old. */
  readonly heritage?: Heritage;
  /** Set by `LiveCompile`. Its one element is the position of the function to compile next. */
  readonly wanted?: Int32Array;
}

/** The detail of a compile's progress, while its session can be read. */
export interface CompileNews {
  /** The names of all the functions, in order. */
  readonly listed?: readonly string[];
  /** The id of a function that is now in the session. */
  readonly finished?: number;
}

/** A smaller module is compiled so soon that it is better shown whole. */
const SMALLEST_LIVE_INPUT = 100_000;

export interface Heritage {
  readonly origin: Origin;
  readonly sources: readonly SourceText[];
  /** Whether this user made the old session. If not, its command stays a stranger's. */
  readonly own?: boolean;
}

/** Throws an `InputError` for input or options that cannot be read. Other failures are reported. */
export async function compile(
  request: CompileRequest,
  context: JobContext<CompileNews> = jobContext(),
): Promise<CompileReport> {
  const { input, record, output, heritage } = request;
  const outputs = [record, output];
  refuseOverwrite([typeof input === 'string' ? input : undefined], outputs);
  refuseOverwrite(request.options?.plugins ?? [], outputs);
  if (record !== undefined) SessionWriter.checkDestination(record, request);
  context.progress({ stage: 'Reading', done: 0 });
  const loaded = await runFrontEnd(request, context.signal);
  const keepsText = record !== undefined && request.embedSources !== false;
  const packing = keepsText ? compressMeanwhile(loaded.source.text) : undefined;
  const plan = await planCompile(loaded, request);
  refuseOverwrite([...loaded.filesRead, ...plan.pluginFiles], outputs);
  const { origin } = heritage ?? loaded;
  const settings = { ...request, own: heritage ? heritage.own : true, inPlace: !!plan.wanted };
  const writer =
    record === undefined ? undefined : SessionWriter.create(record, origin, plan.options, settings);
  const files = new NamedFiles(plan.unit.module);
  const takeSourcesOf = ({ result }: Outcome): void => {
    const named = files.newFor(result.name, result.assembly?.files);
    if (named.length === 0) return;
    refuseOverwrite(
      named.flatMap(({ path }) => placesOf(path, origin.path)),
      outputs,
    );
    if (heritage || !writer?.embedsSources) return;
    for (const source of readSources(named, origin.path, loaded.filesRead))
      writer.addSource(source);
  };
  try {
    for (const source of heritage?.sources ?? []) writer?.addSource(source);
    if (plan.warning) writer?.addNotice(plan.warning);
    const { source, options, unit } = plan;
    const triple = options.target ?? unit.module.triple;
    const module = writer?.addModule(
      { name: basename(source.path), triple, source },
      await packing,
    );
    const outcomes = await compileFunctions({ ...plan, module }, writer, context, takeSourcesOf);
    const report = reportOn(plan, outcomes, (notice) => writer?.addNotice(notice));
    writer?.finish();
    return { ...report, clangOutput: loaded.diagnostics };
  } catch (error) {
    if (error instanceof CancelledError) writer?.finish(false);
    if (error instanceof InputError && error.place) throwFirstSyntaxError(plan);
    throw error;
  } finally {
    writer?.discard();
  }
}

async function planCompile(loaded: FrontEndOutput, request: CompileRequest): Promise<Plan> {
  const { source, warning } = loaded;
  const { options: given = {}, jobs, wanted: watched } = request;
  // The function that somebody is waiting for gets the machine to itself.
  if (!watched) prepareHelper({ source, options: given, jobs });
  const unit = readInput(source);
  const skip = skipsOf(given).map(({ function: name, step }) => ({
    function: findFunction(unit.functions, name).name,
    step,
  }));
  const options: CompileOptions = { ...given, skip: skip.length > 1 ? skip : skip.at(0) };
  const extensions = await loadExtensions(options);
  // Bad options are an error even where there is no function to trip over them.
  const first = unit.functions.at(0)?.name;
  schedulePasses(environmentFor(unit.module, options, first).target, options, extensions);
  if (options.verify || !producesAssembly(options)) checkModule(unit.module);
  const settings = { options, extensions, record: request.record !== undefined };
  const wanted = source.text.length >= SMALLEST_LIVE_INPUT ? watched : undefined;
  return { unit, source, options, settings, jobs, wanted, warning, pluginFiles: extensions.files };
}

function readInput(source: SourceText): Unit {
  try {
    return readUnit(source);
  } catch (error) {
    refuseDump(source);
    throw error;
  }
}

/** Functions are not compiled in the order of the file, but its first error is the one to show. */
function throwFirstSyntaxError({ unit, options }: Plan): void {
  for (const { name } of unit.functions) {
    unit.readFunction(name, environmentFor(unit.module, options, name).target);
  }
}

/** Returns the outcomes in the order of the file. */
async function compileFunctions(
  plan: Plan,
  writer: SessionWriter | undefined,
  context: JobContext<CompileNews>,
  onOutcome: (outcome: Outcome) => void,
): Promise<Outcome[]> {
  const { unit } = plan;
  const total = unit.functions.reduce((sum, { weight }) => sum + weight, 0);
  const outcomes: Outcome[] = [];
  let done = 0;
  const report = (news: CompileNews): void =>
    context.progress({ stage: 'Compiling', done, total, detail: plan.wanted && news });
  report({ listed: unit.functions.map(({ name }) => name) });
  await compileAll(plan, ({ packed, ...outcome }) => {
    const id = outcome.position + 1;
    onOutcome(outcome);
    if (packed) writer?.addPacked(packed, id);
    outcomes.push(outcome);
    done += unit.functions[outcome.position].weight;
    report({ finished: id });
  });
  return outcomes.sort((one, other) => one.position - other.position);
}
