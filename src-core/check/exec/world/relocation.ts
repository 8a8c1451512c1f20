/**
 * Learns where a state keeps each stack object of step 0. The first address of an object that the
 * state shows to the outside fixes its place, and all later ones must agree.
 */
import type { Program } from '../program.ts';
import { bitsOfCells, byteOf, cellsOfBits, knownBitsOf, pointerIn } from '../values.ts';
import type { Cell, MemoryObject, Pointer } from '../values.ts';
import type { Span } from './behaviour.ts';

export class Relocation {
  /** Some mismatch was with a byte that is undefined. */
  metPoison = false;
  private readonly places = new Map<MemoryObject, number>();

  constructor(private readonly program: Program) {}

  /** Undefined for a stack object whose place has not been seen. */
  addressOf({ object, address }: Span): number | undefined {
    if (object.kind !== 'stack') return address;
    const place = this.places.get(object);
    return place === undefined ? undefined : place + address - object.address;
  }

  /** Two of the objects that this state is known to keep in the same bytes. */
  overlapping(objects: readonly MemoryObject[]): [MemoryObject, MemoryObject] | undefined {
    const placeOf = (object: MemoryObject): number => this.places.get(object) ?? 0;
    const placed = objects.filter(placeOf).sort((a, b) => placeOf(a) - placeOf(b));
    const at = placed.findIndex(
      (one, index) =>
        index > 0 && placeOf(one) < placeOf(placed[index - 1]) + placed[index - 1].size,
    );
    return at < 0 ? undefined : [placed[at - 1], placed[at]];
  }

  /** The index of the first byte that is not what step 0 allows, or -1. */
  mismatch(expected: readonly Cell[], actual: readonly Cell[]): number {
    const size = this.program.codec.pointerBytes;
    for (let index = 0; index < expected.length; index++) {
      const cell = expected[index];
      if (typeof cell === 'object' && cell.pointer.onStack) {
        const pointer = pointerIn(expected, index, size);
        if (pointer && !this.agrees(pointer, bitsOfCells(actual, index, size))) return index;
      } else if (cell !== actual[index]) {
        const [{ bits, known }, found] = [
          knownBitsOf(cell),
          knownBitsOf(byteOf(actual[index] ?? 0)),
        ];
        this.metPoison ||= (known & ~found.known) !== 0;
        if ((known & ~found.known) !== 0 || (found.bits & known) !== bits) return index;
      }
    }
    return -1;
  }

  /** The same bytes as this state would hold them. */
  translate(cells: readonly Cell[]): number[] {
    return cells.map((cell) => {
      if (typeof cell === 'number' || !cell.pointer.onStack) return byteOf(cell);
      const place = this.places.get(cell.pointer.object) ?? 0;
      return cellsOfBits(BigInt(place + cell.pointer.offset), cell.index + 1)[cell.index];
    });
  }

  private agrees({ object, offset }: Pointer, actual: bigint): boolean {
    // Far outside its object, an address may have wrapped around.
    if (offset < -object.size || offset > 2 * object.size) return true;
    const place = Number(actual) - offset;
    if (!this.places.has(object) && this.program.space.inStack(place))
      this.places.set(object, place);
    return this.places.get(object) === place;
  }
}
