/**
 * Runs a build of a function in a real process, in one of the worlds that our interpreters run in.
 *
 * The process has the interpreters' addresses. It gets its memory from the world a page at a time,
 * and reports its writes and its calls. So the world judges it just as it judges an interpreted state.
 */
import { argumentTypes } from '../../ir/instructions.ts';
import type { Signature } from '../../model/detail.ts';
import { I8, type Type } from '../../model/type.ts';
import type { Program } from '../exec/program.ts';
import { cannotExecute, crash, Stop } from '../exec/stop.ts';
import { bitsOfCells, byteOf, type Cell } from '../exec/values.ts';
import type { Behaviour } from '../exec/world/behaviour.ts';
import { runsOf } from '../exec/world/pages.ts';
import type { ReplayMemory } from '../exec/world/replay-memory.ts';
import { plainAccess, type Call, type World } from '../exec/world/world.ts';
import { offsetsOf, stubKey, wideningOf } from './glue.ts';
import { Fault, LONGEST_MESSAGE, Order, Report, type Channel, type Message } from './messages.ts';

/** A function that is compiled and linked. */
export interface Executable {
  readonly channel: Channel;
  /** By their numbers. */
  readonly stubs: readonly Signature[];
  /** Without that, a jump to where no symbol is has gone astray. */
  readonly callsIndirectly: boolean;
}

/** What a process runs in. */
export interface Stage {
  readonly world: World;
  /** What the process should find in memory. */
  readonly memory: ReplayMemory;
  write(address: number, bytes: readonly number[]): void;
  call(call: Call): readonly Cell[];
}

/** QEMU may put the process's own stack where our pointers lead. */
const OWN_STACK_REACH = 0x90_0000;

export const UNREACHABLE_MEMORY = new Stop('unknown', 'the process has no room for the input');

export const EXHAUSTED = new Stop(
  'unknown',
  'it needs more memory than the real machine may give it',
);

export function writeThrough(world: World, address: number, bytes: readonly number[]): void {
  world.store(BigInt(address), bytes, plainAccess(I8));
}

export class RemoteRun {
  private readonly channel: Channel;
  private readonly program: Program;
  private readonly stubKeys: readonly string[];
  private pageBytes = 0;
  private isWriting = false;
  private callee: Pick<Call, 'address' | 'signature'> | undefined;

  constructor(
    private readonly executable: Executable,
    private readonly stage: Stage,
    private readonly input: Behaviour,
  ) {
    this.channel = executable.channel;
    this.program = stage.world.program;
    this.stubKeys = executable.stubs.map(stubKey);
  }

  /** Gives the bytes of the result. Any other ending throws a `Stop`. */
  async run(): Promise<readonly Cell[]> {
    const { channel, input, program } = this;
    const { pageBytes, ownStack } = await channel.open();
    this.pageBytes = pageBytes;
    if (input.choices.some(({ value }) => Math.abs(Number(value) - ownStack) < OWN_STACK_REACH))
      throw UNREACHABLE_MEMORY;
    channel.send(Order.Start, program.space.stackTop, this.packArguments());
    try {
      for (;;) {
        const result = this.answer(await channel.receive());
        if (result) return result;
      }
    } catch (error) {
      await this.drain(error);
      throw error;
    } finally {
      channel.send(Order.Abandon);
    }
  }

  /** Writes need no answer, so a run that ends at one has more on the way. */
  private async drain(error: unknown): Promise<void> {
    if (!this.isWriting || !(error instanceof Stop)) return;
    while ((await this.channel.receive()).kind === Report.Wrote);
  }

  private packArguments(): Uint8Array {
    const { input, program, executable } = this;
    const sizes = [input.signature, ...executable.stubs].flatMap((signature) =>
      [argumentTypes(signature), [signature.type.result]].flatMap((types) =>
        offsetsOf(program.layout, types),
      ),
    );
    const buffer = new Uint8Array(Math.max(...sizes));
    const offsets = offsetsOf(program.layout, argumentTypes(input.signature));
    input.arguments.forEach((cells, index) => buffer.set(cells.map(byteOf), offsets[index]));
    return buffer;
  }

  private answer({ kind, value, bytes }: Message): readonly Cell[] | undefined {
    if (kind === Report.Touched) this.channel.send(Order.Page, 0, this.read(value, this.pageBytes));
    else if (kind === Report.Wrote) this.takeWrites(value, bytes);
    else if (kind === Report.Jumped) this.channel.send(Order.Stub, this.stubFor(value));
    else if (kind === Report.Called) this.call(bytes);
    else if (kind === Report.Returned) return this.result(value !== 0, bytes);
    else if (kind === Report.Signalled) this.fault(value);
    else throw EXHAUSTED;
    return undefined;
  }

