/**
 * Groups the edits of any pass but the allocator into decisions.
 *
 * LLVM does not say where one decision ends, so that is told from the edits' stacks and their order.
 * Most passes build a replacement and then erase the original, so a removal or a move ends a
 * decision. Those that work on branches erase first. The coalescer and the tail duplicator each
 * ask a question that the probe sees before they act. Cutting in the wrong place costs nothing but
 * the look of a step, unless the step is also called whole; so only known shapes are.
 */
import type { LlvmEdit, LlvmStack } from '../../explain/llvm/probe-reasons.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import type { VirtReg } from '../../model/register.ts';
import type { Writable } from '../../support/writable.ts';
import type { Editor } from '../../timeline/editor.ts';
import type { Decision, Subject } from '../../timeline/step.ts';
import type { Changes } from './code.ts';
import { isQuestion, type EditMark, type FunctionEvent } from './events.ts';
import { firstMatch, NO_STACK, StackReading, type Group } from './group.ts';
import type { Effects } from './instructions.ts';
import type { ProbedPass } from './module.ts';
import type { Names } from './names.ts';

type Rhythm = 'erase-last' | 'erase-first' | 'announced' | 'copy-first' | 'tail-merge' | 'one-run';

interface Decider {
  /** Left out, it follows from the edits. */
  readonly kind?: string;
  readonly rhythm: Rhythm;
  readonly isWhole?: boolean;
}

const COALESCING: Decider = { kind: 'coalesce', rhythm: 'announced', isWhole: true };
const DUPLICATING: Decider = { kind: 'tail-duplicate', rhythm: 'announced', isWhole: true };

/** For a pass that is done with each instruction before it turns to the next. */
const ONE_BY_ONE: Decider = { rhythm: 'erase-last', isWhole: true };

/** These come first, whichever pass they work for. */
const BY_FRAME: readonly (readonly [RegExp, Decider])[] = [
  [/::(joinCopy|copyCoalesceWorkList) /, COALESCING],
  [/TailDuplicator::/, DUPLICATING],
  [/::SplitCriticalEdge /, { kind: 'split-edge', rhythm: 'one-run' }],
  [/::RemoveDeadBlock /, { kind: 'remove-block', rhythm: 'one-run' }],
  [/::(Try)?TailMergeBlocks /, { kind: 'merge-tails', rhythm: 'tail-merge' }],
  [/BranchFolder::/, { kind: 'fix-branch', rhythm: 'erase-first' }],
  [
    /::(emitPrologue|spillCalleeSavedRegisters|insertCSRSaves) /,
    { kind: 'prologue', rhythm: 'one-run' },
  ],
  [
    /::(emitEpilogue|restoreCalleeSavedRegisters|insertCSRRestores) /,
    { kind: 'epilogue', rhythm: 'one-run' },
  ],
  [/::eliminateCallFramePseudoInstr /, { kind: 'call-frame', rhythm: 'one-run' }],
  [/::(buildCFGChains|optimizeBranches) /, { kind: 'place-block', rhythm: 'one-run' }],
];

const BY_PASS: readonly (readonly [RegExp, Decider])[] = [
  [/machinelicm$/, { kind: 'hoist', rhythm: 'erase-last', isWhole: true }],
  [/machine-sink$/, { kind: 'sink', rhythm: 'erase-last', isWhole: true }],
  [/^machine-cse$/, { kind: 'cse', rhythm: 'erase-last', isWhole: true }],
  [/(ldst|load-store)-opt$/, { kind: 'pair', rhythm: 'erase-last', isWhole: true }],
  [/^(dead-mi-elimination|machine-cp|machine-latecleanup|postrapseudos)$/, ONE_BY_ONE],
  [/^thumb2-reduce-size$|^x86-fixup-(bw-insts|LEAs)$|-opt-w-instrs$|mi-peephole-opt$/, ONE_BY_ONE],
  [/^phi-node-elimination$/, { kind: 'lower-phi', rhythm: 'erase-first' }],
  [/^twoaddressinstruction$/, { kind: 'two-address', rhythm: 'copy-first' }],
  [/^unreachable-mbb-elimination$/, { kind: 'remove-block', rhythm: 'one-run' }],
  [/sched/, { kind: 'schedule', rhythm: 'erase-last' }],
];
const ANY_PASS: Decider = { rhythm: 'erase-last' };
const MOST_SUBJECTS = 12;
/** The kinds whose first subject is what they move. */
const MOVING = ['hoist', 'sink', 'schedule', 'move'];

