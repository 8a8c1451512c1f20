/** Where a timeline ends in IR, the optimiser must not leave a function more undefined than it got it. */
import { expect, test } from 'vitest';
import { bisectSession, importDumps, runFunction } from '../../src-main/library.ts';
import { scratchFolder } from '../support/scratch.ts';

const HEAD = `; ModuleID = 'm'
target triple = "x86_64-linux-gnu"
@table = constant [2 x i8] c"ab"
declare i32 @get()
declare noundef i32 @sure()
declare i32 @puts(ptr)
declare void @put(i32)
declare void @use(ptr)
declare void @note(i32, ...)
declare void @peek(ptr) memory(argmem: readwrite) willreturn
declare void @llvm.assume(i1)
declare i8 @llvm.ctpop.i8(i8)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
`;

/** A `;` parts the lines of a body. The header that the module ends with may differ. */
async function bisected(header: string, before: string, after: string, lastHeader = header) {
  const define = (head: string, body: string) => {
    const lines = body.split(/;\s*/).map((line) => (line.endsWith(':') ? line : `  ${line}`));
    return `define ${head} {\n${lines.join('\n')}\n}\n`;
  };
  const text = `*** IR Dump At Start ***\n${HEAD}${define(header, before)}
*** IR Dump After InstCombinePass on f ***\n${define(header, after)}`;
  const ending = `*** IR Dump After GlobalDCEPass on [module] ***\n${HEAD}${define(lastHeader, after)}`;
  const session = scratchFolder()('log.spillway');
  const log = { path: 'opt.log', text: lastHeader === header ? text : text + ending };
  await importDumps({ log, record: session });
  return { session, ...(await bisectSession({ session, effort: 0.3 })).result };
}

const GUARDED = '%r = select i1 %a, i1 %b, i1 false; ret i1 %r';
const UNGUARDED = '%r = and i1 %a, %b; ret i1 %r';
const loaded = (mark: string) => `%w = load i8, ptr %p, align 1${mark}; %b = icmp eq i8 %w, 4; `;
const called = (name: string) => `%w = call i32 @${name}(); %b = icmp eq i32 %w, 4; `;
const FORK = 'br i1 %c, label %one, label %two; one:; ret i32 1; two:; ret i32 1';
const picked = (bytes: number) =>
  `%w = load i${8 * bytes}, ptr %p, align 1; %r = trunc i${8 * bytes} %w to i8; ret i8 %r`;
const BYTE = '%r = load i8, ptr %p, align 1; ret i8 %r';

// prettier-ignore
test.each([
  ['an argument may be poison', 'i1 @f(i1 %a, i1 %b)', GUARDED, UNGUARDED],
  ['memory may hold poison', 'i1 @f(i1 %a, ptr %p)', loaded('') + GUARDED, loaded('') + UNGUARDED],
  ['a call may give poison', 'i1 @f(i1 %a)', called('get') + GUARDED, called('get') + UNGUARDED],
  ['a freeze is lost', 'i32 @f(i32 %x)', '%r = freeze i32 %x; ret i32 %r', 'ret i32 %x'],
  ['a branch loses its freeze', 'i32 @f(i1 %x)', `%c = freeze i1 %x; ${FORK}`, `%c = xor i1 %x, true; ${FORK}`],
  ['an overflow loses its freeze', 'i32 @f(i32 noundef %x)', '%s = add nsw i32 %x, 1; %r = freeze i32 %s; ret i32 %r', '%s = add nsw i32 %x, 1; ret i32 %s'],
  ['an assumption is false', 'void @f(ptr noundef %p)', 'ret void', 'call void @llvm.assume(i1 true) [ "nonnull"(ptr %p) ]; ret void'],
  ['an argument breaks its attribute', 'void @f(ptr noundef %p)', 'call void @use(ptr %p); ret void', 'call void @use(ptr nonnull %p); ret void'],
  ['a result breaks its range', 'i8 @f(i8 noundef %x)', '%r = call i8 @llvm.ctpop.i8(i8 %x); ret i8 %r', '%r = call range(i8 1, 9) i8 @llvm.ctpop.i8(i8 %x); ret i8 %r'],
  ['nnan is false', 'float @f(float noundef %x)', '%r = fneg float %x; %c = fcmp uno float %x, %x; %s = uitofp i1 %c to float; ret float %s', '%c = fcmp nnan uno float %x, %x; %s = uitofp i1 %c to float; ret float %s'],
  ['a divisor is undef', 'i8 @f(i8 noundef %x)', 'ret i8 %x', '%q = udiv i8 %x, undef; ret i8 %x'],
  ['a load reads past what must be there', 'i8 @f(ptr dereferenceable(3) %p)', BYTE, picked(4)],
  ['a variadic argument of zero is lost', 'void @f()', 'call void (i32, ...) @note(i32 1, i32 0); ret void', 'call void (i32, ...) @note(i32 1); ret void'],
])('a pass is accused when %s', async (_, header, before, after) => {
  expect(await bisected(header, before, after)).toMatchObject({ pass: 'InstCombinePass' });
});

