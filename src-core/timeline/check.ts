/** Proves that replay is exact, against the hashes of what the compiler itself held. */
import { StateHasher } from './hash.ts';
import type { Timeline } from './timeline.ts';

export interface ReplayMismatch {
  readonly step: number;
  readonly direction: 'forward' | 'backward';
}

/** Replays to the end and back, and returns the first checkpoint that differs. */
export function checkReplay(timeline: Timeline): ReplayMismatch | undefined {
  const { checkpoints } = timeline.recording;
  const hasher = new StateHasher();
  for (const direction of ['forward', 'backward'] as const) {
    for (const { step, hash } of direction === 'forward' ? checkpoints : checkpoints.toReversed()) {
      if (hasher.hash(timeline.seek(step)) !== hash) return { step, direction };
    }
  }
  return undefined;
}
