/** The files that were opened or saved lately. */
import { app } from 'electron';
import { EventEmitter } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileAtomically } from '../system/atomic-file.ts';

const KEPT = 8;

export const recentEvents = new EventEmitter<{ change: [] }>();

function listPath(): string {
  return join(app.getPath('userData'), 'recent-files');
}

/** The latest is first. Files that have gone are left out. */
export function recentFiles(): string[] {
  const paths = existsSync(listPath()) ? readFileSync(listPath(), 'utf8').split('\0') : [];
  return paths.filter((path) => existsSync(path));
}

export function rememberRecent(path: string): void {
  const paths = [...new Set([path, ...recentFiles()])].slice(0, KEPT);
  writeFileAtomically(listPath(), paths.join('\0'));
  app.addRecentDocument(path);
  recentEvents.emit('change');
}
