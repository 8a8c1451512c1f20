/** Spells values, bytes and events for reports. */
import { ACQUIRE_FENCE, FULL_FENCE, Orders, RELEASE_FENCE } from '../../model/ordering.ts';
import type { LoggedAccess, UnmetDemand } from './world/ordering.ts';
import type { Type } from '../../model/type.ts';
import { withOffset } from './address-space.ts';
import { findFormat } from './floats.ts';
import type { Program } from './program.ts';
import { placeBehind } from './source-terms.ts';
import { bitsOfCells, byteOf, isFixed, memberTypes, Pointer } from './values.ts';
import type { Cell, MemoryObject, Value } from './values.ts';
import type { Behaviour, CallEvent, Event } from './world/behaviour.ts';

/** Beyond this, an integer reads better in hexadecimal. */
const LARGEST_DECIMAL = 100_000n;

function showAddress(program: Program, object: MemoryObject, address: number): string {
  if (object.kind === 'stack') return withOffset(object.name, address - object.address);
  return program.space.describe(address);
}

/** An address, by its distance from the nearest argument that points near it: `arg 0 + 8`, or `p->next`. */
export function showPlace(
  { space, codec, module }: Program,
  input: Behaviour,
  address: number,
): string {
  const distances = input.arguments.flatMap((cells, index) => {
    const pointer = cells.length === codec.pointerBytes ? Number(bitsOfCells(cells)) : 0;
    const isNear = space.inHeap(pointer) && space.regionOf(pointer) === space.regionOf(address);
    return isNear ? { index, offset: address - pointer } : [];
  });
  const nearest = distances.sort((a, b) => Math.abs(a.offset) - Math.abs(b.offset)).at(0);
  if (!nearest) return space.describe(address);
  const { index, offset } = nearest;
  const parameter = input.parameters.at(index);
  if (parameter) return placeBehind(module, parameter, offset);
  return offset === 0
    ? `arg ${index}`
    : `arg ${index} ${offset < 0 ? '-' : '+'} ${Math.abs(offset)}`;
}

export function showInteger(value: bigint, bits: number): string {
  const signed = bits === 1 ? value : BigInt.asIntN(bits, value);
  const small = signed > -LARGEST_DECIMAL && signed < LARGEST_DECIMAL;
  return small ? `${signed}` : `0x${value.toString(16)}`;
}

export function spell(program: Program, value: Value, type: Type): string {
  if (value === undefined) return 'undefined';
  if (value instanceof Pointer) return showAddress(program, value.object, Number(value.address));
  if (typeof value !== 'bigint') {
    const types = memberTypes(program.layout, type) ?? [];
    const members = value.map((member, index) => spell(program, member, types[index])).join(', ');
    return type.kind === 'vector' ? `<${members}>` : `{${members}}`;
  }
  if (type.kind === 'pointer') return value === 0n ? 'null' : program.space.describe(Number(value));
  const format = findFormat(type);
  if (!format) return showInteger(value, program.layout.bitsOf(type));
  return value === format.signBit ? '-0' : `${format.toNumber(value)}`;
}

export function showValue(program: Program, cells: readonly Cell[], type: Type): string {
  return spell(program, program.codec.decode(cells, type), type);
}

export function showBytes(cells: readonly Cell[]): string {
  const digits = (cell: Cell): string => byteOf(cell).toString(16).padStart(2, '0');
  return cells.map((cell) => (isFixed(cell) ? digits(cell) : '??')).join(' ');
}

function showCall(
  program: Program,
  { address, signature, arguments: given, result, departure }: CallEvent,
): string {
  const { callees, space } = program;
  const { parameters } = callees.contract(callees.at(address), signature);
  const shown = parameters.map(({ type, copiedBytes }, index) =>
    copiedBytes === undefined
      ? showValue(program, given[index], type)
      : `[${showBytes(given[index])}]`,
  );
  const gives = result.length > 0 ? ` = ${showValue(program, result, signature.type.result)}` : '';
  const end =
    departure === 'unwinds'
      ? ', which throws'
      : departure === 'jumps'
        ? ', which jumps back to setjmp'
        : gives;
  return `call ${space.describe(address)}(${shown.join(', ')})${end}`;
}

export function showEvent(program: Program, event: Event): string {
  if (event.kind === 'call') return showCall(program, event);
  if (event.kind === 'signal') {
    if (event.shown !== undefined) return event.shown;
    const given = event.operands?.flatMap((cells) => (cells ? `[${showBytes(cells)}]` : [])) ?? [];
    return given.length > 0 ? `${event.text} on ${given.join(', ')}` : event.text;
  }
  const place = program.space.describe(event.address);
  return `volatile ${event.kind} of ${showBytes(event.cells)} ${event.kind === 'load' ? 'from' : 'to'} ${place}`;
}

const FENCES = new Map([
  [FULL_FENCE, 'a full fence'],
  [ACQUIRE_FENCE, 'an acquire fence'],
  [RELEASE_FENCE, 'a release fence'],
  [ACQUIRE_FENCE | RELEASE_FENCE, 'an acquire and release fence'],
  [Orders.StoreStore, 'a fence between stores'],
  [Orders.Instructions, 'an instruction barrier'],
]);

function showAccess({ space }: Program, { kind, address, atomicity }: LoggedAccess): string {
  const ordering = atomicity?.ordering ?? 'plain';
  const noun = kind === 'store' && atomicity?.exclusive ? 'atomic update' : kind;
  return `${/^[au]/.test(ordering) ? 'an' : 'a'} ${ordering} ${noun} at ${space.describe(address)}`;
}

export function showUnmetDemand(
  program: Program,
  { demand, found, isTorn }: UnmetDemand,
): { expected: string; actual: string } {
  if (demand.kind === 'fence')
    return {
      expected: FENCES.get(demand.orders) ?? 'a fence',
      actual: 'no such fence in its place',
    };
  const flaw = isTorn
    ? `of only ${found?.size} of its ${demand.size} bytes`
    : 'that is ordered less';
  const actual = found ? `${showAccess(program, found)} ${flaw}` : 'no such access';
  return { expected: showAccess(program, demand), actual };
}
