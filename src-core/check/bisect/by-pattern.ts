/** Answers "which step put this here?" by searching the text of the states. */
import type { Machine } from '../../machine/machine.ts';
import { listFunction } from '../../mir/printer/listing.ts';
import type { Func } from '../../model/func.ts';
import type { BisectResult } from '../../session/reports/bisect.ts';
import { dumpedInstructions } from '../../sources/dumps/print.ts';
import { InputError } from '../../support/errors.ts';
import { gapAfter, gapsAtEnd, gapsInText } from './gaps.ts';
import type { Investigation } from './investigation.ts';
import type { Bounds, Judge } from './narrow.ts';
import { broken, conclude } from './verdict.ts';

const REGISTER_MASK = /<regmask[^>]*>|CustomRegMask\([^)]*\)/g;

export function parsePattern(source: string): RegExp {
  try {
    return new RegExp(source, 'm');
  } catch (error) {
    throw new InputError(`--match: ${(error as Error).message}`);
  }
}

/** A pattern may be copied from the viewer's listing, or from LLVM's dump, which spells some operands otherwise. */
function matchIn(fn: Func, machine: Machine | undefined, pattern: RegExp): string | undefined {
  // A mask lists registers that the call leaves alone, which is no use of them.
  const asksForMasks = /regmask/i.test(pattern.source);
  const search = (text: string): string | undefined =>
    matchingLines(asksForMasks ? text : text.replace(REGISTER_MASK, '<regmask>'), pattern);
  const listed = search(listFunction(fn, machine));
  if (listed !== undefined || fn.facts.notation !== 'dump') return listed;
  return search(dumpedInstructions(fn, machine).join('\n'));
}

/** Clean means that what every pass left was seen, and that none of it matches. */
export async function bisectByPattern(
  investigation: Investigation,
  pattern: RegExp,
): Promise<BisectResult> {
  const { timeline, machine } = investigation;
  const matchAt = (step: number): string | undefined =>
    matchIn(investigation.stateAt(step), machine, pattern);
  const found = await findMatch(investigation, (step) => {
    if (!investigation.hasState(step)) return 'unknown';
    return matchAt(step) === undefined ? 'good' : 'bad';
  });
  if (!found) return unmatched(investigation, pattern);
  if (found.bad === 0) {
    const gap = gapAfter(timeline, 0, 0, 'the input matches already');
    const summary = 'The input matches already, so no step is to blame.';
    return conclude(investigation, [gap], { summary });
  }
  return broken(investigation, {
    oracle: 'match',
    firstStep: found.good + 1,
    step: found.bad,
    summary: `The text first matches /${pattern.source}/ here.`,
    output: matchAt(found.bad),
  });
}

/** Text may come and go, so this finds where the last run of matching states begins. */
async function findMatch(investigation: Investigation, judge: Judge): Promise<Bounds | undefined> {
  const { passes, lastStep } = investigation.timeline;
  const ends = new Set([0, ...passes.map((run) => run.lastStep)]);
  let bad: number | undefined;
  for (const step of [...ends].reverse()) {
    const bounds = { good: 0, bad: bad ?? lastStep };
    const judgement = await investigation.probe('match', step, judge, bounds);
    if (judgement === 'bad') bad = step;
    else if (judgement === 'good' && bad !== undefined)
      return investigation.search('match', { good: step, bad }, judge, true);
  }
  return bad === undefined ? undefined : { good: 0, bad };
}

function unmatched(investigation: Investigation, { source }: RegExp): BisectResult {
  const atEnd = gapsAtEnd(investigation);
  const end = atEnd.at(0)?.firstStep ?? Infinity;
  const gaps = [...gapsInText(investigation).filter(({ step }) => step < end), ...atEnd];
  const summary =
    gaps.length === 0
      ? `No pass leaves text that matches /${source}/.`
      : `No state of the session matches /${source}/, but ${gaps[0].cause}.`;
  return conclude(investigation, gaps, { summary });
}

function matchingLines(text: string, pattern: RegExp): string | undefined {
  const match = pattern.exec(text);
  if (!match) return undefined;
  const start = match.index === 0 ? 0 : text.lastIndexOf('\n', match.index - 1) + 1;
  const end = text.indexOf('\n', match.index + match[0].length);
  return text.slice(start, end < 0 ? undefined : end).trim();
}
