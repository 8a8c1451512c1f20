/** Reads the parts of IR instructions by name instead of by operand index. */
import type { Block } from '../model/block.ts';
import { signedValue, type Constant } from '../model/constant.ts';
import type { Signature } from '../model/detail.ts';
import type { Instr } from '../model/instr.ts';
import type { Operand } from '../model/operand.ts';
import type { Type } from '../model/type.ts';
import { required } from '../support/errors.ts';
import { printTypedConstant } from './printer/constants.ts';

export function signatureOf(call: Instr): Signature {
  return required(call.detail.signature, 'signature of a call');
}

export function argumentTypes({ type, variadicTypes }: Signature): readonly Type[] {
  return variadicTypes ? [...type.parameters, ...variadicTypes] : type.parameters;
}

export function calleeIndex(call: Instr): number {
  return call.operands[0].isDef ? 1 : 0;
}

export function calleeOf(call: Instr): Operand {
  return call.operands[calleeIndex(call)];
}

/** The name of the function that a call names directly, through any pointer casts. */
export function calleeName(call: Instr): string | undefined {
  let callee: Constant | undefined = calleeOf(call).constant;
  while (callee?.kind === 'expression' && callee.opcode === 'bitcast') callee = callee.operands[0];
  return callee?.kind === 'global' ? callee.name : undefined;
}

export function argumentsOf(call: Instr): Operand[] {
  const first = calleeIndex(call) + 1;
  return call.operands.slice(first, first + argumentTypes(signatureOf(call)).length);
}

const TYPE_SUFFIXES = /(\.(p\d\w*|[if]\d+|bf16|(nx)?v\d+\w+|ppcf128))+$/;
const plainNames = new Map<string, string>();

/** `smax` for a call to `llvm.smax.i32`; undefined for any other instruction. */
export function intrinsicName(instr: Instr): string | undefined {
  const name = instr.opcode.name === 'call' ? calleeName(instr) : undefined;
  if (!name?.startsWith('llvm.')) return undefined;
  let plain = plainNames.get(name);
  if (plain === undefined)
    plainNames.set(name, (plain = name.slice('llvm.'.length).replace(TYPE_SUFFIXES, '')));
  return plain;
}

/** The index of the value that a phi takes from a predecessor, or -1. */
export function incomingIndex(phi: Instr, predecessor: Block): number {
  for (let index = 1; index < phi.operands.length; index += 2) {
    if (phi.operands[index + 1].block === predecessor.id) return index;
  }
  return -1;
}

/** The value of an integer constant, zero-extended; null pointers are 0. */
export function unsignedConstant({ constant }: Operand): bigint | undefined {
  if (constant?.kind === 'int') return constant.value;
  const scalar = constant?.type.kind === 'int' || constant?.type.kind === 'pointer';
  return scalar && (constant.kind === 'null' || constant.kind === 'zero') ? 0n : undefined;
}

/** The value of an integer constant, sign-extended; null pointers are 0. */
export function signedConstant(operand: Operand): bigint | undefined {
  const { constant } = operand;
  return constant?.kind === 'int' ? signedValue(constant) : unsignedConstant(operand);
}

/** Equal for two operands exactly when they are the same value or the same constant. */
export function valueKey({ constant, value }: Operand): string | number {
  return constant ? printTypedConstant(constant) : value;
}

export function sameValue(a: Operand, b: Operand): boolean {
  return a === b || (a.kind === b.kind && valueKey(a) === valueKey(b));
}

/** The node that is attached to an instruction under a kind, such as `tbaa`. */
export function attachment(instr: Instr, kind: string): string | undefined {
  return instr.detail.metadata?.find((one) => one.kind === kind)?.node;
}
