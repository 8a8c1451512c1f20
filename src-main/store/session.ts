/** Reads a session. Opening reads only its properties; all else is read when it is asked for. */
import { dirname, resolve } from 'node:path';
import type { ZodMiniType } from 'zod/mini';
import type { MachineDescription } from '../../src-core/machine/description.ts';
import type { Unit } from '../../src-core/mir/unit.ts';
import type {
  Bookmark,
  Command,
  Finding,
  FunctionEntry,
  ModuleEntry,
  SessionInfo,
} from '../../src-core/session/contents.ts';
import { InputError, type SourceText } from '../../src-core/support/errors.ts';
import type { Recording } from '../../src-core/timeline/step.ts';
import { fileError } from '../system/file-errors.ts';
import { damagedSession, reading } from './errors.ts';
import { fingerprintOf } from './fingerprint.ts';
import { MachineReader } from './machines.ts';
import { openForReading } from './open.ts';
import { expand } from './packing.ts';
import * as rows from './rows.ts';
import type { Database } from './sqlite.ts';

const FUNCTIONS = `
  SELECT id, module, name, size, spills, reloads, inlined_away AS isInlinedAway, target, error, warnings,
    spill_cost AS spillCost, listed_in AS listedIn,
    coalesce(last_step, 0) AS steps,
    last_step IS NOT NULL AS hasTimeline,
    last_step IS NULL AND module IN (SELECT id FROM modules WHERE compilation IS NOT NULL) AS isSurveyed,
    CASE
      WHEN error IS NOT NULL THEN 'failed'
      WHEN id IN (SELECT function FROM findings WHERE verdict = 'broken'
        AND json_valid(result) AND result ->> '$.oracle' IS NOT 'match'
        AND result ->> '$.question.byHand' IS NULL) THEN 'broken'
      ELSE 'ok'
    END AS status
  FROM functions`;
const MODULES =
  'SELECT id, name, triple, source IS NOT NULL AS hasSource, compilation FROM modules';
const PASSES = `
  SELECT name, first_step AS firstStep, last_step AS lastStep, allocation_proof AS allocationProof
  FROM passes WHERE function = ? ORDER BY position`;
const TIMELINE = `
  SELECT facts, kind_names AS kindNames, step_kinds AS stepKinds, checkpoints, data
  FROM timelines WHERE function = ?`;
/** Of two equal keys in an object, SQLite takes the first and JavaScript the last. */
const REPEATED_KEY = `
  SELECT 1 FROM json_tree(?) GROUP BY parent, key
  HAVING count(*) > 1 OR instr(CAST(key AS BLOB), x'00')`;

export class Session {
  private knownInfo: SessionInfo;
  /** This process is recording it for this user, so it has no settled fingerprint to look up. */
  isVouchedFor = false;
  /** By id, for `unitOf`, which parses them. Many commands never need the parser. */
  readonly parsedModules = new Map<number, Unit | undefined>();
  private machines: MachineReader | undefined;

  protected constructor(
    readonly path: string,
    protected readonly database: Database,
  ) {
    try {
      this.knownInfo = this.readInfo();
    } catch (error) {
      database.close();
      throw error;
    }
  }

  /** Writes nothing, reads no other file, and runs nothing that it names. Throws a `SessionError`. */
  static open(path: string): Session {
    return new Session(path, openForReading(path));
  }

  /** That of an incomplete session is read anew, since it may still be being recorded. */
  get info(): SessionInfo {
    if (!this.knownInfo.complete && this.database.open) this.knownInfo = this.readInfo();
    return this.knownInfo;
  }

  close(): void {
    this.database.close();
  }

  modules(): ModuleEntry[] {
    return this.select(rows.moduleRow, MODULES);
  }

  module(id: number): ModuleEntry {
    const entry = this.select(rows.moduleRow, `${MODULES} WHERE id = ?`, id).at(0);
    if (!entry) throw damagedSession(this.path, `module ${id} is missing`);
    return entry;
  }

  /** The command that compiled a function: its own file's in a build, or else the session's. */
  commandOf({ module }: FunctionEntry): Command | undefined {
    return this.module(module).compilation?.command ?? this.info.origin.command;
  }

  bitcode(module: number): Uint8Array | undefined {
    const query = 'SELECT bitcode FROM modules WHERE id = ? AND bitcode IS NOT NULL';
    const row = this.select(rows.bitcodeRow, query, module).at(0);
    return row && reading(this.path, () => expand(row.bitcode));
  }

  /** The .ll or .mir text of a module, if the session has it. */
  moduleSource(module: number): SourceText | undefined {
    const query = 'SELECT path, source AS text FROM modules WHERE id = ? AND source IS NOT NULL';
    return this.text(query, module);
  }

  /** In the order of the input. */
  functions(): FunctionEntry[] {
    return this.select(
      rows.functionRow,
      `${FUNCTIONS} ORDER BY coalesce(listed_in, module), position`,
    );
  }

  function(id: number): FunctionEntry {
    const entry = this.select(rows.functionRow, `${FUNCTIONS} WHERE id = ?`, id).at(0);
    if (!entry) throw new InputError(`${this.path} has no function number ${id}`);
    return entry;
  }

  recording(id: number): Recording {
    const { name, steps, hasTimeline, isSurveyed, error } = this.function(id);
    if (isSurveyed) throw new InputError(`${name} is only surveyed, so it has no timeline yet`);
    if (!hasTimeline) throw new InputError(`${name} has no timeline: ${error?.message}`);
    const row = this.select(rows.timelineRow, TIMELINE, id).at(0);
    if (!row) throw damagedSession(this.path, `the timeline of ${name} is missing`);
    const recording = reading(this.path, () => ({
      name,
      facts: row.facts,
      passes: this.select(rows.passRow, PASSES, id),
      checkpoints: row.checkpoints.map(([step, hash]) => ({ step, hash })),
      kindNames: row.kindNames,
      stepKinds: Uint16Array.from(row.stepKinds as number[]),
      data: expand(row.data),
    }));
    if (isConsistent(recording, steps)) return recording;
    throw damagedSession(this.path, `the steps of ${name} do not add up`);
  }

