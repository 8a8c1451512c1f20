import { expect, test } from 'vitest';
import { bisectText, TRIPLES } from '../../support/suspects.ts';
import { timeTravel } from '../../support/time-travel.ts';

/** `+a` starts the lifetime of `%a` and passes it to a call, and `-a` reads it and ends it. */
function program(body: string, attributes = '') {
  let reads = 0;
  const code = body
    .replace(/\+(\w)/g, 'call void @llvm.lifetime.start.p0(ptr %$1)\ncall void @fill(ptr %$1)')
    .replace(/-(\w)\b/g, (_, name: string) =>
      [
        `%v${++reads} = load i32, ptr %${name}`,
        `store volatile i32 %v${reads}, ptr %out`,
        `call void @llvm.lifetime.end.p0(ptr %${name})`,
      ].join('\n'),
    );
  return `define void @f(i1 %x, ptr %out) ${attributes} {
    entry:
      %a = alloca i32, align 16
      %b = alloca [40 x i8], align 4
      %c = alloca [24 x i8], align 4
      ${code.replaceAll('; ', '\n')}
      ret void
    }
    declare void @fill(ptr)
    declare i32 @setjmp(ptr) returns_twice
    declare void @llvm.lifetime.start.p0(ptr)
    declare void @llvm.lifetime.end.p0(ptr)`;
}

function allocasLeft(text: string, passes = ['stack-coloring']) {
  const { listing } = timeTravel(text, { target: 'aarch64-linux-gnu', passes });
  return listing
    .match(/(?<=%)\w(?= = alloca)/g)!
    .sort()
    .join('');
}

const IN_TURN = '+a; -a; +b; -b; +c; -c';

test.each([
  ['one after another', IN_TURN, 'b'],
  ['nested', '+a; +b; -b; +c; -c; -a', 'ab'],
  ['overlapping in a chain', '+b; +c; -b; +a; -c; -a', 'bc'],
  ['without markers', '+b; -b; +c; -c; call void @fill(ptr %a)', 'ab'],
  [
    'on two branches',
    '+a; br i1 %x, label %l, label %r; l:; +b; -b; br label %j; r:; +c; -c; br label %j; j:; -a',
    'ab',
  ],
  [
    'alive round a loop',
    'br label %l; l:; +a; -a; +b; br i1 %x, label %l, label %j; j:; -b; +c; -c',
    'ab',
  ],
  ['around setjmp', `${IN_TURN}; call i32 @setjmp(ptr %out)`, 'abc'],
])('variables that are %s', (_, body, left) => {
  expect(allocasLeft(program(body))).toBe(left);
});

test('the shared variable is aligned for all, and a stack protector keeps its kinds apart', () => {
  const { listing } = timeTravel(program(IN_TURN), { passes: ['stack-coloring'] });
  expect(listing).toContain('alloca [40 x i8], align 16');
  const guarded = program(IN_TURN, 'sspstrong');
  expect(allocasLeft(guarded, ['stack-protector', 'stack-coloring'])).toBe('ab');
});

test.each(TRIPLES)('sharing changes no behaviour on %s', async (target) => {
  expect((await bisectText(program(IN_TURN), { target })).verdict).toBe('clean');
});

test('a variable that LICM writes back while it is dead keeps its own memory', async () => {
  const text = program(`br i1 %x, label %l, label %r
    l:; call void @llvm.lifetime.start.p0(ptr %b); br label %loop
    r:; call void @llvm.lifetime.start.p0(ptr %c); br label %loop
    loop:; %i = phi i32 [0, %l], [0, %r], [%next, %latch]; %next = add i32 %i, 1
    br i1 %x, label %toB, label %toC
    toB:; store i32 %next, ptr %b; br label %latch
    toC:; store i32 %next, ptr %c; br label %latch
    latch:; %done = icmp eq i32 %next, 3; br i1 %done, label %exit, label %loop
    exit:; br i1 %x, label %fromB, label %fromC
    fromB:; -b; ret void
    fromC:; -c`);
  expect(allocasLeft(text, ['licm', 'stack-coloring'])).toBe('abc');
  expect((await bisectText(text, { target: 'aarch64-linux-gnu' })).verdict).toBe('clean');
});
