/** Opens a session's database, after making sure that it is one and that this release reads it. */
import { existsSync } from 'node:fs';
import { fileKind, readHead } from '../system/file-kind.ts';
import { damagedSession, foreignFile, newerSession, reading } from './errors.ts';
import { APPLICATION_ID, FORMAT_VERSION, formatVersion, migrate } from './schema.ts';
import { openDatabase, type Database } from './sqlite.ts';

/** Offsets in SQLite's file header. */
const HEADER = { userVersion: 60, applicationId: 68, length: 100 } as const;

/** Reads the header alone, so that SQLite never touches another program's file. */
export function checkIdentity(path: string): void {
  const head = readHead(path);
  const kind = fileKind(head);
  if (kind !== 'an SQLite database') throw foreignFile(path, kind);
  if (head.length < HEADER.length) throw damagedSession(path, 'it is cut short');
  if (head.readUInt32BE(HEADER.applicationId) !== APPLICATION_ID) {
    throw foreignFile(path, "another program's SQLite database");
  }
  const version = head.readUInt32BE(HEADER.userVersion);
  if (version > FORMAT_VERSION) throw newerSession(path, version, FORMAT_VERSION);
  if (version === 0) throw damagedSession(path, 'it has no format version');
}

export function openSessionDatabase(path: string, writable: boolean): Database {
  checkIdentity(path);
  // A journal is left by a kill in the middle of a change, and only a writer can roll it back.
  const readonly = !writable && !existsSync(`${path}-journal`);
  const database = reading(path, () => openDatabase(path, { readonly, fileMustExist: true }));
  try {
    return reading(path, () => upgraded(database, writable));
  } catch (error) {
    database.close();
    throw error;
  }
}

/** An older file that is only being read is upgraded in memory. */
function upgraded(database: Database, writable: boolean): Database {
  const inPlace = writable || formatVersion(database) === FORMAT_VERSION;
  const current = inPlace ? database : openDatabase(database.serialize());
  if (!inPlace) database.close();
  migrate(current);
  return current;
}
