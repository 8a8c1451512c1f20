/** Captures llc with the probe, and has the same llc judge the result. */
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { allocationBaseline, checkAllocation } from '../../../src-core/check/allocation/checker.ts';
import { machineFrom, type Machine } from '../../../src-core/machine/machine.ts';
import { inRuns, type RegisterTables } from '../../../src-core/machine/registers/tables.ts';
import type { FunctionEntry } from '../../../src-core/session/contents.ts';
import { WHOLE_PASSES } from '../../../src-core/sources/probe/function.ts';
import type { Timeline } from '../../../src-core/timeline/timeline.ts';
import { checkSession } from '../../../src-main/services/check.ts';
import { jobContext } from '../../../src-main/services/job.ts';
import { built } from '../../../src-main/services/probe/build.ts';
import { findLlvm } from '../../../src-main/services/probe/llvm-config.ts';
import { stateText } from '../../../src-main/services/state.ts';
import { openTimeline } from '../../../src-main/services/timelines.ts';
import { withSession, type Session } from '../../../src-main/store/session.ts';
import { attempt, CLI, FULL, tool } from '../../support/process.ts';
import { cached } from '../support/cache.ts';
import { sourceOf, type Program } from '../support/programs.ts';
import { falseClaims } from './claims.ts';
import { compareWithDumps, machineDumps, type TargetNames } from './dumps.ts';

export const MAIN_TRIPLES = [
  'x86_64-linux-gnu',
  'riscv64-linux-gnu',
  'aarch64-linux-gnu',
  'thumbv7m-linux-gnueabi',
];

/** The first alone, unless the long runs are asked for. */
export function sampled<Case>(cases: readonly Case[]): readonly Case[] {
  return FULL ? cases : cases.slice(0, 1);
}

export function irFor(program: Program, flags: readonly string[], version = 22): string {
  const source = sourceOf(program);
  const argv = [`clang-${version}`, '-O2', '-w', ...flags, '-S', '-emit-llvm', source];
  const name = `${program.replace(/^.*\/|\.c$/g, '')}.ll`;
  return cached(name, [argv, readFileSync(source, 'latin1')], (path) =>
    tool([...argv, '-o', path]),
  );
}

/** Runs the probe alone, which writes the files `events` and `a.s`. */
export async function runProbe(input: string, at: (name: string) => string): Promise<void> {
  const context = jobContext();
  const llvm = await findLlvm({ program: 'llc-22', directory: '.', major: 22 }, context.signal);
  const argv = [await built('probe', llvm, context), `-probe-whole=${WHOLE_PASSES.join()}`];
  const descriptor = openSync(at('events'), 'w');
  tool([...argv, input, '-o', at('a.s')], { stdio: ['ignore', 'pipe', 'pipe', descriptor] });
  closeSync(descriptor);
}

export interface Trial {
  /** llc and its options, without an output. */
  readonly argv: readonly string[];
  readonly folder: string;
  /** How many functions to compare with dumps, which take llc seconds for each in a large module. */
  readonly sample?: number;
  /** How many to print after each pass, for llc to read. */
  readonly printed?: number;
}

export interface Findings {
  readonly functions: number;
  /** How many states were compared with dumps, and how many llc was given to read. */
  readonly states: number;
  readonly printed: number;
  /** How many runs of the allocator and of the rewriter the checker followed. */
  readonly allocations: number;
  readonly faults: string[];
}

