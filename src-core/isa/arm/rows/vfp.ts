/** The floating-point instructions, in single and double precision. They round to nearest. */
import type { Cpu } from '../../../model/cpu.ts';
import { Trait, type OpcodeRow } from '../../../model/opcode.ts';
import { BINARY16, BINARY32, BINARY64 } from '../../../support/binary-format.ts';
import type { BinaryFormat, Rounding } from '../../../support/binary-format.ts';
import { comparisonFlags, decodeFloatImmediate, quietExtreme, toFixedPoint } from '../../floats.ts';
import { extend } from '../../lanes.ts';
import { holds } from '../../condition-flags.ts';
import { Cond } from '../conditions.ts';
import { CPSR, FPSCR_NZCV, FPSCR_RM } from '../names.ts';
import { CONDITION, family, input, output, PREDICATE, ranged, tied, wide } from './shapes.ts';

export interface Precision {
  readonly className: 'SPR' | 'DPR';
  readonly format: BinaryFormat;
  /** As a mnemonic ends: `f32`. */
  readonly type: string;
}

const SINGLE: Precision = { className: 'SPR', format: BINARY32, type: 'f32' };
const DOUBLE: Precision = { className: 'DPR', format: BINARY64, type: 'f64' };
const HALF: Precision = { className: 'SPR', format: BINARY16, type: 'f16' };
const ROUNDS = { implicitUses: [FPSCR_RM] };

/** The rows `VADDS` and `VADDD`, from the stem `VADD`. */
export function precisions<Stem extends string>(
  stem: Stem,
  row: (precision: Precision) => OpcodeRow,
): Record<`${Stem}${'S' | 'D'}`, OpcodeRow> {
  return family(stem, { S: row(SINGLE), D: row(DOUBLE) });
}

interface Manner {
  readonly inputs?: 1 | 2;
  /** The result's register is a further input, which comes first. */
  readonly accumulates?: boolean;
  /** It does not depend on the rounding mode. */
  readonly isExact?: boolean;
  /** ARMv8's additions cannot be in an IT block. */
  readonly isUnconditional?: boolean;
}

function arithmetic(
  mnemonic: string,
  meaning: string,
  compute: (format: BinaryFormat, ...inputs: bigint[]) => bigint,
  { inputs = 2, accumulates, isExact, isUnconditional }: Manner = {},
): (precision: Precision) => OpcodeRow {
  const indexes = [1, 2, 3].slice(0, inputs + (accumulates ? 1 : 0));
  const written = [0, ...indexes.slice(-inputs)].map((index) => `{${index}}`).join(', ');
  return ({ className, format, type }) =>
    wide({
      meaning: `floating-point ${meaning}`,
      traits: /^v(add|mul)$/.test(mnemonic) ? Trait.Commutable : 0,
      operands: [
        output(className),
        ...indexes.map((index) => (accumulates && index === 1 ? tied : input)(className)),
        ...(isUnconditional ? [] : PREDICATE),
      ],
      ...(isExact || isUnconditional ? {} : ROUNDS),
      asm: `${mnemonic}${isUnconditional ? '' : '{c}'}.${type} ${written}`,
      run: (cpu) => cpu.setWide(0, compute(format, ...indexes.map((index) => cpu.getWide(index)))),
    });
}

/** `signs` are those of the old value and of the product. */
function multiplyAdd(
  mnemonic: string,
  signs: '++' | '+-' | '-+' | '--',
): ReturnType<typeof arithmetic> {
  const isFused = mnemonic.startsWith('vf');
  const meaning = `${signs[0] === '-' ? '-' : ''}d ${signs[1]} a × b, rounded ${isFused ? 'once' : 'twice'}`;
  const compute = (format: BinaryFormat, ...[old, a, b]: bigint[]): bigint => {
    const [addend, factor] = [old, a].map((value, at) =>
      signs[at] === '-' ? value ^ format.signBit : value,
    );
    return isFused
      ? format.fusedMultiplyAdd(factor, b, addend)
      : format.add(addend, format.multiply(factor, b));
  };
  return arithmetic(mnemonic, meaning, compute, { accumulates: true });
}

function integral(
  letter: string,
  rounding: Rounding,
  manner: Manner,
): ReturnType<typeof arithmetic> {
  const compute = (format: BinaryFormat, a: bigint): bigint => format.toIntegral(a, rounding);
  return arithmetic(`vrint${letter}`, 'round to a whole number', compute, { inputs: 1, ...manner });
}

/** Between two registers. The mnemonic has `{c}` if the instruction can be conditional. */
function conversion(
  mnemonic: string,
  [to, from]: readonly Precision[],
  convert: (value: bigint) => bigint,
  effects: Partial<OpcodeRow> = {},
): OpcodeRow {
  return wide({
    meaning: 'convert a number',
    operands: [
      output(to.className),
      input(from.className),
      ...(mnemonic.includes('{c}') ? PREDICATE : []),
    ],
    ...effects,
    asm: `${mnemonic} {0}, {1}`,
    run: (cpu) => cpu.setWide(0, BigInt.asUintN(to.format.bits, convert(cpu.getWide(1)))),
  });
}

