/** Variables and spills: the listing, Why, Spills, Frame and Source, on a loop that spills. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CROWDED_SOURCE, crowdedIr } from '../support/crowded-loop.ts';
import type { DesktopApp } from './app.ts';
import { expect, expectAccessible, test } from './fixture.ts';

async function open(launch: (file: string) => Promise<DesktopApp>, folder: string) {
  writeFileSync(join(folder, 'crowded.c'), CROWDED_SOURCE);
  writeFileSync(join(folder, 'crowded.ll'), crowdedIr(folder));
  const app = await launch(join(folder, 'crowded.ll'));
  await app.timeline.focus();
  return app;
}

test('a slot leads to its decision, its chain and its variable', async ({ launch, folder }) => {
  const app = await open(launch, folder);
  const { page, why } = app;
  await app.press('7');
  const slot = page
    .getByRole('group', { name: 'Spill slots' })
    .getByRole('button')
    .filter({ hasText: /^\s*(alpha|beta|gamma|delta|epsilon|zeta)/ })
    .first();
  await expect(slot).toContainText('depth 1, line 11');
  const name = (await slot.innerText()).split(/\s/)[0];
  await slot.click();
  expect(await app.kind()).toBe('spill');
  await expect(why).toContainText(`${name} is reloaded here because it lives across the call to`);
  await expect(why).toContainText('was never a candidate');
  await expect(page.getByRole('option', { selected: true }).last()).toContainText(`reload ${name}`);
  await expect(app.lines.filter({ hasText: /depth 1 · ×\d/ })).toHaveCount(1);
  await expectAccessible(app);

  const spill = await app.step();
  await why
    .getByRole('button', { name: /^%stack/ })
    .first()
    .click();
  await expect(page.getByRole('group', { name: 'Frame objects' }).locator('.picked')).toContainText(
    name,
  );
  await app.tab('Spills');
  await page.getByRole('region', { name: 'Decisions' }).locator('.number').first().click();
  expect(await app.step()).toBeLessThan(spill);

  await why.locator('.summary').getByRole('button').first().click();
  await app.tab('Source');
  const source = page.getByRole('group', { name: 'Source' });
  await expect(source.locator('.marked').first()).toContainText('int alpha = next()');
  await expect(source.locator('.held').first()).toBeVisible();

  await source.getByRole('button', { name, exact: true }).last().click();
  const homes = page.getByRole('region', { name: 'Where the variable lives' });
  await expect(homes).toContainText(/%\d+/);
  await expect(homes).not.toContainText('%stack');
  await app.timeline.focus();
  await app.press('End');
  await expect(homes).toContainText('%stack');
  await expect(page.locator('.line[aria-description$="is live"]').first()).toBeVisible();
  await expectAccessible(app);
});

test('the search counts the present step, and Why starts each step at its top', async ({
  launch,
  folder,
}) => {
  const app = await open(launch, folder);
  await app.press('Control+f');
  await app.page.keyboard.type('reload');
  const listing = app.page.getByRole('region', { name: 'Listing', exact: true });
  await expect(listing).toContainText('0 found');
  await app.timeline.focus();
  await app.press('End');
  await expect(listing).toContainText(/[1-9]\d* found/);

  await app.goToKind('spill');
  const body = app.why.locator('.body');
  await body.evaluate(
    (element) => new Promise((done) => ((element.onscrollend = done), (element.scrollTop = 60))),
  );
  await app.press('ArrowLeft');
  await expect.poll(() => body.evaluate(({ scrollTop }) => scrollTop)).toBe(0);
});
