/** The folder of working copies, and recording into it. */
import { app } from 'electron';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../../src-core/support/errors.ts';
import { WorkingCopy } from '../store/working-copy.ts';

export function draftsFolder(): string {
  return join(app.getPath('userData'), 'drafts');
}

/** A window may name a draft, to have it opened or deleted, but no other file. */
export function checkedDraft(path: string): string {
  if (dirname(resolve(path)) === draftsFolder()) return path;
  throw new InputError(`${path} is not a draft`);
}

/** Has a job record a new draft, and returns its path. A job that fails leaves nothing behind. */
export async function recordDraft(job: (record: string) => Promise<unknown>): Promise<string> {
  const draft = WorkingCopy.newDraftPath(draftsFolder());
  try {
    await job(draft);
    return draft;
  } catch (error) {
    WorkingCopy.deleteDraft(draft);
    throw error;
  }
}
