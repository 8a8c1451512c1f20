/** The meaning of the machine opcodes that every target has. */
import { addressOf } from '../values.ts';
import { RegFlag } from '../../../model/operand.ts';
import { lowBitMask } from '../../../support/bits.ts';
import { cannotExecute } from '../stop.ts';
import type { SimulatedCpu } from './cpu.ts';
import { branchingAssembly, inlineAssembly } from './inline-assembly.ts';

type Meaning = (cpu: SimulatedCpu) => void;

/** Puts an operand in the part of `whole` that the `%subreg.` operand after it names. */
function deposit(cpu: SimulatedCpu, whole: bigint, source: number): bigint {
  const name = `${cpu.instr.operands[source + 1].data}`.replace('%subreg.', '');
  const part = cpu.target.registers.subRegisterIndex(name);
  if (!part) return cannotExecute('a use of a sub-register index that is not known');
  const mask = lowBitMask(part.bits) << BigInt(part.bitOffset);
  return (whole & ~mask) | ((cpu.getWide(source) << BigInt(part.bitOffset)) & mask);
}

function copy(cpu: SimulatedCpu): void {
  // An undef copy emits nothing, so it must not disturb an assigned register either.
  if (!cpu.instr.operands[1].has(RegFlag.Undef)) cpu.setWide(0, cpu.getWide(1));
}

function kill(cpu: SimulatedCpu): void {
  const [to, from] = cpu.instr.operands;
  if (to?.isDef && from?.isUse && (to.isVirtual || from.isVirtual)) copy(cpu);
}

function sequence(cpu: SimulatedCpu): void {
  let whole = 0n;
  for (let index = 1; index + 1 < cpu.instr.operands.length; index += 2) {
    whole = deposit(cpu, whole, index);
  }
  cpu.setWide(0, whole);
}

function loadStackGuard(cpu: SimulatedCpu): void {
  const { stackGuard, codec } = cpu.world.program;
  cpu.setWide(0, cpu.loadWide(addressOf(stackGuard ?? 0n), codec.pointerBytes));
}

/** By the opcode's name. */
export const GENERIC_MEANINGS: ReadonlyMap<string, Meaning> = new Map<string, Meaning>([
  ['COPY', copy],
  ['KILL', kill],
  ['SUBREG_TO_REG', (cpu): void => cpu.setWide(0, deposit(cpu, 0n, 2))],
  ['INSERT_SUBREG', (cpu): void => cpu.setWide(0, deposit(cpu, cpu.getWide(1), 2))],
  ['REG_SEQUENCE', sequence],
  ['INLINEASM', inlineAssembly],
  ['INLINEASM_BR', branchingAssembly],
  ['LOAD_STACK_GUARD', loadStackGuard],
]);
