/** Turns each `COPY` that is left after allocation into the target's own moves. */
import type { FrameReason } from '../../../explain/passes/frame.ts';
import { GENERIC } from '../../../mir/opcodes.ts';
import { before } from '../../../model/block.ts';
import type { Instr, InstrContent } from '../../../model/instr.ts';
import { RegFlag } from '../../../model/operand.ts';
import type { Target } from '../../target/target.ts';
import { type PassContext, type Pass } from '../pass.ts';

export const expandCopies: Pass = {
  name: 'postrapseudos',
  description: 'Turns copies into moves',
  input: 'machine',
  needs: ['no-vregs'],
  run(context) {
    for (const instr of context.fn.instrs())
      if (instr.opcode === GENERIC.COPY) expand(context, instr);
  },
};

function expand({ target, record }: PassContext, copy: Instr): void {
  const moves = movesFor(copy, target);
  const reason: FrameReason = {
    rule: 'copy-expanded',
    opcodes: moves.map(({ opcode }) => opcode.name),
  };
  record.step({ kind: 'expand', subjects: [copy], reason }, (edit) => {
    // A single move takes the copy's identity, which keeps its history in one piece.
    if (moves.length === 1) return edit.update(copy, moves[0]);
    for (const move of moves) edit.insert(before(copy), move);
    edit.remove(copy);
  });
}

function movesFor({ operands }: Instr, target: Target): InstrContent[] {
  const [to, from] = operands;
  const implicit = operands.slice(2);
  // These move nothing, but the register must still count as defined.
  if (from.has(RegFlag.Undef) || (to.reg === from.reg && implicit.length > 0)) {
    return [{ opcode: GENERIC.KILL, operands: [...operands] }];
  }
  if (to.reg === from.reg) return [];
  const moves = target.instructions.copyPhysical(to.physReg, from.physReg, from.has(RegFlag.Kill));
  if (implicit.length === 0) return moves;
  const last = moves[moves.length - 1];
  return [...moves.slice(0, -1), { ...last, operands: [...last.operands, ...implicit] }];
}
