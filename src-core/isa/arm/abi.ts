/** The AAPCS: words in r0 to r3 and then on the stack. Its VFP variant has floating point apart. */
import type { DataLayout } from '../../ir/data-layout.ts';
import { argumentTypes } from '../../ir/instructions.ts';
import type { Attribute, Signature } from '../../model/detail.ts';
import type { RegisterMask } from '../../model/operand.ts';
import type { PhysReg } from '../../model/register.ts';
import {
  I32,
  intType,
  type Type,
  arrayType,
  DOUBLE,
  I1,
  I8,
  type SequenceType,
} from '../../model/type.ts';
import { alignTo } from '../../support/bits.ts';
import { unsupported } from '../../support/errors.ts';
import {
  type Abi,
  type AbiPiece,
  type AbiValue,
  type CallLayout,
  checkAttributes,
  type Member,
  membersOf,
  MOST_WORDS_COPIED,
} from '../abi.ts';
import { rememberingLayouts } from '../known-layouts.ts';
import { fitVector, vectorPieces, type VectorFit } from '../vectors.ts';
import { FloatRegisters, groupsOf, isReal } from './hard-float.ts';
import { ARGUMENT_REGISTERS, SP, R } from './names.ts';
import type { Subtarget } from './subtarget.ts';

export const STACK_ALIGNMENT = 8;
const PRESERVED_BY_CALLS: RegisterMask = { name: 'csr_aapcs' };

const CONVENTIONS = ['ccc', 'fastcc', 'coldcc', 'arm_aapcscc', 'arm_aapcs_vfpcc'];
const SPECIAL_REGISTERS = new Map([
  ['nest', R[12]],
  ['swiftself', R[10]],
]);

/** What takes one register or one word of the stack, not yet placed. */
interface Word {
  readonly pieces: readonly AbiPiece[];
  /** It starts a doubleword, so as an argument it takes an even register or an 8-byte boundary. */
  readonly even: boolean;
  /** It starts what LLVM holds in a floating-point register, which is even in a result too. */
  readonly evenInResult?: boolean;
}

export function aapcs(subtarget: Subtarget): Abi {
  return {
    stackPointer: SP,
    stackAlignment: STACK_ALIGNMENT,
    trustsExtension: true,
    vaListBytes: 4,
    layOut: rememberingLayouts((signature, layout) => layOut(signature, layout, subtarget)),
  };
}

function layOut(signature: Signature, layout: DataLayout, subtarget: Subtarget): CallLayout {
  const isHard = isHardFloat(signature, layout, subtarget);
  const pieces = isHard
    ? hardResultPieces(signature, layout, subtarget)
    : resultPieces(wordsOf(signature.type.result, layout, subtarget), signature);
  const floats = new FloatRegisters();
  const indirect = pieces === undefined;
  const cursor = new ArgumentCursor(indirect ? 1 : 0);
  const values = argumentTypes(signature).map((type, index): AbiValue => {
    const attributes = signature.parameterAttributes.at(index) ?? [];
    const register = specialRegister(attributes);
    if (register) return { pieces: [{ type, bitOffset: 0, register }] };
    const byValue = copied(type, attributes, layout, cursor);
    if (byValue) return byValue;
    const inWords = (part: Type, start = 0): AbiPiece[] =>
      wordsOf(part, layout, subtarget, start).flatMap((word) =>
        placed(word, cursor.take(word.even), attributes),
      );
    if (!isHard) return { pieces: inWords(type) };
    const groups = groupsOf(type, layout);
    if (layout.resolve(type).kind === 'array' && !groups.flat().some(isReal))
      cursor.keepWhole(layout.sizeOf(type), layout.alignmentOf(type) >= 8);
    return {
      pieces: groups.flatMap((group) =>
        isReal(group[0])
          ? (floats.take(group) ?? group.map((one) => cursor.onStack(one)))
          : inWords(group[0].type, group[0].bitOffset),
      ),
    };
  });
  return {
    arguments: values,
    result: { pieces: pieces ?? [] },
    resultAddress: indirect ? ARGUMENT_REGISTERS[0] : undefined,
    stackBytes: cursor.stackBytes,
    usesSpecialRegister: signature.parameterAttributes.some(specialRegister),
    usedIntegerRegisters: cursor.registers,
    usedFloatRegisters: floats.count,
    preserved: PRESERVED_BY_CALLS,
  };
}

