/** `spills` names the variables in spill slots, in LLVM's runs and in our own. */
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ASSIGNMENTS, FRAME_OBJECTS } from '../../src-core/mir/tables.ts';
import { historyOf } from '../../src-renderer/replay/history.ts';
import { instrKey } from '../../src-renderer/replay/subjects.ts';
import { allSteps, loadWithSource } from '../renderer/support.ts';
import { attempt, spillway, tool } from '../support/process.ts';
import { scratchFolder } from '../support/scratch.ts';

const WORDS = [...Array(16).keys()].map((index) => `x${index}`);
const ROUNDS = [
  '0 4 8 12',
  '1 5 9 13',
  '2 6 10 14',
  '3 7 11 15',
  '0 5 10 15',
  '1 6 11 12',
  '2 7 8 13',
  '3 4 9 14',
];
const HOT_LOOP = `#define ROTL(x, n) ((x) << (n) | (x) >> (32 - (n)))
#define HALF(a, b, c, d, m, n) a += b; d ^= a; d = ROTL(d, m); c += d; b ^= c; b = ROTL(b, n);
#define QR(a, b, c, d) HALF(a, b, c, d, 16, 12) HALF(a, b, c, d, 8, 7)
void chacha(unsigned *out, const unsigned *in, int rounds) {
  unsigned ${WORDS.map((word, index) => `${word} = in[${index}]`).join(', ')};
  for (int i = 0; i < rounds; i += 2) {
    ${ROUNDS.map((round) => `QR(${round.replace(/\d+/g, 'x$&').replaceAll(' ', ', ')})`).join('\n')}
  }
  ${WORDS.map((word, index) => `out[${index}] = ${word};`).join(' ')}
}`;

/** Each is read once, by a call of its own, so the code shows which slot it was in. */
const KEPT = [...Array(16).keys()].map((index) => `kept${index}`);
const ACROSS_CALLS = `long next(void); ${KEPT.map((name) => `void use_${name}(long);`).join(' ')}
void f(void) {
  ${KEPT.map((name) => `long ${name} = next();`).join('\n')}
  next();
  ${KEPT.map((name) => `use_${name}(${name});`).join('\n')}
  next();
}`;

/** `rare` is computed after the loop, in the register that `delta` had. */
const REUSED_REGISTER = `void note(int) __asm__("_ZN3log4noteEi");
int mix(const int *src, int n, int alpha, int beta, int gamma, int delta) {
  int lo = src[0], hi = src[1], sum = 0, odd = 0;
  int rare = alpha * delta;
  for (int i = 0; i < n; i++) {
    int v = src[i];
    note(v);
    sum += v * alpha + beta;
    odd ^= v + gamma;
    if (v < lo) lo = v;
    if (v > hi) hi = v + delta;
  }
  note(rare);
  return sum + odd * lo - hi;
}`;

/** Stack colouring gives all but `total` one object. */
const LOCAL_ARRAYS = `void use(void *);
static void inner(void) { int scratch[16]; use(scratch); }
int outer(int n) {
  int total[8];
  use(total);
  if (n > 3) { char left[200]; use(left); total[0] += left[n]; }
  else { short größe[40]; use(größe); total[1] += größe[n]; }
  inner();
  { long last[5]; use(last); }
  return total[n];
}`;

function record(source: string, triple: string, compiler: 'llvm' | 'ours') {
  const path = scratchFolder();
  const session = path('f.spillway');
  writeFileSync(path('f.c'), source);
  const clang = [
    'clang-22',
    `--target=${triple}`,
    '-O2',
    '-g',
    '-fno-vectorize',
    '-fno-slp-vectorize',
    '-S',
    path('f.c'),
  ];
  if (compiler === 'ours') tool([...clang, '-emit-llvm', '-o', path('f.ll')]);
  const command =
    compiler === 'ours'
      ? ['compile', path('f.ll'), '--record', session, '-o', path('f.s')]
      : ['capture', '--record', session, '--', ...clang, '-o', path('f.s')];
  expect(spillway(command).status).toBe(0);
  const lines = spillway(['spills', session, '--json']).stdout.split('\n').filter(Boolean);
  return {
    session,
    clang: [...clang, '-o', path('g.s')],
    slots: lines.map((line) => JSON.parse(line)),
  };
}

test('on x86-64, each slot has the variables that the frame-layout remark gives it', () => {
  const { clang, slots } = record(HOT_LOOP, 'x86_64-linux-gnu', 'llvm');
  const remark = attempt([...clang, '-Rpass-analysis=stack-frame-layout']).stderr;
  const groups = remark.split('Offset:').flatMap((entry) => [entry.match(/\w+(?= @ )/g) ?? []]);
  expect(groups.flat().length).toBeGreaterThan(5);
  for (const names of groups)
    expect(slots.map(({ variables }) => variables)).toContainEqual(expect.arrayContaining(names));
  expect(slots[0]).toMatchObject({ function: 'chacha', loop: { depth: 1, line: 6 } });
  expect(slots.map(({ cost }) => cost)).toEqual(
    slots.map(({ cost }) => cost).sort((a, b) => b - a),
  );
});

