/**
 * `malloc`, `new` and their kin. An allocation is an object like a local variable: each state may put it
 * anywhere, or do without it. It never fails.
 */
import { cannotExecute } from '../../stop.ts';
import { locationOf, type Scalar, type Value } from '../../values.ts';
import type { World } from '../../world/world.ts';
import { copyMemory, fillMemory } from '../memory.ts';
import { advanced, numberIn, type LibraryFunction, type LibraryTable } from './function.ts';

/** Of an allocation that is still live. */
function sizeOf(world: World, pointer: Value): number {
  const size = world.allocations.get(locationOf(advanced(world, pointer, 0) ?? 0n));
  return size ?? cannotExecute('freeing what the run has not allocated');
}

function free(world: World, [pointer]: readonly Value[]): undefined {
  if (pointer === 0n) return;
  sizeOf(world, pointer);
  world.allocations.delete(locationOf(pointer as NonNullable<Scalar>));
  world.setLifetime(pointer as Scalar, false);
}

const ALLOCATE: LibraryFunction = {
  takes: 'i',
  run: (world, [size]) => world.allocate(numberIn(size)),
};
const FREE: LibraryFunction = { takes: 'p.', run: free };

export const ALLOCATION: LibraryTable = {
  ...Object.fromEntries(
    ['malloc', '_Znwm', '_Znam', '_Znwj', '_Znaj'].map((name) => [name, ALLOCATE]),
  ),
  ...Object.fromEntries(
    ['free', '_ZdlPv', '_ZdaPv', '_ZdlPvm', '_ZdaPvm', '_ZdlPvj', '_ZdaPvj'].map((name) => [
      name,
      FREE,
    ]),
  ),
  aligned_alloc: {
    takes: 'ii',
    run: (world, [alignment, size]) => world.allocate(numberIn(size), numberIn(alignment)),
  },
  calloc: {
    takes: 'ii',
    run(world, [count, size]): Scalar {
      const bytes = numberIn(count) * numberIn(size);
      const pointer = world.allocate(bytes);
      fillMemory(world, pointer, 0n, BigInt(bytes));
      return pointer;
    },
  },
  realloc: {
    takes: 'pi',
    run(world, [old, size]): Scalar {
      const pointer = world.allocate(numberIn(size));
      const kept = old === 0n ? 0 : Math.min(sizeOf(world, old), numberIn(size));
      copyMemory(world, [pointer, old, BigInt(kept)], false);
      free(world, [old]);
      return pointer;
    },
  },
};
