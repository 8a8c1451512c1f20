/** The world of step 0: it makes up an input, checks that the run is defined, and writes it down. */
import { DeadMemory } from './dead-memory.ts';
import { OrderingRecorder } from './ordering-recorder.ts';
import type { Signature } from '../../../model/detail.ts';
import type { Func } from '../../../model/func.ts';
import { I8, type Type } from '../../../model/type.ts';
import { OUTSIDE } from '../address-space.ts';
import type { Contract } from '../callees.ts';
import type { Program } from '../program.ts';
import { Dice, mix } from '../seeded.ts';
import type { SourceParameter } from '../source-terms.ts';
import { Stop, undefinedBehaviour } from '../stop.ts';
import { cellsOfBits, locationOf, Pointer, pointerIn, UNDEFINED_BYTE } from '../values.ts';
import type { Cell, MemoryObject, Scalar, Value } from '../values.ts';
import { AliasLog } from './aliasing.ts';
import { callEvent, doubleword, type Behaviour, type Event, type Span } from './behaviour.ts';
import { Chooser, Purpose, type Input, type ValueHints } from './chooser.ts';
import { Departures, type Departure } from './departures.ts';
import { Exposure, mergeExtents, type Extent, type LazySpan } from './exposure.ts';
import { Footprint } from './footprint.ts';
import { Writer, LazyMemory, type LazyCell } from './lazy-memory.ts';
import { objectAt } from './objects.ts';
import { MOST_OPEN_CHOICES } from './picks.ts';
import { keeps, NO_PROMISES, type Promises } from './promises.ts';
import { Restrictions } from './restrictions.ts';
import { VolatileRecorder } from './volatile-recorder.ts';
import { World, type MemoryAccess, type Call, type SignalOperands } from './world.ts';

/** The function at step 0. */
export interface Subject extends ValueHints {
  readonly program: Program;
  readonly fn: Func;
  readonly signature: Signature;
  readonly parameters: readonly SourceParameter[];
  readonly tracksVolatile: boolean;
  /** Its calls may throw, or jump back to its `setjmp`. */
  readonly departs: boolean;
  readonly selector: bigint;
  /** It frees stack objects in a way that is not followed, so two of them may share a place. */
  readonly reusesStack: boolean;
}

const MOST_EVENTS = 20_000;

export class ReferenceWorld extends World {
  readonly leavesOpen = true;
  readonly alignsBarely = false;
  override readonly restrictions: Restrictions;
  readonly chooser: Chooser;
  /** The number of events that bind a compiler whatever happens next. */
  binding = 0;
  /** The address of the latest access. */
  lastAddress = 0;
  /** Some argument is `noalias`, which machine code still relies on but no longer shows. */
  hasExclusivePointers = false;
  private overaligns = false;
  private changesHiddenState = false;
  private keepsConvention = true;
  private readonly footprint: Footprint | undefined;
  private readonly memory: LazyMemory;
  private readonly aliases: AliasLog;
  private readonly exposure: Exposure;
  /** Each gives its event, once all that the run decides lazily is decided. */
  private readonly events: (() => Event)[] = [];
  private readonly pureResults = new Map<number, readonly Cell[]>();
  private readonly written: Extent[] = [];
  private readonly volatiles: VolatileRecorder;
  private readonly atomics = new Set<number>();
  private readonly ordering: OrderingRecorder;
  private readonly dead: DeadMemory;
  private readonly departures: Departures;
  private readonly stackObjects: MemoryObject[] = [];
  private readonly arguments: Cell[][] = [];
  private readonly openChoices: number[] = [];

