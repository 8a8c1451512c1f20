/** Makes up the values of an input when they are first needed, so that each suits its type. */
import type { Type } from '../../../model/type.ts';
import { lowBitMask } from '../../../support/bits.ts';
import { listOf } from '../../../support/lists.ts';
import { findFormat } from '../floats.ts';
import type { Program } from '../program.ts';
import { Dice, mix } from '../seeded.ts';
import { undefinedBehaviour } from '../stop.ts';
import { bitsOfCells, buildValue, type Value } from '../values.ts';
import { CornerCases } from './corner-cases.ts';
import type { Footprint } from './footprint.ts';
import type { KnownBytes } from './pages.ts';
import { keeps, NO_PROMISES, type Promises } from './promises.ts';

export interface Input {
  readonly seed: number;
  /** Values to take instead of the seed's, by the key of the choice. */
  readonly overrides: ReadonlyMap<number, bigint>;
  /** What the user gave, which is kept even if it breaks a promise. */
  readonly pinned?: ReadonlyMap<number, bigint>;
  /** Bytes to find in memory, whatever type they are loaded as. */
  readonly memory?: Pick<KnownBytes, 'get'>;
  /** What the calls of a function give in turn, or the volatile loads of a variable, by its address. */
  readonly results?: ReadonlyMap<number, readonly bigint[]>;
  /** Set when values are corner cases. These are the constants that they may be near. */
  readonly corners?: readonly bigint[];
  /** The option to take at each of the run's open choices. Without this, they stay undefined. */
  readonly picks?: readonly number[];
  /** The key of a choice that is poison instead. */
  readonly poisoned?: number;
  /** The run is for a strict comparison, so it notes its footprint, and a wide `freeze` is an open choice too. */
  readonly isStrict?: boolean;
  /** By how many units in the last place the C library's results differ from ours, by call. */
  readonly libraryErrors?: ReadonlyMap<string, bigint>;
}

export interface Choice {
  readonly key: number;
  readonly type: Type;
  readonly value: bigint;
  /** Where it is, for a choice of what is in memory. */
  readonly address: number | undefined;
  /** Nothing promises that it is defined. */
  readonly mayBePoison: boolean;
}

export interface ValueHints {
  /** The function's own, which its comparisons are likely to look for. */
  readonly constants: readonly bigint[];
  /** It is machine code, whose loads do not tell pointers from integers. */
  readonly untyped: boolean;
}

/** What a choice is for. With a position, it makes the key. */
export const Purpose = { Argument: 1, Memory: 2, Result: 3, PureResult: 4, Volatile: 5 } as const;

/** `scalar` counts the scalars of an aggregate. */
export function choiceKey(purpose: number, position: number, scalar = 0): number {
  return mix(mix(purpose, position), scalar);
}

const MOST_DRAWS = 8;
const TIDY_REALS = [0, 1, -1, 0.5, 2, 3, 0.25, -2.5, 10, 100, 255, 1.5];
const ODD_REALS = [-0, Infinity, -Infinity, NaN, 1e-40, 1e30, 2 ** 31, 0.1];
/** Among corner cases, the percentage of pointers that are only a little aligned. */
const ODD_POINTERS = 12;
/** Among corner cases, one in so many loads disregards promises that it may break. */
const BREAKING_SHARE = 8;
const OVERLAPS = [0n, 0n, 0n, 4n, 8n, 16n, -4n, -8n, 1n];

/** A compiler may know what a callee allocates, and a dump lacks the size in `!dereferenceable`. */
function promisedBytes(purpose: number, { dereferenceable, isObject }: Promises): number {
  if (purpose === Purpose.Memory) return dereferenceable > 0 ? Infinity : 0;
  return purpose === Purpose.Argument && !isObject ? dereferenceable : Infinity;
}

export class Chooser {
  readonly choices: Choice[] = [];
  /** How often a value is one that programs seldom meet, in percent. It differs between seeds. */
  private readonly wildness: number;
  private readonly pointers: bigint[] = [];
  /** How many of `results` have been taken for each address, and the choices that took them. */
  private readonly taken = new Map<number, number>();
  private readonly scripted = new Map<number, bigint | undefined>();
  private readonly corners: CornerCases | undefined;

  constructor(
    private readonly program: Program,
    private readonly input: Input,
    private readonly hints: ValueHints,
    private readonly footprint?: Footprint,
  ) {
    this.wildness = [0, 10, 30, 70][input.seed % 4];
    this.corners = input.corners && new CornerCases(input.seed, input.corners);
  }

  get hasPoison(): boolean {
    return this.input.poisoned !== undefined;
  }

  get hasOverlappingPointers(): boolean {
    const { space } = this.program;
    const addresses = this.choices
      .map(({ value }) => Number(value))
      .filter((at) => space.inHeap(at));
    return new Set(addresses.map((at) => space.regionOf(at))).size < addresses.length;
  }

  choose(
    purpose: number,
    position: number,
    type: Type,
    promises: Promises,
    address?: number,
  ): Value {
    let scalars = 0;
    const mayBePoison = !promises.defined && !promises.isObject && purpose !== Purpose.Volatile;
    return buildValue(this.program.layout, type, (scalar) => {
      const start = address && address + scalars * this.program.layout.storeSizeOf(scalar);
      const key = choiceKey(purpose, position, scalars++);
      const value = this.decide(key, scalar, promises, start);
      if (scalar.kind !== 'pointer') this.corners?.note(value, this.program.layout.bitsOf(scalar));
      if (scalar.kind === 'pointer') this.footprint?.cover(value, promisedBytes(purpose, promises));
      this.choices.push({ key, type: scalar, value, address, mayBePoison });
      return key === this.input.poisoned ? undefined : value;
    });
  }

