/** Rows for floating point in vectors, and the scalar forms that only NEON has. */
import { BINARY32, BINARY64, type Rounding } from '../../../support/binary-format.ts';
import { extreme, formatOfWidth, quietExtreme, toFixedPoint } from '../../floats.ts';
import { maskIf } from '../../lanes.ts';
import { input } from '../rows/shapes.ts';
import { bothSigns, real } from './operations.ts';
import { halvesOf } from './resizing.ts';
import { across, full, half, immediate, implied, intoUpperHalf, lanewise } from './shapes.ts';
import { multiplier, nameOf, pairwise, scalar, unaryRealName, vectorsOf, whole } from './shapes.ts';
import type { DefineVector, LaneOperation, Shape } from './shapes.ts';
import { shiftSuffix } from './shifts.ts';

type Table = Readonly<Record<string, LaneOperation>>;

function relation(
  meaning: string,
  orders: readonly (number | undefined)[],
  ofMagnitudes = false,
): LaneOperation {
  return real(`comparison: all ones where ${meaning}`, (format, ...inputs) => {
    const [a, b] = inputs.map((one) => (ofMagnitudes ? format.magnitude(one) : one));
    return maskIf(orders.includes(format.compare(a, b)));
  });
}

/** By the letter that stands for each in a mnemonic. */
const ROUNDINGS: Readonly<Record<string, Rounding>> = {
  Z: 'toward-zero',
  M: 'down',
  P: 'up',
  A: 'nearest-away',
  N: 'nearest-even',
};

const EXTREMES: Table = {
  FMAX: real('maximum', (format, a, b) => extreme(format, 1, a, b)),
  FMIN: real('minimum', (format, a, b) => extreme(format, -1, a, b)),
  FMAXNM: real('maximum, ignoring NaN', (format, a, b) => quietExtreme(format, 1, a, b)),
  FMINNM: real('minimum, ignoring NaN', (format, a, b) => quietExtreme(format, -1, a, b)),
};
const PAIRED: Table = { ...EXTREMES, FADD: real('add', (format, a, b) => format.add(a, b)) };
const PRODUCTS: Table = {
  FMUL: real('multiply', (format, a, b) => format.multiply(a, b)),
  FMLA: {
    ...real('multiply and add', (format, a, b, old) => format.fusedMultiplyAdd(a, b, old)),
    accumulates: true,
  },
  FMLS: {
    ...real('multiply and subtract', (format, a, b, old) =>
      format.fusedMultiplyAdd(a ^ format.signBit, b, old),
    ),
    accumulates: true,
  },
};
const RELATIONS: Table = {
  FCMEQ: relation('equal', [0]),
  FCMGE: relation('greater or equal', [0, 1]),
  FCMGT: relation('greater', [1]),
};
const WITH_ZERO: Table = {
  ...RELATIONS,
  FCMLE: relation('less or equal', [-1, 0]),
  FCMLT: relation('less', [-1]),
};
const WITH_SCALARS: Table = {
  ...RELATIONS,
  FACGE: relation('no smaller in magnitude', [0, 1], true),
  FACGT: relation('larger in magnitude', [1], true),
  FABD: real('absolute difference', (format, a, b) => format.magnitude(format.subtract(a, b))),
};
const BINARY: Table = {
  ...PAIRED,
  ...PRODUCTS,
  ...WITH_SCALARS,
  FSUB: real('subtract', (format, a, b) => format.subtract(a, b)),
  FDIV: real('divide', (format, a, b) => format.divide(a, b)),
};
const UNARY: Table = {
  FABS: { ...real('absolute value', (format, a) => format.magnitude(a)), rounds: false },
  FNEG: { ...real('negate', (format, a) => a ^ format.signBit), rounds: false },
  FSQRT: real('square root', (format, a) => format.squareRoot(a)),
  ...Object.fromEntries(
    Object.entries({ ...ROUNDINGS, X: ROUNDINGS.N, I: ROUNDINGS.N }).map(([letter, rounding]) => [
      `FRINT${letter}`,
      real('round to a whole number', (format, a) => format.toIntegral(a, rounding)),
    ]),
  ),
};

