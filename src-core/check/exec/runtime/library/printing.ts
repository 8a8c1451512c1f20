/**
 * Printing. The optimiser turns `printf("%s\n", name)` into `puts(name)`, so the event is what is printed, and not
 * the call. Strings and characters are filled in. Numbers stay operands of the event, which needs no formatting
 * and lets an undefined one match anything.
 */
import { PTR, type Type } from '../../../../model/type.ts';
import { spell } from '../../show.ts';
import { cannotExecute, undefinedBehaviour } from '../../stop.ts';
import type { Value } from '../../values.ts';
import type { World } from '../../world/world.ts';
import { bytesAt, numberIn, stringAt, type LibraryTable } from './function.ts';

interface Operand {
  readonly value: Value;
  readonly type: Type;
}

const CONVERSION = /%[-+ #0']*(?:\d+|\*)?(?:\.(?:\d+|\*)?)?[hljztL]*./g;

/** `stream` is absent for standard output, which then matches any. Gives a stand-in for the count of bytes. */
function print(world: World, text: string, stream?: Value, numbers: Operand[] = []): bigint {
  const { program } = world;
  const operands = numbers.map(({ value, type }) => program.codec.encode(value, type));
  const quoted = `the output ${JSON.stringify(text)}`;
  const spelled = numbers.map(({ value, type }) => spell(program, value, type)).join(', ');
  const given = stream === undefined ? undefined : program.codec.encode(stream, PTR);
  if (text !== '')
    world.signal(quoted, [given, ...operands], `${quoted}${spelled && ` of ${spelled}`}`);
  return BigInt(text.length);
}

const characterOf = (value: Value): string => String.fromCharCode(numberIn(value) & 0xff);

function printFormatted(
  world: World,
  inputs: readonly Value[],
  types: readonly Type[],
  stream?: Value,
): bigint {
  const [format, ...rest] = inputs.map((value, at) => ({ value, type: types[at] }));
  const numbers: Operand[] = [];
  const next = (): Operand => rest.shift() ?? undefinedBehaviour('a format lacks an argument');
  const text = stringAt(world, format.value).replace(CONVERSION, (conversion) => {
    if (conversion === '%%') return '%';
    if (conversion === '%c') return characterOf(next().value);
    if (conversion === '%s') return stringAt(world, next().value);
    if (/[n$]|[l*].*s/.test(conversion)) cannotExecute(`the format ${conversion}`);
    if (conversion.endsWith('s')) {
      const precision = Number(/\.(\d*)/.exec(conversion)?.[1] ?? Infinity);
      return `${conversion}(${stringAt(world, next().value, precision)})`;
    }
    numbers.push(...conversion.split('*').map(next));
    return conversion;
  });
  return print(world, text, stream, numbers);
}

function putCharacter(world: World, [character, stream]: readonly Value[]): bigint {
  print(world, characterOf(character), stream);
  return BigInt(numberIn(character) & 0xff);
}

export const PRINTING: LibraryTable = {
  printf: { takes: 'p.', run: (world, inputs, types) => printFormatted(world, inputs, types) },
  fprintf: {
    takes: 'pp.',
    run: (world, [stream, ...rest], types) => printFormatted(world, rest, types.slice(1), stream),
  },
  puts: { takes: 'p', run: (world, [text]) => print(world, `${stringAt(world, text)}\n`) },
  fputs: {
    takes: 'pp',
    run: (world, [text, stream]) => print(world, stringAt(world, text), stream),
  },
  putchar: { takes: 'i', run: putCharacter },
  putc: { takes: 'ip', run: putCharacter },
  fputc: { takes: 'ip', run: putCharacter },
  fwrite: {
    takes: 'piip',
    run(world, [bytes, size, count, stream]): Value {
      const written = print(world, bytesAt(world, bytes, numberIn(size) * numberIn(count)), stream);
      return written === 0n ? 0n : count;
    },
  },
  fflush: { takes: 'p', run: () => 0n },
};
