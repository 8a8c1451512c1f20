/** A calling convention, described once for legalisation, selection and the interpreters. */
import type { DataLayout } from '../ir/data-layout.ts';
import type { Signature } from '../model/detail.ts';
import type { RegisterMask } from '../model/operand.ts';
import type { PhysReg } from '../model/register.ts';
import { intType, type Type } from '../model/type.ts';
import { unsupported } from '../support/errors.ts';

/** Some bits of a value, and the register or stack slot that carries them. */
export interface AbiPiece {
  /**
   * A legal type. A value whose own type is legal is one piece, of that type. What a large `byval`
   * argument has on the stack is one piece too, an array of bytes.
   */
  readonly type: Type;
  /** Where the bits are in the value as it is stored. */
  readonly bitOffset: number;
  readonly register?: PhysReg;
  /**
   * Set for the two `i64` halves, 0 and then 1, of a 128-bit register. They are adjacent in the
   * list, and `Selector.joinLanes` and `Selector.lane` move them in and out.
   */
  readonly lane?: 0 | 1;
  /**
   * Set for the widened lanes of a vector, which are adjacent in the list and share one place:
   * the piece is in the low end of `bits` bits from `start`, in a carrier `of` so many bits.
   */
  readonly field?: { readonly start: number; readonly bits: number; readonly of: number };
  /** From the stack pointer at the call. */
  readonly stackOffset?: number;
  /** A narrow integer that whoever passes it must extend. */
  readonly extension?: 'zero' | 'sign';
  /** To how many bits, if not 32. */
  readonly extendsTo?: number;
}

/** A `byval` argument with more words than this on the stack is copied as a block. */
export const MOST_WORDS_COPIED = 32;

export interface AbiValue {
  /** For a `byval` pointer, the pieces are the words of what it points to. */
  readonly byValue?: boolean;
  /** The one piece is the address of a copy that the caller makes. */
  readonly isIndirect?: boolean;
  readonly pieces: readonly AbiPiece[];
}

export interface CallLayout {
  readonly arguments: readonly AbiValue[];
  /** No pieces for `void`. */
  readonly result: AbiValue;
  /** Set when the result does not fit registers: the caller passes its address in this one. */
  readonly resultAddress?: PhysReg;
  /** The bytes of arguments on the stack, not rounded up to its alignment. */
  readonly stackBytes: number;
  /** How many of them the callee takes off the stack as it returns. */
  readonly poppedBytes?: number;
  /** The register that tells a variadic callee how many floating-point registers to save. */
  readonly floatCount?: PhysReg;
  /** Whether an argument is in a register that is not meant for them, as `nest` and `swiftself` are. */
  readonly usesSpecialRegister?: boolean;
  /** How many argument registers of each kind are taken, for `va_start`. */
  readonly usedIntegerRegisters: number;
  readonly usedFloatRegisters: number;
  readonly preserved: RegisterMask;
}

export interface Abi {
  readonly stackPointer: PhysReg;
  readonly stackAlignment: number;
  /** Whether a callee may rely on a `zeroext` or `signext` value having been extended. */
  readonly trustsExtension: boolean;
  /** The size of a `va_list`. One that is no larger than a pointer simply walks the stack. */
  readonly vaListBytes: number;
  /** Throws a `CompileError` for a signature that the target refuses. */
  layOut(signature: Signature, layout: DataLayout): CallLayout;
}

/** Refuses the parameter attributes that move an argument somewhere that is not described. */
export function checkAttributes(signature: Signature, ofTarget: readonly string[]): void {
  const refused = ['inalloca', 'preallocated', ...ofTarget];
  const found = signature.parameterAttributes.flat().find(({ name }) => refused.includes(name));
  if (found) throw unsupported(`a ${found.name} argument`, 'pass an ordinary pointer', 0);
}

/** What moves as one register or stack slot: a piece, or the lanes that share its place. */
export interface Carrier {
  /** Its type and its place. */
  readonly piece: AbiPiece;
  readonly members: readonly AbiPiece[];
  /** The index of its first member among the pieces. */
  readonly first: number;
}

export function carriersOf(pieces: readonly AbiPiece[]): Carrier[] {
  const carriers: { piece: AbiPiece; members: AbiPiece[]; first: number }[] = [];
  pieces.forEach((member, first) => {
    const { field } = member;
    const piece = field ? { ...member, type: intType(field.of) } : member;
    if (field?.start) carriers[carriers.length - 1].members.push(member);
    else carriers.push({ piece, members: [member], first });
  });
  return carriers;
}

/** A value that is no aggregate. */
export interface Member {
  readonly type: Type;
  readonly bitOffset: number;
}

export function membersOf(named: Type, bitOffset: number, layout: DataLayout): Member[] {
  const type = layout.resolve(named);
  if (type.kind === 'void' || type.kind === 'other') return [];
  if (type.kind !== 'struct' && type.kind !== 'array') return [{ type, bitOffset }];
  const length = type.kind === 'struct' ? type.members.length : type.count;
  const members = Array.from({ length }, (_, index) => layout.member(type, index));
  return members.flatMap((one) => membersOf(one.type, bitOffset + 8 * one.offset, layout));
}
