/** On 32-bit x86, code may differ from its IR and still be what LLVM means, since reals go through the x87 unit. */
import type { Func } from '../../model/func.ts';
import type { Operand } from '../../model/operand.ts';
import { findFormat } from '../exec/floats.ts';
import type { Program } from '../exec/program.ts';
import type { Behaviour } from '../exec/world/behaviour.ts';
import type { ReplayMemory } from '../exec/world/replay-memory.ts';
import { showsNaN } from './taming.ts';

const X86_32 = /^i\d86/;
const ARITHMETIC = /^(ADD|SUBR?|MUL|DIVR?|SQRT|ILD)_F/;

/** Even if it only passes one on. */
function usesReals(fn: Func): boolean {
  const isReal = (operand: Operand): boolean =>
    (operand.isVirtual || !!operand.constant) &&
    /float|double|fp\d|half/.test(fn.typeOf(operand).text);
  return fn.instrs().some(({ operands }) => operands.some(isReal));
}

/** x87 rounds when it likes. Where only IR is left, nothing says whether it will compute. */
export function mayRoundOtherwise(triple: string, last: Func): boolean {
  if (!X86_32.test(triple)) return false;
  return last.has('machine')
    ? last.instrs().some(({ opcode }) => ARITHMETIC.test(opcode.name))
    : usesReals(last);
}

/** Merely passing through x87 quiets a NaN. */
export function mayQuietNaN(
  { module }: Program,
  fn: Func,
  behaviour: Behaviour,
  memory: ReplayMemory,
): boolean {
  if (!X86_32.test(module.triple ?? '') || !usesReals(fn)) return false;
  const isGiven = behaviour.choices.some(({ type, value }) => findFormat(type)?.isNaN(value));
  return isGiven || showsNaN(behaviour, memory);
}
