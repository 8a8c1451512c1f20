/** The forms that the last input of an arithmetic or logical instruction takes, from operand 2 on. */
import type { Cpu } from '../../../model/cpu.ts';
import type { OperandFormatter, OperandSpec } from '../../../model/opcode.ts';
import { rotateRight } from '../../lanes.ts';
import { decodeLogical, EXTEND_NAMES, SHIFT_NAMES } from '../immediates.ts';
import { field, input, low12, LOW_12, unsigned, type Width } from './shapes.ts';

export interface SecondOperand {
  /** The end of the opcode's name, and of its meaning. */
  readonly suffix: string;
  readonly meaning: string;
  readonly operands: readonly OperandSpec[];
  text(format: OperandFormatter): string;
  value(cpu: Cpu): bigint;
}

/** `kind` indexes `SHIFT_NAMES`. */
export function shifted(value: bigint, kind: number, amount: number, bits: number): bigint {
  if (kind === 3) return rotateRight(value, bits, BigInt(amount));
  if (kind === 0) return BigInt.asUintN(bits, value << BigInt(amount));
  return (kind === 1 ? value : BigInt.asIntN(bits, value)) >> BigInt(amount);
}

export function plainRegister({ gpr }: Width): SecondOperand {
  return {
    suffix: 'rr',
    meaning: 'a register',
    operands: [input(gpr)],
    text: (format) => format.operand(2),
    value: (cpu) => cpu.getWide(2),
  };
}

export function shiftedRegister({ gpr, bits }: Width, rotates: boolean): SecondOperand {
  const fits = (code: number): boolean => code >>> 6 < (rotates ? 4 : 3) && (code & 63) < bits;
  return {
    suffix: 'rs',
    meaning: 'a shifted register',
    operands: [input(gpr), { role: 'other', fits }],
    text(format) {
      const code = field(format, 3);
      return format.operand(2) + (code ? `, ${SHIFT_NAMES[code >> 6]} #${code & 63}` : '');
    },
    value: (cpu) => shifted(unsigned(cpu, 2, bits), field(cpu, 3) >> 6, field(cpu, 3) & 63, bits),
  };
}

export function extendedRegister(source: Width): SecondOperand {
  const fits = (code: number): boolean => code >>> 6 === 0 && (code & 7) <= 4;
  return {
    suffix: source.bits === 64 ? 'rx64' : 'rx',
    meaning: 'an extended register',
    operands: [input(source.gpr), { role: 'other', fits }],
    text(format) {
      const code = field(format, 3);
      return `${format.operand(2)}, ${EXTEND_NAMES[code >> 3]}${code & 7 ? ` #${code & 7}` : ''}`;
    },
    value(cpu) {
      const code = field(cpu, 3);
      const [bits, value] = [8 << ((code >> 3) & 3), cpu.getWide(2)];
      const extended = code & 32 ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value);
      return extended << BigInt(code & 7);
    },
  };
}

export const ARITHMETIC_IMMEDIATE: SecondOperand = {
  suffix: 'ri',
  meaning: 'a 12-bit constant',
  operands: [LOW_12, { role: 'other', fits: (shift) => shift === 0 || shift === 12 }],
  text(format) {
    if (format.instr.operands[2].kind !== 'imm') return format.operand(2);
    return `#${field(format, 2)}${field(format, 3) ? ', lsl #12' : ''}`;
  },
  value: (cpu) => low12(cpu, 2, 1 << field(cpu, 3)),
};

export function logicalImmediate({ bits }: Width): SecondOperand {
  return {
    suffix: 'ri',
    meaning: 'a bit pattern',
    operands: [{ role: 'other', fits: (code) => decodeLogical(code, bits) !== undefined }],
    text: (format) => `#0x${decodeLogical(field(format, 2), bits)?.toString(16)}`,
    value: (cpu) => decodeLogical(field(cpu, 2), bits) ?? 0n,
  };
}
