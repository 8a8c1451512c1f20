/** Finds the `llvm-config` that belongs to the user's tool, and asks it how to build against LLVM. */
import { dirname, join } from 'node:path';
import { InputError } from '../../../src-core/support/errors.ts';
import { realPath } from '../../system/atomic-file.ts';
import { locate, runProgram } from '../../system/programs.ts';
import { splitWords } from '../capture/arguments.ts';

/** Why the probe cannot be used. The message is one line, and says what to do about it. */
export class ProbeUnavailable extends InputError {}

export interface LlvmInstallation {
  /** The path of its `llvm-config`. */
  readonly config: string;
  readonly version: string;
  readonly major: number;
  readonly binFolder: string;
  readonly libraryFolder: string;
  readonly includeFolder: string;
}

export interface WantedLlvm {
  /** The user's program, and where it runs. */
  readonly program: string;
  readonly directory: string;
  readonly major: number;
  /** The `llvm-config` that the user named. */
  readonly config?: string;
}

const [OLDEST, NEWEST] = [16, 22];

export async function findLlvm(wanted: WantedLlvm, signal: AbortSignal): Promise<LlvmInstallation> {
  const { program, major } = wanted;
  if (process.platform === 'darwin' || process.platform === 'win32') {
    throw new ProbeUnavailable("it needs the linker's --wrap, which this system's linker lacks");
  }
  // A newer LLVM is tried, since it may well build.
  if (major < OLDEST)
    throw new ProbeUnavailable(`it needs LLVM ${OLDEST} to ${NEWEST}, not ${major}`);
  for (const config of candidates(wanted)) {
    const found = await inspect(config, signal);
    if (found?.major === major) return found;
    if (wanted.config === undefined) continue;
    const cause = found
      ? `is of LLVM ${found.major}, and ${program} of ${major}`
      : 'is not llvm-config';
    throw new InputError(`${wanted.config} ${cause}`);
  }
  throw new ProbeUnavailable(
    `there is no llvm-config for ${program}; ${advice(major)}, or give --llvm-config`,
  );
}

export function advice(major: number): string {
  return `install llvm-${major}-dev, libzstd-dev, libxml2-dev, zlib1g-dev and g++ (Fedora: llvm-devel and llvm-static)`;
}

/** A distribution links `llc-22` to a folder that has the rest of that LLVM, as a build tree does. */
function candidates({ program, directory, major, config }: WantedLlvm): string[] {
  if (config !== undefined) return [locate(config, process.cwd()) ?? config];
  const path = locate(program, directory);
  const beside = path && join(dirname(realPath(path)), 'llvm-config');
  const others = [beside, `llvm-config-${major}`, `llvm-config${major}`, 'llvm-config'];
  return others.flatMap((name) => (name && locate(name, directory)) ?? []);
}

async function inspect(config: string, signal: AbortSignal): Promise<LlvmInstallation | undefined> {
  const questions = ['--version', '--bindir', '--libdir', '--includedir'];
  const { status, output } = await runProgram([config, ...questions], { signal });
  const [version, binFolder, libraryFolder, includeFolder] = output.toString().split('\n');
  if (status !== 0 || !includeFolder) return undefined;
  return { config, version, major: parseInt(version), binFolder, libraryFolder, includeFolder };
}

export async function askConfig(
  llvm: LlvmInstallation,
  questions: readonly string[],
  signal: AbortSignal,
): Promise<string[]> {
  const { status, output } = await runProgram([llvm.config, ...questions], { signal });
  if (status === 0) return splitWords(output.toString());
  throw new ProbeUnavailable(
    `LLVM ${llvm.major}'s static libraries are missing; ${advice(llvm.major)}`,
  );
}
