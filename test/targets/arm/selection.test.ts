import { describe, expect, test } from 'vitest';
import { compileFor, V6M, V7M } from './support.ts';

function select(target: string, body: string) {
  const text = `declare i32 @llvm.fshl.i32(i32, i32, i32)
    define i32 @f(i32 %a, i32 %b, ptr %p) minsize {\n${body.replaceAll(';', '\n')}\nret i32 %r\n}`;
  return compileFor(target, text)
    .mnemonics.filter((one) => !['mov', 'bx'].includes(one))
    .join(' ');
}

describe.each([
  ['%r = add i32 %a, -200', 'subs', 'subs'],
  ['%r = add i32 %a, 4000', 'movs lsls adds', 'add.w'],
  ['%r = and i32 %a, 65535', 'uxth', 'uxth'],
  ['%r = and i32 %a, -8', 'lsrs lsls', 'bic'],
  ['%s = lshr i32 %a, 5; %r = and i32 %s, 7', 'lsls lsrs', 'ubfx'],
  ['%s = shl i32 %b, 2; %r = sub i32 %a, %s', 'lsls subs', 'sub.w'],
  ['%r = mul i32 %a, 9', 'movs muls', 'add.w'],
  ['%r = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 7)', 'movs rors', 'ror.w'],
  ['%c = icmp eq i32 %a, %b; %r = zext i1 %c to i32', 'subs rsbs adcs', 'subs rsbs adcs'],
  ['%c = icmp slt i32 %a, %b; %r = select i1 %c, i32 5, i32 %a', 'cmp bge movs', 'cmp it movlt'],
  ['%q = getelementptr i32, ptr %p, i32 %a; %r = load i32, ptr %q', 'lsls ldr', 'ldr.w'],
  [
    '%q = getelementptr i8, ptr %p, i32 %a; %v = load i8, ptr %q; %r = sext i8 %v to i32',
    'ldrsb',
    'ldrsb',
  ],
  ['%r = udiv i32 %a, %b', 'push bl pop', 'udiv'],
])('%s', (body, thumb1, thumb2) => {
  test('in Thumb-1', () => expect(select(V6M, body)).toBe(thumb1));
  test('in Thumb-2', () => expect(select(V7M, body)).toBe(thumb2));
});

test('both words of a product come from one long multiply', () => {
  const text = `define i64 @f(i32 %a, i32 %b) {
    %x = zext i32 %a to i64\n%y = zext i32 %b to i64\n%r = mul i64 %x, %y\nret i64 %r\n}`;
  expect(compileFor(V7M, text).mnemonics.filter((one) => one.includes('mul'))).toEqual(['umull']);
});

test('the words of a wide select share one branch', () => {
  const text = `define i64 @f(i64 %a, i64 %b, i1 zeroext %c) {\n%r = select i1 %c, i64 %a, i64 %b\nret i64 %r\n}`;
  const expansions = compileFor(V6M, text).steps.filter(({ pass }) => pass === 'finalize-isel');
  expect(expansions.map(({ reason }) => reason)).toMatchObject([{ selects: 2 }]);
});
