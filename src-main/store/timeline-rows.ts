/** Writes the rows of one function's timeline. */
import type { PackedTimeline } from './packing.ts';
import type { Database, Statement } from './sqlite.ts';

/** Preparing a statement costs more than running it, so one writer serves many functions. */
export class TimelineWriter {
  private readonly insertTimeline: Statement;
  private readonly insertPass: Statement;

  constructor(database: Database) {
    this.insertTimeline = database.prepare('INSERT INTO timelines VALUES (?, ?, ?, ?, ?, ?, ?)');
    this.insertPass = database.prepare('INSERT INTO passes VALUES (?, ?, ?, ?, ?, ?)');
  }

  insert(id: number, timeline: PackedTimeline): void {
    const { kindNames, stepKinds, checkpoints, assembly, data, facts } = timeline;
    this.insertTimeline.run(id, kindNames, stepKinds, checkpoints, assembly, data, facts);
    timeline.passes.forEach(({ name, firstStep, lastStep, allocationProof = null }, position) => {
      this.insertPass.run(id, position, name, firstStep, lastStep, allocationProof);
    });
  }
}
