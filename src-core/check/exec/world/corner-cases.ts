/**
 * The values at which compilers go wrong: the ends of each width, the constants in the code, trip counts
 * around a vector's length, and values that stand in some relation to an earlier one.
 *
 * Each input has a temper, so that its values suit one another. Fully random bytes would never leave two
 * buffers equal up to their last byte, nor give a loop a count that it can finish.
 */
import { lowBitMask } from '../../../support/bits.ts';
import type { FloatFormat } from '../floats.ts';
import { Dice } from '../seeded.ts';

/** How often each kind of integer is drawn. */
const TEMPERS = [
  { small: 3, count: 4, boundary: 0, constant: 1, related: 4, bytes: 0, random: 0 },
  { small: 2, count: 1, boundary: 5, constant: 3, related: 3, bytes: 2, random: 2 },
  { small: 1, count: 0, boundary: 1, constant: 0, related: 1, bytes: 1, random: 8 },
  { small: 2, count: 1, boundary: 1, constant: 6, related: 3, bytes: 0, random: 1 },
  { small: 1, count: 1, boundary: 2, constant: 1, related: 1, bytes: 4, random: 2 },
  { small: 1, count: 0, boundary: 8, constant: 0, related: 2, bytes: 0, random: 0 },
].map((weights) =>
  Object.entries(weights).flatMap(([kind, weight]) => new Array<string>(weight).fill(kind)),
);
const WIDTHS = [7, 8, 15, 16, 31, 32, 63, 64];
const BYTES = [0n, 0n, 0xffn, 0x80n, 0x7fn, 1n];
const REALS = [0, 0.5, 1, 1.5, 2.5, 0.49999999999999994, Infinity, NaN, 255, 65_504];
const EXPONENTS = [
  -1074, -1022, -149, -126, -24, -14, 7, 8, 15, 16, 23, 24, 31, 32, 52, 53, 63, 64, 127, 1023,
];
const RECENT = 6;
/** The percentage of trip counts that overflow a byte. */
const LONG_COUNTS = 3;

export class CornerCases {
  private readonly kinds: readonly string[];
  /** In percent, how often memory holds the same value as everywhere else. */
  private readonly uniformity: number;
  /** In percent, how often an argument is a trip count, whatever the temper. */
  private readonly counting: number;
  private readonly earlier: bigint[] = [];
  private readonly usual = new Map<number, bigint>();

  constructor(
    seed: number,
    private readonly constants: readonly bigint[],
  ) {
    const dice = new Dice(seed);
    this.kinds = dice.pick(TEMPERS);
    this.uniformity = dice.pick([0, 0, 0, 75, 95]);
    this.counting = dice.pick([0, 0, 50]);
  }

  /** Call it with every value that is taken, so that later ones can relate to it. */
  note(value: bigint, bits: number): void {
    if (this.earlier.push(BigInt.asIntN(bits, value)) > RECENT) this.earlier.shift();
  }

  integer(dice: Dice, bits: number, isInMemory: boolean): bigint {
    const kind = !isInMemory && dice.percent(this.counting) ? 'count' : dice.pick(this.kinds);
    const fresh = this.ofKind(kind, dice, bits);
    if (!isInMemory) return fresh;
    if (!this.usual.has(bits))
      this.usual.set(bits, this.uniformity > 90 && dice.percent(50) ? 0n : fresh);
    return dice.percent(this.uniformity) ? (this.usual.get(bits) ?? 0n) : fresh;
  }

  real(dice: Dice, format: FloatFormat): bigint {
    const sign = dice.percent(40) ? format.signBit : 0n;
    const near = BigInt(dice.pick([0, 0, 0, 1, -1]));
    switch (dice.pick(this.kinds)) {
      case 'boundary':
        return (
          sign ^
          (dice.percent(50)
            ? format.fromNumber(dice.pick(REALS))
            : format.fromNumber(2 ** dice.pick(EXPONENTS)) + near)
        );
      case 'constant':
        return (dice.pick(this.constants) ?? 0n) + near;
      case 'related':
        return sign ^ ((dice.pick(this.earlier) ?? 0n) + near);
      case 'bytes':
      case 'random':
        return dice.percent(50)
          ? dice.bits(format.bits)
          : sign ^ format.fromNumber(dice.below(2 ** 32) / 7 ** dice.below(12));
      default:
        return sign ^ format.fromNumber(dice.below(64) / 4);
    }
  }

  private ofKind(kind: string, dice: Dice, bits: number): bigint {
    const near = BigInt(dice.pick([0, 0, 0, 1, -1, -1]));
    const sign = dice.percent(25) ? -1n : 1n;
    switch (kind) {
      case 'small':
        return sign * BigInt(dice.below(10));
      case 'count':
        if (dice.percent(LONG_COUNTS)) return BigInt(256 + dice.below(80));
        return dice.percent(50) ? BigInt(dice.below(72)) : (4n << BigInt(dice.below(6))) + near;
      case 'boundary': {
        const width = dice.pick([bits - 1, bits - 1, bits, dice.pick(WIDTHS), dice.below(bits)]);
        return sign * (1n << BigInt(width % (bits + 1))) + near;
      }
      case 'constant':
        return this.disguised(dice.pick(this.constants) ?? 0n, dice, bits) * sign + near;
      case 'related':
        return this.relatedTo(dice.pick(this.earlier) ?? 0n, dice, bits) + near;
      case 'bytes':
        return Array.from({ length: Math.ceil(bits / 8) }).reduce<bigint>(
          (value) => (value << 8n) | (dice.percent(80) ? dice.pick(BYTES) : dice.bits(8)),
          0n,
        );
      default:
        return dice.percent(60) ? dice.bits(bits) : sign * dice.bits(1 + dice.below(bits));
    }
  }

  /** A constant may be a shift's amount, or may concern only the low part of a value. */
  private disguised(constant: bigint, dice: Dice, bits: number): bigint {
    if (dice.percent(70)) return constant;
    if (constant > 0n && constant < bits && dice.percent(50)) return 1n << constant;
    const kept = lowBitMask(dice.pick([8, 16, 32]));
    return (constant & kept) | (dice.bits(bits) & ~kept);
  }

  private relatedTo(other: bigint, dice: Dice, bits: number): bigint {
    const constant = dice.pick(this.constants) ?? 0n;
    const flipped = other ^ (1n << BigInt(dice.percent(40) ? bits - 1 : dice.below(bits)));
    return dice.pick([other, other, -other, -other, flipped, other + constant, constant - other]);
  }
}
