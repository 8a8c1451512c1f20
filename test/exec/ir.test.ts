/** The IR interpreter gives the LangRef's results, poison and undefined behaviour. */
import { describe, expect, test } from 'vitest';
import { explore, run } from './support.ts';

function evaluate(type: string, expression: string, declaration = '') {
  const report = run(
    `define ${type} @f() {\n %r = ${expression}\n ret ${type} %r\n}\n${declaration}`,
  );
  return report.result ?? report.ending;
}

test.each([
  ['i8', 'add i8 127, 1', '-128'],
  ['i8', 'add nsw i8 127, 1', 'undefined'],
  ['i8', 'sub nuw i8 0, 1', 'undefined'],
  ['i32', 'sdiv i32 -7, 2', '-3'],
  ['i32', 'srem i32 -7, 2', '-1'],
  ['i32', 'udiv exact i32 7, 2', 'undefined'],
  ['i32', 'shl i32 1, 32', 'undefined'],
  ['i32', 'ashr i32 -7, 1', '-4'],
  ['i8', 'or disjoint i8 3, 1', 'undefined'],
  ['i128', 'mul i128 18446744073709551616, 3', '0x30000000000000000'],
  ['i32', 'zext nneg i8 -1 to i32', 'undefined'],
  ['i1', 'icmp slt i8 -1, 1', '1'],
  ['i1', 'icmp ult i8 -1, 1', '0'],
  ['i1', 'fcmp ult double 0x7FF8000000000000, 1.0', '1'],
  ['i1', 'fcmp oeq double -0.0, 0.0', '1'],
  ['float', 'fdiv float 1.0, 4.0', '0.25'],
  ['i8', 'fptosi float 300.0 to i8', 'undefined'],
  ['i32', 'select i1 true, i32 1, i32 poison', '1'],
  ['<2 x i8>', 'add <2 x i8> <i8 1, i8 poison>, <i8 2, i8 2>', '<3, undefined>'],
  ['i4', 'bitcast <4 x i1> <i1 1, i1 1, i1 0, i1 0> to i4', '3'],
  [
    '<2 x i8>',
    'shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, <2 x i32> <i32 3, i32 0>',
    '<4, 1>',
  ],
  ['{ i8, i32 }', 'insertvalue { i8, i32 } { i8 1, i32 2 }, i32 9, 1', '{1, 9}'],
])('%s: %s is %s', (type, expression, expected) => {
  expect(evaluate(type, expression)).toBe(expected);
});

test.each([
  ['i32', 'ctlz.i32', 'i32 1, i1 false', '31'],
  ['i32', 'cttz.i32', 'i32 0, i1 true', 'undefined'],
  ['i16', 'bswap.i16', 'i16 258', '513'],
  ['i8', 'fshl.i8', 'i8 1, i8 128, i8 9', '3'],
  ['i8', 'sadd.sat.i8', 'i8 100, i8 100', '127'],
  ['{ i8, i1 }', 'umul.with.overflow.i8', 'i8 16, i8 17', '{16, 1}'],
  ['i8', 'vector.reduce.add.v3i8', '<3 x i8> <i8 1, i8 2, i8 3>', '6'],
  ['double', 'roundeven.f64', 'double 2.5', '2'],
  ['double', 'round.f64', 'double -2.5', '-3'],
  ['i8', 'fptoui.sat.i8.f32', 'float -3.0', '0'],
])('%s llvm.%s(%s) is %s', (type, name, args, expected) => {
  const parameters = args.startsWith('<') ? '<3 x i8>' : args.replace(/ [^,]+(, |$)/g, '$1');
  const declaration = `declare ${type} @llvm.${name}(${parameters})`;
  expect(evaluate(type, `call ${type} @llvm.${name}(${args})`, declaration)).toBe(expected);
});

describe('undefined behaviour', () => {
  test.each([
    ['division by zero', '%r = udiv i32 1, 0'],
    ['division overflows', '%r = sdiv i32 -2147483648, -1'],
    ['outside any object', '%r = load i32, ptr null'],
    [
      'outside any object',
      '%a = alloca i32\n %p = getelementptr i8, ptr %a, i32 4\n store i32 0, ptr %p',
    ],
    ['constant memory is written', 'store i8 0, ptr @text'],
    [
      'branches on an undefined value',
      '%a = alloca i1\n %c = load i1, ptr %a\n br i1 %c, label %b, label %b\nb:',
    ],
  ])('%s', (cause, body) => {
    const report = run(
      `@text = constant [2 x i8] c"hi"\ndefine void @f() {\n ${body}\n ret void\n}`,
    );
    expect(report).toMatchObject({ ending: 'undefined', cause: expect.stringContaining(cause) });
  });
});

test('a run reports its calls and what it wrote, and constants hold their initialisers', () => {
  const report = run(
    `@text = constant [2 x i8] c"hi"
     @copy = global [2 x i8] zeroinitializer
     declare void @show(ptr, i32)
     declare ptr @memcpy(ptr, ptr, i64)
     define void @f(i32 %n) {
       call void @show(ptr @text, i32 %n)
       call ptr @memcpy(ptr @copy, ptr @text, i64 2)
       ret void
     }`,
    -5,
  );
  expect(report.events.map(({ text }) => text)).toEqual(['call @show(@text, -5)']);
  expect(report.memory).toEqual([{ address: '@copy', bytes: '68 69', value: '26984' }]);
});

test('generated inputs get past a signature that is put together from bytes in memory', () => {
  const coverage = explore(`
    define i32 @f(ptr %holder) {
      %p = load ptr, ptr %holder
      %q = getelementptr i8, ptr %p, i64 1
      %high = load i8, ptr %p
      %low = load i8, ptr %q
      %h = zext i8 %high to i32
      %l = zext i8 %low to i32
      %shifted = shl i32 %h, 8
      %word = or i32 %shifted, %l
      %mixed = xor i32 %word, 4660
      %is = icmp eq i32 %mixed, 48879
      br i1 %is, label %yes, label %no
    yes:
      ret i32 1
    no:
      ret i32 0
    }`);
  expect(coverage.coveredBlocks).toBe(3);
});

test('a landing pad may catch a type whose address is computed', () => {
  const text = `
    @types = external constant [2 x ptr]
    declare i32 @personality(...)
    declare void @g()
    define i32 @f() personality ptr @personality {
      invoke void @g() to label %done unwind label %pad
    done:
      ret i32 1
    pad:
      %caught = landingpad { ptr, i32 } catch ptr getelementptr (i8, ptr @types, i64 8)
      ret i32 2
    }`;
  expect(run(text)).toMatchObject({ ending: 'returned', result: '1' });
});
