/** Searches for inputs that cover a function, as a coverage-guided fuzzer does, within a budget. */
import type { Coverage } from '../../bisect/result.ts';
import { required } from '../../support/errors.ts';
import type { Harness } from '../harness.ts';
import { Dice, mix } from '../seeded.ts';
import { provesSomething, ranToEnd, type Behaviour } from '../world/behaviour.ts';
import type { Choice, Input } from '../world/chooser.ts';
import type { ReferenceWorld } from '../world/reference.ts';
import { Guide, type Hint } from './guide.ts';

export interface ExploreOptions {
  readonly seed?: number;
  /** Choices that every input keeps: the arguments that the user gave. */
  readonly pinned?: ReadonlyMap<number, bigint>;
  /** Multiplies the budget. */
  readonly effort?: number;
}

/** An input that was run, and the choices that it made. */
interface Trial {
  readonly input: Input;
  readonly choices: readonly Choice[];
}

interface Lead {
  readonly input: Input;
  readonly aim?: number;
  /** How often it has been changed to get past undefined behaviour or an endless loop. */
  readonly repairs: number;
}

const FIRST_SEEDS = 8;
const TRIES_PER_AIM = 4;
const MOST_REPAIRS = 6;
/** What setting up a run costs, in fuel. */
const RUN_OVERHEAD = 40;

export class Explorer {
  /** Why runs proved nothing, with how often. */
  readonly obstacles = new Map<string, number>();
  private readonly dice: Dice;
  private readonly covered = new Set<number>();
  /** What was reached at all, if only by a run that proves nothing. */
  private readonly reached = new Set<number>();
  private readonly coveredBlocks = new Set<number>();
  private readonly tries = new Map<number, number>();
  private readonly leads: Lead[] = [];
  private readonly corpus: Trial[] = [];
  private readonly blockCount: number;
  private readonly fuel: number;
  private readonly patience: number;
  private budget: number;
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
    this.blockCount = fn.blocks().length;
    this.fuel = 1500 + 3 * fn.instrCount;
    this.budget = effort * (20_000 + 200 * Math.min(fn.instrCount, 4000));
    this.patience = effort * (40 + 2 * this.blockCount);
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

  private isWanted(aim: number): boolean {
    return !this.covered.has(aim) && (this.tries.get(aim) ?? 0) < TRIES_PER_AIM;
  }

  private nextLead(): Lead {
    const { dice, leads } = this;
    while (this.runs >= FIRST_SEEDS && leads.length > 0 && !dice.percent(10)) {
      // The newest leads go deepest.
      const index = dice.percent(50) ? leads.length - 1 : dice.below(leads.length);
      const [lead] = leads.splice(index, 1);
      if (lead.aim === undefined) return lead;
      if (!this.isWanted(lead.aim)) continue;
      this.tries.set(lead.aim, (this.tries.get(lead.aim) ?? 0) + 1);
      return lead;
    }
    if (this.runs < FIRST_SEEDS || this.corpus.length === 0 || dice.percent(25)) {
      const seed = (this.options.seed ?? 0) * 0x1_0000 + this.runs;
      return { input: { seed, overrides: this.options.pinned ?? new Map() }, repairs: 0 };
    }
    return { input: this.mutated(dice.pick(this.corpus)), repairs: 0 };
  }

  /** Keeps some or most of a trial's choices, and lets another seed make the rest. */
  private mutated({ choices }: Trial): Input {
    const share = this.dice.pick([5, 15, 40]);
    const kept = choices.filter(() => !this.dice.percent(share + 100 / (choices.length + 1)));
    const overrides = new Map(kept.map(({ key, value }) => [key, value]));
    for (const [key, value] of this.options.pinned ?? []) overrides.set(key, value);
    return { seed: this.dice.below(2 ** 30), overrides };
  }

  private changed(input: Input, { key, value }: Omit<Hint, 'aim'>): Input {
    if (this.options.pinned?.has(key)) return input;
    return { seed: input.seed, overrides: new Map(input.overrides).set(key, value) };
  }

  private run(lead: Lead): Behaviour | undefined {
    const { harness } = this;
    const { fn } = harness.subject;
    let watched: { guide: Guide; world: ReferenceWorld } | undefined;
    const behaviour = harness.record(lead.input, this.fuel, (world) => {
      const guide = new Guide(fn, world, (aim) => this.isWanted(aim), mix(0, this.runs));
      watched = { guide, world };
      return guide;
    });
    const { guide, world } = required(watched, 'guide of a run');
    this.runs++;
    this.budget -= Math.min(behaviour.spent, this.fuel) + RUN_OVERHEAD;
    const proves = provesSomething(behaviour) && harness.isRepeatable(behaviour);
    const isNew = this.absorb(guide, proves ? behaviour : undefined);
    if (isNew) this.corpus.push({ input: lead.input, choices: world.chooser.choices });
    if (isNew || this.leads.length === 0) {
      for (const hint of guide.hints)
        this.leads.push({ input: this.changed(lead.input, hint), aim: hint.aim, repairs: 0 });
    }
    if (!ranToEnd(behaviour)) {
      guide.blame(world.instr);
      this.repair(lead, guide, world.chooser.choices);
    }
    if (proves) return behaviour;
    const cause = behaviour.cause ?? 'its behaviour depends on undefined registers or on addresses';
    this.obstacles.set(cause, (this.obstacles.get(cause) ?? 0) + 1);
    return undefined;
  }

  /** Gives whether the run showed anything new. */
  private absorb({ sightings }: Guide, behaviour: Behaviour | undefined): boolean {
    const before = this.covered.size + this.reached.size;
    for (const { feature, block, events } of sightings) {
      this.reached.add(feature);
      if (!behaviour || (behaviour.ending !== 'returned' && events >= behaviour.binding)) continue;
      this.covered.add(feature);
      if (block) this.coveredBlocks.add(block.id);
    }
    const isNew = this.covered.size + this.reached.size > before;
    if (isNew) this.lastProgress = this.runs;
    return isNew;
  }

  /** A run that reached something new and then went wrong may go right with one tame value. */
  private repair({ input, repairs }: Lead, guide: Guide, choices: readonly Choice[]): void {
    const isWorthIt = guide.sightings.some(
      ({ feature, block }) => block && !this.covered.has(feature),
    );
    if (repairs >= MOST_REPAIRS || !isWorthIt || choices.length === 0) return;
    const { dice } = this;
    const latest = guide.suspects.at(-1);
    const suspect =
      latest && dice.percent(60)
        ? latest
        : dice.pick(latest && dice.percent(50) ? guide.suspects : choices);
    const { space } = this.harness.program;
    const pointer =
      suspect.value !== 0n && dice.percent(50) ? 0n : space.heapPointer(dice.below(2 ** 30));
    const value = suspect.type.kind === 'pointer' ? pointer : BigInt(dice.below(4));
    this.leads.push({
      input: this.changed(input, { key: suspect.key, value }),
      repairs: repairs + 1,
    });
  }
}
