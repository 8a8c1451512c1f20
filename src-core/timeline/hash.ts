/**
 * Hashes a function's whole state. Hashes are stored, so they depend on names and data alone, and
 * the method cannot change without a migration.
 */
import type { Block } from '../model/block.ts';
import type { Func } from '../model/func.ts';
import type { Instr } from '../model/instr.ts';
import type { Operand } from '../model/operand.ts';
import { physRegName } from '../model/register.ts';
import type { Table } from '../model/table.ts';

function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x9e37_79b1);
  return ((mixed ^ (mixed >>> 15)) + 1) | 0;
}

const FLOAT_VIEW = new DataView(new ArrayBuffer(8));

function hashNumber(value: number): number {
  if ((value | 0) === value) return value | 0;
  if (Number.isNaN(value)) return 0x7ff8_0000;
  FLOAT_VIEW.setFloat64(0, value);
  return mix(FLOAT_VIEW.getInt32(0), FLOAT_VIEW.getInt32(4));
}

/** Remembers the hash of the immutable value last seen under each key. */
interface Memo {
  readonly values: unknown[];
  readonly hashes: number[];
}

export class StateHasher {
  private readonly strings = new Map<string, number>();
  private readonly physRegs: number[] = [];
  private readonly details: Memo = { values: [], hashes: [] };
  private readonly blockDetails: Memo = { values: [], hashes: [] };
  private readonly tables = new Map<string, Memo>();
  /** By instruction id; 0 where it is not known. */
  private instrs = new Int32Array(0);

  /** Says that an edit has changed what an instruction says, for `hashSinceLast`. */
  forget({ id }: Instr): void {
    if (id < this.instrs.length) this.instrs[id] = 0;
  }

  hash(fn: Func): number {
    this.instrs.fill(0);
    return this.hashSinceLast(fn);
  }

  /** Gives the same as `hash`, but reads only the instructions that are new or forgotten. */
  hashSinceLast(fn: Func): number {
    if (this.instrs.length < fn.allInstrs.length) {
      const grown = new Int32Array(2 * fn.allInstrs.length);
      grown.set(this.instrs);
      this.instrs = grown;
    }
    let hash = 0;
    for (let block = fn.firstBlock; block; block = block.next) hash = mix(hash, this.block(block));
    // Summed, because the order in which tables came to exist is no part of the state.
    for (const table of fn.tables.values()) hash = (hash + this.table(table)) | 0;
    return hash >>> 0;
  }

  private block(block: Block): number {
    const detail = this.remembered(this.blockDetails, block.id, block.detail);
    let hash = mix(mix(block.id, detail), this.value(block.probabilities));
    for (const successor of block.successors) hash = mix(hash, successor.id);
    for (let instr = block.first; instr; instr = instr.next) {
      hash = mix(hash, (this.instrs[instr.id] ||= this.instr(instr)));
    }
    return hash;
  }

  private instr(instr: Instr): number {
    let hash = mix(instr.id, this.string(instr.opcode.name));
    for (const operand of instr.operands) hash = mix(hash, this.operand(operand));
    return mix(hash, this.remembered(this.details, instr.id, instr.detail));
  }

  private operand(operand: Operand): number {
    const { kind, value, flags, modifier, data } = operand;
    let hash: number;
    if (kind !== 'reg') hash = mix(this.string(kind), hashNumber(value));
    else if (value >= 0) hash = value;
    else hash = this.physRegs[~value] ??= this.string(physRegName(operand.physReg));
    hash = mix(mix(1, hash), flags);
    if (modifier !== '') hash = mix(hash, this.string(modifier));
    return data === undefined ? hash : mix(hash, this.value(data));
  }

  private table({ name, values }: Table<unknown>): number {
    let memo = this.tables.get(name);
    if (!memo) this.tables.set(name, (memo = { values: [], hashes: [] }));
    let hash = 0;
    for (let key = 0; key < values.length; key++) {
      const value = values[key];
      if (value !== undefined) hash = mix(mix(hash, key), this.remembered(memo, key, value));
    }
    return hash === 0 ? 0 : mix(hash, this.string(name));
  }

  private remembered({ values, hashes }: Memo, key: number, value: unknown): number {
    if (typeof value === 'number') return hashNumber(value);
    while (values.length <= key) {
      values.push(undefined);
      hashes.push(0);
    }
    if (values[key] !== value) {
      values[key] = value;
      hashes[key] = this.value(value);
    }
    return hashes[key];
  }

  private value(value: unknown): number {
    if (typeof value === 'number') return hashNumber(value);
    if (typeof value === 'string') return this.string(value);
    if (typeof value === 'bigint') return hashNumber(Number(value)) ^ Number(value & 0xffffn);
    if (typeof value !== 'object' || value === null) return value ? 1 : 0;
    let hash = 7;
    if (Array.isArray(value)) {
      for (const item of value) hash = mix(hash, this.value(item));
      return hash;
    }
    for (const key in value) {
      hash = mix(mix(hash, key.length), this.value((value as Record<string, unknown>)[key]));
    }
    return hash;
  }

  private string(text: string): number {
    let hash = this.strings.get(text);
    if (hash === undefined) {
      hash = text.length;
      for (let index = 0; index < text.length; index++) hash = mix(hash, text.charCodeAt(index));
      this.strings.set(text, hash);
    }
    return hash;
  }
}