/** A half is in the bottom or the top of its register. */
function resize(to: Precision, from: Precision, part: '' | 'b' | 't' = ''): OpcodeRow {
  const bitsOf = (value: bigint): bigint =>
    BigInt.asUintN(from.format.bits, part === 't' ? value >> 16n : value);
  const convert = (value: bigint): bigint => to.format.convert(from.format, bitsOf(value));
  return conversion(`vcvt${part}{c}.${to.type}.${from.type}`, [to, from], convert, ROUNDS);
}

/** The integer is in a floating-point register too. */
function toInteger(
  stem: string,
  sign: 's' | 'u',
  rounding: Rounding,
): (from: Precision) => OpcodeRow {
  const integer = { bits: 32, signed: sign === 's', rounding };
  return (from) =>
    conversion(`${stem}.${sign}32.${from.type}`, [SINGLE, from], (value) =>
      toFixedPoint(from.format, value, 0, integer),
    );
}

function fromInteger(sign: 's' | 'u'): (to: Precision) => OpcodeRow {
  return (to) =>
    conversion(`vcvt{c}.${to.type}.${sign}32`, [to, SINGLE], (value) =>
      to.format.fromInteger(extend(value, 32, sign === 's')),
    );
}

function compare(mnemonic: string, withZero: boolean): (precision: Precision) => OpcodeRow {
  return ({ className, format, type }) =>
    wide({
      meaning: `compare floating-point values${withZero ? ' with zero' : ''}, into fpscr`,
      traits: Trait.Compare,
      operands: [input(className), ...(withZero ? [] : [input(className)]), ...PREDICATE],
      implicitDefs: [FPSCR_NZCV],
      ...ROUNDS,
      asm: `${mnemonic}{c}.${type} {0}, ${withZero ? '#0' : '{1}'}`,
      run(cpu) {
        const order = format.compare(cpu.getWide(0), withZero ? 0n : cpu.getWide(1));
        cpu.setRegister(FPSCR_NZCV, BigInt(comparisonFlags(order)) << 28n);
      },
    });
}

function select(condition: 'eq' | 'ge' | 'gt' | 'vs'): (precision: Precision) => OpcodeRow {
  return ({ className, type }) =>
    wide({
      meaning: 'the first input if the condition holds, else the second',
      operands: [output(className), input(className), input(className)],
      implicitUses: [CPSR],
      asm: `vsel${condition}.${type} {0}, {1}, {2}`,
      run: (cpu) => cpu.setWide(0, cpu.getWide(holds(Cond[condition], cpu.flags) ? 1 : 2)),
    });
}

function conditionalMove({ className }: Precision): OpcodeRow {
  return {
    meaning: 'choose a value by the flags',
    operands: [output(className), tied(className), input(className), ...CONDITION],
    size: 4,
    run: (cpu) => cpu.setWide(0, cpu.getWide(holds(cpu.get(3), cpu.flags) ? 2 : 1)),
  };
}

function constant({ className, format, type }: Precision): OpcodeRow {
  return wide({
    meaning: 'a small floating-point constant',
    traits: Trait.Rematerializable | Trait.Cheap,
    operands: [output(className), ranged(0, 255), ...PREDICATE],
    asm: `vmov{c}.${type} {0}, #{real1}`,
    run: (cpu) => cpu.setWide(0, format.fromNumber(decodeFloatImmediate(cpu.get(1)))),
  });
}

/** Copies bits between registers of these classes. A `DPR` faces two words, the low one first. */
function transfer(to: readonly string[], from: readonly string[]): OpcodeRow {
  const indexes = [...Array(to.length + from.length).keys()];
  const bitsAt = (cpu: Cpu, index: number): bigint =>
    cpu.getWide(to.length + index) << BigInt(32 * index);
  return wide({
    meaning: 'copy bits between core and floating-point registers',
    operands: [...to.map(output), ...from.map(input), ...PREDICATE],
    asm: `vmov{c} ${indexes.map((index) => `{${index}}`).join(', ')}`,
    run(cpu) {
      const bits = from.reduce((all, _, index) => all | bitsAt(cpu, index), 0n);
      to.forEach((_, index) =>
        cpu.setWide(index, to.length > 1 ? BigInt.asUintN(32, bits >> BigInt(32 * index)) : bits),
      );
    },
  });
}

const ON_BITS: Manner = { inputs: 1, isExact: true };
const V8: Manner = { isUnconditional: true };

