/**
 * Registers. An IR value and the virtual register that it becomes are one and the same, so their
 * history is too. Virtual registers count up from 0; physical ones are negative.
 */
import type { Type } from './type.ts';

export type VirtReg = number & { readonly brand: 'virtual' };
/** Valid in this process only: tables and reasons hold `physRegName` instead. */
export type PhysReg = number & { readonly brand: 'physical' };
export type Reg = VirtReg | PhysReg;

export interface VirtRegInfo {
  /** The IR type, for a register that began as an IR value. */
  readonly type?: Type;
  /** The IR name. */
  readonly name?: string;
  /** For an unnamed IR value, the number that the input gave it. */
  readonly inputNumber?: number;
  /** The register class, by its TableGen name (`tGPR`). */
  readonly className?: string;
  /** What MIR calls it after the `%`, when that is not its id. */
  readonly label?: string;
  /** The registers that it was split, copied or merged from. */
  readonly origins?: readonly VirtReg[];
  /** What else MIR says of it, as written: a bank, a low-level type, a preferred register. */
  readonly extras?: Readonly<Record<string, string>>;
}

const names: string[] = [];
const byName = new Map<string, PhysReg>();

/** The register with this MIR name (`r0`), of any target, known to us or not. */
export function physReg(name: string): PhysReg {
  let reg = byName.get(name);
  if (reg === undefined) {
    reg = -names.push(name) as PhysReg;
    byName.set(name, reg);
  }
  return reg;
}

export const NO_REG = physReg('noreg');

export function physRegName(reg: PhysReg): string {
  return names[~reg];
}

/** A small, dense number for indexing arrays by physical register. */
export function physRegIndex(reg: PhysReg): number {
  return ~reg;
}

export function isVirtual(reg: Reg): reg is VirtReg {
  return reg >= 0;
}
