import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { printFunctionFile } from '../../../src-core/ir/printer/index.ts';
import { packagePath } from '../../../src-main/system/installation.ts';
import { INVALID_FUNCTIONS } from '../../ir/invalid.ts';
import { EVERY_CONSTRUCT, readIr } from '../../ir/support.ts';
import { attempt, FULL, tool } from '../../support/process.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { timeTravelAll } from '../../support/time-travel.ts';
import { sourceOf } from '../support/programs.ts';
import { expectRoundTrip, opt } from './support.ts';

const sample = (name) => packagePath('test', 'oracle', 'ir', name);

test('every construct survives, in the whole module and in each function on its own', () => {
  expectRoundTrip(EVERY_CONSTRUCT);
  const { module, functions } = readIr(EVERY_CONSTRUCT);
  for (const fn of functions) expect(opt(printFunctionFile(module, fn))).toContain(`@${fn.name}(`);
});

test('opt rejects what our verifier does', () => {
  const accepted = INVALID_FUNCTIONS.filter(
    ([, input]) => attempt(['opt-22', '-disable-output'], { input }).status === 0,
  );
  expect(accepted).toEqual([]);
});

const SOURCES = [
  sample('sample.cpp'),
  sourceOf('csmith-2'),
  ...(FULL ? [sourceOf('stb'), sourceOf('xxhash')] : []),
];
const BUILDS = [14, 19, 22].flatMap((version) =>
  SOURCES.flatMap((source) => ['-O0', '-O2'].map((level) => [version, level, source])),
);

test.each(BUILDS)(
  'clang-%i %s -g of %s survives, for the same version of opt',
  (version, level, source) => {
    const flags = [
      '--target=aarch64-linux-gnu',
      level,
      '-g',
      '-w',
      '-I/usr/include/csmith',
      '-S',
      '-emit-llvm',
    ];
    const text = tool([`clang-${version}`, ...flags, source, '-o', '-']);
    expectRoundTrip(text, version);
    opt(timeTravelAll(text, { passes: ['licm'], verify: false }).text, undefined, version);
  },
);

test.each(['0', '2'])("rustc's output at level %s survives", (level) => {
  const output = scratchFolder()('sample.ll');
  const flags = ['--crate-type=lib', '--emit=llvm-ir', '-g', '-C', `opt-level=${level}`];
  tool(['rustc', ...flags, sample('sample.rs'), '-o', output]);
  expectRoundTrip(readFileSync(output, 'utf8'));
});
