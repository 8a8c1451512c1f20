/** The world of any state but step 0: it plays an input back, and compares what the state does. */
import type { Signature } from '../../../model/detail.ts';
import type { Func } from '../../../model/func.ts';
import type { Difference } from '../../../session/reports/bisect.ts';
import { listOf } from '../../../support/lists.ts';
import { OUTSIDE, withOffset } from '../address-space.ts';
import { ENDING_CLEANUP, type Contract } from '../callees.ts';
import type { Program } from '../program.ts';
import { Dice, mix } from '../seeded.ts';
import { showBytes, showEvent, showPlace, showUnmetDemand, showValue } from '../show.ts';
import { cannotExecute, crash, Stop, undefinedBehaviour } from '../stop.ts';
import {
  addressOf,
  cellsOfBits,
  isFixed,
  UNDEFINED_BYTE,
  type Cell,
  type Scalar,
} from '../values.ts';
import { callEvent, doubleword, isSameCall, ranToEnd } from './behaviour.ts';
import type { Behaviour, CallEvent, Event, Span, VolatileEvent } from './behaviour.ts';
import { findUnmetDemand, type LogEntry } from './ordering.ts';
import { Pages, runsOf } from './pages.ts';
import { Relocation } from './relocation.ts';
import { ReplayMemory } from './replay-memory.ts';
import { probesOf, RunawayDetector } from './runaway.ts';
import { World, type MemoryAccess, type Call, type SignalOperands } from './world.ts';

export interface ReplayOptions {
  readonly garbageSeed?: number;
  /** Go on after a difference, and after the last event that binds, to report all that it does. */
  readonly runsOn?: boolean;
  /** What runs is a build of the function, and not the state itself. */
  readonly isProcess?: boolean;
}

/** Ends a replay whose verdict is settled. */
export const DECIDED = new Stop('exited', 'the comparison is over');

const FUEL_FACTOR = 40;
const FUEL_ALLOWANCE = 30_000;
/** A runaway loop is stopped when it has done this much more than step 0, before it fills the heap. */
const MOST_EXTRA_EVENTS = 20_000;
const MOST_EXTRA_BYTES = 2 ** 18;

export class ReplayWorld extends World {
  readonly leavesOpen = false;
  readonly alignsBarely: boolean;
  readonly memory: ReplayMemory;
  /** What the state did; kept only when it runs on. */
  readonly events: Event[] = [];
  difference: Difference | undefined;
  private readonly relocation: Relocation;
  private matched = 0;
  /** The bytes of the next event that have been accessed, as a wide access may be split. */
  private readonly accessed = new Set<number>();
  /** Those of step 0's `volatilePlaces` that have not been accessed. A process does not show its loads. */
  private readonly unvisited: Set<number>;
  /** The accesses to memory that nobody else sees which are volatile, or may be. */
  private readonly privateVolatiles = { load: 0, store: 0 };
  private readonly runaway: RunawayDetector;
  private readonly mostWritten: number;
  /** Since the last event. It is kept only if step 0 ordered memory meanwhile. */
  private log: LogEntry[] | undefined;

  constructor(
    program: Program,
    private readonly fn: Func,
    private readonly reference: Behaviour,
    private readonly options: ReplayOptions,
    memory?: ReplayMemory,
  ) {
    // A run that is only reported need not be given every chance to end.
    const factor = options.runsOn && !ranToEnd(reference) ? 2 : FUEL_FACTOR;
    const { seed, spent } = reference;
    super(program, factor * spent + FUEL_ALLOWANCE, seed, mix(seed, options.garbageSeed ?? 1));
    this.alignsBarely = program.foreign && !reference.overaligns;
    this.memory = memory ?? new ReplayMemory(program, fn, reference, this.garbageSeed);
    this.unvisited = new Set(options.isProcess ? [] : reference.volatilePlaces);
    this.relocation = new Relocation(program);
    this.runaway = new RunawayDetector(spent, () => probesOf(program, fn));
    this.openLog();
    this.mostWritten = reference.written.reduce(
      (sum, { cells }) => sum + cells.length,
      MOST_EXTRA_BYTES,
    );
  }

