/** Gives effect to the intrinsics that a target describes as functions of whole values. */
import { unsignedConstant } from '../../../ir/instructions.ts';
import { joinLanes, splitLanes } from '../../../isa/lanes.ts';
import type { IntrinsicMeaning, LaneShape } from '../../../isa/runtime.ts';
import { laneOfElement, type StructureLayout } from '../../../isa/structures.ts';
import type { Instr } from '../../../model/instr.ts';
import { orderingNumbered } from '../../../model/ordering.ts';
import { I32, scalarType, vectorType, type Type } from '../../../model/type.ts';
import { listOf } from '../../../support/lists.ts';
import { findFormat } from '../floats.ts';
import { cannotExecute } from '../stop.ts';
import { bitsOf, cellsOfBits, memberTypes, type Scalar, type Value } from '../values.ts';
import { plainAccess, type MemoryAccess } from '../world/world.ts';
import { openValue } from './operations.ts';
import type { Action, Site } from './site.ts';

function shapeOf({ program }: Site, type: Type): LaneShape {
  return { bits: program.layout.bitsOf(scalarType(type)), count: program.layout.laneCount(type) };
}

function lanesOf(value: Value): (bigint | undefined)[] {
  return [value].flat(1).map(bitsOf);
}

/** Whether the result, of `width` bits, has a user that looks beyond its low `bits`. */
function usesMoreThan({ fn, instr, program }: Site, bits: number, width: number): boolean {
  const ignoresTheRest = ({ opcode, operands }: Instr): boolean => {
    if (opcode.name === 'trunc') return program.layout.bitsOf(fn.typeOf(operands[0])) <= bits;
    const constant = /^(and|shl)$/.test(opcode.name) ? unsignedConstant(operands[2]) : undefined;
    if (constant === undefined) return false;
    return opcode.name === 'and' ? constant >> BigInt(bits) === 0n : constant >= width - bits;
  };
  return bits < width && instr.result !== undefined && !fn.uses(instr.result).every(ignoresTheRest);
}

/**
 * Nothing says which lanes of the result depend on which of the inputs. So at step 0 one undefined
 * lane leaves the whole result open. A later state may have made a lane poison because nothing
 * depends on it, so there such a lane counts as zero.
 */
export function computed(
  site: Site,
  { compute, fixedBits }: Extract<IntrinsicMeaning, { kind: 'compute' }>,
): Action {
  const { result: type, leavesOpen } = site;
  const result = shapeOf(site, type);
  const form = { result, inputs: site.inputs.map((input) => shapeOf(site, input)) };
  const format = leavesOpen ? findFormat(scalarType(type)) : undefined;
  const isLoose = leavesOpen && fixedBits && usesMoreThan(site, fixedBits(form), result.bits);
  return (values, { world }) => {
    if (isLoose) world.doubt ??= `the upper bits of llvm.${site.name}`;
    const given = values.map(lanesOf);
    if (leavesOpen && given.some((lanes) => lanes.includes(undefined)))
      return openValue(site, type);
    const inputs = given.map((lanes, at) =>
      joinLanes(
        lanes.map((bits) => bits ?? 0n),
        form.inputs[at].bits,
      ),
    );
    const whole = compute(inputs, form) ?? cannotExecute(`llvm.${site.name} on these types`);
    if (type.kind === 'struct') {
      const size = site.program.layout.storeSizeOf(type);
      return site.codec.decode(cellsOfBits(whole, size), type);
    }
    const lanes = splitLanes(whole, result.bits, result.count).map((bits) =>
      format?.isNaN(bits) ? undefined : bits,
    );
    return type.kind === 'vector' ? lanes : lanes[0];
  };
}

export function wordUpdate(
  { name, result, program }: Site,
  change: (old: bigint, inputs: readonly bigint[]) => bigint | undefined,
): Action {
  const known = (value: Value): bigint =>
    bitsOf(value) ?? cannotExecute(`llvm.${name} on an undefined value`);
  return ([at, ...rest], { world }) => {
    const inputs = rest.map(known);
    const atomicity = { ordering: orderingNumbered(Number(inputs.pop())), exclusive: true };
    const access = { type: I32, alignment: 4, volatile: 'no', atomicity } as const;
    const old = BigInt.asIntN(32, known(world.read(at as Scalar, access)));
    const value = change(old, inputs);
    if (value !== undefined) world.write(at as Scalar, BigInt.asUintN(32, value), access);
    return BigInt.asUintN(program.layout.bitsOf(result), old);
  };
}

/** The elements of some vectors of one type, as they lie in memory. */
function structuresOf(site: Site, layout: StructureLayout, vectors: readonly Type[]): Structures {
  const [registers, lanes] = [vectors.length, shapeOf(site, vectors[0]).count];
  const count = layout === 'lane' || layout === 'replicated' ? registers : registers * lanes;
  return {
    access: plainAccess(vectorType(count, scalarType(vectors[0]))),
    places: (inputs) => {
      const chosen = layout === 'lane' ? Number(inputs.at(-2)) : 0;
      return listOf(count, (at) => laneOfElement(layout, at, { registers, lanes, chosen }));
    },
  };
}

interface Structures {
  readonly access: MemoryAccess;
  /** The vector and the lane of each element. */
  readonly places: (inputs: readonly Value[]) => [number, number][];
}

export function loadStructures(site: Site, layout: StructureLayout): Action {
  const types = memberTypes(site.program.layout, site.result) ?? [];
  const { access, places } = structuresOf(site, layout, types);
  const { count } = shapeOf(site, types[0]);
  return (inputs, { world }) => {
    const elements = world.read(inputs.at(-1) as Scalar, access) as readonly Value[];
    const before = (at: number): Value => (layout === 'lane' ? inputs[at] : elements[at]);
    const vectors = types.map((_, at) => spread(before(at), count));
    places(inputs).forEach(([vector, lane], at) => (vectors[vector][lane] = elements[at]));
    return vectors;
  };
}

export function storeStructures(site: Site, layout: StructureLayout): Action {
  const types = site.inputs.filter(({ kind }) => kind === 'vector');
  const { access, places } = structuresOf(site, layout, types);
  const { count } = shapeOf(site, types[0]);
  return (inputs, { world }) => {
    const vectors = types.map((_, at) => spread(inputs[at], count));
    const elements = places(inputs).map(([vector, lane]) => vectors[vector][lane]);
    return void world.write(inputs.at(-1) as Scalar, elements, access);
  };
}

/** A copy of a vector's lanes, or a scalar in each. */
function spread(value: Value, count: number): Value[] {
  return Array.isArray(value) ? [...(value as Value[])] : new Array<Value>(count).fill(value);
}
