/**
 * Watches a run of step 0, notes what it covers, and suggests changes to its input that may cover
 * more: at a comparison, the change to a choice that would make the two sides equal, or just apart.
 */
import { IR } from '../../ir/opcodes.ts';
import type { Block } from '../../model/block.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import type { Operand } from '../../model/operand.ts';
import type { Observer, Reader } from '../executor.ts';
import { findFormat } from '../floats.ts';
import { mix, type Dice } from '../seeded.ts';
import { bitsOf } from '../values.ts';
import type { Choice } from '../world/chooser.ts';
import type { ReferenceWorld } from '../world/reference.ts';
import { Sources } from './sources.ts';

/** What the search is still after. A feature is an edge, or an aspect of an instruction. */
export interface Goals {
  wants(feature: number, isUrgent: boolean): boolean;
  /** Whether a successor of the block is not covered yet. */
  isFrontier(block: Block): boolean;
}

/** A change to one choice, and the feature that it aims at. */
export interface Hint {
  readonly key: number;
  readonly value: bigint;
  readonly aim: number;
  readonly isUrgent: boolean;
}

/** Something that a run showed, and how many events there had been by then. */
export interface Sighting {
  readonly feature: number;
  readonly block?: Block;
  readonly events: number;
}

interface Reach {
  readonly instr: Instr;
  readonly address: bigint;
  readonly source: Choice | undefined;
}

/** How the two sides of a comparison stand. A switch has an aspect for each case instead. */
const Aspect = { Equal: 0, Above: 1, Below: 2, JustBelow: 3, JustAbove: 4, OtherSign: 5 } as const;
const ASPECTS = 4096;
const RECENT = 3;
/** In a loop, a comparison is looked at this often and no more. */
const MOST_LOOKS = 6;

export class Guide implements Observer {
  readonly sightings: Sighting[] = [];
  readonly hints: Hint[] = [];
  /** The choices that the latest branches depended on, the latest last. */
  private readonly suspects: Choice[] = [];
  private readonly seen = new Set<number>();
  private readonly aimedAt = new Set<number>();
  private readonly looks = new Map<Instr, number>();
  private readonly reaches: Reach[] = [];
  private readonly sources: Sources;
  private from: Block | undefined;
  private lastSteered = -Infinity;

  constructor(
    private readonly fn: Func,
    private readonly world: ReferenceWorld,
    private readonly goals: Goals,
    private readonly seed: number,
  ) {
    this.sources = new Sources(fn, world.chooser.choices, seed);
  }

  /** Whether a branch near the end of the run depended on a choice. */
  get isSteered(): boolean {
    return this.lastSteered > 0.9 * this.world.spent;
  }

  entered(block: Block, from: Block | undefined): void {
    this.from = from;
    this.sight(-1 - (block.id * this.fn.allBlocks.length + (from ?? block).id), block);
    if (!from) this.sources.begin();
  }

  executed(instr: Instr, valueOf: Reader): void {
    const { opcode, operands } = instr;
    if (opcode.dialect !== 'ir') return;
    if (opcode === IR.icmp || opcode === IR.fcmp) this.compare(instr, valueOf);
    else if (opcode === IR.load || opcode === IR.store) this.collide(instr, valueOf);
    else if (opcode === IR.switch) this.branchByValue(instr, valueOf);
    else if (opcode === IR.br && operands.length > 1) this.branch(instr, valueOf);
    this.sources.follow(instr, valueOf, this.from);
  }

  /** A choice that may be why the run ended badly. */
  suspect(dice: Dice): Choice | undefined {
    const inputs = this.world.instr?.operands.filter(({ isDef }) => !isDef) ?? [];
    const direct = inputs.flatMap((operand) => this.sources.of(operand) ?? []);
    const lists = [direct, this.suspects, this.world.chooser.choices];
    const list = lists.find((one, index) => one.length > 0 && (index === 2 || dice.percent(75)));
    return list && dice.pick(list);
  }