  constructor(
    private readonly subject: Subject,
    private readonly input: Input,
    fuel: number,
  ) {
    const { program, fn } = subject;
    super(program, fuel, input.seed);
    this.volatiles = new VolatileRecorder(subject);
    this.restrictions = new Restrictions(program.aliasRules);
    this.footprint = input.isStrict ? new Footprint(program.space) : undefined;
    this.chooser = new Chooser(program, input, subject, this.footprint);
    this.memory = new LazyMemory(program, fn, this.chooser, input.seed);
    this.aliases = new AliasLog(program.aliasRules, () => this.mayBeMeant());
    this.ordering = new OrderingRecorder(
      program.aliasRules,
      subject.untyped,
      program.codec.pointerBytes,
    );
    this.dead = new DeadMemory(this, this.memory);
    this.departures = new Departures(program, subject.selector);
    this.exposure = new Exposure(
      this.memory,
      this.aliases,
      program.space,
      program.codec.pointerBytes,
    );
  }

  get eventCount(): number {
    return this.events.length;
  }

  get contents(): [number, Cell][] {
    return this.memory.contents;
  }

  chooseArguments(): readonly (readonly Cell[])[] {
    const { parameters } = this.program.callees.own(this.subject.signature);
    parameters.forEach(({ type, attributes, writes, isDeadOnReturn }, index) => {
      const promises = this.program.promises.ofAttributes(attributes);
      const value = this.chooser.choose(Purpose.Argument, index, type, promises);
      this.hasExclusivePointers ||= promises.exclusive;
      if (isDeadOnReturn) this.dead.abandon(value as Scalar);
      this.arguments.push(this.program.codec.encode(this.owned(value, promises, !writes), type));
    });
    return this.arguments;
  }

  load(at: Scalar, access: MemoryAccess): Cell[] {
    const { type } = access;
    const { layout, codec } = this.program;
    const extent = this.reach(at, layout.storeSizeOf(type), false, access);
    const { object, address } = extent;
    const promises = this.program.promises.ofResult(access.source);
    this.volatiles.load(extent, access);
    if (!this.volatiles.isEvent(extent, access))
      return this.memory.load(object, address, type, promises);
    // Nothing changes a program's own variables behind its back.
    const cells =
      this.program.whole?.isProgram && object.kind === 'global'
        ? this.memory.load(object, address, type, promises)
        : codec.encode(
            this.chooser.chooseResult(
              Purpose.Volatile,
              this.events.length,
              type,
              promises,
              address,
            ),
            type,
          );
    this.memory.store(address, cells);
    this.written.push(extent);
    this.record({ kind: 'load', instr: this.instr?.id, address, cells });
    return cells;
  }

  store(at: Scalar, cells: readonly Cell[], access: MemoryAccess): void {
    const extent = this.reach(at, cells.length, true, access);
    const { address } = extent;
    this.memory.store(address, cells);
    // LLVM may keep a whole variable in one integer, so that poison in one field spoils the others.
    if (
      this.chooser.hasPoison &&
      extent.object.kind === 'stack' &&
      cells.length < extent.object.size &&
      cells.includes(UNDEFINED_BYTE)
    )
      this.doubt ??= 'poison in a part of a variable';
    this.volatiles.store(extent, access, cells, this.instr);
    const stored = pointerIn(cells, 0, this.program.codec.pointerBytes);
    if (stored && this.hasMetadata('captures')) this.exposure.confine(stored.object);
    if (this.volatiles.isEvent(extent, access))
      this.record({ kind: 'store', instr: this.instr?.id, address, cells });
  }

  copy(to: Scalar, from: Scalar, bytes: number): void {
    const cells: LazyCell[] = this.snapshot(from, bytes);
    this.memory.store(this.reach(to, bytes, true).address, cells);
  }

  /** Its bytes may still be unread; `finish` settles those that an event holds. */
  snapshot(at: Scalar, bytes: number): Cell[] {
    const { object, address } = this.reach(at, bytes, false);
    return this.memory.peek(object, address, bytes) as Cell[];
  }

  declare(name: string, address: number, size: number, alignment: number): Scalar {
    const object = {
      kind: 'stack',
      name,
      address,
      size,
      alignment,
      constant: false,
      live: true,
      lifetime: { start: this.spent, end: Infinity },
    } as const;
    this.stackObjects.push(object);
    if (this.departures.isMarked) this.departures.sinceMark.born.push(object);
    return new Pointer(BigInt(address), object);
  }

