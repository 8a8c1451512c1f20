/** LLVM's optimiser is judged on the paths that only its result has, and across the calls that it inlines. */
import { expect, test } from 'vitest';
import { verdictLines } from '../../src-main/cli/bisect-text.ts';
import { bisectSession, importDumps, runFunction } from '../../src-main/library.ts';
import { scratchFolder } from '../support/scratch.ts';

const HEAD = `; ModuleID = 'm'\ntarget triple = "aarch64-linux-gnu"\n`;

async function sessionOf(module: string, ...dumps: string[]): Promise<string> {
  const text = `*** IR Dump At Start ***\n${HEAD}${module}\n${dumps.join('\n')}\n`;
  const record = scratchFolder()('log.spillway');
  await importDumps({ log: { path: 'opt.log', text }, record });
  return record;
}

const verdictOn = async (session: string | Promise<string>) =>
  (await bisectSession({ session: await session })).result;
const after = (pass: string, unit: string, text: string) =>
  `*** IR Dump After ${pass} on ${unit} ***\n${text}`;

const CALLEE = 'define internal i32 @triple(i32 %x) {\n  %y = mul i32 %x, 3\n  ret i32 %y\n}\n';
const caller = (line: string) => `define i32 @f(i32 %a) {\n  %r = ${line}\n  ret i32 %r\n}\n`;
const inlined = (line: string) =>
  sessionOf(
    CALLEE + caller('call i32 @triple(i32 %a)'),
    after('InlinerPass', '(f)', caller(line)),
    after('GlobalDCEPass', '[module]', HEAD + caller(line)),
  );

test('an inliner is judged by executing the callee, though that has been deleted', async () => {
  expect(await verdictOn(inlined('mul i32 %a, 3'))).toMatchObject({ verdict: 'clean' });
  expect(await verdictOn(inlined('mul i32 %a, 5'))).toMatchObject({
    verdict: 'broken',
    function: 'f',
    pass: 'InlinerPass',
  });
});

test('a block that only the last state has is reached, and Run repeats its input', async () => {
  const plain = 'define i32 @f(i32 noundef %a) {\nentry:\n  %r = mul i32 %a, 7\n  ret i32 %r\n}\n';
  const rare = `define i32 @f(i32 noundef %a) {
entry:
  %r = mul i32 %a, 7
  %is = icmp eq i32 %r, 864192
  br i1 %is, label %odd, label %usual

odd:
  ret i32 0

usual:
  ret i32 %r
}\n`;
  const session = await sessionOf(plain, after('JumpThreadingPass', 'f', rare));
  const { pass, evidence } = await verdictOn(session);
  expect([pass, evidence.input?.arguments[0].value]).toEqual(['JumpThreadingPass', '0x1e240']);
  expect(
    await runFunction({ session, function: 'f', ...evidence.input, arguments: [] }),
  ).toMatchObject({ result: '0' });
  const right = await verdictOn(
    sessionOf(plain, after('JumpThreadingPass', 'f', rare.replace('ret i32 0', 'ret i32 864192'))),
  );
  expect(right).toMatchObject({
    verdict: 'clean',
    evidence: { coverage: { last: { coveredBlocks: 3, blocks: 3 } } },
  });
});

test('the pass that brings in undefined behaviour is blamed, and not the one that exploits it', async () => {
  const choosing = (flag: string, condition: string) => `define i32 @f(i32 %a) {
entry:
  %next = add ${flag}i32 %a, 1
  %grows = icmp sgt i32 %next, %a
  br i1 ${condition}, label %yes, label %no

yes:
  ret i32 1

no:
  ret i32 0
}\n`;
  const dumps = [
    after('InstCombinePass', 'f', choosing('nsw ', '%grows')),
    after('SCCPPass', 'f', choosing('nsw ', 'true')),
  ];
  expect(await verdictOn(sessionOf(choosing('', '%grows'), ...dumps))).toMatchObject({
    pass: 'InstCombinePass',
  });
});

test.each([
  ['a quotient may be anything, so it is not called clean', 'fdiv', 'inconclusive'],
  ['a sum of short numbers is still exact', 'fadd', 'broken'],
])('under fast math, %s', async (_, first, verdict) => {
  const using = (operation: string) =>
    `define float @f(float %a) {\n  %r = ${operation} fast float %a, %a\n  ret float %r\n}\n`;
  const session = sessionOf(using(first), after('GVNPass', 'f', using('fsub')));
  expect(await verdictOn(session)).toMatchObject({ verdict });
});

