/** The memory of a state that is being judged: plain bytes, starting as step 0 found them. */
import type { Func } from '../../../model/func.ts';
import { NULL_PAGE } from '../address-space.ts';
import type { Program } from '../program.ts';
import { seededByte } from '../seeded.ts';
import { crash, undefinedBehaviour } from '../stop.ts';
import { addressOf, byteOf, knownBitsOf, locationOf, type Cell, type Scalar } from '../values.ts';
import type { Behaviour } from './behaviour.ts';
import { Pages } from './pages.ts';

const ADDRESS_LIMIT = 2 ** 48;

export class ReplayMemory {
  /** What the state itself has written outside the stack. */
  readonly written = new Pages<true>();
  writtenBytes = 0;
  /** While it is set, it gathers the address and the size of every change. */
  changes: [number, number][] | undefined;
  private readonly bytes = new Pages<number>();
  private lowestOnStack: number;

  constructor(
    private readonly program: Program,
    private readonly fn: Func,
    private readonly reference: Behaviour,
    private readonly garbageSeed: number,
  ) {
    this.lowestOnStack = program.space.stackTop;
  }

  /** The address of an access, if hardware would allow it. */
  resolve(at: Scalar): number {
    if (at === undefined) undefinedBehaviour('a poison pointer is used');
    const address = locationOf(at);
    if (address >= NULL_PAGE && address < ADDRESS_LIMIT) return address;
    return crash(`it accesses the address 0x${addressOf(at).toString(16)}`);
  }

  read(address: number, size: number): number[] {
    const bytes = new Array<number>(size);
    for (let index = 0; index < size; index++)
      bytes[index] = this.bytes.get(address + index) ?? this.initial(address + index);
    return bytes;
  }

  /** A write by the outside world. */
  put(address: number, cells: readonly Cell[]): void {
    this.changes?.push([address, cells.length]);
    for (let index = 0; index < cells.length; index++) {
      const byte = byteOf(cells[index]);
      const at = address + index;
      this.bytes.set(at, byte < 0 ? this.completed(byte, at) : byte);
    }
  }

  write(address: number, cells: readonly Cell[]): void {
    const { space } = this.program;
    this.put(address, cells);
    if (space.inStack(address)) this.lowestOnStack = Math.min(this.lowestOnStack, address);
    else for (let at = address; at < address + cells.length; at++) this.noteWritten(at);
  }

  discardStackBelow(address: number): void {
    if (this.lowestOnStack >= address || !this.program.space.inStack(address)) return;
    this.bytes.clear(this.lowestOnStack, Math.min(address, this.lowestOnStack + 0x1_0000));
    this.lowestOnStack = address;
  }

  initial(address: number): number {
    const { space } = this.program;
    if (space.inStack(address)) return seededByte(this.garbageSeed, address);
    const symbol = space.symbolAt(address);
    const contents = symbol && this.program.contentsOf(symbol, this.fn);
    if (contents) return Math.max(0, byteOf(contents[address - symbol.address] ?? 0));
    return this.reference.found.get(address) ?? seededByte(this.reference.seed, address);
  }

  private completed(byte: number, address: number): number {
    const { bits, known } = knownBitsOf(byte);
    return bits | (seededByte(this.garbageSeed, address) & ~known);
  }

  private noteWritten(address: number): void {
    if (!this.written.get(address)) this.writtenBytes++;
    this.written.set(address, true);
  }
}
