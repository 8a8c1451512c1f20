/** Makes a step of each act of LLVM's allocator, with the evidence that the probe has for it. */
import {
  LIVE_INTERVALS,
  originalOf,
  QUEUE,
  SPILL_SLOTS,
  SPILL_WEIGHTS,
} from '../../analysis/intervals/tables.ts';
import type { Obstacle } from '../../explain/allocation/greedy/reasons.ts';
import type {
  AllocatorReason,
  LlvmStack,
  LlvmStanding,
  SpillCode,
} from '../../explain/llvm/probe-reasons.ts';
import { ASSIGNMENTS } from '../../mir/tables.ts';
import type { Func } from '../../model/func.ts';
import { Trait } from '../../model/opcode.ts';
import type { VirtReg } from '../../model/register.ts';
import { required } from '../../support/errors.ts';
import type { Editor } from '../../timeline/editor.ts';
import type { Decision } from '../../timeline/step.ts';
import type { Changes, CodeFollower } from './code.ts';
import type { FunctionEvent } from './events.ts';
import { NO_STACK, type Group, type StackReading } from './group.ts';
import { ById } from './id-set.ts';
import { TurnReader, type Act, type AllocatorFrames, type Turn } from './turns.ts';

export interface AllocatorSetting {
  readonly stacks: readonly LlvmStack[];
  readonly frames: StackReading<AllocatorFrames>;
  readonly code: CodeFollower;
}

export function groupAllocation(
  events: readonly FunctionEvent[],
  setting: AllocatorSetting,
): Group[] {
  const reader = new TurnReader(setting.frames);
  for (const event of events) reader.take(event);
  const queue = new Queue(reader.acts);
  reader.acts.forEach(({ kind }, at) => kind === 'spill' && bringSlotForward(reader.acts, at));
  return reader.acts.map((act) => new ActGroup(act, setting, queue));
}

/**
 * The slot is chosen with the decision to spill, though it is reported only before the next turn.
 * After the last turn, that is at the end of the pass.
 */
function bringSlotForward(acts: readonly Act[], place: number): void {
  const spill = acts[place];
  const { take } = required(spill.turn, 'turn of a spill');
  const isSlot = (event: FunctionEvent): boolean =>
    event[0] === 'object' || (event[0] === 'home' && event[1] === take[2]);
  for (let at = place + 1; at < acts.length && (acts[at].turn ?? spill.turn) === spill.turn; at++) {
    spill.events.push(...acts[at].events.filter(isSlot));
  }
}

/** LLVM keeps its priorities to itself. These give the order in which the registers came out. */
class Queue {
  /** By register: the priorities of its turns, the next one last. */
  private readonly turns = new ById<number[]>();

  constructor(acts: readonly Act[]) {
    const firsts = acts.filter((act) => act.turn?.acts[0] === act).reverse();
    firsts.forEach(({ turn }, priority) => {
      const reg = turn?.take[2] ?? 0;
      if (!this.turns.get(reg)?.push(priority)) this.turns.set(reg, [priority]);
    });
  }

  leave(reg: number): void {
    this.turns.get(reg)?.pop();
  }

  priorityOf(reg: number): number | undefined {
    return this.turns.get(reg)?.at(-1);
  }
}

const NONE_UNASSIGNED: ReadonlyMap<VirtReg, string> = new Map();

class ActGroup implements Group {
  readonly isDecision: boolean;
  readonly replacesNothing: boolean;
  readonly events: readonly FunctionEvent[];
  private readonly stack: LlvmStack;
  /** The registers that it unassigns, with where they were. */
  private unassigned: ReadonlyMap<VirtReg, string> = NONE_UNASSIGNED;
  private firstNewRegister = 0;

  constructor(
    private readonly act: Act,
    private readonly setting: AllocatorSetting,
    private readonly queue: Queue,
  ) {
    this.events = act.events;
    this.replacesNothing = !['fold', 'reload', 'store', 'remove-dead'].includes(act.kind);
    this.stack = act.stack === undefined ? NO_STACK : setting.stacks[act.stack];
    this.isDecision = act.kind !== 'rewrite' && act.kind !== 'remove-dead';
  }

  /** In the middle of a spill, some uses of the register have no definition. */
  get isWhole(): boolean {
    const { kind, turn } = this.act;
    return !turn || kind === 'spill' || kind === 'evict' || turn.acts.at(-1) === this.act;
  }

