/** One module of a log: its text, if that is known, and the histories of its functions. */
import { functionHeader, type Module } from '../ir/module.ts';
import { parseModule } from '../ir/parser/index.ts';
import { InputError, type SourceText } from '../support/errors.ts';
import type { SubtargetRequest } from '../targets/interface/target.ts';
import { subtargetRequest } from '../targets/registry.ts';
import { FunctionHistory, type Surroundings } from './history.ts';
import { irBodies } from './log/bodies.ts';
import { detached } from './log/sections.ts';

const AS_GIVEN = { pass: 'input', title: 'The input', spansFunctions: false };

/** With no triple to go by, the opcodes tell the targets that Spillway has tables for. */
const GUESSES: readonly (readonly [RegExp, string])[] = [
  [/\b(RET_ReallyLR|TCRETURN[dr]i\w* .*\$sp|\$nzcv)\b|:gpr64/, 'aarch64'],
  [/\bt2[A-Z]\w+|:rgpr\b/, 'thumbv7m-none-eabi'],
  [/\b(tBX_RET|tPOP_RET|tBL)\b|:tgpr\b/, 'thumbv6m-none-eabi'],
];

export function guessTriple(machineCode: string): string | undefined {
  return GUESSES.find(([sign]) => sign.test(machineCode))?.[1];
}

export class LoggedModule implements Surroundings {
  readonly functions = new Map<string, FunctionHistory>();
  source: SourceText | undefined;
  private parsed: Module | undefined;
  private guessedTriple: string | undefined;
  /** The functions of a module that the user gave, as their timelines begin. */
  private seeds = new Map<string, string>();

  constructor(
    public name: string,
    private readonly givenTriple: string | undefined,
  ) {}

  get types(): Module['namedTypes'] {
    return this.parsed?.namedTypes ?? new Map();
  }

  get triple(): string | undefined {
    return this.givenTriple ?? this.parsed?.triple ?? this.guessedTriple;
  }

  /** Throws an `InputError` for a module that does not parse. */
  give(source: SourceText): void {
    this.parsed = parseModule(source);
    this.source = source;
    const { bodies } = irBodies(`${source.text.replaceAll('\r\n', '\n')}\n`, true);
    this.seeds = new Map(
      bodies.flatMap((body) => (body.kind === 'ir' ? [[body.name, body.text]] : [])),
    );
  }

  /** The first dump of the whole module that can be read is kept as its text. */
  offer(text: string): void {
    if (this.source) return;
    try {
      const source = { path: this.name, text: detached(text) };
      this.parsed = parseModule(source);
      this.source = source;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }

  subtarget(name: string, firstDump = ''): SubtargetRequest | undefined {
    if (!this.triple) this.guessedTriple = guessTriple(firstDump);
    return this.triple ? subtargetRequest(this.triple, this.parsed, name) : undefined;
  }

  defines(name: string): boolean {
    return (
      this.functions.has(name) ||
      (this.parsed && functionHeader(this.parsed, name)?.defined) === true
    );
  }

  history(name: string): FunctionHistory {
    let history = this.functions.get(name);
    if (!history) {
      history = new FunctionHistory(detached(name), this);
      this.functions.set(history.name, history);
      const seed = this.seeds.get(name);
      if (seed !== undefined) history.addIr(seed, AS_GIVEN);
    }
    return history;
  }

  /** The function whose IR has just these lines. */
  findByLines(lines: readonly string[]): FunctionHistory | undefined {
    const plain = (all: readonly string[]): string => all.join().replace(/(?<=[!#])\d+/g, '');
    const histories = [...this.seeds.keys(), ...this.functions.keys()].map((name) =>
      this.history(name),
    );
    return histories.find(
      ({ irLines }) => irLines.length === lines.length && plain(irLines) === plain(lines),
    );
  }
}
