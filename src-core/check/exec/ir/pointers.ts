/** Arithmetic on pointers, which must not let a result depend on where the stack objects are. */
import type { DataLayout } from '../../../ir/data-layout.ts';
import { scalarType, type Type } from '../../../model/type.ts';
import { required } from '../../../support/errors.ts';
import { addressOf, Pointer, type MemoryObject, type Scalar, type Value } from '../values.ts';
import type { Form, Operation } from './operations.ts';

export function offsetPointer(base: bigint | Pointer, offset: bigint, bits: number): Scalar {
  const address = BigInt.asUintN(bits, addressOf(base) + offset);
  return base instanceof Pointer ? new Pointer(address, base.object, base.loan) : address;
}

/** What one index adds: the offset of a field, or so many bytes for each element. */
interface Stride {
  readonly bytes: bigint;
  readonly isField: boolean;
}

/** The indexes of fields are constants, so any execution's values will do. */
function stridesOf(layout: DataLayout, element: Type, values: readonly Value[]): Stride[] {
  let type = element;
  return values.slice(1).map((index, at) => {
    if (at === 0) return { bytes: BigInt(layout.sizeOf(element)), isField: false };
    const isField = layout.resolve(type).kind === 'struct';
    const member = layout.member(type, isField ? Number(index) : 1);
    // The lanes of a vector have no padding between them.
    const bytes = type.kind === 'vector' ? layout.storeSizeOf(member.type) : member.offset;
    type = member.type;
    return { bytes: BigInt(bytes), isField };
  });
}

export function elementPointer({ codec: { layout }, detail, inputs, leavesOpen }: Form): Operation {
  const bits = layout.pointerBits;
  const element = required(detail.elementType, 'element type of a getelementptr');
  const widths = inputs.map((type) => layout.bitsOf(scalarType(type)));
  const [inBounds, nusw, nuw] = ['inbounds', 'nusw', 'nuw'].map((flag) =>
    detail.flags?.includes(flag),
  );
  // An index that is wider than a pointer is truncated, and the flags promise that this keeps its value.
  const losesBits = (index: bigint, width: number): boolean | undefined =>
    ((inBounds || nusw) && BigInt.asIntN(bits, index) !== BigInt.asIntN(width, index)) ||
    (nuw && BigInt.asUintN(bits, index) !== index);
  let strides: readonly Stride[] | undefined;
  return (values) => {
    const base = values[0] as Scalar;
    let offset = 0n;
    strides ??= stridesOf(layout, element, values);
    for (let at = 1; at < values.length; at++) {
      const value = values[at];
      if (typeof value !== 'bigint') return undefined;
      const { bytes, isField } = strides[at - 1];
      const index = BigInt.asIntN(Math.min(bits, widths[at]), value);
      if (leavesOpen && widths[at] > bits && losesBits(value, widths[at])) return undefined;
      const distance = isField ? bytes : bytes * index;
      if (nuw && distance < 0n) return undefined;
      offset += distance;
      if ((inBounds || nusw) && BigInt.asIntN(bits, offset) !== offset) return undefined;
    }
    if (base === undefined || offset === 0n) return base;
    const end = addressOf(base) + offset;
    if ((inBounds || nusw || nuw) && BigInt.asUintN(bits, end) !== end) return undefined;
    if (inBounds && !(base !== 0n && isWithin(base, 0n) && isWithin(base, offset)))
      return undefined;
    return offsetPointer(base, offset, bits);
  };
}

function isWithin(base: bigint | Pointer, offset: bigint): boolean {
  if (typeof base === 'bigint' || base.object.size === Infinity) return true;
  const position = base.offset + Number(offset);
  return position >= 0 && position <= base.object.size;
}

/** An integer instruction, one of whose inputs is a stack address or is undefined. */
export function stackArithmetic(name: string, bits: number, a: Scalar, b: Scalar): Scalar {
  if (a === undefined || b === undefined) return undefined;
  if (a instanceof Pointer && b instanceof Pointer) {
    const related = name === 'sub' && a.object === b.object;
    return related ? BigInt.asUintN(bits, a.address - b.address) : undefined;
  }
  const [pointer, other] = (a instanceof Pointer ? [a, b] : [b, a]) as [Pointer, bigint];
  if (name === 'add') return offsetPointer(pointer, other, bits);
  if (name === 'sub' && pointer === a) return offsetPointer(pointer, -other, bits);
  if (name !== 'and') return undefined;
  const { address, object } = pointer;
  if (other < object.alignment) return address & other;
  const alignsDown = BigInt.asUintN(bits, ~other) < object.alignment;
  return alignsDown ? new Pointer(address & other, object) : undefined;
}

/** More than any two placements of the stack differ by. */
const STACK_REACH = 0x0400_0000n;

/** An `icmp`, one of whose inputs is a stack address or is undefined. */
export function comparePointers(
  predicate: string,
  holds: (a: bigint, b: bigint) => boolean,
  a: Scalar,
  b: Scalar,
): Scalar {
  if (a === undefined || b === undefined) return undefined;
  const [left, right] = [addressOf(a), addressOf(b)];
  const far = left - right > STACK_REACH || right - left > STACK_REACH;
  const bothKnown = a instanceof Pointer && b instanceof Pointer;
  const apart =
    bothKnown &&
    /^(eq|ne)$/.test(predicate) &&
    isInside(a) &&
    isInside(b) &&
    haveCoexisted(a.object, b.object);
  const fixed = far || apart || (bothKnown && a.object === b.object);
  return fixed ? BigInt(holds(left, right)) : undefined;
}

function isInside({ object, offset }: Pointer): boolean {
  return offset >= 0 && offset < object.size;
}

/** Objects that were once live together have different addresses, even after one has died. */
function haveCoexisted(a: MemoryObject, b: MemoryObject): boolean {
  if (a.live && b.live) return true;
  const [one, other] = [a.lifetime, b.lifetime];
  return !!one && !!other && Math.max(one.start, other.start) < Math.min(one.end, other.end);
}

export function maskPointer(pointer: Scalar, mask: Scalar, bits: number): Scalar {
  if (pointer === undefined || typeof mask !== 'bigint') return undefined;
  if (typeof pointer === 'bigint') return pointer & mask;
  return pointer.onStack
    ? stackArithmetic('and', bits, pointer, mask)
    : new Pointer(pointer.address & mask, pointer.object);
}
