/** Follows what a machine function has besides its code: registers, frame, pools and properties. */
import { parse as parseYaml } from 'yaml';
import type { SourceVariable } from '../../analysis/variables/source-names.ts';
import type { Module } from '../../ir/module.ts';
import { parseConstant } from '../../ir/parser/index.ts';
import * as tables from '../../mir/tables.ts';
import type { FrameObject, PoolEntry, YamlRecord } from '../../mir/tables.ts';
import { PROPERTIES, REGISTERS, type Property } from '../../model/func.ts';
import type { VirtReg, VirtRegInfo } from '../../model/register.ts';
import { I32 } from '../../model/type.ts';
import { InputError } from '../../support/errors.ts';
import type { Writable } from '../../support/writable.ts';
import type { Editor } from '../../timeline/editor.ts';
import { setEntries, setIfDifferent } from '../dumps/reshape.ts';
import type { ObjectEvent, TableEvent } from './events.ts';
import type { Names } from './names.ts';

type EventOf<Name> = Extract<TableEvent, readonly [Name, ...unknown[]]>;

/** LLVM's properties: what we call each, and the field of MIR that states it. */
const LLVM_PROPERTIES = new Map(
  Object.entries<readonly [Property | undefined, string?]>({
    IsSSA: ['ssa'],
    NoPHIs: ['no-phis'],
    TracksLiveness: ['tracks-liveness'],
    NoVRegs: ['no-vregs'],
    TiedOpsRewritten: ['two-address'],
    FailedISel: [undefined, 'failedISel'],
    Legalized: [undefined, 'legalized'],
    RegBankSelected: [undefined, 'regBankSelected'],
    Selected: [undefined, 'selected'],
    FailsVerification: [undefined, 'failsVerification'],
    TracksDebugUserValues: [undefined, 'tracksDebugUserValues'],
  }),
);
const STACK_NAMES = ['default', 'sgpr-spill', 'scalable-vector', 'wasm-local'];
const FLAG_FIELD = /^(is|has|adjusts)/;
const KINDS = {
  default: 'local',
  'spill-slot': 'spill',
  'variable-sized': 'variable-sized',
} as const;

export interface TableSurroundings {
  readonly module: Module | undefined;
  /** LLVM's major version. */
  readonly llvm: number;
  /** What YAML has been read, which is much the same in every function. */
  readonly documents: Map<string, YamlRecord>;
}

export class TableFollower {
  /** The register that any new one is made from. */
  parent: VirtReg | undefined;
  private readonly early: TableEvent[] = [];
  private readonly late: TableEvent[] = [];
  private readonly classes = new Map<number | string, VirtRegInfo>();
  private properties: Property[] = ['machine'];
  private isFramed = false;

  constructor(
    private readonly names: Names,
    private readonly around: TableSurroundings,
  ) {}

  get hasPending(): boolean {
    return this.early.length + this.late.length > 0;
  }

  take(event: TableEvent): void {
    const isNamedByCode =
      event[0] === 'register' || event[0] === 'object' || event[0] === 'registers-cleared';
    (isNamedByCode ? this.early : this.late).push(event);
  }

  /** Makes the registers and frame objects that instructions may name. */
  begin(edit: Editor): void {
    if (this.early.length > 0) for (const event of this.early.splice(0)) this.apply(edit, event);
  }

  finish(edit: Editor): void {
    if (this.late.length > 0) for (const event of this.late.splice(0)) this.apply(edit, event);
  }

  private apply(edit: Editor, event: TableEvent): void {
    switch (event[0]) {
      case 'register':
        return this.register(edit, event);
      case 'registers-cleared':
        return this.names.registers.clear();
      case 'object':
        return this.object(edit, event);
      case 'frame-variables':
        return this.frameVariables(edit, event);
      case 'constant':
        return edit.set(tables.CONSTANT_POOL, event[1], this.poolEntry(event));
      case 'jump-tables':
        return this.jumpTables(edit, event);
      case 'frame':
        return this.frame(edit, event);
      case 'properties':
        return this.takeProperties(edit, event);
      case 'live-ins':
        return this.liveIns(edit, event);
      case 'substitution':
        return void edit.append(tables.DEBUG_SUBSTITUTIONS, event.slice(1) as number[]);
      case 'target-info':
        return setFields(edit, { machineFunctionInfo: this.document(event[1]) });
    }
  }

