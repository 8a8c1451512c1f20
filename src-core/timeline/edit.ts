/** The closed set of primitive changes. Each holds its old value, so it inverts on its own. */
import type { Block, BlockDetail } from '../model/block.ts';
import type { Instr, InstrContent } from '../model/instr.ts';
import type { Operand } from '../model/operand.ts';
import type { Table } from '../model/table.ts';

/** Inserts an instruction (no `fromBlock`), removes it (no `toBlock`), or moves it. */
export interface PlaceInstr {
  readonly kind: 'place-instr';
  readonly instr: Instr;
  readonly fromBlock: Block | undefined;
  readonly fromBefore: Instr | undefined;
  readonly toBlock: Block | undefined;
  readonly toBefore: Instr | undefined;
}

export interface SetOperand {
  readonly kind: 'set-operand';
  readonly instr: Instr;
  readonly index: number;
  readonly from: Operand;
  readonly to: Operand;
}

/** Changes the opcode, the operand list or the detail; the instruction keeps its identity. */
export interface SetContent {
  readonly kind: 'set-content';
  readonly instr: Instr;
  readonly from: Required<InstrContent>;
  readonly to: Required<InstrContent>;
}

/** A place in the layout: ahead of a block, or at the end. */
export type LayoutPlace = Block | 'end' | 'nowhere';

/** Adds a block (from nowhere), removes it (to nowhere), or moves it. */
export interface PlaceBlock {
  readonly kind: 'place-block';
  readonly block: Block;
  readonly from: LayoutPlace;
  readonly to: LayoutPlace;
}

export interface SetBlockDetail {
  readonly kind: 'set-block-detail';
  readonly block: Block;
  readonly from: BlockDetail;
  readonly to: BlockDetail;
}

export interface Edges {
  readonly successors: readonly Block[];
  readonly probabilities: readonly number[] | undefined;
}

export interface SetEdges {
  readonly kind: 'set-edges';
  readonly block: Block;
  readonly from: Edges;
  readonly to: Edges;
}

/** Sets a side table's entry. Registers and stack slots are created this way. */
export interface SetEntry {
  readonly kind: 'set-entry';
  readonly table: Table<unknown>;
  readonly key: number;
  readonly from: unknown;
  readonly to: unknown;
}

export type Edit =
  PlaceInstr | SetOperand | SetContent | PlaceBlock | SetBlockDetail | SetEdges | SetEntry;

// The makers below read the old value from the function as it is now.

export function placeInstr(instr: Instr, toBlock?: Block, toBefore?: Instr): PlaceInstr {
  const fromBlock = instr.attached ? instr.block : undefined;
  return { kind: 'place-instr', instr, fromBlock, fromBefore: instr.next, toBlock, toBefore };
}

export function setOperand(instr: Instr, index: number, to: Operand): SetOperand {
  return { kind: 'set-operand', instr, index, from: instr.operands[index], to };
}

export function setContent(instr: Instr, change: Partial<InstrContent>): SetContent {
  // Applying the edit gives the instruction a new array, so its old one changes no more.
  const from = { opcode: instr.opcode, operands: instr.operands, detail: instr.detail };
  const to = {
    opcode: change.opcode ?? from.opcode,
    operands: change.operands?.slice() ?? from.operands,
    detail: change.detail ?? from.detail,
  };
  return { kind: 'set-content', instr, from, to };
}

export function placeBlock(block: Block, to: LayoutPlace): PlaceBlock {
  const from = block.attached ? (block.next ?? 'end') : 'nowhere';
  return { kind: 'place-block', block, from, to };
}

export function setBlockDetail(block: Block, to: BlockDetail): SetBlockDetail {
  return { kind: 'set-block-detail', block, from: block.detail, to };
}

export function setEdges(block: Block, to: Edges): SetEdges {
  const from = { successors: block.successors, probabilities: block.probabilities };
  return { kind: 'set-edges', block, from, to };
}

export function setEntry(table: Table<unknown>, key: number, to: unknown): SetEntry {
  return { kind: 'set-entry', table, key, from: table.get(key), to };
}
