/** The instructions of calls, returns and variadic functions. */
import { functionAttribute } from '../../../ir/attributes.ts';
import { argumentsOf, intrinsicName } from '../../../ir/instructions.ts';
import { functionHeader } from '../../../ir/module.ts';
import { exceptionKind } from '../../../isa/arm/frame-policy.ts';
import { ARGUMENT_REGISTERS, LR, SP } from '../../../isa/arm/names.ts';
import { ARM } from '../../../isa/arm/opcodes.ts';
import { FRAME_OBJECTS } from '../../../mir/tables.ts';
import type { MemoryOperand } from '../../../model/detail.ts';
import type { Instr } from '../../../model/instr.ts';
import { def, frameOperand, RegFlag, type Operand } from '../../../model/operand.ts';
import type { PhysReg, VirtReg } from '../../../model/register.ts';
import type { CallSite, SelectionContext } from '../../target/selection.ts';
import { accessAt, STORES } from './accesses.ts';
import { rule, type ThumbBuilder, type Rules } from './builder.ts';

/** From this many calls, `blx` with a pool entry is no larger than `bl`. */
const CALLS_WORTH_A_REGISTER = 3;

export function callsThroughRegister(
  { context, subtarget }: ThumbBuilder,
  call: Instr,
  callee: string,
): boolean {
  if (subtarget.longCalls) return true;
  const linkage = context.module.globals.get(callee)?.linkage;
  // The linker turns `bl` to a missing weak function into nothing; `blx` would go to zero.
  if (context.level !== 'Oz' || subtarget.executeOnly || !linkage || linkage === 'extern_weak')
    return false;
  return context.callsInBlock(call) >= CALLS_WORTH_A_REGISTER;
}

export function emitCall(
  context: SelectionContext,
  { callee, extraOperands, detail }: CallSite,
): void {
  const effects = [def(LR, RegFlag.Implicit | RegFlag.Dead), def(SP, RegFlag.Implicit)];
  context.emit(callee.isReg ? ARM.tBLXr : ARM.tBL, [callee, ...effects, ...extraOperands], detail);
}

export function emitTailCall(
  context: SelectionContext,
  { callee, extraOperands, detail }: CallSite,
): void {
  context.emit(
    callee.isReg ? ARM.TCRETURNri : ARM.TCRETURNdi,
    [callee, 0, ...extraOperands],
    detail,
  );
}

export function emitCallFrame(
  context: SelectionContext,
  edge: 'begin' | 'end',
  bytes: number,
): void {
  const opcode = edge === 'begin' ? ARM.ADJCALLSTACKDOWN : ARM.ADJCALLSTACKUP;
  context.emit(opcode, [bytes, 0, def(SP, RegFlag.Implicit | RegFlag.Dead)]);
}

export function emitReturn(build: ThumbBuilder, results: readonly Operand[]): void {
  const { fn, module } = build.context;
  const exception = exceptionKind(fn.name, module, build.subtarget);
  if (exception === undefined) build.emit(ARM.tBX_RET, ...results);
  else build.emit(ARM.t2SUBS_PC_LR, exception === 'SWI' || exception === 'UNDEF' ? 0 : 4);
}

/** Where the first variadic argument is, once those in registers are stored below the others. */
function variadicOffset({ incoming }: SelectionContext): number {
  return incoming.stackBytes - 4 * (ARGUMENT_REGISTERS.length - incoming.usedIntegerRegisters);
}

function storeWord(build: ThumbBuilder, data: VirtReg, base: Operand, offset: number): void {
  const described =
    base.kind === 'frame' ? ({ kind: 'frame', index: base.value } as const) : undefined;
  const memory: MemoryOperand = {
    loads: false,
    stores: true,
    bytes: 4,
    alignment: 4,
    base: described,
    offset,
  };
  accessAt(build, { forms: STORES[4], data, detail: { memory: [memory] } }, base, offset);
}

export function variadicRegisters({ context, thumb2 }: ThumbBuilder): [PhysReg, string][] {
  const unnamed = ARGUMENT_REGISTERS.slice(context.incoming.usedIntegerRegisters);
  return unnamed.map((reg) => [reg, thumb2 ? 'rGPR' : 'tGPR']);
}

export function saveVariadicRegisters(build: ThumbBuilder): void {
  const { context } = build;
  const { fn, module } = context;
  if (
    !functionHeader(module, fn.name)?.signature.type.variadic ||
    functionAttribute(module, fn.name, 'naked')
  )
    return;
  if (!fn.instrs().some((instr) => intrinsicName(instr) === 'va_start')) return;
  const unnamed = variadicRegisters(build);
  const size = 4 * Math.max(unnamed.length, 1);
  const area = context.frameObject({
    kind: 'fixed',
    size,
    alignment: 4,
    offset: variadicOffset(context),
  });
  unnamed.forEach(([reg, className], index) => {
    storeWord(build, context.liveIn(reg, className), area, 4 * index);
  });
}

const startVariadic = rule('point-at-variadic-arguments', (build, instr) => {
  const { context } = build;
  const area = context.fn
    .table(FRAME_OBJECTS)
    .values.findLastIndex(
      (object) => object?.kind === 'fixed' && object.offset === variadicOffset(context),
    );
  if (area < 0) return false;
  const { base, offset } = context.address(argumentsOf(instr)[0]);
  storeWord(build, build.use(frameOperand(area)), base, offset);
  return true;
});

export const CALL_RULES: Rules = { va_start: [startVariadic] };
