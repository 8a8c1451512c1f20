/** Selects calls, by the target's one description of its ABI. */
import { findAttribute, functionAttribute } from '../../../ir/attributes.ts';
import type { DataLayout } from '../../../ir/data-layout.ts';
import {
  argumentsOf,
  calleeName,
  calleeOf,
  intrinsicName,
  signatureOf,
} from '../../../ir/instructions.ts';
import { IR } from '../../../ir/opcodes.ts';
import type { AbiPiece, AbiValue, CallLayout } from '../../../isa/abi.ts';
import { FRAME_INFO } from '../../../mir/tables.ts';
import { intConstant } from '../../../model/constant.ts';
import { plainSignature } from '../../../model/detail.ts';
import type { Instr } from '../../../model/instr.ts';
import * as operands from '../../../model/operand.ts';
import { RegFlag, type Operand } from '../../../model/operand.ts';
import type { PhysReg, VirtReg } from '../../../model/register.ts';
import { PTR, VOID, type Type } from '../../../model/type.ts';
import { alignTo } from '../../../support/bits.ts';
import { required, unsupported } from '../../../support/errors.ts';
import { distinct, joined } from '../../../support/lists.ts';
import type { CallSite } from '../../target/selection.ts';
import { memoryPieces } from '../legalise/pieces.ts';
import * as abi from './abi-values.ts';
import { overwriteArgument } from './arguments.ts';
import type { Selection } from './context.ts';

export function selectCall(selection: Selection, call: Instr): void {
  if (call.hasFlag('musttail')) {
    throw unsupported('this musttail call', 'make it an ordinary call', call.line);
  }
  const { selector, abi: convention } = selection.target;
  const layout = convention.layOut(signatureOf(call), selection.layout);
  const frameBytes = alignTo(layout.stackBytes, convention.stackAlignment);
  const largest = selection.fn.table(FRAME_INFO).get(0)?.maxCallFrameSize ?? 0;
  selection.updateFrameInfo({ hasCalls: true, maxCallFrameSize: Math.max(largest, frameBytes) });

  const resultRegion = layout.resultAddress === undefined ? undefined : resultSlot(selection, call);
  selector.callFrame(selection, 'begin', frameBytes);
  const site = prepareSite(selection, call, layout, storeOutgoing, resultRegion);
  const resultRegisters = resultRegion ? [] : layout.result.pieces.map(({ register }) => register);
  const results = distinct(resultRegisters).flatMap((reg) =>
    reg === undefined ? [] : [operands.def(reg, RegFlag.Implicit)],
  );
  selector.call(selection, { ...site, extraOperands: joined(site.extraOperands, results) });
  selector.callFrame(selection, 'end', frameBytes);
  receiveResult(selection, call, layout, resultRegion);
}

/** Selects a call and the return after it as one jump, if they can be. */
export function selectTailCall(selection: Selection, ret: Instr): boolean {
  const call = ret.previous;
  const { selector, abi: convention } = selection.target;
  if (call?.opcode !== IR.call || !selector.tailCall || !isInTailPosition(selection, call, ret)) {
    return false;
  }
  const layout = convention.layOut(signatureOf(call), selection.layout);
  if (!fitsCallersFrame(selection, call, layout, ret)) return false;
  selection.aim(selection.edit, selection.position, call);
  selector.tailCall(selection, prepareTailSite(selection, call, layout));
  selection.edit.remove(call);
  return true;
}

function isInTailPosition({ module, fn, level }: Selection, call: Instr, ret: Instr): boolean {
  const returned = ret.operands.at(0);
  if (returned && !(returned.isVirtual && returned.reg === call.result)) return false;
  if (intrinsicName(call) !== undefined || calleeOf(call).constant?.kind === 'asm') return false;
  if (call.hasFlag('musttail')) return true;
  const callee = calleeName(call);
  return (
    call.hasFlag('tail') &&
    level !== 'O0' &&
    // An undefined weak function is called harmlessly, but cannot be jumped to.
    (callee === undefined || module.globals.get(callee)?.linkage !== 'extern_weak') &&
    functionAttribute(module, fn.name, 'disable-tail-calls')?.value !== 'true' &&
    !functionAttribute(module, fn.name, 'interrupt')
  );
}

