/** The addresses that a machine function's operands stand for, and its pools and jump tables. */
import { numberOf } from '../../../support/words.ts';
import type { JumpTableLayout } from '../../../isa/semantics.ts';
import { CONSTANT_POOL, FRAME_OBJECTS, JUMP_TABLES } from '../../../mir/tables.ts';
import type { Func } from '../../../model/func.ts';
import type { Operand } from '../../../model/operand.ts';
import { blockAddress, POOLS, SYMBOLS, TABLES } from '../address-space.ts';
import type { Program } from '../program.ts';
import { cannotExecute, crash, notUnderstood } from '../stop.ts';
import { addressOf, bitsOfCells, cellsOfBits, type Cell, type Scalar } from '../values.ts';

const POOL_ENTRY_BYTES = 0x100;
const TABLE_BYTES = 0x1_0000;
/** Left below the incoming arguments, for the registers that a variadic function saves there. */
const SAVE_AREA_BYTES = 0x100;

export interface ImageOptions {
  readonly framed: boolean;
  readonly jumpTables: JumpTableLayout;
  /** Moves an abstract frame down, to show whether a behaviour depends on where it is. */
  readonly shift: number;
}

export class Image {
  /** By frame index. */
  readonly frameAddresses: number[] = [];
  /** The stack pointer on entry; below the objects, while they have no place in a real frame. */
  readonly firstStackPointer: number;

  constructor(
    private readonly program: Program,
    private readonly fn: Func,
    private readonly options: ImageOptions,
  ) {
    const top = program.space.stackTop;
    let low = top - SAVE_AREA_BYTES - options.shift;
    for (const [index, { kind, size, alignment, offset }] of fn.table(FRAME_OBJECTS).entries()) {
      const isPlaced = offset !== undefined && (kind === 'fixed' || options.framed);
      const step = Math.max(alignment, 16);
      if (!isPlaced) low = Math.floor((low - Math.max(size, 1)) / step) * step;
      this.frameAddresses[index] = isPlaced ? top + offset : low;
    }
    this.firstStackPointer = options.framed ? top : low - (low % 64) - 64;
  }

  /** Of an operand that is no register. */
  valueOf(operand: Operand): bigint {
    const { program, fn } = this;
    switch (operand.kind) {
      case 'imm':
        return BigInt.asUintN(64, operand.wideValue);
      case 'block':
        return BigInt(blockAddress(operand.block));
      case 'frame':
        return BigInt(
          this.frameAddresses[operand.value] ?? cannotExecute('a use of a removed frame object'),
        );
      case 'pool':
        return BigInt(POOLS + operand.value * POOL_ENTRY_BYTES + operand.flags);
      case 'jump-table':
        return BigInt(TABLES + operand.value * TABLE_BYTES);
      case 'global':
      case 'symbol': {
        const base = program.symbol(operand.text, { fn, leavesOpen: false }) ?? 0n;
        return BigInt.asUintN(64, addressOf(base) + BigInt(operand.value));
      }
      default: {
        const constant = operand.constant ?? cannotExecute('an operand that is not understood');
        return addressOf((program.evaluate(constant, { fn, leavesOpen: false }) as Scalar) ?? 0n);
      }
    }
  }

  tableEntry(table: number, entry: number): number {
    const targets =
      this.fn.table(JUMP_TABLES).get(table) ?? cannotExecute('a jump table that is not known');
    return blockAddress(
      targets[entry] ?? crash(`it takes entry ${entry} of a jump table that is shorter`),
    );
  }

  holds(address: bigint): boolean {
    const at = numberOf(address);
    return at >= POOLS && at < SYMBOLS;
  }

  read(address: number, bytes: number): bigint {
    if (address < TABLES) {
      const [index, offset] = split(address - POOLS, POOL_ENTRY_BYTES);
      return bitsOfCells(this.poolEntry(index), offset, bytes);
    }
    const [table, offset] = split(address - TABLES, TABLE_BYTES);
    const { jumpTables } = this.options;
    const { entryBytes, isRelative } =
      bytes === jumpTables.addressBytes ? { entryBytes: bytes, isRelative: false } : jumpTables;
    const target = this.tableEntry(table, Math.floor(offset / entryBytes));
    const entry = isRelative ? target - (address - offset) : target;
    return bitsOfCells(cellsOfBits(BigInt(entry), entryBytes), offset % entryBytes, bytes);
  }

  private poolEntry(index: number): Cell[] {
    const entry = this.fn.table(CONSTANT_POOL).get(index);
    if (!entry) cannotExecute(`a load of the missing pool entry ${index}`);
    if (entry.opaque) return this.relocated(index, entry.text ?? '');
    const value = this.program.evaluate(entry.constant, { fn: this.fn, leavesOpen: false });
    const cells = this.program.codec.encode(value, entry.constant.type);
    return cells.length <= POOL_ENTRY_BYTES ? cells : cannotExecute('a load of a large pool entry');
  }

  /** There is no global offset table, so the word after an entry stands in for it. */
  private relocated(index: number, text: string): Cell[] {
    const { program, fn } = this;
    const { symbol, isIndirect } =
      program.target?.relocatedEntry?.(text) ?? notUnderstood(`the pool entry \`${text}\``);
    const bytes = program.codec.pointerBytes;
    const address = addressOf(program.symbol(symbol, { fn, leavesOpen: false }) ?? 0n);
    const words = isIndirect
      ? [BigInt(POOLS + index * POOL_ENTRY_BYTES + bytes), address]
      : [address];
    return words.flatMap((word) => cellsOfBits(word, bytes));
  }
}

function split(offset: number, stride: number): [number, number] {
  return [Math.floor(offset / stride), offset % stride];
}
