/**
 * Takes a later state's loads and calls at their word. A value that breaks what their attributes or
 * metadata promise becomes poison, or with `noundef` is undefined behaviour, as the LangRef has it.
 */
import { signatureOf } from '../../../ir/instructions.ts';
import type { Instr } from '../../../model/instr.ts';
import { Trait } from '../../../model/opcode.ts';
import { VOID, type Type } from '../../../model/type.ts';
import type { Program } from '../program.ts';
import { undefinedBehaviour } from '../stop.ts';
import type { Value } from '../values.ts';
import { keeps, NO_PROMISES, type Promises } from '../world/promises.ts';
import type { Action, Surroundings } from './site.ts';
import type { Translation } from './translate.ts';

export function held({ layout }: Program, promises: Promises, value: Value, type: Type): Value {
  if (promises.guessed || (value !== undefined && keeps(promises, value, type, layout)))
    return value;
  return promises.defined ? undefinedBehaviour('a noundef value breaks a promise') : undefined;
}

export function believing(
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
