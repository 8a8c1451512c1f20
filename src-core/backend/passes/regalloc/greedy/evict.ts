/**
 * Takes a physical register from lighter intervals, which go back to the queue.
 *
 * Each candidate register costs the hints that clearing it would break, and then the greatest weight
 * in it; the cheapest is cleared. Two intervals could go on taking a register from each other, so
 * victims are stamped with the evictor's cascade number, and may evict only lower numbers.
 */
import { CASCADES, stageOf } from '../../../../analysis/intervals/tables.ts';
import type {
  EvictionOption,
  EvictionVerdict,
  GreedyReason,
} from '../../../../explain/allocation/greedy/reasons.ts';
import { ASSIGNMENTS } from '../../../../mir/tables.ts';
import { physRegName, type PhysReg, type VirtReg } from '../../../../model/register.ts';
import type { Allocation } from './allocation.ts';
import type { Turn } from './turn.ts';

/** With this many in the way, one of them is almost sure to be heavier. */
const CROWD = 10;
/** What it counts as, in broken hints, for an unspillable register to go against a cascade. */
const CASCADE_PENALTY = 10;

/** Broken hints count first. */
interface Cost {
  readonly brokenHints: number;
  readonly weight: number;
}

interface EvictionPlan extends Cost {
  readonly register: PhysReg;
  readonly victims: readonly VirtReg[];
}

/** Each eviction stamps its victims with the evictor's cascade, so they cannot evict it in turn. */
export class Evictor {
  /** What was weighed on the latest turn. */
  options: EvictionOption[] = [];
  private nextCascade = 1;

  constructor(private readonly allocation: Allocation) {}

  /** Clears the register that is cheapest to clear, and returns it. */
  evictCheapest(turn: Turn, except?: PhysReg): PhysReg | undefined {
    this.options = [];
    let best: EvictionPlan | undefined;
    for (const register of turn.order) {
      const plan = register === except ? undefined : this.consider(turn, register, best, false);
      best = plan ?? best;
      if (plan && turn.hinted.includes(register)) break;
    }
    if (!best) return undefined;
    const mayDecline = turn.isSpillable || this.options.filter(isFeasible).length > 1;
    if (mayDecline && this.isSkipped(turn)) return this.evictCheapest(turn, best.register);
    return this.perform(turn, best, 'evicted-lighter');
  }

  /** Clears a hinted register although another is free, if that breaks no other hint. */
  evictForHint(turn: Turn, register: PhysReg): boolean {
    this.options = [];
    const plan = this.consider(turn, register, { brokenHints: 1, weight: 0 }, true);
    if (!plan || this.isSkipped(turn)) return false;
    this.perform(turn, plan, 'evicted-for-hint');
    return true;
  }

  private isSkipped({ reg }: Turn): boolean {
    const decision = { kind: 'evict', subjects: [reg], reason: { rule: 'evicted-lighter' } };
    return this.allocation.context.record.skips(decision);
  }

  private cascadeOf(reg: VirtReg): number | undefined {
    return this.allocation.fn.table(CASCADES).get(reg);
  }

  private consider(
    turn: Turn,
    register: PhysReg,
    limit: Cost | undefined,
    isHint: boolean,
  ): EvictionPlan | undefined {
    const { allocation } = this;
    if (turn.isRuledOut(register)) return undefined;
    const crowd = turn.isSpillable ? CROWD : Infinity;
    const victims = allocation.matrix.occupants(turn.range, register, crowd).map(({ reg }) => reg);
    if (victims.length === 0) return undefined;
    const note = (
      verdict: EvictionVerdict,
      regs: readonly VirtReg[],
      weight: number,
    ): undefined => {
      this.options.push({ register: physRegName(register), verdict, regs, weight });
    };
    if (victims.length >= crowd) return note('crowded', [], 0);
    let cost: Cost = { brokenHints: 0, weight: 0 };
    for (const victim of victims) {
      const weight = allocation.weightOf(victim);
      const hints = this.hintsBroken(turn, victim);
      cost = { brokenHints: cost.brokenHints + hints, weight: Math.max(cost.weight, weight) };
      const objection = this.objection(turn, victim, isHint && hints === 0);
      if (objection) return note(objection, [victim], weight);
    }
    if (limit && !isCheaper(cost, limit)) {
      const verdict = cost.brokenHints > limit.brokenHints ? 'breaks-hint' : 'dearer';
      return note(verdict, victims, cost.weight);
    }
    note('possible', victims, cost.weight);
    return { ...cost, register, victims };
  }

  private hintsBroken(turn: Turn, victim: VirtReg): number {
    const penalty = this.isProtected(turn, victim) ? CASCADE_PENALTY : 0;
    return penalty + (this.allocation.hints.isSatisfied(victim) ? 1 : 0);
  }

  private isProtected(turn: Turn, victim: VirtReg): boolean {
    return (this.cascadeOf(turn.reg) ?? this.nextCascade) <= (this.cascadeOf(victim) ?? 0);
  }

  private objection(
    turn: Turn,
    victim: VirtReg,
    followsHint: boolean,
  ): EvictionVerdict | undefined {
    const { allocation } = this;
    const { fn, classes } = allocation;
    const weight = allocation.weightOf(victim);
    const stage = stageOf(fn, victim);
    if (weight === Infinity) {
      const hasMoreChoice = classes.size(classes.of(victim)) > classes.size(turn.regClass);
      return !turn.isSpillable && stage !== 'done' && hasMoreChoice ? undefined : 'unspillable';
    }
    if (!turn.isSpillable) return undefined;
    if (this.isProtected(turn, victim)) return 'cascade';
    // For a hint, a heavier victim will do, as long as it can still be split.
    return turn.weight > weight || (followsHint && stage !== 'spill') ? undefined : 'heavier';
  }

  private perform(
    turn: Turn,
    plan: EvictionPlan,
    rule: 'evicted-lighter' | 'evicted-for-hint',
  ): PhysReg {
    const { allocation } = this;
    const { register, victims } = plan;
    const cascade = this.cascadeOf(turn.reg) ?? this.nextCascade++;
    const reason: GreedyReason = {
      rule,
      register: physRegName(register),
      victims,
      homes: victims.flatMap((victim) => allocation.fn.table(ASSIGNMENTS).get(victim) ?? []),
      cascade,
      standing: turn.standing(),
      options: this.options,
    };
    const subjects = [turn.reg, ...victims];
    allocation.context.record.step({ kind: 'evict', subjects, reason }, (edit) => {
      edit.set(CASCADES, turn.reg, cascade);
      for (const victim of victims) {
        edit.set(CASCADES, victim, Math.max(cascade, this.cascadeOf(victim) ?? 0));
        allocation.unassign(edit, victim);
      }
    });
    allocation.context.count('evictions', victims.length);
    return register;
  }
}

function isCheaper(a: Cost, b: Cost): boolean {
  return a.brokenHints === b.brokenHints ? a.weight < b.weight : a.brokenHints < b.brokenHints;
}

function isFeasible({ verdict }: EvictionOption): boolean {
  return verdict === 'possible' || verdict === 'dearer' || verdict === 'breaks-hint';
}
