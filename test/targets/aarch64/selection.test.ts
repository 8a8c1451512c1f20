import { describe, expect, test } from 'vitest';
import { compile } from './support.ts';

const PARAMETERS = 'i64 %x, i64 %y, i32 %a, i32 %b, ptr %p, double %f, double %g';

function body(type: string, lines: string, globals = '') {
  return compile(
    `${globals}\ndefine ${type} @f(${PARAMETERS}) nounwind {\n${lines.replaceAll('; ', '\n')}\nret ${type} %r\n}`,
  );
}

test.each([
  ['i64', '%r = add i64 %x, -4096', 'sub x0, x0, #1, lsl #12'],
  ['i64', '%s = shl i64 %y, 5; %r = add i64 %s, %x', 'add x0, x0, x1, lsl #5'],
  [
    'i64',
    '%e = sext i32 %a to i64; %s = shl i64 %e, 2; %r = sub i64 %x, %s',
    'sub x0, x0, w2, sxtw #2',
  ],
  ['i64', '%m = mul i64 %x, %y; %r = sub i64 %y, %m', 'msub x0, x0, x1, x1'],
  [
    'i64',
    '%c = zext i32 %a to i64; %d = zext i32 %b to i64; %r = mul i64 %c, %d',
    'umull x0, w2, w3',
  ],
  ['i64', '%r = mul i64 %x, 9', 'add x0, x0, x0, lsl #3'],
  ['i32', '%r = and i32 %a, -16711936', 'and w0, w2, #0xff00ff00'],
  ['i32', '%n = xor i32 %b, -1; %r = and i32 %n, %a', 'bic w0, w2, w3'],
  ['i32', '%s = lshr i32 %a, 3; %r = and i32 %s, 31', 'ubfx w0, w2, #3, #5'],
  ['i32', '%s = shl i32 %a, 20; %r = ashr i32 %s, 24', 'sbfx w0, w2, #4, #8'],
  [
    'i64',
    '%k = and i64 %x, -241; %m = and i64 %y, 15; %s = shl i64 %m, 4; %r = or i64 %k, %s',
    'bfi x0, x1, #4, #4',
  ],
  ['i64', '%m = and i64 %y, 63; %r = lshr i64 %x, %m', 'lsr x0, x0, x1'],
  ['i32', '%r = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 5)', 'ror w0, w2, #27'],
  ['i64', '%s = add i32 %a, %b; %r = zext i32 %s to i64', 'add w0, w2, w3'],
  ['i64', '%r = zext i32 %a to i64', 'mov w0, w2'],
  [
    'i64',
    '%q = getelementptr i16, ptr %p, i32 %a; %v = load i16, ptr %q; %r = sext i16 %v to i64',
    'ldrsh x0, [x4, w2, sxtw #1]',
  ],
  ['i32', '%q = getelementptr i8, ptr %p, i64 -3; %r = load i32, ptr %q', 'ldur w0, [x4, #-3]'],
  ['i64', '%r = load atomic i64, ptr %p acquire, align 8', 'ldar x0, [x4]'],
  [
    'i32',
    '%c = icmp ult i32 %a, 4097; %r = select i1 %c, i32 %b, i32 1',
    'cmp w2, #1, lsl #12; csinc w0, w3, wzr, ls',
  ],
  [
    'i64',
    '%c = icmp eq i64 %x, 3; %d = icmp sgt i32 %a, -2; %e = or i1 %c, %d; %r = select i1 %e, i64 %y, i64 0',
    'cmp x0, #3; ccmn w2, #2, #0, ne; csel x0, x1, xzr, gt',
  ],
  [
    'i32',
    '%r = sub i32 %a, %b; %c = icmp eq i32 %r, 0; %s = select i1 %c, i64 %x, i64 %y; store i64 %s, ptr %p',
    'subs w8, w2, w3',
  ],
  [
    'double',
    '%n = fneg double %f; %r = call double @llvm.fma.f64(double %n, double %g, double %g)',
    'fmsub d0, d0, d1, d1',
  ],
  ['double', '%r = call double @llvm.trunc.f64(double %f)', 'frintz d0, d0'],
])('%s: %s', (type, lines, expected) => {
  const wanted = expected.split('; ');
  expect(body(type, lines).code.slice(0, wanted.length)).toEqual(wanted);
});

