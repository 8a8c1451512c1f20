/** Writes a folder that a maintainer can use without Spillway: a reduced input, a script and an issue. */
import { chmodSync, existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { BugReport } from '../../../src-core/session/reports/reduction.ts';
import { InputError } from '../../../src-core/support/errors.ts';
import { withSession, type Session } from '../../store/session.ts';
import { writeFileAtomically } from '../../system/atomic-file.ts';
import { withFileErrors } from '../../system/file-errors.ts';
import { jobContext, type JobContext } from '../job.ts';
import { bisectCandidate } from '../reduce/fault.ts';
import {
  reducerFor,
  summaryOf,
  withReproduction,
  type ReduceRequest,
  type Reproduction,
} from '../reduce/index.ts';
import { extensionOf } from '../reduce/recipe.ts';
import { Demonstrator, FAULT_SHOWS, runScript } from './demonstration.ts';
import { issueText, type Issue } from './issue.ts';

/** `output` is the folder. With `force`, an earlier report in it is replaced. */
export type ReportRequest = ReduceRequest;

const FILES = ['issue.md', 'run.sh', 'input.ll', 'input.mir', 'driver.c', 'glue.ll', 'wrong.txt'];

/** Runs the session's command and the code that it makes, so the caller must have the user's consent. */
export async function report(
  request: ReportRequest,
  context: JobContext = jobContext(),
): Promise<BugReport> {
  const folder = resolve(request.output);
  if (process.platform === 'win32')
    throw new InputError('a report has a shell script, so it needs Linux or macOS');
  const taken = FILES.filter((name) => existsSync(join(folder, name)));
  if (taken.length > 0 && !request.force) {
    throw new InputError(
      `${request.output} already has ${taken.join(', ')}; choose another folder, or give --force to replace them`,
    );
  }
  const isNew =
    withFileErrors('write', folder, () => mkdirSync(folder, { recursive: true })) !== undefined;
  try {
    const outputs = FILES.map((name) => join(folder, name));
    return await withReproduction(request, outputs, context, (reproduction, session) =>
      write({ ...request, output: folder }, reproduction, session, context),
    );
  } finally {
    if (isNew && readdirSync(folder).length === 0) rmdirSync(folder);
  }
}

async function write(
  request: ReportRequest,
  reproduction: Reproduction,
  session: Session,
  context: JobContext,
): Promise<BugReport> {
  const { fault, bench, test, text } = reproduction;
  const { output: folder } = request;
  const input = `input.${extensionOf(text)}`;
  const demonstrator = new Demonstrator(reproduction, request);
  const reducer = reducerFor(reproduction, request, context, (best) =>
    writeFileAtomically(join(folder, input), best),
  );
  await reducer.run(test.holds, (best) => demonstrator.isConvincing(best));
  context.progress({ stage: 'Writing the report', done: 0 });
  const shown = (await demonstrator.show(reducer.best)) ?? demonstrator.byCode(reducer.best);
  // An earlier report's files must not pass for this one's.
  for (const name of FILES.filter((one) => !(one in shown.files)))
    rmSync(join(folder, name), { force: true });
  for (const [name, contents] of Object.entries(shown.files))
    writeFileAtomically(join(folder, name), contents);
  chmodSync(join(folder, 'run.sh'), 0o755);
  const { status, output } = await runScript(folder, context.signal);
  if (status !== FAULT_SHOWS) {
    throw new InputError(
      `${folder} has the reduced input, but its run.sh ended with ${status} and did not show the fault:\n${output}`,
    );
  }
  const reduction = summaryOf(reproduction, reducer);
  const notes = session
    .bookmarks()
    .filter((one) => one.function === fault.entry?.id && one.label + one.note !== '');
  const known = { recipe: bench.recipe, reduction, shown, input, output, notes };
  writeFileAtomically(join(folder, 'issue.md'), await issueOn(known, reproduction, request));
  const files = FILES.filter((name) => existsSync(join(folder, name)));
  const obstacle = shown.demonstration === 'code' ? demonstrator.obstacle : undefined;
  return { ...reduction, folder, files, demonstration: shown.demonstration, obstacle, output };
}

/** The step and its diff are those of the reduced input, so that is recorded and bisected once more. */
async function issueOn(
  known: Omit<Issue, 'session' | 'blame'>,
  { bench, fault, around }: Reproduction,
  { seed, effort }: ReportRequest,
): Promise<string> {
  const { text, function: name } = known.reduction;
  for (const whole of [true, false]) {
    if (name === null || !(await bench.record(text, whole))) continue;
    const blame =
      fault.blame && (await bisectCandidate(bench.session, name, { seed, effort }, around.signal));
    if (blame?.pass !== fault.blame?.pass) continue;
    return withSession(bench.session, (session) => issueText({ ...known, session, blame }));
  }
  return issueText({ ...known, session: undefined, blame: undefined });
}
