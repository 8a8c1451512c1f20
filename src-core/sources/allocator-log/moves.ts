/** Turns the lines of the allocator's turns into moves: what was decided, why, and what it changed. */
import type { LogReason, Turn } from '../../explain/llvm/allocator-log.ts';
import {
  firstMatch,
  intervalsAfter,
  matches,
  physicalNames,
  readCandidates,
  readSplit,
  readTurn,
} from './evidence.ts';
import { readInterval, type LoggedInterval } from './intervals.ts';

export type Effect =
  /** `put` is for a line that does not tell whether its instruction is new or changed. */
  | {
      readonly kind: 'put' | 'insert' | 'fold' | 'remove';
      readonly slot: string;
      readonly text: string;
    }
  | { readonly kind: 'assign'; readonly reg: string; readonly register: string | undefined }
  | { readonly kind: 'interval'; readonly interval: LoggedInterval }
  | { readonly kind: 'dequeue'; readonly reg: string }
  | { readonly kind: 'class'; readonly reg: string; readonly className: string };

export interface Move {
  readonly kind: string;
  readonly reason: LogReason;
  /** The registers that it is about. */
  readonly regs: readonly string[];
  readonly effects: Effect[];
}

/** One register's time off the queue: from one `selectOrSplit` to the next. */
export interface Round {
  readonly turn: Turn;
  readonly interval: LoggedInterval;
  readonly moves: readonly Move[];
  /** The registers that it puts in the queue, as they are at its end. */
  readonly queued: readonly LoggedInterval[];
}

const ROUND_START = /^selectOrSplit (\w+):(%.*)/;
const SLOT = String.raw`(\d+[Berd])`;
const SPILL_CODE = new RegExp(
  String.raw`^(folded|remat|reload|spill|rewrite|hoisted):\s*(?:${SLOT}\s+(.*))?$`,
);
const BARE_INSTR = new RegExp(String.raw`^${SLOT}\s+(\S.*)`);
const REWRITTEN = new RegExp(String.raw`^rewr %bb\.\d+\s+${SLOT}:\d+\s+(.*)`);
const DEAD_DEF = new RegExp(String.raw`^Deleting dead def ${SLOT}\s+(.*)`);

export function readRounds(lines: readonly string[]): Round[] {
  const groups: string[][] = [];
  for (const line of lines.map((text) => text.trim())) {
    if (ROUND_START.test(line)) groups.push([]);
    groups.at(-1)?.push(line);
  }
  const orders = new Map<string, string[]>();
  for (const [, name, order] of matches(groups.flat(), /^AllocationOrder\((\w+)\) = \[(.*)\]/)) {
    orders.set(name, physicalNames(order));
  }
  return groups.flatMap((group) => {
    const [, className, text] = ROUND_START.exec(group[0]) ?? [];
    const interval = readInterval(text);
    return interval ? [new RoundReader(group, interval, orders.get(className)).read()] : [];
  });
}

type Handler = (match: RegExpExecArray) => void;

class RoundReader {
  private readonly moves: Move[] = [];
  private readonly turn: Turn;
  private readonly queued: LoggedInterval[];
  /** A heading of the spiller's whose instructions come on the next lines. */
  private pendingWord: string | undefined;

  private readonly handlers: readonly (readonly [RegExp, Handler])[] = [
    [/^assigning %(\d+) to \$(\w+)/, ([, reg, register]) => this.assign(reg, register)],
    [/^unassigning %(\d+) from \$(\w+)/, ([, reg, register]) => this.unassign(reg, register)],
    [/^evicting \$(\w+) interference/, ([, register]) => this.evict(register)],
    [/^wait for second round/, () => this.wait()],
    [REWRITTEN, ([, slot, text]) => this.split().effects.push({ kind: 'put', slot, text })],
    [/^Inline spilling /, () => this.spill()],
    [SPILL_CODE, ([, word, slot, text]) => this.spillCode(word, slot, text)],
    [BARE_INSTR, ([, slot, text]) => this.moreSpillCode(slot, text)],
    [DEAD_DEF, ([, slot, text]) => this.deleteDead(slot, text)],
    [/^Shrunk: (.*)/, ([, text]) => this.shrink(readInterval(text))],
    [
      /^Inflated %(\d+) to (\w+)/,
      ([, reg, className]) => this.add({ kind: 'class', reg, className }),
    ],
    [/^Dropping unused %(\d+)/, ([, reg]) => this.drop(reg)],
  ];

  constructor(
    private readonly lines: readonly string[],
    private readonly interval: LoggedInterval,
    order: readonly string[] = [],
  ) {
    this.turn = readTurn(lines, interval, order);
    this.queued = intervalsAfter(lines, /^queuing new interval: (.*)/);
  }

  read(): Round {
    for (const line of this.lines) {
      for (const [pattern, handle] of this.handlers) {
        const match = pattern.exec(line);
        if (match) handle(match);
      }
    }
    return { turn: this.turn, interval: this.interval, moves: this.moves, queued: this.queued };
  }

