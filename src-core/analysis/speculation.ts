/** Whether an IR instruction may run where the program would not have run it. */
import type { DataLayout } from '../ir/data-layout.ts';
import { attachment, signedConstant } from '../ir/instructions.ts';
import type { Module } from '../ir/module.ts';
import { IR } from '../ir/opcodes.ts';
import type { Attribute } from '../model/detail.ts';
import type { Func } from '../model/func.ts';
import type { Instr } from '../model/instr.ts';
import type { Operand } from '../model/operand.ts';
import type { Type } from '../model/type.ts';
import { commonAlignment } from '../support/bits.ts';
import { callEffects, resultAttribute } from './alias/calls.ts';
import { parameterAttribute } from './alias/objects.ts';
import { isScalable, splitPointer } from './alias/pointers.ts';

export interface IrContext {
  readonly fn: Func;
  readonly module: Module;
  readonly layout: DataLayout;
}

/** The memory that is known to be there from a pointer on. */
interface Extent {
  readonly bytes: number;
  readonly alignment: number;
}

/** For an instruction that writes nothing: whether it can never trap. */
export function isSafeToSpeculate(context: IrContext, instr: Instr): boolean {
  const { opcode, operands, detail } = instr;
  if (opcode === IR.udiv || opcode === IR.urem) return !!signedConstant(operands[2]);
  if (opcode === IR.sdiv || opcode === IR.srem) {
    const divisor = signedConstant(operands[2]);
    return !!divisor && divisor !== -1n;
  }
  if (opcode === IR.call) return callEffects(context.module, instr).speculatable;
  if (opcode !== IR.load) return opcode !== IR.store;
  return isDereferenceable(context, operands[1], context.fn.typeOf(operands[0]), detail.alignment);
}

export function isDereferenceable(
  context: IrContext,
  pointer: Operand,
  type: Type,
  alignment: number = context.layout.alignmentOf(type),
): boolean {
  const { base, terms, offset } = splitPointer(context.fn, context.layout, pointer);
  const extent = terms === '' && offset >= 0 && !isScalable(type) && extentOf(context, base);
  if (!extent || offset + context.layout.storeSizeOf(type) > extent.bytes) return false;
  return commonAlignment(extent.alignment, offset) >= alignment;
}

function extentOfType(
  layout: DataLayout,
  module: Module,
  type: Type,
  alignment?: number,
): Extent | undefined {
  if (type.kind === 'named' && !module.namedTypes.get(type.text)) return undefined;
  return { bytes: layout.sizeOf(type), alignment: alignment ?? layout.alignmentOf(type) };
}

function extentOf({ fn, module, layout }: IrContext, base: Operand): Extent | undefined {
  if (base.constant) {
    const global =
      base.constant.kind === 'global' ? module.globals.get(base.constant.name) : undefined;
    if (global?.kind !== 'variable' || global.linkage === 'extern_weak') return undefined;
    return extentOfType(layout, module, global.valueType, global.alignment);
  }
  const instr = fn.definition(base.virtReg);
  const { elementType, alignment } = instr?.detail ?? {};
  if (instr?.opcode === IR.alloca && elementType) {
    const isSingle = instr.operands.length === 1 || signedConstant(instr.operands[1]) === 1n;
    return isSingle ? extentOfType(layout, module, elementType, alignment) : undefined;
  }
  if (instr?.opcode === IR.load) {
    const stated = (kind: string): number | undefined => metadataNumber(module, instr, kind);
    return { bytes: stated('dereferenceable') ?? 0, alignment: stated('align') ?? 1 };
  }
  const attribute = (name: string): Attribute | undefined =>
    instr?.opcode === IR.call
      ? resultAttribute(module, instr, name)
      : parameterAttribute(module, fn, base.virtReg, name);
  const copied = attribute('byval')?.type;
  const stated =
    attribute('dereferenceable') ?? (attribute('nonnull') && attribute('dereferenceable_or_null'));
  const bytes = copied ? layout.sizeOf(copied) : Number(stated?.value) || 0;
  return { bytes, alignment: Number(attribute('align')?.value) || 1 };
}

function metadataNumber(module: Module, instr: Instr, kind: string): number | undefined {
  const node = attachment(instr, kind);
  return Number(node && module.metadata(node)?.elements.at(0)?.split(/\s+/)[1]) || undefined;
}

const MOST_OPERAND_LEVELS = 4;
const NEVER_MAKE_POISON = new Set([
  IR.icmp,
  IR.and,
  IR.or,
  IR.xor,
  IR.add,
  IR.sub,
  IR.mul,
  IR.zext,
  IR.sext,
  IR.trunc,
  IR.select,
]);

/** Whether a value is sure to be neither undef nor poison. */
export function isWellDefined(context: IrContext, value: Operand, depth = 0): boolean {
  const { fn, module } = context;
  if (value.constant) return ['int', 'null', 'global', 'float'].includes(value.constant.kind);
  const instr = fn.definition(value.virtReg);
  if (!instr) return !!parameterAttribute(module, fn, value.virtReg, 'noundef');
  if (instr.opcode === IR.freeze || attachment(instr, 'noundef')) return true;
  if (instr.opcode === IR.call) return !!resultAttribute(module, instr, 'noundef');
  if (depth === MOST_OPERAND_LEVELS || instr.detail.flags || !NEVER_MAKE_POISON.has(instr.opcode)) {
    return false;
  }
  return instr.inputs.every((input) => isWellDefined(context, input, depth + 1));
}
