/** Records a variation of the open session, and shows it in a new window. */
import { existsSync } from 'node:fs';
import type { ForkRequest } from '../../src-core/session/host/requests.ts';
import { InputError } from '../../src-core/support/errors.ts';
import { exactQuery } from '../services/find-function.ts';
import type { WorkingCopy } from '../store/working-copy.ts';
import { runJob } from '../workers/run-job.ts';
import { recordDraft } from './drafts.ts';
import { recordWithout } from './skipping.ts';
import { createWindow } from './window.ts';
import type { Workspace } from './workspace.ts';

/** By the draft of a fork: the draft that it was made from. */
const originals = new Map<string, string>();

export async function fork(workspace: Workspace, request: ForkRequest): Promise<void> {
  const { copy, consent } = workspace;
  const skips = request.kind === 'skip';
  if (skips && !(await consent.mayRunPlugins(copy, copy.info.options.plugins))) return;
  const draft = await (skips ? recordWithout : reallocate)(workspace, request);
  originals.set(draft, copy.path);
  createWindow({ kind: 'draft', draft });
}

function reallocate({ copy, controls }: Workspace, { function: id }: ForkRequest): Promise<string> {
  const request = { session: copy.path, function: exactQuery(copy.function(id)) };
  return recordDraft((record) => runJob('reallocate', { ...request, record }, controls));
}

export function originalOf({ path }: WorkingCopy): string {
  const original = originals.get(path);
  if (original !== undefined && existsSync(original)) return original;
  throw new InputError(
    'the original of this fork is not open; use Compare with Another Session on its file',
  );
}
