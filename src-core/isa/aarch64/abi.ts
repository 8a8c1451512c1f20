/** The AAPCS64 procedure call standard, for arguments as clang and rustc lower them to IR. */
import type { DataLayout } from '../../ir/data-layout.ts';
import { argumentTypes } from '../../ir/instructions.ts';
import type { Attribute, Signature } from '../../model/detail.ts';
import type { RegisterMask } from '../../model/operand.ts';
import type { PhysReg } from '../../model/register.ts';
import { I1, I64, intType, type Type, arrayType, I8, type SequenceType } from '../../model/type.ts';
import { alignTo } from '../../support/bits.ts';
import { CompileError } from '../../support/errors.ts';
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
import { fitVector, vectorPieces, type VectorUnit } from '../vectors.ts';
import type { Features } from './features.ts';
import { isGeneral, numbered, SP, type View } from './names.ts';

export const ARGUMENT_REGISTERS = 8;
export const STACK_ALIGNMENT = 16;
const SLOT = 8;
const RESULT_ADDRESS = numbered('x', 8);
const SPECIAL_REGISTERS = new Map([
  ['nest', numbered('x', 15)],
  ['swiftself', numbered('x', 20)],
]);
const NEON: VectorUnit = { sizes: [64, 128], holds: () => true, widensSingleLanes: true };
const PRESERVED: RegisterMask = { name: 'csr_aarch64_aapcs' };
const CONVENTIONS = ['ccc', 'fastcc', 'coldcc'];

/** What takes one register, or one place on the stack. */
interface Item {
  /** Not yet placed. Those of a `q` register say which of its halves they are in. */
  readonly pieces: readonly AbiPiece[];
  readonly view: View;
  readonly bytes: number;
  /** It is the first of several `x` registers that make up one value, and so starts a pair. */
  readonly startsPair?: boolean;
}

function itemsOf({ type, bitOffset }: Member, layout: DataLayout): Item[] {
  const items = type.kind === 'vector' ? vectorItems(type, layout) : scalarItems(type, layout);
  return items.map((item, index) => ({
    ...item,
    pieces: item.pieces.map((piece) => ({ ...piece, bitOffset: bitOffset + piece.bitOffset })),
    startsPair: index === 0 && items.length > 1 && item.view === 'x',
  }));
}

function scalarItems(type: Type, layout: DataLayout): Item[] {
  const [bits, bytes] = [layout.bitsOf(type), layout.sizeOf(type)];
  const word = (index: number): AbiPiece => ({ type: I64, bitOffset: 64 * index });
  if (type.kind === 'float' && bits > 64)
    return [{ pieces: halves([[word(0)], [word(1)]]), view: 'q', bytes }];
  if (bits > 64) {
    const length = Math.ceil(bits / 64);
    return Array.from({ length }, (_, index) => ({ pieces: [word(index)], view: 'x', bytes: 8 }));
  }
  if (type.kind !== 'float')
    return [{ pieces: [{ type, bitOffset: 0 }], view: bits > 32 ? 'x' : 'w', bytes }];
  const legal = bits === 16 ? intType(bits) : type;
  return [{ pieces: [{ type: legal, bitOffset: 0 }], view: bits > 32 ? 'd' : 's', bytes }];
}

function vectorItems(type: SequenceType, layout: DataLayout): Item[] {
  const fit = fitVector(type, NEON, layout);
  if (!fit) {
    const step = layout.bitsOf(type.element);
    const lanes = Array.from({ length: type.count }, (_, lane) => lane * step);
    return lanes.flatMap((bitOffset) => itemsOf({ type: type.element, bitOffset }, layout));
  }
  const words = vectorPieces(type, fit, 64, layout);
  if (fit.registerBits === 64) {
    const [{ type: first, field }] = words[0];
    const view = !field && layout.bitsOf(first) <= 32 ? 's' : 'd';
    return words.map((pieces) => ({ pieces, view, bytes: 8 }));
  }
  // The halves of a `q` register move as whole `x` registers.
  const whole = words.map((pieces) =>
    pieces.map((piece) =>
      piece.field || layout.bitsOf(piece.type) > 32
        ? piece
        : { ...piece, field: { start: 0, bits: 32, of: 64 } },
    ),
  );
  return Array.from({ length: fit.registers }, (_, index) => ({
    pieces: halves(whole.slice(2 * index, 2 * index + 2)),
    view: 'q',
    bytes: 16,
  }));
}

