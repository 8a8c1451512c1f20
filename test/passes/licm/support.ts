/** Measures what is left in loops. */
import { loopInfo } from '../../../src-core/analysis/loops.ts';
import type { Func } from '../../../src-core/model/func.ts';

/** Phis included; terminators and debug records not. */
export function instructionsInLoops(fn: Func) {
  const blocks = fn.blocks().filter((block) => loopInfo(fn).loopOf(block));
  return blocks
    .flatMap((block) => block.instrs().slice(0, -1))
    .filter(({ opcode }) => opcode.name !== 'dbg');
}
