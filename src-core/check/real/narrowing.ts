/**
 * Finds the pass that spoils a build, with the means that LLVM has.
 *
 * `-opt-bisect-limit` finds a pass that can be left out. If the build is wrong without any of those,
 * the culprit is among the passes that it cannot do without. The fast allocator changes all the copies,
 * the spills and the frame, so a build that is wrong in the same place with it had that fault from
 * selection on. Another selector, another frame and another allocator show whether it is one of these.
 */
import type { Judgement } from '../../session/reports/bisect.ts';
import type { PassRun } from '../../timeline/step.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import { between, narrow } from '../bisect/narrow.ts';
import type { PassPlace, Pipeline } from './toolchain.ts';

export type FlagsJudge = (...flags: string[]) => Promise<Judgement>;

/** A limit that no pipeline reaches. */
export const EVERY_RUN = 1_000_000_000;
export const limitFlag = (limit: number): string => `-opt-bisect-limit=${limit}`;

/** The passes that change no instruction, and leave a plan for frame lowering to carry out. */
export const PLANNERS = ['shrink-wrap'];

const SELECTOR = /-isel$|^(irtranslator|legalizer|regbankselect|instruction-select)$/;
export const VECTOR_SETTINGS = 'riscv-insert-vsetvli';
export const FRAME_LOWERING = 'prologepilog';
/** Each changes how the frame is laid out or reached, and nothing in selection. */
const OTHER_FRAMES = ['-frame-pointer=all', '-stackrealign'];
const ALLOCATOR = /^(greedy|virtregrewriter)$/;
/** They do the same for every target and every opcode, and other oracles follow them. */
const ROUTINE =
  /^(processimpdefs|livevars|liveintervals|livedebugvars|slotindexes|phi-node-elimination|unreachable-mbb-elimination|detect-dead-lanes|cfi-.*)$/;

export function isSelector(pass: string): boolean {
  return SELECTOR.test(pass) && pass !== 'finalize-isel';
}

/** The run that is first to spoil the build, when all runs together do. Undefined if that is not clear. */
export async function findOptionalCulprit(
  pipeline: Pipeline,
  judge: (limit: number) => Promise<Judgement>,
): Promise<PassPlace | undefined> {
  const { optional } = pipeline;
  if (optional.length === 0 || (await judge(0)) !== 'good') return undefined;
  const all = { good: 0, bad: optional.length };
  const { good, bad } = await narrow(all, between(all), judge);
  return bad === good + 1 && optional[good] >= 0
    ? { passes: pipeline.passes, index: optional[good] }
    : undefined;
}

/** Other builds, tried on the failing input. */
export interface Experiments {
  readonly judge: FlagsJudge;
  /** Whether it goes wrong in the same place as without the flags. What it has there may be garbage. */
  failsAlike(...flags: string[]): Promise<boolean>;
  /** With each instruction selected by itself. */
  separately(hasBarriers: boolean): Promise<Judgement>;
  /** Whether a run made blocks, as it does in expanding a pseudo-instruction to a loop. */
  expandsToBlocks(run: PassRun): boolean;
}

/** Those of `suspects` whose faults would show alike under any allocation. */
async function beforeAllocation(
  suspects: readonly PassRun[],
  experiments: Experiments,
): Promise<PassRun[]> {
  const settings = suspects.filter(({ name }) => name === VECTOR_SETTINGS);
  const needsBarriers =
    settings.length > 0 &&
    (await experiments.separately(false)) === 'bad' &&
    (await experiments.separately(true)) === 'good';
  if (needsBarriers) return settings;
  return suspects.filter(
    (run) =>
      isSelector(run.name) ||
      (/pseudo|finalize/.test(run.name) && experiments.expandsToBlocks(run)),
  );
}

/** Which of `suspects` may spoil a build that is wrong although none of them is optional. */
export async function findRequiredCulprits(
  suspects: readonly PassRun[],
  { passes, optional }: Pipeline,
  experiments: Experiments,
): Promise<PassRun[]> {
  const { judge } = experiments;
  const isOptional = (name: string): boolean => optional.some((index) => passes[index] === name);
  const selectors = suspects.filter(({ name }) => isSelector(name));
  const others = passes.includes('irtranslator')
    ? [['-global-isel=0']]
    : [['-global-isel', '-global-isel-abort=1'], ['-fast-isel'], ['-fast-isel=0']];
  for (const flags of selectors.length > 0 ? others : [])
    if ((await judge(...flags)) === 'good') return selectors;
  const isAnyAllocator = (await judge('-regalloc=basic')) === 'bad';
  const frames = suspects.filter(({ name }) => name === FRAME_LOWERING);
  for (const flag of isAnyAllocator && frames.length > 0 ? OTHER_FRAMES : [])
    if ((await judge(flag)) === 'good') return frames;
  if (selectors.length > 0 && (await experiments.failsAlike('-optimize-regalloc=0')))
    return beforeAllocation(suspects, experiments);
  return suspects.filter(
    ({ name }) =>
      isSelector(name) ||
      !(isOptional(name) || ROUTINE.test(name) || (isAnyAllocator && ALLOCATOR.test(name))),
  );
}

/**
 * A timeline may lack the runs that changed nothing. So this is its last run of that name which,
 * with the runs ahead of it, fits into the pipeline up to that place.
 */
export function runAt(
  { passes: runs }: Timeline,
  { passes, index }: PassPlace,
): PassRun | undefined {
  let [position, found]: [number, PassRun | undefined] = [-1, undefined];
  for (const [at, run] of runs.entries()) {
    const next =
      runs[at - 1]?.name === run.name ? position : passes.indexOf(run.name, position + 1);
    if (next > index) break;
    position = Math.max(position, next);
    if (run.name === passes[index] && run.firstStep <= run.lastStep) found = run;
  }
  return found;
}
