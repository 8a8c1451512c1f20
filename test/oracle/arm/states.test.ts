/** llc's verifier accepts Thumb code with unusual frames and layouts, at each stage of its life. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { attempt, CLI, tool } from '../../support/process.ts';
import { Random } from '../../support/random.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { irOf } from '../support/programs.ts';
import { TOOLCHAINS } from '../support/toolchain.ts';
import { expressionProgram } from './expressions.ts';

const FRAMES = join(import.meta.dirname, 'programs', 'frames.c');

test.each(['thumbv6m', 'thumbv7m'] as const)('llc verifies our MIR for %s', (target) => {
  const path = scratchFolder();
  const { triple } = TOOLCHAINS[target];
  writeFileSync(path('f.ll'), expressionProgram(20, new Random(5)).ir);
  for (const input of [irOf(FRAMES, { target, level: 'Oz' }), path('f.ll')]) {
    for (const pass of ['isel', 'arm-cp-islands']) {
      tool([
        process.execPath,
        CLI,
        'compile',
        input,
        '--target',
        triple,
        '--stop-after',
        pass,
        '-o',
        path('f.mir'),
      ]);
      const verify = ['llc-22', `-mtriple=${triple}`, '-run-pass=none', '-verify-machineinstrs'];
      const { status, stderr } = attempt([...verify, path('f.mir'), '-o', path('again.mir')]);
      expect(stderr.match(/^(\*\*\*|- instruction|error).*/gm), `after ${pass}`).toBeNull();
      expect(status).toBe(0);
    }
  }
});
