/** The third job: annotating, saving and reopening; and what guards the user's work and files. */
import { once } from 'node:events';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withSession } from '../../src-main/store/session.ts';
import { packagePath } from '../../src-main/system/installation.ts';
import type { DesktopApp } from './app.ts';
import { expect, test } from './fixture.ts';

const NOTE = 'The address is split here; compare with r6.';

function exampleIn(folder: string) {
  const path = join(folder, 'my calls.ll');
  copyFileSync(packagePath('resources', 'examples', 'thumb1-calls.ll'), path);
  return path;
}

async function appearance(app: DesktopApp) {
  await app.timeline.waitFor();
  return {
    step: await app.step(),
    why: await app.why.innerText(),
    tabs: await app.page.getByRole('tab', { selected: true }).allInnerTexts(),
    selected: await app.page.locator('.line[aria-selected=true]').allTextContents(),
    implicit: await app.page.getByRole('button', { name: 'implicit' }).getAttribute('aria-pressed'),
  };
}

const WAYS = {
  async keyboard(app: DesktopApp) {
    await app.goToKind('split', { last: true });
    await app.press('Shift+ArrowLeft', 'i', '3', 'ArrowDown', 'ArrowDown', 'n');
    await app.page.keyboard.type(NOTE);
    await app.press('Control+s');
  },
  async mouse(app: DesktopApp) {
    await app.page.getByLabel('Filter by kind').selectOption('split');
    await app.click('Next Step That Passes the Filter');
    await app.click('implicit');
    await app.lines.filter({ hasText: 'tBLXr' }).first().locator('.opcode').click();
    await app.tab('Frame');
    await app.tab('Notes');
    await app.page.getByRole('textbox', { name: 'Note' }).fill(NOTE);
    await app.click(/^Save/);
  },
};

for (const [way, annotateAndSave] of Object.entries(WAYS)) {
  test(`a session reopens as it was left, by ${way}`, async ({ launch, folder }) => {
    const saved = join(folder, 'shared.spillway');
    const first = await launch(exampleIn(folder));
    await first.timeline.waitFor();
    await first.answerDialogs({ save: saved });
    await annotateAndSave(first);
    await expect(first.page.getByRole('status')).toContainText('Saved');
    const left = await appearance(first);
    expect(await first.kind()).toBe('split');
    expect(left).toMatchObject({ tabs: ['Frame', 'Notes'], implicit: 'true' });
    expect(left.why).toContain(NOTE);
    expect(left.selected).toHaveLength(1);
    await first.quit();

    const second = await launch();
    const recent = second.page.getByRole('button', { name: /^shared\.spillway/ });
    await (way === 'mouse' ? recent.click() : recent.press('Enter'));
    expect(await appearance(second)).toEqual(left);
  });
}

test('unsaved work is asked about, and is offered again after a crash', async ({
  launch,
  folder,
}) => {
  const first = await launch(exampleIn(folder));
  await first.timeline.waitFor();
  await first.press(']', 'n');
  await first.page.keyboard.type(NOTE);
  await expect(first.why).toContainText(NOTE);
  await first.answerDialogs({ button: 'Cancel' });
  await first.press('Control+w');
  await expect.poll(() => first.lastQuestion()).toContain('Save your work on my calls.ll');
  await expect(first.timeline).toBeVisible();
  const closed = once(first.electron.process(), 'exit');
  first.electron.process().kill('SIGKILL');
  await closed;

  const second = await launch();
  await second.click('Recover');
  await second.tab('Notes');
  await expect(second.page.getByRole('list', { name: 'Bookmarks' })).toContainText(NOTE);
});

test('a changed input offers a reload, which takes the notes along', async ({ launch, folder }) => {
  const input = exampleIn(folder);
  const app = await launch(input);
  await app.goToKind('split');
  await app.writeNote(NOTE);
  const split = await app.step();
  const longer = readFileSync(input, 'utf8').replace(/^.*call void @blend.*\n/m, '$&$&');
  writeFileSync(input, longer);
  await app.click('Reload');
  await expect.poll(() => app.step()).toBeGreaterThan(split);
  expect(await app.kind()).toBe('split');
  await expect(app.why).toContainText(NOTE);
  expect(await app.lastQuestion()).toBeUndefined();
  await expect(app.page.getByRole('button', { name: 'Save •' })).toBeVisible();
});

test('source files are saved unless the user opts out', async ({ launch, folder }) => {
  const app = await launch();
  await app.openExample(/Four calls/);
  const saveAs = async (name: string) => {
    await app.answerDialogs({ save: join(folder, name) });
    await app.press('Control+Shift+S');
    await expect(app.page.getByRole('status')).toContainText(name);
    return withSession(join(folder, name), (session) => session.sourcePaths());
  };
  expect(await saveAs('with.spillway')).toEqual(['./thumb1-calls.c']);
  await app.command('Session Details');
  await app.page.getByRole('checkbox', { name: /source file/ }).uncheck();
  await app.press('Escape');
  expect(await saveAs('without.spillway')).toEqual([]);

  await app.press('Control+w');
  await app.click(/^without\.spillway/);
  await app.tab('Source');
  await expect(app.page.getByText('thumb1-calls.c is not in this session')).toBeVisible();
});

test('a newer, damaged or foreign file is named as such, and left alone', async ({
  launch,
  folder,
}) => {
  const good = join(folder, 'good.spillway');
  const app = await launch(exampleIn(folder));
  await app.timeline.waitFor();
  await app.answerDialogs({ save: good });
  await app.press('Control+s');
  await expect(app.page.getByRole('status')).toContainText('Saved');

  const newer = readFileSync(good);
  const USER_VERSION_OFFSET = 60;
  newer.writeUInt32BE(999, USER_VERSION_OFFSET);
  const files = {
    'saved by a newer Spillway': newer,
    'is damaged': readFileSync(good).subarray(0, 5000),
    'is not a Spillway session': Buffer.from('%PDF-1.7\n'),
  };
  for (const [message, bytes] of Object.entries(files)) {
    const path = join(folder, 'other.spillway');
    writeFileSync(path, bytes);
    await app.open(path);
    await expect(app.page.getByRole('alert')).toContainText(message);
    expect(readFileSync(path).equals(bytes)).toBe(true);
    await app.click('Back');
    await expect(app.timeline).toBeVisible();
  }
});
