/** What the stages of judging on the real machine share. */
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import type { Gap } from '../../../session/reports/bisect.ts';
import type { PassRun } from '../../../timeline/step.ts';
import type { Accusation, Investigation } from '../../bisect/investigation.ts';
import { pinArguments } from '../../exec/arguments.ts';
import type { Harness } from '../../exec/harness.ts';
import { reportInput, reportReference, reportReplay } from '../../exec/run.ts';
import type { Behaviour } from '../../exec/world/behaviour.ts';
import { isSetjmp } from '../../exec/world/departures.ts';
import type { Executable } from '../../real/remote.ts';
import { Inputs } from '../../real/search.ts';
import type { Optimiser, Toolchain } from '../../real/toolchain.ts';
import { replayBuild } from '../../real/trials.ts';
import { describeDifference } from '../locator.ts';
import type { Route } from '../imported.ts';

export interface Hearing extends Route {
  readonly toolchain: Toolchain;
  readonly optimiser: Optimiser;
  /** The length of the processor's scalable vectors. */
  readonly vectorBits: number;
  /** The optimiser's last step, and the first whose state is the session's module. */
  readonly optimised: number;
  readonly handedOver: number;
}

/** An input on which a build differs from the state at `origin`. */
export interface Failure {
  readonly harness: Harness;
  readonly origin: number;
  readonly witness: Behaviour;
  readonly build: Executable;
}

function variedLength({ toolchain: { vectorLengths }, vectorBits }: Hearing): number | undefined {
  return vectorLengths.shortest < vectorLengths.longest ? vectorBits : undefined;
}

export function machineOf(hearing: Hearing): string {
  const bits = variedLength(hearing);
  return `the real machine (${hearing.toolchain.processor}${bits ? `, with vectors of ${bits} bits` : ''})`;
}

export function inputsFor({ request }: Hearing, harness: Harness, callShare = 1): Inputs {
  return new Inputs(harness, {
    ...request,
    callShare,
    pinned: pinArguments(harness.subject, request.arguments),
  });
}

/** `culprits` are in order, and there is at least one. */
export async function accuse(
  hearing: Hearing,
  { harness, origin, witness, build }: Failure,
  culprits: readonly PassRun[],
): Promise<Accusation> {
  const { investigation, toolchain } = hearing;
  const { comparison } = await replayBuild(harness, build, witness);
  const difference = comparison.judgement === 'bad' ? comparison.difference : undefined;
  const replay = await replayBuild(harness, build, witness, { runsOn: true });
  return {
    oracle: 'real-machine',
    ...stepsOf(culprits),
    summary: `${describeDifference(difference)} That was on ${machineOf(hearing)}.`,
    confirmedOn: toolchain.processor,
    vectorBits: variedLength(hearing),
    difference,
    input: reportInput(harness.program, witness),
    expected: reportReference(harness, origin, witness),
    actual: reportReplay(harness, investigation.timeline.lastStep, witness, replay),
  };
}

export function stepsOf(runs: readonly PassRun[]): {
  firstStep: number;
  step: number;
  pass: string;
} {
  const pass = [...new Set(runs.map(({ name }) => name))].join(', ');
  return { firstStep: runs[0].firstStep, step: runs[runs.length - 1].lastStep, pass };
}

export function suspectGap(culprits: readonly PassRun[], cause: string): Gap {
  const { firstStep, step, pass } = stepsOf(culprits);
  return { firstStep, step, passes: pass.split(', '), cause, isSuspect: true };
}

export function mayDiffer(licence: string): string {
  return `on the real machine, behaviour differs from an unoptimised build's, but ${licence}`;
}

export function runsWithin({ timeline }: Investigation, first: number, last: number): PassRun[] {
  return timeline.passes.filter(
    ({ firstStep, lastStep }) => Math.max(first, firstStep) <= Math.min(last, lastStep),
  );
}

/** A process shows no volatile access and no ordering, and none of its callees throws or jumps.
 * So it cannot clear a function that has any of these. */
export function hasUnseenEffects(fn: Func): boolean {
  const isUnseen = (instr: Instr): boolean =>
    instr.hasFlag('volatile') ||
    instr.detail.ordering !== undefined ||
    instr.opcode.name === 'invoke' ||
    isSetjmp(instr);
  return fn.instrs().some(isUnseen);
}
