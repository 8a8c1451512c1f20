/** The intrinsics that make, move and count the lanes of vectors, whether fixed or scalable. */
import { argumentsOf, intrinsicName } from '../../../ir/instructions.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import { scalarType, type Type } from '../../../model/type.ts';
import { listOf } from '../../../support/lists.ts';
import { bitsOf, memberTypes, type Value } from '../values.ts';
import { operationFor, widthOf, type Form, type Operation } from './operations.ts';
import type { Action, Actions, Site } from './site.ts';

/** A vector that is poison as a whole has no array. */
export function lanesIn({ codec }: Form, vector: Value, type: Type): readonly Value[] {
  return Array.isArray(vector)
    ? vector
    : new Array<Value>(codec.layout.laneCount(type)).fill(undefined);
}

export function eachIndex(form: Form, lane: (index: number) => Value, type = form.result): Value[] {
  return listOf(form.codec.layout.laneCount(type), lane);
}

/** Gives the operation each vector as an array. */
function onLanes(
  form: Form,
  operation: (inputs: readonly (readonly Value[])[]) => Value,
): Operation {
  return (values) =>
    operation(
      form.inputs.map((type, at) =>
        type.kind === 'vector' ? lanesIn(form, values[at], type) : [values[at]],
      ),
    );
}

/** Undefined when the result's type cannot hold it. */
export function asCount(form: Form, count: number): Value {
  return BigInt(count) >> BigInt(widthOf(form, form.result)) === 0n ? BigInt(count) : undefined;
}

/** The index of a part counts in units of `vscale` if the part is scalable. */
function startOf({ codec: { layout } }: Form, part: Type, index: Value): number {
  return Number(index) * (part.kind === 'vector' && part.scalable ? layout.vscale : 1);
}

function insert(form: Form): Operation {
  return onLanes(form, ([whole, part, [index]]) => {
    const start = startOf(form, form.inputs[1], index);
    if (start + part.length > whole.length) return undefined;
    return whole.toSpliced(start, part.length, ...part);
  });
}

function extract(form: Form): Operation {
  return onLanes(form, ([whole, [index]]) => {
    const start = startOf(form, form.result, index);
    const part = eachIndex(form, (lane) => whole[start + lane]);
    return start + part.length > whole.length ? undefined : part;
  });
}

/** The lanes of two vectors in a row, from the one that `start` finds. */
function splice(start: (offset: number, count: number) => number): (form: Form) => Operation {
  return (form) =>
    onLanes(form, ([a, b, [offset]]) => {
      const bits = bitsOf(offset);
      const first = bits === undefined ? -1 : start(Number(BigInt.asIntN(32, bits)), a.length);
      return first < 0 || first > a.length
        ? undefined
        : [...a, ...b].slice(first, first + a.length);
    });
}

function interleave(form: Form): Operation {
  return onLanes(form, (parts) =>
    eachIndex(form, (lane) => parts[lane % parts.length][Math.floor(lane / parts.length)]),
  );
}

function deinterleave(form: Form): Operation {
  const parts = memberTypes(form.codec.layout, form.result) ?? [];
  return onLanes(form, ([whole]) =>
    parts.map((type, part) => eachIndex(form, (lane) => whole[lane * parts.length + part], type)),
  );
}

function compress(form: Form): Operation {
  return onLanes(form, ([values, mask, rest]) => {
    const kept = values.filter((_, lane) => mask[lane]);
    return mask.includes(undefined) ? undefined : [...kept, ...rest.slice(kept.length)];
  });
}

export function firstSetLane(form: Form, lanes: readonly Value[], noneIsPoison: Value): Value {
  const index = lanes.findIndex((lane) => lane !== 0n);
  if (lanes.includes(undefined) || (index < 0 && noneIsPoison)) return undefined;
  return asCount(form, index < 0 ? lanes.length : index);
}

