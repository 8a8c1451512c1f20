/** Runs a command, and streams what it writes to standard error, where LLVM's dumps go. */
import { spawn } from 'node:child_process';
import { buffer } from 'node:stream/consumers';
import { spawnError } from '../../system/programs.ts';
import { CancelledError } from '../job.ts';

/** How much of the end of the tool's output is kept, to show why it failed. */
const TAIL_BYTES = 4000;

export interface Surroundings {
  /** Where to run it. The default is the current folder. */
  readonly directory?: string;
  /** Let the command's standard output through to ours. */
  readonly showOutput?: boolean;
}

export interface Run {
  readonly chunks: AsyncIterable<Uint8Array>;
  readonly failure: Promise<string | undefined>;
  tail(): string;
  stop(): void;
}

export async function drain({ chunks, failure }: Run): Promise<void> {
  await Promise.all([buffer(chunks), failure]);
}

export function start(
  [program, ...rest]: readonly string[],
  request: Surroundings,
  signal: AbortSignal,
): Run {
  const stdout = request.showOutput ? 'inherit' : 'ignore';
  const child = spawn(program, rest, {
    cwd: request.directory,
    stdio: ['ignore', stdout, 'pipe'],
    signal,
  });
  const failure = new Promise<string | undefined>((resolve) => {
    child.on('error', (error) => resolve(spawnError(program, error).message));
    child.on('close', (status, killer) => {
      resolve(status === 0 ? undefined : `${program} ended with ${killer ?? `status ${status}`}`);
    });
  });
  let tail = Buffer.alloc(0);
  async function* chunks(): AsyncGenerator<Uint8Array> {
    for await (const chunk of child.stderr as AsyncIterable<Buffer>) {
      tail = Buffer.concat([tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
      yield chunk;
    }
    if (signal.aborted) throw new CancelledError();
  }
  return {
    chunks: chunks(),
    failure,
    tail: () => tail.toString().trimEnd(),
    stop: () => child.kill(),
  };
}
