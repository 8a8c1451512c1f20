/** The table of RISC-V opcodes. It is built on first use, so other targets do not pay for it. */
import type { Opcode } from '../../model/opcode.ts';
import { tableOfRows } from '../rows.ts';
import { defineAtomics, type FirstInput } from './rows/atomics.ts';
import { defineControl } from './rows/control.ts';
import { defineFloat } from './rows/float.ts';
import { defineInteger } from './rows/integer.ts';
import { defineMemory } from './rows/memory.ts';

const FAMILIES = [defineInteger, defineMemory, defineAtomics, defineControl, defineFloat];
const FIRST_WITH_VALUE_FIRST = 22;

const tables = new Map<FirstInput, ReadonlyMap<string, Opcode>>();

/** `release` is LLVM's, where it is known. */
export function opcodeTable(release: number | undefined): ReadonlyMap<string, Opcode> {
  const first =
    release === undefined ? undefined : release < FIRST_WITH_VALUE_FIRST ? 'address' : 'value';
  const known = tables.get(first);
  if (known) return known;
  const table = tableOfRows(4, (define) => FAMILIES.forEach((family) => family(define, first)));
  tables.set(first, table);
  return table;
}
