/** Rules for comparisons as values, and for `select`. */
import { unsignedConstant } from '../../../ir/instructions.ts';
import { invert } from '../../../isa/aarch64/conditions.ts';
import type { Instr } from '../../../model/instr.ts';
import type { Operand } from '../../../model/operand.ts';
import type { Reg } from '../../../model/register.ts';
import { lowBitMask } from '../../../support/bits.ts';
import { junctionOf } from '../../target/patterns.ts';
import {
  compareBehind,
  emitCompare,
  emitCondition,
  emitJunction,
  materializeCondition,
  precisionLetter,
} from './compares.ts';
import {
  always,
  complemented,
  define,
  foldableAs,
  isFloat,
  isFull,
  negated,
  rule,
  source,
  widthOf,
  type Context,
  type Rules,
} from './values.ts';

/** A select that makes its "else" value from another, which is zero when there is no `from`. */
interface Derivation {
  readonly name: string;
  readonly from?: Operand;
}

function deriveConstant(value: bigint, bits: number, chosen: Operand): Derivation | undefined {
  if (value === 1n) return { name: 'CSINC' };
  if (value === lowBitMask(bits)) return { name: 'CSINV' };
  const other = unsignedConstant(chosen);
  if (other === undefined || value === 0n) return undefined;
  const results = { CSINC: other + 1n, CSINV: ~other, CSNEG: -other };
  const found = Object.entries(results).find(
    ([, result]) => BigInt.asUintN(bits, result) === value,
  );
  return found && { name: found[0], from: chosen };
}

function derive(context: Context, value: Operand, chosen: Operand): Derivation | undefined {
  const constant = unsignedConstant(value);
  if (constant !== undefined) return deriveConstant(constant, widthOf(context, value).bits, chosen);
  const instr = foldableAs(context, value, 'add', 'sub', 'xor');
  if (instr?.opcode.name === 'add') {
    return unsignedConstant(instr.operands[2]) === 1n
      ? { name: 'CSINC', from: instr.operands[1] }
      : undefined;
  }
  if (!instr || !isFull(context, value)) return undefined;
  const from = negated(context, value) ?? complemented(context, value);
  return from && { name: instr.opcode.name === 'sub' ? 'CSNEG' : 'CSINV', from };
}

function selectDerived(context: Context, instr: Instr): boolean {
  const [result, test, ifTrue, ifFalse] = instr.operands;
  const { letter, zero } = widthOf(context, result);
  for (const [chosen, other] of [
    [ifTrue, ifFalse],
    [ifFalse, ifTrue],
  ]) {
    const derivation = derive(context, other, chosen);
    if (!derivation) continue;
    const { name, from } = derivation;
    const first = source(context, chosen);
    const second: Reg = from === chosen ? first : from ? source(context, from) : zero;
    const condition = emitCondition(context, test);
    return define(context, instr, `${name}${letter}r`, [
      first,
      second,
      chosen === ifTrue ? condition : invert(condition),
    ]);
  }
  return false;
}

const compareAndSet = always('compare-and-set', (context, instr) =>
  materializeCondition(context, instr, emitCompare(context, instr)),
);

export const chainedCompares = rule('chained-compares', (context, instr) => {
  const junction = context.bitsOf(instr.operands[0]) === 1 ? junctionOf(instr) : undefined;
  const inputs = junction && [junction.first, junction.second];
  if (!inputs?.every((input) => foldableAs(context, input, 'icmp', 'fcmp', 'and', 'or', 'select')))
    return false;
  const condition = emitJunction(context, instr);
  return condition !== undefined && materializeCondition(context, instr, condition);
});

export const extendedCompare = rule('compare-and-set-extended', (context, instr) => {
  const compare = compareBehind(context, instr.operands[1]);
  const name = instr.opcode.name === 'sext' ? 'CSINV' : 'CSINC';
  return (
    compare !== undefined &&
    materializeCondition(context, instr, emitCompare(context, compare), name)
  );
});

export const CONDITIONAL_RULES: Rules = {
  icmp: [compareAndSet],
  fcmp: [compareAndSet],
  'spillway.ult.wide': [compareAndSet],
  'spillway.slt.wide': [compareAndSet],
  select: [
    rule('float-select', (context, instr) => {
      const [result, test, ifTrue, ifFalse] = instr.operands;
      if (!isFloat(context, result)) return false;
      const args = [context.use(ifTrue), context.use(ifFalse), emitCondition(context, test)];
      return define(context, instr, `FCSEL${precisionLetter(context, result)}rrr`, args);
    }),
    chainedCompares,
    rule('select-derived-value', selectDerived),
    always('select', (context, instr) => {
      const [result, test, ifTrue, ifFalse] = instr.operands;
      const args = [
        source(context, ifTrue),
        source(context, ifFalse),
        emitCondition(context, test),
      ];
      define(context, instr, `CSEL${widthOf(context, result).letter}r`, args);
    }),
  ],
};