interface Frames {
  readonly decider: Decider | undefined;
  /** The tail merger is putting back the branches that it took out to compare tails. */
  readonly restoresBranch: boolean;
  readonly isMerging: boolean;
}

export function readFrames(stacks: readonly LlvmStack[]): StackReading<Frames> {
  return new StackReading(stacks, (frames) => ({
    decider: firstMatch(BY_FRAME, frames),
    restoresBranch: frames.includes('FixTail '),
    isMerging: frames.includes('TryTailMergeBlocks '),
  }));
}

export interface Setting {
  readonly pass: ProbedPass;
  readonly stacks: readonly LlvmStack[];
  readonly frames: StackReading<Frames>;
  readonly names: Names;
}

export function groupEdits(events: readonly FunctionEvent[], setting: Setting): Group[] {
  const groups: EditGroup[] = [];
  if (events.length === 0) return groups;
  const usual = firstMatch(BY_PASS, setting.pass.name) ?? ANY_PASS;
  let group: EditGroup | undefined;
  let announced: EditMark | undefined;
  for (const event of events) {
    if (event[0] !== 'edit') {
      if (!group) groups.push((group = new EditGroup(ANY_PASS, setting, undefined)));
      group.events.push(event);
      continue;
    }
    const frames = setting.frames.of(event[1]);
    const decider = frames.decider ?? usual;
    if (isQuestion(event)) {
      if (decider.rhythm === 'announced') announced = event;
      continue;
    }
    const isAside = event[2] === 'debug' || event[2] === 'renumber';
    const isAnnounced = announced !== undefined && decider.rhythm === 'announced';
    if (!group || isAnnounced || (!isAside && group.endsBefore(event, decider, frames))) {
      groups.push((group = new EditGroup(decider, setting, isAnnounced ? announced : undefined)));
      announced = undefined;
    }
    group.add(event, frames);
  }
  return groups;
}

class EditGroup implements Group {
  readonly events: FunctionEvent[] = [];
  private first: EditMark | undefined = undefined;
  /** The edit that says the most: the first that is no mere rewriting. */
  private main: EditMark | undefined = undefined;
  private last: EditMark | undefined = undefined;
  private lastFrames: Frames | undefined = undefined;
  private inserts = false;
  private removes = false;
  /** Its edits have not all had the same action. */
  private isMixed = false;

  constructor(
    private readonly decider: Decider,
    private readonly setting: Setting,
    private readonly announcement: EditMark | undefined,
  ) {}

  get isWhole(): boolean {
    const { decider, last } = this;
    if (decider.rhythm === 'announced') return this.announcement !== undefined;
    return decider.isWhole === true && (last?.[2] === 'remove' || last?.[2] === 'move');
  }

  add(edit: EditMark, frames: Frames): void {
    const action = edit[2];
    if (action === 'debug' || action === 'renumber') return;
    this.first ??= edit;
    this.inserts ||= action === 'insert';
    this.removes ||= action === 'remove';
    this.isMixed ||= action !== this.first[2];
    if (!this.main || (isMinor(this.main) && !isMinor(edit))) this.main = edit;
    this.last = edit;
    this.lastFrames = frames;
  }

  endsBefore(edit: EditMark, decider: Decider, frames: Frames): boolean {
    const { 1: stack, 2: action, 3: subject } = edit;
    const { first, last } = this;
    if (decider !== this.decider) return true;
    if (!first || !last) return false;
    switch (decider.rhythm) {
      case 'announced':
        // A copy to or from a physical register is not announced.
        return decider === COALESCING && action === 'insert' && this.removes;
      case 'one-run':
        if (decider.kind === 'split-edge') return action === 'split-edge';
        return decider.kind === 'remove-block' && last[2] === 'remove-block' && action !== 'remove';
      case 'tail-merge':
        return !!this.lastFrames?.restoresBranch && !frames.restoresBranch && !frames.isMerging;
      case 'erase-first':
        return action === 'remove' && last[2] === 'insert';
      case 'copy-first':
        return action === 'insert' && last[2] !== 'insert' && last[2] !== 'replace';
      case 'erase-last':
        if (last[2] === 'remove' && action === 'move') return subject !== last[3];
        if (last[2] === 'remove' && action === 'remove') return stack === last[1] && !this.inserts;
        if (last[2] === 'remove' || last[2] === 'move') return true;
        return stack === first[1] && !this.isMixed;
    }
  }

