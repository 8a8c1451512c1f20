/** Gives values the names that debug instructions have for them. */
import { IR } from '../../ir/opcodes.ts';
import { GENERIC } from '../../mir/opcodes.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import type { Operand } from '../../model/operand.ts';
import { Assignments, givenBy, type Assignment, type Given } from './assignments.ts';
import { readDebugRecord, type DebugRecord, type InstrReference } from './debug-records.ts';
import { slotAccesses } from './slot-accesses.ts';
import type { SourceNames, SourceVariable } from './source-names.ts';
import type { TracedValue, ValueTable } from './values.ts';

interface OperandPlace {
  readonly instr: Instr;
  readonly index: number;
}

export class Namer {
  /** Copies of one variable, as inlining makes them, are one object. */
  private readonly variables = new Map<string, SourceVariable>();
  /** By `debug-instr-number`. */
  private readonly numbered = new Map<number, Instr>();
  /** The names that were taken from each value, which a later debug instruction must not give back. */
  private readonly stale = new Map<TracedValue, readonly SourceVariable[]>();

  constructor(
    private readonly table: ValueTable,
    private readonly names: SourceNames,
  ) {}

  /** `isSsa` says that a virtual register still stands for one value. */
  read(changed: readonly Instr[], step: number, isSsa: boolean): void {
    for (const instr of changed) {
      const isPhi = instr.opcode === GENERIC.DBG_PHI;
      const number = isPhi ? instr.operands.at(1)?.value : instr.detail.debugInstrNumber;
      if (number !== undefined) this.numbered.set(number, instr);
    }
    for (const instr of changed) {
      const named = instr.is(Trait.Debug) ? this.names.variables[instr.id] : undefined;
      const record = named && readDebugRecord(instr);
      if (!record) continue;
      const variable = this.intern(named);
      const place = this.placeOf(instr, record);
      if (place) this.name(place, variable, step, isSsa);
      if (record.address) this.nameMemory(instr, record.address, variable, step);
    }
  }

  /** For a function in SSA form, all of which has been read. */
  revise(fn: Func): void {
    const byVariable = new Map<SourceVariable, Assignment[]>();
    const instrs = fn.instrs();
    for (const debug of instrs) {
      const named = debug.is(Trait.Debug) ? this.names.variables[debug.id] : undefined;
      if (!named) continue;
      const [variable, assignment] = [this.intern(named), { debug, given: this.givenIn(debug) }];
      if (!byVariable.get(variable)?.push(assignment)) byVariable.set(variable, [assignment]);
    }
    if (byVariable.size === 0) return;
    const assignments = new Assignments(fn, this.table, byVariable);
    for (const phi of instrs.filter(({ opcode }) => opcode.isPhi)) {
      const names = phi.result === undefined ? undefined : this.table.valueOf(phi.result).variables;
      if (names?.size === 0) for (const name of assignments.namesOfPhi(phi)) names.add(name);
    }
    for (const value of this.table.allValues()) {
      const names = assignments.staleNamesOf(value);
      if (names.length > 0) this.stale.set(value, names);
      for (const name of names) value.variables.delete(name);
    }
  }

  intern(variable: SourceVariable): SourceVariable {
    const key = `${variable.line} ${variable.name}`;
    if (!this.variables.has(key)) this.variables.set(key, variable);
    return this.variables.get(key) ?? variable;
  }

  private givenIn(debug: Instr): Given {
    const record = readDebugRecord(debug);
    const place = record && this.placeOf(debug, record);
    const operand = place ? place.instr.operands[place.index] : record?.value;
    return operand && 'kind' in operand ? givenBy(operand, this.table) : 'other';
  }

  private placeOf(debug: Instr, { value }: DebugRecord): OperandPlace | undefined {
    if (!value) return undefined;
    if ('number' in value) return this.referenced(value);
    if (value.isVirtual) return { instr: debug, index: debug.operands.indexOf(value) };
    return value.isPhysical ? nearby(debug, value) : undefined;
  }

  private referenced({ number, operand }: InstrReference): OperandPlace | undefined {
    const instr = this.numbered.get(number);
    if (!instr?.attached) return undefined;
    if (instr.opcode === GENERIC.DBG_PHI) return nearby(instr, instr.operands[0]);
    const written = instr.operands.at(operand);
    if (!written?.isDef) return undefined;
    return (written.isPhysical ? copyOut(instr, written) : undefined) ?? { instr, index: operand };
  }