// prettier-ignore
test.each([
  ['an argument is noundef', 'i1 @f(i1 %a, i1 noundef %b)', GUARDED, UNGUARDED],
  ['a result is noundef', 'i1 @f(i1 %a)', called('sure') + GUARDED, called('sure') + UNGUARDED],
  ['a freeze moves to an operand', 'i32 @f(i32 %x)', '%s = add nsw i32 %x, 9; %r = freeze i32 %s; ret i32 %r', '%s = freeze i32 %x; %r = add i32 %s, 9; ret i32 %r'],
  ['a frozen choice may take poison', 'i32 @f(i32 %x)', '%c = icmp eq i32 %x, 2; %d = freeze i1 %c; %r = select i1 %d, i32 5, i32 %x; ret i32 %r', '%c = icmp ne i32 %x, 2; %d = freeze i1 %c; %r = select i1 %d, i32 %x, i32 5; ret i32 %r'],
  ['a load stays within what is promised', 'i8 @f(ptr dereferenceable(4) %p)', BYTE, `%w = load <4 x i8>, ptr %p, align 1; %r = extractelement <4 x i8> %w, i32 0; ret i8 %r`],
  ['a copy becomes a wide load', 'i8 @f(ptr noalias %p, ptr noalias %q)', `call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 2, i1 false); ${BYTE}`, `%w = load i16, ptr %p, align 1; store i16 %w, ptr %q, align 1; ${BYTE}`],
  ['the optimiser knows what a callee needs', 'void @f(ptr noundef %p)', 'call i32 @puts(ptr %p); ret void', 'call i32 @puts(ptr nonnull dereferenceable(1) %p); ret void'],
])('a function is clean when %s', async (_, header, before, after) => {
  expect(await bisected(header, before, after)).toMatchObject({ verdict: 'clean' });
});

test('Run repeats an input that has poison', async () => {
  const { session, evidence } = await bisected('i1 @f(i1 %a, i1 %b)', GUARDED, UNGUARDED);
  const results = [0, 1].map(async (step) => {
    const request = { session, function: 'f', step, ...evidence.input, arguments: [] };
    return (await runFunction(request)).result;
  });
  expect(await Promise.all(results)).toEqual(['0', 'undefined']);
});

const STORE = 'store i8 1, ptr %p, align 1; ret void';
const COPY = `%a = alloca i8, align 1; tail call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 1, i1 false)`;
const peeks = (...pointers: string[]) =>
  `${pointers.map((one) => `call void @peek(ptr ${one}); `).join('')}ret void`;

// prettier-ignore
test.each([
  ['writes though it is pure', 'void @f(ptr %p) memory(read)', STORE, 'ret void'],
  ['writes through a readonly pointer', 'void @f(ptr readonly %p)', STORE, 'ret void'],
  ['returns a pointer that it must not capture', 'i64 @f(ptr nocapture %p)', '%r = ptrtoint ptr %p to i64; ret i64 %r', 'ret i64 0'],
  ['gives its variable to a tail call', 'i8 @f(ptr %p)', `${COPY}; %r = load i8, ptr %a, align 1; ret i8 %r`, 'ret i8 0'],
  ['calls with too many arguments', 'void @f()', 'call void @put(i32 1, i32 2); ret void', 'unreachable'],
  ['makes calls whose order may not matter', 'void @f(ptr noalias %p)', peeks('%p', '@table'), peeks('@table', '%p')],
])('a pass is only a suspect when the function %s', async (_, header, before, after) => {
  expect(await bisected(header, before, after)).toMatchObject({ verdict: 'inconclusive' });
});

test('an attribute that a faulty pass has made true excuses nothing', async () => {
  const result = await bisected('void @f(ptr %p)', STORE, 'ret void', 'void @f(ptr readnone %p)');
  expect(result).toMatchObject({ pass: 'InstCombinePass' });
});
