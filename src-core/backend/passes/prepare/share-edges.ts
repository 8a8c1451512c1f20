/**
 * Joins the edges that give a block's phis the same constants, so that those are built once.
 *
 *     exit: phi [0, a], [0, b], [%x, c]    =>    shared: br exit          (a and b branch here)
 *                                                exit: phi [0, shared], [%x, c]
 */
import { dominatorTree } from '../../../analysis/dominators.ts';
import type { PrepareReason } from '../../../explain/passes/prepare.ts';
import { valueKey } from '../../../ir/instructions.ts';
import { IR } from '../../../ir/opcodes.ts';
import { atEnd, type Block } from '../../../model/block.ts';
import type { Func } from '../../../model/func.ts';
import { blockOperand, type Operand } from '../../../model/operand.ts';
import type { Editor } from '../../../timeline/editor.ts';
import { redirect } from '../loop-simplify/split.ts';
import type { Pass } from '../pass.ts';
import { loopInfo } from '../../../analysis/loops.ts';

function needsCode({ constant }: Operand): boolean {
  return constant !== undefined && constant.kind !== 'undef' && constant.kind !== 'poison';
}

/** By predecessor, what it gives each phi. */
function inputsByEdge(fn: Func, block: Block): Map<Block, Operand[]> {
  const inputs = new Map<Block, Operand[]>();
  block.phis().forEach(({ operands }, phi) => {
    for (let index = 1; index < operands.length; index += 2) {
      const from = fn.block(operands[index + 1].block);
      const values = inputs.get(from) ?? [];
      values[phi] = operands[index];
      inputs.set(from, values);
    }
  });
  return inputs;
}

/** The groups of predecessors for which one more jump saves at least `least` constants, or some time. */
function groupsOf(fn: Func, block: Block, least: number, forSpeed: boolean): Block[][] {
  // Ahead of the branch out of a loop, a constant would be built in every iteration.
  const leavesLoop = (from: Block): boolean =>
    forSpeed && loopInfo(fn).loopOf(from)?.contains(block) === false;
  const groups = new Map<string, { members: Block[]; constants: number }>();
  for (const [from, values] of inputsByEdge(fn, block)) {
    const constants = values.filter(needsCode).length;
    const retargetable = from.last?.opcode === IR.br || from.last?.opcode === IR.switch;
    if (constants === 0 || !retargetable || dominatorTree(fn).dominates(block, from)) continue;
    const key = values.map(valueKey).join();
    const group = groups.get(key) ?? { members: [], constants };
    group.members.push(from);
    groups.set(key, group);
  }
  const worthwhile = [...groups.values()].filter(
    ({ members, constants }) =>
      (members.length - 1) * constants >= least || members.some(leavesLoop),
  );
  return worthwhile.map(({ members }) => members);
}

function join(edit: Editor, block: Block, group: readonly Block[]): void {
  const shared = edit.addBlock({ origins: [block.id] }, block);
  const members = new Set<number>(group.map(({ id }) => id));
  edit.insert(atEnd(shared), { opcode: IR.br, operands: [blockOperand(block.id)] });
  for (const phi of block.phis()) {
    const [result, ...pairs] = phi.operands;
    const isMoved = (_: Operand, index: number): boolean => members.has(pairs[index | 1].value);
    const kept = pairs.filter((operand, index) => !isMoved(operand, index));
    edit.update(phi, {
      operands: [result, ...kept, pairs[pairs.findIndex(isMoved)], blockOperand(shared.id)],
    });
  }
  for (const from of group) {
    const { probabilities } = from;
    redirect(edit, from, block, shared);
    if (probabilities) edit.setSuccessors(from, from.successors, probabilities);
  }
}

export const shareEdges: Pass = {
  name: 'share-phi-edges',
  description: 'Joins the edges that give phis the same constants',
  input: 'ir',
  needs: ['ssa'],
  optional: true,
  options: {
    'least-saving': { description: 'How many constants a shared block must save', default: 2 },
  },
  run(context) {
    const { fn, record } = context;
    const plans = fn.blocks().map((block) => ({
      block,
      groups: groupsOf(
        fn,
        block,
        Math.max(1, context.number('least-saving')),
        context.level === 'O2',
      ),
    }));
    for (const { block, groups } of plans) {
      for (const group of groups) {
        const reason: PrepareReason = { rule: 'edges-share-constants', edges: group.length };
        record.optionalStep({ kind: 'share-edges', subjects: [block], reason }, (edit) =>
          join(edit, block, group),
        );
      }
    }
  },
};
