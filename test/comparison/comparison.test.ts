/** What a comparison ignores, what it must not, and where it says that two compiles part. */
import { expect, test } from 'vitest';
import { alignPasses } from '../../src-core/analysis/comparison/alignment.ts';
import { canonicalText } from '../../src-core/analysis/comparison/canonical.ts';
import { pairStates } from '../../src-core/analysis/comparison/line-pairs.ts';
import { parseModule, readFunction } from '../../src-core/ir/parser/index.ts';
import { readUnit } from '../../src-core/mir/unit.ts';
import { folderWith } from '../support/folder.ts';

const BODY = `define i32 @f(ptr %0, i32 %1, i32 %2) {
  %4 = getelementptr inbounds i8, ptr %0, i64 4
  %5 = load i32, ptr %4, !tbaa !1
  br label %6
6:
  %7 = sub nsw i32 %1, %2
  ret i32 %7
}
!1 = !{}
!2 = !{}`;

function areSame(changed: string, acrossReleases: boolean): boolean {
  expect(changed).not.toBe(BODY);
  const [one, other] = [BODY, changed].map((text) =>
    canonicalText(readFunction(parseModule({ path: 'f.ll', text }), 'f'), {
      machine: undefined,
      acrossReleases,
    }),
  );
  return one === other;
}

test('names and numbers are no difference, and operands and flags are', () => {
  expect(areSame(BODY.replace(/%(\d)/g, '%v$1').replace('6:', 'v6:'), false)).toBe(true);
  expect(areSame(BODY.replace('!tbaa !1', '!tbaa !2'), false)).toBe(true);
  expect(areSame(BODY.replace('i32 %1, %2', 'i32 %2, %1'), true)).toBe(false);
  expect(areSame(BODY.replace('i64 4', 'i64 8'), true)).toBe(false);
  expect(areSame(BODY.replace('inbounds', 'inbounds nuw'), false)).toBe(false);
  expect(areSame(BODY.replace('inbounds', 'inbounds nuw'), true)).toBe(true);
});

const canonical = (text: string) =>
  canonicalText(readUnit({ path: 'f', text }).readFunction('f', undefined), {
    machine: undefined,
    acrossReleases: true,
  });

test('an immediate in inline assembly is not taken for the number of an attribute group', () => {
  const calling = (code: string) =>
    canonical(`define void @f() {\n  call void asm "${code}", ""()\n  ret void\n}`);
  expect(calling('svc #1')).not.toBe(calling('svc #2'));
});

test('a debug location that is written in place is no difference', () => {
  const loading = (location: string) =>
    canonical(`---\nname: f\nbody: |\n  bb.0:\n    $r0 = LOAD $r1${location} :: (load (s32))\n`);
  const inlined = '!DILocation(line: 0, scope: !5, inlinedAt: !DILocation(line: 7, scope: !6))';
  expect(loading(`, debug-location ${inlined}`)).toBe(loading(''));
});

test('a pass that only one side has moves only that side', () => {
  const runs = (...names: string[]) =>
    names.map((name, at) => ({ name, firstStep: at + 1, lastStep: at + 1 }));
  expect(alignPasses(runs('a', 'b', 'c'), runs('a', 'c'))).toEqual([
    { pass: 'input', left: 0, right: 0 },
    { pass: 'a', left: 1, right: 1 },
    { pass: 'b', left: 2, right: 1 },
    { pass: 'c', left: 3, right: 2 },
  ]);
});

test('listings are put side by side, whatever their registers are called', () => {
  expect(pairStates(['a %1', 'b', 'c', 'd'], ['a %2', 'x', 'd', 'e'], 3)).toEqual([
    { left: 'a %1', right: 'a %2', differs: false },
    { left: 'b', right: 'x', differs: true },
    { left: 'c', differs: true },
    { left: 'd', right: 'd', differs: false },
    { right: 'e', differs: true },
  ]);
});

test('diff --by size ranks the functions of our own compiles, and names the pass that was left out', () => {
  const stores = (name: string, count: number) => `define void @${name}(ptr %p, i64 %x) {
${Array.from({ length: count }, (_, at) => `  %p${at} = getelementptr i64, ptr %p, i64 ${at}\n  store i64 %x, ptr %p${at}`).join('\n')}
  ret void
}`;
  const { run } = folderWith({
    'f.ll': [
      'target triple = "aarch64-linux-gnu"',
      stores('one', 1),
      stores('few', 2),
      stores('many', 6),
    ].join('\n'),
  });
  run('compile', 'f.ll', '--record', 'paired');
  run('compile', 'f.ll', '--record', 'apart', '--set', 'aarch64-ldst-opt.scan-limit=0');
  const { status, stdout } = run('diff', 'apart', 'paired', '--by', 'size', '--json');
  expect([
    status,
    ...stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ]).toMatchObject([
    1,
    { function: 'many', before: 28, after: 16, pass: 'aarch64-ldst-opt' },
    { function: 'few', before: 12, after: 8, pass: 'aarch64-ldst-opt' },
  ]);
  expect(run('diff', 'apart', 'paired', '--by', 'spills')).toMatchObject({ status: 0 });
});
