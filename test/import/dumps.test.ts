import { writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { formatSegments, intervalOf } from '../../src-core/analysis/intervals/tables.ts';
import { explain } from '../../src-core/explain/explain.ts';
import { ASSIGNMENTS } from '../../src-core/mir/tables.ts';
import type { VirtReg } from '../../src-core/model/register.ts';
import { readHeader } from '../../src-core/sources/dumps/log/header.ts';
import { checkReplay } from '../../src-core/timeline/check.ts';
import {
  bisectImported,
  expectStatesToBeDumps,
  importText,
  statesOf,
  stepsOf,
} from '../support/imported.ts';
import { mutationsOf } from '../support/mutations.ts';
import { FULL, spillway } from '../support/process.ts';
import { scratchFolder } from '../support/scratch.ts';
import { LOG, machineDump, MODULE, SECTIONS } from './sample-log.ts';

const only = (log: string, options = {}, chunkSize?: number) =>
  importText(log, options, chunkSize).functions[0];
const outlineOf = (log: string) => stepsOf(only(log)).map(({ pass, kind }) => `${pass} ${kind}`);

it.each([
  [
    '; *** IR Dump After 12-InstCombinePass on a b-c ***',
    { pass: 'InstCombinePass', function: 'a b-c' },
  ],
  ['*** IR Dump After InlinerPass on (f, g) ***', { pass: 'InlinerPass', spansFunctions: true }],
  ['*** IR Dump After LICMPass on loop %h in function f ***', { function: 'f' }],
  [
    '*** IR Dump After LICMPass on Parallel Loop at depth 1 containing: %h<header> ***',
    { function: undefined },
  ],
  [
    '*** IR Dump After DeletePass on loop %h in function f (invalidated) ***',
    { pass: 'DeletePass', function: 'f' },
  ],
  [
    '*** IR Dump After Insert fentry calls (fentry-insert) on f ***',
    { pass: 'fentry-insert', function: 'f' },
  ],
  [
    '*** IR Dump Before CodeGen Prepare (codegenprepare) *** (function: f)',
    { moment: 'before', function: 'f' },
  ],
  [
    '*** IR Dump After GVNPass on f omitted because no change ***',
    { moment: 'note', function: 'f' },
  ],
  ['*** IR Dump At Start: ***', { moment: 'start' }],
])('reads the header %s', (line, header) => {
  expect(readHeader(line)).toMatchObject(header);
});

describe('a log', () => {
  const imported = only(LOG);
  const { timeline } = imported;

  it('has a step for each pass that changed more than numbering', () => {
    expect(outlineOf(LOG)).toEqual([
      'input input',
      'codegenprepare pass',
      'arm-isel pass',
      'register-coalescer pass',
      'greedy assign',
      'virtregrewriter pass',
      'thumb2-reduce-size pass',
    ]);
    expectStatesToBeDumps(LOG, [imported]);
    expect(checkReplay(timeline)).toBeUndefined();
  });

  it('keeps the identity of instructions and values as they are renumbered and rewritten', () => {
    const find = (step: number, opcode: RegExp) =>
      timeline
        .seek(step)
        .instrs()
        .find((instr) => opcode.test(instr.opcode.name))!;
    const shift = find(0, /shl/).result;
    expect([find(1, /shl/).id, find(1, /shl/).result]).toEqual([find(0, /shl/).id, shift]);
    expect(find(6, /tADDrr/).id).toBe(find(2, /t2ADDrr/).id);
  });

  it('recovers the assignment and the live ranges, and says that they are inferred', () => {
    const fn = timeline.seek(4);
    const rows = fn
      .table(ASSIGNMENTS)
      .entries()
      .map(
        ([reg, physical]) =>
          `%${fn.registers.get(reg)?.label} ${physical} ${formatSegments(intervalOf(fn, reg as VirtReg))}`,
      );
    expect(rows.sort()).toEqual([
      '%0 r0 [32r,48r)',
      '%1 r1 [16r,48r)',
      '%2 r2 [48r,64r)',
      '%3 r0 [64r,80r)',
    ]);
    expect(explain(timeline.step(4), fn).summary).toMatch(/^Inferred/);
  });

  it.each([
    ['no-break spaces', LOG.replaceAll('  ', '\u00a0 ').replaceAll(', ', ',\u00a0')],
    ['CRLF', LOG.replaceAll('\n', '\r\n')],
    ['spaces at the ends of lines', LOG.replaceAll('\n', '  \n')],
    ['colours', LOG.replace(/^.+$/gm, '\u001b[32m$&\u001b[0m')],
    [
      'other output',
      SECTIONS.join(
        "sample.c:3:1: warning: unused variable 'x'\n    3 | int x;\nBISECT: running pass (4) GVN\n",
      ),
    ],
    ['no final newline', LOG.trimEnd()],
  ])('reads the same with %s, in pieces of any size', (_, log) => {
    for (const size of [7, 1000]) expect(statesOf(only(log, {}, size))).toEqual(statesOf(imported));
  });
});

describe('a damaged log', () => {
  it('keeps a dump that cannot be parsed as text, at no cost to the others', () => {
    const log = LOG.replace('%3 = add i32 %0, %1', '%3 = frobnicate i32 %0, %1');
    const steps = stepsOf(only(log));
    expect(steps[1]).toMatchObject({
      kind: 'text',
      reason: { text: expect.stringContaining('frobnicate') },
    });
    expect(steps[2]).toMatchObject({ pass: 'verify', reason: { includes: ['codegenprepare'] } });
    expect(statesOf(only(log)).slice(3)).toEqual(statesOf(only(LOG)).slice(2));
  });

  it('keeps a line of machine code that it does not understand, and does not call that state whole', () => {
    const { timeline } = only(LOG.replace('%1:rgpr = COPY $r1', '3 = ??'));
    expect([2, 3].map((step) => timeline.isSettled(step))).toEqual([false, true]);
  });

  it('keeps all before a crash, and blames the crash on its function and pass', () => {
    const crash = `PLEASE submit a bug report to https://example.org\nStack dump:\n1.\tRunning pass 'Greedy Register Allocator' on function '@twice'\n`;
    const { importer, functions } = importText(
      SECTIONS.slice(0, 5).join('') + SECTIONS[5].slice(0, 200) + `\n${crash}`,
    );
    expect(importer.reports.crash).toMatchObject({
      pass: 'Greedy Register Allocator',
      history: { name: 'twice' },
    });
    expect(stepsOf(functions[0]).map(({ kind }) => kind)).toEqual([
      'input',
      'pass',
      'pass',
      'pass',
      'text',
      'gap',
    ]);
  });

  it('never throws, and always replays', () => {
    for (const log of mutationsOf(LOG, FULL ? 10_000 : 200, 5)) {
      const check = () => {
        for (const imported of importText(log).functions) {
          expect(checkReplay(imported.timeline)).toBeUndefined();
          statesOf(imported);
        }
      };
      expect(check, log).not.toThrow();
    }
  });
});

it('rebuilds a function from the dump of one loop', () => {
  const log = `; *** IR Dump After LCSSAPass on f ***
define i32 @f(i32 %0) {
  %2 = add i32 %0, 1
  br label %3

3:                                                ; preds = %3, %1
  %4 = phi i32 [ 0, %1 ], [ %6, %3 ]
  %5 = mul i32 %2, 3
  %6 = add i32 %4, %5
  %7 = icmp slt i32 %6, 99
  br i1 %7, label %3, label %8

8:                                                ; preds = %3
  br label %9

9:                                                ; preds = %8
  %10 = sub i32 %6, %2
  ret i32 %10
}
*** IR Dump After LICMPass on Loop at depth 1 containing: %3<header> ***

; Preheader:
  %2 = add i32 %0, 1
  %3 = mul i32 %2, 3
  %4 = freeze i32 %3
  br label %5

; Loop:
5:                                                ; preds = %5, %1
  %6 = phi i32 [ 0, %1 ], [ %7, %5 ]
  %7 = add i32 %6, %4
  %8 = icmp slt i32 %7, 99
  br i1 %8, label %5, label %9

; Exit blocks
9:                                                ; preds = %5
  br label %10
`;
  const [imported] = importText(log, { dumpsEveryPass: true }).functions;
  expect(stepsOf(imported)[1]).toMatchObject({
    settled: false,
    reason: { added: 1, moved: 1, removed: 0 },
  });
  expect(statesOf(imported)[1]).toMatch(
    /10: +; preds = %9\n {2}%11 = sub i32 %7, %2\n {2}ret i32 %11\n/,
  );
});

it('keeps the functions of two modules apart', () => {
  const { functions } = importText(LOG + LOG.replace('sample.c', 'other.c'));
  expect(functions.map(({ module, timeline }) => [module.name, timeline.lastStep])).toEqual([
    ['sample.c', 6],
    ['other.c', 6],
  ]);
});

describe('spillway import', () => {
  it('says what a log without its module cannot do, and takes --module', () => {
    const path = scratchFolder();
    const input = SECTIONS.slice(3).join('');
    writeFileSync(path('sample.ll'), MODULE);
    const verdictWith = (...flags: string[]) => {
      const { stderr } = spillway(['import', '-', '--record', path('s.spillway'), ...flags], {
        input,
      });
      return [
        stderr,
        JSON.parse(spillway(['bisect', path('s.spillway'), '--json']).stdout).verdict,
      ];
    };
    expect(verdictWith()).toEqual([expect.stringContaining('--module'), 'inconclusive']);
    expect(verdictWith('--module', path('sample.ll'))).toEqual(['', 'clean']);
  });

  it('explains a log with no machine code, and refuses one with no dumps', () => {
    const record = ['import', '-', '--record', scratchFolder()('s.spillway')];
    expect(spillway(record, { input: SECTIONS[0] })).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('-flto'),
    });
    expect(spillway(record, { input: 'hello\n' })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('-print-after-all'),
    });
  });
});

