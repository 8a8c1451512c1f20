/** Replays of the examples, compiled as the app compiles them. */
import { EXAMPLES } from '../../resources/examples/index.ts';
import { examplePath } from '../../src-main/desktop/examples.ts';
import { compile } from '../../src-main/services/compile/index.ts';
import { findFunction } from '../../src-main/services/find-function.ts';
import { withSession } from '../../src-main/store/session.ts';
import { Replay } from '../../src-renderer/replay/replay.ts';
import { scratchFolder } from '../support/scratch.ts';

export async function replayOf(id: string): Promise<Replay> {
  const example = EXAMPLES.find((each) => each.id === id)!;
  const record = scratchFolder()(`${id}.spillway`);
  await compile({ input: examplePath(example), options: example.options, record, jobs: 1 });
  return withSession(record, (session) => {
    const entry = findFunction(session.functions(), example.function);
    return Replay.load(session.recording(entry.id), entry.target, async () => {});
  });
}

export function allSteps({ lastStep }: Replay): number[] {
  return Array.from({ length: lastStep + 1 }, (_, step) => step);
}

export function firstOfKind(replay: Replay, kind: string): number {
  return allSteps(replay).find((step) => replay.timeline.kind(step) === kind)!;
}