/** Undefined when they do not fit. A register that a pair has skipped is taken by a later word. */
function resultPieces(words: readonly Word[], signature: Signature): AbiPiece[] | undefined {
  const free = new Set(ARGUMENT_REGISTERS.keys());
  const pieces: AbiPiece[] = [];
  let second: number | undefined;
  for (const word of words) {
    const index: number | undefined =
      second ?? [...free].find((one) => !word.evenInResult || one % 2 === 0);
    if (index === undefined) return undefined;
    free.delete(index);
    second = word.evenInResult ? index + 1 : undefined;
    pieces.push(
      ...placed(word, { register: ARGUMENT_REGISTERS[index] }, signature.resultAttributes),
    );
  }
  return pieces;
}

function hardResultPieces(
  signature: Signature,
  layout: DataLayout,
  subtarget: Subtarget,
): AbiPiece[] | undefined {
  const members = groupsOf(signature.type.result, layout).flat();
  const floats = new FloatRegisters();
  const reals = members.filter(isReal).map((member) => floats.take([member]));
  const words = members.flatMap((one) =>
    isReal(one) ? [] : wordsOf(one.type, layout, subtarget, one.bitOffset),
  );
  const parts = [...reals, resultPieces(words, signature)];
  return parts.includes(undefined) ? undefined : parts.flatMap((part) => part ?? []);
}

function specialRegister(attributes: readonly Attribute[]): PhysReg | undefined {
  return attributes.map(({ name }) => SPECIAL_REGISTERS.get(name)).find(Boolean);
}

type Place = Pick<AbiPiece, 'register' | 'stackOffset'>;

class ArgumentCursor {
  stackBytes = 0;

  constructor(public registers: number) {}

  take(even: boolean, bytes = 4): Place {
    if (even) this.registers = alignTo(this.registers, 2);
    if (this.registers < ARGUMENT_REGISTERS.length) {
      return { register: ARGUMENT_REGISTERS[this.registers++] };
    }
    const stackOffset = alignTo(this.stackBytes, even ? 8 : 4);
    this.stackBytes = stackOffset + bytes;
    return { stackOffset };
  }

  /** Floating point that has found no register leaves the core registers to what follows. */
  onStack(member: Member): AbiPiece {
    const bytes = member.type === DOUBLE ? 8 : 4;
    const stackOffset = alignTo(this.stackBytes, bytes);
    this.stackBytes = stackOffset + bytes;
    return { ...member, stackOffset };
  }

  /** An aggregate is split between the registers and the stack only while the stack is empty. */
  keepWhole(bytes: number, even: boolean): void {
    const free = ARGUMENT_REGISTERS.length - alignTo(this.registers, even ? 2 : 1);
    if (this.stackBytes > 0 && bytes > 4 * free) this.registers = ARGUMENT_REGISTERS.length;
  }
}

function placed({ pieces }: Word, place: Place, attributes: readonly Attribute[]): AbiPiece[] {
  const extension = named(attributes, 'zeroext') ? 'zero' : named(attributes, 'signext') && 'sign';
  return pieces.map((piece) =>
    extension && piece.type.kind === 'int' && piece.type.bits < 32
      ? { ...piece, ...place, extension }
      : { ...piece, ...place },
  );
}

function named(attributes: readonly Attribute[], name: string): Attribute | undefined {
  return attributes.find((attribute) => attribute.name === name);
}

/** The words behind a `byval` pointer. */
function copied(
  type: Type,
  attributes: readonly Attribute[],
  layout: DataLayout,
  cursor: ArgumentCursor,
): AbiValue | undefined {
  const byValue = named(attributes, 'byval');
  const pointee = byValue && (byValue.type ?? (type.kind === 'pointer' ? type.pointee : undefined));
  if (!pointee) return undefined;
  const alignment = Number(named(attributes, 'align')?.value ?? layout.alignmentOf(pointee));
  const size = layout.sizeOf(pointee);
  const pieces: AbiPiece[] = [];
  cursor.keepWhole(size, alignment >= 8);
  for (let at = 0; at < size; at += 4) {
    const even = at === 0 && alignment >= 8;
    const isBlock =
      cursor.registers >= ARGUMENT_REGISTERS.length && size - at > 4 * MOST_WORDS_COPIED;
    const place = cursor.take(even, isBlock ? alignTo(size - at, 4) : 4);
    pieces.push({ type: isBlock ? arrayType(size - at, I8) : I32, bitOffset: 8 * at, ...place });
    if (isBlock) break;
  }
  return { byValue: true, pieces };
}

