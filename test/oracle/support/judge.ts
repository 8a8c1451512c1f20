/** Compiles a real program with Spillway, runs it, and compares what it prints with llc's code. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, tool, type Ran } from '../../support/process.ts';
import {
  companionsOf,
  expectedOutputOf,
  irOf,
  labelOf,
  type Build,
  type Program,
} from './programs.ts';
import { assemble, emulate, link } from './toolchain.ts';

export interface Trial {
  /** Where the assembly, the session and the executable go. */
  readonly folder: string;
  /** Also record, check the session, and compare the assembly with that of a plain compile. */
  readonly record?: boolean;
  /** More arguments for `spillway compile`. */
  readonly flags?: readonly string[];
}

/** Returns the path of the assembly. */
export function compileProgram(program: Program, build: Build, trial: Trial): string {
  const stem = join(trial.folder, labelOf(program, build));
  const compile = [process.execPath, CLI, 'compile', irOf(program, build), ...(trial.flags ?? [])];
  tool([...compile, '-o', `${stem}.s`]);
  if (!trial.record) return `${stem}.s`;
  tool([...compile, '-o', `${stem}.recorded.s`, '--record', `${stem}.spillway`]);
  tool([process.execPath, CLI, 'check', `${stem}.spillway`]);
  if (readFileSync(`${stem}.s`).equals(readFileSync(`${stem}.recorded.s`))) return `${stem}.s`;
  throw new Error(`recording changes the assembly: compare ${stem}.s and ${stem}.recorded.s`);
}

/** Throws what went wrong. A program with no end is only compiled, assembled and linked. */
export function judgeProgram(program: Program, build: Build, trial: Trial): 'same' | 'endless' {
  const assembly = compileProgram(program, build, trial);
  const objects = [assemble(build.target, assembly), ...companionsOf(program, build)];
  const executable = link(build.target, objects, assembly.replace(/\.s$/, ''));
  const expected = expectedOutputOf(program, build);
  if (expected === undefined) return 'endless';
  const difference = differenceFrom(expected, emulate(build.target, executable));
  if (difference) throw new Error(`${executable} ${difference}`);
  return 'same';
}

export function differenceFrom(
  expected: string,
  { status, signal, stdout }: Ran,
): string | undefined {
  if (status === 0 && stdout === expected) return undefined;
  const [ours, theirs] = [stdout.split('\n'), expected.split('\n')];
  const line = Math.max(
    0,
    theirs.findIndex((text, index) => text !== ours[index]),
  );
  const ending = `ends with ${signal ?? `status ${status}`}`;
  return `${ending}; line ${line + 1}:\n  llc:  ${theirs[line]}\n  ours: ${ours[line] ?? ''}`;
}
