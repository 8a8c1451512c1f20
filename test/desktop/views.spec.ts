/** Every example has its notes, and every view and dialog passes axe in both themes. */
import { EXAMPLES } from '../../resources/examples/index.ts';
import type { DesktopApp } from './app.ts';
import { expect, expectAccessible, test } from './fixture.ts';

/** Steps to the end without waiting for paints. A view that throws fails the test in the fixture. */
async function sweep({ timeline }: DesktopApp) {
  const [reached, last] = await timeline.evaluate(async (slider) => {
    for (let left = Number(slider.ariaValueMax); left > 0; left--) {
      slider.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowRight', bubbles: true }));
      await Promise.resolve();
    }
    return [slider.ariaValueNow, slider.ariaValueMax];
  });
  expect(reached).toBe(last);
}

test('each example opens, J walks through its notes, and each view shows every step', async ({
  launch,
}) => {
  const app = await launch();
  for (const { title, notes } of EXAMPLES) {
    await app.openExample(title);
    for (const { label } of notes) {
      await expect(app.why.getByRole('complementary')).toContainText(label);
      await app.press('j');
    }
    await app.press('s');
    for (const view of ['1', '2', '3', '6', 'Shift+D']) {
      await app.press('Home', view);
      if (view === '2') await app.page.getByRole('group', { name: 'Control-flow graph' }).waitFor();
      await sweep(app);
    }
    await app.press('Control+w');
  }
});

test('LLVM’s frame has no size until it is lowered', async ({ launch }) => {
  const app = await launch();
  await app.openExample(/x86-64/);
  await app.goToKind('spill', { last: true });
  await app.tab('Frame');
  const pane = app.page.getByRole('tabpanel', { name: 'Frame' });
  await expect(pane).toContainText('Offsets come with frame lowering');
  await app.timeline.press('End');
  await expect(pane).toContainText(/The frame takes [1-9]/);
});

test('the start screen and the dialogs are accessible', async ({ launch }) => {
  const app = await launch();
  await app.page.getByRole('button', { name: EXAMPLES[0].title }).waitFor();
  await expectAccessible(app);
  await app.openExample(EXAMPLES[0].title);
  for (const command of ['Command Palette', 'Keyboard Shortcuts', 'Capture', 'Change Options']) {
    await app.command(command);
    await expect(app.page.getByRole('dialog')).toBeVisible();
    await expectAccessible(app);
    await app.press('Escape');
    await expect(app.page.getByRole('dialog')).toBeHidden();
  }
});

test('the views are accessible', async ({ launch }) => {
  const app = await launch();
  await app.openExample(EXAMPLES[0].title);
  await app.press('Control+\\', 'j', 's');
  const views = [
    { keys: ['1', 'h'], shows: 'Live ranges' },
    { keys: ['2', 'l'], shows: 'Control-flow graph' },
    { keys: ['6', 'p'], shows: 'Register classes' },
    { keys: ['4'], shows: 'Final assembly' },
    { keys: ['End', '3'], shows: 'Frame objects' },
    { keys: ['5'], shows: 'Source' },
    { keys: ['d'], shows: 'Differences' },
  ];
  for (const { keys, shows } of views) {
    await app.press(...keys);
    await expect(app.page.getByRole('group', { name: shows })).toBeVisible();
    await expectAccessible(app);
  }
});

test('the page is sandboxed, and the menus send commands', async ({ launch }) => {
  const app = await launch();
  await app.openExample(EXAMPLES[0].title);
  expect(await app.page.evaluate('[typeof require, typeof process]')).toEqual([
    'undefined',
    'undefined',
  ]);
  expect(app.page.url()).toBe('spillway://app/index.html');
  const statuses = await app.electron.evaluate(({ net }) =>
    Promise.all(
      ['index.html', '..%2Fmain%2Findex.js', '../main/index.js'].map(
        async (path) => (await net.fetch(`spillway://app/${path}`)).status,
      ),
    ),
  );
  expect(statuses).toEqual([200, 404, 404]);
  const reply = await app.page.evaluate("spillway.request('recording', 'x')");
  expect(reply).toHaveProperty('problem');
  await app.electron.evaluate(({ Menu, BrowserWindow }) => {
    const item = Menu.getApplicationMenu()!.getMenuItemById('step.first')!;
    item.click(undefined, BrowserWindow.getAllWindows()[0]);
  });
  await expect(app.timeline).toHaveAttribute('aria-valuenow', '0');
});
