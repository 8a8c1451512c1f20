/** Compares a probe's timeline, pass by pass, with what the same llc dumps under -print-after-all. */
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { Machine } from '../../../src-core/machine/machine.ts';
import { FRAME_OBJECTS } from '../../../src-core/mir/tables.ts';
import * as lines from '../../../src-core/mir/printer/lines.ts';
import type { Func } from '../../../src-core/model/func.ts';
import { joinTokens } from '../../../src-core/model/token.ts';
import { detached } from '../../../src-core/sources/dumps/log/sections.ts';
import type { Timeline } from '../../../src-core/timeline/timeline.ts';
import { packagePath } from '../../../src-main/system/installation.ts';
import { tool } from '../../support/process.ts';
import { cached } from '../support/cache.ts';
import { withAsmFlags } from './inline-asm.ts';

export interface Dump {
  readonly pass: string;
  readonly text: string;
}

/** What a dump spells out, and MIR gives by name or by number. */
export interface TargetNames {
  readonly masks: Readonly<Record<string, readonly string[]>>;
  readonly classes: readonly string[];
}

const BANNER = '# *** IR Dump After ';
const HEAD = /^(.*?)(?: \(([-\w.]*)\))? \*\*\*:\n# Machine code for function (.*):/;

/**
 * Runs llc, and gives its dumps by function, in order. A pass without an id goes by its title. The
 * log of a library may be a gigabyte, so it is read as it comes, and equal dumps share their text.
 */
