/** Says what, if anything, keeps selection from taking an instruction as it is. */
import type { LegalityObstacle } from '../../../explain/passes/legalise.ts';
import { findAttribute } from '../../../ir/attributes.ts';
import {
  argumentsOf,
  argumentTypes,
  intrinsicName,
  signatureOf,
  unsignedConstant,
} from '../../../ir/instructions.ts';
import { IR } from '../../../ir/opcodes.ts';
import type { Instr } from '../../../model/instr.ts';
import { I32, I8 } from '../../../model/type.ts';
import { exactLog2 } from '../../../support/bits.ts';
import { required, unsupported } from '../../../support/errors.ts';
import { hasStoredOutputs } from './assembly-outputs.ts';
import { isUnaligned } from './atomics.ts';
import type { Builder } from './builder.ts';
import { hasExpansion, isDropped, isIdentity, isSelected } from './intrinsics.ts';
import { isSingleAccess } from './memory.ts';
import { REGISTER_INTRINSIC } from './named-registers.ts';
import { isPlainConstant } from './operations.ts';
import { isThreadLocal } from './thread-locals.ts';
import { isRegisterOperand, isSelectable } from './simd/selectable.ts';

export const BLOCK_INTRINSIC =
  /^((memcpy|memmove|memset)(\.inline)?|experimental\.memset\.pattern)$/;

/** Throws for what can never be compiled. */
export function obstacleIn(builder: Builder, instr: Instr): LegalityObstacle | undefined {
  if (instr.opcode === IR.landingpad) return padObstacle(builder, instr);
  if (instr.opcode === IR.callbr)
    throw unsupported('asm goto', 'branch on an output of the assembly instead', instr.line);
  if (asksForThreadLocal(builder, instr)) return undefined;
  if (builder.legality.vectors && isSelectable(builder, instr)) return undefined;
  return (
    intrinsicObstacle(builder, instr) ??
    operandObstacle(builder, instr) ??
    operationObstacle(builder, instr)
  );
}

function asksForThreadLocal(builder: Builder, instr: Instr): boolean {
  return (
    intrinsicName(instr) === 'threadlocal.address' &&
    isThreadLocal(builder, argumentsOf(instr)[0].constant)
  );
}

/** Its clauses are no code, so only its result counts. */
function padObstacle({ fn, shapes }: Builder, pad: Instr): LegalityObstacle | undefined {
  if (pad.result === undefined || fn.uses(pad.result).length === 0) return undefined;
  const type = fn.typeOf(pad.operands[0]);
  const [exception, selector, ...others] = type.kind === 'struct' ? type.members : [];
  if (exception?.kind === 'pointer' && selector === I32 && others.length === 0)
    return shapes.illegality(type);
  throw unsupported(`a landing pad of type ${type.text}`, 'make it { ptr, i32 }', pad.line);
}

function intrinsicObstacle(builder: Builder, instr: Instr): LegalityObstacle | undefined {
  const name = intrinsicName(instr);
  if (name === undefined) return undefined;
  if (isDropped(name) || isIdentity(name)) return 'needs-no-code';
  if (BLOCK_INTRINSIC.test(name) || name === 'va_copy') return 'memory-block';
  if (REGISTER_INTRINSIC.test(name)) return 'named-register';
  const signature = signatureOf(instr);
  const expands =
    hasExpansion(name) &&
    !isSelected(builder, name, signature.type.result, argumentTypes(signature));
  if (!expands) return undefined;
  return argumentTypes(signature).at(0)?.kind === 'vector' ? 'vector' : 'intrinsic';
}

function operandObstacle(builder: Builder, instr: Instr): LegalityObstacle | undefined {
  const { opcode, operands } = instr;
  const crossesCall =
    opcode === IR.ret || opcode === IR.invoke || (opcode === IR.call && !intrinsicName(instr));
  let found: LegalityObstacle | undefined;
  for (const operand of operands) {
    const { constant } = operand;
    if (!constant && !operand.isVirtual) continue;
    const illegality = builder.shapes.illegality(builder.fn.typeOf(operand));
    if (illegality === 'vector' && crossesCall && isRegisterOperand(builder, operand)) continue;
    if (illegality) return illegality;
    if (constant && !isPlainConstant(builder, constant)) found = 'constant-expression';
  }
  return found;
}

