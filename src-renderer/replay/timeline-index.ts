/** What one walk through a timeline learns: who touched what, what came from what, and the curves. */
import * as intervals from '../../src-core/analysis/intervals/tables.ts';
import type { Machine } from '../../src-core/machine/machine.ts';
import { estimatedSize } from '../../src-core/mir/queries.ts';
import { ASSIGNMENTS, FRAME_OBJECTS } from '../../src-core/mir/tables.ts';
import type { Block } from '../../src-core/model/block.ts';
import { REGISTERS, type Func } from '../../src-core/model/func.ts';
import type { Instr, InstrId } from '../../src-core/model/instr.ts';
import type { Operand } from '../../src-core/model/operand.ts';
import type { VirtReg, VirtRegInfo } from '../../src-core/model/register.ts';
import type { CurveName } from '../../src-core/session/saved-view.ts';
import type { Edit, SetEntry } from '../../src-core/timeline/edit.ts';
import type { Timeline } from '../../src-core/timeline/timeline.ts';
import { countsAsCode, Curve, touchesSpillSlot, type Measure } from './curves.ts';
import { Lineage } from './lineage.ts';
import { NameHistory } from './name-history.ts';
import { StackSlots } from './stack-slots.ts';
import { blockKey, instrKey, keyOf, regKey, type SubjectKey } from './subjects.ts';

const NONE: readonly never[] = [];

/** Lists of numbers by subject, in a dense array. */
class Lists {
  private readonly lists: (number[] | undefined)[] = [];

  of(key: SubjectKey): readonly number[] {
    return this.lists.at(key) ?? NONE;
  }

  /** Adding the last value again does nothing. */
  add(key: SubjectKey, value: number): void {
    while (this.lists.length <= key) this.lists.push(undefined);
    const list = this.lists[key];
    if (!list) this.lists[key] = [value];
    else if (list[list.length - 1] !== value) list.push(value);
  }
}

function changesEdges(edit: Edit): boolean {
  if (edit.kind === 'place-block') return edit.from === 'nowhere' || edit.to === 'nowhere';
  return edit.kind === 'set-edges';
}

export class TimelineIndex {
  /** The steps that touched a subject, in order. The first one made it; step 0 is the input. */
  readonly touches = new Lists();
  /** What a subject was made from, and what was made from it. */
  readonly parents = new Lists();
  readonly children = new Lists();
  readonly lineage = new Lineage();
  readonly names: NameHistory;
  readonly curves: Readonly<Record<CurveName, Curve>>;
  /** Every physical register that is ever assigned or fixed, so that the chart's lanes hold still. */
  readonly assignedRegisters = new Set<string>();
  readonly stackSlots = new StackSlots();
  /** By step: the last one up to it that changed an instruction or a block. Most of an allocator's do not. */
  readonly codeSteps: Int32Array;
  /** The same for edges and the set of blocks. Putting blocks in another order changes neither. */
  readonly edgeSteps: Int32Array;
  /** By step: how many live intervals it leaves. */
  readonly intervalCounts: Int32Array;
  /** The first step after which the function is machine code, if there is one. */
  firstMachineStep = Infinity;
  firstIntervalStep: number | undefined;
  private readonly curveList: readonly Curve[];
  private readonly fn: Func;
  /** By instruction, as of the last step that was read. */
  private readonly attached: boolean[] = [];
  private step = -1;
  /** By the step that is being read. */
  private readonly made: Instr[] = [];

  constructor(
    private readonly timeline: Timeline,
    target: Machine | undefined,
  ) {
    const steps = timeline.lastStep + 1;
    const bytes: Measure = (instr, fn) => (target ? estimatedSize(target, instr, fn) : 0);
    this.fn = timeline.fn;
    this.names = new NameHistory(this.fn);
    this.codeSteps = new Int32Array(steps);
    this.edgeSteps = new Int32Array(steps);
    this.intervalCounts = new Int32Array(steps);
    this.curves = {
      instructions: new Curve(steps, countsAsCode),
      bytes: new Curve(steps, bytes),
      spills: new Curve(steps, touchesSpillSlot),
    };
    this.curveList = Object.values(this.curves);
  }

  /** From 0 to 1. */
  get progress(): number {
    return (this.step + 1) / (this.timeline.lastStep + 1);
  }

