/**
 * Gives each register its 32-bit words in one array, so that overlapping registers share words.
 *
 * Registers are placed from the widest down. One that has no place yet reuses the words of any part
 * that has one, takes new words for the rest, and hands all its parts their share. So `al`, `ah`,
 * `eax` and `rax` lie in the same two words, and tuples that overlap agree on their common member.
 */
import { maskKey } from '../machine/register-info.ts';
import type { RegisterFile } from '../machine/registers/register-file.ts';
import type { RegisterMask } from '../model/operand.ts';
import type { PhysReg } from '../model/register.ts';

/** Where a register is kept. */
export interface Place {
  /** Least significant first. */
  readonly words: readonly number[];
  readonly bits: number;
  /** Where a register narrower than a word starts in it: 8 for `ah`. */
  readonly shift: number;
  /** The words that a write zeroes first. Without any, a write leaves all other bits as they are. */
  readonly zeroed: readonly number[];
}

/** `$noreg`, and whatever the target does not describe. */
export const NOWHERE: Place = { words: [], bits: 0, shift: 0, zeroed: [] };

/** The register whose other bits become zero when `reg` is written, if there is one: `x0` for `w0`. */
export type WriteRule = (reg: PhysReg) => PhysReg | undefined;

export class RegisterStorage {
  wordCount = 0;
  private readonly places = new Map<PhysReg, Place>();
  private readonly clobbered = new Map<string, readonly number[]>();

  constructor(
    private readonly registers: RegisterFile,
    zeroExtendsInto: WriteRule,
  ) {
    const widestFirst = registers.registers.toSorted(
      (a, b) => registers.bitsOf(b) - registers.bitsOf(a),
    );
    for (const reg of widestFirst)
      if (!this.places.has(reg)) this.assign(reg, this.wordsFor(reg), 0);
    for (const [reg, place] of this.places) {
      const whole = zeroExtendsInto(reg);
      if (whole !== undefined)
        this.places.set(reg, { ...place, zeroed: this.placeOf(whole).words });
    }
  }

  placeOf(reg: PhysReg): Place {
    return this.places.get(reg) ?? NOWHERE;
  }

  /** The words that a call with this mask may change. */
  clobberedBy(mask: RegisterMask): readonly number[] {
    const key = maskKey(mask);
    let words = this.clobbered.get(key);
    if (!words) {
      const preserved = this.registers.registers.filter((reg) =>
        this.registers.preserves(mask, reg),
      );
      const kept = new Set(preserved.flatMap((reg) => this.placeOf(reg).words));
      words = [...Array(this.wordCount).keys()].filter((word) => !kept.has(word));
      this.clobbered.set(key, words);
    }
    return words;
  }

  private partsOf(reg: PhysReg): { part: PhysReg; offset: number }[] {
    return this.registers.description.indexes.flatMap(({ name, bitOffset = 0, composes }) => {
      // A part of a part gets its place from the outer one, since the offset may differ by class.
      if (composes && this.registers.subRegister(reg, composes[0]) !== undefined) return [];
      const part = this.registers.subRegister(reg, name);
      return part === undefined ? [] : { part, offset: bitOffset };
    });
  }

  private wordsFor(reg: PhysReg): number[] {
    const shared = new Map<number, number>();
    for (const { part, offset } of this.partsOf(reg))
      this.placeOf(part).words.forEach((word, at) => shared.set((offset >> 5) + at, word));
    const length = Math.ceil(this.registers.bitsOf(reg) / 32);
    return Array.from({ length }, (_, at) => shared.get(at) ?? this.wordCount++);
  }

  /** `reg` starts `start` bits into the words `within`. */
  private assign(reg: PhysReg, within: readonly number[], start: number): void {
    if (this.places.has(reg)) return;
    const bits = this.registers.bitsOf(reg);
    const words = within.slice(start >> 5, Math.ceil((start + bits) / 32));
    this.places.set(reg, { words, bits, shift: start % 32, zeroed: [] });
    for (const { part, offset } of this.partsOf(reg)) this.assign(part, within, start + offset);
  }
}
