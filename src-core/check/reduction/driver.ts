/**
 * Writes the inputs of a driver, which runs a compiled function without Spillway.
 *
 * A behaviour has what step 0 was given and what it did. Each becomes two C functions. One sets up
 * memory at the addresses that the interpreter used, calls the function and checks what it leaves. The
 * other plays the callees. `resources/report/driver.c` has what they call, and IR from `GlueWriter`
 * moves the arguments, so that no calling convention is known here.
 */
import { argumentTypes } from '../../ir/instructions.ts';
import type { Signature } from '../../model/detail.ts';
import type { Type } from '../../model/type.ts';
import type { Program } from '../exec/program.ts';
import { showEvent, showPlace, showValue } from '../exec/show.ts';
import { bitsOfCells, byteOf, type Cell, type MemoryObject, type Pointer } from '../exec/values.ts';
import type { Behaviour, CallEvent, Event, Span } from '../exec/world/behaviour.ts';
import { runsOf } from '../exec/world/pages.ts';
import { offsetsOf, stubKey } from '../real/glue.ts';

/** Intrinsics, and what only the system's libraries can do. */
const NOT_STUBBED = /^llvm\.|^_*(?:sig)?setjmp$|^__g\w+_personality_v0$|^_Unwind_/;
/** As in the driver. */
const REGION_BYTES = 0x2_0000;

/** What the driver provides in place of the module's declarations. */
export interface Imports {
  readonly stubs: readonly { readonly name: string; readonly signature: Signature }[];
  readonly variables: readonly MemoryObject[];
}

/** Whether the compiler or the system's libraries give a function its meaning, so that no driver plays it. */
export function isProvided({ space, callees }: Program, name: string): boolean {
  return NOT_STUBBED.test(name) || !!callees.at(space.symbol(name).object.address).helper;
}

/** A variadic callee gets the signature of its first call among `behaviours`. */
export function importsOf(program: Program, behaviours: readonly Behaviour[]): Imports {
  const { module, space } = program;
  const calls = behaviours.flatMap(({ events }) => events.filter((event) => event.kind === 'call'));
  const declared = [...module.globals.values()].filter((one) => 'defined' in one && !one.defined);
  const stubs = declared.flatMap((global) => {
    const { address } = space.symbol(global.name).object;
    if (global.kind !== 'function' || isProvided(program, global.name)) return [];
    const signature = calls.find((call) => call.address === address)?.signature ?? global.signature;
    return { name: global.name, signature };
  });
  const variables = declared.filter(({ kind, threadLocal }) => kind === 'variable' && !threadLocal);
  return { stubs, variables: variables.map(({ name }) => space.symbol(name).object) };
}

/** Whether the behaviour needs only what a driver can play. */
export function isPlayable(program: Program, imports: Imports, behaviour: Behaviour): boolean {
  const { ending, doubt, approximations } = behaviour;
  const events = playedEvents(program, imports, behaviour);
  const ends = ending === 'returned' || (ending === 'exited' && events.length > 0);
  const hasStub = (call: CallEvent): boolean => {
    const stub = imports.stubs.at(stubOf(program, imports, call));
    return stub !== undefined && stubKey(stub.signature) === stubKey(call.signature);
  };
  return (
    ends &&
    !doubt &&
    approximations.size === 0 &&
    events.every((one) => one.kind === 'call' && (one.departure === 'marks' || hasStub(one)))
  );
}

/** A run that does not return is over at its last stub, ahead of a trap or the `resume` of an exception. */
function playedEvents(program: Program, imports: Imports, behaviour: Behaviour): readonly Event[] {
  const { ending, events } = behaviour;
  const last = events.at(-1);
  const isPlayed = last?.kind === 'call' && stubOf(program, imports, last) < imports.stubs.length;
  return ending === 'exited' && !isPlayed ? events.slice(0, -1) : events;
}

function stubOf({ space }: Program, { stubs }: Imports, { address }: CallEvent): number {
  const index = stubs.findIndex(({ name }) => space.symbol(name).object.address === address);
  return index < 0 ? stubs.length : index;
}

