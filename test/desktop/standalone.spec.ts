/** The viewer stands alone: an exported page runs it with no preload script. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../src-main/system/installation.ts';
import type { DesktopApp } from './app.ts';
import { textsOf } from './canvas.ts';
import { expect, expectAccessible, test } from './fixture.ts';

const NOTE = '</script><b>Look</b> at this split';

async function openAsPage(app: DesktopApp, folder: string) {
  const path = join(folder, 'page.html');
  await app.answerDialogs({ save: path });
  await app.press('Control+e');
  await expect(app.page.getByRole('list', { name: 'Disclosures' })).toContainText('thumb1-calls.c');
  await expectAccessible(app);
  await app.click('Export…');
  await expect(app.toast).toContainText(`Wrote ${path}`);
  return app.openPage(path);
}

test('a host with no powers shows every view, and offers nothing that it cannot do', async ({
  launch,
  folder,
}) => {
  const app = await launch();
  await app.openExample(/Four calls/);
  await app.click('Bisect');
  await expect(app.verdict).toContainText('Clean');
  await app.goToKind('split');
  await app.writeNote(NOTE);
  const [split, why] = [await app.step(), await app.why.innerText()];

  const viewer = await openAsPage(app, folder);
  await viewer.timeline.waitFor();
  const { page } = viewer;
  expect(await page.evaluate('typeof spillway')).toBe('undefined');
  expect([await viewer.step(), await viewer.why.innerText()]).toEqual([split, why]);
  const ranges = page.getByRole('group', { name: 'Live ranges' });
  await expect(ranges).toContainText(/%\d+ is /);
  await expect.poll(() => textsOf(ranges)).toContainEqual(expect.stringMatching(/^%\d+/));

  await viewer.press('ArrowLeft');
  expect(await viewer.step()).toBe(split - 1);
  await viewer.press('End');
  expect(await viewer.step()).toBe(await viewer.lastStep());
  const views = { 2: 'Control-flow graph', 3: 'Frame objects', 4: 'Final assembly', 5: 'Source' };
  for (const [key, name] of Object.entries(views)) {
    await viewer.press(key);
    await expect(page.getByRole('group', { name })).toBeVisible();
  }

  await viewer.tab('Bisect');
  await expect(viewer.verdict).toContainText('Clean');
  await expect(page.getByRole('button', { name: /^(Save|Options|Bisect|Run)/ })).toHaveCount(0);
  await viewer.tab('Notes');
  await expect(page.getByRole('list', { name: 'Bookmarks' })).toContainText('The first split');
  await expect(page.getByRole('textbox')).toHaveCount(0);
  await expect(page.getByRole('button', { name: /^(Remove|Bookmark This)/ })).toHaveCount(0);
  await expectAccessible(viewer);

  await viewer.press('Control+k');
  const commands = await page.getByRole('listbox', { name: 'Choices' }).innerText();
  expect(commands).toContain('Next Step');
  expect(commands).not.toMatch(/Open|Save|Export|Bisect|Capture|Recompile|Write a Note/);
});

/** All the files of a folder that a pattern matches, as one text. */
function textUnder(folder: string, pattern: RegExp) {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const chosen = names.filter((name) => pattern.test(name));
  return chosen.map((name) => readFileSync(join(folder, name), 'utf8')).join('\n');
}

test('the viewer’s bundle holds no selection rule', () => {
  const sources = textUnder(packagePath('src-core', 'backend'), /(selection|isel)[\\/].*\.ts$/);
  // A name of one or two words could be in the bundle for another reason.
  const rules = sources.match(/(?<=\brule\(\s*')\w+(-\w+){2,}(?=')/g) ?? [];
  // The bundler breaks long lines, even within a string.
  const compiler = textUnder(packagePath('dist', 'node'), /\.c?js$/).replaceAll('\\\n', '');
  const viewer = textUnder(packagePath('dist', 'desktop', 'renderer'), /\.js$/);
  expect(rules.length).toBeGreaterThan(10);
  expect(rules.filter((name) => !compiler.includes(name))).toEqual([]);
  expect(rules.filter((name) => viewer.includes(name))).toEqual([]);
});
