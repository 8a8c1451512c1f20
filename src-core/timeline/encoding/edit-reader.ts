/** Unpacks what `EditWriter` packed, applying each edit so that the next finds its old value. */
import { Block, type BlockDetail, type BlockId, type Position } from '../../model/block.ts';
import type { InstrDetail } from '../../model/detail.ts';
import type { Func } from '../../model/func.ts';
import { Instr, type InstrId } from '../../model/instr.ts';
import type { Opcode, OpcodeResolver } from '../../model/opcode.ts';
import { makeOperand, type Operand, type OperandData } from '../../model/operand.ts';
import { physReg } from '../../model/register.ts';
import { defineTable, type Table } from '../../model/table.ts';
import { applyEdit } from '../apply.ts';
import * as edits from '../edit.ts';
import { DamagedRecordingError, type ByteReader } from './bytes.ts';
import { ContentField, EditTag, OPERAND_KINDS, OperandField } from './edit-tags.ts';
import type { ValueReader } from './value-reader.ts';

/** Far above any real id; it keeps damaged data from asking for a huge array. */
const LARGEST_ID = 50_000_000;

export class EditReader {
  private lastInstr = 0;
  private lastCreated = 0;
  private lastBlock = 0;
  private lastRegister = 0;
  private lastKey = 0;
  private lastLine = 0;
  private lastTable: Table<unknown> | undefined = undefined;
  private lastInteger = 0;

  constructor(
    private readonly input: ByteReader,
    private readonly values: ValueReader,
    private readonly fn: Func,
    private readonly resolveOpcode: OpcodeResolver,
  ) {}

  /** Reads and applies one step, and adds its edits to `into`. */
  step(into: edits.Edit[]): void {
    for (let tag = this.input.unsigned(); tag !== EditTag.EndOfStep; tag = this.input.unsigned()) {
      const edit = this.edit(tag);
      applyEdit(this.fn, edit);
      into.push(edit);
    }
  }

  private edit(tag: number): edits.Edit {
    switch (tag) {
      case EditTag.CreateInstr:
        return this.createInstr();
      case EditTag.PlaceInstr:
        return this.placeInstr(this.instr());
      case EditTag.RemoveInstr:
        return edits.placeInstr(this.instr());
      case EditTag.SetOperand:
        return edits.setOperand(this.instr(), this.input.unsigned(), this.operand());
      case EditTag.SetContent:
        return this.content(this.instr(), this.input.unsigned());
      case EditTag.CreateBlock:
        return edits.placeBlock(new Block(this.blockId(), this.value()), this.layoutPlace());
      case EditTag.PlaceBlock:
        return edits.placeBlock(this.block(), this.layoutPlace());
      case EditTag.RemoveBlock:
        return edits.placeBlock(this.block(), 'nowhere');
      case EditTag.SetBlockDetail:
        return edits.setBlockDetail(this.block(), this.value<BlockDetail>());
      case EditTag.SetEdges:
        return this.edges(this.block());
      case EditTag.SetEntry:
        return edits.setEntry(this.table(), this.key(), this.value());
      case EditTag.ExtendEntry:
        return this.extension(this.table(), this.key());
      case EditTag.SetNextEntry:
        return edits.setEntry(this.sameTable(), this.key(), this.value());
      case EditTag.ExtendNextEntry:
        return this.extension(this.sameTable(), this.key());
      case EditTag.SetNextInteger:
        return edits.setEntry(
          this.sameTable(),
          this.key(),
          (this.lastInteger += this.input.signed()),
        );
      default:
        throw new DamagedRecordingError(`unknown edit tag ${tag}`);
    }
  }

  private createInstr(): edits.Edit {
    const id = checkedId((this.lastCreated += this.input.signed())) as InstrId;
    const { block, before } = this.position();
    const content = {
      opcode: this.opcode(),
      operands: this.operands(),
      detail: this.value<InstrDetail>(),
    };
    const provenance = {
      origins: this.input.list(() => this.instrId()),
      line: (this.lastLine += this.input.signed()),
      location: this.value<string | undefined>(),
    };
    return edits.placeInstr(new Instr(id, block, content, provenance), block, before);
  }

  private placeInstr(instr: Instr): edits.Edit {
    const { block, before } = this.position();
    if (before === instr) throw new DamagedRecordingError('an instruction precedes itself');
    return edits.placeInstr(instr, block, before);
  }

  private content(instr: Instr, fields: number): edits.Edit {
    return edits.setContent(instr, {
      opcode: fields & ContentField.Opcode ? this.opcode() : undefined,
      operands: fields & ContentField.Operands ? this.operands() : undefined,
      detail: fields & ContentField.Detail ? this.value<InstrDetail>() : undefined,
    });
  }

  private edges(block: Block): edits.Edit {
    const successors = this.input.list(() => this.block());
    return edits.setEdges(block, { successors, probabilities: this.value() });
  }

  private extension(table: Table<unknown>, key: number): edits.Edit {
    const list = table.get(key);
    if (!Array.isArray(list)) throw new DamagedRecordingError('an edit extends what is no list');
    return edits.setEntry(table, key, list.concat(this.value()));
  }

  private table(): Table<unknown> {
    return (this.lastTable = this.fn.table(defineTable(this.values.name(this.input))));
  }

  private sameTable(): Table<unknown> {
    return known(this.lastTable, 'table');
  }

  private key(): number {
    return checkedId((this.lastKey += this.input.signed()));
  }

  private position(): Position {
    if (this.input.unsigned() === 0) return { block: this.block(), before: undefined };
    const before = this.instr();
    if (!before.attached) throw new DamagedRecordingError('an edit names a removed instruction');
    return { block: before.block, before };
  }

  private layoutPlace(): edits.LayoutPlace {
    return this.input.unsigned() === 0 ? 'end' : this.block();
  }

  private instrId(): InstrId {
    return (this.lastInstr += this.input.signed()) as InstrId;
  }

  private instr(): Instr {
    return known(this.fn.instr(this.instrId()), 'instruction');
  }

  private blockId(): BlockId {
    return checkedId((this.lastBlock += this.input.signed())) as BlockId;
  }

  private block(): Block {
    return known(this.fn.block(this.blockId()), 'block');
  }

  private opcode(): Opcode {
    const name = this.values.name(this.input);
    return this.resolveOpcode(name, this.input.unsigned() === 1 ? 'ir' : 'machine');
  }

  private operands(): Operand[] {
    return this.input.list(() => this.operand());
  }

  private operand(): Operand {
    const header = this.input.unsigned();
    const kind = known(OPERAND_KINDS[header & OperandField.KindMask], 'operand kind');
    const value = kind === 'reg' ? this.register(header) : this.value<number>();
    const flags = header & OperandField.Flags ? this.input.signed() : 0;
    const modifier = header & OperandField.Modifier ? this.values.name(this.input) : '';
    const data = header & OperandField.Data ? this.value<OperandData>() : undefined;
    return makeOperand(kind, value, flags, modifier, data);
  }

  private register(header: number): number {
    if (header & OperandField.Physical) return physReg(this.values.name(this.input));
    return checkedId((this.lastRegister += this.input.signed()));
  }

  private value<Value>(): Value {
    return this.values.value(this.input) as Value;
  }
}

function checkedId(id: number): number {
  if (id >= 0 && id <= LARGEST_ID) return id;
  throw new DamagedRecordingError(`the id ${id} is out of range`);
}

function known<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new DamagedRecordingError(`an edit names an unknown ${what}`);
  return value;
}
