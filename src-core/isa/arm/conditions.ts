/** Condition codes, numbered as in the encoding. */

// prettier-ignore
export const Cond = {
  eq: 0, ne: 1, hs: 2, lo: 3, mi: 4, pl: 5, vs: 6, vc: 7,
  hi: 8, ls: 9, ge: 10, lt: 11, gt: 12, le: 13, al: 14,
} as const;

export const CONDITION_NAMES: readonly string[] = Object.keys(Cond);

export function opposite(condition: number): number {
  return condition ^ 1;
}

/** Whether a condition looks at N and Z alone, which every flag-setting instruction gives. */
export function testsResultOnly(condition: number): boolean {
  const pair = condition & ~1;
  return pair === Cond.eq || pair === Cond.mi;
}
