/** `npm run fixture`: records the session that stands for today's format version in the tests. */
import { existsSync, readFileSync } from 'node:fs';
import { compile } from '../../src-main/services/compile/index.ts';
import { updateSession } from '../../src-main/store/editable-session.ts';
import { FORMAT_VERSION } from '../../src-main/store/schema.ts';
import { packagePath } from '../../src-main/system/installation.ts';

const folder = packagePath('test', 'store', 'fixtures');
const record = `${folder}/version-${FORMAT_VERSION}.spillway`;
if (existsSync(record) && !process.argv.includes('--force')) {
  console.error(`${record} exists. Use --force only if that version has never been released.`);
  process.exit(1);
}

const input = { path: 'sample.ll', text: readFileSync(`${folder}/sample.ll`, 'utf8') };
await compile({ input, record });
updateSession(record, (session) => {
  const [{ id }] = session.functions();
  session.putBookmark({ function: id, step: 1, label: 'First', note: 'A note, in any script: 注' });
});
