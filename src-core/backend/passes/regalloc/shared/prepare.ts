/** What must hold of the code before registers are joined or allocated. */
import type { Liveness } from '../../../../analysis/intervals/liveness.ts';
import { recomputeLiveIns } from '../../../../analysis/live-units.ts';
import type { SharedReason } from '../../../../explain/allocation/shared.ts';
import { GENERIC } from '../../../../mir/opcodes.ts';
import { BLOCK_LIVE_INS } from '../../../../mir/tables.ts';
import { isPhi } from '../../../../model/block.ts';
import type { Instr } from '../../../../model/instr.ts';
import type { Operand } from '../../../../model/operand.ts';
import type { VirtReg } from '../../../../model/register.ts';
import { CompileError } from '../../../../support/errors.ts';
import type { PassContext } from '../../pass.ts';
import { dropKillFlags, usedRegisters } from './operands.ts';
import { RangeEditor } from './range-editor.ts';
import { isDeletable } from './remat.ts';

/** Refuses code that is not lowered yet, and supplies what MIR from elsewhere may lack. */
export function prepareCode(context: PassContext): void {
  requireLowered(context);
  dropKillFlags(context);
  if (!context.fn.has('tracks-liveness')) inferLiveIns(context);
}

function inferLiveIns(context: PassContext): void {
  const reason: SharedReason = { rule: 'live-ins-inferred' };
  context.record.step({ kind: 'infer-live-ins', subjects: [], reason }, (edit) => {
    edit.clear(BLOCK_LIVE_INS);
    const work = new Set(context.fn.blocks().reverse());
    for (const block of work) {
      work.delete(block);
      if (!recomputeLiveIns(edit, context, block)) continue;
      for (const predecessor of block.predecessors.toSorted((a, b) => a.id - b.id))
        work.add(predecessor);
    }
    edit.setProperties(['tracks-liveness']);
  });
}

/** Goes by the code, not by the function's properties, which hand-written MIR leaves out. */
function requireLowered({ fn, record }: PassContext): void {
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let instr = block.first; instr; instr = instr.next) {
      const obstacle = obstacleIn(instr);
      if (obstacle) throw new CompileError(`${record.pass} cannot take ${obstacle}`, instr.line);
    }
  }
}

function obstacleIn(instr: Instr): string | undefined {
  const { opcode, operands } = instr;
  if (isPhi(instr)) return 'a PHI; run phi-node-elimination first';
  const isBuilder = opcode === GENERIC.INSERT_SUBREG || opcode === GENERIC.REG_SEQUENCE;
  if (isBuilder || hasUnmetTie(operands))
    return `this ${opcode.name}; run twoaddressinstruction first`;
  const isBundled = instr.detail.bundled === true && operands.some(({ isVirtual }) => isVirtual);
  return isBundled ? 'a virtual register inside a bundle; unbundle it first' : undefined;
}

function hasUnmetTie(operands: readonly Operand[]): boolean {
  for (const { tiedTo, reg } of operands)
    if (tiedTo >= 0 && operands[tiedTo].reg !== reg) return true;
  return false;
}

/** Deletes the dead definitions of the chosen registers, and parts those that are unconnected. */
export function tidyRegisters(
  context: PassContext,
  liveness: Liveness,
  chosen: (reg: VirtReg) => boolean,
): void {
  const { fn, record } = context;
  for (const reg of usedRegisters(fn)) {
    if (!chosen(reg)) continue;
    const spans = liveness.spansOf(reg);
    const hasDeadDefinition = spans.some(({ liveOut, refs }) => {
      const last = liveOut ? undefined : refs.at(-1);
      return last?.result === reg && isDeletable(context, last);
    });
    if (!hasDeadDefinition && liveness.components(spans).length <= 1) continue;
    const reason: SharedReason = { rule: hasDeadDefinition ? 'never-read' : 'unconnected-parts' };
    const kind = hasDeadDefinition ? 'delete-dead' : 'separate';
    record.step({ kind, subjects: [reg], reason }, (edit) => {
      const editor = new RangeEditor(context, liveness, edit);
      editor.touch(reg);
      editor.commit();
    });
  }
}
