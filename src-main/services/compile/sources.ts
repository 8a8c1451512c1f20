/** Finds the source files that debug locations name, to embed them in a session. */
import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { sourceLocation } from '../../../src-core/ir/debug-info.ts';
import { definedFunctions, type Module } from '../../../src-core/ir/module.ts';
import type { SourceText } from '../../../src-core/support/errors.ts';
import type { Outcome } from './one-function.ts';

const LARGEST_SOURCE = 32 * 2 ** 20;
/**
 * IR from someone else may name any file of ours, and sessions get sent back. So only source code
 * is embedded: by its extension, or as a C++ header that has none.
 */
const SOURCE_CODE =
  /\.(?:[ch](?:c|h|pp|xx|\+\+)?|ii?|inc|inl|ipp|tcc|def|mm?|rs|zig|swift|d|s)$|[\\/]include[\\/].*[\\/]\w+$/i;

/** Each function's own file, even if it did not compile, and the files that its code is from. */
export function namedFiles(module: Module, outcomes: readonly Outcome[]): string[] {
  const subprograms = definedFunctions(module).flatMap(({ metadata }) =>
    metadata.filter(({ kind }) => kind === 'dbg'),
  );
  return [
    ...subprograms.flatMap(({ node }) => sourceLocation(module, node)?.file ?? []),
    ...outcomes.flatMap(({ result }) => result.assembly?.files ?? []),
  ];
}

/** Relative paths start from the input's folder. Files that cannot be read are left out. */
export function readSources(paths: Iterable<string>, inputPath = '.'): SourceText[] {
  return [...new Set(paths)].sort().flatMap((path) => {
    const text = readSource(resolve(dirname(inputPath), path));
    return text === undefined ? [] : [{ path, text }];
  });
}

function readSource(file: string): string | undefined {
  if (!SOURCE_CODE.test(file)) return undefined;
  try {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > LARGEST_SOURCE) return undefined;
    return new TextDecoder().decode(readFileSync(file));
  } catch {
    // The IR was made on another machine.
    return undefined;
  }
}
