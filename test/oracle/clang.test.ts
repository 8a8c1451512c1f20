import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withSession } from '../../src-main/store/session.ts';
import { spillway, tool } from '../support/process.ts';
import { scratchFolder } from '../support/scratch.ts';

const TARGET = '--target=thumbv7m-none-eabi';

test('C++ goes through the newest clang, and the session keeps its command and source', async () => {
  const at = scratchFolder();
  const source = 'namespace geo { int area(int w, int h) { return w * h * SCALE; } }\n';
  writeFileSync(at('my file.cpp'), source);
  const flags = [TARGET, '-Os', '--record', at('s'), '--', '-g', '-DSCALE=4'];
  expect(spillway(['compile', at('my file.cpp'), ...flags]).stdout).toContain('_ZN3geo4areaEii:');
  expect(spillway(['log', at('s'), '--function', 'geo::area']).stdout).toMatch(
    /^geo::area\(int, int\):/,
  );
  await withSession(at('s'), (session) => {
    expect(session.info.origin.command?.argv).toEqual(
      expect.arrayContaining(['clang-22', '-Os', '-DSCALE=4']),
    );
    expect(session.sourcePaths().map((path) => session.source(path))).toEqual([source]);
  });
});

test('bitcode gives the same code as its text, with no optimisation added', () => {
  const at = scratchFolder();
  writeFileSync(at('a.c'), 'int twice(int x) { int y = x; return y + x; }');
  tool([
    'clang-22',
    TARGET,
    '-O2',
    '-Xclang',
    '-disable-llvm-passes',
    '-S',
    '-emit-llvm',
    at('a.c'),
    '-o',
    at('a.ll'),
  ]);
  tool(['llvm-as-22', at('a.ll')]);
  const { stdout } = spillway(['compile', at('a.ll')]);
  expect(stdout).toContain('twice:');
  expect(spillway(['compile', at('a.bc')]).stdout).toBe(stdout);
});

test("clang's own errors are passed on", () => {
  const at = scratchFolder();
  writeFileSync(at('a.c'), 'int f(void) { return missing; }');
  const { status, stderr } = spillway(['compile', at('a.c'), TARGET]);
  expect(stderr).toMatch(/a\.c:1:22: error: use of undeclared identifier/);
  expect(status).toBe(2);
});
