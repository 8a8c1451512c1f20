/** Runs a command, and streams what it writes to standard error, where LLVM's dumps go. */
import { copyFileSync, rmSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { statIfThere } from '../../system/atomic-file.ts';
import { withFileErrors } from '../../system/file-errors.ts';
import { failureOf, startProgram } from '../../system/programs.ts';
import { CancelledError } from '../job.ts';
import { upToLastCompile, type Job } from './jobs.ts';

/** How much of the end of the tool's output is kept, to show why it failed. */
const TAIL_BYTES = 4000;

/** What the programs of one job share. */
export interface Scratch {
  /** Where their temporary files go, since clang's driver leaves them behind when it is stopped. */
  readonly scratch: string;
  readonly signal: AbortSignal;
  /** Let the command's standard output through to ours. */
  readonly showOutput?: boolean;
}

export interface Surroundings extends Scratch {
  readonly directory: string;
}

export interface Run {
  /** Throws `CancelledError` at its end if the run was cancelled. */
  readonly chunks: AsyncIterable<Uint8Array>;
  /** How it ended, if not with status 0: `ended with status 1`. */
  readonly failure: Promise<string | undefined>;
  tail(): string;
  /** Ends it and the processes that it started, and waits for that. */
  stop(): Promise<void>;
}

export interface Finished {
  readonly failure: string | undefined;
  readonly messages: string;
}

export async function runToEnd(argv: readonly string[], around: Surroundings): Promise<Finished> {
  const run = start(argv, around);
  try {
    const messages = (await buffer(run.chunks)).toString();
    return { messages, failure: await run.failure };
  } finally {
    await run.stop();
  }
}

/** Runs a command's jobs, up to the last that compiles. It goes on when one fails, as clang does. */
export async function runJobs(jobs: readonly Job[], around: Surroundings): Promise<Finished> {
  const runs: Finished[] = [];
  for (const { argv } of upToLastCompile(jobs)) runs.push(await runToEnd(argv, around));
  const messages = runs.map((run) => run.messages).join('');
  return { failure: runs.findLast(({ failure }) => failure)?.failure, messages };
}

/** Runs the user's own command. If it is cancelled, its `outputs` are put back as they were. */
export async function runAsGiven(
  argv: readonly string[],
  outputs: readonly string[],
  around: Surroundings,
): Promise<Finished> {
  const restorers = outputs.map((path, index) =>
    backUp(path, join(around.scratch, `kept-${index}`)),
  );
  try {
    return await runToEnd(argv, around);
  } catch (error) {
    for (const restore of restorers) restore();
    throw error;
  }
}

/** Returns the function that restores the file, or removes it if there was none. */
function backUp(path: string, copy: string): () => void {
  const stats = withFileErrors('write', path, () => statIfThere(path));
  if (!stats) return () => rmSync(path, { force: true });
  if (!stats.isFile()) return () => undefined;
  withFileErrors('read', path, () => copyFileSync(path, copy));
  return () => {
    copyFileSync(copy, path);
    // Or else make would take it for a fresh build.
    utimesSync(path, stats.atime, stats.mtime);
  };
}

export function start(argv: readonly string[], around: Surroundings): Run {
  const { directory, scratch, signal } = around;
  if (signal.aborted) throw new CancelledError();
  const program = startProgram(argv, {
    directory,
    signal,
    env: { CLANG_CRASH_DIAGNOSTICS_DIR: tmpdir(), ...process.env, TMPDIR: scratch },
    stdio: ['ignore', around.showOutput ? 'inherit' : 'ignore', 'pipe'],
  });
  const failure = program.ended.then(
    failureOf,
    (error: Error) => `did not start: ${error.message}`,
  );
  let tail = Buffer.alloc(0);
  async function* chunks(): AsyncGenerator<Uint8Array> {
    for await (const chunk of program.child.stderr as AsyncIterable<Buffer>) {
      tail = Buffer.concat([tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
      yield chunk;
    }
    if (signal.aborted) throw new CancelledError();
  }
  const stop = async (): Promise<void> => {
    program.stop();
    await failure;
  };
  return { chunks: chunks(), failure, tail: () => tail.toString().trimEnd(), stop };
}
