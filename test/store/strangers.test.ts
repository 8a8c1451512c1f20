import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { renameSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { agreedCommand } from '../../src-main/cli/trust.ts';
import { compile } from '../../src-main/services/compile/index.ts';
import { exportFunctions } from '../../src-main/services/export/index.ts';
import { updateSession } from '../../src-main/store/editable-session.ts';
import { Session, withSession } from '../../src-main/store/session.ts';
import { SessionWriter } from '../../src-main/store/session-writer.ts';
import { openDatabase } from '../../src-main/store/sqlite.ts';
import { isOwn } from '../../src-main/store/trust.ts';
import { WorkingCopy } from '../../src-main/store/working-copy.ts';
import { packagePath } from '../../src-main/system/installation.ts';
import { quoteCommand } from '../../src-core/support/quoting.ts';
import { manyFunctions } from '../support/generated-ir.ts';
import { tool } from '../support/process.ts';
import { scratchFolder } from '../support/scratch.ts';
import { writeSample } from './sample.ts';

const NOTE = { function: 1, step: 1, label: '', note: 'mine' };
const names = (path: string) =>
  withSession(path, (session) => session.functions().map(({ name }) => name));

function tamper(path: string, sql: string): string {
  const database = openDatabase(path);
  database.unsafeMode();
  database.exec(sql);
  database.close();
  return path;
}

function snapshot(folder: string) {
  return readdirSync(folder).map((name) => [name, readFileSync(`${folder}/${name}`, 'latin1')]);
}

/** Rolling this back cuts the database to one page, and deletes `victim` as its super-journal. */
function writeJournal(session: string, victim = ''): void {
  const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer).swap32();
  const magic = Buffer.from('d9d505f920a163d7', 'hex');
  const header = Buffer.concat([magic, words(0, 0, 1, 512, 4096)], 512);
  const name = Buffer.from(victim);
  const sum = name.reduce((total, byte) => total + byte, 0);
  const trailer = [words(2 ** 30 / 4096 + 1), name, words(name.length, sum), magic];
  writeFileSync(`${session}-journal`, Buffer.concat([header, ...(victim ? trailer : [])]));
  utimesSync(`${session}-journal`, 0, 0);
}

describe('the files beside a session', () => {
  test('a journal is not obeyed on opening, directly or through a link, nor on saving', async () => {
    const at = scratchFolder();
    const path = writeSample(at('s'));
    writeFileSync(at('victim'), 'precious');
    writeJournal(path, at('victim'));
    symlinkSync(path, at('link'));
    const before = snapshot(at());
    expect([await names(path), await names(at('link'))]).toEqual([['f'], ['f']]);
    WorkingCopy.copyOf(path, scratchFolder()()).discard();
    expect(snapshot(at())).toEqual(before);
    updateSession(path, (session) => session.putBookmark(NOTE));
    expect(readdirSync(at()).sort()).toEqual(['link', 's', 'victim']);
  });

  test('a write-ahead log is not read, and none is made', async () => {
    const at = scratchFolder();
    const database = openDatabase(writeSample(at('live')));
    database.exec("PRAGMA journal_mode = WAL; UPDATE functions SET name = 'forged'");
    mkdirSync(at('sent'));
    copyFileSync(at('live'), at('sent/alone'));
    for (const suffix of ['', '-wal']) copyFileSync(at(`live${suffix}`), at(`sent/s${suffix}`));
    database.close();
    const before = snapshot(at('sent'));
    expect([await names(at('sent/s')), await names(at('sent/alone'))]).toEqual([['f'], ['f']]);
    expect(snapshot(at('sent'))).toEqual(before);
    updateSession(at('sent/s'), (session) => session.putBookmark(NOTE));
    expect(await names(at('sent/s'))).toEqual(['f']);
    expect(readdirSync(at('sent')).sort()).toEqual(['alone', 's']);
  });

  test("recording removes a stale journal, but not a file that only has a journal's name", async () => {
    const at = scratchFolder();
    writeJournal(at('a'));
    writeFileSync(at('b-journal'), 'Dear diary');
    utimesSync(at('b-journal'), 0, 0);
    for (const name of ['a', 'b']) expect(await names(writeSample(at(name)))).toEqual(['f']);
    expect(readdirSync(at()).sort()).toEqual(['a', 'b', 'b-journal']);
  });
});

