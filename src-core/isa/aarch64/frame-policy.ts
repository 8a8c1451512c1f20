/** Which functions keep a frame pointer or a base pointer, and so which registers are reserved. */
import { functionAttribute } from '../../ir/attributes.ts';
import type { Module } from '../../ir/module.ts';
import { FRAME_INFO } from '../../mir/tables.ts';
import type { Func } from '../../model/func.ts';
import type { PhysReg } from '../../model/register.ts';
import { surveyFrame } from '../frame-survey.ts';
import { STACK_ALIGNMENT } from './abi.ts';
import { BASE_POINTER, FP, FPCR, LR, numbered, numberedRange, SP, viewAs, XZR } from './names.ts';

export const CALLEE_SAVED = [FP, LR, ...numberedRange('x', 19, 28), ...numberedRange('d', 8, 15)];

export function hasVariableSize(fn: Func): boolean {
  return fn.table(FRAME_INFO).get(0)?.hasVariableSizedObjects ?? false;
}

/** The alignment that the function's attributes force on the stack pointer, or 0. */
export function forcedAlignment({ name }: Func, module: Module): number {
  const stated = functionAttribute(module, name, 'alignstack');
  if (stated) return Math.max(Number(stated.value), STACK_ALIGNMENT);
  return functionAttribute(module, name, 'stackrealign') ? STACK_ALIGNMENT : 0;
}

function isRealigned(fn: Func, module: Module): boolean {
  return surveyFrame(fn).largestAlignment > STACK_ALIGNMENT || forcedAlignment(fn, module) > 0;
}

export function usesBasePointer(fn: Func, module: Module): boolean {
  return hasVariableSize(fn) && isRealigned(fn, module);
}

export function isNaked(fn: Func, module: Module): boolean {
  return functionAttribute(module, fn.name, 'naked') !== undefined;
}

function framePointerPolicy(fn: Func, module: Module): string {
  return functionAttribute(module, fn.name, 'frame-pointer')?.value ?? 'none';
}

export function framePointerReason(
  fn: Func,
  module: Module,
  hasCalls: boolean,
): string | undefined {
  if (isNaked(fn, module)) return undefined;
  if (hasVariableSize(fn)) return 'the frame has a variable size';
  if (isRealigned(fn, module)) return 'the stack is realigned';
  if (fn.table(FRAME_INFO).get(0)?.frameAddressTaken) return 'the frame address is taken';
  const policy = framePointerPolicy(fn, module);
  const asked = policy === 'all' || (hasCalls && policy.startsWith('non-leaf'));
  return asked ? `"frame-pointer"="${policy}" asks for one` : undefined;
}

/** `fixed` holds the numbers of the registers that the subtarget keeps from the allocator. */
export function reservedRegisters(
  fn: Func,
  module: Module,
  fixed: readonly number[],
): Map<PhysReg, string> {
  const reserved = new Map([[FPCR, 'the floating-point control register']]);
  const reserve = (reg: PhysReg, why: string): unknown =>
    reserved.set(reg, why).set(viewAs('w', reg), why);
  reserve(SP, 'the stack pointer');
  reserve(XZR, 'the zero register');
  for (const number of fixed)
    reserve(numbered('x', number), 'reserved by the platform or by request');
  const hasCalls = fn.table(FRAME_INFO).get(0)?.hasCalls ?? true;
  const alwaysKept = ['non-leaf', 'reserved'].includes(framePointerPolicy(fn, module));
  if (alwaysKept || framePointerReason(fn, module, hasCalls)) reserve(FP, 'the frame pointer');
  if (usesBasePointer(fn, module)) reserve(BASE_POINTER, 'the base pointer');
  return reserved;
}
