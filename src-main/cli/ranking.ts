/** Prints the functions whose size or spills differ between two sessions, for `diff --by` and `rerun`. */
import { pairStates } from '../../src-core/analysis/comparison/line-pairs.ts';
import type { ComparedMeasure } from '../../src-core/analysis/comparison/parting.ts';
import {
  COUNTED,
  growthOf,
  rankingText,
  signed,
  UNITS,
  type Change,
  type ExplainedChange,
  type Ranking,
} from '../../src-core/session/reports/comparison.ts';
import { counted } from '../../src-core/session/reports/words.ts';
import { InputError } from '../../src-core/support/errors.ts';
import { explainChange, rankOpenSessions } from '../services/comparison.ts';
import { demangle } from '../services/demangle.ts';
import { withSession } from '../store/session.ts';
import { readSession } from './sessions.ts';
import { recordSurveyed } from './survey.ts';
import { indented, inform, print, warn } from './terminal.ts';

export interface RankingFlags {
  readonly by: ComparedMeasure;
  readonly function?: string;
  readonly top?: number;
  readonly trust?: boolean;
  readonly json?: boolean;
}

/** Of the two states of each function, unless only one function is asked for. */
const LINES_SHOWN = 8;
const MANY_FILES = 20;

export function rankSessions(
  leftPath: string,
  rightPath: string,
  flags: RankingFlags,
): Promise<Ranking> {
  return readSession(leftPath, (left) =>
    readSession(rightPath, (right) => rankOpenSessions(left, right, flags)),
  );
}

export async function printRanking(
  ranking: Ranking,
  leftPath: string,
  rightPath: string,
  flags: RankingFlags,
): Promise<void> {
  const shown = ranking.changes.slice(0, flags.top);
  await recordChanged(leftPath, shown, 'before', flags);
  await recordChanged(rightPath, shown, 'after', flags);
  await withSession(leftPath, (left) =>
    withSession(rightPath, async (right) => {
      const namesFiles = left.modules().length > 1;
      for (const change of shown) {
        const explained = explainChange(left, right, change, flags.by);
        const lines = flags.json
          ? [JSON.stringify({ ...explained, ids: undefined })]
          : [
              headline(explained, flags.by, namesFiles),
              ...indented(stateLines(explained, flags)),
              '',
            ];
        await print(`${lines.join('\n')}\n`);
      }
    }),
  );
  if (ranking.unknown > 0) {
    warn(
      `the ${flags.by} of ${counted(ranking.unknown, 'function')} cannot be compared, since a session lacks the figure`,
    );
  }
  if (!flags.json) await print(`${rankingText(ranking, flags.by)}\n`);
}

/** A survey's figures still rank its functions when they cannot be recorded. */
async function recordChanged(
  path: string,
  changes: readonly Change[],
  side: keyof Change['ids'],
  { trust, top }: RankingFlags,
): Promise<void> {
  const ids = changes.flatMap(({ ids }) => (ids.before && ids.after && ids[side]) || []);
  const entries = await withSession(path, (session) =>
    ids.map((id) => session.function(id)).filter(({ isSurveyed }) => isSurveyed),
  );
  if (top === undefined && new Set(entries.map(({ module }) => module)).size > MANY_FILES) {
    inform('Naming the passes takes a full record of each changed function; --top 10 is quicker.');
  }
  const onFault = ({ message }: InputError): void => warn(`a pass cannot be named: ${message}`);
  await recordSurveyed(path, entries, trust, onFault).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    onFault(error);
  });
}

function headline(change: ExplainedChange, by: ComparedMeasure, namesFile: boolean): string {
  const { before, after, pass, module } = change;
  const figures = `${before ?? 'no code'} to ${after === null ? 'no code' : counted(after, UNITS[by])}`;
  const name = `${demangle(change.function)}${namesFile ? ` (${module})` : ''}`;
  const cause = pass === null ? '' : `, from ${pass === 'input' ? 'the input' : pass} on`;
  return `${signed(growthOf(change))}  ${name}: ${figures}${cause}`;
}

function stateLines({ states }: ExplainedChange, flags: RankingFlags): string[] {
  if (!states) return [];
  const { before, after } = states;
  const pairs = pairStates(before.lines, after.lines, flags.function === undefined ? 0 : 2);
  const lines = pairs?.flatMap((pair) => {
    if (!pair) return flags.function === undefined ? [] : '…';
    if (!pair.differs) return `  ${pair.left}`;
    return [
      ...(pair.left === undefined ? [] : [`- ${pair.left}`]),
      ...(pair.right === undefined ? [] : [`+ ${pair.right}`]),
    ];
  }) ?? ['(the states are too unlike to line up)'];
  const hidden = flags.function === undefined ? lines.length - LINES_SHOWN : 0;
  return [
    `${counted(before.count, COUNTED[flags.by])} at step ${before.step}, against ${after.count} at step ${after.step}:`,
    ...(hidden > 1
      ? [...lines.slice(0, LINES_SHOWN), `… and ${hidden} more lines, which --function shows`]
      : lines),
  ];
}
