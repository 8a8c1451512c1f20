/** `npm start`: sets up, builds, and opens the app on a recorded example, or on the file given. */
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ensureDependencies } from './setup.js';
import { hasDisplay, ROOT, run } from './support.js';

const EXAMPLE = join('resources', 'examples', 'thumb1-calls.ll');
const SESSION = join('out', 'example.spillway');
const SPILLWAY = [process.execPath, join('dist', 'node', 'cli.cjs')];

function recordExample() {
  mkdirSync(join(ROOT, 'out'), { recursive: true });
  run([...SPILLWAY, 'compile', EXAMPLE, '-o', join('out', 'example.s'), '--record', SESSION]);
  return SESSION;
}

ensureDependencies();
run(['npm', 'run', '--silent', 'build']);
const given = process.argv.at(2);
if (given || hasDisplay()) {
  run([...SPILLWAY, given ? resolve(process.env.INIT_CWD ?? '', given) : EXAMPLE]);
} else {
  run([...SPILLWAY, 'log', recordExample()]);
  console.log(`\nThere is no display, so that was the timeline of ${EXAMPLE} as text.`);
  console.log(`On a desktop, open it with: npm start -- ${SESSION}`);
}
