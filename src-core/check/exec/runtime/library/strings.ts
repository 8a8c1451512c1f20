/** The functions of `string.h` that the optimiser folds, or turns into one another. */
import { I8, intType } from '../../../../model/type.ts';
import type { Scalar, Value } from '../../values.ts';
import { plainAccess, type World } from '../../world/world.ts';
import { copyMemory, payForBytes } from '../memory.ts';
import { advanced, byteAt, bytesAt, numberIn, stringAt, type LibraryTable } from './function.ts';

/** Pads the text with zeros to `size` bytes, and gives where it ends. */
function put(world: World, to: Value, text: string, size = text.length + 1): Scalar {
  const padded = text.padEnd(payForBytes(world, size), '\0');
  const cells = Array.from(padded, (character) => character.charCodeAt(0));
  if (size > 0) world.store(to as Scalar, cells, plainAccess(I8));
  return advanced(world, to, text.length);
}

function copy(world: World, [to, from, limit]: readonly Value[]): Scalar {
  const size = limit === undefined ? undefined : numberIn(limit);
  return put(world, to, stringAt(world, from, size), size);
}

function append(world: World, [to, from, limit]: readonly Value[]): Value {
  const text = stringAt(world, from, limit === undefined ? Infinity : numberIn(limit));
  put(world, advanced(world, to, stringAt(world, to).length), text);
  return to;
}

function compare(world: World, [left, right, limit]: readonly Value[]): bigint {
  const most = limit === undefined ? Infinity : numberIn(limit);
  for (let index = 0; index < most; index++) {
    const [a, b] = [byteAt(world, left, index), byteAt(world, right, index)];
    if (a !== b || a === 0) return BigInt(Math.sign(a - b));
  }
  return 0n;
}

function copyAndGiveStart(world: World, inputs: readonly Value[]): Value {
  copy(world, inputs);
  return inputs[0];
}

function wideLength(world: World, [text]: readonly Value[]): bigint {
  const size = Number(/"wchar_size", i32 (\d)/.exec(world.program.module.source.text)?.[1] ?? 4);
  for (let length = 0; ; length++) {
    world.spend(1);
    const unit = world.read(
      advanced(world, text, size * length),
      plainAccess(intType(8 * size), size),
    );
    if (numberIn(unit) === 0) return BigInt(length);
  }
}

const byteIn = (value: Value): number => numberIn(value) & 0xff;

function search(find: (text: string, character: string) => number): LibraryTable[string] {
  return {
    takes: 'pi',
    run(world, [text, wanted]): Scalar {
      const index = find(`${stringAt(world, text)}\0`, String.fromCharCode(byteIn(wanted)));
      return index < 0 ? 0n : advanced(world, text, index);
    },
  };
}

export const STRINGS: LibraryTable = {
  strlen: { takes: 'p', run: (world, [text]) => BigInt(stringAt(world, text).length) },
  strnlen: {
    takes: 'pi',
    run: (world, [text, most]) => BigInt(stringAt(world, text, numberIn(most)).length),
  },
  wcslen: { takes: 'p', run: wideLength },
  strcmp: { takes: 'pp', run: compare },
  strncmp: { takes: 'ppi', run: compare },
  strcpy: { takes: 'pp', run: copyAndGiveStart },
  strncpy: { takes: 'ppi', run: copyAndGiveStart },
  stpcpy: { takes: 'pp', run: copy },
  stpncpy: { takes: 'ppi', run: copy },
  strcat: { takes: 'pp', run: append },
  strncat: { takes: 'ppi', run: append },
  strchr: search((text, character) => text.indexOf(character)),
  strrchr: search((text, character) => text.lastIndexOf(character)),
  memchr: {
    takes: 'pii',
    run(world, [bytes, wanted, size]): Scalar {
      const { length } = bytesAt(world, bytes, numberIn(size), byteIn(wanted));
      return length < numberIn(size) ? advanced(world, bytes, length) : 0n;
    },
  },
  mempcpy: {
    takes: 'ppi',
    run(world, inputs): Scalar {
      copyMemory(world, inputs, false);
      return advanced(world, inputs[0], numberIn(inputs[2]));
    },
  },
};
