/** The System V and Windows conventions, for arguments as front ends lower them to IR. */
import type { DataLayout } from '../../ir/data-layout.ts';
import { argumentTypes } from '../../ir/instructions.ts';
import type { Attribute, Signature } from '../../model/detail.ts';
import { physReg, type PhysReg } from '../../model/register.ts';
import { arrayType, I8, type Type } from '../../model/type.ts';
import { alignTo, nextPowerOfTwo } from '../../support/bits.ts';
import {
  checkAttributes,
  type Abi,
  type AbiPiece,
  type AbiValue,
  type CallLayout,
} from '../abi.ts';
import { rememberingLayouts } from '../known-layouts.ts';
import {
  conventionOf,
  isTailConvention,
  PRESERVE_NONE,
  SYSTEM_V,
  WINDOWS,
  type Convention,
} from './conventions.ts';
import type { Features } from './features.ts';
import { itemsOf, notKnown, type Item } from './items.ts';
import { AL, RSP } from './names.ts';
import { X86_REGISTERS } from './registers.ts';

const STACK_ALIGNMENT = 16;
const SLOT = 8;
const NEST = physReg('r10');

const RESULTS = { integers: ['rax', 'rdx', 'rcx'], vectors: 4 };

/** Hands out registers and stack slots, in the order of the arguments. */
class Assigner {
  readonly used = { integer: 0, vector: 0 };
  stackBytes: number;

  constructor(private readonly convention: Omit<Convention, 'mask'>) {
    this.stackBytes = convention.isPositional ? SLOT * convention.integers.length : 0;
  }

  place({ bank, bytes, pieces }: Item, isOnStack = false): AbiPiece[] {
    const register = isOnStack ? undefined : this.take(bank, bytes);
    const size = Math.max(bytes, SLOT);
    const place = register ? { register } : { stackOffset: this.reserve(size, size) };
    return pieces.map((piece) => ({ ...piece, ...place }));
  }

  reserve(bytes: number, alignment: number): number {
    const start = alignTo(this.stackBytes, alignment);
    this.stackBytes = start + alignTo(bytes, SLOT);
    return start;
  }

  private take(bank: Item['bank'], bytes: number): PhysReg | undefined {
    const { integers, vectors, isPositional } = this.convention;
    const number = this.used[bank];
    if (number === (bank === 'integer' ? integers.length : vectors)) return undefined;
    this.used[bank]++;
    if (isPositional) this.used.integer = this.used.vector = number + 1;
    if (bank === 'vector') return physReg(`${bytes > 16 ? 'y' : 'x'}mm${number}`);
    return X86_REGISTERS.subRegister(physReg(integers[number]), bytes > 4 ? '' : 'sub_32bit');
  }
}

/** A narrow integer is extended to a power of two, of at least `fewest` bits. */
function extended(
  pieces: AbiPiece[],
  type: Type,
  attributes: readonly Attribute[],
  fewest: number,
): AbiValue {
  const stated = attributes.find(({ name }) => name === 'signext' || name === 'zeroext');
  if (!stated || type.kind !== 'int' || type.bits >= 64) return { pieces };
  const extension = stated.name === 'signext' ? 'sign' : 'zero';
  return {
    pieces: [{ ...pieces[0], extension, extendsTo: Math.max(fewest, nextPowerOfTwo(type.bits)) }],
  };
}

function copied(
  assigner: Assigner,
  type: Type,
  attributes: readonly Attribute[],
  layout: DataLayout,
): AbiValue {
  const bytes = layout.sizeOf(type);
  const stated = attributes.find(({ name }) => name === 'align')?.value;
  if (stated === undefined && layout.alignmentOf(type) > SLOT)
    notKnown('a byval argument with no alignment');
  const stackOffset = assigner.reserve(Math.max(bytes, SLOT), Math.max(SLOT, Number(stated ?? 0)));
  return {
    byValue: true,
    pieces: bytes === 0 ? [] : [{ type: arrayType(bytes, I8), bitOffset: 0, stackOffset }],
  };
}

/** Undefined when it does not fit the registers. */
function layOutResult(
  signature: Signature,
  layout: DataLayout,
  features: Features,
): AbiValue | undefined {
  const { result } = signature.type;
  const items = itemsOf(result, layout, features);
  if (
    items
      .filter(({ bank }) => bank === 'vector')
      .slice(2)
      .some(({ isScalar }) => isScalar)
  )
    notKnown('a result that is partly in x87 registers');
  const assigner = new Assigner(RESULTS);
  const pieces = items.flatMap((item) => assigner.place(item));
  if (assigner.stackBytes > 0) return undefined;
  const keepsSize = features.platform !== 'darwin' && ['i1', 'i8', 'i16'].includes(result.text);
  return extended(pieces, result, signature.resultAttributes, keepsSize ? 8 : 32);
}

