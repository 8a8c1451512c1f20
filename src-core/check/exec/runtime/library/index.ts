/** The part of the C and C++ libraries that a small program uses, and that the optimiser rewrites calls of. */
import type { Type } from '../../../../model/type.ts';
import { INTEGER_INTRINSICS } from '../../ir/integers.ts';
import { bitsOf } from '../../values.ts';
import { ALLOCATION } from './allocation.ts';
import type { LibraryFunction, LibraryTable } from './function.ts';
import { PRINTING } from './printing.ts';
import { STRINGS } from './strings.ts';

const ABSOLUTE: LibraryFunction = {
  takes: 'i',
  run({ program }, [input], [type]) {
    const [value, bits] = [bitsOf(input), program.layout.bitsOf(type)];
    return value === undefined ? undefined : INTEGER_INTRINSICS.abs({ bits }, value, 1n, 0n);
  },
};

const LIBRARY: LibraryTable = {
  ...PRINTING,
  ...STRINGS,
  ...ALLOCATION,
  abs: ABSOLUTE,
  labs: ABSOLUTE,
  llabs: ABSOLUTE,
};

const LETTERS: Readonly<Record<string, string | undefined>> = { pointer: 'p', int: 'i' };

/** Undefined unless the library has such a function, and it takes arguments of these types. */
export function findLibraryFunction(
  name: string,
  types: readonly Type[],
): LibraryFunction | undefined {
  const found = Object.hasOwn(LIBRARY, name) ? LIBRARY[name] : undefined;
  const given = types.map(({ kind }) => LETTERS[kind] ?? '?').join('');
  const fits = found?.takes.endsWith('.')
    ? given.startsWith(found.takes.slice(0, -1))
    : given === found?.takes;
  return fits ? found : undefined;
}