  /** The machine that a function's code is for, if the session describes it. */
  machine(id: number): MachineDescription | undefined {
    return reading(this.path, () => (this.machines ??= new MachineReader(this.database)).of(id));
  }

  /** The assembly that was written for a function. */
  assembly(id: number): string | undefined {
    const query = `SELECT '' AS path, assembly AS text FROM timelines
      WHERE function = ? AND assembly IS NOT NULL`;
    return this.text(query, id)?.text;
  }

  bookmarks(): Bookmark[] {
    return this.select(rows.bookmarkRow, 'SELECT * FROM bookmarks ORDER BY function, step, id');
  }

  /** Oldest first. */
  findings(): Finding[] {
    return this.select(rows.findingRow, 'SELECT * FROM findings ORDER BY id');
  }

  /** Whatever the viewer saved of its state. */
  view(): unknown {
    return reading(this.path, () => {
      const { view } = this.properties();
      return view === undefined ? undefined : (JSON.parse(view) as unknown);
    });
  }

  sourcePaths(): string[] {
    return this.select(rows.pathRow, 'SELECT path FROM sources ORDER BY path').map(
      ({ path }) => path,
    );
  }

  /** An embedded source file, by the path that debug locations give it. */
  source(path: string): string | undefined {
    return this.text('SELECT * FROM sources WHERE path = ?', path)?.text;
  }

  /** The files that it was made from, which nothing that is made from it should replace. */
  inputPaths(): string[] {
    const { origin, options } = this.info;
    const query = 'SELECT path FROM modules WHERE path IS NOT NULL';
    const modules = this.select(rows.pathRow, query).map(({ path }) => path);
    const compiled = this.modules().flatMap(({ compilation }) =>
      compilation ? resolve(compilation.command.directory, compilation.input) : [],
    );
    const input = origin.path === undefined ? [] : [origin.path];
    const named = [
      ...input,
      ...modules,
      ...compiled,
      ...(options.plugins ?? []),
      ...this.sourcePaths(),
    ];
    // A relative path may be from here, from the input's folder, or from the command's.
    const folders = ['.', ...input.map((path) => dirname(path)), origin.command?.directory ?? '.'];
    return [...new Set(folders.flatMap((folder) => named.map((path) => resolve(folder, path))))];
  }

  /** Equal for two files that hold the same recording, whatever notes and findings they have. */
  fingerprint(): string {
    return reading(this.path, () => fingerprintOf(this.database));
  }

  /** Writes what this connection sees, in today's format, to a file that is empty or not there. */
  copyTo(path: string): void {
    try {
      this.database.prepare('VACUUM INTO ?').run(resolve(path));
    } catch (error) {
      const refusal = fileError('write', path, error);
      throw refusal === error ? damagedSession(this.path, (error as Error).message) : refusal;
    }
  }

  /** Has SQLite check every page of the file. */
  checkIntegrity(): void {
    const verdict = reading(this.path, () =>
      this.database.pragma('quick_check(1)', { simple: true }),
    );
    if (verdict !== 'ok') throw damagedSession(this.path, String(verdict).replaceAll('\n', ' '));
  }

  private readInfo(): SessionInfo {
    return reading(this.path, () => rows.infoRow.parse(this.properties()));
  }

  /** Refuses whatever a query in `sqlite3` would read one way and we another. */
  private properties(): Partial<Record<string, string>> {
    const lookUp = this.database.prepare('SELECT value FROM properties WHERE name = ?').pluck();
    const repeatedKey = this.database.prepare(REPEATED_KEY);
    // One transaction, since a window stores its view while a worker reads its draft.
    return this.database.transaction(() => {
      const found = this.select(rows.propertyRow, 'SELECT name, value FROM properties');
      for (const { name, value } of found) {
        const namesCode = name === 'origin' || name === 'options';
        if (lookUp.get(name) !== value || (namesCode && repeatedKey.get(value))) {
          throw damagedSession(this.path, `its ${name} property can be read in two ways`);
        }
      }
      return Object.fromEntries(found.map(({ name, value }) => [name, value]));
    })();
  }

  private text(query: string, key: number | string): SourceText | undefined {
    const row = this.select(rows.textRow, query, key).at(0);
    return row && { path: row.path, text: reading(this.path, () => expand(row.text).toString()) };
  }

  private select<Row>(schema: ZodMiniType<Row>, query: string, ...keys: readonly unknown[]): Row[] {
    return reading(this.path, () =>
      this.database
        .prepare(query)
        .all(...keys)
        .map((row) => schema.parse(row)),
    );
  }
}

function isConsistent(recording: Recording, lastStep: number): boolean {
  const { stepKinds, kindNames, passes, checkpoints } = recording;
  return (
    stepKinds.length === lastStep + 1 &&
    stepKinds.every((kind) => kind < kindNames.length) &&
    passes.every((pass) => pass.firstStep <= pass.lastStep + 1 && pass.lastStep <= lastStep) &&
    checkpoints.every(({ step }) => step <= lastStep)
  );
}

/** Opens a session for the length of one call. */
export async function withSession<Result>(
  path: string,
  use: (session: Session) => Result | Promise<Result>,
): Promise<Result> {
  const session = Session.open(path);
  try {
    return await use(session);
  } finally {
    session.close();
  }
}
