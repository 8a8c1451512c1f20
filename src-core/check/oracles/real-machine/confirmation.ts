/** Tries an interpreter's failing input on the real machine. */
import { gapAfter } from '../../bisect/gaps.ts';
import type { Accusation } from '../../bisect/investigation.ts';
import { passesOf } from '../../bisect/steps.ts';
import { cannotExecute } from '../../exec/stop.ts';
import { provesSomething } from '../../exec/world/behaviour.ts';
import { prologueFault } from '../../promises/prologue.ts';
import { Builds } from '../../real/builds.ts';
import { findOptionalCulprit, limitFlag, PLANNERS, runAt } from '../../real/narrowing.ts';
import { judgeBuild } from '../../real/search.ts';
import { replayBuild } from '../../real/trials.ts';
import { harnessAt, type Consultation, type Witness } from '../execution.ts';
import { stepsOf, type Failure, type Hearing } from './hearing.ts';

const VISIBLE_DIFFERENCES = ['result', 'memory', 'event'];

export async function confirm(hearing: Hearing, execution: Consultation): Promise<Consultation> {
  const { investigation, module, toolchain, handedOver, vectorBits } = hearing;
  const { accusation, witness: seen } = execution;
  if (!accusation || !seen) return execution;
  const { origin } = seen;
  if (seen.behaviour.events.some((one) => one.kind === 'call' && one.departure))
    cannotExecute('a callee that throws or jumps');
  if (seen.behaviour.openChoices.length > 0) cannotExecute('an input with undefined values');
  const harness = harnessAt(investigation, module, origin, { asProcess: true, vectorBits });
  const witness = harness.record(harness.worldFor(seen.behaviour.input, 2 * seen.behaviour.spent));
  if (!provesSomething(witness)) cannotExecute(`the failing input, on which ${witness.cause},`);
  const builds = new Builds(toolchain, harness.program, module, harness.subject.fn.name);
  const build = await builds.with();
  const { comparison } = await replayBuild(harness, build, witness);
  const isOfOptimiser = accusation.step <= handedOver;
  if (comparison.judgement === 'unknown') {
    investigation.warnings.add(`The real machine did not judge it: ${comparison.cause}.`);
  } else if (comparison.judgement === 'good') {
    if (!isOfOptimiser && isVisible(hearing, seen) && (await toolchain.givesSameCode(builds.text)))
      return withdraw(hearing, execution, accusation);
    investigation.warnings.add('The fault does not show on the real machine with this input.');
  } else if (!isOfOptimiser || comparison.difference.place === accusation.difference?.place) {
    const failure = { harness, origin, witness, build };
    const refined = isOfOptimiser ? accusation : await refine(hearing, builds, failure, accusation);
    const summary = `${refined.summary} It is confirmed on the real machine (${toolchain.processor}).`;
    return { ...execution, accusation: { ...refined, summary, confirmedOn: toolchain.processor } };
  }
  return execution;
}

/** Whether, by our interpreter, the final code goes wrong in a way that any process would show. */
function isVisible({ investigation, module }: Hearing, { origin, behaviour }: Witness): boolean {
  const harness = harnessAt(investigation, module, origin);
  const last = harness.stateOf(investigation.stateAt(investigation.timeline.lastStep));
  const [one, other] = [1, 2].map((garbageSeed) => {
    const { comparison } = harness.replay(last, behaviour, { garbageSeed });
    return comparison.judgement === 'bad' ? comparison.difference : undefined;
  });
  return (
    !!one &&
    one.actual === other?.actual &&
    VISIBLE_DIFFERENCES.includes(one.what) &&
    behaviour.events.every(({ kind }) => kind === 'call')
  );
}

function withdraw(
  { investigation: { timeline, warnings } }: Hearing,
  { gaps, coverage }: Consultation,
  { firstStep, step }: Accusation,
): Consultation {
  const passes = passesOf(timeline, firstStep, step).join(', ');
  const cause = `our interpreter finds a fault in ${passes} that the real machine contradicts`;
  warnings.add(`An accusation is withdrawn: ${cause}.`);
  return { coverage, gaps: [...gaps, gapAfter(timeline, firstStep - 1, timeline.lastStep, cause)] };
}

/** Tells apart the passes that the interpreters could not, and finds a plan that no state shows. */
async function refine(
  { investigation, toolchain }: Hearing,
  builds: Builds,
  { harness, witness }: Failure,
  accusation: Accusation,
): Promise<Accusation> {
  const { timeline } = investigation;
  const accused = passesOf(timeline, accusation.firstStep, accusation.step);
  const isOfFrame = accused.includes('prologepilog') || accusation.difference?.what === 'register';
  if (accusation.promise || (accused.length === 1 && !isOfFrame)) return accusation;
  if (prologueFault(investigation, accusation)) return accusation;
  const pipeline = await toolchain.pipeline(builds.text);
  const place = await findOptionalCulprit(pipeline, (limit) =>
    judgeBuild(harness, () => builds.with(limitFlag(limit)), witness),
  );
  if (!place) return accusation;
  const [name, run] = [place.passes[place.index], runAt(timeline, place)];
  if (accused.length > 1 && run && accused.includes(name))
    return { ...accusation, ...stepsOf([run]) };
  const carriesOut = accused.some((pass) => /^prologepilog$|pseudo/.test(pass));
  if (!PLANNERS.includes(name) || !carriesOut) return accusation;
  const summary = `${accusation.summary} This step carries out the plan of ${name}, and without that pass the code is right.`;
  return { ...accusation, pass: name, summary };
}
