/** The user's LLVM and the real machine, as the oracles take them. Nothing runs until one is asked. */
import { Stop } from '../../../../src-core/check/exec/stop.ts';
import { vectorLengthsOf } from '../../../../src-core/check/exec/vector-length.ts';
import { WholeModuleOracle } from '../../../../src-core/check/oracles/whole-module/index.ts';
import { isolate } from '../../../../src-core/check/real/isolate.ts';
import type { Objection, Toolchain, UsersLlvm } from '../../../../src-core/check/real/toolchain.ts';
import { functionHeader } from '../../../../src-core/ir/module.ts';
import type { Command, FunctionEntry } from '../../../../src-core/session/contents.ts';
import type { BisectRequest } from '../../../../src-core/session/reports/bisect.ts';
import { isRedacted } from '../../../store/redaction.ts';
import type { Session } from '../../../store/session.ts';
import { isOwn } from '../../../store/trust.ts';
import { withScratchFolder } from '../../../system/cleanup.ts';
import type { Surroundings } from '../../capture/run.ts';
import { unitOf } from '../../state.ts';
import { Compiler } from './compiler.ts';
import { RerunOptimiser } from './optimiser.ts';
import { findPlatform } from './platforms.ts';
import { InstalledToolchain } from './toolchain.ts';
import { firstInvalid, objectionTo } from './verifier.ts';

/** Assembly that depends on the length of a vector register. */
const SCALABLE =
  /^\s+(vseti?vl|rdvl|add[vp]l|(cnt|inc|dec)[bhwd]\s+x|\w+\s.*\b([zp]\d+[./]|vlenb))/m;

/** One thread's use of the command that a session was captured from. */
export class SessionTools {
  private readonly compilers = new Map<number, Promise<Compiler>>();
  private readonly optimisers = new Map<number, RerunOptimiser>();
  private readonly wholeModules = new Map<number, WholeModuleOracle>();
  /** By module: the first function that LLVM's verifier objects to. */
  private readonly invalid = new Map<number, Promise<string | undefined>>();
  /** Finding out hashes the whole session. */
  private isTrusted: boolean | undefined;

  constructor(
    private readonly session: Session,
    private readonly request: BisectRequest,
    private readonly signal: AbortSignal,
  ) {}

  llvmFor(entry: FunctionEntry): UsersLlvm | undefined {
    const command = this.commandOf(entry);
    if (!command || entry.isInlinedAway) return undefined;
    return {
      optimiser: this.optimiserOf(command, entry),
      verify: () => this.verify(command, entry).catch(unlessStopped),
      withToolchain: (use) => this.withToolchain(command, entry, use),
    };
  }

  wholeModuleOf(entry: FunctionEntry): WholeModuleOracle | undefined {
    const command = this.commandOf(entry);
    if (command && !this.wholeModules.has(entry.module))
      this.wholeModules.set(entry.module, new WholeModuleOracle(this.optimiserOf(command, entry)));
    return this.wholeModules.get(entry.module);
  }

  private commandOf(entry: FunctionEntry): Command | undefined {
    const { session, request } = this;
    const mayRun =
      ['captured', 'surveyed'].includes(session.info.origin.kind) && !request.interpretOnly;
    return mayRun ? session.commandOf(entry) : undefined;
  }

  private optimiserOf(command: Command, entry: FunctionEntry): RerunOptimiser {
    const optimiser =
      this.optimisers.get(entry.module) ??
      new RerunOptimiser(async (flags) => {
        const compiler = await this.compilerFor(command, entry);
        return this.inScratch(command, (around) => compiler.optimise(flags, around));
      });
    this.optimisers.set(entry.module, optimiser);
    return optimiser;
  }

  private async compilerFor(command: Command, { module }: FunctionEntry): Promise<Compiler> {
    const { session, request, signal, compilers } = this;
    this.isTrusted ??= !!request.trust || isOwn(session);
    if (!this.isTrusted)
      throw new Stop(
        'unknown',
        'this session was not made by you on this machine, so its command runs only with --trust',
      );
    if (isRedacted(command))
      throw new Stop('unknown', 'the session was saved without all of its command');
    const name = session.modules().find(({ id }) => id === module)?.name ?? '';
    const compiler = compilers.get(module) ?? Compiler.find(command, name, signal);
    compilers.set(module, compiler);
    return compiler;
  }

  private inScratch<Result>(
    { directory }: Command,
    use: (around: Surroundings) => Promise<Result>,
  ): Promise<Result> {
    return withScratchFolder((scratch) => use({ directory, scratch, signal: this.signal }));
  }

  private async verify(command: Command, entry: FunctionEntry): Promise<Objection | undefined> {
    const { session, request, invalid } = this;
    const [compiler, unit] = [
      await this.compilerFor(command, entry),
      unitOf(session, entry.module),
    ];
    const header = unit && functionHeader(unit.module, entry.name);
    const whole = session.moduleSource.bind(session, entry.module);
    if (!compiler.generatesCode || !unit || !header?.defined) return undefined;
    if (request.function === undefined) {
      const first =
        invalid.get(entry.module) ??
        this.inScratch(command, (around) => firstInvalid(compiler, whole()?.text ?? '', around));
      invalid.set(entry.module, first);
      if ((await first) !== entry.name) return undefined;
    }
    const text = unit.format === 'mir' ? (whole()?.text ?? '') : isolate(unit.module, header);
    return this.inScratch(command, (around) => objectionTo(compiler, text, entry.name, around));
  }

  private async withToolchain<Result>(
    command: Command,
    entry: FunctionEntry,
    use: (toolchain: Toolchain) => Promise<Result>,
  ): Promise<Result> {
    const { session } = this;
    const compiler = await this.compilerFor(command, entry);
    const module = unitOf(session, entry.module)?.module;
    if (!module) throw new Stop('unknown', 'the session lacks the module');
    const platform = await findPlatform(entry.target?.triple ?? module.triple ?? 'no triple');
    return this.inScratch(command, async (around) => {
      const assembly = session.assembly(entry.id);
      if (platform.misreads?.test(assembly ?? ''))
        throw new Stop('unknown', 'the processor takes some of its instructions for others');
      const options = `${command.argv.join(' ')} ${await compiler.impliedExtensions(module, around)}`;
      const { shortest, longest } = vectorLengthsOf(module, entry.name, options);
      const lengths = { shortest, longest: SCALABLE.test(assembly ?? '') ? longest : shortest };
      const toolchain = new InstalledToolchain(compiler, platform, assembly, lengths, around);
      try {
        return await use(toolchain);
      } finally {
        await toolchain.close();
      }
    });
  }
}

function unlessStopped(error: unknown): undefined {
  if (error instanceof Stop) return undefined;
  throw error;
}
