/** The pieces that rows are made of: widths, operand roles, and helpers for `asm` and `run`. */
import type { Cpu } from '../../../model/cpu.ts';
import type { OperandFormatter, OperandSpec } from '../../../model/opcode.ts';
import type { PhysReg } from '../../../model/register.ts';
import { range, rangeOrSymbol } from '../../rows.ts';
import { CONDITION_NAMES } from '../conditions.ts';
import { NZCV, WZR, XZR } from '../names.ts';

export { ANY, LABEL, range, SYMBOL, type Define } from '../../rows.ts';

export interface Width {
  readonly letter: 'W' | 'X';
  readonly bits: 32 | 64;
  /** The class with the zero register, and the one with the stack pointer instead. */
  readonly gpr: string;
  readonly gprSp: string;
  readonly zero: PhysReg;
}

export const W: Width = { letter: 'W', bits: 32, gpr: 'GPR32', gprSp: 'GPR32sp', zero: WZR };
export const X: Width = { letter: 'X', bits: 64, gpr: 'GPR64', gprSp: 'GPR64sp', zero: XZR };
export const WIDTHS = [W, X];

export function widthFor(bits: number): Width {
  return bits > 32 ? X : W;
}

export const SETS_FLAGS = { implicitDefs: [NZCV] };
export const READS_FLAGS = { implicitUses: [NZCV] };

export function out(className: string): OperandSpec {
  return { role: 'def', className };
}

export function earlyOut(className: string): OperandSpec {
  return { role: 'def', className, earlyClobber: true };
}

export function input(className: string): OperandSpec {
  return { role: 'use', className };
}

export function tied(className: string): OperandSpec {
  return { role: 'use', className, tiedTo: 0 };
}

export const CONDITION = range(0, 15);
/** A base register, which is a frame index until frame lowering. */
export const BASE: OperandSpec = { role: 'use', className: X.gprSp, kinds: ['frame'] };
/** Twelve bits, or the low bits of a symbol's address. */
export const LOW_12 = rangeOrSymbol(0, 4095);

/** The value of an immediate operand, for `asm` and `run` alike. */
export function field({ instr }: Cpu | OperandFormatter, index: number): number {
  return instr.operands[index].value;
}

/** Any address below all symbols would do, so that the offsets from it are positive. */
export const THREAD_POINTER = 0x0800_0000n;

/** An operand's value. For a thread-local variable, that is its offset from the thread pointer. */
export function symbolValue(cpu: Cpu, index: number): bigint {
  const isLocal = cpu.instr.operands[index].modifier.includes('aarch64-tls');
  return cpu.getWide(index) - (isLocal ? THREAD_POINTER : 0n);
}

/** An immediate times `scale`, or a symbol's offset within its page, or else all the rest of it. */
export function low12(cpu: Cpu, index: number, scale: number): bigint {
  const { kind, value, modifier } = cpu.instr.operands[index];
  if (kind === 'imm') return BigInt(value * scale);
  return symbolValue(cpu, index) & (modifier.includes('aarch64-hi12') ? ~0xfffn : 0xfffn);
}

export function unsigned(cpu: Cpu, index: number, bits: number): bigint {
  return BigInt.asUintN(bits, cpu.getWide(index));
}

export function signed(cpu: Cpu, index: number, bits: number): bigint {
  return BigInt.asIntN(bits, cpu.getWide(index));
}

/** Writes operand 0. */
export function put(cpu: Cpu, bits: number, value: bigint): void {
  cpu.setWide(0, BigInt.asUintN(bits, value));
}

/** N and Z for a result. */
export function signAndZero(result: bigint, bits: number): number {
  const value = BigInt.asIntN(bits, result);
  return value < 0n ? 8 : value === 0n ? 4 : 0;
}

/** The flags of `a + b + carry`. */
export function sumFlags(a: bigint, b: bigint, carry: bigint, bits: number): number {
  const asUnsigned = BigInt.asUintN(bits, a) + BigInt.asUintN(bits, b) + carry;
  const asSigned = BigInt.asIntN(bits, a) + BigInt.asIntN(bits, b) + carry;
  const carries = asUnsigned >> BigInt(bits) !== 0n;
  const overflows = BigInt.asIntN(bits, asSigned) !== asSigned;
  return signAndZero(asSigned, bits) | (carries ? 2 : 0) | (overflows ? 1 : 0);
}

export function isZeroRegister({ instr }: Cpu | OperandFormatter, index: number): boolean {
  const operand = instr.operands[index];
  return operand.isReg && (operand.reg === WZR || operand.reg === XZR);
}

export function conditionName(format: OperandFormatter, index: number, inverted = false): string {
  return CONDITION_NAMES[field(format, index) ^ Number(inverted)];
}

/** A line of assembly. A number stands for that operand; empty texts are left out. */
export function line(
  format: OperandFormatter,
  mnemonic: string,
  ...parts: readonly (number | string)[]
): string {
  let operands = '';
  for (const part of parts) {
    const text = typeof part === 'number' ? format.operand(part) : part;
    if (text !== '') operands = operands === '' ? text : `${operands}, ${text}`;
  }
  return `${mnemonic}\t${operands}`;
}

/** The template for a mnemonic followed by its first `count` operands. */
export function plain(mnemonic: string, count: number): string {
  return `${mnemonic}\t${'{0}, {1}, {2}, {3}'.slice(0, 5 * count - 2)}`;
}