  /** Aims at making a store meet a nearby access through another pointer. */
  private collide(instr: Instr, valueOf: Reader): void {
    const address = valueOf(instr.operands[1]);
    if (typeof address !== 'bigint') return;
    const reach = { instr, address, source: this.sources.of(instr.operands[1]) };
    for (const other of this.reaches) {
      const writes = other.instr.opcode === IR.store || instr.opcode === IR.store;
      if (!writes || other.source === reach.source || other.instr.block !== instr.block) continue;
      const aim = feature(instr, other.instr.id);
      if (other.address === address) this.sight(aim);
      const [moved, fixed] = this.seed % 2 === 0 ? [reach, other] : [other, reach];
      if (moved.source?.type.kind !== 'pointer' || !this.wants(aim, false)) continue;
      const value = moved.source.value + fixed.address - moved.address;
      this.hints.push({ key: moved.source.key, value, aim, isUrgent: false });
    }
    if (this.reaches.push(reach) > RECENT) this.reaches.shift();
  }

  private compare(instr: Instr, valueOf: Reader): void {
    const looks = this.looks.get(instr) ?? 0;
    if (looks >= MOST_LOOKS) return;
    this.looks.set(instr, looks + 1);
    const [, left, right] = instr.operands;
    const [a, b] = [bitsOf(valueOf(left)), bitsOf(valueOf(right))];
    if (a === undefined || b === undefined) return;
    const bits = this.world.program.layout.bitsOf(this.fn.typeOf(left));
    const [gap, sameSign] = [BigInt.asIntN(bits, a - b), BigInt.asIntN(bits, a ^ b) >= 0n];
    this.sight(feature(instr, gap === 0n ? Aspect.Equal : gap < 0n ? Aspect.Below : Aspect.Above));
    if (gap === -1n || gap === 1n)
      this.sight(feature(instr, gap < 0n ? Aspect.JustBelow : Aspect.JustAbove));
    if (!sameSign) this.sight(feature(instr, Aspect.OtherSign));
    if (this.sources.of(left) || this.sources.of(right)) this.aimComparison(instr, a, b);
  }

  private aimComparison(instr: Instr, a: bigint, b: bigint): void {
    const [, left, right] = instr.operands;
    const type = this.fn.typeOf(left);
    const isPointer = type.kind === 'pointer';
    const far = isPointer ? 256n : (findFormat(type)?.quietBit ?? BigInt(1 + (this.seed % 7)));
    const isOrdered = !/^(eq|ne)$/.test(instr.detail.predicate ?? '');
    const gaps = isOrdered ? [0n, far, -far, -1n, 1n, -1n - b] : [0n, far];
    const isFrontier = this.goals.isFrontier(instr.block);
    gaps.forEach((gap, aspect) => {
      const [aim, isUrgent] = [feature(instr, aspect), isFrontier && aspect <= Aspect.Below];
      if ((isPointer && aspect === Aspect.OtherSign) || !this.wants(aim, isUrgent)) return;
      const isNull = isPointer && b === 0n && gap !== 0n;
      const wanted = isNull ? this.world.program.space.heapPointer(mix(this.seed, aim)) : b + gap;
      const movesLeft =
        !this.sources.of(right) || (this.sources.of(left) && mix(this.seed, aim) % 2 === 0);
      if (movesLeft) this.steer(left, a, wanted, aim, isUrgent);
      else this.steer(right, b, a - gap, aim, isUrgent);
    });
  }

  private branchByValue(instr: Instr, valueOf: Reader): void {
    const { operands } = instr;
    const value = bitsOf(valueOf(operands[0]));
    this.noteSteering(operands[0]);
    for (let index = 2; value !== undefined && index < operands.length; index += 2) {
      const [label, aim] = [valueOf(operands[index]) as bigint, feature(instr, index / 2)];
      if (label === value) this.sight(aim);
      else if (this.wants(aim, true)) this.steer(operands[0], value, label, aim, true);
    }
  }

  /** The way not taken may need several comparisons to go one way at once. */
  private branch(instr: Instr, valueOf: Reader): void {
    const [condition] = instr.operands;
    const taken = Number(valueOf(condition) === 1n);
    this.noteSteering(condition);
    this.sight(feature(instr, taken));
    const aim = feature(instr, 1 - taken);
    if (this.sources.of(condition) && this.wants(aim, true)) this.flip(condition, valueOf, aim);
  }

