/** Operations on packed vectors, register by register. */
import { IR, irOpcode } from '../../../../ir/opcodes.ts';
import { intConstant } from '../../../../model/constant.ts';
import { constantOperand, type Operand } from '../../../../model/operand.ts';
import { I1, intType, vectorType } from '../../../../model/type.ts';
import type { IntType, SequenceType, Type } from '../../../../model/type.ts';
import { splatBits } from '../../../target/vectors.ts';
import type { Builder } from '../builder.ts';
import { callIntrinsic } from '../calls.ts';
import { legalValue, operandOf, type Value } from '../values.ts';
import { laneOf, registerType, type Packed } from './packed.ts';
import { slice } from './shuffles.ts';

/** The comparison that picks the first input. */
const EXTREMES = new Map(Object.entries({ smax: 'sgt', smin: 'slt', umax: 'ugt', umin: 'ult' }));

function eachRegister(
  builder: Builder,
  inputs: readonly Packed[],
  lane: Type,
  build: (type: SequenceType, ...registers: Operand[]) => Value,
): Packed {
  const { count } = inputs[0];
  const type = registerType(builder, count, lane);
  const registers = inputs[0].registers.map((_, at) =>
    operandOf(build(type, ...inputs.map((input) => input.registers[at]))),
  );
  return { count, lane, registers };
}

/** An IR instruction whose result is like its inputs. */
export function apply(builder: Builder, name: string, ...inputs: readonly Packed[]): Packed {
  return eachRegister(builder, inputs, inputs[0].lane, (type, ...registers) =>
    builder.emit(irOpcode(name), type, registers),
  );
}

/** One integer in every lane of a vector like `model`. */
export function splat(builder: Builder, model: Packed, value: bigint | number): Packed {
  const type = registerType(builder, model.count, model.lane);
  const element = intConstant(model.lane as IntType, value);
  const register = constantOperand({ kind: 'splat', type, element });
  return { ...model, registers: model.registers.map(() => register) };
}

/** Gives a mask. */
export function compare(builder: Builder, predicate: string, a: Packed, b: Packed): Packed {
  const opcode = a.lane.kind === 'float' ? IR.fcmp : IR.icmp;
  return eachRegister(builder, [a, b], intType(builder.layout.bitsOf(a.lane)), (type, ...both) => {
    const truths = builder.emit(opcode, vectorType(type.count, I1), both, { predicate });
    return builder.emit(IR.sext, type, [operandOf(truths)]);
  });
}

/** The mask has lanes as wide as those of the values. */
export function blend(builder: Builder, mask: Packed, ifTrue: Packed, ifFalse: Packed): Packed {
  return eachRegister(builder, [ifTrue, ifFalse, mask], ifTrue.lane, (type, a, b, bits) => {
    const truths = builder.emit(IR.trunc, vectorType(type.count, I1), [bits]);
    return builder.emit(IR.select, type, [operandOf(truths), a, b]);
  });
}

export function selects(builder: Builder, name: string, count: number, lane: Type): boolean {
  return builder.legality.vectors?.selects(name, registerType(builder, count, lane)) ?? false;
}

export function canApplyIntrinsic(builder: Builder, name: string, type: SequenceType): boolean {
  const isExpanded = EXTREMES.has(name) || name === 'fshl' || name === 'fshr';
  return isExpanded || selects(builder, name, type.count, type.element);
}

/** `scalars` are the arguments after the vectors. */
export function applyIntrinsic(
  builder: Builder,
  name: string,
  inputs: readonly Packed[],
  scalars: readonly Value[] = [],
): Packed {
  const [a, b] = inputs;
  if (selects(builder, name, a.count, a.lane)) {
    return eachRegister(builder, inputs, a.lane, (type, ...registers) => {
      const args = [...registers.map((register) => legalValue(type, register)), ...scalars];
      return callIntrinsic(builder, name, type, args, [type]);
    });
  }
  const predicate = EXTREMES.get(name);
  if (predicate) return blend(builder, compare(builder, predicate, a, b), a, b);
  return funnelShift(builder, name === 'fshl', inputs);
}

/** The two shifted halves share no bit, so they are added, which a shift can do on its way. */
function funnelShift(builder: Builder, left: boolean, [high, low, by]: readonly Packed[]): Packed {
  const bits = BigInt(builder.layout.bitsOf(high.lane));
  const number = (value: bigint): Packed => splat(builder, high, value);
  const [known, ...others] = by.registers.map(splatBits);
  if (known !== undefined && others.every((other) => other === known)) {
    if (known % bits === 0n) return left ? high : low;
    const up = left ? known % bits : bits - (known % bits);
    const upper = apply(builder, 'shl', high, number(up));
    return apply(builder, 'add', upper, apply(builder, 'lshr', low, number(bits - up)));
  }
  const amount = apply(builder, 'and', by, number(bits - 1n));
  const rest = apply(builder, 'xor', amount, number(bits - 1n));
  const [toward, away] = left ? ['shl', 'lshr'] : ['lshr', 'shl'];
  const nudged = apply(builder, away, left ? low : high, number(1n));
  const moved = apply(builder, toward, left ? high : low, amount);
  return apply(builder, 'or', moved, apply(builder, away, nudged, rest));
}

/** Halves a power of two of integer lanes until one instruction, or one scalar operation, is left. */
export function reduce(builder: Builder, operation: string, packed: Packed): Value {
  const { count, lane, registers } = packed;
  const [name, type] = [`vector.reduce.${operation}`, registerType(builder, count, lane)];
  if (type.count === count && selects(builder, name, count, lane))
    return callIntrinsic(builder, name, lane, [legalValue(type, registers[0])], [type]);
  const isIntrinsic = EXTREMES.has(operation);
  if (count === 2) {
    const [a, b] = [0, 1].map((at) => laneOf(builder, packed, at));
    return isIntrinsic
      ? builder.intrinsic(operation, lane, [a, b])
      : builder.binary(operation, a, b);
  }
  const halves = [0, count / 2].map((first) => slice(builder, packed, first, count / 2));
  const combined = isIntrinsic
    ? applyIntrinsic(builder, operation, halves)
    : apply(builder, operation, ...halves);
  return reduce(builder, operation, combined);
}
