/** Moves values into and out of the registers and stack slots that the ABI gives them. */
import { IR } from '../../../ir/opcodes.ts';
import { type AbiPiece, carriersOf } from '../../../isa/abi.ts';
import type { MemoryBase } from '../../../model/detail.ts';
import { use, type Operand } from '../../../model/operand.ts';
import type { PhysReg, VirtReg } from '../../../model/register.ts';
import { type Type, intType } from '../../../model/type.ts';
import { commonAlignment } from '../../../support/bits.ts';
import { required } from '../../../support/errors.ts';
import type { MemoryPlace } from '../../target/selection.ts';
import { containerOf, type Selection } from './context.ts';

/** The registers that carry a value's pieces; a piece that is not needed has none. */
export type PieceRegisters = readonly (VirtReg | undefined)[];

/** The IR values of an outgoing value's pieces: the inputs of its `join`, or the value itself. */
export function outgoingValues(selection: Selection, value: Operand): readonly Operand[] {
  const join = selection.producer(value);
  return join?.opcode === IR.join ? join.inputs : [value];
}

/** A register that holds what goes to a place. */
export interface Carried {
  readonly piece: AbiPiece;
  readonly reg: VirtReg;
}

export function outgoingRegisters(
  selection: Selection,
  value: Operand,
  pieces: readonly AbiPiece[],
): Carried[] {
  const values = outgoingValues(selection, value);
  if (values[0] === value && isWholeVector(selection, value))
    return [{ piece: asWhole(selection, value, pieces), reg: selection.use(value) }];
  if (pieces.length === 1 && !pieces[0].field)
    return [carriedWhole(selection, pieces[0], values[0])];
  if (values[0] === value && pieces.length === 2) {
    const double = selection.use(value);
    return pieces.map((piece, word) => {
      const reg = registerFor(selection, piece.type);
      selection.target.selector.lane?.(selection, reg, double, word === 0 ? 0 : 1);
      return { piece, reg };
    });
  }
  return carriersOf(pieces).map(({ piece, members, first }) => {
    if (piece.extension || !piece.field) return carriedWhole(selection, piece, values[first]);
    const slot = scratchFor(selection, piece.type);
    // A lone lane is stored in every field, so that all of the carrier is defined.
    for (let index = 0; index < piece.field.of / piece.field.bits; index++) {
      const lane = selection.use(values[first + (index % members.length)]);
      storeTo(selection, slot, (index * piece.field.bits) / 8, intType(piece.field.bits), lane);
    }
    const reg = registerFor(selection, piece.type);
    loadFrom(selection, slot, 0, piece.type, reg);
    return { piece, reg };
  });
}

function carriedWhole(selection: Selection, piece: AbiPiece, value: Operand): Carried {
  const { extension } = piece;
  return { piece, reg: extension ? selection.useExtended(value, extension) : selection.use(value) };
}

function isWholeVector({ fn }: Selection, value: Operand): boolean {
  return (
    (value.isVirtual ? fn.register(value.virtReg).type : value.constant?.type)?.kind === 'vector'
  );
}

/** The ABI has a vector register in halves, but a value that fills one goes there at once. */
function asWhole({ fn }: Selection, value: Operand, [first]: readonly AbiPiece[]): AbiPiece {
  return { ...first, type: fn.typeOf(value), lane: undefined };
}

/** Lanes that share a register are so rare that they are packed and unpacked through memory. */
function scratchFor(selection: Selection, type: Type): Region {
  const size = selection.layout.storeSizeOf(type);
  return frameRegion(selection.frameObject({ kind: 'local', size, alignment: size }), size);
}

/** Fills the registers that want an incoming value's pieces. `receive` fetches one carrier. */
export function receivePieces(
  selection: Selection,
  value: VirtReg,
  pieces: readonly AbiPiece[],
  receive: (piece: AbiPiece, to: VirtReg) => void,
): void {
  const isWhole = selection.fn.uses(value).some(({ opcode }) => opcode !== IR.part);
  if (isWhole && isWholeVector(selection, use(value)))
    return receive(asWhole(selection, use(value), pieces), selection.use(use(value)));
  if (isWhole && pieces.length === 2) return receiveWords(selection, value, pieces, receive);
  const wanted = incomingRegisters(selection, value, pieces);
  for (const { piece, members, first } of carriersOf(pieces)) {
    const only = wanted.at(first);
    if (!piece.field) {
      if (only !== undefined) receive(piece, only);
      continue;
    }
    const [slot, whole] = [scratchFor(selection, piece.type), registerFor(selection, piece.type)];
    receive(piece, whole);
    storeTo(selection, slot, 0, piece.type, whole);
    members.forEach(({ field }, index) => {
      const to = wanted.at(first + index);
      if (field && to !== undefined)
        loadFrom(selection, slot, field.start / 8, intType(field.bits), to);
    });
  }
}

