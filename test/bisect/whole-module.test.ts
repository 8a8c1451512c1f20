/** Versions of a module are compared as a whole, and a false promise is blamed on the pass that made it. */
import { describe, expect, test } from 'vitest';
import { judgeEntry } from '../../src-core/check/oracles/whole-module/culprit.ts';
import { Versions } from '../../src-core/check/oracles/whole-module/versions.ts';
import { parseModule } from '../../src-core/ir/parser/index.ts';

/** Each version but the first is what a pass made, `A`, `B` and so on. Gives the guilty one, or what else came of it. */
async function outcomeOf(entry: string, ...texts: string[]) {
  const modules = texts.map((text) => parseModule({ path: 'test.ll', text }));
  const passes = texts.slice(1).map((_, at) => 'ABC'[at]);
  const optimiser = {
    pipeline: () => Promise.resolve({ passes, optional: passes.map((_, at) => at) }),
    moduleAt: (limit: number) => Promise.resolve(modules[Math.min(limit, passes.length)]),
  };
  const investigation = { suspect: {}, timeline: { fn: { name: entry } } };
  const route = { investigation, request: { effort: 0.1 } };
  const outcome = await judgeEntry(new Versions(route as never, optimiser, entry));
  return outcome?.kind === 'culprit' ? outcome.accusation.pass : outcome?.kind;
}

describe('a false promise that a later pass relies on', () => {
  const module = (parameter: string, attribute: string, result: string) => `
    @kept = global ptr null
    define i32 @set(ptr ${parameter} %p) ${attribute} {
      store ptr %p, ptr @kept
      %q = getelementptr i8, ptr %p, i64 0
      store i32 7, ptr %q
      ret i32 5
    }
    define i32 @f() {
      %cell = alloca i32
      store i32 1, ptr %cell
      call i32 @set(ptr %cell)
      store ptr null, ptr @kept
      %v = load i32, ptr %cell
      ret i32 ${result}
    }`;

  test.each([
    ['readonly', '', 'A'],
    ['nocapture', '', 'A'],
    ['captures(none)', '', 'A'],
    ['align 64', '', 'A'],
    ['', 'memory(read)', 'A'],
    ['', 'memory(argmem: readwrite)', 'A'],
    ['', 'memory(write, argmem: read)', 'A'],
    ['writeonly nonnull', 'memory(write)', 'B'],
  ])('with %j and %j is blamed on %s', async (parameter, attribute, pass) => {
    const versions = [
      module('', '', '%v'),
      module(parameter, attribute, '%v'),
      module(parameter, attribute, '1'),
    ];
    expect(await outcomeOf('f', ...versions)).toBe(pass);
  });

  test('is not blamed on a pass if the source made it', async () => {
    const [same, folded] = ['%v', '1'].map((result) => module('readonly', '', result));
    expect(await outcomeOf('f', same, same, folded)).toBe('B');
  });

  test('may be the end of a lifetime', async () => {
    const ending = (marker: string, result: string) => `
      declare void @llvm.lifetime.end.p0(ptr)
      define i32 @f(i32 %x) {
        %cell = alloca i32
        store i32 %x, ptr %cell
        ${marker}
        %v = load i32, ptr %cell
        ret i32 ${result}
      }`;
    const end = 'call void @llvm.lifetime.end.p0(ptr %cell)';
    expect(await outcomeOf('f', ending('', '%v'), ending(end, '%v'), ending(end, '0'))).toBe('A');
  });

  test('may be that a branch is on a defined value', async () => {
    const branching = (condition: string, result: number) => `
      define i32 @f() {
        br i1 ${condition}, label %yes, label %no
      yes:
        ret i32 ${result}
      no:
        ret i32 1
      }`;
    expect(
      await outcomeOf('f', branching('true', 1), branching('undef', 1), branching('undef', 2)),
    ).toBe('A');
  });
});

describe('the library', () => {
  const program = (body: string) => `
    @line = private constant [4 x i8] c"%s\\0A\\00"
    @number = private constant [3 x i8] c"%d\\00"
    @word = private constant [3 x i8] c"hi\\00"
    @out = global ptr null
    declare i32 @printf(ptr, ...)
    declare i32 @puts(ptr)
    declare i64 @strlen(ptr)
    declare ptr @strcpy(ptr, ptr)
    declare ptr @malloc(i64)
    declare void @free(ptr)
    declare i32 @ffs(i32)
    define i32 @main() {
      ${body}
      ret i32 0
    }`;
  const printing = (value: string) => `call i32 (ptr, ...) @printf(ptr @number, i64 ${value})`;
  const measured = `%p = call ptr @malloc(i64 8)
    call ptr @strcpy(ptr %p, ptr @word)
    %n = call i64 @strlen(ptr %p)
    call void @free(ptr %p)
    ${printing('%n')}`;
  const allocated = '%p = call ptr @malloc(i64 8)\nstore ptr %p, ptr @out';
  const line = 'call i32 (ptr, ...) @printf(ptr @line, ptr @word)';

  test.each([
    ['a cheaper way of printing', line, 'call i32 @puts(ptr @word)', 'agreement'],
    ['other output', line, 'call i32 @puts(ptr @number)', 'A'],
    ['a folded string', measured, printing('2'), 'agreement'],
    ['a wrongly folded string', measured, printing('3'), 'A'],
    ['a lost store to an allocation', `${allocated}\nstore i8 1, ptr %p`, allocated, 'A'],
    ['a function that only the optimiser knows', 'call i32 @ffs(i32 4)', '', undefined],
  ])('judges %s', async (_, before, after, outcome) => {
    expect(await outcomeOf('main', program(before), program(after))).toBe(outcome);
  });
});

test('a private variable is judged on what earlier calls leave in it', async () => {
  const module = (result: string) => `
    @level = internal global i32 0
    define void @set(i32 %x) {
      store i32 %x, ptr @level
      ret void
    }
    define i32 @f() {
      %v = load i32, ptr @level
      ret i32 ${result}
    }`;
  expect(await outcomeOf('f', module('%v'), module('0'))).toBe('A');
  expect(await outcomeOf('f', module('%v'), module('%v'))).toBe('agreement');
});

test.each([
  ['store i32 2, ptr %q', 'noalias', 'agreement'],
  ['store i32 2, ptr %q', '', 'A'],
  ['call void @other()', 'noalias', undefined],
])(
  "a load is forwarded past `%s`, where a callee's parameter is %j",
  async (between, attribute, outcome) => {
    const module = (result: string) => `
    declare void @other()
    define internal i32 @both(ptr ${attribute} %p, ptr %q) {
      store i32 1, ptr %p
      ${between}
      %v = load i32, ptr %p
      ret i32 ${result}
    }
    define i32 @f(ptr %p, i1 %same, ptr %apart) {
      %q = select i1 %same, ptr %p, ptr %apart
      %r = call i32 @both(ptr %p, ptr %q)
      ret i32 %r
    }`;
    expect(await outcomeOf('f', module('%v'), module('1'))).toBe(outcome);
  },
);

test.each([
  ['', 1, undefined],
  ['call void @fill(ptr %p)', 2, 'A'],
])('a call that only writes excuses no other (%j, %i)', async (again, reported, outcome) => {
  const module = (second: string, value: number) => `
    declare void @fill(ptr) memory(argmem: write)
    declare void @report(i32)
    define void @f(ptr %p) {
      call void @fill(ptr %p)
      ${second}
      call void @report(i32 ${value})
      ret void
    }`;
  const versions = [module('call void @fill(ptr %p)', 1), module(again, reported)];
  expect(await outcomeOf('f', ...versions)).toBe(outcome);
});
