/** Condition codes, numbered as they are encoded. */
import { holds } from '../condition-flags.ts';

export const CONDITION_NAMES = 'eq ne hs lo mi pl vs vc hi ls ge lt gt le al nv'.split(' ');

export const Cond = {
  EQ: 0,
  NE: 1,
  HS: 2,
  LO: 3,
  MI: 4,
  PL: 5,
  VS: 6,
  VC: 7,
  HI: 8,
  LS: 9,
  GE: 10,
  LT: 11,
  GT: 12,
  LE: 13,
  AL: 14,
} as const;

export function invert(condition: number): number {
  return condition ^ 1;
}

/** Flags under which a condition holds, for the immediate of a conditional compare. */
export function flagsSatisfying(condition: number): number {
  return [0, 1, 2, 4, 8].find((flags) => holds(condition, flags)) ?? 0;
}
