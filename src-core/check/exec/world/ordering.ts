/**
 * Checks that a state orders memory at least as strongly as step 0 did.
 *
 * Fences and atomics cannot be matched one for one, as calls are. A compiler may strengthen an
 * ordering, merge two fences, or move an ordering from an access into a fence beside it:
 *
 *     store atomic seq_cst      may become      stlr      or      dmb; str; dmb
 *
 * So both runs log their fences and their accesses to shared memory, from one event to the next.
 * Each ordered access and each fence in step 0's log is a demand, which the state may meet by any
 * means. An acquiring load, say, needs a load of that address that either acquires by itself or is
 * followed by a fence, ahead of the accesses that followed it at step 0.
 *
 * Plain accesses may be merged, split, dropped or repeated, so only those that occur exactly once in
 * both logs are taken to be the same access. These anchors bound where a fence may stand.
 */
import type { InstrId } from '../../../model/instr.ts';
import {
  ACQUIRE_FENCE,
  acquires,
  FULL_FENCE,
  RELEASE_FENCE,
  releases,
  type Atomicity,
} from '../../../model/ordering.ts';
import type { MemoryAccess } from './world.ts';

export interface LoggedAccess {
  readonly kind: 'load' | 'store';
  readonly instr: InstrId | undefined;
  readonly address: number;
  readonly size: number;
  readonly atomicity: Atomicity | undefined;
  readonly mayBecome?: MemoryAccess['mayBecome'];
  /** The IR promises that no other thread interferes, so it may cross any fence. */
  readonly isPrivate?: boolean;
  /** An atomic access that every target makes in one piece. */
  readonly isIndivisible?: boolean;
}

export interface LoggedFence {
  readonly kind: 'fence';
  readonly instr: InstrId | undefined;
  readonly orders: number;
}

export type LogEntry = LoggedAccess | LoggedFence;

/** What step 0 did and the state does not make good. */
export interface UnmetDemand {
  readonly demand: LogEntry;
  /** The state's nearest counterpart, if it has one. */
  readonly found: LoggedAccess | undefined;
  /** The state makes it in pieces, of which `found` is the first. */
  readonly isTorn?: boolean;
}

/** No atomic access is wider, or crosses a multiple of this. */
const WIDEST_ATOMIC = 16;

export function isDemand(entry: LogEntry): boolean {
  if (entry.kind === 'fence') return entry.orders !== 0;
  const { kind, atomicity, mayBecome } = entry;
  if (!atomicity || mayBecome === 'nothing') return false;
  if (kind === 'load') return acquires(atomicity.ordering);
  return releases(atomicity.ordering) || mustBeExclusive(entry);
}

function mustBeExclusive({ kind, atomicity, mayBecome }: LoggedAccess): boolean {
  return kind === 'store' && atomicity?.exclusive === true && !mayBecome;
}

/** With `fencesAheadOfLoads`, a sequentially consistent store needs no fence after it. */
export function findUnmetDemand(
  expected: readonly LogEntry[],
  actual: readonly LogEntry[],
  fencesAheadOfLoads = false,
): UnmetDemand | undefined {
  const comparison = new LogComparison(expected, actual, fencesAheadOfLoads);
  for (const [index, demand] of expected.entries()) {
    const unmet = comparison.check(demand, index);
    if (unmet) return unmet;
  }
  return undefined;
}

function keyOf({ kind, address, size }: LoggedAccess): string {
  return `${kind} ${address} ${size}`;
}

/** The positions of the accesses in a log, grouped by a key. */
function positionsBy(
  log: readonly LogEntry[],
  key: (access: LoggedAccess) => string,
): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  log.forEach((entry, position) => {
    if (entry.kind === 'fence') return;
    const name = key(entry);
    if (!groups.get(name)?.push(position)) groups.set(name, [position]);
  });
  return groups;
}

/** For each of step 0's entries, its position in the state's log if it is an anchor. */
function anchorsOf(
  expected: readonly LogEntry[],
  actual: readonly LogEntry[],
): (number | undefined)[] {
  const [ours, theirs] = [expected, actual].map((log) => positionsBy(log, keyOf));
  return expected.map((entry) => {
    // A fence may stand between the halves of an update, or on either side of both.
    if (entry.kind === 'fence' || entry.isPrivate || entry.atomicity?.exclusive) return undefined;
    const positions = theirs.get(keyOf(entry));
    return positions?.length === 1 && ours.get(keyOf(entry))?.length === 1
      ? positions[0]
      : undefined;
  });
}

function granuleOf({ kind, address }: LoggedAccess): string {
  return `${kind} ${Math.floor(address / WIDEST_ATOMIC)}`;
}

function overlap(a: LoggedAccess, b: LoggedAccess): boolean {
  return a.address < b.address + b.size && b.address < a.address + a.size;
}

function covers(whole: LoggedAccess, part: LoggedAccess): boolean {
  return whole.address <= part.address && part.address + part.size <= whole.address + whole.size;
}

class LogComparison {
  private readonly anchors: readonly (number | undefined)[];
  /** By step 0's index: the state's position of the last anchor before it, or the first after it. */
  private readonly lastBefore: Record<'any' | 'atomic', number[]>;
  private readonly firstAfter: Record<'any' | 'atomic', number[]>;
  private readonly candidates: Map<string, number[]>;
  /** For each location, the state's access that met the latest demand on it. */
  private readonly latest = new Map<string, number>();

