/** Reads what a dump says ahead of the first block: frame objects, jump tables, pool and live-ins. */
import type { Machine } from '../../../machine/machine.ts';
import type { MachineScope } from '../../../mir/parser/scope.ts';
import * as tables from '../../../mir/tables.ts';
import type { FrameObject, PoolEntry } from '../../../mir/tables.ts';
import type { BlockId } from '../../../model/block.ts';
import type { Instr } from '../../../model/instr.ts';
import { setEntries, setIfDifferent } from '../reshape.ts';
import { islandCopies } from './islands.ts';
import type { MachineOutline } from './outline.ts';
import { readPoolEntry } from './pool-entries.ts';

const OBJECT = /^fi#(-?\d{1,6}): (?:id=\d+ )?(?:size=(\d+)|variable sized), align=(\d+)/;
const LOCATION = /at location \[SP([-+]\d+)?\]/;
const POOL_ENTRY = /^cp#(\d{1,6}): (.*), align=(\d+)$/;
const JUMP_TABLE = /^%jump-table\.(\d{1,6}):(.*)$/;

/** A dump counts offsets from below a return address on the stack, and MIR from above it. */
export function returnAddressBytes(target: Machine | undefined): number {
  return target && !target.linkRegister ? target.registers.bitsOf(target.stackPointer) / 8 : 0;
}

export class PreambleReader {
  /** Fixed objects are numbered from the newest, so each that is added renames the others. */
  hasRenumberedFixed = false;
  private fixedCount = 0;
  /** By LLVM's frame index, which is negative for a fixed object. */
  private readonly keys = new Map<number, number>();
  private readonly entries = new Map<string, PoolEntry>();

  constructor(private readonly scope: MachineScope) {}

  /** The scope has the dump's blocks. New objects are spill slots once `isAllocating`. */
  read({ preamble: lines }: MachineOutline, isAllocating: boolean): void {
    const { edit } = this.scope;
    const fixedCount = lines.filter((line) => line.startsWith('fi#-')).length;
    [this.hasRenumberedFixed, this.fixedCount] = [fixedCount !== this.fixedCount, fixedCount];
    const objects = matching(OBJECT, lines).map((match) =>
      this.object(match, fixedCount, isAllocating),
    );
    setEntries(edit, tables.FRAME_OBJECTS, new Map(objects));
    const jumps = matching(JUMP_TABLE, lines).map(
      ([, id, list]) => [Number(id), this.blocks(list)] as const,
    );
    setEntries(edit, tables.JUMP_TABLES, new Map(jumps));
    this.readLiveIns(lines.find((line) => line.startsWith('Function Live Ins:')) ?? '');
  }

  /** Comes once the dump's instructions are in place, since some of them add to the pool. */
  readPool({ preamble }: MachineOutline, instrs: readonly Instr[]): void {
    const pool = new Map(
      matching(POOL_ENTRY, preamble).map((match) => [Number(match[1]), this.entry(match)]),
    );
    const copies = pool.size > 0 ? islandCopies(pool, instrs) : [];
    setEntries(this.scope.edit, tables.CONSTANT_POOL, new Map([...pool, ...copies]));
  }

  private object(
    match: RegExpExecArray,
    fixedCount: number,
    isSpill: boolean,
  ): [number, FrameObject] {
    const { edit, frameObjects, target } = this.scope;
    const index = Number(match[1]);
    const number = index < 0 ? index + fixedCount : index;
    const unlisted = index < 0 ? undefined : frameObjects.get(`stack.${index}`);
    const key = this.keys.get(index) ?? unlisted ?? edit.fn.table(tables.FRAME_OBJECTS).limit;
    this.keys.set(index, key);
    frameObjects.set(`${index < 0 ? 'fixed-' : ''}stack.${number}`, key);
    const known = edit.fn.table(tables.FRAME_OBJECTS).get(key);
    const size = match.at(2);
    const sized = size === undefined ? 'variable-sized' : isSpill ? 'spill' : 'local';
    const offset = Number(LOCATION.exec(match.input)?.at(1) ?? 0) - returnAddressBytes(target);
    const object: FrameObject = {
      ...known,
      kind: known?.kind ?? (index < 0 ? 'fixed' : sized),
      size: Number(size ?? 0),
      alignment: Number(match[3]),
      // Until frame lowering, every object that is not fixed is said to be at 0.
      offset: index < 0 || (offset !== 0 && LOCATION.test(match.input)) ? offset : undefined,
      number,
    };
    setIfDifferent(edit, tables.FRAME_OBJECTS, key, object);
    return [key, object];
  }

  private entry([, , text, alignment]: RegExpExecArray): PoolEntry {
    const key = `${alignment} ${text}`;
    const entry = this.entries.get(key) ?? readPoolEntry(text, Number(alignment));
    this.entries.set(key, entry);
    return entry;
  }

  private blocks(list: string): BlockId[] {
    return (list.match(/(?<=%bb\.)\d+/g) ?? []).flatMap(
      (number) => this.scope.blocks.get(Number(number)) ?? [],
    );
  }

  private readLiveIns(line: string): void {
    const liveIns = [...line.matchAll(/\$(\w+)(?: in %(\w+))?/g)].map((match) => {
      const [register, label] = [match[1], match.at(2)];
      return label === undefined ? { register } : { register, virtReg: this.scope.register(label) };
    });
    setIfDifferent(this.scope.edit, tables.FUNCTION_LIVE_INS, 0, liveIns);
  }
}

function matching(pattern: RegExp, lines: readonly string[]): RegExpExecArray[] {
  return lines.map((line) => pattern.exec(line)).filter((match) => match !== null);
}
