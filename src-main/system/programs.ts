/** Finds and runs other programs. None of them, nor any of their children, outlives its run. */
import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Readable } from 'node:stream';
import { InputError } from '../../src-core/support/errors.ts';
import { statIfThere } from './atomic-file.ts';
import { hold, release, TERMINATION_GRACE_MS } from './cleanup.ts';
import { signalTree } from './process-tree.ts';

export interface RunOptions extends Pick<SpawnOptions, 'env' | 'signal'> {
  readonly directory?: string;
  readonly input?: Uint8Array;
  readonly timeoutMs?: number;
}

export type StartOptions = Omit<RunOptions, 'input'> & Pick<SpawnOptions, 'stdio' | 'shell'>;

export interface Ending {
  /** Null when a signal ended it. */
  readonly status: number | null;
  readonly killedBy: NodeJS.Signals | null;
  readonly timedOut: boolean;
}

export interface RunningProgram {
  readonly child: ChildProcess;
  /** Settles when the program exits, which may be before its output has all been read. */
  readonly ended: Promise<Ending>;
  /** Asks the program and its children to end, and kills those that do not. */
  stop(): void;
}

export interface Outcome extends Ending {
  readonly output: Buffer;
  readonly errors: string;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** No shell reads the arguments, unless `shell` is set. A time-out or an abort stops the program. */
export function startProgram(argv: readonly string[], options: StartOptions = {}): RunningProgram {
  const { directory: cwd, signal, timeoutMs, env, stdio, shell } = options;
  const detached = process.platform !== 'win32';
  const child = spawn(argv[0], argv.slice(1), { cwd, env, stdio, shell, detached });
  const { pid } = child;
  if (pid === undefined) {
    const ended = new Promise<Ending>((_, reject) => {
      child.on('error', (error) => reject(spawnError(argv[0], error)));
    });
    return { child, ended, stop: () => undefined };
  }

  const tree = { pid };
  hold(tree);
  const timers: NodeJS.Timeout[] = [];
  let timedOut = false;
  const stop = (): void => {
    if (child.exitCode !== null || child.signalCode !== null) return;
    signalTree(pid, 'SIGTERM');
    timers.push(setTimeout(() => signalTree(pid, 'SIGKILL'), TERMINATION_GRACE_MS));
  };
  const timeOut = (): void => {
    timedOut = true;
    stop();
  };
  if (timeoutMs) timers.push(setTimeout(timeOut, Math.min(timeoutMs, LONGEST_TIMER_MS)));
  if (signal?.aborted) stop();
  signal?.addEventListener('abort', stop);
  const ended = new Promise<Ending>((resolve) => {
    child.on('exit', (status, killedBy) => {
      timers.forEach(clearTimeout);
      signal?.removeEventListener('abort', stop);
      // On Windows the pid is free for reuse by now, and no longer leads to the children.
      if (detached) signalTree(pid, 'SIGKILL');
      void release(tree).then(() => resolve({ status, killedBy, timedOut }));
    });
  });
  return { child, ended, stop };
}

/** Runs a program to its end, and gathers what it prints. An abort rejects with its reason. */
export async function runProgram(
  argv: readonly string[],
  options: RunOptions = {},
): Promise<Outcome> {
  const { child, ended } = startProgram(argv, options);
  // A program may end without reading its input; its status then tells what went wrong.
  child.stdin?.on('error', () => undefined).end(options.input);
  const [ending, output, errors] = await Promise.all([
    ended,
    buffer(child.stdout as Readable),
    buffer(child.stderr as Readable),
  ]);
  options.signal?.throwIfAborted();
  return { ...ending, output, errors: errors.toString() };
}

/** How a program ended, if not with status 0: `ended with status 1`. */
export function failureOf({ status, killedBy }: Ending): string | undefined {
  return status === 0 ? undefined : `ended with ${killedBy ?? `status ${status}`}`;
}

export function spawnError(program: string, error: NodeJS.ErrnoException): Error {
  if (error.code === 'ENOENT') {
    return new InputError(`cannot run ${program}: it was not found; install it or give its path`);
  }
  if (error.code === 'EACCES') return new InputError(`cannot run ${program}: it is not executable`);
  return error;
}

export interface LlvmVersion {
  /** The line that names it: `Debian clang version 22.1.8`. */
  readonly text: string;
  readonly major: number;
  readonly hasAssertions: boolean;
}

export async function llvmVersion(
  program: string,
  options?: RunOptions,
): Promise<LlvmVersion | undefined> {
  const report = (await runProgram([program, '--version'], options)).output.toString();
  const match = /^.*(?:LLVM|clang) version (\d+).*$/m.exec(report);
  const hasAssertions = /with assertions|\+assertions/.test(report);
  return match ? { text: match[0].trim(), major: Number(match[1]), hasAssertions } : undefined;
}

/** The newest of `NAME` and `NAME-VERSION` on the PATH. */
export async function newestOnPath(name: string): Promise<string | undefined> {
  const pattern = new RegExp(`^${name}(?:-(\\d+))?(?:\\.exe)?$`);
  const folders = (process.env.PATH ?? '').split(delimiter);
  const files = new Set(folders.flatMap(entriesOf).filter((file) => pattern.test(file)));
  let newest: { file: string; major: number } | undefined;
  for (const file of files) {
    const major = Number(pattern.exec(file)?.[1] ?? (await llvmVersion(file))?.major ?? 0);
    if (!newest || major > newest.major) newest = { file, major };
  }
  return newest?.file;
}

/** The file that a shell in `directory` would run for this name. */
export function locate(program: string, directory: string): string | undefined {
  const folders = program.includes('/') ? [directory] : (process.env.PATH ?? '').split(delimiter);
  return folders
    .map((folder) => resolve(directory, folder, program))
    .find((path) => statIfThere(path)?.isFile());
}

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // A PATH often names folders that are gone or closed to us.
    return [];
  }
}
