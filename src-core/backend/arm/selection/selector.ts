/** Puts the rules and the hooks of selection together for a subtarget. */
import { ARM } from '../../../isa/arm/opcodes.ts';
import type { Subtarget } from '../../../isa/arm/subtarget.ts';
import type { VirtReg } from '../../../model/register.ts';
import type { Type } from '../../../model/type.ts';
import type {
  MemoryPlace,
  SelectionContext,
  SelectionRule,
  Selector,
} from '../../target/selection.ts';
import type { FloatUnit } from '../float-unit.ts';
import { accessAt, LOADS, STORES } from './accesses.ts';
import { ARITHMETIC_RULES } from './arithmetic.ts';
import { ATOMIC_RULES } from './atomics.ts';
import { BIT_RULES, extract } from './bits.ts';
import { ThumbBuilder } from './builder.ts';
import * as calls from './calls.ts';
import { CHOICE_RULES } from './choices.ts';
import { materialize } from './constants.ts';
import { CONTROL_RULES } from './control.ts';
import { accessFloat, FLOAT_CLASSES, FLOAT_RULES, floatConstant, wordOfDouble } from './float.ts';
import { FUNNEL_RULES } from './funnels.ts';
import { inlineAssemblySupport } from './inline-assembly.ts';
import { MEMORY_RULES } from './memory.ts';
import { THREAD_RULES } from './thread-locals.ts';

const RULE_SETS = [
  ARITHMETIC_RULES,
  BIT_RULES,
  FUNNEL_RULES,
  MEMORY_RULES,
  ATOMIC_RULES,
  CHOICE_RULES,
  CONTROL_RULES,
  THREAD_RULES,
  calls.CALL_RULES,
];

function rulesFor(subtarget: Subtarget, hasFloats: boolean): Selector['rules'] {
  const sets = hasFloats ? [FLOAT_RULES, ...RULE_SETS] : RULE_SETS;
  const excluded = subtarget.thumb2 ? 'thumb1' : 'thumb2';
  const rules: Record<string, SelectionRule[] | undefined> = {};
  for (const [key, list] of sets.flatMap((set) => Object.entries(set))) {
    for (const { name, select } of list.filter(({ only }) => only !== excluded)) {
      (rules[key] ??= []).push({
        name,
        select: (context, instr) => select(new ThumbBuilder(context, subtarget), instr),
      });
    }
  }
  return rules;
}

export function createSelector(subtarget: Subtarget, unit: FloatUnit | undefined): Selector {
  const hasFloats = unit !== undefined && unit.types.length > 0;
  const general = subtarget.thumb2 ? 'rGPR' : 'tGPR';
  const builder = (context: SelectionContext): ThumbBuilder => new ThumbBuilder(context, subtarget);
  const mover =
    (sizes: typeof LOADS) =>
    (
      context: SelectionContext,
      data: VirtReg,
      type: Type,
      { base, offset, memory }: MemoryPlace,
    ): void => {
      if (type.kind === 'float') {
        const stem = sizes === LOADS ? 'VLDR' : 'VSTR';
        const detail = { memory: [memory] };
        return accessFloat(builder(context), { stem, bits: type.bits, data, detail }, base, offset);
      }
      // A stack argument has a word to itself, and Thumb-1 reaches words from `sp` directly.
      const bytes = base.isPhysical ? 4 : context.layout.storeSizeOf(type);
      const detail = { memory: [{ ...memory, bytes }] };
      accessAt(builder(context), { forms: sizes[bytes], data, detail }, base, offset);
    };
  return {
    rules: rulesFor(subtarget, hasFloats),
    inlineAssembly: inlineAssemblySupport(subtarget, unit?.types ?? []),
    classFor: (type) =>
      type.kind === 'float'
        ? FLOAT_CLASSES[type.bits]
        : type.kind === 'vector'
          ? FLOAT_CLASSES[64]
          : general,
    materialize: (context, to, value) =>
      value.constant?.kind === 'float'
        ? floatConstant(builder(context), to, value.constant, unit)
        : materialize(builder(context), to, value),
    joinLanes(context, low, high) {
      const double = context.newRegister(FLOAT_CLASSES[64]);
      context.emit(ARM.VMOVDRR, [double, low, high]);
      return double;
    },
    lane: (context, to, from, lane) => void wordOfDouble(builder(context), to, from, lane),
    extend: (context, to, from, width, signed) =>
      extract(builder(context), to, from, { low: 0, width }, signed),
    narrowingIndex: () => '',
    load: mover(LOADS),
    store: mover(STORES),
    add: (context, left, right) => builder(context).value('add', left, right),
    enter: (context) => calls.saveVariadicRegisters(builder(context)),
    variadicRegisters: (context) => calls.variadicRegisters(builder(context)),
    callFrame: calls.emitCallFrame,
    callsThroughRegister: (context, call, callee) =>
      calls.callsThroughRegister(builder(context), call, callee),
    call: calls.emitCall,
    tailCall: subtarget.thumb2 ? calls.emitTailCall : undefined,
    leave: (context, results) => calls.emitReturn(builder(context), results),
  };
}
