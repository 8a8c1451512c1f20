/** Rules for arithmetic on vectors of integers. */
import { argumentsOf } from '../../../../ir/instructions.ts';
import { nameOf } from '../../../../isa/aarch64/neon/shapes.ts';
import { X } from '../../../../isa/aarch64/rows/shapes.ts';
import type { Instr } from '../../../../model/instr.ts';
import type { Operand } from '../../../../model/operand.ts';
import type { VirtReg } from '../../../../model/register.ts';
import { lowBitMask } from '../../../../support/bits.ts';
import type { SelectionRule } from '../../../target/selection.ts';
import { splatBits } from '../../../target/vectors.ts';
import { always, bothOrders, compute, define, foldableAs, producedBy, rule } from '../values.ts';
import type { Context, Rules } from '../values.ts';
import { bytesSuffix, defineFrom, resized, shapeOf, sizeOf, suffixOf } from './registers.ts';
import { asExtended, asFactor, extendedFrom, narrowInputs, type Extended } from './widening.ts';

const SIGNS = [
  ['U', false],
  ['S', true],
] as const;

/** One instruction on all the vectors that an IR instruction or an intrinsic is given. */
function lanewise(mnemonic: string, suffix = suffixOf): SelectionRule {
  return always('vector-operation', (context, instr) => {
    const inputs = instr.opcode.name === 'call' ? argumentsOf(instr) : instr.inputs;
    const vectors = inputs.filter((input) => context.fn.typeOf(input).kind === 'vector');
    const registers = vectors.map((input) => context.use(input));
    define(context, instr, mnemonic + suffix(context, vectors[0]), registers);
  });
}

/** `kept` is an input that has wide lanes already. */
function defineWidening(
  context: Context,
  instr: Instr,
  mnemonic: string,
  inputs: readonly (Extended | undefined)[],
  kept?: Operand,
): boolean {
  if (!inputs.every((input) => input !== undefined)) return false;
  const wide = shapeOf(context, instr.operands[0]);
  const { suffix, registers } = narrowInputs(context, wide, inputs);
  const args = kept ? [context.use(kept), ...registers] : registers;
  return define(context, instr, `${mnemonic}${suffix}_${nameOf(wide)}`, args);
}

function longProduct(
  context: Context,
  instr: Instr,
  product: Instr,
  verb: string,
  kept?: Operand,
): boolean {
  return SIGNS.some(([sign, signed]) => {
    const factors = product.inputs.map((factor) => asFactor(context, factor, signed));
    return defineWidening(context, instr, sign + verb, factors, kept);
  });
}

/** The amount of a shift that is the same in each lane, and neither 0 nor too large. */
function uniformShift(context: Context, { operands }: Instr): number | undefined {
  const amount = splatBits(operands[2]);
  return amount && amount < shapeOf(context, operands[0]).bits ? Number(amount) : undefined;
}

function sumRules(verb: 'ADD' | 'SUB'): SelectionRule[] {
  const inOrder = (
    name: string,
    select: (context: Context, instr: Instr, first: Operand, last: Operand) => boolean,
  ): SelectionRule =>
    rule(name, (context, instr) =>
      bothOrders(instr)
        .slice(0, verb === 'ADD' ? 2 : 1)
        .some((both) => select(context, instr, ...both)),
    );
  return [
    inOrder(
      'vector-negate',
      (context, instr, first, last) =>
        verb === 'SUB' &&
        splatBits(first) === 0n &&
        define(context, instr, `NEG${suffixOf(context, last)}`, [context.use(last)]),
    ),
    inOrder('vector-multiply-and-accumulate', (context, instr, first, last) => {
      const [product, name] = [foldableAs(context, last, 'mul'), verb === 'ADD' ? 'MLA' : 'MLS'];
      if (!product) return false;
      if (longProduct(context, instr, product, `${name}L`, first)) return true;
      if (shapeOf(context, last).bits === 64) return false;
      const args = [first, ...product.inputs].map((input) => context.use(input));
      return define(context, instr, name + suffixOf(context, last), args);
    }),
    rule('extend-both-and-add', (context, instr) =>
      SIGNS.some(([sign, signed]) => {
        const inputs = instr.inputs.map((input) => asExtended(context, input, signed));
        return defineWidening(context, instr, `${sign}${verb}L`, inputs);
      }),
    ),
    inOrder('extend-and-add', (context, instr, first, last) =>
      SIGNS.some(([sign, signed]) =>
        defineWidening(
          context,
          instr,
          `${sign}${verb}W`,
          [asExtended(context, last, signed)],
          first,
        ),
      ),
    ),
    inOrder('shift-and-accumulate', (context, instr, first, last) => {
      const shift = verb === 'ADD' ? foldableAs(context, last, 'lshr', 'ashr') : undefined;
      const amount = shift && uniformShift(context, shift);
      if (!shift || amount === undefined) return false;
      const name = `${shift.opcode.name === 'lshr' ? 'U' : 'S'}SRA${suffixOf(context, last)}_shift`;
      return define(context, instr, name, [
        context.use(first),
        context.use(shift.operands[1]),
        amount,
      ]);
    }),
    lanewise(verb),
  ];
}

