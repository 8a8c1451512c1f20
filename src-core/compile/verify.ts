/** The verifier for a settled state, be it IR or machine code. */
import { verifyIr } from '../ir/verifier/index.ts';
import { verifyMachine } from '../mir/verifier/index.ts';
import type { Func } from '../model/func.ts';
import type { Violation } from '../model/violation.ts';
import { verifyPlacement } from '../passes/placement/tables.ts';
import type { Environment } from './environment.ts';

type Verifier = (fn: Func, environment: Pick<Environment, 'module' | 'target'>) => Violation[];

const VERIFIERS: Readonly<Record<'ir' | 'machine', readonly Verifier[]>> = {
  ir: [(fn, { module }): Violation[] => verifyIr(fn, module)],

  machine: [
    (fn, { module, target }): Violation[] => verifyMachine(fn, module, target),
    verifyPlacement,
  ],
};

export const verifyState: Verifier = (fn, environment) =>
  VERIFIERS[fn.has('machine') ? 'machine' : 'ir'].flatMap((verify) => verify(fn, environment));

/** Equal for the same violation in two states. */
export function violationKey({ rule, instr, block }: Violation): string {
  return `${rule}:${instr}:${block}`;
}
