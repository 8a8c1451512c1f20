/**
 * `npm run screenshots [NAME…]`: makes the pictures of docs/guide.md from the built app, or those that are
 * named. It needs a display, the oracle tests' tools and pngquant.
 */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../../src-main/system/installation.ts';
import { irOf, type Build } from '../oracle/support/programs.ts';
import { tool } from '../support/process.ts';
import { DesktopApp } from './app.ts';

const SIZE = [1440, 860] as const;
/** Long enough for a live range to slide into its lane. */
const SETTLE_MILLISECONDS = 500;
const STB_BUILD: Build = { target: 'thumbv6m', level: 'O2', debug: true };

const profile = mkdtempSync(join(tmpdir(), 'spillway-screenshots-'));

/** A scene that opens another window gives it back. */
const SCENES: Record<string, (app: DesktopApp) => Promise<unknown>> = {
  async start(app) {
    await app.page.getByRole('button', { name: /Four calls/ }).waitFor();
  },
  async allocator(app) {
    await app.openExample(/Four calls/);
    await app.goToKind('fold');
    await app.lines
      .filter({ hasText: 'tBL ' })
      .first()
      .click({ position: { x: 5, y: 9 } });
    do await app.press(',');
    while ((await app.kind()) !== 'split');
  },
  async family(app) {
    await app.goToKind('split', { last: true });
    await app.press('s');
    await app.click('Family');
  },
  async page(app) {
    await app.writeNote('Is this last split worth its two copies?');
    await app.answerDialogs({ save: join(profile, 'page.html'), button: 'Don’t Save' });
    await app.press('Control+e');
    await app.click('Export…');
    await app.toast.getByText('Wrote').waitFor();
    await app.press('Escape');
    const viewer = await app.openPage(join(profile, 'page.html'), SIZE);
    await viewer.tab('Notes');
    return viewer;
  },
  async graph(app) {
    const stb = irOf('stb', { target: 'aarch64', level: 'O2', debug: true, scalar: true });
    await app.answerDialogs({ open: stb, button: 'Don’t Save' });
    await app.click(/^Open a file/);
    await app.page.getByLabel('Search functions').fill('stbi__create_png_image_raw');
    await app.press('Enter');
    await app.page
      .getByRole('button', { name: 'Stop', exact: true })
      .waitFor({ state: 'detached' });
    await app.goToKind('hoist', { last: true });
    await app.press('2', 'Control+\\');
  },
  async spills(app) {
    await app.answerDialogs({ open: irOf('stb', STB_BUILD), button: 'Don’t Save' });
    await app.click(/^Open a file/);
    await app.page.getByLabel('Search functions').fill('stbi__jpeg_decode_block');
    await app.press('Enter');
    await app.page.getByRole('heading', { name: 'stbi__jpeg_decode_block' }).waitFor();
    await app.page
      .getByRole('button', { name: 'Stop', exact: true })
      .waitFor({ state: 'detached' });
    await app.timeline.focus();
    await app.press('Control+\\', '7');
    await app.page.getByRole('group', { name: 'Spill slots' }).getByRole('button').first().click();
  },
  async variables(app) {
    await app.tab('Source');
    await app.page
      .getByRole('group', { name: 'Source' })
      .getByRole('button', { name: 'k', exact: true })
      .last()
      .click();
  },
  async bisect(app) {
    await app.openExample(/A hoist that goes too far/);
    await app.click('Bisect');
    await app.why.getByText('Bisect blames this step').waitFor();
  },
  async executions(app) {
    const path = packagePath('resources', 'faults', 'fold-garbles-callee.ll');
    await app.answerDialogs({ open: path, button: 'Don’t Save' });
    await app.click(/^Open a file/);
    await app.compileWithFault('fold-garbles-callee');
    await app.click('Bisect');
    await app.verdict.waitFor();
  },
  async findings(app) {
    await app.page.getByLabel('Judge').selectOption('match');
    await app.page.getByRole('textbox', { name: 'Pattern' }).fill('tBL ');
    await app.click('Bisect this function');
    await app.page.getByRole('list', { name: 'Findings' }).waitFor();
  },
  async notes(app) {
    await app.page.emulateMedia({ colorScheme: 'dark' });
    await app.openExample(/Laying out nested loops/);
    await app.page.getByRole('group', { name: 'Control-flow graph' }).waitFor();
    await app.press('j', 'z');
    await app.tab('Notes');
  },
};
/** These scenes go on from the one before. */
const SEQUELS = ['start', 'allocator', 'family', 'page', 'variables', 'findings'];

const wanted = process.argv.slice(2);
const app = await DesktopApp.launch(profile, { size: SIZE });
try {
  app.page.setDefaultTimeout(180_000);
  await app.answerDialogs({ button: 'Don’t Save' });
  await app.page.emulateMedia({ colorScheme: 'light' });
  for (const [name, arrange] of Object.entries(SCENES)) {
    if (wanted.length > 0 && !wanted.includes(name)) continue;
    if (!SEQUELS.includes(name)) await app.press('Control+w');
    const opened = await arrange(app);
    const { page } = opened instanceof DesktopApp ? opened : app;
    const path = packagePath('docs', 'images', `${name}.png`);
    await page.mouse.move(700, 10);
    await page.waitForTimeout(SETTLE_MILLISECONDS);
    await page.screenshot({ path });
    if (page !== app.page) await page.close();
    tool(['pngquant', '--force', '--strip', '--nofs', '--output', path, path]);
  }
} finally {
  await app.quit();
  rmSync(profile, { recursive: true, force: true });
}
