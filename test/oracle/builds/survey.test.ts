/** Whole builds become one session, and build what they would have built without Spillway. */
import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { folderWith } from '../../support/folder.ts';
import { FULL, spillway, tool } from '../../support/process.ts';
import { scratchFolder } from '../../support/scratch.ts';
import * as projects from './projects.ts';
import { jsonLines, sizesListed, symbolSizes, treeOf } from './projects.ts';

const OBJECTS = ['main.o', 'lib/crowded.o', 'lib/twice.o'];
const SURVEY = ['capture', '--record', 'b.spillway', '--build', '--'];

function makeProject() {
  const folder = folderWith({ ...projects.SOURCES, Makefile: projects.MAKEFILE });
  const clean = () => {
    for (const path of [...OBJECTS, 'program']) rmSync(folder.at(path));
  };
  return {
    ...folder,
    clean,
    rows: () => jsonLines(folder.run('functions', 'b.spillway', '--json').stdout),
  };
}

test.each([
  '-grecord-command-line -frecord-command-line',
  ...(FULL
    ? ['', '-g', '-fsanitize=address -fno-sanitize-link-runtime', '-fsave-optimization-record']
    : []),
])('make -j2 with a warm ccache writes the same files, with the flags "%s"', (flags) => {
  const { at, run } = makeProject();
  const env = { ...process.env, CCACHE_DIR: scratchFolder()() };
  const make = ['make', '-j2', 'CC=ccache clang-22', `FLAGS=${flags}`, ...OBJECTS];
  tool(make, { cwd: at(), env });
  const plain = treeOf(at());
  for (const path of OBJECTS) rmSync(at(path));
  expect(spillway([...SURVEY, ...make], { cwd: at(), env }).status).toBe(0);
  expect(treeOf(at())).toEqual(plain);
  const listed = run('functions', 'b.spillway', '--json').stdout;
  expect(sizesListed(listed)).toEqual(symbolSizes(...OBJECTS.map((path) => at(path))));
  const modules = new Set(jsonLines(listed).map(({ module }) => module));
  expect([...modules]).toEqual(['lib/crowded.c', 'lib/twice.c', 'main.c']);
});

test('a function is recorded when it is asked for, unless its code has changed', () => {
  const { at, run, rows } = makeProject();
  run(...SURVEY, 'make', 'CC=clang-22');
  const built = treeOf(at());
  const crowded = () => rows().find((row) => row.function === 'crowded');
  const surveyed = crowded();
  expect(surveyed).toMatchObject({ spills: 9, reloads: 9, steps: null });

  const stranger = { cwd: at(), env: { ...process.env, XDG_STATE_HOME: scratchFolder()() } };
  const refused = spillway(['spills', 'b.spillway'], stranger);
  expect(refused).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/clang-22 .*--trust/s),
  });

  writeFileSync(at('lib/scale.h'), '#define SCALE 1000\n');
  expect(run('spills', 'b.spillway').stderr).toMatch(/crowded now has \d+ bytes .* a header/);
  writeFileSync(at('lib/scale.h'), projects.SOURCES['lib/scale.h']);
  expect(jsonLines(run('spills', 'b.spillway', '--json').stdout)).toHaveLength(9);
  expect(crowded()).toEqual({ ...surveyed, steps: expect.any(Number) });
  expect(run('bisect', 'b.spillway', '-f', 'twice').stdout).toMatch(
    /^twice is (?:clean|inconclusive): /,
  );
  expect(run('show', 'b.spillway', '-f', '2:helper', '--step', '0').stdout).toMatch(/ add /);
  expect(run('check', 'b.spillway').status).toBe(0);
  expect(treeOf(at())).toEqual(built);

  appendFileSync(at('main.c'), '\n');
  expect(run('log', 'b.spillway', '-f', 'main').stderr).toMatch(/main\.c has changed since/);
});

test.each(['Ninja', ...(FULL ? ['Unix Makefiles'] : [])])(
  'a CMake project for %s is surveyed by its build and by its database alike',
  (generator) => {
    const { at, run } = folderWith({ ...projects.SOURCES, 'CMakeLists.txt': projects.CMAKE_LISTS });
    const settings = ['C_COMPILER=clang-22', 'BUILD_TYPE=Release', 'EXPORT_COMPILE_COMMANDS=1'];
    tool(['cmake', '-B', 'out', '-G', generator, ...settings.map((one) => `-DCMAKE_${one}`)], {
      cwd: at(),
    });
    const configured = treeOf(at());
    expect(run('capture', '--record', 'd.spillway', '--compile-commands', 'out').status).toBe(0);
    expect(treeOf(at())).toEqual(configured);
    expect(run(...SURVEY, 'cmake', '--build', 'out').status).toBe(0);
    const objects = Object.keys(treeOf(at())).filter((path) => path.endsWith('.c.o'));
    const [built, listed] = ['b', 'd'].map(
      (one) => run('functions', `${one}.spillway`, '--json').stdout,
    );
    expect(sizesListed(built)).toEqual(symbolSizes(...objects.map((path) => at(path))));
    expect(listed).toBe(built);
    expect(run(...SURVEY, 'cmake', '--build', 'out').stderr).toMatch(/up to date, clean it/);
  },
);

