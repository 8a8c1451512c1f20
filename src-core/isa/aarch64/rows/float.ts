/** Rows for scalar floating point, in half, single and double precision. */
import type { Cpu } from '../../../model/cpu.ts';
import { Trait, type OpcodeRow, type OperandSpec } from '../../../model/opcode.ts';
import {
  comparisonFlags,
  decodeFloatImmediate,
  formatOfWidth,
  quietExtreme,
} from '../../floats.ts';
import { holds } from '../../condition-flags.ts';
import { FPCR, NZCV } from '../names.ts';
import {
  floatFromBits,
  floatToBits,
  roundHalfAway,
  roundHalfEven,
  saturated,
} from './float-arithmetic.ts';
import {
  CONDITION,
  conditionName,
  field,
  input,
  line,
  out,
  plain,
  put,
  range,
  READS_FLAGS,
  SETS_FLAGS,
  signed,
  unsigned,
  W,
  WIDTHS,
  X,
  type Define,
  type Width,
} from './shapes.ts';

export interface Precision {
  readonly letter: 'H' | 'S' | 'D';
  readonly bits: 16 | 32 | 64;
  readonly fpr: string;
  /** The integer registers that hold its bits. */
  readonly width: Width;
}

const HALF: Precision = { letter: 'H', bits: 16, fpr: 'FPR16', width: W };
export const SINGLE: Precision = { letter: 'S', bits: 32, fpr: 'FPR32', width: W };
export const DOUBLE: Precision = { letter: 'D', bits: 64, fpr: 'FPR64', width: X };

const ROUNDS = { implicitUses: [FPCR] };

function read(cpu: Cpu, index: number, bits: number): number {
  return floatFromBits(cpu.getWide(index), bits);
}

function write(cpu: Cpu, bits: number, value: number): void {
  cpu.setWide(0, floatToBits(value, bits));
}

type Operation = readonly [name: string, meaning: string, compute: (...inputs: number[]) => number];

const BINARY: readonly Operation[] = [
  ['FADD', 'add', (a, b) => a + b],
  ['FSUB', 'subtract', (a, b) => a - b],
  ['FMUL', 'multiply', (a, b) => a * b],
  ['FNMUL', 'multiply and negate', (a, b) => -(a * b)],
  ['FDIV', 'divide', (a, b) => a / b],
  ['FMAX', 'maximum', Math.max],
  ['FMIN', 'minimum', Math.min],
];

const ROUNDINGS: readonly Operation[] = [
  ['Z', 'toward zero', Math.trunc],
  ['M', 'down', Math.floor],
  ['P', 'up', Math.ceil],
  ['A', 'to nearest, ties away from zero', roundHalfAway],
  ['N', 'to nearest, ties to even', roundHalfEven],
];

const UNARY: readonly Operation[] = [
  ['FSQRT', 'square root', Math.sqrt],
  ['FRINTX', 'round in the current mode, signalling if inexact', roundHalfEven],
  ['FRINTI', 'round in the current mode', roundHalfEven],
  ...ROUNDINGS.map(([letter, how, round]): Operation => [`FRINT${letter}`, `round ${how}`, round]),
];

/** The signs of the product and of the addend. */
const FUSED = { FMADD: [1, 1], FMSUB: [-1, 1], FNMADD: [-1, -1], FNMSUB: [1, -1] };

function fused(a: number, b: number, c: number, bits: number): number {
  const format = formatOfWidth(bits);
  return format.toNumber(
    format.fusedMultiplyAdd(format.fromNumber(a), format.fromNumber(b), format.fromNumber(c)),
  );
}

