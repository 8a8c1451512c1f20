/**
 * Hashes a function's whole state. Hashes are stored, so they depend on names and data alone, and
 * the method cannot change without a migration.
 */
import type { Block } from '../model/block.ts';
import { NO_DETAIL } from '../model/detail.ts';
import type { Func } from '../model/func.ts';
import type { Instr } from '../model/instr.ts';
import type { Operand } from '../model/operand.ts';
import { physRegIndex, physRegName, type PhysReg } from '../model/register.ts';
import type { Table } from '../model/table.ts';
import type { Edit } from './edit.ts';
import { hashNumber, hashString, hashValue, mix } from './hash-value.ts';

/** Remembers the hash of the immutable value last seen under each key. */
class Memo {
  private readonly values: unknown[] = [];
  private readonly hashes: number[] = [];

  hash(key: number, value: unknown): number {
    if (typeof value === 'number') return hashNumber(value);
    const { values, hashes } = this;
    while (values.length <= key) {
      values.push(undefined);
      hashes.push(0);
    }
    if (values[key] !== value) {
      values[key] = value;
      hashes[key] = hashValue(value);
    }
    return hashes[key];
  }
}

const registerHashes: (number | undefined)[] = [];

export class StateHasher {
  private readonly details = new Memo();
  private readonly blockDetails = new Memo();
  private readonly probabilities = new Memo();
  private readonly tableValues = new Map<string, Memo>();
  /** By id; 0 where the hash is not known. */
  private instrs: Int32Array = new Int32Array(0);
  private blocks: Int32Array = new Int32Array(0);
  private readonly tables = new Map<Table<unknown>, number>();
  /** Edits come in runs on one table, which need be forgotten only once. */
  private forgottenTable: Table<unknown> | undefined = undefined;

  /** Drops what is known of the part that an edit changes, for `hashSinceLast`. */
  forget(edit: Edit): void {
    switch (edit.kind) {
      case 'set-entry':
        if (edit.table !== this.forgottenTable) this.tables.delete(edit.table);
        this.forgottenTable = edit.table;
        return;
      case 'place-instr':
        if (edit.fromBlock) clear(this.blocks, edit.fromBlock.id);
        if (edit.toBlock) clear(this.blocks, edit.toBlock.id);
        return;
      case 'set-operand':
      case 'set-content':
        clear(this.instrs, edit.instr.id);
        return clear(this.blocks, edit.instr.block.id);
      default:
        clear(this.blocks, edit.block.id);
    }
  }

  hash(fn: Func): number {
    this.instrs.fill(0);
    this.blocks.fill(0);
    this.tables.clear();
    return this.hashSinceLast(fn);
  }

  /** Gives the same as `hash`, but reads only the parts that are new or forgotten. */
  hashSinceLast(fn: Func): number {
    this.instrs = grown(this.instrs, fn.allInstrs.length);
    this.blocks = grown(this.blocks, fn.allBlocks.length);
    this.forgottenTable = undefined;
    let hash = 0;
    for (let block = fn.firstBlock; block; block = block.next) {
      hash = mix(hash, (this.blocks[block.id] ||= this.block(block)));
    }
    // Summed, because the order in which tables came to exist is no part of the state.
    for (const table of fn.tables.values()) {
      hash = (hash + (this.tables.get(table) ?? this.table(table))) | 0;
    }
    return hash >>> 0;
  }

  private block({ id, detail, probabilities, successors, first }: Block): number {
    let hash = mix(id, this.blockDetails.hash(id, detail));
    hash = mix(hash, this.probabilities.hash(id, probabilities));
    for (const successor of successors) hash = mix(hash, successor.id);
    for (let instr = first; instr; instr = instr.next) {
      hash = mix(hash, (this.instrs[instr.id] ||= this.instr(instr)));
    }
    return hash;
  }

  private instr({ id, opcode, operands, detail }: Instr): number {
    let hash = mix(id, hashString(opcode.name));
    for (let at = 0; at < operands.length; at++) hash = mix(hash, hashOperand(operands[at]));
    return mix(hash, detail === NO_DETAIL ? EMPTY_RECORD : this.details.hash(id, detail));
  }

  private table(table: Table<unknown>): number {
    const { name, values } = table;
    let memo = this.tableValues.get(name);
    if (!memo) this.tableValues.set(name, (memo = new Memo()));
    let hash = 0;
    for (let key = 0; key < values.length; key++) {
      const value = values[key];
      if (value !== undefined) hash = mix(mix(hash, key), memo.hash(key, value));
    }
    if (hash !== 0) hash = mix(hash, hashString(name));
    this.tables.set(table, hash);
    return hash;
  }
}

const EMPTY_RECORD = hashValue(NO_DETAIL);

function hashOperand({ kind, value, flags, modifier, data, isReg }: Operand): number {
  let hash: number;
  if (!isReg) hash = mix(hashString(kind), hashNumber(value));
  else hash = value >= 0 ? value : hashRegister(value as PhysReg);
  hash = mix(mix(1, hash), flags);
  if (modifier !== '') hash = mix(hash, hashString(modifier));
  return data === undefined ? hash : mix(hash, hashValue(data));
}

function hashRegister(reg: PhysReg): number {
  return (registerHashes[physRegIndex(reg)] ??= hashString(physRegName(reg)));
}

function clear(hashes: Int32Array, id: number): void {
  if (id < hashes.length) hashes[id] = 0;
}

function grown(hashes: Int32Array, length: number): Int32Array {
  if (hashes.length >= length) return hashes;
  const larger = new Int32Array(2 * length);
  larger.set(hashes);
  return larger;
}