function defineArithmetic(define: DefineVector, shape: Shape): void {
  const [source, isScalar] = [whole(shape), shape.count === 1];
  const each = (table: Table, name: string, ...more: readonly (typeof source)[]): void => {
    for (const [mnemonic, one] of Object.entries(table))
      define(mnemonic + name, lanewise(mnemonic, one, shape, source, ...more));
  };
  each(WITH_ZERO, `${nameOf(shape)}rz`, implied(0, '#0.0'));
  each(PRODUCTS, `${nameOf(shape)}_indexed`, multiplier(shape.bits));
  if (isScalar) return each(WITH_SCALARS, `${shape.bits}`, source);
  each(UNARY, nameOf(shape, 'f'));
  each(BINARY, nameOf(shape, 'f'), source);
  for (const [name, one] of Object.entries(PAIRED))
    define(`${name}P${nameOf(shape, 'f')}`, pairwise(`${name}P`, one, shape));
  for (const [name, one] of shape.count > 2 ? Object.entries(EXTREMES) : [])
    define(`${name}V${nameOf(shape)}v`, across(`${name}V`, one, shape));
}

/** The second input counts the fractional bits of a fixed-point number. */
function toInteger(rounding: Rounding, signed: boolean): LaneOperation {
  return real('to an integer', (format, a, fraction) =>
    toFixedPoint(format, a, Number(fraction), { bits: format.bits, signed, rounding }),
  );
}

const FROM_INTEGER = real('from an integer', (format, a, fraction) =>
  format.fromInteger(a, -Number(fraction)),
);

function defineConversions(define: DefineVector, shape: Shape): void {
  const [source, fraction] = [whole(shape), immediate(1, shape.bits)];
  const suffix = nameOf(shape, shape.count > 1 ? 'f' : 'i');
  for (const [sign, one] of bothSigns(FROM_INTEGER)) {
    const [from, to] = [`${sign}CVTF`, `FCVTZ${sign}`];
    define(from + suffix, lanewise(from, one, shape, source));
    define(from + shiftSuffix(shape), lanewise(from, one, shape, source, fraction));
    define(
      to + shiftSuffix(shape),
      lanewise(to, toInteger('toward-zero', sign === 'S'), shape, source, fraction),
    );
    for (const [letter, rounding] of Object.entries(ROUNDINGS)) {
      const name = `FCVT${letter}${sign}`;
      const row = lanewise(name, toInteger(rounding, sign === 'S'), shape, source);
      define(name + unaryRealName(shape), row);
    }
  }
}

function defineResizing(define: DefineVector, bits: number): void {
  const from = (size: number): LaneOperation =>
    real('conversion to another precision', (format, a) => format.convert(formatOfWidth(size), a));
  const wide = full(2 * bits);
  for (const { suffix, shape, source } of halvesOf(bits))
    define(`FCVTL${nameOf(shape)}`, lanewise(`FCVTL${suffix}`, from(bits), wide, source));
  const row = lanewise('FCVTN', from(2 * bits), half(bits), whole(wide));
  define(`FCVTN${nameOf(half(bits))}`, row);
  define(`FCVTN${nameOf(full(bits))}`, intoUpperHalf(row, bits));
}

/** The last bit is set if any were lost, so that a second, narrower rounding comes out right. */
const ROUND_TO_ODD = real('conversion to single precision, rounding to odd', (_, a) => {
  const cut = BINARY32.rounded('toward-zero').convert(BINARY64, a);
  return BINARY64.convert(BINARY32, cut) === a || BINARY64.isNaN(a) ? cut : cut | 1n;
});

function defineRoundingToOdd(define: DefineVector): void {
  const row = lanewise('FCVTXN', ROUND_TO_ODD, half(32), whole(full(64)));
  define('FCVTXNv2f32', row);
  define('FCVTXNv4f32', intoUpperHalf(row, 32));
  define('FCVTXNv1i64', lanewise('FCVTXN', ROUND_TO_ODD, scalar(32), whole(scalar(64))));
}

export function defineFloat(define: DefineVector): void {
  for (const bits of [16, 32, 64]) {
    for (const shape of [scalar(bits), ...vectorsOf(bits)]) {
      defineArithmetic(define, shape);
      defineConversions(define, shape);
    }
    // Two halves are read from a whole `d` register.
    const pair = {
      ...whole({ bits, count: 2 }),
      operands: [input(bits === 64 ? 'FPR128' : 'FPR64')],
    };
    for (const [name, one] of Object.entries(PAIRED)) {
      const row = across(`${name}P`, one, { bits, count: 2 });
      define(`${name}Pv2i${bits}p`, { ...row, parts: [row.parts[0], pair] });
    }
    if (bits < 64) defineResizing(define, bits);
  }
  defineRoundingToOdd(define);
}
