/** The data-processing operations, described once for the 16-bit and the 32-bit encodings. */
import type { Cpu } from '../../../model/cpu.ts';
import { Trait } from '../../../model/opcode.ts';
import type { PhysReg } from '../../../model/register.ts';
import { Flag } from '../../condition-flags.ts';
import { Shift, unpackShift } from '../immediates.ts';
import { CPSR } from '../names.ts';

export interface Operation {
  readonly mnemonic: string;
  readonly meaning: string;
  /** The traits of its form with two registers. */
  readonly traits?: number;
  readonly implicitUses?: readonly PhysReg[];
  readonly apply: (cpu: Cpu, a: number, b: number, setsFlags: boolean) => number;
}

/** C and V count as overwritten, as they do in LLVM, although the core may keep them. */
export function resultFlags(result: number): number {
  return (result >>> 31) * Flag.N + (result >>> 0 === 0 ? Flag.Z : 0);
}

function sum(cpu: Cpu, a: number, b: number, carry: number, setsFlags: boolean): number {
  const exact = (a >>> 0) + (b >>> 0) + carry;
  const result = exact >>> 0;
  if (setsFlags) {
    const overflow = ((a ^ result) & (b ^ result)) >>> 31;
    cpu.flags = resultFlags(result) | (exact > result ? Flag.C : 0) | (overflow * Flag.V);
  }
  return result;
}

function carryOf(cpu: Cpu): number {
  return cpu.flags & Flag.C ? 1 : 0;
}

function logical(compute: (a: number, b: number) => number): Operation['apply'] {
  return (cpu, a, b, setsFlags) => {
    const result = compute(a, b) >>> 0;
    if (setsFlags) cpu.flags = resultFlags(result);
    return result;
  };
}

export function shifted(kind: number, value: number, amount: number): number {
  switch (kind) {
    case Shift.lsl:
      return amount > 31 ? 0 : (value << amount) >>> 0;
    case Shift.lsr:
      return amount > 31 ? 0 : value >>> amount;
    case Shift.asr:
      return (value >> Math.min(amount, 31)) >>> 0;
    default:
      return ((value >>> amount) | (value << -amount)) >>> 0;
  }
}

/** The value of a register operand that is followed by a packed shift. */
export function shiftedOperand(cpu: Cpu, index: number): number {
  const { kind, amount } = unpackShift(cpu.get(index + 1));
  if (kind === Shift.rrx) return rotatedThroughCarry(cpu, cpu.get(index));
  return shifted(kind, cpu.get(index), amount);
}

export function rotatedThroughCarry(cpu: Cpu, value: number): number {
  return ((carryOf(cpu) << 31) | (value >>> 1)) >>> 0;
}

function shift(kind: number): Operation['apply'] {
  return (cpu, value, count, setsFlags) => {
    const amount = count & 0xff;
    const result = shifted(kind, value, amount);
    if (setsFlags) {
      const oneShort = amount === 0 ? 0 : shifted(kind, value, amount - 1);
      const lastOut = kind === Shift.lsl ? oneShort >>> 31 : oneShort & 1;
      cpu.flags = resultFlags(result) | (lastOut * Flag.C);
    }
    return result;
  };
}

const traits = Trait.Commutable;
const implicitUses = [CPSR];