it('does not accuse wide accesses that the alignment of a memcpy allows', async () => {
  const log = `*** IR Dump After Pre-ISel Intrinsic Lowering (pre-isel-intrinsic-lowering) ***
; ModuleID = 'copy.c'
target triple = "thumbv6m-none-eabi"

define void @twice(ptr %0, ptr %1) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %0, ptr align 4 %1, i32 4, i1 false)
  ret void
}
${machineDump('ARM Instruction Selection (arm-isel)', 'IsSSA, TracksLiveness', [
  '$r1 = tLDRi $r1, 0, 14, $noreg',
  'tSTRi $r1, $r0, 0, 14, $noreg',
  'tBX_RET 14, $noreg',
])}`;
  expect(await bisectImported(only(log))).toMatchObject({ verdict: 'clean' });
});

it.each([
  [
    'leaves the flags alone',
    'NoPHIs, TracksLiveness, NoVRegs',
    [
      '$r0, dead $noreg = tMOVi8 1, 0, $cpsr, implicit $r0',
      'tBX_RET 0, $cpsr, implicit $r0',
      '$r0 = tMOVr $r1, 14, $noreg',
    ],
  ],
  [
    'gives its tied input when it is skipped',
    'IsSSA, TracksLiveness',
    [
      '%0:rgpr = COPY $r1',
      '%1:rgpr = t2MOVi 1, 0, $cpsr, $noreg, implicit %0:rgpr(tied-def 0)',
      '$r0 = COPY %1:rgpr',
    ],
  ],
])('knows that a predicated instruction %s', async (_, properties, lines) => {
  const log = `*** IR Dump After Pre-ISel Intrinsic Lowering (pre-isel-intrinsic-lowering) ***
; ModuleID = 'select.c'
target triple = "thumbv7m-none-eabi"

define i32 @twice(i32 %0, i32 %1) {
  %3 = icmp eq i32 %0, 0
  %4 = select i1 %3, i32 1, i32 %1
  ret i32 %4
}
${machineDump('If Converter (if-converter)', properties, [
  'tCMPi8 $r0, 0, 14, $noreg, implicit-def $cpsr',
  ...lines,
  'tBX_RET 14, $noreg, implicit $r0',
])}`;
  expect(await bisectImported(only(log))).toMatchObject({ verdict: 'clean' });
});

