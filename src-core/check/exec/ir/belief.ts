/**
 * Takes a later state's loads and calls at their word. A value that breaks what their attributes or
 * metadata promise becomes poison, or with `noundef` is undefined behaviour, as the LangRef has it.
 */
import { calleeName, intrinsicName, signatureOf } from '../../../ir/instructions.ts';
import type { Constant } from '../../../model/constant.ts';
import type { Instr } from '../../../model/instr.ts';
import { Trait } from '../../../model/opcode.ts';
import { scalarType, VOID, type Type } from '../../../model/type.ts';
import type { Program } from '../program.ts';
import { undefinedBehaviour } from '../stop.ts';
import { buildValue, locationOf, Pointer, type Value } from '../values.ts';
import { keeps, NO_PROMISES, type Promises } from '../world/promises.ts';
import type { Action, Surroundings } from './site.ts';
import type { Translation } from './translate.ts';

function hasPoison(value: Value): boolean {
  return Array.isArray(value) ? value.some(hasPoison) : value === undefined;
}

export function held(program: Program, promises: Promises, value: Value, type: Type): Value {
  if (promises.guessed) return value;
  const isKept = keeps(promises, value, type, program.layout);
  if (promises.defined && (!isKept || hasPoison(value)))
    undefinedBehaviour('a noundef value breaks a promise');
  if (isKept) return value;
  return Array.isArray(value)
    ? value.map((lane: Value) => held(program, promises, lane, scalarType(type)))
    : undefined;
}

/** `poison` is taken at its word. `undef` is zero, which no other run tries, and which a divisor must not be. */
export function strictValueOf(constant: Constant, around: Surroundings): Value {
  const { program } = around;
  if (constant.kind === 'aggregate')
    return constant.elements.map((one) => strictValueOf(one, around));
  if (constant.kind !== 'poison' && constant.kind !== 'undef')
    return program.evaluate(constant, around);
  return buildValue(program.layout, constant.type, () =>
    constant.kind === 'undef' ? 0n : undefined,
  );
}

/** An integer takes a pointer out of sight, so it counts as a capture. */
function exposing(act: Action): Action {
  return (values, activation) => {
    const [pointer] = values;
    if (pointer instanceof Pointer && pointer.loan?.parameter.forgets)
      undefinedBehaviour('it takes the address of a pointer that it promises not to capture');
    return act(values, activation);
  };
}

/** `tail` promises that a call leaves the caller's variables alone. */
function sparingStack({ space }: Program, act: Action): Action {
  const isVariable = (value: Value): boolean => {
    const address = value ? locationOf(value as bigint | Pointer) : 0;
    return space.inStack(address) && !space.isAllocated(address);
  };
  return (values, activation) => {
    if (!activation.isNested && values[2] !== 0n && values.slice(0, 2).some(isVariable))
      undefinedBehaviour('a tail call accesses a variable of its caller');
    return act(values, activation);
  };
}

export function believing(instr: Instr, around: Surroundings, translation: Translation): Action {
  const { program, strictness, keepsOwnPromises } = around;
  const [callee, intrinsic] = instr.is(Trait.Call) ? [calleeName(instr), intrinsicName(instr)] : [];
  if (keepsOwnPromises && instr.opcode.name === 'ptrtoint') return exposing(translation.act);
  if (callee !== undefined && !intrinsic && strictness?.isKnown(callee)) return translation.act;
  const act = holding(instr, around, translation);
  const isTailCopy = /^mem(cpy|move|set)/.test(intrinsic ?? '') && instr.hasFlag('tail');
  return isTailCopy ? sparingStack(program, act) : act;
}

function holding(
  instr: Instr,
  { program, fn }: Surroundings,
  { act, inputs }: Translation,
): Action {
  const signature = instr.is(Trait.Call) ? signatureOf(instr) : undefined;
  if (!signature && instr.opcode.name !== 'load') return act;
  const ofResult = program.promises.ofResult(instr, signature?.resultAttributes);
  const ofInputs = (signature?.parameterAttributes ?? []).flatMap((attributes, at) =>
    attributes.length > 0 && at < inputs.length
      ? { at, promises: program.promises.ofAttributes(attributes), type: fn.typeOf(inputs[at]) }
      : [],
  );
  if (ofResult === NO_PROMISES && ofInputs.length === 0) return act;
  const type = instr.result === undefined ? VOID : fn.typeOf(instr.operands[0]);
  return (values, activation) => {
    const given = [...values];
    for (const { at, promises, type } of ofInputs)
      given[at] = held(program, promises, given[at], type);
    const result = act(given, activation);
    return type === VOID || activation.world.departure
      ? result
      : held(program, ofResult, result, type);
  };
}