function defineArithmetic(define: Define, { letter, bits, fpr }: Precision): void {
  const operation = ([name, meaning, compute]: Operation, inputs: readonly number[]): void =>
    define(name + letter + 'r'.repeat(inputs.length), {
      meaning: `floating-point ${meaning}`,
      traits: name === 'FADD' || name === 'FMUL' ? Trait.Commutable : 0,
      operands: [out(fpr), ...inputs.map(() => input(fpr))],
      ...ROUNDS,
      asm: plain(name.toLowerCase(), inputs.length + 1),
      run: (cpu) => write(cpu, bits, compute(...inputs.map((index) => read(cpu, index, bits)))),
    });
  for (const [name, sign] of [
    ['FMAXNM', 1],
    ['FMINNM', -1],
  ] as const) {
    define(`${name}${letter}rr`, {
      meaning: `floating-point ${sign > 0 ? 'maximum' : 'minimum'}, ignoring a quiet NaN`,
      operands: [out(fpr), input(fpr), input(fpr)],
      ...ROUNDS,
      asm: plain(name.toLowerCase(), 3),
      run: (cpu) =>
        cpu.setWide(0, quietExtreme(formatOfWidth(bits), sign, cpu.getWide(1), cpu.getWide(2))),
    });
  }
  for (const unary of UNARY) operation(unary, [1]);
  for (const binary of BINARY) operation(binary, [1, 2]);
  for (const [name, [product, addend]] of Object.entries(FUSED)) {
    const meaning = `${product < 0 ? '-' : ''}a × b ${addend < 0 ? '-' : '+'} c, rounded once`;
    operation([name, meaning, (a, b, c) => fused(product * a, b, addend * c, bits)], [1, 2, 3]);
  }
}

function defineMoves(define: Define, { letter, bits, fpr, width }: Precision): void {
  const sign = 1n << BigInt(bits - 1);
  const move = (
    name: string,
    meaning: string,
    to: string,
    from: string,
    change = (value: bigint) => value,
  ): void =>
    define(name, {
      meaning,
      operands: [out(to), input(from)],
      asm: plain(name.slice(0, 4).toLowerCase(), 2),
      run: (cpu) => put(cpu, bits, change(cpu.getWide(1))),
    });
  move(`FMOV${letter}r`, 'copy a floating-point register', fpr, fpr);
  move(`FMOV${width.letter}${letter}r`, 'copy bits to a floating-point register', fpr, width.gpr);
  move(`FMOV${letter}${width.letter}r`, 'copy bits from a floating-point register', width.gpr, fpr);
  move(`FABS${letter}r`, 'floating-point absolute value', fpr, fpr, (value) => value & ~sign);
  move(`FNEG${letter}r`, 'floating-point negate', fpr, fpr, (value) => value ^ sign);
  const traits = Trait.Rematerializable | Trait.Cheap;
  define(`FMOV${letter}0`, {
    meaning: 'floating-point zero',
    traits,
    operands: [out(fpr)],
    asm: `fmov\t{0}, ${width.letter.toLowerCase()}zr`,
    run: (cpu) => cpu.setWide(0, 0n),
  });
  define(`FMOV${letter}i`, {
    meaning: 'a small floating-point constant',
    traits,
    operands: [out(fpr), range(0, 255)],
    asm: (format) =>
      line(format, 'fmov', 0, `#${decodeFloatImmediate(field(format, 1)).toFixed(8)}`),
    run: (cpu) => write(cpu, bits, decodeFloatImmediate(field(cpu, 1))),
  });
  define(`FCSEL${letter}rrr`, {
    meaning: 'the first input if the condition holds, else the second',
    operands: [out(fpr), input(fpr), input(fpr), CONDITION],
    ...READS_FLAGS,
    asm: (format) => line(format, 'fcsel', 0, 1, 2, conditionName(format, 3)),
    run: (cpu) => cpu.setWide(0, cpu.getWide(holds(field(cpu, 3), cpu.flags) ? 1 : 2)),
  });
}

