/**
 * Splits a register across blocks, so that it keeps a physical register through the region where
 * that pays, such as a hot loop, and leaves it around the rest, such as a cold call.
 *
 *     %1 = …                   %2 = …
 *     cold: CALL f      =>     cold: CALL f          %2 may be spilled here
 *     loop: USE %1             %3 = COPY %2
 *                              loop: USE %3          %3 crosses no call, and keeps a register
 */
import {
  RegisterAccess,
  accessTo,
  type LiveSpan,
} from '../../../../../analysis/intervals/liveness.ts';
import type { Stage } from '../../../../../analysis/intervals/tables.ts';
import type {
  RegionCandidate,
  RegionRule,
} from '../../../../../explain/allocation/greedy/reasons.ts';
import { physRegName, type PhysReg } from '../../../../../model/register.ts';
import type { Turn } from '../turn.ts';
import { BundleGraph, NO_NODE } from './bundles.ts';
import type { BlockInterference } from './interference.ts';
import { Placement, type Region } from './placement.ts';
import { REMAINDER, SplitPlan } from './plan.ts';
import { SpanRouter, type Holder } from './router.ts';

interface Choice {
  readonly region: Region;
  readonly interference: BlockInterference | undefined;
}

/** How often a reload or a store would run if the register were split by block and spilled. */
export function spillCost({ allocation, reg }: Turn, spans: readonly LiveSpan[]): number {
  let cost = 0;
  for (const { block, refs, liveIn, liveOut } of spans) {
    if (refs.length === 0) continue;
    const both =
      liveIn && liveOut && refs.some((instr) => accessTo(reg, instr) & RegisterAccess.Write);
    cost += (both ? 2 : 1) * allocation.frequencyOf(block);
  }
  return cost;
}

export class RegionSplitter {
  private readonly graph: BundleGraph;
  private readonly placement: Placement;
  private readonly candidates: RegionCandidate[] = [];

  constructor(
    private readonly turn: Turn,
    private readonly spans: readonly LiveSpan[],
  ) {
    this.graph = new BundleGraph(turn.allocation.fn, spans);
    this.placement = new Placement(turn.allocation, this.graph);
  }

  /** Splits off the cheapest region that beats splitting by block, and the compact one besides. */
  split(): boolean {
    const { turn, spans, graph, candidates } = this;
    const hasThroughBlocks = graph.useSpans.length < spans.length;
    const compact = hasThroughBlocks ? this.placement.solve(undefined, Infinity) : undefined;
    const limit = spillCost(turn, spans);
    const best = this.cheapest(turn.order, limit);
    const choices = best ? [best] : [];
    if (compact) choices.push({ region: compact, interference: undefined });
    if (choices.length > 0) return this.carve(choices, 'region-split', limit);
    const reason = { rule: 'no-region-split', limit, candidates };
    turn.allocation.context.record.refuse({ kind: 'split', subjects: [turn.reg], reason });
    return false;
  }

  /** Splits around a region of one of these registers, if its copies cost less than `limit`. */
  splitWithin(registers: readonly PhysReg[], limit: number, rule: RegionRule): boolean {
    const best = this.cheapest(registers, limit);
    return best !== undefined && this.carve([best], rule, limit);
  }

  private cheapest(registers: readonly PhysReg[], limit: number): Choice | undefined {
    let best: Choice | undefined;
    for (const register of registers) {
      const interference = this.turn.allocation.interferenceOf(register);
      const bound = best?.region.cost ?? limit;
      const region = this.placement.solve(interference, bound);
      if (!region) continue;
      const cost = Math.fround(region.cost);
      this.candidates.push({ register: physRegName(register), cost, bundles: region.bundles });
      if (region.cost < bound) best = { region, interference };
    }
    return best;
  }

  private carve(choices: readonly Choice[], rule: RegionRule, limit: number): boolean {
    const { turn, spans, graph, candidates } = this;
    const plan = new SplitPlan(turn, 'spill');
    // A piece may be split by region again only while that makes it smaller.
    const stage = (own: readonly LiveSpan[]): Stage =>
      blockCount(own) < blockCount(spans) ? 'assign' : 'split2';
    const holders = choices.map(({ region, interference }) => ({
      piece: plan.addPiece(stage),
      region,
      interference,
    }));
    const holderOf = (node: number): Holder | undefined =>
      node === NO_NODE ? undefined : holders.find(({ region }) => region.values[node] > 0);
    spans.forEach((span, at) => {
      const entry = holderOf(graph.entries[at]);
      const exit = holderOf(graph.exits[at]);
      if (!entry && !exit && span.refs.length === 0) return;
      const handovers = new SpanRouter(turn, plan, span).route(entry, exit);
      plan.lay(span, entry?.piece ?? REMAINDER, handovers);
    });
    const chosen = choices[0].interference;
    return plan.apply({
      rule,
      register: chosen && physRegName(chosen.register),
      limit: Math.fround(limit),
      bundles: graph.nodeCount,
      standing: turn.standing(),
      candidates,
    });
  }
}

function blockCount(spans: readonly LiveSpan[]): number {
  let count = 0;
  spans.forEach(({ block }, at) => (count += Number(at === 0 || spans[at - 1].block !== block)));
  return count;
}