  /** Works back through the logic behind a condition, to one comparison that stands in the way. */
  private flip(condition: Operand, valueOf: Reader, aim: number, depth = 0): void {
    const producer = this.fn.definition(condition.virtReg);
    const [, left, right] = producer?.operands ?? [];
    if (producer?.opcode === IR.icmp) {
      const [a, b] = [bitsOf(valueOf(left)) ?? 0n, bitsOf(valueOf(right)) ?? 0n];
      const predicate = producer.detail.predicate ?? '';
      const wantsTrue = valueOf(condition) !== 1n;
      const step = BigInt(1 + (this.seed % 2));
      const gap = /eq|ne/.test(predicate)
        ? a === b
          ? step
          : 0n
        : predicate.includes('g') === wantsTrue
          ? step
          : -step;
      const wanted = b + gap < 0n && predicate.startsWith('u') ? 0n : b + gap;
      if (this.sources.of(left) && (!this.sources.of(right) || this.seed & 4))
        return this.steer(left, a, wanted, aim, true);
      return this.steer(right, b, a - gap, aim, true);
    }
    const isLogic = producer && producer.opcode !== IR.phi && depth < 4;
    const terms = (isLogic ? producer.inputs : []).filter(
      (term) =>
        this.sources.of(term) &&
        this.fn.typeOf(term).text === 'i1' &&
        valueOf(term) === valueOf(condition),
    );
    if (terms.length > 0)
      return this.flip(terms[this.seed % terms.length], valueOf, aim, depth + 1);
    const source = this.sources.of(condition);
    if (source?.type.kind !== 'int') return;
    const value = source.value ^ (1n << BigInt(this.seed % 2 === 0 ? 0 : (this.seed >>> 1) % 8));
    this.hints.push({ key: source.key, value, aim, isUrgent: true });
  }

  /** Proposes what would turn an operand from one value to another. */
  private steer(operand: Operand, from: bigint, to: bigint, aim: number, isUrgent: boolean): void {
    const source = this.sources.of(operand);
    if (!source) return;
    const producer = this.fn.definition(operand.virtReg);
    const value = solve(producer, source.value, from, to, mix(this.seed, aim) >>> 1);
    this.hints.push({ key: source.key, value, aim, isUrgent });
  }

  /** True at most once a run for each feature. */
  private wants(aim: number, isUrgent: boolean): boolean {
    if (!this.goals.wants(aim, isUrgent) || this.seen.has(aim) || this.aimedAt.has(aim))
      return false;
    this.aimedAt.add(aim);
    return true;
  }

  private noteSteering(operand: Operand): void {
    const source = this.sources.of(operand);
    if (!source) return;
    this.lastSteered = this.world.spent;
    if (this.suspects.push(source) > RECENT) this.suspects.shift();
  }

  private sight(found: number, block?: Block): void {
    if (this.seen.has(found)) return;
    this.seen.add(found);
    this.sightings.push({ feature: found, block, events: this.world.eventCount });
  }
}

function feature({ id }: Instr, aspect: number): number {
  return id * ASPECTS + (aspect % ASPECTS);
}

/** A guess at the choice that makes `producer` give `to`, where `choice` made it give `from`. */
function solve(
  producer: Instr | undefined,
  choice: bigint,
  from: bigint,
  to: bigint,
  luck: number,
): bigint {
  const constant = producer?.operands.at(2)?.constant;
  const by = constant?.kind === 'int' ? constant.value : undefined;
  if (by !== undefined && producer?.opcode === IR.and) {
    return (choice & ~by) | (to !== 0n && (to & by) === 0n ? by : to & by);
  }
  if (by !== undefined && (producer?.opcode === IR.lshr || producer?.opcode === IR.ashr)) {
    return choice + ((to - from) << by);
  }
  // The choice may be a high byte of the value, or be subtracted from it.
  const guesses = [to - from, to - from, to - from, from - to, (to - from) >> 8n, -choice];
  return choice + guesses[choice === from ? 0 : luck % guesses.length];
}
