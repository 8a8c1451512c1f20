/** The `Cpu` that the rows of the instruction tables act on: registers, memory and control. */
import { NOWHERE, type Place } from '../../../isa/register-storage.ts';
import type { Atomicity } from '../../../model/ordering.ts';
import type { Rounding } from '../../../support/binary-format.ts';
import { alignTo, nextPowerOfTwo } from '../../../support/bits.ts';
import type { Semantics } from '../../../isa/semantics.ts';
import type { Cpu } from '../../../model/cpu.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import type { Operand } from '../../../model/operand.ts';
import type { PhysReg } from '../../../model/register.ts';
import { intType } from '../../../model/type.ts';
import { required } from '../../../support/errors.ts';
import { joinWords, lowWord } from '../../../support/words.ts';
import { mix, seededByte } from '../seeded.ts';
import { cannotExecute, crash, notUnderstood } from '../stop.ts';
import { bitsOfCells, cellsOfBits, UNDEFINED_BYTE, type Cell } from '../values.ts';
import type { MemoryAccess, World } from '../world/world.ts';
import type { Image } from './image.ts';
import { RegisterValues } from './register-values.ts';

/** What an instruction asks for besides going on to the next. */
export type Transfer =
  { readonly kind: 'jump' | 'call'; readonly address: number } | { readonly kind: 'leave' };

const MONOTONIC: Atomicity = { ordering: 'monotonic' };

export class SimulatedCpu implements Cpu {
  readonly strictAlignment: boolean;
  readonly registers: RegisterValues;
  transfer: Transfer | undefined = undefined;
  /** Is told of each access while it is set. */
  onAccess: ((address: number, bytes: number) => void) | undefined;
  private current: World | undefined;
  private running: Instr | undefined;
  /** By instruction, then by operand: its place, or for one that is no register its value. */
  private readonly decoded = new Map<Instr, (Place | bigint | undefined)[]>();
  private operands: (Place | bigint | undefined)[] = [];
  private readonly flagsPlace: Place;
  private readonly flagsShift: number;
  private plainLoad = MONOTONIC;
  private plainStore = MONOTONIC;

  constructor(
    readonly fn: Func,
    readonly target: Semantics,
    readonly image: Image,
  ) {
    this.strictAlignment = target.strictAlignment;
    this.registers = new RegisterValues(fn, target);
    const { flagsRegister, flags } = target;
    this.flagsPlace =
      flagsRegister === undefined ? NOWHERE : this.registers.physical(flagsRegister);
    this.flagsShift = flags?.shift ?? 0;
  }

  get world(): World {
    return required(this.current, 'world of an execution');
  }

  get instr(): Instr {
    return required(this.running, 'instruction being executed');
  }

  get flags(): number {
    return this.registers.low(this.flagsPlace) >>> this.flagsShift;
  }

  set flags(value: number) {
    this.registers.writeLow(this.flagsPlace, value << this.flagsShift);
  }

  get rounding(): Rounding {
    const control = this.target.roundingControl;
    if (!control) return 'nearest-even';
    const field = this.registers.low(this.registers.physical(control.register)) >>> control.shift;
    const mode = control.modes.at(field % nextPowerOfTwo(control.modes.length));
    return mode ?? crash('its rounding mode is not valid');
  }

  reset(world: World): void {
    this.current = world;
    // Step 0 may not count on the processor's order, since a compiler may move plain accesses.
    const { load, store } = this.target.plainOrdering;
    this.plainLoad = world.leavesOpen ? MONOTONIC : { ordering: load };
    this.plainStore = world.leavesOpen ? MONOTONIC : { ordering: store };
    this.registers.reset(world.garbageSeed);
    const control = this.target.roundingControl;
    if (control) this.setRegister(control.register, control.initial);
  }

  begin(instr: Instr): void {
    this.running = instr;
    this.transfer = undefined;
    let operands = this.decoded.get(instr);
    if (!operands) this.decoded.set(instr, (operands = []));
    this.operands = operands;
  }

  placeOf(operand: Operand): Place {
    const place = this.registers.placeOf(operand);
    if (place === NOWHERE && (operand.isVirtual || operand.isPhysical)) {
      cannotExecute('a use of a register that is not known');
    }
    return place;
  }

  get(operand: number): number {
    const source = this.decode(operand);
    return typeof source === 'bigint' ? lowWord(source) : this.registers.low(source);
  }

  set(operand: number, value: number): void {
    this.registers.writeLow(this.decode(operand) as Place, value);
  }

  getWide(operand: number): bigint {
    const source = this.decode(operand);
    return typeof source === 'bigint' ? source : this.registers.read(source);
  }

