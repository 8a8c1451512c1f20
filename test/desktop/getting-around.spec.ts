import type { Locator } from '@playwright/test';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { branchyModule } from '../support/branchy.ts';
import { clickText, paintedTexts, pointAt, stalePixels, textsOf } from './canvas.ts';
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
  const shown = () => expect.poll(() => textsOf(graph));
  await app.timeline.waitFor();
  await app.press('2');
  await expect(app.page.getByText('111 blocks, 24 loops')).toBeVisible();

  await app.answerDialogs({ save: join(folder, 'graph.svg') });
  await app.command('Chart as SVG');
  await expect(app.toast).toContainText('Wrote');
  expect(readFileSync(join(folder, 'graph.svg'), 'utf8').match(/>×\d/g)).toHaveLength(111);

  await clickText(graph, '▾ 6 blocks');
  await shown().not.toContain('inner0');
  await clickText(graph, '▸ outer0');
  await clickText(graph, 'inner0');
  await expect(app.lines.filter({ hasText: /^\s*inner0:/ })).toHaveAttribute(
    'aria-selected',
    'true',
  );
  await app.press('c');
  await shown().toContain('▸ inner0');
  await app.press('Shift+C', 'Escape');

  const minimap = app.page.getByRole('img', { name: 'Minimap' });
  await minimap.click({ position: { x: 5, y: (await minimap.boundingBox())!.height - 2 } });
  await shown().toContain('fail');
  await app.click(/^Show the whole drawing/);
  await expect
    .poll(() => graph.evaluate((pane) => pane.scrollHeight - pane.clientHeight))
    .toBeLessThan(2);
  await expect(graph).toContainText('111 blocks, too small to read');
  await app.click(/^Show the whole drawing/);
  await shown().toContain('entry');

  await app.goToKind('hoist', { last: true });
  await shown().toContainEqual(expect.stringMatching(/^~ /));
  const picture = async () => [await scrollOf(graph), await paintedTexts(graph)];
  await app.press('ArrowLeft', 'ArrowLeft');
  const backward = await picture();
  await app.press('ArrowLeft', 'ArrowLeft', 'ArrowRight', 'ArrowRight');
  expect(await picture()).toEqual(backward);
  await expectAccessible(app);
});

test('the graph follows a drag, and holds still for a resize or a fold', async ({
  launch,
  folder,
}) => {
  const app = await launch(written(folder, branchyModule(12)));
  const { mouse } = app.page;
  const graph = app.page.getByRole('group', { name: 'Control-flow graph' });
  await app.timeline.waitFor();
  await app.press('2');
  const { x, y } = (await graph.boundingBox())!;
  await mouse.move(x + 50, y + 400);
  await mouse.down();
  await mouse.move(x + 50, y + 100, { steps: 30 });
  await mouse.up();
  await mouse.wheel(0, 1200);
  await expect.poll(async () => (await scrollOf(graph)).top).toBe(1500);
  await app.resize([1270, 720]);
  const header = async () =>
    (await paintedTexts(graph)).find(({ text }) => /inner\d+$/.test(text))!;
  const before = await header();
  expect((await scrollOf(graph)).top).toBe(1500);

  const titles = (await paintedTexts(graph)).filter(({ text }) => text.startsWith('▾'));
  const title = titles.findLast((each) => each.y < before.y)!;
  await mouse.click(title.x + 3, title.y - 3);
  await expect.poll(async () => (await header()).text).toBe(`▸ ${before.text}`);
  expect(Math.abs((await header()).y - before.y)).toBeLessThan(1.5);
});

