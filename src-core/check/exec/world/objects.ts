/** Finds the object that an access of step 0 is in. One that is in none is undefined behaviour. */
import { OUTSIDE } from '../address-space.ts';
import type { Program } from '../program.ts';
import { undefinedBehaviour } from '../stop.ts';
import { locationOf, Pointer, type MemoryObject, type Scalar } from '../values.ts';

/** The parts of a machine function's stack that are no variable's: spills, saves and arguments. */
const FRAME: MemoryObject = { ...OUTSIDE, kind: 'stack', name: 'stack' };

export function objectAt(
  { program: { space }, untyped }: { program: Program; untyped: boolean },
  at: Scalar,
  size: number,
): MemoryObject {
  if (at === undefined) undefinedBehaviour('an undefined pointer is used');
  const address = locationOf(at);
  if (untyped && space.inStack(address)) return at instanceof Pointer ? at.object : FRAME;
  const object =
    at instanceof Pointer && at.object !== OUTSIDE
      ? at.object
      : (space.symbolAt(address) ?? OUTSIDE);
  const inside =
    object.size === Infinity
      ? space.inHeap(address) && space.inHeap(address + size)
      : address >= object.address && address + size <= object.address + object.size;
  if (!inside) undefinedBehaviour(`an access at ${space.describe(address)} is outside any object`);
  if (!object.live) undefinedBehaviour(`${object.name} is used outside its lifetime`);
  return object;
}