export async function machineDumps(argv: readonly string[]): Promise<Map<string, Dump[]>> {
  const flags = ['-print-after-all', '-print-regmask-num-regs=-1'];
  const llc = spawn(argv[0], [...argv.slice(1), ...flags], {
    env: { ...process.env, LD_PRELOAD: bufferedErrors() },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const dumps = new Map<string, Dump[]>();
  const take = (section: string) => {
    const head = HEAD.exec(section);
    if (!head || !/^(\d+B\t)?bb\./m.test(section)) return;
    const [pass, name] = [head[2] || head[1], head[3]].map(detached);
    const text = section.slice(head[0].length, section.indexOf('# End machine code'));
    const own = dumps.get(name) ?? [];
    own.push({ pass, text: text === own.at(-1)?.text ? own.at(-1)!.text : detached(text) });
    dumps.set(name, own);
  };
  let rest = '';
  for await (const chunk of llc.stderr.setEncoding('utf8') as AsyncIterable<string>) {
    const joined = rest + chunk;
    const sections = chunk.includes('# ') ? joined.split(BANNER) : [joined];
    rest = sections.pop()!;
    sections.forEach(take);
  }
  rest.split(BANNER).forEach(take);
  return dumps;
}

function bufferedErrors(): string {
  const source = packagePath('test', 'oracle', 'probe', 'buffered-errors.c');
  return cached('buffered-errors.so', [readFileSync(source, 'utf8')], (path) =>
    tool(['cc', '-O2', '-shared', '-fPIC', source, '-o', path]),
  );
}

/** Most lines come again in state after state. */
function remembering(change: (line: string) => string): (line: string) => string {
  const known = new Map<string, string>();
  return (line) => known.get(line) ?? known.set(line, change(line)).get(line)!;
}

/** Without what a dump spells in its own way: metadata, comments, and the classes of uses. */
function plain(line: string): string {
  const [results, rest] = line.includes(' = ') ? line.split(/ = (.*)/s) : ['', line];
  return `${results.replace(/(\$\w+|%\d+)(\(\S+\))/g, '$1')} = ${rest.replace(/(%\d+(?:\.\w+)?):\w+/g, '$1')}`
    .replace(/(%\d+(?::\w+)?)\((?!tied)[^()]*\)/g, '$1')
    .replace(/;.*| \{$/, '')
    .replace(/!DILocation\([^)]*\)|!"[^"]*"|!\d+|<0x\w+>/g, '!')
    .replace(/\s+/g, '');
}

function linesOfDump(text: string, simplify: (line: string) => string): string[] {
  const body = text.slice(text.search(/^(\d+B\t)?bb\./m));
  const code = body
    .split('\n')
    .map((line) => line.replace(/^\d+B/, '').trim())
    .filter((line) => line !== '' && line !== '}' && !line.startsWith(';'));
  const objects = [
    ...text.matchAll(/^ {2}fi#(-?\d+): (?:id=\d+ )?(?:size=(\d+)|variable sized), align=(\d+)/gm),
  ];
  const frame = objects.map(([, index, size, alignment]) =>
    objectLine(Number(index) < 0, Number(size ?? 0), Number(alignment)),
  );
  return [...code.map(simplify), ...frame.sort()];
}

function objectLine(isFixed: boolean, size: number, alignment: number): string {
  return `${isFixed ? 'fixed' : 'object'} ${size} ${alignment}`;
}

function withMasks(line: string, masks: TargetNames['masks']): string {
  return line
    .replace(
      /CustomRegMask\((.*?)\)/g,
      (_, list: string) => `<regmask ${list.replaceAll(',', ' ')}>`,
    )
    .replace(/\b[a-z]+_\w+\b(?<![$.:%@&]\w+)/g, (name) =>
      name in masks ? `<regmask ${masks[name].map((reg) => `$${reg}`).join(' ')}>` : name,
    );
}

function linesOfState(fn: Func, machine: Machine, simplify: (line: string) => string): string[] {
  const spelling = { fn, target: machine, syntax: 'dump' } as const;
  const code = fn
    .blocks()
    .flatMap((block) => [
      lines.machineBlockTokens(spelling, block),
      block.successors.length > 0 ? lines.successorTokens(spelling, block) : [],
      lines.liveInTokens(spelling, block),
      ...block.instrs().map((instr) => lines.machineInstrTokens(spelling, instr)),
    ]);
  const objects = fn.table(FRAME_OBJECTS).entries();
  const frame = objects.map(([, { kind, size, alignment }]) =>
    objectLine(kind === 'fixed', size, alignment),
  );
  return [
    ...code.filter(({ length }) => length > 0).map((tokens) => simplify(joinTokens(tokens))),
    ...frame.sort(),
  ];
}

/**
 * Stack colouring reorders allocas, which renumbers the IR's unnamed values in the dumps from then
 * on. A timeline keeps the numbers of the IR that it holds. So the two must pair off one to one.
 */
function pairingValues(): (ours?: string, theirs?: string) => boolean {
  const value = /(?<=%ir\.)\d+/g;
  const partners = new Map<string, string>();
  const pairs = (key: string, partner: string): boolean =>
    (partners.get(key) ?? partners.set(key, partner).get(key)) === partner;
  return (ours = '', theirs = '') => {
    if (!ours.includes('%ir.')) return ours === theirs;
    const [own, other] = [ours, theirs].map((line) => line.match(value) ?? []);
    return (
      ours.replace(value, '') === theirs.replace(value, '') &&
      own.every((one, at) => pairs(`ours ${one}`, other[at]) && pairs(`theirs ${other[at]}`, one))
    );
  };
}

export interface Comparison {
  /** How many states were compared. */
  readonly states: number;
  readonly difference?: string;
}

export function compareWithDumps(
  timeline: Timeline,
  dumps: readonly Dump[],
  machine: Machine,
  { masks, classes }: TargetNames,
): Comparison {
  const [asDumped, asPrinted] = [
    remembering(plain),
    remembering((line) => plain(withMasks(withAsmFlags(line, classes), masks))),
  ];
  let [states, next] = [0, 0];
  let known = { step: -1, text: '', lines: [] as string[] };
  let agree = (ours?: string, theirs?: string) => ours === theirs;
  for (const { pass, text } of dumps) {
    if (pass === 'stack-coloring') agree = pairingValues();
    // The probe lists no analyses, which LLVM dumps after too.
    const at = timeline.passes.findIndex(({ name }, index) => index >= next && name === pass);
    if (at < 0) continue;
    next = at + 1;
    states++;
    const step = timeline.passes[at].lastStep;
    const body = text.slice(text.indexOf('\n'));
    if (step === known.step && body === known.text) continue;
    const ours =
      step === known.step ? known.lines : linesOfState(timeline.seek(step), machine, asPrinted);
    const theirs = linesOfDump(text, asDumped);
    known = { step, text: body, lines: ours };
    const line = [...Array(Math.max(ours.length, theirs.length)).keys()].find(
      (one) => !agree(ours[one], theirs[one]),
    );
    if (line !== undefined) {
      return {
        states,
        difference: `${timeline.fn.name} after ${pass}: ours ${ours[line]}, LLVM's ${theirs[line]}`,
      };
    }
  }
  return { states };
}
