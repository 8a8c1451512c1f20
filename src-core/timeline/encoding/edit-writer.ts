/**
 * Packs edits. Only new values are stored: the reader replays as it decodes, and so recovers the
 * old ones. Ids are stored as differences from the last one, which compress far better.
 */
import type { Block } from '../../model/block.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import type { Opcode } from '../../model/opcode.ts';
import type { Operand } from '../../model/operand.ts';
import { physRegIndex, physRegName } from '../../model/register.ts';
import type { Table } from '../../model/table.ts';
import type { Edges, Edit, PlaceBlock, PlaceInstr, SetContent } from '../edit.ts';
import { ByteWriter } from './bytes.ts';
import { ContentField, EditTag, OPERAND_KINDS, OperandField } from './edit-tags.ts';
import type { ValueWriter } from './value-writer.ts';

const REGISTER_KIND = OPERAND_KINDS.indexOf('reg');
/** About what a compile writes for each instruction of its input, so that the stream seldom grows. */
const EDIT_BYTES = 200;

export class EditWriter {
  readonly out: ByteWriter;
  private lastInstr = 0;
  private lastCreated = 0;
  private lastBlock = 0;
  private lastRegister = 0;
  private lastKey = 0;
  private lastLine = 0;
  private lastTable: Table<unknown> | undefined = undefined;
  private lastInteger = 0;
  /** By `physRegIndex`, the place of the register's name in the dictionary. */
  private readonly registerNames: (number | undefined)[] = [];

  constructor(
    private readonly fn: Func,
    private readonly values: ValueWriter,
  ) {
    this.out = new ByteWriter(EDIT_BYTES * fn.instrCount);
  }

  /** The edits that build the function as it is now, from nothing. */
  state(): void {
    const blocks = this.fn.blocks();
    for (const block of blocks) this.createBlock(block, undefined);
    for (const block of blocks) {
      for (let instr = block.first; instr; instr = instr.next) this.createInstr(instr, block);
      this.edges(block, block);
    }
    for (const table of this.fn.tables.values()) {
      table.values.forEach((value, key) => {
        if (value !== undefined) this.entry(table, key, undefined, value);
      });
    }
  }

  /** Called before the edit is applied. */
  edit(edit: Edit): void {
    switch (edit.kind) {
      case 'place-instr':
        return this.placeInstr(edit);
      case 'set-operand':
        this.out.unsigned(EditTag.SetOperand);
        this.instr(edit.instr.id);
        this.out.unsigned(edit.index);
        return this.operand(edit.to);
      case 'set-entry':
        return this.entry(edit.table, edit.key, edit.from, edit.to);
      case 'set-content':
        return this.content(edit);
      case 'place-block':
        return this.placeBlock(edit);
      case 'set-edges':
        return this.edges(edit.block, edit.to);
      case 'set-block-detail':
        this.out.unsigned(EditTag.SetBlockDetail);
        this.block(edit.block);
        return this.values.value(this.out, edit.to);
    }
  }

  endStep(): void {
    this.out.unsigned(EditTag.EndOfStep);
  }

  private placeInstr({ instr, toBlock, toBefore }: PlaceInstr): void {
    if (toBlock && instr.id >= this.fn.allInstrs.length) {
      return this.createInstr(instr, toBlock, toBefore);
    }
    this.out.unsigned(toBlock ? EditTag.PlaceInstr : EditTag.RemoveInstr);
    this.instr(instr.id);
    if (toBlock) this.position(toBlock, toBefore);
  }

  private createInstr(instr: Instr, block: Block, before?: Instr): void {
    this.out.unsigned(EditTag.CreateInstr);
    this.out.signed(instr.id - this.lastCreated);
    this.lastCreated = instr.id;
    this.position(block, before);
    this.opcode(instr.opcode);
    this.operands(instr.operands);
    this.values.value(this.out, instr.detail);
    this.out.unsigned(instr.origins.length);
    for (const origin of instr.origins) this.instr(origin);
    this.out.signed(instr.line - this.lastLine);
    this.lastLine = instr.line;
    this.values.value(this.out, instr.location);
  }

  private content({ instr, from, to }: SetContent): void {
    const fields =
      (to.opcode === from.opcode ? 0 : ContentField.Opcode) |
      (to.operands === from.operands ? 0 : ContentField.Operands) |
      (to.detail === from.detail ? 0 : ContentField.Detail);
    this.out.unsigned(EditTag.SetContent);
    this.instr(instr.id);
    this.out.unsigned(fields);
    if (fields & ContentField.Opcode) this.opcode(to.opcode);
    if (fields & ContentField.Operands) this.operands(to.operands);
    if (fields & ContentField.Detail) this.values.value(this.out, to.detail);
  }