function operationObstacle(builder: Builder, instr: Instr): LegalityObstacle | undefined {
  const { fn, layout, legality } = builder;
  const { operands, detail } = instr;
  switch (instr.opcode) {
    case IR.getelementptr:
      return isSimpleAddress(builder, instr) ? undefined : 'address';
    case IR.load:
    case IR.store: {
      const type = fn.typeOf(operands[0]);
      if (detail.ordering) {
        const fits = type.kind !== 'float' && bitsAt(builder, instr, 0) <= legality.atomicBits;
        return fits && !isUnaligned(bitsAt(builder, instr, 0), detail) ? undefined : 'atomic';
      }
      return isSingleAccess(builder, type, detail.alignment, instr.opcode === IR.store)
        ? undefined
        : 'access';
    }
    case IR.udiv:
    case IR.sdiv:
    case IR.urem:
    case IR.srem:
      return bitsAt(builder, instr, 0) % 32 === 0 &&
        legality.selects(instr.opcode.name, fn.typeOf(operands[0]))
        ? undefined
        : 'division';
    case IR.ptrtoint:
    case IR.ptrtoaddr:
    case IR.inttoptr:
      return bitsAt(builder, instr, 0) === bitsAt(builder, instr, 1) ? undefined : 'width';
    case IR.fptosi:
    case IR.fptoui:
      return bitsAt(builder, instr, 0) % 32 === 0 ? undefined : 'width';
    case IR.sitofp:
    case IR.uitofp:
      return bitsAt(builder, instr, 1) % 32 === 0 ? undefined : 'width';
    case IR.fcmp:
      return detail.predicate === 'true' || detail.predicate === 'false'
        ? 'needs-no-code'
        : undefined;
    case IR.frem:
      return 'soft-float';
    case IR.fence:
      return builder.context.target.selector.rules.fence ? undefined : 'atomic';
    case IR.cmpxchg:
    case IR.atomicrmw:
      return 'atomic';
    case IR.va_arg:
      return 'variadic-argument';
    case IR.alloca:
      return isFixedAlloca(builder, instr) ||
        (detail.elementType === I8 &&
          operands.length > 1 &&
          bitsAt(builder, instr, 1) === layout.pointerBits)
        ? undefined
        : 'dynamic-alloca';
    case IR.call:
    case IR.invoke:
      if (hasStoredOutputs(instr)) return 'assembly-output';
      return signatureOf(instr).parameterAttributes.some((_, index) =>
        needsAlignedCopy(builder, instr, index),
      )
        ? 'access'
        : undefined;
    default:
      return undefined;
  }
}

function bitsAt({ fn, layout }: Builder, { operands }: Instr, index: number): number {
  return layout.bitsOf(fn.typeOf(operands[index]));
}

function isFixedAlloca({ fn }: Builder, { block, operands }: Instr): boolean {
  return (
    block === fn.entry && (operands.length === 1 || unsignedConstant(operands[1]) !== undefined)
  );
}

function isSimpleAddress({ fn, layout }: Builder, { operands, detail }: Instr): boolean {
  if (operands.length !== 3 || fn.typeOf(operands[2]) !== layout.indexType) return false;
  const constant = unsignedConstant(operands[2]);
  if (constant !== undefined) return detail.elementType === I8 && constant !== 0n;
  return exactLog2(layout.sizeOf(required(detail.elementType, 'element type'))) >= 0;
}

/** Selection reads a `byval` argument in whole, aligned words. */
export function needsAlignedCopy(
  { context, layout }: Builder,
  call: Instr,
  index: number,
): boolean {
  const attributes = signatureOf(call).parameterAttributes[index];
  if (attributes.length === 0 || !findAttribute(context.module, attributes, 'byval')) return false;
  // The stated alignment is the stack copy's; front ends align the source as well only to match it.
  const alignment = Number(findAttribute(context.module, attributes, 'align')?.value ?? 1);
  return alignment < layout.pointerBits / 8;
}
