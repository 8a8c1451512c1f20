/** The side tables of a function that follows LLVM's dumps: what they say besides its code. */
import type { Func } from './func.ts';
import { defineTable } from './table.ts';

/** At key 0: the lines ahead of the first block, such as `define …` or `Frame Objects:`. */
export const DUMP_PREAMBLE = defineTable<readonly string[]>('dump-preamble');
/** By block: the comments at its label, such as its predecessors in LLVM's own order. */
export const DUMP_BLOCK_NOTES = defineTable<readonly string[]>('dump-block-notes');

export function isImported(fn: Func): boolean {
  return fn.table(DUMP_PREAMBLE).get(0) !== undefined;
}

/** How the name of each function that LLVM's machine outliner makes begins. */
export const OUTLINED_PREFIX = 'OUTLINED_FUNCTION_';
