/**
 * Executes each block on symbols. Copies, spills and reloads move symbols, constants are known by
 * what they compute, and every other instruction reads symbols and makes new ones.
 */
import type { Machine } from '../../machine/machine.ts';
import { GENERIC } from '../../mir/opcodes.ts';
import { accessedSlot } from '../../mir/queries.ts';
import { dependsOnOperandsAlone } from '../../mir/rematerialisable.ts';
import { CONSTANT_POOL, FRAME_OBJECTS } from '../../mir/tables.ts';
import type { Block } from '../../model/block.ts';
import type { Func } from '../../model/func.ts';
import type { Instr, InstrId } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import { RegFlag, type Operand } from '../../model/operand.ts';
import { Contents } from './contents.ts';
import { RegisterWords } from './register-words.ts';
import { slotWord, UNDEFINED, type Sym, type Symbols } from './symbols.ts';

/** The symbols that a block leaves in each word. */
export type Exit = Pick<Contents, 'get'>;

/** An instruction that computes, with the symbols of each operand that it reads. */
export interface Reading {
  readonly id: InstrId;
  readonly block: Block;
  readonly opcode: Instr['opcode'];
  readonly operands: readonly Operand[];
  readonly reads: readonly (readonly Sym[] | undefined)[];
}

/** The two sides of the comparison differ in what they make of an instruction that computes. */
export abstract class Summariser {
  /** By block id. */
  readonly exits: Exit[] = [];
  protected readonly words: RegisterWords;
  protected state = new Contents([]);
  /** What the copies of a bundle have read. They all write when it ends. */
  private readonly bundled: (readonly [Operand, readonly Sym[]])[] = [];

  constructor(
    protected readonly fn: Func,
    protected readonly target: Machine,
    protected readonly symbols: Symbols,
  ) {
    this.words = new RegisterWords(fn, target.registers);
  }

  /** Called for an instruction that is no copy, spill, reload or constant. */
  protected abstract compute(instr: Instr): void;

  /** Whether writing a part of a register unit leaves the rest of it undefined. */
  protected abstract get forgetsUpperWords(): boolean;

  /** Called first for any instruction but a copy. Says whether it has dealt with it. */
  protected reinterpret?(instr: Instr): boolean;

  /** Called for each constant, with what names its value. */
  protected noteConstant?(instr: Instr, key: string): void;

  summarise(): void {
    const untouched = [...Array(this.words.physicalCount).keys()];
    for (let block = this.fn.firstBlock; block; block = block.next) {
      this.exits[block.id] = this.state = new Contents(untouched);
      for (let instr = block.first; instr; instr = instr.next) this.execute(instr);
    }
  }

  protected read(operand: Operand): Sym[] {
    const symbols = this.contentsOf(operand);
    return operand.has(RegFlag.Undef) ? symbols.fill(UNDEFINED) : symbols;
  }

  /** What the register holds, even if the operand says that it does not matter. */
  protected contentsOf(operand: Operand): Sym[] {
    const { words } = this.words.of(operand);
    if (operand.isPhysical && this.target.isConstantRegister(operand.physReg)) {
      return words.map(() => this.symbols.constant('zero', 0));
    }
    return words.map((word) => this.state.get(word));
  }

  protected write(operand: Operand, symbolOf: (index: number) => Sym): void {
    const { words, extent } = this.words.of(operand);
    if (this.forgetsUpperWords) {
      const whole = operand.has(RegFlag.Undef) ? this.words.of(operand, '').extent : extent;
      for (let at = 0; at < whole.length; at++) this.state.set(whole[at], UNDEFINED);
    }
    for (let at = 0; at < words.length; at++) this.state.set(words[at], symbolOf(at));
  }

  protected reading(instr: Instr): Reading {
    const { id, block, opcode, operands } = instr;
    const reads = operands.map((operand) => (operand.isUse ? this.read(operand) : undefined));
    return { id, block, opcode, operands: operands.slice(), reads };
  }

  protected clobber(operands: readonly Operand[], symbol: Sym): void {
    const mask = operands.find(({ kind }) => kind === 'regmask')?.mask;
    if (!mask) return;
    const stack = this.words.physical(this.target.stackPointer).words;
    const kept = stack.map((word) => this.state.get(word));
    this.state.fillPhysical(this.words.clobberedBy(mask), symbol);
    stack.forEach((word, index) => this.state.set(word, kept[index]));
  }

  /** A call to a symbol and a pool entry that holds its address agree on this. */
  protected addressOf(name: string): string {
    return `@${name}`;
  }

