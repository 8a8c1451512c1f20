/** C++ that throws, catches and has thread-local data runs as llc's code does, with g++'s runtime. */
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../src-main/system/installation.ts';
import { CLI, FULL, tool } from '../support/process.ts';
import { Random } from '../support/random.ts';
import { scratchFolder } from '../support/scratch.ts';
import { cached } from './support/cache.ts';
import { throwingProgram } from './support/throwing.ts';
import {
  assemble,
  emulate,
  link,
  TARGET_NAMES,
  TOOLCHAINS,
  type TargetName,
} from './support/toolchain.ts';

const SOURCE = packagePath('test', 'oracle', 'programs', 'exceptions.cpp');
const HARDENED = '-fstack-protector-strong -fstack-clash-protection -D_GLIBCXX_ASSERTIONS';
const BUILDS: [TargetName, string][] = [
  ['aarch64', '-O2'],
  ['aarch64', `-O2 -fPIC -mbranch-protection=standard ${HARDENED}`],
  ['thumbv7m', '-O2'],
  ['thumbv6m', `-Oz ${HARDENED}`],
];
const MORE_BUILDS: [TargetName, string][] = [
  ['aarch64', '-O0 -g'],
  ['aarch64', '-O3 -fno-pic -ffunction-sections'],
  ['thumbv7m', '-O0'],
  ['thumbv7m', `-Oz -g -fno-omit-frame-pointer ${HARDENED}`],
  ['thumbv6m', '-O2'],
];

function expectSameAsLlc(target: TargetName, flags: string, source: string) {
  const path = scratchFolder();
  const { triple, clangFlags, llcFlags } = TOOLCHAINS[target];
  const clang = ['clang++-22', `--target=${triple}`, ...clangFlags, '-std=c++14', '-w'];
  const ir = cached('exceptions.ll', [clang, flags, source], (output) => {
    writeFileSync(path('program.cpp'), source);
    tool([...clang, ...flags.split(' '), '-S', '-emit-llvm', path('program.cpp'), '-o', output]);
  });
  const printedBy = (object: string) => {
    const ran = emulate(target, link(target, [object], path('program'), ['-lstdc++', '-latomic']));
    expect(ran).toMatchObject({ status: 0, stderr: '' });
    return ran.stdout;
  };
  const expected = cached('exceptions.txt', ir, (output) => {
    tool(['llc-22', ...llcFlags, '-filetype=obj', ir, '-o', path('llc.o')]);
    writeFileSync(output, printedBy(path('llc.o')));
  });

  tool([process.execPath, CLI, 'compile', ir, '--verify', '-o', path('ours.s')]);
  expect(printedBy(assemble(target, path('ours.s')))).toBe(readFileSync(expected, 'utf8'));
}

test.for(FULL ? [...BUILDS, ...MORE_BUILDS] : BUILDS)('on %s with %s', ([target, flags]) => {
  expectSameAsLlc(target, flags, readFileSync(SOURCE, 'utf8'));
});

const SEEDS = Array.from({ length: FULL ? 12 : 3 }, (_, seed) => seed);

test.for(SEEDS)('values that are split and spilled reach their landing pads, seed %i', (seed) => {
  const target = TARGET_NAMES[seed % TARGET_NAMES.length];
  const flags = '-O2 -fno-slp-vectorize -fno-unroll-loops';
  expectSameAsLlc(target, flags, throwingProgram(12, new Random(seed)));
});

const TAIL_CALL_BUILDS: [TargetName, string][] = [
  ['aarch64', '-O2 -mbranch-protection=standard'],
  ['thumbv7m', '-O2'],
  ['aarch64', '-O0 -fstack-protector-all'],
  ['thumbv7m', '-O0 -fstack-protector-all'],
];

test.for(TAIL_CALL_BUILDS.slice(0, FULL ? 4 : 2))(
  'variadic thunks and musttail pass every argument on, on %s with %s',
  ([target, flags]) => {
    const source = packagePath('test', 'oracle', 'programs', 'tail-calls.cpp');
    expectSameAsLlc(target, flags, readFileSync(source, 'utf8'));
  },
);
