/**
 * Numbers the words of registers for the allocation checker, from a machine's description alone.
 *
 * Each register unit has words of its own, as many as its widest register needs, so overlapping
 * registers share words and disjoint ones do not. `xmm0` is the first 4 of the 16 words of `zmm0`.
 * A word is at most 32 bits: `al` and `ah` are units, and have one each. An assigned virtual register
 * has the words of its physical one.
 */
import { maskKey, type RegisterInfo } from '../../machine/register-info.ts';
import { ASSIGNMENTS } from '../../mir/tables.ts';
import type { Func } from '../../model/func.ts';
import type { Operand, RegisterMask } from '../../model/operand.ts';
import { physReg, physRegIndex, type PhysReg, type VirtReg } from '../../model/register.ts';

export interface RegisterPlace {
  /** Least significant first. */
  readonly words: readonly number[];
  /** All the words of its units, which a write may change. */
  readonly extent: readonly number[];
}

/** `$noreg`, and whatever the target does not describe. */
const NOWHERE: RegisterPlace = { words: [], extent: [] };

function sequence(first: number, length: number): number[] {
  return Array.from({ length }, (_, index) => first + index);
}

/** How many words a register has in each of its units. Bits that no part covers go to the last. */
function wordsPerUnit(bits: number, units: number): number[] {
  const even = Math.max(1, Math.floor(bits / units / 32));
  const last = bits % (32 * units) === 0 ? even : Math.max(1, Math.ceil(bits / 32));
  return sequence(0, units).map((index) => (index === units - 1 ? last : even));
}

export class RegisterWords {
  readonly physicalCount: number;
  /** Grows as virtual registers are met. */
  private count = 0;
  private readonly unitWords: readonly (readonly number[])[];
  private readonly physicalPlaces: (RegisterPlace | undefined)[] = [];
  private readonly clobbered = new Map<string, readonly number[]>();
  private readonly virtualPlaces = new Map<VirtReg, RegisterPlace>();
  private readonly firstWords = new Map<VirtReg, number>();

  constructor(
    private readonly fn: Func,
    private readonly registers: RegisterInfo,
  ) {
    const lengths = new Array<number>(registers.unitCount).fill(1);
    for (const reg of registers.registers) {
      const units = registers.unitsOf(reg);
      wordsPerUnit(registers.bitsOf(reg), units.length).forEach((length, at) => {
        lengths[units[at]] = Math.max(lengths[units[at]], length);
      });
    }
    this.unitWords = lengths.map((length) => sequence(this.take(length), length));
    this.physicalCount = this.count;
  }

  physical(reg: PhysReg): RegisterPlace {
    return (this.physicalPlaces[physRegIndex(reg)] ??= this.placeOfUnits(reg));
  }

  /** `subReg` overrides the operand's own sub-register index. */
  of(operand: Operand, subReg: string = operand.subReg): RegisterPlace {
    if (!operand.isVirtual) return this.part(operand.physReg, subReg);
    if (subReg !== '') return this.virtual(operand.virtReg, subReg);
    let place = this.virtualPlaces.get(operand.virtReg);
    if (!place)
      this.virtualPlaces.set(operand.virtReg, (place = this.virtual(operand.virtReg, '')));
    return place;
  }

  /** The words of physical registers that a call with this mask may change. */
  clobberedBy(mask: RegisterMask): readonly number[] {
    const key = maskKey(mask);
    let words = this.clobbered.get(key);
    if (!words) {
      const { registers } = this.registers;
      const wordsOf = (reg: PhysReg): readonly number[] => this.physical(reg).words;
      const kept = new Set(
        registers.filter((reg) => this.registers.preserves(mask, reg)).flatMap(wordsOf),
      );
      words = [...new Set(registers.flatMap(wordsOf))].filter((word) => !kept.has(word));
      this.clobbered.set(key, words);
    }
    return words;
  }

  private part(reg: PhysReg, subReg: string): RegisterPlace {
    const part = subReg === '' ? reg : this.registers.subRegister(reg, subReg);
    return part === undefined ? NOWHERE : this.physical(part);
  }

  private placeOfUnits(reg: PhysReg): RegisterPlace {
    const units = this.registers.unitsOf(reg);
    if (units.length === 0) return NOWHERE;
    const lengths = wordsPerUnit(this.registers.bitsOf(reg), units.length);
    return {
      words: units.flatMap((unit, at) => this.unitWords[unit].slice(0, lengths[at])),
      extent: units.flatMap((unit) => this.unitWords[unit]),
    };
  }

  /** An unassigned register has words of its own, arranged like those of a member of its class. */
  private virtual(reg: VirtReg, subReg: string): RegisterPlace {
    const assigned = this.fn.table(ASSIGNMENTS).get(reg);
    if (assigned !== undefined) return this.part(physReg(assigned), subReg);
    const members = this.registers.findClass(this.fn.register(reg).className ?? '')?.members;
    const model = members?.find((member) => this.part(member, subReg) !== NOWHERE);
    if (model === undefined) return NOWHERE;
    const whole = this.physical(model).extent;
    const first = this.firstWords.get(reg) ?? this.take(whole.length);
    this.firstWords.set(reg, first);
    const moved = (word: number): number => first + whole.indexOf(word);
    const { words, extent } = this.part(model, subReg);
    return { words: words.map(moved), extent: extent.map(moved) };
  }

  /** Gives the first of so many new words. */
  private take(length: number): number {
    this.count += length;
    return this.count - length;
  }
}
