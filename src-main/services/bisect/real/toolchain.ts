/** Builds and starts one function's executables, in a scratch folder. */
import { setMaxListeners } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SUBJECT } from '../../../../src-core/check/real/isolate.ts';
import type { Channel } from '../../../../src-core/check/real/messages.ts';
import type { VectorLengths } from '../../../../src-core/check/exec/vector-length.ts';
import type {
  Hardware,
  ObjectFile,
  Pipeline,
  Toolchain,
} from '../../../../src-core/check/real/toolchain.ts';
import { splitAssembly } from '../../../../src-core/sources/output/assembly.ts';
import { alignTo } from '../../../../src-core/support/bits.ts';
import { packagePath } from '../../../system/installation.ts';
import { runProgram } from '../../../system/programs.ts';
import type { Surroundings } from '../../capture/run.ts';
import { LIST_RUNS, succeeded, type Compiler } from './compiler.ts';
import { readPipeline, TRACE_RUNS } from './pipeline.ts';
import type { Platform } from './platforms.ts';
import { SubjectProcess } from './process.ts';

/** They describe extensions and conventions that the C library's objects may contradict. */
const DROPPED_SECTIONS = [
  '.ARM.attributes',
  '.riscv.attributes',
  '.ARM.exidx*',
  '.eh_frame',
  '.gcc_except_table*',
];
/** GlobalISel may be able to select the function, but not our own code around it. */
const MAY_FALL_BACK = '-global-isel-abort=0';
const SEGMENT_ALIGNMENT = 0x1_0000;

export class InstalledToolchain implements Toolchain {
  readonly processor: string;
  readonly llvmVersion: number;
  private readonly processes: SubjectProcess[] = [];
  private readonly glues = new Map<string, string>();
  private runtime: string | undefined;

  /** `assembly` is what the session has for the function. */
  constructor(
    private readonly compiler: Compiler,
    private readonly platform: Platform,
    private readonly assembly: string | undefined,
    readonly vectorLengths: VectorLengths,
    private readonly around: Surroundings,
  ) {
    this.processor = platform.emulator().at(0) ?? 'this processor';
    this.llvmVersion = compiler.tool.version.major;
    // The process of each build listens to it.
    setMaxListeners(0, around.signal);
  }

  async compile(text: string, flags: readonly string[]): Promise<ObjectFile> {
    const object = await this.objectOf(text, flags);
    const listing = await this.run('nm', '--undefined-only', object);
    const imports = [...listing.matchAll(/^\s+\w (.*)$/gm)].map(([, name]) => name);
    return { imports, link: (...parts) => this.link(object, ...parts) };
  }

  async pipeline(text: string): Promise<Pipeline> {
    const { compiler, around } = this;
    const traced = await compiler.generate(text, 'object', [LIST_RUNS, TRACE_RUNS], around);
    return readPipeline(compiler, text, succeeded(traced).messages, around);
  }

  async stopAfter(text: string, pass: string): Promise<string> {
    const stopped = await this.compiler.generate(
      text,
      'assembly',
      [`-stop-after=${pass}`],
      this.around,
    );
    // Some releases cannot read their own comment on an operand.
    return readFileSync(succeeded(stopped).output, 'utf8').replace(/ \/\* .*? \*\//g, '');
  }

  async givesSameCode(text: string): Promise<boolean> {
    if (this.assembly === undefined) return false;
    const { output } = succeeded(await this.compiler.generate(text, 'assembly', [], this.around));
    const rebuilt = splitAssembly(readFileSync(output, 'utf8'), [SUBJECT]).get(SUBJECT);
    return mnemonicsOf(rebuilt ?? '') === mnemonicsOf(this.assembly);
  }

  async close(): Promise<void> {
    await Promise.all(this.processes.map((one) => one.close()));
  }

  private async objectOf(text: string, flags: readonly string[]): Promise<string> {
    return succeeded(await this.compiler.generate(text, 'object', flags, this.around)).output;
  }

  /** Imports are renamed, or the function's `write` and `exit` would be the runtime's too. */
  private async link(
    object: string,
    glue: string,
    addresses: ReadonlyMap<string, number>,
    start: number,
    hardware: Hardware,
  ): Promise<Channel> {
    const [names, script, program] = ['names', 'ld', 'run'].map((end) => `${object}.${end}`);
    const imports = [...addresses];
    writeFileSync(names, imports.map(([name], at) => `${name} spillway_import_${at}\n`).join(''));
    const places = imports.map(([, address], at) => `spillway_import_${at} = ${address};\n`);
    writeFileSync(script, `/* The addresses that the interpreters use. */\n${places.join('')}`);
    await this.strip(object, ...(imports.length > 0 ? [`--redefine-syms=${names}`] : []));
    const inputs = [await this.runtimeObject(), await this.glueObject(glue), object, script];
    const options = [
      '--no-warn-mismatch',
      '-z',
      'noexecstack',
      `-Ttext-segment=0x${alignTo(start, SEGMENT_ALIGNMENT).toString(16)}`,
    ];
    const emulator = this.platform.emulator(hardware);
    const isNative = emulator.length === 0;
    await this.run(
      'gcc',
      isNative ? '-no-pie' : '-static',
      `-Wl,${options.join()}`,
      ...inputs,
      '-o',
      program,
    );
    const { scratch, signal } = this.around;
    const started = new SubjectProcess([...emulator, program], scratch, signal);
    this.processes.push(started);
    return started;
  }

  private async glueObject(text: string): Promise<string> {
    let object = this.glues.get(text);
    if (object === undefined) {
      await this.strip((object = await this.objectOf(text, [MAY_FALL_BACK])));
      this.glues.set(text, object);
    }
    return object;
  }

  private async runtimeObject(): Promise<string> {
    if (this.runtime !== undefined) return this.runtime;
    const source = packagePath('resources', 'real-machine', 'runtime.c');
    const object = join(this.around.scratch, 'runtime.o');
    await this.run('gcc', '-c', source, '-o', object);
    return (this.runtime = object);
  }

  private strip(object: string, ...options: string[]): Promise<string> {
    const sections = DROPPED_SECTIONS.map((name) => `--remove-section=${name}`);
    return this.run('objcopy', '--strip-debug', ...sections, ...options, object);
  }

  private async run(tool: string, ...words: string[]): Promise<string> {
    const { scratch, signal } = this.around;
    const program = this.platform.prefix + tool;
    const env = { ...process.env, TMPDIR: scratch };
    const { status, output, errors } = await runProgram([program, ...words], { signal, env });
    succeeded({ failure: status === 0 ? undefined : 'failed', messages: errors }, program);
    return output.toString();
  }
}

/** The first word of each instruction. The operands have the names of labels in them. */
function mnemonicsOf(assembly: string): string {
  return (assembly.match(/^\s+[a-z][\w.]*/gm) ?? []).map((word) => word.trim()).join();
}