  private begin(
    kind: string,
    regs: readonly string[],
    reason: LogReason,
    ...effects: Effect[]
  ): Move {
    this.moves.push({ kind, regs, reason, effects });
    return this.moves[this.moves.length - 1];
  }

  private add(effect: Effect): void {
    this.moves.at(-1)?.effects.push(effect);
  }

  private assign(reg: string, register: string): void {
    const { turn, moves } = this;
    const missedHint = firstMatch(this.lines, /^missed hint \$(\w+)/)?.[1];
    const own = reg === turn.reg && !moves.some((move) => move.reason.rule === 'log-assign');
    const reason: LogReason = own
      ? { rule: 'log-assign', turn, register, missedHint }
      : { rule: 'log-recolour', reg, register };
    // Recolouring for a hint takes a register away and gives another at once.
    const last = moves.at(-1)?.reason;
    if (last?.rule === 'log-unassign' && last.reg === reg) moves.pop();
    this.begin(own ? 'assign' : 'recolor', [reg], reason, { kind: 'assign', reg, register });
  }

  private unassign(reg: string, register: string): void {
    const effect = { kind: 'assign', reg, register: undefined } as const;
    const last = this.moves.at(-1);
    if (last?.reason.rule === 'log-evict') {
      const { evicted, homes = [] } = last.reason;
      const reason = { ...last.reason, evicted: [...evicted, reg], homes: [...homes, register] };
      this.moves[this.moves.length - 1] = { ...last, reason, regs: [...last.regs, reg] };
    }
    if (last?.kind === 'evict' || last?.kind === 'remove-dead') this.add(effect);
    else this.begin('unassign', [reg], { rule: 'log-unassign', reg, register }, effect);
  }

  private evict(register: string): void {
    const lighter = intervalsAfter(this.lines, /^should evict: (.*)/).map(weighed);
    const { turn } = this;
    this.begin('evict', [turn.reg], { rule: 'log-evict', turn, register, evicted: [], lighter });
  }

  private wait(): void {
    this.begin('requeue', [this.turn.reg], { rule: 'log-wait', turn: this.turn });
  }

  private split(): Move {
    const begun = this.moves.find(({ kind }) => kind === 'split');
    if (begun) return begun;
    const { turn, lines } = this;
    const pieces = this.queued.map(weighed);
    const reason = { rule: 'log-split', turn, pieces, ...readSplit(lines) } as const;
    return this.begin('split', [turn.reg, ...pieces.map(({ reg }) => reg)], reason);
  }

  private spill(): void {
    const { turn } = this;
    const original = firstMatch(this.lines, /^From original %(\d+)/)?.[1];
    const snippets = matches(this.lines, /^also spill snippet %(\d+)/).map(([, reg]) => reg);
    const reason = {
      rule: 'log-spill',
      turn,
      original,
      snippets,
      ...readCandidates(this.lines),
    } as const;
    this.begin('spill', [turn.reg, ...snippets], reason);
  }

  private spillCode(word: string, slot: string | undefined, text: string): void {
    this.pendingWord = slot === undefined ? word : undefined;
    if (slot === undefined) return;
    const kind = word === 'folded' ? 'fold' : word === 'rewrite' ? 'put' : 'insert';
    const effect = { kind, slot, text } as const;
    // A reload and the use that it feeds are one decision, as are a definition and its store.
    const last = this.moves.at(-1);
    if (word === 'rewrite' && last?.kind === 'reload') return this.add(effect);
    const what = word as keyof typeof SPILL_KINDS;
    const earlier =
      word === 'spill' && last?.kind === 'rewrite-use' ? (this.moves.pop()?.effects ?? []) : [];
    const { reg } = this.turn;
    this.begin(
      SPILL_KINDS[what],
      [reg],
      { rule: 'log-spill-code', what, slot, spilling: reg },
      effect,
      ...earlier,
    );
  }

  private moreSpillCode(slot: string, text: string): void {
    if (this.pendingWord) this.spillCode(this.pendingWord, slot, text);
    else if (this.moves.at(-1)?.reason.rule === 'log-spill-code')
      this.add({ kind: 'put', slot, text });
  }

  private deleteDead(slot: string, text: string): void {
    this.begin(
      'remove-dead',
      [this.turn.reg],
      { rule: 'log-dead-def', slot },
      { kind: 'remove', slot, text },
    );
  }

  private shrink(interval: LoggedInterval | undefined): void {
    if (interval) this.add({ kind: 'interval', interval });
  }

  private drop(reg: string): void {
    this.begin('drop', [reg], { rule: 'log-drop', reg }, { kind: 'dequeue', reg });
  }
}

/** The kind of step for each of the spiller's words. */
const SPILL_KINDS = {
  folded: 'fold',
  remat: 'remat',
  reload: 'reload',
  spill: 'store',
  rewrite: 'rewrite-use',
  hoisted: 'hoist-spill',
} as const;

function weighed({ label, weight }: LoggedInterval): { reg: string; weight: number } {
  return { reg: label, weight };
}
