/** Entering and leaving a machine function, and the calls that it makes, as the ABI has them. */
import type { RegisterMask } from '../../../model/operand.ts';
import { Trait } from '../../../model/opcode.ts';
import { alignTo } from '../../../support/bits.ts';
import { required } from '../../../support/errors.ts';
import type { AbiValue, CallLayout } from '../../../isa/abi.ts';
import { plainSignature, type Signature } from '../../../model/detail.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import { physRegName, type PhysReg } from '../../../model/register.ts';
import { intType, PTR, structType } from '../../../model/type.ts';
import { RETURN_ADDRESS } from '../address-space.ts';
import type { Program } from '../program.ts';
import { cannotExecute, crash } from '../stop.ts';
import { bitsOfCells, type Cell } from '../values.ts';
import { plainAccess } from '../world/world.ts';
import {
  declaredLiveIns,
  implicitRegisters,
  registersOf,
  type Conventions,
} from './conventions.ts';
import type { SimulatedCpu } from './cpu.ts';
import { put, take } from './passing.ts';

/** From the stack pointer on entry to where the caller wants a result that is too large. */
const RESULT_OFFSET = 0x8_0000;
/** And to the platform's own memory, such as a shadow call stack. Nothing there is compared. */
const PLATFORM_OFFSET = 0x4_0000;
/** And to the caller's copies of the arguments that it passes by their addresses. */
const COPIES_OFFSET = 0x6_0000;
const COPY_ALIGNMENT = 0x100;

function poppedBy({ poppedBytes = 0 }: CallLayout): bigint {
  return BigInt(poppedBytes);
}

export class Linkage {
  private readonly synthesised = new Map<Instr, Signature>();
  private readonly clobbered = new Map<RegisterMask, readonly number[]>();
  private readonly calleeSaved: readonly PhysReg[];
  private readonly platformPointers: readonly PhysReg[];
  private readonly conventions: Conventions;
  /** The calls and returns that are known to agree with the convention. */
  private readonly checked = new Set<Instr>();
  /** What each callee-saved register must hold in the end. */
  private onExit: bigint[] = [];

  constructor(
    private readonly cpu: SimulatedCpu,
    private readonly program: Program,
    private readonly fn: Func,
    private readonly signature: Signature,
    private readonly framed: boolean,
  ) {
    const { target } = cpu;
    const saved = target.calleeSavedRegisters(fn, program.module);
    this.conventions = required(program.conventions, 'conventions of a target');
    this.platformPointers = target.platformPointers(program.module, fn.name);
    // Some conventions keep every register but those of the result.
    const changed = [
      ...target.calls.alwaysClobbered,
      ...registersOf([this.conventions.layoutOf(signature).result]),
    ];
    this.calleeSaved = [
      ...saved.filter((reg) => !changed.some((other) => target.registers.overlaps(reg, other))),
      ...this.platformPointers,
      target.stackPointer,
    ];
  }

  enter(inputs: readonly (readonly Cell[])[]): void {
    const { cpu, program } = this;
    const { stackPointer, calls } = cpu.target;
    const top = BigInt(program.space.stackTop);
    const layout = this.conventions.layoutOf(this.signature);
    const { parameters } = program.callees.own(this.signature);
    if (program.foreign) this.checkEntry(layout);
    let copy = top + BigInt(COPIES_OFFSET);
    layout.arguments.forEach((value, index) => {
      const size = parameters[index].copiedBytes;
      const cells =
        size === undefined ? inputs[index] : this.bytesAt(bitsOfCells(inputs[index]), size);
      if (!value.isIndirect) return put(cpu, value, cells, top);
      cpu.world.store(cpu.world.locate(copy), cells, plainAccess(intType(8 * cells.length)));
      put(cpu, value, program.codec.encode(copy, PTR), top);
      copy += BigInt(alignTo(cells.length, COPY_ALIGNMENT));
    });
    if (layout.resultAddress !== undefined)
      cpu.setRegister(layout.resultAddress, top + BigInt(RESULT_OFFSET));
    if (layout.floatCount) cpu.setRegister(layout.floatCount, BigInt(layout.usedFloatRegisters));
    for (const reg of this.platformPointers) cpu.setRegister(reg, top + BigInt(PLATFORM_OFFSET));
    cpu.setRegister(stackPointer, top);
    this.onExit = this.calleeSaved.map(
      (reg) => cpu.getRegister(reg) + (reg === stackPointer ? poppedBy(layout) : 0n),
    );
    calls.saveReturnAddress(cpu, BigInt(RETURN_ADDRESS));
    // Until there is a prologue, the stack pointer is simply below every object.
    if (this.framed) return;
    cpu.setRegister(stackPointer, BigInt(cpu.image.firstStackPointer + (calls.stackBytes ?? 0)));
    calls.saveReturnAddress(cpu, BigInt(RETURN_ADDRESS));
  }