  /** Takes in some more steps, and leaves the timeline at the last of them. */
  advance(steps: number): void {
    const end = Math.min(this.timeline.lastStep, this.step + steps);
    while (this.step < end) {
      this.timeline.seek(++this.step);
      if (this.step === 0) this.readInput();
      else this.intervalCounts[this.step] = this.intervalCounts[this.step - 1];
      const edits = this.timeline.edits(this.step);
      for (const edit of edits) this.readEdit(edit);
      if (this.made.length > 0)
        this.lineage.note(this.made.splice(0), this.timeline.kind(this.step), this.fn);
      this.date(
        this.codeSteps,
        edits.some(({ kind }) => kind !== 'set-entry'),
      );
      this.date(this.edgeSteps, edits.some(changesEdges));
      for (const subject of this.timeline.subjects(this.step)) this.touch(keyOf(subject));
      for (const curve of this.curveList) curve.endStep(this.step);
      if (this.step < this.firstMachineStep && this.fn.has('machine')) {
        this.firstMachineStep = this.step;
      }
    }
  }

  madeAt(key: SubjectKey): number {
    return this.touches.of(key).at(0) ?? 0;
  }

  /** Whether it is in the final code. */
  survives(id: InstrId): boolean {
    return this.attached[id];
  }

  private date(steps: Int32Array, hasChanged: boolean): void {
    steps[this.step] = hasChanged || this.step === 0 ? this.step : steps[this.step - 1];
  }

  private readInput(): void {
    for (const block of this.fn.blocks()) this.touchBlock(block);
    for (const instr of this.fn.instrs()) this.touchInstr(instr);
    for (const table of this.fn.tables.values()) {
      for (const [key, to] of table.entries()) this.readEntry({ table, key, from: undefined, to });
    }
  }

  private readEdit(edit: Edit): void {
    switch (edit.kind) {
      case 'place-instr':
        this.touchInstr(edit.instr);
        return edit.instr.operands.forEach((operand) => this.touchOperand(operand));
      case 'set-operand':
        this.touchInstr(edit.instr);
        return this.touchReplaced([edit.from], [edit.to]);
      case 'set-content':
        this.touchInstr(edit.instr);
        return this.touchReplaced(edit.from.operands, edit.to.operands);
      case 'set-entry':
        return this.readEntry(edit);
      default:
        return this.touchBlock(edit.block);
    }
  }

  private readEntry({ table, key, from, to }: Omit<SetEntry, 'kind'>): void {
    if (table.name === intervals.LIVE_INTERVALS.name) {
      if (to) this.firstIntervalStep ??= this.step;
      this.intervalCounts[this.step] += Number(!!to) - Number(!!from);
    }
    if (table.name === intervals.FIXED_INTERVALS.name && to) {
      this.assignedRegisters.add((to as intervals.FixedInterval).register);
    }
    if (table.name === FRAME_OBJECTS.name && to) this.names.noteSlot(key, this.step);
    if (table.name === REGISTERS.name) this.names.noteRegister(key as VirtReg, this.step);
    if (table.name !== REGISTERS.name && table.name !== ASSIGNMENTS.name) return;
    const reg = regKey(key as VirtReg);
    this.touch(reg);
    if (typeof to === 'string') this.assignedRegisters.add(to);
    else this.link(reg, (to as VirtRegInfo | undefined)?.origins?.map(regKey));
  }

  private touchInstr(instr: Instr): void {
    const key = instrKey(instr.id);
    if (this.touches.of(key).length === 0) {
      this.link(key, instr.origins.map(instrKey));
      if (instr.attached) this.made.push(instr);
    }
    while (this.attached.length < instr.id) this.attached.push(false);
    this.attached[instr.id] = instr.attached;
    this.names.noteInstr(instr, this.step);
    this.touch(key);
    this.stackSlots.note(instr, this.fn);
    for (const curve of this.curveList) curve.remeasure(instr, this.fn);
  }

  private touchBlock(block: Block): void {
    this.link(blockKey(block.id), block.detail.origins?.map(blockKey));
    this.touch(blockKey(block.id));
    this.names.noteBlock(block, this.step);
  }

  /** A changed flag is no event in a register's life; coming or going is. */
  private touchReplaced(from: readonly Operand[], to: readonly Operand[]): void {
    for (let index = Math.max(from.length, to.length) - 1; index >= 0; index--) {
      const [old, now] = [from.at(index), to.at(index)];
      if (old?.kind === now?.kind && old?.value === now?.value) continue;
      this.touchOperand(old);
      this.touchOperand(now);
    }
  }

  private touchOperand(operand: Operand | undefined): void {
    if (operand?.isVirtual) this.touch(regKey(operand.virtReg));
  }

  private touch(key: SubjectKey): void {
    this.touches.add(key, this.step);
  }

  private link(child: SubjectKey, parents: readonly SubjectKey[] = NONE): void {
    for (const parent of parents) {
      if (parent === child || this.parents.of(child).includes(parent)) continue;
      this.parents.add(child, parent);
      this.children.add(parent, child);
    }
  }
}