function halves([low, high]: readonly (readonly AbiPiece[])[]): AbiPiece[] {
  const inHalf = (lane: 0 | 1, pieces: readonly AbiPiece[]): AbiPiece[] =>
    pieces.map((piece) => ({ ...piece, lane }));
  return [...inHalf(0, low), ...inHalf(1, high)];
}

function bankOf({ view }: Item): 'integer' | 'float' {
  return view === 'w' || view === 'x' ? 'integer' : 'float';
}

function onStack({ pieces }: Item, start: number): AbiPiece[] {
  return pieces.map(({ lane = 0, ...piece }) => ({ ...piece, stackOffset: start + 8 * lane }));
}

function specialRegister(attributes: readonly Attribute[]): PhysReg | undefined {
  return attributes.map(({ name }) => SPECIAL_REGISTERS.get(name)).find(Boolean);
}

/** Hands out registers and stack slots, in the order of the arguments. */
class Assigner {
  readonly used = { integer: 0, float: 0 };
  stackBytes = 0;
  private isVariadic = false;

  constructor(
    private readonly layout: DataLayout,
    private readonly role: 'arguments' | 'result',
    /** Darwin packs fixed arguments on the stack, and starts a pair at any register. */
    private readonly isDarwin: boolean,
  ) {}

  /** Darwin passes every variadic argument on the stack, in whole slots. */
  beginVariadics(): void {
    if (!this.isDarwin) return;
    this.used.integer = this.used.float = ARGUMENT_REGISTERS;
    this.isVariadic = true;
  }

  value(type: Type, attributes: readonly Attribute[]): AbiValue {
    const find = (name: string): Attribute | undefined =>
      attributes.find((one) => one.name === name);
    const byValue = find('byval');
    if (byValue)
      return this.copied(byValue.type ?? pointee(type), Number(find('align')?.value ?? 0));
    const fixed = find('sret') ? RESULT_ADDRESS : specialRegister(attributes);
    if (fixed) return { pieces: [{ type, bitOffset: 0, register: fixed }] };
    const pieces = this.place(type, Number(find('alignstack')?.value ?? 0));
    if (type.kind !== 'int' || type.bits >= 32) return { pieces };
    if (this.isDarwin && pieces[0].register === undefined) return { pieces };
    const extension = find('signext')
      ? 'sign'
      : find('zeroext') || (type === I1 && !this.isDarwin)
        ? 'zero'
        : undefined;
    return { pieces: extension ? [{ ...pieces[0], extension }] : pieces };
  }

  /** An array whose members are all alike goes wholly to registers or wholly to the stack. */
  private place(type: Type, stackAlignment: number): AbiPiece[] {
    const { layout } = this;
    const members = membersOf(type, 0, layout);
    const items = members.flatMap((member) => itemsOf(member, layout));
    const kindOf = (member: Member): Type => (member.type.kind === 'pointer' ? I64 : member.type);
    const isBlock =
      this.role === 'arguments' &&
      layout.resolve(type).kind === 'array' &&
      items.length > 0 &&
      members.every((member) => kindOf(member) === kindOf(members[0])) &&
      items[0].view !== 'w';
    if (!isBlock)
      return items.flatMap((item) => this.placeTogether([item], this.slotAlignment(item)));
    const alignment = stackAlignment || layout.alignmentOf(members[0].type);
    const together = items.map((item) => ({ ...item, startsPair: false }));
    return this.placeTogether(together, Math.min(alignment, STACK_ALIGNMENT));
  }

  private slotAlignment({ startsPair, bytes }: Item): number {
    return startsPair ? STACK_ALIGNMENT : bytes;
  }

  private placeTogether(items: readonly Item[], alignment: number): AbiPiece[] {
    const bank = bankOf(items[0]);
    const startsPair = items[0].startsPair && this.role === 'arguments' && !this.isDarwin;
    // Even on Darwin, a pair is never split between the last register and the stack.
    const isLast = this.used[bank] === ARGUMENT_REGISTERS - 1 && items[0].startsPair;
    const first = alignTo(this.used[bank], startsPair || (this.isDarwin && isLast) ? 2 : 1);
    this.used[bank] = Math.min(first + items.length, ARGUMENT_REGISTERS);
    if (first + items.length <= ARGUMENT_REGISTERS) {
      return items.flatMap(({ pieces, view }, index) =>
        pieces.map((piece) => ({ ...piece, register: numbered(view, first + index) })),
      );
    }
    const { bytes } = items[0];
    const slot = this.isDarwin && !this.isVariadic ? 1 : SLOT;
    const start = this.reserve(items.length * bytes, alignment, slot);
    return items.flatMap((item, index) => onStack(item, start + index * bytes));
  }