test.each([
  ['icmp eq i64 %x, 0', /^cbn?z x0,/],
  ['icmp slt i64 %x, 0', /^tbn?z x0, #63,/],
  ['trunc i32 %a to i1', /^tbn?z w2, #0,/],
])('a branch on %s needs no compare', (condition, expected) => {
  const { code } = body(
    'i64',
    `%c = ${condition}; br i1 %c, label %t, label %e; t:; store i64 %y, ptr %p; br label %e; e:; %r = add i64 %x, 1`,
  );
  expect(code[0]).toMatch(expected);
});

test('an exclusive or of two compares is no chain of them', () => {
  const { mnemonics } = body(
    'i1',
    '%c = icmp eq i64 %x, 1; %d = icmp ult i32 %a, %b; %r = xor i1 %c, %d',
  );
  expect(mnemonics).toBe('cmp cset cmp cset eor ret');
});

describe('addresses of globals', () => {
  const load = '%r = load i32, ptr getelementptr (i8, ptr @v, i64 8)';

  test('a local one lends its low bits to the access', () => {
    const { code } = body('i32', load, '@v = dso_local global [4 x i32] zeroinitializer');
    expect(code).toEqual(['adrp x8, v+8', 'ldr w0, [x8, :lo12:v+8]', 'ret']);
  });

  test('but not when it is less aligned than the access', () => {
    expect(
      body('i32', load, '@v = dso_local global [16 x i8] zeroinitializer, align 1').mnemonics,
    ).toBe('adrp add ldr ret');
  });

  test('one that another library may define goes through the GOT', () => {
    const { code } = body('i32', load, '@v = external global [4 x i32]');
    expect(code).toEqual([
      'adrp x8, :got:v',
      'ldr x8, [x8, :got_lo12:v]',
      'ldr w0, [x8, #8]',
      'ret',
    ]);
  });
});

test('calls that share a return become tail calls', () => {
  const { code } = compile(`declare i32 @g(i32)
    define i32 @f(i32 %a, ptr %p) nounwind {
      %c = icmp eq i32 %a, 0
      br i1 %c, label %direct, label %indirect
    direct:
      %x = tail call i32 @g(i32 1)
      br label %done
    indirect:
      %y = tail call i32 %p(i32 %a)
      br label %done
    done:
      %r = phi i32 [ %x, %direct ], [ %y, %indirect ]
      ret i32 %r
    }`);
  expect(code).toEqual(expect.arrayContaining(['b g', 'br x1']));
  expect(code).toHaveLength(4);
});

test('a branch that does not reach goes by way of one that does', () => {
  const stores = 'store volatile i32 %a, ptr %p; '.repeat(12);
  const text = `define void @f(i32 %a, ptr %p) nounwind {
    br label %loop
    loop:\n${stores.replaceAll('; ', '\n')}%v = load volatile i32, ptr %p
    %c = icmp slt i32 %v, 0
    br i1 %c, label %loop, label %done
    done: ret void }`;
  expect(compile(text).mnemonics).toMatch(/ldr tbnz ret$/);
  expect(compile(text, { settings: { 'branch-relaxation.test-bits': 4 } }).mnemonics).toMatch(
    /ldr tbz b ret$/,
  );
});

test.each([
  ['aarch64_be-linux-gnu', /big-endian/],
  ['arm64-apple-macosx', /does not use ELF/],
])('%s is refused', (target, message) => {
  const { result } = compile('define void @f() { ret void }', { target, fails: true });
  expect(result.failure?.message).toMatch(message);
});
