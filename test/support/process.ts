/** Runs programs for tests: Spillway's own command line, and the tools that judge it. */
import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { packagePath } from '../../src-main/system/installation.ts';

export interface Ran {
  /** Null when a signal ended it. */
  readonly status: number | null;
  readonly signal: string | null;
  readonly stdout: string;
  readonly stderr: string;
}

export const CLI = packagePath('dist', 'node', 'cli.cjs');
/** Set for the long runs that CI leaves out. */
export const FULL = Boolean(process.env.SPILLWAY_FULL);

/** A missing program is an error, never a reason to skip. */
export function attempt(argv: readonly string[], options: SpawnSyncOptions = {}): Ran {
  const ran = spawnSync(argv[0], argv.slice(1), {
    maxBuffer: 2 ** 29,
    ...options,
    encoding: 'utf8',
  });
  if ((ran.error as NodeJS.ErrnoException | undefined)?.code === 'ENOENT') {
    throw new Error(
      `${argv[0]} is not installed; \`npm run setup:oracle\` installs the test tools`,
    );
  }
  return ran;
}

/** Runs a program that must succeed, and returns what it prints. */
export function tool(argv: readonly string[], options?: SpawnSyncOptions): string {
  const { status, signal, stdout, stderr } = attempt(argv, options);
  if (status === 0) return stdout;
  throw new Error(`${argv.join(' ')}\nended with ${status ?? signal}:\n${stderr.slice(0, 3000)}`);
}

export function spillway(argv: readonly string[], options?: SpawnSyncOptions): Ran {
  return attempt([process.execPath, CLI, ...argv], options);
}
