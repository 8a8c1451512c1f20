/** Finds the reference material, which is other people's work and is read in place. */
import { join } from 'node:path';

export function referencePath(...parts: readonly string[]): string {
  const folder = process.env.SPILLWAY_REFERENCE;
  if (!folder)
    throw new Error('set SPILLWAY_REFERENCE to the folder that holds cases/ and corpus/');
  return join(folder, ...parts);
}
