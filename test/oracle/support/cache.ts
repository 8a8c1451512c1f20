/** Keeps what LLVM makes for the tests on disk, so that it is made once for all runs and processes. */
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isRunning } from '../../../src-main/system/atomic-file.ts';

const CACHE = process.env.SPILLWAY_CACHE ?? join(tmpdir(), 'spillway-cache');
const POLL_MS = 200;

/**
 * The path of a file called `name`, which `make` writes if the cache lacks it. `key` must hold all
 * that the contents depend on. `make` may leave other files in the folder that it is given.
 */
export function cached(
  name: string,
  key: unknown,
  make: (path: string, folder: string) => void,
): string {
  const digest = createHash('sha1').update(JSON.stringify(key)).digest('hex').slice(0, 10);
  const folder = join(CACHE, `${name}-${digest}`);
  const path = join(folder, name);
  fs.mkdirSync(CACHE, { recursive: true });
  while (!fs.existsSync(path)) {
    if (!tryLock(`${folder}.lock`)) continue;
    const draft = fs.mkdtempSync(`${folder}.draft`);
    try {
      if (fs.existsSync(path)) break;
      make(join(draft, name), draft);
      fs.renameSync(draft, folder);
    } finally {
      for (const left of [draft, `${folder}.lock`])
        fs.rmSync(left, { recursive: true, force: true });
    }
  }
  return path;
}

/** Waits a moment if a live process holds the lock, and breaks it if a dead one does. */
function tryLock(lock: string): boolean {
  try {
    fs.symlinkSync(String(process.pid), lock);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
  try {
    if (!isRunning(Number(fs.readlinkSync(lock)))) fs.unlinkSync(lock);
  } catch {
    // Its holder has just finished.
  }
  return false;
}
