/** Writes `run.sh`, which shows a fault with nothing but the compiler, a linker and a processor. */
import { producesAssembly } from '../../../src-core/backend/compile/schedule.ts';
import { SUBJECT } from '../../../src-core/check/real/isolate.ts';
import type { Imports } from '../../../src-core/check/reduction/driver.ts';
import { packagePath } from '../../system/installation.ts';
import { locate } from '../../system/programs.ts';
import type { Platform } from '../bisect/real/platforms.ts';
import { optionValue } from '../capture/arguments.ts';
import { argvOf, type Recipe } from '../reduce/recipe.ts';

/** What it takes to run the function. */
export interface Linking {
  readonly subject: string;
  readonly triple: string;
  readonly platform: Platform;
  readonly vectorBits: number;
  readonly imports: Imports;
  readonly needsCpp: boolean;
  /** For opt: what generates code where there is no llc beside it. */
  readonly llc: string;
}

const OF_THE_PIPELINE = /^--?(?:run-pass|passes|(?:start|stop)-(?:before|after)|x)(?:=|$)/;
const OF_THE_TARGET = /^--?(?:m(?:triple|cpu|attr)|target-abi|float-abi)=/;

/** As any POSIX shell reads it. */
function quoted(...words: readonly string[]): string {
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`))
    .join(' ');
}

/** Drops options, and the values that follow those that are not joined to theirs. */
function without(flags: readonly string[], option: RegExp): string[] {
  const isValue = (at: number): boolean =>
    at > 0 && option.test(flags[at - 1]) && !flags[at - 1].includes('=');
  return flags.filter((word, at) => !option.test(word) && !isValue(at));
}

export class ScriptWriter {
  readonly kind: 'llc' | 'opt' | 'clang' | 'spillway';
  private readonly flags: readonly string[];

  /** `input` is the name of the reduced file. */
  constructor(
    private readonly recipe: Recipe,
    private readonly input: string,
  ) {
    this.kind = 'tool' in recipe ? recipe.tool.kind : 'spillway';
    this.flags = argvOf(recipe).slice(1);
  }

  /** The same compiler, without the passes that may be at fault. */
  get control(): ScriptWriter {
    const { recipe, input } = this;
    if ('options' in recipe)
      return new ScriptWriter({ options: { ...recipe.options, faults: [], plugins: [] } }, input);
    const { command } = recipe.tool;
    const argv = [...command.argv, ...this.ofLlvm('-opt-bisect-limit=0')];
    return new ScriptWriter({ tool: { ...recipe.tool, command: { ...command, argv } } }, input);
  }

  get verifierFlags(): string[] {
    const { kind } = this;
    return kind === 'spillway'
      ? ['--verify']
      : this.ofLlvm(kind === 'opt' ? '-verify-each' : '-verify-machineinstrs');
  }

  /** For LLVM's lit, at the head of the input. */
  runLine(more: readonly string[] = []): string {
    const { kind, flags, input } = this;
    const textual = kind === 'opt' && !flags.includes('-S') ? ['-S'] : [];
    const command = quoted(kind, ...flags, ...more, ...textual, '%s', '-o', '-').replace(
      /[\r\n]/g,
      ' ',
    );
    return `${input.endsWith('.mir') ? '#' : ';'} RUN: ${command}\n`;
  }

  /** For a crash, or with `verifierFlags`, for code that the verifier objects to. */
  compiling(more: readonly string[] = []): string {
    return this.script([`${this.compile([...this.flags, ...more], 'output')} || exit 1`]);
  }

  /** It never exits with 0, since other code need not be right code. */
  comparing(): string {
    const flags = [
      ...without(this.flags, /^--?filetype\b/).map((word) => (word === '-emit-obj' ? '-S' : word)),
      ...(this.kind === 'opt' ? ['-S'] : []),
    ];
    return this.script([
      `${this.compile(flags, 'output')} || exit 2`,
      `[ -f "$here/wrong.txt" ] || cp "$work/output" "$here/wrong.txt"`,
      `if [ "$(grep -v ModuleID "$work/output")" = "$(grep -v ModuleID "$here/wrong.txt")" ]; then`,
      '  echo "The code is still that of wrong.txt."',
      '  exit 1',
      'fi',
      'diff "$here/wrong.txt" "$work/output"',
      'echo "The code has changed. Only reading it tells whether it is right now."',
      'exit 2',
    ]);
  }

  running(linking: Linking): string {
    const { subject, platform, imports } = linking;
    const renamed = [
      `${subject}=${SUBJECT}`,
      ...imports.stubs.map(({ name }, at) => `${name}=spillway_stub${at}`),
      ...imports.variables.map(({ name }, at) => `${name}=spillway_variable${at}`),
    ].flatMap((pair) => ['--redefine-sym', pair]);
    const placed = imports.variables.map(
      ({ address }, at) => `-Wl,--defsym=spillway_variable${at}=0x${address.toString(16)}`,
    );
    const emulator = platform.emulator({ vectorBits: linking.vectorBits });
    const link = [
      emulator.length > 0 ? '-static' : '-no-pie',
      '-Wl,--no-warn-mismatch,-z,noexecstack',
      ...placed,
    ];
    const objcopy = quoted(
      `${platform.prefix}objcopy`,
      '-R',
      '.ARM.attributes',
      '-R',
      '.riscv.attributes',
      '-R',
      '.ARM.exidx*',
    );
    return this.script([
      ...this.objects(linking).map((line) => (line.startsWith('"') ? `${line} || exit 2` : line)),
      '# The driver stands in for all that the function refers to, under names that the C library lacks.',
      `${objcopy} ${quoted(...renamed)} "$work/input.o" || exit 2`,
      `${objcopy} "$work/glue.o" || exit 2`,
      `${quoted(`${platform.prefix}gcc`, '-O1', ...link)} "$here/driver.c" "$work/input.o" "$work/glue.o" ${linking.needsCpp ? '-lstdc++ ' : ''}-lm -o "$work/program" || exit 2`,
      `${quoted(...emulator)} "$work/program"`.trimStart(),
    ]);
  }

  /** The lines that make `input.o` and `glue.o`. */
  private objects({ llc, triple, platform }: Linking): string[] {
    const { recipe, kind } = this;
    const flags = without(this.flags, /^--?filetype\b/);
    const toObject = (
      tool: string,
      options: readonly string[],
      from: string,
      name: string,
    ): string => `"${tool}" ${quoted(...options)} "${from}" -o "$work/${name}.o"`;
    const glue = '$here/glue.ll';
    if ('options' in recipe) {
      const plain = ['compile', `--target=${triple}`];
      const isWhole = producesAssembly(recipe.options);
      const assemble = (name: string): string =>
        `"${platform.prefix}gcc" -c "$work/${name}.s" -o "$work/${name}.o"`;
      const options = [`-mtriple=${triple}`, '-filetype=obj'];
      return [
        'case ${tool##*/} in *llc*)',
        toObject('$tool', options, `$here/${this.input}`, 'input'),
        toObject('$tool', options, glue, 'glue'),
        ';; *)',
        this.compile(flags, isWhole ? 'input.s' : this.input),
        ...(isWhole
          ? []
          : [`"$tool" ${quoted(...plain)} "$work/${this.input}" -o "$work/input.s"`]),
        `"$tool" ${quoted(...plain)} "${glue}" -o "$work/glue.s"`,
        ...['input', 'glue'].map(assemble),
        ';; esac',
      ];
    }
    if (kind === 'clang') {
      const options = flags.map((word) =>
        /^-(?:S|emit-llvm(?:-bc)?)$/.test(word) ? '-emit-obj' : word,
      );
      return [this.compile(options, 'input.o'), toObject('$tool', options, glue, 'glue')];
    }
    if (kind === 'opt') {
      const options = ['-O0', ...flags.filter((word) => OF_THE_TARGET.test(word)), '-filetype=obj'];
      return [
        'case ${tool##*/} in *opt*) llc=$(command -v "${tool%opt*}llc${tool##*opt}") ;; *) llc= ;; esac',
        `[ -n "$llc" ] || llc=${quoted(llc)}`,
        this.compile([...flags.filter((word) => word !== '-S'), '-S'], 'optimised.ll'),
        toObject('${LLC:-$llc}', options, '$work/optimised.ll', 'input'),
        toObject('${LLC:-$llc}', options, glue, 'glue'),
      ];
    }
    const whole = [...without(flags, OF_THE_PIPELINE), '-filetype=obj'];
    const after =
      optionValue(flags, 'stop-after') ?? optionValue(flags, 'run-pass')?.split(',').at(-1);
    const before = optionValue(flags, 'stop-before');
    const resume = after ? `-start-after=${after}` : before && `-start-before=${before}`;
    const own = resume
      ? [
          this.compile(flags, 'stopped.mir'),
          toObject('$tool', [...whole, resume], '$work/stopped.mir', 'input'),
        ]
      : [this.compile([...flags, '-filetype=obj'], 'input.o')];
    return [...own, toObject('$tool', whole, glue, 'glue')];
  }

  private ofLlvm(flag: string): string[] {
    return this.kind === 'clang' ? ['-mllvm', flag] : [flag];
  }

  private compile(flags: readonly string[], output: string): string {
    return `"$tool" ${quoted(...flags)} "$@" "$here/${this.input}" -o "$work/${output}"`;
  }

  private script(lines: readonly string[]): string {
    const [named] = argvOf(this.recipe);
    const program =
      this.kind === 'spillway' && !locate(named, '.')
        ? packagePath('dist', 'node', 'cli.cjs')
        : named;
    return [
      '#!/bin/sh',
      `# Usage: run.sh [${this.kind.toUpperCase()} [MORE FLAGS]]`,
      '# Exits with 0 when the fault is gone, 1 when it shows, and 2 when the test cannot be run.',
      `tool=${quoted(program)}`,
      'if [ $# -gt 0 ]; then tool=$1; shift; fi',
      'command -v "$tool" > /dev/null || { echo "cannot find $tool" >&2; exit 2; }',
      'here=$(dirname "$0")',
      'work=$(mktemp -d) || exit 2',
      `trap 'rm -rf "$work"' EXIT`,
      'ulimit -c 0',
      '',
      ...lines,
      '',
    ].join('\n');
  }
}
