/**
 * A Rust program with `alloc` runs as llc's code does. `core` and `alloc` are built from rustc's
 * `rust-src` component, and go into the same module, so Spillway compiles them too.
 */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../src-main/system/installation.ts';
import { CLI, FULL, tool } from '../support/process.ts';
import { scratchFolder } from '../support/scratch.ts';
import { cached } from './support/cache.ts';
import { assemble, emulate, link, TOOLCHAINS, type TargetName } from './support/toolchain.ts';

const RUSTC = process.env.RUSTC ?? 'rustc';
const RUST_TARGETS = {
  aarch64: 'aarch64-unknown-linux-gnu',
  thumbv7m: 'thumbv7m-none-eabi',
  'cortex-m4f': 'thumbv7em-none-eabihf',
} as const;
/** The C library has the helpers. */
const BUILTINS = '#![feature(compiler_builtins)]\n#![compiler_builtins]\n#![no_std]\n';

function rustc(target: string, libraries: string, ...argv: string[]): void {
  const flags = [`--target=${target}`, '--edition=2024', '-Cpanic=abort', '-Awarnings'];
  tool(['env', 'RUSTC_BOOTSTRAP=1', RUSTC, ...flags, '-L', libraries, ...argv]);
}

function librariesFor(target: string): string {
  const sources = join(tool([RUSTC, '--print=sysroot']).trim(), 'lib/rustlib/src/rust/library');
  const path = cached('libcore.rlib', [target, tool([RUSTC, '-V'])], (_, folder) => {
    writeFileSync(join(folder, 'builtins.rs'), BUILTINS);
    for (const [name, source] of [
      ['core', join(sources, 'core/src/lib.rs')],
      ['compiler_builtins', join(folder, 'builtins.rs')],
      ['alloc', join(sources, 'alloc/src/lib.rs')],
    ]) {
      const flags = ['--crate-type=rlib', '-Copt-level=1', '-Zforce-unstable-if-unmarked'];
      rustc(target, folder, ...flags, `--crate-name=${name}`, source, '--out-dir', folder);
    }
  });
  return join(path, '..');
}

test.runIf(FULL).for(Object.entries(RUST_TARGETS))('on %s', ([name, rustTarget]) => {
  const [target, path] = [name as TargetName, scratchFolder()];
  const source = packagePath('test', 'oracle', 'programs', 'collections.rs');
  const whole = ['--crate-type=staticlib', '-Copt-level=3', '-Clto=fat', '-Ccodegen-units=1'];
  // rustc merges the libraries only on its way to an archive.
  const outputs = `--emit=link=${path('a.a')},llvm-ir=${path('a.ll')}`;
  rustc(rustTarget, librariesFor(rustTarget), ...whole, outputs, source);
  const printedBy = (object: string) => emulate(target, link(target, [object], path('program')));

  const { llcFlags } = TOOLCHAINS[target];
  tool(['llc-22', ...llcFlags, '-filetype=obj', path('a.ll'), '-o', path('llc.o')]);
  const { stdout } = printedBy(path('llc.o'));
  expect(stdout).toMatch(/panic: index out of bounds.* 3001\n$/);
  tool([process.execPath, CLI, 'compile', path('a.ll'), '--verify', '-o', path('ours.s')]);
  expect(printedBy(assemble(target, path('ours.s')))).toMatchObject({ status: 0, stdout });
});