  prepare(edit: Editor): void {
    const { act, setting } = this;
    const { names, tables } = setting.code;
    const taken = act.turn && names.register(act.turn.take[2]);
    tables.parent = taken;
    this.firstNewRegister = edit.fn.registers.limit;
    if (act.assignments.some((mark) => mark[0] === 'unassign')) this.noteUnassigned(edit.fn);
    if (taken === undefined || act.turn?.acts[0] !== act) return;
    this.queue.leave(act.turn.take[2]);
    edit.set(QUEUE, taken, undefined);
  }

  describe(changes: Changes, edit: Editor): Decision<AllocatorReason> {
    this.setting.code.tables.parent = undefined;
    this.enqueue(edit);
    const { kind, turn } = this.act;
    if (kind === 'intervals') return this.intervals(edit.fn);
    if (kind === 'recolor') return this.recoloring(edit.fn);
    if (!turn || !['requeue', 'assign', 'evict', 'split', 'spill'].includes(kind)) {
      return this.spillCode(kind as SpillCode, changes, edit.fn);
    }
    const reg = this.setting.code.names.register(turn.take[2]);
    if (kind === 'assign') return this.assignment(reg, turn, edit.fn);
    if (kind === 'evict') return this.eviction(reg, turn, edit.fn);
    if (kind === 'split') return this.split(reg, turn, changes, edit.fn);
    if (kind === 'spill') return this.spill(reg, turn, edit.fn);
    const reason = { rule: 'llvm-requeued', standing: this.standing(turn), ...this.stack } as const;
    return { kind, subjects: [reg], reason };
  }

  private noteUnassigned(fn: Func): void {
    const unassigned = new Map<VirtReg, string>();
    for (const [action, , index] of this.act.assignments) {
      const reg = this.setting.code.names.register(index);
      const from = fn.table(ASSIGNMENTS).get(reg);
      if (action === 'unassign' && from) unassigned.set(reg, from);
    }
    this.unassigned = unassigned;
  }

  /** A register waits from when it has an interval and no physical register until its next turn. */
  private enqueue(edit: Editor): void {
    const { act, queue } = this;
    const consider = (index: number): void => {
      const reg = this.setting.code.names.registers.get(index);
      const isUnassigned = reg !== undefined && edit.fn.table(ASSIGNMENTS).get(reg) === undefined;
      if (isUnassigned) edit.set(QUEUE, reg, queue.priorityOf(index));
    };
    for (const event of act.events)
      if (event[0] === 'interval' || event[0] === 'home') consider(event[1]);
    if (act.kind === 'requeue' && act.turn) consider(act.turn.take[2]);
  }

  private intervals(fn: Func): Decision<AllocatorReason> {
    const registers = fn.table(LIVE_INTERVALS).entries().length;
    const reason = { rule: 'llvm-intervals', registers, ...this.stack } as const;
    return { kind: 'compute-intervals', subjects: [], reason };
  }

  private assignment(reg: VirtReg, turn: Turn, fn: Func): Decision<AllocatorReason> {
    const register = fn.table(ASSIGNMENTS).get(reg) ?? '';
    const standing = turn.acts[0] === this.act ? this.standing(turn) : undefined;
    const { stack, lines } = this.stack;
    const rule = 'llvm-assigned';
    const reason = lines
      ? ({ rule, register, standing, stack, lines } as const)
      : ({ rule, register, standing, stack } as const);
    return { kind: 'assign', subjects: [reg], reason };
  }

  private eviction(reg: VirtReg, turn: Turn, fn: Func): Decision<AllocatorReason> {
    const { code, frames } = this.setting;
    const victims = [...this.unassigned.keys()];
    const gained = turn.acts.at(-1)?.assignments.findLast(([action]) => action === 'assign');
    const reason = {
      rule: 'llvm-evicted',
      register: gained
        ? code.names.target.nameOf(gained[3])
        : ([...this.unassigned.values()].at(0) ?? ''),
      victims,
      homes: [...this.unassigned.values()],
      weights: weightsOf(fn, victims),
      forHint: frames.of(required(this.act.stack, 'stack of an eviction')).isAssigning,
      standing: this.standing(turn),
      ...this.stack,
    } as const;
    return { kind: 'evict', subjects: [reg, ...victims], reason };
  }

