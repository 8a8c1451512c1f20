/** The lp64, lp64f and lp64d conventions and LLVM's `fastcc`, for arguments as they are in IR. */
import type { DataLayout } from '../../ir/data-layout.ts';
import { argumentTypes } from '../../ir/instructions.ts';
import type { Attribute, Signature } from '../../model/detail.ts';
import type { RegisterMask } from '../../model/operand.ts';
import { I64, intType, PTR, VOID, type Type } from '../../model/type.ts';
import { alignTo } from '../../support/bits.ts';
import { CompileError } from '../../support/errors.ts';
import { checkAttributes, membersOf } from '../abi.ts';
import type { Abi, AbiPiece, AbiValue, CallLayout, Member } from '../abi.ts';
import { rememberingLayouts } from '../known-layouts.ts';
import type { Features } from './features.ts';
import { f, SP, x } from './registers.ts';

export const STACK_ALIGNMENT = 16;
const SLOT = 8;
const RESULT_PIECES = 2;
const ARGUMENTS = [10, 11, 12, 13, 14, 15, 16, 17];
const TEMPORARIES = [28, 29, 30, 31];
/** From this release on, `fastcc` leaves x7 to the labels of landing pads. */
const FIRST_WITHOUT_X7 = 19;

/** The registers that a convention passes values in, by number and in order. */
interface Registers {
  readonly integers: readonly number[];
  readonly floats: readonly number[];
  /** The widest type that goes in one of `floats`. */
  readonly floatBits: number;
  /** `fastcc` aligns no pair, and packs a `float` on the stack. */
  readonly isFast: boolean;
}

function notKnown(what: string): never {
  throw new CompileError(`how RISC-V passes ${what} is not known`);
}

/** Hands out registers and stack slots, in the order of the arguments. */
class Assigner {
  integers = 0;
  floats = 0;
  stackBytes = 0;
  isVariadic = false;

  constructor(
    private readonly layout: DataLayout,
    private readonly registers: Registers,
  ) {}

  value(type: Type, attributes: readonly Attribute[], isArgument = false): AbiValue {
    const has = (name: string): boolean => attributes.some((one) => one.name === name);
    if (
      has('byval') ||
      (isArgument && type.kind === 'int' && type.bits > 128 && !this.registers.isFast)
    )
      return { pieces: [this.word(PTR, 0)], isIndirect: true };
    const pieces = membersOf(type, 0, this.layout).flatMap((member) => this.place(member));
    const extension = has('signext') ? 'sign' : has('zeroext') ? 'zero' : undefined;
    if (!extension || type.kind !== 'int' || type.bits >= 64) return { pieces };
    return { pieces: [{ ...pieces[0], extension, extendsTo: 64 }] };
  }

  private place({ type, bitOffset }: Member): AbiPiece[] {
    const { floats, floatBits, isFast } = this.registers;
    const bits = this.layout.bitsOf(type);
    if (type.kind === 'vector' || bits > 128) notKnown(type.text);
    if (bits > 64) return this.pair(bitOffset);
    const isFloat = type.kind === 'float' && bits <= floatBits && !this.isVariadic;
    if (isFloat && this.floats < floats.length) {
      const register = f(floats[this.floats++], bits === 64 ? 'd' : bits === 32 ? 'f' : 'h');
      return [{ type, bitOffset, register }];
    }
    if (isFloat && isFast) notKnown('so many floating-point values by fastcc');
    return [this.word(type.kind === 'float' ? intType(bits) : type, bitOffset)];
  }

  /** A pair may be split between the last register and the stack. */
  private pair(bitOffset: number): AbiPiece[] {
    const { integers, isFast } = this.registers;
    if (this.isVariadic) this.integers = alignTo(this.integers, 2);
    if (this.integers === integers.length && !isFast)
      this.stackBytes = alignTo(this.stackBytes, STACK_ALIGNMENT);
    return [this.word(I64, bitOffset), this.word(I64, bitOffset + 64)];
  }

  private word(type: Type, bitOffset: number): AbiPiece {
    const { integers } = this.registers;
    if (this.integers < integers.length)
      return { type, bitOffset, register: x(integers[this.integers++]) };
    this.stackBytes += SLOT;
    return { type, bitOffset, stackOffset: this.stackBytes - SLOT };
  }
}

function standardRegisters({ abiFloatBits }: Features): Registers {
  return { integers: ARGUMENTS, floats: ARGUMENTS, floatBits: abiFloatBits, isFast: false };
}

function fastRegisters({ floatBits, release = FIRST_WITHOUT_X7 }: Features): Registers {
  const integers = [...ARGUMENTS, ...(release < FIRST_WITHOUT_X7 ? [7] : []), ...TEMPORARIES];
  const floats = [...ARGUMENTS, 0, 1, 2, 3, 4, 5, 6, 7, ...TEMPORARIES];
  return { integers, floats, floatBits, isFast: true };
}

/** Where the ABI is a guess, a call keeps all that it might. */
function preservedBy({ abiFloatBits, isAbiKnown }: Features): RegisterMask {
  if (abiFloatBits === 64 || !isAbiKnown) return { name: 'csr_ilp32d_lp64d' };
  return { name: abiFloatBits === 32 ? 'csr_ilp32f_lp64f' : 'csr_ilp32_lp64' };
}

function layOut(features: Features, signature: Signature, layout: DataLayout): CallLayout {
  const { convention = 'ccc', parameterAttributes, type } = signature;
  if (convention !== 'ccc' && convention !== 'fastcc') notKnown(`arguments by ${convention}`);
  checkAttributes(signature, ['nest', 'swiftself', 'swifterror', 'swiftasync']);
  const types = argumentTypes(signature);
  const isReal = (one: Type): boolean =>
    membersOf(one, 0, layout).some((member) => member.type.kind === 'float');
  if (!features.isAbiKnown && [type.result, ...type.parameters].some(isReal))
    notKnown('floating point without a "target-abi" module flag');
  const standard = standardRegisters(features);
  const isWide = type.result.kind === 'int' && type.result.bits > 128;
  const result = new Assigner(layout, standard).value(
    isWide ? VOID : type.result,
    signature.resultAttributes,
  );
  const inMemory = isWide || result.pieces.length > RESULT_PIECES;
  const isFast = convention === 'fastcc';
  const assigner = new Assigner(layout, isFast ? fastRegisters(features) : standard);
  const resultAddress = inMemory ? assigner.value(PTR, []).pieces[0].register : undefined;
  const given = types.map((one, index) => {
    assigner.isVariadic = index >= type.parameters.length;
    return assigner.value(one, parameterAttributes.at(index) ?? [], true);
  });
  if (isFast && features.release === undefined && assigner.integers > ARGUMENTS.length)
    notKnown('over eight integers by fastcc, in an unknown release of LLVM,');
  return {
    arguments: given,
    result: inMemory ? { pieces: [] } : result,
    resultAddress,
    stackBytes: assigner.stackBytes,
    usedIntegerRegisters: assigner.integers,
    usedFloatRegisters: assigner.floats,
    preserved: preservedBy(features),
  };
}

export function createAbi(features: Features): Abi {
  return {
    stackPointer: SP,
    stackAlignment: STACK_ALIGNMENT,
    trustsExtension: true,
    vaListBytes: SLOT,
    layOut: rememberingLayouts((signature, layout) => layOut(features, signature, layout)),
  };
}
