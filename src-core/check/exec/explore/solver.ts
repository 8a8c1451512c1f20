/**
 * Guesses which changes to an input would give a value of the current run another value. It works
 * back through the instructions that computed it, undoing each, until it reaches choices.
 */
import { invert, sliceOf, type Allowance } from './inversion.ts';
import { calleeName, intrinsicName } from '../../../ir/instructions.ts';
import { IR } from '../../../ir/opcodes.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import type { Operand } from '../../../model/operand.ts';
import { lowBitMask } from '../../../support/bits.ts';
import type { Reader } from '../executor.ts';
import { INTEGER_INTRINSICS, integerRelation } from '../ir/integers.ts';
import type { Program } from '../program.ts';
import type { Dice } from '../seeded.ts';
import { addressOf, bitsOf, byteOf, Pointer } from '../values.ts';
import type { Sources } from './sources.ts';

/** New values, by the key of the choice. */
export type Changes = Map<number, bigint>;

/** How many instructions one guess may look at. */
const MOST_VISITS = 32;
const CASTS = /^(zext|sext|trunc|freeze|ptrtoint|inttoptr|bitcast)$/;

export class Solver {
  private changes: Changes = new Map();
  private visits = 0;
  /** Present when the guess may search, because quick ones have failed. */
  private allowance: Allowance | undefined;

  constructor(
    private readonly program: Program,
    private readonly fn: Func,
    private readonly sources: Sources,
    private readonly valueOf: Reader,
    private readonly dice: Dice,
  ) {}

  toValue(operand: Operand, wanted: bigint, allowance?: Allowance): Changes {
    return this.guess(() => this.want(operand, wanted), allowance);
  }

  /** Makes `left - right` equal to `gap`. */
  toGap(left: Operand, right: Operand, gap: bigint): Changes {
    return this.guess(() => this.separate(left, right, gap));
  }

  private guess(work: () => void, allowance?: Allowance): Changes {
    [this.changes, this.visits, this.allowance] = [new Map(), 0, allowance];
    work();
    return this.changes;
  }

  private now(operand: Operand): bigint {
    return bitsOf(this.valueOf(operand)) ?? 0n;
  }

  private width(operand: Operand): number {
    return this.program.layout.bitsOf(this.fn.typeOf(operand));
  }

  private separate(left: Operand, right: Operand, gap: bigint): void {
    const [a, b] = [this.now(left), this.now(right)];
    if (b === 0n && gap !== 0n && this.fn.typeOf(left).kind === 'pointer') {
      this.want(left, this.program.space.heapPointer(this.dice.below(2 ** 30)));
    } else if (this.either(left, right) === left) this.want(left, b + gap);
    else this.want(right, a - gap);
  }

  /** Moving a pointer that was followed would change all that was found behind it. */
  private either(left: Operand, right: Operand): Operand {
    const appeal = (operand: Operand): number => {
      const source = this.sources.of(operand);
      return !source ? 0 : this.sources.isFollowed(source) ? 1 : 8;
    };
    return this.dice.below(appeal(left) + appeal(right) || 1) < appeal(left) ? left : right;
  }

  private want(operand: Operand, value: bigint): void {
    const source = this.sources.of(operand);
    if (!source || this.visits++ > MOST_VISITS) return;
    const [now, wanted] = [this.now(operand), BigInt.asUintN(this.width(operand), value)];
    if (now === wanted) return;
    const producer = this.fn.definition(operand.virtReg);
    const isWorkable =
      producer && this.visits < MOST_VISITS && this.fn.typeOf(operand).kind !== 'vector';
    if (isWorkable && (this.search(producer, wanted) || this.undo(producer, wanted, now))) return;
    const isDirect = source.value === now || this.dice.percent(80);
    const guess = isDirect ? source.value + wanted - now : BigInt(this.dice.below(3));
    this.changes.set(source.key, guess);
  }

  /** All that does not come from the result's own choice stays as it is. */
  private search(instr: Instr, wanted: bigint): boolean {
    const { allowance, sources } = this;
    if (!allowance) return false;
    const source = sources.of(instr.operands[0]);
    const fixed = (operand: Operand): bigint | undefined =>
      sources.of(operand) === source ? undefined : this.now(operand);
    const slice = sliceOf(this.fn, instr, fixed);
    // One instruction is better undone by its own rule, which keeps the value close to what it was.
    if (slice?.nodes.length === 1 && instr.opcode !== IR.mul) return false;
    const solution = slice && invert(slice, wanted, allowance);
    if (slice && solution !== undefined) this.want(slice.unknown, solution);
    return solution !== undefined;
  }

