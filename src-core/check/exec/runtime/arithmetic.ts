/** The runtime helpers that compute on integers and floating-point numbers. */
import type { Scalar } from '../values.ts';
import { plainAccess } from '../world/world.ts';
import { I16, I32, PTR, structType, VOID } from '../../../model/type.ts';
import type { FloatType, IntType, Type } from '../../../model/type.ts';
import { formatOf } from '../floats.ts';
import { INTEGER_INSTRUCTIONS, INTEGER_INTRINSICS, saturate } from '../ir/integers.ts';
import { isOpen, REAL_INSTRUCTIONS, REAL_LIBRARY, realRelation } from '../ir/reals.ts';
import { integerPower } from '../ir/scaling.ts';
import { helper, pure, type Helper } from './helper.ts';

export function binary(names: readonly string[], type: IntType): Helper {
  const result = names.length === 1 ? type : structType(names.map(() => type));
  return pure(result, [type, type], ([a, b]) => {
    const values = names.map((name) => INTEGER_INSTRUCTIONS[name](type, a, b, 0n));
    return names.length === 1 ? values[0] : values;
  });
}

export function shift(name: string, type: IntType): Helper {
  return pure(type, [type, I32], ([a, b]) => INTEGER_INSTRUCTIONS[name](type, a, b, 0n) ?? 0n);
}

export function count(name: string, type: IntType): Helper {
  return pure(I32, [type], ([a]) => INTEGER_INTRINSICS[name](type, a, 0n, 0n));
}

export function real(name: string, type: FloatType): Helper {
  const format = formatOf(type);
  const operation = name in REAL_INSTRUCTIONS ? REAL_INSTRUCTIONS[name] : REAL_LIBRARY[name];
  return pure(type, new Array<Type>(operation.arity).fill(type), (inputs, world) => {
    const result = operation.compute(format, inputs);
    if (world.leavesOpen && isOpen(operation, format, inputs, result)) return undefined;
    return operation.isApproximate ? world.approximate(name, format, inputs, result) : result;
  });
}

export function power(type: FloatType): Helper {
  return pure(type, [type, I32], ([base, count], { leavesOpen }) =>
    integerPower(formatOf(type), base, Number(BigInt.asIntN(32, count)), leavesOpen),
  );
}

export function sineAndCosine(type: FloatType): Helper {
  const functions = [real('sin', type), real('cos', type)];
  return helper(VOID, [type, PTR, PTR], ([angle, ...places], world) => {
    functions.forEach(({ run }, at) =>
      world.write(places[at] as Scalar, run([angle], world), plainAccess(type)),
    );
    return undefined;
  });
}

export function order(type: FloatType, unordered: number): Helper {
  return pure(I32, [type, type], ([a, b]) =>
    BigInt.asUintN(32, BigInt(formatOf(type).compare(a, b) ?? unordered)),
  );
}

export function relation(type: FloatType, predicate: string): Helper {
  return pure(I32, [type, type], ([a, b]) => BigInt(realRelation(predicate, formatOf(type), a, b)));
}

export function resize(from: FloatType, to: FloatType, halfAsInteger = false): Helper {
  const carrier = (type: FloatType): Type => (halfAsInteger && type.bits === 16 ? I16 : type);
  return pure(carrier(to), [carrier(from)], ([a]) => formatOf(to).convert(formatOf(from), a));
}

export function toInteger(from: FloatType, to: IntType, signed: boolean): Helper {
  return pure(to, [from], ([a]) => saturate(formatOf(from).toInteger(a) ?? 0n, signed, to.bits));
}

export function fromInteger(from: IntType, to: FloatType, signed: boolean): Helper {
  return pure(to, [from], ([a]) =>
    formatOf(to).fromInteger(signed ? BigInt.asIntN(from.bits, a) : a),
  );
}