  /** `source` is the address of the callee, or of the volatile variable. */
  chooseResult(
    purpose: number,
    position: number,
    type: Type,
    promises: Promises,
    source: number,
  ): Value {
    const results = this.input.results?.get(source);
    if (results) {
      const turn = this.taken.get(source) ?? 0;
      this.taken.set(source, turn + 1);
      this.scripted.set(choiceKey(purpose, position), results.at(turn));
    }
    return this.choose(purpose, position, type, promises);
  }

  private decide(key: number, type: Type, promises: Promises, address: number | undefined): bigint {
    const bits = this.program.layout.bitsOf(type);
    const pinned = this.input.pinned?.get(key);
    const wanted = pinned ?? this.input.overrides.get(key) ?? this.scripted.get(key);
    const isHidden = wanted !== undefined && this.program.space.symbolAt(Number(wanted))?.isHidden;
    const given = (isHidden ? undefined : wanted) ?? this.givenAt(address, bits);
    const binding = promises.isBreakable ? NO_PROMISES : promises;
    if (given !== undefined && this.isAllowed(BigInt.asUintN(bits, given), type, binding)) {
      return BigInt.asUintN(bits, given);
    }
    if (binding !== promises && this.corners && mix(this.input.seed, key) % BREAKING_SHARE === 0)
      return this.decide(key, type, binding, address);
    // Another draw may keep a promise that the first one breaks.
    for (let draw = 0; pinned === undefined && draw < MOST_DRAWS; draw++) {
      const value = BigInt.asUintN(
        bits,
        this.invent(key + draw, type, promises, address !== undefined),
      );
      if (this.isAllowed(value, type, promises)) return value;
    }
    return undefinedBehaviour('the input breaks a promise of an attribute or of metadata');
  }

  private givenAt(address: number | undefined, bits: number): bigint | undefined {
    const { memory } = this.input;
    if (address === undefined || memory?.get(address) === undefined) return undefined;
    return bitsOfCells(listOf(Math.ceil(bits / 8), (at) => memory.get(address + at) ?? 0));
  }

  private isAllowed(value: bigint, type: Type, promises: Promises): boolean {
    const { layout, space } = this.program;
    if (promises.dereferenceable > 0 && value !== 0n && !space.inHeap(Number(value))) return false;
    if (type.kind === 'pointer' && space.inStack(Number(value))) return false;
    return keeps(promises, value, type, layout);
  }

  private invent(key: number, type: Type, promises: Promises, isInMemory: boolean): bigint {
    const dice = new Dice(mix(this.input.seed, key));
    const bits = this.program.layout.bitsOf(type);
    if (type.kind === 'pointer') return this.pointer(dice, promises);
    if (type.kind === 'float') return this.real(dice, type, bits);
    // A machine word has no type, so it may well be used as an address.
    const isWord = this.hints.untyped && bits === this.program.layout.pointerBits;
    if (isWord && dice.percent(60)) return this.pointer(dice, promises);
    const value = BigInt.asUintN(
      bits,
      this.corners?.integer(dice, bits, isInMemory) ?? this.integer(dice, bits),
    );
    if (promises.ranges.length === 0 || keeps(promises, value, type, this.program.layout))
      return value;
    const [low, high] = dice.pick(promises.ranges);
    return low + (value % (BigInt.asUintN(bits, high - low) || 1n));
  }

  private integer(dice: Dice, bits: number): bigint {
    if (!dice.percent(this.wildness)) {
      if (this.hints.constants.length > 0 && dice.percent(10))
        return dice.pick(this.hints.constants) % 300n;
      return BigInt(dice.below(dice.pick([2, 5, 9, bits <= 8 ? 256 : 20])));
    }
    const near = BigInt(dice.below(3) - 1);
    switch (dice.below(5)) {
      case 0:
        return dice.pick([0n, lowBitMask(bits - 1), lowBitMask(Math.ceil(bits / 2))]) + near;
      case 1:
        return (dice.pick(this.hints.constants) ?? 0n) + near;
      case 2:
        return BigInt(dice.below(512) - 256);
      default:
        return dice.bits(bits);
    }
  }

  private real(dice: Dice, type: Type, bits: number): bigint {
    const format = findFormat(type);
    if (!format) return 0n;
    if (this.corners) return this.corners.real(dice, format);
    if (!dice.percent(this.wildness)) return format.fromNumber(dice.pick(TIDY_REALS));
    if (dice.percent(20))
      return dice.percent(50) ? dice.bits(bits) : format.fromNumber(dice.pick(ODD_REALS));
    return format.fromNumber((dice.below(20_000) - 10_000) / 16);
  }

  private pointer(dice: Dice, { nonNull, exclusive, alignment, isObject }: Promises): bigint {
    // Drawn first, so that it stays the same when the choices before it change.
    const fresh = this.program.space.heapPointer(dice.below(2 ** 32));
    if (!nonNull && dice.percent(this.wildness / 8)) return 0n;
    if (
      !exclusive &&
      dice.percent(this.wildness / (this.corners ? 2 : 6)) &&
      this.pointers.length > 0
    ) {
      const base = dice.pick(this.pointers);
      // A vector loop goes wrong at a distance of a few elements.
      const near =
        base +
        (this.corners ? BigInt(dice.below(19) - 9) << BigInt(dice.below(4)) : dice.pick(OVERLAPS));
      if (near % BigInt(alignment) === 0n) return near;
    }
    const mayBeOdd = this.corners && (!isObject || alignment > 1) && dice.percent(ODD_POINTERS);
    const pointer = mayBeOdd
      ? fresh + BigInt(Math.max(alignment, dice.pick([1, 2, 4, 4, 8, 8, 16])))
      : fresh;
    if (!exclusive) this.pointers.push(pointer);
    return pointer;
  }
}
