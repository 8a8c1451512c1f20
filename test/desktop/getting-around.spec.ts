import type { Locator } from '@playwright/test';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { branchyModule } from '../support/branchy.ts';
import { expect, expectAccessible, test } from './fixture.ts';

const scrollOf = (pane: Locator) =>
  pane.evaluate(({ scrollLeft, scrollTop }) => ({ left: scrollLeft, top: scrollTop }));

function written(folder: string, text: string) {
  writeFileSync(join(folder, 'input.ll'), text);
  return join(folder, 'input.ll');
}

test('a large graph is whole, follows the step, zooms and folds', async ({ launch, folder }) => {
  const app = await launch(written(folder, branchyModule(12)));
  const graph = app.page.getByRole('group', { name: 'Control-flow graph' });
  const block = (name: string) => graph.getByText(name, { exact: true });
  await app.timeline.waitFor();
  await app.press('2');
  await expect(app.page.getByText('111 blocks, 24 loops')).toBeVisible();

  await app.answerDialogs({ save: join(folder, 'graph.svg') });
  await app.command('Chart as SVG');
  await expect(app.toast).toContainText('Wrote');
  expect(readFileSync(join(folder, 'graph.svg'), 'utf8').match(/<g /g)).toHaveLength(111);

  await graph.getByText('▾ 6 blocks').first().click();
  await expect(block('inner0')).toHaveCount(0);
  await block('▸ outer0').click();
  await block('inner0').click();
  await expect(app.lines.filter({ hasText: /^\s*inner0:/ })).toHaveAttribute(
    'aria-selected',
    'true',
  );
  await app.press('c');
  await expect(block('▸ inner0')).toBeInViewport();
  await app.press('Shift+C', 'Escape');

  const minimap = app.page.getByRole('img', { name: 'Minimap' });
  await minimap.click({ position: { x: 5, y: (await minimap.boundingBox())!.height - 2 } });
  await expect(block('fail')).toBeInViewport();
  await app.click(/^Show the whole drawing/);
  await expect
    .poll(() => graph.evaluate((pane) => pane.scrollHeight - pane.clientHeight))
    .toBeLessThan(2);
  await app.click(/^Show the whole drawing/);
  await expect(block('entry')).toBeInViewport();

  await app.goToKind('hoist', { last: true });
  await expect(graph.locator('.block.changed').first()).toBeInViewport();
  const picture = async () => [
    await scrollOf(graph),
    await graph
      .locator('.name')
      .allTextContents()
      .then((names) => names.sort()),
  ];
  await app.press('ArrowLeft', 'ArrowLeft');
  const backward = await picture();
  await app.press('ArrowLeft', 'ArrowLeft', 'ArrowRight', 'ArrowRight');
  expect(await picture()).toEqual(backward);
  await expectAccessible(app);
});

test('in a small window, the keyboard reaches every pane and no tab is cut', async ({
  launch,
  folder,
}) => {
  const app = await launch(written(folder, branchyModule(4)));
  const { page } = app;
  await app.timeline.waitFor();
  await app.resize([1100, 700]);
  await app.press('Control+\\');
  await expect(page.getByRole('navigation', { name: 'Functions' })).toBeVisible();
  for (const tab of await page.getByRole('tab').all()) {
    await expect(tab).toBeInViewport({ ratio: 0.99 });
    expect(await tab.evaluate((each) => each.scrollWidth - each.clientWidth)).toBe(0);
  }

  const listing = page.getByRole('listbox', { name: 'Instructions' });
  await app.press('Control+ArrowRight');
  expect((await scrollOf(listing)).left).toBeGreaterThan(50);
  await app.press('Control+ArrowLeft', 'PageDown');
  expect(await scrollOf(listing)).toEqual({ left: 0, top: expect.any(Number) });
  expect((await scrollOf(listing)).top).toBeGreaterThan(300);

  const badges = await listing.locator('.line-badge').all();
  expect(badges.length).toBeGreaterThan(0);
  await app.press('Control+ArrowRight');
  for (const badge of badges.slice(1, 3)) await expect(badge).toBeInViewport({ ratio: 0.99 });

  await app.goToKind('select');
  await app.press('d');
  const diff = page.getByRole('group', { name: 'Differences' });
  const cutOff = () =>
    diff.locator('.tokens').evaluateAll((lines) => {
      const range = document.createRange();
      const endOf = (line: Element) => (
        range.selectNodeContents(line),
        range.getBoundingClientRect().right
      );
      return lines.filter((line) => endOf(line) > line.getBoundingClientRect().right + 1).length;
    });
  await expect.poll(cutOff).toBeGreaterThan(0);
  await app.press(...Array<string>(8).fill('Control+ArrowRight'));
  await expect.poll(cutOff).toBe(0);
  await app.press('d');

  const assembly = page.getByRole('group', { name: 'Final assembly' });
  await app.press('4');
  await assembly.waitFor();
  await app.timeline.focus();
  await app.press('F6', 'F6');
  await expect(assembly).toBeFocused();
  await app.press('ArrowDown');
  expect((await scrollOf(assembly)).top).toBeGreaterThan(0);
  await app.press('Shift+F6');
  await expect(listing).toBeFocused();

  // The input made this line, and so the step itself has no line to show.
  await app.press('Home', 'PageDown', 'PageDown');
  await app.lines.filter({ hasText: 'call i32' }).last().locator('.sign').click();
  await app.press('End', 'o');
  await expect(listing.getByRole('option', { selected: true })).toBeInViewport();
});

test('a long name keeps its method in sight, and is found by its symbol', async ({
  launch,
  folder,
}) => {
  const vector = '_ZNSt6vectorINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESaIS5_EE';
  const names = [`${vector}8pop_backEv`, `${vector}9push_backERKS5_`];
  const functions = names.map((name) => `define void @${name}() {\n  ret void\n}\n`);
  const app = await launch(written(folder, `target triple = "aarch64"\n${functions.join('')}`));
  await app.timeline.waitFor();
  await app.resize([1100, 700]);
  const list = app.page.getByRole('group', { name: 'Function list' });
  await expect(list).toContainText('vector<…>::push_back');
  await expect(list.getByText('::push_back')).toBeInViewport({ ratio: 0.99 });
  await app.command(names[1]);
  await expect(app.page.getByRole('heading', { level: 1 })).toContainText('vector<…>::push_back');
});
