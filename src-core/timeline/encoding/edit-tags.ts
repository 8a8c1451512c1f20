/** The numbers that stand for edits and operand kinds in stored data. They never change. */
import type { OperandKind } from '../../model/operand.ts';

export const EditTag = {
  EndOfStep: 0,
  CreateInstr: 1,
  PlaceInstr: 2,
  RemoveInstr: 3,
  SetOperand: 4,
  SetContent: 5,
  CreateBlock: 6,
  PlaceBlock: 7,
  RemoveBlock: 8,
  SetBlockDetail: 9,
  SetEdges: 10,
  SetEntry: 11,
} as const;

export const OPERAND_KINDS: readonly OperandKind[] = [
  'reg',
  'imm',
  'block',
  'constant',
  'frame',
  'pool',
  'jump-table',
  'global',
  'symbol',
  'regmask',
  'text',
];

/** An operand's header is its kind's index, with a bit for each field that follows. */
export const OperandField = {
  KindMask: 15,
  Flags: 16,
  Physical: 32,
  Data: 64,
  Modifier: 128,
} as const;

/** Which parts of an instruction a `SetContent` changes. */
export const ContentField = { Opcode: 1, Operands: 2, Detail: 4 } as const;
