/** Puts the failures of the file system into the user's words. */
import { InputError } from '../../src-core/support/errors.ts';

const DISK_FULL = 'the disk is full; free some space or choose another place';
const READ_ONLY = 'the place is read-only; choose another folder';

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'a part of the path is not a folder',
  EISDIR: 'it is a folder',
  ENAMETOOLONG: 'the name is too long',
  ELOOP: 'its symbolic links form a loop',
  EACCES: 'permission is denied; the file or its folder may be read-only',
  EPERM: 'permission is denied; the file or its folder may be read-only',
  EBUSY: 'another program is using it',
  EROFS: READ_ONLY,
  ENOSPC: DISK_FULL,
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file would be larger than the system allows',
  SQLITE_FULL: DISK_FULL,
  SQLITE_READONLY: READ_ONLY,
  SQLITE_CANTOPEN: 'it cannot be opened; the file or its folder may be read-only',
  SQLITE_BUSY: 'another program is writing it',
  SQLITE_IOERR: 'the disk reported an error; it may be full',
};

/** An `InputError` for a failure that the user can mend; any other error is returned as it is. */
export function fileError(action: 'read' | 'write', path: string, error: unknown): unknown {
  const code = String((error as NodeJS.ErrnoException | undefined)?.code);
  // SQLite's extended codes add a third part: SQLITE_IOERR_WRITE.
  const cause = CAUSES[code.split('_').slice(0, 2).join('_')] as string | undefined;
  return cause ? new InputError(`cannot ${action} ${path}: ${cause}`) : error;
}

export function withFileErrors<Result>(
  action: 'read' | 'write',
  path: string,
  body: () => Result,
): Result {
  try {
    return body();
  } catch (error) {
    throw fileError(action, path, error);
  }
}
