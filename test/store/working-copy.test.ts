import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { withSession } from '../../src-main/store/session.ts';
import { WorkingCopy } from '../../src-main/store/working-copy.ts';
import { attempt } from '../support/process.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startSample, writeSample } from './sample.ts';

const BOOKMARK = { function: 1, step: 1, label: 'mine', note: '' };

function copyOf(path: string, drafts: string): WorkingCopy {
  const copy = WorkingCopy.copyOf(path, drafts);
  onTestFinished(() => copy.close());
  return copy;
}

test("changes reach the user's file only on Save", async () => {
  const at = scratchFolder();
  const copy = copyOf(writeSample(at('a.spillway')), at('drafts'));
  copy.setView({ step: 1 });
  expect(copy.unsaved).toBe(false);
  copy.putBookmark(BOOKMARK);
  expect(copy.unsaved).toBe(true);
  expect(await withSession(at('a.spillway'), (saved) => saved.bookmarks())).toEqual([]);
  copy.save();
  expect(copy.unsaved).toBe(false);
  expect(await withSession(at('a.spillway'), (saved) => saved.bookmarks())).toMatchObject([
    BOOKMARK,
  ]);
  copy.discard();
  expect(readdirSync(at('drafts'))).toEqual([]);
});

test("one window does not overwrite another's save unasked", () => {
  const at = scratchFolder();
  const path = writeSample(at('a.spillway'));
  const [first, second] = [copyOf(path, at('drafts')), copyOf(path, at('drafts'))];
  first.putBookmark(BOOKMARK);
  first.save();
  expect(() => second.save()).toThrow(/changed by another window/);
  second.save(at('b.spillway'));
  expect(second.savedPath).toBe(at('b.spillway'));
});

test('unsaved work is offered again once its process is gone', () => {
  const at = scratchFolder();
  const path = writeSample(at('a.spillway'));
  const [edited, untouched] = [copyOf(path, at('drafts')), copyOf(path, at('drafts'))];
  edited.putBookmark(BOOKMARK);
  expect(WorkingCopy.abandoned(at('drafts'))).toEqual([]);

  const deadPid = attempt([process.execPath, '-p', 'process.pid']).stdout.trim();
  for (const copy of [edited, untouched]) {
    copy.close();
    const state = `${copy.path}.json`;
    writeFileSync(state, readFileSync(state, 'utf8').replace(/"pid":\d+/, `"pid":${deadPid}`));
  }
  expect(WorkingCopy.abandoned(at('drafts'))).toEqual([{ path: edited.path, savedPath: path }]);
  const recovered = WorkingCopy.adopt(edited.path);
  expect(recovered.bookmarks()).toMatchObject([BOOKMARK]);
  recovered.discard();
  expect(readdirSync(at('drafts'))).toEqual([]);
});

test('saving without sources leaves none of their bytes in the file', () => {
  const at = scratchFolder();
  const writer = startSample(at('a.spillway'));
  writer.addSource({ path: '/home/secret-project/a.c', text: 'int secret;' });
  writer.finish();
  copyOf(at('a.spillway'), at('drafts')).save(at('b.spillway'), { withoutSources: true });
  expect(readFileSync(at('a.spillway')).includes('secret-project')).toBe(true);
  expect(readFileSync(at('b.spillway')).includes('secret-project')).toBe(false);
});
