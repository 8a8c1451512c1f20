/** Integer instructions and intrinsics, on the unsigned bits of one lane. Undefined is poison. */
import { lowBitMask } from '../../../support/bits.ts';
import { undefinedBehaviour } from '../stop.ts';

/** Flags that an instruction lacks are false. */
export interface IntegerShape {
  readonly bits: number;
  readonly nsw?: boolean;
  readonly nuw?: boolean;
  readonly exact?: boolean;
  readonly disjoint?: boolean;
}

export type IntegerOperation = (
  shape: IntegerShape,
  a: bigint,
  b: bigint,
  c: bigint,
) => bigint | undefined;

type Arithmetic = (a: bigint, b: bigint) => bigint;

const { asIntN, asUintN } = BigInt;

export const ARITHMETIC: Readonly<Record<string, Arithmetic>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
};

export function overflows(
  compute: Arithmetic,
  signed: boolean,
  bits: number,
  a: bigint,
  b: bigint,
): boolean {
  const whole = signed ? compute(asIntN(bits, a), asIntN(bits, b)) : compute(a, b);
  return (signed ? asIntN : asUintN)(bits, whole) !== whole;
}

export function saturate(value: bigint, signed: boolean, bits: number): bigint {
  const high = lowBitMask(signed ? bits - 1 : bits);
  const low = signed ? ~high : 0n;
  return asUintN(bits, value < low ? low : value > high ? high : value);
}

function wrapping(compute: Arithmetic): IntegerOperation {
  return ({ bits, nsw, nuw }, a, b) => {
    if (nsw && overflows(compute, true, bits, a, b)) return undefined;
    if (nuw && overflows(compute, false, bits, a, b)) return undefined;
    return asUintN(bits, compute(a, b));
  };
}

function saturating(compute: Arithmetic, signed: boolean): IntegerOperation {
  const read = signed ? asIntN : asUintN;
  return ({ bits }, a, b) => saturate(compute(read(bits, a), read(bits, b)), signed, bits);
}

function division(signed: boolean, remainder: boolean): IntegerOperation {
  return ({ bits, exact }, a, b) => {
    const [x, y] = signed ? [asIntN(bits, a), asIntN(bits, b)] : [a, b];
    if (y === 0n) undefinedBehaviour('division by zero');
    if (y === -1n && a === 1n << BigInt(bits - 1)) undefinedBehaviour('division overflows');
    if (remainder) return asUintN(bits, x % y);
    return exact && x % y !== 0n ? undefined : asUintN(bits, x / y);
  };
}

function shiftRight(signed: boolean): IntegerOperation {
  return ({ bits, exact }, a, b) => {
    if (b >= bits || (exact && asUintN(Number(b), a) !== 0n)) return undefined;
    return signed ? asUintN(bits, asIntN(bits, a) >> b) : a >> b;
  };
}

function shiftLeft({ bits, nsw, nuw }: IntegerShape, a: bigint, b: bigint): bigint | undefined {
  if (b >= bits) return undefined;
  const result = asUintN(bits, a << b);
  if (nuw && result >> b !== a) return undefined;
  return nsw && asIntN(bits, result) >> b !== asIntN(bits, a) ? undefined : result;
}

export const INTEGER_INSTRUCTIONS: Readonly<Record<string, IntegerOperation>> = {
  add: wrapping(ARITHMETIC.add),
  sub: wrapping(ARITHMETIC.sub),
  mul: wrapping(ARITHMETIC.mul),
  udiv: division(false, false),
  sdiv: division(true, false),
  urem: division(false, true),
  srem: division(true, true),
  shl: shiftLeft,
  lshr: shiftRight(false),
  ashr: shiftRight(true),
  and: (_, a, b) => a & b,
  or: ({ disjoint }, a, b) => (disjoint && (a & b) !== 0n ? undefined : a | b),
  xor: (_, a, b) => a ^ b,
};

function digits(bits: number, value: bigint): string {
  return value.toString(2).padStart(bits, '0');
}

