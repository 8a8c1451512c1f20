/** One instruction of IR as it is turned into a closure, and what that closure is. */
import type { VaList } from '../../../isa/variadics.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import type { Program } from '../program.ts';
import type { Value } from '../values.ts';
import type { Activation } from './activation.ts';
import type { CalleeRunner } from './callee-runner.ts';
import type { Liberties } from './float-rules.ts';
import type { Form } from './operations.ts';

export type Action = (inputs: readonly Value[], activation: Activation) => Value;

/** A state that is judged strictly must be no more undefined than step 0, whether or not anything comes of that. */
export interface Strictness {
  /** Whether the optimiser may know more of a function than its declaration says, and so promise more of a call. */
  isKnown(callee: string): boolean;
}

/** What is the same for all of a function's instructions. */
export interface Surroundings {
  readonly program: Program;
  readonly fn: Func;
  readonly leavesOpen: boolean;
  readonly liberties: Liberties;
  readonly variadics: VaList | undefined;
  readonly asProcess: boolean;
  readonly believesPromises?: boolean;
  readonly strictness?: Strictness;
  /** The function's own attributes are those that it had in this state, so they are believed too. */
  readonly keepsOwnPromises?: boolean;
  /** What a landing pad is told of the type of an exception. */
  readonly selector: bigint;
  /** Absent when no callee is executed. */
  readonly callees: CalleeRunner | undefined;
}

export type Site = Form & Surroundings & { readonly instr: Instr };
export type Actions = Readonly<Record<string, ((site: Site) => Action) | undefined>>;

export const nothing = (): Action => () => undefined;