  describe(changes: Changes, { fn }: Editor): Decision<LlvmEdit> {
    const { stacks, pass } = this.setting;
    const kind = this.kindOf(changes);
    const { added, removed, changed, moved } = changes.instrs;
    const { stack, lines } = this.main ? stacks[this.main[1]] : NO_STACK;
    const reason: Writable<LlvmEdit> = {
      rule: 'llvm-edit',
      act: kind,
      title: pass.title,
      added: added.length,
      removed: removed.length,
      changed: changed.length,
      moved: moved.length,
      stack,
    };
    if (lines) reason.lines = lines;
    addParticulars(reason, changes, fn);
    return { kind, subjects: this.subjectsOf(kind, changes, reason), reason };
  }

  private kindOf({ instrs, blocks }: Changes): string {
    const { kind } = this.decider;
    const [adds, removes] = [instrs.added.length > 0, instrs.removed.length > 0];
    if (kind === 'coalesce' && adds && !instrs.added.every(isCopy)) return 'remat';
    if (kind === 'fix-branch' && blocks.moved.length > 0) return 'move-block';
    // These passes also do other things, and what they try first may be undone.
    const isOther =
      (kind === 'pair' && !(adds && instrs.removed.length > 1)) ||
      (kind === 'coalesce' && adds) ||
      (kind === 'cse' && instrs.removed.every(isCopy)) ||
      (kind === 'split-edge' && blocks.added.length === 0) ||
      (kind === 'remove-block' && blocks.removed.length === 0);
    if (kind && !isOther) return kind;
    if (blocks.removed.length > 0) return 'remove-block';
    if (adds) return removes ? 'replace' : 'insert';
    return removes ? 'remove' : instrs.moved.length > 0 ? 'move' : 'rewrite';
  }

  private subjectsOf(kind: string, { instrs, blocks }: Changes, { joined }: LlvmEdit): Subject[] {
    const tail =
      kind === 'tail-duplicate' && this.setting.names.blocks.get(this.announcement?.[3] ?? 0);
    const subjects: Subject[] = tail ? [tail] : [];
    const add = (subject: Subject): void => {
      if (subjects.length < MOST_SUBJECTS && subject !== tail) subjects.push(subject);
    };
    for (const list of [blocks.removed, blocks.added, blocks.moved]) list.forEach(add);
    const { length } = subjects;
    const { added, removed } = instrs;
    const moved = instrs.moved.map(({ instr }) => instr);
    for (const list of MOVING.includes(kind) ? [moved, added, removed] : [added, removed, moved])
      for (const instr of list) if (isCode(instr)) add(instr);
    if (subjects.length === length) instrs.changed.forEach(add);
    joined?.forEach(add);
    if (subjects.length === 0) blocks.relinked.forEach(add);
    return subjects;
  }
}

function isMinor({ 2: action }: EditMark): boolean {
  return action === 'rewrite' || action === 'relink';
}

function isCode(instr: Instr): boolean {
  return !instr.is(Trait.Debug);
}

function isCopy({ opcode }: Instr): boolean {
  return opcode.name === 'COPY';
}

function addParticulars(reason: Writable<LlvmEdit>, { instrs, blocks }: Changes, fn: Func): void {
  if (reason.act === 'coalesce') reason.joined = joinedBy(instrs, fn);
  else if (reason.act === 'tail-duplicate') reason.to = blocks.relinked.map(({ id }) => id);
  else {
    const move = instrs.moved.find(({ instr }) => isCode(instr));
    if (move) [reason.from, reason.to] = [move.from.id, [move.instr.block.id]];
  }
}

/**
 * The two registers of a removed copy, if the function has lost one and the rewritten instructions name
 * the other. The coalescer also removes a copy that is dead, or that commuting has made needless.
 */
function joinedBy({ removed, changed }: Effects, fn: Func): [VirtReg, VirtReg] | undefined {
  const isGone = (reg: VirtReg): boolean => fn.defs(reg).length + fn.uses(reg).length === 0;
  const isNamed = (reg: VirtReg): boolean =>
    changed.some(({ operands }) => operands.some((one) => one.isVirtual && one.virtReg === reg));
  for (const { operands } of removed) {
    const sides = operands.filter(({ isVirtual }) => isVirtual);
    if (sides.length !== 2) continue;
    const [to, from] = [sides[0].virtReg, sides[1].virtReg];
    if (isGone(to) && isNamed(from)) return [to, from];
    if (isGone(from) && isNamed(to)) return [from, to];
  }
  return undefined;
}
