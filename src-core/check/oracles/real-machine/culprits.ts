/** Finds the passes that are to blame for a build which goes wrong on the real machine. */
import type { Instr } from '../../../model/instr.ts';
import type { Judgement } from '../../../session/reports/bisect.ts';
import type { PassRun } from '../../../timeline/step.ts';
import type { Investigation } from '../../bisect/investigation.ts';
import { Stop } from '../../exec/stop.ts';
import { SCHEDULER } from '../../promises/memory.ts';
import { prologueFault } from '../../promises/prologue.ts';
import type { Builds } from '../../real/builds.ts';
import {
  findOptionalCulprit,
  findRequiredCulprits,
  FRAME_LOWERING,
  isSelector,
  limitFlag,
  PLANNERS,
  runAt,
  VECTOR_SETTINGS,
  type Experiments,
} from '../../real/narrowing.ts';
import {
  needsPlainFrame,
  reliesOnMemoryOperands,
  sharesSettingsWrongly,
  type RestartJudge,
} from '../../real/restarts.ts';
import { judgeBuild } from '../../real/search.ts';
import { replayBuild } from '../../real/trials.ts';
import { runsWithin, stepsOf, type Failure, type Hearing } from './hearing.ts';

export interface Suspects {
  readonly builds: Builds;
  /** The first step that the interpreters did not follow. */
  readonly firstOpen: number;
}

export async function culpritsOf(
  { investigation, toolchain }: Hearing,
  { builds, firstOpen }: Suspects,
  failure: Failure,
): Promise<PassRun[]> {
  const { timeline } = investigation;
  const judge = (flag: string): Promise<Judgement> =>
    judgeBuild(failure.harness, () => builds.with(flag), failure.witness);
  const pipeline = await toolchain.pipeline(builds.text);
  const suspects = runsWithin(investigation, firstOpen, timeline.lastStep);
  const place = await findOptionalCulprit(pipeline, (limit) => judge(limitFlag(limit)));
  const run = place && runAt(timeline, place);
  const restart: RestartJudge = (pass, rewrite) =>
    judgeBuild(failure.harness, () => builds.restartedAfter(pass, rewrite), failure.witness);
  const settings = suspects.filter(({ name }) => name === VECTOR_SETTINGS);
  if (settings.length > 0 && (await sharesSettingsWrongly(pipeline, restart))) return settings;
  if (run && SCHEDULER.test(run.name) && (await reliesOnMemoryOperands(restart))) {
    investigation.warnings.add(`It shows in ${run.name}, which believes a false memory operand.`);
    const makers = makersOfMemoryOperands(investigation, run.firstStep - 1);
    if (makers.length > 0) return makers;
  }
  const frames = suspects.filter(({ name }) => name === FRAME_LOWERING);
  const mayBeFrame = frames.length > 0 && (!run || isSelector(run.name));
  const { vscale } = failure.harness.program.layout;
  if (mayBeFrame && (await needsPlainFrame(pipeline, vscale, restart))) return frames;
  if (run && suspects.includes(run)) return [run];
  const frame = place && PLANNERS.includes(place.passes[place.index]) && frames.at(0);
  if (frame) {
    const isOwnFault = prologueFault(investigation, stepsOf([frame])) === 'scratch-register';
    return [isOwnFault ? frame : { ...frame, name: place.passes[place.index] }];
  }
  // An optional pass whose result the interpreters cleared has only laid a later fault bare.
  const limit = limitFlag(place ? pipeline.optional.indexOf(place.index) + 1 : 0);
  if ((await judge(limit)) !== 'bad') return suspects;
  const experiments = experimentsOn(investigation, builds, failure, limit);
  const required = await findRequiredCulprits(suspects, pipeline, experiments);
  return required.length > 0 ? required : suspects;
}

/** The passes up to `last` that say something new about memory other than a spill slot. */
function makersOfMemoryOperands(investigation: Investigation, last: number): PassRun[] {
  const seen = new Set<string>();
  return runsWithin(investigation, 1, last).filter(({ lastStep }) => {
    const before = seen.size;
    const fn = investigation.stateAt(investigation.settledAtOrBefore(lastStep));
    for (const { base, offset, bytes } of fn.instrs().flatMap(({ detail }) => detail.memory ?? []))
      if (base && base.kind !== 'frame') seen.add(JSON.stringify([base, offset, bytes]));
    return seen.size > before;
  });
}

/** Selects, returns and the saves of variadic arguments are so well tried that expanding them does not count. */
function expandsToBlocks(investigation: Investigation, { firstStep, lastStep }: PassRun): boolean {
  const blocksAt = (step: number): number => investigation.stateAt(step).blocks().length;
  const isRoutine = ({ opcode }: Instr): boolean =>
    /^(Select_|CMOV_|VASTART_|RET|TCRETURN)/.test(opcode.name);
  const before = investigation.stateAt(firstStep - 1).instrs();
  const others = before.filter((instr) => !isRoutine(instr)).map(({ id }) => id);
  const kept = new Set(
    investigation
      .stateAt(lastStep)
      .instrs()
      .map(({ id }) => id),
  );
  const expandsOthers = others.length === before.length || others.some((id) => !kept.has(id));
  return expandsOthers && blocksAt(lastStep) > blocksAt(firstStep - 1);
}

function experimentsOn(
  investigation: Investigation,
  builds: Builds,
  { harness, witness }: Failure,
  limit: string,
): Experiments {
  const faultWith = async (...flags: string[]): Promise<string | undefined> => {
    try {
      const { comparison } = await replayBuild(
        harness,
        await builds.with(limit, ...flags),
        witness,
      );
      return comparison.judgement === 'bad' ? comparison.difference.place : undefined;
    } catch (error) {
      if (error instanceof Stop) return undefined;
      throw error;
    }
  };
  return {
    judge: (...flags) => judgeBuild(harness, () => builds.with(limit, ...flags), witness),
    failsAlike: async (...flags) => (await faultWith(...flags)) === (await faultWith()),
    separately: (hasBarriers) => judgeBuild(harness, () => builds.separately(hasBarriers), witness),
    expandsToBlocks: (run) => expandsToBlocks(investigation, run),
  };
}
