/**
 * Names a function's values and blocks. Through our passes each keeps its spelling: what the input
 * called `%17` stays `%17`, and what a pass adds without a name is `%t` and its id. LLVM's dumps
 * number theirs afresh, so there a naming holds for one step.
 */
import type { BlockId } from '../../model/block.ts';
import type { Func } from '../../model/func.ts';
import type { Naming } from '../../model/naming.ts';
import type { VirtReg } from '../../model/register.ts';
import { longestRise } from '../../support/longest-rise.ts';
import { spellName } from '../names.ts';

export interface Named {
  readonly name?: string;
  readonly inputNumber?: number;
}

export function hasName({ name, inputNumber }: Named): boolean {
  return !!name || inputNumber !== undefined;
}

/** Spellings without the `%`, by id. */
class Spellings implements Naming {
  readonly blocks: string[];
  readonly registers: string[];

  constructor(fn: Func) {
    const taken = new Set<string>();
    const choose = (named: Named | undefined, prefix: string, id: number): string => {
      const number = `${named?.inputNumber}`;
      if (!named?.name && named?.inputNumber !== undefined && !taken.has(number)) {
        taken.add(number);
        return number;
      }
      let name = named?.name || `${prefix}${id}`;
      while (taken.has(name)) name = `${name}.${id}`;
      taken.add(name);
      return spellName(name);
    };
    // LLVM's own spellings come first, ahead of blocks from other steps and of names that we make up.
    const [blocks, registers]: (string | undefined)[][] = [[], []];
    if (fn.facts.notation === 'dump') {
      for (const { id, detail } of fn.blocks())
        if (hasName(detail)) blocks[id] = choose(detail, 'b', id);
      for (const [id, info] of fn.registers.entries())
        if (hasName(info)) registers[id] = choose(info, 't', id);
    }
    this.blocks = fn.allBlocks.map((block, id) => blocks[id] ?? choose(block?.detail, 'b', id));
    this.registers = fn.registers.values.map((info, id) => registers[id] ?? choose(info, 't', id));
  }

  reg = (reg: VirtReg): string => `%${this.registers[reg] ?? `t${reg}`}`;
  block = (block: BlockId): string => `%${this.blocks[block] ?? `b${block}`}`;
}

/** For listings and explanations. It covers removed values and blocks too. */
export function irNaming(fn: Func): Naming {
  return new Spellings(fn);
}

interface NumberedPlace {
  readonly table: string[];
  readonly id: number;
}

/**
 * For files, where LLVM wants numbers to rise. Those that a pass moved out of order become names,
 * as `%"17"`. LLVM 17 and earlier allow no gaps either, so for them `renumber` counts afresh.
 */
export function fileNaming(fn: Func, renumber: boolean): Naming {
  const spellings = new Spellings(fn);
  const places = numberedPlaces(fn, spellings);
  const rising = renumber
    ? undefined
    : longestRise(places.map(({ table, id }) => Number(table[id])));
  places.forEach(({ table, id }, index) => {
    if (!rising) table[id] = `${index}`;
    else if (!rising.has(index)) table[id] = `"${table[id]}"`;
  });
  return spellings;
}

function numberedPlaces(fn: Func, { registers, blocks }: Spellings): NumberedPlace[] {
  const places: NumberedPlace[] = [];
  const visit = (table: string[], id: number | undefined): void => {
    if (id !== undefined && /^\d/.test(table[id])) places.push({ table, id });
  };
  for (const parameter of fn.parameters) visit(registers, parameter);
  for (let block = fn.firstBlock; block; block = block.next) {
    visit(blocks, block.id);
    for (let instr = block.first; instr; instr = instr.next) visit(registers, instr.result);
  }
  return places;
}
