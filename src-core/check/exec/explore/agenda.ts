/** The changes to inputs that are waiting to be tried, the most promising first. */
import type { Dice } from '../seeded.ts';
import type { Input } from '../world/chooser.ts';
import type { Changes } from './solver.ts';

export interface Lead {
  readonly input: Input;
  readonly changes?: Changes;
  readonly aim?: number;
  /** How often it has been changed to get past undefined behaviour or an endless loop. */
  readonly repairs?: number;
  /** More than the usual fuel. */
  readonly fuel?: number;
  /** It is meant to take a known path with other data, so it is used even if it covers nothing new. */
  readonly isVariant?: boolean;
  readonly isSample?: boolean;
}

/** Hints for an aim that leads to a block not yet covered, and for any other. */
const TRIES = { urgent: 14, other: 2 };
/** The tries after these may search. */
const QUICK_TRIES = 12;

export class Agenda {
  private readonly urgent: Lead[] = [];
  private readonly other: Lead[] = [];
  private readonly tries = new Map<number, number>();

  constructor(
    private readonly dice: Dice,
    private readonly covered: ReadonlySet<number>,
  ) {}

  wants(aim: number, isUrgent: boolean): boolean {
    const tries = this.tries.get(aim) ?? 0;
    return tries < (isUrgent ? TRIES.urgent : TRIES.other) && !this.covered.has(aim);
  }

  /** Whether quick guesses at an aim have failed often enough for a search to be worth its cost. */
  isStubborn(aim: number): boolean {
    return (this.tries.get(aim) ?? 0) >= QUICK_TRIES;
  }

  add(lead: Lead, isUrgent: boolean): void {
    if (lead.aim !== undefined) this.tries.set(lead.aim, (this.tries.get(lead.aim) ?? 0) + 1);
    (isUrgent ? this.urgent : this.other).push(lead);
  }

  take(): Lead | undefined {
    const { dice, urgent, other } = this;
    while (urgent.length + other.length > 0) {
      const list = other.length === 0 || (urgent.length > 0 && dice.percent(80)) ? urgent : other;
      // The newest leads go deepest.
      const index = dice.percent(50) ? list.length - 1 : dice.below(list.length);
      const [lead] = list.splice(index, 1);
      if (lead.aim === undefined || !this.covered.has(lead.aim)) return lead;
    }
    return undefined;
  }
}
