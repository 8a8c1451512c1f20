/** Clean is earned: whatever keeps behaviour from being followed to the last state is reported. */
import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bisectSession, compile, importDumps } from '../../src-main/library.ts';
import { spillway } from '../support/process.ts';
import { scratchFolder } from '../support/scratch.ts';
import { bisectText } from '../support/suspects.ts';

const TARGET = 'aarch64-linux-gnu';

const define = (body: string) => `define i32 @f(i32 %a, i32 %b) {\n${body}\n}\n`;
const dump = (pass: string, body: string, unit = 'f') =>
  `*** IR Dump After ${pass} on ${unit} ***\n${define(body)}`;

/** A log of opt, whose module also declares `@g` and the C library's `@abs`. */
async function sessionOf(body: string, ...dumps: string[]): Promise<string> {
  const module = `; ModuleID = 'm'\ntarget triple = "${TARGET}"\ndeclare i32 @g()\ndeclare i32 @abs(i32)\n${define(body)}`;
  const text = `*** IR Dump At Start ***\n${module}${dumps.join('')}`;
  const record = scratchFolder()('log.spillway');
  await importDumps({ log: { path: 'opt.log', text }, record });
  return record;
}

async function verdictOn(session: string | Promise<string>, request = {}) {
  return (await bisectSession({ session: await session, ...request })).result;
}

const sum = (operation: string, name = 'r') =>
  `  %${name} = ${operation} i32 %a, %b\n  ret i32 %${name}`;
const UNREADABLE = '  what is this';

describe('a log', () => {
  test('whose optimiser may know a callee names the suspect, and is not clean', async () => {
    const calling = (callee: string) => {
      const body = (...words: [string, string?]) => `  %c = call i32 ${callee}\n${sum(...words)}`;
      const [sroa, gvn] = [dump('SROAPass', body('xor', 's')), dump('GVNPass', body('and'))];
      return verdictOn(sessionOf(body('xor'), sroa, gvn, dump('DCEPass', body('and', 's'))));
    };
    expect(await calling('@g()')).toMatchObject({ verdict: 'broken', pass: 'GVNPass' });
    const result = await calling('@abs(i32 %a)');
    expect(result).toMatchObject({ verdict: 'inconclusive', unjudged: ['GVNPass'] });
    expect(result.evidence.gaps).toMatchObject([{ firstStep: 2, step: 2, isSuspect: true }]);
  });

  test('blames a module pass on a function that no other function concerns', async () => {
    const session = sessionOf(sum('xor'), dump('IPSCCPPass', sum('and'), '[module]'));
    expect(await verdictOn(session)).toMatchObject({ verdict: 'broken', pass: 'IPSCCPPass' });
  });

  test('is clean across a state that cannot be read, if the last one behaves', async () => {
    const session = sessionOf(sum('xor'), dump('A', UNREADABLE), dump('B', sum('xor', 's')));
    expect(await verdictOn(session)).toMatchObject({ verdict: 'clean', unjudged: [] });
  });

  test.each([{}, { match: 'mul' }, { test: 'true' }])(
    'whose last state cannot be read is inconclusive, given %j',
    async (request) => {
      const session = sessionOf(sum('xor'), dump('A', sum('xor', 's')), dump('B', UNREADABLE));
      const result = await verdictOn(session, request);
      expect(result.verdict).toBe('inconclusive');
      expect(result.unjudged).toContain('B');
    },
  );

  test('does not show that no pass left a match, where it lacks a state', async () => {
    const session = sessionOf(sum('xor'), dump('A', UNREADABLE), dump('B', sum('mul')));
    expect(await verdictOn(session, { match: 'sub' })).toMatchObject({ unjudged: ['A'] });
    expect(await verdictOn(session, { match: 'mul' })).toMatchObject({ pass: 'A, B' });
  });

  test('is inconclusive when one path of its last state cannot be executed', async () => {
    const forked = (rare: string) => `  %is = icmp eq i32 %a, 7
  br i1 %is, label %rare, label %usual
rare:
  %x = ${rare}
  ret i32 %x
usual:
  ret i32 %b`;
    const session = sessionOf(
      forked('add i32 %b, 1'),
      dump('A', forked('add i32 1, %b')),
      dump('B', forked('call i32 @llvm.made.up(i32 %b)')),
    );
    const { verdict, unjudged, evidence } = await verdictOn(session);
    expect([verdict, unjudged]).toEqual(['inconclusive', ['B']]);
    expect(evidence.summary).toContain('llvm.made.up');
  });
});

