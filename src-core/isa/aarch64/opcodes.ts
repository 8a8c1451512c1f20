/** The table of AArch64 opcodes. It is built on first use, so other targets do not pay for it. */
import { buildInstr, type OperandArgument } from '../../mir/build.ts';
import type { InstrDetail } from '../../model/detail.ts';
import type { InstrContent } from '../../model/instr.ts';
import type { Opcode } from '../../model/opcode.ts';
import { tableOfRows } from '../rows.ts';
import { defineArithmetic } from './rows/arithmetic.ts';
import { defineBitwise } from './rows/bitwise.ts';
import { defineConditional } from './rows/conditional.ts';
import { defineControl } from './rows/control.ts';
import { defineNeon } from './neon/rows.ts';
import { defineExtensions } from './rows/extensions.ts';
import { defineLargeSystem } from './rows/large-system.ts';
import { defineFloat } from './rows/float.ts';
import { defineMemory } from './rows/memory.ts';
import { defineMoves } from './rows/moves.ts';
import { defineProtection } from './rows/protection.ts';
import { defineSystem } from './rows/system.ts';

const FAMILIES = [
  defineArithmetic,
  defineBitwise,
  defineMoves,
  defineConditional,
  defineControl,
  defineMemory,
  defineSystem,
  defineProtection,
  defineFloat,
  defineLargeSystem,
  defineExtensions,
  defineNeon,
];

let table: ReadonlyMap<string, Opcode> | undefined;

export function opcodeTable(): ReadonlyMap<string, Opcode> {
  return (table ??= tableOfRows(4, (define) => FAMILIES.forEach((family) => family(define))));
}

export function op(name: string): Opcode {
  const opcode = opcodeTable().get(name);
  if (!opcode) throw new Error(`AArch64 has no opcode ${name}`);
  return opcode;
}

export function build(
  name: string,
  args: readonly OperandArgument[],
  detail?: InstrDetail,
): InstrContent {
  return buildInstr(op(name), args, detail);
}
