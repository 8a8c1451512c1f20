/** Changes to the edges of IR that keep its phis in step. */
import { atEnd, type Block } from '../model/block.ts';
import type { Instr } from '../model/instr.ts';
import { blockOperand, type Operand } from '../model/operand.ts';
import type { Editor } from '../timeline/editor.ts';

/**
 * Makes the phis of `block` take what they took from `from` over each of `edges` instead. A
 * predecessor is listed once for every edge that it has to the block.
 */
export function replaceIncomingEdges(
  edit: Editor,
  block: Block,
  from: Block,
  edges: readonly Block[],
): void {
  for (const phi of block.phis()) {
    const operands: Operand[] = [phi.operands[0]];
    let moved: Operand | undefined;
    for (let index = 1; index < phi.operands.length; index += 2) {
      if (phi.operands[index + 1].block === from.id) moved = phi.operands[index];
      else operands.push(phi.operands[index], phi.operands[index + 1]);
    }
    if (!moved) continue;
    for (const edge of edges) operands.push(moved, blockOperand(edge.id));
    edit.update(phi, { operands });
  }
}

/** Moves an instruction and all after it to a new block, and leaves the old one without an end. */
export function splitBlockAt(edit: Editor, first: Instr): Block {
  const head = first.block;
  const tail = edit.addBlock({ origins: [head.id] }, head.next);
  for (let instr: Instr | undefined = first; instr;) {
    const next: Instr | undefined = instr.next;
    edit.move(instr, atEnd(tail));
    instr = next;
  }
  for (const phi of tail.successors.flatMap((successor) => successor.phis())) {
    phi.operands.forEach((operand, index) => {
      if (operand.kind === 'block' && operand.block === head.id)
        edit.setOperand(phi, index, blockOperand(tail.id));
    });
  }
  return tail;
}
