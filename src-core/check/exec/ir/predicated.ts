/**
 * The `llvm.vp.*` intrinsics that only compute. Each is an ordinary operation with two more arguments,
 * a mask and a length. A lane that either of them disables is poison.
 */
import { argumentsOf } from '../../../ir/instructions.ts';
import { scalarType } from '../../../model/type.ts';
import { undefinedBehaviour } from '../stop.ts';
import { bitsOf, type Value } from '../values.ts';
import { intrinsicFor } from './intrinsics.ts';
import { operationFor, type Operation } from './operations.ts';
import type { Site } from './site.ts';
import { eachIndex, firstSetLane, lanesIn } from './vectors.ts';

export function explicitLength(value: Value, lanes: number): number {
  const length = Number(bitsOf(value) ?? undefinedBehaviour('a vector length is undefined'));
  return length <= lanes ? length : undefinedBehaviour('a vector length is too great');
}

/** The mask, cut to the length. They are the last two arguments, unless `at` gives the mask's place. */
function enabledLanes(
  site: Site,
  values: readonly Value[],
  at = values.length - 2,
): readonly Value[] {
  const mask = lanesIn(site, values[at], site.inputs[at]);
  return mask.slice(0, explicitLength(values.at(-1), mask.length));
}

function lanewise(site: Site, name: string): Operation {
  const predicate = argumentsOf(site.instr).find(({ kind }) => kind === 'text')?.text;
  const lane = {
    ...site,
    name: name === 'roundtozero' ? 'trunc' : name,
    result: scalarType(site.result),
    inputs: site.inputs.slice(0, -2).map(scalarType),
    detail: { ...site.detail, predicate: predicate?.replace(/[!"]/g, '') },
  };
  // `vp.trunc` is the instruction, and not the function of `libm`.
  const compute = (name !== 'trunc' && intrinsicFor(lane)) || operationFor(lane);
  return (values) => {
    const [enabled, operands] = [enabledLanes(site, values), values.slice(0, -2)];
    return eachIndex(site, (index) =>
      enabled[index]
        ? compute(operands.map((one) => (Array.isArray(one) ? one[index] : one)))
        : undefined,
    );
  };
}

function reduce(site: Site, name: string): Operation | undefined {
  const combine = intrinsicFor({ ...site, name: `vector.${name}` });
  return (
    combine &&
    ((values): Value => {
      const enabled = enabledLanes(site, values);
      const lanes = lanesIn(site, values[1], site.inputs[1]).filter((_, at) => enabled[at]);
      return enabled.includes(undefined) ? undefined : combine([values[0], lanes]);
    })
  );
}

/** Beyond the length, `vp.merge` takes its second vector. */
function choose(site: Site, merges: boolean): Operation {
  return (values) => {
    const conditions = enabledLanes(site, values, 0);
    const [a, b] = [1, 2].map((at) => lanesIn(site, values[at], site.result));
    return eachIndex(site, (lane) => {
      if (lane >= conditions.length) return merges ? b[lane] : undefined;
      return conditions[lane] === undefined ? undefined : (conditions[lane] ? a : b)[lane];
    });
  };
}

function moving(
  site: Site,
  source: (values: readonly Value[], lane: number, length: number) => Value,
): Operation {
  return (values) => {
    const enabled = enabledLanes(site, values);
    return eachIndex(site, (lane) =>
      enabled[lane] ? source(values, lane, enabled.length) : undefined,
    );
  };
}

/** Each of the two vectors has a length of its own. */
function splice(site: Site): Operation {
  return (values) => {
    const [a, b] = [0, 1].map((at) => lanesIn(site, values[at], site.result));
    const [length, enabled] = [explicitLength(values[4], a.length), enabledLanes(site, values, 3)];
    const offset = Number(BigInt.asIntN(32, values[2] as bigint));
    if (offset < -length || offset >= length) return undefined;
    const joined = [...a.slice(0, length).slice(offset), ...b];
    return eachIndex(site, (lane) => (enabled[lane] ? joined[lane] : undefined));
  };
}

function firstSet(site: Site): Operation {
  return (values) => {
    const lanes = lanesIn(site, values[0], site.inputs[0]);
    const enabled = enabledLanes(site, values).map((bit, lane) => bit && lanes[lane]);
    return firstSetLane(site, enabled, values[1]);
  };
}

/** `name` is what follows `vp.`. */
export function predicatedIntrinsic(site: Site, name: string): Operation | undefined {
  switch (name) {
    case 'select':
    case 'merge':
      return choose(site, name === 'merge');
    case 'splat':
      return moving(site, ([value]) => value);
    case 'reverse':
      return moving(
        site,
        ([vector], lane, length) => lanesIn(site, vector, site.result)[length - 1 - lane],
      );
    case 'splice':
      return splice(site);
    case 'cttz.elts':
      return firstSet(site);
    default:
      return name.startsWith('reduce.') ? reduce(site, name) : lanewise(site, name);
  }
}