test("the failing input has the source's names", async () => {
  const reading = (offset: number) => `define i32 @f(ptr %0, i32 %1) !dbg !0 {
  %3 = getelementptr i8, ptr %0, i64 ${offset}
  %4 = load i32, ptr %3, align 4
  ret i32 %4
}\n`;
  const types = `!0 = distinct !DISubprogram(name: "f", retainedNodes: !1)
!1 = !{!2, !3}
!2 = !DILocalVariable(name: "box", arg: 1, scope: !0, type: !4)
!3 = !DILocalVariable(name: "count", arg: 2, scope: !0, type: !9)
!4 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !5, size: 64)
!5 = !DICompositeType(tag: DW_TAG_structure_type, name: "box", size: 64, elements: !6)
!6 = !{!7, !8}
!7 = !DIDerivedType(tag: DW_TAG_member, name: "width", baseType: !9, size: 32)
!8 = !DIDerivedType(tag: DW_TAG_member, name: "height", baseType: !9, size: 32, offset: 32)
!9 = !DIBasicType(name: "unsigned", size: 32, encoding: DW_ATE_unsigned)
`;
  const result = await verdictOn(sessionOf(reading(4) + types, after('GVNPass', 'f', reading(0))));
  expect(verdictLines(result).join('\n')).toMatch(
    /f\(box = 0x\w+, count = \d+\)\n.*box->height holds/,
  );
});

test('an alignment that the input need not have is a fault', async () => {
  const loading = (bytes: number) =>
    `define i32 @f(ptr %p) {\n  %r = load i32, ptr %p, align ${bytes}\n  ret i32 %r\n}\n`;
  const verdicts = [16, 2].map((bytes) =>
    verdictOn(sessionOf(loading(4), after('InferAlignmentPass', 'f', loading(bytes)))),
  );
  expect((await Promise.all(verdicts)).map(({ verdict }) => verdict)).toEqual(['broken', 'clean']);
});

test.each([
  ['%p', 'clean'],
  ['%q', 'broken'],
])(
  'a pure callee that is given a copy of %s, which nobody has read, is %s',
  async (given, verdict) => {
    const passing = (pointer: string, name: string) => `define i32 @f(ptr %p, ptr %q) {
  ${name} = call i32 @area(ptr byval([2 x i32]) ${pointer})
  ret i32 ${name}
}\n`;
    const callee =
      'declare i32 @area(ptr byval([2 x i32])) memory(argmem: read) nounwind willreturn\n';
    const session = sessionOf(
      callee + passing('%p', '%r'),
      after('GVNPass', 'f', passing(given, '%s')),
    );
    expect(await verdictOn(session)).toMatchObject({ verdict });
  },
);

test('a corner case is found behind arithmetic, in a function that has no branch', async () => {
  const mixing = (last: string) => `define i32 @f(i32 %a) {
  %cell = alloca i32, align 4
  %m = mul i32 %a, -1640531535
  %s = add i32 %m, 12345
  store i32 %s, ptr %cell, align 4
  %v = load i32, ptr %cell, align 4
  %r = ${last}
  ret i32 %r
}\n`;
  const abs = (isLowestPoison: boolean) =>
    mixing(`call i32 @llvm.abs.i32(i32 %v, i1 ${isLowestPoison})`);
  const module = `${abs(false)}declare i32 @llvm.abs.i32(i32, i1)\n`;
  const session = sessionOf(module, after('InstCombinePass', 'f', abs(true)));
  expect(await verdictOn(session)).toMatchObject({ pass: 'InstCombinePass' });
});

test.each([
  ['leaves out a repeated call that only writes is a suspect', '', 1, 'inconclusive'],
  ['changes a call beside one that only writes is accused', 'call void @fill(ptr %p)', 2, 'broken'],
])('a pass that %s', async (_, again, reported, verdict) => {
  const calling = (second: string, value: number) =>
    `define void @f(ptr %p) {
  call void @fill(ptr %p)
  ${second}
  call void @report(i32 ${value})
  ret void
}\n`.replace('  \n', '');
  const callees = 'declare void @fill(ptr) memory(argmem: write)\ndeclare void @report(i32)\n';
  const module = callees + calling('call void @fill(ptr %p)', 1);
  const session = sessionOf(module, after('EarlyCSEPass', 'f', calling(again, reported)));
  expect(await verdictOn(session)).toMatchObject({ verdict });
});
