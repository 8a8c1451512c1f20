/** The functions of `libm` that round to an integer, scale a real or take it apart. They mean what their intrinsics do. */
import { I32, I64, PTR, structType, type FloatType, type Type } from '../../../model/type.ts';
import { openValue } from '../ir/operations.ts';
import { SCALING_INTRINSICS } from '../ir/scaling.ts';
import { cannotExecute } from '../stop.ts';
import type { Scalar, Value } from '../values.ts';
import { plainAccess, type World } from '../world/world.ts';
import { helper, type Helper } from './helper.ts';

function asIntrinsic(name: string, result: Type, inputs: readonly Type[]): Helper['run'] {
  return (values, { program: { codec }, leavesOpen, rounding }: World) => {
    if (rounding !== 'nearest-even') cannotExecute(`${name} under another rounding mode`);
    const form = { name, result, inputs, detail: {}, codec, leavesOpen };
    const operation = SCALING_INTRINSICS[name]?.(form) ?? cannotExecute(name);
    return operation(values) ?? openValue(form, result);
  };
}

/** It returns the fraction, and stores the other part. */
function splitting(name: string, real: FloatType, other: Type): Helper {
  const split = asIntrinsic(name, structType([real, other]), [real]);
  return helper(real, [real, PTR], ([value, place], world) => {
    const [fraction, rest] = split([value], world) as readonly Value[];
    world.write(place as Scalar, rest, plainAccess(other));
    return fraction;
  });
}

export function scalingHelper(name: string, real: FloatType, long: Type): Helper {
  if (name === 'frexp') return splitting(name, real, I32);
  if (name === 'modf') return splitting(name, real, real);
  if (name !== 'ldexp') {
    const result = name.startsWith('ll') ? I64 : long;
    return helper(result, [real], asIntrinsic(name, result, [real]));
  }
  const { signature, run } = helper(real, [real, I32], asIntrinsic(name, real, [real, I32]));
  const parameterAttributes = [[], [{ name: 'signext', text: 'signext' }]];
  return { signature: { ...signature, parameterAttributes }, run };
}
