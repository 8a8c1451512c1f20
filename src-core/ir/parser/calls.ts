/** Reads calls, and what is written like one: debug records, and our `part` and `join`. */
import type { Attribute, Signature } from '../../model/detail.ts';
import { textOperand, type Operand } from '../../model/operand.ts';
import { shared } from '../../model/shared.ts';
import { functionType, pointerType, sameType, VOID } from '../../model/type.ts';
import type { FunctionType, Type } from '../../model/type.ts';
import { spellAttributes, spellPassing } from '../attributes.ts';
import { IR } from '../opcodes.ts';
import { readConvention, readFunctionAttributes, readValueAttributes } from './attributes.ts';
import type { Draft } from './draft.ts';
import type { Locals } from './locals.ts';
import { readMetadataText } from './metadata.ts';
import type { Reader } from './scope.ts';
import { acceptEllipsis, METADATA, readAddressSpace, readType, readValueType } from './types.ts';

const DEBUG_INTRINSIC = /^llvm\.dbg\.(value|declare|assign|label|addr)$/;
const DEBUG_RECORD = /^dbg_(value|declare|declare_value|assign|label)$/;
const PIECE_FUNCTION = /^spillway\.(part|join)((?:\.\d+)*)(?:\.|$)/;

export function readCall(reader: Reader, locals: Locals, draft: Draft): Type {
  const convention = readConvention(reader);
  const resultAttributes = readValueAttributes(reader);
  const addressSpace = readAddressSpace(reader);
  if (addressSpace) draft.detail.addressSpace = addressSpace;
  const written = readType(reader);
  draft.operands.push(locals.value(pointerType(addressSpace)));
  const { start } = reader;
  const { types, parameterAttributes } = readArguments(reader, locals, draft);
  const type = written.kind === 'function' ? written : functionType(written, types);
  if (!accepts(type, types)) throw reader.error(`the arguments do not fit ${type.text}`, start);
  const functionAttributes = readFunctionAttributes(reader, true);
  let signature: Signature = { type, resultAttributes, parameterAttributes, functionAttributes };
  if (convention) signature = { ...signature, convention };
  if (type.variadic)
    signature = { ...signature, variadicTypes: types.slice(type.parameters.length) };
  draft.detail.signature = knownSignature(reader, signature);
  if (reader.accept('[')) readBundles(reader, locals, draft);
  if (draft.opcode === IR.call) recogniseCallee(draft, type);
  return type.result;
}

/** Most calls have one of a few signatures. */
function knownSignature({ scope }: Reader, signature: Signature): Signature {
  const text = `${spellPassing(signature)}) ${spellAttributes(signature.functionAttributes)}`;
  const known = scope.signatures.get(text);
  if (!known) scope.signatures.set(text, shared(signature));
  return known ?? signature;
}

function accepts({ parameters, variadic }: FunctionType, types: readonly Type[]): boolean {
  if (variadic ? types.length < parameters.length : types.length !== parameters.length)
    return false;
  return parameters.every((parameter, index) => sameType(parameter, types[index]));
}

function readArguments(
  reader: Reader,
  locals: Locals,
  draft: Draft,
): { types: Type[]; parameterAttributes: (readonly Attribute[])[] } {
  const types: Type[] = [];
  const parameterAttributes: (readonly Attribute[])[] = [];
  reader.expect('(');
  reader.list(')', () => {
    // A `musttail` call passes on its caller's variadic arguments.
    if (draft.detail.flags?.includes('musttail') && acceptEllipsis(reader)) return;
    const type = readValueType(reader);
    types.push(type);
    parameterAttributes.push(readValueAttributes(reader));
    if (type === METADATA) readMetadataArgument(reader, locals, draft);
    else draft.operands.push(locals.value(type));
  });
  return { types, parameterAttributes };
}

function readMetadataArgument(reader: Reader, locals: Locals, draft: Draft): void {
  if (reader.is('metadata') && reader.value === 'DIArgList') {
    if (!awaitsDescribedValue(draft))
      throw reader.error('only a debug record may begin with a !DIArgList');
    reader.next();
    reader.expect('(');
    const values = reader.list(')', () => draft.operands.push(locals.typedValue()));
    draft.detail.indexes = [values.length];
  } else if (reader.is('metadata') || reader.at('!')) {
    draft.operands.push(textOperand(readMetadataText(reader)));
  } else {
    draft.operands.push(locals.typedValue());
  }
}

function awaitsDescribedValue({ opcode, operands, detail }: Draft): boolean {
  if (detail.indexes) return false;
  if (opcode === IR.dbg) return operands.length === 0;
  const callee = operands.length === 1 ? operands[0].constant : undefined;
  return callee?.kind === 'global' && DEBUG_INTRINSIC.test(callee.name);
}

function readBundles(reader: Reader, locals: Locals, draft: Draft): void {
  draft.detail.bundles = reader.list(']', () => {
    const tag = reader.takeText();
    reader.expect('(');
    const values = reader.list(')', () => draft.operands.push(readBundleValue(reader, locals)));
    return { tag, count: values.length };
  });
}

function readBundleValue(reader: Reader, locals: Locals): Operand {
  return reader.accept('metadata') ? textOperand(readMetadataText(reader)) : locals.typedValue();
}

function recogniseCallee(draft: Draft, type: FunctionType): void {
  const callee = draft.operands[0].constant;
  if (callee?.kind !== 'global' || draft.detail.bundles) return;
  const debug = type.result === VOID && DEBUG_INTRINSIC.exec(callee.name);
  const piece = PIECE_FUNCTION.exec(callee.name);
  if (debug) {
    draft.opcode = IR.dbg;
    draft.detail.operation = debug[1];
    draft.operands.shift();
  } else if (piece) {
    draft.opcode = piece[1] === 'part' ? IR.part : IR.join;
    draft.detail = { indexes: piece[2].split('.').slice(1).map(Number) };
    draft.operands.shift();
  }
}

/** `#dbg_value(…)`, whose last operand is its location. */
export function readDebugRecord(reader: Reader, locals: Locals, draft: Draft): void {
  const kind = DEBUG_RECORD.exec(reader.value);
  if (!kind) throw reader.expected('a debug record');
  draft.detail.operation = kind[1];
  reader.next();
  reader.expect('(');
  reader.list(')', () => readMetadataArgument(reader, locals, draft));
  const location = draft.operands.pop();
  if (location?.kind !== 'text')
    throw reader.error('a debug record ends with its location', draft.offset);
  draft.location = location.text;
}