  private execute(instr: Instr): void {
    const { opcode, operands } = instr;
    if (instr.is(Trait.Debug)) return;
    if (opcode === GENERIC.COPY || opcode === GENERIC.KILL) return this.copy(instr);
    // The rewriter makes it a copy, so it must be one on both sides.
    if (opcode === GENERIC.SUBREG_TO_REG) return this.copy(instr, operands[2]);
    if (opcode === GENERIC.IMPLICIT_DEF) {
      if (this.forgetsUpperWords) this.write(operands[0], () => UNDEFINED);
      return;
    }
    if (this.reinterpret?.(instr)) return;
    if (this.spill(instr) || this.reload(instr) || this.constant(instr)) return;
    this.compute(instr);
  }

  private copy(instr: Instr, from = instr.operands.at(1)): void {
    this.readCopy(instr, from);
    if (instr.next?.detail.bundled && instr.next.opcode === GENERIC.COPY) return;
    for (const [to, symbols] of this.bundled)
      this.write(to, (index) => symbols.at(index) ?? UNDEFINED);
    this.bundled.length = 0;
  }

  private readCopy({ opcode, operands }: Instr, from: Operand | undefined): void {
    const to = operands.at(0);
    if (!to?.isDef || !from?.isUse) return;
    // Between physical registers, KILL only renames what is there.
    if (opcode === GENERIC.KILL && to.isPhysical && from.isPhysical) return;
    const symbols = this.read(from);
    if (from.has(RegFlag.Undef) && !this.forgetsUpperWords) return;
    this.bundled.push([to, symbols]);
  }

  private spill(instr: Instr): boolean {
    const slot = instr.is(Trait.MayStore) ? accessedSlot(instr) : undefined;
    if (!this.isPrivate(slot)) return false;
    const symbols = explicitRegisters(instr, false).flatMap((operand) => this.read(operand));
    symbols.forEach((symbol, index) => this.state.set(slotWord(slot, index), symbol));
    return true;
  }

  private reload(instr: Instr): boolean {
    const slot = instr.is(Trait.MayLoad) ? accessedSlot(instr) : undefined;
    if (!this.isPrivate(slot)) return false;
    let next = 0;
    for (const operand of explicitRegisters(instr, true)) {
      this.write(operand, () => {
        const word = slotWord(slot, next++);
        return this.state.get(word);
      });
    }
    return true;
  }

  /** Whether nothing but spills can write the slot. */
  private isPrivate(slot: number | undefined): slot is number {
    const object = slot === undefined ? undefined : this.fn.table(FRAME_OBJECTS).get(slot);
    return object?.kind === 'spill' || object?.immutable === true;
  }

  private constant(instr: Instr): boolean {
    const { operands } = instr;
    if (!dependsOnOperandsAlone(instr) || operands.some((one) => this.varies(one))) return false;
    const key = this.constantKey(instr);
    this.noteConstant?.(instr, key);
    // After `$w0 = MOVi32imm 24, implicit-def $x0`, no reader of $x0 wants its old upper half.
    for (const operand of this.forgetsUpperWords ? operands : [])
      if (operand.isDef && operand.isPhysical) this.write(operand, () => UNDEFINED);
    operands.forEach((operand, index) => {
      if (!operand.isDef || (operand.has(RegFlag.Implicit) && this.widens(instr, operand))) return;
      const part = index === 0 ? key : `${key}/${index}`;
      this.write(operand, (word) => this.symbols.constant(part, word));
    });
    return true;
  }

  /** Whether an implicit definition only says that an explicit one is a part of something wider. */
  private widens({ operands: [first] }: Instr, operand: Operand): boolean {
    const { words } = this.words.of(operand);
    return first.isDef && this.words.of(first).words.some((word) => words.includes(word));
  }

  private varies(operand: Operand): boolean {
    if (!operand.isUse) return false;
    if (!operand.isPhysical) return operand.isVirtual;
    const reg = operand.physReg;
    return !this.target.isConstantRegister(reg) && reg !== this.target.stackPointer;
  }

  private constantKey(instr: Instr): string {
    const pool = instr.operands.find(({ kind }) => kind === 'pool');
    const entry = pool && this.fn.table(CONSTANT_POOL).get(pool.value)?.constant;
    if (entry?.kind === 'global' && instr.is(Trait.MayLoad)) return this.addressOf(entry.name);
    const inputs = instr.operands.filter(({ isReg }) => !isReg).map(spell);
    return `${instr.opcode.name}(${inputs.join()})`;
  }
}

/** The registers that a spill stores or a reload fills: one, or the halves of a pair. */
export function explicitRegisters(
  { operands }: Pick<Instr, 'operands'>,
  isDef: boolean,
): Operand[] {
  return operands.filter(
    (operand) =>
      (operand.isVirtual || operand.isPhysical) &&
      operand.isDef === isDef &&
      !operand.has(RegFlag.Implicit),
  );
}

function spell({ kind, value, modifier, data }: Operand): string {
  const extra = typeof data === 'object' ? JSON.stringify(data, spellBigInt) : data;
  return `${kind} ${value} ${modifier} ${extra}`;
}

function spellBigInt(_: string, value: unknown): unknown {
  return typeof value === 'bigint' ? `${value}` : value;
}
