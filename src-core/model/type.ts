/** LLVM IR types. They are interned by their spelling, so `===` compares them. */
import { shared } from './shared.ts';

export type FloatName = 'half' | 'bfloat' | 'float' | 'double' | 'fp128' | 'x86_fp80' | 'ppc_fp128';

export interface IntType {
  readonly kind: 'int';
  readonly text: string;
  readonly bits: number;
}

export interface FloatType {
  readonly kind: 'float';
  readonly text: FloatName;
  readonly bits: number;
}

export interface PointerType {
  readonly kind: 'pointer';
  readonly text: string;
  readonly addressSpace: number;
  /** Kept only to print a typed pointer as it was written; it has no meaning. */
  readonly pointee?: Type;
}

export interface SequenceType {
  readonly kind: 'array' | 'vector';
  readonly text: string;
  readonly count: number;
  readonly element: Type;
  readonly scalable?: boolean;
}

export interface StructType {
  readonly kind: 'struct';
  readonly text: string;
  readonly members: readonly Type[];
  readonly packed: boolean;
}

/** `%struct.S`. Its body is in the module, under `text`. */
export interface NamedType {
  readonly kind: 'named';
  readonly text: string;
}

export interface FunctionType {
  readonly kind: 'function';
  readonly text: string;
  readonly result: Type;
  readonly parameters: readonly Type[];
  readonly variadic: boolean;
}

/** `void`, and the types with no structure of interest: `label`, `token`, `target("…")`. */
export interface PlainType {
  readonly kind: 'void' | 'other';
  readonly text: string;
}

export type Type =
  | IntType
  | FloatType
  | PointerType
  | SequenceType
  | StructType
  | NamedType
  | FunctionType
  | PlainType;

const interned = new Map<string, Type>();

export function internType<T extends Type>(type: T): T {
  const known = interned.get(type.text);
  if (known) return known as T;
  interned.set(type.text, shared(type));
  return type;
}

export function isType(value: object): value is Type {
  return 'text' in value && interned.get(value.text as string) === value;
}

const intTypes: IntType[] = [];

export function intType(bits: number): IntType {
  return (intTypes[bits] ??= internType({ kind: 'int', text: `i${bits}`, bits }));
}

export const FLOAT_BITS: Readonly<Record<FloatName, number>> = {
  half: 16,
  bfloat: 16,
  float: 32,
  double: 64,
  x86_fp80: 80,
  fp128: 128,
  ppc_fp128: 128,
};

export function floatType(name: FloatName): FloatType {
  return internType({ kind: 'float', text: name, bits: FLOAT_BITS[name] });
}

export function pointerType(addressSpace = 0, pointee?: Type): PointerType {
  if (addressSpace === 0 && !pointee) return PTR;
  const space = addressSpace === 0 ? '' : ` addrspace(${addressSpace})`;
  const text = pointee ? `${pointee.text}${space}*` : `ptr${space}`;
  return internType({ kind: 'pointer', text, addressSpace, pointee });
}

export function arrayType(count: number, element: Type): SequenceType {
  return internType({ kind: 'array', text: `[${count} x ${element.text}]`, count, element });
}

export function vectorType(count: number, element: Type, scalable = false): SequenceType {
  const text = `<${scalable ? 'vscale x ' : ''}${count} x ${element.text}>`;
  return internType({ kind: 'vector', text, count, element, scalable });
}

export function structType(members: readonly Type[], packed = false): StructType {
  const body = members.length === 0 ? '{}' : `{ ${members.map(({ text }) => text).join(', ')} }`;
  return internType({ kind: 'struct', text: packed ? `<${body}>` : body, members, packed });
}

/** `text` is the whole spelling, with its `%` and any quotes. */
export function namedType(text: string): NamedType {
  return internType({ kind: 'named', text });
}

export function functionType(
  result: Type,
  parameters: readonly Type[],
  variadic = false,
): FunctionType {
  const list = [...parameters.map(({ text }) => text), ...(variadic ? ['...'] : [])];
  const text = `${result.text} (${list.join(', ')})`;
  return internType({ kind: 'function', text, result, parameters, variadic });
}

export function otherType(text: string): PlainType {
  return internType({ kind: 'other', text });
}

export const VOID: PlainType = internType({ kind: 'void', text: 'void' });
export const I1 = intType(1);
export const I8 = intType(8);
export const I16 = intType(16);
export const I32 = intType(32);
export const I64 = intType(64);
export const FLOAT = floatType('float');
export const DOUBLE = floatType('double');
export const PTR: PointerType = internType({
  kind: 'pointer',
  text: 'ptr',
  addressSpace: 0,
  pointee: undefined,
});

/** Equality as LLVM 15 and later see it: what a pointer points to does not count. */
export function sameType(a: Type, b: Type): boolean {
  return a === b || withOpaquePointers(a) === withOpaquePointers(b);
}

function withOpaquePointers(type: Type): Type {
  switch (type.kind) {
    case 'pointer':
      return pointerType(type.addressSpace);
    case 'array':
      return arrayType(type.count, withOpaquePointers(type.element));
    case 'vector':
      return vectorType(type.count, withOpaquePointers(type.element), type.scalable);
    case 'struct':
      return structType(type.members.map(withOpaquePointers), type.packed);
    case 'function': {
      const parameters = type.parameters.map(withOpaquePointers);
      return functionType(withOpaquePointers(type.result), parameters, type.variadic);
    }
    default:
      return type;
  }
}

/** The element type of a vector; any other type is its own scalar type. */
export function scalarType(type: Type): Type {
  return type.kind === 'vector' ? type.element : type;
}
