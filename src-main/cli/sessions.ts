/** Opens the session that a command names. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { withSession, type Session } from '../store/session.ts';
import { warn } from './terminal.ts';

/** Takes `-` for standard input, and warns of a session that is incomplete. */
export async function readSession<Result>(
  path: string,
  use: (session: Session) => Result | Promise<Result>,
): Promise<Result> {
  return withSession(path === '-' ? await spoolStandardInput() : path, (session) => {
    if (!session.info.complete) {
      warn(`${path} is incomplete: recording was stopped, so some functions are missing`);
    }
    return use(session);
  });
}

/** SQLite reads files, not pipes. */
async function spoolStandardInput(): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'spillway-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  const path = join(folder, 'stdin');
  writeFileSync(path, await buffer(process.stdin));
  return path;
}
