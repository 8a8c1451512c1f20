/**
 * A `COPY` promises that the target can move its source to its destination. A release build of LLVM does not check that
 * the two are equally wide, and expands such a copy to nonsense. The fault is then with the pass that made it.
 */
import type { Machine } from '../../machine/machine.ts';
import type { Instr } from '../../model/instr.ts';
import type { Accusation, Investigation } from '../bisect/investigation.ts';
import { passesOf } from '../bisect/steps.ts';
import { instructionText } from '../exec/tracer.ts';

const EXPANDS_COPIES = 'postrapseudos';

function isUneven({ opcode, operands }: Instr, { registers }: Machine): boolean {
  if (opcode.name !== 'COPY' || !operands.every(({ isPhysical }) => isPhysical)) return false;
  const [to, from] = operands.map(({ physReg }) => registers.bitsOf(physReg));
  return to > 0 && from > 0 && to !== from;
}

/** For an accusation by a verifier, which objects to what the expansion made. */
export function blamingCopy(investigation: Investigation, accusation: Accusation): Accusation {
  const { timeline, machine } = investigation;
  const { firstStep, step, oracle } = accusation;
  const passes = passesOf(timeline, firstStep, step);
  if (!machine || !oracle.endsWith('verifier') || passes.join() !== EXPANDS_COPIES)
    return accusation;
  const ahead = investigation.stateAt(firstStep - 1);
  const copy = ahead.instrs().find((instr) => isUneven(instr, machine));
  if (!copy) return accusation;
  const text = instructionText(ahead, machine, copy);
  const hasClasses = (end: number): boolean => {
    const fn = investigation.stateAt(end);
    const same = fn.instrs().find(({ id }) => id === copy.id);
    return !!same?.operands.every(
      (one) =>
        !one.isVirtual || machine.registers.findClass(fn.register(one.virtReg).className ?? ''),
    );
  };
  const made = timeline.passAt(investigation.passEnds(firstStep - 1).find(hasClasses) ?? step);
  if (!made) return accusation;
  return {
    ...accusation,
    firstStep: made.firstStep,
    step: made.lastStep,
    summary: `It copies between registers of different widths, which ends as \`${text}\`. At step ${step}, ${EXPANDS_COPIES} expands that. ${accusation.summary}`,
    promise: { instr: copy.id, believedBy: EXPANDS_COPIES },
  };
}
