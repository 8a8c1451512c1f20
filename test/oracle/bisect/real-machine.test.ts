/** The real machine judges what the interpreters cannot run, and has the last word on what they find. */
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bisect } from '../../../src-core/check/bisect/bisect.ts';
import { Investigation } from '../../../src-core/check/bisect/investigation.ts';
import { opcodeResolver } from '../../../src-core/mir/opcodes.ts';
import type { Func } from '../../../src-core/model/func.ts';
import { imm } from '../../../src-core/model/operand.ts';
import type { BisectResult } from '../../../src-core/session/reports/bisect.ts';
import { Editor } from '../../../src-core/timeline/editor.ts';
import { withSession } from '../../../src-main/library.ts';
import { SessionTools } from '../../../src-main/services/bisect/real/index.ts';
import { Suspects } from '../../../src-main/services/bisect/suspects.ts';
import { CLI, FULL, spillway, tool } from '../../support/process.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { MISCOMPILES } from '../miscompiles/cases.ts';
import { FaultyTimeline } from './planted.ts';

const X86 = 'target triple = "x86_64-linux-gnu"\n';
/** Spillway has no interpreter for the A32 instructions. */
const ARM = 'target triple = "armv7-linux-gnueabihf"\n';
const QUICK = ['--effort', '0.1', '--json'];

function capture(text: string, ...command: string[]): string {
  const path = scratchFolder();
  writeFileSync(path('f.ll'), text);
  const argv = [
    ...(command.length > 0 ? command : ['llc-22', '-O2']),
    path('f.ll'),
    '-o',
    path('f.s'),
  ];
  tool([process.execPath, CLI, 'capture', '--record', path('f.spillway'), '--', ...argv]);
  return path('f.spillway');
}

function verdictOn(session: string, ...flags: string[]): BisectResult {
  return JSON.parse(spillway(['bisect', session, ...QUICK, ...flags]).stdout);
}

const inputOf = (name: string) =>
  readFileSync(MISCOMPILES.find((one) => one.name === name)!.input, 'utf8');

describe('code that cannot be interpreted', () => {
  const CALLS = `${ARM}
    @table = internal constant [3 x i32] [i32 5, i32 7, i32 11]
    @total = global i32 0
    declare i32 @write(ptr, ...)
    define internal i32 @f(ptr %callback, i32 %n, double %x) {
      %cell = alloca i32
      store i32 %n, ptr %cell
      %given = call i32 (ptr, ...) @write(ptr %cell, double %x)
      %index = urem i32 %given, 3
      %at = getelementptr i32, ptr @table, i32 %index
      %entry = load i32, ptr %at
      %changed = load i32, ptr %cell
      %share = sdiv i32 %changed, %entry
      store i32 %share, ptr @total
      %result = tail call i32 %callback(i32 %share)
      ret i32 %result
    }`;

  test('is cleared, with its globals, its helpers and its callees', () => {
    const session = capture(CALLS);
    const { verdict, evidence } = verdictOn(session);
    expect([verdict, evidence.warnings]).toEqual(['clean', [expect.stringContaining('qemu-arm')]]);
    expect(verdictOn(session, '--interpret-only').verdict).toBe('inconclusive');
  });

  test.each(FULL ? ['powerpc64le-linux-gnu', 'i686-linux-gnu'] : [])(
    'is cleared on %s',
    (triple) => {
      const text = CALLS.replace(ARM, '').replaceAll('double', 'i64');
      const session = capture(text, 'llc-22', `-mtriple=${triple}`, '-relocation-model=pic');
      expect(verdictOn(session).verdict).toBe('clean');
    },
  );

  test("from someone else's session runs only when it is trusted", () => {
    const session = capture(CALLS);
    const env = { ...process.env, XDG_STATE_HOME: scratchFolder()() };
    const asStranger = (...flags: string[]) =>
      spillway(['bisect', session, ...QUICK, ...flags], { env });
    const [refused, trusted] = [asStranger(), asStranger('--trust')];
    expect([refused.status, refused.stdout]).toEqual([3, expect.stringContaining('--trust')]);
    expect([trusted.status, trusted.stderr]).toEqual([0, expect.stringContaining('llc-22 -O2')]);
  });
});

describe('a function whose step 0 cannot be interpreted either', () => {
  const withAssembly = (name: string, label: string) =>
    inputOf(name).replace(
      `${label}:\n`,
      `${label}:\n  %cell = alloca i8\n  call void asm sideeffect "notb $0", "=*r"(ptr elementtype(i8) %cell)\n  br label %begun\nbegun:\n`,
    );
  const KEYS = withAssembly('x86-odd-width-compares-merged', 'first').replace(
    'false, %first',
    'false, %begun',
  );
  const WALK = withAssembly('x86-duplicated-tail-swaps-phis', 'entry').replaceAll(
    ', %entry ]',
    ', %begun ]',
  );

  test('is compared with its unoptimised build', () => {
    const result = verdictOn(capture(KEYS), '--effort', '1');
    expect(result).toMatchObject({ verdict: 'broken', pass: 'mergeicmps', oracle: 'real-machine' });
  });

  test('only has a suspect, if an input may be undefined for it', () => {
    const { verdict, evidence } = verdictOn(capture(WALK), '--effort', '1');
    expect(verdict).toBe('inconclusive');
    expect(evidence.gaps?.at(-1)).toMatchObject({
      passes: ['early-tailduplication'],
      isSuspect: true,
    });
  });

  test('is not run if its assembly calls the system', () => {
    const text = `${X86}define void @f(ptr %p) {
      call void asm sideeffect "movl $$39, %eax; syscall", "=*r,~{rax},~{rcx},~{r11}"(ptr elementtype(i8) %p)
      ret void
    }`;
    expect(verdictOn(capture(text)).evidence.warnings).toEqual([
      expect.stringContaining('may call the system'),
    ]);
  });
});

