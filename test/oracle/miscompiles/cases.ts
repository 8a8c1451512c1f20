/**
 * Miscompiles from LLVM's public reports, each with a model-written input of the same shape.
 *
 * A case is a folder under `cases/`, with `case.json`, an `input.ll`, `.mir` or `.c`, and a `driver.c`.
 * The driver only confirms the fault. Bisect is given the input and the command, and nothing else.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BisectResult } from '../../../src-core/session/reports/bisect.ts';
import { packagePath } from '../../../src-main/system/installation.ts';
import { attempt, spillway, tool } from '../../support/process.ts';

export interface Miscompile {
  readonly name: string;
  readonly input: string;
  readonly driver: string;
  readonly report: string;
  /** What miscompiles it, and what does not: a fixed release, or flags that leave the pass out. */
  readonly command: string;
  /** Absent if no installed release compiles it rightly. */
  readonly rightCommand?: string;
  readonly function: string;
  /** By LLVM's id. It is model-labelled, from the fix or the dumps. */
  readonly guiltyPass: string;
  /** The later, sound pass after which execution first differs. */
  readonly firstWrongAfter?: string;
  /** The pass or the verdict that bisect gave before anything was changed for the case's sake. */
  readonly firstAnswer?: string;
  /** Why bisect is inconclusive, for a case that it cannot decide. */
  readonly obstacle?: string;
  /** The driver's input in words, and what it prints. */
  readonly failingArgs: string;
  readonly right: string;
  readonly wrong: string;
}

const FOLDER = packagePath('test', 'oracle', 'miscompiles', 'cases');

export const MISCOMPILES: readonly Miscompile[] = readdirSync(FOLDER).map((name) => {
  const path = (file: string) => join(FOLDER, name, file);
  const input = path(readdirSync(path('')).find((file) => file.startsWith('input.'))!);
  const fields = JSON.parse(readFileSync(path('case.json'), 'utf8'));
  return { name, input, driver: path('driver.c'), ...fields };
});

/** Captures the command, and returns the session's path. */
export function captureCase({ input }: Miscompile, command: string, folder: string): string {
  const session = join(folder, 'case.spillway');
  const argv = [...command.split(' '), input, '-o', join(folder, 'case.out')];
  const { status, stderr } = spillway(['capture', '--force', '--record', session, '--', ...argv]);
  if (status !== 0) throw new Error(`capturing ${command} ended with ${status}:\n${stderr}`);
  return session;
}

export function bisectCase(miscompile: Miscompile, command: string, folder: string): BisectResult {
  const { stdout, stderr } = spillway([
    'bisect',
    captureCase(miscompile, command, folder),
    '--json',
  ]);
  if (stdout === '') throw new Error(stderr);
  return JSON.parse(stdout);
}

const RISCV_CPU =
  'rv64,zbkb=true,v=true,vlen=128,vext_spec=v1.0,rvv_ta_all_1s=true,rvv_ma_all_1s=true';
const PLATFORMS = [
  { triple: /x86_64/, link: 'x86_64-linux-gnu-gcc -no-pie', run: [] },
  {
    triple: /aarch64/,
    link: 'aarch64-linux-gnu-gcc -static',
    run: ['qemu-aarch64', '-cpu', 'max'],
  },
  {
    triple: /riscv64/,
    link: 'riscv64-linux-gnu-gcc -static',
    run: ['qemu-riscv64', '-cpu', RISCV_CPU],
  },
  { triple: /i686/, link: 'i686-linux-gnu-gcc -static', run: ['qemu-i386'] },
  { triple: /powerpc64le/, link: 'powerpc64le-linux-gnu-gcc -static', run: ['qemu-ppc64le'] },
  {
    triple: /gnueabihf/,
    link: 'arm-linux-gnueabihf-gcc -static',
    run: ['qemu-arm', '-cpu', 'max'],
  },
  {
    triple: /arm|thumb/,
    link: 'arm-linux-gnueabi-gcc -static -march=armv7-a -Wl,--no-warn-mismatch',
    run: ['qemu-arm', '-cpu', 'max'],
  },
];

/** What the driver prints when it is linked with the command's code, or else `[exit N]`. */
export function driveCase({ input, driver }: Miscompile, command: string, folder: string): string {
  const [optimised, object, program] = ['case.ll', 'case.o', 'case'].map((one) =>
    join(folder, one),
  );
  const triple = /--target=\S+|target triple.*/.exec(
    `${command}\n${readFileSync(input, 'utf8')}`,
  )![0];
  const { link, run } = PLATFORMS.find((platform) => platform.triple.test(triple))!;
  const argv = [...command.split(' '), input];
  if (command.startsWith('opt')) tool([...argv, '-S', '-o', optimised]);
  tool([
    ...(command.startsWith('opt') ? ['llc-22', '-O0', optimised] : argv),
    ...(command.startsWith('clang') ? [] : ['-filetype=obj']),
    '-o',
    object,
  ]);
  tool([
    ...link.split(' '),
    '-O1',
    '-w',
    '-Wl,-z,noexecstack',
    driver,
    object,
    '-lm',
    '-o',
    program,
  ]);
  const { stdout, status, signal } = attempt(['prlimit', '--cpu=5', '--core=0', ...run, program]);
  return stdout.trim() || `[exit ${status ?? signal}]`;
}
