/**
 * A session's findings. Each answers one question about one function, and an answer to one question
 * says nothing of another: the step where a pattern first matches has broken nothing.
 */
import { kindAt, passAt, type Recording } from '../timeline/step.ts';
import type { Finding } from './contents.ts';
import type { BisectResult } from './reports/bisect.ts';
import type { RunRequest } from './reports/run.ts';

export type Judge = 'automatic' | 'match' | 'test' | 'testAsm' | 'hand';

export interface Question {
  readonly judge: Judge;
  /** The pattern or the command. Sessions of format 1 did not keep it. */
  readonly text?: string;
}

/** A bisect's result, as a session stores it. */
export interface StoredResult extends BisectResult {
  readonly question?: BisectResult['question'] & {
    readonly byHand?: true;
  };
}

export type Findings = readonly Finding<StoredResult>[];

/** The guilty step is after `good`, and no later than `bad`. */
export interface SuspectRange {
  readonly good: number;
  readonly bad: number;
}

/** How a function stands, by all that has been asked of it. */
export type Standing = BisectResult['verdict'] | 'untried';

const USER_ORACLES = { match: 'match', test: 'test', testAsm: 'test-asm' } as const;

export function questionOf({ question, oracle, evidence }: StoredResult): Question {
  if (question?.byHand) return { judge: 'hand' };
  const used = oracle ?? evidence.probes.at(0)?.oracle;
  const judges = Object.keys(USER_ORACLES) as (keyof typeof USER_ORACLES)[];
  const judge = judges.find(
    (each) => question?.[each] !== undefined || USER_ORACLES[each] === used,
  );
  return judge ? { judge, text: question?.[judge] } : { judge: 'automatic' };
}

/** A pattern or the user's eye finds a step of interest, which need not be at fault. */
export function asksAboutFaults(result: StoredResult): boolean {
  const { judge } = questionOf(result);
  return judge !== 'match' && judge !== 'hand';
}

export function showsFault(result: StoredResult): boolean {
  return result.verdict === 'broken' && asksAboutFaults(result);
}

/** By function id. A recording never changes, so a fault that was shown once stays shown. */
export function standings(findings: Findings): Map<number, Standing> {
  const found = new Map<number, Standing>();
  for (const { function: id, result } of findings) {
    if (asksAboutFaults(result) && found.get(id) !== 'broken') found.set(id, result.verdict);
  }
  return found;
}

/** One function's results, newest first. The same answer to the same question is listed once. */
export function resultsFor(findings: Findings, id: number | undefined): StoredResult[] {
  const results = new Map<string, StoredResult>();
  for (const { result } of findings.filter((each) => each.function === id).reverse()) {
    const key = JSON.stringify([questionOf(result), result.verdict, result.step]);
    if (!results.has(key)) results.set(key, result);
  }
  return [...results.values()];
}

/** What a run needs in order to repeat the newest failing input among a function's results. */
export function failingInput(
  results: readonly StoredResult[],
): Pick<RunRequest, 'seed' | 'overrides'> | undefined {
  const failure = results.find((each) => showsFault(each) && each.evidence.input?.overrides);
  const input = failure?.evidence.input;
  return input && { seed: input.seed, overrides: input.overrides };
}

export function resultByHand(recording: Recording, { good, bad }: SuspectRange): StoredResult {
  const summary = `By your marks, step ${good} is good and step ${bad} is bad.`;
  return {
    verdict: 'broken',
    function: recording.name,
    pass: passAt(recording, bad)?.name ?? null,
    firstStep: good + 1,
    step: bad,
    kind: kindAt(recording, bad),
    oracle: null,
    evidence: { summary, warnings: [], probes: [] },
    question: { byHand: true },
  };
}
