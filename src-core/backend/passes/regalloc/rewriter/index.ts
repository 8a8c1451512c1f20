/**
 * Replaces each virtual register with the physical register that it was assigned.
 *
 * A copy whose two ends got the same register disappears:
 *
 *     %1 = COPY $r0         (%1 in $r0)
 *     %2 = ADD %1, 4        (%2 in $r3)      =>      $r3 = ADD $r0, 4
 */
import { accessTo, Liveness, type LiveSpan } from '../../../../analysis/intervals/liveness.ts';
import { SlotIndexes } from '../../../../analysis/intervals/slot-indexes.ts';
import {
  BLOCK_SLOTS,
  FIXED_INTERVALS,
  LIVE_INTERVALS,
  SLOT_INDEXES,
  SPILL_WEIGHTS,
} from '../../../../analysis/intervals/tables.ts';
import type { RewriterReason } from '../../../../explain/allocation/rewriter.ts';
import { ASSIGNMENTS, BLOCK_LIVE_INS, FUNCTION_LIVE_INS } from '../../../../mir/tables.ts';
import { Trait } from '../../../../model/opcode.ts';
import { use } from '../../../../model/operand.ts';
import { NO_REG, physReg, type VirtReg } from '../../../../model/register.ts';
import { CompileError } from '../../../../support/errors.ts';
import { joined } from '../../../../support/lists.ts';
import type { Editor } from '../../../../timeline/editor.ts';
import type { Pass, PassContext } from '../../pass.ts';
import { usedRegisters } from '../shared/operands.ts';
import { removeIfIdentity, substitute } from './instructions.ts';

export const virtRegRewriter: Pass = {
  name: 'virtregrewriter',
  description: 'Writes the assigned physical registers into the code',
  input: 'machine',
  allocationProof: 'continues',
  statistics: { identities: 'identity copies removed' },
  run(context) {
    const { fn, record } = context;
    const liveness = new Liveness(fn, SlotIndexes.number(fn));
    for (const reg of usedRegisters(fn)) rewrite(context, liveness, reg);
    const reason: RewriterReason = { rule: 'no-virtual-registers-left' };
    record.step({ kind: 'finish', subjects: [], reason }, finish);
  },
};

function rewrite(context: PassContext, liveness: Liveness, reg: VirtReg): void {
  const { fn, record, target } = context;
  const refs = liveness.references(reg);
  const register = fn.table(ASSIGNMENTS).get(reg);
  if (register === undefined) {
    const name = `%${fn.register(reg).label ?? reg}`;
    throw new CompileError(`${name} has no physical register; run greedy first`, refs[0].line);
  }
  const assigned = physReg(register);
  const reason = { rule: 'register-rewritten', register, identities: 0 } satisfies RewriterReason;
  const { found } = record.stepWithOutcome({ kind: 'rewrite', subjects: [reg], reason }, (edit) => {
    let identities = 0;
    if (fn.has('intervals') || fn.has('ssa')) {
      edit.setProperties([], ['intervals', 'ssa']);
      edit.clear(FIXED_INTERVALS);
    }
    const spans = liveness.spans(refs, (instr) => accessTo(reg, instr));
    addLiveIns(edit, spans, register);
    for (const user of fn.debugUses(reg).slice()) {
      if (liveness.reaches(reg, spans, user)) substitute(edit, target, user, reg, assigned);
    }
    for (const instr of refs) {
      substitute(edit, target, instr, reg, assigned);
      if (removeIfIdentity(edit, target, instr)) identities++;
    }
    edit.set(LIVE_INTERVALS, reg, undefined);
    edit.set(SPILL_WEIGHTS, reg, undefined);
    return { found: { identities } };
  });
  context.count('identities', found.identities);
}

function addLiveIns(edit: Editor, spans: readonly LiveSpan[], register: string): void {
  const liveIns = edit.fn.table(BLOCK_LIVE_INS);
  for (const { block, liveIn } of spans) {
    if (!liveIn) continue;
    const listed = liveIns.get(block.id) ?? [];
    if (!listed.includes(register)) edit.set(BLOCK_LIVE_INS, block.id, joined(listed, [register]));
  }
}

function finish(edit: Editor): void {
  const { fn } = edit;
  for (const instr of fn.instrs()) {
    if (!instr.is(Trait.Debug)) continue;
    instr.operands.forEach(({ isVirtual, flags }, index) => {
      if (isVirtual) edit.setOperand(instr, index, use(NO_REG, flags));
    });
  }
  const liveIns = fn.table(FUNCTION_LIVE_INS).get(0);
  edit.set(
    FUNCTION_LIVE_INS,
    0,
    liveIns?.map(({ register }) => ({ register })),
  );
  for (const table of [SLOT_INDEXES, BLOCK_SLOTS, FIXED_INTERVALS]) edit.clear(table);
  edit.setProperties(['no-vregs'], ['intervals', 'ssa']);
}