export const OPERATIONS = {
  add: { mnemonic: 'add', meaning: 'add', traits, apply: (cpu, a, b, s) => sum(cpu, a, b, 0, s) },
  sub: { mnemonic: 'sub', meaning: 'subtract', apply: (cpu, a, b, s) => sum(cpu, a, ~b, 1, s) },
  rsb: {
    mnemonic: 'rsb',
    meaning: 'subtract the first from the second',
    apply: (cpu, a, b, s) => sum(cpu, ~a, b, 1, s),
  },
  adc: {
    mnemonic: 'adc',
    meaning: 'add with carry',
    traits,
    implicitUses,
    apply: (cpu, a, b, s) => sum(cpu, a, b, carryOf(cpu), s),
  },
  sbc: {
    mnemonic: 'sbc',
    meaning: 'subtract with borrow',
    implicitUses,
    apply: (cpu, a, b, s) => sum(cpu, a, ~b, carryOf(cpu), s),
  },
  and: { mnemonic: 'and', meaning: 'bitwise and', traits, apply: logical((a, b) => a & b) },
  orr: { mnemonic: 'orr', meaning: 'bitwise or', traits, apply: logical((a, b) => a | b) },
  eor: { mnemonic: 'eor', meaning: 'exclusive or', traits, apply: logical((a, b) => a ^ b) },
  bic: { mnemonic: 'bic', meaning: 'clear bits', apply: logical((a, b) => a & ~b) },
  orn: { mnemonic: 'orn', meaning: 'or with the complement', apply: logical((a, b) => a | ~b) },
  mul: { mnemonic: 'mul', meaning: 'multiply', traits, apply: logical(Math.imul) },
  mov: { mnemonic: 'mov', meaning: 'move', apply: logical((_, b) => b) },
  mvn: { mnemonic: 'mvn', meaning: 'move the complement', apply: logical((_, b) => ~b) },
  lsl: { mnemonic: 'lsl', meaning: 'shift left', apply: shift(Shift.lsl) },
  lsr: { mnemonic: 'lsr', meaning: 'logical shift right', apply: shift(Shift.lsr) },
  asr: { mnemonic: 'asr', meaning: 'arithmetic shift right', apply: shift(Shift.asr) },
  ror: { mnemonic: 'ror', meaning: 'rotate right', apply: shift(Shift.ror) },
} satisfies Record<string, Operation>;

/** Operations that keep only the flags. */
export const COMPARISONS = {
  cmp: { mnemonic: 'cmp', meaning: 'compare', apply: OPERATIONS.sub.apply },
  cmn: { mnemonic: 'cmn', meaning: 'compare with the negation', apply: OPERATIONS.add.apply },
  tst: { mnemonic: 'tst', meaning: 'test bits', apply: OPERATIONS.and.apply },
  teq: { mnemonic: 'teq', meaning: 'test for equality', apply: OPERATIONS.eor.apply },
} satisfies Record<string, Operation>;

/** An operation on one register that leaves the flags alone. */
export interface Conversion {
  readonly mnemonic: string;
  readonly meaning: string;
  readonly apply: (value: number) => number;
}

function swapWithinHalves(value: number): number {
  return ((value & 0x00ff_00ff) << 8) | ((value >>> 8) & 0x00ff_00ff);
}

function reverseBits(value: number): number {
  let reversed = 0;
  for (let bit = 0; bit < 32; bit++) reversed = (reversed << 1) | ((value >>> bit) & 1);
  return reversed;
}

export const CONVERSIONS = {
  uxtb: { mnemonic: 'uxtb', meaning: 'zero-extend a byte', apply: (x) => x & 0xff },
  uxth: { mnemonic: 'uxth', meaning: 'zero-extend a halfword', apply: (x) => x & 0xffff },
  sxtb: { mnemonic: 'sxtb', meaning: 'sign-extend a byte', apply: (x) => (x << 24) >> 24 },
  sxth: { mnemonic: 'sxth', meaning: 'sign-extend a halfword', apply: (x) => (x << 16) >> 16 },
  rev: {
    mnemonic: 'rev',
    meaning: 'reverse the bytes',
    apply: (x) => shifted(Shift.ror, swapWithinHalves(x), 16),
  },
  rev16: { mnemonic: 'rev16', meaning: 'reverse the bytes of each half', apply: swapWithinHalves },
  revsh: {
    mnemonic: 'revsh',
    meaning: 'reverse two bytes and sign-extend',
    apply: (x) => (swapWithinHalves(x) << 16) >> 16,
  },
  clz: { mnemonic: 'clz', meaning: 'count leading zeros', apply: Math.clz32 },
  rbit: { mnemonic: 'rbit', meaning: 'reverse the bits', apply: reverseBits },
} satisfies Record<string, Conversion>;