export async function tryProbe(trial: Trial): Promise<Findings> {
  const { argv, folder } = trial;
  const [record, ours, theirs] = ['s', 'captured.s', 'dumped.s'].map((name) => join(folder, name));
  const command = ['capture', '--probe', '--force', '--record', record, '--', ...argv, '-o', ours];
  const { status, stderr } = attempt([process.execPath, CLI, ...command]);
  if (status !== 0) throw new Error(stderr);
  const { failures } = await checkSession({ session: record }, jobContext());
  const names = await withSession(record, (session) =>
    sampleOf(session.functions(), trial.sample).map(({ name }) => name),
  );
  const dumps = await machineDumps([...argv, `-filter-print-funcs=${names.join()}`, '-o', theirs]);
  return withSession(record, (session) => {
    const entries = session.functions().filter(({ hasTimeline }) => hasTimeline);
    const faults = [...session.info.notices, ...failures.map(({ message }) => message)];
    if (!readFileSync(theirs).equals(readFileSync(ours))) faults.push("the output is not llc's");
    const description = session.machine(entries[0].id)!;
    const machine = machineFrom(description);
    const spelled = namesIn(description.registers as RegisterTables);
    const counts = { functions: entries.length, states: 0, printed: 0, allocations: 0 };
    for (const entry of entries) {
      const timeline = openTimeline(session, entry);
      const violations = allocationFaults(timeline, machine);
      counts.allocations += violations.length;
      faults.push(...violations.flat());
      faults.push(...falseClaims(timeline));
      const own = dumps.get(entry.name) ?? [];
      const { states, difference } = compareWithDumps(timeline, own, machine, spelled);
      counts.states += states;
      if (difference) faults.push(difference);
    }
    for (const entry of sampleOf(entries, trial.printed ?? 0)) {
      const refusals = readBack(session, entry, trial);
      counts.printed += refusals.length;
      faults.push(...refusals.flat());
    }
    return { ...counts, faults };
  });
}

function namesIn({ listed, masks, classes }: RegisterTables): TargetNames {
  const names = listed.map(({ name }) => name);
  const preserved = Object.entries(masks).map(
    ([name, runs]) => [name, inRuns(runs, names)] as const,
  );
  return { masks: Object.fromEntries(preserved), classes: classes.map(({ name }) => name) };
}

/** The one with the most reloads for its size, and others from all over the module. */
function sampleOf(entries: readonly FunctionEntry[], count = Infinity): FunctionEntry[] {
  const density = ({ reloads, steps }: FunctionEntry) => (reloads ?? 0) / steps;
  const [densest] = entries.toSorted((a, b) => density(b) - density(a));
  const stride = Math.max(1, Math.floor(entries.length / count));
  return [...new Set([densest, ...entries.filter((_, at) => at % stride === 0)])].slice(0, count);
}

/** A list for each run of a pass that asks for the checker. */
export function allocationFaults(timeline: Timeline, machine: Machine): string[][] {
  return timeline.passes
    .filter(({ allocationProof, firstStep, lastStep }) => allocationProof && firstStep <= lastStep)
    .map(({ name, firstStep, lastStep }) => {
      const baseline = allocationBaseline(timeline.seek(firstStep - 1), machine);
      const violations = checkAllocation(baseline, timeline.seek(lastStep));
      const messages = violations?.map(({ message }) => message) ?? ['nothing is known'];
      return messages.map((message) => `${timeline.fn.name} after ${name}: ${message}`);
    });
}

/** A list for each machine pass that changed the function: llc's objection to the state after it. */
function readBack(session: Session, entry: FunctionEntry, { argv, folder }: Trial): string[][] {
  const timeline = openTimeline(session, entry);
  const path = join(folder, 'state.mir');
  return timeline.passes
    .filter(({ firstStep, lastStep }) => firstStep <= lastStep)
    .filter(({ lastStep }) => timeline.seek(lastStep).has('machine'))
    .map(({ name, lastStep }) => {
      writeFileSync(path, stateText(session, entry, timeline.seek(lastStep)));
      const options = argv.filter((word) => /^-m(cpu|attr|triple)=/.test(word));
      const { status, stderr } = attempt([argv[0], ...options, '-run-pass=none', path, '-o', '-']);
      const objection = /^.*(error|Bad machine code).*\n.*\n.*/m.exec(stderr)?.[0] ?? stderr;
      // llc cannot read such an entry in its own MIR either.
      if (objection.includes("Can't parse target-specific constant pool entries")) return [];
      return status === 0 ? [] : [`${entry.name} after ${name}, llc says: ${objection}`];
    });
}
