import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { ASSIGNMENTS } from '../../../src-core/mir/tables.ts';
import { checkReplay } from '../../../src-core/timeline/check.ts';
import { expectStatesToBeDumps, importText, statesOf, stepsOf } from '../../support/imported.ts';
import { FULL } from '../../support/process.ts';
import { logOf, VARIED, variedIr } from './logs.ts';

const TRIPLES = [
  'thumbv6m-none-eabi',
  'aarch64-linux-gnu',
  'x86_64-linux-gnu',
  'riscv64-linux-gnu',
];

function expectFaithful(log: string) {
  const { functions } = importText(log);
  expect(functions.length).toBeGreaterThanOrEqual(5);
  expectStatesToBeDumps(log, functions);
  for (const { timeline } of functions) expect(checkReplay(timeline)).toBeUndefined();
  const unread = functions.flatMap(stepsOf).filter(({ kind }) => kind === 'text');
  expect(unread.map(({ reason }) => reason)).toEqual([]);
  return functions;
}

describe.each(FULL ? [14, 19, 22] : [14, 22])('the logs of LLVM %i', (version) => {
  const unoptimised = () => variedIr(version, TRIPLES[2], '-O2', '-Xclang', '-disable-llvm-passes');

  it.each(TRIPLES)('llc for %s', (triple) => {
    const log = logOf(
      `llc-${version}`,
      '-O2',
      '-print-after-all',
      variedIr(version, triple, '-O2'),
    );
    for (const imported of expectFaithful(log)) {
      const inferred = stepsOf(imported).filter(({ kind }) => kind === 'assign');
      expect(inferred.map(({ pass, reason }) => ({ pass, ...reason }))).toMatchObject([
        { pass: 'greedy', conflicting: [] },
      ]);
      const state = imported.timeline.seek(inferred[0].number);
      expect(state.table(ASSIGNMENTS).entries().length).toBeGreaterThan(4);
    }
  });

  it('opt -O2', () => {
    const functions = expectFaithful(
      logOf(`opt-${version}`, '-O2', '-print-after-all', unoptimised()),
    );
    const rules = functions.flatMap(stepsOf).map(({ reason }) => reason.rule);
    expect(rules).toContain('rebuilt-from-loop');
  });

  it('clang -O2 -g', () => {
    const flags = ['--target=thumbv7m-none-eabi', '-O2', '-g', '-c', '-mllvm', '-print-after-all'];
    expectFaithful(logOf(`clang-${version}`, ...flags, VARIED));
  });
});

describe('the other ways to ask for dumps', () => {
  const ir = () => variedIr(22, TRIPLES[1], '-O2');
  const machineStates = (flag: string) =>
    importText(logOf('llc-22', '-O2', flag, ir())).functions.map((imported) =>
      statesOf(imported)
        .filter((text, step) => text.startsWith('# Machine') && imported.timeline.isSettled(step))
        .map((text) => text.replace(/^(\d+B)?\t/gm, '')),
    );

  it.each(['', '=diff-quiet', '=cdiff'])('llc -print-changed%s', (mode) => {
    // It also dumps after analyses, some of which set flags.
    const states = new Set(machineStates(`-print-changed${mode}`).flat());
    expect(
      machineStates('-print-after-all')
        .flat()
        .filter((state) => !states.has(state)),
    ).toEqual([]);
  });

  it('lays changes on the right pass with -print-before-all', () => {
    // No analysis follows these. What one changes goes to a neighbour, since it has no dump.
    const passes = ['aarch64-isel', 'phi-node-elimination', 'virtregrewriter', 'prologepilog'];
    const statesAfter = (flag: string) =>
      importText(logOf('llc-22', '-O2', flag, ir())).functions.flatMap((imported) => {
        const states = statesOf(imported);
        return stepsOf(imported)
          .filter(({ pass }) => passes.includes(pass))
          .map(({ pass, number }) => `${pass}\n${states[number]}`);
      });
    const expected = statesAfter('-print-after-all');
    expect(expected.length).toBeGreaterThan(15);
    expect(statesAfter('-print-before-all')).toEqual(expected);
  });

  it.each(['=quiet', '=cdiff'])('opt -print-changed%s', (mode) => {
    const path = variedIr(22, TRIPLES[2], '-O2', '-Xclang', '-disable-llvm-passes');
    const module = { path, text: readFileSync(path, 'utf8') };
    const lastLines = (flag: string) =>
      importText(logOf('opt-22', '-O2', flag, path), { module })
        .functions.filter(({ name }) => name !== 'scaled')
        .map(({ name, timeline }) => {
          const opcodes = timeline
            .seek(timeline.lastStep)
            .instrs()
            .map(({ opcode }) => opcode.name);
          return `${name}: ${opcodes.sort().join(' ')}`;
        })
        .sort();
    expect(lastLines(`-print-changed${mode}`)).toEqual(lastLines('-print-after-all'));
  });
});