  private register(edit: Editor, event: EventOf<'register'>): void {
    const { 1: index, 2: regClass } = event;
    const { className, extras } = this.classes.get(regClass) ?? this.classOf(regClass);
    const known = this.names.registers.get(index);
    const info: Writable<VirtRegInfo> = { label: `${index}`, className };
    const origins = known === undefined ? this.newOrigins : edit.fn.register(known).origins;
    if (origins) info.origins = origins;
    if (event.length > 3 && event[3]) info.extras = { ...extras, type: event[3] };
    else if (extras) info.extras = extras;
    if (known === undefined) this.names.registers.set(index, edit.createRegister(info));
    else setIfDifferent(edit, REGISTERS, known, info);
  }

  private get newOrigins(): VirtReg[] | undefined {
    return this.parent === undefined ? undefined : [this.parent];
  }

  /** Our own tables may know a class by another name. */
  private classOf(regClass: number | string): VirtRegInfo {
    const { target, tables: own } = this.names;
    const name = typeof regClass === 'number' ? target.classes[regClass].name : regClass;
    const known = own?.registers.findClass(name);
    const spellings = known ? [known.name, own?.registers.llvmName(known)] : [];
    const isRenamed = spellings.some((one) => one?.toLowerCase() !== name.toLowerCase());
    const extras = isRenamed ? { class: name.toLowerCase() } : undefined;
    const info = { className: known?.name ?? name, extras };
    this.classes.set(regClass, info);
    return info;
  }

  private object(edit: Editor, event: ObjectEvent): void {
    const { names } = this;
    const [, index, number, type] = event;
    const table = edit.fn.table(tables.FRAME_OBJECTS);
    const key = names.frameObjects.get(index) ?? table.limit;
    if (type === 'dead' && key === table.limit) return;
    names.frameObjects.set(index, key);
    names.scope.frameObjects.set(`${index < 0 ? 'fixed-' : ''}stack.${number}`, key);
    if (index < 0) names.forgetAccesses();
    setIfDifferent(edit, tables.FRAME_OBJECTS, key, this.frameObject(event));
  }

  private frameObject(event: ObjectEvent): FrameObject | undefined {
    const [, index, number, type, size, alignment, offset, stack, name, saved, ...rest] = event;
    const [isRestored, isImmutable, isAliased, localOffset] = rest;
    if (type === 'dead') return undefined;
    const isFixed = index < 0;
    const isArgument = isFixed && type !== 'spill-slot';
    const extras = {
      ...(isFixed && !isArgument && { type }),
      ...(stack !== 0 && { 'stack-id': STACK_NAMES.at(stack) ?? 'noalloc' }),
      ...(isArgument && isAliased !== 0 && { isAliased: 'true' }),
      ...(!isRestored && { 'callee-saved-restored': 'false' }),
      ...(localOffset !== undefined && { 'local-offset': `${localOffset}` }),
    };
    return {
      kind: isFixed ? 'fixed' : KINDS[type],
      size,
      alignment,
      // Until frame lowering, LLVM has every object that is not fixed at 0.
      offset: isFixed || offset !== 0 ? offset : undefined,
      number,
      name: name || undefined,
      savedRegister: saved ? this.names.target.nameOf(saved) : undefined,
      immutable: isArgument && isImmutable ? true : undefined,
      extras,
    };
  }

  private frameVariables(edit: Editor, [, ...variables]: EventOf<'frame-variables'>): void {
    const entries = new Map<number, SourceVariable[]>();
    for (const [index, name, line] of variables) {
      const key = this.names.frameObjects.get(index);
      if (key !== undefined && !entries.get(key)?.push({ name, line }))
        entries.set(key, [{ name, line }]);
    }
    setEntries(edit, tables.FRAME_VARIABLES, entries);
  }

