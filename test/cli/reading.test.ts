import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { COMMANDS } from '../../src-main/cli/commands.ts';
import { openDatabase } from '../../src-main/store/sqlite.ts';
import { startSample, writeSample } from '../store/sample.ts';
import { manyFunctions } from '../support/generated-ir.ts';
import { spillway } from '../support/process.ts';
import { scratchFolder } from '../support/scratch.ts';

const folder = mkdtempSync(join(tmpdir(), 'spillway-test-'));
const session = join(folder, 'two.spillway');

beforeAll(() => {
  expect(spillway(['compile', '-', '--record', session], { input: manyFunctions(2) }).status).toBe(
    0,
  );
});
afterAll(() => rmSync(folder, { recursive: true }));

test.each(Object.keys(COMMANDS))('%s --help has an example', (command) => {
  const { status, stdout } = spillway([command, '--help']);
  expect(stdout).toMatch(/Examples?:\n.*spillway /);
  expect(status).toBe(0);
});

test('log --json prints the promised fields, filtered', () => {
  const { stdout } = spillway(['log', session, '--function', 'f1', '--kind', 'assign', '--json']);
  const entries = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line) as object);
  expect(Object.keys(entries[0])).toEqual([
    'function',
    'step',
    'pass',
    'kind',
    'summary',
    'reason',
  ]);
  for (const entry of entries)
    expect(entry).toMatchObject({ function: 'f1', pass: 'greedy', kind: 'assign' });
});

test('show prints IR at step 0 and MIR later, with the one function', () => {
  const input = spillway(['show', '-', '--function', 'f1', '--step', '0'], {
    input: readFileSync(session),
  });
  expect(input.stdout).toMatch(/declare .*@f0[^]*define i32 @f1/);
  const allocated = spillway(['show', session, '--function', 'f1', '--after', 'virtregrewriter']);
  expect(allocated.stdout.match(/^name: +\S+/gm)).toEqual([expect.stringContaining('f1')]);
});

test.each([
  [['show', '--step', '0'], /name a function.*\n {2}f0\n {2}f1/],
  [['show', '--function', 'f0'], /give --step \(0 to \d+\)/],
  [['show', '--function', 'f0', '--step', '999999'], /has steps 0 to \d+/],
  [['show', '--function', 'f0', '--after', 'nope'], /no pass named nope.*greedy/],
  [['log', '--pass', 'nope'], /no pass named nope/],
  [['log', '--function', 'f'], /matches 2 functions/],
])('%j is bad usage', ([command, ...flags], message) => {
  const { status, stderr } = spillway([command, session, ...flags]);
  expect(stderr).toMatch(message);
  expect(status).toBe(2);
});

test('check finds a timeline that does not replay to its hashes', () => {
  const path = writeSample(scratchFolder()('a.spillway'));
  const database = openDatabase(path);
  database.exec("UPDATE timelines SET checkpoints = json_set(checkpoints, '$[1][1]', 1)");
  database.close();
  const { status, stdout } = spillway(['check', path]);
  expect(stdout).toMatch(/^f: replayed forward, step 2 differs/);
  expect(status).toBe(1);
});

test('an incomplete session opens, and says that it is', () => {
  const path = scratchFolder()('a.spillway');
  startSample(path).finish(false);
  expect(spillway(['log', path])).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/incomplete/),
  });
});

test('a misspelt command lists the commands', () => {
  expect(spillway(['compil']).stderr).toMatch(/neither a file nor a command.*compile/);
});

test('log calls an unnamed value what the input called it', () => {
  const path = scratchFolder()('a.spillway');
  const input = `define void @f(i32 %0, ptr %1) {
  br label %3
3:
  %4 = mul i32 %0, %0
  store volatile i32 %4, ptr %1
  br label %3
}`;
  spillway(['compile', '-', '--passes=licm', '--record', path], { input });
  expect(spillway(['log', path, '--kind=hoist']).stdout).toContain('%4 = mul');
});
