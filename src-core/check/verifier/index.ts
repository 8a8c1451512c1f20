/** The verifier for a settled state, be it IR or machine code. */
import type { Module } from '../../ir/module.ts';
import type { Machine } from '../../machine/machine.ts';
import { verifyPlacement } from '../../mir/placement-tables.ts';
import type { Func } from '../../model/func.ts';
import type { Violation } from '../../model/violation.ts';
import type { Edit } from '../../timeline/edit.ts';
import { isAbandoned } from '../exec/machine/global-isel/index.ts';
import { verifyIr } from './ir/index.ts';
import { disturbedBlocks } from './machine/disturbance.ts';
import { verifyMachine } from './machine/index.ts';

/**
 * `edits` may lead here from a state that was verified. What they cannot have changed is then not
 * always reported again.
 */
export function verifyState(
  fn: Func,
  { module, target }: { readonly module: Module; readonly target: Machine | undefined },
  edits?: Iterable<Edit>,
): Violation[] {
  if (!fn.has('machine')) return verifyIr(fn, module);
  // LLVM throws away what GlobalISel leaves when it gives up.
  if (fn.facts.hasForeignPasses && isAbandoned(fn)) return [];
  const disturbed = edits && disturbedBlocks(fn, edits);
  return [...verifyMachine(fn, module, target, disturbed), ...verifyPlacement(fn)];
}

/** Equal for the same violation in two states. */
export function violationKey({ rule, instr, block }: Violation): string {
  return `${rule}:${instr}:${block}`;
}
