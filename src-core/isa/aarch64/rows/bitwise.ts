/** Rows for logical operations, shifts, bit fields and the reordering of bits. */
import { Trait, type OpcodeRow, type OperandFormatter } from '../../../model/opcode.ts';
import { lowBitMask } from '../../../support/bits.ts';
import { leadingZeros } from '../../lanes.ts';
import { SHIFT_NAMES } from '../immediates.ts';
import { viewAs, assemblyName } from '../names.ts';
import {
  logicalImmediate,
  plainRegister,
  shifted,
  shiftedRegister,
  type SecondOperand,
} from './second-operand.ts';
import {
  field,
  input,
  isZeroRegister,
  line,
  out,
  plain,
  put,
  range,
  SETS_FLAGS,
  signAndZero,
  tied,
  unsigned,
  W,
  WIDTHS,
  X,
  type Define,
  type Width,
} from './shapes.ts';

type Combine = (a: bigint, b: bigint) => bigint;

interface Logical {
  readonly name: string;
  readonly meaning: string;
  readonly combine: Combine;
  /** It takes the complement of its second operand, which is then never an immediate. */
  readonly inverts?: boolean;
  readonly setsFlags?: boolean;
}

const and: Combine = (a, b) => a & b;
const or: Combine = (a, b) => a | b;
const xor: Combine = (a, b) => a ^ b;

// prettier-ignore
const LOGICAL: readonly Logical[] = [
  { name: 'AND', meaning: 'and with', combine: and },
  { name: 'ORR', meaning: 'or with', combine: or },
  { name: 'EOR', meaning: 'exclusive or with', combine: xor },
  { name: 'ANDS', meaning: 'set flags from the and with', combine: and, setsFlags: true },
  { name: 'BIC', meaning: 'clear the bits of', combine: and, inverts: true },
  { name: 'ORN', meaning: 'or with the complement of', combine: or, inverts: true },
  { name: 'EON', meaning: 'exclusive or with the complement of', combine: xor, inverts: true },
  { name: 'BICS', meaning: 'set flags from clearing the bits of', combine: and, inverts: true, setsFlags: true },
];

function logicalAssembly(name: string, form: SecondOperand): OpcodeRow['asm'] {
  return (format) => {
    const last = form.text(format);
    if (name === 'ANDS' && isZeroRegister(format, 0)) return line(format, 'tst', 1, last);
    if (name === 'ORN' && isZeroRegister(format, 1)) return line(format, 'mvn', 0, last);
    const moves = name === 'ORR' && isZeroRegister(format, 1) && !last.includes(',');
    return moves ? line(format, 'mov', 0, last) : line(format, name.toLowerCase(), 0, 1, last);
  };
}

function defineLogical(define: Define, width: Width): void {
  const { letter, bits, gpr, gprSp } = width;
  const registerForms = [plainRegister(width), shiftedRegister(width, true)];
  LOGICAL.forEach(({ name, meaning, combine, inverts, setsFlags }) => {
    for (const form of inverts ? registerForms : [logicalImmediate(width), ...registerForms]) {
      define(name + letter + form.suffix, {
        meaning: `${meaning} ${form.meaning}`,
        traits:
          (setsFlags ? Trait.Compare : 0) |
          (!inverts && form.suffix === 'rr' ? Trait.Commutable : 0),
        operands: [
          out(form.suffix === 'ri' && !setsFlags ? gprSp : gpr),
          input(gpr),
          ...form.operands,
        ],
        ...(setsFlags && SETS_FLAGS),
        asm: logicalAssembly(name, form),
        run(cpu) {
          const result = combine(cpu.getWide(1), inverts ? ~form.value(cpu) : form.value(cpu));
          if (setsFlags) cpu.flags = signAndZero(result, bits);
          put(cpu, bits, result);
        },
      });
    }
  });
}

/** A bit-field move takes `length` bits at `from` and puts them at `to`. */
function fieldOf(
  rotation: number,
  top: number,
  bits: number,
): Record<'from' | 'to' | 'length', number> {
  return top >= rotation
    ? { from: rotation, to: 0, length: top - rotation + 1 }
    : { from: 0, to: bits - rotation, length: top + 1 };
}

function extractAssembly(format: OperandFormatter, sign: 's' | 'u', bits: number): string {
  const { from, to, length } = fieldOf(field(format, 2), field(format, 3), bits);
  if (from + length === bits) return line(format, sign === 's' ? 'asr' : 'lsr', 0, 1, `#${from}`);
  if (sign === 'u' && to + length === bits) return line(format, 'lsl', 0, 1, `#${to}`);
  if (to > 0) return line(format, `${sign}bfiz`, 0, 1, `#${to}`, `#${length}`);
  const size = { 8: 'b', 16: 'h', 32: 'w' }[length];
  const source = format.instr.operands[1];
  if (from === 0 && size && source.isPhysical && (sign === 's' || bits === 32)) {
    return line(format, `${sign}xt${size}`, 0, assemblyName(viewAs('w', source.physReg)));
  }
  return line(format, `${sign}bfx`, 0, 1, `#${from}`, `#${length}`);
}

