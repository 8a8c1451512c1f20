/**
 * The memory that an input must have. Nothing says how large the caller's objects are, so each may end
 * where step 0 stops accessing it, unless an attribute promises more. A later state must not load beyond that.
 */
import type { AddressSpace } from '../address-space.ts';
import { locationOf, type Value } from '../values.ts';

export class Footprint {
  /** By region, the lowest address and one past the highest. */
  private readonly bounds = new Map<number, readonly [number, number]>();

  constructor(private readonly space: AddressSpace) {}

  /** With a size of `Infinity`, the object may be as large as any. */
  cover(pointer: Value, size: number): void {
    if (Array.isArray(pointer)) return pointer.forEach((lane: Value) => this.cover(lane, size));
    const address = pointer ? locationOf(pointer as bigint) : 0;
    if (!this.space.inHeap(address)) return;
    const region = this.space.regionOf(address);
    const [low, high] = this.bounds.get(region) ?? [address, address];
    const start = size === Infinity ? 0 : address;
    this.bounds.set(region, [Math.min(low, start), Math.max(high, address + size)]);
  }

  allows(address: number, size: number): boolean {
    const [low, high] = this.bounds.get(this.space.regionOf(address)) ?? [0, 0];
    return !this.space.inHeap(address) || (address >= low && address + size <= high);
  }
}
