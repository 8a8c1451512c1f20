/** Which registers a function's frame keeps for itself. Allocation and frame lowering must agree. */
import { functionAttribute } from '../../ir/attributes.ts';
import type { Module } from '../../ir/module.ts';
import { FRAME_INFO } from '../../mir/tables.ts';
import type { Func } from '../../model/func.ts';
import { physReg, type PhysReg } from '../../model/register.ts';
import { surveyFrame } from '../frame-survey.ts';
import { STACK_ALIGNMENT } from './abi.ts';
import { ARGUMENT_REGISTERS, BASE_POINTER, FRAME_POINTER, LR, PC, R, SP } from './names.ts';
import type { Subtarget } from './subtarget.ts';

export interface FramePolicy {
  readonly framePointerReason: string | undefined;
  /** The alignment that the prologue must force on the stack pointer, or 0. */
  readonly realignment: number;
  /** The stack pointer moves after the prologue. */
  readonly dynamic: boolean;
  /** Locals are then reached from r6, unless negative offsets from the frame pointer will do. */
  readonly hasBasePointer: boolean;
}

export function framePolicy(fn: Func, module: Module, { thumb2 }: Subtarget): FramePolicy {
  const attribute = (name: string): string | undefined => {
    const found = functionAttribute(module, fn.name, name);
    return found && (found.value ?? '');
  };
  if (attribute('naked') !== undefined)
    return { framePointerReason: undefined, realignment: 0, dynamic: false, hasBasePointer: false };
  const info = fn.table(FRAME_INFO).get(0) ?? {};
  const { largestAlignment, hasVariableSizedObject } = surveyFrame(fn);
  const dynamic = info.hasVariableSizedObjects === true || hasVariableSizedObject;
  // An interrupt can arrive with the stack aligned to a word only.
  const untrusted = (attribute('interrupt') ?? attribute('stackrealign')) !== undefined;
  const realignment = Math.max(
    largestAlignment > STACK_ALIGNMENT ? largestAlignment : 0,
    untrusted ? STACK_ALIGNMENT : 0,
    Number(attribute('alignstack') ?? 0),
  );
  const asked =
    attribute('frame-pointer') ?? (attribute('no-frame-pointer-elim') === 'true' ? 'all' : '');
  const reasons: [boolean | undefined, string][] = [
    [dynamic, 'it allocates on the stack as it runs'],
    [realignment > 0, `it realigns the stack to ${realignment} bytes`],
    [info.frameAddressTaken, 'it takes its frame address'],
    [asked === 'all', 'its "frame-pointer" attribute is "all"'],
    [
      asked.startsWith('non-leaf') && info.hasCalls,
      'it calls, and its "frame-pointer" attribute is "non-leaf"',
    ],
  ];
  const framePointerReason = reasons.find(([applies]) => applies)?.[1];
  return {
    framePointerReason,
    realignment,
    dynamic,
    hasBasePointer: dynamic && (!thumb2 || realignment > 0),
  };
}

/** From this many bytes of arguments LLVM reserves the base pointer in Thumb-1, and MIR must agree. */
const LARGE_CALL_FRAME = 510;
const STATUS_REGISTERS = ['fpscr', 'fpscr_rm', 'apsr_nzcv', 'zr'].map(physReg);

export function reservedRegisters(
  fn: Func,
  module: Module,
  subtarget: Subtarget,
): Map<PhysReg, string> {
  const reserved = new Map<PhysReg, string>([
    [SP, 'the stack pointer'],
    [PC, 'the program counter'],
    ...STATUS_REGISTERS.map((reg) => [reg, 'a status register'] as const),
    ...subtarget.reserved.map((reg) => [reg, 'reserved by a target feature'] as const),
  ]);
  const { framePointerReason, hasBasePointer } = framePolicy(fn, module, subtarget);
  const asked = functionAttribute(module, fn.name, 'frame-pointer')?.value;
  if (framePointerReason || asked === 'non-leaf' || asked === 'reserved') {
    reserved.set(FRAME_POINTER, 'the frame pointer');
  }
  const callFrame = subtarget.thumb2 ? 0 : (fn.table(FRAME_INFO).get(0)?.maxCallFrameSize ?? 0);
  if (hasBasePointer || callFrame >= LARGE_CALL_FRAME)
    reserved.set(BASE_POINTER, 'the base pointer');
  return reserved;
}

export const CALLEE_SAVED = [LR, ...R.slice(4, 12).reverse()];
export const CALLEE_SAVED_FLOATS = [15, 14, 13, 12, 11, 10, 9, 8].map((n) => physReg(`d${n}`));
const SAVED_BY_HANDLERS = [...CALLEE_SAVED, R[12], ...ARGUMENT_REGISTERS.toReversed()];

/** The kind of exception, for a handler that must save everything itself. M-profile cores do that for it. */
export function exceptionKind(
  name: string,
  module: Module,
  { profile }: Subtarget,
): string | undefined {
  const attribute = profile === 'M' ? undefined : functionAttribute(module, name, 'interrupt');
  return attribute && (attribute.value ?? '');
}

export function calleeSavedRegisters(
  fn: Func,
  module: Module,
  subtarget: Subtarget,
): readonly PhysReg[] {
  const all =
    exceptionKind(fn.name, module, subtarget) === undefined ? CALLEE_SAVED : SAVED_BY_HANDLERS;
  return all.filter((reg) => !subtarget.reserved.includes(reg));
}