  setLifetime(pointer: Scalar, live: boolean): void {
    if (!(pointer instanceof Pointer && pointer.onStack)) return;
    const { lifetime } = pointer.object;
    if (lifetime && live !== pointer.object.live)
      Object.assign(lifetime, live ? { start: this.spent, end: Infinity } : { end: this.spent });
    pointer.object.live = live;
    if (this.departures.isMarked) this.departures.sinceMark.born.push(pointer.object);
    this.memory.discard(pointer.object);
    this.exposure.forget(pointer.object);
    this.aliases.forget(pointer.object);
  }

  pick(count: number, isSample: boolean): number | undefined {
    const { openChoices, input } = this;
    if (openChoices.length === MOST_OPEN_CHOICES || (isSample && !input.isStrict)) return undefined;
    const index = openChoices.push(count) - 1;
    return input.picks && (input.picks.at(index) ?? 0);
  }

  locate(address: bigint): Scalar {
    const at = locationOf(address);
    if (!this.program.space.inStack(at)) return address;
    const object = this.stackObjects.findLast(
      (one) => at >= one.address && at < one.address + one.size,
    );
    return object ? new Pointer(address, object) : address;
  }

  discardStackBelow(): void {
    // A run that depends on those bytes fails to replay against itself, and is dropped for that.
  }

  signatureFor(address: number, own: Signature | undefined): Signature | undefined {
    const { helper, declared } = this.program.callees.at(address);
    // MIR without IR declares what it calls as taking nothing.
    const informative = declared && !declared.type.variadic && declared.type.parameters.length > 0;
    return own ?? helper?.signature ?? (informative ? declared : undefined);
  }

  signal(text: string, operands?: SignalOperands, shown?: string): void {
    this.record({ kind: 'signal', instr: this.instr?.id, text, operands, shown });
  }

  fence(orders: number): void {
    this.ordering.fence(this.instr, orders);
  }

  breach(): void {
    this.keepsConvention = false;
  }

  /** `reached` is the bytes of the result, or why there is none. */
  finish(reached: readonly Cell[] | Stop): Behaviour {
    const { skipped } = this;
    const outcome = skipped?.stop ?? reached;
    const { ending, cause } =
      outcome instanceof Stop ? outcome : ({ ending: 'returned', cause: undefined } as const);
    // What could not be executed might have been undefined too.
    const defined = ending !== 'undefined' && ending !== 'crashed' && ending !== 'unknown';
    const live = this.written.filter(
      ({ object, address }) => !object.isHidden && !this.dead.isDead(address),
    );
    const written = mergeExtents(live).map(({ object, address, size }) =>
      this.settle({ object, address, cells: this.memory.peek(OUTSIDE, address, size) }),
    );
    const result = outcome instanceof Stop ? [] : outcome;
    if (this.allocations.size > 0) {
      const roots = [result, ...written.map(({ cells }) => cells)];
      for (const span of this.exposure.allocationsBehind(roots)) written.push(this.settle(span));
    }
    this.ordering.close(this.events.length);
    return {
      input: this.input,
      doubt: this.doubt,
      openChoices: this.openChoices,
      choices: this.chooser.choices,
      seed: this.seed,
      signature: this.subject.signature,
      parameters: this.subject.parameters,
      arguments: this.arguments,
      found: this.memory.caller.bytes,
      footprint: this.footprint,
      pureResults: this.pureResults,
      tracksVolatile: this.subject.tracksVolatile,
      volatilePlaces: this.volatiles.places,
      privateVolatiles: this.volatiles.privateCounts,
      overaligns: this.overaligns,
      changesHiddenState: this.changesHiddenState,
      atomics: this.atomics,
      keepsConvention: this.keepsConvention,
      events: this.events.map((settle) => settle()),
      orderingLogs: this.ordering.logs,
      approximations: this.approximations,
      deadRegions: this.dead.regions,
      binding: defined ? this.events.length : this.binding,
      ending,
      cause,
      lastInstr: (skipped ?? this).instr?.id,
      result,
      written,
      spent: this.spent,
    };
  }