  private name(
    { instr, index }: OperandPlace,
    variable: SourceVariable,
    step: number,
    isSsa: boolean,
  ): void {
    const { table } = this;
    const operand = instr.operands[index];
    if (operand.isVirtual && isSsa) {
      const value = table.valueOf(operand.virtReg);
      if (!this.stale.get(value)?.includes(variable)) value.variables.add(variable);
      return;
    }
    // Later a register holds many values in turn, so the name is for this operand alone.
    const values = table.valuesAt(instr, index, step);
    if (instr.is(Trait.Debug) || values.some(({ variables }) => variables.has(variable))) return;
    const named = { variables: new Set([variable]), addressOf: new Set<SourceVariable>() };
    const operands = instr.operands.map((_, at) =>
      at === index ? [...values, named] : table.valuesAt(instr, at, step),
    );
    table.record(instr, { slots: [], ...table.handling(instr, step), since: step, operands });
  }

  private nameMemory(
    debug: Instr,
    { base, offset }: NonNullable<DebugRecord['address']>,
    variable: SourceVariable,
    step: number,
  ): void {
    if (base.isVirtual && offset === 0) this.table.valueOf(base.virtReg).addressOf.add(variable);
    const slot = base.kind === 'frame' ? base.value : slotJustStored(debug, base, offset);
    if (slot !== undefined) this.table.slotClaims.push({ slot, variable, step });
  }
}

/** Optimisers often lose the name of a phi. One that merges only values of a variable is that variable. */
export function nameMerges(table: ValueTable): void {
  const merges = table
    .allValues()
    .filter(
      ({ definition }) => definition?.opcode === IR.phi || definition?.opcode === GENERIC.PHI,
    );
  // In both directions, since a phi may read phis from before it and from after it.
  for (const { variables, definition } of [...merges, ...merges.toReversed()]) {
    const inputs = definition?.inputs.filter(({ kind }) => kind !== 'block') ?? [];
    if (variables.size > 0 || inputs.length === 0 || !inputs.every(({ isVirtual }) => isVirtual))
      continue;
    const [first, ...rest] = inputs.map(({ virtReg }) => table.valueOf(virtReg).variables);
    for (const variable of first)
      if (rest.every((other) => other.has(variable))) variables.add(variable);
  }
}

/** Finds the phis that a loop computes from themselves. */
export function noteRecurrences(table: ValueTable): void {
  for (const phi of table.allValues()) {
    const { definition, reg } = phi;
    const inputs = definition?.opcode.isPhi ? definition.inputs : [];
    const values = inputs.flatMap((one) => (one.isVirtual ? table.valueOf(one.virtReg) : []));
    const next = values.find((value) =>
      value.definition?.inputs.some((one) => one.isVirtual && one.virtReg === reg),
    );
    const start = values.find((value) => value !== next);
    if (inputs.length === 4 && next && start) [phi.start, next.advances] = [start, phi];
  }
}

function previousCode(debug: Instr): Instr | undefined {
  let instr = debug.previous;
  while (instr?.is(Trait.Debug)) instr = instr.previous;
  return instr;
}

/** A physical register is described just after it is written, or as an argument before its copy. */
function nearby(debug: Instr, { reg }: Operand): OperandPlace | undefined {
  const writer = previousCode(debug);
  const index = writer?.operands.findIndex((one) => one.isDef && one.reg === reg) ?? -1;
  if (writer && index >= 0) return { instr: writer, index };
  for (let instr = debug.next; instr; instr = instr.next) {
    if (instr.is(Trait.Debug)) continue;
    if (instr.opcode !== GENERIC.COPY || !instr.operands[0].isVirtual) break;
    if (instr.operands[1].reg === reg) return { instr, index: 0 };
  }
  return undefined;
}

/** A result in a physical register, such as a call's, lives on in the virtual one that it is copied to. */
function copyOut(writer: Instr, { reg }: Operand): OperandPlace | undefined {
  for (let instr = writer.next; instr; instr = instr.next) {
    const { opcode, operands } = instr;
    if (instr.is(Trait.Debug | Trait.CallFrame) || opcode.name.startsWith('ADJCALLSTACK')) continue;
    if (opcode !== GENERIC.COPY || !operands[0].isVirtual) break;
    if (operands[1].reg === reg) return { instr, index: 0 };
  }
  return undefined;
}

/** Once there is a frame, a variable's slot is known by the store that its description follows. */
function slotJustStored(debug: Instr, base: Operand, offset: number): number | undefined {
  const store = base.isPhysical ? previousCode(debug) : undefined;
  const accesses = store ? slotAccesses(store) : [];
  if (!store || accesses.length !== 1 || !accesses[0].stores) return undefined;
  const at = store.operands.findIndex((one) => one.isUse && one.reg === base.reg);
  // x86 has a scale and an index between its base and its displacement.
  const displacement = store.operands.slice(at, at + 4).findLast(({ kind }) => kind === 'imm');
  return at >= 0 && displacement?.value === offset ? accesses[0].slot : undefined;
}
