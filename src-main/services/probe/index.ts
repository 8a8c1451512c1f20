/** Captures a command with the probe, a job at a time. */
import { readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { differingFunctions, differingObjects } from '../../../src-core/sources/probe/same-code.ts';
import type { SessionWriter } from '../../store/session-writer.ts';
import { realPath, statIfThere } from '../../system/atomic-file.ts';
import { upToLastCompile, type Job } from '../capture/jobs.ts';
import { runToEnd, type Finished, type Surroundings } from '../capture/run.ts';
import type { Tool } from '../capture/tool.ts';
import type { Companions, ImportReport } from '../import/stream.ts';
import type { JobContext } from '../job.ts';
import { built } from './build.ts';
import { ProbedJob, type ProbeSetting } from './job.ts';
import { findLlvm, ProbeUnavailable } from './llvm-config.ts';
import { saveRun } from './saving.ts';

export { ProbeUnavailable } from './llvm-config.ts';

export interface ProbeRequest {
  readonly tool: Tool;
  /** The command's jobs, and the same with their outputs in the scratch folder. */
  readonly jobs: readonly Job[];
  readonly rehearsals: readonly Job[];
  readonly llvmConfig: string | undefined;
  readonly onlyFunction: string | undefined;
  readonly around: Surroundings;
  /** For when llc compiles another compiler's units. That one's code is in `UNIT.o` or `UNIT.s`. */
  readonly standsInFor?: { readonly input: string; readonly units: readonly string[] };
  /** Starts the user's own command, the first time that it is called. */
  readonly runCommand: () => Promise<Finished>;
}

/** The probe builds llc's usual pipeline, from the libraries that LLVM was installed with. */
const OTHER_PIPELINE = /^--?(passes|enable-new-pm|load|load-pass-plugin|compile-twice)(=|$)/;

/** Why the probe is not meant for a command, if it is not. */
export function outsideTheProbe(
  { kind }: Tool,
  jobs: readonly Job[],
  directory: string,
): string | undefined {
  if (kind === 'opt' || jobs.some(({ product }) => product === 'ir'))
    return 'the command stops before code generation';
  const isInPlace = ({ input, output }: Job): boolean =>
    input !== undefined &&
    realPath(resolve(directory, input)) === realPath(resolve(directory, output));
  if (jobs.some(isInPlace)) return 'the command overwrites its input';
  const option =
    kind === 'llc' ? jobs[0].argv.find((word) => OTHER_PIPELINE.test(word)) : undefined;
  return option && `it does not take ${option.split('=')[0]}`;
}

export class ProbeCapture {
  readonly jobs: ProbedJob[] = [];

  constructor(
    private readonly request: ProbeRequest,
    private readonly context: JobContext,
  ) {}

  /** Throws `ProbeUnavailable`. When it is cancelled, what it has recorded can still be saved. */
  async run(): Promise<void> {
    const { request, context } = this;
    const { tool, rehearsals, around } = request;
    const { argv, directory } = tool.command;
    const wanted = {
      program: argv[0],
      directory,
      major: tool.version.major,
      config: request.llvmConfig,
    };
    const llvm = await findLlvm(wanted, around.signal);
    const probe = await built('probe', llvm, context);
    const plugin = tool.kind === 'clang' ? await built('plugin', llvm, context) : undefined;
    const setting: ProbeSetting = {
      ...request,
      llvm,
      probe,
      plugin,
      context,
      isOnlyJob: rehearsals.length === 1 && !request.standsInFor,
      comparesBytes: request.standsInFor !== undefined,
    };
    const needed = upToLastCompile(rehearsals);
    for (const [index, job] of needed.entries()) {
      if (!job.product) {
        await runToEnd(job.argv, around);
        continue;
      }
      const folder = join(around.scratch, `probe-${index}`);
      const probed = new ProbedJob(job, request.jobs[index].output, folder, setting);
      this.jobs.push(probed);
      await probed.run();
      const { reference, object } = probed;
      const unit = request.standsInFor?.units[index];
      if (!reference || !object || unit === undefined) continue;
      const names = probed.recording?.functions.map(({ name }) => name) ?? [];
      const { text } = reference;
      probed.differing = [...new Set([...probed.differing, ...unlike(unit, text, object, names)])];
    }
    if (this.jobs.every(({ recording }) => recording?.functions.length === 0)) {
      throw new ProbeUnavailable('it met no function');
    }
  }

  /** Leaves out the functions whose code is not the tool's. The caller finishes `writer`. */
  save(writer: SessionWriter, companions: Companions): ImportReport {
    const { standsInFor } = this.request;
    const saved = this.jobs.flatMap((probed) => {
      const {
        job: { input },
        recording,
        differing,
        crash,
        emitted,
        packedText,
      } = probed;
      if (!recording) return [];
      const name = standsInFor && basename(input ?? '', '.rcgu.bc');
      const run = {
        recording,
        path: standsInFor?.input ?? input,
        name,
        differing,
        crash,
        emitted,
        packedText,
      };
      return saveRun(writer, run, companions);
    });
    const llvmMessages = this.jobs.flatMap(({ crash, recording }) => [
      ...new Set(
        recording?.generator.module.diagnostics.map(({ message }) => `LLVM reported: ${message}`),
      ),
      ...(crash ? [`LLVM crashed:\n${crash.text}`] : []),
    ]);
    for (const notice of llvmMessages) writer.addNotice(notice);
    return {
      functions: saved.length,
      inlinedAway: saved.filter(({ isInlinedAway }) => isInlinedAway).length,
      steps: saved.reduce((sum, { timeline }) => sum + (timeline?.lastStep ?? 0), 0),
      crashed: this.jobs.some(({ crash }) => crash),
      notices: llvmMessages,
      llvmMessages,
    };
  }
}

/** The functions whose code is not what the compiler made of a unit. If it crashed, it made none. */
function unlike(
  unit: string,
  assembly: string,
  object: Buffer,
  names: readonly string[],
): string[] {
  if (statIfThere(`${unit}.o`)) return differingObjects(readFileSync(`${unit}.o`), object, names);
  if (!statIfThere(`${unit}.s`)) return [];
  return differingFunctions(readFileSync(`${unit}.s`, 'utf8'), assembly, names);
}