  private placeBlock({ block, to }: PlaceBlock): void {
    const before = typeof to === 'string' ? undefined : to;
    if (block.id >= this.fn.allBlocks.length) return this.createBlock(block, before);
    this.out.unsigned(to === 'nowhere' ? EditTag.RemoveBlock : EditTag.PlaceBlock);
    this.block(block);
    if (to !== 'nowhere') this.layoutPlace(before);
  }

  private createBlock(block: Block, before: Block | undefined): void {
    this.out.unsigned(EditTag.CreateBlock);
    this.block(block);
    this.values.value(this.out, block.detail);
    this.layoutPlace(before);
  }

  private edges(block: Block, { successors, probabilities }: Edges): void {
    this.out.unsigned(EditTag.SetEdges);
    this.block(block);
    this.out.unsigned(successors.length);
    for (const successor of successors) this.block(successor);
    this.values.value(this.out, probabilities);
  }

  private entry(table: Table<unknown>, key: number, from: unknown, to: unknown): void {
    const kept = prefixLength(from, to);
    const isNext = table === this.lastTable;
    const isInteger = isNext && typeof to === 'number' && (to | 0) === to;
    if (isInteger) this.out.unsigned(EditTag.SetNextInteger);
    else if (isNext) this.out.unsigned(kept > 0 ? EditTag.ExtendNextEntry : EditTag.SetNextEntry);
    else {
      this.out.unsigned(kept > 0 ? EditTag.ExtendEntry : EditTag.SetEntry);
      this.name(table.name);
      this.lastTable = table;
    }
    this.out.signed(key - this.lastKey);
    this.lastKey = key;
    if (isInteger) {
      this.out.signed(to - this.lastInteger);
      this.lastInteger = to;
    } else if (kept > 0) this.values.array(this.out, to as unknown[], kept);
    else this.values.value(this.out, to);
  }

  private name(text: string): void {
    this.out.unsigned(this.values.indexOf(text));
  }

  private position(block: Block, before: Instr | undefined): void {
    this.out.unsigned(before ? 1 : 0);
    if (before) this.instr(before.id);
    else this.block(block);
  }

  private layoutPlace(before: Block | undefined): void {
    this.out.unsigned(before ? 1 : 0);
    if (before) this.block(before);
  }

  private instr(id: number): void {
    this.out.signed(id - this.lastInstr);
    this.lastInstr = id;
  }

  private block({ id }: Block): void {
    this.out.signed(id - this.lastBlock);
    this.lastBlock = id;
  }

  private opcode({ name, dialect }: Opcode): void {
    this.name(name);
    this.out.unsigned(dialect === 'ir' ? 1 : 0);
  }

  private operands(operands: readonly Operand[]): void {
    this.out.unsigned(operands.length);
    for (const operand of operands) this.operand(operand);
  }

  private operand(operand: Operand): void {
    const { kind, value, flags, modifier, data, isReg } = operand;
    const physical = isReg && value < 0;
    this.out.unsigned(
      (isReg ? REGISTER_KIND : OPERAND_KINDS.indexOf(kind)) |
        (flags === 0 ? 0 : OperandField.Flags) |
        (physical ? OperandField.Physical : 0) |
        (data === undefined ? 0 : OperandField.Data) |
        (modifier === '' ? 0 : OperandField.Modifier),
    );
    if (physical) {
      const reg = operand.physReg;
      this.out.unsigned(
        (this.registerNames[physRegIndex(reg)] ??= this.values.indexOf(physRegName(reg))),
      );
    } else if (isReg) {
      this.out.signed(value - this.lastRegister);
      this.lastRegister = value;
    } else {
      this.values.value(this.out, value);
    }
    if (flags !== 0) this.out.signed(flags);
    if (modifier !== '') this.name(modifier);
    if (data !== undefined) this.values.value(this.out, data);
  }
}

/** The length of `old`, if it is a list that the new list begins with; else 0. */
function prefixLength(old: unknown, next: unknown): number {
  if (!Array.isArray(old) || !Array.isArray(next) || next.length < old.length) return 0;
  for (let at = 0; at < old.length; at++) if (old[at] !== next[at]) return 0;
  return old.length;
}
