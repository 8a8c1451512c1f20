/**
 * Finds the step that broke a function, with the built-in oracles.
 *
 * The verifier and the allocation checker can show that a state is bad, but not that the function
 * is good. Only execution can, and only for the steps through which it followed behaviour. So each
 * consultation gives either an accusation or the gaps that it left, and a function is clean when
 * there is neither: its last state ran, and did what step 0 did, on every input.
 */
import type { BisectResult, Gap } from '../../session/reports/bisect.ts';
import { chiefCause, coverageText, stepsText } from '../../session/reports/words.ts';
import { consultAllocationChecker } from '../oracles/allocation.ts';
import { ExecutionOracle, type Consultation, type ExecutionRequest } from '../oracles/execution.ts';
import { executeImported } from '../oracles/imported.ts';
import { consultLlvmVerifier } from '../oracles/llvm-verifier.ts';
import { consultRealMachine } from '../oracles/real-machine/index.ts';
import { consultVerifier } from '../oracles/verifier.ts';
import type { WholeModuleOracle } from '../oracles/whole-module/index.ts';
import { blamingCopy } from '../promises/copies.ts';
import { blamingPlacement } from '../promises/prologue.ts';
import type { UsersLlvm } from '../real/toolchain.ts';
import { gapAfter, gapsAtEnd } from './gaps.ts';
import type { Accusation, Investigation } from './investigation.ts';
import { broken, conclude } from './verdict.ts';

/** Most faults show on one of the first inputs, and the steps after them then need no checking. */
const FIRST_INPUTS = 12;
const EFFORT_ONCE_ACCUSED = 0.1;
const NO_MODULE = 'the session lacks the module, so nothing can be executed; import with --module';

/** Blames the earliest step that any oracle accuses. On one step, a proof outranks an input. */
export async function bisect(
  investigation: Investigation,
  request: ExecutionRequest = {},
  llvm?: UsersLlvm,
  wholeModule?: WholeModuleOracle,
): Promise<BisectResult> {
  const { module } = investigation.suspect;
  const isOwn = module && !investigation.timeline.fn.facts.hasForeignPasses;
  const execution = isOwn
    ? await judgeOwn(investigation, new ExecutionOracle(investigation, module, request))
    : await judgeImported(investigation, request, llvm, wholeModule);
  const { accusation = passError(investigation), gaps, coverage } = execution;
  const blamed =
    accusation && !isOwn
      ? blamingCopy(investigation, blamingPlacement(investigation, accusation))
      : accusation;
  return blamed
    ? broken(investigation, { ...blamed, coverage }, gaps)
    : acquit(investigation, execution);
}

async function judgeOwn(
  investigation: Investigation,
  oracle: ExecutionOracle,
): Promise<Consultation> {
  const { lastStep } = investigation.timeline;
  const early = await oracle.consult(lastStep, FIRST_INPUTS);
  const proof = await prove(investigation, early.accusation?.step ?? lastStep);
  if (!proof) return early.accusation ? early : oracle.consult(lastStep);
  oracle.scaleEffort(EFFORT_ONCE_ACCUSED);
  const before = await oracle.consult(proof.firstStep - 1);
  if (before.accusation) return before;
  const shown = proof.oracle === 'allocation-checker' ? oracle.illustrate(proof.step) : {};
  return { ...before, accusation: { ...proof, ...shown } };
}

async function judgeImported(
  investigation: Investigation,
  request: ExecutionRequest,
  llvm: UsersLlvm | undefined,
  wholeModule: WholeModuleOracle | undefined,
): Promise<Consultation> {
  const { timeline, suspect } = investigation;
  const ours = await prove(investigation, timeline.lastStep);
  const proof =
    (llvm &&
      (await consultLlvmVerifier(investigation, llvm, stepBefore(ours, timeline.lastStep)))) ??
    ours;
  const last = investigation.settledAtOrBefore(stepBefore(proof, timeline.lastStep));
  if (!suspect.module) return { accusation: proof, gaps: [gapAfter(timeline, 0, last, NO_MODULE)] };
  const effort = (request.effort ?? 1) * (proof ? EFFORT_ONCE_ACCUSED : 1);
  const route = { investigation, module: suspect.module, request };
  const execution = await executeImported(
    investigation,
    suspect.module,
    { ...request, effort },
    last,
    await wholeModule?.clearsProgram(route),
  );
  if (proof && !execution.accusation) return { ...execution, accusation: proof };
  const ofModule = (await wholeModule?.consult(route, execution)) ?? execution;
  if (!llvm) return ofModule;
  const judged = await consultRealMachine(route, llvm, ofModule);
  return { ...judged, accusation: judged.accusation ?? proof };
}

/** Consults the oracles that need no inputs. */
async function prove(investigation: Investigation, limit: number): Promise<Accusation | undefined> {
  const invalid = await consultVerifier(investigation, limit);
  return (await consultAllocationChecker(investigation, stepBefore(invalid, limit))) ?? invalid;
}

function stepBefore(accusation: Accusation | undefined, otherwise: number): number {
  return accusation ? accusation.firstStep - 1 : otherwise;
}

function passError({ timeline, suspect: { failure } }: Investigation): Accusation | undefined {
  if (!failure?.pass || failure.kind === 'refused' || failure.pass === 'input') return undefined;
  const { pass, message: output } = failure;
  const step = timeline.lastStep;
  return {
    oracle: 'pass-error',
    firstStep: step,
    step,
    pass,
    summary: `${pass} failed after this step: ${output}.`,
    output,
  };
}

function acquit(investigation: Investigation, execution: Consultation): BisectResult {
  const { coverage } = execution;
  const { lastStep } = investigation.timeline;
  const gaps = [...execution.gaps, ...gapsAtEnd(investigation)];
  const followed = stepsOutside(gaps, lastStep).map(stepsText).join(', ');
  const inputs = coverage ? `: ${coverageText(coverage)}` : '';
  const judged = followed
    ? `Behaviour was followed through ${followed}${inputs}.`
    : 'Behaviour was not followed through any step.';
  const summary =
    gaps.length === 0
      ? `No oracle objects, and the last state behaves as step 0 does${inputs}.`
      : `No oracle objects, but ${chiefCause(gaps)}. ${judged}`;
  return conclude(investigation, gaps, { summary, coverage });
}

/** The runs of steps that no gap touches. `gaps` are in the order of their first steps. */
function stepsOutside(gaps: readonly Gap[], lastStep: number): Pick<Gap, 'firstStep' | 'step'>[] {
  const runs = [];
  let next = 1;
  for (const { firstStep, step } of [...gaps, { firstStep: lastStep + 1, step: lastStep }]) {
    if (firstStep > next) runs.push({ firstStep: next, step: firstStep - 1 });
    next = Math.max(next, step + 1);
  }
  return runs;
}
