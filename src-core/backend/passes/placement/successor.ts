/** Chooses the chain that goes next. */
import type { Candidate, PlacementBasis } from '../../../explain/passes/placement.ts';
import type { Block } from '../../../model/block.ts';
import { sortInPlace } from '../../../support/lists.ts';
import type { Chain } from './chains.ts';
import type { TailDuplicator } from './duplication.ts';
import type { Layout } from './layout.ts';

export interface Choice {
  readonly chain: Chain;
  readonly basis: PlacementBasis;
  /** The successors of the block before it, the likeliest first. */
  readonly candidates: readonly Candidate[];
}

/**
 * The share of the flow into a block that one edge needs to have it ahead of its other unscheduled
 * predecessors. Guesses must be strong to break the program's order; a profile need only be ahead.
 */
const NEEDED_SHARE = { guessed: 0.8, measured: 0.51 };
/** A block with more predecessors than this waits for them all, which keeps the search linear. */
const MOST_RIVALS = 64;
const MOST_CANDIDATES_KEPT = 8;

export function chooseNext(layout: Layout, duplicator: TailDuplicator): Choice | undefined {
  const { chains, profile, context } = layout;
  const { tail } = chains.growing;
  const ranked = sortInPlace(
    tail.successors.slice(),
    (a, b) => profile.probability(tail, b) - profile.probability(tail, a),
  );
  const candidates: Candidate[] = [];
  let best: Block | undefined;
  for (const block of ranked) {
    if (best && candidates.length >= MOST_CANDIDATES_KEPT) break;
    const candidate = weigh(layout, duplicator, tail, block);
    const isViable =
      candidate.verdict === 'viable' || candidate.verdict === 'viable-by-duplication';
    if (candidates.length < MOST_CANDIDATES_KEPT || isViable) candidates.push(candidate);
    if (isViable) best ??= context.fn.block(candidate.block);
  }
  if (best) return { chain: chains.of(best), basis: 'successor', candidates };
  const header = ranked.find((block) => entersRotatedLoop(layout, block));
  if (header) return { chain: chains.of(header), basis: 'loop-entered', candidates };
  const ready = chains.firstReady();
  const basis = layout.favoursSize ? 'work-list-in-order' : 'work-list';
  if (ready) return { chain: ready, basis, candidates };
  const first = chains.firstUnscheduled();
  return first && { chain: first, basis: 'first-unplaced', candidates };
}

/** The loop's cold blocks keep its count above 0, so the work list would put them off together. */
function entersRotatedLoop({ chains, loops }: Layout, block: Block): boolean {
  const loop = loops.loopOf(block);
  if (loop?.header !== block || !chains.isUnscheduled(block)) return false;
  return block.predecessors.every((from) => loop.contains(from) || !chains.isUnscheduled(from));
}

function weigh(layout: Layout, duplicator: TailDuplicator, tail: Block, block: Block): Candidate {
  const probability = Math.fround(layout.profile.probability(tail, block));
  const { verdict, rival } = judge(layout, duplicator, tail, block);
  return { block: block.id, probability, verdict, rival };
}

function judge(
  layout: Layout,
  duplicator: TailDuplicator,
  tail: Block,
  block: Block,
): Pick<Candidate, 'verdict' | 'rival'> {
  const chain = layout.chains.of(block);
  if (!chain.inFilter) return { verdict: 'outside-filter' };
  if (chain === layout.chains.growing) return { verdict: 'placed' };
  if (chain.head !== block) return { verdict: 'inside-chain' };
  if (chain.count === 0) return { verdict: 'viable' };
  if (block.predecessors.length > MOST_RIVALS) return { verdict: 'waits' };
  const rivals = strongRivals(layout, tail, block);
  if (rivals.length === 0) return { verdict: 'viable' };
  const couldAllCopy = rivals.every(({ successors }) => successors.length === 1);
  const copies = couldAllCopy ? duplicator.profitableCopies(block, tail) : [];
  const rival = rivals.find((one) => !copies.includes(one));
  return rival
    ? { verdict: 'better-predecessor', rival: rival.id }
    : { verdict: 'viable-by-duplication' };
}

/** The unscheduled predecessors that could fall into the block, and have too good a claim to. */
function strongRivals({ chains, profile }: Layout, tail: Block, block: Block): Block[] {
  const share = profile.measured ? NEEDED_SHARE.measured : NEEDED_SHARE.guessed;
  const own = profile.edge(tail, block) * (1 - share);
  const canPrecede = (other: Block): boolean =>
    chains.isUnscheduled(other) &&
    chains.of(other) !== chains.of(block) &&
    chains.of(other).tail === other;
  return block.predecessors
    .filter((other) => canPrecede(other) && profile.edge(other, block) * share >= own)
    .sort((a, b) => a.id - b.id);
}
