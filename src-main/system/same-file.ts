/** Keeps a run from writing over what it reads. */
import { resolve } from 'node:path';
import { InputError } from '../../src-core/support/errors.ts';
import { statIfThere } from './atomic-file.ts';
import { withFileErrors } from './file-errors.ts';

type Paths = readonly (string | undefined)[];

/** Throws if an output is an input or another output, under any name or link. */
export function refuseOverwrite(inputs: Paths, outputs: Paths): void {
  const taken = named(inputs).map((path) => ({ path, role: 'an input' }));
  for (const output of named(outputs)) {
    const clash = taken.find(({ path }) => isSameFile(path, output));
    if (clash)
      throw new InputError(`cannot write ${output}: it is ${clash.role}; choose another name`);
    taken.push({ path: output, role: 'another output of this run' });
  }
}

function named(paths: Paths): string[] {
  return paths.filter((path): path is string => path !== undefined && path !== '-');
}

function isSameFile(first: string, second: string): boolean {
  const [one, other] = [first, second].map((path) =>
    withFileErrors('read', path, () => statIfThere(path)),
  );
  if (!one || !other) return resolve(first) === resolve(second);
  return one.isFile() && one.dev === other.dev && one.ino === other.ino;
}
