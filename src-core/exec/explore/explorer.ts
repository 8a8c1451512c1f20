/** Searches for inputs that cover a function, as a coverage-guided fuzzer does, within a budget. */
import type { Coverage } from '../../bisect/result.ts';
import type { Block } from '../../model/block.ts';
import { lowBitMask } from '../../support/bits.ts';
import type { Harness } from '../harness.ts';
import { Dice, mix } from '../seeded.ts';
import { provesSomething, ranToEnd, type Behaviour } from '../world/behaviour.ts';
import type { Choice, Input } from '../world/chooser.ts';
import { Agenda, type Lead } from './agenda.ts';
import { Guide, type Goals } from './guide.ts';

export interface ExploreOptions {
  readonly seed?: number;
  /** Choices that every input keeps: the arguments that the user gave. */
  readonly pinned?: ReadonlyMap<number, bigint>;
  /** Multiplies the budget. */
  readonly effort?: number;
}

const FIRST_SEEDS = 4;
const MOST_REPAIRS = 6;
/** What setting up a run costs, in fuel. */
const RUN_OVERHEAD = 40;
/** Of the inputs that cover nothing new, the first few are used and then one in so many. */
const PLAIN_INPUTS = 60;
const PLAIN_SHARE = 5;
/** How much longer a run may be when it is tried again, and the longest that any may be. */
const STAMINA_STEP = 8;
const MOST_FUEL = 400_000;

export class Explorer implements Goals {
  /** Why runs proved nothing, with how often. */
  readonly obstacles = new Map<string, number>();
  private readonly dice: Dice;
  private readonly covered = new Set<number>();
  /** What was reached at all, if only by a run that proves nothing. */
  private readonly reached = new Set<number>();
  private readonly coveredBlocks = new Set<Block>();
  private readonly agenda: Agenda;
  /** The choices of each run that showed something new. */
  private readonly corpus: (readonly Choice[])[] = [];
  private readonly blockCount: number;
  private readonly patience: number;
  private readonly fuel: number;
  private budget: number;
  /** Apart from the budget, for giving more time to runs that may only be long. */
  private reserve: number;
  private runs = 0;
  private lastProgress = 0;
  private inputs = 0;
  private completed = 0;

  constructor(
    private readonly harness: Harness,
    private readonly options: ExploreOptions = {},
  ) {
    const { fn } = harness.subject;
    const effort = options.effort ?? 1;
    this.dice = new Dice(options.seed ?? 0);
    this.agenda = new Agenda(this.dice, this.covered);
    this.blockCount = fn.blocks().length;
    this.fuel = 1000 + 3 * fn.instrCount;
    this.budget = effort * (20_000 + 200 * Math.min(fn.instrCount, 4000));
    this.reserve = this.budget;
    this.patience = effort * (80 + 2 * this.blockCount);
  }

  get coverage(): Coverage {
    const { inputs, completed, blockCount: blocks } = this;
    return { inputs, completed, coveredBlocks: this.coveredBlocks.size, blocks };
  }

  /** The next behaviour that proves something, or undefined once the search is over. */
  next(): Behaviour | undefined {
    while (this.budget > 0 && this.runs - this.lastProgress < this.patience) {
      const behaviour = this.run(this.nextLead());
      if (!behaviour) continue;
      this.inputs++;
      if (ranToEnd(behaviour)) this.completed++;
      return behaviour;
    }
    return undefined;
  }

  wants(aim: number, isUrgent: boolean): boolean {
    return this.agenda.wants(aim, isUrgent);
  }

  isCovered(block: Block): boolean {
    return this.coveredBlocks.has(block);
  }

  private nextLead(): Lead {
    const { dice, runs, corpus, options } = this;
    const lead = runs >= FIRST_SEEDS && !dice.percent(10) ? this.agenda.take() : undefined;
    if (lead) return lead;
    if (runs >= FIRST_SEEDS && corpus.length > 0 && dice.percent(75)) {
      return { input: this.mutated(dice.pick(corpus)) };
    }
    return { input: { seed: (options.seed ?? 0) * 0x1_0000 + runs, overrides: new Map() } };
  }

  /** Keeps some or most of a run's choices, and lets another seed make the rest. */
  private mutated(choices: readonly Choice[]): Input {
    const dropped = this.dice.pick([5, 15, 40]) + 100 / (choices.length + 1);
    const overrides = new Map<number, bigint>();
    for (const { key, value } of choices)
      if (!this.dice.percent(dropped)) overrides.set(key, value);
    return { seed: this.dice.below(2 ** 30), overrides };
  }

