/**
 * Floating point as SSE and AVX compute it, with the control register as the ABI leaves it: rounding
 * to nearest, and with denormals. A result takes the payload of the first NaN among the inputs.
 */
import {
  BINARY16,
  BINARY32,
  BINARY64,
  type BinaryFormat,
  type Rounding,
} from '../../../support/binary-format.ts';
import { fromLanes, lane, maskIf, saturate } from '../../lanes.ts';
import { eachLane, horizontal, type Apply, type VectorOperation } from './vector.ts';

/** By the last letter of a mnemonic. */
export const PRECISIONS = Object.entries({ S: BINARY32, D: BINARY64 });

function withNaNs(format: BinaryFormat, inputs: readonly bigint[], result: bigint): bigint {
  if (!format.isNaN(result)) return result;
  return (
    (inputs.find((bits) => format.isNaN(bits)) ?? format.signBit | format.infinity) |
    format.quietBit
  );
}

/** On one lane. An immediate comes last. */
export interface FloatOperation {
  readonly stem: string;
  readonly meaning: string;
  readonly suffix: string;
  readonly isUnary?: boolean;
  readonly compute: (format: BinaryFormat, a: bigint, b: bigint, control: bigint) => bigint;
}

function arithmetic(
  stem: string,
  method: 'add' | 'subtract' | 'multiply' | 'divide',
): FloatOperation {
  return {
    stem,
    meaning: `${method} floating-point numbers`,
    suffix: 'r#',
    compute: (format, a, b) => withNaNs(format, [a, b], format[method](a, b)),
  };
}

/** A NaN, or zeros of either sign, give the second. LLVM adds a `C` when it may swap the two. */
function extremes(stem: string, meaning: string, order: number): FloatOperation[] {
  const compute: FloatOperation['compute'] = (format, a, b) =>
    format.compare(a, b) === order ? a : b;
  return [stem, `${stem}C`].map((one) => ({ stem: one, meaning, suffix: 'r#', compute }));
}

/** For each predicate, the outcomes that satisfy it: Less, Equal, Greater or Unordered. */
const PREDICATES = 'E L LE U LGU EGU GU LEG EU LU LEU - LG EG G LEGU'.split(' ');

export function outcomeOf(format: BinaryFormat, a: bigint, b: bigint): string {
  return 'LEGU'[(format.compare(a, b) ?? 2) + 1];
}

const ROUNDINGS: readonly Rounding[] = ['nearest-even', 'down', 'up', 'toward-zero'];

/** Bit 2 defers to the control register. */
function roundingOf(control: bigint): Rounding {
  return ROUNDINGS[control & 4n ? 0 : Number(control & 3n)];
}

const [ADD, SUBTRACT] = [arithmetic('ADD', 'add'), arithmetic('SUB', 'subtract')];

export const FLOAT_OPERATIONS: readonly FloatOperation[] = [
  ADD,
  SUBTRACT,
  arithmetic('MUL', 'multiply'),
  arithmetic('DIV', 'divide'),
  ...extremes('MIN', 'the first if it is less, else the second', -1),
  ...extremes('MAX', 'the first if it is greater, else the second', 1),
  {
    stem: 'CMP',
    meaning: 'all ones if a comparison holds',
    suffix: 'r#i',
    compute: (format, a, b, control) =>
      maskIf(PREDICATES[Number(control & 15n)].includes(outcomeOf(format, a, b))),
  },
  {
    stem: 'SQRT',
    meaning: 'square root',
    suffix: '#',
    isUnary: true,
    compute: (format, a) => withNaNs(format, [a], format.squareRoot(a)),
  },
  {
    stem: 'ROUND',
    meaning: 'round to a whole number',
    suffix: '#i',
    isUnary: true,
    compute: (format, a, _, control) =>
      withNaNs(format, [a], format.toIntegral(a, roundingOf(control))),
  },
];

/** A NaN keeps its sign and the top of its payload. */
export function resize(from: BinaryFormat, to: BinaryFormat, bits: bigint): bigint {
  if (!from.isNaN(bits)) return to.convert(from, bits);
  const payload = (bits & (from.quietBit - 1n)) << BigInt(to.fractionBits - from.fractionBits);
  return (bits & from.signBit ? to.signBit : 0n) | to.infinity | to.quietBit | payload;
}

