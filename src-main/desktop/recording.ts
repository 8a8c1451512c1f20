/**
 * The jobs that record a new input for a window. Each gives a draft, which holds what
 * was done by then if the job is cancelled.
 */
import { parseArgsStringToArgv } from 'string-argv';
import type { CompileOptions } from '../../src-core/model/compile-options.ts';
import type { CaptureRequest } from '../../src-core/session/host/requests.ts';
import { findClang } from '../services/clang.ts';
import type { CompileRequest } from '../services/compile/index.ts';
import { LiveCompile } from '../services/compile/live.ts';
import { isDump, type Input } from '../services/input.ts';
import { clangCommand, type SourceBuild } from '../services/source-settings.ts';
import { WorkingCopy } from '../store/working-copy.ts';
import { runJob } from '../workers/run-job.ts';
import { recordDraft } from './drafts.ts';
import type { Workspace } from './workspace.ts';

/** A session that is ready to be shown. With `live`, a compile is still adding functions to it. */
export interface Opened {
  readonly copy: WorkingCopy;
  readonly live?: LiveCompile;
}

export function adopted(draft: string): Opened {
  return { copy: WorkingCopy.adopt(draft) };
}

/** Stops its compile, and deletes the draft. */
export function discard({ copy, live }: Opened): void {
  copy.discard();
  live?.stop();
  // Until it stops, the compile may still write a journal.
  void live?.ended.then(() => WorkingCopy.deleteDraft(copy.path));
}

/** If this is cancelled and `keepsPart`, the session has the functions that were done by then. */
export async function compile(
  { controls }: Workspace,
  request: CompileRequest,
  keepsPart = true,
): Promise<Opened> {
  let live: LiveCompile | undefined;
  const start = async (record: string): Promise<void> => {
    live = await LiveCompile.start({ ...request, record }, controls);
  };
  const { copy } = adopted(await recordDraft(start, keepsPart));
  copy.isVouchedFor = request.heritage ? request.heritage.own === true : true;
  return { copy, live };
}

/** Runs clang on C or C++, and then our back end, unless the user wants to see clang's own. */
export async function compileSource(
  workspace: Workspace,
  build: SourceBuild,
  others?: CompileOptions,
  keepsPart = true,
): Promise<Opened> {
  const { file, compiler, target, level } = build;
  const clang = { ...build.clang, path: await findClang(build) };
  if (compiler === 'spillway') {
    const options = { ...others, target, level };
    return compile(workspace, { input: file, options, clang }, keepsPart);
  }
  const request = { argv: clangCommand({ ...build, clang }), directory: clang.directory };
  const job = (record: string): Promise<unknown> =>
    runJob('capture', { ...request, record }, workspace.controls);
  return adopted(await recordDraft(job, keepsPart));
}

export async function importLog(
  { controls }: Workspace,
  log: Input,
  options?: CompileOptions,
): Promise<Opened> {
  const request = { log, target: options?.target };
  return adopted(
    await recordDraft((record) => runJob('import', { ...request, record }, controls), true),
  );
}

export async function keptRun({ controls }: Workspace, path: string): Promise<Opened> {
  return adopted(await recordDraft((record) => runJob('kept-run', { path, record }, controls)));
}

export function recordText(
  workspace: Workspace,
  text: string,
  options?: CompileOptions,
): Promise<Opened> {
  if (isDump(text)) return importLog(workspace, { path: 'pasted.log', text }, options);
  const path = /^---/m.test(text) ? 'pasted.mir' : 'pasted.ll';
  return compile(workspace, { input: { path, text }, options });
}

export async function capture({ controls }: Workspace, form: CaptureRequest): Promise<Opened> {
  const argv = parseArgsStringToArgv(form.command);
  const directory = form.directory.trim() || undefined;
  const whole = form.scope === 'build' ? { build: argv } : { compileCommands: form.command.trim() };
  const request = { argv, directory, function: form.function || undefined };
  const job = (record: string): Promise<unknown> =>
    form.scope
      ? runJob('survey', { ...whole, directory, record }, controls)
      : runJob('capture', { ...request, record }, controls);
  return adopted(await recordDraft(job, true));
}
