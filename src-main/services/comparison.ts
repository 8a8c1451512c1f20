/** Ranks the functions whose size or spills differ between two sessions, and says where each parts. */
import { essentialLines } from '../../src-core/analysis/comparison/canonical.ts';
import {
  compareCurves,
  type ComparedMeasure,
  type Side,
} from '../../src-core/analysis/comparison/parting.ts';
import { llvmRelease } from '../../src-core/machine/invocation.ts';
import type { FunctionEntry } from '../../src-core/session/contents.ts';
import {
  growthOf,
  type Change,
  type ExplainedChange,
  type PartedState,
  type Ranking,
} from '../../src-core/session/reports/comparison.ts';
import { InputError } from '../../src-core/support/errors.ts';
import { INPUT_STEP } from '../../src-core/timeline/step.ts';
import { withSession, type Session } from '../store/session.ts';
import { findFunction } from './find-function.ts';
import { spillsOf } from './functions.ts';
import { pairFunctions } from './pairing.ts';
import { machineOf, openTimeline } from './timelines.ts';

export interface RankingRequest {
  readonly left: string;
  readonly right: string;
  readonly by: ComparedMeasure;
  readonly function?: string;
}

/** The passes that make functions, by how they name them. */
const MADE_BY: readonly (readonly [RegExp, string])[] = [
  [/^OUTLINED_FUNCTION_/, 'machine-outliner'],
  [/\.cold\.\d+$/, 'HotColdSplittingPass'],
  [/\.specialized\.\d+$/, 'IPSCCPPass'],
  [/\.argprom$/, 'ArgumentPromotionPass'],
];

/** Reads only the stored figures, so it is quick on a whole build. */
export function rankChanges(request: RankingRequest): Promise<Ranking> {
  return withSession(request.left, (left) =>
    withSession(request.right, (right) => rankOpenSessions(left, right, request)),
  );
}

export function rankOpenSessions(
  left: Session,
  right: Session,
  { by, function: only }: Pick<RankingRequest, 'by' | 'function'>,
): Ranking {
  const all = pairFunctions(left, right);
  const pairs = only === undefined ? all : [findFunction(all, only)];
  const measured = pairs.map((pair) => ({
    module: pair.file,
    function: pair.name,
    before: figureOf(left, pair.left, by),
    after: figureOf(right, pair.right, by),
    ids: { before: pair.left?.id, after: pair.right?.id },
  }));
  const known = measured.filter(
    (one): one is typeof one & Change => one.before !== undefined && one.after !== undefined,
  );
  const compared = known.filter(({ before, after }) => (before ?? after) !== null);
  if (compared.length === 0 && known.length < measured.length) {
    const cause = `these sessions do not both know the ${by} of any function`;
    throw new InputError(`${cause}; that takes a compile or a capture that ends in machine code`);
  }
  const growth = (change: Change): number => Math.abs(growthOf(change));
  const changes = compared.filter((one) => growth(one) > 0).sort((a, b) => growth(b) - growth(a));
  return { compared: compared.length, unknown: measured.length - known.length, changes };
}

/** Null when the session has no code for the function, and undefined when it may have. */
function figureOf(
  session: Session,
  entry: FunctionEntry | undefined,
  by: ComparedMeasure,
): number | null | undefined {
  if (!entry) return session.info.complete ? null : undefined;
  if (entry.isInlinedAway) return null;
  return (by === 'size' ? entry.size : spillsOf(session, entry).spills) ?? undefined;
}

export function explainChange(
  left: Session,
  right: Session,
  change: Change,
  by: ComparedMeasure,
): ExplainedChange {
  const acrossReleases = areOfTwoReleases(left, right);
  const [one, other] = [
    sideOf(left, change.ids.before, acrossReleases),
    sideOf(right, change.ids.after, acrossReleases),
  ];
  if (change.before === null) return { ...change, pass: passThatLoses(left, one, change.function) };
  if (change.after === null)
    return { ...change, pass: passThatLoses(right, other, change.function) };
  if (!one || !other) return { ...change, pass: null };
  const curves = compareCurves(one, other, by);
  const at = curves.parting ?? curves.stops.length - 1;
  const stop = curves.stops[at];
  const states = {
    before: stateOf(one, stop.left, curves.left[at]),
    after: stateOf(other, stop.right, curves.right[at]),
  };
  return { ...change, pass: curves.pass, states };
}

export function areOfTwoReleases(left: Session, right: Session): boolean {
  return llvmRelease(left.info.origin.toolVersion) !== llvmRelease(right.info.origin.toolVersion);
}

function sideOf(
  session: Session,
  id: number | undefined,
  acrossReleases: boolean,
): Side | undefined {
  const entry = id === undefined ? undefined : session.function(id);
  if (!entry?.hasTimeline) return undefined;
  const machine = machineOf(session, entry);
  return { timeline: openTimeline(session, entry), machine, acrossReleases };
}

function stateOf(side: Side, step: number, count: number): PartedState {
  return { step, count, lines: essentialLines(side.timeline.seek(step), side) };
}

/**
 * For a function that one session has no code for. Either it was there and the inliner took it, or
 * else only the other compile made it. A survey lists only what has code, so it cannot tell which.
 */
function passThatLoses(session: Session, lost: Side | undefined, name: string): string | null {
  const maker = MADE_BY.find(([pattern]) => pattern.test(name))?.[1];
  if (maker) return maker;
  if (lost) return 'InlinerPass';
  return session.info.origin.kind === 'surveyed' ? null : INPUT_STEP;
}
