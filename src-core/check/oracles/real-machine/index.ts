/**
 * The real machine as an oracle. It has the last word on what our interpreters find, and it judges
 * the passes that they cannot follow.
 */
import { InputError } from '../../../support/errors.ts';
import { Stop } from '../../exec/stop.ts';
import type { UsersLlvm } from '../../real/toolchain.ts';
import { mayRoundOtherwise } from '../../real/x87.ts';
import type { Consultation } from '../execution.ts';
import { landmarks, type Route } from '../imported.ts';
import { judgeCodeGeneration } from './code-generation.ts';
import { confirm } from './confirmation.ts';
import type { Hearing } from './hearing.ts';
import { judgeOptimiser } from './optimiser.ts';

/** QEMU has no longer ones on RISC-V. */
const LONGEST_VECTOR = 1024;

/** Code for scalable vectors must be right at any length, and the shortest hides some faults. */
async function judgeAtEachLength(hearing: Hearing, execution: Consultation): Promise<Consultation> {
  const { shortest, longest } = hearing.toolchain.vectorLengths;
  const vectorBits = Math.min(4 * shortest, longest, LONGEST_VECTOR);
  const short = await judgeCodeGeneration(hearing, execution);
  if (short.accusation || vectorBits <= shortest) return short;
  const long = await judgeCodeGeneration({ ...hearing, vectorBits }, execution);
  return long.accusation || long.gaps.length > short.gaps.length ? long : short;
}

/** `execution` is what the interpreters made of the whole timeline. */
export async function consultRealMachine(
  route: Route,
  llvm: UsersLlvm,
  execution: Consultation,
): Promise<Consultation> {
  const { investigation } = route;
  const { suspect, timeline, warnings } = investigation;
  const isCleared = !execution.accusation && execution.gaps.length === 0;
  const wantsSecondOpinion =
    route.request.secondOpinion && investigation.stateAt(timeline.lastStep).has('machine');
  const isOpen = execution.accusation
    ? !!execution.witness
    : execution.gaps.some((gap) => !gap.isSuspect) || (isCleared && wantsSecondOpinion);
  if (suspect.failure || !isOpen || investigation.stateAt(0).has('machine')) return execution;
  if (mayRoundOtherwise(route.module.triple ?? '', investigation.stateAt(timeline.lastStep)))
    return execution;
  const places = landmarks(investigation, timeline.lastStep);
  let answer = execution;
  try {
    await llvm.withToolchain(async (toolchain) => {
      const hearing: Hearing = {
        ...route,
        toolchain,
        optimiser: llvm.optimiser,
        vectorBits: toolchain.vectorLengths.shortest,
        ...places,
      };
      for (const stage of [confirm, judgeOptimiser, judgeAtEachLength])
        if (stage === confirm || !answer.accusation)
          answer = await stage(hearing, answer).catch(noted);
    });
  } catch (error) {
    noted(error);
  }
  return answer;

  function noted(error: unknown): Consultation {
    if (!(error instanceof Stop || error instanceof InputError)) throw error;
    const cause = error instanceof Stop ? error.cause : error.message;
    if (!isCleared) warnings.add(`The real machine did not judge it: ${cause}.`);
    return answer;
  }
}
