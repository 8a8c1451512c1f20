/** The first job: from a `bl` back through its fold, spill and splits to the first interval. */
import type { DesktopApp } from './app.ts';
import { clickText } from './canvas.ts';
import { expect, test } from './fixture.ts';

const EXAMPLE = /Four calls, three registers/;
const WEIGHT = /weigh.*\d\.\d+/s;

/** Walks back until the history ends, and checks what was met on the way. */
async function walkBack(app: DesktopApp, back: () => Promise<void>) {
  const met: { step: number; kind: string; why: string }[] = [];
  for (let step = Infinity; step !== (step = await app.step()); await back()) {
    met.push({ step, kind: await app.kind(), why: await app.why.innerText() });
  }
  const kinds = met.map(({ kind }) => kind);
  const splits = met.filter(({ kind }) => kind === 'split');
  expect(kinds.join(' ')).toMatch(/fold spill split .*split/);
  for (const { why } of [met[kinds.indexOf('spill')], ...splits]) expect(why).toMatch(WEIGHT);
  expect(met.at(-1)!.step).toBe(0);
  await expect(app.lines.filter({ hasText: 'call void @blend' })).toHaveCount(4);
  return splits.at(-1)!.step;
}

async function expectFirstInterval({ page }: DesktopApp) {
  const history = page.getByRole('tabpanel', { name: 'History' });
  await expect(history.getByRole('list', { name: 'Split family' })).toContainText('made at step');
  await expect(history).toContainText(/interval\s*\[\d+r,\d+r\)/);
  await expect(history).toContainText(/weight\s*0\.\d+/);
}

test('by keyboard', async ({ launch }) => {
  const app = await launch();
  await app.page.getByRole('button', { name: EXAMPLE }).press('Enter');
  await app.timeline.waitFor();
  await app.press('End', 'h', 'Control+f');
  await app.page.keyboard.type('tBL ');
  await app.press('Escape');
  await expect(app.page.getByRole('option', { selected: true }).last()).toContainText('@blend');

  const firstSplit = await walkBack(app, () => app.press(','));

  await app.press('g');
  await app.page.keyboard.type(`${firstSplit}\n`);
  await expect(app.timeline).toHaveAttribute('aria-valuenow', `${firstSplit}`);
  await app.press('s', 'ArrowLeft');
  await app.page.getByRole('button', { name: 'Family' }).press('Enter');
  await expectFirstInterval(app);
});

test('by mouse', async ({ launch }) => {
  const app = await launch();
  await app.openExample(EXAMPLE);
  const box = (await app.timeline.boundingBox())!;
  await app.page.mouse.move(box.x + box.width / 2, box.y + 30);
  await app.page.mouse.down();
  await app.page.mouse.move(box.x + box.width - 1, box.y + 30, { steps: 4 });
  await app.page.mouse.up();
  expect(`${await app.step()}`).toBe(await app.timeline.getAttribute('aria-valuemax'));

  await app.tab('Asm');
  await app.page
    .getByText(/^\s*bl\s+blend/)
    .first()
    .click();
  await app.tab('History');
  await app.tab('Ranges');
  await walkBack(app, () => app.click('Previous Step in the Selection’s History'));

  const steps = app.page.getByRole('group', { name: 'History of the selection' });
  await steps
    .getByRole('button', { name: /^\d+ split/ })
    .first()
    .click();
  const ranges = app.page.getByRole('group', { name: 'Live ranges' });
  const intervals = async () =>
    (await ranges.textContent())!.match(/%\d+(?= is (in|unassigned))/g)!;
  const afterSplit = await intervals();
  await app.click('Previous Step');
  const beforeSplit = await intervals();
  expect(beforeSplit.length).toBeLessThan(afterSplit.length);
  await clickText(
    ranges,
    beforeSplit.find((name) => !afterSplit.includes(name))!,
  );
  await app.click('Family');
  await expectFirstInterval(app);
});

test('keys step, jump, play and stop at a watchpoint', async ({ launch }) => {
  const app = await launch();
  await app.openExample(EXAMPLE);
  await app.press('Home', 'ArrowRight', 'ArrowRight', 'ArrowLeft');
  expect(await app.step()).toBe(1);
  await app.press('End', 'Alt+ArrowLeft');
  expect(await app.step()).toBe(1);

  await app.goToKind('fold');
  const fold = await app.step();
  await app.page.getByLabel('Filter by kind').selectOption('fold');
  await app.page.getByLabel('Speed').selectOption('1000');
  await app.timeline.focus();
  await app.press('w', 'Home', 'Space');
  await expect(app.timeline).toHaveAttribute('aria-valuenow', `${fold}`);
  await app.page.waitForTimeout(200);
  expect(await app.step()).toBe(fold);
  await app.press('Shift+Space');
  await expect(app.timeline).toHaveAttribute('aria-valuenow', '0');
});
