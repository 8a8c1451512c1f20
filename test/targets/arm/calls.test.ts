import { expect, test } from 'vitest';
import { compileFor, V6M, V7M } from './support.ts';

function calls(count: number, attributes = 'minsize') {
  return `declare void @g()\ndefine void @f() ${attributes} {\n${'call void @g()\n'.repeat(count)}ret void\n}`;
}

test('calls go through a register only when the bytes say so', () => {
  const four = compileFor(V6M, calls(4));
  expect(four.mnemonics).toEqual(['push', 'bl', 'bl', 'bl', 'bl', 'pop']);
  expect(four.steps.find(({ pass }) => pass === 'arm-direct-calls')?.summary).toBe(
    '4 calls to g made direct: 16 bytes against 16 through a register.',
  );
  const five = compileFor(V6M, calls(5));
  expect(five.mnemonics.filter((one) => one === 'blx')).toHaveLength(5);
  expect(five.refusals.map(({ reason }) => reason.rule)).toContain('register-calls-smaller');
  expect(compileFor(V6M, calls(5, '')).mnemonics).not.toContain('blx');
});

test('long calls are never made direct', () => {
  const { mnemonics } = compileFor(V6M, calls(1, 'minsize "target-features"="+long-calls"'));
  expect(mnemonics).toEqual(['push', 'ldr', 'blx', 'pop']);
});

test('Thumb-2 makes tail calls', () => {
  const text =
    'declare i32 @g(i32)\ndefine i32 @f(i32 %a) {\n%r = tail call i32 @g(i32 %a)\nret i32 %r\n}';
  expect(compileFor(V7M, text).code).toEqual(['b.w g']);
});

test('a doubleword skips an odd register, and what follows it goes on the stack', () => {
  const text =
    'define i32 @f(i32 %a, i64 %b, i32 %c) {\n%low = trunc i64 %b to i32\n%r = add i32 %low, %c\nret i32 %r\n}';
  expect(compileFor(V6M, text).code).toEqual(['ldr r0, [sp]', 'adds r0, r2, r0', 'bx lr']);
});

test('under eabihf, floating point is refused only where it crosses a call', () => {
  const target = 'thumbv7em-none-eabihf';
  const passes = 'define float @f(float %x) {\nret float %x\n}';
  expect(compileFor(target, passes, { fails: true }).result.failure).toMatchObject({
    kind: 'refused',
    message: expect.stringContaining('VFP registers'),
  });
  const keeps =
    'define void @f(ptr %p) {\n%x = load float, ptr %p\n%y = fadd float %x, %x\nstore float %y, ptr %p\nret void\n}';
  expect(compileFor(target, keeps).code).toContain('bl __aeabi_fadd');
});
