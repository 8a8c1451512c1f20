/**
 * A function at one step of its life. The same model holds IR, machine code, and the mixture of the
 * two during selection. It is read-only: `timeline/editor.ts` is the one door to changing it.
 */
import { missing } from '../support/errors.ts';
import { joined, distinct } from '../support/lists.ts';
import type { Block, BlockId } from './block.ts';
import { OWN_COMPILER, type TimelineFacts } from './facts.ts';
import type { Instr, InstrId } from './instr.ts';
import type { Operand } from './operand.ts';
import type { VirtReg, VirtRegInfo } from './register.ts';
import { definedTableCount, defineTable, Table, type TableKey } from './table.ts';
import type { Type } from './type.ts';

/** What holds of the whole function. Passes declare which of these they need, give and drop. */
export type Property =
  /** Holds machine instructions. Without it the function is IR. */
  | 'machine'
  | 'ssa'
  | 'legal'
  | 'no-phis'
  /** Tied operands name the same register. */
  | 'two-address'
  /** Blocks list the physical registers that are live into them. */
  | 'tracks-liveness'
  /** Slot indexes and live intervals are present, and every step maintains them. */
  | 'intervals'
  | 'no-vregs'
  /** Has its prologue and epilogues, and no frame indexes. */
  | 'framed';

export const REGISTERS = defineTable<VirtRegInfo>('registers');
/** The values of the IR parameters, at key 0. */
export const PARAMETERS = defineTable<readonly VirtReg[]>('parameters');
/** At key 0. */
export const PROPERTIES = defineTable<readonly Property[]>('properties');

const NONE: readonly never[] = [];

export class Func {
  readonly firstBlock: Block | undefined = undefined;
  readonly lastBlock: Block | undefined = undefined;
  /** By id, removed ones included. */
  readonly allBlocks: readonly Block[] = [];
  readonly allInstrs: readonly Instr[] = [];
  readonly instrCount: number = 0;
  readonly tables = new Map<string, Table<unknown>>();
  private readonly tablesById = new Array<Table<unknown> | undefined>(definedTableCount()).fill(
    undefined,
  );
  readonly registers: Table<VirtRegInfo> = this.table(REGISTERS);
  /** By virtual register; read them through `defs`, `uses` and `debugUses`. */
  readonly defLists: readonly (readonly Instr[] | undefined)[] = [];
  readonly useLists: readonly (readonly Instr[] | undefined)[] = [];
  readonly debugLists: readonly (readonly Instr[] | undefined)[] = [];
  /** Changes with the blocks and edges, so that analyses of the graph know when they are stale. */
  readonly graphVersion: number = 0;
  /** For `cachedByGraph`. In a `WeakMap`, V8 would keep each finished function for much longer. */
  readonly graphAnalyses = new Map<object, { version: number; result: unknown }>();

  constructor(
    readonly name: string,
    readonly facts: TimelineFacts = OWN_COMPILER,
  ) {}

  get entry(): Block {
    return this.firstBlock ?? missing(`entry block of ${this.name}`);
  }

  get parameters(): readonly VirtReg[] {
    return this.table(PARAMETERS).get(0) ?? NONE;
  }

  get properties(): readonly Property[] {
    return this.table(PROPERTIES).get(0) ?? NONE;
  }

  has(property: Property): boolean {
    return this.properties.includes(property);
  }

  /** A snapshot in layout order, safe to walk while editing. */
  blocks(): Block[] {
    const blocks: Block[] = [];
    for (let block = this.firstBlock; block; block = block.next) blocks.push(block);
    return blocks;
  }

  /** A snapshot in layout order, safe to walk while editing. */
  instrs(): Instr[] {
    const instrs = new Array<Instr>(this.instrCount);
    let count = 0;
    for (let block = this.firstBlock; block; block = block.next) {
      for (let instr = block.first; instr; instr = instr.next) instrs[count++] = instr;
    }
    // A block that is out of the layout may still hold some.
    if (count < instrs.length) instrs.length = count;
    return instrs;
  }

  block(id: BlockId): Block {
    return this.allBlocks[id];
  }

  instr(id: InstrId): Instr {
    return this.allInstrs[id];
  }

  /** The table stays the same object for the function's life, so hot code may keep it. */
  table<Value>(key: TableKey<Value>): Table<Value> {
    return (this.tablesById[key.id] ?? this.createTable(key)) as Table<Value>;
  }

  register(reg: VirtReg): VirtRegInfo {
    return this.registers.get(reg) ?? missingRegister(reg);
  }

  /** A live list, with an instruction once for each operand. Copy it before editing. */
  defs(reg: VirtReg): readonly Instr[] {
    return listAt(this.defLists, reg);
  }

  /** As `defs`. Debug instructions are not among them. */
  uses(reg: VirtReg): readonly Instr[] {
    return listAt(this.useLists, reg);
  }

  debugUses(reg: VirtReg): readonly Instr[] {
    return listAt(this.debugLists, reg);
  }

  /** The one instruction that defines a register, if there is exactly one. */
  definition(reg: VirtReg): Instr | undefined {
    const defs = this.defs(reg);
    return defs.length === 1 ? defs[0] : undefined;
  }

  /** A snapshot of the instructions that define or use a register, each once. */
  references(reg: VirtReg): Instr[] {
    return distinct(joined(this.defs(reg), this.uses(reg)));
  }

  /** The IR type of a value or constant. */
  typeOf(operand: Operand): Type {
    const type = operand.isVirtual ? this.register(operand.virtReg).type : operand.constant?.type;
    return type ?? missing('type of an operand');
  }

  private createTable({ name, id }: TableKey<unknown>): Table<unknown> {
    const table = new Table<unknown>(name);
    this.tables.set(name, table);
    return (this.tablesById[id] = table);
  }
}

function listAt(lists: Func['defLists'], reg: VirtReg): readonly Instr[] {
  return (reg < lists.length ? lists[reg] : undefined) ?? NONE;
}

function missingRegister(reg: VirtReg): never {
  throw new Error(`%${reg} was never created`);
}