/** Until LLVM 22, a count of 0 gave poison. */
function activeLanes(form: Form): Operation {
  return ([base, count]) =>
    typeof base !== 'bigint' || typeof count !== 'bigint' || (count === 0n && form.leavesOpen)
      ? undefined
      : eachIndex(form, (lane) => BigInt(base + BigInt(lane) < count));
}

/** A target may give less when the count is under two vectors' worth. QEMU does not. */
function vectorLength(form: Form): Operation {
  return ([count, factor, isScalable]) => {
    const most = Number(factor) * (isScalable ? form.codec.layout.vscale : 1);
    return typeof count === 'bigint' ? asCount(form, Math.min(Number(count), most)) : undefined;
  };
}

function match(form: Form): Operation {
  return onLanes(form, ([values, needles, mask]) =>
    values.map((value, lane) =>
      [value, mask[lane], ...needles].includes(undefined)
        ? undefined
        : BigInt(mask[lane] === 1n && needles.includes(value)),
    ),
  );
}

/** Whether all that is ever done with a vector is to add its lanes up. */
function isOnlySummed(fn: Func, first: Instr): boolean {
  const sums = new Set([first]);
  for (const { result } of sums) {
    for (const user of result === undefined ? [] : fn.uses(result)) {
      const name = intrinsicName(user) ?? user.opcode.name;
      const accumulates =
        name.endsWith('partial.reduce.add') &&
        !argumentsOf(user)
          .slice(1)
          .some((one) => one.isVirtual && one.virtReg === result);
      if (accumulates || name === 'phi' || (name === 'add' && !user.detail.flags?.length))
        sums.add(user);
      else if (name !== 'vector.reduce.add') return false;
    }
  }
  return true;
}

/** A target chooses which lanes go into which sum, so only the total is fixed. */
function partialSums(site: Site): Action {
  const lane = scalarType(site.result);
  const add = operationFor({ ...site, name: 'add', result: lane, inputs: [lane, lane] });
  const sum = onLanes(site, ([sums, values]) =>
    sums.map((start, at) =>
      values.filter((_, index) => index % sums.length === at).reduce((a, b) => add([a, b]), start),
    ),
  );
  const isLoose = site.leavesOpen && !isOnlySummed(site.fn, site.instr);
  return (inputs, { world }) => {
    if (isLoose) world.doubt ??= `which lanes llvm.${site.name} adds up`;
    return sum(inputs);
  };
}

const FACTORS = [2, 3, 4, 5, 6, 7, 8];

/** By the name without `experimental.`, which most of them have had. */
export const VECTOR_INTRINSICS: Actions = {
  vscale: (form) => () => asCount(form, form.codec.layout.vscale),
  stepvector: (form) => () =>
    eachIndex(form, (lane) =>
      form.leavesOpen
        ? asCount(form, lane)
        : BigInt.asUintN(widthOf(form, form.result), BigInt(lane)),
    ),
  'get.active.lane.mask': activeLanes,
  'get.vector.length': vectorLength,
  'cttz.elts': (form) => onLanes(form, ([lanes, [flag]]) => firstSetLane(form, lanes, flag)),
  'vector.insert': insert,
  'vector.extract': extract,
  'vector.reverse': (form) => onLanes(form, ([lanes]) => lanes.toReversed()),
  'vector.splice': splice((offset, count) => (offset < 0 ? count + offset : offset)),
  'vector.splice.left': splice((offset) => offset),
  'vector.splice.right': splice((offset, count) => count - offset),
  'vector.compress': compress,
  'vector.match': match,
  'vector.extract.last.active': (form) =>
    onLanes(form, ([values, mask, [otherwise]]) =>
      mask.includes(undefined)
        ? undefined
        : mask.includes(1n)
          ? values[mask.lastIndexOf(1n)]
          : otherwise,
    ),
  'vector.partial.reduce.add': partialSums,
  ...Object.fromEntries(FACTORS.map((factor) => [`vector.interleave${factor}`, interleave])),
  ...Object.fromEntries(FACTORS.map((factor) => [`vector.deinterleave${factor}`, deinterleave])),
};