  /** Gives the bytes of the result. `returnsTo` is the address that it goes back to. */
  leave(returnsTo: bigint): Cell[] {
    const { cpu, program, signature } = this;
    if (this.framed) {
      this.expect(
        'the return address',
        BigInt(RETURN_ADDRESS),
        cpu.target.calls.codeAddress(returnsTo),
      );
      this.calleeSaved.forEach((reg, index) => {
        this.expect(
          `the callee-saved register ${physRegName(reg)}`,
          this.onExit[index],
          cpu.getRegister(reg),
        );
      });
    }
    cpu.world.rounding = cpu.rounding;
    const layout = this.conventions.layoutOf(signature);
    if (!cpu.instr.is(Trait.Call)) {
      this.checkUses([layout.result]);
      this.checkSavedReturnAddress(BigInt(program.space.stackTop));
    }
    const size = program.layout.storeSizeOf(signature.type.result);
    if (layout.resultAddress === undefined)
      return take(cpu, layout.result, signature.type.result, size, 0n);
    return this.bytesAt(BigInt(program.space.stackTop + RESULT_OFFSET), size);
  }

  call(address: number, isTail: boolean): void {
    const { cpu, program } = this;
    const { world, target, instr } = cpu;
    if (!program.space.isCallable(address)) crash(`it calls ${program.space.describe(address)}`);
    const signature = world.signatureFor(address, instr.detail.signature) ?? this.synthesise(instr);
    const layout = this.conventions.layoutOf(signature);
    this.checkUses(layout.arguments, layout.floatCount);
    const pointer = cpu.getRegister(target.stackPointer);
    const shift = poppedBy(this.conventions.layoutOf(this.signature)) - poppedBy(layout);
    const stack = isTail && !this.framed ? BigInt(program.space.stackTop) + shift : pointer;
    this.checkFloatCount(layout);
    if (isTail) this.checkSavedReturnAddress(stack);
    const callee = program.callees.at(address);
    if (!callee.helper)
      this.expect('the misalignment of the stack', 0n, stack % BigInt(target.abi.stackAlignment));
    const given = program.callees
      .contract(callee, signature)
      .parameters.map(({ type, copiedBytes }, index) => {
        const value = layout.arguments[index];
        const size = copiedBytes ?? program.layout.storeSizeOf(type);
        if (!value.isIndirect) return take(cpu, value, type, size, stack);
        const copy = take(cpu, value, PTR, program.codec.pointerBytes, stack);
        return this.bytesAt(bitsOfCells(copy), size);
      });
    const destination = layout.resultAddress && cpu.getRegister(layout.resultAddress);
    world.rounding = cpu.rounding;
    const result = world.call({ address, signature, arguments: given, isTail });
    cpu.setRegister(target.stackPointer, pointer + poppedBy(layout));
    world.discardStackBelow(Number(pointer));
    cpu.registers.scramble(this.clobberedBy(this.preservedBy(instr, layout)));
    // A callee extends its result as it is declared to, even if the call does not repeat that.
    const { declared } = callee;
    const extendsResult =
      declared?.type === signature.type &&
      declared.resultAttributes.some(({ name }) => name.endsWith('ext'));
    const returned = extendsResult ? this.conventions.layoutOf(declared).result : layout.result;
    if (destination === undefined) put(cpu, returned, result, stack);
    else world.store(world.locate(destination), result, plainAccess(intType(8 * result.length)));
  }

