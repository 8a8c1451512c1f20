/** The values of a function, and which of them each instruction handles at each step. */
import { GENERIC } from '../../mir/opcodes.ts';
import type { InstrDetail } from '../../model/detail.ts';
import type { Instr, InstrId } from '../../model/instr.ts';
import type { Opcode } from '../../model/opcode.ts';
import type { Operand } from '../../model/operand.ts';
import type { VirtReg } from '../../model/register.ts';
import type { SourceVariable } from './source-names.ts';

/** What a virtual register held when it was first defined. It outlives that register. */
export interface TracedValue {
  /** Absent for one that is known only from what a debug instruction says. */
  readonly reg?: VirtReg;
  readonly variables: Set<SourceVariable>;
  /** The variables that it is the address of. */
  readonly addressOf: Set<SourceVariable>;
  /** As it first was, which for most values is IR. */
  definition?: Definition;
  /** For a phi that a loop computes from itself, its value on entry. */
  start?: TracedValue;
  /** The phi that it is the next value of, in such a loop. */
  advances?: TracedValue;
}

export interface Definition {
  readonly id: InstrId;
  readonly opcode: Opcode;
  readonly inputs: readonly Operand[];
  readonly detail: InstrDetail;
  /** Otherwise the register was made for a value that already existed, as by a split. */
  readonly isSsa: boolean;
  /** In machine code, the function that returned it. */
  readonly callee?: string;
}

export interface SlotContents {
  readonly slot: number;
  readonly values: readonly TracedValue[];
  /** The step that made this access. */
  readonly step: number;
}

/** What is known of an instruction from one step until its next change. */
export interface Handling {
  readonly since: number;
  /** By operand. */
  readonly operands: (readonly TracedValue[])[];
  /** One for each access to a spill slot. */
  slots: readonly SlotContents[];
  readonly rematerialisedAt?: number;
}

export const NO_VALUES: readonly TracedValue[] = [];

export function union<Item>(lists: readonly Iterable<Item>[]): Item[] {
  const all = new Set<Item>();
  for (const list of lists) for (const item of list) all.add(item);
  return [...all];
}

/** What a copy moves. Its destination may be named for what a later instruction leaves there. */
export function copiedValues(
  to: readonly TracedValue[],
  from: readonly TracedValue[],
): readonly TracedValue[] {
  return from.some(({ variables }) => variables.size > 0) ? from : union([from, to]);
}

/** What is given both the start and the next value of a loop's phi holds that phi, and not its start. */
export function merged(values: readonly TracedValue[]): readonly TracedValue[] {
  if (values.length < 2) return values;
  return values.map(
    (value) => values.find(({ advances }) => advances?.start === value)?.advances ?? value,
  );
}

export class ValueTable {
  /** The frame objects that register allocation made. */
  readonly spillSlots = new Set<number>();
  /** What debug instructions say that frame objects hold, with the step at which each says so. */
  readonly slotClaims: { slot: number; variable: SourceVariable; step: number }[] = [];
  /** The steps that gave a spill slot's accesses another slot. */
  readonly slotMoves: { slot: number; into: number; step: number }[] = [];
  private readonly values = new Map<VirtReg, readonly [TracedValue]>();
  private readonly handlings = new Map<InstrId, Handling[]>();
  /** By register: each value that has been seen in it, with the step at which it first was. */
  private readonly held = new Map<VirtReg, Map<TracedValue, number>>();

  valueOf(reg: VirtReg): TracedValue {
    return this.ownValues(reg)[0];
  }

  allValues(): TracedValue[] {
    return [...this.values.values()].flat();
  }

  /** Without a history of its own, an operand holds the value of the register that it names. */
  plainValues(operand: Operand): readonly TracedValue[] {
    return operand.isVirtual ? this.ownValues(operand.virtReg) : NO_VALUES;
  }

  handling({ id }: Pick<Instr, 'id'>, step: number): Handling | undefined {
    return this.handlings.get(id)?.findLast(({ since }) => since <= step);
  }

  valuesAt(instr: Instr, index: number, step: number): readonly TracedValue[] {
    return (
      this.handling(instr, step)?.operands.at(index) ?? this.plainValues(instr.operands[index])
    );
  }

  record({ id }: Instr, handling: Handling): Handling {
    if (!this.handlings.get(id)?.push(handling)) this.handlings.set(id, [handling]);
    return handling;
  }

  /** Those that have, at some step, a value that passes the test. */
  instrsHandling(test: (value: TracedValue) => boolean): InstrId[] {
    const passes = ({ operands, slots }: Handling): boolean =>
      operands.some((values) => values.some(test)) || slots.some(({ values }) => values.some(test));
    return [...this.handlings].flatMap(([id, all]) => (all.some(passes) ? id : []));
  }

  /** By spill slot: the instructions that access it at some step. */
  accessors(): Map<number, InstrId[]> {
    const bySlot = new Map<number, InstrId[]>();
    for (const [id, all] of this.handlings) {
      for (const slot of new Set(all.flatMap(({ slots }) => slots.map((one) => one.slot))))
        if (!bySlot.get(slot)?.push(id)) bySlot.set(slot, [id]);
    }
    return bySlot;
  }

  noteHolders({ opcode, operands }: Instr, { since, operands: values }: Handling): void {
    operands.forEach((operand, index) => {
      if (!operand.isVirtual) return;
      const isCopied = opcode === GENERIC.COPY && index < 2;
      const held = this.held.get(operand.virtReg) ?? new Map<TracedValue, number>();
      this.held.set(operand.virtReg, held);
      for (const value of isCopied ? copiedValues(values[0], values[1]) : values[index])
        if (!held.has(value)) held.set(value, since);
    });
  }

  /** All that a register has held up to a step. For one that is yet to be made, what it first holds. */
  heldBy(reg: VirtReg, step: number): readonly TracedValue[] {
    const own = this.valueOf(reg);
    const held = this.held.get(reg);
    if (!held) return this.ownValues(reg);
    const isOriginal = own.definition?.isSsa !== false;
    const values = isOriginal ? [own] : [];
    let until = step;
    for (const [value, since] of held) {
      if (values.length === 0) until = Math.max(step, since);
      if (since <= until && value !== own) values.push(value);
    }
    if (!isOriginal) values.push(own);
    return values;
  }

  private ownValues(reg: VirtReg): readonly [TracedValue] {
    let own = this.values.get(reg);
    if (!own) this.values.set(reg, (own = [{ reg, variables: new Set(), addressOf: new Set() }]));
    return own;
  }
}
