/** What a state of LLVM's may do with a function's own variables: their unwritten bits, volatile accesses and alignment. */
import { expect, test } from 'vitest';
import { judge } from './support.ts';

const changed = (body: string, from: string, to: string) =>
  judge('i32 @f(i32 %x)', body, body.replace(from, to), '', true);

const FIELD = `%cell = alloca i32
  %old = load i32, ptr %cell
  %rest = and i32 %old, -8
  %low = and i32 %x, 7
  %new = or i32 %rest, %low
  store i32 %new, ptr %cell
  %r = load i32, ptr %cell
  ret i32 %r`;

test('a bit-field is compared, and its unwritten neighbours are not', () => {
  expect(changed(FIELD, '%x, 7', '%x, 3')).toBe('result');
  expect(changed(FIELD, 'ret i32 %r', 'ret i32 %low')).toBe('same');
});

test('poison spoils a whole value, where padding does not', () => {
  const body = (padding: string) => `%cell = alloca i32
    store i16 5, ptr %cell
    %pad = getelementptr i8, ptr %cell, i64 3
    ${padding}
    %both = load i32, ptr %cell
    %r = and i32 %both, 255
    ret i32 %r`;
  expect(changed(body(''), 'ret i32 %r', 'ret i32 6')).toBe('result');
  expect(changed(body('store i8 poison, ptr %pad'), 'ret i32 %r', 'ret i32 6')).toBe('same');
});

const VOLATILE = `%cell = alloca i32
  store volatile i32 3, ptr %cell
  %v = load volatile i32, ptr %cell
  ret i32 %x`;

test.each(['store volatile i32 3, ptr %cell', '%v = load volatile i32, ptr %cell'])(
  '`%s` must stay',
  (access) => {
    expect(changed(VOLATILE, access, '')).toBe('event');
  },
);

test('a variable is no more aligned than it asks to be, unless step 0 takes it to be', () => {
  const body = (alignment: number) =>
    `%cell = alloca [4 x i32], align 4\nstore i32 %x, ptr %cell, align ${alignment}\nret i32 0`;
  expect(changed(body(4), '%cell, align 4', '%cell, align 16')).toBe('ending');
  expect(changed(body(16), 'ret i32 0', 'ret i32 0')).toBe('same');
});

test('variables that were live together keep different addresses, and others may share one', () => {
  const markers = ['start', 'end'].map((one) => `declare void @llvm.lifetime.${one}.p0(ptr)`);
  const compared = (order: string) => {
    const marks = order
      .split(', ')
      .map((mark) => mark.replace(/(\w+) (\w)/, 'call void @llvm.lifetime.$1.p0(ptr %$2)'));
    const body = `%a = alloca i32\n%b = alloca i32\n${marks.join('\n')}\n%r = icmp eq ptr %a, %b\nret i1 %r`;
    return judge('i1 @f()', body, 'ret i1 true', markers.join('\n'), true);
  };
  expect(compared('start a, start b, end b')).toBe('result');
  expect(compared('start b, end b, start a')).toBe('same');
});
