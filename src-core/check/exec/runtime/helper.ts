/** A function of the compiler's runtime or of the C library, which has its real meaning. */
import { plainSignature, type Signature } from '../../../model/detail.ts';
import { I32, type Type } from '../../../model/type.ts';
import { bitsOf, type Value } from '../values.ts';
import type { World } from '../world/world.ts';

export interface Helper {
  readonly signature: Signature;
  readonly run: (inputs: readonly Value[], world: World) => Value;
}

export function helper(result: Type, parameters: readonly Type[], run: Helper['run']): Helper {
  // A callee extends C's `bool`, an atomic byte or halfword and, where the convention has wider registers, its `int`.
  const isNarrow = result.kind === 'int' && result.bits < 32;
  const extension = isNarrow ? 'zeroext' : result === I32 ? 'signext' : undefined;
  const resultAttributes = extension ? [{ name: extension, text: extension }] : [];
  return { signature: { ...plainSignature(result, parameters), resultAttributes }, run };
}

/** A helper that touches no memory, and gives poison for poison. */
export function pure(
  result: Type,
  parameters: readonly Type[],
  compute: (inputs: readonly bigint[], world: World) => Value,
): Helper {
  return helper(result, parameters, (inputs, world) => {
    const bits = inputs.map(bitsOf);
    return bits.includes(undefined) ? undefined : compute(bits as bigint[], world);
  });
}