describe("the promises of an imported function's metadata", () => {
  const STORE = 'store i32 1, ptr %0, align 4, !tbaa !0';
  const LOAD = '%3 = load i32, ptr %1, align 4, !tbaa !1';
  const define = (...lines: string[]) =>
    `define i32 @twice(ptr %0, ptr %1) {\n  ${lines.join('\n  ')}\n  ret i32 %3\n}\n`;
  const METADATA = `!0 = !{!2, !2, i64 0}
!2 = !{!"int", !4, i64 0}
!3 = !{!"long", !4, i64 0}
!4 = !{!"root"}
`;
  /** A pass moves the load above the store. `loaded` is the node of the load's type. */
  const swapped = (loaded: string) =>
    only(`*** IR Dump After Pre-ISel Intrinsic Lowering (pre-isel-intrinsic-lowering) ***
; ModuleID = 'swap.c'
${define(STORE, LOAD)}${METADATA}!1 = !{${loaded}, ${loaded}, i64 0}
*** IR Dump After CodeGen Prepare (codegenprepare) ***
${define(LOAD, STORE)}`);
  /** The module is known only as the optimiser left it. */
  const optimised = (before: string[], after: string[]) =>
    only(`*** IR Dump After SROAPass on twice ***
${define(...before)}*** IR Dump After GVNPass on twice ***
${define(...after)}*** IR Dump After VerifierPass on [module] ***
; ModuleID = 'swap.c'
${define(...after)}${METADATA}!1 = !{!3, !3, i64 0}
`);

  it('let a pass reorder accesses of different types, and no others', async () => {
    expect(await bisectImported(swapped('!3'))).toMatchObject({ verdict: 'clean' });
    expect(await bisectImported(swapped('!2'))).toMatchObject({ verdict: 'broken' });
  });

  it('are taken at their strongest where the log lacks the nodes', async () => {
    const sameTag = LOAD.replace('!1', '!0');
    const ranged = ['%3 = load i32, ptr %1, align 4, !range !9'];
    const masked = ['%x = load i32, ptr %1, align 4', '%3 = and i32 %x, 1'];
    const verdicts = [
      optimised([STORE, LOAD], [LOAD, STORE]),
      optimised([STORE, sameTag], [sameTag, STORE]),
      optimised(ranged, masked),
      optimised(ranged, [masked[0], masked[1].replace('%x, 1', '%x, 2')]),
    ].map(async (imported) => (await bisectImported(imported)).verdict);
    expect(await Promise.all(verdicts)).toEqual(['clean', 'broken', 'clean', 'inconclusive']);
  });
});

