/** Values that cross the ABI, and the calls to the runtime and to intrinsics that expansions make. */
import { IR } from '../../../ir/opcodes.ts';
import type { CallLayout } from '../../../isa/abi.ts';
import type { Constant, InlineAssembly } from '../../../model/constant.ts';
import {
  plainSignature,
  type Attribute,
  type InstrDetail,
  type Signature,
} from '../../../model/detail.ts';
import { constantOperand, type Operand } from '../../../model/operand.ts';
import { PTR, VOID, type Type, I16, structType } from '../../../model/type.ts';
import type { RuntimeHelper } from '../../target/runtime.ts';
import { assemble, extractBits, reinterpret } from './bits.ts';
import type { Builder } from './builder.ts';
import { memoryPieces } from './pieces.ts';
import { isRegisterVector } from './simd/packed.ts';
import { composite, operandOf, type PartShape, type Value } from './values.ts';

/** Whether selection passes and receives a value of this type without its being taken apart. */
export function travelsWhole(builder: Builder, type: Type): boolean {
  return builder.shapes.isLegal(type) || isRegisterVector(builder, type);
}

/** The operand that passes a value: itself if it is legal, else a `join` of its pieces. */
export function passValue(builder: Builder, value: Value, pieces: readonly PartShape[]): Operand {
  if (value.operand) return value.operand;
  const leaves = builder.shapes.leaves(value);
  const inputs = pieces.map((piece) => operandOf(extractBits(builder, leaves, piece)));
  const indexes = pieces.map(({ bitOffset }) => bitOffset);
  return operandOf(builder.emit(IR.join, value.type, inputs, { indexes }));
}

/** Takes an argument or a call's result apart into the pieces that it arrives in. */
export function receiveValue(
  builder: Builder,
  whole: Operand,
  type: Type,
  pieces: readonly PartShape[],
): Value {
  const leaves = pieces.map(({ type: pieceType, bitOffset }) => ({
    value: builder.emit(IR.part, pieceType, [whole], { indexes: [bitOffset] }),
    bitOffset,
  }));
  return assemble(builder, type, leaves);
}

export function resultPieces(
  builder: Builder,
  layout: CallLayout,
  type: Type,
): readonly PartShape[] {
  return layout.resultAddress === undefined
    ? layout.result.pieces
    : memoryPieces(type, builder.layout);
}

/** The pieces of an operand of inline assembly, which knows no ABI: its own legal parts. */
export function naturalPieces(builder: Builder, type: Type): PartShape[] {
  const pieces: PartShape[] = [];
  builder.shapes.build(type, (piece) => {
    pieces.push(piece);
    return composite(piece.type, []);
  });
  return pieces;
}

const ZERO_EXTENDED: readonly Attribute[] = [{ name: 'zeroext', text: 'zeroext' }];

function signatureFor(result: Type, args: readonly Value[]): Signature {
  return plainSignature(
    result,
    args.map(({ type }) => type),
  );
}

function emitCall(
  builder: Builder,
  callee: Constant,
  inputs: readonly Operand[],
  signature: Signature,
): Value {
  const operands = [constantOperand(callee), ...inputs];
  const detail: InstrDetail = { signature };
  if (signature.type.result !== VOID)
    return builder.emit(IR.call, signature.type.result, operands, detail);
  builder.effect(IR.call, operands, detail);
  return composite(VOID, []);
}

export function callAssembly(
  builder: Builder,
  assembly: InlineAssembly,
  result: Type,
  args: readonly Value[],
  parameterAttributes: Signature['parameterAttributes'] = args.map(() => []),
): Value {
  const inputs = args.map((value) => passValue(builder, value, naturalPieces(builder, value.type)));
  const signature = { ...signatureFor(result, args), parameterAttributes };
  const call = emitCall(builder, assembly, inputs, signature);
  if (result === VOID || builder.shapes.isLegal(result)) return call;
  return receiveValue(builder, operandOf(call), result, naturalPieces(builder, result));
}

export function runtimeHelper(builder: Builder, gnuName: string): RuntimeHelper | undefined {
  return builder.legality.runtime.helpers.get(gnuName);
}

/** Calls a function of the C library, or of the compiler's runtime by the name that libgcc has. */
export function callRuntime(
  builder: Builder,
  gnuName: string,
  result: Type,
  args: readonly Value[],
): Value {
  const helper = runtimeHelper(builder, gnuName) ?? { name: gnuName };
  if (helper.member !== undefined)
    return callHelper(builder, helper, structType([result, result]), args).parts[helper.member];
  if (!helper.halfAsInteger) return callHelper(builder, helper, result, args);
  const passed = (type: Type): Type => (type.text === 'half' ? I16 : type);
  const inputs = args.map((value) => reinterpret(builder, value, passed(value.type)));
  return reinterpret(builder, callHelper(builder, helper, passed(result), inputs), result);
}

function callHelper(
  builder: Builder,
  { name, convention }: RuntimeHelper,
  result: Type,
  args: readonly Value[],
): Value {
  const signature: Signature = {
    ...signatureFor(result, args),
    convention,
    parameterAttributes: args.map(({ type }) =>
      type.kind === 'int' && type.bits < 32 ? ZERO_EXTENDED : [],
    ),
  };
  const layout = builder.context.target.abi.layOut(signature, builder.layout);
  const inputs = args.map((value, index) =>
    passValue(builder, value, layout.arguments[index].pieces),
  );
  const call = emitCall(builder, { kind: 'global', type: PTR, name }, inputs, signature);
  builder.helpers.push(name);
  if (result === VOID || builder.shapes.isLegal(result)) return call;
  return receiveValue(builder, operandOf(call), result, resultPieces(builder, layout, result));
}

const FLOAT_SUFFIXES: Readonly<Record<string, string | undefined>> = {
  float: 'f32',
  double: 'f64',
};

/** As the name of an intrinsic spells it. */
function typeSuffix(type: Type): string {
  if (type.kind === 'vector') return `v${type.count}${typeSuffix(type.element)}`;
  return type.kind === 'pointer'
    ? `p${type.addressSpace}`
    : (FLOAT_SUFFIXES[type.text] ?? type.text);
}

/** Calls an intrinsic that selection takes. `overloads` are the types that its full name lists. */
export function callIntrinsic(
  builder: Builder,
  name: string,
  result: Type,
  args: readonly Value[],
  overloads: readonly Type[] = [args[args.length > 2 ? 1 : 0].type],
): Value {
  const suffixes = overloads.map((type) => `.${typeSuffix(type)}`).join('');
  return emitCall(
    builder,
    { kind: 'global', type: PTR, name: `llvm.${name}${suffixes}` },
    args.map(operandOf),
    signatureFor(result, args),
  );
}