  protected allowsExtraFuel(fuel: number): boolean {
    const isSettled = this.options.runsOn && (this.difference || !ranToEnd(this.reference));
    return !isSettled && this.runaway.spend(this.instr, fuel);
  }

  load(at: Scalar, access: MemoryAccess): Cell[] {
    const size = this.program.layout.storeSizeOf(access.type);
    if (size === 0) return [];
    const address = this.resolve(at, access);
    if (this.reference.footprint?.allows(address, size) === false)
      undefinedBehaviour(
        `it loads ${size} bytes at ${showPlace(this.program, this.reference, address)}, which need not exist`,
      );
    if (this.audit?.load(at ?? 0n, size, this.instr) === false)
      return new Array<Cell>(size).fill(UNDEFINED_BYTE);
    if (this.unvisited.size > 0) this.visit(address, size);
    if (this.log) this.logAccess('load', address, size, access);
    if (access.volatile !== 'no')
      this.touch('load', address, this.memory.read(address, size), access);
    const cells = this.memory.read(address, size);
    // LLVM copies memory by way of wide integers, though poison in one byte then spoils the others.
    if (
      this.reference.input.poisoned !== undefined &&
      cells.includes(UNDEFINED_BYTE) &&
      cells.some(isFixed)
    )
      this.doubt ??= 'poison in a part of what it loads';
    return cells;
  }

  store(at: Scalar, cells: readonly Cell[], access: MemoryAccess): void {
    if (cells.length === 0) return;
    const address = this.resolve(at, access);
    this.audit?.store(at ?? 0n, cells, this.instr);
    if (this.unvisited.size > 0) this.visit(address, cells.length);
    if (this.log) this.logAccess('store', address, cells.length, access);
    if (access.volatile !== 'no') this.touch('store', address, cells, access);
    this.writeBytes(address, cells);
  }

  copy(to: Scalar, from: Scalar, bytes: number): void {
    const [cells, address] = [this.snapshot(from, bytes), this.memory.resolve(to)];
    this.audit?.store(to ?? 0n, cells, this.instr);
    this.logAccess('store', address, bytes);
    this.writeBytes(address, cells);
  }

  snapshot(at: Scalar, bytes: number): Cell[] {
    const address = this.memory.resolve(at);
    this.audit?.load(at ?? 0n, bytes, this.instr);
    this.logAccess('load', address, bytes);
    return this.memory.read(address, bytes);
  }

  declare(name: string, address: number, size: number): Scalar {
    this.audit?.declare(name, address, size);
    return BigInt(address);
  }

  pick(): number {
    return 0;
  }

  setLifetime(object: Scalar, live: boolean): void {
    if (object) this.audit?.setLifetime(object, live);
  }

  require(): void {
    // Step 0 has already shown that the input keeps its promises.
  }

  locate(address: bigint): Scalar {
    return address;
  }

  discardStackBelow(address: number): void {
    this.memory.discardStackBelow(address);
  }

  signatureFor(address: number, own: Signature | undefined): Signature | undefined {
    const { helper, declared, resuming } = this.program.callees.at(address);
    if (resuming) return resuming;
    const next = this.expected?.kind === 'call' ? this.expected : undefined;
    const expected = next?.address === address ? next.signature : undefined;
    return own ?? helper?.signature ?? expected ?? declared ?? next?.signature;
  }

