/** Bisect judges the less usual commands and inputs that reports have. */
import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CLI, FULL, spillway, tool } from '../../support/process.ts';
import { scratchFolder } from '../../support/scratch.ts';

const X86 = 'target triple = "x86_64-linux-gnu"\n';

function verdictOn(command: string, file: string, text: string) {
  const path = scratchFolder();
  writeFileSync(path(file), text);
  const argv = [...command.split(' '), path(file), '-o', path('out')];
  tool([process.execPath, CLI, 'capture', '--record', path('s'), '--', ...argv]);
  return JSON.parse(spillway(['bisect', path('s'), '--effort', '0.2', '--json']).stdout);
}

test('bisect follows the copies that constant islands make of a pool entry', () => {
  const scale = (at: number): string => `%v${at + 1} = fmul float %v${at}, 0x3FF19999A0000000
    store volatile float %v${at + 1}, ptr %to`;
  const text = `define void @f(float %v0, ptr %to) {
    ${Array.from({ length: 200 }, (_, at) => scale(at)).join('\n')}
    ret void
  }`;
  const result = verdictOn(
    'llc-22 -mtriple=thumbv7em-linux-gnueabihf -mcpu=cortex-m4',
    'f.ll',
    text,
  );
  expect(result.verdict).toBe('clean');
});

