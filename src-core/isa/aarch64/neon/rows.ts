/** Turns NEON's families into rows. Those that only compute also serve its intrinsics. */
import type { OpcodeRow, OperandFormatter } from '../../../model/opcode.ts';
import { FPCR } from '../names.ts';
import { line, type Define } from '../rows/shapes.ts';
import { defineFloat } from './float.ts';
import { defineInteger } from './integer.ts';
import { defineMoves } from './moves.ts';
import { defineReciprocals } from './reciprocals.ts';
import { defineResizing } from './resizing.ts';
import type { VectorRow } from './shapes.ts';
import { defineShifts } from './shifts.ts';
import { defineStructures } from './structures.ts';

const FAMILIES = [
  defineInteger,
  defineResizing,
  defineShifts,
  defineMoves,
  defineFloat,
  defineReciprocals,
];

const table = new Map<string, VectorRow>();

/** By opcode. */
export function vectorRows(): ReadonlyMap<string, VectorRow> {
  if (table.size === 0) for (const family of FAMILIES) family((name, row) => table.set(name, row));
  return table;
}

function assemble({ mnemonic, parts }: VectorRow, format: OperandFormatter): string {
  let next = 0;
  const texts = parts.map(({ operands, text }) => {
    next += operands.length;
    return text?.(format, next - operands.length) ?? '';
  });
  const isCopy = mnemonic === 'ORR' && texts[1] === texts[2];
  return isCopy
    ? line(format, 'mov', texts[0], texts[1])
    : line(format, mnemonic.toLowerCase(), ...texts);
}

function opcodeRow(row: VectorRow): OpcodeRow {
  const { meaning, traits, compute } = row;
  const operands = row.parts.flatMap((part) => part.operands);
  return {
    meaning,
    traits,
    operands,
    implicitUses: row.rounds ? [FPCR] : undefined,
    asm: row.mnemonic === '' ? undefined : (format) => assemble(row, format),
    run(cpu) {
      const values: bigint[] = [];
      for (let index = 1; index < operands.length; index++) values.push(cpu.getWide(index));
      cpu.setWide(0, BigInt.asUintN(128, compute(values)));
    },
  };
}

export function defineNeon(define: Define): void {
  for (const [name, row] of vectorRows()) define(name, opcodeRow(row));
  defineStructures(define);
}
