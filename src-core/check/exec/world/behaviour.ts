/** What step 0 did on one input: what any later state must do too, and what it is given. */
import type { KnownBytes } from './pages.ts';
import type { Signature } from '../../../model/detail.ts';
import type { InstrId } from '../../../model/instr.ts';
import type { Ending } from '../../../session/reports/run.ts';
import type { SourceParameter } from '../source-terms.ts';
import { byteOf, isFixed, UNDEFINED_BYTE, type Cell, type MemoryObject } from '../values.ts';
import type { Choice, Input } from './chooser.ts';
import type { Departure } from './departures.ts';
import type { Footprint } from './footprint.ts';
import type { LogEntry } from './ordering.ts';
import type { Call, SignalOperands } from './world.ts';

/** Some bytes of memory. The address of a stack object's bytes is the one that step 0 used. */
export interface Span {
  readonly object: MemoryObject;
  readonly address: number;
  readonly cells: readonly Cell[];
}

interface EventBase {
  readonly instr: InstrId | undefined;
}

export interface CallEvent extends EventBase, Call {
  readonly kind: 'call';
  /** What was written since a callee could last see it. */
  readonly sees: readonly Span[];
  /** What the callee writes, as far as the function goes on to read it. */
  readonly writes: readonly Span[];
  readonly result: readonly Cell[];
  readonly departure: Departure | undefined;
  /** The live stack objects whose addresses are out, so that they must differ. */
  readonly escaped: readonly MemoryObject[];
}

/** Spelled out, because V8 is slow to add fields to a spread, and runs make many calls. */
export function callEvent(
  { address, signature, isTail }: Call,
  instr: InstrId | undefined,
  given: Call['arguments'],
  result: readonly Cell[],
  sees: readonly Span[] = [],
  writes: readonly Span[] = [],
  departure?: Departure,
  escaped: readonly MemoryObject[] = [],
): CallEvent {
  return {
    kind: 'call',
    instr,
    address,
    signature,
    isTail,
    arguments: given,
    sees,
    writes,
    result,
    departure,
    escaped,
  };
}

export interface VolatileEvent extends EventBase {
  readonly kind: 'load' | 'store';
  readonly address: number;
  readonly cells: readonly Cell[];
}

export interface SignalEvent extends EventBase {
  readonly kind: 'signal';
  readonly text: string;
  readonly operands?: SignalOperands;
  /** How a report spells it, if not by its text and its bytes. */
  readonly shown?: string;
}

export type Event = CallEvent | VolatileEvent | SignalEvent;

export interface Behaviour {
  readonly input: Input;
  readonly choices: readonly Choice[];
  /** A promise that the input may have broken. A difference then proves nothing. */
  readonly doubt: string | undefined;
  /** For each undefined value that has only a few options, how many. */
  readonly openChoices: readonly number[];
  readonly seed: number;
  readonly signature: Signature;
  readonly parameters: readonly SourceParameter[];
  readonly arguments: readonly (readonly Cell[])[];
  /** The bytes that it found in memory. All others are a seeded function of their address. */
  readonly found: KnownBytes;
  /** Only for a strict comparison. */
  readonly footprint: Footprint | undefined;
  readonly pureResults: ReadonlyMap<number, readonly Cell[]>;
  /** False when volatile accesses are compared as plain ones. */
  readonly tracksVolatile: boolean;
  /** Otherwise, where those were. Each place must still be accessed somehow. */
  readonly volatilePlaces: ReadonlySet<number>;
  /** Its volatile accesses to memory that nobody else sees. A later state must make as many. */
  readonly privateVolatiles: Readonly<Record<VolatileEvent['kind'], number>>;
  /** It takes one of its variables to be more aligned than it asked for. */
  readonly overaligns: boolean;
  /** It has written a variable that only the module can name. */
  readonly changesHiddenState: boolean;
  /** What it accessed atomically, by `doubleword`. A compiler may make those accesses volatile. */
  readonly atomics: ReadonlySet<number>;
  /** False for machine code that does not save what it should, as before frame lowering. */
  readonly keepsConvention: boolean;
  readonly events: readonly Event[];
  /** The fences and shared accesses ahead of each event, by its index, where any of them orders memory. */
  readonly orderingLogs: ReadonlyMap<number, readonly LogEntry[]>;
  readonly approximations: ReadonlySet<string>;
  /** The regions of memory whose contents nobody may look at afterwards. */
  readonly deadRegions: ReadonlySet<number>;
  /**
   * How many events bind a compiler. After undefined behaviour, only those up to a call that
   * need not have returned do.
   */
  readonly binding: number;
  readonly ending: Ending;
  readonly cause: string | undefined;
  readonly lastInstr: InstrId | undefined;
  readonly result: readonly Cell[];
  /** What it left in memory outside its stack frame. */
  readonly written: readonly Span[];
  readonly spent: number;
}

/** Whether they call one function with the same arguments, as far as step 0 fixes those. */
export function isSameCall(expected: Event, actual: Event | undefined): boolean {
  if (expected.kind !== 'call' || actual?.kind !== 'call') return false;
  const given = actual.arguments.flat();
  const agrees = (cell: Cell, at: number): boolean =>
    !isFixed(cell) || byteOf(cell) === byteOf(given.at(at) ?? UNDEFINED_BYTE);
  return expected.address === actual.address && expected.arguments.flat().every(agrees);
}

export function doubleword(address: number): number {
  return Math.floor(address / 8);
}

/** Whether there is anything for a later state to be compared with. */
export function provesSomething({ ending, binding }: Behaviour): boolean {
  return ending === 'returned' || binding > 0;
}

/** Whether it gives something, and all that it gives may be anything. */
export function isLeftOpen({ result, written, events }: Behaviour): boolean {
  const cells = [result, ...written.map((span) => span.cells)];
  const isOpen = (some: readonly Cell[]): boolean =>
    some.every((cell) => typeof cell === 'number' && cell < 0);
  return events.length === 0 && cells.some(({ length }) => length > 0) && cells.every(isOpen);
}

export function ranToEnd({ ending }: Behaviour): boolean {
  return ending === 'returned' || ending === 'exited';
}
