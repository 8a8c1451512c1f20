import { describe, expect, test } from 'vitest';
import { timeTravel } from '../../support/time-travel.ts';

const THUMB = 'thumbv6m-none-eabi';
const legalised = (text: string, target = THUMB) =>
  timeTravel(text, { target, passes: ['legalise'] });

describe('legalise', () => {
  test('leaves legal code alone', () => {
    const { steps } = legalised('define i32 @f(i32 %a) {\n%r = add i32 %a, 1\nret i32 %r\n}');
    expect(steps.map(({ kind }) => kind)).toEqual(['end']);
  });

  test('calls the runtime for soft float, and says so', () => {
    const text = 'define double @f(double %a) {\n%r = fadd double %a, 1.0\nret double %r\n}';
    const { steps, listing } = legalised(text);
    expect(listing).toContain('@__aeabi_dadd');
    expect(steps[1].reason).toMatchObject({ obstacle: 'soft-float', helpers: ['__aeabi_dadd'] });
    expect(legalised(text, 'aarch64-linux-gnu').listing).toContain('fadd double');
  });

  test('reads and writes a register variable, but only in a reserved register', () => {
    const text = (name: string) => `define void @f() {
      %old = call i32 @llvm.read_register.i32(metadata !0)
      call void @llvm.write_register.i32(metadata !0, i32 %old)
      ret void
    }
    declare i32 @llvm.read_register.i32(metadata)
    declare void @llvm.write_register.i32(metadata, i32)
    !0 = !{!"${name}"}`;
    expect(legalised(text('sp')).listing).toMatch(/"mov \$0, sp", "=r"[^]*"mov sp, \$0", "r"/);
    expect(timeTravel(text('r4'), { target: THUMB, fails: true }).result.failure).toMatchObject({
      kind: 'refused',
      line: 2,
      message: expect.stringContaining('-ffixed-r4'),
    });
  });

  test('reads 64 bits atomically without writing them', () => {
    const text =
      'define i64 @f(ptr %p) {\n%r = load atomic i64, ptr %p acquire, align 8\nret i64 %r\n}';
    const { assembly } = timeTravel(text, { target: 'thumbv7a-linux-gnueabi' });
    expect(assembly).toMatch(/ldrexd[^]*clrex[^]*dmb/);
    expect(assembly).not.toMatch(/strex|__sync/);
  });

  test.each([
    '%r = load atomic i32, ptr %p seq_cst, align 1',
    'store atomic i32 1, ptr %p monotonic, align 2',
  ])('refuses an access that could not be atomic: %s', (access) => {
    const text = `define void @f(ptr %p) {\n${access}\nret void\n}`;
    const { failure } = timeTravel(text, { target: 'aarch64-linux-gnu', fails: true }).result;
    expect(failure).toMatchObject({ line: 2, message: expect.stringContaining('unaligned') });
  });

  test('reads the thread pointer as each target does', () => {
    const text =
      'declare ptr @llvm.thread.pointer.p0()\ndefine ptr @f() {\n%r = call ptr @llvm.thread.pointer.p0()\nret ptr %r\n}';
    expect(timeTravel(text, { target: 'aarch64-linux-gnu' }).assembly).toMatch(
      /mrs\s+x0, S3_3_C13_C0_2/,
    );
    expect(timeTravel(text, { target: THUMB }).assembly).toContain('__aeabi_read_tp');
  });

  test.each([
    ['fp128', 'sqrt.f128', 'fp128 %a', 'sqrt of fp128'],
    [
      'double',
      'experimental.constrained.sqrt.f64',
      'double %a, metadata !"round.dynamic", metadata !"fpexcept.strict"',
      'llvm.experimental.constrained.sqrt',
    ],
  ])('refuses by name what has no right code: %s %s', (type, name, args, message) => {
    const text = `declare ${type} @llvm.${name}(${args.replace(/ (%a|!"[^"]*")/g, '')})
      define ${type} @f(${type} %a) {\n%r = call ${type} @llvm.${name}(${args})\nret ${type} %r\n}`;
    const { failure } = timeTravel(text, { target: THUMB, fails: true }).result;
    expect(failure).toMatchObject({ kind: 'refused', message: expect.stringContaining(message) });
  });

  test('scalarises a vector in a step of its own', () => {
    const text =
      'define void @f(ptr %p) {\n%v = load <4 x i32>, ptr %p\n%r = xor <4 x i32> %v, splat (i32 5)\nstore <4 x i32> %r, ptr %p\nret void\n}';
    const { steps, listing } = legalised(text);
    expect(steps.filter(({ kind }) => kind === 'scalarise')).toHaveLength(3);
    expect(listing.match(/xor i32 .*, 5/g)).toHaveLength(4);
  });

  test('splits an unaligned load only where the core would fault', () => {
    const text = 'define i32 @f(ptr %p) {\n%r = load i32, ptr %p, align 2\nret i32 %r\n}';
    expect(legalised(text).listing.match(/load i16/g)).toHaveLength(2);
    expect(legalised(text, 'aarch64-linux-gnu').listing).toContain('load i32');
  });

  test('keeps the phis of a wide value right when an expansion splits their predecessor', () => {
    const { listing } = legalised(`define i128 @f(i128 %a, i1 %c) {
entry:
  br label %loop
loop:
  %v = phi i128 [ %a, %entry ], [ %q, %loop ]
  %q = udiv i128 %v, %a
  br i1 %c, label %loop, label %exit
exit:
  ret i128 %q
}`);
    expect(listing).not.toMatch(/phi i128|udiv/);
  });

  test.each([
    [
      'llvm.get.rounding',
      'declare i32 @llvm.get.rounding()\ndefine i32 @f() {\n%r = call i32 @llvm.get.rounding()\nret i32 %r\n}',
      3,
    ],
    [
      'Windows exception handling',
      'declare void @g()\ndefine void @f() personality ptr @g {\ninvoke void @g() to label %a unwind label %b\na:\nret void\nb:\n%l = cleanuppad within none []\ncleanupret from %l unwind to caller\n}',
      7,
    ],
    ['-fno-split-stack', 'define void @f() "split-stack" {\nret void\n}', 1],
  ])('refuses with the line and the way round: %s', (words, text, line) => {
    const { result } = timeTravel(text, { target: THUMB, fails: true });
    expect(result.failure).toMatchObject({
      kind: 'refused',
      line,
      message: expect.stringContaining(words),
    });
  });
});

describe('lower-switch', () => {
  function lowered(values: readonly number[], targets: number) {
    const arms = Array.from({ length: targets }, (_, arm) => `arm${arm}:\nret i32 ${arm}`).join(
      '\n',
    );
    const cases = values.map((value, at) => `i32 ${value}, label %arm${at % targets}`).join(' ');
    const text = `define i32 @f(i32 %a) {\nswitch i32 %a, label %none [${cases}]\n${arms}\nnone:\nret i32 -1\n}`;
    return timeTravel(text, { target: THUMB, passes: ['lower-switch'] }).steps[0].reason;
  }

  test('gives dense cases a table and far ones a comparison', () => {
    const clusters = [
      { kind: 'table', low: 10n, high: 15n },
      { kind: 'range', low: 9000n },
    ];
    expect(lowered([10, 11, 12, 13, 15, 9000], 6)).toMatchObject({ clusters });
  });

  test('tests bits for close cases with one destination', () => {
    expect(lowered([9, 13, 32, 11], 1)).toMatchObject({
      clusters: [{ kind: 'bits', low: 9n, high: 32n }],
    });
  });
});