  constructor(
    private readonly expected: readonly LogEntry[],
    private readonly actual: readonly LogEntry[],
    private readonly fencesAheadOfLoads: boolean,
  ) {
    this.anchors = anchorsOf(expected, actual);
    this.candidates = positionsBy(actual, granuleOf);
    this.lastBefore = { any: this.bounds('before'), atomic: this.bounds('before', 'load') };
    this.firstAfter = { any: this.bounds('after'), atomic: this.bounds('after', 'store') };
  }

  check(demand: LogEntry, index: number): UnmetDemand | undefined {
    if (demand.kind === 'fence')
      return this.hasFenceFor(demand, index) ? undefined : { demand, found: undefined };
    const piece = demand.isIndivisible && this.firstPieceOf(demand);
    if (piece) return { demand, found: piece, isTorn: true };
    if (isDemand(demand)) return this.checkOrdered(demand, index);
    const anchor = this.anchors[index];
    const found = anchor === undefined ? undefined : (this.actual[anchor] as LoggedAccess);
    return demand.atomicity && found && !found.atomicity ? { demand, found } : undefined;
  }

  /** If the state has only pieces of it, which no other access of step 0 accounts for. */
  private firstPieceOf(demand: LoggedAccess): LoggedAccess | undefined {
    const pieces: LoggedAccess[] = [];
    for (const position of this.candidates.get(granuleOf(demand)) ?? []) {
      const found = this.actual[position] as LoggedAccess;
      if (covers(found, demand)) return undefined;
      if (overlap(found, demand)) pieces.push(found);
    }
    const isOtherPart = (one: LogEntry): boolean =>
      one.kind === demand.kind && overlap(one, demand) && !covers(one, demand);
    const isDivided = pieces.some(({ address }) => address !== pieces[0].address);
    return isDivided && !this.expected.some(isOtherPart) ? pieces[0] : undefined;
  }

  /** With `atomicKind`, only the atomic accesses of that kind count. */
  private bounds(side: 'before' | 'after', atomicKind?: LoggedAccess['kind']): number[] {
    const { expected, anchors } = this;
    const bounds = new Array<number>(expected.length);
    const indexes = [...expected.keys()];
    let bound = side === 'before' ? -1 : this.actual.length;
    for (const index of side === 'before' ? indexes : indexes.reverse()) {
      bounds[index] = bound;
      const [entry, anchor] = [expected[index], anchors[index]];
      const counts = !atomicKind || (entry.kind === atomicKind && entry.atomicity);
      if (anchor !== undefined && counts)
        bound = side === 'before' ? Math.max(bound, anchor) : Math.min(bound, anchor);
    }
    return bounds;
  }

  /** Plain accesses may sink below a fence that only acquires, and rise above one that only releases. */
  private hasFenceFor({ orders }: LoggedFence, index: number): boolean {
    const sideFor = (fence: number): 'any' | 'atomic' =>
      (orders & fence) === fence ? 'any' : 'atomic';
    if ((orders & ACQUIRE_FENCE) === 0) return this.isFenced(orders, -1, this.actual.length);
    const from = this.lastBefore[sideFor(RELEASE_FENCE)][index];
    return this.isFenced(orders, from, this.firstAfter[sideFor(ACQUIRE_FENCE)][index]);
  }

  private checkOrdered(demand: LoggedAccess, index: number): UnmetDemand | undefined {
    const after = this.latest.get(keyOf(demand)) ?? -1;
    let nearest: LoggedAccess | undefined;
    for (const position of this.candidates.get(granuleOf(demand)) ?? []) {
      const found = this.actual[position] as LoggedAccess;
      if (position <= after || !overlap(found, demand)) continue;
      nearest ??= found;
      if (!this.meets(demand, index, found, position)) continue;
      this.latest.set(keyOf(demand), position);
      return undefined;
    }
    return { demand, found: nearest };
  }

  private meets(demand: LoggedAccess, index: number, found: LoggedAccess, at: number): boolean {
    const [wanted, own] = [demand.atomicity?.ordering, found.atomicity?.ordering];
    const [from, to] = [this.lastBefore.any[index], this.firstAfter.any[index]];
    if (!own || (mustBeExclusive(demand) && !found.atomicity?.exclusive)) return false;
    const isTotal = wanted !== 'seq_cst' || own === 'seq_cst';
    if (demand.kind === 'load')
      return (acquires(own) && isTotal && at < to) || this.isFenced(ACQUIRE_FENCE, at, to);
    if (!releases(wanted)) return true;
    const isReleased = (releases(own) && at > from) || this.isFenced(RELEASE_FENCE, from, at);
    return isReleased && (isTotal || this.fencesAheadOfLoads || this.isFenced(FULL_FENCE, at, to));
  }

  /** Whether the state's fences between two positions together keep `orders`. */
  private isFenced(orders: number, from: number, to: number): boolean {
    let missing = orders;
    for (let position = from + 1; position < to && missing !== 0; position++) {
      const entry = this.actual[position];
      if (entry.kind === 'fence') missing &= ~entry.orders;
    }
    return missing === 0;
  }
}