test.for(['x86_64-linux-gnu', 'riscv64-linux-gnu', 'aarch64-linux-gnu'])(
  "on %s, LLVM's local arrays are named, each alone until stack colouring merges them",
  async (triple) => {
    const { session, clang } = record(LOCAL_ARRAYS, triple, 'llvm');
    const { replay, values } = await loadWithSource(session, 'outer');
    const { timeline } = replay;
    const namesAt = (step: number) =>
      Object.fromEntries(
        timeline
          .seek(step)
          .table(FRAME_OBJECTS)
          .entries()
          .filter(([, { kind }]) => kind === 'local')
          .map(([slot, { size }]) => [
            size,
            values.variables
              .ofSlot(slot)
              .map(({ name }) => name)
              .sort(),
          ]),
      );
    const colouring = timeline.passes.find(({ name }) => name === 'stack-coloring')!;
    const apart = { 32: ['total'], 40: ['last'], 64: ['scratch'], 80: ['größe'], 200: ['left'] };
    expect(namesAt(colouring.firstStep - 1)).toEqual(apart);
    const merged = { 32: ['total'], 200: ['größe', 'last', 'left', 'scratch'] };
    expect(namesAt(colouring.lastStep)).toEqual(merged);
    expect(namesAt(timeline.lastStep)).toEqual(merged);

    const remark = attempt([...clang, '-Rpass-analysis=stack-frame-layout']).stderr;
    const listed = remark.split('Offset:').filter((entry) => entry.includes(' @ '));
    expect(listed).toHaveLength(2);
    for (const entry of listed)
      expect(merged[/Size: (\d+)/.exec(entry)![1]]).toEqual(
        expect.arrayContaining(entry.match(/\S+(?= @ )/g)!),
      );
  },
);

test.for(['x86_64-linux-gnu', 'riscv64-linux-gnu'])(
  "on %s, LLVM's temporaries are described by their expressions",
  (triple) => {
    const terms = [...Array(18).keys()].map((at) => `part${at}()`);
    const declarations = terms.map((term) => `long ${term};`).join(' ');
    const source = `${declarations} void all(long, ...);\nvoid f(void) { all(${terms.join(', ')}); }`;
    const { slots } = record(source, triple, 'llvm');
    expect(slots.length).toBeGreaterThan(1);
    for (const { temporaries } of slots) expect(temporaries.join()).toMatch(/^part\d+\(…\)$/);
  },
);

test.for([
  ['x86_64-linux-gnu', 'llvm'],
  ['riscv64-linux-gnu', 'llvm'],
  ['aarch64-linux-gnu', 'llvm'],
  ['aarch64-linux-gnu', 'ours'],
  ['thumbv6m-none-eabi', 'ours'],
] as const)(
  'on %s with %s, a slot has just the variable that is reloaded from it',
  ([triple, compiler]) => {
    const { session, slots } = record(ACROSS_CALLS, triple, compiler);
    const listing = spillway(['show', session, '--after', 'virtregrewriter']).stdout;
    const reloads = [...listing.matchAll(/from %stack\.(\d+)\)[^@]*@use_(\w+)/g)];
    expect(reloads.length).toBeGreaterThan(2);
    expect(slots.map(({ variables }) => variables.join()).sort()).toEqual(
      reloads.map((match) => match[2]).sort(),
    );
    for (const { summary, variables } of slots) {
      expect(summary).toContain(`\`${variables[0]}\` is reloaded here`);
      expect(summary).toContain('lives across the call to');
    }
  },
);

test('a slot is not named for what its register holds later, and a stored value has a slot', () => {
  const { session, slots } = record(REUSED_REGISTER, 'x86_64-linux-gnu', 'llvm');
  expect(slots.map(({ variables }) => variables)).toContainEqual(['delta']);
  expect(slots.flatMap(({ variables }) => variables)).not.toContain('rare');
  const spills = spillway(['log', session, '--kind', 'spill']).stdout.match(/.*1 store.*/g);
  expect(spills).toHaveLength(slots.length);
  for (const line of spills!) expect(line).toContain('is spilled to');
  for (const { summary } of slots) expect(summary).toContain('the call to `log::note` on line 7');
});

test.for(['x86_64-linux-gnu', 'riscv64-linux-gnu', 'aarch64-linux-gnu'])(
  'on %s, a load of LLVM is described by its address',
  (triple) => {
    const loads = [...Array(16).keys()].map((at) => `p[${100 + at}]`);
    const source = `int next(void); void all(int, ...);\nvoid f(volatile int *p) { all(${loads.join(', ')}, next()); }`;
    const { slots } = record(source, triple, 'llvm');
    const all = loads.map((_, at) => `*((char *)p + ${400 + 4 * at})`);
    expect(slots.length).toBeGreaterThan(1);
    for (const { temporaries } of slots) expect(all).toContain(temporaries.join());
  },
);

test("in LLVM's run, a reload's history has its spill and evictions, and they name its register", async () => {
  const { session } = record(REUSED_REGISTER, 'x86_64-linux-gnu', 'llvm');
  const { replay, values } = await loadWithSource(session, 'mix');
  const { timeline, index } = replay;
  const kinds = new Set<string>();
  for (const [id, { roles, story }] of values.finalSpillCode) {
    if (!roles.includes('reload')) continue;
    const { steps } = historyOf(instrKey(id), timeline, index);
    expect(steps).toEqual(expect.arrayContaining([...story.chain]));
    expect(steps.filter((step) => timeline.kind(step) === 'reload').length).toBeLessThan(2);
    for (const step of story.chain) kinds.add(timeline.kind(step));
  }
  expect([...kinds]).toEqual(expect.arrayContaining(['evict', 'spill']));

  const evictions = allSteps(replay).filter((step) => timeline.kind(step) === 'evict');
  for (const step of evictions) {
    const home = timeline
      .seek(step - 1)
      .table(ASSIGNMENTS)
      .get(timeline.subjects(step)[1].id);
    expect(replay.summary(step)).toContain(`from $${home}`);
  }
  expect(evictions.map((step) => replay.summary(step)).join()).toMatch(/from \$\w+ to take \$/);
});
