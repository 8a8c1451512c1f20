/**
 * Reads the instructions that LLVM's spiller has made, on any target. No table says what a folded
 * opcode does, so each is understood through the instruction that it was made from:
 *
 *     made from         it is               and so
 *     nothing, a COPY   a spill or reload   it moves symbols between a register and a slot
 *     a constant        that constant       in a register or a slot, whatever its new opcode
 *     its own opcode    a rematerialisation it has the value that the original last computed
 *     another opcode    a fold              each input is in one of its registers, or in its slot
 *
 * That a folded opcode computes the same is taken on trust; only execution can tell. Whatever fits
 * none of these writes a symbol that proves nothing and accuses nothing.
 */
import { GENERIC } from '../../mir/opcodes.ts';
import { spillAccesses } from '../../mir/spills.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import type { Operand } from '../../model/operand.ts';
import type { AllocationBaseline } from './baseline.ts';
import { explicitRegisters, type Reading } from './summary.ts';

/** How an instruction uses the one spill slot that it names. */
export interface SlotUse {
  readonly slot: number;
  readonly loads: boolean;
  readonly stores: boolean;
}

export type SpillerCode =
  /** `spilled` is the side of a folded copy that the slot has replaced. */
  | { readonly kind: 'move'; readonly use: SlotUse; readonly spilled: Operand | undefined }
  | { readonly kind: 'constant'; readonly use: SlotUse | undefined; readonly original: Instr }
  | { readonly kind: 'remat'; readonly original: Reading }
  | { readonly kind: 'fold'; readonly use: SlotUse | undefined; readonly original: Reading }
  | { readonly kind: 'unknown' };

const UNKNOWN: SpillerCode = { kind: 'unknown' };

/** Undefined for an instruction that means what it would in the baseline. */
export function readSpillerCode(
  fn: Func,
  instr: Instr,
  baseline: AllocationBaseline,
): SpillerCode | undefined {
  const accesses = spillAccesses(fn, instr);
  if (accesses.some(({ slot }) => slot !== accesses[0].slot)) return UNKNOWN;
  const use = accesses.at(0) && {
    slot: accesses[0].slot,
    loads: instr.detail.memory?.some(({ loads }) => loads) ?? false,
    stores: accesses.some(({ stores }) => stores),
  };
  const lineage = lineageOf(fn, instr, baseline);
  const parent = lineage.at(1);
  if (instr.origins.length > 1) return UNKNOWN;
  if (!parent || parent.opcode === GENERIC.COPY) return use ? move(instr, use, parent) : UNKNOWN;
  const root = lineage[lineage.length - 1];
  if (!baseline.instrs.has(root.id)) return UNKNOWN;
  const original = baseline.readings.get(root.id);
  if (!original) {
    const isAlike = instr.opcode === root.opcode && !instr.operands.some(isPoolEntry);
    if (isAlike) return undefined;
    return baseline.constants.has(root.id) ? { kind: 'constant', use, original: root } : UNKNOWN;
  }
  if (instr.opcode === original.opcode && !use) return { kind: 'remat', original };
  const isFoldedInPlace = lineage.length === 2 && !root.attached && original.block === instr.block;
  return isFoldedInPlace ? { kind: 'fold', use, original } : UNKNOWN;
}

/** The instruction and those that it was made from, back to the baseline if they go so far. */
function lineageOf(fn: Func, instr: Instr, { instrs }: AllocationBaseline): Instr[] {
  const lineage = [instr];
  for (let last = instr; !instrs.has(last.id) && last.origins.length === 1;) {
    const parent = fn.instr(last.origins[0]);
    if (parent.id >= last.id) break;
    lineage.push((last = parent));
  }
  return lineage;
}

function move(instr: Instr, use: SlotUse, copy: Instr | undefined): SpillerCode {
  const [results, inputs] = [true, false].map((isDef) => explicitRegisters(instr, isDef));
  const isPlain = use.stores
    ? !use.loads && results.length === 0 && inputs.length > 0
    : results.length > 0 && !inputs.some(({ isVirtual }) => isVirtual);
  return isPlain ? { kind: 'move', use, spilled: copy?.operands[use.stores ? 0 : 1] } : UNKNOWN;
}

function isPoolEntry({ kind }: Operand): boolean {
  return kind === 'pool';
}
