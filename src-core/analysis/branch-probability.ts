/**
 * How likely each edge is: from the probabilities of machine blocks, from `!prof`, or else from
 * static heuristics with LLVM's weights.
 */
import { findAttribute, functionAttribute } from '../ir/attributes.ts';
import { attachment, calleeName, signedConstant } from '../ir/instructions.ts';
import type { Module } from '../ir/module.ts';
import { IR } from '../ir/opcodes.ts';
import { CERTAIN, type Block } from '../model/block.ts';
import type { Func } from '../model/func.ts';
import type { Instr } from '../model/instr.ts';
import { Trait } from '../model/opcode.ts';
import type { Operand } from '../model/operand.ts';
import { cachedByGraph, reversePostOrder } from './graph.ts';
import { loopInfo } from './loops.ts';

/** How often a block is guessed to run, against the blocks beside it. */
const Weight = { Unreachable: 1, Cold: 0xffff, Ordinary: 0xfffff } as const;
/** A loop is guessed to go round this many times for each time that it leaves. */
const TRIP_COUNT = 31;
const LIKELY = 20 / 32;
const ALMOST_SURE = 1 - 2 ** -20;

/** One fraction for each successor; they sum to 1. `!prof` and `cold` need the module. */
export function edgeProbabilities(fn: Func, block: Block, module?: Module): number[] {
  const { successors, probabilities, last } = block;
  if (successors.length < 2) return successors.map(() => 1);
  if (probabilities?.length === successors.length) return normalise(probabilities);
  const branch = last?.opcode.dialect === 'ir' ? last : undefined;
  const weights =
    (branch && module && (profileWeights(branch, module) ?? dumpedWeights(branch, module))) ??
    estimatedWeights(fn, block, module) ??
    (branch && comparisonWeights(fn, branch));
  return normalise(weights ?? (branch ? sumByTarget(branch, () => 1) : successors.map(() => 1)));
}

