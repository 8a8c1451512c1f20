/** Gets an `i1` value into the flags: as a compare, or as a chain of conditional compares. */
import {
  argumentsOf,
  intrinsicName,
  signedConstant,
  unsignedConstant,
} from '../../../ir/instructions.ts';
import type { OperandArgument } from '../../../mir/build.ts';
import type { Instr } from '../../../model/instr.ts';
import { def, RegFlag, type Operand } from '../../../model/operand.ts';
import { lowBitMask } from '../../../support/bits.ts';
import { required } from '../../../support/errors.ts';
import { Cond, flagsSatisfying, invert } from '../conditions.ts';
import { arithmeticImmediate, encodeExtend, encodeLogical } from '../immediates.ts';
import { W, widthFor, X, type Width } from '../rows/shapes.ts';
import { arithmeticInput, plainInput, shiftedInput } from './operands.ts';
import {
  complemented,
  constantRegister,
  emit,
  foldableAs,
  isFull,
  negated,
  producedBy,
  source,
  widthOf,
  type Context,
} from './values.ts';

const { EQ, NE, HI, HS, LO, LS, GT, GE, LT, LE, MI, PL, VC, VS } = Cond;

const INTEGER_CONDITIONS: Readonly<Record<string, number>> = {
  eq: EQ,
  ne: NE,
  ugt: HI,
  uge: HS,
  ult: LO,
  ule: LS,
  sgt: GT,
  sge: GE,
  slt: LT,
  sle: LE,
};
const FLOAT_CONDITIONS: Readonly<Record<string, number | undefined>> = {
  oeq: EQ,
  ogt: GT,
  oge: GE,
  olt: MI,
  ole: LS,
  ord: VC,
  uno: VS,
  ugt: HI,
  uge: PL,
  ult: LT,
  ule: LE,
  une: NE,
};

const SWAPPED = new Map<number, number>([
  [HI, LO],
  [LO, HI],
  [HS, LS],
  [LS, HS],
  [GT, LT],
  [LT, GT],
  [GE, LE],
  [LE, GE],
]);
/** `x < c` is `x <= c - 1`: the condition that means the same against a neighbouring constant. */
const NEIGHBOURS = new Map<number, [condition: number, step: bigint]>([
  [LT, [LE, -1n]],
  [LE, [LT, 1n]],
  [GT, [GE, 1n]],
  [GE, [GT, -1n]],
  [LO, [LS, -1n]],
  [LS, [LO, 1n]],
  [HI, [HS, 1n]],
  [HS, [HI, -1n]],
]);

const LONGEST_CHAIN = 6;

export interface Comparison {
  readonly left: Operand;
  readonly right: Operand;
  readonly condition: number;
}

function swapped({ left, right, condition }: Comparison): Comparison {
  return { left: right, right: left, condition: SWAPPED.get(condition) ?? condition };
}

/** With any constant on the right. */
export function comparisonOf({ operands: [, left, right], detail }: Instr): Comparison {
  const comparison = { left, right, condition: INTEGER_CONDITIONS[detail.predicate ?? ''] };
  return unsignedConstant(left) !== undefined && right.isReg ? swapped(comparison) : comparison;
}

function extensionFor(context: Context, { left, right, condition }: Comparison): 'zero' | 'sign' {
  if (condition >= GE) return 'sign';
  const both = (how: 'zero' | 'sign'): boolean =>
    context.isExtended(left, how) && context.isExtended(right, how);
  return !both('zero') && both('sign') ? 'sign' : 'zero';
}

/** The constant as its register would hold it, and its neighbour: each with its condition. */
function constantChoices(context: Context, comparison: Comparison): [bigint, number][] {
  const { right, condition } = comparison;
  const extended =
    extensionFor(context, comparison) === 'sign' ? signedConstant(right) : unsignedConstant(right);
  if (extended === undefined) return [];
  const { bits } = widthOf(context, right);
  const value = BigInt.asIntN(bits, extended);
  const neighbour = NEIGHBOURS.get(condition);
  if (!neighbour) return [[value, condition]];
  const inRange = condition >= GE ? BigInt.asIntN : BigInt.asUintN;
  const next = inRange(bits, value) + neighbour[1];
  const choices: [bigint, number][] = [[value, condition]];
  if (inRange(bits, next) === next) choices.push([BigInt.asIntN(bits, next), neighbour[0]]);
  // A compare with zero can often be merged with what comes before it.
  return next === 0n ? choices.reverse() : choices;
}

function setFlags(
  context: Context,
  name: string,
  width: Width,
  args: readonly OperandArgument[],
): void {
  emit(context, name, [def(width.zero, RegFlag.Dead), ...args]);
}

function testMask(context: Context, value: Operand, mask: bigint): void {
  const width = widthOf(context, value);
  const field = encodeLogical(mask, width.bits);
  const last = field ?? constantRegister(context, mask, width);
  setFlags(context, `ANDS${width.letter}${field === undefined ? 'rr' : 'ri'}`, width, [
    context.use(value),
    last,
  ]);
}

