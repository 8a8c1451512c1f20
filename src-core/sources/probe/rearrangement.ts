/** Compares two orders of ids, to find the fewest that must move. */
import { longestRise } from '../../support/longest-rise.ts';

/** The two are the same up to `start`, and again from `end` in the new and `oldEnd` in the old. */
export interface Difference {
  readonly start: number;
  readonly end: number;
  readonly oldEnd: number;
}

export interface Rearrangement extends Difference {
  /** Those in between that need not move. */
  readonly staying: ReadonlySet<number>;
}

const NONE: ReadonlySet<number> = new Set();

export function difference(old: readonly number[], ids: readonly number[]): Difference {
  let start = 0;
  let end = ids.length;
  let oldEnd = old.length;
  while (start < end && start < oldEnd && old[start] === ids[start]) start++;
  for (; start < end && start < oldEnd && old[oldEnd - 1] === ids[end - 1]; end--) oldEnd--;
  return { start, end, oldEnd };
}

export function rearrangement(old: readonly number[], ids: readonly number[]): Rearrangement {
  const { start, end, oldEnd } = difference(old, ids);
  if (start === end || start === oldEnd) return { start, end, oldEnd, staying: NONE };
  const places = new Map<number, number>();
  for (let at = start; at < oldEnd; at++) places.set(old[at], at);
  const kept = ids.slice(start, end).filter((id) => places.has(id));
  const rise = longestRise(kept.map((id) => places.get(id) ?? 0));
  return { start, end, oldEnd, staying: new Set(kept.filter((_, at) => rise.has(at))) };
}

export function sameItems(one: readonly unknown[], other: readonly unknown[]): boolean {
  if (one.length !== other.length) return false;
  for (let at = 0; at < one.length; at++) if (one[at] !== other[at]) return false;
  return true;
}
