/**
 * Follows values through a timeline, so that any operand can be traced to a source variable.
 *
 * In SSA form a virtual register is one value, and debug instructions name it. After that,
 * registers are joined, split, spilled and rewritten, but an operand goes on reading the same value
 * whatever it is called. So each operand remembers the value that it had in SSA form:
 *
 *     %7 = ADD %4, %5             %4 is `i`
 *     %31 = LOAD %stack.0         new: it takes what the readers of %31 have, so the slot holds `i`
 *     $r0 = ADD %31, $r2          its first input is still `i`
 *
 * Only the edits are read. So the compiler needs no debug instructions in its code, and LLVM's
 * timelines, whose allocator sets them aside, are followed in the same way.
 */
import { GENERIC } from '../../mir/opcodes.ts';
import { FRAME_OBJECTS, FRAME_VARIABLES, isSpillSlot } from '../../mir/tables.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import type { Operand } from '../../model/operand.ts';
import type { VirtReg } from '../../model/register.ts';
import type { Work } from '../../support/work.ts';
import type { Edit } from '../../timeline/edit.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import { Namer, nameMerges, noteRecurrences } from './naming.ts';
import { fillInNewOperands } from './new-operands.ts';
import { movedOperand, slotAccesses } from './slot-accesses.ts';
import type { SourceNames, SourceVariable } from './source-names.ts';
import {
  changedInstrs,
  matchOperands,
  sameRegister,
  type Before,
  namesRegister,
} from './step-changes.ts';
import {
  NO_VALUES,
  union,
  ValueTable,
  type Handling,
  type SlotContents,
  type TracedValue,
  copiedValues,
} from './values.ts';

/** Replays the whole timeline once, and leaves it where it was. */
export function* traceValues(timeline: Timeline, names: SourceNames): Work<ValueTable> {
  const { position } = timeline;
  const tracer = new Tracer(timeline.seek(0), names);
  for (let step = 1; step <= timeline.lastStep; step++) {
    timeline.seek(step);
    tracer.follow(step, timeline.edits(step));
    yield;
  }
  timeline.seek(position);
  nameMerges(tracer.table);
  noteRecurrences(tracer.table);
  return tracer.table;
}

const NOT_A_COMPUTATION = Trait.Meta | Trait.Terminator | Trait.Call | Trait.MayStore;

class Tracer {
  readonly table = new ValueTable();
  private readonly namer: Namer;
  private step = 0;
  /** The last step of allocation that made a store or a reload. */
  private allocationStep = 0;
  /** These hold of the state before the step. */
  private isMachine = false;
  private isSsa = true;
  private isAllocated = false;

  constructor(
    private readonly fn: Func,
    names: SourceNames,
  ) {
    this.namer = new Namer(this.table, names);
    for (const [slot, variable] of Object.entries(names.frameVariables))
      if (variable) this.claim(Number(slot), [variable]);
    for (const [slot, variables] of fn.table(FRAME_VARIABLES).entries())
      this.claim(slot, variables);
    this.noteSpillSlots(
      fn
        .table(FRAME_OBJECTS)
        .entries()
        .map(([slot]) => slot),
    );
    this.take(new Map(fn.instrs().map((instr) => [instr, undefined])));
  }

  follow(step: number, edits: readonly Edit[]): void {
    this.step = step;
    const objects = this.fn.table(FRAME_OBJECTS);
    if (!this.isAllocated)
      this.noteSpillSlots(
        edits.flatMap((edit) =>
          edit.kind === 'set-entry' && edit.table === objects ? edit.key : [],
        ),
      );
    if (this.isSsa && this.fn.facts.identity === 'exact')
      for (const edit of edits) this.noteReplacement(edit);
    const residents = this.fn.table(FRAME_VARIABLES);
    for (const edit of edits)
      if (edit.kind === 'set-entry' && edit.table === residents)
        this.claim(edit.key, residents.get(edit.key) ?? []);
    this.take(changedInstrs(edits));
  }

  private claim(slot: number, variables: readonly SourceVariable[]): void {
    for (const variable of variables)
      this.table.slotClaims.push({ slot, variable: this.namer.intern(variable), step: this.step });
  }