test('a path that step 0 cannot execute is an obstacle, though the others run', async () => {
  const text = define(`%is = icmp eq i32 %a, 7
    br i1 %is, label %rare, label %usual
    rare: %p = call ptr @llvm.returnaddress(i32 2)
    %x = ptrtoint ptr %p to i32
    ret i32 %x
    usual: ret i32 %b`);
  const declared = `declare ptr @llvm.returnaddress(i32)\n${text}`;
  expect(await bisectText(declared, { target: TARGET })).toMatchObject({
    verdict: 'inconclusive',
    evidence: { summary: expect.stringContaining("caller's frame") },
  });
});

describe('a session', () => {
  const sound = (name: string) => define(sum('add')).replace('@f', `@${name}`);

  async function compiled(text: string, options = {}): Promise<string> {
    const at = scratchFolder();
    writeFileSync(at('m.ll'), text);
    await compile({ input: at('m.ll'), record: at('s'), options: { target: TARGET, ...options } });
    return at('s');
  }

  test('with a function that was refused is inconclusive, with the counts', async () => {
    const refused =
      'define x86_fp80 @long(x86_fp80 %x) {\n%y = fadd x86_fp80 %x, %x\nret x86_fp80 %y\n}';
    const session = await compiled(sound('good') + refused);
    expect(spillway(['bisect', session])).toMatchObject({
      status: 3,
      stdout: expect.stringMatching(
        /^The session is inconclusive: 1 clean, 1 inconclusive[^]*long: /,
      ),
    });
    expect(spillway(['bisect', session, '-f', 'good']).stdout).toMatch(
      /^good is clean: \d+ inputs covered 1 of 1 block/,
    );
  });

  test('gets the same answer on any number of threads', async () => {
    const shifts = (name: string) => define(sum('lshr')).replace('@f', `@${name}`);
    const names = Array.from({ length: 12 }, (_, index) => `f${index}`);
    const session = await compiled(
      names.map((name, at) => (at < 9 ? sound : shifts)(name)).join(''),
    );
    for (const [request, verdict, tried] of [
      [{}, 'clean', 12],
      [{ match: 'LSRV' }, 'broken', 10],
      [{ match: 'LSRV', first: 'f11' }, 'broken', 1],
    ] as const) {
      const alone = await bisectSession({ session, ...request, jobs: 1 });
      expect([alone.result.verdict, alone.findings.length]).toEqual([verdict, tried]);
      expect(await bisectSession({ session, ...request, jobs: 3 })).toEqual(alone);
    }
  });
});

test("--match finds an instruction as LLVM's dump spells it, and as the listing does", async () => {
  const state = (pass: string, opcode: string) =>
    [
      `# *** IR Dump After ${pass} (${pass}) ***:`,
      '# Machine code for function f: IsSSA, TracksLiveness',
      '',
      'bb.0:',
      '  liveins: $w0',
      '  %0:gpr32 = COPY $w0',
      `  %1:gpr32 = ${opcode} %0:gpr32, %0:gpr32`,
      '  $w0 = COPY %1:gpr32',
      '  RET_ReallyLR implicit $w0',
      '',
      '# End machine code for function f.',
      '\n',
    ].join('\n');
  const session = scratchFolder()('log.spillway');
  const text = state('first', 'ADDWrr') + state('second', 'SUBWrr');
  await importDumps({ log: { path: 'llc.log', text }, record: session });
  for (const match of ['SUBWrr %0:gpr32, %0:gpr32', 'SUBWrr %0, %0'])
    expect(await verdictOn(session, { match })).toMatchObject({
      verdict: 'broken',
      pass: expect.stringContaining('second'),
    });
  expect((await verdictOn(session, { match: 'code for function' })).verdict).not.toBe('broken');
});