/** Each scalar of an aggregate starts a word of its own. */
function wordsOf(whole: Type, layout: DataLayout, subtarget: Subtarget, start = 0): Word[] {
  const type = layout.resolve(whole);
  if (type.kind === 'struct' || type.kind === 'array') {
    const length = type.kind === 'struct' ? type.members.length : type.count;
    const members = Array.from({ length }, (_, index) => layout.member(type, index));
    return members.flatMap((one) => wordsOf(one.type, layout, subtarget, start + 8 * one.offset));
  }
  if (type.kind === 'pointer') return [{ pieces: [{ type, bitOffset: start }], even: false }];
  if (type.kind === 'vector') return wordsOfVector(type, layout, subtarget, start);
  const bits = layout.bitsOf(type);
  // LLVM asks whether the alignment is exactly 8, so an fp128 starts at any word.
  const even = layout.alignmentOf(type) === 8;
  return Array.from({ length: Math.ceil(bits / 32) }, (_, index) => ({
    pieces: [{ type: intType(Math.min(32, bits - 32 * index)), bitOffset: start + 32 * index }],
    even: even && index === 0,
    evenInResult: index === 0 && type === DOUBLE && subtarget.floatRegisters,
  }));
}

/** Without a vector unit, each lane starts a word of its own. */
function wordsOfVector(
  type: SequenceType,
  layout: DataLayout,
  subtarget: Subtarget,
  start: number,
): Word[] {
  const fit = vectorFit(type, layout, subtarget);
  if (fit) {
    return vectorPieces(type, fit, 32, layout).map((pieces, index) => ({
      pieces: pieces.map((piece) => ({ ...piece, bitOffset: start + piece.bitOffset })),
      even: index % 2 === 0,
      evenInResult: index % 2 === 0,
    }));
  }
  // LLVM converts this one type to a float on its way.
  if (type.text === '<1 x half>' && subtarget.floatRegisters)
    throw unsupported(`passing ${type.text}`, 'pass the half itself', 0);
  const step = layout.bitsOf(type.element);
  const starts = Array.from({ length: type.count }, (_, lane) => start + lane * step);
  return starts
    .flatMap((at) => wordsOf(type.element, layout, subtarget, at))
    .map((word, index) => ({
      ...word,
      even: word.evenInResult === true || (index === 0 && layout.alignmentOf(type) >= 8),
    }));
}

function vectorFit(
  type: SequenceType,
  layout: DataLayout,
  { vectorUnit, shortFloats }: Subtarget,
): VectorFit | undefined {
  if (vectorUnit === undefined) return undefined;
  const isNeon = vectorUnit === 'neon';
  if (!isNeon && type.element === I1)
    throw unsupported(`passing ${type.text} with MVE`, 'pass the mask as an integer', 0);
  const holds = (float: Type): boolean =>
    layout.bitsOf(float) > 16 || (isNeon ? shortFloats : ['half']).includes(float.text);
  const sizes = isNeon ? [64, 128] : [128];
  return fitVector(type, { sizes, holds, widensSingleLanes: false }, layout);
}

/** Whether any value of the call follows the VFP variant. Throws for a convention that is not known. */
function isHardFloat(signature: Signature, layout: DataLayout, subtarget: Subtarget): boolean {
  const { convention, type } = signature;
  if (
    !CONVENTIONS.includes(convention ?? 'ccc') ||
    (convention === 'fastcc' && subtarget.fastCallsPop)
  )
    throw unsupported(`the calling convention ${convention}`, 'use the C convention', 0);
  checkAttributes(signature, ['swifterror', 'swiftasync']);
  const byDefault = subtarget.hardFloatAbi && convention !== 'arm_aapcscc';
  const isFast = convention === 'fastcc' && subtarget.hardFloatFastCalls;
  if (type.variadic || !(byDefault || isFast || convention === 'arm_aapcs_vfpcc')) return false;
  const members = [type.result, ...type.parameters].flatMap((one) => membersOf(one, 0, layout));
  if (!members.some((one) => one.type.kind === 'float' || one.type.kind === 'vector')) return false;
  if (subtarget.hasFloatUnit) return true;
  const construct = `passing floating point in VFP registers (\`${type.text}\`)`;
  throw unsupported(
    construct,
    'name a floating-point unit with -mfpu, or compile with -mfloat-abi=soft',
    0,
  );
}