  /** False for an instruction that it cannot see through. */
  private undo(instr: Instr, wanted: bigint, now: bigint): boolean {
    const { opcode, operands } = instr;
    const [result, left, right] = operands;
    if (opcode === IR.phi) return this.through(this.sources.incomingOf(instr), wanted, now);
    if (opcode === IR.load) {
      // Before the optimiser has run, every variable is in memory.
      const stored = this.sources.incomingOf(instr);
      return !!stored && this.now(stored) === now && this.through(stored, wanted, now);
    }
    if (opcode === IR.getelementptr) return this.through(left, wanted, now);
    if (CASTS.test(opcode.name)) {
      const change = BigInt.asIntN(this.width(result), wanted - now);
      this.want(left, this.now(left) + change);
    } else if (opcode === IR.icmp) this.compare(instr, wanted === 1n);
    else if (opcode === IR.select) this.select(instr, wanted);
    else if (opcode === IR.call) return this.intrinsic(instr, wanted, now);
    else return operands.length === 3 && this.binary(instr, left, right, wanted, now);
    return true;
  }

  /** For a result that moves as one of its inputs does. */
  private through(input: Operand | undefined, wanted: bigint, now: bigint): boolean {
    if (!input || !this.sources.of(input)) return false;
    this.want(input, this.now(input) + wanted - now);
    return true;
  }

  private compare({ operands: [, left, right], detail }: Instr, holds: boolean): void {
    const bits = this.width(left);
    const relation = integerRelation(detail.predicate ?? '', bits);
    const far = this.fn.typeOf(left).kind === 'pointer' ? 256n : BigInt(1 + this.dice.below(8));
    const base = this.sources.of(right) ? 1000n : this.now(right);
    const gaps = [0n, 1n, -1n, far, -far, far, -far].filter(
      (gap) => relation(BigInt.asUintN(bits, base + gap), base) === holds,
    );
    if (gaps.length > 0) this.separate(left, right, this.dice.pick(gaps));
  }

  private select({ operands: [, condition, yes, no] }: Instr, wanted: bigint): void {
    const [taken, other] = this.now(condition) ? [yes, no] : [no, yes];
    const staysPut =
      this.sources.of(taken) && (this.now(other) !== wanted || this.dice.percent(30));
    if (staysPut) return this.want(taken, wanted);
    this.want(condition, this.now(condition) ^ 1n);
    this.want(other, wanted);
  }

  private intrinsic(instr: Instr, wanted: bigint, now: bigint): boolean {
    if (/^(mem|b)cmp$/.test(calleeName(instr) ?? '')) return wanted === 0n && this.equalise(instr);
    const name = intrinsicName(instr) ?? '';
    const [result, , first, second] = instr.operands;
    if (name === 'bswap')
      this.want(
        first,
        INTEGER_INTRINSICS.bswap({ bits: this.width(result) }, wanted, 0n, 0n) ?? 0n,
      );
    else if (name === 'bitreverse')
      this.want(
        first,
        INTEGER_INTRINSICS.bitreverse({ bits: this.width(result) }, wanted, 0n, 0n) ?? 0n,
      );
    else if (name === 'fshl' || name === 'fshr') this.funnel(instr, name === 'fshl', wanted);
    else if (name === 'abs') this.want(first, wanted);
    else if (/^[su]m(in|ax)$/.test(name))
      this.want(
        this.now(first) === now && this.sources.of(first) ? first : this.either(first, second),
        wanted,
      );
    else return false;
    return true;
  }

  /** The result is a window on the two inputs side by side. */
  private funnel(
    { operands: [result, , high, low, amount] }: Instr,
    isLeft: boolean,
    wanted: bigint,
  ): void {
    const bits = BigInt(this.width(result));
    const start = isLeft ? bits - (this.now(amount) % bits) : this.now(amount) % bits;
    const others =
      ((this.now(high) << bits) | this.now(low)) & ~(lowBitMask(Number(bits)) << start);
    const both = others | (wanted << start);
    if (high.isVirtual && low.isVirtual && high.value === low.value)
      return this.want(low, (wanted << start) | (wanted >> (bits - start)));
    this.want(high, both >> bits);
    this.want(low, both);
  }

  /** Makes the memory that `memcmp` compares with a constant equal to it. */
  private equalise({ operands: [, , left, right, length] }: Instr): boolean {
    const [unknown, known] = [left, right].map((operand) => this.valueOf(operand));
    const bytes = known instanceof Pointer && this.program.contentsOf(known.object, this.fn);
    if (!bytes || unknown === undefined) return false;
    const start = Number(addressOf(unknown as bigint | Pointer));
    bytes.slice(known.offset, known.offset + Number(this.now(length))).forEach((cell, index) => {
      const choice = this.sources.byteAt(start + index);
      if (choice) this.changes.set(choice.key, BigInt(byteOf(cell)));
    });
    return true;
  }

