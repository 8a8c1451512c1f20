/** Why a block was placed where it was, or duplicated. Frequencies are runs for each call. */
import type { BlockId } from '../../model/block.ts';
import { showFrequency } from '../allocation/greedy/evidence.ts';
import { plural } from '../allocation/shared.ts';
import type { Evidence, Narrator, Words } from '../narrator.ts';

const VERDICTS = {
  viable: 'could go next',
  'viable-by-duplication': 'could go next, as its other predecessors get copies',
  'outside-filter': "not in this loop's block set",
  placed: 'already placed',
  'inside-chain': 'in the middle of another chain',
  waits: 'waits for its many other predecessors',
  'better-predecessor': 'better placed after',
};

const BASES = {
  successor: 'it is the likeliest successor that can go there',
  'loop-entered':
    'it is the chain of the loop that is entered from there, at a block below its top',
  'work-list': 'no successor can go there, and it is the hottest chain on the work list',
  'work-list-in-order': 'no successor can go there, and it is the earliest chain on the work list',
  'first-unplaced':
    'no successor can go there and the work list is empty, so the first unplaced chain does',
};

const BARS = {
  'too-large': 'it has more instructions than block-placement.tail-dup-size allows',
  'self-loop': 'it branches to itself',
  'special-block': 'it is the entry, or has attributes of its own',
  'unique-instruction': 'it holds an instruction that must exist only once',
  'unknown-branch': 'its branch cannot be rewritten',
};

export type PlacementBasis = keyof typeof BASES;
export type DuplicationBar = keyof typeof BARS;

export interface Candidate {
  readonly block: BlockId;
  readonly probability: number;
  readonly verdict: keyof typeof VERDICTS;
  /** The better predecessor. */
  readonly rival?: BlockId;
}

/** How often control would fall into the top and out of the bottom, and the edge between those two. */
export interface Rotation {
  readonly top: BlockId;
  readonly entry: number;
  readonly exit: number;
  readonly cut: number;
  /** How often the bottom would run an unconditional jump. */
  readonly jumps: number;
}

interface Figures {
  /** Taken branches saved, and the saving that the penalty asks for. */
  readonly gain: number;
  readonly threshold: number;
  readonly size: number;
}

export type PlacementReason =
  | {
      readonly rule: 'chains-counted';
      readonly header: BlockId | undefined;
      readonly chains: number;
      readonly cold: readonly BlockId[];
    }
  | {
      readonly rule: 'chain-placed';
      readonly after: BlockId;
      readonly basis: PlacementBasis;
      readonly candidates: readonly Candidate[];
      readonly frequency: number;
      readonly blocks: number;
      readonly unscheduled: number;
      /** The chains that this put on the work list. */
      readonly released: readonly BlockId[];
    }
  | { readonly rule: 'fall-through-fixed'; readonly after: BlockId }
  | { readonly rule: 'header-to-be-copied'; readonly latch: BlockId }
  | { readonly rule: 'runs-joined'; readonly after: BlockId; readonly frequency: number }
  | {
      readonly rule: 'loop-top';
      readonly header: BlockId;
      readonly candidates: readonly Rotation[];
    }
  | ({ readonly rule: 'tail-worth-copying'; readonly free: boolean } & Figures)
  | ({ readonly rule: 'tail-not-worth-copying' } & Figures)
  | {
      readonly rule: 'tail-not-duplicable';
      readonly bar: DuplicationBar;
      readonly size: number;
      readonly limit: number;
    }
  | { readonly rule: 'order-applied'; readonly after: BlockId; readonly blocks: number }
  | {
      readonly rule: 'branches-follow-order';
      readonly next: BlockId | undefined;
      readonly reversed: boolean;
    }
  | {
      readonly rule: 'last-predecessor' | 'tail-grows-code' | 'tail-unreachable' | 'placement-done';
    };

function list(blocks: readonly BlockId[], words: Words): string {
  return blocks.map((block) => words.block(block)).join(', ');
}

function blocksFrom(count: number, words: Words): string {
  return count > 1 ? `the ${count} blocks that begin with ${words.subject()}` : words.subject();
}

function savings({ gain, threshold, size }: Figures): string {
  return `it saves ${showFrequency(gain)} taken branches a call, and a copy of size ${size} must save over ${showFrequency(threshold)}`;
}

