import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { kindAt } from '../../src-core/timeline/step.ts';
import { carryOver } from '../../src-main/desktop/carry-over.ts';
import { findLandmark } from '../../src-main/desktop/landmarks.ts';
import { EditableSession } from '../../src-main/store/editable-session.ts';
import { packagePath } from '../../src-main/system/installation.ts';
import { recorded } from './support.ts';

const TEXT = readFileSync(packagePath('resources', 'examples', 'thumb1-calls.ll'), 'utf8');

/** Writes a note on the first step of each kind, and gives them as the changed input has them. */
async function carried(kinds: readonly string[], text: string, options = {}) {
  const from = EditableSession.open(await recorded({ path: 'f.ll', text: TEXT }));
  const to = EditableSession.open(await recorded({ path: 'f.ll', text }, options));
  const [{ id }] = from.functions();
  for (const kind of kinds) {
    const step = findLandmark(from.recording(id), { pass: 'greedy', kind })!;
    from.putBookmark({ function: id, step, label: `The ${kind}`, note: `Why a ${kind}?` });
  }
  carryOver(from, to);
  const notes = to.bookmarks().map(({ function: id, step, label, note }) => ({
    where: `${to.function(id).name} ${kindAt(to.recording(id), step)}`,
    text: `${label}: ${note}`,
  }));
  for (const session of [from, to]) session.close();
  return notes;
}

it('moves a note to the same decision, although its function and step have other numbers', async () => {
  const longer = TEXT.replace(/^define/m, 'define void @first() {\n  ret void\n}\n$&').replace(
    '  ret void, ',
    '  %unused = mul i32 %red, %red\n$&',
  );
  expect(await carried(['split', 'fold'], longer)).toEqual([
    { where: 'cycle_colours split', text: 'The split: Why a split?' },
    { where: 'cycle_colours fold', text: 'The fold: Why a fold?' },
  ]);
});

it('joins the notes of decisions that are no longer made, and says where each was', async () => {
  const [note, ...others] = await carried(['split', 'fold'], TEXT, { target: 'aarch64' });
  expect(others).toEqual([]);
  expect(note.where).toBe('cycle_colours compute-intervals');
  expect(note.text).toMatch(
    /^The split: Why a split\?\n.*split in greedy.*\nThe fold\nWhy a fold\?\n.*fold in greedy/,
  );
});

it('keeps the note of a function that is gone', async () => {
  const [note] = await carried(['fold'], TEXT.replaceAll('cycle_colours', 'renamed'));
  expect(note.where).toBe('renamed input');
  expect(note.text).toMatch(/Why a fold\?\n.* of cycle_colours/);
});
