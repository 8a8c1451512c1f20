/**
 * Watches runs of step 0, notes what each covers, and suggests changes to its input that may cover
 * more. It follows which choice each value came from, and at a comparison proposes the change to
 * that choice that would make the two sides equal, or just apart.
 */
import { incomingIndex } from '../../ir/instructions.ts';
import { IR } from '../../ir/opcodes.ts';
import type { Block } from '../../model/block.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import type { Operand } from '../../model/operand.ts';
import type { Observer } from '../executor.ts';
import { findFormat } from '../floats.ts';
import { mix } from '../seeded.ts';
import { bitsOf, type Value } from '../values.ts';
import type { Choice } from '../world/chooser.ts';
import type { ReferenceWorld } from '../world/reference.ts';

/** Things that a run can show of an instruction. A switch has one more for each of its cases. */
const Aspect = {
  Equal: 0,
  JustBelow: 1,
  JustAbove: 2,
  Below: 3,
  Above: 4,
  Negative: 5,
  Alias: 6,
  Case: 7,
} as const;

/** A change to one choice, and the feature that it aims at. */
export interface Hint {
  readonly key: number;
  readonly value: bigint;
  readonly aim: number;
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
  readonly source: number;
}

const NO_SOURCE = -1;
const RECENT_REACHES = 3;
const ASPECTS = 4096;

type Reader = (operand: Operand) => Value;

export class Guide implements Observer {
  readonly sightings: Sighting[] = [];
  readonly hints: Hint[] = [];
  /** The choices that the latest branches and accesses depended on, the latest last. */
  readonly suspects: Choice[] = [];
  private readonly seen = new Set<number>();
  private readonly aimedAt = new Set<number>();
  /** The index of a choice, by register and by address. */
  private readonly sources: number[] = [];
  private readonly memorySources = new Map<number, number>();
  private readonly reaches: Reach[] = [];
  private from: Block | undefined;
  private choicesSeen = 0;

  /** `isWanted` says whether a feature is still worth a hint. */
  constructor(
    private readonly fn: Func,
    private readonly world: ReferenceWorld,
    private readonly isWanted: (feature: number) => boolean,
    private readonly seed: number,
  ) {}

  entered(block: Block, from: Block | undefined): void {
    if (!from) this.traceParameters();
    this.from = from;
    this.sight(-1 - (block.id * 2 ** 24 + (from ? from.id + 1 : 0)), block);
  }

  executed(instr: Instr, valueOf: Reader): void {
    const { opcode, operands } = instr;
    if (opcode.dialect !== 'ir') return;
    const { length } = this.world.chooser.choices;
    const fresh = length > this.choicesSeen ? length - 1 : NO_SOURCE;
    this.choicesSeen = length;
    if (opcode === IR.store)
      return this.access(instr, operands[1], valueOf, this.sourceOf(operands[0]));
    if (opcode === IR.icmp || opcode === IR.fcmp) this.compare(instr, valueOf);
    else if (opcode === IR.switch) this.branchByValue(instr, valueOf);
    else if (opcode === IR.br && operands.length > 1) this.branch(instr, valueOf);
    if (!operands[0]?.isDef) return;
    if (opcode === IR.load) this.access(instr, operands[1], valueOf, fresh);
    else
      this.sources[operands[0].value] =
        fresh === NO_SOURCE ? this.inherited(instr, valueOf) : fresh;
  }

  /** The choices behind the instruction at which the run ended badly. */
  blame(instr: Instr | undefined): void {
    for (const operand of instr?.operands ?? []) if (!operand.isDef) this.suspect(operand);
  }

  private traceParameters(): void {
    const { choices } = this.world.chooser;
    if (choices.length === this.fn.parameters.length) {
      this.fn.parameters.forEach((reg, index) => (this.sources[reg] = index));
    }
    this.choicesSeen = choices.length;
  }

  private sourceOf(operand: Operand): number {
    return operand.isVirtual ? (this.sources[operand.value] ?? NO_SOURCE) : NO_SOURCE;
  }

  /** Where several choices meet, which one is followed differs from run to run. */
  private inherited(instr: Instr, valueOf: Reader): number {
    const { opcode, operands, id } = instr;
    if (opcode === IR.phi && this.from)
      return this.sourceOf(operands[incomingIndex(instr, this.from)]);
    let source = NO_SOURCE;
    if (opcode === IR.select) source = this.sourceOf(operands[valueOf(operands[1]) ? 2 : 3]);
    const keepsFirst =
      opcode === IR.select || opcode === IR.getelementptr || mix(this.seed, id) % 2 === 0;
    for (let index = 1; index < operands.length; index++) {
      const next = this.sourceOf(operands[index]);
      if (next !== NO_SOURCE && (source === NO_SOURCE || !keepsFirst)) source = next;
    }
    return source;
  }

  private access(instr: Instr, pointer: Operand, valueOf: Reader, source: number): void {
    const value = valueOf(pointer);
    const address =
      typeof value === 'object' && 'address' in value ? value.address : (value as bigint);
    const loads = instr.opcode === IR.load;
    if (loads && source === NO_SOURCE)
      source = this.memorySources.get(Number(address)) ?? NO_SOURCE;
    this.memorySources.set(Number(address), source);
    if (loads) this.sources[instr.operands[0].value] = source;
    if (typeof value === 'bigint') this.collide({ instr, address, source: this.sourceOf(pointer) });
  }