function successorTable(
  after: BlockId,
  candidates: readonly Candidate[],
  chosen: number | undefined,
  words: Words,
): Evidence {
  const rows = candidates.map(({ block, probability, verdict, rival }) => ({
    cells: [
      words.block(block),
      `${showFrequency(100 * probability)}%`,
      VERDICTS[verdict] + (rival === undefined ? '' : ` ${words.block(rival)}`),
    ],
    chosen: block === chosen,
  }));
  return {
    title: `Successors of ${words.block(after)}`,
    columns: ['Block', 'Probability', 'Verdict'],
    rows,
  };
}

export const placementNarrator: Narrator<PlacementReason> = {
  'chains-counted': ({ header, chains, cold }, words) => ({
    summary: `Began to lay out ${header === undefined ? 'the function' : `the loop at ${words.block(header)}`}, which has ${plural(chains, 'chain')}.`,
    notes: [
      'Each chain counts the edges into it from other unscheduled chains, and joins the work list at 0.',
      ...(cold.length > 0
        ? [`Too cold for this loop, and left to the outer one: ${list(cold, words)}.`]
        : []),
    ],
  }),
  'chain-placed': (
    { after, basis, candidates, frequency, blocks, unscheduled, released },
    words,
  ) => ({
    summary: `Placed ${blocksFrom(blocks, words)} after ${words.block(after)}: ${BASES[basis]}.`,
    notes: [
      `Its frequency is ${showFrequency(frequency)}, and its count of unscheduled predecessors was ${unscheduled}.`,
      ...(released.length > 0 ? [`Now on the work list: ${list(released, words)}.`] : []),
    ],
    evidence:
      candidates.length > 0
        ? [successorTable(after, candidates, words.subjects.at(0)?.id, words)]
        : [],
  }),
  'fall-through-fixed': ({ after }, words) =>
    `${words.subject()} stays after ${words.block(after)}, which falls into it and whose branch cannot be rewritten.`,
  'runs-joined': ({ after, frequency }, words) =>
    `Placed the run of blocks from ${words.subject()} after ${words.block(after)}: that saves ${showFrequency(frequency)} taken branches a call, and breaks no fall-through.`,
  'loop-top': ({ header, candidates }, words) => ({
    summary: `Rotated the loop at ${words.block(header)} so that ${words.subject()} is its top.`,
    notes: [
      'The best top has the most falling in and out, less the fall-through that it cuts and half the jumps that it runs.',
    ],
    evidence: [
      {
        title: 'Tops',
        columns: ['Top', 'Falls in', 'Falls out', 'Cut', 'Jumps'],
        rows: candidates.map(({ top, entry, exit, cut, jumps }, index) => ({
          cells: [words.block(top), ...[entry, exit, cut, jumps].map(showFrequency)],
          chosen: index === 0,
        })),
      },
    ],
  }),
  'header-to-be-copied': ({ latch }, words) =>
    `The loop at ${words.subject()} is not rotated: a copy of its header in ${words.block(latch)} serves better.`,
  'tail-worth-copying': (reason, words) =>
    `Duplicated ${words.subject()} into ${words.subject(1)}: ${reason.free ? 'the copy is no larger than the jump that it replaces' : savings(reason)}.`,
  'last-predecessor': (_, words) =>
    `Duplicated ${words.subject()} into ${words.subject(1)}, its last predecessor, so that it can be removed.`,
  'tail-not-worth-copying': (reason, words) =>
    `${words.subject()} is not duplicated into ${words.subject(1)}: ${savings(reason)}.`,
  'tail-grows-code': (_, words) =>
    `${words.subject()} is not duplicated into ${words.subject(1)}: that would grow a function that is optimised for size.`,
  'tail-not-duplicable': ({ bar, size, limit }, words) =>
    `${words.subject()} is not duplicated: ${BARS[bar]}${bar === 'too-large' ? ` (${size} against ${limit})` : ''}.`,
  'tail-unreachable': (_, words) => ({
    summary: `Removed ${words.subject()}: every predecessor has its own copy.`,
    notes: ['The rest of its chain keeps the count, and stays on the work list if it was there.'],
  }),
  'order-applied': ({ after, blocks }, words) =>
    `Moved ${blocksFrom(blocks, words)} to follow ${words.block(after)}, as the chain has it.`,
  'branches-follow-order': ({ next, reversed }, words) => {
    const onward =
      next === undefined ? 'ends the function' : `now comes ahead of ${words.block(next)}`;
    return `${reversed ? 'Reversed the condition' : 'Removed a needless branch'} of ${words.subject()}, which ${onward}.`;
  },
  'placement-done': () => 'The blocks are in their final order, so the chains are dropped.',
};
