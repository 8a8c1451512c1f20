/** Finds the passes that are to blame for a build which goes wrong on the real machine. */
import type { Judgement } from '../../../session/reports/bisect.ts';
import type { PassRun } from '../../../timeline/step.ts';
import type { Investigation } from '../../bisect/investigation.ts';
import { Stop } from '../../exec/stop.ts';
import { prologueFault } from '../../promises/prologue.ts';
import type { Builds } from '../../real/builds.ts';
import {
  findOptionalCulprit,
  findRequiredCulprits,
  limitFlag,
  PLANNERS,
  runAt,
  type Experiments,
} from '../../real/narrowing.ts';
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
  if (run && suspects.includes(run)) return [run];
  const frame =
    place &&
    PLANNERS.includes(place.passes[place.index]) &&
    suspects.find(({ name }) => name === 'prologepilog');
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
      return comparison.judgement === 'bad' ? JSON.stringify(comparison.difference) : undefined;
    } catch (error) {
      if (error instanceof Stop) return undefined;
      throw error;
    }
  };
  const blocksAt = (step: number): number => investigation.stateAt(step).blocks().length;
  return {
    judge: (...flags) => judgeBuild(harness, () => builds.with(limit, ...flags), witness),
    failsAlike: async (...flags) => (await faultWith(...flags)) === (await faultWith()),
    separately: (hasBarriers) => judgeBuild(harness, () => builds.separately(hasBarriers), witness),
    addsBlocks: ({ firstStep, lastStep }) => blocksAt(lastStep) > blocksAt(firstStep - 1),
  };
}
