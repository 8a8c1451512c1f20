/** Loop-closed SSA: a value of a loop reaches the code after it only through phis in its exits. */
import type { Loop } from '../../analysis/loops.ts';
import { IR } from '../../ir/opcodes.ts';
import { atStart, type Block } from '../../model/block.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import { blockOperand, def, use, type Operand } from '../../model/operand.ts';
import type { VirtReg } from '../../model/register.ts';
import type { Editor } from '../../timeline/editor.ts';
import { incomingEdges, poisonOf, valuesOnEntry } from './ssa-updater.ts';

interface Use {
  readonly user: Instr;
  readonly index: number;
  /** For a phi, the block that the value comes from. */
  readonly block: Block;
}

export function suffixed(name: string | undefined, suffix: string): string | undefined {
  return name === undefined ? undefined : `${name}.${suffix}`;
}

export function usesOutside(fn: Func, loop: Loop, reg: VirtReg): Use[] {
  const uses: Use[] = [];
  for (const user of [...new Set(fn.uses(reg))].sort((a, b) => a.id - b.id)) {
    user.operands.forEach((operand, index) => {
      if (!operand.isUse || operand.reg !== reg) return;
      const block = user.opcode === IR.phi ? fn.block(user.operands[index + 1].block) : user.block;
      if (!loop.contains(block)) uses.push({ user, index, block });
    });
  }
  return uses;
}

/** The exits must be dedicated. `reaches` tells the exits that the definition dominates. */
export function closeValue(
  edit: Editor,
  loop: Loop,
  reg: VirtReg,
  reaches: (exit: Block) => boolean,
): void {
  const { fn } = edit;
  const type = fn.typeOf(use(reg));
  const name = suffixed(fn.register(reg).name, 'lcssa');
  const closeAt = (block: Block): Operand | undefined => {
    if (!block.predecessors.some((from) => loop.contains(from)) || !reaches(block))
      return undefined;
    const result = edit.createRegister({ type, name, origins: [reg] });
    const inputs = incomingEdges(block).flatMap(({ id }) => [use(reg), blockOperand(id)]);
    edit.insert(atStart(block), { opcode: IR.phi, operands: [def(result), ...inputs] });
    return use(result);
  };
  // Only a use in unreachable code can be traced back into the loop.
  const atEnd = (block: Block): Operand | undefined =>
    loop.contains(block) ? poisonOf(type) : undefined;
  const uses = usesOutside(fn, loop, reg);
  const valueIn = valuesOnEntry(
    edit,
    { type, name, atStart: closeAt, atEnd },
    uses.map(({ block }) => block),
  );
  for (const { user, index, block } of uses) edit.setOperand(user, index, valueIn(block));
}
