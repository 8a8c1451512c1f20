/** Removes the edges that are never taken and the blocks that are never reached. */
import { reversePostOrder } from '../../../analysis/graph.ts';
import type { UnreachableReason } from '../../../explain/passes/unreachable.ts';
import { replaceIncomingEdges } from '../../../ir/control-flow.ts';
import { unsignedConstant } from '../../../ir/instructions.ts';
import { IR } from '../../../ir/opcodes.ts';
import type { Instr } from '../../../model/instr.ts';
import type { Pass, PassContext } from '../pass.ts';

export const removeUnreachable: Pass = {
  name: 'unreachableblockelim',
  description: 'Removes branches that go one way, and blocks that are never reached',
  input: 'ir',
  needs: ['ssa'],
  run(context) {
    for (const { last } of context.fn.blocks()) {
      if (last?.opcode === IR.br && last.operands.length === 3) decideBranch(context, last);
    }
    removeUnreachableBlocks(context);
  },
};

function decideBranch({ fn, record }: PassContext, branch: Instr): void {
  const [condition, ifTrue, ifFalse] = branch.operands;
  const known = ifTrue.block === ifFalse.block ? 1n : unsignedConstant(condition);
  if (known === undefined) return;
  const reason: UnreachableReason = { rule: 'branch-decided' };
  record.step({ kind: 'simplify', subjects: [branch], reason }, (edit) => {
    const [taken, dropped] = known ? [ifTrue, ifFalse] : [ifFalse, ifTrue];
    const { block } = branch;
    replaceIncomingEdges(
      edit,
      fn.block(dropped.block),
      block,
      taken.block === dropped.block ? [block] : [],
    );
    const metadata = branch.detail.metadata?.filter(({ kind }) => kind !== 'prof');
    edit.update(branch, { operands: [taken], detail: { ...branch.detail, metadata } });
  });
}

function removeUnreachableBlocks({ fn, record }: PassContext): void {
  const reachable = new Set(reversePostOrder(fn));
  const dead = fn.blocks().filter((block) => !reachable.has(block));
  if (dead.length === 0) return;
  // In one step, because they may use each other's values.
  const reason: UnreachableReason = { rule: 'block-unreachable' };
  record.step({ kind: 'remove-block', subjects: dead, reason }, (edit) => {
    for (const block of dead) {
      for (const successor of block.successors) {
        if (reachable.has(successor)) replaceIncomingEdges(edit, successor, block, []);
      }
      edit.removeBlock(block);
    }
  });
}
