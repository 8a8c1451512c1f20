/** Finds a script that shows a fault on one input, by writing candidates and running them. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Stop } from '../../../src-core/check/exec/stop.ts';
import type { Behaviour } from '../../../src-core/check/exec/world/behaviour.ts';
import { vectorLengthsOf } from '../../../src-core/check/exec/vector-length.ts';
import { GlueWriter } from '../../../src-core/check/real/glue.ts';
import { driverInputs, importsOf, isPlayable } from '../../../src-core/check/reduction/driver.ts';
import { readSubject } from '../../../src-core/check/reduction/soundness.ts';
import { findSemantics } from '../../../src-core/isa/registry.ts';
import type { Demonstration } from '../../../src-core/session/reports/reduction.ts';
import { required } from '../../../src-core/support/errors.ts';
import { packagePath } from '../../system/installation.ts';
import { newestOnPath, runProgram } from '../../system/programs.ts';
import { findPlatform } from '../bisect/real/platforms.ts';
import { bisectCandidate, type Search } from '../reduce/fault.ts';
import type { Reproduction } from '../reduce/index.ts';
import { argvOf, extensionOf } from '../reduce/recipe.ts';
import { findTrials } from './inputs.ts';
import { ScriptWriter, type Linking } from './script.ts';

export type Files = Readonly<Record<string, string>>;

export interface Shown {
  readonly demonstration: Demonstration;
  readonly files: Files;
  /** Whether the driver passes without the optional passes, or without the plugins and the faults. */
  readonly passesControl?: boolean;
}

export const FAULT_SHOWS = 1;
const FIRST_WITH_OPAQUE_POINTERS = 15;

export async function runScript(
  folder: string,
  signal: AbortSignal,
): Promise<{ status: number | null; output: string }> {
  const { status, output, errors } = await runProgram(['sh', './run.sh'], {
    directory: folder,
    signal,
  });
  return { status, output: `${errors}${output}`.trimEnd() };
}

export class Demonstrator {
  /** Why the latest driver did not show the fault. */
  obstacle: string | undefined;
  private readonly input: string;
  private readonly writer: ScriptWriter;
  private readonly known = new Map<string, Shown | undefined>();

  constructor(
    private readonly reproduction: Reproduction,
    private readonly search: Search,
  ) {
    this.input = `input.${extensionOf(reproduction.text)}`;
    this.writer = new ScriptWriter(reproduction.bench.recipe, this.input);
  }

  /** Undefined if no script shows the fault on this text. */
  async show(text: string): Promise<Shown | undefined> {
    if (!this.known.has(text)) this.known.set(text, await this.find(text));
    return this.known.get(text);
  }

  /** A script that fails without the optional passes too shows some other fault, unless the original's does. */
  async isConvincing(text: string): Promise<boolean> {
    const shown = await this.show(text);
    if (shown?.passesControl !== false) return shown !== undefined;
    return (await this.show(this.reproduction.text))?.passesControl !== true;
  }

  /** For a fault that nothing but Spillway sees, such as a missing fence. */
  byCode(text: string): Shown {
    const { input, writer } = this;
    return {
      demonstration: 'code',
      files: { [input]: writer.runLine() + text, 'run.sh': writer.comparing() },
    };
  }

  private async find(text: string): Promise<Shown | undefined> {
    const { blame } = this.reproduction.fault;
    const ways = [() => this.byDriver(text), () => this.byCompiling(text, 'verifier')];
    if (!blame || blame.oracle === 'pass-error') return this.byCompiling(text, 'crash');
    for (const way of blame.oracle?.endsWith('verifier') ? ways.reverse() : ways) {
      const shown = await way();
      if (shown) return shown;
    }
    return undefined;
  }

  private async byCompiling(
    text: string,
    demonstration: 'crash' | 'verifier',
  ): Promise<Shown | undefined> {
    const { input, writer } = this;
    const more = demonstration === 'verifier' ? writer.verifierFlags : [];
    const files = { [input]: writer.runLine(more) + text, 'run.sh': writer.compiling(more) };
    return (await this.attempt(files)).status === FAULT_SHOWS
      ? { demonstration, files }
      : undefined;
  }

