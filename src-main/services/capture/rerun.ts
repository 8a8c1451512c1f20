/**
 * Bisects a captured command over real rebuilds: to a run of a pass with `-opt-bisect-limit`, then
 * to one of its transformations with `-debug-counter`, where LLVM has a counter for it.
 *
 * Each of clang's jobs counts its own runs from 1, so the jobs are run one by one, each with a limit of
 * its own. Their runs are searched as one list: the files before the one in question are built in
 * full, and those after it with no optional pass.
 */
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  between,
  narrow,
  type Bounds,
  type Judge as CandidateJudge,
} from '../../../src-core/check/bisect/narrow.ts';
import { limitFlag } from '../../../src-core/check/real/narrowing.ts';
import type { Command } from '../../../src-core/session/contents.ts';
import type { Judgement, Verdict } from '../../../src-core/session/reports/bisect.ts';
import { InputError } from '../../../src-core/support/errors.ts';
import { withScratchFolder } from '../../system/cleanup.ts';
import type { JobContext } from '../job.ts';
import { renameOutputs } from './arguments.ts';
import { jobsOf, redirected, withFlags, type Job } from './jobs.ts';
import { runToEnd, type Surroundings } from './run.ts';
import { identifyTool, type Tool } from './tool.ts';

/** Judges the file that a rebuild wrote, or the folder of them if it wrote several. */
export type Judge = (output: string) => Judgement | Promise<Judgement>;

export interface Culprit {
  /** The least `-opt-bisect-limit` that is bad. */
  readonly limit: number;
  /** Lower than `limit` when the runs between could not be judged. */
  readonly firstLimit: number;
  readonly pass: string;
  /** What the pass ran on, as LLVM words it. */
  readonly unit: string;
  /** The file that was being compiled, if the command compiles several. */
  readonly file?: string;
  /** The transformation, counted from 0, that makes the difference. */
  readonly counter?: { readonly name: string; readonly index: number };
  /** The command that gives the first bad build, or the first bad object of `file`. */
  readonly argv: readonly string[];
}

export interface RerunResult {
  readonly verdict: Verdict;
  readonly summary: string;
  readonly rebuilds: number;
  readonly culprit?: Culprit;
}

/** From here on, `-debug-counter` takes ranges. */
const COUNTER_RANGES = 19;
/** A range that no count reaches, which is how to ask for no transformation at all. */
const NEVER = '1000000000000';

export async function bisectRebuilds(
  command: Command,
  judge: Judge,
  context: JobContext,
): Promise<RerunResult> {
  const tool = await identifyTool(command, context.signal);
  const jobs = await jobsOf(tool, context.signal);
  return withScratchFolder(async (scratch) => {
    const around = { directory: command.directory, scratch, signal: context.signal };
    const rebuilder = new Rebuilder(tool, jobs, around, judge, context);
    return { ...(await search(rebuilder)), rebuilds: rebuilder.count };
  });
}

interface Rebuild {
  readonly judgement: Judgement;
  /** What each job that ran wrote to standard error. */
  readonly messages: readonly string[];
}

/** One run of an optional pass. `limit` is its number within its job. */
interface PassRun {
  readonly job: number;
  readonly limit: number;
  readonly pass: string;
  readonly unit: string;
}

type Cut = Pick<PassRun, 'job' | 'limit'>;

const NO_LIMIT = -1;
const PASS_RUN = /^BISECT: running pass \((\d+)\) (.*?) on (.*?)\r?$/gm;

/** Builds in a scratch folder, so that the user's own files are left alone. */
class Rebuilder {
  count = 0;

  constructor(
    readonly tool: Tool,
    readonly jobs: readonly Job[],
    private readonly around: Surroundings,
    private readonly judge: Judge,
    private readonly context: JobContext,
  ) {}

  /** `flags` are for the job that is cut. A build in which a tool fails is bad. */
  async build(cut: Cut, flags: readonly string[] = []): Promise<Rebuild> {
    const { tool, around, context } = this;
    context.progress({ stage: `Rebuild ${++this.count}`, done: this.count });
    const folder = join(around.scratch, 'build');
    rmSync(folder, { recursive: true, force: true });
    const jobs = redirected(this.jobs, folder);
    const messages: string[] = [];
    for (const [index, { argv, product }] of jobs.entries()) {
      const limit = index === cut.job ? cut.limit : index < cut.job ? NO_LIMIT : 0;
      const added = [limitFlag(limit), ...(index === cut.job ? flags : [])];
      const finished = await runToEnd(product ? withFlags(tool, argv, added) : argv, around);
      messages.push(finished.messages);
      if (finished.failure) return { judgement: 'bad', messages };
    }
    return { judgement: await this.judge(resultOf(jobs, folder)), messages };
  }

  /** A cut after the last job, which leaves every pass on. */
  get whole(): Cut {
    return { job: this.jobs.length, limit: NO_LIMIT };
  }
}

