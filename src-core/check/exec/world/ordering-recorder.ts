/** Logs step 0's fences and shared accesses, and keeps the stretches in which anything is ordered. */
import type { Instr } from '../../../model/instr.ts';
import type { AliasRules } from './alias-rules.ts';
import type { Extent } from './exposure.ts';
import { isDemand, type LogEntry } from './ordering.ts';
import type { MemoryAccess } from './world.ts';

export class OrderingRecorder {
  /** By the index of the event that follows. */
  readonly logs = new Map<number, readonly LogEntry[]>();
  private log: LogEntry[] = [];

  /** In machine code, every access is at least monotonic, so that alone is no reason to keep a log. */
  constructor(
    private readonly rules: AliasRules,
    private readonly isMachineCode: boolean,
    private readonly wordBytes: number,
  ) {}

  fence(instr: Instr | undefined, orders: number): void {
    this.log.push({ kind: 'fence', instr: instr?.id, orders });
  }

  access(instr: Instr | undefined, extent: Extent, writes: boolean, access?: MemoryAccess): void {
    const { object, address, size } = extent;
    if (object.kind === 'stack' || object.constant) return;
    const { scopes, excluded, invariant } = this.rules.labelOf(instr);
    this.log.push({
      kind: writes ? 'store' : 'load',
      instr: instr?.id,
      address,
      size,
      atomicity: access?.atomicity,
      mayBecome: access?.mayBecome,
      isPrivate: object.kind === 'exclusive' || invariant || scopes.length + excluded.length > 0,
      isIndivisible: !this.isMachineCode && !!access?.atomicity && size <= this.wordBytes,
    });
  }

  /** Ends the stretch ahead of an event, or ahead of the return. */
  close(event: number): void {
    const matters = (entry: LogEntry): boolean =>
      isDemand(entry) || (!this.isMachineCode && entry.kind !== 'fence' && !!entry.atomicity);
    if (this.log.some(matters)) this.logs.set(event, this.log);
    this.log = [];
  }
}
