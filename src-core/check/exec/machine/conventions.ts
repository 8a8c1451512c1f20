/** Where a module's signatures put their values, and signatures for machine code that came without IR. */
import { CompileError } from '../../../support/errors.ts';
import type { DataLayout } from '../../../ir/data-layout.ts';
import type { AbiValue, CallLayout } from '../../../isa/abi.ts';
import type { Semantics } from '../../../isa/semantics.ts';
import { BLOCK_LIVE_INS, FUNCTION_LIVE_INS } from '../../../mir/tables.ts';
import { plainSignature, type Signature } from '../../../model/detail.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import { Trait } from '../../../model/opcode.ts';
import { RegFlag } from '../../../model/operand.ts';
import { physReg, physRegName, type PhysReg } from '../../../model/register.ts';
import { intType, structType, VOID } from '../../../model/type.ts';
import { Stop } from '../stop.ts';

/** Those beyond the operands that its opcode lists. An x86 return does not mark them as implicit. */
export function implicitRegisters(instr: Instr | undefined, defines: boolean): PhysReg[] {
  const listed = instr?.is(Trait.Opaque) ? Infinity : (instr?.opcode.operands.length ?? 0);
  const operands = (instr?.operands ?? []).filter(
    (one, index) =>
      one.isPhysical &&
      (one.has(RegFlag.Implicit) || index >= listed) &&
      !one.has(RegFlag.Undef) &&
      one.isDef === defines,
  );
  return operands.map(({ physReg: reg }) => reg);
}

export function declaredLiveIns(fn: Func): PhysReg[] {
  return (fn.table(FUNCTION_LIVE_INS).get(0) ?? []).map(({ register }) => physReg(register));
}

export function registersOf(values: readonly AbiValue[]): PhysReg[] {
  return values.flatMap(({ pieces }) => pieces.flatMap(({ register }) => register ?? []));
}

export class Conventions {
  private readonly layouts = new WeakMap<Signature, CallLayout>();

  constructor(
    private readonly target: Semantics,
    private readonly layout: DataLayout,
  ) {}

  layoutOf(signature: Signature): CallLayout {
    let known = this.layouts.get(signature);
    if (!known) this.layouts.set(signature, (known = this.layOut(signature)));
    return known;
  }

  signatureOfCall(call: Instr): Signature {
    return this.inRegisters(implicitRegisters(call, false), implicitRegisters(call, true));
  }

  signatureOfFunction(fn: Func): Signature {
    const liveIns = (fn.table(BLOCK_LIVE_INS).get(fn.entry.id) ?? []).map(physReg);
    const exit = fn.instrs().find((instr) => instr.is(Trait.Return) && !instr.is(Trait.Call));
    return this.inRegisters([...liveIns, ...declaredLiveIns(fn)], implicitRegisters(exit, false));
  }

  /**
   * An option such as `-float-abi=hard` changes the convention and leaves no trace in the IR. It
   * shows when code names a register that we put nothing in, and lacks one that we expect.
   */
  checkAgreement(named: readonly PhysReg[], expected: readonly PhysReg[], lacksAny = false): void {
    const { registers } = this.target;
    const meets = (list: readonly PhysReg[], reg: PhysReg): boolean =>
      list.some((other) => registers.overlaps(reg, other));
    // Wider vector registers, as with `-mattr=+avx`, overlap those that we expect.
    const wider = named.find((reg) => registers.bitsOf(reg) > 128 && !expected.includes(reg));
    const stray = wider ?? named.find((reg) => this.carriesValues(reg) && !meets(expected, reg));
    const isComplete = !wider && !lacksAny && expected.every((reg) => meets(named, reg));
    if (stray === undefined || isComplete) return;
    const cause = `a value is passed in ${physRegName(stray)}, by a convention that is not known`;
    throw new Stop('unknown', cause);
  }

  private layOut(signature: Signature): CallLayout {
    try {
      return this.target.abi.layOut(signature, this.layout);
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      // What follows the semicolon is advice to those who compile.
      throw new Stop('unknown', error.message.replace(/; [^;`]*$/, ''));
    }
  }

  private carriesValues(reg: PhysReg): boolean {
    const { registers, stackPointer, flagsRegister, calls } = this.target;
    const special = [stackPointer, flagsRegister ?? [], calls.alwaysClobbered].flat();
    return registers.bitsOf(reg) > 0 && !special.some((one) => registers.overlaps(one, reg));
  }

  private inRegisters(inputs: PhysReg[], outputs: PhysReg[]): Signature {
    const { layout, target } = this;
    const [given, returned] = [inputs, outputs].map((list) =>
      [...new Set(list)]
        .filter((reg) => this.carriesValues(reg))
        .map((register) => ({
          register,
          type: intType(target.registers.bitsOf(register)),
          bitOffset: 0,
        })),
    );
    const result = returned.length === 0 ? VOID : structType(returned.map(({ type }) => type));
    const signature = plainSignature(
      result,
      given.map(({ type }) => type),
    );
    const pieces = returned.map((piece, index) => ({
      ...piece,
      bitOffset: 8 * layout.member(result, index).offset,
    }));
    this.layouts.set(signature, {
      ...target.abi.layOut(plainSignature(VOID, []), layout),
      arguments: given.map((piece) => ({ pieces: [piece] })),
      result: { pieces },
    });
    return signature;
  }
}