/** Sets Z as `value == 0` would, if `tst` does that better than `cmp`. */
function testBits(context: Context, value: Operand): boolean {
  const and = foldableAs(context, value, 'and');
  const mask = and && unsignedConstant(and.operands[2]);
  const width = widthOf(context, value);
  if (and && mask !== undefined) {
    testMask(context, and.operands[1], mask);
  } else if (!context.isExtended(value, 'zero')) {
    testMask(context, value, lowBitMask(context.bitsOf(value)));
  } else if (and) {
    const [, a, b] = and.operands;
    const last = shiftedInput(context, b) ?? plainInput(context, b);
    setFlags(context, `ANDS${width.letter}${last.suffix}`, width, [context.use(a), ...last.args()]);
  } else {
    return false;
  }
  return true;
}

function compareRegisters(context: Context, comparison: Comparison): number {
  const { left, right, condition } = comparison;
  const width = widthOf(context, left);
  const compare = (suffix: string, args: readonly OperandArgument[], name = 'SUBS'): number => {
    setFlags(context, name + width.letter + suffix, width, args);
    return condition;
  };
  if (!isFull(context, left)) {
    const [extension, bits] = [extensionFor(context, comparison), context.bitsOf(left)];
    const first = context.useExtended(left, extension);
    const extendsItself =
      (bits === 8 || bits === 16) && right.isReg && !context.isExtended(right, extension);
    return extendsItself
      ? compare('rx', [first, context.use(right), encodeExtend(bits, extension === 'sign', 0)])
      : compare('rr', [first, context.useExtended(right, extension)]);
  }
  const opposite = condition <= NE ? negated(context, right) : undefined;
  if (opposite) return compare('rr', [context.use(left), context.use(opposite)], 'ADDS');
  const folded = arithmeticInput(context, right);
  if (!folded && arithmeticInput(context, left))
    return compareRegisters(context, swapped(comparison));
  const last = folded ?? plainInput(context, right);
  return compare(last.suffix, [context.use(left), ...last.args()]);
}

/**
 * In a narrow `x - low < count`, a difference below zero fails the test whether it wraps round or
 * not, so it need not be masked. The subtraction is selected as one on the whole register.
 */
function isRangeCheck(context: Context, { left, right, condition }: Comparison): boolean {
  const add = context.producer(left);
  if (
    add?.opcode.name !== 'add' ||
    isFull(context, left) ||
    ![LO, LS, HI, HS].some((one) => one === condition)
  )
    return false;
  const [amount, limit] = [signedConstant(add.operands[2]), unsignedConstant(right)];
  if (amount === undefined || limit === undefined || amount >= 0n || !add.operands[1].isVirtual)
    return false;
  return (
    limit - amount <= lowBitMask(context.bitsOf(left)) &&
    context.isExtended(add.operands[1], 'zero')
  );
}

function compareIntegers(context: Context, comparison: Comparison): number {
  const { left, right } = comparison;
  if (comparison.condition <= NE && unsignedConstant(right) === 0n && testBits(context, left)) {
    return comparison.condition;
  }
  const width = widthOf(context, left);
  for (const [value, condition] of constantChoices(context, comparison)) {
    const immediate = arithmeticImmediate(value < 0n ? -value : value);
    if (!immediate) continue;
    const first = isRangeCheck(context, comparison)
      ? context.use(left)
      : context.useExtended(left, extensionFor(context, comparison));
    setFlags(context, `${value < 0n ? 'ADDS' : 'SUBS'}${width.letter}ri`, width, [
      first,
      ...immediate,
    ]);
    return condition;
  }
  return compareRegisters(context, comparison);
}

export function precisionLetter(context: Context, value: Operand): 'S' | 'D' {
  return context.bitsOf(value) === 32 ? 'S' : 'D';
}

function isFloatZero({ constant }: Operand): boolean {
  return constant?.kind === 'float' && constant.bits === 0n;
}

function compareFloats(context: Context, { operands: [, left, right], detail }: Instr): number {
  const { predicate = '' } = detail;
  if (predicate === 'true' || predicate === 'false') {
    setFlags(context, 'SUBSWrr', W, [W.zero, W.zero]);
    return predicate === 'true' ? EQ : NE;
  }
  const letter = precisionLetter(context, left);
  const condition = FLOAT_CONDITIONS[predicate];
  const first = context.use(left);
  if (isFloatZero(right)) emit(context, `FCMP${letter}ri`, [first]);
  else emit(context, `FCMP${letter}rr`, [first, context.use(right)]);
  if (condition !== undefined) return condition;
  // `one` and `ueq`: make "unordered" look like "equal".
  emit(context, `FCCMP${letter}rr`, [first, context.use(right), flagsSatisfying(EQ), VC]);
  return predicate === 'one' ? NE : EQ;
}

