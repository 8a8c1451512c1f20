/** What is wrong in a session, and the test that says whether another input has the same fault. */
import type { FunctionEntry } from '../../../src-core/session/contents.ts';
import { showsFault, type Findings } from '../../../src-core/session/findings.ts';
import type { BisectRequest, BisectResult } from '../../../src-core/session/reports/bisect.ts';
import { gistOf } from '../../../src-core/check/reduction/signature.ts';
import { findCrash } from '../../../src-core/sources/dumps/log/crash.ts';
import { InputError } from '../../../src-core/support/errors.ts';
import { withSession, type Session } from '../../store/session.ts';
import { bisectOpenSession } from '../bisect/index.ts';
import { demangle } from '../demangle.ts';
import { exactQuery, findFunction } from '../find-function.ts';
import { jobContext, type JobContext } from '../job.ts';
import type { Bench } from './bench.ts';

export interface Fault {
  readonly module: number;
  /** Undefined when the compiler crashed outside any function. */
  readonly entry: FunctionEntry | undefined;
  /** What bisect blames. Undefined when the compiler itself failed. */
  readonly blame: BisectResult | undefined;
}

export type Search = Pick<BisectRequest, 'function' | 'seed' | 'effort'>;

export interface FaultTest {
  /** As quick as it can be, for the many candidates. */
  readonly holds: (text: string) => Promise<boolean>;
  /** With every oracle, for the result. */
  readonly isConfirmed: (text: string) => Promise<boolean>;
}

/** Most candidates lack the fault, and cost the whole budget, so the least that finds it is used. */
const QUICK_EFFORTS = [0.04, 0.2, 1];

/** The function that `findFault` would begin with, from what the session already knows. */
export function knownCulprit(
  session: Session,
  query: string | undefined,
): FunctionEntry | undefined {
  const all = session.functions();
  if (query !== undefined) return findFunction(all, query);
  const found = (session.findings() as Findings).findLast(({ result }) => showsFault(result));
  return all.find(({ error }) => error) ?? all.find(({ id }) => id === found?.function);
}

/** Bisects if it has to. The caller must have the user's consent to run the session's command. */
export async function findFault(
  session: Session,
  search: Search,
  context: JobContext,
): Promise<Fault> {
  const known = knownCulprit(session, search.function);
  if (known?.error && known.error.kind !== 'invalid')
    return { module: known.module, entry: known, blame: undefined };
  const [first] = session.modules();
  if (!known && first && session.info.notices.some((notice) => findCrash(notice))) {
    return { module: first.id, entry: undefined, blame: undefined };
  }
  const request = { ...search, function: known && exactQuery(known), trust: true };
  const { result, findings } = await bisectOpenSession(session, request, context);
  const id = findings.find(({ verdict }) => verdict === 'broken')?.function;
  const entry = id === undefined ? undefined : session.function(id);
  if (entry) return { module: entry.module, entry, blame: result };
  if (known?.error) return { module: known.module, entry: known, blame: undefined };
  const subject = known ? demangle(known.name) : session.path;
  throw new InputError(
    `${subject} shows no fault: nothing crashed, and bisect blames no pass. ${result.evidence.summary}`,
  );
}

/** Undefined if `text` does not have the fault under the bench's recipe. */
export function testFor(
  fault: Fault,
  bench: Bench,
  text: string,
  search: Search,
  signal: AbortSignal,
): Promise<FaultTest | undefined> {
  const { entry, blame } = fault;
  return entry && blame
    ? blameTest(entry.name, blame, bench, text, search, signal)
    : crashTest(entry, bench, text);
}

async function crashTest(
  entry: FunctionEntry | undefined,
  bench: Bench,
  text: string,
): Promise<FaultTest | undefined> {
  const first = await bench.crashOn(text, entry?.name);
  // llc and clang word the same error differently, up to its last colon.
  const said = gistOf(entry?.error?.message ?? '').replace(/^.*: |^LLVM crashed$/, '');
  if (!first?.signature.includes(said)) return undefined;
  const holds = async (candidate: string): Promise<boolean> =>
    (await bench.crashOn(candidate, entry?.name))?.signature === first.signature;
  return { holds, isConfirmed: () => Promise.resolve(true) };
}

interface Method extends Pick<BisectRequest, 'interpretOnly' | 'effort'> {
  readonly whole?: boolean;
}

async function blameTest(
  name: string,
  blame: BisectResult,
  bench: Bench,
  text: string,
  { seed, effort = 1 }: Search,
  signal: AbortSignal,
): Promise<FaultTest | undefined> {
  let needsChange: boolean | undefined;
  const judge = async (candidate: string, { whole, ...method }: Method): Promise<boolean> => {
    if (!(await bench.record(candidate, whole))) return false;
    const hasCulprit = await withSession(bench.session, (session) =>
      isChangedBy(session, name, blame.pass),
    );
    // A pass that only makes a plan is blamed without having changed anything.
    if (!hasCulprit && needsChange) return false;
    needsChange ??= hasCulprit;
    const result = await bisectCandidate(bench.session, name, { ...method, seed }, signal);
    return result !== undefined && isSameBlame(blame, result);
  };
  const needsLlvm = ['real-machine', 'llvm-verifier', 'whole-module'].includes(blame.oracle ?? '');
  const isOwn = 'options' in bench.recipe;
  const thorough = { whole: true, effort };
  const methods: Method[] = [
    ...(needsLlvm
      ? []
      : QUICK_EFFORTS.slice(isOwn ? 1 : 0).map((share) => ({
          interpretOnly: true,
          effort: share * effort,
        }))),
    ...(isOwn ? [] : [{ effort: QUICK_EFFORTS[1] * effort }, { effort }, thorough]),
  ];
  for (const method of methods) {
    if (!(await judge(text, method))) continue;
    return {
      holds: (candidate) => judge(candidate, method),
      isConfirmed: (candidate) =>
        isOwn || method === thorough ? Promise.resolve(true) : judge(candidate, thorough),
    };
  }
  return undefined;
}

function isChangedBy(session: Session, name: string, pass: string | null): boolean {
  const entry = session.functions().find((one) => one.name === name && one.hasTimeline);
  return entry !== undefined && session.recording(entry.id).passes.some((run) => run.name === pass);
}

/** Undefined if the session lacks the function. */
export function bisectCandidate(
  path: string,
  name: string,
  request: BisectRequest,
  signal: AbortSignal,
): Promise<BisectResult | undefined> {
  return withSession(path, async (session) => {
    if (!session.functions().some((entry) => entry.name === name)) return undefined;
    const asked = { ...request, function: name, trust: true, jobs: 1 };
    return (await bisectOpenSession(session, asked, jobContext({ signal }))).result;
  });
}

/** An input that runs into undefined behaviour proves less, so a candidate may not come to need one. */
function isSameBlame(wanted: BisectResult, found: BisectResult): boolean {
  const isUndefined = ({ evidence }: BisectResult): boolean =>
    evidence.expected?.ending === 'undefined';
  const rule = ({ evidence }: BisectResult): string | undefined => evidence.violations?.at(0)?.rule;
  return (
    found.verdict === 'broken' &&
    found.pass === wanted.pass &&
    found.oracle === wanted.oracle &&
    rule(found) === rule(wanted) &&
    (isUndefined(wanted) || !isUndefined(found))
  );
}
