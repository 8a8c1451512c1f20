import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { packagePath } from '../../src-main/system/installation.ts';
import { attempt } from '../support/process.ts';

const CALLEES = ['a', 'b', 'c', 'd', 'e', 'f'];
/** Its callees are small enough to inline by V8's own limit, and too large by a compile's. */
const BEING_OPTIMISED = `
  ${CALLEES.map((name) => `const ${name} = (x, y) => { ${'x = (x * 3 + y) | 0;'.repeat(14)} return x; };`).join('')}
  function caller(x) {
    let sum = 0;
    ${CALLEES.map((name) => `sum = ${name}(x, sum);`).join('')}
    ${'sum += Math.min(x, sum) + [x, sum].length;'.repeat(300)}
    return sum;
  }
  for (const each of [caller, ${CALLEES.join()}]) %PrepareFunctionForOptimization(each);
  caller(1), caller(2), %OptimizeFunctionOnNextCall(caller, 'concurrent'), caller(3);`;

const [engine] = buildSync({
  entryPoints: [packagePath('src-main', 'cli', 'engine.ts')],
  bundle: true,
  platform: 'node',
  format: 'iife',
  globalName: 'engine',
  write: false,
}).outputFiles;

test.each([2, 4, 8, 16])('V8 survives being tuned %d ms into optimising a function', (delay) => {
  const input = `${engine.text}${BEING_OPTIMISED}
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${delay});
    engine.tuneEngine('compile');
    setTimeout(() => console.log('alive'), 50);`;
  const ran = attempt([process.execPath, '--allow-natives-syntax'], { input });
  expect(ran).toMatchObject({ status: 0, stdout: 'alive\n', stderr: '' });
});
