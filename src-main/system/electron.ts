/** Finds an Electron runtime to open the app with. */
import { execFileSync } from 'node:child_process';
import { InputError } from '../../src-core/support/errors.ts';
import { packagePath } from './installation.ts';

export function hasDisplay(): boolean {
  return (
    process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
  );
}

/** Chromium refuses to start its sandbox as root. */
export function electronArguments(): string[] {
  return process.getuid?.() === 0 ? ['--no-sandbox'] : [];
}

/** The script that set-up uses also serves an installed package, and explains its own failures. */
export function findElectron(): string {
  try {
    const script = packagePath('scripts', 'electron-runtime.js');
    const path = execFileSync(process.execPath, [script], { stdio: ['ignore', 'pipe', 'inherit'] });
    return path.toString().trim();
  } catch {
    throw new InputError('the desktop app cannot start without Electron; the other commands work');
  }
}
