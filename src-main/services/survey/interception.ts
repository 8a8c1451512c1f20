/**
 * Runs a build, and hears of each compile in it before that starts and before it ends.
 *
 * A wrapper on the PATH would miss CMake, which names its compiler by its full path, and ccache,
 * which does too. So a small library, `resources/survey/announce.c`, is preloaded into every process
 * of the build, and talks to this one over a socket.
 */
import { once } from 'node:events';
import { readFileSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { basename, join } from 'node:path';
import type { Command } from '../../../src-core/session/contents.ts';
import { InputError } from '../../../src-core/support/errors.ts';
import { packagePath } from '../../system/installation.ts';
import {
  failureOf,
  locate,
  newestOnPath,
  runProgram,
  startProgram,
} from '../../system/programs.ts';
import type { Finished } from '../capture/run.ts';
import { cached, digest } from '../probe/cache.ts';

export interface Process {
  readonly argv: readonly string[];
  /** The real path of its executable. */
  readonly program: string;
}

export interface Announced extends Process {
  readonly directory: string;
  readonly parent: Process;
}

export interface Watch {
  /** Arguments to add to the compiler's. */
  readonly more: readonly string[];
  /** The compiler's exit waits for it, unless it has crashed. */
  finish(succeeded: boolean): Promise<void>;
}

export interface Interception {
  readonly scratch: string;
  readonly signal: AbortSignal;
  /** Let the build print to our own standard output and standard error. */
  readonly showOutput?: boolean;
  /** Undefined lets the compile go by. */
  readonly watch: (compiler: Announced) => Watch | undefined;
  /** A fault in surveying one compile, which must not cost the build. */
  readonly onFault: (error: Error) => void;
}

const TAIL_LENGTH = 4000;
const LONGEST_SOCKET_PATH = 107;

export async function interceptBuild(build: Command, settings: Interception): Promise<Finished> {
  const { scratch, signal, showOutput } = settings;
  const [socket, library] = [join(scratch, 'socket'), await announcer(scratch, signal)];
  if (Buffer.byteLength(socket) > LONGEST_SOCKET_PATH) {
    throw new InputError(`${socket} is too long for a socket; set TMPDIR to a shorter path`);
  }
  const conversations: Promise<void>[] = [];
  const server = createServer((link) => {
    conversations.push(
      converse(link, settings)
        .catch(settings.onFault)
        .finally(() => link.destroy()),
    );
  });
  await once(server.listen(socket), 'listening');
  try {
    const output = showOutput ? 'inherit' : 'pipe';
    const { child, ended } = startProgram(build.argv, {
      directory: build.directory,
      env: environment(library, socket, scratch),
      stdio: ['ignore', output, output],
      signal,
    });
    let messages = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => {
        messages = (messages + text).slice(-TAIL_LENGTH);
      });
    }
    const failure = failureOf(await ended);
    await Promise.all(conversations);
    return { failure, messages };
  } finally {
    server.close();
  }
}

function environment(library: string, socket: string, scratch: string): NodeJS.ProcessEnv {
  const { LD_PRELOAD, ASAN_OPTIONS, CC_PRINT_PROC_STAT } = process.env;
  // While it gathers statistics, the driver gives each job a process of its own. No option would do
  // for that, since -frecord-command-line would write it into the object.
  const statistics = { CC_PRINT_PROC_STAT: '1', CC_PRINT_PROC_STAT_FILE: join(scratch, 'jobs') };
  return {
    ...process.env,
    ...(CC_PRINT_PROC_STAT === undefined && statistics),
    SPILLWAY_SURVEYOR: socket,
    LD_PRELOAD: [LD_PRELOAD, library].filter(Boolean).join(':'),
    // A sanitised program that the build runs would object to a library ahead of its runtime.
    ASAN_OPTIONS: ['verify_asan_link_order=0', ASAN_OPTIONS].filter(Boolean).join(':'),
    // A hit in the cache would run no compiler.
    CCACHE_RECACHE: '1',
  };
}

async function converse(link: Socket, { watch, scratch }: Interception): Promise<void> {
  // The compiler waits after each message, so each arrives alone. A crash closes the link.
  const next = (): Promise<string> =>
    new Promise((resolve) =>
      link.once('data', (data) => resolve(`${data}`)).once('close', () => resolve('')),
    );
  link.on('error', () => undefined);
  const pid = Number(await next());
  const compiler = pid > 0 ? announced(pid) : undefined;
  const watched = compiler && watch(compiler);
  if (!watched) return;
  const outcome = next();
  link.write(
    `${watched.more.length > 0 ? responseFile(compiler, watched.more, join(scratch, `${pid}.arguments`)) : ''}\0`,
  );
  await watched.finish((await outcome) === '+');
}

function announced(pid: number): Announced {
  const processOf = (id: number): Process => ({
    argv: readFileSync(`/proc/${id}/cmdline`, 'utf8').split('\0').slice(0, -1),
    program: readlinkSync(`/proc/${id}/exe`),
  });
  const parent = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
  return {
    ...processOf(pid),
    directory: readlinkSync(`/proc/${pid}/cwd`),
    parent: processOf(parent),
  };
}

/** It takes the place of the last argument. rustc reads an argument a line, and clang reads quotes. */
function responseFile({ argv }: Process, more: readonly string[], path: string): string {
  const words = [argv[argv.length - 1], ...more];
  const quoted = (word: string): string => `"${word.replace(/["\\]/g, '\\$&')}"`;
  writeFileSync(path, (basename(argv[0]) === 'rustc' ? words : words.map(quoted)).join('\n'));
  return `@${path}`;
}

/** The library, which is compiled on first use. */
async function announcer(scratch: string, signal: AbortSignal): Promise<string> {
  const remedy = 'have the build write compile_commands.json, and give --compile-commands';
  if (process.platform !== 'linux') throw new InputError(`--build needs Linux; ${remedy}`);
  const source = readFileSync(packagePath('resources', 'survey', 'announce.c'));
  const entry = {
    name: `announce-${process.arch}`,
    edition: digest(`${source}`),
    signal,
    onWait: () => undefined,
  };
  const library = await cached(entry, async (path) => {
    const compiler = locate('cc', '.') ?? (await newestOnPath('clang')) ?? 'cc';
    const argv = [compiler, '-O1', '-shared', '-fPIC', '-o', path, '-x', 'c', '-'];
    const { status, errors } = await runProgram(argv, { input: source, signal });
    if (status === 0) return;
    throw new InputError(
      `--build needs a C compiler for this machine, and glibc; ${remedy}\n${errors}`,
    );
  });
  // LD_PRELOAD has no way to quote these.
  if (!/[ :]/.test(library)) return library;
  symlinkSync(library, join(scratch, 'announce.so'));
  return join(scratch, 'announce.so');
}
