/**
 * Experiments that stop a build halfway, change its MIR and finish it. They tell a pass that is at fault from one
 * that only lays a fault bare, in code that our interpreters cannot run.
 */
import type { Judgement } from '../../session/reports/bisect.ts';
import { VECTOR_SETTINGS } from './narrowing.ts';
import type { Pipeline } from './toolchain.ts';

/** Judges the build that is restarted after a pass. */
export type RestartJudge = (pass: string, rewrite: (mir: string) => string) => Promise<Judgement>;

/** Every release can stop after these, and start again there. */
const SELECTED = 'finalize-isel';
const SCHEDULED = 'machine-scheduler';
const ALLOCATED = 'virtregrewriter';
/** Once instructions are selected, only frame lowering reads these. */
const FRAME_ATTRIBUTES = /"(?=(zero-call-used-regs|probe-stack|sign-return-address)")/g;
const SCALABLE_OBJECT = /size: (\d+)([^{}]*?stack-id: )scalable-[\w-]+/g;

/** The way through MIR may itself hide the fault, and then the rewriting shows nothing. */
async function mends(
  judge: RestartJudge,
  pass: string,
  rewrite: (mir: string) => string,
): Promise<boolean> {
  return (await judge(pass, rewrite)) === 'good' && (await judge(pass, (mir) => mir)) === 'bad';
}

/** Each memory operand keeps its size and its alignment, but says nothing of where it is. */
function withoutPlaces(mir: string): string {
  const claim = / (?:from|into|on) [^,)]+|, !(?:tbaa|alias\.scope|noalias) !\d+|invariant /g;
  return mir.replace(/ :: .*/g, (operands) => operands.replace(claim, ''));
}

/** Nothing is known of the vector settings after inline assembly. */
function withBarriers(mir: string): string {
  return mir.replace(/^( +).*\bPseudoV(?!SET)/gm, '$1INLINEASM &"", 1\n$&');
}

/** Whether the code is right with a frame that has nothing scalable, and no probes or other extras. */
export function needsPlainFrame(
  { passes }: Pipeline,
  vscale: number,
  judge: RestartJudge,
): Promise<boolean> {
  const plain = (mir: string): string =>
    mir
      .replace(FRAME_ATTRIBUTES, '"ignored-')
      .replace(
        SCALABLE_OBJECT,
        (_, size: string, rest: string) => `size: ${Number(size) * vscale}${rest}default`,
      );
  return mends(judge, passes.includes(ALLOCATED) ? ALLOCATED : SELECTED, plain);
}

/** Whether a scheduler is right once it cannot tell accesses apart by what their operands say. */
export function reliesOnMemoryOperands(judge: RestartJudge): Promise<boolean> {
  return mends(judge, SELECTED, withoutPlaces);
}

/** Whether RISC-V's code is right once each vector instruction gets a `vsetvli` of its own. */
export async function sharesSettingsWrongly(
  { passes }: Pipeline,
  judge: RestartJudge,
): Promise<boolean> {
  const at = passes.indexOf(VECTOR_SETTINGS);
  if (at < 0) return false;
  // From LLVM 19 on, it needs the live intervals that the allocator ahead of it leaves.
  const isLate = passes.slice(0, at).includes(SCHEDULED);
  return mends(judge, isLate ? SCHEDULED : passes[at - 1], withBarriers);
}
