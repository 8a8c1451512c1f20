/**
 * `SUBREG_TO_REG` promises that whatever wrote its source has cleared the upper bits. An instruction
 * does, but a `COPY` may vanish, and the upper bits are then those of the register that it copied from.
 * This watcher runs a state as if every such copy had vanished.
 */
import { NOWHERE } from '../../isa/register-storage.ts';
import type { Instr, InstrId } from '../../model/instr.ts';
import type { VirtReg } from '../../model/register.ts';
import type { SimulatedCpu } from '../exec/machine/cpu.ts';
import type { Watcher } from '../exec/machine/interpreter.ts';

/** The passes that drop copies. */
export const DROPS_COPIES = /coalesc|greedy|regalloc|virtregrewriter|postrapseudos|machine-cp/;

export function isExtension({ opcode }: Instr): boolean {
  return opcode.name === 'SUBREG_TO_REG';
}

export class VanishingCopies implements Watcher {
  /** For each copy's result, the bits above it. */
  private readonly upper = new Map<VirtReg, bigint>();

  constructor(private readonly extensions: ReadonlySet<InstrId>) {}

  around(cpu: SimulatedCpu, execute: () => void): void {
    const { instr, registers } = cpu;
    const [result] = instr.operands;
    const source = instr.operands.find(({ isUse }) => isUse);
    execute();
    if (!source || !result.isVirtual) return;
    const { zeroed, words: own, bits } = registers.placeOf(source);
    const words = [...own, ...zeroed.filter((word) => !own.includes(word))];
    const whole = { ...NOWHERE, words, bits: 32 * words.length };
    const inherited = source.isVirtual ? this.upper.get(source.virtReg) : undefined;
    const upper = inherited ?? registers.read(whole) >> BigInt(bits);
    if (
      instr.opcode.name === 'COPY' &&
      ((zeroed.length > 0 && whole.bits > bits) || inherited !== undefined)
    )
      this.upper.set(result.virtReg, upper);
    if (isExtension(instr) && this.extensions.has(instr.id))
      cpu.setWide(0, cpu.getWide(0) | (upper << BigInt(bits)));
  }
}
