/** Spells a memory operand: `(volatile load (s32) from %ir.p + 4, align 8)`. */
import { spellName } from '../../ir/names.ts';
import { printGlobalName } from '../../ir/printer/constants.ts';
import type { MemoryBase, MemoryOperand } from '../../model/detail.ts';
import { frameObjectName, withOffset, type Spelling } from './spelling.ts';

const FLAG_ORDER = ['volatile', 'non-temporal', 'dereferenceable', 'invariant'];

export function spellMemory(spelling: Spelling, memory: MemoryOperand): string {
  if (memory.text !== undefined) return memory.text;
  const { loads, stores, bytes, alignment, flags = [] } = memory;
  const words = [
    ...FLAG_ORDER.filter((flag) => flags.includes(flag)),
    ...flags.filter((flag) => !FLAG_ORDER.includes(flag)).map((flag) => `"${flag}"`),
    ...(loads ? ['load'] : []),
    ...(stores ? ['store'] : []),
    ...(memory.ordering ? [memory.ordering] : []),
    bytes ? `(s${bytes * 8})` : 'unknown-size',
  ];
  const base = memory.base && spellBase(spelling, memory.base);
  if (base) words.push(preposition(memory), withOffset(base, memory.offset));
  return `(${words.join(' ')}${spellAlignment(alignment, bytes, base ? memory.offset : 0)})`;
}

function preposition({ loads, stores }: MemoryOperand): string {
  if (loads && stores) return 'on';
  return loads ? 'from' : 'into';
}

/** Without an alignment LLVM takes the size, and it rejects one that the offset contradicts. */
function spellAlignment(alignment: number | undefined, bytes = 0, offset = 0): string {
  if (alignment === undefined || alignment === bytes) return '';
  return `, ${offset % alignment === 0 ? 'align' : 'basealign'} ${alignment}`;
}

function spellBase(spelling: Spelling, base: MemoryBase): string | undefined {
  switch (base.kind) {
    case 'frame':
      return frameObjectName(spelling, base.index);
    case 'value': {
      const { fn, irNames } = spelling;
      const name = irNames ? irNames.value(base.reg) : fn.registers.get(base.reg)?.name;
      if (name === undefined) return undefined;
      return `%ir.${typeof name === 'number' ? name : spellName(name)}`;
    }
    case 'global':
      return printGlobalName(base.name);
    case 'text':
      return base.text;
    default:
      return base.kind;
  }
}
