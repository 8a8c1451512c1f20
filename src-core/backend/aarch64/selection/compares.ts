/** Gets an `i1` value into the flags: as a compare, or as a chain of conditional compares. */
import { argumentsOf, intrinsicName } from '../../../ir/instructions.ts';
import { Cond, flagsSatisfying, invert } from '../../../isa/aarch64/conditions.ts';
import { W, widthFor, X } from '../../../isa/aarch64/rows/shapes.ts';
import type { OperandArgument } from '../../../mir/build.ts';
import type { Instr } from '../../../model/instr.ts';
import { type Operand } from '../../../model/operand.ts';
import { required } from '../../../support/errors.ts';
import { isWideComparison, junctionOf } from '../../target/patterns.ts';
import {
  compareIntegers,
  comparisonOf,
  constantChoices,
  extensionFor,
  setFlags,
  testMask,
} from './integer-compares.ts';
import {
  complemented,
  emit,
  foldableAs,
  producedBy,
  source,
  widthOf,
  type Context,
} from './values.ts';

const { EQ, NE, HI, LO, LS, GT, GE, LT, LE, MI, PL, VC, VS } = Cond;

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

const LONGEST_CHAIN = 6;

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

function chainableCompare(context: Context, value: Operand): Instr | undefined {
  const compare = producedBy(context, value, 'icmp', 'fcmp');
  const needsTwo =
    compare?.opcode.name === 'fcmp' &&
    FLOAT_CONDITIONS[compare.detail.predicate ?? ''] === undefined;
  return needsTwo ? undefined : compare;
}

/** Emits a junction as `ccmp` after its other input, if one input is a compare. */
export function emitJunction(context: Context, instr: Instr, depth = 0): number | undefined {
  const junction = junctionOf(instr);
  if (!junction || depth >= LONGEST_CHAIN) return undefined;
  const { first: a, second: b } = junction;
  const isOr = junction.operation === 'or';
  const [first, second] = chainableCompare(context, b) ? [a, b] : [b, a];
  const compare = chainableCompare(context, second);
  if (!compare) return undefined;
  const earlier = emitCondition(context, first, depth + 1);
  return compareIf(context, compare, isOr ? invert(earlier) : earlier, isOr);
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
  return call && isWideComparison(call) ? call : producedBy(context, value, 'icmp', 'fcmp');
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