function defineBitFields(define: Define, { letter, bits, gpr }: Width): void {
  const position = range(0, bits - 1);
  for (const sign of ['s', 'u'] as const) {
    define(`${sign.toUpperCase()}BFM${letter}ri`, {
      meaning: `move a bit field, and ${sign === 's' ? 'sign' : 'zero'}-extend it`,
      operands: [out(gpr), input(gpr), position, position],
      asm: (format) => extractAssembly(format, sign, bits),
      run(cpu) {
        const { from, to, length } = fieldOf(field(cpu, 2), field(cpu, 3), bits);
        // The upper half may be undefined when a field of a W register is widened.
        const source = (from + length > 32 ? cpu.getWide(1) : BigInt(cpu.get(1))) >> BigInt(from);
        const value = sign === 's' ? BigInt.asIntN(length, source) : BigInt.asUintN(length, source);
        put(cpu, bits, value << BigInt(to));
      },
    });
  }
  define(`BFM${letter}ri`, {
    meaning: 'insert a bit field',
    operands: [out(gpr), tied(gpr), input(gpr), position, position],
    asm(format) {
      const { from, to, length } = fieldOf(field(format, 3), field(format, 4), bits);
      return line(format, to > 0 ? 'bfi' : 'bfxil', 0, 2, `#${to + from}`, `#${length}`);
    },
    run(cpu) {
      const { from, to, length } = fieldOf(field(cpu, 3), field(cpu, 4), bits);
      const value = BigInt.asUintN(length, cpu.getWide(2) >> BigInt(from)) << BigInt(to);
      put(cpu, bits, (cpu.getWide(1) & ~(lowBitMask(length) << BigInt(to))) | value);
    },
  });
  define(`EXTR${letter}rri`, {
    meaning: 'take bits from a pair of registers',
    operands: [out(gpr), input(gpr), input(gpr), position],
    asm(format) {
      const amount = `#${field(format, 3)}`;
      const rotates = format.operand(1) === format.operand(2);
      return rotates ? line(format, 'ror', 0, 1, amount) : line(format, 'extr', 0, 1, 2, amount);
    },
    run: (cpu) =>
      put(cpu, bits, ((cpu.getWide(1) << BigInt(bits)) | cpu.getWide(2)) >> BigInt(field(cpu, 3))),
  });
}

/** Reverses the order of the `unit`-bit pieces within each `group` bits. */
function reversed(value: bigint, unit: number, group: number, bits: number): bigint {
  let result = 0n;
  for (let at = 0; at < bits; at += unit) {
    result |= BigInt.asUintN(unit, value >> BigInt(at)) << BigInt(at ^ (group - unit));
  }
  return result;
}

function defineUnary(define: Define, { letter, bits, gpr }: Width): void {
  const unary = (name: string, meaning: string, compute: (value: bigint) => bigint): void =>
    define(`${name}${letter}r`, {
      meaning,
      operands: [out(gpr), input(gpr)],
      asm: plain(name.toLowerCase(), 2),
      run: (cpu) => put(cpu, bits, compute(unsigned(cpu, 1, bits))),
    });
  unary('CLZ', 'count leading zeros', (value) => leadingZeros(value, bits));
  unary('CLS', 'count leading sign bits', (value) => leadingZeros(value ^ (value >> 1n), bits - 1));
  unary('RBIT', 'reverse the bits', (value) => reversed(value, 1, bits, bits));
  unary('REV', 'reverse the bytes', (value) => reversed(value, 8, bits, bits));
  unary('REV16', 'reverse the bytes of each halfword', (value) => reversed(value, 8, 16, bits));
  if (bits === X.bits) {
    unary('REV32', 'reverse the bytes of each word', (value) => reversed(value, 8, W.bits, bits));
  }
}

const SHIFT_MEANINGS = [
  'shift left',
  'logical shift right',
  'arithmetic shift right',
  'rotate right',
];

export function defineBitwise(define: Define): void {
  for (const width of WIDTHS) {
    const { letter, bits, gpr } = width;
    defineLogical(define, width);
    defineBitFields(define, width);
    defineUnary(define, width);
    SHIFT_NAMES.forEach((name, kind) =>
      define(`${name.toUpperCase()}V${letter}r`, {
        meaning: `${SHIFT_MEANINGS[kind]} by a register`,
        operands: [out(gpr), input(gpr), input(gpr)],
        asm: plain(name, 3),
        run: (cpu) =>
          put(cpu, bits, shifted(unsigned(cpu, 1, bits), kind, cpu.get(2) % bits, bits)),
      }),
    );
  }
}
