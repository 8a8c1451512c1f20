/**
 * An attribute such as `noalias` or `readonly` concerns the pointers that are based on one parameter. So on entry
 * such a pointer is given a loan, which stays with it through address arithmetic and further calls.
 */
import { OUTSIDE } from '../address-space.ts';
import type { Contract, Parameter } from '../callees.ts';
import { Pointer, type Value } from '../values.ts';

/** A function that is running. Its own variables lie below `stack`. */
export interface Frame {
  readonly name: string;
  readonly contract: Contract;
  readonly stack: number;
}

/** A pointer came in as this parameter, and before that, as the `outer` one. */
export interface Loan {
  readonly frame: Frame;
  readonly parameter: Parameter;
  readonly outer: Loan | undefined;
}

export function lend(value: Value, frame: Frame, parameter: Parameter): Value {
  if (!value || parameter.type.kind !== 'pointer') return value;
  if (value instanceof Pointer)
    return new Pointer(value.address, value.object, { frame, parameter, outer: value.loan });
  return new Pointer(value as bigint, OUTSIDE, { frame, parameter, outer: undefined });
}

export function loanOf(value: Value, frame: Frame): Loan | undefined {
  let loan = value instanceof Pointer ? value.loan : undefined;
  while (loan && loan.frame !== frame) loan = loan.outer;
  return loan;
}
