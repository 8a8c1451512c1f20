/** Compares what memory operands say with the accesses that a run really makes. */
import { FRAME_OBJECTS } from '../../mir/tables.ts';
import type { MemoryOperand } from '../../model/detail.ts';
import type { Func } from '../../model/func.ts';
import type { Instr, InstrId } from '../../model/instr.ts';
import type { SimulatedCpu } from '../exec/machine/cpu.ts';
import type { Watcher } from '../exec/machine/interpreter.ts';

/** All that one execution of an instruction read or wrote. */
interface Access {
  readonly instr: Instr;
  readonly operand: MemoryOperand;
  readonly start: number;
  readonly end: number;
  /** The size of the frame object that it is in. */
  readonly room: number | undefined;
}

/** Two instructions that touch the same bytes, although their memory operands say that they cannot. */
export interface FalseIndependence {
  readonly liar: InstrId;
  readonly other: InstrId;
  readonly claim: string;
}

/** They only reorder instructions, as far as the operands of those allow. */
export const SCHEDULER = /^(machine-scheduler|postmisched|post-RA-sched)$/;
const MOST_ACCESSES = 2000;

export class AccessLog implements Watcher {
  private readonly accesses: Access[] = [];
  /** Of instructions with several operands, none of which need cover the whole access. */
  private readonly merged: Access[] = [];

  constructor(
    private readonly fn: Func,
    private readonly instrs: ReadonlySet<InstrId>,
  ) {}

  around(cpu: SimulatedCpu, execute: () => void): void {
    const { instr } = cpu;
    const { memory = [] } = instr.detail;
    if (
      memory.length === 0 ||
      !this.instrs.has(instr.id) ||
      this.accesses.length + this.merged.length > MOST_ACCESSES
    )
      return execute();
    let [start, end] = [Infinity, 0];
    cpu.onAccess = (address, bytes): void => {
      [start, end] = [Math.min(start, address), Math.max(end, address + bytes)];
    };
    try {
      execute();
    } finally {
      cpu.onAccess = undefined;
    }
    const object = [...this.fn.table(FRAME_OBJECTS).entries()].find(([index, { size, kind }]) => {
      const address = cpu.image.frameAddresses[index];
      return kind === 'local' && start >= address && start < address + size;
    });
    if (start >= end) return;
    const access = { instr, start, end, room: object?.[1].size };
    if (memory.length === 1) this.accesses.push({ ...access, operand: memory[0] });
    else this.merged.push(...memory.map((operand) => ({ ...access, operand })));
  }

  /** An instruction whose address is less aligned than it says. */
  misaligned(): InstrId | undefined {
    return this.accesses.find(({ operand, start }) => start % (operand.alignment ?? 1) !== 0)?.instr
      .id;
  }

  falseIndependences(): FalseIndependence[] {
    return this.meetings(this.accesses, (one, other) => this.claimOf(one, other));
  }

  /**
   * A scheduler knows that two accesses are apart by their memory operands, or by their offsets from one
   * base. So if it swaps two that meet and have no base in common, the operands have misled it.
   */
  unrelatedMeetings(): FalseIndependence[] {
    const basesOf = ({ instr }: Access): string[] =>
      instr.operands.flatMap(({ isUse, reg, kind, value }) =>
        kind === 'frame' ? `frame ${value}` : isUse && reg ? `${reg}` : [],
      );
    const isFixed = ({ operand: { base } }: Access): boolean =>
      base?.kind === 'frame' && this.fn.table(FRAME_OBJECTS).get(base.index)?.kind === 'fixed';
    return this.meetings([...this.accesses, ...this.merged], (one, other) => {
      const areRelated = basesOf(one).some((base) => basesOf(other).includes(base));
      // An argument on the stack may be taken for an object that no pointer of the IR reaches.
      const isHidden = isFixed(one) && other.operand.base?.kind === 'text';
      return one.operand.base && other.operand.base && (isHidden || !areRelated)
        ? 'that it is apart from an access which it meets'
        : undefined;
    });
  }

  private meetings(
    accesses: readonly Access[],
    claimOf: (one: Access, other: Access) => string | undefined,
  ): FalseIndependence[] {
    const found = new Map<string, FalseIndependence>();
    for (const one of accesses) {
      for (const other of accesses) {
        const meet = one.instr !== other.instr && one.start < other.end && other.start < one.end;
        const claim = meet && (one.operand.stores || other.operand.stores) && claimOf(one, other);
        const pair = { liar: one.instr.id, other: other.instr.id };
        if (claim) found.set(`${pair.liar} ${pair.other}`, { ...pair, claim });
      }
    }
    // Where both may be at fault, a wrong size says which.
    return [...found.values()].sort(
      (a, b) => Number(b.claim.includes('bytes')) - Number(a.claim.includes('bytes')),
    );
  }

  /** What the first one's operand says that would keep the two apart. */
  private claimOf({ operand, start, end, room }: Access, other: Access): string | undefined {
    const { bytes, flags, offset = 0 } = operand;
    if (flags?.includes('invariant') && !operand.stores) return 'that its memory never changes';
    if (bytes === undefined) return undefined;
    if (room !== undefined && bytes > room)
      return `that it accesses ${bytes} bytes of an object of ${room}`;
    if (other.start >= start + bytes)
      return `that it accesses ${bytes} bytes, and not ${end - start}`;
    const [own, theirs] = [operand, other.operand].map((one) => this.baseOf(one));
    if (!own || !theirs) return undefined;
    const { bytes: size = Infinity, offset: position = 0 } = other.operand;
    const isApart =
      own.name === theirs.name
        ? offset + bytes <= position || position + size <= offset
        : own.isObject && theirs.isObject;
    return isApart ? 'that it accesses another place than it does' : undefined;
  }

  /** Two objects never overlap, whereas two pointers may. */
  private baseOf({ base }: MemoryOperand): { name: string; isObject: boolean } | undefined {
    if (base?.kind === 'global') return { name: `@${base.name}`, isObject: true };
    if (base?.kind === 'text') return { name: base.text, isObject: false };
    if (base?.kind !== 'frame') return undefined;
    return {
      name: `${base.index}`,
      isObject: this.fn.table(FRAME_OBJECTS).get(base.index)?.kind !== 'fixed',
    };
  }
}
