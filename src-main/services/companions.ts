/** Finds the other tools of one release of LLVM. */
import { dirname, join } from 'node:path';
import { realPath } from '../system/atomic-file.ts';
import { llvmVersion, locate } from '../system/programs.ts';
import type { Tool } from './capture/tool.ts';

/** `NAME-MAJOR`, or plain `NAME` if that is of this release. */
export async function releaseOnPath(name: string, major: number): Promise<string | undefined> {
  if (locate(`${name}-${major}`, '.')) return `${name}-${major}`;
  return locate(name, '.') && (await llvmVersion(name))?.major === major ? name : undefined;
}

/** The one beside the tool, since that may be a patched build. Its name on the PATH reads better. */
export async function companionOf(
  { command, version }: Tool,
  name: string,
): Promise<string | undefined> {
  const path = locate(command.argv[0], command.directory);
  const beside = path && locate(join(dirname(realPath(path)), name), '.');
  const named = await releaseOnPath(name, version.major);
  const found = named && locate(named, '.');
  return beside && (!found || realPath(found) !== realPath(beside)) ? beside : named;
}
