/** Finds the spills and reloads of machine code, in the same way for LLVM's and for ours. */
import type { MemoryOperand } from '../model/detail.ts';
import type { Func } from '../model/func.ts';
import type { Instr } from '../model/instr.ts';
import { FRAME_OBJECTS, isSpillSlot } from './tables.ts';

export interface SpillAccess {
  /** The key of the frame object. */
  readonly slot: number;
  readonly stores: boolean;
}

export interface SpillCounts {
  readonly stores: number;
  readonly reloads: number;
}

/** Folded ones count, so one instruction may have several. Saving a callee-saved register does not. */
export function spillAccesses(fn: Func, instr: Instr): SpillAccess[] {
  const { memory } = instr.detail;
  if (!memory?.some(isInFrame) || instr.hasFlag('frame-setup') || instr.hasFlag('frame-destroy'))
    return [];
  return memory.flatMap(({ base, stores }) => {
    if (base?.kind !== 'frame') return [];
    const isSpill = isSpillSlot(fn.table(FRAME_OBJECTS).get(base.index));
    return isSpill ? { slot: base.index, stores: Boolean(stores) } : [];
  });
}

function isInFrame({ base }: MemoryOperand): boolean {
  return base?.kind === 'frame';
}

export function countSpills(fn: Func): SpillCounts {
  const accesses = fn.instrs().flatMap((instr) => spillAccesses(fn, instr));
  const stores = accesses.filter((access) => access.stores).length;
  return { stores, reloads: accesses.length - stores };
}