describe.runIf(FULL)('sound code', () => {
  const NINE = 'i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h, i64 %i';

  test.each([
    [
      'a callee that pops its arguments',
      '-mtriple=aarch64-linux-gnu -tailcallopt',
      `define fastcc i64 @last(${NINE}) {\n ret i64 %i\n}
       declare tailcc i64 @next(${NINE})
       define tailcc i64 @longer(i64 %a) {
         %r = musttail call tailcc i64 @next(${NINE.replace(/%\w/g, '%a')})
         ret i64 %r
       }`,
    ],
    [
      'the denormals that NEON flushes',
      '-mtriple=armv7a-linux-gnueabihf -mattr=+neon',
      `define <4 x float> @f(<4 x float> %a, <4 x float> %b) {
         %r = fmul <4 x float> %a, %b
         ret <4 x float> %r
       }`,
    ],
    [
      'a mask of less than a byte',
      '-mtriple=riscv64-linux-gnu -mattr=+v',
      `define <vscale x 1 x i1> @f(<vscale x 1 x i1> %a, <vscale x 1 x i1> %b) {
         %r = xor <vscale x 1 x i1> %a, %b
         ret <vscale x 1 x i1> %r
       }`,
    ],
    [
      'long double',
      '-mtriple=x86_64-linux-gnu',
      `define double @f(x86_fp80 %a, i64 %n) {
         %b = uitofp i64 %n to x86_fp80
         %q = fdiv x86_fp80 %a, %b
         %d = fsub x86_fp80 %q, %a
         %r = fptrunc x86_fp80 %d to double
         ret double %r
       }`,
    ],
    [
      'variadic arguments in Arm state',
      '-mtriple=armv7a-linux-gnueabihf',
      `declare void @print(ptr)
       define i32 @f(i32 %count, ...) {
         %list = alloca ptr
         call void @llvm.va_start.p0(ptr %list)
         %next = load ptr, ptr %list
         %r = load i32, ptr %next
         call void @print(ptr %list)
         ret i32 %r
       }`,
    ],
    [
      'a frame of gigabytes',
      '-mtriple=aarch64-linux-gnu',
      `declare void @note(ptr, ptr)
       define void @f() {
         %near = alloca [3000000000 x i8]
         %far = alloca [3000000000 x i8]
         call void @note(ptr %near, ptr %far)
         ret void
       }`,
    ],
    [
      'thousands of stack probes',
      '-mtriple=x86_64-linux-gnu',
      `declare void @note(ptr, ptr)
       define void @f() "probe-stack"="inline-asm" {
         %near = alloca [999999 x i32]
         %far = alloca [999999 x i32]
         call void @note(ptr %near, ptr %far)
         ret void
       }`,
    ],
    [
      'the sign of memcmp',
      '-mtriple=x86_64-linux-gnu',
      `declare i32 @memcmp(ptr, ptr, i64)
       define i32 @f(ptr %a, ptr %b) {
         %order = call i32 @memcmp(ptr %a, ptr %b, i64 4)
         %r = lshr i32 %order, 31
         ret i32 %r
       }`,
    ],
  ])('with %s is clean', (_, flags, text) => {
    const session = capture(text, 'llc-22', ...flags.split(' '));
    expect(verdictOn(session, '--effort', '0.5').verdict).toBe('clean');
  });

  test('that stores an address in its own code is not accused', () => {
    const text = `${X86}define i32 @f(ptr %buffer) {
      %again = call i32 @llvm.eh.sjlj.setjmp(ptr %buffer)
      %r = add i32 %again, 1
      ret i32 %r
    }`;
    expect(verdictOn(capture(text)).verdict).toBe('inconclusive');
  });
});

test('an accusation that the real machine contradicts is withdrawn', async () => {
  const path = capture(`${X86}define i32 @f(i32 %x) {\n  %y = xor i32 %x, 1234\n  ret i32 %y\n}`);
  const plant = (fn: Func) => {
    const instr = fn.instrs().find(({ opcode }) => opcode.name === 'XOR32ri')!;
    const set = (value: number) => new Editor(fn).setOperand(instr, 2, imm(value));
    set(1235);
    return () => set(1234);
  };
  const [interpreted, judged] = await withSession(path, async (session) => {
    const [entry] = session.functions();
    const suspect = new Suspects(session).of(entry);
    const { recording, passes } = suspect.open();
    const step = passes.find(({ name }) => name === 'x86-isel')!.firstStep;
    const open = () =>
      new FaultyTimeline(recording, opcodeResolver(suspect.machine), { kind: '', step, plant });
    const llvm = new SessionTools(session, {}, new AbortController().signal).llvmFor(entry);
    const judge = (tools?: typeof llvm) =>
      bisect(new Investigation({ ...suspect, open }), { effort: 0.1 }, tools);
    return [await judge(), await judge(llvm)];
  });
  expect(interpreted).toMatchObject({ verdict: 'broken', pass: 'x86-isel' });
  expect(judged.verdict).not.toBe('broken');
  expect(JSON.stringify(judged.evidence)).toContain('the real machine contradicts');
});
