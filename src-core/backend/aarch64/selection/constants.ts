/** Builds constants and addresses in registers. */
import { functionAttribute, moduleFlag } from '../../../ir/attributes.ts';
import { hasLocalLinkage, type Module } from '../../../ir/module.ts';
import { arithmeticImmediate, moveSequence } from '../../../isa/aarch64/immediates.ts';
import { DOUBLE, SINGLE } from '../../../isa/aarch64/rows/float.ts';
import { floatFromBits } from '../../../isa/aarch64/rows/float-arithmetic.ts';
import { widthFor, X, type Width } from '../../../isa/aarch64/rows/shapes.ts';
import { encodeFloatImmediate } from '../../../isa/floats.ts';
import type { Constant } from '../../../model/constant.ts';
import type { InstrDetail } from '../../../model/detail.ts';
import { globalOperand, type Operand } from '../../../model/operand.ts';
import type { VirtReg } from '../../../model/register.ts';
import type { Type } from '../../../model/type.ts';
import { compute, constantRegister, emit, type Context } from './values.ts';

export const PAGE = 'aarch64-page';
export const PAGE_OFFSET = 'aarch64-pageoff, aarch64-nc';
export const GOT = 'aarch64-got';

/** A relocation's addend stays small, so that the sum is as near as the symbol. */
export const LARGEST_ADDEND = 2 ** 20 - 1;

export function addressOf(context: Context, to: VirtReg, pseudo: string, symbol: Operand): void {
  emit(context, pseudo, [to, symbol.withModifier(PAGE), symbol.withModifier(PAGE_OFFSET)]);
}

/** `to = from + value`, in as few instructions as there can be. */
export function addConstant(
  context: Context,
  to: VirtReg,
  from: VirtReg,
  value: bigint,
  width: Width,
): true {
  const size = value < 0n ? -value : value;
  const name = `${value < 0n ? 'SUB' : 'ADD'}${width.letter}ri`;
  const immediate = arithmeticImmediate(size);
  if (immediate) return emit(context, name, [to, from, ...immediate]);
  if (size < 1n << 24n && moveSequence(value, width.bits).length > 1) {
    return emit(context, name, [
      to,
      compute(context, name, [from, size >> 12n, 12]),
      size & 0xfffn,
      0,
    ]);
  }
  return emit(context, `ADD${width.letter}rr`, [to, from, constantRegister(context, value, width)]);
}

/** Whether the symbol is certain to end up in the same executable or library. */
function isLocal(module: Module, name: string): boolean {
  const global = module.globals.get(name);
  if (!global || global.linkage === 'extern_weak') return false;
  return global.dsoLocal || global.visibility !== undefined || hasLocalLinkage(global);
}

/** Under `-fno-plt`, a function that may be in another library is called through its GOT entry. */
export function bypassesPlt(module: Module, callee: string): boolean {
  if (!module.globals.has(callee)) return Boolean(moduleFlag(module, 'RtLibUseGOT'));
  return !isLocal(module, callee) && functionAttribute(module, callee, 'nonlazybind') !== undefined;
}

function globalAddress(
  context: Context,
  to: VirtReg,
  { text: name, value: offset }: Operand,
): void {
  const local = isLocal(context.module, name);
  const addend = local && offset >= 0 && offset <= LARGEST_ADDEND ? offset : 0;
  const base = addend === offset ? to : context.newRegister(X.gpr);
  if (local) addressOf(context, base, 'MOVaddr', globalOperand(name, addend));
  else emit(context, 'LOADgot', [base, globalOperand(name, 0, GOT)]);
  if (base !== to) addConstant(context, to, base, BigInt(offset), X);
}

/** For a constant of 8 or 16 bytes. */
export function loadFromPool(context: Context, to: VirtReg, constant: Constant): true {
  const bytes = context.layout.storeSizeOf(constant.type);
  const entry = context.poolEntry(constant, bytes);
  const page = compute(context, 'ADRP', [entry.withModifier(PAGE)]);
  const detail: InstrDetail = {
    memory: [
      { loads: true, stores: false, bytes, alignment: bytes, base: { kind: 'constant-pool' } },
    ],
  };
  return emit(
    context,
    bytes === 8 ? 'LDRDui' : 'LDRQui',
    [to, page, entry.withModifier(PAGE_OFFSET)],
    detail,
  );
}

function floatConstant(
  context: Context,
  to: VirtReg,
  constant: Constant & { kind: 'float' },
): true {
  const { letter, bits, width } = constant.type.text === 'float' ? SINGLE : DOUBLE;
  if (constant.bits === 0n) return emit(context, `FMOV${letter}0`, [to]);
  const field = encodeFloatImmediate(floatFromBits(constant.bits, bits));
  if (field !== undefined) return emit(context, `FMOV${letter}i`, [to, field]);
  if (moveSequence(constant.bits, bits).length <= (bits === 32 ? 2 : 1)) {
    return emit(context, `FMOV${width.letter}${letter}r`, [
      to,
      constantRegister(context, constant.bits, width),
    ]);
  }
  return loadFromPool(context, to, constant);
}

export function materialize(context: Context, to: VirtReg, value: Operand, type: Type): void {
  const { constant } = value;
  if (value.kind === 'frame') emit(context, 'ADDXri', [to, value, 0, 0]);
  else if (value.kind === 'global') globalAddress(context, to, value);
  else if (constant?.kind === 'float') floatConstant(context, to, constant);
  else if (constant?.kind !== 'int') addressOf(context, to, 'MOVaddrBA', value);
  else {
    const { bits } = widthFor(context.layout.bitsOf(type));
    emit(context, `MOVi${bits}imm`, [to, BigInt.asIntN(bits, constant.value)]);
  }
}