  private run(lead: Lead): Behaviour | undefined {
    const { harness } = this;
    const { changes, stamina = 1 } = lead;
    const overrides = changes
      ? new Map([...lead.input.overrides, ...changes])
      : lead.input.overrides;
    const input = { seed: lead.input.seed, overrides, pinned: this.options.pinned };
    const world = harness.worldFor(input, this.fuel * stamina);
    const guide = new Guide(harness.subject.fn, world, this, mix(0, this.runs++));
    const behaviour = harness.record(world, guide);
    const cost = Math.min(behaviour.spent, this.fuel * stamina) + RUN_OVERHEAD;
    if (stamina > 1) this.reserve -= cost;
    else this.budget -= cost;
    const proves = provesSomething(behaviour) && harness.isRepeatable(behaviour);
    const isNew = this.absorb(guide, proves ? behaviour : undefined);
    if (isNew) this.corpus.push(world.chooser.choices);
    if (this.runs === 1)
      this.planExtremes(input, world.chooser.choices.slice(0, behaviour.arguments.length));
    const needed =
      ranToEnd(behaviour) && behaviour.spent > this.fuel && this.reserve > 0 ? stamina : 1;
    for (const hint of guide.hints)
      this.agenda.add({ ...hint, input, stamina: needed }, hint.isUrgent);
    if (!ranToEnd(behaviour)) this.rescue({ ...lead, input }, guide, behaviour);
    if (proves)
      return isNew || this.completed < PLAIN_INPUTS || this.runs % PLAIN_SHARE === 0
        ? behaviour
        : undefined;
    const cause = behaviour.cause ?? 'its behaviour depends on undefined registers or on addresses';
    this.obstacles.set(cause, (this.obstacles.get(cause) ?? 0) + 1);
    return undefined;
  }

  /** Each integer argument is tried at the ends of its range. */
  private planExtremes(input: Input, choices: readonly Choice[]): void {
    for (const { key, type } of choices) {
      const extremes =
        type.kind === 'int' ? [-1n, lowBitMask(type.bits - 1), ~lowBitMask(type.bits - 1)] : [];
      for (const value of extremes)
        this.agenda.add({ input, changes: new Map([[key, value]]), repairs: MOST_REPAIRS }, false);
    }
  }

  /** Gives whether the run showed anything new. */
  private absorb({ sightings }: Guide, behaviour: Behaviour | undefined): boolean {
    const before = this.covered.size + this.reached.size;
    for (const { feature, block, events } of sightings) {
      this.reached.add(feature);
      if (!behaviour || (behaviour.ending !== 'returned' && events >= behaviour.binding)) continue;
      this.covered.add(feature);
      if (block) this.coveredBlocks.add(block);
    }
    const isNew = this.covered.size + this.reached.size > before;
    if (isNew) this.lastProgress = this.runs;
    return isNew;
  }

  /** A run that reached something new and then went wrong may go right with one tame value, or more time. */
  private rescue(
    { input, repairs = 0, stamina = 1 }: Lead,
    guide: Guide,
    { ending }: Behaviour,
  ): void {
    const isWorthIt = guide.sightings.some(({ block }) => block && !this.coveredBlocks.has(block));
    if (!isWorthIt && this.completed > 0) return;
    const changes = repairs < MOST_REPAIRS ? this.tameValue(guide) : undefined;
    const longer = stamina * STAMINA_STEP;
    const mayGoOn = this.reserve > 0 || (this.completed === 0 && this.reserve > -MOST_FUEL);
    if (changes)
      this.agenda.add(
        {
          input,
          changes,
          repairs: repairs + 1,
          stamina: ending !== 'out-of-fuel' && mayGoOn ? stamina : 1,
        },
        true,
      );
    if (ending !== 'out-of-fuel' || !mayGoOn || this.fuel * longer > MOST_FUEL) return;
    // A loop that depends on no choice will end by itself, if it ever does.
    if (!guide.isSteered || repairs > 2) this.agenda.add({ input, repairs, stamina: longer }, true);
  }

  private tameValue(guide: Guide): Lead['changes'] {
    const { dice } = this;
    const suspect = guide.suspect(dice);
    if (!suspect) return undefined;
    const { key, type, value } = suspect;
    if (type.kind !== 'pointer') return new Map([[key, BigInt(dice.below(4))]]);
    const fresh = this.harness.program.space.heapPointer(dice.below(2 ** 30));
    return new Map([[key, value !== 0n && dice.percent(50) ? 0n : fresh]]);
  }
}