/** The output that no later job reads, or a folder with all of them. */
function resultOf(jobs: readonly Job[], folder: string): string {
  const results = jobs
    .filter(({ output }, index) => !jobs.slice(index + 1).some(({ argv }) => argv.includes(output)))
    .map(({ output }) => output);
  if (results.length === 1) return results[0];
  const gathered = join(folder, 'all-outputs');
  mkdirSync(gathered);
  for (const path of results) renameSync(path, join(gathered, basename(path)));
  return gathered;
}

async function search(rebuilder: Rebuilder): Promise<Omit<RerunResult, 'rebuilds'>> {
  const whole = await rebuilder.build(rebuilder.whole);
  const runs = whole.messages.flatMap((text, job) =>
    [...text.matchAll(PASS_RUN)].map(([, limit, pass, unit]) => ({
      job,
      limit: Number(limit),
      pass,
      unit,
    })),
  );
  const messages = whole.messages.join('').trimEnd();
  if (runs.length === 0 && whole.judgement === 'bad' && messages !== '') {
    throw new InputError(`the captured command no longer runs:\n${messages}`);
  }
  if (whole.judgement === 'good')
    return { verdict: 'clean', summary: 'The test passes on the full build.' };
  if (whole.judgement === 'unknown') return inconclusive('The test cannot judge the full build.');
  if (runs.length === 0 || (await rebuilder.build({ job: 0, limit: 0 })).judgement !== 'good') {
    return inconclusive(
      'The test does not pass with every optional pass off, so -opt-bisect-limit cannot tell.',
    );
  }
  const judgeRuns = async (count: number): Promise<Judgement> =>
    (await rebuilder.build(runs[count - 1])).judgement;
  const { good, bad } = await narrowRange(0, runs.length, judgeRuns);
  const culprit = await culpritAt(rebuilder, runs[bad - 1], bad - 1 - good);
  return { verdict: 'broken', summary: describe(culprit), culprit };
}

/** `unjudged` is the number of runs just before this one that the test could not judge. */
async function culpritAt(rebuilder: Rebuilder, run: PassRun, unjudged: number): Promise<Culprit> {
  const { tool, jobs } = rebuilder;
  const { limit, pass, unit } = run;
  const counter = unjudged === 0 ? await searchCounters(rebuilder, run) : undefined;
  const flags = [
    limitFlag(limit),
    ...(counter ? [counterFlag(counter.name, counter.index + 1)] : []),
  ];
  const found = { limit, firstLimit: Math.max(1, limit - unjudged), pass, unit, counter };
  if (jobs.filter(({ product }) => product).length === 1) {
    return { ...found, argv: withFlags(tool, tool.command.argv, flags) };
  }
  // The driver would give the flags to every file, so this is the job itself.
  const { argv, input } = jobs[run.job];
  const here = renameOutputs(argv, (path) => basename(path));
  return { ...found, file: input, argv: withFlags(tool, here, flags) };
}

function inconclusive(summary: string): Omit<RerunResult, 'rebuilds'> {
  return { verdict: 'inconclusive', summary };
}

function describe({ limit, firstLimit, pass, unit, file, counter }: Culprit): string {
  const doubt =
    firstLimit < limit ? `, or a run from ${firstLimit} on, which the test could not judge` : '';
  const detail = counter
    ? ` The transformation is number ${counter.index} of the counter ${counter.name}.`
    : '';
  return `The test first fails with run ${limit}${file ? ` of ${file}` : ''}: ${pass} on ${unit}${doubt}.${detail}`;
}

/** Lets the first `count` transformations happen. */
function counterFlag(name: string, count: number): string {
  return `-debug-counter=${name}=${count === 0 ? NEVER : count === 1 ? '0' : `0-${count - 1}`}`;
}

/** The pass's counters are those that count further once it runs. Some builds count nothing. */
async function searchCounters(rebuilder: Rebuilder, cut: Cut): Promise<Culprit['counter']> {
  if (rebuilder.tool.version.major < COUNTER_RANGES) return undefined;
  const before = await countsAt(rebuilder, { ...cut, limit: cut.limit - 1 });
  for (const [name, after] of await countsAt(rebuilder, cut)) {
    const start = before.get(name) ?? 0;
    const judgeCount = async (count: number): Promise<Judgement> =>
      (await rebuilder.build(cut, [counterFlag(name, count)])).judgement;
    if (after <= start || (await judgeCount(start)) !== 'good') continue;
    const { good, bad } = await narrowRange(start, after, judgeCount);
    if (bad === good + 1) return { name, index: good };
  }
  return undefined;
}

async function countsAt(rebuilder: Rebuilder, cut: Cut): Promise<Map<string, number>> {
  const { messages } = await rebuilder.build(cut, ['-print-debug-counter']);
  const rows = [...(messages.at(cut.job) ?? '').matchAll(/^([\w-]+)\s*: \{(\d+),/gm)];
  return new Map(rows.map(([, name, count]) => [name, Number(count)]));
}

function narrowRange(good: number, bad: number, judge: CandidateJudge): Promise<Bounds> {
  return narrow({ good, bad }, between({ good, bad }), judge);
}