  /** The unwinder and `longjmp` put their words where a function returns them. */
  receive(words: readonly bigint[]): void {
    const { cpu, program } = this;
    const type = structType(words.map(() => program.layout.indexType));
    const { result } = this.conventions.layoutOf(plainSignature(type, []));
    if (result.pieces.length !== words.length) cannotExecute('an exception under this convention');
    put(cpu, result, program.codec.encode(words, type), 0n);
  }

  /**
   * Code that has no frame yet can overwrite a return address on the stack: through a fixed object, or
   * through the stack pointer where no call has reserved room. So a copy is kept in each place.
   */
  private checkSavedReturnAddress(top: bigint): void {
    const { stackBytes } = this.cpu.target.calls;
    if (this.framed || !stackBytes) return;
    for (const place of [top - BigInt(stackBytes), BigInt(this.cpu.image.firstStackPointer)]) {
      const saved = bitsOfCells(this.bytesAt(place, stackBytes));
      this.expect('the return address', BigInt(RETURN_ADDRESS), saved);
    }
  }

  /** It is an upper bound. */
  private checkFloatCount({ floatCount, usedFloatRegisters }: CallLayout): void {
    const stated = floatCount && this.cpu.getRegister(floatCount);
    if (stated !== undefined && stated < usedFloatRegisters)
      this.expect('the count of floating-point arguments', BigInt(usedFloatRegisters), stated);
  }

  private checkEntry({ arguments: given, resultAddress, floatCount }: CallLayout): void {
    const special = [resultAddress ?? [], floatCount ?? [], this.calleeSaved].flat();
    const expected = [...registersOf(given), ...special];
    this.conventions.checkAgreement(declaredLiveIns(this.fn), expected, true);
  }

  /** Of the current call or return. */
  private checkUses(values: readonly AbiValue[], floatCount?: PhysReg): void {
    const { instr } = this.cpu;
    if (!this.program.foreign || this.checked.has(instr)) return;
    const named = implicitRegisters(instr, false).filter(
      (reg) => reg !== floatCount && !this.calleeSaved.includes(reg),
    );
    this.conventions.checkAgreement(named, registersOf(values));
    this.checked.add(instr);
  }

  private expect(place: string, expected: bigint, actual: bigint): void {
    if (expected === actual) return;
    const [wanted, found] = [expected, actual].map((value) => `0x${value.toString(16)}`);
    this.cpu.world.breach({ what: 'register', place, expected: wanted, actual: found });
  }

  private bytesAt(address: bigint, size: number): Cell[] {
    const { world } = this.cpu;
    return size === 0 ? [] : world.load(world.locate(address), plainAccess(intType(8 * size)));
  }

  private synthesise(call: Instr): Signature {
    let signature = this.synthesised.get(call);
    if (!signature) {
      signature = this.conventions.signatureOfCall(call);
      this.synthesised.set(call, signature);
    }
    return signature;
  }

  /**
   * It is the convention that counts, whatever mask the call has. But with interprocedural
   * allocation, LLVM lists what the callee's own code leaves alone, the stack pointer included.
   */
  private preservedBy(call: Instr, layout: CallLayout): RegisterMask {
    const own = call.operands.find(({ kind }) => kind === 'regmask')?.mask;
    const listed = own?.preserved ?? own?.dumped?.split(/[ $>]+/);
    if (!this.program.foreign || !listed?.includes(physRegName(this.cpu.target.stackPointer)))
      return layout.preserved;
    return own?.preserved ? own : cannotExecute('a call whose own register mask is cut short');
  }

  private clobberedBy(preserved: RegisterMask): readonly number[] {
    let clobbered = this.clobbered.get(preserved);
    if (!clobbered) {
      const { target } = this.cpu;
      const { storage, stackPointer, flagsRegister, calls } = target;
      const wordsOf = (reg: PhysReg): readonly number[] => storage.placeOf(reg).words;
      const reserved = target.reservedRegisters(this.fn, this.program.module).keys();
      const kept = [stackPointer, ...reserved, ...this.platformPointers].flatMap(wordsOf);
      clobbered = [
        ...storage.clobberedBy(preserved).filter((word) => !kept.includes(word)),
        ...[calls.alwaysClobbered, flagsRegister ?? []].flat().flatMap(wordsOf),
      ];
      this.clobbered.set(preserved, clobbered);
    }
    return clobbered;
  }
}
