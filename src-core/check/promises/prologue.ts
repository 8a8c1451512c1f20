/**
 * Tells whose fault it is when a prologue overwrites something live. Frame lowering chooses its scratch
 * registers, so it could have taken others. It has no choice about the flags, so there shrink wrapping
 * should not have moved the prologue out of the entry block.
 */
import type { Machine } from '../../machine/machine.ts';
import { BLOCK_LIVE_INS } from '../../mir/tables.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import { physReg, type PhysReg } from '../../model/register.ts';
import type { Accusation, Investigation } from '../bisect/investigation.ts';
import { passesOf } from '../bisect/steps.ts';

/** The live registers that a prologue outside the entry block writes before it has saved them. */
function overwrittenBy(fn: Func, { registers }: Machine): PhysReg[] {
  const prologue = fn.instrs().filter((instr) => instr.hasFlag('frame-setup'));
  const block = prologue.at(0)?.block;
  if (!block || block === fn.entry) return [];
  const firstMention = (reg: PhysReg): Instr['operands'] =>
    prologue
      .map(({ operands }) =>
        operands.filter((one) => one.isPhysical && registers.overlaps(one.physReg, reg)),
      )
      .find((mentions) => mentions.length > 0) ?? [];
  const liveIns = (fn.table(BLOCK_LIVE_INS).get(block.id) ?? []).map(physReg);
  return liveIns.filter(
    (reg) => firstMention(reg).length > 0 && firstMention(reg).every(({ isDef }) => isDef),
  );
}

/** Undefined unless the accused steps lay down a prologue that overwrites something. */
export function prologueFault(
  investigation: Investigation,
  { firstStep, step }: Pick<Accusation, 'firstStep' | 'step'>,
): 'place' | 'scratch-register' | undefined {
  const { timeline, machine } = investigation;
  if (!machine || passesOf(timeline, firstStep, step).join() !== 'prologepilog') return undefined;
  const end = investigation.passEnds(timeline.lastStep).find((one) => one >= step) ?? step;
  const overwritten = overwrittenBy(investigation.stateAt(end), machine);
  if (overwritten.length === 0) return undefined;
  return overwritten.some((reg) => reg === machine.flagsRegister) ? 'place' : 'scratch-register';
}

export function blamingPlacement(investigation: Investigation, accusation: Accusation): Accusation {
  if (accusation.pass === 'shrink-wrap' || prologueFault(investigation, accusation) !== 'place')
    return accusation;
  const summary = `${accusation.summary} The prologue overwrites the flags, and shrink-wrap has put it where they are live.`;
  return { ...accusation, pass: 'shrink-wrap', summary };
}
