/** Where an undefined value has few possibilities, a later state must keep to one of them. */
import { expect, test } from 'vitest';
import { judge } from './support.ts';

const WIDENED = '%w = zext i8 undef to i32\n%r = add i32 %w, %x\nret i32 %r';
const COMPARED = '%c = icmp ult i32 %x, undef\n%r = zext i1 %c to i32\nret i32 %r';
const FROZEN = '%b = freeze i1 poison\n%w = zext i1 %b to i32\n%r = sub i32 %w, %w\nret i32 %r';
const USED_TWICE = '%w = zext i1 undef to i32\n%r = sub i32 %w, %w\nret i32 %r';

test.each([
  [WIDENED, '%r = add i32 %x, 255\nret i32 %r', 'same'],
  [WIDENED, '%r = add i32 %x, 256\nret i32 %r', 'result'],
  [COMPARED, 'ret i32 0', 'same'],
  [COMPARED, '%c = icmp ne i32 %x, -1\n%r = zext i1 %c to i32\nret i32 %r', 'same'],
  [COMPARED, 'ret i32 2', 'result'],
  [FROZEN, 'ret i32 0', 'same'],
  [FROZEN, 'ret i32 1', 'result'],
  [USED_TWICE, 'ret i32 1', 'same'],
])('%j becoming %j is judged %s', (before, after, verdict) => {
  expect(judge('i32 @f(i32 %x)', before, after, '', true)).toBe(verdict);
});
