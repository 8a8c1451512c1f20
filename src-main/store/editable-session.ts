/** Changes what people add to a session: bookmarks, notes, bisect results and the view. */
import type { Bookmark, Finding, FunctionEntry } from '../../src-core/session/contents.ts';
import { copyContents } from '../system/atomic-file.ts';
import { SessionError, writing } from './errors.ts';
import { graft } from './grafting.ts';
import { openCopy } from './open.ts';
import { compress } from './packing.ts';
import { redactedJson, redactModule, redactOrigin } from './redaction.ts';
import { replaceSession } from './replace.ts';
import { Session } from './session.ts';
import { isOwn, rememberAsOwn } from './trust.ts';

/** Changes its file in place, so it is for copies: see `updateSession` and `WorkingCopy`. */
export class EditableSession extends Session {
  static override open(path: string): EditableSession {
    return new EditableSession(path, openCopy(path));
  }

  /** For a copy that is flushed when it is whole, and thrown away if it never is. */
  static editScratch(copy: string, name: string, edit: (session: EditableSession) => void): void {
    const session = new EditableSession(name, openCopy(copy, name));
    try {
      session.database.pragma('synchronous = OFF');
      edit(session);
    } finally {
      session.close();
    }
  }

  /** Adds a bookmark, or replaces the one with its id. Returns the id. */
  putBookmark(bookmark: Omit<Bookmark, 'id'> & { readonly id?: number }): number {
    const { id = null, step, label, note } = bookmark;
    const statement = 'REPLACE INTO bookmarks VALUES (?, ?, ?, ?, ?)';
    return this.change(statement, id, bookmark.function, step, label, note);
  }

  removeBookmark(id: number): void {
    this.change('DELETE FROM bookmarks WHERE id = ?', id);
  }

  /** Returns the id. Bigints in the result are stored as decimal strings. */
  addFinding(finding: Omit<Finding, 'id'>): number {
    const { verdict, step = null, result } = finding;
    const statement = 'INSERT INTO findings (function, verdict, step, result) VALUES (?, ?, ?, ?)';
    return this.change(statement, finding.function, verdict, step, toJson(result));
  }

  /** All in one transaction. */
  addFindings(findings: readonly Omit<Finding, 'id'>[]): void {
    this.database.transaction(() => findings.forEach((finding) => this.addFinding(finding)))();
  }

  /** Gives surveyed functions their timelines, from a capture of their file. It is not the user's work. */
  graft(captured: Session, entries: readonly FunctionEntry[]): void {
    const wasOwn = isOwn(this);
    const { database } = this;
    writing(
      this.path,
      database.transaction(() => graft(database, this, captured, entries)),
    );
    this.parsedModules.clear();
    if (wasOwn) rememberAsOwn(this.fingerprint());
  }

  setView(view: unknown): void {
    this.run("REPLACE INTO properties VALUES ('view', ?)", toJson(view));
  }

  /** Leaves what `--no-sources` would have recorded, with no trace of the rest in the file. */
  removeSources(): void {
    const { origin, notices } = this.info;
    this.change('DELETE FROM sources');
    this.change(
      "REPLACE INTO properties VALUES ('origin', ?)",
      toJson({ ...redactOrigin(origin), withoutSources: origin.kind === 'surveyed' || undefined }),
    );
    this.change("REPLACE INTO properties VALUES ('notices', ?)", redactedJson(notices));
    for (const { id, compilation } of this.modules()) {
      const kept = compilation ? toJson(redactOrigin(compilation)) : null;
      this.change('UPDATE modules SET compilation = ? WHERE id = ?', kept, id);
      const text = this.moduleSource(id)?.text;
      const statement = 'UPDATE modules SET source = ? WHERE id = ?';
      if (text !== undefined) this.change(statement, compress(redactModule(text)), id);
    }
    for (const { id, error } of this.functions()) {
      if (error)
        this.change('UPDATE functions SET error = ? WHERE id = ?', redactedJson(error), id);
    }
    for (const { id, result } of this.findings()) {
      this.change('UPDATE findings SET result = ? WHERE id = ?', redactedJson(result), id);
    }
    this.change('VACUUM');
  }

  /** Called ahead of each change that is the user's work, which moving the view is not. */
  protected noteWork?(): void;

  private change(statement: string, ...values: readonly unknown[]): number {
    this.noteWork?.();
    return this.run(statement, ...values);
  }

  private run(statement: string, ...values: readonly unknown[]): number {
    const run = (): number | bigint =>
      this.database.prepare(statement).run(...values).lastInsertRowid;
    return Number(writing(this.path, run));
  }
}

/** Changes a copy of a saved session, which then takes its place. Other writers wait their turn. */
export function updateSession(path: string, update: (session: EditableSession) => void): void {
  replaceSession(path, (temporary) => {
    copyContents(path, temporary);
    EditableSession.editScratch(temporary, path, update);
  });
}

/** `fingerprint` is that of the session which was bisected, since `path` may hold another by now. */
export function saveFindings(
  path: string,
  fingerprint: string,
  findings: readonly Omit<Finding, 'id'>[],
): void {
  updateSession(path, (session) => {
    if (session.fingerprint() !== fingerprint) {
      throw new SessionError('changed-elsewhere', `${path} was recorded again in the meantime`);
    }
    session.addFindings(findings);
  });
}

export function toJson(value: unknown): string {
  return JSON.stringify(value ?? null, (_, item: unknown) =>
    typeof item === 'bigint' ? item.toString() : item,
  );
}
