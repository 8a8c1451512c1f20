/**
 * Reshapes IR for selection, which sees one block at a time: a branch on `a && b` becomes two.
 *
 * Each condition can then set the flags for its own branch, and neither is kept in a register:
 *
 *     %both = and i1 %a, %b          br %a, second, no
 *     br %both, yes, no        =>    second: br %b, yes, no
 */
import type { PrepareReason } from '../../../explain/passes/prepare.ts';
import { IR } from '../../../ir/opcodes.ts';
import { atEnd, atStart, type Block } from '../../../model/block.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import { Trait } from '../../../model/opcode.ts';
import { blockOperand, type Operand } from '../../../model/operand.ts';
import { I1 } from '../../../model/type.ts';
import type { Editor } from '../../../timeline/editor.ts';
import { isWideComparison, junctionOf, type Junction } from '../../target/patterns.ts';
import type { Pass } from '../pass.ts';

/** A junction that has one user, in its own block. */
interface SoleJunction extends Junction {
  readonly instr: Instr;
}

/** How many levels of what computes the second condition go with it. */
const SINK_DEPTH = 3;
const SINKABLE = [IR.icmp, IR.fcmp, IR.and, IR.or, IR.xor, IR.add, IR.select, IR.trunc];

export const codegenPrepare: Pass = {
  name: 'codegenprepare',
  description: 'Turns a branch on several conditions into a branch on each',
  input: 'ir',
  needs: ['ssa'],
  optional: true,
  statistics: { branches: 'branches split' },
  run(context) {
    const work = context.fn.blocks().reverse();
    for (let block = work.pop(); block; block = work.pop()) {
      const branch = block.last;
      if (branch?.opcode !== IR.br || block.successors.length !== 2) continue;
      const junction = soleJunction(context.fn, branch.operands[0], block);
      if (!junction || !paysToSplit(context.fn, junction)) continue;
      const reason: PrepareReason = {
        rule: 'branch-on-each-condition',
        operation: junction.operation,
      };
      context.record.optionalStep(
        { kind: 'split-branch', subjects: [branch, junction.instr], reason },
        (edit) => {
          work.push(split(edit, branch, junction), branch.block);
          context.count('branches');
        },
      );
    }
  },
};

/** The instruction in the block that computes a value for its one user. */
function soleSource(fn: Func, value: Operand, block: Block): Instr | undefined {
  const instr =
    value.isVirtual && fn.uses(value.virtReg).length === 1
      ? fn.definition(value.virtReg)
      : undefined;
  return instr?.block === block ? instr : undefined;
}

function soleJunction(fn: Func, condition: Operand, block: Block): SoleJunction | undefined {
  const instr = soleSource(fn, condition, block);
  const junction = instr && junctionOf(instr);
  return junction && { ...junction, instr };
}

function paysToSplit(fn: Func, { first, second, instr }: SoleJunction): boolean {
  if (!first.isVirtual || !second.isVirtual) return false;
  return [first, second].some((side) => {
    const source = fn.definition(side.virtReg);
    const compares = source && (source.is(Trait.Compare) || isWideComparison(source));
    return compares === true || soleJunction(fn, side, instr.block) !== undefined;
  });
}

/** Returns the new block, which tests the second condition. */
function split(
  edit: Editor,
  branch: Instr,
  { instr, operation, first, second }: SoleJunction,
): Block {
  const { fn } = edit;
  const head = branch.block;
  const [, ifTrue, ifFalse] = branch.operands;
  const tail = edit.addBlock({ origins: [head.id] }, head.next);
  edit.insert(atEnd(tail), { opcode: IR.br, operands: [second, ifTrue, ifFalse] });
  const onward = blockOperand(tail.id);
  edit.update(branch, {
    operands: operation === 'and' ? [first, onward, ifFalse] : [first, ifTrue, onward],
  });
  for (const user of [...fn.debugUses(instr.operands[0].virtReg)]) edit.remove(user);
  edit.remove(instr);

  // One target is now reached from both blocks, and the other from the new one alone.
  for (const phi of tail.successors.flatMap((successor) => successor.phis())) {
    const at = phi.operands.findIndex(({ kind, block }) => kind === 'block' && block === head.id);
    if (!head.successors.includes(phi.block)) edit.setOperand(phi, at, onward);
    else edit.update(phi, { operands: [...phi.operands, phi.operands[at - 1], onward] });
  }
  sink(edit, second, head, tail, SINK_DEPTH);
  return tail;
}

function sink(edit: Editor, value: Operand, from: Block, to: Block, depth: number): void {
  const instr = soleSource(edit.fn, value, from);
  if (!instr || !SINKABLE.includes(instr.opcode)) return;
  for (const debugUser of [...edit.fn.debugUses(value.virtReg)]) edit.remove(debugUser);
  edit.move(instr, atStart(to));
  const isCondition = edit.fn.typeOf(value) === I1 && !instr.is(Trait.Compare);
  const left = isCondition ? depth : depth - 1;
  if (left > 0) for (const input of instr.inputs) sink(edit, input, from, to, left);
}
