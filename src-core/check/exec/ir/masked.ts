/** The intrinsics that load or store only those lanes of a vector that a mask enables. */
import { argumentsOf, signatureOf, unsignedConstant } from '../../../ir/instructions.ts';
import { PTR, scalarType, VOID, type Type } from '../../../model/type.ts';
import { listOf } from '../../../support/lists.ts';
import { cannotExecute, undefinedBehaviour } from '../stop.ts';
import { bitsOf, type Scalar, type Value } from '../values.ts';
import { NO_PROMISES } from '../world/promises.ts';
import { plainAccess, type World } from '../world/world.ts';
import { offsetPointer } from './pointers.ts';
import { explicitLength } from './predicated.ts';
import type { Action, Actions, Site } from './site.ts';

/** The indexes of the arguments. Without `data`, a load gives 0 in the other lanes. */
interface Places {
  readonly address: number;
  readonly mask: number;
  readonly data?: number;
  /** For `llvm.vp.*`, whose loads leave the other lanes poison. */
  readonly length?: number;
  readonly stride?: number;
  /** The enabled lanes lie side by side in memory. */
  readonly isPacked?: boolean;
}

function laneOf(vector: Value, index: number): Value {
  return Array.isArray(vector) ? (vector as Value[])[index] : undefined;
}

/** The address is that of lane 0, or else a vector with one for each lane. The top bit of a mask's lane counts. */
function masked(site: Site, places: Places, alignment: number): Action {
  const { address, mask, data, length, stride, isPacked } = places;
  const {
    inputs,
    result,
    program: { layout },
  } = site;
  const type: Type = result === VOID && data !== undefined ? inputs[data] : result;
  const access = plainAccess(scalarType(type));
  const bits = layout.bitsOf(access.type);
  if (type.kind !== 'vector' || bits % 8 !== 0)
    return cannotExecute(`llvm.${site.name} of ${type.text}`);
  const topBit = BigInt(layout.bitsOf(scalarType(inputs[mask])) - 1);
  const promises = { ...NO_PROMISES, alignment };
  const isScattered = inputs[address].kind === 'vector';
  const strideOf = (value: Value, of: Type): bigint =>
    BigInt.asIntN(layout.bitsOf(of), bitsOf(value) ?? undefinedBehaviour('a stride is undefined'));
  const addressOfLane = (world: World, values: readonly Value[], index: number): Scalar => {
    const base = (isScattered ? laneOf(values[address], index) : values[address]) as Scalar;
    const step =
      stride === undefined
        ? BigInt(isScattered ? 0 : bits / 8)
        : strideOf(values[stride], inputs[stride]);
    const at = base && offsetPointer(base, step * BigInt(index), layout.pointerBits);
    world.require(promises, stride === undefined ? base : at, PTR);
    return at;
  };
  return (values, { world }) => {
    const count = layout.laneCount(type);
    const limit = length === undefined ? count : explicitLength(values[length], count);
    let enabled = 0;
    const lanes = listOf(count, (index) => {
      if (index >= limit) return undefined;
      const control =
        bitsOf(laneOf(values[mask], index)) ?? undefinedBehaviour('a mask is undefined');
      const given = data === undefined ? 0n : laneOf(values[data], index);
      if (control >> topBit === 0n) return length === undefined ? given : undefined;
      const at = addressOfLane(world, values, isPacked ? enabled++ : index);
      return result === VOID ? void world.write(at, given, access) : world.read(at, access);
    });
    return result === VOID ? undefined : lanes;
  };
}

function statedAlignment({ instr, program }: Site, address: number): number {
  return program.promises.ofAttributes(signatureOf(instr).parameterAttributes[address] ?? [])
    .alignment;
}

/** The alignment is an argument after the address until LLVM 21, and then an attribute of the address. */
function generic(site: Site): Action {
  const { instr, inputs, result } = site;
  const address = result === VOID ? 1 : 0;
  const hasArgument = inputs.length === 4;
  const mask = address + (hasArgument ? 2 : 1);
  const alignment = hasArgument
    ? Number(unsignedConstant(argumentsOf(instr)[address + 1]))
    : statedAlignment(site, address);
  return masked(site, { address, mask, data: result === VOID ? 0 : mask + 1 }, alignment || 1);
}

function packed(site: Site): Action {
  const places =
    site.result === VOID ? { data: 0, address: 1, mask: 2 } : { address: 0, mask: 1, data: 2 };
  return masked(site, { ...places, isPacked: true }, statedAlignment(site, places.address) || 1);
}

/** Where it states no alignment, it has that of what it accesses at one address. */
function predicated(site: Site): Action {
  const { inputs, result, name, instr, program } = site;
  const [address, length] = [result === VOID ? 1 : 0, inputs.length - 1];
  const type = result === VOID ? inputs[0] : result;
  const isWhole = /^vp\.(load|store)$/.test(name);
  const isStated = signatureOf(instr).parameterAttributes[address]?.some(
    (one) => one.name === 'align',
  );
  const alignment = isStated
    ? statedAlignment(site, address)
    : program.layout.alignmentOf(isWhole ? type : scalarType(type));
  const [data, stride] = [
    result === VOID ? 0 : undefined,
    name.includes('strided') ? address + 1 : undefined,
  ];
  return masked(site, { address, mask: length - 1, length, data, stride }, alignment);
}

export const MASKED_INTRINSICS: Actions = {
  'masked.load': generic,
  'masked.store': generic,
  'masked.gather': generic,
  'masked.scatter': generic,
  'masked.expandload': packed,
  'masked.compressstore': packed,
  'vp.load': predicated,
  'vp.store': predicated,
  'vp.gather': predicated,
  'vp.scatter': predicated,
  'experimental.vp.strided.load': predicated,
  'experimental.vp.strided.store': predicated,
};

export function maskedBySigns(site: Site): Action {
  return masked(site, { address: 0, mask: 1, data: site.result === VOID ? 2 : undefined }, 1);
}
