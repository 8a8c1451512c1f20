/** LLVM's own runs in the app: logs, captures and the allocator's output. No LLVM is needed. */
import { appendFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../../src-main/system/installation.ts';
import { LOG, machineDump, MODULE, SECTIONS, SELECTED } from '../import/sample-log.ts';
import { expect, test } from './fixture.ts';

test('a log without live ranges does not deny that it has an allocator', async ({
  launch,
  folder,
}) => {
  const greedy = machineDump('Greedy Register Allocator (greedy)', 'NoPHIs', SELECTED.slice(1));
  writeFileSync(join(folder, 'a.log'), [...SECTIONS.slice(0, 5), greedy, SECTIONS.at(-1)].join(''));
  const app = await launch(join(folder, 'a.log'));
  await expect(app.page.getByRole('tabpanel', { name: 'Ranges' })).toContainText(
    'greedy allocates the registers here',
  );
});

test('a capture shows inferred steps, and its allocation can be run again', async ({
  launch,
  folder,
}) => {
  const script = `#!/bin/sh
if [ "$1" = --version ]; then echo 'LLVM version 22.1.0'; else cat dumps.txt >&2; fi\n`;
  writeFileSync(join(folder, 'llc'), script, { mode: 0o755 });
  writeFileSync(join(folder, 'dumps.txt'), LOG);
  writeFileSync(join(folder, 'my twice.ll'), MODULE);
  const app = await launch();
  await app.click(/^Capture an LLVM run/);
  await app.page.getByLabel(/^Command/).fill('./cc "my twice.ll"');
  await app.page.getByLabel('Folder').fill('~/no such folder');
  await app.click('Run');
  await expect(app.page.getByRole('alert')).toContainText(
    `cannot run the command in ${homedir()}/no such folder: there is no such folder`,
  );
  await app.click('Edit');
  await app.page.getByLabel('Folder').fill(folder);
  await app.click('Run');
  await expect(app.page.getByRole('alert')).toContainText('./cc is not llc, opt or clang');
  await app.click('Edit');
  await app.page.getByLabel(/^Command/).fill('./llc "my twice.ll"');
  await app.click('Run');
  await app.timeline.waitFor();
  await app.press('End');
  await expect(app.why.getByText('inferred', { exact: true })).toBeVisible();
  await expect(app.lines.filter({ hasText: 'tADDrr' })).toHaveCount(1);

  const again = await app.opensWindow(() => app.click('Re-run allocation'));
  await expect(again.page.getByRole('banner')).toContainText('reconstruction');
  await expect(again.page.getByText(/spills 0 to LLVM's 0/)).toBeVisible();
  await again.goToKind('assign');
  await expect(again.why).toContainText(/%\d is assigned|gets \$r\d/);
  const ranges = await again.page.getByRole('group', { name: 'Live ranges' }).textContent();
  expect(ranges?.match(/ is in /g)).toHaveLength(1);
});

test('a log is imported again with its module, keeps its notes, and can then be bisected', async ({
  launch,
  folder,
}) => {
  const [log, module] = ['twice.log', 'twice.ll'].map((name) => join(folder, name));
  const dumps = SECTIONS.slice(1).join('');
  writeFileSync(log, dumps.replaceAll('t2LSLri killed', 't2LSRri killed'));
  writeFileSync(module, MODULE);
  const app = await launch(log);
  await expect(app.page.getByText('The log does not have its module')).toBeVisible();
  await app.press('End');
  await app.writeNote('A shift to the right?');

  await app.answerDialogs({ open: module });
  await app.click('Add its module…');
  await expect(app.page.getByText('The log does not have its module')).toBeHidden();
  await expect(app.why).toContainText('A shift to the right?');

  appendFileSync(log, '\n');
  await app.click('Reload');
  await expect(app.page.getByText(/has changed since/)).toBeHidden();
  await app.click('Bisect');
  await expect(app.verdict).toContainText(/Broken by step.*virtregrewriter/);
});

test('an allocator log steps backward through its spill, split and eviction', async ({
  launch,
}) => {
  const app = await launch(packagePath('test', 'import', 'fixtures', 'allocator.log'));
  await app.timeline.waitFor();
  const ranges = app.page.getByRole('group', { name: 'Live ranges' });
  const shown = async () => ({
    kind: await app.kind(),
    code: await app.lines.allTextContents(),
    ranges: (await ranges.allTextContents()).flatMap((text) => text.split('; ')),
  });
  const forward = [await shown()];
  for (let left = await app.lastStep(); left > 0; left--) {
    await app.press('ArrowRight');
    forward.push(await shown());
  }
  expect(forward.map(({ kind }) => kind).join(' ')).toMatch(/evict.* split.* spill/);
  expect(forward.find(({ kind }) => kind === 'split')!.ranges.length).toBeGreaterThan(3);
  for (const state of forward.toReversed()) {
    expect(await shown()).toEqual(state);
    await app.press('ArrowLeft');
  }
});
