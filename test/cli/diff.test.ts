/** diff sees what differs outside the bodies of functions, and is blind to numbering. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { excerptsOf } from '../../src-core/session/reports/words.ts';
import { compile, diffSessions } from '../../src-main/library.ts';
import { CLI, spillway } from '../support/process.ts';
import { scratchFolder } from '../support/scratch.ts';

const MODULE = `target triple = "aarch64-linux-gnu"
%pair = type { i32, i32 }
@table = global [2 x i32] [i32 1, i32 5]
@other = global i8 0, align 1
@alias = alias i8, ptr @other
declare void @hook(ptr) #1
define i32 @f() #0 {
  call void @hook(ptr @table) #2
  %v = load i32, ptr @table, !range !0
  ret i32 %v
}
attributes #0 = { nounwind mustprogress }
attributes #1 = { nofree }
attributes #2 = { nosync }
!llvm.module.flags = !{!1}
!0 = !{i32 0, i32 9}
!1 = !{i32 1, !"wchar_size", i32 4}
`;

async function sessionsOf(changed: string) {
  expect(changed).not.toBe(MODULE);
  const at = scratchFolder();
  for (const [name, text] of Object.entries({ left: MODULE, right: changed })) {
    writeFileSync(at(`${name}.ll`), text);
    await compile({ input: at(`${name}.ll`), record: at(name) });
  }
  return { left: at('left'), right: at('right') };
}

test.each([
  ['@table', '[i32 1,', '[i32 2,'],
  ['@table', '@table = global', '@table = weak global'],
  ['@other', 'align 1', 'align 8'],
  ['@other', ', align 1', ', section "fast", align 1'],
  ['@alias', 'ptr @other', 'ptr @table'],
  ['@added', '@other =', '@added = global i8 0\n@other ='],
  ['@hook', 'nofree', 'norecurse'],
  ['@f', ' mustprogress', ''],
  ['%pair', 'i32, i32 }', 'i32, i8 }'],
  ['the module assembly', '%pair =', 'module asm "nop"\n%pair ='],
  ['!llvm.module.flags', 'i32 4}', 'i32 2}'],
  ['the attributes and metadata used in @f', 'i32 9}', 'i32 7}'],
  ['the attributes and metadata used in @f', 'nosync', 'willreturn'],
])('a difference in %s: %s', async (subject, from, to) => {
  const result = await diffSessions(await sessionsOf(MODULE.replace(from, to)));
  expect(result).toMatchObject({ same: false, outside: [{ subject }] });
});

test('numbering, comments and spacing are no difference', async () => {
  const changed = MODULE.replaceAll('#1', '#7').replaceAll('!1', '!8').replace('5]', '5]   ; five');
  expect(await diffSessions(await sessionsOf(changed))).toMatchObject({ same: true });
});

test('--function compares only the globals that it uses', async () => {
  const unused = await sessionsOf(MODULE.replace('i8 0', 'i8 1'));
  expect(await diffSessions({ ...unused, function: 'f' })).toMatchObject({ same: true });
  const { left, right } = await sessionsOf(MODULE.replace('[i32 1,', '[i32 2,'));
  expect(spillway(['diff', left, right, '--function', 'f'])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/in @table\n {2}- .*i32 1, .*\n {2}\+ .*i32 2, /),
  });
});

test('a reader that stops early does not hide a difference from the exit status', async () => {
  const { left, right } = await sessionsOf(
    MODULE.replace('  ret', '  call void @hook(ptr null)\n  ret'),
  );
  const child = spawn(process.execPath, [CLI, 'diff', left, right, '--by', 'size']);
  child.stdout.destroy();
  expect(await once(child, 'exit')).toEqual([1, null]);
});

test('a session on standard input can be opened twice', async () => {
  const { left } = await sessionsOf(`${MODULE}\n`);
  expect(spillway(['diff', '-', '-'], { input: readFileSync(left) }).status).toBe(0);
});

test('a long initialiser is shown where it differs', () => {
  const [left, right] = ['7', '8'].map((odd) => `${'0, '.repeat(500)}${odd}${', 0'.repeat(500)}`);
  expect(excerptsOf({ subject: '@table', left, right })).toEqual([
    expect.stringMatching(/^…[0, ]{40}7[0, ]+…$/),
    expect.stringMatching(/^…[0, ]{40}8[0, ]+…$/),
  ]);
});
