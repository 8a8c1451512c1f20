/**
 * Divides the events of a run of LLVM's allocator into acts.
 *
 * The allocator takes a register from its queue, and the marks up to the next such turn say what
 * became of it: it was assigned, perhaps after an eviction; it was split or spilled; or, if
 * nothing happened, it went back to the queue. A spill is followed by an act for each piece of its
 * code. After the last turn come recolourings for hints, and the hoisting of spills.
 */
import type { LlvmStack, SpillCode, SplitMethod } from '../../explain/llvm/probe-reasons.ts';
import {
  hasMemoryOperand,
  isQuestion,
  type AssignMark,
  type EditMark,
  type FunctionEvent,
  type RawObstacle,
  type TakeMark,
} from './events.ts';
import { firstMatch, StackReading } from './group.ts';

export interface Turn {
  readonly take: TakeMark;
  obstacles: readonly RawObstacle[];
  readonly acts: Act[];
}

export interface Act {
  kind: 'intervals' | 'requeue' | 'assign' | 'evict' | 'split' | 'spill' | 'recolor' | SpillCode;
  stack: number | undefined;
  readonly turn: Turn | undefined;
  readonly events: FunctionEvent[];
  readonly assignments: AssignMark[];
  /** What its edits have been so far. */
  inserts: boolean;
  rewrites: boolean;
  removes: boolean;
  /** The instruction that it inserted last, or 0, and whether that has a memory operand. */
  inserted: number;
  insertsAccess: boolean;
}

export interface AllocatorFrames {
  readonly activity: 'last-chance' | 'hint' | 'evict' | 'split' | 'spill' | 'after' | undefined;
  readonly code: SpillCode | undefined;
  readonly method: SplitMethod | undefined;
  /** The register's turn has not got beyond looking for a free register. */
  readonly isAssigning: boolean;
}

const ACTIVITIES: readonly (readonly [RegExp, AllocatorFrames['activity']])[] = [
  [/::(tryLastChanceRecoloring|tryRecoloringCandidates) /, 'last-chance'],
  [/::tryHints?Recoloring /, 'hint'],
  [/::postOptimization /, 'after'],
  [/Spiller::/, 'spill'],
  [/SplitEditor::|::try\w*Split\w* /, 'split'],
  [/::(evictInterference|spillInterferences) /, 'evict'],
];
const CODES: readonly (readonly [RegExp, SpillCode])[] = [
  [/::eliminateDeadDefs? /, 'remove-dead'],
  [/::rematerializeAt /, 'remat'],
  [/::loadRegFromStackSlot /, 'reload'],
  [/::storeRegToStackSlot /, 'store'],
  [/::foldMemoryOperand /, 'fold'],
];
const METHODS: readonly (readonly [RegExp, SplitMethod])[] = [
  [/::trySplitAroundHintReg /, 'hint'],
  [/::tryAssignCSRFirstTime /, 'callee-saved'],
  [/::tryLocalSplit /, 'local'],
  [/::tryInstructionSplit /, 'instruction'],
  [/::tryBlockSplit /, 'block'],
  [/::(splitAroundRegion|doRegionSplit|tryRegionSplit) /, 'region'],
];

export function readAllocatorFrames(stacks: readonly LlvmStack[]): StackReading<AllocatorFrames> {
  return new StackReading(stacks, (frames) => ({
    activity: firstMatch(ACTIVITIES, frames),
    code: firstMatch(CODES, frames),
    method: firstMatch(METHODS, frames),
    isAssigning: frames.includes('::tryAssign '),
  }));
}

export class TurnReader {
  readonly acts: Act[] = [];
  private turn: Turn | undefined;
  private act: Act = this.begin('intervals', undefined);

  constructor(private readonly frames: StackReading<AllocatorFrames>) {}

  take(event: FunctionEvent): void {
    switch (event[0]) {
      case 'take':
        return this.beginTurn(event);
      case 'tried':
        if (this.turn && this.act.kind === 'requeue')
          this.turn.obstacles = event.slice(1) as RawObstacle[];
        return;
      case 'assign':
      case 'unassign':
        return this.assignment(event);
      case 'edit':
        return this.edit(event);
      case 'instr':
        if (event[1] === this.act.inserted && hasMemoryOperand(event))
          this.act.insertsAccess = true;
    }
    this.act.events.push(event);
  }

