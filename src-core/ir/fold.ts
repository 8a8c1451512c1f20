/** Evaluates constants as far as a linker could: to an integer, or to symbols plus an integer. */
import { signedValue, type Constant, type ConstantExpression } from '../model/constant.ts';
import type { Type } from '../model/type.ts';
import type { DataLayout } from './data-layout.ts';

export type SymbolConstant = Constant & { readonly kind: 'global' | 'block-address' };

/** `symbol - minus + offset`. */
export interface LinkValue {
  readonly symbol?: SymbolConstant;
  readonly minus?: SymbolConstant;
  readonly offset: bigint;
}

/** Undefined for aggregates, and for expressions that only running code can compute. */
export function linkValue(constant: Constant, layout: DataLayout): LinkValue | undefined {
  switch (constant.kind) {
    case 'int':
      return { offset: signedValue(constant) };
    case 'float':
      return { offset: constant.bits };
    case 'global':
    case 'block-address':
      return { symbol: constant, offset: 0n };
    case 'null':
    case 'zero':
    case 'undef':
    case 'poison':
      return isScalar(constant.type) ? { offset: 0n } : undefined;
    case 'expression':
      return isScalar(constant.type) ? expressionValue(constant, layout) : undefined;
    default:
      return undefined;
  }
}

function isScalar({ kind }: Type): boolean {
  return kind === 'int' || kind === 'pointer' || kind === 'float';
}

function expressionValue(
  expression: ConstantExpression,
  layout: DataLayout,
): LinkValue | undefined {
  const values = expression.operands.map((operand) => linkValue(operand, layout));
  if (!values.every((value) => value !== undefined)) return undefined;
  const value = combine(expression, values, layout);
  if (!value || value.symbol) return value;
  return { ...value, offset: BigInt.asIntN(layout.bitsOf(expression.type), value.offset) };
}

function combine(
  expression: ConstantExpression,
  [first, ...rest]: readonly LinkValue[],
  layout: DataLayout,
): LinkValue | undefined {
  const [second] = rest;
  const fromBits = layout.bitsOf(expression.operands[0].type);
  switch (expression.opcode) {
    case 'getelementptr': {
      if (!expression.elementType || rest.some(({ symbol }) => symbol)) return undefined;
      const indexes = rest.map(({ offset }) => offset);
      return {
        ...first,
        offset: first.offset + indexedOffset(expression.elementType, indexes, layout),
      };
    }
    case 'bitcast':
    case 'addrspacecast':
    case 'trunc':
      return first;
    case 'ptrtoint':
    case 'ptrtoaddr':
    case 'inttoptr':
    case 'zext':
      if (!first.symbol) return { offset: BigInt.asUintN(fromBits, first.offset) };
      return fromBits < layout.pointerBits ? undefined : first;
    case 'sext':
      return first.symbol ? undefined : first;
    case 'add':
      if (first.symbol && second.symbol) return undefined;
      return { ...(first.symbol ? first : second), offset: first.offset + second.offset };
    case 'sub':
      if (second.minus || (second.symbol && (first.minus || !first.symbol))) return undefined;
      return {
        ...first,
        minus: second.symbol ?? first.minus,
        offset: first.offset - second.offset,
      };
    default:
      if (!second || first.symbol || second.symbol) return undefined;
      return arithmetic(expression.opcode, first.offset, second.offset);
  }
}

function arithmetic(opcode: string, a: bigint, b: bigint): LinkValue | undefined {
  if (opcode === 'mul') return { offset: a * b };
  if (opcode === 'and') return { offset: a & b };
  if (opcode === 'or') return { offset: a | b };
  if (opcode === 'xor') return { offset: a ^ b };
  return opcode === 'shl' && b >= 0n && b < 128n ? { offset: a << b } : undefined;
}

/** The bytes that a `getelementptr` with constant indexes adds. */
function indexedOffset(elementType: Type, indexes: readonly bigint[], layout: DataLayout): bigint {
  if (indexes.length === 0) return 0n;
  let type = elementType;
  let offset = indexes[0] === 0n ? 0n : indexes[0] * BigInt(layout.sizeOf(type));
  for (const index of indexes.slice(1)) {
    const isStruct = layout.resolve(type).kind === 'struct';
    const member = layout.member(type, isStruct ? Number(index) : 1);
    offset += BigInt(member.offset) * (isStruct ? 1n : index);
    type = member.type;
  }
  return offset;
}
