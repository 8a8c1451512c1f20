/** An exported page, opened from disk in a browser that is offline. */
import { test as base, expect, type Page } from '@playwright/test';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { updateSession } from '../../src-main/store/editable-session.ts';
import { packagePath } from '../../src-main/system/installation.ts';
import { textsOf } from '../desktop/canvas.ts';
import { CLI, tool } from '../support/process.ts';

const MARKUP = '</script></title><!--<script><img src=x onerror=alert(1)>';

/** Each test fails if its page asks for anything but itself, opens a dialog or logs an error. */
const test = base.extend<{ at: (name: string) => string }>({
  at: async ({ page }, use) => {
    const folder = mkdtempSync(join(tmpdir(), 'spillway-page-'));
    const faults: string[] = [];
    page.on('request', (request) => {
      if (!/^data:|^file:.*\/page\.html(#|$)/.test(request.url())) faults.push(request.url());
    });
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('dialog', (dialog) => faults.push(dialog.message()));
    await use((name) => join(folder, name));
    rmSync(folder, { recursive: true });
    expect(faults).toEqual([]);
  },
});

const spillway = (...argv: string[]) => tool([process.execPath, CLI, ...argv]);
const timelineOf = (page: Page) => page.getByRole('slider', { name: 'Timeline' });

test('opens at the sender’s step, steps back through a split, reads a note and links to it', async ({
  page,
  at,
}) => {
  const input = packagePath('resources', 'examples', 'thumb1-calls.ll');
  spillway('compile', input, '--record', at('s'), '-o', at('f.s'));
  const splits = spillway('log', at('s'), '--kind', 'split', '--json');
  const { step, function: name } = JSON.parse(splits.split('\n')[0]);
  updateSession(at('s'), (session) => {
    const { id } = session.functions().find((entry) => entry.name === name)!;
    session.putBookmark({ function: id, step: step - 1, label: 'Look', note: 'It is split next.' });
    session.setView({ place: { function: id, step: step + 1 } });
  });
  spillway('bisect', at('s'));
  spillway('export', at('s'), '--function', name, '-o', at('page.html'));
  expect(statSync(at('page.html')).size).toBeLessThan(2_000_000);
  rmSync(at('s'));

  await page.goto(pathToFileURL(at('page.html')).href);
  const [timeline, why] = [timelineOf(page), page.getByRole('region', { name: 'Why' })];
  await expect(timeline).toHaveAttribute('aria-valuenow', `${step + 1}`);
  await page.keyboard.press('ArrowLeft');
  await expect(why).toContainText('is split');
  const ranges = page.getByRole('group', { name: 'Live ranges' });
  await expect(ranges).toContainText(/%\d+ is /);
  await expect.poll(() => textsOf(ranges)).toContainEqual(expect.stringMatching(/^%\d+/));
  await page.keyboard.press('ArrowLeft');
  await expect(why).toContainText('It is split next.');
  await page.keyboard.press('2');
  await expect(page.getByRole('group', { name: 'Control-flow graph' })).toContainText('bb.0');
  await page.getByRole('tab', { name: 'Bisect' }).click();
  await expect(page.getByRole('region', { name: 'Verdict' })).toContainText('Clean');

  await page.getByRole('button', { name: 'Copy link' }).click();
  await expect(page.getByText(`Copied a link to step ${step - 1}`)).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toContain(`page.html#function=${name}&step=${step - 1}`);
  await page.goto('about:blank');
  await page.goto(link);
  await expect(timeline).toHaveAttribute('aria-valuenow', `${step - 1}`);
  await page.goto(link.replace(/step=\d+/, 'step=3'));
  await expect(timeline).toHaveAttribute('aria-valuenow', '3');

  await page.getByTitle('Session details').click();
  await expect(page.getByRole('list', { name: 'Disclosures' })).toContainText(
    'Bookmarks and notes: 1',
  );
});

test('names and notes that are markup stay text', async ({ page, at }) => {
  const name = `"${MARKUP}"`;
  writeFileSync(
    at('f.ll'),
    `target triple = "aarch64"
define i32 @${name}(i32 %${name}) {
"<i>":
  %s = add i32 %${name}, 1
  ret i32 %s
}`,
  );
  spillway('compile', at('f.ll'), '--record', at('s'), '-o', at('f.s'));
  updateSession(at('s'), (session) => {
    session.putBookmark({ function: 1, step: 0, label: '<b>Title</b>', note: MARKUP });
  });
  spillway('export', at('s'), '-o', at('page.html'));

  await page.goto(`${pathToFileURL(at('page.html')).href}#function=nothing&step=<b>`);
  await expect(page).toHaveTitle(`${MARKUP} · Spillway`);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(MARKUP);
  await expect(page.getByRole('complementary', { name: 'Note' })).toContainText(MARKUP);
  await expect(page.getByRole('listbox', { name: 'Instructions' })).toContainText(MARKUP);
  for (const tab of await page.getByRole('tab').all()) {
    await tab.click();
    await expect(page.locator('img, b, i')).toHaveCount(0);
  }
  await expect(page.locator('script')).toHaveCount(2);
});
