/** Why a session cannot be opened or written, in words that say what to do. */
import { InputError } from '../../src-core/support/errors.ts';
import { fileError } from '../system/file-errors.ts';

export type SessionFault = 'newer' | 'damaged' | 'foreign' | 'changed-elsewhere';

export class SessionError extends InputError {
  override readonly name: string = 'SessionError';

  constructor(
    readonly fault: SessionFault,
    message: string,
  ) {
    super(message);
  }
}

export function damagedSession(path: string, cause: string): SessionError {
  const message = `${path} is damaged (${cause}); copy it again from its source, or record it anew`;
  return new SessionError('damaged', message);
}

export function foreignFile(path: string, what: string): SessionError {
  const remedy = 'make one with `spillway compile INPUT --record SESSION` or `spillway import`';
  return new SessionError('foreign', `${path} is not a Spillway session: it is ${what}; ${remedy}`);
}

export function newerSession(path: string, version: number, known: number): SessionError {
  const versions = `its format is version ${version}, and this release reads up to ${known}`;
  const message = `${path} was saved by a newer Spillway (${versions}); update Spillway to open it`;
  return new SessionError('newer', message);
}

/** Runs a read. Whatever goes wrong in it, the stored data is at fault. */
export function reading<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError || !(error instanceof Error)) throw error;
    if ((error as NodeJS.ErrnoException).code === 'SQLITE_BUSY')
      throw fileError('read', path, error);
    throw damagedSession(path, error.name === '$ZodError' ? 'a row is malformed' : error.message);
  }
}

/** Runs a write, and words a full disk or a read-only folder. */
export function writing<Result>(path: string, write: () => Result): Result {
  try {
    return write();
  } catch (error) {
    const corrupt = String((error as NodeJS.ErrnoException).code).startsWith('SQLITE_CORRUPT');
    throw corrupt
      ? damagedSession(path, (error as Error).message)
      : fileError('write', path, error);
  }
}