  signal(text: string, operands: SignalOperands = [], shown?: string): void {
    this.audit?.showEvent();
    const { expected, relocation } = this;
    const wanted = expected?.kind === 'signal' && expected.text === text ? expected : undefined;
    const given = wanted?.operands?.map(
      (cells, at) => cells && operands.at(at)?.slice(0, cells.length),
    );
    const actual: Event = { kind: 'signal', instr: this.instr?.id, text, operands: given, shown };
    const differs = (cells: readonly Cell[] | undefined, at: number): boolean =>
      cells?.length === given?.[at]?.length &&
      relocation.mismatch(cells ?? [], given?.[at] ?? []) >= 0;
    this.note(actual);
    if (!wanted || wanted.operands?.some(differs)) this.unexpected(actual);
    this.advance();
  }

  fence(orders: number): void {
    this.log?.push({ kind: 'fence', instr: this.instr?.id, orders });
  }

  breach(difference: Omit<Difference, 'instr'>): void {
    if (this.reference.keepsConvention) this.differ(difference);
  }

  differ(difference: Omit<Difference, 'instr'>): void {
    if (this.isBound) this.difference ??= { ...difference, instr: this.instr?.id };
    if (!this.options.runsOn) throw DECIDED;
  }

  /** Compares the end of a run that returned. */
  finish(result: readonly Cell[]): void {
    const { reference, program } = this;
    if (this.expected) return this.unexpected(undefined);
    const type = reference.signature.type.result;
    if (this.relocation.mismatch(reference.result, result) >= 0) {
      const [expected, actual] = [reference.result, result].map((one) =>
        showValue(program, one, type),
      );
      this.differ({ what: 'result', place: 'the result', expected, actual });
    }
    this.compareMemory(reference.written);
    this.compareMemory(this.strayWrites());
    this.compareOrdering();
    for (const address of this.unvisited) {
      const place = `memory at ${showPlace(program, reference, address)}`;
      this.differ({ what: 'ordering', place, expected: 'a volatile access', actual: 'none' });
    }
    for (const kind of this.options.isProcess ? [] : (['load', 'store'] as const)) {
      const [expected, actual] = [reference.privateVolatiles[kind], this.privateVolatiles[kind]];
      const place = `the number of volatile ${kind}s of its own variables`;
      if (actual < expected)
        this.differ({ what: 'event', place, expected: `${expected}`, actual: `${actual}` });
    }
  }

  /** Whether it has shown poison where step 0 has a value. */
  get showsPoison(): boolean {
    return this.relocation.metPoison;
  }

  /** Whether step 0 says anything about what happens next. */
  get isBound(): boolean {
    return this.reference.ending === 'returned' || this.matched < this.reference.binding;
  }

  protected peek(at: NonNullable<Scalar>): Cell {
    return this.memory.read(Number(addressOf(at) & 0xffff_ffff_ffffn), 1)[0];
  }

  protected errorOf(): bigint {
    return 0n;
  }

  protected callPure(call: Call, contract: Contract): readonly Cell[] {
    if (contract.returned >= 0) return call.arguments[contract.returned];
    const key = this.pureKey(call, contract) ?? 0;
    return this.reference.pureResults.get(key) ?? this.garbage(call, key);
  }

  protected callOut(call: Call, contract: Contract): readonly Cell[] {
    this.audit?.showEvent();
    const event = this.expected;
    const actual = callEvent(call, this.instr?.id, call.arguments, []);
    const matches = event?.kind === 'call' && event.address === call.address;
    if (matches) this.compareCall(event, actual);
    else if (
      !this.reference.events.some((one) => one.kind === 'call' && one.address === call.address)
    )
      this.stopAtInstrumentation(call.address);
    const result = matches
      ? this.relocation.translate(event.result)
      : this.garbage(call, this.matched);
    const departure = matches ? event.departure : undefined;
    this.note(callEvent(call, actual.instr, call.arguments, result, [], [], departure));
    if (!matches) this.unexpected(actual);
    for (const span of matches ? event.writes : []) {
      const address = this.relocation.addressOf(span);
      if (address === undefined)
        throw new Stop('unknown', `the place of ${span.object.name} is not known`);
      this.memory.put(address, span.cells);
    }
    this.advance();
    this.departure = departure;
    if (contract.returns === 'never' && !departure)
      throw new Stop('exited', 'it called a function that does not return');
    return result;
  }