export function driverInputs(
  program: Program,
  imports: Imports,
  behaviours: readonly Behaviour[],
): string {
  const names = imports.stubs.map(({ name }) => `${literal(name)}, `).join('');
  const rows = behaviours.map(({ seed }, at) => `{${seed >>> 0}u, run_${at}, callees_${at}}`);
  return [
    ...behaviours.flatMap((behaviour, at) =>
      new InputWriter(program, imports, behaviour).write(at),
    ),
    `const char *const callee_names[] = {${names}0};`,
    `const struct input inputs[] = {${rows.join(', ')}, {0}};`,
    '',
  ].join('\n');
}

/** Anything but printable ASCII is an octal escape, and so is `?`, which may begin a trigraph. */
function literal(text: string): string {
  const escape = (byte: number): string => `\\${byte.toString(8).padStart(3, '0')}`;
  return `"${text.replace(/[^ -~]|["\\?]/gu, (one) => [...new TextEncoder().encode(one)].map(escape).join(''))}"`;
}

class InputWriter {
  /** The function's own variables whose addresses it has passed to a callee. */
  private readonly locals: MemoryObject[] = [];
  private readonly regions = new Set<number>();

  constructor(
    private readonly program: Program,
    private readonly imports: Imports,
    private readonly behaviour: Behaviour,
  ) {}

  write(number: number): string[] {
    const calls = this.calls.filter(({ departure }) => departure !== 'marks');
    const cases = calls.flatMap((call, at) => [
      `case ${at}:`,
      ...this.call(call, at === calls.length - 1).map((line) => `  ${line}`),
    ]);
    const steps = this.run(calls.length);
    const maps = [...this.regions].map((address) => `provide(0x${address.toString(16)});`);
    const body = (lines: readonly string[]): string[] => [
      ...lines.map((line) => `  ${line}`),
      '}',
      '',
    ];
    return [
      `static void callees_${number}(int call, int callee) {`,
      ...body([
        ...(cases.length > 0 ? ['switch (call) {', ...cases, '}'] : []),
        'expect_callee(callee, -1, "no more calls");',
      ]),
      `static void run_${number}(void) {`,
      ...body([...maps, ...steps]),
    ];
  }

  private get calls(): CallEvent[] {
    const events = playedEvents(this.program, this.imports, this.behaviour);
    return events.filter((event) => event.kind === 'call');
  }

  /** What the function has given to `setjmp`. */
  private get jumpBuffer(): string | undefined {
    const cells = this.calls.find(({ departure }) => departure === 'marks')?.arguments.at(0);
    const first = cells?.at(0);
    const object = typeof first === 'object' ? first.pointer.object : undefined;
    return cells && this.placeOf({ object, address: Number(bitsOfCells(cells)), cells });
  }

  private run(calls: number): string[] {
    const { program, behaviour } = this;
    const { signature, found, result, written } = behaviour;
    const [parameters, type] = [argumentTypes(signature), signature.type.result];
    const offsets = offsetsOf(program.layout, parameters);
    const given = behaviour.arguments.map((cells, at) => {
      if (parameters[at].kind === 'pointer') this.provide(Number(bitsOfCells(cells)));
      const value = `${parameters[at].text} ${showValue(program, cells, parameters[at])}`;
      return `give(${literal(`argument ${at} is ${value}`)}, spillway_buffer + ${offsets[at]}, ${this.bytes(cells)});`;
    });
    const memory = runsOf(found.addresses()).flatMap(([address, size]) => {
      const cells = Array.from({ length: size }, (_, at) => found.get(address + at) ?? 0);
      return this.put({ address, cells });
    });
    for (const { address, size } of this.imports.variables) this.provide(address, size);
    const returned =
      result.length > 0 ? `the result, ${showValue(program, result, type)}` : undefined;
    return [
      ...given,
      ...memory,
      `enter(${calls});`,
      ...(this.jumpBuffer?.startsWith('AT') ? [`accept_jump_buffer(${this.jumpBuffer});`] : []),
      ...(returned
        ? [`expect(${literal(returned)}, spillway_buffer, ${this.valueBytes(result, type)});`]
        : []),
      ...written.flatMap((span) => this.expect(span)),
    ];
  }

