/** A program for the kill test: records, annotates and saves one session over and over. */
import { updateSession } from '../../src-main/store/editable-session.ts';
import { WorkingCopy } from '../../src-main/store/working-copy.ts';
import { startSample } from './sample.ts';

const [path, drafts, functions] = process.argv.slice(2);

console.log('ready');
for (;;) {
  startSample(path, Number(functions)).finish();
  updateSession(path, (session) =>
    session.addFinding({ function: 1, verdict: 'clean', result: {} }),
  );
  const copy = WorkingCopy.copyOf(path, drafts);
  for (let step = 0; step < 3; step++) {
    copy.putBookmark({ function: 1, step, label: 'note', note: 'text '.repeat(5000) });
    copy.save();
  }
  copy.discard();
}