  /** Code generation believes the alignment that LLVM's IR states. Step 0 has shown that its own is true. */
  private resolve(at: Scalar, { alignment }: MemoryAccess): number {
    const address = this.memory.resolve(at);
    if (
      alignment > 1 &&
      (address & (alignment - 1)) !== 0 &&
      this.program.foreign &&
      ranToEnd(this.reference)
    )
      crash(`an access at ${this.program.space.describe(address)} is not aligned to ${alignment}`);
    return address;
  }

  private get expected(): Event | undefined {
    return this.reference.events.at(this.matched);
  }

  private advance(): void {
    this.compareOrdering();
    this.matched++;
    this.openLog();
    this.accessed.clear();
    if (!this.isBound && !this.options.runsOn) throw DECIDED;
  }

  private visit(address: number, size: number): void {
    for (let at = address; at < address + size; at++) this.unvisited.delete(at);
  }

  private openLog(): void {
    this.log = this.reference.orderingLogs.has(this.matched) ? [] : undefined;
  }

  /** Our own legaliser makes an atomic access a volatile one between fences. */
  private logAccess(
    kind: 'load' | 'store',
    address: number,
    size: number,
    access?: MemoryAccess,
  ): void {
    if (this.program.space.inStack(address)) return;
    const atomicity =
      access?.atomicity ?? (access?.volatile === 'yes' ? { ordering: 'monotonic' } : undefined);
    this.log?.push({ kind, instr: this.instr?.id, address, size, atomicity });
  }

  private compareOrdering(): void {
    const expected = this.reference.orderingLogs.get(this.matched);
    const { target } = this.program;
    const unmet =
      expected && this.log && findUnmetDemand(expected, this.log, target?.fencesAheadOfLoads);
    if (!unmet) return;
    const place = 'the ordering of memory accesses';
    this.differ({ what: 'ordering', place, ...showUnmetDemand(this.program, unmet) });
  }

  /** Profiling and sanitizers add calls and counters on purpose. */
  private stopAtInstrumentation(address: number): void {
    if (this.program.isInstrumentation(address))
      cannotExecute(`the added use of ${this.program.space.describe(address)}`);
  }

  private note(event: Event): void {
    if (!this.options.runsOn) return;
    if (this.events.length > this.reference.events.length + MOST_EXTRA_EVENTS)
      throw new Stop('out-of-fuel', 'it was still running');
    this.events.push(event);
  }

  private writeBytes(address: number, cells: readonly Cell[]): void {
    this.memory.write(address, cells);
    if (this.memory.writtenBytes > this.mostWritten)
      throw new Stop('out-of-fuel', 'it was still writing memory');
  }

  private unexpected(actual: Event | undefined): void {
    const show = (event: Event | undefined): string =>
      event ? showEvent(this.program, event) : 'a return';
    const place = `event ${this.matched + 1}`;
    const part =
      this.accessed.size > 0 ? `only ${this.accessed.size} of those bytes, and then ` : '';
    const expected = show(this.expected);
    const like = this.reference.events.findIndex((one) => isSameCall(one, actual));
    const events = [...new Set([this.matched, like])].filter((at) => at in this.reference.events);
    this.differ({ what: 'event', place, expected, actual: part + show(actual), events });
  }

  private compareCall(expected: CallEvent, actual: CallEvent): void {
    const differs = (cells: readonly Cell[], index: number): boolean =>
      (index >= actual.arguments.length && actual.signature.type.variadic) ||
      this.relocation.mismatch(cells, actual.arguments[index] ?? []) >= 0;
    if (actual.signature !== ENDING_CLEANUP && expected.arguments.some(differs))
      this.unexpected(actual);
    this.compareMemory(expected.sees, this.matched);
    // The optimiser may merge two variables where it knows more of a callee than we do.
    const pair =
      this.fn.has('machine') || this.options.isProcess
        ? this.relocation.overlapping(expected.escaped)
        : undefined;
    if (!pair) return;
    const place = `the places of ${pair[0].name} and ${pair[1].name}, when event ${this.matched + 1} happens`;
    this.differ({
      what: 'memory',
      place,
      expected: 'two places, since both are live',
      actual: 'that they overlap',
    });
  }

