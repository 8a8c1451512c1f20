/** The meaning of the IR instructions that only compute, for instructions and constants alike. */
import type { InstrDetail } from '../../../model/detail.ts';
import { scalarType, type Type } from '../../../model/type.ts';
import { listOf } from '../../../support/lists.ts';
import { formatOf } from '../floats.ts';
import { cannotExecute, undefinedBehaviour } from '../stop.ts';
import { bitsOf, bitsOfCells, buildValue, cellsOfBits, Pointer } from '../values.ts';
import type { Codec, Scalar, Value } from '../values.ts';
import { INTEGER_INSTRUCTIONS, integerRelation, type IntegerShape } from './integers.ts';
import { comparePointers, elementPointer, stackArithmetic } from './pointers.ts';
import { isOpen, REAL_INSTRUCTIONS, realRelation, type RealOperation } from './reals.ts';

/** One use of an operation. */
export interface Form {
  readonly name: string;
  readonly result: Type;
  readonly inputs: readonly Type[];
  readonly detail: InstrDetail;
  readonly codec: Codec;
  /**
   * Whether a value that the compiler may choose (undef, a NaN's payload, what `freeze` gives)
   * stays undefined, as in the reference. A state that is judged takes one choice instead.
   */
  readonly leavesOpen: boolean;
}

export type Operation = (inputs: readonly Value[]) => Value;

/** The choice made for an undefined value: not zero, which would hide many mistakes. */
export const ARBITRARY = 0x5a5b_5c5d_5e5f_6061n;

export function openValue(
  { codec, leavesOpen }: Pick<Form, 'codec' | 'leavesOpen'>,
  type: Type,
): Value {
  const choose = (scalar: Type): Scalar => BigInt.asUintN(codec.layout.bitsOf(scalar), ARBITRARY);
  return buildValue(codec.layout, type, leavesOpen ? () => undefined : choose);
}

export function widthOf({ codec }: Form, type: Type): number {
  return codec.layout.bitsOf(scalarType(type));
}

/** Scalar inputs go to every lane. */
export function eachLane({ result, codec }: Form, operation: Operation): Operation {
  if (result.kind !== 'vector') return operation;
  const length = codec.layout.laneCount(result);
  return (inputs) =>
    listOf(length, (lane) =>
      operation(inputs.map((input) => (Array.isArray(input) ? input[lane] : input))),
    );
}

/** For an operation that gives poison whenever an input is not fixed. */
export function onBits(form: Form, compute: (inputs: readonly bigint[]) => Value): Operation {
  return eachLane(form, (inputs) => {
    const bits = inputs.map(bitsOf);
    return bits.includes(undefined) ? undefined : compute(bits as bigint[]);
  });
}

function has({ detail }: Form, flag: string): boolean {
  return detail.flags?.includes(flag) ?? false;
}

function integer(form: Form): Operation {
  const { name } = form;
  const compute = INTEGER_INSTRUCTIONS[name];
  const [nsw, nuw, exact, disjoint] = ['nsw', 'nuw', 'exact', 'disjoint'].map((flag) =>
    has(form, flag),
  );
  const shape: IntegerShape = { bits: widthOf(form, form.result), nsw, nuw, exact, disjoint };
  const divides = /^[su](div|rem)$/.test(name);
  return eachLane(form, (inputs) => {
    const [a, b] = [inputs[0], inputs[1]];
    if (typeof a === 'bigint' && typeof b === 'bigint') return compute(shape, a, b, 0n);
    if (divides && !b) undefinedBehaviour('division by zero or by an undefined value');
    return stackArithmetic(name, shape.bits, a as Scalar, b as Scalar);
  });
}

export function real(form: Form, operation: RealOperation): Operation {
  const format = formatOf(scalarType(form.result));
  return onBits(form, (inputs) => {
    const result = operation.compute(format, inputs);
    return form.leavesOpen && isOpen(operation, format, inputs, result) ? undefined : result;
  });
}

function compareIntegers(form: Form): Operation {
  const bits = widthOf(form, form.inputs[0]);
  const predicate = form.detail.predicate ?? '';
  const holds = integerRelation(predicate, bits);
  const sameSign = has(form, 'samesign');
  return eachLane(form, (inputs) => {
    const [a, b] = [bitsOf(inputs[0]), bitsOf(inputs[1])];
    if (a === undefined || b === undefined) {
      return comparePointers(predicate, holds, inputs[0] as Scalar, inputs[1] as Scalar);
    }
    if (sameSign && (a ^ b) >> BigInt(bits - 1) !== 0n) return undefined;
    return holds(a, b) ? 1n : 0n;
  });
}

function compareReals(form: Form): Operation {
  const format = formatOf(scalarType(form.inputs[0]));
  return onBits(form, ([a, b]) => BigInt(realRelation(form.detail.predicate ?? '', format, a, b)));
}

function resize(form: Form): Operation {
  const [from, to] = [widthOf(form, form.inputs[0]), widthOf(form, form.result)];
  const [nuw, nsw, nneg] = ['nuw', 'nsw', 'nneg'].map((flag) => has(form, flag));
  return eachLane(form, ([input]) => {
    if (input instanceof Pointer && input.onStack) return from === to ? input : undefined;
    const value = bitsOf(input);
    if (value === undefined) return undefined;
    const signed = BigInt.asIntN(from, value);
    const result = BigInt.asUintN(to, form.name === 'sext' ? signed : value);
    const loses = (nuw && result !== value) || (nsw && BigInt.asIntN(to, result) !== signed);
    return loses || (nneg && signed < 0n) ? undefined : result;
  });
}

