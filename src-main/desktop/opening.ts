/** Turns what the user asks to open into a working copy, by whichever job that takes. */
import { resolve } from 'node:path';
import { parseArgsStringToArgv } from 'string-argv';
import { EXAMPLES, type Example } from '../../resources/examples/index.ts';
import type { CompileOptions } from '../../src-core/compile/options.ts';
import { InputError, required } from '../../src-core/support/errors.ts';
import { classifyFile, isDump, type Input } from '../services/input.ts';
import { updateSession } from '../store/editable-session.ts';
import { WorkingCopy } from '../store/working-copy.ts';
import { runJob } from '../workers/run-job.ts';
import type { ForkRequest, OpenRequest } from './contract/ipc.ts';
import { readSavedView } from './contract/saved-view.ts';
import type { SessionView } from './contract/views.ts';
import { confirmPlugins } from './dialogs.ts';
import { checkedDraft, draftsFolder, recordDraft } from './drafts.ts';
import { examplePath, writeNotes } from './examples.ts';
import { rememberRecent } from './recent.ts';
import { createWindow } from './window.ts';
import type { Workspace } from './workspace.ts';

/** What these give cannot be had again by opening a file. */
const PRECIOUS: readonly OpenRequest['kind'][] = ['text', 'capture', 'draft'];

/** The session that the window had stays until the new one is ready. */
export async function open(
  workspace: Workspace,
  request: OpenRequest,
): Promise<SessionView | undefined> {
  if (request.kind === 'draft' && workspace.isShowing(request.draft)) return workspace.view();
  if (!(await workspace.mayLeave())) return undefined;
  const copy = await workingCopyFor(workspace, request);
  if (!workspace.window.isDestroyed()) return workspace.show(copy, PRECIOUS.includes(request.kind));
  copy.discard();
  return undefined;
}

async function workingCopyFor(workspace: Workspace, request: OpenRequest): Promise<WorkingCopy> {
  switch (request.kind) {
    case 'file':
      return openFile(workspace, resolve(request.path), request.options);
    case 'text':
      return WorkingCopy.adopt(await recordText(workspace, request.text, request.options));
    case 'example':
      return openExample(
        workspace,
        required(
          EXAMPLES.find(({ id }) => id === request.id),
          'example',
        ),
      );
    case 'draft':
      return WorkingCopy.adopt(checkedDraft(request.draft));
    case 'module':
      return WorkingCopy.adopt(await importWithModule(workspace, request.path));
    case 'capture':
      return WorkingCopy.adopt(await capture(workspace, request));
    case 'recompile':
      return WorkingCopy.adopt(await recompile(workspace, request.options, request.reread));
  }
}

async function openFile(
  workspace: Workspace,
  path: string,
  options?: CompileOptions,
): Promise<WorkingCopy> {
  const example = EXAMPLES.find((each) => examplePath(each) === path);
  if (example && !options) return openExample(workspace, example);
  const kind = classifyFile(path);
  const copy =
    kind === 'session'
      ? WorkingCopy.copyOf(path, draftsFolder())
      : WorkingCopy.adopt(await (kind === 'dump' ? importLog : compile)(workspace, path, options));
  rememberRecent(path);
  return copy;
}

async function openExample(workspace: Workspace, example: Example): Promise<WorkingCopy> {
  const copy = WorkingCopy.adopt(await compile(workspace, examplePath(example), example.options));
  writeNotes(example, copy);
  return copy;
}

function compile({ controls }: Workspace, input: Input, options?: CompileOptions): Promise<string> {
  return recordDraft((record) => runJob('compile', { input, options, record }, controls));
}

function importLog({ controls }: Workspace, log: Input, options?: CompileOptions): Promise<string> {
  return recordDraft((record) =>
    runJob('import', { log, target: options?.target, record }, controls),
  );
}

function importWithModule({ copy, controls }: Workspace, module: string): Promise<string> {
  const { origin, options } = copy.info;
  const request = { log: required(origin.path, 'log'), module, target: options.target };
  return recordDraft((record) => runJob('import', { ...request, record }, controls));
}

function recordText(workspace: Workspace, text: string, options?: CompileOptions): Promise<string> {
  if (isDump(text)) return importLog(workspace, { path: 'pasted.log', text }, options);
  return compile(
    workspace,
    { path: /^---/m.test(text) ? 'pasted.mir' : 'pasted.ll', text },
    options,
  );
}

function capture(
  { controls }: Workspace,
  form: OpenRequest & { kind: 'capture' },
): Promise<string> {
  const request = {
    argv: parseArgsStringToArgv(form.command),
    directory: form.directory || undefined,
    function: form.function || undefined,
  };
  return recordDraft((record) => runJob('capture', { ...request, record }, controls));
}

/** Compiles the text that the open session holds, whatever has become of its file. */
function compileAgain({ copy, controls }: Workspace, options: CompileOptions): Promise<string> {
  const input = copy.moduleSource(copy.modules().at(0)?.id ?? 0);
  if (!input) throw new InputError('this session lacks its input, so it cannot be compiled again');
  const sources = copy.sourcePaths().map((path) => ({ path, text: copy.source(path) ?? '' }));
  const heritage = { origin: copy.info.origin, sources };
  return recordDraft((record) => runJob('compile', { input, options, record, heritage }, controls));
}

/** The new session opens at the same function and step. */
async function recompile(
  workspace: Workspace,
  options: CompileOptions,
  reread: boolean,
): Promise<string> {
  const { kind, path } = workspace.copy.info.origin;
  const draft = await (reread && path
    ? (kind === 'imported' ? importLog : compile)(workspace, path, options)
    : compileAgain(workspace, options));
  carryView(workspace, draft);
  return draft;
}

function carryView({ copy }: Workspace, draft: string, step?: number): void {
  const { layout, place } = readSavedView(copy.view());
  const name = copy.functions().find(({ id }) => id === place?.function)?.name;
  updateSession(draft, (next) => {
    const entry = next.functions().find((each) => each.name === name);
    next.setView({ layout, place: entry && { function: entry.id, step: step ?? place?.step } });
  });
}

/** Records a variation of the open session, and shows it in a new window. */
export async function fork(workspace: Workspace, request: ForkRequest): Promise<void> {
  const { copy, controls } = workspace;
  const { name } = copy.function(request.function);
  let draft: string;
  if (request.kind === 'skip') {
    const { options } = copy.info;
    if (options.plugins?.length && !(await confirmPlugins(workspace.window, options.plugins)))
      return;
    const skip = { function: name, step: request.step };
    draft = await compileAgain(workspace, { ...options, skip });
  } else {
    const job = { session: copy.path, function: name };
    draft = await recordDraft((record) => runJob('reallocate', { ...job, record }, controls));
  }
  carryView(workspace, draft, request.kind === 'skip' ? request.step : 0);
  createWindow({ kind: 'draft', draft });
}
