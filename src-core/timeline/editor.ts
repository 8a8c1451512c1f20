/** The one door: every change to a function is made here, out of primitive edits. */
import { Block, type BlockDetail, type BlockId, type Position } from '../model/block.ts';
import { NO_DETAIL } from '../model/detail.ts';
import { PROPERTIES, REGISTERS, type Func, type Property } from '../model/func.ts';
import { Instr, type InstrContent, type InstrId, type Provenance } from '../model/instr.ts';
import { Trait } from '../model/opcode.ts';
import type { Operand } from '../model/operand.ts';
import type { VirtReg, VirtRegInfo } from '../model/register.ts';
import type { TableKey } from '../model/table.ts';
import { joined, distinct } from '../support/lists.ts';
import { applyEdit } from './apply.ts';
import * as edits from './edit.ts';

const NO_PROVENANCE: Provenance = { origins: [], line: 0, location: undefined };

/** Links a new instruction to those it is made from, and gives it the first one's source line. */
export function madeFrom(first: Instr, ...others: readonly Instr[]): Provenance {
  const origins = [first.id];
  for (const { id } of others) origins.push(id);
  return { origins, line: first.line, location: first.location };
}

/** Passes get an editor from `Recorder.step`. Parsers make their own, with no listener. */
export class Editor {
  /** What a new instruction is made from, unless `insert` is told otherwise. */
  defaultOrigin: Instr | undefined = undefined;

  constructor(
    readonly fn: Func,
    private readonly listener?: (edit: edits.Edit) => void,
  ) {}

  insert(position: Position, content: InstrContent, provenance?: Provenance): Instr {
    const { opcode, detail = NO_DETAIL } = content;
    // A copy also drops the spare room of an array that was grown by `push`.
    const operands = content.operands.slice();
    const origin = content instanceof Instr ? content : this.defaultOrigin;
    const instr = new Instr(
      this.fn.allInstrs.length as InstrId,
      position.block,
      { opcode, operands, detail },
      provenance ?? (origin ? madeFrom(origin) : NO_PROVENANCE),
    );
    this.move(instr, position);
    return instr;
  }

  move(instr: Instr, { block, before }: Position): void {
    if (before === instr) return;
    if (before && (!before.attached || before.block !== block)) {
      throw new Error(`the place for ${instr.opcode.name} is gone: ${before.opcode.name} moved`);
    }
    this.perform(edits.placeInstr(instr, block, before));
    this.followTerminator(instr);
  }

  remove(instr: Instr): void {
    if (!instr.attached) throw new Error(`${instr.opcode.name} is removed twice`);
    this.perform(edits.placeInstr(instr));
  }

  /** Puts a new instruction, linked to the old one, in its place. */
  replace(instr: Instr, content: InstrContent): Instr {
    const position = { block: instr.block, before: instr };
    const replacement = this.insert(position, content, madeFrom(instr));
    this.remove(instr);
    return replacement;
  }

  setOperand(instr: Instr, index: number, operand: Operand): void {
    if (index >= instr.operands.length)
      throw new Error(`${instr.opcode.name} has no operand ${index}`);
    this.perform(edits.setOperand(instr, index, operand));
    if (operand.kind === 'block') this.followTerminator(instr);
  }

  /** Changes any of the opcode, the operand list and the detail. */
  update(instr: Instr, change: Partial<InstrContent>): void {
    this.perform(edits.setContent(instr, change));
    if (change.operands) this.followTerminator(instr);
  }

  /** Gives every use of `reg`, debug uses too, another register (keeping flags) or a constant. */
  replaceUses(reg: VirtReg, replacement: Operand): void {
    for (const user of distinct(joined(this.fn.uses(reg), this.fn.debugUses(reg)))) {
      user.operands.forEach((operand, index) => {
        if (!operand.isUse || operand.reg !== reg) return;
        const subReg = operand.subReg || replacement.subReg;
        const next = replacement.isReg ? operand.withReg(replacement.reg, subReg) : replacement;
        this.setOperand(user, index, next);
      });
    }
  }

  addBlock(detail: BlockDetail = {}, before?: Block): Block {
    const block = new Block(this.fn.allBlocks.length as BlockId, detail);
    this.moveBlock(block, before);
    return block;
  }

  /** Puts a block ahead of another, or at the end. */
  moveBlock(block: Block, before: Block | undefined): void {
    if (before === block || (block.attached && block.next === before)) return;
    this.perform(edits.placeBlock(block, before ?? 'end'));
  }

  /** Removes a block with its instructions and outgoing edges. */
  removeBlock(block: Block): void {
    while (block.last) this.remove(block.last);
    if (block.successors.length > 0) this.setSuccessors(block, []);
    this.perform(edits.placeBlock(block, 'nowhere'));
  }

  updateBlock(block: Block, change: BlockDetail): void {
    this.setBlockDetail(block, { ...block.detail, ...change });
  }

  setBlockDetail(block: Block, detail: BlockDetail): void {
    this.perform(edits.setBlockDetail(block, detail));
  }

  setSuccessors(
    block: Block,
    successors: readonly Block[],
    probabilities?: readonly number[],
  ): void {
    this.perform(edits.setEdges(block, { successors, probabilities }));
  }

  createRegister(info: VirtRegInfo): VirtReg {
    return this.append(REGISTERS, info) as VirtReg;
  }

  updateRegister(reg: VirtReg, change: VirtRegInfo): void {
    this.set(REGISTERS, reg, { ...this.fn.register(reg), ...change });
  }

  /** Sets a side table's entry; `undefined` clears it. */
  set<Value>(tableKey: TableKey<Value>, key: number, value: Value | undefined): void {
    const table = this.fn.table(tableKey);
    if (table.get(key) !== value) this.perform(edits.setEntry(table, key, value));
  }

  /** Adds an entry under a fresh key, and returns the key. */
  append<Value>(tableKey: TableKey<Value>, value: Value): number {
    const key = this.fn.table(tableKey).limit;
    this.set(tableKey, key, value);
    return key;
  }

  clear(tableKey: TableKey<unknown>): void {
    const table = this.fn.table(tableKey);
    for (let key = 0; key < table.values.length; key++) {
      if (table.values[key] !== undefined) this.perform(edits.setEntry(table, key, undefined));
    }
  }

  setProperties(given: readonly Property[], dropped: readonly Property[] = []): void {
    const kept = this.fn.properties.filter((property) => !dropped.includes(property));
    this.set(PROPERTIES, 0, distinct(joined(kept, given)));
  }

  /** The edges of an IR block are whatever its terminator names. */
  private followTerminator(instr: Instr): void {
    if (instr.is(Trait.Terminator) && instr.opcode.dialect === 'ir') this.setEdgesFrom(instr);
  }

  private setEdgesFrom(instr: Instr): void {
    const targets: Block[] = [];
    for (const { kind, value } of instr.operands) {
      if (kind === 'block') targets.push(this.fn.block(value as BlockId));
    }
    const successors = distinct(targets);
    const current = instr.block.successors;
    const same = successors.length === current.length;
    if (same && successors.every((block, index) => block === current[index])) return;
    this.setSuccessors(instr.block, successors);
  }

  private perform(edit: edits.Edit): void {
    this.listener?.(edit);
    applyEdit(this.fn, edit);
  }
}
