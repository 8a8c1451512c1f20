/** Which memory a callee can see and change. It is never more than an alias analysis assumes. */
import { OUTSIDE, type AddressSpace } from '../address-space.ts';
import type { Contract } from '../callees.ts';
import type { Dice } from '../seeded.ts';
import { pointerIn, type Cell, type MemoryObject } from '../values.ts';
import type { AliasLog } from './aliasing.ts';
import type { Writer, LazyCell, LazyMemory } from './lazy-memory.ts';
import type { Call } from './world.ts';

export interface Extent {
  readonly object: MemoryObject;
  readonly address: number;
  readonly size: number;
}

export interface LazySpan extends Omit<Extent, 'size'> {
  readonly cells: readonly LazyCell[];
}

/** How many of the latest accesses a callee considers overwriting. */
const RECENT_ACCESSES = 12;
const POINTED_EAGERNESS = 70;
/** Of each stretch of written memory, how much a callee looks at. */
const MOST_BYTES_SEEN = 512;

export class Exposure {
  /** What has been written since a callee could last see it. */
  private readonly unseen = new Map<MemoryObject, Extent[]>();
  private readonly escaped = new Set<MemoryObject>();
  /** Kept from call to call, until a variable escapes or its lifetime changes. */
  private variables: readonly MemoryObject[] | undefined;
  /** Stored only by instructions that promise that nobody writes through the stored pointer. */
  private readonly confined = new Set<MemoryObject>();
  private readonly recent: Extent[] = [];

  constructor(
    private readonly memory: LazyMemory,
    private readonly aliases: AliasLog,
    private readonly space: AddressSpace,
    private readonly pointerBytes: number,
  ) {}

  note(extent: Extent, writes: boolean): void {
    if (extent.size <= 16 && this.recent.push(extent) > RECENT_ACCESSES) this.recent.shift();
    if (!writes) return;
    const extents = this.unseen.get(extent.object);
    if (extents) extents.push(extent);
    else this.unseen.set(extent.object, [extent]);
  }

  get escapedVariables(): readonly MemoryObject[] {
    this.variables ??= [...this.escaped].filter(
      ({ kind, live, size }) => kind === 'stack' && live && size > 0,
    );
    return this.variables;
  }

  confine(object: MemoryObject): void {
    this.confined.add(object);
  }

  forget(object: MemoryObject): void {
    this.unseen.delete(object);
    if (this.escaped.delete(object)) this.variables = undefined;
  }

  /** What the callee finds that it has not seen before. Objects whose address it finds escape. */
  reveal(call: Call, contract: Contract): LazySpan[] {
    const visible = new Set<MemoryObject>();
    this.objectsPassed(call).forEach((object, index) => {
      const parameter = contract.parameters[index];
      if (object && parameter.captures && parameter.writes) this.escape(object);
      if (object && parameter.reads) visible.add(object);
    });
    const { reads } = contract.elsewhere;
    if (reads)
      for (const object of this.unseen.keys()) if (this.isPublic(object)) visible.add(object);
    const spans: LazySpan[] = [];
    for (const object of visible) {
      if (!this.isReachable(object, call)) continue;
      for (const span of this.takeUnseen(object)) {
        spans.push(span);
        for (const found of reads ? this.objectsIn(span) : []) {
          visible.add(found);
          if (this.isPublic(object)) this.escape(found);
        }
      }
    }
    return spans;
  }

  /** The allocations that the caller can reach from some bytes. Each comes after one that points to it. */
  allocationsBehind(roots: readonly (readonly LazyCell[])[]): LazySpan[] {
    const reached = new Set(roots.flatMap((cells) => this.objectsIn({ cells })));
    const spans: LazySpan[] = [];
    for (const object of reached) {
      const { address, size, live } = object;
      if (!live || !this.space.isAllocated(address)) continue;
      const cells = this.memory.peek(object, address, size);
      spans.push({ object, address, cells });
      for (const found of this.objectsIn({ cells })) reached.add(found);
    }
    return spans;
  }

