/** Reads constants and constant expressions. */
import { intConstant, type Constant, type ConstantExpression } from '../../model/constant.ts';
import { I8, sameType, type FloatType, type IntType, type Type } from '../../model/type.ts';
import { BINARY64 } from '../../support/binary-format.ts';
import type { Writable } from '../../support/writable.ts';
import * as floats from '../float-bits.ts';
import { unescapeBytes } from '../names.ts';
import { CASTS, findIrOpcode, IR } from '../opcodes.ts';
import { FLOAT_PREDICATES, INSTRUCTION_FLAGS, INTEGER_PREDICATES, words } from './keywords.ts';
import type { Reader } from './scope.ts';
import { readType, readValueType, TOKEN } from './types.ts';

const CONSTANT_WORDS = words(
  'true false null none undef poison zeroinitializer c asm blockaddress splat ptrauth ' +
    'dso_local_equivalent no_cfi',
);
const ASSEMBLY_FLAGS = words('sideeffect alignstack inteldialect unwind');
const NUMBER = /^([-+\d]|[us]0x)/;
/** Enough for the widest integer. Converting digits takes more than linear time. */
const LONGEST_NUMBER = 100_000;

export function isConstantWord(word: string): boolean {
  return CONSTANT_WORDS.has(word) || NUMBER.test(word) || findIrOpcode(word) !== undefined;
}

export function readTypedConstant(reader: Reader): Constant {
  return readConstant(reader, readValueType(reader));
}

export function readConstant(reader: Reader, type: Type): Constant {
  if (reader.is('global')) return { kind: 'global', type, name: readGlobalName(reader, type) };
  if (NUMBER.test(reader.word)) return readNumber(reader, type);
  return readKeywordConstant(reader, type) ?? reader.nested(() => readComposite(reader, type));
}

function demand(reader: Reader, fits: boolean, type: Type, start = reader.start): void {
  if (!fits) throw reader.error(`this constant cannot have the type ${type.text}`, start);
}

function readGlobalName(reader: Reader, type: Type): string {
  demand(reader, type.kind === 'pointer', type);
  if (reader.is('global')) reader.refer('global', reader.value);
  return reader.take('global', 'a global name');
}

function readNumber(reader: Reader, type: Type): Constant {
  if (reader.word.length > LONGEST_NUMBER) {
    throw reader.error(`a number may have at most ${LONGEST_NUMBER} digits`);
  }
  let constant: Constant | undefined;
  if (type.kind === 'int') constant = integerFrom(reader.word, type);
  else if (type.kind === 'float') constant = floatFrom(reader.word, type);
  if (!constant) throw reader.error(`this is not a constant of type ${type.text}`);
  reader.next();
  return constant;
}

function integerFrom(word: string, type: IntType): Constant | undefined {
  if (/^-?\d+$/.test(word)) return intConstant(type, BigInt(word));
  if (!/^[us]0x[\da-f]+$/i.test(word)) return undefined;
  const value = BigInt(word.slice(1));
  const signed = word.startsWith('s');
  return intConstant(type, signed ? BigInt.asIntN(value.toString(2).length, value) : value);
}

function floatFrom(word: string, type: FloatType): Constant | undefined {
  const [, prefix, digits] = /^0x([HRKLM]?)([\da-fA-F]+)$/.exec(word) ?? [];
  if (prefix) {
    if (prefix !== floats.HEX_PREFIXES[type.text] || digits.length > type.bits / 4)
      return undefined;
    const bits = BigInt(`0x${digits}`);
    return { kind: 'float', type, bits: type.bits === 128 ? floats.swapHalves(bits) : bits };
  }
  if (digits ? digits.length > 16 : !/^[-+]?\d+\.\d*(e[-+]?\d+)?$/i.test(word)) return undefined;
  const double = digits ? BigInt(word) : BINARY64.fromNumber(Number(word));
  const format = floats.FLOAT_FORMATS[type.text];
  const bits = format && floats.convertExactly(double, floats.DOUBLE_FORMAT, format);
  return bits === undefined ? undefined : { kind: 'float', type, bits };
}

function readKeywordConstant(reader: Reader, type: Type): Constant | undefined {
  const { word, start } = reader;
  switch (word) {
    case 'true':
    case 'false':
      demand(reader, type.text === 'i1', type);
      reader.next();
      return { kind: 'int', type, value: word === 'true' ? 1n : 0n };
    case 'null':
    case 'none':
      demand(reader, word === 'null' ? type.kind === 'pointer' : type === TOKEN, type);
      reader.next();
      return { kind: word, type };
    case 'undef':
    case 'poison':
      reader.next();
      return { kind: word, type };
    case 'zeroinitializer':
      reader.next();
      return zeroOf(type);
    case 'c': {
      reader.next();
      const bytes = unescapeBytes(reader.take('string', 'a string'));
      const fits = type.kind === 'array' && type.element === I8 && type.count === bytes.length;
      if (fits) return { kind: 'bytes', type, bytes };
      throw reader.error(`a string of ${bytes.length} bytes cannot be ${type.text}`, start);
    }
    case 'dso_local_equivalent':
    case 'no_cfi':
      reader.next();
      return { kind: 'global', type, name: readGlobalName(reader, type), wrapper: word };
    case 'blockaddress':
      return readBlockAddress(reader, type);
    case 'asm':
      return readInlineAssembly(reader, type);
    default:
      return undefined;
  }
}

function zeroOf(type: Type): Constant {
  if (type.kind === 'int') return intConstant(type, 0);
  if (type.kind === 'float') return { kind: 'float', type, bits: 0n };
  return { kind: type.kind === 'pointer' ? 'null' : 'zero', type };
}