  setWide(operand: number, value: bigint): void {
    this.registers.write(this.decode(operand) as Place, value);
  }

  getRegister(reg: PhysReg): bigint {
    return this.registers.read(this.registers.physical(reg));
  }

  setRegister(reg: PhysReg, value: bigint): void {
    this.registers.write(this.registers.physical(reg), value);
  }

  load(address: number, bytes: number, alignment = 1, atomicity?: Atomicity): number {
    return lowWord(this.loadWide(aligned(address, alignment), bytes, atomicity));
  }

  store(address: number, bytes: number, value: number, alignment = 1, atomicity?: Atomicity): void {
    this.storeWide(aligned(address, alignment), bytes, joinWords(value, 0), atomicity);
  }

  loadWide(address: bigint, bytes: number, atomicity = this.plainLoad): bigint {
    if (this.image.holds(address)) return this.image.read(Number(address), bytes);
    const { world } = this;
    this.onAccess?.(Number(address), bytes);
    const cells = world.load(world.locate(address), this.access(bytes, atomicity));
    if (!world.leavesOpen) return bitsOfCells(cells);
    const garbage = (index: number): number =>
      seededByte(world.garbageSeed, Number(address) + index);
    return bitsOfCells(
      cells.map((cell, index) => (cell === UNDEFINED_BYTE ? garbage(index) : cell)),
    );
  }

  storeWide(address: bigint, bytes: number, value: bigint, atomicity = this.plainStore): void {
    this.onAccess?.(Number(address), bytes);
    this.world.store(
      this.world.locate(address),
      this.cellsOf(value, bytes),
      this.access(bytes, atomicity),
    );
  }

  /** A word that is the address of a stack object is known as such. */
  cellsOf(bits: bigint, bytes: number): Cell[] {
    const { world } = this;
    const { codec, layout } = world.program;
    if (!world.leavesOpen || bytes !== codec.pointerBytes) return cellsOfBits(bits, bytes);
    return codec.encode(world.locate(BigInt.asUintN(8 * bytes, bits)), layout.indexType);
  }

  jump(operand: number): void {
    this.jumpTo(this.getWide(operand));
  }

  jumpThroughTable(operand: number, entry: number): void {
    this.jumpTo(BigInt(this.image.tableEntry(this.instr.operands[operand].value, entry)));
  }

  jumpTo(address: bigint): void {
    this.transfer = { kind: 'jump', address: Number(this.target.calls.codeAddress(address)) };
  }

  call(address: bigint): void {
    this.transfer = { kind: 'call', address: Number(this.target.calls.codeAddress(address)) };
  }

  leave(): void {
    this.transfer = { kind: 'leave' };
  }

  trap(): void {
    this.world.trap();
  }

  refuse(what: string): never {
    return cannotExecute(what);
  }

  fault(cause: string): never {
    return crash(cause);
  }

  arbitrary(): number {
    return mix(this.world.garbageSeed, this.world.spent);
  }

  spend(): void {
    this.world.spend(1);
  }

  fence(orders: number): void {
    this.world.fence(orders);
  }

  reserveStack(bytes: number): void {
    const { stackPointer, abi } = this.target;
    const change = Math.sign(bytes) * alignTo(Math.abs(bytes), abi.stackAlignment);
    this.setRegister(stackPointer, this.getRegister(stackPointer) - BigInt(change));
  }

  private decode(index: number): Place | bigint {
    return (this.operands[index] ??= this.resolve(index));
  }

  private resolve(index: number): Place | bigint {
    const operand =
      this.instr.operands.at(index) ?? cannotExecute('an instruction with too few operands');
    if (operand.isReg) return this.placeOf(operand);
    if (this.instr.opcode.operands.at(index)?.role === 'def')
      cannotExecute('an instruction whose result is no register');
    for (const flag of operand.modifier.match(/[^, ]+/g) ?? [])
      if (!this.target.operandFlags.has(flag)) notUnderstood(`the target flag ${flag}`);
    return this.image.valueOf(operand);
  }

  private access(bytes: number, atomicity: Atomicity): MemoryAccess {
    const memory = this.running?.detail.memory ?? [];
    let count = 0;
    for (const { flags } of memory) if (flags?.includes('volatile')) count++;
    const isSure = memory.length > 0 && (count === 0 || count === memory.length);
    const volatile = !isSure ? 'maybe' : count > 0 ? 'yes' : 'no';
    return { type: intType(8 * bytes), alignment: 1, volatile, atomicity };
  }
}

function aligned(address: number, alignment: number): bigint {
  if (address % alignment === 0) return BigInt(address);
  return crash(`the address 0x${address.toString(16)} is not a multiple of ${alignment}`);
}
