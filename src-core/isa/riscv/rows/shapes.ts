/** The operands that RISC-V's rows are made of, and how they are read. */
import type { Cpu } from '../../../model/cpu.ts';
import type { OperandSpec } from '../../../model/opcode.ts';
import { rangeOrSymbol } from '../../rows.ts';
import { offsetOf } from '../addresses.ts';

export { ANY, LABEL, range, SYMBOL, type Define } from '../../rows.ts';

export const RD: OperandSpec = { role: 'def', className: 'GPR' };
export const EARLY_RD: OperandSpec = { ...RD, earlyClobber: true };
/** LLVM's releases differ on which instructions may name a frame object before frame lowering. */
export const RS: OperandSpec = { role: 'use', className: 'GPR', kinds: ['frame'] };
/** Twelve signed bits, or the low part of an address. */
export const LOW_12 = rangeOrSymbol(-2048, 2047);
export const HIGH_20 = rangeOrSymbol(0, 0xf_ffff);

/** The value of an immediate operand. */
export function field({ instr }: Cpu, index: number): number {
  return instr.operands[index].value;
}

/** A register, an immediate or the low part of an address, as 64 unsigned bits. */
export function source(cpu: Cpu, index: number): bigint {
  const { kind } = cpu.instr.operands[index];
  const isPlain = kind === 'reg' || kind === 'imm' || kind === 'frame';
  return isPlain ? cpu.getWide(index) : BigInt.asUintN(64, offsetOf(cpu, index));
}

/** The base at `index`, plus the offset after it. */
export function addressAt(cpu: Cpu, index: number): bigint {
  return BigInt.asUintN(64, cpu.getWide(index) + source(cpu, index + 1));
}

/** Writes operand 0. */
export function put(cpu: Cpu, value: bigint): void {
  cpu.setWide(0, BigInt.asUintN(64, value));
}
