/** Ties machine code to the IR that it was compiled from, which a .mir file embeds as it was read. */
import { fileNaming } from '../../ir/printer/naming.ts';
import { unquoteName } from '../names.ts';
import type { Func } from '../../model/func.ts';
import type { IrNames } from './spelling.ts';

/** Ids last through selection, so those that `input` has mean the same in its machine code. */
export function irNamesOf(input: Func): IrNames {
  const naming = fileNaming(input, true);
  const plain = (spelled: string): string | number =>
    /^%\d+$/.test(spelled) ? Number(spelled.slice(1)) : unquoteName(spelled.slice(1));
  const allocas = input.instrs().filter(({ opcode }) => opcode.name === 'alloca');
  const allocaNames = new Set(
    allocas.map(({ operands }) => input.register(operands[0].virtReg).name),
  );
  return {
    block: ({ id }) => (id < input.allBlocks.length ? plain(naming.block(id)) : undefined),
    value: (reg) =>
      input.registers.get(reg)?.type?.kind === 'pointer' ? plain(naming.reg(reg)) : undefined,
    hasAlloca: (name) => allocaNames.has(name),
  };
}
