import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CancelledError, type Progress } from '../../../src-main/services/job.ts';
import { withSession } from '../../../src-main/store/session.ts';
import { packagePath } from '../../../src-main/system/installation.ts';
import { runJob } from '../../../src-main/workers/run-job.ts';
import { attempt, spillway, tool } from '../../support/process.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { irOf } from '../support/programs.ts';

const TWO_FUNCTIONS = `target triple = "x86_64-linux-gnu"
define i32 @first(i32 %a, i32 %b) { %r = mul i32 %a, %b \n ret i32 %r }
define i32 @second(i32 %a, i32 %b) { %r = sub i32 %a, %b \n ret i32 %r }
`;

function project(files: Readonly<Record<string, string>> = { 'a.ll': TWO_FUNCTIONS }) {
  const at = scratchFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(at(name), text, { mode: 0o755 });
  const run = (...argv: string[]) => spillway(argv, { cwd: at() });
  const json = (...argv: string[]) =>
    run(...argv, '--json')
      .stdout.split('\n')
      .flatMap((line) => (line ? JSON.parse(line) : []));
  /** The functions whose steps are decisions. */
  const probed = () => [
    ...new Set(json('log', 's', '--frame', 'allocatePhysRegs').map((step) => step.function)),
  ];
  return { at, run, json, probed };
}

test("the splits and reloads of a callee's address each have LLVM's stack", () => {
  const { at, run, json } = project({});
  const input = packagePath('resources', 'examples', 'thumb1-calls.ll');
  expect(run('capture', '--record', 's', '--', 'llc-22', input, '-o', 'a.s').status).toBe(0);
  const steps = json('log', 's', '--function', 'cycle_colours', '--pass', 'greedy');
  const stacksOf = (kind: string) =>
    steps.filter((step) => step.kind === kind).map(({ reason }) => reason.stack.join(' '));
  expect(stacksOf('split').length).toBeGreaterThan(1);
  for (const stack of stacksOf('split')) expect(stack).toMatch(/SplitEditor::.* RAGreedy::/);
  const loads = readFileSync(at('a.s'), 'utf8').match(/ldr\s+r\d, \.LCPI0_/g)!;
  expect(stacksOf('remat').length).toBeGreaterThanOrEqual(loads.length - 1);
  for (const stack of stacksOf('remat')) expect(stack).toMatch(/rematerializeAt .*Spiller::/);
  for (const { reason } of steps.filter(({ kind }) => kind === 'assign'))
    expect(reason.register).toMatch(/^(r\d+|lr)$/);
  const made = json('log', 's', '--function', 'cycle_colours', '--frame', 'tryLocalSplit');
  expect(made).toEqual(steps.filter(({ reason }) => reason.method === 'local'));
});

test("clang's timeline has the optimiser, code generation's IR passes and the remarks", () => {
  const { at, run, json } = project({});
  copyFileSync(packagePath('test', 'oracle', 'probe', 'small.c'), at('a.c'));
  const argv = ['clang-22', '--target=riscv64-linux-gnu', '-O2', '-g', '-c', 'a.c', '-o'];
  expect(run('capture', '--probe', '--record', 's', '--', ...argv, 'a.o').stderr).not.toMatch(
    /warn/,
  );
  tool([...argv, 'b.o'], { cwd: at() });
  expect(readFileSync(at('a.o')).equals(readFileSync(at('b.o')))).toBe(true);
  const steps = json('log', 's');
  expect(steps.map(({ pass }) => pass)).toEqual(
    expect.arrayContaining([
      'SROAPass',
      'PostOrderFunctionAttrsPass',
      'loop-reduce',
      'codegenprepare',
    ]),
  );
  expect([...new Set(steps.map(({ kind }) => kind))]).toEqual(
    expect.arrayContaining([
      'coalesce',
      'hoist',
      'sink',
      'evict',
      'split',
      'spill',
      'remove-block',
    ]),
  );
  expect(steps.filter(({ kind }) => kind === 'text')).toEqual([]);
  // The rewriter puts the debug instructions back, and adds no others here.
  const rewritings = steps.filter(({ pass }) => pass === 'virtregrewriter');
  expect(new Set(rewritings.map(({ reason }) => reason.added))).toEqual(new Set([0]));
  expect(json('log', 's', '--refusals').map(({ summary }) => summary)).toContainEqual(
    expect.stringMatching(/^a\.c:\d+:\d+: \d+ spills \d+(\.\d+)? total spills cost/),
  );
});

