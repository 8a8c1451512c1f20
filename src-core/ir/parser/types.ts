/** Reads types. */
import * as types from '../../model/type.ts';
import type { FloatName, Type } from '../../model/type.ts';
import { spellName } from '../names.ts';
import { NESTING_LIMIT } from './lexer.ts';
import type { Reader } from './scope.ts';

/** LLVM's own limit. */
const WIDEST_INTEGER = 2 ** 23;

export const LABEL = types.otherType('label');
export const METADATA = types.otherType('metadata');
export const TOKEN = types.otherType('token');

const SIMPLE_TYPES = new Map<string, Type>(
  [
    ...[1, 8, 16, 32, 64].map(types.intType),
    ...Object.keys(types.FLOAT_BITS).map((name) => types.floatType(name as FloatName)),
    ...['x86_mmx', 'x86_amx'].map(types.otherType),
    ...[types.VOID, LABEL, METADATA, TOKEN],
  ].map((type) => [type.text, type]),
);

export function isTypeWord(word: string): boolean {
  return SIMPLE_TYPES.has(word) || word === 'ptr' || word === 'target' || /^i\d+$/.test(word);
}

export function readType(reader: Reader): Type {
  let type = readBaseType(reader);
  for (let depth = 0; depth < NESTING_LIMIT; depth++) {
    if (reader.at('*') || reader.at('addrspace')) {
      type = types.pointerType(readAddressSpace(reader) ?? 0, type);
      reader.expect('*');
      reader.scope.typedPointers = true;
    } else if (reader.accept('(')) {
      type = readFunctionType(reader, type);
    } else {
      return type;
    }
  }
  throw reader.error(`nested more than ${NESTING_LIMIT} deep`);
}

/** A type that a value can have. */
export function readValueType(reader: Reader): Type {
  const { start } = reader;
  const type = readType(reader);
  if (type.kind !== 'void' && type.kind !== 'function' && type !== LABEL) return type;
  throw reader.error(`a value cannot have the type ${type.text}`, start);
}

export function readAddressSpace(reader: Reader): number | undefined {
  if (!reader.accept('addrspace')) return undefined;
  reader.expect('(');
  // "A", "G" and "P" stand for spaces of the data layout, which are 0 on all our targets.
  const space = reader.is('string') ? (reader.next(), 0) : reader.takeCount('an address space');
  reader.expect(')');
  return space;
}

/** The spelling of the named type at this token. */
export function typeName(reader: Reader): string {
  return `%${reader.quoted ? spellName(reader.value) : reader.value}`;
}

function readBaseType(reader: Reader): Type {
  const simple = SIMPLE_TYPES.get(reader.word);
  if (simple) {
    reader.next();
    return simple;
  }
  if (reader.accept('ptr')) {
    const space = readAddressSpace(reader);
    return space ? types.pointerType(space) : types.PTR;
  }
  if (reader.is('local')) return readNamedType(reader);
  if (/^i\d+$/.test(reader.word)) return readIntegerType(reader);
  return reader.nested(() => readCompositeType(reader));
}

function readNamedType(reader: Reader): Type {
  const name = typeName(reader);
  const alias = reader.scope.typeAliases.get(name);
  if (!alias) reader.refer('type', name);
  reader.next();
  return alias ?? types.namedType(name);
}

function readIntegerType(reader: Reader): Type {
  const bits = Number(reader.word.slice(1));
  if (bits < 1 || bits > WIDEST_INTEGER) {
    throw reader.error(`an integer must have from 1 to ${WIDEST_INTEGER} bits`);
  }
  reader.next();
  return types.intType(bits);
}

function readCompositeType(reader: Reader): Type {
  if (reader.accept('[')) return types.arrayType(...readSequence(reader, ']'));
  if (reader.at('{')) return types.structType(readMembers(reader));
  if (reader.at('target')) return readTargetType(reader);
  if (!reader.accept('<')) throw reader.expected('a type');
  if (!reader.at('{')) return readVectorType(reader);
  const members = readMembers(reader);
  reader.expect('>');
  return types.structType(members, true);
}

function readSequence(reader: Reader, close: string): [number, Type] {
  const count = reader.takeCount('the number of elements');
  reader.expect('x');
  const element = readValueType(reader);
  reader.expect(close);
  return [count, element];
}

function readVectorType(reader: Reader): Type {
  const { start } = reader;
  const scalable = reader.accept('vscale');
  if (scalable) reader.expect('x');
  const [count, element] = readSequence(reader, '>');
  if (count === 0 || count >= 2 ** 32 || !['int', 'float', 'pointer'].includes(element.kind)) {
    throw reader.error(`there is no vector of ${count} x ${element.text}`, start);
  }
  return types.vectorType(count, element, scalable);
}

function readMembers(reader: Reader): Type[] {
  reader.expect('{');
  return reader.list('}', () => readValueType(reader));
}

function readTargetType(reader: Reader): Type {
  const { start } = reader;
  reader.next();
  if (!reader.at('(')) throw reader.expected("'('");
  reader.skipBracketed();
  return types.otherType(reader.textFrom(start));
}

function readFunctionType(reader: Reader, result: Type): Type {
  const listed = reader.nested(() =>
    reader.list(')', () => (acceptEllipsis(reader) ? undefined : readValueType(reader))),
  );
  const parameters = listed.filter((type) => type !== undefined);
  return types.functionType(result, parameters, parameters.length < listed.length);
}

/** Accepts the `...` that ends a list of parameters. */
export function acceptEllipsis(reader: Reader): boolean {
  if (!reader.accept('...')) return false;
  if (!reader.at(')')) throw reader.expected("')'");
  return true;
}