it('begins with a .mir file as LLVM reads it: stack arguments keep their places', async () => {
  const body = (first: number, second: number, local: number) => `bb.0:
  %0:gr64 = MOV64rm %fixed-stack.${first}, 1, $noreg, 0, $noreg :: (load (s64) from %fixed-stack.${first})
  %1:gr64 = MOV64rm %fixed-stack.${second}, 1, $noreg, 0, $noreg :: (load (s64) from %fixed-stack.${second})
  MOV64mr %stack.${local}, 1, $noreg, 0, $noreg, %1:gr64 :: (store (s64) into %stack.${local})
  $rax = COPY %0:gr64
  RET 0, $rax`;
  const text = `--- |
  target triple = "x86_64-unknown-linux-gnu"
  define i64 @f(i64, i64, i64, i64, i64, i64, i64, i64) { unreachable }
...
---
name: f
tracksRegLiveness: true
fixedStack:
  - { id: 0, offset: 8, size: 8, alignment: 8 }
  - { id: 1, offset: 0, size: 8, alignment: 16 }
stack:
  - { id: 2, offset: 0, size: 8, alignment: 8 }
body: |
${body(1, 0, 2).replace(/^/gm, '  ')}
`;
  const log = `# *** IR Dump After Machine code sinking (machine-sink) ***:
# Machine code for function f: IsSSA, NoPHIs, TracksLiveness
Frame Objects:
  fi#-2: size=8, align=16, fixed, at location [SP+8]
  fi#-1: size=8, align=8, fixed, at location [SP+16]
  fi#0: size=8, align=8, at location [SP+8]

${body(0, 1, 0)}

# End machine code for function f.
`;
  const imported = only(log, { module: { path: 'f.mir', text }, dumpsEveryPass: true });
  const states = statesOf(imported);
  expect(states[0]).toContain('fi#-2: size=8, align=16, fixed, at location [SP+8]');
  expect(new Set(states).size).toBe(1);
  expect(await bisectImported(imported)).not.toMatchObject({ verdict: 'broken' });
});
