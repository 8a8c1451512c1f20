/** The intrinsics that only compute. */
import { scalarType, type Type } from '../../../model/type.ts';
import { classBit, formatOf } from '../floats.ts';
import { bitsOf, type Scalar, type Value } from '../values.ts';
import { ARITHMETIC, INTEGER_INTRINSICS, overflows, saturate } from './integers.ts';
import {
  eachLane,
  onBits,
  operationFor,
  real,
  widthOf,
  type Form,
  type Operation,
} from './operations.ts';
import { maskPointer } from './pointers.ts';
import { REAL_INTRINSICS } from './reals.ts';
import { SCALING_INTRINSICS } from './scaling.ts';

const { asIntN, asUintN } = BigInt;

function withOverflow(form: Form, signed: boolean, name: string): Operation {
  const lanes = { ...form, result: form.inputs[0] };
  const [bits, compute] = [widthOf(form, lanes.result), ARITHMETIC[name]];
  const value = onBits(lanes, ([a, b]) => asUintN(bits, compute(a, b)));
  const flag = onBits(lanes, ([a, b]) => BigInt(overflows(compute, signed, bits, a, b)));
  return (inputs) => [value(inputs), flag(inputs)];
}

/** The four inputs are the low and high halves of two integers. */
function wide(form: Form, name: string): Operation {
  const bits = widthOf(form, form.inputs[0]);
  const half = BigInt(bits);
  return (inputs) => {
    const [lowA, highA, lowB, highB] = inputs.map(bitsOf);
    const compares = !(name in ARITHMETIC);
    if (lowA === undefined || lowB === undefined) return undefined;
    const known = highA !== undefined && highB !== undefined;
    const [a, b] = [lowA | ((highA ?? 0n) << half), lowB | ((highB ?? 0n) << half)];
    if (compares) {
      const read = name === 'slt' ? asIntN : asUintN;
      return known ? BigInt(read(2 * bits, a) < read(2 * bits, b)) : undefined;
    }
    const result = ARITHMETIC[name](a, b);
    return [asUintN(bits, result), known ? asUintN(bits, result >> half) : undefined];
  };
}

const REDUCED_AS: Readonly<Record<string, string | undefined>> = {
  fmax: 'maxnum',
  fmin: 'minnum',
  fmaximum: 'maximum',
  fminimum: 'minimum',
};

function reduce(form: Form, operation: string): Operation {
  const inputs: Type[] = [form.result, form.result];
  const pair = { ...form, name: REDUCED_AS[operation] ?? operation, inputs };
  const combine = intrinsicFor(pair) ?? operationFor(pair);
  return (values) => (values as Value[]).flat(1).reduce((a, b) => combine([a, b]));
}

function threeWay(form: Form): Operation {
  const [from, to] = [widthOf(form, form.inputs[0]), widthOf(form, form.result)];
  const read = form.name === 'scmp' ? asIntN : asUintN;
  return onBits(form, (inputs) => {
    const [a, b] = inputs.map((value) => read(from, value));
    return asUintN(to, a < b ? -1n : a > b ? 1n : 0n);
  });
}

function saturatingConversion(form: Form): Operation {
  const [format, bits] = [formatOf(scalarType(form.inputs[0])), widthOf(form, form.result)];
  return onBits(form, ([a]) => {
    const beyond = (a >= format.signBit ? -1n : 1n) << BigInt(bits);
    const whole = format.isNaN(a) ? 0n : (format.toInteger(a) ?? beyond);
    return saturate(whole, form.name === 'fptosi.sat', bits);
  });
}

function classify(form: Form): Operation {
  const format = formatOf(scalarType(form.inputs[0]));
  return onBits(form, ([a, mask]) => BigInt((classBit(format, a) & mask) !== 0n));
}

const first = (): Operation => (inputs) => inputs[0];

const OTHERS: Readonly<Record<string, ((form: Form) => Operation) | undefined>> = {
  expect: first,
  'expect.with.probability': first,
  'ssa.copy': first,
  annotation: first,
  'ptr.annotation': first,
  'arithmetic.fence': first,
  'threadlocal.address': first,
  'launder.invariant.group': first,
  'strip.invariant.group': first,
  scmp: threeWay,
  ucmp: threeWay,
  'fptosi.sat': saturatingConversion,
  'fptoui.sat': saturatingConversion,
  'is.fpclass': classify,
  ptrmask: (form) =>
    eachLane(form, ([pointer, mask]) =>
      maskPointer(pointer as Scalar, mask as Scalar, form.codec.layout.pointerBits),
    ),
};

/** `form.name` is the intrinsic's name without `llvm.` and the type suffixes. */
export function intrinsicFor(form: Form): Operation | undefined {
  const { name } = form;
  if (name in REAL_INTRINSICS) return real(form, REAL_INTRINSICS[name]);
  if (name in INTEGER_INTRINSICS) {
    const [shape, compute] = [{ bits: widthOf(form, form.result) }, INTEGER_INTRINSICS[name]];
    return onBits(form, ([a, b, c]) => compute(shape, a, b, c));
  }
  const checked = /^([su])(add|sub|mul)\.with\.overflow$/.exec(name);
  if (checked) return withOverflow(form, checked[1] === 's', checked[2]);
  const halves = /^spillway\.(add|sub|ult|slt)\.wide$/.exec(name);
  if (halves) return wide(form, halves[1]);
  const reduction = /^vector\.reduce\.(\w+)$/.exec(name);
  return reduction
    ? reduce(form, reduction[1])
    : (OTHERS[name] ?? SCALING_INTRINSICS[name])?.(form);
}
