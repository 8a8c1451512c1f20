/** A function of the C or C++ library that has its real meaning when a whole module runs. */
import { I8, type Type } from '../../../../model/type.ts';
import { offsetPointer } from '../../ir/pointers.ts';
import { undefinedBehaviour } from '../../stop.ts';
import { bitsOf, type Scalar, type Value } from '../../values.ts';
import { plainAccess, type World } from '../../world/world.ts';

export interface LibraryFunction {
  /** A letter for each parameter: `p` for a pointer, and `i` for an integer. A last `.` stands for any more. */
  readonly takes: string;
  /** An integer result is cut to the width of the call's. */
  run(world: World, inputs: readonly Value[], types: readonly Type[]): Value;
}

export type LibraryTable = Readonly<Record<string, LibraryFunction | undefined>>;

export function numberIn(value: Value): number {
  return Number(bitsOf(value) ?? undefinedBehaviour('the library is given an undefined value'));
}

export function advanced(world: World, pointer: Value, bytes: number): Scalar {
  const base = (pointer ?? undefinedBehaviour('a pointer is undefined')) as NonNullable<Scalar>;
  return offsetPointer(base, BigInt(bytes), world.program.layout.pointerBits);
}

export function byteAt(world: World, pointer: Value, index: number): number {
  world.spend(1);
  return numberIn(world.read(advanced(world, pointer, index), plainAccess(I8)));
}

/** The bytes up to `end`, one in each character. Without an `end`, there are exactly `most`. */
export function bytesAt(world: World, pointer: Value, most: number, end?: number): string {
  let text = '';
  for (let byte; text.length < most && (byte = byteAt(world, pointer, text.length)) !== end;)
    text += String.fromCharCode(byte);
  return text;
}

export function stringAt(world: World, pointer: Value, most = Infinity): string {
  return bytesAt(world, pointer, most, 0);
}
