/** Our own reducer, with tests that look only at the text. */
import { expect, test } from 'vitest';
import { instructionCount, reduceText } from '../../src-core/check/reduction/index.ts';
import { signatureOf } from '../../src-core/check/reduction/signature.ts';
import { soundnessCheck } from '../../src-core/check/reduction/soundness.ts';
import { amongOthers, longFunction } from '../support/burying.ts';

const setting = (subject: string) => ({ subject, triple: undefined, findTarget: () => undefined });

async function reduced(text: string, subject: string, wanted: RegExp) {
  const isSound = soundnessCheck(text, setting(subject))!;
  let tests = 0;
  const holds = async (candidate: string) => (
    tests++,
    wanted.test(candidate) && isSound(candidate)
  );
  return { text: await reduceText(text, subject, { holds, keep: () => undefined }), tests };
}

test.each([1, 2])(
  'a long function among others is cut to what matters in few tests (seed %d)',
  async (seed) => {
    const { text, tests } = await reduced(
      amongOthers(longFunction('  %out = sdiv i64 %in, 7', 200, seed)),
      'long',
      /sdiv/,
    );
    expect([instructionCount(text), text.match(/^(?:define|declare)/gm)]).toEqual([2, ['define']]);
    expect(tests).toBeLessThan(100);
  },
);

test('numbered values, switches, invokes, comdats, attributes and debug information all go', async () => {
  const { text } = await reduced(
    `source_filename = "a.cpp"
%pair = type { i32, i32 }
$f = comdat any
@table = internal global %pair { i32 1, i32 2 } ; two numbers
define linkonce_odr noundef i32 @f(i32 noundef, ptr nonnull %1) #0 comdat personality ptr @handler !dbg !2 {
  switch i32 %0, label %7 [
    i32 1, label %3
    i32 2, label %3
    i32 3, label %7
  ]
3:
  %4 = invoke i32 @g(ptr @table)
          to label %5 unwind label %9
5:
  %6 = urem i32 %4, 10, !dbg !3
  br label %7
7:
  %8 = phi i32 [ 0, %2 ], [ 0, %2 ], [ %6, %5 ]
  ret i32 %8
9:
  %10 = landingpad { ptr, i32 }
          cleanup
  resume { ptr, i32 } %10
}
declare i32 @g(ptr)
declare i32 @handler(...)
attributes #0 = { mustprogress "frame-pointer"="all" }
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a.cpp", directory: "/")
!2 = distinct !DISubprogram(name: "f", unit: !0)
!3 = !DILocation(line: 1, scope: !2)
`,
    'f',
    /urem.*"frame-pointer"/s,
  );
  expect(instructionCount(text)).toBe(2);
  expect(text).not.toMatch(/table|pair|comdat|!|@g|noundef|mustprogress|linkonce/);
});

test("an entry block without a label does not take a parameter's name", async () => {
  const text =
    'define i8 @f(i8 %v0) {\n  %a = add i8 %v0, 1\n  %b = urem i8 %a, 9\n  ret i8 %b\n}\n';
  expect(instructionCount((await reduced(text, 'f', /urem/)).text)).toBe(2);
});

test('a candidate with undefined behaviour, or that is not valid, is unsound', () => {
  const text =
    'define i32 @f(ptr %p, i32 %x) {\n  %y = udiv i32 7, %x\n  store i32 %y, ptr %p\n  ret i32 %y\n}\n';
  const isSound = soundnessCheck(text, setting('f'))!;
  expect(isSound(text.replace('7, %x', '7, 1'))).toBe(true);
  for (const [from, to] of [
    ['7, %x', '7, 0'],
    ['%y, ptr %p', '%y, ptr null'],
    ['ret i32 %y', 'ret i32 poison'],
    ['ret i32 %y', 'unreachable'],
    ['7, %x', '7, %y'],
    ['@f', '@g'],
  ]) {
    expect(isSound(text.replace(from, to)), to).toBe(false);
  }
});

test('a crash is the same whatever its registers are called, and another in another pass', () => {
  const crash = (message: string, pass: string) =>
    signatureOf(
      `LLVM ERROR: ${message}\nStack dump:\n2.\tRunning pass '${pass}' on function '@f'\n`,
      'SIGABRT',
    );
  expect(crash('Cannot select: t5: i32 = ctpop t2', 'ISel')).toBe(
    crash('Cannot select: t9: i64 = ctpop t3', 'ISel'),
  );
  expect(crash('Cannot select: t5: i32 = ctpop t2', 'ISel')).not.toBe(
    crash('Cannot select: t5: i32 = bswap t2', 'ISel'),
  );
  expect(crash('cannot spill X8', 'Frames')).toBe(crash('cannot spill X21', 'Frames'));
  expect(crash('cannot spill X8', 'Frames')).not.toBe(crash('cannot spill X8', 'Greedy'));
});

test('a candidate keeps what the unwinder and an invoke call', () => {
  const text = `declare i32 @catcher(...)
declare void @risky()
define void @f(i1 %c) personality ptr @catcher {
  br i1 %c, label %try, label %done
try:
  invoke void @risky() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
done:
  ret void
}`;
  const isSound = soundnessCheck(text, setting('f'))!;
  expect(isSound(text)).toBe(true);
  expect(isSound(text.replace('ptr @catcher', 'ptr null'))).toBe(false);
  expect(isSound(text.replace('invoke void @risky', 'invoke void null'))).toBe(false);
});

test("a candidate declares the system's functions as they were", () => {
  const text = (parameter: string, argument: string, attribute: string) =>
    `declare i32 @_setjmp(${parameter}) ${attribute}
define i32 @f(ptr %p) {
  %r = call i32 @_setjmp(${argument})
  ret i32 %r
}`;
  const whole = text('ptr', 'ptr %p', 'returns_twice');
  const isSound = soundnessCheck(whole, setting('f'))!;
  expect(isSound(whole)).toBe(true);
  expect(isSound(text('', '', 'returns_twice'))).toBe(false);
  expect(isSound(text('ptr', 'ptr %p', ''))).toBe(false);
});
