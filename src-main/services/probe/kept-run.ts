/**
 * A run of the probe that is kept as its events, as the recorded example is. Unlike a session, it
 * outlasts changes to the session format and to the way that events are grouped into steps.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SourceText } from '../../../src-core/support/errors.ts';
import { expand } from '../../store/packing.ts';
import { SessionWriter } from '../../store/session-writer.ts';
import { withScratchFolder } from '../../system/cleanup.ts';
import type { EmittedFunction } from '../import/stream.ts';
import { jobContext, type JobContext } from '../job.ts';
import { Recording } from './recording.ts';
import { packEmitted, saveRun } from './saving.ts';

/** The file is this as JSON, compressed. */
export interface KeptRun {
  readonly argv: readonly string[];
  readonly toolVersion: string;
  readonly source: SourceText;
  /** A character for each byte. */
  readonly events: { readonly optimiser: string; readonly generator: string };
  readonly emitted: Readonly<Record<string, EmittedFunction>>;
}

/** `path` is one of Spillway's own files. */
export function recordKeptRun(
  request: { readonly path: string; readonly record: string },
  context: JobContext = jobContext(),
): Promise<void> {
  const kept = JSON.parse(expand(readFileSync(request.path)).toString()) as KeptRun;
  return withScratchFolder(async (scratch) => {
    const paths = { optimiser: join(scratch, 'optimiser'), generator: join(scratch, 'generator') };
    writeFileSync(paths.optimiser, kept.events.optimiser, 'latin1');
    writeFileSync(paths.generator, kept.events.generator, 'latin1');
    const recording = new Recording(paths);
    try {
      recording.end();
      await recording.recordAll(context, () => undefined);
    } finally {
      recording.close();
    }
    save(kept, recording, request.record);
  });
}

function save(
  { argv, toolVersion, source, emitted }: KeptRun,
  recording: Recording,
  record: string,
): void {
  const origin = { kind: 'captured', command: { argv, directory: '.' }, toolVersion } as const;
  const writer = SessionWriter.create(
    record,
    origin,
    { target: recording.generator.module.triple },
    {},
  );
  try {
    writer.addSource(source);
    const run = { recording, path: source.path, differing: [], crash: undefined };
    saveRun(writer, { ...run, emitted: packEmitted(Object.entries(emitted)) }, {});
    writer.finish();
  } finally {
    writer.discard();
  }
}