/** What does not fit gives the most negative integer. */
export function toInteger(
  format: BinaryFormat,
  bits: bigint,
  width: number,
  truncates: boolean,
): bigint {
  const whole = format.toInteger(truncates ? bits : format.toIntegral(bits));
  return whole !== undefined && saturate(whole, width, true) === whole
    ? whole
    : 1n << BigInt(width - 1);
}

export function fusedMultiplyAdd(
  format: BinaryFormat,
  inputs: readonly bigint[],
  negatesProduct: boolean,
  subtracts: boolean,
): bigint {
  const [a, b, c] = inputs;
  const negated = (bits: bigint, is: boolean): bigint => (is ? bits ^ format.signBit : bits);
  return withNaNs(
    format,
    inputs,
    format.fusedMultiplyAdd(negated(a, negatesProduct), b, negated(c, subtracts)),
  );
}

function packed([letter, format]: [string, BinaryFormat]): VectorOperation[] {
  const each = FLOAT_OPERATIONS.map(({ stem, compute, meaning, ...form }): VectorOperation => ({
    ...form,
    name: `${stem}P${letter}`,
    meaning: `${meaning}, in each lane`,
    apply: (inputs, bits) =>
      eachLane(format.bits, false, (a, b) => compute(format, a, b, inputs[inputs.length - 1]))(
        inputs,
        bits,
      ),
  }));
  const pairs = [ADD, SUBTRACT].map(({ stem, meaning, compute }) => ({
    name: `H${stem}P${letter}`,
    meaning: `${meaning} in neighbouring lanes`,
    apply: horizontal(format.bits, (a, b) => compute(format, a, b, 0n)),
  }));
  const alternate = eachLane(format.bits, false, (a, b, index) =>
    (index & 1 ? ADD : SUBTRACT).compute(format, a, b, 0n),
  );
  return [
    ...each,
    ...pairs,
    {
      name: `ADDSUBP${letter}`,
      meaning: 'subtract in even lanes, and add in odd ones',
      apply: alternate,
    },
  ];
}

/** It converts as many lanes as the vector holds of the wider kind. */
export function conversion(from: number, to: number, convert: (bits: bigint) => bigint): Apply {
  return ([value], bits) =>
    fromLanes(bits / Math.max(from, to), to, (index) => convert(lane(value, from, index)));
}

function conversions(): VectorOperation[] {
  const make = (
    name: string,
    from: number,
    to: number,
    convert: (bits: bigint) => bigint,
  ): VectorOperation => ({
    name,
    meaning: 'convert each lane',
    isUnary: true,
    sourceBits: (bits) => (from < to ? bits / 2 : bits),
    resultBits: (bits) => (to < from ? 128 : bits),
    apply: conversion(from, to, convert),
  });
  return [
    make('CVTPS2PD', 32, 64, (bits) => resize(BINARY32, BINARY64, bits)),
    make('CVTPD2PS', 64, 32, (bits) => resize(BINARY64, BINARY32, bits)),
    {
      ...make('CVTPH2PS', 16, 32, (bits) => resize(BINARY16, BINARY32, bits)),
      encodings: ['avx', 'wide'],
    },
    ...PRECISIONS.flatMap(([letter, format]) => [
      make(`CVTDQ2P${letter}`, 32, format.bits, (bits) =>
        format.fromInteger(BigInt.asIntN(32, bits)),
      ),
      make(`CVTP${letter}2DQ`, format.bits, 32, (bits) => toInteger(format, bits, 32, false)),
      make(`CVTTP${letter}2DQ`, format.bits, 32, (bits) => toInteger(format, bits, 32, true)),
    ]),
  ];
}

export const toHalves: Apply = ([value, control], bits) => {
  const half = BINARY16.rounded(roundingOf(control));
  return conversion(32, 16, (single) => resize(BINARY32, half, single))([value], bits);
};

export function packedFloatOperations(): VectorOperation[] {
  const operations = [...PRECISIONS.flatMap(packed), ...conversions()];
  return operations.map((operation) => ({
    ...operation,
    readsControl: operation.name !== 'CVTDQ2PD',
  }));
}
