/**
 * Surveys a run of rustc. `-C save-temps` changes nothing in its output, and leaves each unit's
 * object and final bitcode. They are taken into the session, and removed from the build's folder.
 * From then on llc stands in for rustc, since it can compile one unit's bitcode again.
 */
import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Compilation } from '../../../src-core/session/contents.ts';
import { SURVEYED_PASSES } from '../../../src-core/sources/output/spill-remarks.ts';
import { runProgram } from '../../system/programs.ts';
import { optionValue } from '../capture/arguments.ts';
import { runToEnd, type Scratch } from '../capture/run.ts';
import { codegenOption, llcOptionsForRustc } from '../capture/rustc-arguments.ts';
import { releaseOnPath } from '../companions.ts';
import { contentsIfThere, figuresOf, type Gathering, type SurveyedFile } from './figures.ts';
import type { Announced, Watch } from './interception.ts';

/** What `Compilation.input` is called when the session holds it. */
export const BITCODE_FILE = 'unit.bc';
const UNIT_FILE = /\.rcgu\.(?:o|(?:[-\w.]+\.)?bc)$/;
const WORK_FOLDER = /^(?:rmeta|rustc)\w{6}$/;

interface Unit {
  readonly path: string;
  readonly output: string;
  readonly object: Buffer;
  readonly bitcode: Buffer;
}

export class RustSurveyor {
  /** By output folder, what was there before the build wrote to it. */
  private readonly earlier = new Map<string, ReadonlySet<string>>();
  private readonly releases = new Map<string, Promise<number>>();
  /** One llc at a time runs beside the build. */
  private counting: Promise<void> = Promise.resolve();

  constructor(
    private readonly gathering: Gathering,
    private readonly around: Scratch,
  ) {}

  watch({ argv, directory, program }: Announced): Watch | undefined {
    const [crate, out] = [optionValue(argv, 'crate-name'), optionValue(argv, 'out-dir')];
    const source = argv.find((word) => word.endsWith('.rs'));
    const isProxy = existsSync(join(dirname(program), 'rustup'));
    const isTool = crate?.startsWith('build_script_') || argv.includes('proc-macro');
    const links = (optionValue(argv, 'emit') ?? 'link').includes('link');
    if (!crate || !out || !source || isProxy || isTool || !links) return undefined;
    const [folder, path] = [resolve(directory, out), resolve(directory, source)];
    const stem = `${crate}${codegenOption(argv, 'extra-filename') ?? ''}.`;
    const isKept = codegenOption(argv, 'save-temps') !== undefined;
    if (!isKept && !this.earlier.has(folder)) this.earlier.set(folder, new Set(listing(folder)));
    const ownFiles = (): string[] =>
      listing(folder).filter((name) => name.startsWith(stem) && UNIT_FILE.test(name));
    const stale = new Set(isKept ? [] : ownFiles());
    const finish = async (succeeded: boolean): Promise<void> => {
      const made = ownFiles().filter((name) => !stale.has(name));
      const objects = succeeded ? made.filter((name) => name.endsWith('.o')) : [];
      const units = objects.map((name) => unitOf(path, join(folder, name)));
      if (!isKept) for (const name of made) rmSync(join(folder, name), { force: true });
      if (!succeeded) this.gathering.leaveOut(path, 'they did not compile');
      const llc = await this.llcFor(program);
      for (const unit of units) {
        this.counting = this.counting.then(() => this.add(unit, llc, llcOptionsForRustc(argv)));
      }
    };
    return { more: isKept ? [] : ['-Csave-temps'], finish };
  }

  /** Call it when no rustc is running any more, since they share their folders. */
  async end(): Promise<void> {
    for (const [folder, earlier] of this.earlier) {
      const left = listing(folder).filter(
        (name) => !earlier.has(name) && (WORK_FOLDER.test(name) || UNIT_FILE.test(name)),
      );
      for (const name of left) rmSync(join(folder, name), { recursive: true, force: true });
    }
    await this.counting;
  }

  private async llcFor(rustc: string): Promise<{ name: string; isThere: boolean }> {
    const ask = async (): Promise<number> => {
      const { output } = await runProgram([rustc, '-vV']);
      return Number(/LLVM version: (\d+)/.exec(output.toString())?.[1]);
    };
    if (!this.releases.has(rustc)) this.releases.set(rustc, ask());
    const major = (await this.releases.get(rustc)) ?? 0;
    const found = await releaseOnPath('llc', major);
    return { name: found ?? `llc-${major}`, isThere: found !== undefined };
  }

  private async add(
    unit: Unit,
    llc: { name: string; isThere: boolean },
    options: readonly string[],
  ): Promise<void> {
    const { path, output, object, bitcode } = unit;
    const argv = [llc.name, ...options, BITCODE_FILE];
    const checksum = createHash('sha256').update(bitcode).digest('hex');
    const compilation = { command: { argv, directory: '.' }, input: BITCODE_FILE, checksum };
    const file: SurveyedFile = { path, output, functions: figuresOf(object, '', false) };
    // A unit that an incremental build has reused has its object, but no bitcode.
    if (bitcode.length === 0) return this.gathering.add(file);
    const counts = llc.isThere && !options.includes('-O0') && !this.around.signal.aborted;
    const remarks = counts ? await remarksOn(compilation, bitcode, this.around) : '';
    const functions = figuresOf(object, remarks, true).filter(({ size }) => size !== undefined);
    this.gathering.add({ ...file, compilation, bitcode, functions });
  }
}

/** Runs llc on bitcode that a session holds, and gives its object too. */
export async function compileBitcode(
  { command }: Compilation,
  bitcode: Uint8Array,
  around: Scratch,
): Promise<{ object: Buffer; remarks: string; failure: string | undefined }> {
  const directory = mkdtempSync(join(around.scratch, 'unit-'));
  writeFileSync(join(directory, BITCODE_FILE), bitcode);
  const asked = ['-pass-remarks-output=remarks', `-pass-remarks-filter=${SURVEYED_PASSES}`];
  const argv = [...command.argv, ...asked, '-filetype=obj', '-o', 'object'];
  const { failure } = await runToEnd(argv, { ...around, directory });
  const [object, remarks] = ['object', 'remarks'].map((name) =>
    contentsIfThere(join(directory, name)),
  );
  rmSync(directory, { recursive: true, force: true });
  return { object, remarks: failure ? '' : remarks.toString(), failure };
}

async function remarksOn(
  compilation: Compilation,
  bitcode: Uint8Array,
  around: Scratch,
): Promise<string> {
  // A cancelled survey still keeps the unit's sizes.
  const compiled = await compileBitcode(compilation, bitcode, around).catch(() => undefined);
  return compiled?.remarks ?? '';
}

function unitOf(path: string, output: string): Unit {
  const bitcode = contentsIfThere(output.replace(/\.o$/, '.bc'));
  return { path, output: basename(output), object: readFileSync(output), bitcode };
}

function listing(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}
