import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bisectRebuilds } from '../../src-main/services/capture/rerun.ts';
import { CancelledError, jobContext, type Progress } from '../../src-main/services/job.ts';
import { withSession } from '../../src-main/store/session.ts';
import { packagePath } from '../../src-main/system/installation.ts';
import { runJob } from '../../src-main/workers/run-job.ts';
import { spillway, tool } from '../support/process.ts';
import { scratchFolder } from '../support/scratch.ts';
import { irOf } from './support/programs.ts';

const SOURCE = `int sink(int);
namespace math { int scale(int x) { return sink(x + 0) + x * 8; } }
int other(int x) { return sink(x) - 1; }
`;

/** A folder with `a b.cpp`, and its unoptimised IR in `a.ll`. */
function project(version: number) {
  const at = scratchFolder();
  writeFileSync(at('a b.cpp'), SOURCE);
  const flags = [
    '--target=aarch64-linux-gnu',
    '-O1',
    '-Xclang',
    '-disable-llvm-passes',
    '-S',
    '-emit-llvm',
  ];
  tool([`clang-${version}`, ...flags, at('a b.cpp'), '-o', at('a.ll')]);
  return { at, run: (...argv: string[]) => spillway(argv, { cwd: at() }) };
}

function summary(path: string) {
  return withSession(path, (session) => ({
    origin: session.info.origin,
    hasModule: session.modules().every(({ hasSource }) => hasSource),
    names: session
      .functions()
      .filter(({ steps }) => steps > 0)
      .map(({ name }) => name),
    passes: session
      .functions()
      .flatMap(({ id }) => session.recording(id).passes.map(({ name }) => name)),
  }));
}

describe.each([14, 19, 22])('LLVM %i', (version) => {
  test.each([
    [['llc', '-O2', 'a.ll'], 'virtregrewriter'],
    [['opt', '-O2', '-S', 'a.ll'], 'InstCombinePass'],
    [['clang', '--target=aarch64-linux-gnu', '-O2', '-S', 'a b.cpp'], 'virtregrewriter'],
  ])('%j is captured, narrowed to one function', async ([name, ...flags], pass) => {
    const { at, run } = project(version);
    const argv = [`${name}-${version}`, ...flags, '-o', 'out'];
    const plain = tool([...argv.slice(0, -1), '-'], { cwd: at() });
    expect(run('capture', '--record', 's', '--function', 'math::scale', '--', ...argv).status).toBe(
      0,
    );
    expect(readFileSync(at('out'), 'utf8')).toBe(plain);
    expect(await summary(at('s'))).toMatchObject({
      origin: {
        kind: 'captured',
        command: { argv },
        toolVersion: expect.stringContaining(`version ${version}`),
      },
      hasModule: true,
      names: ['_ZN4math5scaleEi'],
      passes: expect.arrayContaining([pass]),
    });
    expect(run('check', 's').status).toBe(0);
  });
});

test('a build with assertions is asked for its allocator log too', async () => {
  const { at, run } = project(22);
  const log = packagePath('test', 'import', 'fixtures', 'allocator.log');
  const mock = `#!/bin/sh
case "$*" in
  --version) echo 'LLVM version 22.0.0git'; echo 'Optimized build with assertions.' ;;
  *-debug-only=regalloc*) cat "${log}" >&2 ;;
esac`;
  writeFileSync(at('llc'), mock, { mode: 0o755 });
  expect(run('capture', '--record', 's', '--', './llc', 'a.ll').status).toBe(0);
  expect(run('log', 's', '--kind', 'evict').stdout).toContain('%2 evicted %0');
});

test('a command that cannot run says why, and leaves no session', () => {
  const { run } = project(22);
  expect(run('capture', '--record', 's', '--', 'llc-22', '-bogus', 'a.ll').stderr).toMatch(
    /-bogus/,
  );
  expect(run('capture', '--record', 's', '--', 'make').stderr).toMatch(/not llc, opt or clang/);
  expect(run('capture', '--record', 'a.ll', '--', 'llc-22', 'a.ll').stderr).toMatch(
    /it is an input/,
  );
  expect(run('log', 's').stderr).toMatch(/no such file/);
});

test('a cancelled capture keeps what it has read', async () => {
  const record = scratchFolder()('s');
  const argv = ['llc-22', irOf('stb', { target: 'aarch64', level: 'O2' }), '-o', '/dev/null'];
  const aborter = new AbortController();
  // The log begins with the whole module, which holds no state of a function yet.
  const pastTheModule = 2 * readFileSync(argv[1]).length;
  const onProgress = ({ done }: Progress) => done > pastTheModule && aborter.abort();
  const job = runJob('capture', { argv, record }, { onProgress, signal: aborter.signal });
  await expect(job).rejects.toBeInstanceOf(CancelledError);
  await withSession(record, (session) => {
    expect(session.info.complete).toBe(false);
    expect(session.functions().length).toBeGreaterThan(0);
  });
});

test('rebuilds narrow to the pass, and then to the one transformation', async () => {
  const { at } = project(22);
  const hasShift = (path: string) => readFileSync(path, 'utf8').includes(' shl ');
  const command = { argv: ['opt-22', '-O2', '-S', 'a.ll', '-o', 'out.ll'], directory: at() };
  const { culprit } = await bisectRebuilds(
    command,
    (path) => (hasShift(path) ? 'bad' : 'good'),
    jobContext(),
  );
  expect(culprit).toMatchObject({ pass: 'instcombine', counter: { name: 'instcombine-visit' } });

  tool(culprit!.argv, { cwd: at() });
  expect(hasShift(at('out.ll'))).toBe(true);
  const earlier = Array.from({ length: culprit!.counter!.index }, (_, index) => index).join(':');
  const oneFewer = culprit!.argv.map((flag) => flag.replace(/(?<=visit=).*/, earlier));
  tool(oneFewer, { cwd: at() });
  expect(hasShift(at('out.ll'))).toBe(false);
});

test("bisect --rerun has the user's command judge each rebuild", () => {
  const { at, run } = project(19);
  run('capture', '--record', 's', '--', 'opt-19', '-O2', '-S', 'a.ll', '-o', 'out.ll');
  const built = readFileSync(at('out.ll'), 'utf8');
  const { status, stdout } = run('bisect', 's', '--rerun', '--test', 'grep -q alloca');
  expect(stdout).toMatch(/^broken: .*SROAPass on _Z5otheri/);
  expect(status).toBe(1);
  expect(readFileSync(at('out.ll'), 'utf8')).toBe(built);
});
