/** Generates C functions with random signatures: the callees in one file, and their caller in another. */
import type { Random } from '../../support/random.ts';

interface CType {
  name: string;
  /** The path of each scalar within it, with that scalar's type. */
  leaves: [path: string, scalar: string][];
}

const SCALARS = [
  '_Bool',
  'signed char',
  'unsigned char',
  'short',
  'unsigned short',
  'int',
  'long long',
  'float',
  'double',
];
/** The types that survive the default promotions of a variadic call. */
const PROMOTED = ['int', 'long long', 'double'];

const scalar = (name: string): CType => ({ name, leaves: [['', name]] });
const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));

/** What only the 64-bit ABI has registers for: 128-bit scalars, and short vectors. */
const WIDE_SCALARS = ['long double', '__int128'];
const VECTORS = [
  ['float', 2],
  ['signed char', 8],
  ['int', 4],
  ['double', 2],
] as const;

function vectorType([element, count]: (typeof VECTORS)[number], index: number) {
  return {
    name: `v${index}`,
    leaves: times(count, (at): [string, string] => [`[${at}]`, element]),
    declaration: `typedef ${element} v${index} __attribute__((vector_size(${count} * sizeof(${element}))));`,
  };
}

function randomStruct(index: number, random: Random, extras: string[]) {
  const uniform = random.below(3) === 0 ? random.pick(['float', 'double', ...extras]) : undefined;
  const members = times(1 + random.below(4), (at) => ({
    name: `m${at}`,
    type: uniform ?? random.pick(SCALARS),
    count: random.pick([1, 1, 1, 1, 1, 3, 19]),
  }));
  const packed = random.below(6) === 0 ? '__attribute__((packed))' : '';
  const body = members.map(({ name, type, count }) => `${type} ${name}[${count}];`).join(' ');
  const leaves = members.flatMap(({ name, type, count }) =>
    times(count, (at): [string, string] => [`.${name}[${at}]`, type]),
  );
  return {
    name: `struct s${index}`,
    leaves,
    declaration: `struct ${packed} s${index} { ${body} };`,
  };
}

function filled({ name, leaves }: CType, variable: string, random: Random) {
  const value = (type: string) =>
    type === 'long long' || WIDE_SCALARS.includes(type)
      ? `(${type})${random.below(2 ** 53)}LL * ${type === 'long long' ? -3 : -123456789}`
      : `(${type})(${random.below(2 ** 20) - 2 ** 19}${/float|double/.test(type) ? '.25' : ''})`;
  return `${name} ${variable}; ${leaves.map(([path, type]) => `${variable}${path} = ${value(type)};`).join(' ')}`;
}

function shown({ leaves }: CType, variable: string) {
  const show = (value: string, type: string) =>
    WIDE_SCALARS.includes(type)
      ? `whole((__int128)${value}); whole((__int128)${value} >> 64);`
      : `${/float|double/.test(type) ? 'real' : 'whole'}(${value});`;
  return leaves.map(([path, type]) => show(variable + path, type)).join(' ');
}

function randomFunction(name: string, structs: CType[], random: Random) {
  const anyOf = (scalars: string[]) =>
    random.below(3) === 0 ? random.pick(structs) : scalar(random.pick(scalars));
  const result = anyOf(SCALARS);
  const variadic = random.below(3) === 0 ? times(1 + random.below(10), () => anyOf(PROMOTED)) : [];
  const fixed = [
    ...times(random.below(variadic.length > 0 ? 4 : 12), () => anyOf(SCALARS)),
    anyOf(PROMOTED),
  ];
  const all = [...fixed, ...variadic];
  const parameters = [
    ...fixed.map((type, at) => `${type.name} a${at}`),
    ...(variadic.length > 0 ? ['...'] : []),
  ];
  const head = `${result.name} ${name}(${parameters.join(', ')})`;
  const fetches = variadic.map(
    (type, at) => `${type.name} a${fixed.length + at} = va_arg(list, ${type.name});`,
  );
  const start =
    variadic.length > 0
      ? `va_list list; va_start(list, a${fixed.length - 1}); ${fetches.join(' ')} va_end(list);`
      : '';
  const call = `${result.name} r = ${name}(${all.map((_, at) => `a${at}`).join(', ')});`;
  return {
    callee: `${head} { ${start} ${all.map((type, at) => shown(type, `a${at}`)).join(' ')} ${filled(result, 'r', random)} return r; }`,
    caller: `${head};\nvoid try_${name}(void) { ${all.map((type, at) => filled(type, `a${at}`, random)).join(' ')} ${call} ${shown(result, 'r')} puts("${name}"); }`,
  };
}

/** The program prints every scalar that is passed or returned. */
export function signaturePrograms(count: number, random: Random, wide = false) {
  const extras = wide ? WIDE_SCALARS : [];
  const structs = [
    ...times(16, (index) => randomStruct(index, random, extras)),
    ...(wide ? VECTORS.map(vectorType) : []),
  ];
  const types = [...structs, ...extras.map(scalar)];
  const functions = times(count, (index) => randomFunction(`f${index}`, types, random));
  const head = [
    '#include <stdarg.h>',
    '#include <stdio.h>',
    'void whole(long long); void real(double);',
    ...structs.map(({ declaration }) => declaration),
  ];
  const printers =
    'void whole(long long x) { printf("%lld ", x); }\nvoid real(double x) { printf("%.2f ", x); }';
  const main = `int main(void) { ${times(count, (index) => `try_f${index}();`).join(' ')} }`;
  return {
    callees: [...head, ...functions.map(({ callee }) => callee)].join('\n'),
    caller: [...head, printers, ...functions.map(({ caller }) => caller), main].join('\n'),
  };
}