  /** Lets the callee have written the bytes of stack objects that are still undefined. */
  fill(call: Call, contract: Contract, writer: Writer): void {
    const { fillers } = this.memory;
    for (const object of this.passedToWrite(call, contract))
      if (object?.kind === 'stack' && this.isReachable(object, call)) fillers.set(object, writer);
    for (const object of contract.elsewhere.writes ? this.escapedVariables : [])
      if (this.isReachable(object, call)) fillers.set(object, writer);
  }

  /** `eagerness` is the chance, in percent, that it rewrites a location it was not pointed to. */
  overwrite(call: Call, contract: Contract, writer: Writer, dice: Dice, eagerness: number): void {
    const passed = this.passedToWrite(call, contract);
    for (const object of passed) {
      // A buffer that is used again is filled afresh.
      if (object?.kind !== 'stack' || !this.isReachable(object, call) || dice.percent(50)) continue;
      this.memory.discard(object);
      this.memory.fillers.set(object, writer);
    }
    for (const { object, address, size } of this.recent) {
      const indirect = contract.elsewhere.writes && this.isPublic(object) ? eagerness : 0;
      const mayWrite = !object.constant && this.isReachable(object, call);
      if (!mayWrite || !dice.percent(passed.includes(object) ? POINTED_EAGERNESS : indirect))
        continue;
      this.aliases.note(object, address, size, true);
      this.memory.reopen(writer, object, address, size);
    }
  }

  private escape(object: MemoryObject): void {
    if (object.kind === 'stack' && !this.escaped.has(object)) this.variables = undefined;
    this.escaped.add(object);
  }

  private passedToWrite(call: Call, { parameters }: Contract): (MemoryObject | undefined)[] {
    return this.objectsPassed(call).filter((_, index) => parameters[index].writes);
  }

  private isPublic(object: MemoryObject): boolean {
    const isNamed = object.kind === 'global' && !object.isHidden;
    return object === OUTSIDE || isNamed || this.escaped.has(object);
  }

  private isReachable(object: MemoryObject, call: Call): boolean {
    return (
      object.kind !== 'stack' ||
      (object.live && (!call.isTail || this.space.isAllocated(object.address)))
    );
  }

  private objectsPassed(call: Call): (MemoryObject | undefined)[] {
    const objects = call.arguments.map((cells) => pointerIn(cells, 0, this.pointerBytes)?.object);
    return objects.map((object) => (object === OUTSIDE ? undefined : object));
  }

  private objectsIn({ cells }: Pick<LazySpan, 'cells'>): MemoryObject[] {
    const objects: MemoryObject[] = [];
    for (let index = 0; index < cells.length; index++) {
      const pointer =
        typeof cells[index] === 'object' &&
        pointerIn(cells as readonly Cell[], index, this.pointerBytes);
      if (pointer && !this.confined.has(pointer.object)) objects.push(pointer.object);
    }
    return objects;
  }

  private takeUnseen(object: MemoryObject): LazySpan[] {
    const extents = mergeExtents(this.unseen.get(object) ?? []);
    this.unseen.delete(object);
    return extents.map(({ address, size }) => ({
      object,
      address,
      cells: this.memory.peek(object, address, Math.min(size, MOST_BYTES_SEEN)),
    }));
  }
}

/** Joins the extents that touch, and puts them in order. */
export function mergeExtents(extents: readonly Extent[]): Extent[] {
  const merged: Extent[] = [];
  for (const extent of extents.toSorted((a, b) => a.address - b.address)) {
    const last = merged.at(-1);
    if (!last || extent.address > last.address + last.size) merged.push(extent);
    else {
      const size = Math.max(last.size, extent.address + extent.size - last.address);
      merged[merged.length - 1] = { object: last.object, address: last.address, size };
    }
  }
  return merged;
}
