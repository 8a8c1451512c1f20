/** The words for the decisions of LLVM's register allocator. */
import { candidateTable, showRegisters, showWeight } from '../allocation/greedy/evidence.ts';
import { evictionWords, listRegisters, plural } from '../allocation/shared.ts';
import type { Evidence, Explanation, Narrator, Words } from '../narrator.ts';
import type { AllocatorReason, LlvmStanding, SpillCode, SplitMethod } from './probe-reasons.ts';

type ReasonOf<Rule> = Extract<AllocatorReason, { rule: Rule }>;

function standingNotes({ weight, className, order, hints }: LlvmStanding, words: Words): string[] {
  return [
    `The spill weight of ${words.subject()} is ${showWeight(weight)}: how often it is read and written, over its length.`,
    `The allocation order of ${className} is ${showRegisters(order) || 'empty'}.`,
    ...(hints === '' ? [] : [`It is hinted to ${showRegisters(hints)}, so it tries there first.`]),
  ];
}

function withStanding(
  summary: string,
  standing: LlvmStanding,
  words: Words,
  ...tables: Evidence[]
): Explanation {
  return {
    summary,
    notes: standingNotes(standing, words),
    evidence: [...tables, ...candidateTable(standing, words)],
  };
}

/** The registers that follow the first among the subjects. */
function weightTable(title: string, weights: readonly number[], words: Words): Evidence {
  const rows = weights.map((weight, at) => ({
    cells: [words.subject(at + 1), showWeight(weight)],
  }));
  return { title, columns: ['Interval', 'Weight'], rows };
}

function assigned(
  { register, standing }: ReasonOf<'llvm-assigned'>,
  words: Words,
): Explanation | string {
  const assignment = `${words.subject()} is assigned $${register}`;
  if (!standing) return `${assignment}, which its eviction has just cleared.`;
  const why = standing.hints.split(' ').includes(register)
    ? 'which is free, and is a hint'
    : 'which is free';
  return {
    summary: `${assignment}, ${why}.`,
    notes: standingNotes(standing, words),
    evidence: candidateTable(standing, words, register),
  };
}

function evicted(reason: ReasonOf<'llvm-evicted'>, words: Words): Explanation {
  const { register, victims, homes, weights, forHint, standing } = reason;
  const isHeavier = weights.every((weight) => weight < standing.weight);
  const weight = Number.isFinite(standing.weight)
    ? `weight of ${showWeight(standing.weight)} is the greater`
    : 'weight is infinite, so it cannot be spilled';
  const why = forHint
    ? ', which is its hint'
    : isHeavier
      ? `, since its ${weight}`
      : ', although it is no heavier';
  const summary = `${words.subject()} evicts ${evictionWords(listRegisters(victims, words), register, homes)}${why}.`;
  return withStanding(summary, standing, words, weightTable('Evicted', weights, words));
}

const METHODS: Readonly<Record<SplitMethod, string>> = {
  region: 'around a region of blocks',
  block: 'around its uses in each block',
  local: 'within its block, around some of its uses',
  instruction: 'around single instructions',
  hint: 'around the region where its hinted register is free',
  'callee-saved': 'rather than make the prologue save another register',
};

function split(
  { method, weights, copies, standing }: ReasonOf<'llvm-split'>,
  words: Words,
): Explanation {
  const how = method ? ` ${METHODS[method]}` : '';
  const summary = `${words.subject()} is split${how}, into ${plural(weights.length, 'interval')} joined by ${plural(copies, 'copy', 'copies')}.`;
  return withStanding(summary, standing, words, weightTable('New intervals', weights, words));
}

function spilled(reason: ReasonOf<'llvm-spilled'>, words: Words): Explanation {
  const { slot, stores, reloads, folded, remats, standing } = reason;
  const counts = [
    [stores, 'store'],
    [reloads, 'reload'],
    [folded, 'folded access', 'folded accesses'],
    [remats, 'rematerialisation'],
  ] as const;
  const code = counts
    .filter(([count]) => count > 0)
    .map(([count, one, many]) => plural(count, one, many));
  const fate = slot === undefined ? 'needs no stack slot' : `is spilled to ${words.slot(slot)}`;
  const summary = `${words.subject()} gets no register, and ${fate}${code.length > 0 ? `: ${code.join(', ')}` : ''}.`;
  return withStanding(summary, standing, words);
}

const SPILL_CODE: Readonly<
  Record<SpillCode, (spilled: string, instr: string, slot: string) => string>
> = {
  reload: (reg, instr, slot) => `${instr} reloads ${reg} from ${slot}.`,
  store: (reg, instr, slot) => `${instr} stores ${reg} in ${slot}.`,
  fold: (reg, instr) =>
    `The access to ${reg} is folded into ${instr}, so it needs no register there.`,
  remat: (reg, instr) => `${instr} computes ${reg} again where it is needed.`,
  rewrite: (reg) => `The spiller rewrites an instruction that names ${reg}.`,
  'remove-dead': () => 'The allocator removes instructions that spilling has made dead.',
  'hoist-spill': () =>
    'Stores to one stack slot are merged, or moved to blocks that run less often.',
};

function spillCode({ code, slot, removed }: ReasonOf<'llvm-spill-code'>, words: Words): string {
  // LLVM keeps a dead definition while other pieces of its family may be rematerialised from it.
  if (code === 'remove-dead' && removed === 0)
    return 'Spilling has made an instruction dead, which the allocator leaves in place for now.';
  const home = slot === undefined ? 'its stack slot' : words.slot(slot);
  return SPILL_CODE[code](words.subject(), words.subject(1), home);
}

function recolored(
  { moves, standing }: ReasonOf<'llvm-recolored'>,
  words: Words,
): Explanation | string {
  if (standing) {
    const rows = moves.map(({ reg, from, to }) => ({
      cells: [words.reg(reg), showRegisters(from), showRegisters(to)],
    }));
    const summary = `${words.subject()} can be neither spilled nor given room by eviction, so LLVM tries to move other intervals.`;
    return withStanding(summary, standing, words, {
      title: 'New assignments',
      columns: ['Interval', 'From', 'To'],
      rows,
    });
  }
  return moves
    .map(
      ({ reg, from, to }) =>
        `${words.reg(reg)} moves from $${from} to $${to}, to join the other end of one of its copies.`,
    )
    .join(' ');
}

export const probeAllocatorNarrator: Narrator<AllocatorReason> = {
  'llvm-intervals': ({ registers }) => ({
    summary: `LLVM's allocator begins, with ${plural(registers, 'live interval')}.`,
    notes: [
      "The slot indexes, intervals and weights are LLVM's own. The queue shows the order in which the registers came out.",
    ],
  }),
  'llvm-assigned': assigned,
  'llvm-evicted': evicted,
  'llvm-requeued': ({ standing }, words) =>
    withStanding(
      `${words.subject()} is given no register on this turn, and waits for the second round.`,
      standing,
      words,
    ),
  'llvm-split': split,
  'llvm-spilled': spilled,
  'llvm-spill-code': spillCode,
  'llvm-recolored': recolored,
};