  private call(call: CallEvent, isLast: boolean): string[] {
    const { program, behaviour } = this;
    const types = argumentTypes(call.signature);
    const offsets = offsetsOf(program.layout, types);
    const { parameters } = program.callees.contract(
      program.callees.at(call.address),
      call.signature,
    );
    const checks = call.arguments.flatMap((cells, at) => {
      const place = `spillway_buffer + ${offsets[at]}`;
      const what = literal(`argument ${at} of the call`);
      if (parameters[at].copiedBytes !== undefined)
        return `expect(${what}, pointer_at(${place}), ${this.bytes(cells)});`;
      const [first] = cells;
      if (
        typeof first === 'object' &&
        first.pointer.onStack &&
        !this.locals.includes(first.pointer.object)
      ) {
        return this.locate(first.pointer, place, call.escaped);
      }
      return `expect(${what}, ${place}, ${this.valueBytes(cells, types[at])});`;
    });
    return [
      `expect_callee(callee, ${stubOf(program, this.imports, call)}, ${literal(showEvent(program, call))});`,
      ...checks,
      ...call.sees.flatMap((span) => this.expect(span)),
      ...call.writes.flatMap((span) => this.put(span)),
      ...(call.result.length > 0 ? [`put(spillway_buffer, ${this.bytes(call.result)});`] : []),
      isLast && behaviour.ending === 'exited' ? 'pass();' : this.departure(call),
    ];
  }

  private departure({ departure }: CallEvent): string {
    if (departure === 'jumps') return `jump(${this.jumpBuffer ?? 0});`;
    return departure === 'unwinds' ? 'unwind();' : 'return;';
  }

  /** Notes where one of the function's variables is, which must be apart from the others that are live. */
  private locate(
    { object, offset }: Pointer,
    place: string,
    live: readonly MemoryObject[],
  ): string[] {
    const others = live.filter((one) => this.locals.includes(one));
    this.locals.push(object);
    const extent = (one: MemoryObject): string =>
      `${literal(one.name)}, locals[${this.locals.indexOf(one)}], ${one.size}`;
    return [
      `locals[${this.locals.length - 1}] = pointer_at(${place}) - ${offset};`,
      ...others.map((other) => `expect_apart(${extent(object)}, ${extent(other)});`),
    ];
  }

  private put(span: Pick<Span, 'address' | 'cells'> & Partial<Span>): string[] {
    const place = this.placeOf(span);
    return place === undefined ? [] : [`put(${place}, ${this.bytes(span.cells)});`];
  }

  private expect(span: Span): string[] {
    const place = this.placeOf(span);
    const what = `memory at ${span.object.kind === 'stack' ? span.object.name : showPlace(this.program, this.behaviour, span.address)}`;
    return place === undefined
      ? []
      : [`expect(${literal(what)}, ${place}, ${this.bytes(span.cells)});`];
  }

  /** Undefined for what the compiler or the linker puts where it likes. */
  private placeOf({
    object,
    address,
    cells,
  }: Pick<Span, 'address' | 'cells'> & Partial<Span>): string | undefined {
    const local = object ? this.locals.indexOf(object) : -1;
    if (object && local >= 0) return `locals[${local}] + ${address - object.address}`;
    return this.provide(address, cells.length) ? `AT(0x${address.toString(16)})` : undefined;
  }

  /** Has the driver map the memory, if it is the driver's. */
  private provide(address: number, size = 1): boolean {
    const { space } = this.program;
    const symbol = space.symbolAt(address);
    if (!(symbol ? this.imports.variables.includes(symbol) : space.inHeap(address))) return false;
    const first = address - (address % REGION_BYTES);
    for (let start = first; start < address + size; start += REGION_BYTES) this.regions.add(start);
    return true;
  }

  /** The bits that fill up the last byte of an integer may be anything. */
  private valueBytes(cells: readonly Cell[], type: Type): string {
    const bits = type.kind === 'int' ? type.bits : 0;
    return bits % 8 === 0
      ? this.bytes(cells)
      : this.bytes(cells).replace(/"$/, `/${((1 << (bits % 8)) - 1).toString(16)}"`);
  }

  /** `..` stands for a byte that may be anything. */
  private bytes(cells: readonly Cell[]): string {
    const isKnown = (cell: Cell): boolean => {
      if (typeof cell === 'number') return cell >= 0;
      const { object } = cell.pointer;
      return object.kind === 'global'
        ? this.imports.variables.includes(object)
        : object.kind !== 'stack';
    };
    return `"${cells.map((cell) => (isKnown(cell) ? byteOf(cell).toString(16).padStart(2, '0') : '..')).join(' ')}"`;
  }
}
