/** A state may order memory more strongly than step 0, and by other means, but never less. */
import { expect, test } from 'vitest';
import { bisectText, TRIPLES } from '../support/suspects.ts';
import { judge } from './support.ts';

const store = (ordering: string) => `store atomic i32 1, ptr @flag ${ordering}, align 4`;
const load = (ordering: string) => `%f = load atomic i32, ptr @flag ${ordering}, align 4`;
const add = (ordering: string) => `%f = atomicrmw add ptr @flag, i32 1 ${ordering}`;
const swap = (orderings: string) => `cmpxchg ptr @flag, i32 0, i32 1 ${orderings}`;
const [write, read] = ['store i32 2, ptr @data', '%d = load i32, ptr @data'];
const halves = [
  'store atomic i16 1, ptr @flag release, align 2',
  'store atomic i16 0, ptr getelementptr (i8, ptr @flag, i32 2) release, align 2',
];
const [acquire, release, full] = ['acquire', 'release', 'seq_cst'].map((one) => `fence ${one}`);

function changed(before: string[], after: string[]) {
  const [a, b] = [before, after].map((lines) => [...lines, 'ret void'].join('\n'));
  return judge('void @f()', a, b, '@flag = global i32 0\n@data = global i32 0');
}

// prettier-ignore
test.each([
  ['a stronger store', [store('release')], [store('seq_cst')]],
  ['a stronger fence', [acquire], [full]],
  ['an added fence', [write], [full, write, full]],
  ['merged fences', [release, full, acquire], [full]],
  ['a store between fences', [write, store('seq_cst')], [write, full, store('monotonic'), full]],
  ['a load and a fence', [load('acquire'), read], [load('monotonic'), acquire, read]],
  ['an update between fences', [add('acq_rel')], [release, add('monotonic'), acquire]],
  ['a store that sinks below an acquire', [write, load('acquire')], [load('acquire'), write]],
  ['a load that rises above a release', [store('release'), read], [read, store('release')]],
  ['an unused exchange as a store', ['atomicrmw xchg ptr @flag, i32 1 release'], [store('release')]],
  ['a dead store ahead of its halves', [store('unordered'), ...halves], halves],
  ['an idle update as a load', ['atomicrmw or ptr @flag, i32 0 acquire'], [load('acquire')]],
  ['no fence for a signal handler', ['fence syncscope("singlethread") seq_cst'], []],
])('%s is allowed', (_, before, after) => {
  expect(changed(before, after)).toBe('same');
});

// prettier-ignore
test.each([
  ['a dropped fence', [write, full, store('monotonic')], [write, store('monotonic')]],
  ['a weaker fence', [full], ['fence acq_rel']],
  ['a fence that comes too late', [write, release, store('monotonic')], [write, store('monotonic'), release]],
  ['one of two fences dropped', [full, write, full], [full, write]],
  ['a weaker store', [store('seq_cst')], [store('release')]],
  ['a relaxed store', [store('release')], [store('monotonic')]],
  ['a relaxed load', [load('acquire')], [load('monotonic')]],
  ['a plain store', [store('monotonic')], ['store i32 1, ptr @flag']],
  ['a torn release', [store('release')], halves],
  ['a torn relaxed store', [store('monotonic')], halves],
  ['a weaker update', [add('acq_rel')], [add('release')]],
  ['a weaker exchange', [swap('acquire monotonic')], [swap('monotonic monotonic')]],
  ['a divided update', [add('monotonic')], [load('monotonic'), '%s = add i32 %f, 1', 'store atomic i32 %s, ptr @flag monotonic, align 4']],
  ['a store that sinks below a release', [write, store('release')], [store('release'), write]],
  ['a load that rises above an acquire', [load('acquire'), read], [read, load('acquire')]],
])('%s is caught', (_, before, after) => {
  expect(changed(before, after)).toBe('ordering');
});

test.each(TRIPLES)('our own atomics for %s are clean', async (target) => {
  const body = [write, store('seq_cst'), add('acq_rel'), swap('seq_cst acquire'), full, read];
  const text = `@flag = global i32 0\n@data = global i32 0
    define i32 @f() {\n${body.join('\n')}\n ret i32 %d\n}`;
  expect((await bisectText(text, { target })).verdict).toBe('clean');
});
