/** Moves timelines from the capture of one file into the survey of the build that compiled it. */
import type { FunctionEntry } from '../../src-core/session/contents.ts';
import { MachineWriter } from './machines.ts';
import { compress, packFunction } from './packing.ts';
import type { Session } from './session.ts';
import type { Database } from './sqlite.ts';
import { TimelineWriter } from './timeline-rows.ts';

const UPDATE_FUNCTION = `UPDATE functions
  SET listed_in = module, module = ?, last_step = ?, target = ?, error = ?, warnings = ?, machine = ?,
    spills = coalesce(spills, ?), reloads = coalesce(reloads, ?)
  WHERE id = ?`;
const COPY_MODULE = `INSERT INTO modules (name, compilation, bitcode)
  SELECT name, compilation, bitcode FROM modules WHERE id = ?`;

/**
 * `entries` are functions of one module of `survey`, whose database this is. They keep the survey's
 * figures, so that a ranking does not depend on which functions have been looked at.
 */
export function graft(
  database: Database,
  survey: Session,
  captured: Session,
  entries: readonly FunctionEntry[],
): void {
  const recorded = new Map(captured.functions().map((entry) => [entry.name, entry]));
  const machines = new MachineWriter(database);
  const homes = new Map<number, number>();
  for (const { id, name, module } of entries) {
    const from = recorded.get(name);
    if (!from?.hasTimeline || survey.function(id).hasTimeline) continue;
    const home = homes.get(from.module) ?? homeFor(database, survey, module, captured, from.module);
    homes.set(from.module, home);
    const texts = { recording: captured.recording(from.id), assembly: captured.assembly(from.id) };
    const { timeline } = packFunction({ ...from, ...texts, position: 0 });
    const described = [from.target, from.error, from.warnings].map((one) => JSON.stringify(one));
    const machine = machines.idOf(captured.machine(from.id), from.target);
    const values = [home, from.steps, ...described, machine, from.spills, from.reloads, id];
    database.prepare(UPDATE_FUNCTION).run(...values.map((value) => value ?? null));
    if (timeline) new TimelineWriter(database).insert(id, timeline);
  }
  const insertSource = database.prepare('INSERT OR IGNORE INTO sources VALUES (?, ?)');
  for (const path of captured.sourcePaths()) {
    insertSource.run(path, compress(captured.source(path) ?? ''));
  }
}

/**
 * A timeline refers to metadata by the numbers of its own module's text, and two captures of one file
 * need not give the same text. If they do not, the later functions move to a copy of the module.
 */
function homeFor(
  database: Database,
  survey: Session,
  surveyed: number,
  captured: Session,
  module: number,
): number {
  const [known, source] = [survey.moduleSource(surveyed), captured.moduleSource(module)];
  if (!source || known?.text === source.text) return surveyed;
  const home = known
    ? Number(database.prepare(COPY_MODULE).run(surveyed).lastInsertRowid)
    : surveyed;
  database
    .prepare('UPDATE modules SET triple = ?, path = ?, source = ? WHERE id = ?')
    .run(captured.module(module).triple ?? null, source.path, compress(source.text), home);
  return home;
}
