/**
 * Loads the command line's bundle with the bytecode that the build saved, which halves start-up.
 * Node 20 can do that only for a script, so the bundle is CommonJS. Another V8 ignores the bytecode.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import type * as Main from './main.ts';

export interface CommandLine {
  readonly main: typeof Main;
  /** Keeps the bytecode of all that has run so far. */
  saveBytecode(): void;
}

/** Bytecode takes time to load too, so the commands that only read a session get no compiler. */
export function bytecodeName(command: string | undefined): string {
  return command === 'compile' || command === 'reallocate' ? 'compile.bytecode' : 'read.bytecode';
}

export function loadCommandLine(folder: string, command: string | undefined): CommandLine {
  const filename = join(folder, 'commands.cjs');
  const bytecode = join(folder, bytecodeName(command));
  const script = new Script(readFileSync(filename, 'utf8'), {
    filename,
    cachedData: readFileSync(bytecode),
  });
  const module = { exports: {} as typeof Main };
  script.runInThisContext()(module, createRequire(filename), pathToFileURL(filename).href);
  return {
    main: module.exports,
    saveBytecode: () => writeFileSync(bytecode, script.createCachedData()),
  };
}
