/** A fault that is buried among other functions becomes a report whose script tells a faulty tool from a sound one. */
import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { FAULTS } from '../../../resources/faults/index.ts';
import { instructionCount } from '../../../src-core/check/reduction/index.ts';
import { updateSession } from '../../../src-main/store/editable-session.ts';
import { packagePath } from '../../../src-main/system/installation.ts';
import { amongOthers } from '../../support/burying.ts';
import { folderWith } from '../../support/folder.ts';
import { attempt, FULL } from '../../support/process.ts';
import { MISCOMPILES } from '../miscompiles/cases.ts';

const IN_CI = ['rv-half-swap-ignores-third-byte'];
/** llvm-reduce adds hundreds of tests, so CI runs it only on the smallest input. */
const QUICKLY = FULL ? [] : ['--no-llvm-reduce'];

function buried(path: string, command: string) {
  const [name, text] = [basename(path), readFileSync(path, 'utf8')];
  const folder = folderWith({ [name]: amongOthers(text) });
  folder.run(
    'capture',
    '--no-probe',
    '--record',
    's',
    '--',
    ...command.split(' '),
    name,
    '-o',
    'out',
  );
  return { ...folder, size: instructionCount(text) };
}

/** The script takes a tool, so other flags have to be part of one. */
function toolFor(command: string, right: string, at: (name: string) => string): string {
  const [[, ...flags], [program, ...rightFlags]] = [command, right].map((one) => one.split(' '));
  if (flags.join() === rightFlags.join()) return program;
  const dropped = flags.filter((flag) => !rightFlags.includes(flag));
  const added = rightFlags.filter((flag) => !flags.includes(flag)).join(' ');
  const script = `#!/bin/sh
case "$*" in *glue.ll*) exec ${program} "$@" ;; esac
for word; do shift; case $word in ${[...dropped, '""'].join('|')}) ;; *) set -- "$@" "$word" ;; esac; done
exec ${program} ${added} "$@"\n`;
  writeFileSync(at('fixed-llc'), script, { mode: 0o755 });
  return at('fixed-llc');
}

test.each(MISCOMPILES.filter(({ name }) => FULL || IN_CI.includes(name)))('$name', (one) => {
  const { at, run, read, size } = buried(one.input, one.command);
  const { status, stdout, stderr } = run('report', 's', '-o', 'bug', '--json', ...QUICKLY);
  expect(status, stderr).toBe(0);
  const report = JSON.parse(stdout);
  expect(report).toMatchObject({ function: one.function, pass: one.guiltyPass });
  expect(report.after).toBeLessThanOrEqual(size);
  expect(read(`bug/${basename(one.input)}`)).toMatch(/^[;#] RUN: (?:llc|opt) .*%s/);
  expect(read('bug/issue.md')).toMatch(/LLVM version.*guilty pass.*```diff/s);
  expect(attempt([at('bug/run.sh')]).status).toBe(1);
  if (one.rightCommand)
    expect(attempt([at('bug/run.sh'), toolFor(one.command, one.rightCommand, at)]).status).toBe(0);
});

test("a crash is reported with LLVM's message, its backtrace and the user's notes", () => {
  const path = packagePath('test', 'oracle', 'builds', 'crash-no-emergency-slot.ll');
  const { at, run, read, size } = buried(path, 'llc-22 -O2');
  updateSession(at('s'), (session) => {
    const { id } = session.functions().find(({ error }) => error)!;
    session.putBookmark({ function: id, step: 1, label: '', note: 'The <empty> slot matters' });
  });
  const report = JSON.parse(run('report', 's', '-o', 'bug', '--json', ...QUICKLY).stdout);
  expect(report).toMatchObject({
    function: 'scatter',
    demonstration: 'crash',
  });
  expect(report.after).toBeLessThanOrEqual(size);
  expect(read('bug/issue.md')).toMatch(/Cannot scavenge.*Stack dump.*The &lt;empty&gt; slot/s);
  expect(attempt([at('bug/run.sh')]).status).toBe(1);
  expect(attempt([at('bug/run.sh'), toolFor('llc-22 -O2', 'llc-22 -O0', at)]).status).toBe(0);
  expect(run('report', 's', '-o', 'bug').stderr).toMatch(/already has issue\.md.*--force/);
});

test('a crash of clang in a build is reduced to IR for llc', () => {
  const { run, read } = folderWith({
    'a.h': 'int other(int);',
    'a.c': `#include "a.h"
int other(int x) { return x * 3; }
extern unsigned long sum(unsigned long, unsigned long) __asm__("llvm.x86.sse42.crc32.64.64");
void crash(unsigned long *p) { p[1] = p[0] + 1; p[2] = sum(p[3], p[4]) * 5; }`,
  });
  const clang = [
    'clang-22',
    '--target=x86_64-linux-gnu',
    '-fno-crash-diagnostics',
    '-O2',
    '-g',
    '-c',
    'a.c',
  ];
  expect(run('capture', '--record', 's', '--build', '--', ...clang).status).toBe(1);
  expect(run('reduce', 's', '-o', 'a.h').stderr).toMatch(/a\.h: it is an input/);
  expect(read('a.h')).toBe('int other(int);');
  const { stdout, stderr } = run('reduce', 's', '-o', 'small.ll', '--json');
  expect(stdout, stderr).not.toBe('');
  expect(JSON.parse(stdout)).toMatchObject({
    function: 'crash',
    llvmReduce: 'llvm-reduce-22',
    command: expect.arrayContaining(['llc-22']),
  });
  expect(instructionCount(read('small.ll'))).toBeLessThanOrEqual(3);
  expect(read('small.ll')).not.toMatch(/!DI|other/);
});

test.each(FULL ? FAULTS : [])(
  'our own compiler with the fault $name',
  ({ name, example: { file, options, blames } }) => {
    const { at, run } = folderWith({
      [file]: readFileSync(packagePath('resources', 'faults', file)),
    });
    run(
      'compile',
      file,
      '--fault',
      name,
      ...(options?.level ? [`-${options.level}`] : []),
      '--record',
      's',
    );
    const { status, stdout, stderr } = run('report', 's', '-o', 'bug', '--json');
    expect([status, JSON.parse(stdout).pass], stderr).toEqual([0, blames.pass]);
    const script = readFileSync(at('bug/run.sh'), 'utf8');
    writeFileSync(at('bug/fixed.sh'), script.replaceAll(` --fault=${name}`, ''));
    expect(['run.sh', 'fixed.sh'].map((one) => attempt(['sh', at(`bug/${one}`)]).status)).toEqual([
      1, 0,
    ]);
  },
);
