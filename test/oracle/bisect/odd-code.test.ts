/** Bisect follows the odd code that reports are made of, and accuses it only where LLVM is wrong. */
import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { BisectResult } from '../../../src-core/session/reports/bisect.ts';
import { CLI, FULL, spillway, tool } from '../../support/process.ts';
import { scratchFolder } from '../../support/scratch.ts';

const X86 = '-mtriple=x86_64-linux-gnu';
const AARCH64 = '-mtriple=aarch64-linux-gnu';
const RISCV = '-mtriple=riscv64-linux-gnu -mattr=+m,+d -target-abi=lp64d';

function verdictOn(command: string, text: string, ...flags: string[]): BisectResult {
  const path = scratchFolder();
  writeFileSync(path('f.ll'), text);
  const argv = [...command.split(' '), path('f.ll'), '-o', path('f.s')];
  tool([process.execPath, CLI, 'capture', '--record', path('s'), '--', ...argv]);
  return JSON.parse(spillway(['bisect', path('s'), '--effort', '0.1', '--json', ...flags]).stdout);
}

const ASSEMBLY = `declare void @note(i32)
  define i32 @f(ptr %cells, ptr %other, i32 %x) {
  entry:
    %cell = getelementptr i32, ptr %cells, i64 3
    br label %loop
  loop:
    %count = phi i32 [ %x, %entry ], [ %next, %again ]
    %made = call i32 asm "nop", "=*m,=r,*m"(ptr elementtype(i32) %cell, ptr elementtype(i32) %other)
    %out = callbr i32 asm sideeffect "nop", "=r,r,!i,!i"(i32 %count) to label %done [label %again, label %quit]
  again:
    %stored = load i32, ptr %cell
    %next = add i32 %out, %stored
    call void @note(i32 %next)
    br label %loop
  quit:
    ret i32 %made
  done:
    ret i32 %out
  }`;

const shortReals = (type: string) => `declare ${type} @g(${type})
  define double @f(${type} %a, float %b) {
    %short = fptrunc float %b to ${type}
    %product = fmul ${type} %a, %short
    %given = call ${type} @g(${type} %product)
    %long = fpext ${type} %given to double
    ret double %long
  }`;

const BY_ADDRESS = `declare i256 @g(ptr byval([5 x i64]) align 8, i256)
  define i256 @f(i256 %wide, ptr byval([5 x i64]) align 8 %record) {
    store i64 3, ptr %record
    %given = call i256 @g(ptr byval([5 x i64]) align 8 %record, i256 %wide)
    %sum = add i256 %given, %wide
    ret i256 %sum
  }`;

const calling = (instruction: string, attributes = '') => `declare void @g()
  define void @f(ptr %p) ${attributes} {
    ${instruction}
    call void @g()
    ret void
  }`;

test('inline assembly that jumps and writes memory is followed into every block', () => {
  const { verdict, evidence } = verdictOn(`llc-22 ${X86}`, ASSEMBLY, '--interpret-only');
  expect([verdict, evidence.coverage?.coveredBlocks]).toEqual(['clean', 5]);
});

