/**
 * Moves the update of a loop's variable below the last read of its old value. The two values are
 * then never live together, so they share a register and the loop needs no copy:
 *
 *     %next = ADD %p, 4            %x = LOAD %p
 *     %x = LOAD %p          =>     %next = ADD %p, 4
 */
import { dominatorTree } from '../../../analysis/dominators.ts';
import { loopInfo, type Loop } from '../../../analysis/loops.ts';
import type { MachineSsaReason } from '../../../explain/passes/machine-ssa.ts';
import { after, afterPhis, isPhi, type Position } from '../../../model/block.ts';
import type { Instr } from '../../../model/instr.ts';
import { Trait } from '../../../model/opcode.ts';
import { RegFlag } from '../../../model/operand.ts';
import type { Pass, PassContext } from '../pass.ts';
import { inputsOf } from '../regalloc/phi-elimination/inputs.ts';
import { clobbersLiveFlags } from '../regalloc/shared/remat.ts';
import { valueKey } from './effects.ts';

/** Where the update should go, if anything reads the old value after it. */
function placeFor(
  { fn }: PassContext,
  loop: Loop,
  phi: Instr,
  update: Instr,
): Position | undefined {
  const [old, next] = [phi, update].map(({ operands }) => new Set(fn.uses(operands[0].virtReg)));
  const [latch] = loop.latches;
  const readsNext = [...next].filter((user) => user !== phi);
  const isLater = ({ block }: Instr): boolean =>
    block !== update.block &&
    loop.contains(block) &&
    dominatorTree(fn).dominates(update.block, block);
  const fitsLatch = ({ block }: Instr): boolean =>
    block !== update.block && dominatorTree(fn).dominates(latch, block);
  const toLatch = [...old].some(isLater) && loopInfo(fn).loopOf(latch) === loop;
  if (toLatch && !readsNext.every((user) => fitsLatch(user) && !isPhi(user))) return undefined;
  let place: Position | undefined = toLatch ? afterPhis(latch) : undefined;
  let blocked = false;
  for (let at = toLatch ? place?.before : update.next; at; at = at.next) {
    if (old.has(at) && (blocked || next.has(at) || at.is(Trait.Terminator | Trait.Call)))
      return undefined;
    if (old.has(at)) place = after(at);
    blocked ||= next.has(at);
  }
  return place;
}

function hasKills({ fn }: PassContext, { inputs }: Instr): boolean {
  const users = inputs.flatMap(({ isVirtual, virtReg }) => (isVirtual ? fn.uses(virtReg) : []));
  return users.some(({ operands }) =>
    operands.some((one) => one.isVirtual && one.has(RegFlag.Kill)),
  );
}

function sinkUpdate(context: PassContext, loop: Loop, phi: Instr): void {
  const { fn, target, record } = context;
  const input = inputsOf(fn, phi).find(({ from }) => loop.contains(from))?.value;
  const update = input?.isVirtual ? fn.definition(input.virtReg) : undefined;
  if (!update || !loop.contains(update.block) || valueKey(target, update) === undefined) return;
  if (!update.inputs.some(({ isVirtual, reg }) => isVirtual && reg === phi.result)) return;
  // Only MIR input has debug uses and kill flags, which a move would make wrong.
  if (fn.debugUses(update.operands[0].virtReg).length > 0 || hasKills(context, update)) return;
  const place = placeFor(context, loop, phi, update);
  if (!place || clobbersLiveFlags(context, update, place)) return;
  const reason: MachineSsaReason = { rule: 'update-follows-reads' };
  record.optionalStep({ kind: 'sink', subjects: [update, phi], reason }, (edit) =>
    edit.move(update, place),
  );
}

export const sinkUpdates: Pass = {
  name: 'sink-loop-updates',
  description: "Moves a loop variable's update below the reads of its old value",
  input: 'machine',
  optional: true,
  run(context) {
    const { fn } = context;
    if (!fn.has('ssa')) return;
    for (const loop of loopInfo(fn).loops.filter(({ latches }) => latches.length === 1))
      for (const phi of loop.header.phis()) sinkUpdate(context, loop, phi);
  },
};
