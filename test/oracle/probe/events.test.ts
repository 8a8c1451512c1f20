/** The stream of events, read without a session: what is planted in it, and which steps are settled. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Investigation } from '../../../src-core/check/bisect/investigation.ts';
import { ExecutionOracle } from '../../../src-core/check/oracles/execution.ts';
import { verifyState } from '../../../src-core/check/verifier/index.ts';
import { findSemantics } from '../../../src-core/isa/registry.ts';
import { machineFrom } from '../../../src-core/machine/machine.ts';
import { opcodeResolver } from '../../../src-core/mir/opcodes.ts';
import { printDump } from '../../../src-core/sources/dumps/print.ts';
import type { FunctionEvent } from '../../../src-core/sources/probe/events.ts';
import { ProbedFunction, Reader } from '../../../src-core/sources/probe/function.ts';
import { Timeline } from '../../../src-core/timeline/timeline.ts';
import { EventFile } from '../../../src-main/services/probe/event-file.ts';
import { packagePath } from '../../../src-main/system/installation.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { allocationFaults, irFor, MAIN_TRIPLES, runProbe, sampled } from './support.ts';

const SMALL = packagePath('test', 'oracle', 'probe', 'small.c');

async function probe(triple: string, name: string) {
  const at = scratchFolder();
  await runProbe(irFor(SMALL, [`--target=${triple}`]), at);
  const file = new EventFile(at('events'));
  file.catchUp();
  const { module } = file;
  const events = [...file.eventsOf(module.idOf(name)!)].flat();
  file.close();
  expect(readFileSync(at('a.s'), 'utf8')).toContain(name);
  const record = (stream: readonly FunctionEvent[]) => {
    const fn = new ProbedFunction(name);
    fn.read([stream], new Reader(module, findSemantics));
    const [recording, target] = [fn.finish()!, findSemantics(fn.subtarget!)];
    return { target, open: () => new Timeline(recording, opcodeResolver(target)) };
  };
  return { module, events, record, machine: machineFrom(module.target.describe()!) };
}

/** Copies of the stream in which a register's last assignment is to a candidate that was taken. */
function* withWrongAssignments(events: readonly FunctionEvent[]): Generator<FunctionEvent[]> {
  for (const [at, event] of events.entries()) {
    const tried = events.slice(0, at).findLast(([name]) => name === 'tried' || name === 'take');
    if (event[0] !== 'assign' || tried?.[0] !== 'tried') continue;
    const [, stack, reg, right] = event;
    const isMoved = events.slice(at).some((one) => one[0] === 'unassign' && one[2] === reg);
    const wrong = tried.slice(1).find((obstacle) => obstacle[2] === 'call')?.[0] as number;
    if (isMoved || !wrong || wrong === right) continue;
    yield events.map((one, place): FunctionEvent => {
      if (place === at) return ['assign', stack, reg, wrong];
      const isHome = place > at && one[0] === 'home' && one[1] === reg && one[2] === right;
      return isHome ? ['home', reg, wrong, one[3], one[4]] : one;
    });
  }
}

test.for(sampled(MAIN_TRIPLES))(
  'on %s, the checker catches a register that a call destroys',
  async (triple) => {
    const { events, record, machine } = await probe(triple, 'choose');
    const faults = (stream: readonly FunctionEvent[]) =>
      allocationFaults(record(stream).open(), machine).flat();
    expect(faults(events)).toEqual([]);
    const planted = [...withWrongAssignments(events)];
    expect(planted.length).toBeGreaterThan(2);
    for (const stream of planted)
      expect(faults(stream)[0]).toMatch(/after greedy: .* needs the value/);
  },
);

test('each IR step ends in the text that LLVM printed', async () => {
  const { events, record } = await probe(MAIN_TRIPLES[0], 'choose');
  const timeline = record(events).open();
  const texts = new Set(events.flatMap((event) => (event[0] === 'ir' ? event[1].trim() : [])));
  expect(texts.size).toBeGreaterThan(1);
  [...texts].forEach((text, step) =>
    expect(printDump(timeline.seek(step), undefined).trim()).toBe(text),
  );
});

test.for(sampled(MAIN_TRIPLES))(
  'on %s, each settled step verifies, and does what the IR does',
  async (triple) => {
    const { module, events, record } = await probe(triple, 'choose');
    const { open, target } = record(events);
    const investigation = new Investigation({ open, target, module: module.ir });
    const oracle = new ExecutionOracle(investigation, module.ir!, { effort: 0.05 });
    const timeline = open();
    const settled = [...Array(timeline.lastStep + 1).keys()].filter((step) =>
      timeline.isSettled(step),
    );
    const faults = settled.flatMap((step) => {
      const violations = verifyState(timeline.seek(step), { module: module.ir!, target });
      const fault = violations.at(0)?.message ?? (oracle.follow(step) ? undefined : 'it differs');
      return fault ? `step ${step} in ${timeline.step(step).pass}: ${fault}` : [];
    });
    expect(faults).toEqual([]);
    expect(settled.length).toBeGreaterThan(
      2 * new Set(timeline.passes.map(({ lastStep }) => lastStep)).size,
    );
  },
);