/** Fractions as the numerators that a block holds, summing to exactly `CERTAIN`. */
export function toNumerators(fractions: readonly number[]): number[] {
  const numerators = fractions.map((fraction) => Math.round(fraction * CERTAIN));
  const largest = numerators.reduce((best, one, at) => (one > numerators[best] ? at : best), 0);
  if (numerators.length > 0) numerators[largest] += CERTAIN - sum(numerators);
  return numerators;
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function normalise(weights: readonly number[]): number[] {
  const total = sum(weights);
  return weights.map((weight) => (total > 0 ? weight / total : 1 / weights.length));
}

/** Adds up, for each successor, the weights of the terminator's targets that name it. */
function sumByTarget(branch: Instr, weightOf: (target: number) => number): number[] {
  const totals = new Map(branch.block.successors.map(({ id }) => [id, 0]));
  branch.operands
    .filter(({ kind }) => kind === 'block')
    .forEach(({ block }, at) => totals.set(block, (totals.get(block) ?? 0) + weightOf(at)));
  return [...totals.values()];
}

/** By successor. */
export function profileWeights(branch: Instr, module: Module): number[] | undefined {
  const node = attachment(branch, 'prof');
  const [name, ...items] = (node && module.metadata(node)?.elements) || [];
  if (name !== '!"branch_weights"') return undefined;
  const weights = items
    .filter((item) => item.startsWith('i'))
    .map((item) => Number(item.split(/\s+/)[1]) >>> 0);
  const targets = branch.operands.filter(({ kind }) => kind === 'block').length;
  return weights.length === targets ? sumByTarget(branch, (at) => weights[at]) : undefined;
}

/**
 * A dump numbers its `!prof` nodes in its own way, so they cannot be looked up. Instead the module may
 * have a node of this kind, numbered by the branch's id, with a block's id and a weight for each edge.
 */
export const EDGE_WEIGHTS = '!"spillway.edge_weights"';

function dumpedWeights({ id, block, detail }: Instr, module: Module): number[] | undefined {
  if (!detail.clauses?.some((clause) => clause.startsWith('!prof '))) return undefined;
  const [name, ...items] = module.metadata(`!${id}`)?.elements ?? [];
  if (name !== EDGE_WEIGHTS) return undefined;
  const numbers = items.map((item) => Number(item.split(' ')[1]));
  const known = new Map(
    numbers.flatMap((number, at) => (at % 2 ? [] : [[number, numbers[at + 1]]])),
  );
  const weights = block.successors.map((successor) => known.get(successor.id));
  if (known.size !== weights.length || weights.filter((one) => one === undefined).length > 1)
    return undefined;
  // An edge that has been split since leads to a new block, and has the weight that is left.
  const left = sum([...known.values()]) - sum(weights.map((weight) => weight ?? 0));
  return weights.map((weight) => weight ?? left);
}

/** Edges that leave a loop, or lead only to cold code, are the unlikely ones. */
function estimatedWeights(
  fn: Func,
  block: Block,
  module: Module | undefined,
): number[] | undefined {
  const weights = blockWeights(fn, module);
  const loop = loopInfo(fn).loopOf(block);
  const weightOf = (target: Block): number =>
    loop && !loop.contains(target) ? weights[target.id] / TRIP_COUNT : weights[target.id];
  const { successors, last } = block;
  const estimates = successors.map(weightOf);
  if (estimates.every((estimate) => estimate === estimates[0])) return undefined;
  if (last?.opcode !== IR.switch) return estimates;
  return sumByTarget(last, () => 1).map((edges, at) => edges * estimates[at]);
}

/** Cold calls count only where the module is given, so there are weights with it and without. */
const knownWeights = cachedByGraph(() => new Map<Module | undefined, Int32Array>());

function blockWeights(fn: Func, module: Module | undefined): Int32Array {
  const known = knownWeights(fn).get(module);
  if (known) return known;
  const weights = new Int32Array(fn.allBlocks.length).fill(Weight.Ordinary);
  for (const block of reversePostOrder(fn).toReversed()) {
    const onward = block.successors.reduce((most, { id }) => Math.max(most, weights[id]), 0);
    weights[block.id] = Math.min(ownWeight(block, module), onward || Weight.Ordinary);
  }
  knownWeights(fn).set(module, weights);
  return weights;
}

function ownWeight({ successors, first, last }: Block, module: Module | undefined): number {
  const returns = last?.is(Trait.Return | Trait.Opaque) || last?.opcode === IR.resume;
  if (successors.length === 0 && !returns) return Weight.Unreachable;
  for (let instr = first; instr; instr = instr.next) {
    if (instr.opcode === IR.landingpad) return Weight.Unreachable;
    if (module && instr.opcode === IR.call && isCold(instr, module)) return Weight.Cold;
  }
  return Weight.Ordinary;
}

function isCold(call: Instr, module: Module): boolean {
  const callee = calleeName(call);
  return !!(
    findAttribute(module, call.detail.signature?.functionAttributes, 'cold') ??
    (callee && functionAttribute(module, callee, 'cold'))
  );
}

function comparisonWeights(fn: Func, branch: Instr): number[] | undefined {
  const [condition] = branch.operands;
  const comparison = branch.opcode === IR.br ? producer(fn, condition) : undefined;
  const chance = comparison?.is(Trait.Compare) ? chanceOfTrue(fn, comparison) : undefined;
  return chance === undefined ? undefined : [chance, 1 - chance];
}

function producer(fn: Func, operand: Operand): Instr | undefined {
  const instr = operand.isVirtual ? fn.definition(operand.virtReg) : undefined;
  return instr?.opcode.dialect === 'ir' ? instr : undefined;
}

/** Things are seldom equal, and seldom negative or NaN. Keyed by predicate and constant. */
const CHANCES: Readonly<Record<string, number | undefined>> = {
  'eq pointer': 1 - LIKELY,
  'ne pointer': LIKELY,
  'eq 0': 1 - LIKELY,
  'ne 0': LIKELY,
  'slt 0': 1 - LIKELY,
  'sgt 0': LIKELY,
  'slt 1': 1 - LIKELY,
  'eq -1': 1 - LIKELY,
  'ne -1': LIKELY,
  'sgt -1': LIKELY,
  'oeq float': 1 - LIKELY,
  'ueq float': 1 - LIKELY,
  'one float': LIKELY,
  'une float': LIKELY,
  'ord float': ALMOST_SURE,
  'uno float': 1 - ALMOST_SURE,
};

function chanceOfTrue(fn: Func, { operands, detail }: Instr): number | undefined {
  const [, left, right] = operands;
  const { kind } = fn.typeOf(left);
  if (kind !== 'int') return CHANCES[`${detail.predicate} ${kind}`];
  return testsOneBit(producer(fn, left))
    ? undefined
    : CHANCES[`${detail.predicate} ${signedConstant(right)}`];
}

function testsOneBit(instr: Instr | undefined): boolean {
  const mask = instr?.opcode === IR.and ? instr.operands[2].constant : undefined;
  return mask?.kind === 'int' && (mask.value & (mask.value - 1n)) === 0n;
}
