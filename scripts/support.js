/** What the scripts share. They are plain JavaScript, as some run before anything is installed. */
import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** @param {string} url the calling module's `import.meta.url` */
export function isMain(url) {
  return process.argv[1] !== undefined && realpathSync(process.argv[1]) === fileURLToPath(url);
}

/**
 * Runs a program in the project's folder, and ends this script if it fails.
 * @param {string[]} argv
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run([program, ...rest], options = {}) {
  // On Windows npm and npx are batch files, which only a shell starts.
  const shell = process.platform === 'win32' && /^np[mx]$/.test(program);
  const { status, error } = spawnSync(program, rest, {
    cwd: ROOT,
    stdio: 'inherit',
    shell,
    ...options,
  });
  if (error) fail(`cannot run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * What a program prints, or undefined if it is missing or fails.
 * @param {string[]} argv
 * @returns {string | undefined}
 */
export function outputOf([program, ...rest]) {
  const { status, stdout } = spawnSync(program, rest, { encoding: 'utf8', maxBuffer: 2 ** 26 });
  return status === 0 ? stdout : undefined;
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

export function hasDisplay() {
  return (
    process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
  );
}