const multiplyInGeneralRegisters = rule('multiply-each-lane', (context, instr) => {
  if (shapeOf(context, instr.operands[0]).bits < 64) return false;
  const factors = instr.inputs.map((input) => context.use(input));
  const [low, high] = [0, 1].map((lane) =>
    compute(context, 'MADDXrrr', [
      ...factors.map((one) => compute(context, 'UMOVvi64', [one, lane])),
      X.zero,
    ]),
  );
  const first = resized(context, compute(context, 'FMOVXDr', [low]), 64, 128);
  return define(context, instr, 'INSvi64gpr', [first, 1, high]);
});

/** `x`, for `xor x, -1`. */
function complementOf(context: Context, xor: Instr | undefined): Operand | undefined {
  const ones = xor && lowBitMask(shapeOf(context, xor.operands[0]).bits);
  return xor && splatBits(xor.operands[2]) === ones ? xor.operands[1] : undefined;
}

function withComplement(mnemonic: string): SelectionRule {
  return rule('vector-logic-with-complement', (context, instr) =>
    bothOrders(instr).some(([first, last]) => {
      const inner = complementOf(context, producedBy(context, last, 'xor'));
      const name = mnemonic + bytesSuffix(context, last);
      return (
        inner !== undefined &&
        define(context, instr, name, [context.use(first), context.use(inner)])
      );
    }),
  );
}

const complement = rule('vector-complement', (context, instr) => {
  const inner = complementOf(context, instr);
  return (
    inner !== undefined &&
    define(context, instr, `NOT${bytesSuffix(context, inner)}`, [context.use(inner)])
  );
});

const extendAndShift = rule('extend-and-shift', (context, instr) => {
  const [wide, amount] = [shapeOf(context, instr.operands[0]), uniformShift(context, instr)];
  return SIGNS.some(([sign, signed]) => {
    const input = asExtended(context, instr.operands[1], signed);
    if (!input || amount === undefined || amount > wide.bits / 2) return false;
    const { suffix, registers } = narrowInputs(context, wide, [input]);
    return amount === wide.bits / 2
      ? define(context, instr, `SHLL${suffix}`, registers)
      : define(context, instr, `${sign}SHLL${suffix}_shift`, [...registers, amount]);
  });
});

/** A shift by a vector goes left, or right where the amount is negative. */
function shiftRules(byConstant: string, byVector: string): SelectionRule[] {
  return [
    rule('vector-shift-by-constant', (context, instr) => {
      const [value, amount] = [instr.operands[1], uniformShift(context, instr)];
      const name = `${byConstant}${suffixOf(context, value)}_shift`;
      return amount !== undefined && define(context, instr, name, [context.use(value), amount]);
    }),
    always('shift-by-vector', (context, instr) => {
      const [value, amount] = instr.inputs.map((input) => context.use(input));
      const suffix = suffixOf(context, instr.operands[0]);
      const by = byConstant === 'SHL' ? amount : compute(context, `NEG${suffix}`, [amount]);
      define(context, instr, byVector + suffix, [value, by]);
    }),
  ];
}

