/** The fixture is model-written in the form of LLVM's log, for a target that we have no tables for. */
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { originalOf } from '../../src-core/analysis/intervals/tables.ts';
import { opcodeResolver } from '../../src-core/mir/opcodes.ts';
import { printMachineFunction } from '../../src-core/mir/printer/index.ts';
import type { VirtReg } from '../../src-core/model/register.ts';
import {
  importAllocation,
  SectionReader,
  type ImportedAllocation,
} from '../../src-core/sources/allocator-log/index.ts';
import { LineCleaner } from '../../src-core/sources/dumps/log/lines.ts';
import { checkReplay } from '../../src-core/timeline/check.ts';
import { Timeline } from '../../src-core/timeline/timeline.ts';
import { listSteps } from '../../src-main/services/log.ts';
import { queueHead } from '../../src-renderer/views/ranges/queue-head.ts';
import { FULL } from '../support/process.ts';

const LOG = readFileSync(new URL('fixtures/allocator.log', import.meta.url), 'utf8');

function importAll(text: string): ImportedAllocation[] {
  const imported: ImportedAllocation[] = [];
  const reader = new SectionReader((log) => imported.push(importAllocation(log, undefined)));
  const cleaner = new LineCleaner((lines) => reader.push(lines));
  cleaner.push(text);
  cleaner.finish();
  reader.end();
  return imported;
}

function timelineOf({ recording }: ImportedAllocation): Timeline {
  return new Timeline(recording!, opcodeResolver(undefined));
}

function story(text: string) {
  const [imported] = importAll(text);
  const timeline = timelineOf(imported);
  expect(checkReplay(timeline)).toBeUndefined();
  const steps = [...listSteps(timeline)].map(({ kind, summary }) => `${kind}: ${summary}`);
  const code = printMachineFunction(timeline.seek(timeline.lastStep), undefined);
  return { steps, code, problem: imported.problem };
}

/** As a mailing list's archive does it. */
function mailed(text: string, width: number): string {
  const wrap = new RegExp(`(?=.{${width + 1}})(.{30,${width}}\\S) (?=\\S)`, 'g');
  return text.replace(/(\d)@/g, '$1 at ').replace(wrap, '$1\n');
}

test('each decision of the log is a step', () => {
  const { steps, code } = story(LOG);
  expect(steps.slice(1, 15)).toEqual([
    "enqueue: 4 registers wait in LLVM's queue.",
    'assign: %0 was assigned to $x10.',
    'evict: %2 evicted %0 from $x10.',
    'assign: %2 was assigned to $x10.',
    'split: %0 was split by region, into %4, %5.',
    'spill: %5, a piece of %0, was spilled.',
    'fold: The access to the spilled %5 was folded into SW at 24r.',
    'reload: %5 is reloaded by %6 = LW at 104r.',
    'assign: %4 was assigned to $x10.',
    'assign: %1 was assigned to $x10.',
    'assign: %3 was assigned to $x10.',
    'assign: %6 was assigned to $x12.',
    'recolor: %6 was recoloured to $x11.',
    "reconcile: LLVM's final map and listing agree with the steps so far, and add the kill flags.",
  ]);
  expect(code).toContain('SW killed renamable $x10, killed renamable $x11, 0');
  expect(code).not.toMatch(/COPY|%\d/);
});

test('a store that was folded counts as a spill', () => {
  expect(importAll(LOG)[0].spills).toEqual({ stores: 1, reloads: 1 });
});

test('the queue and the split family move with the steps', () => {
  const timeline = timelineOf(importAll(LOG)[0]);
  const queueAt = (step: number) => queueHead(timeline.seek(step), 4).head;
  expect([1, 2, 3, 5].map(queueAt)).toEqual([
    [0, 2, 1, 3],
    [2, 1, 3],
    [0, 1, 3],
    [5, 4, 1, 3],
  ]);
  expect(originalOf(timeline.seek(8), 6 as VirtReg)).toBe(0);
});

test.each([
  ['wrapped at 72 columns', mailed(LOG, 72)],
  ['wrapped at 78 columns', mailed(LOG, 78)],
  ['copied from a web page', LOG.replaceAll(' ', '\u00a0')],
  ['from a Docker build', LOG.replace(/^/gm, '#7 0.25 ')],
  ['quoted in a reply', LOG.replace(/^/gm, '> ')],
  ['with CRLF and spaces for tabs', LOG.replaceAll('\t', '    ').replaceAll('\n', '\r\n')],
  [
    'among dumps',
    LOG.replace('********** REWRITE', '# *** IR Dump After greedy ***:\n16B\t  NOISE\n$&'),
  ],
])('a log %s reads the same', (_, text) => {
  expect(text).not.toBe(LOG);
  expect(story(text)).toEqual(story(LOG));
});

test('a renumbering that the log does not mention is followed', () => {
  const [before, after] = LOG.split(/(?=\treload: {3}104r)/);
  const renumbered = after.replace(/\b(128|112|104)(?=[Br])/g, (index) => `${Number(index) + 8}`);
  expect(story(before + renumbered).steps.join()).toContain('agree with the steps so far');
});

test('a change that the log leaves out is counted, and makes the states before it unsettled', () => {
  const silent = LOG.replace(/\treload:.*\n/, '');
  expect(story(silent).steps.join()).toMatch(/differ in 1 place/);
  expect(story(silent).code).toBe(story(LOG).code);
  expect(timelineOf(importAll(silent)[0]).isSettled(2)).toBe(false);
  expect(timelineOf(importAll(LOG)[0]).isSettled(2)).toBe(true);
});

test('a log cut short by a crash keeps its steps', () => {
  const { steps, problem } = story(LOG.slice(0, LOG.indexOf('selectOrSplit GPR:%5')));
  expect(steps.at(-1)).toMatch(/^split/);
  expect(problem).toMatch(/ends before the allocator has finished/);
});

test('a mutated log gives a timeline that replays, or a message', { timeout: 3_600_000 }, () => {
  const index = fc.noBias(fc.nat(LOG.length));
  const inserted = fc.constantFrom('', '9', '\n', '%', ' ', ',', '(', '99999999999', '%bb.7');
  const mutation = fc.tuple(index, fc.nat(60), inserted);
  const property = fc.property(fc.array(mutation, { minLength: 1, maxLength: 3 }), (mutations) => {
    const text = mutations.reduce(
      (all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut),
      LOG,
    );
    for (const imported of importAll(text)) {
      if (!imported.recording) expect(imported.problem).toBeDefined();
      else expect(checkReplay(timelineOf(imported))).toBeUndefined();
    }
  });
  fc.assert(property, { seed: 1, numRuns: FULL ? 30_000 : 400 });
});
