/** Searches for inputs that cover a function, as a coverage-guided fuzzer does, within a budget. */
import type { Block } from '../../../model/block.ts';
import type { InstrId } from '../../../model/instr.ts';
import type { Coverage } from '../../../session/reports/bisect.ts';
import { lowBitMask } from '../../../support/bits.ts';
import { NULL_PAGE } from '../address-space.ts';
import type { Harness } from '../harness.ts';
import { Dice, mix } from '../seeded.ts';
import { provesSomething, ranToEnd, type Behaviour } from '../world/behaviour.ts';
import type { Choice, Input } from '../world/chooser.ts';
import { initialMemory } from '../world/initial-memory.ts';
import { Agenda, type Lead } from './agenda.ts';
import { Guide, type Goals } from './guide.ts';
import type { Allowance } from './inversion.ts';

export interface ExploreOptions {
  readonly seed?: number;
  /** Choices that every input keeps: the arguments that the user gave. */
  readonly pinned?: ReadonlyMap<number, bigint>;
  /** Multiplies the budget. */
  readonly effort?: number;
  /** Inputs to try before any other. */
  readonly samples?: readonly Input[];
}

/** A run that showed something new. */
interface Trial {
  readonly input: Input;
  readonly choices: readonly Choice[];
  readonly steering: ReadonlySet<Choice>;
  /** What it needs, if that is more than usual. */
  readonly fuel: number | undefined;
}

const FIRST_SEEDS = 4;
const MOST_REPAIRS = 6;
const MOST_STUCK = 80;
/** What setting up a run costs, in fuel. */
const RUN_OVERHEAD = 40;
/** Of the inputs that cover nothing new, the first few are used and then one in so many. */
const PLAIN_INPUTS = 60;
const PLAIN_SHARE = 5;
/** How much longer a run may be when it is tried again, and the longest that any may be. */
const FUEL_STEP = 10;
const MOST_FUEL = 1_000_000;
/** For all the samples together. */
const SAMPLE_FUEL = 200_000;
/** The instructions that searches for the input of a stubborn branch may evaluate. */
const SEARCH_ALLOWANCE = 300_000;

export class Explorer implements Goals {
  /** Why runs proved nothing, with how often. */
  readonly obstacles = new Map<string, number>();
  /** Some of the runs that met something which cannot be executed. */
  readonly stuck: Behaviour[] = [];
  /** The instructions at which a run had to be given up, with the cause. */
  private readonly givenUpAt = new Map<InstrId | undefined, string>();
  /** The blocks that some run has passed on the way to its end. */
  private readonly passedBlocks = new Set<Block>();
  private readonly dice: Dice;
  private readonly covered = new Set<number>();
  /** What was reached at all, if only by a run that proves nothing. */
  private readonly reached = new Set<number>();
  private readonly coveredBlocks = new Set<Block>();
  private readonly agenda: Agenda;
  private readonly corpus: Trial[] = [];
  private readonly blockCount: number;
  private patience: number;
  private readonly fuel: number;
  private budget: number;
  /** Apart from the budget, for giving more time to runs that may only be long. */
  private reserve: number;
  /** The fuel of the latest run that was given more time. */
  private longest = 0;
  private readonly allowance: Allowance = { left: SEARCH_ALLOWANCE };
  private readonly samples: Input[];
  private sampleFuel = SAMPLE_FUEL;
  private retry: Lead | undefined;
  private hasPlannedStart = false;
  private runs = 0;
  private lastProgress = 0;
  private inputs = 0;
  private completed = 0;

  constructor(
    private readonly harness: Harness,
    private readonly options: ExploreOptions = {},
  ) {
    const { fn } = harness.subject;
    this.dice = new Dice(options.seed ?? 0);
    this.samples = [...(options.samples ?? [])];
    this.agenda = new Agenda(this.dice, this.covered);
    this.blockCount = fn.blocks().length;
    this.fuel = 2000 + 3 * fn.instrCount;
    this.budget = 100_000 + 600 * Math.min(fn.instrCount, 2000);
    this.reserve = 2 * this.budget;
    this.patience = 80 + 6 * this.blockCount;
    this.scaleEffort(options.effort ?? 1);
  }

  scaleEffort(factor: number): void {
    this.budget *= factor;
    this.reserve *= factor;
    this.patience *= factor;
    this.allowance.left *= factor;
  }

