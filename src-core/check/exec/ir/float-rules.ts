/**
 * The liberties that fast-math flags and a function's attributes give to floating-point operations.
 * Where one applies to the values at hand, step 0's result is undefined, and so matches anything.
 */
import { functionAttribute } from '../../../ir/attributes.ts';
import type { Module } from '../../../ir/module.ts';
import { FLOAT, scalarType, type Type } from '../../../model/type.ts';
import { classBit, classesNamed, findFormat } from '../floats.ts';
import type { Value } from '../values.ts';
import { openValue, type Form } from './operations.ts';
import type { Site } from './site.ts';

export interface Liberties {
  /** An input or a result in one of these classes makes the result undefined. */
  readonly classes: bigint;
  /** Any arithmetic may be rounded otherwise. */
  readonly isInexact: boolean;
}

const NONE: Liberties = { classes: 0n, isInexact: false };
const INEXACT: Liberties = { classes: 0n, isInexact: true };
const avoiding = (...names: string[]): Liberties => ({ ...NONE, classes: classesNamed(names) });

const OF_FLAGS: Readonly<Record<string, Liberties | undefined>> = {
  nnan: avoiding('nan'),
  ninf: avoiding('inf'),
  nsz: avoiding('zero'),
  reassoc: INEXACT,
  contract: INEXACT,
  arcp: INEXACT,
  afn: INEXACT,
  fast: { ...avoiding('nan', 'inf', 'zero'), isInexact: true },
};

/** Each attribute, when it is "true", puts a flag on the whole function. */
const FLAGS_OF_ATTRIBUTES = {
  'no-nans-fp-math': 'nnan',
  'no-infs-fp-math': 'ninf',
  'no-signed-zeros-fp-math': 'nsz',
  'approx-func-fp-math': 'afn',
  'less-precise-fpmad': 'contract',
  'unsafe-fp-math': 'fast',
};

/** They round nothing. */
const EXACT_OPERATIONS = ['phi', 'select', 'fcmp'];

function combined(all: readonly (Liberties | undefined)[]): Liberties {
  return {
    classes: all.reduce((mask, one) => mask | (one?.classes ?? 0n), 0n),
    isInexact: all.some((one) => one?.isInexact),
  };
}

/** llc's `-fp-contract=fast` leaves no trace in the IR. Its other options become attributes. */
export function flagsImpliedBy(argv: readonly string[]): string[] {
  return /(^| )--?fp-contract[= ]fast/.test(argv.join(' ')) ? ['contract'] : [];
}

export function libertiesOfFunction(
  module: Module,
  name: string,
  impliedFlags: readonly string[] = [],
): Liberties {
  const valueOf = (attribute: string): string | undefined =>
    functionAttribute(module, name, attribute)?.value;
  const flushes = ['denormal-fp-math', 'denormal-fp-math-f32'].some(
    (attribute) => !/^ieee(,ieee)?$/.test(valueOf(attribute) ?? 'ieee'),
  );
  const flagged = Object.entries(FLAGS_OF_ATTRIBUTES).map(([attribute, flag]) =>
    valueOf(attribute) === 'true' ? OF_FLAGS[flag] : undefined,
  );
  return combined([
    ...flagged,
    ...impliedFlags.map((flag) => OF_FLAGS[flag]),
    flushes ? avoiding('sub') : undefined,
  ]);
}

/** LLVM computes vectors of `float` with 32-bit Arm's NEON and MVE, although those flush denormals. */
function flushesLanes({ program, inputs, result }: Site): boolean {
  const isOfFloats = (type: Type): boolean => type.kind === 'vector' && type.element === FLOAT;
  const isArm = program.foreign && /^(arm|thumb)(?!64)/.test(program.module.triple ?? '');
  return isArm && [result, ...inputs].some(isOfFloats);
}

export function libertiesOf(site: Site): Liberties {
  const { flags = [], metadata = [] } = site.instr.detail;
  const computes =
    /^(f[a-z]+|m(in|ax).*|sqrt|vector\.reduce\..*)$/.test(site.name) && site.name !== 'freeze';
  const isImprecise = metadata.some(({ kind }) => kind === 'fpmath');
  return combined([
    site.liberties,
    computes && flushesLanes(site) ? avoiding('sub') : NONE,
    ...flags.map((flag) => OF_FLAGS[flag]),
    isImprecise ? INEXACT : NONE,
  ]);
}

function isIn(classes: bigint, value: Value, type: Type | undefined): boolean {
  if (Array.isArray(value)) return value.some((lane: Value) => isIn(classes, lane, type));
  const format = type && findFormat(scalarType(type));
  return typeof value === 'bigint' && !!format && (classBit(format, value) & classes) !== 0n;
}

/**
 * What becomes of an operation's result, or undefined if it always stands. `computes` is false for a
 * call whose callee is not executed.
 */
export function resultUnder(
  liberties: Liberties,
  form: Form,
  computes: boolean,
): ((result: Value, inputs: readonly Value[]) => Value) | undefined {
  const isReal = (type: Type): boolean => scalarType(type).kind === 'float';
  const givesReal = isReal(form.result);
  const isInexact = liberties.isInexact && computes && !EXACT_OPERATIONS.includes(form.name);
  // The sign of a zero shows only in a floating-point result.
  const classes = givesReal ? liberties.classes : liberties.classes & ~classesNamed(['zero']);
  const watched = computes && form.name !== 'select' ? form.inputs : [];
  if (!(givesReal && isInexact) && (classes === 0n || !(givesReal || watched.some(isReal))))
    return undefined;
  const open = openValue(form, form.result);
  if (givesReal && isInexact) return () => open;
  return (result, inputs) =>
    isIn(classes, result, form.result) ||
    watched.some((type, at) => isIn(classes, inputs[at], type))
      ? open
      : result;
}