  /** A page may also hold a global that we cannot read, which step 0 then did not read either. */
  private read(address: number, size: number): Uint8Array {
    try {
      return Uint8Array.from(this.stage.memory.read(address, size));
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      if (size === 1) return new Uint8Array(1);
      return new Uint8Array(size).map((_, at) => this.read(address + at, 1)[0]);
    }
  }

  private takeWrites(address: number, bytes: Uint8Array): void {
    const before = this.read(address, bytes.length);
    const changed = [...bytes.keys()].filter((at) => bytes[at] !== before[at]);
    this.isWriting = true;
    for (const [at, size] of runsOf(changed))
      this.stage.write(address + at, [...bytes.subarray(at, at + size)]);
    this.isWriting = false;
  }

  private stubFor(address: number): number {
    const { space, callees } = this.program;
    const isAstray = !this.executable.callsIndirectly && !space.symbolAt(address);
    if (isAstray || !space.isCallable(address)) crash(`it jumps to ${space.describe(address)}`);
    const { world } = this.stage;
    const signature = world.signatureFor(address, undefined) ?? callees.at(address).declared;
    const index = signature ? this.stubKeys.indexOf(stubKey(signature)) : -1;
    if (!signature || index < 0) cannotExecute(`the call to ${space.describe(address)}`);
    this.callee = { address, signature };
    return index;
  }

  private call(buffer: Uint8Array): void {
    const { stage, program, channel } = this;
    const { address, signature } = this.callee ?? crash('it jumps into a stub');
    const offsets = offsetsOf(program.layout, argumentTypes(signature));
    const { parameters } = program.callees.contract(program.callees.at(address), signature);
    const given = parameters.map(({ type, copiedBytes }, at) => {
      const widening = wideningOf(program.layout, signature, at);
      if (widening) return this.widenedIn(buffer, offsets[at], type, widening);
      const cells = this.valueIn(buffer, offsets[at], type);
      if (copiedBytes === undefined) return cells;
      return stage.memory.read(Number(bitsOfCells(cells)), copiedBytes);
    });
    const changes: [number, number][] = (stage.memory.changes = []);
    const result = stage.call({ address, signature, arguments: given, isTail: false });
    stage.memory.changes = undefined;
    for (const [start, size] of changes) {
      for (let at = 0; at < size; at += LONGEST_MESSAGE) {
        const bytes = this.read(start + at, Math.min(LONGEST_MESSAGE, size - at));
        channel.send(Order.Put, start + at, bytes);
      }
    }
    channel.send(Order.Resume, 0, Uint8Array.from(result, byteOf));
  }

  private result(hasClobbered: boolean, buffer: Uint8Array): Cell[] {
    const place = 'a callee-saved register';
    if (hasClobbered)
      this.stage.world.breach({
        what: 'register',
        place,
        expected: 'its old value',
        actual: 'another',
      });
    return this.valueIn(buffer, 0, this.input.signature.type.result);
  }

  /** The store of a mask may leave anything in the rest of its last byte. */
  private valueIn(buffer: Uint8Array, offset: number, type: Type): Cell[] {
    const { layout } = this.program;
    const bytes = [...buffer.subarray(offset, offset + layout.storeSizeOf(type))];
    const spare = type.kind === 'vector' ? -layout.bitsOf(type) & 7 : 0;
    return spare > 0 ? bytes.with(-1, bytes[bytes.length - 1] & (0xff >> spare)) : bytes;
  }

  /** A narrow integer that is not extended as its attribute promises reads as undefined. */
  private widenedIn(buffer: Uint8Array, offset: number, type: Type, widening: string): Cell[] {
    const { layout, codec } = this.program;
    const word = bitsOfCells([...buffer.subarray(offset, offset + codec.pointerBytes)]);
    const low = BigInt.asUintN(layout.bitsOf(type), word);
    const extended = widening === 'sext' ? BigInt.asIntN(layout.bitsOf(type), low) : low;
    return codec.encode(
      BigInt.asUintN(layout.pointerBits, extended) === word ? low : undefined,
      type,
    );
  }

  /** A trap and an instruction that this processor lacks raise the same signal. */
  private fault(fault: number): never {
    if (fault === Fault.Crash) crash('it is killed by a signal');
    if (fault === Fault.Time) throw new Stop('out-of-fuel', 'it was still running');
    if (this.input.events.at(-1)?.kind === 'signal') this.stage.world.trap();
    throw new Stop('unknown', 'it reaches an instruction that the real machine refuses');
  }
}
