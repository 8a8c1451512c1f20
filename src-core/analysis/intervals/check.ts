/** Checks that the slot indexes and intervals in a function's tables still describe its code. */
import type { Func } from '../../model/func.ts';
import type { VirtReg } from '../../model/register.ts';
import type { Violation } from '../../model/violation.ts';
import { Liveness } from './liveness.ts';
import { endOf, startOf } from './points.ts';
import { numbered, SlotIndexes } from './slot-indexes.ts';
import { formatSegments, LIVE_INTERVALS, segmentsOf } from './tables.ts';

export function checkIntervals(fn: Func): Violation[] {
  if (!fn.has('intervals')) return [];
  const slots = SlotIndexes.load(fn);
  const disorder = checkOrder(fn, slots);
  if (disorder) return [disorder];
  const liveness = new Liveness(fn, slots);
  return fn.registers.entries().flatMap(([reg]) => checkRegister(fn, liveness, reg as VirtReg));
}

function checkOrder(fn: Func, slots: SlotIndexes): Violation | undefined {
  const violation = { rule: 'slot-order', message: 'the slot indexes are out of order' };
  let last = 0;
  for (const block of fn.blocks()) {
    if (slots.at(startOf(block)) !== last) return { ...violation, block: block.id };
    for (let instr = numbered(block.first); instr; instr = numbered(instr.next)) {
      if (slots.of(instr) <= last) return { ...violation, instr: instr.id };
      last = slots.of(instr);
    }
    if (slots.at(endOf(block)) <= last) return { ...violation, block: block.id };
    last = slots.at(endOf(block));
  }
  return undefined;
}

function checkRegister(fn: Func, liveness: Liveness, reg: VirtReg): Violation[] {
  const spans = liveness.spansOf(reg);
  const needed = liveness.rangeOf(reg, spans);
  const held = fn.table(LIVE_INTERVALS).get(reg) ?? [];
  if (held.length !== needed.length || held.some((point, at) => point !== needed[at])) {
    const [has, needs] = [held, needed].map((range) => formatSegments(segmentsOf(fn, range)));
    const message = `%${reg} has the interval ${has || 'EMPTY'}, but needs ${needs || 'none'}`;
    return [{ rule: 'stale-interval', message }];
  }
  if (liveness.components(spans).length <= 1) return [];
  return [{ rule: 'disconnected-interval', message: `%${reg} has several unconnected parts` }];
}
