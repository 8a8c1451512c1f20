/** Spells constants as LLVM does. */
import { signedValue, type Constant, type ConstantExpression } from '../../model/constant.ts';
import type { Type } from '../../model/type.ts';
import { BINARY64 } from '../../support/binary-format.ts';
import * as floats from '../float-bits.ts';
import { quoteBytes, quoteText, spellNameOrNumber } from '../names.ts';
import { CASTS, irOpcode } from '../opcodes.ts';

export function printTypedConstant(constant: Constant): string {
  return `${constant.type.text} ${printConstant(constant)}`;
}

export function printGlobalName(name: string): string {
  return `@${spellNameOrNumber(name)}`;
}

/** Without its type. */
export function printConstant(constant: Constant): string {
  switch (constant.kind) {
    case 'int':
      if (constant.type.kind === 'pointer')
        return printIntegerPointer(constant.value, constant.type);
      return constant.type.text === 'i1' ? `${constant.value !== 0n}` : `${signedValue(constant)}`;
    case 'float':
      return printFloat(constant.bits, constant.type);
    case 'zero':
      return 'zeroinitializer';
    case 'global':
      return `${constant.wrapper ? `${constant.wrapper} ` : ''}${printGlobalName(constant.name)}`;
    case 'aggregate':
      return printAggregate(constant);
    case 'splat':
      return `splat (${printTypedConstant(constant.element)})`;
    case 'bytes':
      return `c${quoteBytes(constant.bytes)}`;
    case 'block-address':
      return `blockaddress(${printGlobalName(constant.function)}, %${spellNameOrNumber(constant.block)})`;
    case 'expression':
      return printExpression(constant);
    case 'asm': {
      const strings = `${quoteText(constant.template)}, ${quoteText(constant.constraints)}`;
      return ['asm', ...constant.flags, strings].join(' ');
    }
    default:
      return constant.kind;
  }
}

function printIntegerPointer(value: bigint, type: Type): string {
  return `inttoptr (i64 ${BigInt.asIntN(64, value)} to ${type.text})`;
}

function printAggregate({ type, elements, packed }: Constant & { kind: 'aggregate' }): string {
  const list = elements.map(printTypedConstant).join(', ');
  if (type.kind === 'array') return `[${list}]`;
  if (type.kind === 'vector') return `<${list}>`;
  const body = elements.length > 0 ? `{ ${list} }` : '{}';
  return (type.kind === 'struct' ? type.packed : packed) ? `<${body}>` : body;
}

function printExpression(expression: ConstantExpression): string {
  const { opcode, flags = [], predicate, elementType, indexes = [] } = expression;
  const head = [opcode, ...flags, ...(predicate ? [predicate] : [])].join(' ');
  const operands = expression.operands.map(printTypedConstant);
  if (CASTS.has(irOpcode(opcode))) return `${head} (${operands[0]} to ${expression.type.text})`;
  if (!elementType) return `${head} (${[...operands, ...indexes].join(', ')})`;
  const marked = operands.map((text, at) => (indexes.includes(at) ? `inrange ${text}` : text));
  return `${head} (${[elementType.text, ...marked].join(', ')})`;
}

function printFloat(bits: bigint, type: Type): string {
  if (type.kind !== 'float') return 'zeroinitializer';
  const prefix = floats.HEX_PREFIXES[type.text];
  if (prefix) {
    return `0x${prefix}${hex(type.bits === 128 ? floats.swapHalves(bits) : bits, type.bits)}`;
  }
  const { SINGLE_FORMAT, DOUBLE_FORMAT } = floats;
  const double =
    (type.bits === 32 && floats.convertExactly(bits, SINGLE_FORMAT, DOUBLE_FORMAT)) || bits;
  const value = BINARY64.toNumber(double);
  const sign = Object.is(value, -0) ? '-' : '';
  const decimal =
    sign +
    value
      .toExponential(6)
      .replace(/e([-+])(\d)$/, (_, mark: string, digit: string) => `e${mark}0${digit}`);
  return Number.isFinite(value) && Number(decimal) === value ? decimal : `0x${hex(double, 64)}`;
}

function hex(value: bigint, bits: number): string {
  return value
    .toString(16)
    .toUpperCase()
    .padStart(bits / 4, '0');
}