  private copied(type: Type, alignment: number): AbiValue {
    const bytes = this.layout.sizeOf(type);
    const start = this.reserve(bytes, alignment || this.layout.alignmentOf(type));
    if (bytes > SLOT * MOST_WORDS_COPIED) {
      const block = { type: arrayType(bytes, I8), bitOffset: 0, stackOffset: start };
      return { byValue: true, pieces: [block] };
    }
    const pieces: AbiPiece[] = [];
    for (let at = 0; at < bytes;) {
      const size = [8, 4, 2].find((candidate) => at + candidate <= bytes) ?? 1;
      pieces.push({ type: intType(8 * size), bitOffset: 8 * at, stackOffset: start + at });
      at += size;
    }
    return { byValue: true, pieces };
  }

  private reserve(bytes: number, alignment: number, slot = SLOT): number {
    const start = alignTo(this.stackBytes, Math.max(alignment, slot));
    this.stackBytes = start + alignTo(bytes, slot);
    return start;
  }
}

function pointee(type: Type): Type {
  if (type.kind === 'pointer' && type.pointee) return type.pointee;
  throw new CompileError('a byval argument does not say what type it points to');
}

function layOut(signature: Signature, layout: DataLayout, features: Features): CallLayout {
  const { convention = 'ccc', parameterAttributes } = signature;
  const [isDarwin, pops] = [features.platform === 'darwin', features.popping.includes(convention)];
  const mask = features.preserving.get(convention);
  if (!CONVENTIONS.includes(convention) && !pops && !mask) {
    throw new CompileError(
      `the calling convention ${convention} is not supported on AArch64; use the C convention`,
    );
  }
  checkAttributes(signature, ['swifterror', 'swiftasync']);
  const results = new Assigner(layout, 'result', isDarwin);
  const result = results.value(signature.type.result, signature.resultAttributes);
  const inMemory = results.stackBytes > 0;
  const assigner = new Assigner(layout, 'arguments', isDarwin);
  return {
    arguments: argumentTypes(signature).map((type, index) => {
      if (index === signature.type.parameters.length) assigner.beginVariadics();
      return assigner.value(type, parameterAttributes.at(index) ?? []);
    }),
    result: inMemory ? { pieces: [] } : result,
    resultAddress: inMemory ? RESULT_ADDRESS : undefined,
    stackBytes: assigner.stackBytes,
    poppedBytes: pops ? alignTo(assigner.stackBytes, STACK_ALIGNMENT) : 0,
    usesSpecialRegister: parameterAttributes.some(specialRegister),
    usedIntegerRegisters: assigner.used.integer,
    usedFloatRegisters: assigner.used.float,
    preserved: mask ? { name: mask } : PRESERVED,
  };
}

function layOutFor(features: Features, signature: Signature, layout: DataLayout): CallLayout {
  const { platform, hasFloat } = features;
  const call = layOut(signature, layout, features);
  const usesFloats = (values: readonly AbiValue[]): boolean =>
    values.some(({ pieces }) => pieces.some(({ register }) => register && !isGeneral(register)));
  // Without floating-point registers, the standard has no way to pass what belongs in one.
  if (!hasFloat && usesFloats([...call.arguments, call.result])) {
    throw new CompileError(
      'floating-point and vector values cannot be passed with -fp-armv8; compile without -mgeneral-regs-only',
    );
  }
  if (platform !== 'windows') return call;
  checkAttributes(signature, ['inreg']);
  if (signature.type.variadic && usesFloats(call.arguments))
    throw new CompileError(
      "Windows's way of passing floating point to a variadic function is not known",
    );
  return call;
}

export function createAbi(features: Features): Abi {
  return {
    stackPointer: SP,
    stackAlignment: STACK_ALIGNMENT,
    trustsExtension: features.platform === 'darwin',
    vaListBytes: features.platform === 'standard' ? 32 : 8,
    layOut: rememberingLayouts((signature, layout) => layOutFor(features, signature, layout)),
  };
}
