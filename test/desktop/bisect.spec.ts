/** The second job: finding the step that broke a function. */
import { packagePath } from '../../src-main/system/installation.ts';
import type { DesktopApp } from './app.ts';
import { expect, expectAccessible, test } from './fixture.ts';

const EXAMPLE = /A hoist that goes too far/;
const verdictOf = ({ page }: DesktopApp) => page.getByRole('region', { name: 'Verdict' });

const WAYS = {
  keyboard: (app: DesktopApp) => app.press('Control+b'),
  mouse: (app: DesktopApp) => app.click('Bisect'),
};

for (const [way, start] of Object.entries(WAYS)) {
  test(`licm-rehoist is blamed on its step, by ${way}`, async ({ launch }) => {
    const app = await launch();
    await app.openExample(EXAMPLE);
    await start(app);
    await expect(verdictOf(app)).toContainText(/Broken by step \d+: rehoist in licm/);
    await expect(app.why).toContainText('Bisect blames this step');
    await expect(verdictOf(app)).toContainText(`step ${await app.step()}:`);
    expect(await app.kind()).toBe('rehoist');
  });
}

test('a fault switched on in the options shows as two executions', async ({ launch }) => {
  const app = await launch(packagePath('resources', 'faults', 'ldst-ignores-alias.ll'));
  await app.click('Bisect');
  await expect(verdictOf(app)).toContainText('Clean');

  await app.answerDialogs({ button: 'Don’t Save' });
  await app.click('Options');
  await app.page.getByText('Historic faults').click();
  await app.page.getByRole('checkbox', { name: /ldst-ignores-alias/ }).check();
  await app.click('Compile');
  await expect(app.page.getByText('fault: ldst-ignores-alias')).toBeVisible();
  await app.click('Bisect');
  await expect(verdictOf(app)).toContainText('pair in aarch64-ldst-opt');
  await expect(verdictOf(app).getByRole('list')).toHaveCount(2);
  await expect(verdictOf(app)).toContainText('≠');
  await expectAccessible(app);

  await app.click('Run');
  await expect(app.page.getByText(/instructions executed/)).toBeVisible();
});

test('a pattern and marks by hand both find the first fold', async ({ launch }) => {
  const app = await launch();
  await app.openExample(/Four calls/);
  await app.goToKind('fold');
  const fold = await app.step();

  await app.tab('Bisect');
  await app.page.getByLabel('Judge').selectOption('hand');
  await app.press('Escape', 'Home', 'Shift+G');
  const answer = app.page.getByText(/is the first bad one/);
  for (let marks = 0; marks < 12 && !(await answer.isVisible()); marks++) {
    await app.click((await app.step()) >= fold ? 'Mark bad' : 'Mark good');
  }
  await expect(answer).toContainText(`Step ${fold} `);

  await app.page.getByLabel('Judge').selectOption('match');
  await app.page.getByRole('textbox', { name: 'Pattern' }).fill('tBL ');
  await app.press('Enter');
  await expect(verdictOf(app)).toContainText(`step ${fold}: fold in greedy`);
});

test('skipping a step forks a session, which is compared from where they part', async ({
  launch,
  folder,
}) => {
  const app = await launch();
  await app.openExample(/Loads that pair/);
  await app.goToKind('pair');
  const pair = await app.step();
  const opened = app.electron.waitForEvent('window');
  await app.command('Skip This Step');
  const fork = await opened;
  await expect(fork.getByText(`without step ${pair}`)).toBeVisible();
  const path = `${folder}/fork.spillway`;
  await app.answerDialogs({ save: path, open: path });
  await fork.getByRole('button', { name: /^Save/ }).click();
  await expect(fork.getByRole('status')).toContainText('Saved');

  await app.press('Home');
  await app.command('Compare with');
  await app.click('Go to where they part');
  await expect(app.timeline).toHaveAttribute('aria-valuenow', `${pair}`);
});