test('a cargo crate is surveyed, and its target folder is as it would have been', () => {
  const { at, run } = folderWith(projects.CRATE);
  const cargo = ['cargo', 'build', '--release', '--offline', '--quiet'];
  tool(cargo, { cwd: at() });
  const plain = treeOf(at('target/release/deps'));
  rmSync(at('target'), { recursive: true });
  expect(run(...SURVEY, ...cargo).status).toBe(0);
  expect(treeOf(at('target/release/deps'))).toEqual(plain);
  const listed = run('functions', 'b.spillway', '--json').stdout;
  expect(sizesListed(listed)).toEqual(symbolSizes(at('target/release/libtally.rlib')));
  expect(run('log', 'b.spillway', '-f', 'total').stdout).toMatch(/isel/);
});

test('one command that compiles and links is surveyed, and what is left out is named', () => {
  const { run, rows } = makeProject();
  const script =
    'gcc -c lib/twice.c && clang-22 -O2 main.c lib/crowded.c twice.o && clang-22 -c Makefile -x c lib/scale.h -Dx=y missing.c';
  const { status, stderr } = run(...SURVEY, 'sh', '-c', script);
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/not compiled by clang or rustc: lib\/twice\.c/),
  ]);
  expect(rows().map((row) => row.function)).toEqual(['crowded', 'main', 'helper']);
  expect(run('show', 'b.spillway', '-f', 'main', '--step', '0')).toMatchObject({
    stdout: expect.stringMatching(/define .*@main/),
    stderr: expect.stringMatching(/incomplete: its build failed/),
  });
});

test("without sources, a survey keeps no macro of the build's command, and says what it keeps", () => {
  const { run, read } = makeProject();
  const build = [
    'make',
    '-s',
    'CC=clang-22',
    'FLAGS=-g -DKEY=hidden',
    'TOKEN=hidden',
    'lib/twice.o',
  ];
  const { stderr } = run('capture', '--no-sources', ...SURVEY.slice(1), ...build);
  expect(stderr).toMatch(/still holds:[^]*-DKEY=<omitted>/);
  expect(read('b.spillway')).not.toMatch(/hidden/);
});

test('not even --force replaces a header of the build', () => {
  const { run, read } = makeProject();
  const build = ['--build', '--', 'make', 'CC=clang-22', 'lib/crowded.o'];
  const { status, stderr } = run('capture', '--force', '--record', 'lib/scale.h', ...build);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/scale\.h: it is an input/)]);
  expect(read('lib/scale.h')).toBe(projects.SOURCES['lib/scale.h']);
});

test('rerun surveys the same files with more flags, and names the pass of the largest change', () => {
  const { at, run } = makeProject();
  run(...SURVEY, 'make', 'CC=clang-22');
  const built = treeOf(at());
  const rerun = run(
    'rerun',
    'b.spillway',
    '--record',
    'z.spillway',
    '--json',
    '--top',
    '1',
    '--',
    '-fno-omit-frame-pointer',
  );
  expect(jsonLines(rerun.stdout)).toMatchObject([{ module: 'lib/twice.c', pass: 'prologepilog' }]);
  expect([rerun.status, treeOf(at())]).toEqual([0, built]);
});

test.each([
  ['[{"directory": ".",\n "file" "a.c"}]', /c\.json:2:\d+: error: this is not JSON/],
  ['{}', /not a list/],
  ['[{"directory": ".", "file": "a.c"}]', /entry 1 .* needs/],
  ['[{"directory": ".", "file": "a.c", "command": "gcc -c a.c"}]', /not compiled by clang/],
])('the database %s is refused', (text, message) => {
  const { run, list } = folderWith({ 'c.json': text });
  const refused = run('capture', '--record', 'b.spillway', '--compile-commands', 'c.json');
  expect([refused.status, refused.stderr, list()]).toEqual([
    2,
    expect.stringMatching(message),
    ['c.json'],
  ]);
});
