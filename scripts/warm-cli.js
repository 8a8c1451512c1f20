/** `warm-cli.js COMMAND FOLDER`: runs a command on the examples, and saves its bytecode. */
import { join } from 'node:path';
import { loadCommandLine } from '../dist/node/code-cache.js';
import { ROOT } from './support.js';

const EXAMPLES = ['thumb1-calls', 'aarch64-pairs', 'tail-duplication'];

const [command, folder] = process.argv.slice(2);
const { main, saveBytecode } = loadCommandLine(join(ROOT, 'dist', 'node'), command);

/** @param {string[]} argv */
async function run(...argv) {
  // V8 accepts bytecode only under the flags that it was saved with, and loading comes before tuning.
  await main.run(argv, { tuned: false });
  if (process.exitCode) process.exit();
}

for (const example of EXAMPLES) {
  const session = join(folder, `${example}.spillway`);
  if (command === 'compile') {
    await run('compile', join(ROOT, 'resources', 'examples', `${example}.ll`), '--record', session);
  } else {
    await run('bisect', session, '--effort', '0.05');
    await run('log', session);
  }
}
saveBytecode();