function readBlockAddress(reader: Reader, type: Type): Constant {
  reader.next();
  reader.expect('(');
  const name = readGlobalName(reader, type);
  reader.expect(',');
  const block = reader.take('local', 'a block');
  reader.expect(')');
  return { kind: 'block-address', type, function: name, block };
}

function readInlineAssembly(reader: Reader, type: Type): Constant {
  demand(reader, type.kind === 'pointer', type);
  reader.next();
  const flags = readWords(reader, ASSEMBLY_FLAGS) ?? [];
  const template = reader.takeText();
  reader.expect(',');
  return { kind: 'asm', type, template, constraints: reader.takeText(), flags };
}

/** The run of words from a family that starts here, if there is one. */
export function readWords(reader: Reader, family: ReadonlySet<string>): string[] | undefined {
  let found: string[] | undefined;
  for (; family.has(reader.word); reader.next()) (found ??= []).push(reader.word);
  return found;
}

function readComposite(reader: Reader, type: Type): Constant {
  if (reader.at('[') || reader.at('{') || reader.at('<')) return readAggregate(reader, type);
  if (reader.at('ptrauth') || findIrOpcode(reader.word)) return readExpression(reader, type);
  const { start } = reader;
  if (!reader.accept('splat')) throw reader.expected(`a value of type ${type.text}`);
  reader.expect('(');
  const element = readTypedConstant(reader);
  reader.expect(')');
  demand(reader, type.kind === 'vector' && sameType(type.element, element.type), type, start);
  return { kind: 'splat', type, element };
}

function readAggregate(reader: Reader, type: Type): Constant {
  const { start, word: open } = reader;
  reader.next();
  const packed = open === '<' && reader.accept('{');
  const close = packed ? '}' : ']}>'['[{<'.indexOf(open)];
  const elements = reader.list(close, () => readTypedConstant(reader));
  if (packed) reader.expect('>');
  const body = reader.resolve(type);
  const fits =
    body.kind === 'struct'
      ? close === '}' &&
        body.packed === packed &&
        matches(elements, body.members.length, (at) => body.members[at])
      : (body.kind === 'array' ? close === ']' : body.kind === 'vector' && close === '>') &&
        'count' in body &&
        matches(elements, body.count, () => body.element);
  // While the module is skimmed, a named type may be defined further on.
  demand(reader, fits || (body.kind === 'named' && !!reader.scope.pending), type, start);
  return packed
    ? { kind: 'aggregate', type, elements, packed }
    : { kind: 'aggregate', type, elements };
}

function matches(elements: Constant[], count: number, typeAt: (index: number) => Type): boolean {
  return elements.length === count && elements.every(({ type }, at) => sameType(type, typeAt(at)));
}

/** How many operands an expression takes, where that is not two. */
const ARITIES: Readonly<Record<string, readonly [number, number] | undefined>> = {
  getelementptr: [1, Infinity],
  ptrauth: [2, 5],
  fneg: [1, 1],
  extractvalue: [1, 1],
  select: [3, 3],
  insertelement: [3, 3],
  shufflevector: [3, 3],
};

function readExpression(reader: Reader, type: Type): Constant {
  const { start, word: opcode } = reader;
  const row = findIrOpcode(opcode);
  reader.next();
  const expression: Writable<ConstantExpression> = {
    kind: 'expression',
    type,
    opcode,
    operands: [],
  };
  const flags = readExpressionFlags(reader);
  if (flags.length > 0) expression.flags = flags;
  if (row === IR.icmp || row === IR.fcmp) expression.predicate = readPredicate(reader, opcode);
  reader.expect('(');
  if (row && CASTS.has(row)) {
    expression.operands = [readTypedConstant(reader)];
    reader.expect('to');
    demand(reader, sameType(readType(reader), type), type, start);
    reader.expect(')');
    return expression;
  }
  if (row === IR.getelementptr) {
    demand(reader, type.kind === 'pointer' || type.kind === 'vector', type, start);
    expression.elementType = readType(reader);
    reader.expect(',');
  }
  readExpressionOperands(reader, expression);
  const [least, most] = ARITIES[opcode] ?? [2, 2];
  const { length } = expression.operands;
  if (length >= least && length <= most) return expression;
  throw reader.error(`${opcode} cannot take ${length} operands`, start);
}

function readExpressionFlags(reader: Reader): string[] {
  const flags = readWords(reader, INSTRUCTION_FLAGS) ?? [];
  const { start } = reader;
  if (reader.accept('inrange')) {
    if (!reader.at('(')) throw reader.expected("'('");
    reader.skipBracketed();
    flags.push(reader.textFrom(start));
  }
  return flags;
}

/** `indexes` gets the path of an aggregate operation, or the operand that is marked `inrange`. */
function readExpressionOperands(reader: Reader, expression: Writable<ConstantExpression>): void {
  const operands: Constant[] = [];
  const indexes: number[] = [];
  reader.list(')', () => {
    if (reader.accept('inrange')) indexes.push(operands.length);
    if (/^\d/.test(reader.word)) indexes.push(reader.takeCount());
    else operands.push(readTypedConstant(reader));
  });
  expression.operands = operands;
  if (indexes.length > 0) expression.indexes = indexes;
}

export function readPredicate(reader: Reader, opcode: string): string {
  return reader.takeOneOf(opcode === 'icmp' ? INTEGER_PREDICATES : FLOAT_PREDICATES, 'a predicate');
}
