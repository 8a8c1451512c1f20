/** Finds and runs other programs. No shell is involved, so arguments stay as they are. */
import { spawn } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { delimiter } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { InputError } from '../../src-core/support/errors.ts';

export interface RunOptions {
  readonly directory?: string;
  readonly input?: Uint8Array;
  readonly signal?: AbortSignal;
  readonly timeoutMs?: number;
}

export interface Outcome {
  /** Null when a signal ended it. */
  readonly status: number | null;
  readonly output: Buffer;
  readonly errors: string;
}

export async function runProgram(
  argv: readonly string[],
  options: RunOptions = {},
): Promise<Outcome> {
  const { directory: cwd, input, signal, timeoutMs: timeout } = options;
  const child = spawn(argv[0], argv.slice(1), { cwd, signal, timeout, killSignal: 'SIGKILL' });
  // A program may end without reading its input; its status then tells what went wrong.
  child.stdin.on('error', () => undefined).end(input);
  const ended = new Promise<number | null>((resolve, reject) => {
    child.on('error', (error) => reject(spawnError(argv[0], error))).on('close', resolve);
  });
  const [status, output, errors] = await Promise.all([
    ended,
    buffer(child.stdout),
    buffer(child.stderr),
  ]);
  return { status, output, errors: errors.toString() };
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

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // A PATH often names folders that are gone or closed to us.
    return [];
  }
}