function resizeReal(form: Form): Operation {
  const [from, to] = [formatOf(scalarType(form.inputs[0])), formatOf(scalarType(form.result))];
  return onBits(form, ([a]) =>
    form.leavesOpen && from.isNaN(a) ? undefined : to.convert(from, a),
  );
}

function realToInteger(form: Form): Operation {
  const [format, bits] = [formatOf(scalarType(form.inputs[0])), widthOf(form, form.result)];
  const read = form.name === 'fptosi' ? BigInt.asIntN : BigInt.asUintN;
  return onBits(form, ([a]) => {
    const whole = format.toInteger(a);
    const fits = whole !== undefined && read(bits, whole) === whole;
    return fits ? BigInt.asUintN(bits, whole) : undefined;
  });
}

function integerToReal(form: Form): Operation {
  const [bits, format] = [widthOf(form, form.inputs[0]), formatOf(scalarType(form.result))];
  return onBits(form, ([a]) => {
    const signed = BigInt.asIntN(bits, a);
    if (signed < 0n && has(form, 'nneg')) return undefined;
    return format.fromInteger(form.name === 'sitofp' ? signed : a);
  });
}

function reinterpret({ codec, inputs: [from], result }: Form): Operation {
  if (from.kind === 'pointer' && result.kind === 'pointer') return ([value]) => value;
  return ([value]) => codec.decode(codec.encode(value, from), result);
}

function select(form: Form): Operation {
  const poison = buildValue(form.codec.layout, form.result, () => undefined);
  const choose: Operation = (inputs) => inputs[inputs[0] ? 1 : 2];
  if (form.inputs[0].kind !== 'vector') {
    return (inputs) => (inputs[0] === undefined ? poison : choose(inputs));
  }
  return eachLane(form, (inputs) => (inputs[0] === undefined ? undefined : choose(inputs)));
}

function frozen(value: Value, choice: Value): Value {
  if (!Array.isArray(choice)) return value ?? choice;
  return choice.map((member: Value, index) => frozen(memberOf(value, index), member));
}

function memberOf(aggregate: Value, index: number): Value {
  return Array.isArray(aggregate) ? aggregate[index] : undefined;
}

function withMember(aggregate: Value, [index, ...rest]: readonly number[], member: Value): Value {
  const replacement =
    rest.length > 0 ? withMember(memberOf(aggregate, index), rest, member) : member;
  return Array.isArray(aggregate) ? aggregate.with(index, replacement) : undefined;
}

function insertElement(form: Form): Operation {
  const poison = buildValue(form.codec.layout, form.result, () => undefined) as Value[];
  return ([vector, element, lane]) =>
    typeof lane === 'bigint' && lane < poison.length
      ? withMember(vector ?? poison, [Number(lane)], element)
      : poison;
}

function shuffle({ inputs: [source], codec }: Form): Operation {
  const count = codec.layout.laneCount(source);
  return ([a, b, mask]) =>
    (mask as readonly Scalar[]).map((lane) => {
      if (typeof lane !== 'bigint') return undefined;
      return lane < count ? memberOf(a, Number(lane)) : memberOf(b, Number(lane) - count);
    });
}

/** What travels in a register is bits, so whatever is undefined in them is fixed to zero. */
function part(form: Form): Operation {
  const { codec, inputs, result, detail } = form;
  const offset = BigInt(detail.indexes?.[0] ?? 0);
  return ([value]) =>
    BigInt.asUintN(widthOf(form, result), bitsOfCells(codec.encode(value, inputs[0])) >> offset);
}

function join({ codec, inputs, result, detail }: Form): Operation {
  return (parts) => {
    const bits = parts.reduce<bigint>((sum, one, index) => {
      const piece = bitsOfCells(codec.encode(one, inputs[index]));
      return sum | (piece << BigInt(detail.indexes?.[index] ?? 0));
    }, 0n);
    return codec.decode(cellsOfBits(bits, codec.layout.storeSizeOf(result)), result);
  };
}

const OPERATIONS: Readonly<Record<string, ((form: Form) => Operation) | undefined>> = {
  icmp: compareIntegers,
  fcmp: compareReals,
  trunc: resize,
  zext: resize,
  sext: resize,
  ptrtoint: resize,
  ptrtoaddr: resize,
  inttoptr: resize,
  fptrunc: resizeReal,
  fpext: resizeReal,
  fptoui: realToInteger,
  fptosi: realToInteger,
  uitofp: integerToReal,
  sitofp: integerToReal,
  bitcast: reinterpret,
  addrspacecast: reinterpret,
  getelementptr: (form) => eachLane(form, elementPointer(form)),
  select,
  freeze: (form) => {
    const choice = openValue(form, form.result);
    return ([value]) => frozen(value, choice);
  },
  extractvalue:
    ({ detail }) =>
    ([value]) =>
      (detail.indexes ?? []).reduce(memberOf, value),
  insertvalue:
    ({ detail }) =>
    ([value, member]) =>
      withMember(value, detail.indexes ?? [], member),
  extractelement:
    () =>
    ([vector, lane]) =>
      typeof lane === 'bigint' ? memberOf(vector, Number(lane)) : undefined,
  insertelement: insertElement,
  shufflevector: shuffle,
  part,
  join,
};

export function operationFor(form: Form): Operation {
  if (form.name in INTEGER_INSTRUCTIONS) return integer(form);
  if (form.name in REAL_INSTRUCTIONS) return real(form, REAL_INSTRUCTIONS[form.name]);
  return OPERATIONS[form.name]?.(form) ?? cannotExecute(form.name);
}
