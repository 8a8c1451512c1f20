/**
 * The session that a window works on: a draft of its own, which Save copies over the user's file
 * all at once. A draft that outlives its process holds work to offer again.
 */
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../src-core/support/errors.ts';
import {
  copyContents,
  isRunning,
  statIfThere,
  writeFileAtomically,
} from '../system/atomic-file.ts';
import { withFileErrors } from '../system/file-errors.ts';
import { EditableSession, updateSession } from './editable-session.ts';
import { SessionError } from './errors.ts';
import { openSessionDatabase } from './open.ts';
import { Session } from './session.ts';

/** Kept beside the draft, as `DRAFT.json`. */
interface DraftState {
  readonly pid: number;
  readonly unsaved: boolean;
  readonly savedPath?: string;
  /** What `savedPath` looked like when it was last read or written here. */
  readonly savedStamp?: string;
}

export interface AbandonedDraft {
  readonly path: string;
  readonly savedPath?: string;
}

export interface SaveOptions {
  /** Replace the file although another window or program has changed it. */
  readonly overwrite?: boolean;
  readonly withoutSources?: boolean;
}

export class WorkingCopy extends EditableSession {
  private constructor(
    draft: string,
    private state: DraftState,
  ) {
    super(draft, openSessionDatabase(draft, true));
    this.setState({ pid: process.pid });
  }

  /** A fresh path in the folder of drafts, for a job to record into. */
  static newDraftPath(folder: string): string {
    withFileErrors('write', folder, () => mkdirSync(folder, { recursive: true }));
    return join(folder, `${randomUUID()}.spillway`);
  }

  /** Starts from a saved session. Throws a `SessionError` that names `path`. */
  static copyOf(path: string, folder: string): WorkingCopy {
    const original = Session.open(path);
    try {
      original.functions();
    } finally {
      original.close();
    }
    const draft = WorkingCopy.newDraftPath(folder);
    const saved = { savedPath: resolve(path), savedStamp: stampOf(path) };
    withFileErrors('write', draft, () => copyContents(path, draft));
    return new WorkingCopy(draft, { pid: process.pid, unsaved: false, ...saved });
  }

  /** Takes over a draft: one that a job has just recorded, or an abandoned one. */
  static adopt(draft: string): WorkingCopy {
    return new WorkingCopy(draft, readState(draft) ?? { pid: process.pid, unsaved: true });
  }

  /** The drafts with unsaved work whose process is gone. Those with none are deleted. */
  static abandoned(folder: string): AbandonedDraft[] {
    const names = existsSync(folder) ? readdirSync(folder) : [];
    return names.flatMap((name) => {
      const path = join(folder, name);
      const state = name.endsWith('.spillway') ? readState(path) : undefined;
      if (!state || isRunning(state.pid)) return [];
      if (state.unsaved) return [{ path, savedPath: state.savedPath }];
      WorkingCopy.deleteDraft(path);
      return [];
    });
  }

  static deleteDraft(draft: string): void {
    for (const suffix of ['', '-journal', '.json']) rmSync(draft + suffix, { force: true });
  }

  /** The user's file, once there is one. */
  get savedPath(): string | undefined {
    return this.state.savedPath;
  }

  /** Whether there is work that the user's file lacks. Moving the view is not work. */
  get unsaved(): boolean {
    return this.state.unsaved;
  }

  /** Save, or with a path, Save As. */
  save(path = this.savedPath, { overwrite, withoutSources }: SaveOptions = {}): void {
    if (path === undefined) throw new InputError('this session has no file yet; use Save As');
    const stamp = stampOf(path);
    const changed = resolve(path) === this.savedPath && stamp && stamp !== this.state.savedStamp;
    if (changed && !overwrite) {
      const cause = `${path} was changed by another window or program after it was opened here`;
      throw new SessionError('changed-elsewhere', `${cause}; use Save As to keep both`);
    }
    updateSession(this.path, (copy) => withoutSources && copy.removeSources(), path);
    this.setState({ unsaved: false, savedPath: resolve(path), savedStamp: stampOf(path) });
  }

  /** Closes the draft and deletes it. */
  discard(): void {
    this.close();
    WorkingCopy.deleteDraft(this.path);
  }

  protected override noteWork(): void {
    if (!this.unsaved) this.setState({ unsaved: true });
  }

  private setState(change: Partial<DraftState>): void {
    this.state = { ...this.state, ...change };
    writeFileAtomically(`${this.path}.json`, JSON.stringify(this.state));
  }
}

function readState(draft: string): DraftState | undefined {
  const path = `${draft}.json`;
  return existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as DraftState) : undefined;
}

function stampOf(path: string): string | undefined {
  const stats = statIfThere(path);
  return stats && `${stats.ino}:${stats.size}:${stats.mtimeMs}`;
}
