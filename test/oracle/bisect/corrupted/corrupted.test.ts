/**
 * No log of a wrong compile is called clean, whether or not Spillway can execute its target.
 *
 * llc is stopped after a pass, one line of its state is changed, and llc goes on from there. The two
 * logs, joined, are that of a compiler with a fault. Whether the fault changes the result is settled
 * without Spillway, by running the program under QEMU.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bisectSession, importDumps } from '../../../../src-main/library.ts';
import { packagePath } from '../../../../src-main/system/installation.ts';
import { attempt, FULL, tool } from '../../../support/process.ts';
import { Random } from '../../../support/random.ts';
import { scratchFolder } from '../../../support/scratch.ts';
import { cached } from '../../support/cache.ts';

const ARM = { linker: 'arm-linux-gnueabi-gcc', emulator: 'qemu-arm', flags: ['-mfloat-abi=soft'] };
const linux = (name: string) => ({
  triple: `${name}-linux-gnu`,
  linker: `${name}-linux-gnu-gcc`,
  emulator: `qemu-${name}`,
  flags: [] as string[],
});
const TARGETS = [
  { ...ARM, triple: 'thumbv6m-linux-gnueabi', isInterpreted: true },
  { ...ARM, triple: 'thumbv7m-linux-gnueabi', isInterpreted: true },
  { ...linux('aarch64'), isInterpreted: true },
  { ...ARM, triple: 'armv7a-linux-gnueabi', isInterpreted: false },
  { ...linux('x86_64'), isInterpreted: true },
  { ...linux('riscv64'), isInterpreted: true },
  { ...linux('s390x'), isInterpreted: false },
  { ...linux('i686'), emulator: 'qemu-i386', isInterpreted: false },
];
type Target = (typeof TARGETS)[number];

const SUBJECTS = 3;
const PASSES = [
  'codegenprepare',
  'finalize-isel',
  'machine-sink',
  'virtregrewriter',
  'prologepilog',
];
/** How many corruptions that change the result are tried for each target. */
const WANTED = FULL ? 60 : 4;

/** Each gives another line, or the same one if it does not apply. */
const CORRUPTIONS: ((line: string) => string)[] = [
  (line) => line.replace(/ (xor|or) /, ' and ').replace(/(EOR|XOR|ORR)/, 'AND'),
  (line) => line.replace(/ sub /, ' add ').replace('SUB', 'ADD'),
  (line) => line.replace(/(?<=, )\d+(?=,|$| ::)/, (number) => `${Number(number) + 1}`),
  (line) => (/^ *store |:: \(store/.test(line) ? '' : line),
  (line) =>
    line.replace(/(= .*?)([%$]\w+)(, (?:killed |renamable )*)([%$](?!noreg)\w+)/, '$1$4$3$2'),
];

function clang({ triple, flags }: Target, file: string, ...more: string[]): string {
  const source = packagePath('test', 'oracle', 'bisect', 'corrupted', file);
  const argv = ['clang-22', `--target=${triple}`, ...flags, '-O2', '-fno-pic', ...more, source];
  return cached(
    more.includes('-c') ? 'driver.o' : 'subject.ll',
    [argv, readFileSync(source, 'utf8')],
    (path) => tool([...argv, '-o', path]),
  );
}

class Compile {
  private readonly at = scratchFolder();
  readonly state: string;
  private readonly firstHalf: string;

  constructor(
    private readonly target: Target,
    subject: number,
    private readonly pass: string,
  ) {
    const flags = [`-DSUBJECT=${subject}`, '-fno-unroll-loops', '-S', '-emit-llvm'];
    const ran = this.llc(`-stop-after=${pass}`, clang(target, 'subjects.c', ...flags), '-o', '-');
    [this.state, this.firstHalf] = [ran.stdout, ran.stderr];
  }

  /** The log, and how the program ends. Undefined if llc refuses the state. */
  finish(state: string): { log: string; outcome: string } | undefined {
    const { at, target } = this;
    writeFileSync(at('state.mir'), state);
    const ran = this.llc(
      `-start-after=${this.pass}`,
      at('state.mir'),
      '-filetype=obj',
      '-o',
      at('o'),
    );
    if (ran.status !== 0) return undefined;
    // With M-profile attributes, the linker would drop the interworking that the C library needs.
    if (target.linker === ARM.linker) tool(['llvm-objcopy-22', '-R', '.ARM.attributes', at('o')]);
    const host = target.linker === ARM.linker ? TARGETS[3] : target;
    tool([target.linker, '-static', clang(host, 'driver.c', '-c'), at('o'), '-o', at('program')]);
    const run = attempt(['prlimit', '--cpu=1', '--core=0', target.emulator, at('program')]);
    // The two runs read files of different names, but stand for one compile of one module.
    const log = (this.firstHalf + ran.stderr).replace(/^; ModuleID = .*/gm, "; ModuleID = 'a.ll'");
    return { log, outcome: `${run.status} ${run.stdout}` };
  }

  async verdictOn(text: string): Promise<string> {
    const session = this.at('log.spillway');
    await importDumps({ log: { path: 'llc.log', text }, record: session });
    return (await bisectSession({ session })).result.verdict;
  }

  private llc(...argv: string[]) {
    return attempt(['llc-22', '-O2', '-print-after-all', ...argv], { timeout: 20_000 });
  }
}

/** Changes a line of the machine code, or of the IR while there is none. */
function corrupt(state: string, random: Random): string {
  const lines = state.split('\n');
  const body = lines.findIndex((line) => /^ +bb\.0/.test(line));
  const [from, to] = body < 0 ? [0, lines.indexOf('  }')] : [body, lines.length];
  const options = CORRUPTIONS.flatMap((change) =>
    lines.flatMap((line, at) => {
      const isCode = at > from && at < to && /^ {4}\S/.test(line) && !/CFI_|successors/.test(line);
      return isCode && change(line) !== line ? [lines.with(at, change(line))] : [];
    }),
  );
  return random.pick(options).join('\n');
}

describe.each(TARGETS)('llc for $triple', (target) => {
  const sound = (subject: number) => {
    const compile = new Compile(target, subject, 'machine-sink');
    return { compile, ...compile.finish(compile.state)! };
  };

  test('is clean without a fault, if its code can be executed', async () => {
    const { compile, log, outcome } = sound(TARGETS.indexOf(target) % SUBJECTS);
    expect(outcome).toMatch(/^0 \d+\n$/);
    expect(await compile.verdictOn(log)).toBe(target.isInterpreted ? 'clean' : 'inconclusive');
  });

  test('is never clean with a fault that changes the result', { timeout: 1_800_000 }, async () => {
    const random = new Random(TARGETS.indexOf(target));
    const outcomes: string[] = [];
    const verdicts: string[] = [];
    for (let round = 0; verdicts.length < WANTED && round < 10 * WANTED; round++) {
      const [subject, pass] = [round % SUBJECTS, random.pick(PASSES)];
      const compile = new Compile(target, subject, pass);
      const faulty = compile.finish(corrupt(compile.state, random));
      if (!faulty || faulty.outcome === (outcomes[subject] ??= sound(subject).outcome)) continue;
      verdicts.push(await compile.verdictOn(faulty.log));
      expect(verdicts.at(-1), `round ${round}, after ${pass}`).not.toBe('clean');
    }
    if (FULL)
      console.log(target.triple, verdicts.filter((one) => one === 'broken').length, 'broken');
    expect(verdicts).toHaveLength(WANTED);
    if (target.isInterpreted) expect(verdicts).toContain('broken');
  });
});
