/** Judges the final code on the real machine, when our interpreters cannot run it or to second them. */
import { Builds } from '../../real/builds.ts';
import { limitFlag } from '../../real/narrowing.ts';
import type { Executable } from '../../real/remote.ts';
import { judgeBuild, type Inputs } from '../../real/search.ts';
import { tame, untamedOperation, withOnesInSpareLanes } from '../../real/taming.ts';
import { expandedCall } from '../excuses.ts';
import { harnessAt, type Consultation } from '../execution.ts';
import { culpritsOf, type Suspects } from './culprits.ts';
import {
  accuse,
  hasUnseenEffects,
  inputsFor,
  machineOf,
  mayDiffer,
  stepsOf,
  suspectGap,
  type Failure,
  type Hearing,
} from './hearing.ts';

type Subject = Pick<Failure, 'harness' | 'origin'> & Suspects & { readonly inputs: Inputs };

/** What the interpreters have cleared gets this share of the usual calls. */
const SECOND_OPINION_CALLS = 0.05;

export async function judgeCodeGeneration(
  hearing: Hearing,
  execution: Consultation,
): Promise<Consultation> {
  const { investigation, module, toolchain, vectorBits, handedOver: origin } = hearing;
  const { lastStep } = investigation.timeline;
  const open = execution.gaps.filter(({ step }) => step > origin);
  const isCleared = execution.gaps.length === 0;
  const isOpen =
    open.some(({ step }) => step === lastStep) && !open.some(({ isSuspect }) => isSuspect);
  if (!(isCleared ? hearing.request.secondOpinion : isOpen) || lastStep === origin)
    return execution;
  const harness = harnessAt(investigation, module, origin, { asProcess: true, vectorBits });
  const { fn } = harness.subject;
  const builds = new Builds(toolchain, harness.program, module, fn.name);
  const build = await builds.with();
  const inputs = inputsFor(hearing, harness, isCleared ? SECOND_OPINION_CALLS : 1);
  const subject = {
    harness,
    origin,
    builds,
    inputs,
    firstOpen: Math.max(origin + 1, open.at(0)?.firstStep ?? 0),
  };
  const { witness, obstacle, agreed } = await inputs.compare(build);
  if (witness) {
    const failure = { harness, origin, witness, build };
    const culprits = await culpritsOf(hearing, subject, failure);
    // Every state is right, so the fault is in what no state shows, as in the printing of the assembly.
    const unoptimised = (): Promise<Executable> => builds.with(limitFlag(0));
    if (
      isCleared &&
      (culprits.length > 1 || (await judgeBuild(harness, unoptimised, witness)) !== 'good')
    ) {
      const cause =
        'the final code goes wrong on the real machine, although each state is right by our interpreter';
      return { ...execution, gaps: [suspectGap(culprits, cause)] };
    }
    const { firstStep, step } = stepsOf(culprits);
    const expanded = expandedCall(investigation, firstStep - 1, step);
    const { callees, space } = harness.program;
    if (expanded && !callees.at(space.symbol(expanded).object.address).helper) {
      const cause = `behaviour differs on the real machine, but a call to ${expanded} was expanded`;
      return { ...execution, gaps: [...execution.gaps, suspectGap(culprits, cause)] };
    }
    const gaps = execution.gaps.filter((gap) => !open.includes(gap));
    return {
      accusation: await accuse(hearing, failure, culprits),
      gaps,
      coverage: inputs.coverage,
    };
  }
  if (isCleared) return execution;
  if (inputs.deadEnds.length > 0) return compareBuilds(hearing, subject, execution);
  const isWhole = !obstacle && inputs.areTelling && !hasUnseenEffects(fn);
  const isClear = isWhole && (await toolchain.givesSameCode(builds.text));
  const what = isClear ? 'the final code' : 'a build of this function alone';
  if (agreed > 0)
    investigation.warnings.add(`On ${machineOf(hearing)}, ${what} is right on ${agreed} inputs.`);
  if (obstacle)
    investigation.warnings.add(`The real machine did not judge every input: ${obstacle}.`);
  if (!isClear) return execution;
  return { gaps: execution.gaps.filter((gap) => !open.includes(gap)), coverage: inputs.coverage };
}

/** Step 0 cannot be run either, so a build that combines no instructions stands in for it. */
async function compareBuilds(
  hearing: Hearing,
  subject: Subject,
  execution: Consultation,
): Promise<Consultation> {
  const { investigation } = hearing;
  const failure = await differFromReference(subject);
  if (typeof failure === 'number') {
    if (failure > 0)
      investigation.warnings.add(
        `On ${machineOf(hearing)}, it agrees with an unoptimised build on ${failure} inputs.`,
      );
    return execution;
  }
  const operation = untamedOperation(
    subject.harness.subject.fn,
    investigation.suspect.impliedFlags,
  );
  for (const [builds, controls] of operation ? [] : tamedBuilds(subject.builds)) {
    const tamed = await differFromReference({ ...subject, builds }, controls);
    if (typeof tamed === 'number') continue;
    const culprits = await culpritsOf(hearing, { ...subject, builds }, tamed);
    return { accusation: await accuse(hearing, tamed, culprits), gaps: [] };
  }
  const licence = `the input may be undefined for its ${operation ?? 'flags or promises'}`;
  const gap = suspectGap(await culpritsOf(hearing, subject, failure), mayDiffer(licence));
  return { ...execution, gaps: [...execution.gaps, gap] };
}

/** The function without its licences, and the builds which show that spare lanes do not matter to it. */
function tamedBuilds(own: Builds): [Builds, Builds[]][] {
  const zeros = own.varied({ rewrite: tame, keepsSpareLanes: true });
  const [whole, spared] = [false, true].map((keeps) => {
    const tamed = own.varied({ rewrite: (text) => tame(text, keeps) });
    return tamed.text === own.text ? own : tamed;
  });
  const ones = spared.varied({ rewrite: withOnesInSpareLanes });
  const variants: [Builds, Builds[]][] = [
    [whole, [zeros]],
    [spared, [zeros, ones]],
  ];
  return spared.text === whole.text ? variants.slice(0, 1) : variants;
}

/** Without a failure, it gives the number of inputs on which they agree. */
async function differFromReference(
  { harness, origin, inputs, builds }: Subject,
  controls: readonly Builds[] = [],
): Promise<Failure | number> {
  const build = await builds.with();
  const { witness, agreed } = await inputs.compareBuilds(
    await builds.reference(),
    build,
    controls.map((one) => (): Promise<Executable> => one.reference()),
  );
  return witness ? { harness, origin, witness, build } : agreed;
}
