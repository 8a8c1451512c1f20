/** Takes away the blocks that only pass control on, and joins those that always follow each other. */
import type { FoldingReason } from '../../../explain/passes/branch-folder.ts';
import { atEnd, type Block } from '../../../model/block.ts';
import { Trait } from '../../../model/opcode.ts';
import { routeOf } from '../branches.ts';
import type { PassContext } from '../pass.ts';
import {
  isPinned,
  predecessorsOf,
  redirect,
  removeBranches,
  tableOf,
  writeBranches,
} from './exits.ts';

export function simplifyBlocks(context: PassContext): void {
  for (const block of context.fn.blocks()) {
    if (!isPinned(block) && !bypass(context, block)) joinPredecessor(context, block);
  }
}

function doesNothing(block: Block): boolean {
  let instr = block.first;
  while (instr?.is(Trait.Debug)) instr = instr.next;
  return !instr || instr.is(Trait.Terminator);
}

function bypass(context: PassContext, block: Block): boolean {
  const own = doesNothing(block) ? routeOf(context, block) : undefined;
  if (!own || own.condition || own.taken === block) return false;
  const sources = predecessorsOf(block)
    .map((source) => ({ source, route: routeOf(context, source) }))
    .filter(({ source, route }) => route !== undefined || tableOf(source) !== undefined);
  const removed = sources.length === block.predecessors.length;
  if (sources.length === 0 && !removed) return false;
  const reason: FoldingReason = { rule: 'block-only-passes-on', removed };
  return context.record.optionalStep(
    { kind: 'remove-block', subjects: [block, own.taken], reason },
    (edit) => {
      const changed = sources.map(({ source, route }) => ({
        source,
        route: redirect(edit, source, route, block, own.taken),
      }));
      if (removed) edit.removeBlock(block);
      for (const { source, route } of changed)
        if (route) writeBranches(context, edit, source, route);
      context.count('blocks');
    },
  );
}

function joinPredecessor(context: PassContext, block: Block): void {
  const [source] = block.predecessors;
  if (block.predecessors.length !== 1 || source === block || source.successors.length !== 1) return;
  const route = routeOf(context, block);
  const stops = block.successors.length === 0 || tableOf(block) !== undefined;
  if (!routeOf(context, source) || !(route ?? stops)) return;
  const reason: FoldingReason = { rule: 'block-has-one-way-in' };
  context.record.optionalStep(
    { kind: 'remove-block', subjects: [block, source], reason },
    (edit) => {
      removeBranches(edit, source);
      for (const instr of block.instrs()) edit.move(instr, atEnd(source));
      edit.setSuccessors(source, block.successors, block.probabilities);
      edit.removeBlock(block);
      if (route) writeBranches(context, edit, source, route);
      context.count('blocks');
    },
  );
}