  protected peek(at: NonNullable<Scalar>): Cell {
    try {
      const { object, address } = this.reach(at, 1, false);
      return this.memory.load(object, address, I8, NO_PROMISES)[0];
    } catch (error) {
      if (error instanceof Stop) return UNDEFINED_BYTE;
      throw error;
    }
  }

  protected errorOf(call: string): bigint {
    return this.input.libraryErrors?.get(call) ?? 0n;
  }

  protected allowsExtraFuel(): boolean {
    return false;
  }

  protected callPure(call: Call, contract: Contract): readonly Cell[] {
    this.checkArguments(call, contract);
    // The result depends on what a `byval` argument holds, which may not have been read yet.
    const given = call.arguments.map((cells) => this.memory.decided(cells));
    const key = this.pureKey({ ...call, arguments: given }, contract);
    if (key === undefined) return this.program.codec.encode(undefined, call.signature.type.result);
    const result =
      this.pureResults.get(key) ?? this.chooseResult(Purpose.PureResult, key, call, contract);
    this.pureResults.set(key, result);
    return result;
  }

  protected callOut(call: Call, contract: Contract): readonly Cell[] {
    this.checkArguments(call, contract);
    if (this.events.length >= MOST_EVENTS)
      throw new Stop('out-of-fuel', 'it was still making calls');
    const [number, instr] = [this.events.length + 1, this.instr?.id];
    if (this.restrictions.areExposed(this.exposure.escapedVariables))
      this.doubt ??= 'a noalias parameter of a callee';
    // Metadata may promise that a call keeps away from some accesses, so it then touches none of them.
    const isIsolated = this.hasMetadata('noalias') || this.hasMetadata('tbaa');
    const initialised = this.dead.beforeCall(call, contract);
    const sees = isIsolated ? [] : this.exposure.reveal(call, contract);
    this.ordering.close(this.events.length);
    const writer = new Writer(number);
    const departure = this.departureOf(call, contract, number);
    const escaped =
      this.subject.reusesStack || this.subject.untyped ? [] : this.exposure.escapedVariables;
    let result: readonly Cell[] = [];
    this.events.push(() => {
      const given = call.arguments.map((cells) => this.memory.settle(cells));
      const seen = sees.map((span) => this.settle(span));
      return callEvent(call, instr, given, result, seen, writer.writes, departure, escaped);
    });
    if (contract.returns !== 'always' && !this.skipped) this.binding = number;
    if (contract.returns === 'never' && !departure)
      throw new Stop('exited', 'it called a function that does not return');
    const eagerness = [0, 0, 15][this.seed % 3];
    this.exposure.fill(call, contract, writer);
    const dice = new Dice(mix(this.seed, number));
    if (!isIsolated) this.exposure.overwrite(call, contract, writer, dice, eagerness);
    this.dead.afterCall(call, contract, initialised, writer);
    this.departure = departure;
    if (departure === 'jumps') this.forgetSinceMark();
    if (departure)
      return (result = cellsOfBits(
        0n,
        this.program.layout.storeSizeOf(call.signature.type.result),
      ));
    return (result = this.chooseResult(Purpose.Result, number, call, contract));
  }

  /** A `noalias` pointer's memory is not promised to be up to date when a callee jumps away. */
  private departureOf(call: Call, contract: Contract, number: number): Departure | undefined {
    const { instr, subject, seed } = this;
    if (!instr || !subject.departs || (this.hasExclusivePointers && instr.opcode.name !== 'invoke'))
      return undefined;
    return this.departures.choose(instr, call, contract, new Dice(mix(number, seed)));
  }

  private forgetSinceMark(): void {
    const { written, born } = this.departures.sinceMark;
    for (const { address, size } of written)
      this.memory.store(address, new Array<number>(size).fill(UNDEFINED_BYTE));
    for (const object of born) this.setLifetime(new Pointer(BigInt(object.address), object), false);
  }

  private noteGuess({ guessed }: Promises): void {
    if (guessed) this.doubt ??= `a !${guessed} that the dump lacks`;
  }