function zerosBefore(position: (text: string) => number): IntegerOperation {
  return ({ bits }, a, zeroIsPoison) => {
    if (a === 0n) return zeroIsPoison ? undefined : BigInt(bits);
    return BigInt(position(digits(bits, a)));
  };
}

function reversed(bits: number, value: bigint, group: number): bigint {
  const groups = digits(bits, value).match(new RegExp(`.{${group}}`, 'g')) ?? [];
  return BigInt(`0b${groups.reverse().join('')}`);
}

function saturatingShift(signed: boolean): IntegerOperation {
  return ({ bits }, a, b) =>
    b >= bits ? undefined : saturate((signed ? asIntN(bits, a) : a) << b, signed, bits);
}

export const INTEGER_INTRINSICS: Readonly<Record<string, IntegerOperation>> = {
  abs: ({ bits }, a, lowestIsPoison) => {
    if (lowestIsPoison && a === 1n << BigInt(bits - 1)) return undefined;
    return asIntN(bits, a) < 0n ? asUintN(bits, -a) : a;
  },
  smax: ({ bits }, a, b) => (asIntN(bits, a) > asIntN(bits, b) ? a : b),
  smin: ({ bits }, a, b) => (asIntN(bits, a) < asIntN(bits, b) ? a : b),
  umax: (_, a, b) => (a > b ? a : b),
  umin: (_, a, b) => (a < b ? a : b),
  ctlz: zerosBefore((text) => text.indexOf('1')),
  cttz: zerosBefore((text) => text.length - 1 - text.lastIndexOf('1')),
  ctpop: (_, a) => BigInt(a.toString(2).replaceAll('0', '').length),
  bswap: ({ bits }, a) => reversed(bits, a, 8),
  bitreverse: ({ bits }, a) => reversed(bits, a, 1),
  fshl: ({ bits }, a, b, c) =>
    asUintN(bits, (((a << BigInt(bits)) | b) << (c % BigInt(bits))) >> BigInt(bits)),
  fshr: ({ bits }, a, b, c) => asUintN(bits, ((a << BigInt(bits)) | b) >> (c % BigInt(bits))),
  clmul: ({ bits }, a, b) =>
    asUintN(
      bits,
      [...digits(bits, b)].reduce((sum, bit) => (sum << 1n) ^ (bit === '1' ? a : 0n), 0n),
    ),
  'sadd.sat': saturating(ARITHMETIC.add, true),
  'uadd.sat': saturating(ARITHMETIC.add, false),
  'ssub.sat': saturating(ARITHMETIC.sub, true),
  'usub.sat': saturating(ARITHMETIC.sub, false),
  'sshl.sat': saturatingShift(true),
  'ushl.sat': saturatingShift(false),
  'spillway.umulh': ({ bits }, a, b) => (a * b) >> BigInt(bits),
  'spillway.smulh': ({ bits }, a, b) =>
    asUintN(bits, (asIntN(bits, a) * asIntN(bits, b)) >> BigInt(bits)),
};

/** The new contents of memory for each integer operation of `atomicrmw`, from the old. */
export const ATOMIC_UPDATES: Readonly<Record<string, IntegerOperation | undefined>> = {
  ...INTEGER_INSTRUCTIONS,
  andnot: (_, a, b) => a & ~b,
  nand: ({ bits }, a, b) => asUintN(bits, ~(a & b)),
  max: INTEGER_INTRINSICS.smax,
  min: INTEGER_INTRINSICS.smin,
  umax: INTEGER_INTRINSICS.umax,
  umin: INTEGER_INTRINSICS.umin,
};

const RELATIONS: Readonly<Record<string, (a: bigint, b: bigint) => boolean>> = {
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
};

export function integerRelation(
  predicate: string,
  bits: number,
): (a: bigint, b: bigint) => boolean {
  const holds = RELATIONS[predicate.slice(-2)];
  return predicate.startsWith('s') ? (a, b) => holds(asIntN(bits, a), asIntN(bits, b)) : holds;
}