  private framesOf({ 1: stack }: TakeMark | AssignMark | EditMark): AllocatorFrames {
    return this.frames.of(stack);
  }

  private begin(kind: Act['kind'], stack: number | undefined): Act {
    const act: Act = {
      kind,
      stack,
      turn: this.turn,
      events: [],
      assignments: [],
      inserts: false,
      rewrites: false,
      removes: false,
      inserted: 0,
      insertsAccess: false,
    };
    this.acts.push(act);
    this.turn?.acts.push(act);
    return (this.act = act);
  }

  /** A turn begins as a `requeue`, which it stays only if nothing else happens. */
  private become(kind: Act['kind'], stack: number): void {
    if (this.act.kind === 'requeue') {
      this.act.kind = kind;
      this.act.stack = stack;
    } else if (this.act.kind !== kind) this.begin(kind, stack);
  }

  private beginTurn(take: TakeMark): void {
    if (this.framesOf(take).activity === 'last-chance') return;
    this.turn = { take, obstacles: [], acts: [] };
    this.begin('requeue', take[1]);
  }

  private assignment(mark: AssignMark): void {
    const { 0: action, 1: stack } = mark;
    const { activity } = this.framesOf(mark);
    if (activity === 'hint') {
      this.turn = undefined;
      if (action === 'unassign') this.begin('recolor', stack);
    } else if (activity === 'last-chance') this.become('recolor', stack);
    else if (activity === 'evict') this.become('evict', stack);
    else if (action === 'assign' && this.act.kind !== 'recolor') this.become('assign', stack);
    this.act.assignments.push(mark);
    this.act.events.push(mark);
  }

  private edit(mark: EditMark): void {
    if (isQuestion(mark)) return;
    const { 1: stack, 2: action } = mark;
    const { activity, code } = this.framesOf(mark);
    if (activity === 'split') {
      this.become('split', stack);
      if (action === 'insert' && !this.act.inserts) this.act.stack = stack;
    } else if (activity === 'after') {
      this.turn = undefined;
      const kind = code === 'store' ? 'hoist-spill' : 'remove-dead';
      if (this.act.turn || this.act.kind === 'recolor') this.begin(kind, stack);
      else if (kind === 'hoist-spill' && !this.act.inserts)
        [this.act.kind, this.act.stack] = [kind, stack];
    } else if (activity === 'spill' && action !== 'debug') this.spillEdit(mark, code);
    if (action === 'insert') [this.act.inserts, this.act.inserted] = [true, mark[3]];
    else if (action === 'remove') this.act.removes = true;
    else if (action === 'rewrite') this.act.rewrites = true;
  }

  /**
   * A reload is inserted and then its user is rewritten; a store comes after the rewriting. Either may
   * take several instructions, and ends with its access. An undefined value gets a `KILL` for a store.
   */
  private spillEdit([, stack, action]: EditMark, code: SpillCode | undefined): void {
    const { turn } = this;
    if (turn && !turn.acts.some(({ kind }) => kind === 'spill')) this.become('spill', stack);
    const { kind, inserts, insertsAccess, rewrites, removes } = this.act;
    const isFirst = kind === 'spill' || kind === 'evict';
    if (code === 'remove-dead') {
      if (kind !== code) this.begin(code, stack);
    } else if (action === 'insert') {
      const followsRewriting = kind === 'rewrite' && !inserts;
      if (followsRewriting && code === 'store') [this.act.kind, this.act.stack] = ['store', stack];
      else if (followsRewriting && code === undefined) return;
      else if (kind !== code || rewrites || removes || insertsAccess)
        this.begin(code ?? 'rewrite', stack);
    } else if (isFirst || (action === 'rewrite' && (removes || (inserts && rewrites)))) {
      this.begin('rewrite', stack);
    }
  }
}
