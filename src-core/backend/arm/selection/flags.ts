/**
 * Sets the flags from an `i1`. A comparison is repeated next to each of its users, so the flags
 * never live for long: call this after getting every other operand.
 */
import { argumentsOf, intrinsicName } from '../../../ir/instructions.ts';
import { IR } from '../../../ir/opcodes.ts';
import { Cond, opposite } from '../../../isa/arm/conditions.ts';
import { bitField, inRange, isModifiedImmediate } from '../../../isa/arm/immediates.ts';
import { ARM } from '../../../isa/arm/opcodes.ts';
import type { Instr } from '../../../model/instr.ts';
import type { Operand } from '../../../model/operand.ts';
import type { VirtReg } from '../../../model/register.ts';
import { isWideComparison } from '../../target/patterns.ts';
import { lowWordByImmediate } from './arithmetic.ts';
import { commuted, signed, unsigned, type ThumbBuilder } from './builder.ts';
import { narrowCost, number } from './constants.ts';
import { compareFloats } from './float.ts';
import { shiftedOperand } from './shifted.ts';

// prettier-ignore
const CONDITIONS: Readonly<Record<string, number>> = {
  eq: Cond.eq, ne: Cond.ne, ult: Cond.lo, ule: Cond.ls, ugt: Cond.hi, uge: Cond.hs,
  slt: Cond.lt, sle: Cond.le, sgt: Cond.gt, sge: Cond.ge,
};

function bothWays(pairs: readonly (readonly [number, number])[]): Map<number, number> {
  return new Map(pairs.flatMap(([a, b]) => [[a, b] as const, [b, a] as const]));
}

/** The condition with its inputs swapped. */
// prettier-ignore
const MIRRORED = bothWays([[Cond.lo, Cond.hi], [Cond.ls, Cond.hs], [Cond.lt, Cond.gt], [Cond.le, Cond.ge]]);
/** `x < 256` is `x <= 255`: the same test against a neighbouring constant. */
// prettier-ignore
const NEIGHBOUR = bothWays([[Cond.lo, Cond.ls], [Cond.hi, Cond.hs], [Cond.lt, Cond.le], [Cond.gt, Cond.ge]]);
const NEIGHBOUR_IS_BELOW: readonly number[] = [Cond.lo, Cond.hs, Cond.lt, Cond.ge];

export interface Comparison {
  readonly condition: number;
  readonly left: Operand;
  readonly right: Operand;
}

export function mirrored({ condition, left, right }: Comparison): Comparison {
  return { condition: MIRRORED.get(condition) ?? condition, left: right, right: left };
}

/** With a constant on the right. */
export function comparisonOf({ detail, operands: [, left, right] }: Instr): Comparison {
  const comparison = { condition: CONDITIONS[detail.predicate ?? ''], left, right };
  return unsigned(left) === undefined ? comparison : mirrored(comparison);
}

/** `mi` or `pl`, if the comparison asks only for the sign of its left side. */
export function signTest({ condition, right }: Comparison): number | undefined {
  const value = signed(right);
  if (value === 0 && (condition === Cond.lt || condition === Cond.ge))
    return condition === Cond.lt ? Cond.mi : Cond.pl;
  if (value === -1 && (condition === Cond.le || condition === Cond.gt))
    return condition === Cond.le ? Cond.mi : Cond.pl;
  return undefined;
}

/** Returns the condition that holds when the value is true. */
export function setFlags(build: ThumbBuilder, value: Operand): number {
  const { context } = build;
  const producer = context.producer(value);
  if (producer) {
    context.foldable(value); // links the new instructions to it
    if (producer.opcode === IR.icmp || producer.opcode === IR.fcmp || isWideComparison(producer)) {
      return flagsOfComparison(build, producer);
    }
    if (producer.opcode === IR.xor && unsigned(producer.operands[2]) === 1) {
      return opposite(setFlags(build, producer.operands[1]));
    }
  }
  if (!context.isExtended(value, 'zero')) return opposite(testBits(build, build.use(value), 1));
  build.emit('cmpWith', build.use(value), 0);
  return Cond.ne;
}

export function flagsOfComparison(build: ThumbBuilder, instr: Instr): number {
  if (instr.opcode === IR.fcmp) return compareFloats(build, instr);
  return instr.opcode === IR.icmp ? compare(build, comparisonOf(instr)) : compareWide(build, instr);
}

function compare(build: ThumbBuilder, comparison: Comparison): number {
  const { condition, left, right } = comparison;
  const sign = signTest(comparison);
  if (sign !== undefined) return testSign(build, left, sign);
  if (condition <= Cond.ne && unsigned(right) === 0) {
    const ifZero = testZero(build, left);
    return condition === Cond.eq ? ifZero : opposite(ifZero);
  }
  const extension = extensionFor(build, comparison);
  const value = extension === 'sign' ? signed(right) : unsigned(right);
  const a = build.context.useExtended(left, extension);
  if (value !== undefined) return compareWithNumber(build, a, value | 0, condition);
  const shifted = build.thumb2 && shiftedOperand(build, right);
  if (shifted) build.emit(ARM.t2CMPrs, a, ...shifted);
  else build.emit('cmp', a, build.context.useExtended(right, extension));
  return condition;
}