test.for([
  ['aarch64-pairs', 'pair', /AArch64LoadStoreOpt::/],
  ['tail-duplication', 'tail-duplicate', /TailDuplicator::/],
] as const)("llc's run of %s has steps of the kind %s", ([example, kind, frame]) => {
  const { run, json } = project({});
  const input = packagePath('resources', 'examples', `${example}.ll`);
  run('capture', '--record', 's', '--', 'llc-22', '-O3', input, '-o', 'a.s');
  const stacks = json('log', 's', '--kind', kind).map(({ reason }) => reason.stack.join(' '));
  expect(stacks.length).toBeGreaterThan(0);
  for (const stack of stacks) expect(stack).toMatch(frame);
});

test('a type that the optimiser has removed is still known to its first states', () => {
  const source =
    'struct p { int x, y; }; int f(int a) { struct p v = { a, 2 }; return v.x * v.y; }';
  const { run } = project({ 'a.c': source });
  run(
    'capture',
    '--record',
    's',
    '--',
    'clang-22',
    '--target=aarch64-linux-gnu',
    '-O2',
    '-c',
    'a.c',
  );
  expect(run('bisect', 's', '--effort', '0.25').stdout).toMatch(/^f is clean/);
});

test("a Mach-O function's size is not that of its first constant", () => {
  const source = `target triple = "arm64-apple-macos"
define <2 x i32> @f(<2 x i32> %a) { %r = add <2 x i32> %a, <i32 7, i32 9> \n ret <2 x i32> %r }`;
  const { at, run, json } = project({ 'a.ll': source });
  run('capture', '--record', 's', '--', 'llc-22', 'a.ll', '-o', 'a.s');
  expect(readFileSync(at('a.s'), 'utf8')).toMatch(/^lCPI0_0:/m);
  expect(json('functions', 's')).toMatchObject([{ function: 'f', size: 16 }]);
});

test('a crash keeps every step before it', async () => {
  const unselectable = `declare i32 @llvm.arm.qadd(i32, i32)
define i32 @third(i32 %a) { %r = call i32 @llvm.arm.qadd(i32 %a, i32 1) \n ret i32 %r }`;
  const { at, run, probed } = project({ 'a.ll': TWO_FUNCTIONS + unselectable });
  const { status, stderr } = run('capture', '--probe', '--record', 's', '--', 'llc-22', 'a.ll');
  expect([status, stderr]).toEqual([1, expect.stringContaining('Cannot select')]);
  expect(probed()).toEqual(['first', 'second']);
  await withSession(at('s'), (session) =>
    expect(session.functions().at(-1)!.error).toMatchObject({ kind: 'crashed', pass: 'x86-isel' }),
  );
});

test('a cancelled capture keeps the functions that it has recorded', async () => {
  const record = scratchFolder()('s');
  const argv = ['llc-22', irOf('stb', { target: 'aarch64', level: 'O2' }), '-o', '/dev/null'];
  const aborter = new AbortController();
  const onProgress = ({ stage, done }: Progress) =>
    stage.startsWith('Recording') && done > 2 && aborter.abort();
  const job = runJob('capture', { argv, record }, { onProgress, signal: aborter.signal });
  await expect(job).rejects.toBeInstanceOf(CancelledError);
  await withSession(record, (session) => {
    expect(session.info.complete).toBe(false);
    expect(session.recording(session.functions()[0].id).facts.hasReasons).toBe(true);
  });
});

describe('the dumps are used', () => {
  test("for a function whose code is not the tool's", () => {
    // This llc has a pass of its own, which rewrites the subtraction.
    const patched = `#!/bin/sh
llc-22 "$@" || exit
[ "$*" != "a.ll -o a.s" ] || sed -i 's/subl/sbbl/' a.s`;
    const { at, run, json, probed } = project({ 'a.ll': TWO_FUNCTIONS, llc: patched });
    const { stderr } = run('capture', '--record', 's', '--', './llc', 'a.ll', '-o', 'a.s');
    expect(stderr).toContain("recorded for second, where the probe's code differs");
    expect(readFileSync(at('a.s'), 'utf8')).toContain('sbbl');
    expect(json('functions', 's').map((fn) => fn.function)).toEqual(['first', 'second']);
    expect(probed()).toEqual(['first']);
  });

  test('where the probe cannot be built, unless it is insisted on', () => {
    const { at, json, probed } = project();
    const env = { ...process.env, XDG_CACHE_HOME: at('cache'), CXX: 'no-such-compiler' };
    const run = (...options: string[]) =>
      spillway(['capture', ...options, '--record', 's', '--', 'llc-22', 'a.ll'], {
        cwd: at(),
        env,
      });
    expect(run('--probe')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/install g\+\+/),
    });
    expect(existsSync(at('s'))).toBe(false);
    expect(run().stderr).toMatch(/^warning: Only whole passes .*install g\+\+, or set CXX\.$/m);
    expect([json('functions', 's').length, probed()]).toEqual([2, []]);
    expect(readdirSync(at('cache/spillway/probe'))).toEqual([]);
  });
});

