/** The third job: annotating, saving and reopening; and what guards the user's work and files. */
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withSession } from '../../src-main/store/session.ts';
import { openDatabase } from '../../src-main/store/sqlite.ts';
import { packagePath } from '../../src-main/system/installation.ts';
import type { DesktopApp } from './app.ts';
import { expect, test } from './fixture.ts';

const NOTE = 'The address is split here; compare with r6.';

function exampleIn(folder: string) {
  const path = join(folder, 'my calls.ll');
  copyFileSync(packagePath('resources', 'examples', 'thumb1-calls.ll'), path);
  return path;
}

function notesIn(path: string) {
  return withSession(path, (session) => session.bookmarks().map(({ note }) => note));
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
    await app.lines
      .filter({ hasText: 'tBLXr' })
      .first()
      .click({ position: { x: 5, y: 9 } });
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
    // What a register holds is known a moment after the function opens.
    await expect.poll(() => appearance(second)).toEqual(left);
  });
}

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
  await expect(app.toast).toContainText('1 source file embedded: thumb1-calls.c');
  await app.command('Session Details');
  await app.page.getByRole('checkbox', { name: /source file/ }).uncheck();
  await app.press('Escape');
  await expect(app.page.getByRole('button', { name: 'Save •' })).toBeVisible();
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

test('a file that is damaged inside leaves the open session where it was', async ({
  launch,
  folder,
}) => {
  const [good, damaged] = ['good.spillway', 'damaged.spillway'].map((name) => join(folder, name));
  const app = await launch(exampleIn(folder));
  await app.timeline.waitFor();
  await app.saveAs(good);
  const database = openDatabase(readFileSync(good));
  const size = database.pragma('page_size', { simple: true }) as number;
  const query = database.prepare('SELECT rootpage FROM sqlite_schema WHERE name = ?').pluck();
  for (const table of ['modules', 'bookmarks', 'findings', 'sources']) {
    const page = query.get(table) as number;
    const bytes = readFileSync(good).fill(0, (page - 1) * size, page * size);
    writeFileSync(damaged, bytes);
    await app.open(damaged);
    await expect(app.page.getByRole('alert')).toContainText('is damaged');
    await app.click('Back');
    await app.writeNote(table);
    await app.press('Control+s');
    await expect.poll(() => notesIn(good)).toEqual([table]);
    expect(readFileSync(damaged).equals(bytes)).toBe(true);
  }
});

test('every session of format 1 shows its reasons, notes and findings, and keeps them', async ({
  launch,
  folder,
}) => {
  const fixtures = packagePath('test', 'store', 'fixtures', 'version-1');
  const annotations = (path: string) =>
    withSession(path, (session) => ({ marks: session.bookmarks(), found: session.findings() }));
  const app = await launch();
  await app.page.getByRole('heading', { name: 'Spillway' }).waitFor();
  for (const name of readdirSync(fixtures)) {
    const { marks, found } = await annotations(join(fixtures, name));
    await app.open(join(fixtures, name));
    await expect(app.page.getByRole('banner')).toContainText(name);
    await app.tab('Notes');
    await app.click(/^First/);
    await expect(app.why).toContainText(marks[0].note);
    await expect(app.why.locator('.summary')).toHaveText(/^(?!.*cannot be read|.*undefined).{15}/);
    await app.tab('Bisect');
    await expect(app.verdict).toHaveCount(Math.min(1, found.length));
    if (found.length > 1) {
      await expect(app.verdict).toContainText('Broken by');
      await expect(app.page.getByRole('list', { name: 'Findings' })).toContainText('First matched');
    }
    await app.saveAs(join(folder, name));
    expect(await annotations(join(folder, name))).toEqual({ marks, found });
  }
});