  get coverage(): Coverage {
    const { inputs, completed, blockCount: blocks } = this;
    return { inputs, completed, coveredBlocks: this.coveredBlocks.size, blocks };
  }

  /** What cannot be executed, on paths that no other input has followed to their end. */
  get deadEnds(): string[] {
    const { fn } = this.harness.subject;
    const open = [...this.givenUpAt].filter(
      ([id]) => id === undefined || !this.passedBlocks.has(fn.instr(id).block),
    );
    return [...new Set(open.map(([, cause]) => cause))];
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

  /** Once a fault is known, only a few more inputs are tried, in case there is an earlier one. */
  hurry(): void {
    this.budget = Math.min(this.budget, 2 * this.fuel);
    this.reserve = -Infinity;
  }

  get refill(): number {
    return this.reserve > 0 ? this.fuel : 0;
  }

  wants(aim: number, isUrgent: boolean): boolean {
    return this.agenda.wants(aim, isUrgent);
  }

  allowanceFor(aim: number): Allowance | undefined {
    return this.allowance.left > 0 && this.agenda.isStubborn(aim) ? this.allowance : undefined;
  }

  isCovered(block: Block): boolean {
    return this.coveredBlocks.has(block);
  }

  private nextLead(): Lead {
    const { dice, runs, corpus, options, retry } = this;
    this.retry = undefined;
    if (retry) return retry;
    const sample = this.sampleFuel > 0 && runs > 0 ? this.samples.shift() : undefined;
    if (sample) return { input: sample, fuel: this.sampleFuel, isVariant: true, isSample: true };
    const lead = runs >= FIRST_SEEDS && !dice.percent(15) ? this.agenda.take() : undefined;
    if (lead) return lead;
    if (runs >= FIRST_SEEDS && corpus.length > 0 && dice.percent(80))
      return this.variant(dice.pick(corpus));
    return { input: { seed: (options.seed ?? 0) * 0x1_0000 + runs, overrides: new Map() } };
  }

  /** Keeps the choices that led a run where it went, or most of all of them, and redraws the rest. */
  private variant({ choices, steering, input, fuel }: Trial): Lead {
    const { dice } = this;
    const share = dice.pick([0, 0, 60, 90]);
    const overrides = new Map(share === 0 ? input.overrides : []);
    for (const choice of choices) {
      const steers = choice.type.kind === 'pointer' || steering.has(choice);
      if (dice.percent(steers ? (share === 0 ? 100 : 95) : share))
        overrides.set(choice.key, choice.value);
    }
    return {
      input: {
        seed: dice.below(2 ** 30),
        overrides,
        memory: share === 0 ? input.memory : undefined,
      },
      fuel: this.affordable(fuel),
      isVariant: true,
    };
  }

  private affordable(fuel: number | undefined): number | undefined {
    return this.reserve > 0 ? fuel : undefined;
  }

  private run(lead: Lead): Behaviour | undefined {
    const { harness } = this;
    const overrides = lead.changes
      ? new Map([...lead.input.overrides, ...lead.changes])
      : lead.input.overrides;
    const { seed, memory, results } = lead.input;
    const input = { seed, overrides, memory, results, pinned: this.options.pinned };
    const allowed = (this.completed > 0 ? this.affordable(lead.fuel) : lead.fuel) ?? this.fuel;
    const world = harness.worldFor(input, allowed);
    const guide = new Guide(harness.subject.fn, world, this, mix(0, this.runs++));
    const behaviour = harness.record(world, guide);
    const { spent } = behaviour;
    this.budget -= Math.min(spent, this.fuel) + RUN_OVERHEAD;
    this.reserve -= Math.max(0, spent - this.fuel);
    if (lead.isSample) this.sampleFuel -= spent;
    const proves = provesSomething(behaviour) && harness.isRepeatable(behaviour);
    const isNew = this.absorb(guide, proves ? behaviour : undefined);
    const isLong = ranToEnd(behaviour) ? 2 * spent > this.fuel : isNew && lead.fuel !== undefined;
    const fuel = isLong ? Math.min(2 * spent, MOST_FUEL) : undefined;
    const trial = { input, fuel, choices: world.chooser.choices, steering: guide.steering };
    this.followUp(trial, guide, isNew);
    if (!ranToEnd(behaviour)) this.rescue({ ...lead, input }, guide, behaviour);
    if (!proves || !ranToEnd(behaviour)) this.noteObstacle(behaviour);
    this.noteEnding(guide, behaviour, isNew);
    const isUseful =
      isNew || lead.isVariant || this.completed < PLAIN_INPUTS || this.runs % PLAIN_SHARE === 0;
    return proves && isUseful ? behaviour : undefined;
  }

  private followUp(trial: Trial, { hints }: Guide, isNew: boolean): void {
    const { input, fuel, choices } = trial;
    if (this.runs === 1)
      this.planExtremes(input, choices.slice(0, this.harness.subject.fn.parameters.length));
    if (!this.hasPlannedStart) this.planStart(choices);
    for (const { changes, aim, isUrgent } of hints)
      this.agenda.add({ input, changes, aim, fuel }, isUrgent);
    if (!isNew) return;
    this.corpus.push(trial);
    this.agenda.add(this.variant(trial), false);
  }

  private noteObstacle({
    cause = 'its behaviour depends on undefined registers or on addresses',
  }: Behaviour): void {
    this.obstacles.set(cause, (this.obstacles.get(cause) ?? 0) + 1);
  }

  private noteEnding({ sightings }: Guide, behaviour: Behaviour, isNew: boolean): void {
    const { ending, lastInstr, cause = '' } = behaviour;
    if (ending === 'unknown') this.givenUpAt.set(lastInstr, cause);
    if (ending === 'unknown' && (isNew || this.stuck.length < MOST_STUCK))
      this.stuck.push(behaviour);
    if (ranToEnd(behaviour))
      for (const { block } of sightings) if (block) this.passedBlocks.add(block);
  }

  /** A report's program goes wrong with the values that its variables start with, which may be hard to guess. */
  private planStart(choices: readonly Choice[]): void {
    const { program, fn } = this.harness.subject;
    if (!program.foreign) return;
    const memory = initialMemory(program, fn);
    if (!choices.some(({ address }) => address && memory.get(address) !== undefined)) return;
    this.hasPlannedStart = true;
    const input = { seed: 0, overrides: new Map<number, bigint>(), memory };
    this.agenda.add({ input, isVariant: true }, true);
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
  private rescue({ input, repairs = 0, fuel }: Lead, guide: Guide, behaviour: Behaviour): void {
    const { ending, spent } = behaviour;
    const isWorthIt = guide.sightings.some(({ block }) => block && !this.coveredBlocks.has(block));
    if (!isWorthIt && this.completed > 0) return;
    const isLong = ending === 'out-of-fuel';
    const mayGoOn = this.reserve > (this.completed === 0 ? -MOST_FUEL : 0);
    const changes = repairs < MOST_REPAIRS ? this.tameValue(guide, behaviour) : undefined;
    if (changes)
      this.agenda.add(
        { input, changes, repairs: repairs + 1, fuel: !isLong && mayGoOn ? fuel : undefined },
        true,
      );
    // A loop that depends on no choice will end by itself, if it ever does.
    if (!isLong || !mayGoOn || (guide.isSteered && repairs < 2)) return;
    if (this.completed === 0 && spent < this.longest) return;
    this.longest = Math.min(FUEL_STEP * spent, this.completed === 0 ? MOST_FUEL : this.reserve);
    if (this.longest > spent) this.retry = { input, repairs, fuel: this.longest };
  }

  private tameValue(guide: Guide, { cause = '' }: Behaviour): Lead['changes'] {
    const { dice } = this;
    const suspect = guide.suspect(dice);
    if (!suspect) return undefined;
    const { key, type, value } = suspect;
    // Some ABIs pass a pointer as an integer.
    const mayBeAddress =
      type === this.harness.program.layout.indexType &&
      value < NULL_PAGE &&
      cause.includes(' at 0x');
    if (type.kind !== 'pointer' && !(mayBeAddress && dice.percent(50)))
      return new Map([[key, BigInt(dice.below(4))]]);
    const fresh = this.harness.program.space.heapPointer(dice.below(2 ** 30));
    return new Map([[key, value >= NULL_PAGE && dice.percent(50) ? 0n : fresh]]);
  }
}