/** A `double` that has hardware may still arrive in two core registers. */
function receiveWords(
  selection: Selection,
  value: VirtReg,
  pieces: readonly AbiPiece[],
  receive: (piece: AbiPiece, to: VirtReg) => void,
): void {
  const [low, high] = pieces.map((piece) => {
    const word = registerFor(selection, piece.type);
    receive(piece, word);
    return word;
  });
  const joined = selection.target.selector.joinLanes?.(selection, low, high);
  selection.copy(selection.use(use(value)), required(joined, 'support for a double in two words'));
}

/** Where an incoming value's pieces are wanted: in its `part`s, which this removes, or in itself. */
export function incomingRegisters(
  selection: Selection,
  value: VirtReg,
  pieces: readonly Pick<AbiPiece, 'bitOffset'>[],
): PieceRegisters {
  const users = selection.fn.uses(value);
  if (users.length === 0) return [];
  if (users[0].opcode !== IR.part) return [selection.use(use(value))];
  const parts = new Map(users.map((part) => [part.detail.indexes?.[0], part]));
  return pieces.map(({ bitOffset }) => {
    const part = parts.get(bitOffset);
    if (!part) return undefined;
    const reg = selection.result(part);
    selection.edit.remove(part);
    return reg;
  });
}

/** Copies pieces into their registers, and returns those registers. */
export function passInRegisters(selection: Selection, carried: readonly Carried[]): PhysReg[] {
  const { selector } = selection.target;
  return carried.flatMap(({ piece: { register, lane }, reg }, index) => {
    if (register === undefined || lane === 1) return [];
    const whole = lane === 0 ? selector.joinLanes?.(selection, reg, carried[index + 1].reg) : reg;
    selection.copy(register, required(whole, 'support for 128-bit registers'));
    return [register];
  });
}

export function receiveFromRegister(selection: Selection, piece: AbiPiece, to: VirtReg): void {
  const register = required(piece.register, 'register of a piece');
  if (piece.lane === undefined) selection.copy(to, register);
  else selection.target.selector.lane?.(selection, to, register, piece.lane);
}

/** The type that a piece has in a stack slot, which an extended integer fills. */
export function slotType({ type, extension }: AbiPiece): Type {
  if (type.kind !== 'int') return type;
  return extension || ![1, 8, 16].includes(type.bits) ? containerOf(type.bits) : type;
}

export interface Region {
  readonly base: Operand;
  readonly alignment: number;
  /** What memory operands say of it. */
  readonly described?: MemoryBase;
}

function placeIn(
  selection: Selection,
  region: Region,
  offset: number,
  type: Type,
  loads: boolean,
): MemoryPlace {
  const bytes = selection.layout.storeSizeOf(type);
  const alignment = commonAlignment(region.alignment, offset);
  const memory = { loads, stores: !loads, bytes, alignment, base: region.described, offset };
  return { base: region.base, offset, memory };
}

export function frameRegion(slot: Operand, alignment: number): Region {
  return { base: slot, alignment, described: { kind: 'frame', index: slot.value } };
}

export function loadFrom(
  selection: Selection,
  region: Region,
  offset: number,
  type: Type,
  to: VirtReg,
): void {
  selection.target.selector.load(
    selection,
    to,
    type,
    placeIn(selection, region, offset, type, true),
  );
}

export function storeTo(
  selection: Selection,
  region: Region,
  offset: number,
  type: Type,
  from: VirtReg,
): void {
  selection.target.selector.store(
    selection,
    from,
    type,
    placeIn(selection, region, offset, type, false),
  );
}

export function registerFor(selection: Selection, type: Type): VirtReg {
  return selection.newRegister(selection.target.selector.classFor(type));
}