  private compareMemory(spans: readonly Span[], event?: number): void {
    for (const span of spans) {
      const address = this.relocation.addressOf(span);
      if (address === undefined) continue;
      const bytes = this.memory.read(address, span.cells.length);
      const index = this.relocation.mismatch(span.cells, bytes);
      if (index < 0) continue;
      const start = Math.max(0, index - ((span.address + index) % 4));
      const [expected, actual] = [this.relocation.translate(span.cells), bytes].map((cells) =>
        showBytes(cells.slice(start, start + 8)),
      );
      const [{ object }, at] = [span, span.address + start];
      const name =
        object.kind === 'stack'
          ? withOffset(object.name, at - object.address)
          : showPlace(this.program, this.reference, at);
      const place = `memory at ${name}${event === undefined ? '' : `, when event ${event + 1} happens`}`;
      const events = event === undefined ? undefined : [event];
      this.differ({ what: 'memory', place, expected, actual, events });
    }
  }

  /** What should still be in the bytes that only this state wrote. */
  private strayWrites(): Span[] {
    const { written, events, deadRegions } = this.reference;
    const { space } = this.program;
    const expected = new Pages<true>();
    const theirs = events.flatMap((event) => (event.kind === 'call' ? event.writes : []));
    for (const { address, cells } of [...written, ...theirs]) {
      for (let index = 0; index < cells.length; index++) expected.set(address + index, true);
    }
    const live = this.memory.written
      .addresses()
      .filter((at) => !expected.get(at) && !deadRegions.has(space.regionOf(at)))
      .filter((at) => !space.symbolAt(at)?.isHidden);
    for (const address of live) this.stopAtInstrumentation(address);
    return runsOf(live).map(([address, length]) => ({
      object: OUTSIDE,
      address,
      cells: listOf(length, (index) => this.memory.initial(address + index)),
    }));
  }

  /** A volatile access, or one that may be. A load is given the fresh value that step 0 got. */
  private touch(
    kind: VolatileEvent['kind'],
    address: number,
    cells: readonly Cell[],
    access: MemoryAccess,
  ): void {
    const { space } = this.program;
    const symbol = space.symbolAt(address);
    if (space.inStack(address) || symbol?.isHidden) return void this.privateVolatiles[kind]++;
    if (!this.reference.tracksVolatile || symbol?.constant) return;
    const event = this.expected;
    const start = event?.kind === kind ? address - event.address : -1;
    const inside = event?.kind === kind && start >= 0 && start < event.cells.length;
    const actual: VolatileEvent = { kind, instr: this.instr?.id, address, cells };
    if (!inside || this.accessed.has(start)) {
      if (access.volatile === 'maybe' || this.reference.atomics.has(doubleword(address))) return;
      this.note(actual);
      return this.unexpected(actual);
    }
    const wanted = event.cells.slice(start, start + cells.length);
    this.note(kind === 'load' ? { ...actual, cells: wanted } : actual);
    if (kind === 'load') this.memory.put(address, wanted);
    else if (this.relocation.mismatch(wanted, cells) >= 0) this.unexpected(actual);
    wanted.forEach((_, index) => this.accessed.add(start + index));
    if (this.accessed.size === event.cells.length) this.advance();
  }

  private garbage({ signature }: Call, key: number): Cell[] {
    const size = this.program.layout.storeSizeOf(signature.type.result);
    return cellsOfBits(new Dice(mix(this.garbageSeed, key)).bits(8 * size), size);
  }
}
