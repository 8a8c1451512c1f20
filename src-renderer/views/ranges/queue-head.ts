/** The front of the allocator's queue, found without sorting the thousands behind it. */
import { QUEUE } from '../../../src-core/analysis/intervals/tables.ts';
import type { Func } from '../../../src-core/model/func.ts';
import type { VirtReg } from '../../../src-core/model/register.ts';

export function queueHead(fn: Func, count: number): { head: VirtReg[]; length: number } {
  const best: { reg: VirtReg; priority: number }[] = [];
  let length = 0;
  fn.table(QUEUE).values.forEach((priority, reg) => {
    if (priority === undefined) return;
    length++;
    if (best.length === count && priority <= best[count - 1].priority) return;
    best.push({ reg: reg as VirtReg, priority });
    best.sort((a, b) => b.priority - a.priority).splice(count);
  });
  return { head: best.map(({ reg }) => reg), length };
}