  private take(changes: ReadonlyMap<Instr, Before | undefined>): void {
    const { fn, step } = this;
    const code = [...changes].filter(([instr]) => !instr.is(Trait.Debug));
    for (const [instr] of code) this.noteDefinition(instr);
    const followed = fn.has('machine') && !fn.has('ssa') ? code : [];
    const handlings = new Map(
      followed.map(([instr, before]) => [instr, this.carry(instr, before)]),
    );
    fillInNewOperands(fn, this.table, step, handlings);
    for (const [instr, handling] of handlings) this.table.noteHolders(instr, handling);
    this.namer.read([...changes.keys()], step, this.isSsa);
    // LLVM selects a whole function in one step, which makes all its values anew.
    const isAllNew = step === 0 || (fn.has('machine') && !this.isMachine);
    this.isMachine = fn.has('machine');
    this.isSsa = !this.isMachine || fn.has('ssa');
    if (isAllNew && this.isSsa) this.namer.revise(fn);
    this.isAllocated = fn.has('machine') && fn.has('no-vregs');
  }

  private noteSpillSlots(slots: readonly number[]): void {
    for (const slot of slots) {
      const object = this.fn.table(FRAME_OBJECTS).get(slot);
      if (isSpillSlot(object)) this.table.spillSlots.add(slot);
    }
  }

  private noteDefinition(instr: Instr): void {
    const { id, opcode, detail, result } = instr;
    if (result === undefined) return;
    const { isSsa, table } = this;
    table.valueOf(result).definition ??= {
      id,
      opcode,
      detail,
      inputs: instr.inputs,
      isSsa,
      callee: isSsa ? calleeBehind(instr) : undefined,
    };
  }

  /** A register that takes over all the uses of another has its value, and so its names. */
  private noteReplacement(edit: Edit): void {
    if (edit.kind === 'set-operand' && edit.from.isVirtual && edit.to.isVirtual) {
      if (edit.from.isUse && this.fn.uses(edit.from.virtReg).length === 0)
        this.shareNames(edit.from.virtReg, edit.to.virtReg);
    } else if (edit.kind === 'set-entry' && edit.table === this.fn.registers) {
      // Legalisation and sinking say which value a new one is a part or a copy of.
      const { origins, type } = this.fn.registers.get(edit.key) ?? {};
      if (type && origins?.length === 1) this.shareNames(origins[0], edit.key as VirtReg);
    }
  }

  private shareNames(from: VirtReg, to: VirtReg): void {
    const [source, target] = [from, to].map((reg) => this.table.valueOf(reg));
    for (const variable of source.variables) target.variables.add(variable);
    for (const variable of source.addressOf) target.addressOf.add(variable);
  }

  /** Passes on what the instruction, or those that it was made from, had before the step. */
  private carry(instr: Instr, before: Before | undefined): Handling {
    const { fn, table, step } = this;
    const sources = before ? [instr] : instr.origins.flatMap((id) => fn.allInstrs.at(id) ?? []);
    const earlier = sources.flatMap((source) => table.handling(source, step - 1) ?? []);
    const operands = this.isSsa
      ? instr.operands.map((operand) => table.plainValues(operand))
      : before
        ? this.renamedValues(instr, before, earlier.at(0))
        : this.inheritedValues(instr, sources);
    const folded = before || this.isAllocated ? NO_VALUES : this.foldedValues(instr, sources);
    const slots = this.slotsOf(instr, earlier, before !== undefined).map((access) =>
      folded.length > 0 && access.values.length === 0 ? { ...access, values: folded } : access,
    );
    const moved = folded.length > 0 ? movedOperand(instr, slotAccesses(instr)) : undefined;
    if (moved !== undefined && slots.length > 0) operands[moved] = folded;
    const isExpansion = before ? before.opcode !== GENERIC.COPY : this.isAllocated;
    const rematerialisedAt = isExpansion
      ? earlier.at(0)?.rematerialisedAt
      : slots.length === 0 && this.isRecomputation(instr)
        ? step
        : undefined;
    return table.record(instr, { since: step, operands, slots, rematerialisedAt });
  }

