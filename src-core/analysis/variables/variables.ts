/** Answers which source variables are where, at whatever step the timeline is. */
import { GENERIC } from '../../mir/opcodes.ts';
import { FRAME_OBJECTS } from '../../mir/tables.ts';
import type { Func } from '../../model/func.ts';
import type { Instr, InstrId } from '../../model/instr.ts';
import type { VirtReg } from '../../model/register.ts';
import { finish } from '../../support/work.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import { slotAccesses, type SlotAccess } from './slot-accesses.ts';
import type { SourceNames, SourceVariable } from './source-names.ts';
import { traceValues } from './tracer.ts';
import {
  union,
  type Handling,
  type SlotContents,
  type TracedValue,
  type ValueTable,
  copiedValues,
  merged,
} from './values.ts';

/** An instruction that reads and writes its slot, as x86 has them, is both a reload and a spill. */
export type SpillRole = 'spill' | 'reload' | 'rematerialisation';

export interface TracedAccess extends SlotAccess, SlotContents {
  readonly instr: Instr;
}

export function variablesIn(values: readonly TracedValue[]): SourceVariable[] {
  return union(merged(values).map(({ variables }) => variables));
}

/** Copies of a variable, as inlining makes them, are the same one. */
export function sameVariable(a: SourceVariable, b: SourceVariable): boolean {
  return a.name === b.name && a.line === b.line;
}

export class Variables {
  readonly fn: Func;
  private accessors: Map<number, InstrId[]> | undefined;
  private titles: Map<string, string> | undefined;

  /** Without a `table` from another replay of the same recording, it replays the timeline once. */
  constructor(
    readonly timeline: Timeline,
    readonly names: SourceNames,
    private readonly table: ValueTable = finish(traceValues(timeline, names)),
  ) {
    this.fn = timeline.fn;
  }

  /** The value that a register was made for. */
  firstValue(reg: VirtReg): TracedValue {
    return this.table.valueOf(reg);
  }

  /** All that is known of an instruction's values. It is another object once any of that changes. */
  handlingOf(instr: Instr): Handling | undefined {
    return this.table.handling(instr, this.timeline.position);
  }

  /** Both ends of a copy have the same values. */
  inOperand(instr: Instr, index: number): readonly TracedValue[] {
    const at = (one: number): readonly TracedValue[] =>
      this.table.valuesAt(instr, one, this.timeline.position);
    return instr.opcode === GENERIC.COPY && index < 2 ? copiedValues(at(0), at(1)) : at(index);
  }

  /** All that it has held in turn, even if it is gone. For a physical register, ask about one operand. */
  inRegister(reg: VirtReg, step = this.timeline.position): readonly TracedValue[] {
    return this.table.heldBy(reg, step);
  }

  /** The variables of a frame object of any kind. */
  ofSlot(slot: number, accesses = this.accessesTo(slot)): SourceVariable[] {
    const alloca = this.fn.table(FRAME_OBJECTS).get(slot)?.alloca;
    const address = alloca === undefined ? undefined : this.fn.instr(alloca).result;
    return union([
      variablesIn(accesses.flatMap((access) => (access.slot === slot ? access.values : []))),
      address === undefined ? [] : this.firstValue(address).addressOf,
      this.claimedIn(slot),
    ]);
  }

  /** The accesses to spill slots, of one instruction or of all. Saved registers do not count. */
  spillAccesses(instrs = this.fn.instrs()): TracedAccess[] {
    return instrs.flatMap((instr) => {
      const contents = this.handlingOf(instr)?.slots ?? [];
      return (contents.length === 0 ? [] : slotAccesses(instr)).flatMap((access) => {
        const held = contents.find(({ slot }) => slot === access.slot);
        return held ? { ...access, ...held, instr } : [];
      });
    });
  }

  /** In no order. */
  accessesTo(slot: number): TracedAccess[] {
    const ids = (this.accessors ??= this.table.accessors()).get(slot) ?? [];
    return this.spillAccesses(this.attached(ids)).filter((access) => access.slot === slot);
  }

  /** Searches the whole timeline once, so that each step then needs to look at only a few places. */
  placesOf(wanted: SourceVariable): { instrs(): Instr[]; slots: number[] } {
    const { table, fn } = this;
    const holds = ({ variables }: TracedValue): boolean =>
      [...variables].some((one) => sameVariable(one, wanted));
    const ids = table.instrsHandling(holds);
    const regs = table.allValues().flatMap((value) => (holds(value) ? (value.reg ?? []) : []));
    const handling = new Set(ids);
    const used = [...(this.accessors ??= table.accessors())].flatMap(([slot, accessors]) =>
      accessors.some((id) => handling.has(id)) ? slot : [],
    );
    const claimed = table.slotClaims.filter(({ variable }) => sameVariable(variable, wanted));
    return {
      instrs: () => union([this.attached(ids), ...regs.map((reg) => fn.references(reg))]),
      slots: union([used, claimed.map(({ slot }) => slot)]),
    };
  }

  private attached(ids: readonly InstrId[]): Instr[] {
    return ids.map((id) => this.fn.instr(id)).filter(({ attached }) => attached);
  }

  rolesOf(instr: Instr): SpillRole[] {
    const handling = this.handlingOf(instr);
    if (handling?.rematerialisedAt !== undefined) return ['rematerialisation'];
    if (!handling?.slots.length) return [];
    const accesses = this.spillAccesses([instr]);
    return [
      ...(accesses.some(({ loads }) => loads) ? (['reload'] as const) : []),
      ...(accesses.some(({ stores }) => stores) ? (['spill'] as const) : []),
    ];
  }

  rematerialisedAt(instr: Instr): number | undefined {
    return this.handlingOf(instr)?.rematerialisedAt;
  }

  /** Its line in the source, or 0. */
  lineOf({ id }: Pick<Instr, 'id'>): number {
    return this.names.lines.at(id) ?? 0;
  }

  /** A symbol as the source names it. */
  titleOf(symbol: string): string {
    return (this.titles ??= new Map(this.names.titles)).get(symbol) ?? symbol;
  }

  /**
   * A claim on a spill slot counts at other steps too, unless the slot's accesses were moved in between.
   * A local object gains variables when stack colouring merges others into it, so not at earlier steps.
   */
  private claimedIn(slot: number): SourceVariable[] {
    const { slotClaims, slotMoves, spillSlots } = this.table;
    const { position } = this.timeline;
    const moves = slotMoves.filter((move) => move.slot === slot || move.into === slot);
    const holdsNow = (since: number): boolean =>
      (since <= position || spillSlots.has(slot)) &&
      !moves.some(
        ({ step }) => Math.min(since, position) < step && step <= Math.max(since, position),
      );
    return slotClaims.flatMap((claim) =>
      claim.slot === slot && holdsNow(claim.step) ? claim.variable : [],
    );
  }
}
