/**
 * Values of which only some bits are undefined. C reads unwritten memory all the time without depending on it:
 * a struct is passed as an `i64` with its padding, and a bit-field is set by a load, an `and`, an `or` and a store.
 *
 * Such a value is `undefined` like any other, but the interpreter keeps its bytes beside it. Loads, stores,
 * calls and returns pass those on, and the instructions here compute with them, bit by bit. Once every bit
 * is known, as when a field has been masked out, the value is an ordinary one again. Poison has no bytes.
 */
import { lowBitMask } from '../../../support/bits.ts';
import { cellsOfBits, isPartial, knownBitsOf, partialByte, UNDEFINED_BYTE } from '../values.ts';
import type { Cell, Value } from '../values.ts';
import type { Action, Site } from './site.ts';

/** `bits` is zero wherever `known` is. */
interface Bits {
  readonly bits: bigint;
  readonly known: bigint;
}

/** `width` is that of the inputs. Undefined stands for poison. */
type Rule = (a: Bits, b: Bits, width: number) => Bits | undefined;

const UNKNOWN: Bits = { bits: 0n, known: 0n };

const zerosOf = ({ bits, known }: Bits): bigint => known & ~bits;

function signExtended({ bits, known }: Bits, width: number): Bits {
  return { bits: BigInt.asIntN(width, bits), known: BigInt.asIntN(width, known) };
}

function zeroExtended({ bits, known }: Bits, width: number): Bits {
  return { bits, known: known | ~lowBitMask(width) };
}

function shiftedRight({ bits, known }: Bits, by: bigint): Bits {
  return { bits: bits >> by, known: known >> by };
}

function shift(compute: (a: Bits, by: bigint, width: number) => Bits): Rule {
  return (a, by, width) =>
    by.known === lowBitMask(width) && by.bits < width ? compute(a, by.bits, width) : undefined;
}

const RULES: Readonly<Record<string, Rule | undefined>> = {
  and: (a, b) => ({ bits: a.bits & b.bits, known: (a.known & b.known) | zerosOf(a) | zerosOf(b) }),
  or: (a, b) => ({ bits: a.bits | b.bits, known: (a.known & b.known) | a.bits | b.bits }),
  xor: (a, b) => ({ bits: (a.bits ^ b.bits) & a.known & b.known, known: a.known & b.known }),
  shl: shift(({ bits, known }, by) => ({ bits: bits << by, known: ~(~known << by) })),
  lshr: shift((a, by, width) => shiftedRight(zeroExtended(a, width), by)),
  ashr: shift((a, by, width) => shiftedRight(signExtended(a, width), by)),
  trunc: (a) => a,
  zext: (a, _, width) => zeroExtended(a, width),
  sext: (a, _, width) => signExtended(a, width),
  ...Object.fromEntries(['add', 'sub', 'mul', 'icmp'].map((name) => [name, (): Bits => UNKNOWN])),
};

/** The bytes that are worth keeping beside their value. One of poison spoils it all. */
export function partialBytes(cells: readonly Cell[]): readonly Cell[] | undefined {
  return cells.some(isPartial) && !cells.includes(UNDEFINED_BYTE) ? cells : undefined;
}

function bitsIn(value: Value, cells: readonly Cell[] | undefined, width: number): Bits | undefined {
  const mask = lowBitMask(width);
  if (typeof value === 'bigint') return { bits: value, known: mask };
  if (!cells) return undefined;
  const joined = (pick: keyof Bits): bigint =>
    mask &
    cells.reduceRight<bigint>((sum, cell) => (sum << 8n) | BigInt(knownBitsOf(cell)[pick]), 0n);
  return { bits: joined('bits'), known: joined('known') };
}

function bitwise({ inputs: [type], result }: Site, rule: Rule, act: Action): Action {
  if (type.kind !== 'int' || result.kind !== 'int') return act;
  const [mask, size] = [lowBitMask(result.bits), Math.ceil(result.bits / 8)];
  return (inputs, activation) => {
    const { inputBytes } = activation;
    if (!inputBytes) return act(inputs, activation);
    const given = inputs.map((value, at) => bitsIn(value, inputBytes[at], type.bits));
    const [a, b] = [given[0], given.at(-1)];
    const made = a && b && rule(a, b, type.bits);
    if (!made) return undefined;
    if ((made.known & mask) === mask) return made.bits & mask;
    const known = cellsOfBits(made.known & mask, size);
    activation.resultBytes = cellsOfBits(made.bits & mask, size).map((bits, at) =>
      partialByte(bits, known[at]),
    );
    return undefined;
  };
}

function member(
  { program: { layout }, inputs: [aggregate], result, detail }: Site,
  act: Action,
): Action {
  const { offset } = (detail.indexes ?? []).reduce(
    (outer, index) => {
      const inner = layout.member(outer.type, index);
      return { type: inner.type, offset: outer.offset + inner.offset };
    },
    { type: aggregate, offset: 0 },
  );
  return (inputs, activation) => {
    const cells = activation.inputBytes?.[0]?.slice(offset, offset + layout.storeSizeOf(result));
    activation.resultBytes = cells && partialBytes(cells);
    return act(inputs, activation);
  };
}

function select(act: Action): Action {
  return (inputs, activation) => {
    if (typeof inputs[0] === 'bigint')
      activation.resultBytes = activation.inputBytes?.[inputs[0] ? 1 : 2];
    return act(inputs, activation);
  };
}

/** A later state takes zero for each bit that is not known. */
function freeze(site: Site, act: Action): Action {
  return bitwise(site, (a) => (site.leavesOpen ? a : { bits: a.bits, known: -1n }), act);
}

/** A flag such as `nuw` may turn undefined bits into poison. */
export function withPartialValues(site: Site, act: Action): Action {
  const { name, leavesOpen, believesPromises, program, detail } = site;
  if (!(leavesOpen || believesPromises) || !program.foreign || detail.flags?.length) return act;
  if (name === 'extractvalue') return member(site, act);
  if (name === 'select') return select(act);
  if (name === 'freeze') return freeze(site, act);
  const rule = RULES[name];
  return rule ? bitwise(site, rule, act) : act;
}
