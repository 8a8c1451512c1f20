/** Lists the spill slots of a function's final code, with the source variables in them. */
import { sourceNames } from '../../src-core/analysis/variables/source-names.ts';
import { Variables } from '../../src-core/analysis/variables/variables.ts';
import { SpillCauses } from '../../src-core/explain/allocation/spill-causes.ts';
import {
  reportSpillSlots,
  type SlotReport,
} from '../../src-core/explain/allocation/spill-report.ts';
import { FRAME_OBJECTS, isSpillSlot } from '../../src-core/mir/tables.ts';
import type { FunctionEntry } from '../../src-core/session/contents.ts';
import type { Session } from '../store/session.ts';
import { demangle } from './demangle.ts';
import { unitOf } from './state.ts';
import { openTimeline } from './timelines.ts';

export interface SpillEntry extends SlotReport {
  readonly function: string;
}

export function listSpills(session: Session, entry: FunctionEntry): SpillEntry[] {
  const timeline = openTimeline(session, entry);
  const objects = timeline.seek(timeline.lastStep).table(FRAME_OBJECTS).values;
  if (!objects.some(isSpillSlot)) return [];
  const variables = new Variables(
    timeline,
    sourceNames(timeline, unitOf(session, entry.module)?.module, demangle),
  );
  const slots = reportSpillSlots(variables, new SpillCauses(variables));
  return slots.map(({ report }) => ({ function: entry.name, ...report }));
}
