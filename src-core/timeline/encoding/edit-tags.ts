/** The numbers that stand for edits and operand kinds in stored data. They never change. */
import type { OperandKind } from '../../model/operand.ts';

export enum EditTag {
  EndOfStep = 0,
  CreateInstr = 1,
  PlaceInstr = 2,
  RemoveInstr = 3,
  SetOperand = 4,
  SetContent = 5,
  CreateBlock = 6,
  PlaceBlock = 7,
  RemoveBlock = 8,
  SetBlockDetail = 9,
  SetEdges = 10,
  SetEntry = 11,
  /** A `SetEntry` that only adds to a list. */
  ExtendEntry = 12,
  /** These two leave out the table, which is that of the entry before. */
  SetNextEntry = 13,
  ExtendNextEntry = 14,
  /** A `SetNextEntry` whose value is an integer, stored as the difference from the last such. */
  SetNextInteger = 15,
}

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
export enum OperandField {
  KindMask = 15,
  Flags = 16,
  Physical = 32,
  Data = 64,
  Modifier = 128,
}

/** Which parts of an instruction a `SetContent` changes. */
export enum ContentField {
  Opcode = 1,
  Operands = 2,
  Detail = 4,
}
