/** A session's function, as the oracles take it. */
import type { Suspect } from '../../../src-core/bisect/investigation.ts';
import type { Session } from '../../store/session.ts';
import type { FunctionEntry } from '../../store/types.ts';
import { unitOf } from '../state.ts';
import { openTimeline, targetOf } from '../timelines.ts';

export function suspectOf(session: Session, entry: FunctionEntry): Suspect {
  return {
    open: () => openTimeline(session, entry),
    module: unitOf(session, entry.module)?.module,
    target: targetOf(entry),
    failure: entry.error,
  };
}
