/** Compresses a function into the values of its rows. Workers do this, so the writer only inserts. */
import { promisify } from 'node:util';
import { gunzipSync, gzip, gzipSync } from 'node:zlib';
import type { SpillCounts } from '../../src-core/mir/spills.ts';
import type { NewFunction } from '../../src-core/session/contents.ts';
import type { PassRun, Recording } from '../../src-core/timeline/step.ts';

/** The most that one stored value may expand to. V8's strings end just above it. */
const LARGEST_UNPACKED = 500 * 2 ** 20;
/** Level 4 takes half as long again, for 3% less. zlib's default, 6, takes three times as long. */
const LEVEL = 3;

export interface PackedTimeline {
  readonly lastStep: number;
  /** JSON, with a list of a pass's columns for each, which SQLite inserts in one statement. */
  readonly passes: string;
  readonly facts: string;
  readonly kindNames: string;
  readonly stepKinds: string;
  readonly checkpoints: string;
  readonly assembly: Uint8Array | null;
  readonly data: Uint8Array;
}

export interface PackedFunction extends Omit<NewFunction, 'recording' | 'assembly'> {
  readonly timeline?: PackedTimeline;
}

export function spillColumns(counts?: SpillCounts): Pick<NewFunction, 'spills' | 'reloads'> {
  return counts ? { spills: counts.stores + counts.reloads, reloads: counts.reloads } : {};
}

export function packFunction({ recording, assembly, ...entry }: NewFunction): PackedFunction {
  return { ...entry, timeline: recording && packTimeline(recording, assembly) };
}

function packTimeline(recording: Recording, assembly: string | undefined): PackedTimeline {
  return {
    lastStep: recording.stepKinds.length - 1,
    passes: JSON.stringify(recording.passes.map(columnsOf)),
    facts: JSON.stringify(recording.facts),
    kindNames: JSON.stringify(recording.kindNames),
    stepKinds: `[${recording.stepKinds.join()}]`,
    checkpoints: JSON.stringify(recording.checkpoints.map(({ step, hash }) => [step, hash])),
    assembly: assembly === undefined ? null : compress(assembly),
    data: compress(recording.data),
  };
}

function columnsOf({ name, firstStep, lastStep, allocationProof }: PassRun): unknown[] {
  return [name, firstStep, lastStep, allocationProof];
}

/** As gzip, for its CRC: a zlib stream's Adler-32 lets about one damaged blob in 100,000 through. */
export function compress(data: string | Uint8Array): Uint8Array {
  // zlib hands back a view of a larger buffer, all of which would be copied between threads.
  return new Uint8Array(gzipSync(data, { level: LEVEL }));
}

/** On another thread, and in one chunk, so that it goes on while this thread is busy. */
export function compressMeanwhile(text: string): Promise<Uint8Array> {
  return promisify(gzip)(text, { level: LEVEL, chunkSize: text.length + 1024 });
}

export function expand(packed: Uint8Array): Buffer {
  return gunzipSync(packed, { maxOutputLength: LARGEST_UNPACKED });
}
