/** Reads the arguments that a user gives to a function. */
import type { Type } from '../../model/type.ts';
import { InputError } from '../../support/errors.ts';
import { findFormat } from './floats.ts';
import { memberTypes } from './values.ts';
import { choiceKey, Purpose } from './world/chooser.ts';
import type { Subject } from './world/reference.ts';

const WORDS = new Map(Object.entries({ true: 1n, false: 0n, null: 0n }));
const REALS = new Map(Object.entries({ inf: Infinity, '-inf': -Infinity, nan: NaN }));

/** Gives the choices that they fix. `_` leaves an argument to be generated. */
export function pinArguments(subject: Subject, texts: readonly string[] = []): Map<number, bigint> {
  const { parameters, text: spelling } = subject.signature.type;
  if (texts.length > parameters.length) {
    throw new InputError(
      `${texts.length} arguments are too many for ${subject.fn.name}: ${spelling}`,
    );
  }
  const pinned = new Map<number, bigint>();
  texts.forEach((text, index) => {
    if (text.trim() === '_') return;
    const value = parse(subject, text.trim(), parameters[index]);
    if (value === undefined) {
      const wanted = `argument ${index + 1} of ${subject.fn.name} is ${parameters[index].text}`;
      throw new InputError(`${wanted}, which '${text}' is not; give _ to have it generated`);
    }
    pinned.set(choiceKey(Purpose.Argument, index), value);
  });
  return pinned;
}

function parse({ program }: Subject, text: string, type: Type): bigint | undefined {
  if (memberTypes(program.layout, type)) return undefined;
  const format = findFormat(type);
  if (format) {
    const value =
      REALS.get(text.toLowerCase()) ??
      (text === '' || Number.isNaN(Number(text)) ? undefined : Number(text));
    return value === undefined ? undefined : format.fromNumber(value);
  }
  const number = /^(-?)(\d+|0x[\da-f]+)$/i.exec(text);
  if (!number) return WORDS.get(text);
  const value = BigInt(number[2]) * (number[1] ? -1n : 1n);
  const bits = program.layout.bitsOf(type);
  return BigInt.asUintN(bits, value) === value || BigInt.asIntN(bits, value) === value
    ? value
    : undefined;
}
