/**
 * The liberties that fast-math flags and a function's attributes give to floating-point operations.
 * Where one applies to the values at hand, step 0's result is undefined, and so matches anything.
 */
import { functionAttribute } from '../../../ir/attributes.ts';
import type { Module } from '../../../ir/module.ts';
import { FLOAT, scalarType, type Type } from '../../../model/type.ts';
import { classBit, classesNamed, findFormat } from '../floats.ts';
import type { Value } from '../values.ts';
import { eachLane, openValue, type Form } from './operations.ts';
import type { Site } from './site.ts';

export interface Liberties {
  /** An input or a result in one of these classes makes the result undefined. */
  readonly classes: bigint;
  /** Any arithmetic may be rounded otherwise. */
  readonly isInexact: boolean;
}

const ZERO = classesNamed(['zero']);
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

/** They only add and multiply. */
const RING_OPERATIONS = /^(f(add|sub|mul|neg|abs|ma|muladd)|vector\.reduce\.f(add|mul))$/;
const LANEWISE = /^(f(add|sub|mul|div|neg|abs|ma|muladd|cmp)|select|phi)$/;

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

/** Of those, only `nnan` and `ninf` give poison. */
export function poisonOf({ instr }: Site): Liberties {
  const { classes } = combined((instr.detail.flags ?? []).map((flag) => OF_FLAGS[flag]));
  return { ...NONE, classes: classes & ~ZERO };
}

function isIn(classes: bigint, value: Value, type: Type | undefined): boolean {
  if (Array.isArray(value)) return value.some((lane: Value) => isIn(classes, lane, type));
  const format = type && findFormat(scalarType(type));
  return typeof value === 'bigint' && !!format && (classBit(format, value) & classes) !== 0n;
}

/**
 * Whether it has so few bits, all near the point, that a product of two such numbers and a long sum of
 * them are exact. Then it does not matter in what order they are computed, or what is fused.
 */
function isShort(value: Value, type: Type): boolean {
  if (Array.isArray(value)) return value.every((lane: Value) => isShort(lane, type));
  const format = findFormat(scalarType(type));
  if (typeof value !== 'bigint' || !format || format.bits < 32 || format.bits > 64) return false;
  const sixteenths = 16 * format.toNumber(value);
  return Number.isInteger(sixteenths) && Math.abs(sixteenths) < 2 ** (format.fractionBits >> 1);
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
  const classes = givesReal ? liberties.classes : liberties.classes & ~ZERO;
  const watched = computes && form.name !== 'select' ? form.inputs : [];
  if (!(givesReal && isInexact) && (classes === 0n || !(givesReal || watched.some(isReal))))
    return undefined;
  const open = openValue(form, form.result);
  const [isRounded, isRing] = [givesReal && isInexact, RING_OPERATIONS.test(form.name)];
  if (isRounded && !isRing) return () => open;
  // In another order, a factor of zero may meet a product that has overflowed.
  const ofResult = isRounded ? classes | ZERO : classes;
  const ofInputs = isRing ? classes & ~ZERO : classes;
  const varies = (value: Value, type: Type, avoided: bigint): boolean =>
    isIn(avoided, value, type) || (isRounded && !isShort(value, type));
  const stands = (result: Value, inputs: readonly Value[]): boolean =>
    !varies(result, form.result, ofResult) &&
    !watched.some((type, at) => varies(inputs[at], type, ofInputs));
  if (!LANEWISE.test(form.name) || form.result.kind !== 'vector')
    return (result, inputs) => (stands(result, inputs) ? result : open);
  const lanewise = eachLane(form, ([result, ...inputs]) =>
    stands(result, inputs) ? result : undefined,
  );
  return (result, inputs) => lanewise([result, ...inputs]);
}
