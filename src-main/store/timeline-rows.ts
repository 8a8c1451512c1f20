/** Writes the rows of one function's timeline. */
import type { PackedTimeline } from './packing.ts';
import type { Database, Statement } from './sqlite.ts';

/** Preparing a statement costs more than running it, so one writer serves many functions. */
export class TimelineWriter {
  private readonly insertTimeline: Statement;
  private readonly insertPasses: Statement;

  constructor(database: Database) {
    this.insertTimeline = database.prepare('INSERT INTO timelines VALUES (?, ?, ?, ?, ?, ?, ?)');
    this.insertPasses = database.prepare(`INSERT INTO passes
      SELECT ?, key, value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(?)`);
  }

  insert(id: number, timeline: PackedTimeline): void {
    const { kindNames, stepKinds, checkpoints, assembly, data, facts } = timeline;
    this.insertTimeline.run(id, kindNames, stepKinds, checkpoints, assembly, data, facts);
    this.insertPasses.run(id, timeline.passes);
  }
}
