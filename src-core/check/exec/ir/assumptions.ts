/** `llvm.assume`: its condition, and the promises in its operand bundles. */
import { PTR } from '../../../model/type.ts';
import { undefinedBehaviour } from '../stop.ts';
import { bitsOf, type Scalar, type Value } from '../values.ts';
import { NO_PROMISES, type Promises } from '../world/promises.ts';
import { held } from './belief.ts';
import { offsetPointer } from './pointers.ts';
import { nothing, type Action, type Site } from './site.ts';

function amountOf(value: Value): bigint {
  return bitsOf(value) ?? undefinedBehaviour('an assumption has an undefined operand');
}

/** Each is given the bundle's second operand. */
const PROMISES: Readonly<Record<string, ((amount: Value) => Partial<Promises>) | undefined>> = {
  noundef: () => ({}),
  nonnull: () => ({ nonNull: true }),
  align: (amount) => ({ alignment: Number(amountOf(amount)) }),
  dereferenceable: (amount) => ({ nonNull: true, dereferenceable: Number(amountOf(amount)) }),
};

/** The inputs are the condition, and then the operands of each bundle. */
export function assume({ leavesOpen, believesPromises, detail, program }: Site): Action {
  if (!leavesOpen && !believesPromises) return nothing();
  return ([holds, ...operands], { world }) => {
    if (holds !== 1n) undefinedBehaviour('an assumption is false');
    for (const { tag, count } of detail.bundles ?? []) {
      const [value, amount, offset] = operands.splice(0, count);
      const promised = PROMISES[tag]?.(amount);
      // With a third operand, it is the pointer less that offset which is aligned.
      const subject =
        count > 2 && value !== undefined
          ? offsetPointer(
              value as NonNullable<Scalar>,
              -amountOf(offset),
              program.layout.pointerBits,
            )
          : value;
      if (!promised) continue;
      const promises = { ...NO_PROMISES, defined: true, ...promised };
      if (leavesOpen) world.require(promises, subject, PTR);
      else held(program, promises, subject, PTR);
    }
    return undefined;
  };
}
