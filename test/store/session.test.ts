import {
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
  lstatSync,
} from 'node:fs';
import { describe, expect, test } from 'vitest';
import { updateSession } from '../../src-main/store/editable-session.ts';
import { Session, withSession } from '../../src-main/store/session.ts';
import { openDatabase } from '../../src-main/store/sqlite.ts';
import { scratchFolder } from '../support/scratch.ts';
import { sampleRecording, SOURCE, startSample, writeSample } from './sample.ts';

function runSql(path: string, statement: string): void {
  const database = openDatabase(path);
  database.exec(statement);
  database.close();
}

describe('a session', () => {
  test('gives back what was written, from a single file', async () => {
    const at = scratchFolder();
    const writer = startSample(at('名前 with spaces.spillway'));
    writer.addFunction({ module: 1, position: 1, name: 'g', error: { message: 'no', line: 3 } });
    writer.addSource({ path: '/src/é.c', text: 'int é;' });
    writer.addNotice('a notice');
    writer.finish();
    await withSession(at('名前 with spaces.spillway'), (session) => {
      expect(session.info).toMatchObject({
        complete: true,
        options: { level: 'Oz' },
        notices: ['a notice'],
      });
      expect(session.functions()).toMatchObject([
        { name: 'f', status: 'ok', steps: 2, size: 4, hasTimeline: true },
        { name: 'g', status: 'failed', hasTimeline: false, error: { message: 'no', line: 3 } },
      ]);
      const recording = session.recording(1);
      expect({ ...recording, data: new Uint8Array(recording.data) }).toEqual(sampleRecording());
      expect(session.assembly(1)).toBe('f:\n\tret');
      expect(session.moduleSource(1)).toEqual(SOURCE);
      expect(session.source('/src/é.c')).toBe('int é;');
    });
    expect(readdirSync(at())).toHaveLength(1);
  });

  test('lists its steps in plain SQL', () => {
    const database = openDatabase(writeSample(scratchFolder()('a.spillway')));
    expect(database.prepare('SELECT function, number, pass, kind FROM steps').raw().all()).toEqual([
      ['f', 0, 'input', 'input'],
      ['f', 1, 'sweep', 'remove'],
      ['f', 2, 'sweep', 'remove'],
    ]);
    database.close();
  });

  test('keeps notes as text, and takes its status from the latest finding', async () => {
    const path = writeSample(scratchFolder()('a.spillway'));
    const note = "'); DROP TABLE functions; -- <b>";
    updateSession(path, (session) => {
      session.putBookmark({ function: 1, step: 2, label: 'here', note });
      session.addFinding({ function: 1, verdict: 'clean', result: {} });
      session.addFinding({ function: 1, verdict: 'broken', step: 1, result: { value: 5n } });
      session.setView({ step: 2 });
    });
    await withSession(path, (session) => {
      expect(session.bookmarks()).toEqual([{ id: 1, function: 1, step: 2, label: 'here', note }]);
      expect(session.findings()[1].result).toEqual({ value: '5' });
      expect(session.function(1).status).toBe('broken');
      expect(session.view()).toEqual({ step: 2 });
    });
  });

  test('replaces the old file only when it is finished, and through a link', () => {
    const at = scratchFolder();
    writeFileSync(at('real'), 'old');
    symlinkSync(at('real'), at('link'));
    const abandoned = startSample(at('link'));
    expect(readFileSync(at('real'), 'utf8')).toBe('old');
    abandoned.discard();
    expect(readdirSync(at()).sort()).toEqual(['link', 'real']);
    writeSample(at('link'));
    expect(lstatSync(at('link')).isSymbolicLink()).toBe(true);
    expect(statSync(at('real')).size).toBeGreaterThan(1000);
  });
});

describe('a file that cannot be opened', () => {
  const cases: Record<string, [string, (path: string) => void]> = {
    'from a later release': ['newer', (path) => runSql(path, 'PRAGMA user_version = 999')],
    'of another program': ['foreign', (path) => runSql(path, 'PRAGMA application_id = 7')],
    'of text': ['foreign', (path) => writeFileSync(path, SOURCE.text)],
    'that is empty': ['foreign', (path) => writeFileSync(path, '')],
    'cut short': ['damaged', (path) => writeFileSync(path, readFileSync(path).subarray(0, 9000))],
    'without a table': ['damaged', (path) => runSql(path, 'DROP TABLE passes')],
    'with bad JSON': ['damaged', (path) => runSql(path, "UPDATE functions SET warnings = '{'")],
    'with bad steps': [
      'damaged',
      (path) => runSql(path, "UPDATE timelines SET step_kinds = '[0,9,9]'"),
    ],
    'with bad data': [
      'damaged',
      (path) => runSql(path, 'UPDATE timelines SET data = substr(data, 1, 20)'),
    ],
  };

  test.each(Object.entries(cases))(
    '%s says so, and is left untouched',
    async (_, [fault, spoil]) => {
      const at = scratchFolder();
      const path = writeSample(at('a.spillway'));
      spoil(path);
      const before = readFileSync(path);
      const reading = withSession(path, (session) => session.recording(1));
      await expect(reading).rejects.toMatchObject({
        fault,
        message: expect.stringContaining(path),
      });
      expect(readFileSync(path).equals(before)).toBe(true);
      expect(readdirSync(at())).toEqual(['a.spillway']);
    },
  );

  test('says in plain words that a row has the wrong shape', async () => {
    const path = writeSample(scratchFolder()('a.spillway'));
    runSql(path, "UPDATE functions SET warnings = '7'");
    const reading = withSession(path, (session) => session.recording(1));
    await expect(reading).rejects.toThrow(/a row is malformed/);
  });

  test('names a missing file and a folder', () => {
    const at = scratchFolder();
    expect(() => Session.open(at('none'))).toThrow(/no such file/);
    expect(() => Session.open(at())).toThrow(/is a folder/);
  });
});
