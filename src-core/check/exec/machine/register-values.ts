/** The contents of a function's registers, physical and virtual. What is undefined holds seeded garbage. */
import { NOWHERE, type Place } from '../../../isa/register-storage.ts';
import type { Semantics } from '../../../isa/semantics.ts';
import type { RegisterClass } from '../../../machine/register-info.ts';
import { ASSIGNMENTS } from '../../../mir/tables.ts';
import type { Func } from '../../../model/func.ts';
import type { Operand } from '../../../model/operand.ts';
import { physReg, type PhysReg, type VirtReg } from '../../../model/register.ts';
import { highWord, joinWords, lowWord } from '../../../support/words.ts';
import { mix } from '../seeded.ts';
import { shapeOfRegister } from './global-isel/operands.ts';

export class RegisterValues {
  private words = new Uint32Array(0);
  private seed = 0;
  /** Grows as virtual registers are met. */
  private count: number;
  /** The words from here on have not been given their garbage yet. */
  private ready = 0;
  private readonly firstWords = new Map<VirtReg, number>();
  private readonly virtualPlaces = new Map<VirtReg, Place>();
  /** The words of the registers that read as zero and ignore writes. */
  private readonly constants: readonly number[];

  constructor(
    private readonly fn: Func,
    private readonly target: Semantics,
  ) {
    const constants = target.registers.registers.filter((reg) => target.isConstantRegister(reg));
    this.constants = [...new Set(constants.flatMap((reg) => this.physical(reg).words))];
    this.count = target.storage.wordCount;
  }

  reset(seed: number): void {
    this.seed = seed;
    this.ready = 0;
    this.grow();
    for (const word of this.constants) this.words[word] = 0;
  }

  physical(reg: PhysReg): Place {
    return this.target.storage.placeOf(reg);
  }

  /** An assigned virtual register lives in its physical one, so that a bad assignment shows. */
  placeOf(operand: Operand): Place {
    if (!operand.isVirtual) return this.part(operand.physReg, operand.subReg);
    const { virtReg: reg, subReg } = operand;
    if (subReg !== '') return this.virtual(reg, subReg);
    let place = this.virtualPlaces.get(reg);
    if (!place) this.virtualPlaces.set(reg, (place = this.virtual(reg, '')));
    return place;
  }

  low({ words, bits, shift }: Place): number {
    if (words.length === 0) return 0;
    return bits < 32 ? (this.words[words[0]] >>> shift) & ((1 << bits) - 1) : this.words[words[0]];
  }

  read(place: Place): bigint {
    const { words } = place;
    let value = joinWords(this.low(place), words.length > 1 ? this.words[words[1]] : 0);
    for (let index = 2; index < words.length; index++) {
      const word = this.words[words[index]];
      if (word !== 0) value |= BigInt(word) << BigInt(32 * index);
    }
    return value;
  }

  /** Writes a value of up to 32 bits, extended with zeros. */
  writeLow({ words, bits, shift, zeroed }: Place, value: number): void {
    if (words.length === 0 || this.constants.includes(words[0])) return;
    const contents = this.words;
    for (let index = 0; index < zeroed.length; index++) contents[zeroed[index]] = 0;
    for (let index = 1; index < words.length; index++) contents[words[index]] = 0;
    const mask = bits < 32 ? ((1 << bits) - 1) << shift : -1;
    contents[words[0]] = (contents[words[0]] & ~mask) | ((value << shift) & mask);
  }

  write(place: Place, value: bigint): void {
    const { words } = place;
    this.writeLow(place, lowWord(value));
    if (words.length < 2 || this.constants.includes(words[0])) return;
    this.words[words[1]] = highWord(value);
    for (let index = 2; index < words.length; index++)
      this.words[words[index]] = lowWord(value >> BigInt(32 * index));
  }

  save(): Uint32Array {
    return this.words.slice(0, this.ready);
  }

  restore(saved: Uint32Array): void {
    this.words.set(saved);
  }

  scramble(words: readonly number[]): void {
    this.seed = mix(this.seed, 0);
    const { words: contents, seed } = this;
    for (let at = 0; at < words.length; at++)
      contents[words[at]] = Math.imul(seed, 2 * words[at] + 1);
    for (const word of this.constants) contents[word] = 0;
  }

  private grow(): void {
    const { count } = this;
    if (count > this.words.length) {
      const larger = new Uint32Array(2 * count);
      larger.set(this.words);
      this.words = larger;
    }
    for (; this.ready < count; this.ready++) this.words[this.ready] = mix(this.seed, this.ready);
  }

  private part(reg: PhysReg, subReg: string): Place {
    // LLVM calls the `b` part of the `a` part `a_then_b`, and AArch64's `dsub1_then_ssub` also `ssub1`.
    const { registers } = this.target;
    const follow = (whole: PhysReg | undefined, index: string): PhysReg | undefined =>
      whole === undefined ? undefined : registers.subRegister(whole, index);
    const path = subReg.replace(/^([bhs]sub)([1-3])$/, 'dsub$2_then_$1').split('_then_');
    const part = follow(reg, subReg) ?? path.reduce(follow, reg);
    return part === undefined ? NOWHERE : this.physical(part);
  }

  /** An unassigned register has words of its own, arranged like those of a member of its class. */
  private virtual(reg: VirtReg, subReg: string): Place {
    const assigned = this.fn.table(ASSIGNMENTS).get(reg);
    if (assigned !== undefined) return this.part(physReg(assigned), subReg);
    const members = this.classOf(reg)?.members;
    const model = members?.find((member) => this.part(member, subReg) !== NOWHERE);
    if (model === undefined) return members || subReg !== '' ? NOWHERE : this.generic(reg);
    const whole = this.physical(model).words;
    const first = this.firstWordOf(reg, whole.length);
    const moved = (words: readonly number[]): number[] =>
      words.filter((word) => whole.includes(word)).map((word) => first + whole.indexOf(word));
    const place = this.part(model, subReg);
    return { ...place, words: moved(place.words), zeroed: moved(place.zeroed) };
  }

  /** Until GlobalISel has selected instructions, a register has a type in place of a class. */
  private generic(reg: VirtReg): Place {
    const { registers, stackPointer } = this.target;
    const shape = shapeOfRegister(this.fn, reg, registers.bitsOf(stackPointer));
    if (!shape) return NOWHERE;
    const bits = shape.bits * shape.count;
    const length = Math.ceil(bits / 32);
    const first = this.firstWordOf(reg, length);
    return { ...NOWHERE, bits, words: Array.from({ length }, (_, at) => first + at) };
  }

  /** LLVM names a subclass after the class that it narrows, as `gr64_nosp_and_gr64_tc`. */
  private classOf(reg: VirtReg): RegisterClass | undefined {
    for (
      const words = this.fn.register(reg).className?.split('_') ?? [];
      words.length > 0;
      words.pop()
    ) {
      const found = this.target.registers.findClass(words.join('_'));
      if (found) return found;
    }
    return undefined;
  }

  private firstWordOf(reg: VirtReg, length: number): number {
    let first = this.firstWords.get(reg);
    if (first === undefined) {
      this.firstWords.set(reg, (first = this.count));
      this.count += length;
      this.grow();
    }
    return first;
  }
}
