/** Rows for conditional selects and conditional compares. */
import { Trait, type OpcodeRow } from '../../../model/opcode.ts';
import { holds } from '../../condition-flags.ts';
import { Cond } from '../conditions.ts';
import {
  CONDITION,
  conditionName,
  field,
  input,
  isZeroRegister,
  line,
  out,
  put,
  range,
  READS_FLAGS,
  SETS_FLAGS,
  sumFlags,
  WIDTHS,
  type Define,
  type Width,
} from './shapes.ts';

interface Select {
  readonly meaning: string;
  readonly otherwise: (value: bigint) => bigint;
  /** The mnemonics when both inputs are one register, and when that is the zero register. */
  readonly same?: string;
  readonly zero?: string;
}

const SELECTS: Readonly<Record<string, Select>> = {
  CSEL: { meaning: 'the second', otherwise: (value) => value },
  CSINC: {
    meaning: 'the second plus one',
    otherwise: (value) => value + 1n,
    same: 'cinc',
    zero: 'cset',
  },
  CSINV: {
    meaning: 'the complement of the second',
    otherwise: (value) => ~value,
    same: 'cinv',
    zero: 'csetm',
  },
  CSNEG: { meaning: 'the negated second', otherwise: (value) => -value, same: 'cneg' },
};

function selectRow(name: string, select: Select, { bits, gpr }: Width): OpcodeRow {
  const { meaning, otherwise, same, zero } = select;
  return {
    meaning: `the first input if the condition holds, else ${meaning}`,
    operands: [out(gpr), input(gpr), input(gpr), CONDITION],
    ...READS_FLAGS,
    asm(format) {
      if (!same || format.operand(1) !== format.operand(2) || field(format, 3) >= Cond.AL) {
        return line(format, name.toLowerCase(), 0, 1, 2, conditionName(format, 3));
      }
      const inverse = conditionName(format, 3, true);
      return zero && isZeroRegister(format, 1)
        ? line(format, zero, 0, inverse)
        : line(format, same, 0, 1, inverse);
    },
    run: (cpu) =>
      put(cpu, bits, holds(field(cpu, 3), cpu.flags) ? cpu.getWide(1) : otherwise(cpu.getWide(2))),
  };
}

function compareRow(name: string, { bits, gpr }: Width, immediate: boolean): OpcodeRow {
  const negates = name === 'CCMN';
  return {
    meaning: `compare${negates ? ' negated' : ''} if the condition holds, else set the given flags`,
    traits: Trait.Compare,
    operands: [input(gpr), immediate ? range(0, 31) : input(gpr), range(0, 15), CONDITION],
    ...READS_FLAGS,
    ...SETS_FLAGS,
    asm(format) {
      const second = immediate ? `#${field(format, 1)}` : 1;
      return line(
        format,
        name.toLowerCase(),
        0,
        second,
        `#${field(format, 2)}`,
        conditionName(format, 3),
      );
    },
    run(cpu) {
      if (!holds(field(cpu, 3), cpu.flags)) cpu.flags = field(cpu, 2);
      else if (negates) cpu.flags = sumFlags(cpu.getWide(0), cpu.getWide(1), 0n, bits);
      else cpu.flags = sumFlags(cpu.getWide(0), ~cpu.getWide(1), 1n, bits);
    },
  };
}

export function defineConditional(define: Define): void {
  for (const width of WIDTHS) {
    for (const [name, select] of Object.entries(SELECTS)) {
      define(`${name}${width.letter}r`, selectRow(name, select, width));
    }
    for (const name of ['CCMP', 'CCMN']) {
      define(`${name}${width.letter}i`, compareRow(name, width, true));
      define(`${name}${width.letter}r`, compareRow(name, width, false));
    }
  }
}