  private async byDriver(text: string): Promise<Shown | undefined> {
    try {
      return await this.searchWithDriver(text);
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      this.obstacle = error.cause;
      return undefined;
    }
  }

  /** A first driver has many inputs. The one that is kept has only one that goes wrong. */
  private async searchWithDriver(text: string): Promise<Shown | undefined> {
    const { filesFor, behaviours } = await this.drivers(text);
    const wrongOf = async (
      writer: ScriptWriter,
      tried: readonly Behaviour[],
    ): Promise<Behaviour[] | undefined> => {
      const { output } = await this.attempt(filesFor(writer, tried));
      const verdicts = [...output.matchAll(/^input (\d+): (.*)$/gm)];
      if (verdicts.length === 0) this.obstacle = `the driver could not be built:\n${output}`;
      return verdicts.length === 0
        ? undefined
        : verdicts.flatMap(([, at, verdict]) => (verdict === 'wrong' ? tried[Number(at)] : []));
    };
    this.obstacle =
      behaviours.length === 0
        ? 'a driver cannot play what the function calls'
        : `the code was right on the ${behaviours.length} inputs that were tried`;
    const wrong = behaviours.length === 0 ? [] : ((await wrongOf(this.writer, behaviours)) ?? []);
    if (wrong.length === 0) return undefined;
    const wrongAnyway = (await wrongOf(this.writer.control, wrong)) ?? wrong;
    const chosen = wrong.find((one) => !wrongAnyway.includes(one));
    const files = filesFor(this.writer, [chosen ?? wrong[0]]);
    const shows = (await this.attempt(files)).status === FAULT_SHOWS;
    return shows
      ? { demonstration: 'driver', files, passesControl: chosen !== undefined }
      : undefined;
  }

  private async drivers(text: string): Promise<{
    behaviours: Behaviour[];
    filesFor: (writer: ScriptWriter, tried: readonly Behaviour[]) => Files;
  }> {
    const { bench, fault, around } = this.reproduction;
    const { signal } = around;
    const { name } = required(fault.entry, 'function that is blamed');
    const subject = readSubject(text, name, { triple: bench.triple, findTarget: findSemantics });
    const { module } = subject.unit;
    const triple = bench.triple ?? module.triple ?? 'no triple';
    const platform = await findPlatform(triple);
    const { seed, effort } = this.search;
    const interpretOnly = fault.blame?.oracle !== 'real-machine';
    const blame = (await bench.record(text))
      ? await bisectCandidate(bench.session, name, { seed, effort, interpretOnly }, signal)
      : undefined;
    const { shortest } = vectorLengthsOf(module, name, argvOf(bench.recipe).join(' '));
    const vectorBits = blame?.evidence.vectorBits ?? shortest;
    const {
      program,
      harness,
      behaviours: all,
    } = await findTrials(subject, bench, { hint: blame?.evidence.input, seed, vectorBits, signal });
    const imports = importsOf(program, all);
    const linking: Linking = {
      subject: name,
      triple,
      platform,
      vectorBits,
      imports,
      needsCpp: module.globals.has('__gxx_personality_v0'),
      llc: (await newestOnPath('llc')) ?? 'llc',
    };
    const isOld =
      'tool' in bench.recipe && bench.recipe.tool.version.major < FIRST_WITH_OPAQUE_POINTERS;
    const glue = new GlueWriter(
      module,
      program.layout,
      harness.subject.signature,
      module.typedPointers || isOld,
    ).write(imports.stubs.map(({ signature }) => signature));
    const runtime = readFileSync(packagePath('resources', 'report', 'driver.c'), 'utf8');
    return {
      behaviours: all.filter((one) => isPlayable(program, imports, one)),
      filesFor: (writer, tried) => ({
        [this.input]: writer.runLine() + text,
        'run.sh': writer.running(linking),
        'driver.c': `${runtime}\n${driverInputs(program, imports, tried)}`,
        'glue.ll': glue,
      }),
    };
  }

  private async attempt(files: Files): ReturnType<typeof runScript> {
    const { scratch, signal } = this.reproduction.around;
    const folder = mkdtempSync(join(scratch, 'script-'));
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    const outcome = await runScript(folder, signal);
    rmSync(folder, { recursive: true });
    return outcome;
  }
}
