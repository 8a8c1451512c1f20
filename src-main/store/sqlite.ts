/** Loads the build of better-sqlite3 that this runtime can run. */
import type BetterSqlite from 'better-sqlite3';
import { createRequire } from 'node:module';

export type Database = BetterSqlite.Database;
export type Statement = BetterSqlite.Statement<unknown[]>;

/** better-sqlite3 13 needs this version of Node-API, and crashes Node 20, which lacks it. */
const NEEDED_NODE_API = 10;

export function openDatabase(path: string | Buffer, options?: BetterSqlite.Options): Database {
  const modern = Number(process.versions.napi) >= NEEDED_NODE_API;
  const load = createRequire(import.meta.url);
  const Sqlite = load(modern ? 'better-sqlite3' : 'better-sqlite3-node20') as typeof BetterSqlite;
  return new Sqlite(path, options);
}
