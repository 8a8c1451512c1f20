/** Turns the meaning that a table gives a runtime helper into code that runs it. */
import type { DataLayout } from '../../../ir/data-layout.ts';
import type { HelperMeaning, HelperTable } from '../../../isa/runtime.ts';
import type { Signature } from '../../../model/detail.ts';
import { FULL_FENCE } from '../../../model/ordering.ts';
import { PTR, sameType, VOID } from '../../../model/type.ts';
import * as arithmetic from './arithmetic.ts';
import { atomicHelper } from './atomics.ts';
import { COMMON_HELPERS } from './common.ts';
import { helper, type Helper } from './helper.ts';
import { compareHelper, copyHelper, fillHelper } from './memory.ts';
import { scalingHelper } from './scaling.ts';

/** A module may use a name of the C library for a function of its own, with another type. */
export function findHelper(
  name: string,
  declared: Signature | undefined,
  layout: DataLayout,
  ofTarget: HelperTable | undefined,
): Helper | undefined {
  const meaning = ofTarget?.get(name) ?? COMMON_HELPERS.get(name);
  if (!meaning) return undefined;
  const { signature, run } = helperFor(meaning, layout);
  if (declared && !name.startsWith('__') && !sameType(declared.type, signature.type))
    return undefined;
  // A module that declares it says for itself whether an `int` is extended.
  const isOwn = declared && meaning.kind === 'scaling';
  const { parameterAttributes } = isOwn ? declared : signature;
  return { signature: { ...signature, parameterAttributes, convention: meaning.convention }, run };
}

function helperFor(meaning: HelperMeaning, { indexType }: DataLayout): Helper {
  switch (meaning.kind) {
    case 'integer':
      return arithmetic.binary(meaning.operations, meaning.type);
    case 'shift':
      return arithmetic.shift(meaning.operation, meaning.type);
    case 'count':
      return arithmetic.count(meaning.operation, meaning.type);
    case 'real':
      return arithmetic.real(meaning.operation, meaning.type);
    case 'scaling':
      return scalingHelper(meaning.operation, meaning.type, indexType);
    case 'sincos':
      return arithmetic.sineAndCosine(meaning.type);
    case 'integer-power':
      return arithmetic.power(meaning.type);
    case 'order':
      return arithmetic.order(meaning.type, meaning.unordered);
    case 'relation':
      return arithmetic.relation(meaning.type, meaning.predicate);
    case 'resize':
      return arithmetic.resize(meaning.from, meaning.to, meaning.halfAsInteger);
    case 'to-integer':
      return arithmetic.toInteger(meaning.real, meaning.integer, meaning.signed);
    case 'from-integer':
      return arithmetic.fromInteger(meaning.integer, meaning.real, meaning.signed);
    case 'copy':
      return copyHelper(indexType, meaning.mayOverlap, meaning.returnsDestination);
    case 'fill':
      return fillHelper(indexType, meaning.parameters, meaning.returnsDestination);
    case 'compare-memory':
      return compareHelper(indexType);
    case 'fence':
      return helper(VOID, [], (_, world) => void world.fence(FULL_FENCE));
    case 'identity':
      return helper(PTR, [PTR], ([pointer]) => pointer);
    case 'atomic':
      return atomicHelper(meaning);
  }
}
