/**
 * The places at which a compiler has only a few choices for an undefined value: a narrow `undef`, the
 * amount of a funnel shift, one side of a comparison, and a narrow `freeze` of poison. Of a wider `freeze`,
 * a few samples are enough to tell whether a later state has let the poison through.
 *
 * A run of step 0 usually leaves the value undefined, so that whatever comes of it matches anything. But
 * it can be run again with each choice in turn, and a later state must do what one of those runs did.
 */
import { intrinsicName } from '../../../ir/instructions.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import { Trait } from '../../../model/opcode.ts';
import type { Operand } from '../../../model/operand.ts';
import type { Type } from '../../../model/type.ts';
import { lowBitMask } from '../../../support/bits.ts';
import type { Program } from '../program.ts';
import type { Value } from '../values.ts';
import { ARBITRARY } from './operations.ts';
import type { Action, Surroundings } from './site.ts';
import type { Translation } from './translate.ts';

const WIDEST = 8;
const FUNNEL_SHIFTS = ['fshl', 'fshr'];
/** On an `undef` input, these give no poison and touch no memory. */
const TOTAL =
  /^(and|or|xor|add|sub|mul|select|icmp|zext|sext|trunc|fsh[lr]|[su](min|max)|ctpop|bitreverse)$/;

/** Between them, the values give every result that any value could. */
type Candidates = (inputs: readonly Value[]) => readonly Value[];

function upTo(count: number): Candidates {
  const values = Array.from({ length: count }, (_, value) => BigInt(value));
  return () => values;
}

function candidatesFor(name: string, bits: number, at: number): Candidates | undefined {
  if (FUNNEL_SHIFTS.includes(name) && at === 2) return upTo(bits);
  const [highest, sign] = [lowBitMask(bits), 1n << BigInt(bits - 1)];
  if (name === 'icmp') return (inputs) => [0n, highest, sign, sign - 1n, inputs[1 - at]];
  return bits <= WIDEST ? upTo(2 ** bits) : undefined;
}

function samplesFor(type: Type, { space }: Program): Candidates | undefined {
  if (type.kind === 'pointer') return () => [0n, space.heapPointer(0)];
  if (type.kind !== 'int') return undefined;
  const sign = 1n << BigInt(type.bits - 1);
  const samples = [
    0n,
    1n,
    lowBitMask(type.bits),
    sign,
    sign - 1n,
    BigInt.asUintN(type.bits, ARBITRARY),
  ];
  return () => samples;
}

/** What comes of `undef` may be another value at each use, so one choice stands for it only if there is one use. */
function isUsedOnce(fn: Func, instr: Instr): boolean {
  if (instr.opcode.name === 'ret') return true;
  if (instr.result === undefined)
    return instr.opcode.name === 'store' && instr.next?.opcode.name === 'ret';
  const [user, ...others] = fn.uses(instr.result).filter((one) => !one.is(Trait.Debug));
  if (!user || others.length > 0 || user.block !== instr.block || user.opcode.name === 'phi')
    return false;
  const mentions = user.inputs.filter((one) => one.isVirtual && one.virtReg === instr.result);
  return mentions.length === 1 && isUsedOnce(fn, user);
}

export function withChoices(
  instr: Instr,
  { program, fn }: Surroundings,
  { act, inputs }: Translation,
): Action {
  const isUndef = ({ constant }: Operand): boolean => constant?.kind === 'undef';
  const isFreeze = instr.opcode.name === 'freeze';
  const at = isFreeze ? 0 : inputs.findIndex(isUndef);
  if (at < 0) return act;
  const [name, type] = [intrinsicName(instr) ?? instr.opcode.name, fn.typeOf(inputs[at])];
  const isChosen = type.kind === 'int' && (isFreeze || (TOTAL.test(name) && isUsedOnce(fn, instr)));
  const all = isChosen ? candidatesFor(name, type.bits, at) : undefined;
  const candidates = all ?? (isFreeze ? samplesFor(type, program) : undefined);
  if (!candidates) return act;
  return (values, activation) => {
    if (values[at] !== undefined || (!all && activation.inputBytes)) return act(values, activation);
    const choices = candidates(values);
    const picked = activation.world.pick(choices.length, !all);
    if (picked === undefined) return act(values, activation);
    activation.inputBytes = undefined;
    return act(values.with(at, choices[picked]), activation);
  };
}
