/** What an execution did, as plain data that is safe in JSON: numbers are already spelled. */
import type { BlockId } from '../../model/block.ts';
import type { InstrId } from '../../model/instr.ts';

/** One input. For `run`, its arguments and seed decide it; `bisect` also steers what memory holds. */
export interface InputReport {
  readonly arguments: readonly {
    readonly type: string;
    /** In the source, if the module has debug information. */
    readonly name?: string;
    readonly value: string;
  }[];
  /** Decides unwritten memory, and what calls and volatile reads give. */
  readonly seed: number;
  /** What a search chose in place of the seed's values. With the seed, they are the whole input. */
  readonly overrides?: readonly (readonly [choice: number, value: string])[];
  /** The first of the bytes that the function found in memory. */
  readonly memory?: readonly MemoryReport[];
}

export type Ending =
  | 'returned'
  /** It called a function that does not return, or trapped on purpose. */
  | 'exited'
  /** IR reached undefined behaviour. */
  | 'undefined'
  /** Machine code jumped nowhere, ran off a block, or made a misaligned access. */
  | 'crashed'
  | 'out-of-fuel'
  /** It reached something that the interpreter has no meaning for. */
  | 'unknown';

/** Something that the outside world sees: a call, inline assembly, a trap, a volatile access. */
export interface EventReport {
  /** A `signal` is inline assembly or a trap. */
  readonly kind: 'call' | 'load' | 'store' | 'signal';
  readonly text: string;
  readonly instr: InstrId;
}

export interface MemoryReport {
  /** `arg 0 + 8`, `@table+8`, or a hexadecimal address. */
  readonly address: string;
  /** Two hexadecimal digits a byte, in address order; `??` for an undefined byte. */
  readonly bytes: string;
  /** When the bytes are one value. */
  readonly value?: string;
}

export interface TraceEntry {
  readonly instr: InstrId;
  readonly block: BlockId;
  /** The instruction, as the listing prints it. */
  readonly text: string;
  /** What it wrote: `%3 = 17`, `[0x1000] = 0x2a`. */
  readonly values: readonly string[];
}

export interface RunRequest {
  readonly function: string;
  /** Defaults to the last step. */
  readonly step?: number;
  /** As the user wrote them. Those that are left out are generated. */
  readonly arguments?: readonly string[];
  readonly seed?: number;
  readonly overrides?: InputReport['overrides'];
  readonly trace?: boolean;
}

export interface RunReport {
  readonly function: string;
  readonly step: number;
  readonly input: InputReport;
  readonly ending: Ending;
  /** Why it ended, for every ending but `returned`. */
  readonly cause?: string;
  /** The last instruction executed. */
  readonly lastInstr?: InstrId;
  /** Absent for `void`, and when it did not return. */
  readonly result?: string;
  readonly events: readonly EventReport[];
  /** What it wrote outside its own stack frame. */
  readonly memory: readonly MemoryReport[];
  readonly executed: number;
  readonly trace?: readonly TraceEntry[];
}