  private renamedValues(
    instr: Instr,
    before: Before,
    earlier: Handling | undefined,
  ): (readonly TracedValue[])[] {
    const had = (index: number): readonly TracedValue[] =>
      earlier?.operands.at(index) ?? this.table.plainValues(before.operands[index]);
    // A copy that becomes a store or a reload may lose the one operand that had the value.
    if (before.opcode === GENERIC.COPY && instr.opcode !== GENERIC.COPY) {
      const moved = instr.operands.findIndex(namesRegister);
      const both = copiedValues(had(0), had(1));
      return instr.operands.map((_, index) => (index === moved ? both : NO_VALUES));
    }
    return matchOperands(before.operands, instr.operands).map((old) =>
      old < 0 ? NO_VALUES : had(old),
    );
  }

  /** After allocation, an instruction that replaces others names the registers that they named. */
  private inheritedValues(instr: Instr, sources: readonly Instr[]): (readonly TracedValue[])[] {
    return instr.operands.map((operand) => {
      if (!this.isAllocated || !operand.isReg) return NO_VALUES;
      const found = sources.flatMap((source) =>
        source.operands.flatMap((old, index) =>
          sameRegister(operand, old) ? this.table.valuesAt(source, index, this.step - 1) : [],
        ),
      );
      return union([found]);
    });
  }

  /**
   * LLVM folds a spill into an instruction by making a new one. The slot then holds what was in the
   * register that the old instruction named and the new one does not.
   */
  private foldedValues(instr: Instr, sources: readonly Instr[]): readonly TracedValue[] {
    const old = sources.at(0);
    if (this.isSsa || this.fn.facts.identity !== 'exact' || !old || old.attached) return NO_VALUES;
    const had = old.operands.map((_, index) => this.table.valuesAt(old, index, this.step - 1));
    if (old.opcode === GENERIC.COPY) return copiedValues(had[0], had[1]);
    const isGone = ({ isVirtual, reg }: Operand): boolean =>
      isVirtual && !instr.operands.some((one) => one.isReg && one.reg === reg);
    return union(had.filter((_, index) => isGone(old.operands[index])));
  }

  private slotsOf(instr: Instr, earlier: readonly Handling[], isSame: boolean): SlotContents[] {
    const { table, step } = this;
    const known = earlier.flatMap(({ slots }) => slots);
    const accesses = slotAccesses(instr).filter(({ slot }) => table.spillSlots.has(slot));
    // Slot colouring changes the slot and nothing else. The frame's own operands come later.
    const isRedirected =
      isSame && known.length === 1 && instr.operands.some(({ kind }) => kind === 'frame');
    return accesses.map(({ slot }) => {
      const kept = isSame || this.isAllocated ? known.find((one) => one.slot === slot) : undefined;
      if (kept || !isRedirected) return kept ?? this.newAccess(slot);
      table.slotMoves.push({ slot: known[0].slot, into: slot, step });
      return { ...known[0], slot };
    });
  }

  /** After allocation, an access that seems new has only lost its link to the one that was made then. */
  private newAccess(slot: number): SlotContents {
    if (!this.isAllocated) this.allocationStep = this.step;
    return { slot, values: NO_VALUES, step: this.allocationStep };
  }

  /** What is added during allocation and reads no virtual register is a rematerialisation. */
  private isRecomputation(instr: Instr): boolean {
    const { opcode, operands } = instr;
    if (this.isSsa || this.fn.has('no-vregs') || instr.is(NOT_A_COMPUTATION)) return false;
    const readsValue = operands.some((one) => one.isVirtual && one.readsReg);
    return opcode !== GENERIC.COPY && operands.at(0)?.isDef === true && !readsValue;
  }
}

/** For a copy of the register that a direct call has just returned. */
function calleeBehind({ opcode, operands, previous }: Instr): string | undefined {
  if (opcode !== GENERIC.COPY || !operands[1].isPhysical) return undefined;
  let call = previous;
  while (call?.is(Trait.CallFrame | Trait.Debug) || call?.opcode.name.startsWith('ADJCALLSTACK'))
    call = call.previous;
  const isResult = call?.operands.some((one) => one.isDef && one.reg === operands[1].reg);
  const callee = call?.operands.find(({ kind }) => kind === 'global' || kind === 'symbol');
  return isResult && call?.operands.some(({ kind }) => kind === 'regmask')
    ? callee?.text
    : undefined;
}
