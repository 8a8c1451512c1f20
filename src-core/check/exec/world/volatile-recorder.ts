/**
 * Sorts the volatile accesses of step 0. One to shared memory is an event, or if events cannot be tracked, a place
 * that must still be accessed. Those to memory that nobody else sees are only counted.
 */
import type { Instr } from '../../../model/instr.ts';
import type { Cell, MemoryObject } from '../values.ts';
import type { Extent } from './exposure.ts';
import type { Subject } from './reference.ts';
import type { MemoryAccess } from './world.ts';

function isShared({ kind, constant, isHidden }: MemoryObject): boolean {
  return kind !== 'stack' && !constant && !isHidden;
}

export class VolatileRecorder {
  readonly places = new Set<number>();
  readonly privateCounts = { load: 0, store: 0 };

  constructor(private readonly subject: Subject) {}

  isEvent({ object }: Extent, { volatile }: MemoryAccess): boolean {
    return volatile === 'yes' && isShared(object) && this.subject.tracksVolatile;
  }

  /** Any access, be it a load, a store or a part of a copy. */
  access({ object, address }: Extent, instr: Instr | undefined): void {
    if (!this.subject.tracksVolatile && instr?.hasFlag('volatile') && isShared(object))
      this.places.add(address);
  }

  load(extent: Extent, access: MemoryAccess): void {
    if (this.isCounted(extent, access)) this.privateCounts.load++;
  }

  store(extent: Extent, access: MemoryAccess, cells: readonly Cell[], instr?: Instr): void {
    if (this.isCounted(extent, access) && !this.mayBeElided(cells, instr))
      this.privateCounts.store++;
  }

  private isCounted({ object, size }: Extent, { volatile }: MemoryAccess): boolean {
    if (volatile !== 'yes' || size === 0 || object.constant || isShared(object)) return false;
    const { program, tracksVolatile, untyped } = this.subject;
    return program.foreign && tracksVolatile && !untyped;
  }

  /** LLVM drops even a volatile store if it is of `undef`, or if it gives a variable the place of a stack argument. */
  private mayBeElided(cells: readonly Cell[], instr: Instr | undefined): boolean {
    const stored = instr?.operands.at(0);
    const isArgument = stored?.isVirtual && this.subject.fn.parameters.includes(stored.virtReg);
    return isArgument || cells.every((cell) => typeof cell === 'number' && cell < 0);
  }
}