function defineCompares(define: Define, { letter, bits, fpr }: Precision): void {
  const compare = { traits: Trait.Compare, ...SETS_FLAGS, ...ROUNDS };
  const against = (cpu: Cpu, other: bigint): number =>
    comparisonFlags(formatOfWidth(bits).compare(cpu.getWide(0), other));
  const both = (cpu: Cpu): number => against(cpu, cpu.getWide(1));
  for (const name of ['FCMP', 'FCMPE']) {
    define(`${name}${letter}rr`, {
      ...compare,
      meaning: 'compare floating-point values',
      operands: [input(fpr), input(fpr)],
      asm: plain(name.toLowerCase(), 2),
      run: (cpu) => void (cpu.flags = both(cpu)),
    });
    define(`${name}${letter}ri`, {
      ...compare,
      meaning: 'compare a floating-point value with zero',
      operands: [input(fpr)],
      asm: `${name.toLowerCase()}\t{0}, #0.0`,
      run: (cpu) => void (cpu.flags = against(cpu, 0n)),
    });
  }
  define(`FCCMP${letter}rr`, {
    ...compare,
    meaning: 'compare floating-point values if the condition holds, else set the given flags',
    operands: [input(fpr), input(fpr), range(0, 15), CONDITION],
    implicitUses: [NZCV, FPCR],
    asm: (format) => line(format, 'fccmp', 0, 1, `#${field(format, 2)}`, conditionName(format, 3)),
    run: (cpu) => void (cpu.flags = holds(field(cpu, 3), cpu.flags) ? both(cpu) : field(cpu, 2)),
  });
}

/** A third operand counts the fractional bits of a fixed-point number. */
function conversionRow(
  mnemonic: string,
  meaning: string,
  operands: OperandSpec[],
  convert: (cpu: Cpu, scale: number) => void,
): OpcodeRow {
  const isFixed = operands.length > 2;
  return {
    meaning,
    operands,
    ...ROUNDS,
    asm: plain(mnemonic.toLowerCase(), 2) + (isFixed ? ', #{2}' : ''),
    run: (cpu) => convert(cpu, isFixed ? 2 ** field(cpu, 2) : 1),
  };
}

function defineConversions(
  define: Define,
  float: Precision,
  integer: Width,
  sign: 'S' | 'U',
): void {
  const kind = sign === 'S' ? 'a signed' : 'an unsigned';
  const sizes = integer.letter + float.letter;
  const fraction = range(1, integer.bits);
  const fromInteger = (suffix: string, ...inputs: OperandSpec[]): void =>
    define(
      `${sign}CVTF${suffix}`,
      conversionRow(
        `${sign}cvtf`,
        `${kind} number to floating point`,
        [out(float.fpr), ...inputs],
        (cpu, scale) => {
          const whole = (sign === 'S' ? signed : unsigned)(cpu, 1, integer.bits);
          cpu.setWide(0, formatOfWidth(float.bits).fromInteger(whole, -Math.log2(scale)));
        },
      ),
    );
  const toInteger = (
    [letter, how, round]: Operation,
    suffix: string,
    className: string,
    ...more: OperandSpec[]
  ): void =>
    define(
      `FCVT${letter}${sign}${suffix}`,
      conversionRow(
        `fcvt${letter}${sign}`,
        `floating point to ${kind} number, rounding ${how}`,
        [out(className), input(float.fpr), ...more],
        (cpu, scale) =>
          put(
            cpu,
            integer.bits,
            saturated(round(read(cpu, 1, float.bits) * scale), integer.bits, sign === 'S'),
          ),
      ),
    );
  const [towardZero] = ROUNDINGS;
  fromInteger(`U${sizes}ri`, input(integer.gpr));
  fromInteger(`S${sizes}ri`, input(integer.gpr), fraction);
  for (const rounding of ROUNDINGS) toInteger(rounding, `U${sizes}r`, integer.gpr);
  toInteger(towardZero, `S${sizes}ri`, integer.gpr, fraction);
}

const PRECISION_BITS = { H: 16, S: 32, D: 64 };

export function defineFloat(define: Define): void {
  for (const precision of [HALF, SINGLE, DOUBLE]) {
    defineArithmetic(define, precision);
    defineMoves(define, precision);
    defineCompares(define, precision);
    for (const integer of WIDTHS) {
      defineConversions(define, precision, integer, 'S');
      defineConversions(define, precision, integer, 'U');
    }
  }
  for (const [toLetter, to] of Object.entries(PRECISION_BITS)) {
    for (const [fromLetter, from] of Object.entries(PRECISION_BITS)) {
      if (to === from) continue;
      const operands = [out(`FPR${to}`), input(`FPR${from}`)];
      define(
        `FCVT${toLetter}${fromLetter}r`,
        conversionRow('fcvt', `convert to ${to}-bit floating point`, operands, (cpu) =>
          write(cpu, to, read(cpu, 1, from)),
        ),
      );
    }
  }
}