  private poolEntry([, , text, alignment, isTargets]: EventOf<'constant'>): PoolEntry {
    const { module } = this.around;
    try {
      if (module && !isTargets) return { constant: parseConstant(module, text), alignment, text };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
    const extras = isTargets ? { isTargetSpecific: 'true' } : undefined;
    return { constant: { kind: 'undef', type: I32 }, alignment, text, opaque: true, extras };
  }

  private jumpTables(edit: Editor, [, header, ...lists]: EventOf<'jump-tables'>): void {
    const entries = lists.map((ids, at) => [at, ids.map((id) => this.names.block(id).id)] as const);
    setEntries(edit, tables.JUMP_TABLES, new Map(entries));
    setFields(edit, { jumpTable: this.document(header) });
  }

  private frame(edit: Editor, [, saves, restores, ...pairs]: EventOf<'frame'>): void {
    const values = Object.fromEntries(pairs);
    const objects = edit.fn.table(tables.FRAME_OBJECTS).values;
    const blocks = (ids: number[]): tables.FrameInfo['savePoints'] =>
      ids.length === 0 ? undefined : ids.map((id) => this.names.block(id).id);
    setIfDifferent(edit, tables.FRAME_INFO, 0, {
      hasCalls: !!values.hasCalls,
      hasVariableSizedObjects: objects.some((object) => object?.kind === 'variable-sized'),
      frameAddressTaken: !!values.isFrameAddressTaken,
      returnAddressTaken: !!values.isReturnAddressTaken,
      maxCallFrameSize: values.maxCallFrameSize < 0 ? undefined : values.maxCallFrameSize,
      stackSize: values.stackSize,
      savePoints: blocks(saves),
      restorePoints: blocks(restores),
      listsPoints: saves.length > 0 ? this.around.llvm >= 22 : undefined,
    });
    const frameInfo: Record<string, string> = {};
    for (const [name, value] of pairs) {
      if (value === 0 || name === 'maxCallFrameSize' || name === 'stackProtector') continue;
      // An older llc would refuse a file with this field.
      if (name === 'isCalleeSavedInfoValid' && this.around.llvm < 19) continue;
      frameInfo[name] = FLAG_FIELD.test(name) ? 'true' : `${value}`;
    }
    if (values.stackProtector >= 0) frameInfo.stackProtector = `%stack.${values.stackProtector}`;
    setFields(edit, { frameInfo });
    this.isFramed = !!values.isCalleeSavedInfoValid;
    this.setProperties(edit);
  }

  private takeProperties(edit: Editor, [, alignment, list, ...flags]: EventOf<'properties'>): void {
    const fields: Record<string, string> = { alignment: `${alignment}` };
    this.properties = ['machine'];
    for (const name of list.split(', ')) {
      const [property, field] = LLVM_PROPERTIES.get(name) ?? [];
      if (property) this.properties.push(property);
      if (field) fields[field] = 'true';
    }
    for (const flag of flags) fields[flag] = 'true';
    const { frameInfo, jumpTable, machineFunctionInfo } =
      edit.fn.table(tables.MIR_FIELDS).get(0) ?? {};
    const kept = { frameInfo, jumpTable, machineFunctionInfo };
    setIfDifferent(edit, tables.MIR_FIELDS, 0, Object.assign(fields, kept));
    this.setProperties(edit);
  }

  private setProperties(edit: Editor): void {
    const { properties, isFramed } = this;
    setIfDifferent(edit, PROPERTIES, 0, isFramed ? [...properties, 'framed'] : properties);
  }

  private liveIns(edit: Editor, [, ...pairs]: EventOf<'live-ins'>): void {
    const liveIns = pairs.map(([physical, virtual]) => ({
      register: this.names.target.nameOf(physical),
      virtReg: virtual < 0 ? undefined : this.names.registers.get(virtual),
    }));
    setIfDifferent(edit, tables.FUNCTION_LIVE_INS, 0, liveIns);
  }

  private document(text: string): YamlRecord {
    const { documents } = this.around;
    let record = documents.get(text);
    if (!record)
      documents.set(text, (record = (parseYaml(text, { schema: 'failsafe' }) ?? {}) as YamlRecord));
    return record;
  }
}

function setFields(edit: Editor, fields: YamlRecord): void {
  setIfDifferent(edit, tables.MIR_FIELDS, 0, {
    ...edit.fn.table(tables.MIR_FIELDS).get(0),
    ...fields,
  });
}
