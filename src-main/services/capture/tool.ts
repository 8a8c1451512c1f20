/** Finds out which of LLVM's tools a command runs, and which release of it. */
import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import type { Command } from '../../../src-core/session/contents.ts';
import { InputError } from '../../../src-core/support/errors.ts';
import { statIfThere } from '../../system/atomic-file.ts';
import { withFileErrors } from '../../system/file-errors.ts';
import { llvmVersion, type LlvmVersion } from '../../system/programs.ts';

export interface Tool {
  readonly kind: 'llc' | 'opt' | 'clang';
  readonly version: LlvmVersion;
  readonly command: Command;
}

export async function identifyTool(command: Command, signal?: AbortSignal): Promise<Tool> {
  const { argv, directory } = command;
  const program = argv.at(0);
  if (program === undefined) {
    throw new InputError('give the command after --, such as: -- llc f.ll');
  }
  checkFolder(directory);
  const kind = /(?:^|[-_.])(llc|opt|clang)(?:$|[-_.+\d])/.exec(basename(program))?.[1];
  const version = kind && (await llvmVersion(program, { directory, signal }));
  if (kind && version) return { kind: kind as Tool['kind'], version, command };
  const remedy =
    'for a build, give --build; for other tools than rustc, save a -print-after-all log and use `spillway import`';
  throw new InputError(`${program} is not llc, opt or clang; ${remedy}`);
}

/** The system reports a missing folder as it does a missing program. */
export function checkFolder(directory: string): void {
  const folder = withFileErrors('read', directory, () => statIfThere(directory));
  if (!folder?.isDirectory()) {
    const cause = folder ? 'it is not a folder' : 'there is no such folder';
    throw new InputError(`cannot run the command in ${directory}: ${cause}`);
  }
}

/** No shell reads what is typed into the app, so `~` for the home folder is expanded here. */
export function commandAsTyped(argv: readonly string[], directory = '.'): Command {
  return { argv: argv.map(withHome), directory: resolve(withHome(directory)) };
}

export function withHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, homedir);
}