  private binary(
    { opcode }: Instr,
    left: Operand,
    right: Operand,
    wanted: bigint,
    now: bigint,
  ): boolean {
    const [a, b] = [this.now(left), this.now(right)];
    if (opcode === IR.or || opcode === IR.add) {
      const [leftBits, rightBits] = [this.possibleBits(left), this.possibleBits(right)];
      if ((leftBits & rightBits) === 0n || (opcode === IR.or && (wanted & now) === wanted)) {
        // The sides fill different bits, or bits only have to be cleared.
        this.want(left, (leftBits & rightBits) === 0n ? wanted & leftBits : a & wanted);
        this.want(right, (leftBits & rightBits) === 0n ? wanted & rightBits : b & wanted);
        return true;
      }
    }
    if (
      opcode === IR.and &&
      (wanted & ~now) !== 0n &&
      this.sources.of(left) &&
      this.sources.of(right)
    ) {
      for (const side of [left, right]) this.want(side, this.now(side) | wanted);
      return true;
    }
    const moved =
      opcode.name.includes('sh') || /div|rem/.test(opcode.name) ? left : this.either(left, right);
    const [own, other] = moved === left ? [a, b] : [b, a];
    if (opcode === IR.mul && other % 2n === 1n && wanted % other !== 0n && this.dice.percent(50)) {
      this.want(moved, wanted * oddInverse(other, this.width(left)));
      return true;
    }
    const value = inverse(opcode.name, moved === left, wanted, now, own, other);
    if (value === undefined || !this.sources.of(moved)) return false;
    this.want(moved, value);
    return true;
  }

  /** The bits that a value can have set, as far as its shape shows. */
  private possibleBits(operand: Operand, depth = 0): bigint {
    if (!operand.isVirtual) return this.now(operand);
    const all = lowBitMask(this.width(operand));
    const producer = depth < 6 ? this.fn.definition(operand.virtReg) : undefined;
    const [, left, right] = producer?.operands ?? [];
    const bitsIn = (input: Operand): bigint => this.possibleBits(input, depth + 1);
    if (producer?.opcode === IR.zext) return bitsIn(left);
    if (producer?.opcode === IR.and) return bitsIn(left) & bitsIn(right);
    if (producer?.opcode === IR.or) return bitsIn(left) | bitsIn(right);
    if (producer?.opcode === IR.shl && right.constant)
      return all & (bitsIn(left) << this.now(right));
    if (producer?.opcode === IR.phi) return this.phiBits(producer, depth);
    // What a callee gives to be joined to other bits is most often a short.
    return depth === 0 && producer?.opcode === IR.call && this.now(operand) < 0x1_0000n
      ? 0xffffn & all
      : all;
  }

  private phiBits({ inputs }: Instr, depth: number): bigint {
    const values = inputs.filter(({ kind }) => kind !== 'block').slice(0, 4);
    return values.reduce((bits, input) => bits | this.possibleBits(input, depth + 3), 0n);
  }
}

/** Newton's method doubles the number of right bits in each round. */
function oddInverse(odd: bigint, bits: number): bigint {
  let inverse = odd;
  for (let right = 3; right < bits; right *= 2)
    inverse = BigInt.asUintN(bits, inverse * (2n - odd * inverse));
  return inverse;
}

/** The input that makes an operation give `wanted`, where `own` and `other` made it give `now`. */
function inverse(
  name: string,
  isLeft: boolean,
  wanted: bigint,
  now: bigint,
  own: bigint,
  other: bigint,
): bigint | undefined {
  switch (name) {
    case 'add':
    case 'urem':
    case 'srem':
      return own + wanted - now;
    case 'sub':
      return isLeft ? wanted + other : other - wanted;
    case 'xor':
      return wanted ^ other;
    case 'or':
      return wanted;
    case 'and':
      return (own & ~other) | (wanted !== 0n && (wanted & other) === 0n ? other : wanted & other);
    case 'mul':
      return other === 0n ? undefined : (wanted + other - 1n) / other;
    case 'udiv':
    case 'sdiv':
      return wanted * other;
    case 'shl':
      return other > 128n ? undefined : wanted >> other;
    case 'lshr':
    case 'ashr':
      return other > 128n ? undefined : (wanted << other) | BigInt.asUintN(Number(other), own);
    default:
      return undefined;
  }
}
