/** What the opcode tables of several instruction sets are made of. */
import { makeOpcode, Trait } from '../model/opcode.ts';
import type { Opcode, OpcodeRow, OperandSpec } from '../model/opcode.ts';
import type { OperandKind } from '../model/operand.ts';
import type { PhysReg } from '../model/register.ts';

/** Adds a row to a table. */
export type Define = (name: string, row: OpcodeRow) => void;

/** The table of the rows that `fill` defines. Each has `size` bytes unless it says otherwise. */
export function tableOfRows(size: number, fill: (define: Define) => void): Map<string, Opcode> {
  const table = new Map<string, Opcode>();
  fill((name, row) => table.set(name, makeOpcode(name, 'machine', { size, ...row })));
  return table;
}

export function range(lowest: number, highest: number): OperandSpec {
  return { role: 'other', range: { lowest, highest } };
}

const SYMBOL_KINDS: readonly OperandKind[] = [
  'global',
  'symbol',
  'pool',
  'jump-table',
  'constant',
  'block',
  'text',
];

export const ANY: OperandSpec = { role: 'other' };
export const SYMBOL: OperandSpec = { role: 'other', kinds: SYMBOL_KINDS };
export const LABEL: OperandSpec = { role: 'other', kinds: ['block'] };

/** An immediate, or a part of a symbol's address. */
export function rangeOrSymbol(lowest: number, highest: number): OperandSpec {
  return { ...range(lowest, highest), kinds: SYMBOL_KINDS };
}

/**
 * The two pseudo-instructions around a call. The first operand is the bytes of its stack arguments.
 * At the end, the second is those that the callee has popped, or -1 on Arm if there are none.
 */
export function defineCallFrames(define: Define, stackPointer: PhysReg): void {
  for (const [edge, meaning, sign] of [
    ['DOWN', 'begins', 1],
    ['UP', 'ends', -1],
  ] as const) {
    define(`ADJCALLSTACK${edge}`, {
      meaning: `a call sequence ${meaning}`,
      traits: Trait.CallFrame | Trait.SideEffects,
      operands: [ANY, ANY],
      implicitDefs: [stackPointer],
      implicitUses: [stackPointer],
      size: 0,
      run(cpu) {
        cpu.reserveStack(sign * cpu.get(0));
        if (edge === 'UP') cpu.reserveStack(Math.max(0, cpu.instr.operands.at(1)?.value ?? 0));
      },
    });
  }
}
