/** Recording a session again: with plugins, without steps, and when it is a stranger's. */
import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../src-main/system/installation.ts';
import { DesktopApp } from './app.ts';
import { expect, test } from './fixture.ts';

const PLUGINS = packagePath('resources', 'plugins');

function inputIn(folder: string) {
  copyFileSync(join(PLUGINS, 'midpoint.ll'), join(folder, 'midpoint.ll'));
  return join(folder, 'midpoint.ll');
}

async function compileWith(app: DesktopApp, plugin: string) {
  await app.click('Options');
  await app.answerDialogs({ open: plugin, button: 'Don’t Save' });
  await app.click('Add a plugin…');
  await app.click('Compile');
  await expect(app.page.getByRole('banner')).toContainText('.ts');
  await app.timeline.waitFor();
}

/** It leaves a file when it is loaded, and throws when its option is on. */
function writePlugin(folder: string) {
  const [plugin, trace] = ['mine.ts', 'ran'].map((name) => join(folder, name));
  writeFileSync(
    plugin,
    `require('node:fs').writeFileSync(${JSON.stringify(trace)}, '');
export default { name: 'mine', input: 'machine', after: 'isel',
  options: { throws: { description: 'Fail at once', default: false } },
  run({ flag }) { if (flag('throws')) throw new Error('oops'); } };`,
  );
  return { plugin, trace };
}

test('a plugin session reloads new code, outlives its input, and lists its options', async ({
  launch,
  folder,
}) => {
  const input = inputIn(folder);
  const app = await launch(input);
  await compileWith(app, writePlugin(folder).plugin);
  writeFileSync(input, readFileSync(input, 'utf8').replace('%bytes, 64', '%bytes, 128'));
  await app.press('Control+r');
  await expect(app.lines.filter({ hasText: '%bytes, 128' })).toHaveCount(1);
  expect(await app.lastQuestion()).toBeUndefined();

  rmSync(input);
  await expect(app.page.getByText(/has been deleted/)).toBeVisible();
  await app.click('Options');
  await app.page.getByText('Options of passes').click();
  await app.page.getByRole('checkbox', { name: /^mine\.throws/ }).check();
  await app.click('Compile');
  await expect(app.page.getByText('Failed in mine:')).toBeVisible();
  await app.click('Bisect');
  await expect(app.verdict).toContainText(/mine failed after step \d+/);
  await expect(app.why).toContainText('mine failed after this step');
  await expect(app.why).not.toContainText('blames');
});

test('a stranger’s session runs nothing until it is shown and agreed to', async ({
  launch,
  folder,
}) => {
  const { plugin, trace } = writePlugin(folder);
  const sent = join(folder, 'sent.spillway');
  const stranger = await DesktopApp.launch(join(folder, 'stranger'), { file: inputIn(folder) });
  await compileWith(stranger, plugin);
  await stranger.saveAs(sent);
  await stranger.quit();
  rmSync(trace);

  const app = await launch(sent);
  await app.timeline.waitFor();
  const ways = {
    async options() {
      await app.click('Options');
      await app.page.getByText('Options of passes').waitFor();
      await app.click('Compile');
    },
    reload: () => app.press('Control+r'),
    async skip() {
      await app.press('End');
      await app.command('Skip This Step');
    },
    async bisect() {
      await app.tab('Bisect');
      await app.page.getByLabel('Judge').selectOption('testAsm');
      await app.page.getByRole('textbox', { name: 'Command' }).fill('true');
      await app.click('Bisect this function');
    },
  };
  for (const way of Object.values(ways)) {
    await app.answerDialogs({ button: 'Cancel' });
    await way();
    await expect.poll(() => app.lastQuestion()).toContain(plugin);
    await app.timeline.waitFor();
    expect(existsSync(trace)).toBe(false);
  }
  await app.answerDialogs({ button: 'Run' });
  await ways.options();
  await expect.poll(() => existsSync(trace)).toBe(true);
  await expect(app.page.getByRole('banner')).toContainText('midpoint.ll');

  // Compiling it here has not made what it names this user's own.
  await app.answerDialogs({ button: 'Cancel' });
  await app.press('Control+r');
  await expect.poll(() => app.lastQuestion()).toContain('Reloading reads this file');
});

test('a fork keeps its skips, before and after a new one, and a required step is refused', async ({
  launch,
  folder,
}) => {
  const app = await launch(inputIn(folder));
  await compileWith(app, join(PLUGINS, 'shift-for-divide.ts'));
  await app.goToKind('argument');
  await app.command('Skip This Step');
  await expect(app.toast).toContainText(/step \d+ cannot be skipped/);
  expect(app.electron.windows()).toHaveLength(1);

  let fork = app;
  const skip = async (...keys: string[]) => {
    const from = fork;
    await from.goToKind('peephole');
    await from.press(...keys);
    fork = await from.opensWindow(() => from.command('Skip This Step'));
    await fork.timeline.waitFor();
    await fork.goToKind('end');
    return (await fork.lines.allTextContents()).join('\n').match(/(?<=%)\w+(?= = [su]div)/g);
  };
  expect(await skip('ArrowRight')).toEqual(['middle']);
  expect(await skip()).toEqual(['words', 'middle']);
  expect(await skip()).toEqual(['words', 'middle', 'lines']);
});