/** Compares only if `guard` holds; otherwise the result, whose condition is returned, is `fallback`. */
function compareIf(context: Context, compare: Instr, guard: number, fallback: boolean): number {
  const finish = (name: string, args: readonly OperandArgument[], condition: number): number => {
    emit(context, name, [
      ...args,
      flagsSatisfying(fallback ? condition : invert(condition)),
      guard,
    ]);
    return condition;
  };
  if (compare.opcode.name === 'fcmp') {
    const [, left, right] = compare.operands;
    const condition = required(FLOAT_CONDITIONS[compare.detail.predicate ?? ''], 'condition');
    return finish(
      `FCCMP${precisionLetter(context, left)}rr`,
      [context.use(left), context.use(right)],
      condition,
    );
  }
  const comparison = comparisonOf(compare);
  const extension = extensionFor(context, comparison);
  const { letter } = widthOf(context, comparison.left);
  const first = context.useExtended(comparison.left, extension);
  const small = constantChoices(context, comparison).find(([value]) => value > -32n && value < 32n);
  if (!small)
    return finish(
      `CCMP${letter}r`,
      [first, context.useExtended(comparison.right, extension)],
      comparison.condition,
    );
  const [value, condition] = small;
  return finish(
    `${value < 0n ? 'CCMN' : 'CCMP'}${letter}i`,
    [first, value < 0n ? -value : value],
    condition,
  );
}

export interface Junction {
  readonly isOr: boolean;
  readonly inputs: readonly [Operand, Operand];
}

/** Recognises `and` and `or` of `i1`, also as the `select`s that keep poison out of them. */
export function junctionOf(context: Context, { opcode, operands }: Instr): Junction | undefined {
  const [result, a, b, c] = operands;
  if (context.bitsOf(result) !== 1) return undefined;
  if (opcode.name !== 'select') return { isOr: opcode.name === 'or', inputs: [a, b] };
  if (unsignedConstant(c) === 0n) return { isOr: false, inputs: [a, b] };
  return unsignedConstant(b) === 1n ? { isOr: true, inputs: [a, c] } : undefined;
}

function chainableCompare(context: Context, value: Operand): Instr | undefined {
  const compare = producedBy(context, value, 'icmp', 'fcmp');
  const needsTwo =
    compare?.opcode.name === 'fcmp' &&
    FLOAT_CONDITIONS[compare.detail.predicate ?? ''] === undefined;
  return needsTwo ? undefined : compare;
}

/** Emits a junction as `ccmp` after its other input, if one input is a compare. */
export function emitJunction(context: Context, instr: Instr, depth = 0): number | undefined {
  const junction = junctionOf(context, instr);
  if (!junction || depth >= LONGEST_CHAIN) return undefined;
  const [a, b] = junction.inputs;
  const [first, second] = chainableCompare(context, b) ? [a, b] : [b, a];
  const compare = chainableCompare(context, second);
  if (!compare) return undefined;
  const earlier = emitCondition(context, first, depth + 1);
  return compareIf(context, compare, junction.isOr ? invert(earlier) : earlier, junction.isOr);
}

/** Sets the flags from `icmp`, `fcmp` or a wide comparison, and returns the condition for "true". */
export function emitCompare(context: Context, compare: Instr): number {
  if (compare.opcode.name === 'icmp') return compareIntegers(context, comparisonOf(compare));
  if (compare.opcode.name === 'fcmp') return compareFloats(context, compare);
  const [lowA, highA, lowB, highB] = argumentsOf(compare).map((word) => source(context, word));
  setFlags(context, 'SUBSXrr', X, [lowA, lowB]);
  setFlags(context, 'SBCSXr', X, [highA, highB]);
  return intrinsicName(compare) === 'spillway.slt.wide' ? LT : LO;
}

export function compareBehind(context: Context, value: Operand): Instr | undefined {
  const call = foldableAs(context, value, 'call');
  return call && intrinsicName(call)?.endsWith('lt.wide')
    ? call
    : producedBy(context, value, 'icmp', 'fcmp');
}

/** Sets the flags from any `i1`. Building a constant never touches them, so it may come after. */
export function emitCondition(context: Context, value: Operand, depth = 0): number {
  const compare = compareBehind(context, value);
  if (compare) return emitCompare(context, compare);
  const opposite = depth < LONGEST_CHAIN ? complemented(context, value) : undefined;
  if (opposite) return invert(emitCondition(context, opposite, depth + 1));
  const junction = foldableAs(context, value, 'and', 'or', 'select');
  const chained = junction && emitJunction(context, junction, depth);
  if (chained !== undefined) return chained;
  testMask(context, value, 1n);
  return NE;
}

/** Gives `instr` the value 1, or all ones, if the condition holds, and else 0. */
export function materializeCondition(
  context: Context,
  instr: Instr,
  condition: number,
  name = 'CSINC',
): true {
  const { letter, zero } = widthFor(context.bitsOf(instr.operands[0]));
  return emit(context, `${name}${letter}r`, [context.result(instr), zero, zero, invert(condition)]);
}
