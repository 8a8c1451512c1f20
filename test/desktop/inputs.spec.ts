/** The ways in and out: pasted and dropped text, errors, logs of LLVM, and exports. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DesktopApp } from './app.ts';
import { expect, test } from './fixture.ts';

const TRIPLE = 'target triple = "thumbv6m-none-eabi"\n';
const MARKUP = '<img src=x><b>bold</b>';

async function paste(app: DesktopApp, text: string) {
  await app.page.getByRole('button', { name: /^Paste text/ }).click();
  await app.page.getByRole('textbox', { name: 'Text' }).fill(text);
  await app.click('Open');
}

async function exported(app: DesktopApp, command: string, path: string) {
  await app.answerDialogs({ save: path });
  await app.command(command);
  await expect(app.page.getByRole('status')).toContainText(path);
  return readFileSync(path, 'utf8');
}

test('an error shows at its line, and the text can be mended', async ({ launch }) => {
  const app = await launch();
  await paste(app, `${TRIPLE}define i32 @f(i32 %a) {\n  ret i32 %b\n}\n`);
  await expect(app.page.getByRole('alert')).toContainText(/pasted\.ll:3:11.*ret i32 %b\s+\^/s);
  await app.click('Edit');
  await app.page.keyboard.type('%a');
  await app.click('Open');
  await expect(app.lines.last()).toContainText('ret i32 %a');
});

test('a module with no functions says so', async ({ launch }) => {
  const app = await launch();
  await paste(app, `${TRIPLE}@answer = global i32 42\n`);
  await expect(app.page.getByText('This module defines no functions')).toBeVisible();
});

test('a dropped file opens; functions are demangled, searched, and stand out when they fail', async ({
  launch,
  folder,
}) => {
  const path = join(folder, 'several.ll');
  writeFileSync(
    path,
    `${TRIPLE}declare i32 @llvm.get.rounding()
define i32 @_ZN5shape4areaEi(i32 %a) {\n  %b = mul i32 %a, %a\n  ret i32 %b\n}
define i32 @rounding() {\n  %v = call i32 @llvm.get.rounding()\n  ret i32 %v\n}\n`,
  );
  const app = await launch();
  await app.page.getByRole('heading', { name: 'Spillway' }).waitFor();
  const devtools = await app.page.context().newCDPSession(app.page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await devtools.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
  }
  const functions = app.page.getByRole('group', { name: 'Function list' }).getByRole('button');
  await expect(functions).toHaveText([/rounding\s+failed/, /shape::area\(int\)/]);
  await expect(app.page.getByText(/^Failed/).locator('..')).toContainText(/llvm\.get\.rounding/);

  await app.press('Control+p');
  await app.page.keyboard.type('shape::ar\n');
  await expect(app.lines.nth(1)).toContainText('%b = mul i32 %a, %a');
});

test('markup in names and notes stays text in views and exports', async ({ launch, folder }) => {
  const app = await launch();
  const name = `"${MARKUP}"`;
  await paste(
    app,
    `${TRIPLE}define i32 @${name}(i32 %${name}) {\n"<i>":\n  %s = add i32 %${name}, 1\n  ret i32 %s\n}\n`,
  );
  await expect(app.page.getByRole('heading', { level: 1 })).toHaveText(MARKUP);
  await expect(app.lines.nth(1)).toContainText(MARKUP);
  await app.press('ArrowDown', 'ArrowDown', 'r', 'r', 'n');
  await app.page.keyboard.type(MARKUP);
  await expect(app.why).toContainText(MARKUP);
  for (const key of ['Escape', 'h', 'd', '4', '5', '2']) {
    await app.press(key);
    await expect(app.page.locator('img, b, i')).toHaveCount(0);
  }
  await expect(app.page.getByRole('group', { name: 'Control-flow graph' })).toContainText('<i>');

  const svg = await exported(app, 'Chart as SVG', join(folder, 'graph.svg'));
  expect(svg).toContain('&lt;i&gt;');
  expect(svg).not.toContain('<i>');
  const markdown = await exported(app, 'Finding as Markdown', join(folder, 'finding.md'));
  expect(markdown).toContain('Step 0: &lt;img src=x&gt;');
  expect(markdown).not.toContain('<img');
  expect(await exported(app, 'Export This State', join(folder, 'state.ll'))).toContain(
    `define i32 @${name}`,
  );
});

test('one function is exported after listing what it discloses', async ({ launch, folder }) => {
  const app = await launch();
  const path = join(folder, 'one.spillway');
  await app.openExample(/Four calls/);
  await app.answerDialogs({ save: path });
  await app.command('Export This Function');
  await expect(app.page.getByRole('dialog')).toContainText('thumb1-calls.c');
  await app.click('Export…');
  await expect(app.page.getByRole('status')).toContainText(path);
  await app.open(path);
  await expect(app.page.getByRole('banner')).toContainText('one.spillway');
  await app.tab('Source');
  await expect(app.page.getByText('blend(green, blue, red);')).toBeVisible();
});

test('a pasted log of LLVM opens', async ({ launch }) => {
  const app = await launch();
  const dump = (pass: string, body: string) =>
    `; *** IR Dump After ${pass} on twice ***\ndefine i32 @twice(i32 %a) {\n  %b = ${body}\n  ret i32 %b\n}\n`;
  await paste(app, dump('SROAPass', 'mul i32 %a, 2') + dump('InstCombinePass', 'shl i32 %a, 1'));
  await app.timeline.waitFor();
  await app.press('End');
  await expect(app.why.getByText('inferred', { exact: true })).toBeVisible();
  await expect(app.lines.filter({ hasText: 'shl i32 %a, 1' })).toHaveCount(1);
});