function fitsCallersFrame(
  { incoming, signature }: Selection,
  call: Instr,
  layout: CallLayout,
  ret: Instr,
): boolean {
  const isForced = call.hasFlag('musttail');
  const place = ({ register, extension }: AbiPiece): string => `${register} ${extension}`;
  const sameResult =
    layout.result.pieces.map(place).join() === incoming.result.pieces.map(place).join();
  return (
    (sameResult || ret.operands.length === 0) &&
    (layout.stackBytes === 0 || (isForced && canReuseArguments(layout, incoming))) &&
    !layout.usesSpecialRegister &&
    !incoming.arguments.some(isSplitBlock) &&
    layout.resultAddress === undefined &&
    layout.preserved.name === incoming.preserved.name &&
    (isForced || !signature.type.variadic)
  );
}

/** A `byval` argument is read where it came, so it could be overwritten before it is copied. */
function canReuseArguments(layout: CallLayout, incoming: CallLayout): boolean {
  return (
    layout.stackBytes === incoming.stackBytes && !layout.arguments.some(({ byValue }) => byValue)
  );
}

/** Its first words are stored below the stack arguments, which grows the caller's frame. */
function isSplitBlock({ pieces }: AbiValue): boolean {
  return pieces.length > 1 && pieces[pieces.length - 1].type.kind === 'array';
}

/** LLVM's callees take a vector in a result slot to be aligned to its size, beyond what the ABI asks. */
function vectorAlignment(whole: Type, layout: DataLayout): number {
  const type = layout.resolve(whole);
  if (type.kind === 'array') return vectorAlignment(type.element, layout);
  return type.kind === 'vector' && layout.sizeOf(type) === 16 ? 16 : 1;
}

function resultSlot(selection: Selection, call: Instr): abi.Region {
  const type = signatureOf(call).type.result;
  const { layout } = selection;
  const alignment = Math.max(
    layout.alignmentOf(type),
    layout.pointerBits / 8,
    vectorAlignment(type, layout),
  );
  const size = selection.layout.sizeOf(type);
  return abi.frameRegion(selection.frameObject({ kind: 'local', size, alignment }), alignment);
}

function prepareSite(
  selection: Selection,
  call: Instr,
  layout: CallLayout,
  store: typeof storeOutgoing,
  result?: abi.Region,
): CallSite {
  const callee = calleeOperand(selection, call);
  const values = argumentsOf(call);
  // Stack stores come first, so that no argument register is live while they are computed.
  const registers = layout.arguments.map((argument, index) =>
    argument.byValue
      ? passByValue(selection, call, index, argument)
      : passOnStack(
          selection,
          abi.outgoingRegisters(selection, values[index], argument.pieces),
          store,
        ),
  );
  const used: PhysReg[] = [];
  if (result && layout.resultAddress !== undefined) {
    selection.copy(layout.resultAddress, selection.use(result.base));
    used.push(layout.resultAddress);
  }
  for (const carried of registers) used.push(...abi.passInRegisters(selection, carried));
  const extraOperands = callOperands(layout, used);
  return { instr: call, callee, extraOperands, detail: { signature: signatureOf(call) } };
}

/** In a variadic function, as in the thunk of a variadic method, it passes on the unnamed arguments too. */
function prepareTailSite(selection: Selection, call: Instr, layout: CallLayout): CallSite {
  const { signature, target } = selection;
  const site = prepareSite(selection, call, layout, overwriteArgument);
  const unnamed = signature.type.variadic ? target.selector.variadicRegisters(selection) : [];
  const passedOn = unnamed.map(([reg, className]) => {
    selection.copy(reg, selection.liveIn(reg, className));
    return operands.use(reg, RegFlag.Implicit);
  });
  return { ...site, extraOperands: joined(site.extraOperands, passedOn) };
}

function calleeOperand(selection: Selection, call: Instr): Operand {
  const name = calleeName(call);
  if (name === undefined) return operands.use(selection.use(calleeOf(call)));
  return directOrLoaded(selection, call, name);
}

