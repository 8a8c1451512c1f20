/**
 * Loads the command line's bundle with the bytecode that the build saved, which halves start-up.
 * Node 20 can do that only for a script, so the bundle is CommonJS. Another V8 ignores the bytecode.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';
import type * as Main from './main.ts';

export interface CommandLine {
  readonly main: typeof Main;
  /** Keeps the bytecode of all that has run so far. */
  saveBytecode(): void;
}

const BUNDLE = new URL('commands.cjs', import.meta.url);
const BYTECODE = new URL('commands.bytecode', import.meta.url);

export function loadCommandLine(): CommandLine {
  const source = `(function (module, require, bundleUrl) {${readFileSync(BUNDLE, 'utf8')}\n})`;
  const cachedData = readFileSync(BYTECODE);
  const script = new Script(source, { filename: fileURLToPath(BUNDLE), cachedData });
  const module = { exports: {} as typeof Main };
  script.runInThisContext()(module, createRequire(BUNDLE), BUNDLE.href);
  return {
    main: module.exports,
    saveBytecode: () => writeFileSync(BYTECODE, script.createCachedData()),
  };
}