test('a step leaves nothing of the last one on a canvas', async ({ launch, folder }) => {
  const app = await launch(written(folder, branchyModule(2)));
  const listing = app.page.getByRole('listbox', { name: 'Instructions' });
  const graph = app.page.getByRole('group', { name: 'Control-flow graph' });
  await app.timeline.waitFor();
  await app.press('2');
  for (const kind of ['hoist', 'select', 'assign', 'place-block']) {
    await app.goToKind(kind);
    for (const key of ['ArrowRight', 'ArrowRight', 'ArrowDown', 'ArrowLeft', 'Escape']) {
      await app.press(key);
      expect([await stalePixels(listing), await stalePixels(graph)], kind).toEqual([0, 0]);
    }
  }
  const ranges = app.page.getByRole('group', { name: 'Live ranges' });
  await app.page.emulateMedia({ reducedMotion: 'reduce' });
  await app.goToKind('assign');
  await app.press('1');
  for (let left = 8; left > 0; left--) {
    await app.press('ArrowRight');
    expect(await stalePixels(ranges)).toBe(0);
  }
  await app.press('2');
  await app.page.emulateMedia({ colorScheme: 'dark' });
  const corner = (canvas: HTMLCanvasElement) =>
    canvas.getContext('2d')!.getImageData(0, 0, 1, 1).data[0];
  await expect.poll(() => graph.locator('canvas').evaluate(corner)).toBeLessThan(64);
});

test('the words of the listing are pointed at, clicked and selected as text', async ({
  launch,
  folder,
}) => {
  const app = await launch(written(folder, branchyModule(2)));
  const { page } = app;
  const listing = page.getByRole('listbox', { name: 'Instructions' });
  await app.timeline.waitFor();
  await app.goToKind('assign');
  const opcodes = (await paintedTexts(listing)).filter(({ text }) => text === 'COPY');
  const { x, y } = opcodes.at(-1)!;
  await page.mouse.dblclick(x + 3, y - 3);
  expect(await page.evaluate('getSelection().toString()')).toBe('COPY');
  const selected = await page.evaluate('getSelection().getRangeAt(0).getBoundingClientRect().x');
  expect(selected).toBeCloseTo(x, 0);
  await expect(listing.getByRole('option', { selected: true })).toContainText('COPY');

  const register = (await textsOf(listing)).find((text) => /^%\d+$/.test(text))!;
  await pointAt(listing, register);
  await expect(page.getByRole('tooltip')).toContainText(register);
  await clickText(listing, register);
  await expect(page.getByRole('region', { name: 'Inspector' }).locator('strong')).toHaveText(
    register,
  );
});

test('selected text outlasts scrolling, and the keys scroll the live ranges', async ({
  launch,
  folder,
}) => {
  const app = await launch(written(folder, branchyModule(4)));
  const { page } = app;
  const listing = page.getByRole('listbox', { name: 'Instructions' });
  const selected = () => page.evaluate<string>('getSelection().toString()');
  const scrollTo = async (top: number) => {
    await page.mouse.wheel(0, top - (await scrollOf(listing)).top);
    await expect.poll(async () => (await scrollOf(listing)).top).toBe(top);
  };
  await app.timeline.waitFor();
  await app.goToKind('assign');
  const { x, y } = (await listing.boundingBox())!;
  await page.mouse.move(x + 90, y + 27);
  await scrollTo(0);
  await page.mouse.down();
  await page.mouse.move(x + 200, y + 63, { steps: 3 });
  const start = await selected();
  expect(start.split('\n')).toHaveLength(3);
  await scrollTo(900);
  await page.mouse.move(x + 201, y + 63);
  await page.mouse.up();
  const whole = await selected();
  expect(whole.split('\n')).toHaveLength(53);
  expect(whole.startsWith(start)).toBe(true);
  await expect(listing.getByRole('option', { selected: true })).toHaveCount(0);
  await scrollTo(1800);
  await scrollTo(0);
  expect(await selected()).toBe(whole);
  await app.press('ArrowRight');
  expect(await selected()).toBe('');

  await scrollTo(0);
  await page.getByRole('group', { name: 'Live ranges' }).focus();
  await app.press('PageDown');
  expect((await scrollOf(listing)).top).toBeGreaterThan(300);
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

  const painted = await paintedTexts(listing);
  const badges = painted.filter(({ text }) => text.includes('×'));
  expect(badges.length).toBeGreaterThan(0);
  for (const badge of badges) {
    const code = painted.filter((each) => each !== badge && each.y === badge.y);
    expect(Math.max(...code.map(({ x, width }) => x + width))).toBeLessThan(badge.x);
  }
  await app.press('Control+ArrowRight');
  await expect.poll(() => textsOf(listing)).toContain(badges[1].text);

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
  await app.lines
    .filter({ hasText: 'call i32' })
    .last()
    .click({ position: { x: 5, y: 9 } });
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