describe.runIf(FULL)('bisect', () => {
  test('executes a variadic call that leaves an argument undefined', () => {
    const text = `${X86}declare void @print(i32, i32, ...)
    define void @f(i32 %x) {
      call void (i32, i32, ...) @print(i32 %x, i32 poison, i32 1)
      store volatile i32 %x, ptr @seen
      ret void
    }
    @seen = external dso_local global i32`;
    expect(verdictOn('llc-22', 'f.ll', text).verdict).toBe('clean');
  });

  test('executes a call whose possible callees are listed', () => {
    const text = `${X86}declare void @one()
    define void @f(ptr %callee) {
      call void %callee(), !callees !0
      ret void
    }
    !0 = !{ptr @one}`;
    expect(verdictOn('llc-22', 'f.ll', text).verdict).toBe('clean');
  });

  test('reads the variables that emulated thread-local storage adds', () => {
    const text = `@count = thread_local global i32 5
    define i32 @f() {
      %count = load i32, ptr @count
      ret i32 %count
    }`;
    const result = verdictOn('llc-22 -mtriple=thumbv7m-linux-gnueabi -emulated-tls', 'f.ll', text);
    expect(result.verdict).toBe('inconclusive');
  });

  test.each([
    ['early-cse', 'call void @fill(ptr %out)\ncall void @fill(ptr %out)'],
    ['dse', '%own = alloca i32\ncall void @update(ptr %own)'],
    [
      'licm',
      `br label %loop
      loop:
        %i = phi i32 [0, %0], [%next, %loop]
        call void @fill(ptr %out)
        %next = add i32 %i, 1
        %more = icmp ult i32 %next, 3
        br i1 %more, label %loop, label %done
      done:`,
    ],
  ])('does not accuse %s of leaving out a call whose writes are not needed', (pass, body) => {
    const text = `${X86}declare void @fill(ptr captures(none)) memory(argmem: write) nounwind willreturn
    declare void @update(ptr captures(none)) memory(argmem: readwrite) nounwind willreturn
    define void @f(ptr %out) {
      ${body}
      ret void
    }`;
    expect(verdictOn(`opt-22 -passes=${pass} -S`, 'f.ll', text).verdict).toBe('inconclusive');
  });

  test('says that a volatile load was narrowed', () => {
    const text = `define i1 @f(ptr %device) {
      %status = load volatile i64, ptr %device
      %low = trunc i64 %status to i32
      %isReady = icmp ult i32 %low, 32
      ret i1 %isReady
    }`;
    const { pass, evidence } = verdictOn('llc-22 -mtriple=riscv64-linux-gnu', 'f.ll', text);
    expect(pass).toBe('riscv-opt-w-instrs');
    expect(evidence.summary).toContain('found only 4 of those bytes, and then a return');
  });

  test('executes MIR that comes without IR', () => {
    const text = `---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $edi
    renamable $ecx = COPY $edi
    $eax = COPY killed renamable $ecx
    RET64 implicit $eax
...
`;
    const result = verdictOn(
      'llc-22 -mtriple=x86_64-linux-gnu -run-pass=machine-cp',
      'f.mir',
      text,
    );
    expect(result.verdict).toBe('clean');
  });

  test('judges a pass that opt runs under the old pass manager', () => {
    const text = `${X86}define i8 @f(ptr %from, ptr %to) {
      %word = load i32, ptr %from
      %byte = trunc nsw i32 %word to i8
      %low = and i32 %word, 255
      store i32 %low, ptr %to
      ret i8 %byte
    }`;
    const result = verdictOn('opt-19 -codegenprepare -S', 'f.ll', text);
    expect(result).toMatchObject({ verdict: 'broken', pass: 'codegenprepare' });
  });

  test('misses no volatile atomic that changes nothing', () => {
    const text = `${X86}define void @f(ptr %page) {
      %old = atomicrmw volatile or ptr %page, i32 0 monotonic
      ret void
    }`;
    const results = ['llc-16', 'llc-22'].map((llc) => verdictOn(llc, 'f.ll', text));
    expect(results).toMatchObject([{ pass: 'x86-isel' }, { verdict: 'clean' }]);
  });

  test("follows a cleanup to its end under Arm's exception ABI", () => {
    const text = `declare void @work()
    declare void @release(i32)
    declare i32 @__gxx_personality_v0(...)
    define void @f(i32 %handle) personality ptr @__gxx_personality_v0 {
      invoke void @work() to label %done unwind label %pad
    done:
      ret void
    pad:
      %caught = landingpad { ptr, i32 } cleanup
      call void @release(i32 %handle)
      resume { ptr, i32 } %caught
    }`;
    const result = verdictOn('llc-22 -mtriple=thumbv7em-linux-gnueabihf', 'f.ll', text);
    expect(result).toMatchObject({
      verdict: 'clean',
      evidence: { coverage: { coveredBlocks: 3 } },
    });
  });

  test('accepts the edge that follows a return in a split stack', () => {
    const text = `declare void @use(ptr)
    define void @f() "split-stack" {
      %cell = alloca [10 x i32]
      call void @use(ptr %cell)
      ret void
    }`;
    const result = verdictOn('llc-22 -mtriple=thumb-linux-gnueabi', 'f.ll', text);
    expect(result.verdict).toBe('inconclusive');
  });

  test("accuses nothing that the optimiser does to a module's own variables, callees and printing", () => {
    const text = `int printf(const char *, ...);
      void take(void *);
      static int flag, counts[4] = {1, 2, 3, 4}, *second = &counts[1];
      static char word[8] = "abc";
      int *third = &counts[2];
      __attribute__((noinline)) static int plus(int *from, int step) {
        flag = 7;
        return *from + step;
      }
      int report(int x) {
        int sum = flag + plus(second, 4), local[3] = {1, 2, 3};
        *third = x;
        printf("begun\\n");
        printf("%s\\n", word);
        word[0] = x;
        take(local);
        return sum + flag + counts[2];
      }`;
    expect(verdictOn('clang-22 -O3 -S -emit-llvm', 'f.c', text).verdict).not.toBe('broken');
  });

  test('clears a program whose variables and functions the optimiser has deleted', () => {
    const text = `int printf(const char *, ...);
      static int steps[3] = {1, 2, 3}, total;
      static void add(int *restrict to, int step) { *to += step; }
      int main(void) {
        for (int at = 0; at < 3; at++) add(&total, steps[at]);
        printf("done\\n");
        return total;
      }`;
    expect(verdictOn('clang-22 -O2 -S -emit-llvm', 'f.c', text).verdict).toBe('clean');
  });
});