function checkWindows(signature: Signature, layout: DataLayout, features: Features): void {
  checkAttributes(signature, ['byval']);
  const passed = argumentTypes(signature).flatMap((type) => itemsOf(type, layout, features));
  const all = [...passed, ...itemsOf(signature.type.result, layout, features)];
  if (
    all.some(({ part }) => part !== undefined) ||
    passed.some(({ bytes }) => bytes > SLOT) ||
    all.some(({ isScalar, bytes }) => isScalar && bytes > SLOT)
  )
    notKnown('a value of more than 64 bits on Windows');
  if (signature.type.variadic && passed.some(({ bank }) => bank === 'vector'))
    notKnown('floating point to a variadic function on Windows');
}

/** LLVM hands what is no whole word on to the C convention, and the two then share registers. */
function checkPreserveNone(signature: Signature, layout: DataLayout, features: Features): void {
  checkAttributes(signature, ['byval', 'nest']);
  const passed = argumentTypes(signature).flatMap((type) => itemsOf(type, layout, features));
  const isOdd = ({ bank, part, pieces }: Item): boolean =>
    bank === 'integer' && (part !== undefined || layout.bitsOf(pieces[0].type) < 32);
  if (signature.type.variadic || passed.some(isOdd))
    notKnown('these arguments by the convention preserve_nonecc');
}

function specialArgument(
  assigner: Assigner,
  type: Type,
  attributes: readonly Attribute[],
  layout: DataLayout,
): AbiValue | undefined {
  if (attributes.some(({ name }) => name === 'nest'))
    return { pieces: [{ type, bitOffset: 0, register: NEST }] };
  const byValue = attributes.find(({ name }) => name === 'byval');
  return (
    byValue &&
    copied(assigner, byValue.type ?? notKnown('a byval argument with no type'), attributes, layout)
  );
}

/**
 * When the registers run out, LLVM 17 splits a wide integer between the last one and the stack. LLVM 18
 * and 19 never start one in the last register, and align it on the stack. Later releases do so only for
 * an `i128`, and leave the register to another argument.
 */
function placeArgument(
  assigner: Assigner,
  type: Type,
  items: readonly Item[],
  { release }: Features,
): AbiPiece[] {
  const { used } = assigner;
  const registers = SYSTEM_V.integers.length;
  let isOnStack = false;
  return items.flatMap((item) => {
    if (item.part === undefined || used.integer < registers - 1) return assigner.place(item);
    if (release === undefined) notKnown('a wide integer on the stack');
    if (item.part === 0 && (release >= 20 ? type.text === 'i128' : release >= 18)) {
      isOnStack = true;
      assigner.reserve(0, 2 * SLOT);
      if (release < 20) used.integer = registers;
    }
    return assigner.place(item, isOnStack);
  });
}

function layOut(signature: Signature, layout: DataLayout, features: Features): CallLayout {
  const {
    convention: name,
    parameterAttributes,
    type: { variadic },
  } = signature;
  const convention = conventionOf(features, name) ?? notKnown(`values by the convention ${name}`);
  checkAttributes(signature, ['swifterror', 'swiftasync', 'swiftself']);
  if (convention === WINDOWS) checkWindows(signature, layout, features);
  if (convention === PRESERVE_NONE) checkPreserveNone(signature, layout, features);
  const result = layOutResult(signature, layout, features);
  const assigner = new Assigner(convention);
  if (!result) assigner.place({ bank: 'integer', bytes: SLOT, pieces: [] });
  const pops = isTailConvention(features, name) && !variadic;
  const values = argumentTypes(signature).map((type, index) => {
    const items = itemsOf(type, layout, features);
    if (variadic && items.some(({ bytes }) => bytes > 16))
      notKnown('a 256-bit vector to a variadic function');
    const attributes = parameterAttributes.at(index) ?? [];
    const special = specialArgument(assigner, type, attributes, layout);
    if (special) return special;
    const pieces = placeArgument(assigner, type, items, features);
    const keepsSize = convention === WINDOWS || (pops && pieces.at(0)?.register === undefined);
    return extended(pieces, type, attributes, keepsSize ? 8 : 32);
  });
  return {
    arguments: values,
    result: result ?? { pieces: [] },
    resultAddress: result ? undefined : physReg(convention.integers[0]),
    stackBytes: assigner.stackBytes,
    // With its return address, what the callee pops is a multiple of the stack's alignment.
    poppedBytes: pops ? alignTo(assigner.stackBytes + SLOT, STACK_ALIGNMENT) - SLOT : 0,
    floatCount: variadic && convention !== WINDOWS ? AL : undefined,
    usedIntegerRegisters: assigner.used.integer,
    usedFloatRegisters: assigner.used.vector,
    preserved: { name: convention.widestMask ?? convention.mask },
  };
}

export function createAbi(features: Features): Abi {
  return {
    stackPointer: RSP,
    stackAlignment: STACK_ALIGNMENT,
    trustsExtension: true,
    vaListBytes: features.platform === 'windows' ? 8 : 24,
    layOut: rememberingLayouts((signature, layout) => layOut(signature, layout, features)),
  };
}