export function extendLanes(sign: 'S' | 'U'): SelectionRule {
  return always('extend-lanes', (context, instr) => {
    const [result, value] = instr.operands;
    const { suffix, registers } = narrowInputs(context, shapeOf(context, result), [
      extendedFrom(context, value),
    ]);
    define(context, instr, `${sign}SHLL${suffix}_shift`, [...registers, 0]);
  });
}

export const narrowLanes = rule('narrow-lanes', (context, instr) => {
  // `llvm.trunc`, which rounds, has the same name.
  if (instr.opcode.name === 'call') return false;
  const [result, value] = instr.operands;
  const shape = shapeOf(context, result);
  const shift = foldableAs(context, value, 'lshr', 'ashr');
  const amount = shift && uniformShift(context, shift);
  if (!shift || amount === undefined || amount > shape.bits)
    return define(context, instr, `XTN${nameOf(shape)}`, [context.use(value)]);
  return define(context, instr, `SHRN${nameOf(shape)}_shift`, [
    context.use(shift.operands[1]),
    amount,
  ]);
});

const countOnes = always('count-ones-in-lanes', (context, instr) => {
  const [value] = argumentsOf(instr);
  const size = context.bitsOf(value);
  let sums = compute(context, `CNT${bytesSuffix(context, value)}`, [context.use(value)]);
  for (let bits = 8; bits < shapeOf(context, value).bits; bits *= 2)
    sums = compute(context, `UADDLPv${size / bits}i${bits}_v${size / bits / 2}i${2 * bits}`, [
      sums,
    ]);
  defineFrom(context, instr, sums, size);
});

function reverseBytes(context: Context, value: Operand): VirtReg {
  const { bits } = shapeOf(context, value);
  const reg = context.use(value);
  return bits === 8 ? reg : compute(context, `REV${bits}${bytesSuffix(context, value)}`, [reg]);
}

function reversal(name: string, ofBits: boolean): SelectionRule {
  return always(name, (context, instr) => {
    const [value] = argumentsOf(instr);
    const bytes = reverseBytes(context, value);
    const reversed = ofBits
      ? compute(context, `RBIT${bytesSuffix(context, value)}`, [bytes])
      : bytes;
    defineFrom(context, instr, reversed, sizeOf(shapeOf(context, value)));
  });
}

/** These have no form for lanes of 64 bits. */
export const UP_TO_WORDS = { smax: 'SMAX', smin: 'SMIN', umax: 'UMAX', umin: 'UMIN', ctlz: 'CLZ' };
const AT_ANY_WIDTH = {
  abs: 'ABS',
  'sadd.sat': 'SQADD',
  'uadd.sat': 'UQADD',
  'ssub.sat': 'SQSUB',
  'usub.sat': 'UQSUB',
};

export function lanewiseRules(table: Readonly<Record<string, string>>): Rules {
  return Object.fromEntries(Object.entries(table).map(([key, name]) => [key, [lanewise(name)]]));
}

export const INTEGER_RULES: Rules = {
  ...lanewiseRules({ ...UP_TO_WORDS, ...AT_ANY_WIDTH }),
  add: sumRules('ADD'),
  sub: sumRules('SUB'),
  mul: [
    rule('extend-and-multiply', (context, instr) => longProduct(context, instr, instr, 'MULL')),
    multiplyInGeneralRegisters,
    lanewise('MUL'),
  ],
  and: [withComplement('BIC'), lanewise('AND', bytesSuffix)],
  or: [withComplement('ORN'), lanewise('ORR', bytesSuffix)],
  xor: [complement, lanewise('EOR', bytesSuffix)],
  shl: [extendAndShift, ...shiftRules('SHL', 'USHL')],
  lshr: shiftRules('USHR', 'USHL'),
  ashr: shiftRules('SSHR', 'SSHL'),
  ctpop: [countOnes],
  bswap: [reversal('reverse-bytes-in-lanes', false)],
  bitreverse: [reversal('reverse-bits-in-lanes', true)],
};
