/** Reads the instructions that allocate, address and access memory. */
import { I1, pointerType, scalarType, structType, vectorType, VOID } from '../../model/type.ts';
import type { Type } from '../../model/type.ts';
import { readAlignment } from './attributes.ts';
import type { Draft, Syntax } from './draft.ts';
import { ATOMIC_OPERATIONS, ORDERINGS } from './keywords.ts';
import type { Locals } from './locals.ts';
import type { Reader } from './scope.ts';
import { readAddressSpace, readType, readValueType } from './types.ts';

/** Reads values with commas between them, and returns their types. */
export function readValues(reader: Reader, locals: Locals, draft: Draft, count: number): Type[] {
  const types: Type[] = [];
  while (types.length < count) {
    if (types.length > 0) reader.expect(',');
    const type = readValueType(reader);
    draft.operands.push(locals.value(type));
    types.push(type);
  }
  return types;
}

function readOrdering(reader: Reader, { detail }: Draft): void {
  if (reader.accept('syncscope')) {
    reader.expect('(');
    detail.syncScope = reader.takeText();
    reader.expect(')');
  }
  detail.ordering = reader.takeOneOf(ORDERINGS, 'an atomic ordering');
}

function readOptionalAlignment(reader: Reader, { detail }: Draft): void {
  if (!reader.acceptOperandComma()) return;
  reader.expect('align');
  detail.alignment = readAlignment(reader);
}

/** An access is atomic when it has an ordering, so the keyword is not kept as a flag. */
function finishAccess(reader: Reader, draft: Draft): void {
  const { detail } = draft;
  if (detail.flags?.includes('atomic')) {
    detail.flags = detail.flags.filter((flag) => flag !== 'atomic');
    readOrdering(reader, draft);
  }
  readOptionalAlignment(reader, draft);
}

function readAlloca(reader: Reader, locals: Locals, draft: Draft): Type {
  let addressSpace = 0;
  draft.detail.elementType = readValueType(reader);
  while (reader.acceptOperandComma()) {
    if (reader.accept('align')) draft.detail.alignment = readAlignment(reader);
    else if (reader.at('addrspace')) addressSpace = readAddressSpace(reader) ?? 0;
    else if (draft.operands.length === 0) draft.operands.push(locals.typedValue());
    else throw reader.expected("'align' or 'addrspace'");
  }
  return pointerType(addressSpace);
}

function readElementPointer(reader: Reader, locals: Locals, draft: Draft): Type {
  draft.detail.elementType = readType(reader);
  reader.expect(',');
  do draft.operands.push(locals.typedValue());
  while (reader.acceptOperandComma());
  const first = locals.typeOf(draft.operands[0]);
  const base = scalarType(first);
  if (base.kind !== 'pointer') {
    throw reader.error(`getelementptr needs a pointer, not ${first.text}`, draft.offset);
  }
  const pointer = base.pointee ? pointerType(base.addressSpace) : base;
  for (const operand of draft.operands) {
    const lanes = locals.typeOf(operand);
    if (lanes.kind === 'vector') return vectorType(lanes.count, pointer, lanes.scalable);
  }
  return pointer;
}

export const MEMORY_SYNTAX: Readonly<Record<string, Syntax>> = {
  alloca: readAlloca,
  getelementptr: readElementPointer,
  load: (reader, locals, draft) => {
    const type = readValueType(reader);
    reader.expect(',');
    draft.operands.push(locals.typedValue());
    finishAccess(reader, draft);
    return type;
  },
  store: (reader, locals, draft) => {
    readValues(reader, locals, draft, 2);
    finishAccess(reader, draft);
    return VOID;
  },
  fence: (reader, _, draft) => {
    readOrdering(reader, draft);
    return VOID;
  },
  cmpxchg: (reader, locals, draft) => {
    const [, type] = readValues(reader, locals, draft, 3);
    readOrdering(reader, draft);
    draft.detail.failureOrdering = reader.takeOneOf(ORDERINGS, 'the ordering on failure');
    readOptionalAlignment(reader, draft);
    return structType([type, I1]);
  },
  atomicrmw: (reader, locals, draft) => {
    draft.detail.operation = reader.takeOneOf(ATOMIC_OPERATIONS, 'an atomic operation');
    const [, type] = readValues(reader, locals, draft, 2);
    readOrdering(reader, draft);
    readOptionalAlignment(reader, draft);
    return type;
  },
};
