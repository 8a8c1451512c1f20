/** Logs of real LLVM, made at test time. */
import { readFileSync, writeFileSync } from 'node:fs';
import { packagePath } from '../../../src-main/system/installation.ts';
import { attempt, tool } from '../../support/process.ts';
import { cached } from '../support/cache.ts';

export const VARIED = packagePath('test', 'oracle', 'import', 'varied.c');

/** The path of the IR that a version of clang makes of `varied.c`. */
export function variedIr(version: number, triple: string, ...flags: string[]): string {
  const argv = [`clang-${version}`, `--target=${triple}`, ...flags, '-S', '-emit-llvm', VARIED];
  return cached('varied.ll', [argv, readFileSync(VARIED, 'utf8')], (path) => {
    tool([...argv, '-o', path]);
  });
}

/** What a command writes to standard error. */
export function logOf(...argv: string[]): string {
  const path = cached('passes.log', [argv, readFileSync(VARIED, 'utf8')], (file, cwd) => {
    const { status, stderr } = attempt([...argv, '-o', 'output'], { cwd });
    if (status !== 0) throw new Error(`${argv.join(' ')} failed:\n${stderr.slice(-2000)}`);
    writeFileSync(file, stderr);
  });
  return readFileSync(path, 'utf8');
}