  /** Accesses that meet although no two pointers of the input do were most likely written to meet. */
  private mayBeMeant(): boolean {
    if (this.chooser.hasOverlappingPointers) return false;
    this.doubt ??= 'a !tbaa that the dump lacks';
    return true;
  }

  private hasMetadata(wanted: string): boolean {
    return this.instr?.detail.metadata?.some(({ kind }) => kind === wanted) ?? false;
  }

  private chooseResult(
    purpose: number,
    position: number,
    call: Call,
    contract: Contract,
  ): readonly Cell[] {
    if (contract.returned >= 0) return call.arguments[contract.returned];
    const type = call.signature.type.result;
    if (type.kind === 'void') return [];
    const promises = this.program.promises.ofResult(this.instr, contract.resultAttributes);
    this.noteGuess(promises);
    const value = this.chooser.chooseResult(purpose, position, type, promises, call.address);
    return this.program.codec.encode(this.owned(value, promises, false), type);
  }

  /** Gives a `noalias` pointer an object of its own. */
  private owned(value: Value, { exclusive }: Promises, constant: boolean): Value {
    if (!exclusive || typeof value !== 'bigint' || value === 0n) return value;
    return new Pointer(value, { ...OUTSIDE, kind: 'exclusive', address: Number(value), constant });
  }

  private checkArguments(call: Call, { parameters }: Contract): void {
    parameters.forEach(({ type, attributes, copiedBytes }, index) => {
      // A compiler may know what the callee reads.
      if (type.kind === 'pointer' && copiedBytes === undefined)
        this.footprint?.cover(this.program.codec.decode(call.arguments[index], type), Infinity);
      if (attributes.length === 0 || copiedBytes !== undefined) return;
      const value = this.program.codec.decode(call.arguments[index], type);
      this.require(this.program.promises.ofAttributes(attributes), value, type);
    });
  }

  require(promises: Promises, value: Value, type: Type): void {
    if (promises.defined && value === undefined) undefinedBehaviour('a noundef value is undefined');
    this.noteGuess(promises);
    if (value instanceof Pointer && promises.alignment > value.object.alignment)
      this.overaligns ||= value.onStack;
    if (!promises.guessed && !keeps(promises, value, type, this.program.layout)) {
      undefinedBehaviour('a value breaks the promise of an attribute');
    }
    if (promises.dereferenceable === 0 || !value) return;
    objectAt(this.subject, value as Scalar, promises.dereferenceable);
    this.footprint?.cover(value, promises.dereferenceable);
  }

  private reach(at: Scalar, size: number, writes: boolean, access?: MemoryAccess): Extent {
    const object = objectAt(this.subject, at, size);
    const address = locationOf(at ?? 0n);
    const alignment = access?.alignment ?? 1;
    const offset = object.kind === 'stack' ? address - object.address : address;
    if ((offset & (alignment - 1)) !== 0) undefinedBehaviour('an access is misaligned');
    if (object.kind === 'stack' && alignment > object.alignment) this.overaligns = true;
    if (writes && object.constant) undefinedBehaviour('constant memory is written');
    const extent = { object, address, size };
    this.aliases.note(object, address, size, writes, this.instr);
    this.restrictions.note(at, address, size, writes);
    this.exposure.note(extent, writes);
    this.footprint?.cover(at, size);
    this.lastAddress = address;
    if (object.isHidden && writes) this.changesHiddenState = true;
    this.ordering.access(this.instr, extent, writes, access);
    this.volatiles.access(extent, this.instr);
    if (access?.atomicity && !this.subject.untyped)
      this.atomics.add(doubleword(address)).add(doubleword(address + size - 1));
    if (writes && object.kind !== 'stack') this.written.push(extent);
    else if (writes && this.departures.isMarked && access?.volatile !== 'yes')
      this.departures.sinceMark.written.push(extent);
    return extent;
  }

  private record(event: Event): void {
    this.ordering.close(this.events.length);
    this.events.push(() => event);
  }

  private settle({ object, address, cells }: LazySpan): Span {
    return { object, address, cells: this.memory.settle(cells) };
  }
}
