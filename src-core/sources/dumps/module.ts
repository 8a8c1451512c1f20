/** One module of a log: its text, if that is known, and the histories of its functions. */
import { functionHeader, type Module } from '../../ir/module.ts';
import { parseModule } from '../../ir/parser/index.ts';
import { subtargetRequest, type SubtargetRequest } from '../../machine/subtarget.ts';
import { readUnit, type Unit } from '../../mir/unit.ts';
import { InputError, type SourceText } from '../../support/errors.ts';
import { FunctionHistory, type MachineFinder, type Surroundings } from './history.ts';
import { METADATA_NUMBERS } from './ir/outline.ts';
import { irBodies, type Body } from './log/bodies.ts';
import { isMiddleEnd, type DumpHeader } from './log/header.ts';
import { dumpOfMir } from './machine/mir-input.ts';
import { detached } from './log/sections.ts';

/** With no triple to go by, the opcodes tell the targets that Spillway has tables for. */
const GUESSES: readonly (readonly [RegExp, string])[] = [
  [/\bRET_ReallyLR\b|\$nzcv\b|:gpr64(common|sp|all)\b/, 'aarch64'],
  [/\bt2[A-Z]\w+|:rgpr\b/, 'thumbv7m-none-eabi'],
  [/\b(tBX_RET|tPOP_RET|tBL)\b|:tgpr\b/, 'thumbv6m-none-eabi'],
];

export function guessTriple(machineCode: string): string | undefined {
  return GUESSES.find(([sign]) => sign.test(machineCode))?.[1];
}

export class LoggedModule implements Surroundings {
  readonly functions = new Map<string, FunctionHistory>();
  private parsed: Module | undefined;
  /** A later dump of the module, which is read only if no other follows. */
  private newer: string | undefined;
  private guessedTriple: string | undefined;
  /** Code generation has begun. */
  private isHandedOver = false;
  /** The functions of a module that the user gave, as their timelines begin. */
  private readonly seeds = new Map<string, Body>();
  /** The input, if it is MIR. */
  private machineInput: Unit | undefined;

  constructor(
    public name: string,
    private readonly givenTriple: string | undefined,
    readonly findMachine: MachineFinder,
  ) {}

  /**
   * The module as code generation got it. The optimiser adds attributes, and changes signatures and
   * globals, so only that one says all that the later passes relied on. For MIR without IR, it has stand-ins.
   */
  get source(): SourceText | undefined {
    return this.latest()?.source;
  }

  get types(): Module['namedTypes'] {
    return this.parsed?.namedTypes ?? new Map();
  }

  get triple(): string | undefined {
    return this.givenTriple ?? this.parsed?.triple ?? this.guessedTriple;
  }

  /** Throws an `InputError` for a module that does not parse. */
  give(source: SourceText): void {
    const unit = readUnit(source);
    this.parsed = unit.module;
    if (unit.format === 'mir') {
      this.machineInput = unit;
      return;
    }
    const { bodies } = irBodies(`${source.text.replaceAll('\r\n', '\n')}\n`, true);
    for (const body of bodies) if (body.kind === 'ir') this.seeds.set(body.name, body);
  }

  /** Takes a dump of the whole module. */
  offer(text: string, header: DumpHeader): void {
    // A log that begins with its module has no need of the one that was given.
    if (this.functions.size === 0) this.seeds.clear();
    const isGiven = this.seeds.size > 0 && !isMiddleEnd(header.pass);
    if (this.isHandedOver || isGiven) return;
    this.newer = text;
    this.isHandedOver = header.moment === 'after' && !isMiddleEnd(header.pass);
    if (this.functions.size === 0) this.latest();
  }

  subtarget(name: string, firstDump?: string): SubtargetRequest | undefined {
    const module = this.latest();
    if (firstDump !== undefined) {
      this.isHandedOver = true;
      if (!this.triple) this.guessedTriple = guessTriple(firstDump);
    }
    return this.triple ? subtargetRequest(this.triple, module, name) : undefined;
  }

  /** Then its IR is only a stub for the machine code to refer to. */
  startsAsMachineCode(name: string): boolean {
    return this.machineInput?.functions.some((fn) => fn.name === name) ?? false;
  }

  /** Whether the latest dump of the module is known to have no body for the function. */
  lacksDefinition(name: string): boolean {
    const module = this.latest();
    return module !== undefined && !functionHeader(module, name)?.defined;
  }

  defines(name: string): boolean {
    const header = this.parsed && functionHeader(this.parsed, name);
    return this.functions.has(name) || header?.defined === true;
  }

  /** `isDumpedAsGiven` says that the dump at hand shows the function as LLVM read it. */
  history(name: string, isDumpedAsGiven = false): FunctionHistory {
    let history = this.functions.get(name);
    if (!history) {
      history = new FunctionHistory(detached(name), this);
      this.functions.set(history.name, history);
      const seed = (isDumpedAsGiven ? undefined : this.machineSeed(name)) ?? this.seeds.get(name);
      if (seed) history.begin(seed);
    }
    return history;
  }

  /** The function whose IR has just these instructions. */
  findByLines(lines: readonly string[]): FunctionHistory | undefined {
    const plain = (all: readonly string[]): string => all.join().replace(METADATA_NUMBERS, '');
    const names = [...this.seeds.keys(), ...this.functions.keys()];
    return names
      .map((name) => this.history(name))
      .find(({ irLines }) => irLines.length === lines.length && plain(irLines) === plain(lines));
  }

  private machineSeed(name: string): Body | undefined {
    if (!this.machineInput || !this.startsAsMachineCode(name)) return undefined;
    const request = this.subtarget(name);
    const machine = request && this.findMachine(request);
    const text = dumpOfMir(this.machineInput.readFunction(name, machine), machine);
    return { kind: 'machine', name, text, isWhole: true };
  }

  private latest(): Module | undefined {
    const text = this.newer;
    this.newer = undefined;
    try {
      if (text !== undefined)
        this.parsed = parseModule({ path: this.name, text: this.withOldTypes(text) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
    return this.parsed;
  }

  /** LLVM leaves out the types that nothing uses any more, but earlier states have them. */
  private withOldTypes(text: string): string {
    const present = new Set(text.match(/^%.*(?= = type )/gm));
    const gone = [...this.types].filter(([name]) => !present.has(name));
    const definitions = gone.map(([name, body]) => `${name} = type ${body?.text ?? 'opaque'}\n`);
    return detached(text + definitions.join(''));
  }
}
