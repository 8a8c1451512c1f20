/**
 * The sign and payload of a computed NaN are open, so step 0 has no value for it. But it is still a NaN, and
 * a quiet one unless an input signals. So it keeps those bits as partial bytes. A
 * number in its place in memory or in the result is then a difference, and `fcmp` or `minnum` of it is fixed.
 */
import { calleeName } from '../../../ir/instructions.ts';
import { scalarType } from '../../../model/type.ts';
import { findFormat, type FloatFormat } from '../floats.ts';
import { bitsOfCells, cellsOfBits, knownBitsOf, partialByte } from '../values.ts';
import type { Cell, Value } from '../values.ts';
import { libertiesOf } from './float-rules.ts';
import { isOpen, REAL_INSTRUCTIONS, REAL_INTRINSICS, REAL_LIBRARY, realRelation } from './reals.ts';
import type { Action, Site } from './site.ts';

const SOME_NAN = 'some NaN';
type Lane = bigint | typeof SOME_NAN | undefined;
/** For inputs that are numbers or quiet NaNs. */
type Rule = (inputs: readonly bigint[]) => Lane;

function quietNaN({ infinity, quietBit }: FloatFormat): bigint {
  return infinity | quietBit;
}

function lanesOf(value: Value): readonly Value[] {
  return Array.isArray(value) ? value : [value];
}

/** `copysign` would show the sign, and libraries differ in more than the last place of the approximate ones. */
function ruleFor({ name, instr, detail }: Site, format: FloatFormat): Rule | undefined {
  if (name === 'fcmp')
    return ([a, b]) => BigInt(realRelation(detail.predicate ?? '', format, a, b));
  if (name === 'fpext' || name === 'fptrunc')
    return ([a]) => (format.isNaN(a) ? SOME_NAN : undefined);
  const callee = name === 'call' ? calleeName(instr) : undefined;
  const [table, key] = callee
    ? [REAL_LIBRARY, callee.replace(/f$/, '')]
    : [name in REAL_INSTRUCTIONS ? REAL_INSTRUCTIONS : REAL_INTRINSICS, name];
  const operation = Object.hasOwn(table, key) ? table[key] : undefined;
  if (!operation || operation.isApproximate || key === 'copysign') return undefined;
  return (inputs) => {
    const result = operation.compute(format, inputs);
    if (format.isNaN(result)) return SOME_NAN;
    return isOpen(operation, format, inputs, result) ? undefined : result;
  };
}

/** Any one quiet NaN stands for an open one. */
function operandIn(
  format: FloatFormat,
  value: Value,
  bytes: readonly Cell[] | undefined,
  lane: number,
): bigint | undefined {
  const [given, quiet, size] = [lanesOf(value)[lane], quietNaN(format), format.bits / 8];
  if (typeof given === 'bigint')
    return format.isNaN(given) && (given & quiet) !== quiet ? undefined : given;
  const ones = bytes?.slice(size * lane, size * (lane + 1)).map((cell) => knownBitsOf(cell).bits);
  return ones && (bitsOfCells(ones) & quiet) === quiet ? quiet : undefined;
}

function bytesOf(format: FloatFormat, lane: Lane): Cell[] {
  return typeof lane === 'bigint'
    ? cellsOfBits(lane, format.bits / 8)
    : cellsOfBits(quietNaN(format), format.bits / 8).map((ones) => partialByte(ones, ones));
}

/** A call must be of a helper. */
export function withOpenNaNs(site: Site, act: Action): Action {
  if (!site.leavesOpen || !site.program.foreign || site.inputs.length === 0) return act;
  const [format, made] = [site.inputs[0], site.result].map((type) => findFormat(scalarType(type)));
  if (!format || Math.max(format.bits, made?.bits ?? 0) > 64) return act;
  const [rule, { classes, isInexact }] = [ruleFor(site, format), libertiesOf(site)];
  if (!rule || classes !== 0n || isInexact) return act;
  return (inputs, activation) => {
    const result = act(inputs, activation);
    if (typeof result === 'bigint' || !lanesOf(result).includes(undefined)) return result;
    const lanes = lanesOf(result).map((own, lane): Lane => {
      if (typeof own === 'bigint') return own;
      const operands = site.inputs.map((_, at) =>
        operandIn(format, inputs[at], activation.inputBytes?.[at], lane),
      );
      return operands.includes(undefined) ? undefined : rule(operands as bigint[]);
    });
    if (made && lanes.includes(SOME_NAN) && !lanes.includes(undefined))
      activation.resultBytes = lanes.flatMap((lane) => bytesOf(made, lane));
    const values = lanes.map((lane) => (lane === SOME_NAN ? undefined : lane));
    return Array.isArray(result) ? values : values[0];
  };
}
