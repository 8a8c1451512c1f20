/** Runs the common commands on the examples, and saves their bytecode for a quick start. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadCommandLine } from '../dist/node/code-cache.js';
import { ROOT } from './support.js';

const { main, saveBytecode } = loadCommandLine();
const folder = mkdtempSync(join(tmpdir(), 'spillway-warm-'));
const session = join(folder, 'example.spillway');
// V8 accepts bytecode only under the flags that it was saved with, and loading comes before tuning.
const run = (/** @type {string[]} */ ...argv) => main.run(argv, { tuned: false });

for (const example of ['thumb1-calls.ll', 'aarch64-pairs.ll', 'tail-duplication.ll']) {
  await run('compile', join(ROOT, 'resources', 'examples', example), '--record', session);
  await run('bisect', session, '--effort', '0.05');
}
await run('log', session);
rmSync(folder, { recursive: true });
saveBytecode();