describe.runIf(FULL)('bisect', () => {
  test.each([
    ['assembly on RISC-V', `llc-22 ${RISCV}`, ASSEMBLY],
    ['assembly on which GlobalISel gives up', `llc-22 ${AARCH64} -O0`, ASSEMBLY],
    ['bfloat on x86-64', `llc-22 ${X86}`, shortReals('bfloat')],
    ['half in the integer registers of x86-64', `llc-14 ${X86}`, shortReals('half')],
    ["half in RISC-V's old helpers", `llc-16 ${RISCV}`, shortReals('half')],
    ['what RISC-V passes by its address', `llc-22 ${RISCV}`, BY_ADDRESS],
    ["RISC-V's shadow stack", `llc-22 ${RISCV}`, calling('call void @g()', 'shadowcallstack')],
    ['assembly without operands', `llc-22 ${X86}`, calling('call void asm "nop", ""()')],
    [
      'a clobbered stack pointer',
      `llc-22 ${AARCH64}`,
      calling('call void asm sideeffect "nop", "~{sp}"()'),
    ],
    [
      "a real constant from Arm's FastISel",
      'llc-22 -mtriple=thumbv7-linux-gnueabihf -O0',
      calling('store float 0x3FD5555560000000, ptr %p'),
    ],
    [
      'a byte that a helper exchanges',
      'llc-19 -mtriple=thumbv6-linux-gnueabi',
      `define i1 @f(ptr %p, i8 %old) {
         %pair = cmpxchg ptr %p, i8 %old, i8 1 monotonic monotonic
         %r = extractvalue { i8, i1 } %pair, 1
         ret i1 %r
       }`,
    ],
  ])('interprets %s', (_, command, text) => {
    expect(verdictOn(command, text, '--interpret-only').verdict).toBe('clean');
  });

  test.each([
    [
      'a short predicate of SVE',
      `llc-16 ${AARCH64} -mattr=+sve`,
      `define <vscale x 4 x i1> @f(<vscale x 4 x i1> %a, <vscale x 4 x i1> %b) {
         %r = xor <vscale x 4 x i1> %a, %b
         ret <vscale x 4 x i1> %r
       }`,
    ],
    [
      'a real that x87 only returns',
      'llc-22 -mtriple=i686-linux-gnu -mattr=+sse2',
      `define float @f(float %a, float %b) {
         %r = fadd float %a, %b
         ret float %r
       }`,
    ],
    [
      'a name that is not to be mangled',
      'llc-22 -mtriple=armv7-linux-gnueabihf',
      `@"\\01word" = global i32 0
       define ptr @f() {
         ret ptr @"\\01word"
       }`,
    ],
  ])('clears %s on the real machine', (_, command, text) => {
    expect(verdictOn(command, text).verdict).toBe('clean');
  });

  test.each([
    [
      'assembly that LLVM knows to be a byte swap',
      `llc-19 ${X86}`,
      `define i32 @f(i32 %x) {
         %r = call i32 asm "bswap $0", "=r,0"(i32 %x)
         ret i32 %r
       }`,
    ],
    [
      'an expanded call of the library',
      `llc-16 ${X86}`,
      `declare x86_fp80 @fabsl(x86_fp80) readnone
       define x86_fp80 @f(x86_fp80 %x) {
         %r = call x86_fp80 @fabsl(x86_fp80 %x)
         ret x86_fp80 %r
       }`,
    ],
    [
      'Zcmp, which QEMU takes for stores',
      'llc-22 -mtriple=riscv64-linux-gnu -mattr=+zcmp',
      `declare i64 @g(i64)
       define i64 @f(i64 %a, i64 %b) {
         %first = call i64 @g(i64 %a)
         %second = call i64 @g(i64 %b)
         ret i64 %first
       }`,
    ],
    [
      'floating point in integer registers',
      'llc-22 -mtriple=riscv64-linux-gnu -mattr=+zdinx',
      `define float @f(float %a, float %b) {
         %r = fadd float %a, %b
         ret float %r
       }`,
    ],
    [
      'a parameter without a size',
      `llc-16 ${X86} -mattr=+mmx`,
      `define i64 @f(x86_mmx %x) {
         %r = bitcast x86_mmx %x to i64
         ret i64 %r
       }`,
    ],
  ])('says that it cannot judge %s', (_, command, text) => {
    const { verdict, evidence } = verdictOn(command, text);
    expect([verdict, evidence.summary]).toEqual([
      'inconclusive',
      expect.not.stringContaining('internal error'),
    ]);
  });

  test('blames the first pass that is wrong, although a copy hides that for a while', () => {
    const text = `define void @f(ptr %to, ptr %from, i32 %n) {
      tail call void @llvm.memmove.p0.p0.i32(ptr %to, ptr %from, i32 %n, i1 false)
      ret void
    }`;
    expect(verdictOn(`llc-19 ${X86}`, text).pass).toBe('x86-isel');
  });

  // LLVM does not note that IR can point to the argument, and so a scheduler swaps the store and the copy.
  test.each([
    ['interpreted code', 'add i64 %n, 1', 'execution'],
    ['code that only the real machine runs', 'call i64 @llvm.vscale.i64()', 'real-machine'],
  ])('blames the maker of a false memory operand in %s', (_, operation, oracle) => {
    const text = `declare void @take(ptr byval([5 x i64]) align 8, i64)
      define void @f(ptr byval([5 x i64]) align 8 %record, i64 %n) {
        %factor = ${operation}
        %count = mul i64 %factor, %n
        store i64 3, ptr %record
        call void @take(ptr byval([5 x i64]) align 8 %record, i64 %count)
        ret void
      }`;
    const result = verdictOn(`llc-22 ${AARCH64} -mattr=+sve`, text);
    expect(result).toMatchObject({ pass: 'aarch64-isel', oracle });
    expect(JSON.stringify(result.evidence)).toContain('postmisched');
  });
});
