/** Bisects for a window, and keeps each result with its question. */
import type { Finding } from '../../src-core/session/contents.ts';
import { resultByHand, type Findings, type StoredResult } from '../../src-core/session/findings.ts';
import type { Argument } from '../../src-core/session/host/bridge.ts';
import type { BisectOrder } from '../../src-core/session/host/requests.ts';
import type { BisectProgress } from '../../src-core/session/reports/bisect.ts';
import type { BisectAnswer } from '../../src-core/session/views.ts';
import { exactQuery } from '../services/find-function.ts';
import { CancelledError, type Progress } from '../services/job.ts';
import { runJob } from '../workers/run-job.ts';
import { recordSurveyed } from './surveys.ts';
import type { Workspace } from './workspace.ts';

export async function bisect(
  workspace: Workspace,
  { function: id, triesOthers, ...question }: BisectOrder,
): Promise<BisectAnswer | undefined> {
  const { copy, controls, consent } = workspace;
  const { plugins = [] } = copy.info.options;
  const compiles = question.testAsm !== undefined;
  if (compiles && !(await consent.mayRunPlugins(copy, plugins))) return undefined;
  // A verdict on the whole session must not leave out the functions that are still to come.
  if (triesOthers) await workspace.untilWhole();
  // In a build, going on to the others would record every file, so that takes Bisect All.
  const isAlone = !triesOthers || (id !== undefined && copy.info.origin.kind === 'surveyed');
  await recordSurveyed(workspace, copy, isAlone ? [] : copy.functions());
  const entry = id === undefined ? undefined : copy.function(id);
  const name = entry && exactQuery(entry);
  const scope = isAlone ? { function: name } : { first: name };
  const request = { ...question, ...scope, session: copy.path, plugins: compiles ? plugins : [] };
  const onProgress = ({ detail }: Progress<BisectProgress>): void =>
    detail && workspace.notify({ type: 'bisecting', progress: detail });
  const { result, findings } = await runJob('bisect', request, { ...controls, onProgress });
  if (!workspace.isShowing(copy.path)) throw new CancelledError();
  return keep(workspace, result, findings);
}

export function keepMarks(workspace: Workspace, marks: Argument<'keepMarks'>): BisectAnswer {
  const result = resultByHand(workspace.copy.recording(marks.function), marks);
  const finding = { function: marks.function, verdict: result.verdict, step: marks.bad, result };
  return keep(workspace, result, [finding]);
}

function keep(
  workspace: Workspace,
  result: StoredResult,
  findings: readonly Omit<Finding, 'id'>[],
): BisectAnswer {
  const work = workspace.edit((copy) => copy.addFindings(findings));
  return { result, work, findings: workspace.copy.findings() as Findings };
}
