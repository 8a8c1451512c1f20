/** Spells the IR constants that machine code holds. */
import type { Constant } from '../../model/constant.ts';

export function spellConstant(constant: Constant): string {
  return `${constant.type.text} ${constant.kind === 'int' ? constant.value : constant.kind}`;
}