function directOrLoaded(selection: Selection, call: Instr, name: string): Operand {
  const isDeclared = selection.module.globals.has(name);
  const direct = isDeclared ? operands.globalOperand(name) : operands.symbolOperand(name);
  if (!selection.target.selector.callsThroughRegister(selection, call, name)) return direct;
  return operands.use(selection.use(operands.globalOperand(name)));
}

function outgoingArea({ target }: Selection): abi.Region {
  const { stackPointer, stackAlignment } = target.abi;
  return {
    base: operands.use(stackPointer),
    alignment: stackAlignment,
    described: { kind: 'stack' },
  };
}

function storeOutgoing(selection: Selection, { piece, reg }: abi.Carried): void {
  const offset = required(piece.stackOffset, 'place of an argument');
  abi.storeTo(selection, outgoingArea(selection), offset, abi.slotType(piece), reg);
}

function passOnStack(
  selection: Selection,
  carried: abi.Carried[],
  store = storeOutgoing,
): abi.Carried[] {
  for (const one of carried) if (one.piece.stackOffset !== undefined) store(selection, one);
  return carried;
}

/** Legalisation has made sure that the pointer may be read in whole, aligned words. */
function passByValue(
  selection: Selection,
  call: Instr,
  index: number,
  { pieces }: AbiValue,
): abi.Carried[] {
  const attributes = signatureOf(call).parameterAttributes[index];
  const stated = Number(findAttribute(selection.module, attributes, 'align')?.value ?? 1);
  const alignment = Math.max(stated, selection.layout.pointerBits / 8);
  const source = { base: operands.use(selection.use(argumentsOf(call)[index])), alignment };
  const registers: abi.Carried[] = [];
  // From the end, so that the words bound for registers are loaded last.
  for (const piece of pieces.toReversed()) {
    if (piece.type.kind === 'array') {
      copyBlock(selection, call, piece, source.base.virtReg);
      continue;
    }
    const reg = abi.registerFor(selection, piece.type);
    abi.loadFrom(selection, source, piece.bitOffset / 8, piece.type, reg);
    registers.push(...passOnStack(selection, [{ piece, reg }]));
  }
  return registers.reverse();
}

/**
 * Calls `memcpy` to fill part of the outgoing area. It has no stack arguments of its own, so it can
 * run inside the frame of the call that is being prepared.
 */
function copyBlock(selection: Selection, instr: Instr, piece: AbiPiece, source: VirtReg): void {
  const { target, layout } = selection;
  const number = (value: number): VirtReg =>
    selection.use(operands.constantOperand(intConstant(layout.indexType, BigInt(value))));
  const offsetBy = (base: VirtReg, bytes: number): VirtReg =>
    bytes === 0 ? base : target.selector.add(selection, base, number(bytes));
  const stack = abi.registerFor(selection, PTR);
  selection.copy(stack, target.abi.stackPointer);
  const inputs = [
    offsetBy(stack, piece.stackOffset ?? 0),
    offsetBy(source, piece.bitOffset / 8),
    number(layout.storeSizeOf(piece.type)),
  ];
  const signature = plainSignature(VOID, [PTR, PTR, layout.indexType]);
  const places = target.abi.layOut(signature, layout);
  const carried = inputs.map((reg, index) => ({ piece: places.arguments[index].pieces[0], reg }));
  const callee = directOrLoaded(selection, instr, 'memcpy');
  const extraOperands = callOperands(places, abi.passInRegisters(selection, carried));
  target.selector.call(selection, { instr, callee, extraOperands, detail: { signature } });
}

function callOperands({ preserved }: CallLayout, used: readonly PhysReg[]): Operand[] {
  const all = [operands.maskOperand(preserved)];
  for (const reg of used) all.push(operands.use(reg, RegFlag.Implicit));
  return all;
}

function receiveResult(
  selection: Selection,
  call: Instr,
  layout: CallLayout,
  region?: abi.Region,
): void {
  if (call.result === undefined) return;
  const type = signatureOf(call).type.result;
  const pieces = region ? memoryPieces(type, selection.layout) : layout.result.pieces;
  abi.receivePieces(selection, call.result, pieces, (piece, to) => {
    if (region) abi.loadFrom(selection, region, piece.bitOffset / 8, piece.type, to);
    else abi.receiveFromRegister(selection, piece, to);
  });
}
