/**
 * Records a new session. Until `finish` it is in one of SQLite's temporary databases, which has no
 * name on disk, so however the process ends, nothing is left behind and the destination is intact.
 * Only the app's drafts are written in place, so that they can be read meanwhile.
 */
import type { CompileOptions } from '../../src-core/model/compile-options.ts';
import type { NewFunction, NewModule, Origin } from '../../src-core/session/contents.ts';
import { InputError, type SourceText } from '../../src-core/support/errors.ts';
import { checkWritable } from '../system/atomic-file.ts';
import { VERSION } from '../system/installation.ts';
import { refuseOverwrite } from '../system/same-file.ts';
import { writing } from './errors.ts';
import { fingerprintOf } from './fingerprint.ts';
import { MachineWriter } from './machines.ts';
import { compress, packFunction, type PackedFunction } from './packing.ts';
import { redactedJson, redactModule, redactOrigin } from './redaction.ts';
import { refuseToLose, replaceSession } from './replace.ts';
import { migrate } from './schema.ts';
import { openDatabase, type Database, type Statement } from './sqlite.ts';
import { TimelineWriter } from './timeline-rows.ts';
import { rememberAsOwn } from './trust.ts';

/** What a request to record may say, whatever it records. */
export interface RecordingChoices {
  /** Replace a session that has notes, or a file that is no session. */
  readonly force?: boolean;
  /** Embed the source files that `!dbg` names, and keep the values of macros. The default is true. */
  readonly embedSources?: boolean;
}

export interface WriterSettings extends RecordingChoices {
  /** This user chose the command and the plugins that it names, so they may run again unasked. */
  readonly own?: boolean;
  /** Create the file now, and commit each function to it. The path must be a new one. */
  readonly inPlace?: boolean;
}

const INSERTS = {
  property: 'REPLACE INTO properties VALUES (?, ?)',
  module:
    'INSERT INTO modules (name, triple, path, source, compilation, bitcode) VALUES (?, ?, ?, ?, ?, ?)',
  function: `INSERT INTO functions
    (id, module, name, position, last_step, size, spills, reloads, inlined_away, spill_cost,
     target, error, warnings, machine)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  source: 'REPLACE INTO sources VALUES (?, ?)',
} as const;

type Insert = keyof typeof INSERTS;

export class SessionWriter {
  private readonly statements = new Map<Insert, Statement>();
  private readonly notices: string[] = [];
  private readonly machines: MachineWriter;
  private timelines: TimelineWriter | undefined;
  private readonly toJson: (value: unknown) => string;

  private constructor(
    private readonly path: string,
    private readonly database: Database,
    private readonly settings: WriterSettings,
  ) {
    this.machines = new MachineWriter(database);
    this.toJson = this.embedsSources ? JSON.stringify : redactedJson;
  }

  /** Throws an `InputError` now, and again in `finish`, if `path` may not be replaced. */
  static create(
    path: string,
    origin: Origin,
    options: CompileOptions = {},
    settings: WriterSettings = {},
  ): SessionWriter {
    SessionWriter.checkDestination(path, settings);
    const database = writing(path, () => openDatabase(settings.inPlace ? path : ''));
    database.pragma('synchronous = OFF');
    if (!settings.inPlace) database.exec('BEGIN');
    const writer = new SessionWriter(path, database, settings);
    writer.write(() => {
      migrate(writer.database);
      const kept = writer.embedsSources ? origin : redactOrigin(origin);
      writer.insert('property', 'origin', JSON.stringify(kept));
      writer.setProperties({ options, recordedBy: VERSION, complete: false, notices: [] });
    });
    return writer;
  }

  /** For a run that has slow work to do before it calls `create`. */
  static checkDestination(path: string, { force }: RecordingChoices): void {
    if (path === '-') throw new InputError('a session is a database, so --record needs a file');
    checkWritable(path);
    if (!force) refuseToLose(path);
  }

  get embedsSources(): boolean {
    return this.settings.embedSources !== false;
  }

  /** Returns the module's id. `packed` is its whole text, if that has been compressed already. */
  addModule(
    { name, triple, source, compilation, bitcode }: NewModule,
    packed?: Uint8Array,
  ): number {
    const text =
      source &&
      (this.embedsSources
        ? (packed ?? compress(source.text))
        : compress(redactModule(source.text)));
    const kept = this.embedsSources ? compilation : compilation && redactOrigin(compilation);
    const again = [kept && JSON.stringify(kept), bitcode && compress(bitcode)];
    return this.write(() => this.insert('module', name, triple, source?.path, text, ...again));
  }

  /** Returns the function's id. Its name must be new to its module. */
  addFunction(fn: NewFunction): number {
    return this.addPacked(packFunction(fn));
  }

  /** The default `chosenId` is the next that is free. */
  addPacked(fn: PackedFunction, chosenId?: number): number {
    const { module, name, position, timeline, size, spills, reloads, isInlinedAway } = fn;
    const figures = [
      timeline?.lastStep,
      size,
      spills,
      reloads,
      isInlinedAway ? 1 : 0,
      fn.spillCost,
    ];
    const described = [fn.target, fn.error, fn.warnings ?? []].map((one) => this.toJson(one));
    const values = [module, name, position, ...figures, ...described];
    return this.write(() => {
      const id = this.insert(
        'function',
        chosenId,
        ...values,
        this.machines.idOf(fn.machine, fn.target),
      );
      if (timeline) (this.timelines ??= new TimelineWriter(this.database)).insert(id, timeline);
      return id;
    });
  }

  /** Embeds a file that debug locations name. */
  addSource({ path, text }: SourceText): void {
    if (!this.embedsSources) return;
    // Debug information names these inputs only once the run is under way.
    refuseOverwrite([path], [this.path]);
    this.write(() => this.insert('source', path, compress(text)));
  }

  addNotice(notice: string): void {
    if (this.notices.includes(notice)) return;
    this.notices.push(notice);
    this.write(() => this.setProperties({ notices: this.notices }));
  }

  /** Puts the session in its place. Pass false when functions are missing from it. */
  finish(complete = true): void {
    this.write(() => this.setProperties({ complete }));
    try {
      if (!this.settings.inPlace) this.replaceDestination();
      if (this.settings.own) rememberAsOwn(fingerprintOf(this.database));
    } finally {
      this.discard();
    }
  }

  /** Leaves the destination as it was. Does nothing after `finish`. */
  discard(): void {
    if (this.database.open) this.database.close();
  }

  private replaceDestination(): void {
    const { path, database, settings } = this;
    writing(path, () => database.exec('COMMIT'));
    replaceSession(path, (temporary) => {
      if (!settings.force) refuseToLose(path);
      database.prepare('VACUUM INTO ?').run(temporary);
    });
  }

  private setProperties(properties: Readonly<Record<string, unknown>>): void {
    for (const [name, value] of Object.entries(properties)) {
      this.insert('property', name, this.toJson(value));
    }
  }

  private insert(row: Insert, ...values: readonly unknown[]): number {
    const statement = this.statements.get(row) ?? this.database.prepare(INSERTS[row]);
    this.statements.set(row, statement);
    return Number(statement.run(...values.map((value) => value ?? null)).lastInsertRowid);
  }

  /** A failure ends the writer. */
  private write<Result>(body: () => Result): Result {
    try {
      const { inPlace } = this.settings;
      return writing(this.path, inPlace ? this.database.transaction(body).immediate : body);
    } catch (error) {
      this.discard();
      throw error;
    }
  }
}
