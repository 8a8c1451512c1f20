/**
 * Lets local variables that are never alive together share their memory. The largest go first, and
 * each joins the first earlier one that overlaps neither it nor any that has joined already.
 *
 *     %a = alloca [64 x i8]; %b = alloca i32           %a = alloca [64 x i8]
 *     start %a; …; end %a                        =>    start %a; …; end %a
 *     start %b; …; end %b                              start %a; …; end %a
 *
 * It works on IR, so that every later pass sees one object and none can take the two to be apart.
 */
import type { FrameReason } from '../../../explain/passes/frame.ts';
import { IR } from '../../../ir/opcodes.ts';
import { atStart } from '../../../model/block.ts';
import type { Instr } from '../../../model/instr.ts';
import { use } from '../../../model/operand.ts';
import { required } from '../../../support/errors.ts';
import type { Pass, PassContext } from '../pass.ts';
import { refusesSharing } from '../regalloc/shared/returns-twice.ts';
import { roleOf } from '../stack-protector/marks.ts';
import { markedLocals, type Local } from './lifetimes.ts';

/** `members` and `rivals` are sets of variables, for the host and those that have joined it. */
interface Color {
  readonly host: Local;
  members: bigint;
  rivals: bigint;
}

export const stackColoring: Pass = {
  name: 'stack-coloring',
  description: 'Merges local variables that are never alive at the same time',
  input: 'ir',
  needs: ['ssa'],
  optional: true,
  statistics: { merged: 'local variables merged', bytes: 'bytes of stack saved' },
  run(context) {
    const locals = markedLocals(context.fn, context.layout);
    if (locals.length === 0 || refusesSharing(context, 'merge-slot')) return;
    const colors: Color[] = [];
    for (const local of locals.sort((a, b) => b.bytes - a.bytes || a.alloca.id - b.alloca.id)) {
      const color = colors.find((other) => admits(other, local));
      if (color && merge(context, local, color.host)) {
        color.members |= local.bit;
        color.rivals |= local.rivals;
      } else colors.push({ host: local, members: local.bit, rivals: local.rivals });
    }
  },
};

/** A stack protector keeps each kind of variable in a part of the frame of its own. */
function admits({ host, members, rivals }: Color, local: Local): boolean {
  const overlaps = (members & local.rivals) | (rivals & local.bit);
  return overlaps === 0n && roleOf(host.alloca) === roleOf(local.alloca);
}

function merge(context: PassContext, { alloca, bytes }: Local, { alloca: host }: Local): boolean {
  const { fn, layout, record } = context;
  const alignmentOf = ({ detail }: Instr): number =>
    detail.alignment ?? layout.alignmentOf(required(detail.elementType, 'allocated type'));
  const reason: FrameReason = { rule: 'locals-never-alive-together', bytes };
  return record.optionalStep({ kind: 'merge-slot', subjects: [alloca, host], reason }, (edit) => {
    const alignment = alignmentOf(alloca);
    if (alignment > alignmentOf(host)) edit.update(host, { detail: { ...host.detail, alignment } });
    if (alloca.id < host.id && fn.entry.first !== host) edit.move(host, atStart(fn.entry));
    const [[result], [shared]] = [alloca.operands, host.operands];
    if (fn.typeOf(result) === fn.typeOf(shared)) {
      edit.replaceUses(result.virtReg, use(shared.virtReg));
      edit.remove(alloca);
    } else edit.replace(alloca, { opcode: IR.bitcast, operands: [result, use(shared.virtReg)] });
    context.count('merged');
    context.count('bytes', bytes);
  });
}