  private split(reg: VirtReg, turn: Turn, changes: Changes, fn: Func): Decision<AllocatorReason> {
    const pieces: VirtReg[] = [];
    for (let piece = this.firstNewRegister as VirtReg; piece < fn.registers.limit; piece++) {
      const isPiece =
        fn.table(LIVE_INTERVALS).get(piece) && originalOf(fn, piece) === originalOf(fn, reg);
      if (isPiece) pieces.push(piece);
    }
    const reason = {
      rule: 'llvm-split',
      method: this.setting.frames.of(required(this.act.stack, 'stack of a split')).method,
      weights: weightsOf(fn, pieces),
      copies: changes.instrs.added.filter(({ opcode }) => opcode.name.includes('COPY')).length,
      standing: this.standing(turn),
      ...this.stack,
    } as const;
    return { kind: 'split', subjects: [reg, ...pieces], reason };
  }

  private spill(reg: VirtReg, turn: Turn, fn: Func): Decision<AllocatorReason> {
    const count = (code: SpillCode): number => turn.acts.filter(({ kind }) => kind === code).length;
    // The stack is that of its first piece of code, from the spiller outwards.
    const depth = Math.max(
      0,
      this.stack.stack.findLastIndex((frame) => frame.includes('Spiller::')),
    );
    const [stores, reloads, folded, remats] = [
      count('store'),
      count('reload'),
      count('fold'),
      count('remat'),
    ];
    // Its family may have a slot that it makes no use of.
    const isRecomputed = remats > 0 && stores + reloads + folded === 0;
    const reason = {
      rule: 'llvm-spilled',
      slot: isRecomputed ? undefined : fn.table(SPILL_SLOTS).get(originalOf(fn, reg)),
      stores,
      reloads,
      folded,
      remats,
      standing: this.standing(turn),
      stack: this.stack.stack.slice(depth),
      lines: this.stack.lines?.slice(depth),
    } as const;
    return { kind: 'spill', subjects: [reg], reason };
  }

  private spillCode(code: SpillCode, { instrs }: Changes, fn: Func): Decision<AllocatorReason> {
    const { turn } = this.act;
    const spilled = turn ? [this.setting.code.names.register(turn.take[2])] : [];
    const touched = [instrs.added, instrs.removed, instrs.changed]
      .map((list) => list.filter((instr) => !instr.is(Trait.Debug)))
      .find(({ length }) => length > 0);
    const slots = spilled.map((reg) => fn.table(SPILL_SLOTS).get(originalOf(fn, reg)));
    const slot = code === 'remat' ? undefined : slots.at(0);
    const reason = { rule: 'llvm-spill-code', code, slot, ...instrs.tally, ...this.stack } as const;
    return { kind: code, subjects: [...spilled, ...(touched ?? []).slice(0, 8)], reason };
  }

  private recoloring(fn: Func): Decision<AllocatorReason> {
    const { turn } = this.act;
    const assignments = fn.table(ASSIGNMENTS);
    const taken = turn ? [this.setting.code.names.register(turn.take[2])] : [];
    const moves = [...new Set([...taken, ...this.unassigned.keys()])]
      .map((reg) => ({ reg, from: this.unassigned.get(reg) ?? '', to: assignments.get(reg) ?? '' }))
      .filter(({ reg, from, to }) => from !== to || taken.includes(reg));
    const standing = turn && this.standing(turn);
    const reason = { rule: 'llvm-recolored', standing, moves, ...this.stack } as const;
    return { kind: 'recolor', subjects: moves.map(({ reg }) => reg), reason };
  }

  /** Neighbouring candidates with the same thing in their way share one entry. */
  private standing({ take, obstacles: raw }: Turn): LlvmStanding {
    const { 3: weight, 4: regClass, 5: order, 6: hints } = take;
    const { names } = this.setting.code;
    const obstacles: Obstacle[] = [];
    for (let first = 0, end = 0; first < raw.length; first = end) {
      const { 1: at, 2: cause } = raw[first];
      let listing = names.target.listings;
      for (; end < raw.length && raw[end][1] === at && raw[end][2] === cause; end++)
        listing = listing.followedBy(raw[end][0]);
      const registers = listing.text;
      if (typeof cause !== 'number') obstacles.push({ registers, at, by: cause });
      else obstacles.push({ registers, at, by: names.register(cause), weight: raw[first][3] });
    }
    return {
      weight,
      className: names.target.classes[regClass].name,
      order: names.target.listing(order),
      hints: names.target.listing(hints),
      obstacles,
    };
  }
}

function weightsOf(fn: Func, regs: readonly VirtReg[]): number[] {
  return regs.map((reg) => fn.table(SPILL_WEIGHTS).get(reg) ?? 0);
}
