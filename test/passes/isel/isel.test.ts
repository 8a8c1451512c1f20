import { expect, test } from 'vitest';
import { timeTravel } from '../../support/time-travel.ts';

const THUMB = 'thumbv6m-none-eabi';
const selected = (text: string, target = THUMB) => timeTravel(text, { target, stopAfter: 'isel' });

test('makes a step for each instruction, and links machine code to its IR', () => {
  const { steps, fn } = selected(
    'define i32 @f(i32 %a, i32 %b) {\n%x = mul i32 %a, %b\n%y = sub i32 %x, %b\nret i32 %y\n}',
  );
  expect(steps.filter(({ kind }) => kind === 'select')).toHaveLength(3);
  const product = fn.instrs().find(({ opcode }) => opcode.name === 'tMUL');
  expect(product?.origins.map((id) => fn.instr(id).opcode.name)).toEqual(['mul']);
  expect(product?.line).toBe(2);
});

test('extends a narrow value only when its upper bits are unknown', () => {
  const body = (source: string) =>
    `define i32 @f(ptr %p, i8 %a) {\n%v = ${source}\n%r = zext i8 %v to i32\nret i32 %r\n}`;
  expect(selected(body('load i8, ptr %p')).listing).not.toContain('tUXTB');
  expect(selected(body('add i8 %a, 1')).listing).toContain('tUXTB');
});

test('does not move a load past a store to fold it', () => {
  const { listing } = selected(
    'define i64 @f(ptr %p) {\n%v = load i8, ptr %p\nstore i8 0, ptr %p\n%r = sext i8 %v to i64\nret i64 %r\n}',
    'aarch64-linux-gnu',
  );
  expect(listing).toMatch(/LDR[^]*STRBB/);
});

test('makes a tail call only when the callee needs no stack arguments', () => {
  const text = (count: number) => {
    const args = new Array(count).fill('i64 1').join(', ');
    return `declare void @g(...)\ndefine void @f() {\ntail call void (...) @g(${args})\nret void\n}`;
  };
  expect(selected(text(8), 'aarch64-linux-gnu').listing).toContain('TCRETURN');
  expect(selected(text(9), 'aarch64-linux-gnu').listing).not.toContain('TCRETURN');
});

test('names the constraint that inline assembly cannot meet', () => {
  const text =
    'define void @f(i32 %a) {\ncall void asm sideeffect "svc $0", "i"(i32 %a)\nret void\n}';
  const { failure } = timeTravel(text, { target: THUMB, fails: true }).result;
  expect(failure).toMatchObject({
    kind: 'refused',
    line: 2,
    message: expect.stringContaining("'i'"),
  });
});

test('refuses to tie registers of different widths', () => {
  const call = '%r = call i32 asm "", "=r,0"(i64 %a)';
  const text = `define i32 @f(i64 %a) {\n${call}\nret i32 %r\n}`;
  expect(timeTravel(text, { target: THUMB, fails: true }).result.failure).toMatchObject({
    line: 2,
    message: expect.stringContaining('ties i64 to an output of type i32'),
  });
});

test.each([
  ['=*imr,0', 'tied to an input'],
  ['=*m|r,0', 'tied to an input in one alternative'],
  ['=*r,r', 'that cannot be in memory'],
])('stores the output %s of inline assembly, %s, from a register', (constraints) => {
  const call = `call void asm "", "${constraints}"(ptr elementtype(i8) %p, i8 %a)`;
  const { listing } = selected(`define void @f(ptr %p, i8 %a) {\n${call}\nret void\n}`);
  expect(listing).toMatch(/INLINEASM.* def %(\d+).*\n *%(\d+):\w+ = COPY %\1\n *tSTRBi %\2,/);
});
