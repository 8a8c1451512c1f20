/** A computed NaN may be any quiet NaN, but no number. */
import { expect, test } from 'vitest';
import { judge } from './support.ts';

const QUOTIENT = '%q = fdiv double 0.0, 0.0';
const giving = (value) => `ret double ${value}`;
const changed = (before, after, header = 'double @f()') =>
  judge(header, before.join('\n'), after, 'declare double @llvm.minnum(double, double)', true);

// prettier-ignore
test.each([
  ['another NaN', [QUOTIENT, giving('%q')], '0xFFF8000000000123', 'same'],
  ['infinity', [QUOTIENT, giving('%q')], '0x7FF0000000000000', 'result'],
  ['a number, after more arithmetic', [QUOTIENT, '%r = fadd double %q, 1.0', giving('%r')], '1.0', 'result'],
  ['a number, where `nnan` allows it', [QUOTIENT, '%r = fadd nnan double %q, 1.0', giving('%r')], '1.0', 'same'],
  ['a NaN that signals, as its input did', ['%r = fmul double 0x7FF0000000000001, 1.0', giving('%r')], '0x7FF0000000000001', 'same'],
  ['an ordered comparison', [QUOTIENT, '%c = fcmp uno double %q, 0.0', '%r = select i1 %c, double 1.0, double 2.0', giving('%r')], '2.0', 'result'],
  ['the NaN as the minimum', [QUOTIENT, '%r = call double @llvm.minnum(double %q, double 3.0)', giving('%r')], '0x7FF8000000000000', 'result'],
])('%s', (_, before, value, verdict) => {
  expect(changed(before, giving(value))).toBe(verdict);
});

test('a result that promises to be no NaN may be anything', () => {
  expect(changed([QUOTIENT, giving('%q')], giving('1.0'), 'nofpclass(nan) double @f()')).toBe(
    'same',
  );
});

test('each lane of a vector is by itself', () => {
  const before = [
    '%q = fdiv <2 x float> <float 0.0, float 4.0>, <float 0.0, float 2.0>',
    'ret <2 x float> %q',
  ];
  const withFirst = (lane) =>
    changed(before, `ret <2 x float> <float ${lane}, float 2.0>`, '<2 x float> @f()');
  expect(['0xFFF8000000000000', '0.0'].map(withFirst)).toEqual(['same', 'result']);
});