test('a compiler that rejects the probe is not asked again at once', () => {
  const compiler = `#!/bin/sh
case "$*" in *-c*unit*) echo asked >> "$(dirname "$0")/log"; echo 'main.cpp:1:2: error: no' >&2; exit 1; esac`;
  const { at } = project({ 'a.ll': TWO_FUNCTIONS, cxx: compiler });
  const env = { ...process.env, XDG_CACHE_HOME: at('cache'), CXX: at('cxx') };
  const argv = ['capture', '--probe', '--record', 's', '--', 'llc-22', 'a.ll'];
  expect(spillway(argv, { cwd: at(), env }).stderr).toContain('main.cpp:1:2: error: no');
  const asked = readFileSync(at('log'), 'utf8');
  expect(spillway(argv, { cwd: at(), env }).stderr).toMatch(/error: no.* to try again/);
  expect(readFileSync(at('log'), 'utf8')).toBe(asked);
});

test('a rehearsal leaves the files that even a listing of the jobs would delete', async () => {
  const { at } = project({ 'a.c': 'int f(void) { return 1; }', 'a.mj': 'mine', 'a.dia': 'mine' });
  const argv = ['clang-22', '-c', 'a.c', '-MJ', 'a.mj', '--serialize-diagnostics', 'a.dia'];
  await runJob('capture', { argv, directory: at(), record: at('s'), rehearsal: true });
  expect(readdirSync(at())).toEqual(['a.c', 'a.dia', 'a.mj', 's']);
  for (const name of ['a.mj', 'a.dia']) expect(readFileSync(at(name), 'utf8')).toBe('mine');
});

describe('rustc', () => {
  const SOURCE = `#[no_mangle]
pub fn weigh(items: &[u32], by: u32) -> u32 { items.iter().fold(1, |all, one| all.wrapping_mul(by) ^ one) }`;
  const major = () => /LLVM version: (\d+)/.exec(tool(['rustc', '-vV']))![1];
  const isMatched = () =>
    Number(major()) >= 16 && attempt(['sh', '-c', `llvm-config-${major()} --version`]).status === 0;

  test.for(['link', 'asm'])('with --emit=%s is probed where its LLVM is installed', (emit) => {
    const { at, run, json, probed } = project({ 'a.rs': SOURCE });
    const argv = ['rustc', '-O', '--crate-type=lib', '--emit', emit, 'a.rs', '-o'];
    expect(run('capture', '--record', 's', '--', ...argv, 'out').status).toBe(0);
    expect(readdirSync(at())).toEqual(['a.rs', 'out', 's']);
    const captured = readFileSync(at('out'));
    tool([...argv, 'out'], { cwd: at() });
    expect(captured.equals(readFileSync(at('out')))).toBe(true);
    expect(json('functions', 's')).toMatchObject([{ function: 'weigh' }]);
    expect(probed()).toEqual(isMatched() ? ['weigh'] : []);
  });

  test('is probed in a large unit whose loops are padded', () => {
    const source = `#[no_mangle] #[inline(never)]
pub fn mix(all: &[u64]) -> u64 { all.iter().zip(0..).fold(0, |sum, (one, at)| sum.wrapping_mul(31) + (one ^ at)) }
#[no_mangle]
pub fn lengths() -> u64 { mix(&std::env::args().map(|word| word.len() as u64).collect::<Vec<_>>()) }`;
    const { run } = project({ 'a.rs': source });
    const argv = ['rustc', '-O', '-g', '--crate-type=lib', 'a.rs'];
    const { status, stderr } = run('capture', '--record', 's', '--', ...argv);
    expect([status, stderr.includes('Only whole passes')]).toEqual([0, !isMatched()]);
  });

  test("is judged by its LLVM's conventions, not by those of its own number", () => {
    const source = `#[no_mangle]
pub extern "C" fn wide(_: u64, _: u64, _: u64, _: u64, _: u64, x: u128) -> u64 { x as u64 }`;
    const { run } = project({ 'a.rs': source });
    run('capture', '--no-probe', '--record', 's', '--', 'rustc', '-O', '--crate-type=lib', 'a.rs');
    expect(run('bisect', 's').stdout).toMatch(/^wide is clean/);
  });

  test('gives its dumps otherwise', () => {
    const { run, json } = project({ 'a.rs': SOURCE });
    run('capture', '--no-probe', '--record', 's', '--', 'rustc', '-O', '--crate-type=lib', 'a.rs');
    const passes = json('log', 's', '--function', 'weigh').map(({ pass }) => pass);
    expect(passes).toEqual(expect.arrayContaining(['InstCombinePass', 'virtregrewriter']));
  });
});