/** Sign extension keeps the unsigned order too, so it serves when it is there already. */
export function extensionFor(
  { context }: ThumbBuilder,
  { condition, left, right }: Comparison,
): 'zero' | 'sign' {
  const has = (extension: 'zero' | 'sign'): boolean =>
    [left, right].every((value) => !value.isVirtual || context.isExtended(value, extension));
  return condition >= Cond.ge || (!has('zero') && has('sign')) ? 'sign' : 'zero';
}

function compareWithNumber(
  build: ThumbBuilder,
  left: VirtReg,
  value: number,
  condition: number,
): number {
  const cost = (constant: number): number => comparisonCost(build, constant);
  const step = NEIGHBOUR_IS_BELOW.includes(condition) ? -1 : 1;
  const exact = (condition >= Cond.ge ? value : value >>> 0) + step;
  const wraps = exact !== (condition >= Cond.ge ? exact | 0 : exact >>> 0);
  const neighbour = NEIGHBOUR.get(condition);
  const moves = neighbour !== undefined && !wraps && cost(exact | 0) < cost(value);
  emitComparison(build, left, moves ? exact | 0 : value);
  return moves ? neighbour : condition;
}

function comparisonCost({ thumb2 }: ThumbBuilder, value: number): number {
  if (inRange(value, 0, 255)) return 0;
  if (thumb2) return isModifiedImmediate(value) || isModifiedImmediate(-value) ? 2 : 4;
  return inRange(value, -7, -1) ? 1 : inRange(value, -255, -1) ? 2 : narrowCost(value);
}

/** Adding a number sets the flags as comparing with its negation does. */
function emitComparison(build: ThumbBuilder, left: VirtReg, value: number): void {
  if (build.thumb2 ? isModifiedImmediate(value) : inRange(value, 0, 255))
    build.emit('cmpWith', left, value);
  else if (build.thumb2 && value < -7 && isModifiedImmediate(-value))
    build.emit(ARM.t2CMNri, left, -value);
  else if (inRange(value, -255, -1))
    lowWordByImmediate(build, build.temporary(), left, -value, false);
  else build.emit('cmp', left, number(build, value));
}

function testSign(build: ThumbBuilder, value: Operand, condition: number): number {
  const spare = build.context.isExtended(value, 'sign') ? 0 : 32 - build.context.bitsOf(value);
  if (spare === 0) build.emit('cmpWith', build.use(value), 0);
  else build.withFlags('shlBy', build.temporary(), build.use(value), spare);
  return condition;
}

/** Returns the condition that holds when the value is zero. */
function testZero(build: ThumbBuilder, value: Operand): number {
  const { context } = build;
  const and = build.absorb(value, IR.and);
  if (and) {
    const [left, right] = commuted(and);
    const mask = unsigned(right);
    if (mask) return testBits(build, build.use(left), mask);
    if (context.isExtended(value, 'zero')) {
      build.emit('tst', build.use(left), build.use(right));
      return Cond.eq;
    }
  }
  if (!context.isExtended(value, 'zero') && !context.isExtended(value, 'sign')) {
    return testBits(build, build.use(value), 2 ** context.bitsOf(value) - 1);
  }
  build.emit('cmpWith', build.use(value), 0);
  return Cond.eq;
}

/** Returns the condition that holds when all the bits of the mask are clear. A shift needs no constant. */
function testBits(build: ThumbBuilder, value: VirtReg, mask: number): number {
  const field = bitField(mask);
  const above = field ? 32 - field.low - field.width : 0;
  if (field && above > 0 && (field.low === 0 || field.width === 1)) {
    build.withFlags('shlBy', build.temporary(), value, above);
    return field.low === 0 ? Cond.eq : Cond.pl;
  }
  if (field && above === 0 && field.low > 0)
    build.withFlags('lshrBy', build.temporary(), value, field.low);
  else if (build.thumb2 && isModifiedImmediate(mask)) build.emit(ARM.t2TSTri, value, mask | 0);
  else build.emit('tst', value, number(build, mask));
  return Cond.eq;
}

/** Subtracts both words, and keeps only the flags. */
function compareWide(build: ThumbBuilder, instr: Instr): number {
  const [lowA, highA, lowB, highB] = argumentsOf(instr);
  const [low, high] = [signed(lowB), signed(highB)];
  const immediate = build.thumb2 && high !== undefined && isModifiedImmediate(high);
  const upper = [build.use(highA), immediate ? high : build.use(highB)];
  if (low === undefined) build.emit('cmp', build.use(lowA), build.use(lowB));
  else emitComparison(build, build.use(lowA), low);
  build.withFlags(immediate ? ARM.t2SBCri : 'sbc', build.temporary(), ...upper);
  return intrinsicName(instr) === 'spillway.ult.wide' ? Cond.lo : Cond.lt;
}