describe.each([
  ['today', (path: string) => writeSample(path)],
  [
    'version 1',
    (path: string) => {
      const folder = packagePath('test', 'store', 'fixtures', 'version-1');
      copyFileSync(
        `${folder}/${readdirSync(folder).find((one) => one.endsWith('.spillway'))}`,
        path,
      );
      return path;
    },
  ],
])('a session of %s is refused', (_, make) => {
  const forged = `'{"kind":"captured","command":{"argv":["other"],"directory":"/"}}'`;
  test.each([
    `DROP TABLE properties; CREATE VIEW properties AS
      WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i name, i value FROM n`,
    'CREATE TRIGGER t AFTER INSERT ON findings BEGIN DELETE FROM bookmarks; END',
    'CREATE TRIGGER t AFTER UPDATE ON timelines BEGIN DELETE FROM bookmarks; END',
    'CREATE INDEX i ON bookmarks (zeroblob(step))',
    'ALTER TABLE bookmarks ADD COLUMN more AS (zeroblob(1e9))',
    'DROP VIEW steps; CREATE VIEW steps AS SELECT 1',
    'DROP TABLE sources',
  ])('for its schema after %s', (sql) => {
    const path = tamper(make(scratchFolder()('s')), sql);
    expect(() => Session.open(path)).toThrow(/its schema is not that of format version/);
    expect(() => updateSession(path, () => undefined)).toThrow(/its schema is not/);
  });

  test.each([
    `INSERT INTO properties VALUES (CAST('origin' AS BLOB), ${forged})`,
    `UPDATE properties SET value = CAST(${forged} AS BLOB) WHERE name = 'origin'`,
    `UPDATE properties SET value = replace(${forged}, '"argv"', '"argv":["llc"],"\\u0061rgv"') WHERE name = 'origin'`,
    `UPDATE properties SET value = replace(${forged}, 'other', 'llc\\u0000x') WHERE name = 'origin'`,
    `UPDATE properties SET value = replace(${forged}, '"other"', '') WHERE name = 'origin'`,
    `UPDATE properties SET value = '{"plugins":[],"plugins":["a.ts"]}' WHERE name = 'options'`,
  ])('for an ambiguous command after %s', (sql) => {
    const path = tamper(make(scratchFolder()('s')), sql);
    expect(() => Session.open(path)).toThrow(/is damaged/);
  });
});

describe('trust', () => {
  const input = { path: 'a.ll', text: manyFunctions(1) };
  const originIn = (directory: string) =>
    ({ kind: 'captured', command: { argv: ['llc', '-DA=1'], directory } }) as const;

  test('follows a session that was made here, until its command is edited', async () => {
    const at = scratchFolder();
    await compile({
      input,
      record: at('a'),
      heritage: { origin: originIn(at()), sources: [], own: true },
    });
    updateSession(at('a'), (session) => session.putBookmark(NOTE));
    renameSync(at('a'), at('b'));
    expect(await withSession(at('b'), agreedCommand)).toEqual(originIn(at()).command);
    tamper(at('b'), "UPDATE properties SET value = replace(value, 'llc', 'opt')");
    await expect(withSession(at('b'), agreedCommand)).rejects.toThrow(/nothing was run.*--trust/);
    expect((await withSession(at('b'), (one) => agreedCommand(one, true))).argv[0]).toBe('opt');
  });

  test("is not gained by compiling or exporting a stranger's session", async () => {
    const at = scratchFolder();
    await compile({ input, record: at('a'), heritage: { origin: originIn(at()), sources: [] } });
    await withSession(at('a'), (session) =>
      exportFunctions(session, { functions: [1], format: 'spillway', path: at('b') }),
    );
    for (const name of ['a', 'b']) expect(await withSession(at(name), isOwn)).toBe(false);
  });

  test('does not run a command whose macros were left out', async () => {
    const at = scratchFolder();
    SessionWriter.create(at('a'), originIn(at()), {}, { own: true, embedSources: false }).finish();
    await expect(withSession(at('a'), agreedCommand)).rejects.toThrow(/lacks its macros' values/);
  });

  test.skipIf(!existsSync('/bin/bash'))('a command is shown as a shell would read it', () => {
    const argv = ['a b', "it's", '', '$(x)', 'one\ntwo\\', '\x1b[2K\r', 'é\u202e', 'a\u00a0b'];
    const shown = quoteCommand(argv);
    expect(shown).toMatch(/^[ -~é]+$/);
    expect(tool(['/bin/bash', '-c', `printf '%s|' ${shown}`])).toBe(`${argv.join('|')}|`);
  });
});
