/** Selects a function's own arguments and its returns. */
import { findAttribute } from '../../../ir/attributes.ts';
import type { AbiPiece } from '../../../isa/abi.ts';
import type { Instr } from '../../../model/instr.ts';
import { RegFlag, use } from '../../../model/operand.ts';
import type { VirtReg } from '../../../model/register.ts';
import { PTR } from '../../../model/type.ts';
import { alignTo, commonAlignment } from '../../../support/bits.ts';
import { required } from '../../../support/errors.ts';
import { memoryPieces } from '../legalise/pieces.ts';
import * as abi from './abi-values.ts';
import type { Selection } from './context.ts';

export function selectArgument(selection: Selection, index: number): void {
  const { pieces, byValue } = selection.incoming.arguments[index];
  const parameter = selection.fn.parameters[index];
  if (byValue) return receiveByValue(selection, index, pieces);
  abi.receivePieces(selection, parameter, pieces, (piece, to) => receive(selection, piece, to));
}

export function selectResultAddress(selection: Selection): void {
  const register = selection.incoming.resultAddress;
  if (register === undefined) return;
  selection.resultAddress = selection.liveIn(register, selection.target.selector.classFor(PTR));
}

function receive(selection: Selection, piece: AbiPiece, to: VirtReg): void {
  if (piece.register !== undefined) {
    abi.receiveFromRegister(selection, piece, to);
    selection.markLiveIn(piece.register, piece.lane === undefined ? to : undefined);
    return;
  }
  const type = abi.slotType(piece);
  const size = selection.layout.storeSizeOf(type);
  abi.loadFrom(
    selection,
    incomingSlot(selection, piece, size, !selection.overwritesArguments),
    0,
    type,
    to,
  );
}

export function overwriteArgument(selection: Selection, { piece, reg }: abi.Carried): void {
  const type = abi.slotType(piece);
  const slot = incomingSlot(selection, piece, selection.layout.storeSizeOf(type), false);
  abi.storeTo(selection, slot, 0, type, reg);
}

function incomingSlot(
  selection: Selection,
  piece: AbiPiece,
  size: number,
  immutable: boolean,
): abi.Region {
  const offset = required(piece.stackOffset, 'place of an argument');
  const alignment = commonAlignment(selection.target.abi.stackAlignment, offset);
  const slot = selection.frameObject({ kind: 'fixed', size, alignment, offset, immutable });
  return abi.frameRegion(slot, alignment);
}

/** What is wholly on the stack is used where it is; what comes partly in registers is gathered. */
function receiveByValue(selection: Selection, index: number, pieces: readonly AbiPiece[]): void {
  const { module, layout, signature, fn } = selection;
  const attributes = signature.parameterAttributes[index];
  const last = pieces.at(-1);
  const size = last ? last.bitOffset / 8 + layout.storeSizeOf(last.type) : 0;
  if (pieces.length > 0 && pieces[0].register === undefined) {
    selection.stackSlots.set(
      fn.parameters[index],
      incomingSlot(selection, pieces[0], size, false).base,
    );
    return;
  }
  const word = layout.pointerBits / 8;
  if (last?.type.kind === 'array') return receiveBlock(selection, index, pieces, size);
  const alignment = Math.max(word, Number(findAttribute(module, attributes, 'align')?.value ?? 8));
  const slot = selection.frameObject({ kind: 'local', size: alignTo(size, word), alignment });
  selection.stackSlots.set(fn.parameters[index], slot);
  for (const piece of pieces) {
    const reg = abi.registerFor(selection, piece.type);
    receive(selection, piece, reg);
    abi.storeTo(selection, abi.frameRegion(slot, alignment), piece.bitOffset / 8, piece.type, reg);
  }
}

/** The words that came in registers are stored just below the rest, which then need no copy. */
function receiveBlock(
  selection: Selection,
  index: number,
  pieces: readonly AbiPiece[],
  size: number,
): void {
  const below = pieces[pieces.length - 1].bitOffset / 8;
  const region = incomingSlot(selection, { ...pieces[0], stackOffset: -below }, size, false);
  selection.stackSlots.set(selection.fn.parameters[index], region.base);
  for (const piece of pieces.slice(0, -1)) {
    const reg = abi.registerFor(selection, piece.type);
    receive(selection, piece, reg);
    abi.storeTo(selection, region, piece.bitOffset / 8, piece.type, reg);
  }
}

export function selectReturn(selection: Selection, ret: Instr): void {
  const { incoming, resultAddress, layout, signature, target } = selection;
  const value = ret.operands.at(0);
  if (!value) return target.selector.leave(selection, []);
  if (resultAddress === undefined) {
    const carried = abi.outgoingRegisters(selection, value, incoming.result.pieces);
    const registers = abi.passInRegisters(selection, carried);
    return target.selector.leave(
      selection,
      registers.map((reg) => use(reg, RegFlag.Implicit)),
    );
  }
  const { result } = signature.type;
  const region = { base: use(resultAddress), alignment: layout.alignmentOf(result) };
  const values = abi.outgoingValues(selection, value);
  memoryPieces(result, layout).forEach(({ bitOffset, type }, index) => {
    abi.storeTo(selection, region, bitOffset / 8, type, selection.use(values[index]));
  });
  target.selector.leave(selection, []);
}
