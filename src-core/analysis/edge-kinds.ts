/**
 * The kinds of edge in a control-flow graph. As in LLVM, the kind follows from the edge's two ends,
 * so it needs no edits of its own and cannot fall out of step with the code.
 */
import { IR } from '../ir/opcodes.ts';
import { isPhi, before, beforeTerminators, type Block, type Position } from '../model/block.ts';
import type { Instr } from '../model/instr.ts';
import { Trait } from '../model/opcode.ts';

export type EdgeKind =
  /** A jump or a fall-through, which may be led elsewhere. A jump table's edges are of this kind. */
  | 'branch'
  /** Taken through the block's address, by `indirectbr` or `asm goto`. */
  | 'indirect'
  /** Taken by the unwinder, from the middle of a call. */
  | 'exception';

const PADS = new Set([IR.landingpad, IR.catchpad, IR.cleanuppad, IR.catchswitch]);
/** MIR's attribute for the block. */
export const LANDING_PAD = 'landing-pad';
const PAD_ATTRIBUTES = new Set([LANDING_PAD, 'ehfunclet-entry']);
const ASM_GOTO_ATTRIBUTE = 'inlineasm-br-indirect-target';

export function edgeKind(from: Block, to: Block): EdgeKind {
  if (isExceptionPad(to)) return 'exception';
  const { last } = from;
  if (last?.opcode === IR.indirectbr || last?.opcode === IR.callbr) return 'indirect';
  if (to.detail.attributes?.includes(ASM_GOTO_ATTRIBUTE)) return 'indirect';
  const hasTable = last?.operands.some(({ kind }) => kind === 'jump-table');
  return last?.is(Trait.IndirectBranch) && to.detail.addressTaken && !hasTable
    ? 'indirect'
    : 'branch';
}

export function isExceptionPad(block: Block): boolean {
  if (block.detail.attributes?.some((attribute) => PAD_ATTRIBUTES.has(attribute))) return true;
  let first = block.first;
  while (first && isPhi(first)) first = first.next;
  return first?.opcode.dialect === 'ir' && PADS.has(first.opcode);
}

export function landingPadOf({ successors }: Block): Block | undefined {
  return successors.find(isExceptionPad);
}

/** Those that the block's own branches lead to. */
export function normalSuccessors({ successors }: Block): readonly Block[] {
  return successors.some(isExceptionPad)
    ? successors.filter((block) => !isExceptionPad(block))
    : successors;
}

/** In machine code, the call that the edge to a landing pad leaves from. It is the block's last. */
export function unwindingCall(block: Block): Instr | undefined {
  if (!landingPadOf(block)) return undefined;
  let instr = block.last;
  while (instr && (!instr.is(Trait.Call) || instr.is(Trait.Terminator))) instr = instr.previous;
  return instr;
}

/** The last place in a machine block whose code runs on the way to a successor. */
export function lastPlaceBefore(from: Block, to: Block): Position {
  const call = isExceptionPad(to) ? unwindingCall(from) : undefined;
  return call ? before(call) : beforeTerminators(from);
}
