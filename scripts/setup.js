/** Installs whatever a fresh clone lacks. With nothing missing, it takes a moment. */
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ensureElectron } from './electron-runtime.js';
import { fail, isMain, ROOT, run } from './support.js';

const OLDEST_NODE = { major: 20, minor: 19 };

export function ensureDependencies() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < OLDEST_NODE.major || (major === OLDEST_NODE.major && minor < OLDEST_NODE.minor)) {
    fail(
      `Spillway needs Node ${OLDEST_NODE.major}.${OLDEST_NODE.minor} or later, not ${process.version}`,
    );
  }
  // npm writes this file last, so it also tells of an install that was cut short.
  const receipt = join(ROOT, 'node_modules', '.package-lock.json');
  const wanted = statSync(join(ROOT, 'package-lock.json')).mtimeMs;
  if (existsSync(receipt) && statSync(receipt).mtimeMs >= wanted) return;
  console.error('Installing packages. SQLite may have to be compiled, which takes two minutes.');
  const env = { ...process.env, SPILLWAY_SETUP: '1' };
  run(['npm', 'install', '--no-save', '--no-audit', '--no-fund', '--loglevel=error'], { env });
}

/** Makes Electron available to this process's children. */
export function useElectron() {
  process.env.ELECTRON_OVERRIDE_DIST_PATH = ensureElectron();
}

if (isMain(import.meta.url)) {
  ensureDependencies();
  if (!process.argv.includes('--packages-only')) useElectron();
}