export const VFP_ROWS = {
  ...precisions(
    'VADD',
    arithmetic('vadd', 'add', (format, a, b) => format.add(a, b)),
  ),
  ...precisions(
    'VSUB',
    arithmetic('vsub', 'subtract', (format, a, b) => format.subtract(a, b)),
  ),
  ...precisions(
    'VMUL',
    arithmetic('vmul', 'multiply', (format, a, b) => format.multiply(a, b)),
  ),
  ...precisions(
    'VNMUL',
    arithmetic(
      'vnmul',
      'multiply and negate',
      (format, a, b) => format.multiply(a, b) ^ format.signBit,
    ),
  ),
  ...precisions(
    'VDIV',
    arithmetic('vdiv', 'divide', (format, a, b) => format.divide(a, b)),
  ),
  ...precisions(
    'VSQRT',
    arithmetic('vsqrt', 'square root', (format, a) => format.squareRoot(a), { inputs: 1 }),
  ),
  ...precisions(
    'VMOV',
    arithmetic('vmov', 'copy', (_, a) => a, ON_BITS),
  ),
  ...precisions(
    'VABS',
    arithmetic('vabs', 'absolute value', (format, a) => format.magnitude(a), ON_BITS),
  ),
  ...precisions(
    'VNEG',
    arithmetic('vneg', 'negate', (format, a) => a ^ format.signBit, ON_BITS),
  ),
  ...precisions(
    'VFP_VMAXNM',
    arithmetic('vmaxnm', 'maximum', (format, a, b) => quietExtreme(format, 1, a, b), V8),
  ),
  ...precisions(
    'VFP_VMINNM',
    arithmetic('vminnm', 'minimum', (format, a, b) => quietExtreme(format, -1, a, b), V8),
  ),
  ...precisions('VMLA', multiplyAdd('vmla', '++')),
  ...precisions('VMLS', multiplyAdd('vmls', '+-')),
  ...precisions('VNMLA', multiplyAdd('vnmla', '--')),
  ...precisions('VNMLS', multiplyAdd('vnmls', '-+')),
  ...precisions('VFMA', multiplyAdd('vfma', '++')),
  ...precisions('VFMS', multiplyAdd('vfms', '+-')),
  ...precisions('VFNMA', multiplyAdd('vfnma', '--')),
  ...precisions('VFNMS', multiplyAdd('vfnms', '-+')),

  ...precisions('VRINTR', integral('r', 'nearest-even', {})),
  ...precisions('VRINTX', integral('x', 'nearest-even', {})),
  ...precisions('VRINTZ', integral('z', 'toward-zero', ON_BITS)),
  ...precisions('VRINTA', integral('a', 'nearest-away', V8)),
  ...precisions('VRINTN', integral('n', 'nearest-even', V8)),
  ...precisions('VRINTP', integral('p', 'up', V8)),
  ...precisions('VRINTM', integral('m', 'down', V8)),
  ...precisions('VTOSIZ', toInteger('vcvt{c}', 's', 'toward-zero')),
  ...precisions('VTOUIZ', toInteger('vcvt{c}', 'u', 'toward-zero')),
  ...precisions('VCVTAS', toInteger('vcvta', 's', 'nearest-away')),
  ...precisions('VCVTAU', toInteger('vcvta', 'u', 'nearest-away')),
  ...precisions('VCVTNS', toInteger('vcvtn', 's', 'nearest-even')),
  ...precisions('VCVTNU', toInteger('vcvtn', 'u', 'nearest-even')),
  ...precisions('VCVTPS', toInteger('vcvtp', 's', 'up')),
  ...precisions('VCVTPU', toInteger('vcvtp', 'u', 'up')),
  ...precisions('VCVTMS', toInteger('vcvtm', 's', 'down')),
  ...precisions('VCVTMU', toInteger('vcvtm', 'u', 'down')),
  ...precisions('VSITO', fromInteger('s')),
  ...precisions('VUITO', fromInteger('u')),
  ...precisions('VCVTBH', (to) => resize(to, HALF, 'b')),
  ...precisions('VCVTTH', (to) => resize(to, HALF, 't')),
  VCVTDS: resize(DOUBLE, SINGLE),
  VCVTSD: resize(SINGLE, DOUBLE),

  ...precisions('VCMP', compare('vcmp', false)),
  ...precisions('VCMPE', compare('vcmpe', false)),
  ...precisions('VCMPZ', compare('vcmp', true)),
  ...precisions('VCMPEZ', compare('vcmpe', true)),
  FMSTAT: wide({
    meaning: 'copy the flags of a floating-point comparison',
    operands: PREDICATE,
    implicitDefs: [CPSR],
    implicitUses: [FPSCR_NZCV],
    asm: 'vmrs{c} APSR_nzcv, fpscr',
    run: (cpu) => void (cpu.flags = Number(cpu.getRegister(FPSCR_NZCV) >> 28n)),
  }),
  ...precisions('VSELEQ', select('eq')),
  ...precisions('VSELGE', select('ge')),
  ...precisions('VSELGT', select('gt')),
  ...precisions('VSELVS', select('vs')),
  VMOVScc: conditionalMove(SINGLE),
  VMOVDcc: conditionalMove(DOUBLE),

  ...precisions('FCONST', constant),
  VMOVSR: transfer(['SPR'], ['GPR']),
  VMOVRS: transfer(['GPR'], ['SPR']),
  VMOVDRR: transfer(['DPR'], ['GPR', 'GPR']),
  VMOVRRD: transfer(['GPR', 'GPR'], ['DPR']),
} satisfies Record<string, OpcodeRow>;