  /** Aims at making a store meet a nearby access through another pointer. */
  private collide(reach: Reach): void {
    for (const other of this.reaches) {
      const writes = other.instr.opcode === IR.store || reach.instr.opcode === IR.store;
      if (!writes || other.source === reach.source || other.instr.block !== reach.instr.block)
        continue;
      const aim = feature(reach.instr, Aspect.Alias + ASPECTS / 2 + (other.instr.id % 1024));
      if (other.address === reach.address) this.sight(aim);
      else if (reach.source > other.source)
        this.shift(reach.source, other.address - reach.address, aim);
      else this.shift(other.source, reach.address - other.address, aim);
    }
    if (this.reaches.push(reach) > RECENT_REACHES) this.reaches.shift();
  }

  private compare(instr: Instr, valueOf: Reader): void {
    const [, left, right] = instr.operands;
    const [a, b] = [bitsOf(valueOf(left)), bitsOf(valueOf(right))];
    if (a === undefined || b === undefined) return;
    const type = this.fn.typeOf(left);
    const bits = this.world.program.layout.bitsOf(type);
    const gap = BigInt.asIntN(bits, a - b);
    const near = [0n, -1n, 1n].indexOf(gap);
    if (near >= 0) this.sight(feature(instr, near));
    if (gap !== 0n) this.sight(feature(instr, gap < 0n ? Aspect.Below : Aspect.Above));
    if (BigInt.asIntN(bits, a ^ b) < 0n) this.sight(feature(instr, Aspect.Negative));
    const far =
      findFormat(type)?.quietBit ?? (type.kind === 'pointer' ? 64n : BigInt(2 + (this.seed % 7)));
    const gaps = [0n, -1n, 1n, -far, far, -1n - b];
    const isOrdered = !/^(eq|ne)$/.test(instr.detail.predicate ?? '');
    gaps.forEach((wanted, aspect) => {
      const matters = aspect === Aspect.Equal || aspect === Aspect.Above || isOrdered;
      if (!matters || (type.kind === 'pointer' && aspect === Aspect.Negative)) return;
      const aim = feature(instr, aspect);
      if (!this.wants(aim)) return;
      const fresh = type.kind === 'pointer' && b === 0n && aspect === Aspect.Above;
      this.steer(
        left,
        a,
        fresh ? this.world.program.space.heapPointer(mix(this.seed, aim)) : b + wanted,
        aim,
      );
      this.steer(right, b, a - wanted, aim);
    });
  }

  private branchByValue(instr: Instr, valueOf: Reader): void {
    const { operands } = instr;
    const value = bitsOf(valueOf(operands[0]));
    this.suspect(operands[0]);
    for (let index = 2; value !== undefined && index < operands.length; index += 2) {
      const [label, aim] = [
        valueOf(operands[index]) as bigint,
        feature(instr, Aspect.Case + index / 2),
      ];
      if (label === value) this.sight(aim);
      else if (this.wants(aim)) this.steer(operands[0], value, label, aim);
    }
  }

  private branch(instr: Instr, valueOf: Reader): void {
    const [condition] = instr.operands;
    const taken = Number(valueOf(condition) === 1n);
    this.suspect(condition);
    this.sight(feature(instr, taken));
    const [source, aim] = [this.sourceOf(condition), feature(instr, 1 - taken)];
    if (source === NO_SOURCE || !this.wants(aim)) return;
    const { key, value, type } = this.world.chooser.choices[source];
    const flip = 1n << BigInt(this.seed % 2 === 0 ? 0 : mix(this.seed, aim) % 8);
    if (type.kind === 'int') this.hints.push({ key, value: value ^ flip, aim });
  }

  /** Proposes what would turn an operand from one value to another, undoing simple operations. */
  private steer(operand: Operand, from: bigint, to: bigint, aim: number): void {
    const source = this.sourceOf(operand);
    if (source === NO_SOURCE) return;
    const { key, value } = this.world.chooser.choices[source];
    const producer = this.fn.definition(operand.virtReg);
    const amount = producer?.operands.at(2)?.constant;
    const by = amount?.kind === 'int' ? amount.value : undefined;
    let proposal = value + to - from;
    if (by !== undefined && producer?.opcode === IR.and)
      proposal = to & by ? (value & ~by) | (to & by) : to === 0n ? value & ~by : value | by;
    else if (by !== undefined && /^[la]shr$/.test(producer?.opcode.name ?? ''))
      proposal = value + ((to - from) << by);
    else if (value !== from && mix(this.seed, aim) % 3 === 0) proposal = value - (to - from);
    this.hints.push({ key, value: proposal, aim });
  }

  private shift(source: number, distance: bigint, aim: number): void {
    const choice = source === NO_SOURCE ? undefined : this.world.chooser.choices[source];
    if (choice?.type.kind !== 'pointer' || !this.wants(aim)) return;
    this.hints.push({ key: choice.key, value: choice.value + distance, aim });
  }

  /** True at most once a run for each feature. */
  private wants(aim: number): boolean {
    if (this.seen.has(aim) || !this.isWanted(aim) || this.aimedAt.has(aim)) return false;
    this.aimedAt.add(aim);
    return true;
  }

  private suspect(operand: Operand): void {
    const source = this.sourceOf(operand);
    if (source === NO_SOURCE) return;
    if (this.suspects.push(this.world.chooser.choices[source]) > RECENT_REACHES)
      this.suspects.shift();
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
