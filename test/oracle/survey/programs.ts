/** Real programs as clang's default `-O2` leaves them, for each build that machine code runs on. */
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { packagePath } from '../../../src-main/system/installation.ts';
import { tool } from '../../support/process.ts';
import { cached } from '../support/cache.ts';
import { sourceOf } from '../support/programs.ts';

export interface Build {
  readonly triple: string;
  readonly clangFlags?: readonly string[];
  readonly llcFlags: readonly string[];
  /** Rust's IR names no features, so llc is told them. */
  readonly rustFlags?: readonly string[];
}

const PIC = ['-relocation-model=pic'];

export const BUILDS: Readonly<Record<string, Build>> = {
  'x86-64': { triple: 'x86_64-linux-gnu', llcFlags: PIC },
  'x86-64-v3': {
    triple: 'x86_64-linux-gnu',
    clangFlags: ['-march=x86-64-v3'],
    llcFlags: PIC,
    rustFlags: ['-mcpu=x86-64-v3'],
  },
  rv64gc: {
    triple: 'riscv64-linux-gnu',
    llcFlags: PIC,
    rustFlags: ['-mattr=+m,+a,+f,+d,+c', '-target-abi=lp64d'],
  },
  aarch64: { triple: 'aarch64-linux-gnu', llcFlags: PIC },
  'cortex-m4f': {
    triple: 'thumbv7em-linux-gnueabihf',
    clangFlags: ['-mcpu=cortex-m4', '-mfpu=fpv4-sp-d16', '-fno-pic'],
    llcFlags: [],
    rustFlags: ['-mcpu=cortex-m4'],
  },
};

const OWN_SOURCES: Readonly<Record<string, string | undefined>> = {
  cpp: packagePath('test', 'oracle', 'survey', 'program.cpp'),
  rust: packagePath('test', 'oracle', 'survey', 'program.rs'),
};

/** Only the host's standard library is at hand, so its IR is given the build's triple. */
function compileRust(source: string, { triple }: Build, path: string): void {
  tool(['rustc', '--crate-type=lib', '--emit=llvm-ir', '-O', source, '-o', path]);
  const text = readFileSync(path, 'utf8')
    .replace(/^target datalayout.*|"(target-cpu|probe-stack)"="[^"]*"/gm, '')
    .replace(/^target triple.*/m, `target triple = "${triple}"`);
  writeFileSync(path, tool(['opt-22', '-S'], { input: text }));
}

/** `stb`, `xxhash`, `sqlite`, `csmith-17`, `cpp`, `rust`, or the path of a C file. */
export function irOf(program: string, name: string): string {
  const build = BUILDS[name];
  const source = OWN_SOURCES[program] ?? sourceOf(program);
  const flags = [`--target=${build.triple}`, ...(build.clangFlags ?? []), '-O2', '-w'];
  const includes = ['-I/usr/include/csmith', `-I${dirname(source)}`, '-idirafter', '/usr/include'];
  const label = `${program.replace(/^.*\//, '')}-${name}.ll`;
  return cached(label, [flags, readFileSync(source, 'latin1')], (path) => {
    if (program === 'rust') compileRust(source, build, path);
    else tool(['clang-22', ...flags, ...includes, '-S', '-emit-llvm', source, '-o', path]);
  });
}

const FUNCTIONS_PER_PART = 200;

/** The module in parts, which hold `sample` of its functions, evenly spaced, or else all. */
export function partsOf(path: string, sample = Infinity): string[] {
  const text = readFileSync(path, 'utf8');
  const variables = /^@/m.test(text) ? ['--rglob=.'] : [];
  const definitions = text.matchAll(/^define (.*?)@"?([^"(]+)"?\(/gm);
  const names = [...definitions]
    .filter(([, linkage]) => !linkage.includes('available_externally'))
    .map(([, , name]) => name);
  const count = Math.min(sample, names.length);
  const chosen = [...Array(count).keys()].map(
    (at) => names[Math.floor(((at + 0.5) * names.length) / count)],
  );
  return Array.from({ length: Math.ceil(count / FUNCTIONS_PER_PART) }, (_, part) => {
    const own = chosen.slice(part * FUNCTIONS_PER_PART, (part + 1) * FUNCTIONS_PER_PART);
    const flags = ['-S', ...variables, ...own.map((name) => `--func=${name}`), path];
    return cached('part.ll', flags, (file) => tool(['llvm-extract-22', ...flags, '-o', file]));
  });
}
