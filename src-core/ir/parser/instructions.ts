/** Reads one instruction, by a table of each opcode's syntax. */
import type { MetadataAttachment } from '../../model/detail.ts';
import type { Opcode } from '../../model/opcode.ts';
import { I1, vectorType, VOID, type SequenceType, type Type } from '../../model/type.ts';
import { CASTS, FLOAT_BINARY, INTEGER_BINARY, IR, irOpcode } from '../opcodes.ts';
import { readDebugRecord } from './calls.ts';
import { readPredicate, readWords } from './constants.ts';
import { CONTROL_SYNTAX } from './control.ts';
import type { Draft, Syntax } from './draft.ts';
import { INSTRUCTION_FLAGS, TAIL_MARKERS } from './keywords.ts';
import type { Locals } from './locals.ts';
import { MEMORY_SYNTAX, readValues } from './memory.ts';
import { readAttachment } from './metadata.ts';
import type { Reader } from './scope.ts';
import { readValueType } from './types.ts';

const readUnary: Syntax = (reader, locals, draft) => readValues(reader, locals, draft, 1)[0];

function readBinary(reader: Reader, locals: Locals, draft: Draft): Type {
  const type = readUnary(reader, locals, draft);
  reader.expect(',');
  draft.operands.push(locals.value(type));
  return type;
}

function readComparison(reader: Reader, locals: Locals, draft: Draft): Type {
  draft.detail.predicate = readPredicate(reader, draft.opcode.name);
  const type = readBinary(reader, locals, draft);
  return type.kind === 'vector' ? vectorType(type.count, I1, type.scalable) : I1;
}

function valueThenType(separator: string): Syntax {
  return (reader, locals, draft) => {
    draft.operands.push(locals.typedValue());
    reader.expect(separator);
    return readValueType(reader);
  };
}

function readPhi(reader: Reader, locals: Locals, { operands }: Draft): Type {
  const type = readValueType(reader);
  if (!reader.at('[')) return type;
  do {
    reader.expect('[');
    operands.push(locals.value(type));
    reader.expect(',');
    operands.push(locals.block());
    reader.expect(']');
  } while (reader.acceptOperandComma());
  return type;
}

/** Reads the indexes into an aggregate, and returns the type that they lead to. */
function readPath(reader: Reader, draft: Draft, aggregate: Type): Type {
  const indexes: number[] = [];
  let type = aggregate;
  reader.expect(',');
  do {
    const { start } = reader;
    const index = reader.takeCount('an index');
    const body = reader.resolve(type);
    if (body.kind === 'struct' && index < body.members.length) type = body.members[index];
    else if (body.kind === 'array' && index < body.count) type = body.element;
    else throw reader.error(`${type.text} has no member ${index}`, start);
    indexes.push(index);
  } while (reader.acceptOperandComma());
  draft.detail.indexes = indexes;
  return type;
}

function asVector(reader: Reader, { opcode, offset }: Draft, type: Type): SequenceType {
  if (type.kind === 'vector') return type;
  throw reader.error(`${opcode.name} needs a vector, not ${type.text}`, offset);
}

const VALUE_SYNTAX: Readonly<Record<string, Syntax>> = {
  fneg: readUnary,
  freeze: readUnary,
  icmp: readComparison,
  fcmp: readComparison,
  phi: readPhi,
  va_arg: valueThenType(','),
  select: (reader, locals, draft) => readValues(reader, locals, draft, 3)[1],
  extractelement: (reader, locals, draft) =>
    asVector(reader, draft, readValues(reader, locals, draft, 2)[0]).element,
  insertelement: (reader, locals, draft) =>
    asVector(reader, draft, readValues(reader, locals, draft, 3)[0]),
  shufflevector: (reader, locals, draft) => {
    const types = readValues(reader, locals, draft, 3);
    const [source, , mask] = types.map((type) => asVector(reader, draft, type));
    return vectorType(mask.count, source.element, mask.scalable);
  },
  extractvalue: (reader, locals, draft) =>
    readPath(reader, draft, readUnary(reader, locals, draft)),
  insertvalue: (reader, locals, draft) => {
    const [aggregate] = readValues(reader, locals, draft, 2);
    readPath(reader, draft, aggregate);
    return aggregate;
  },
};

const SYNTAX = new Map<string, { opcode: Opcode; syntax: Syntax }>();
for (const opcode of [...INTEGER_BINARY, ...FLOAT_BINARY]) {
  SYNTAX.set(opcode.name, { opcode, syntax: readBinary });
}
for (const opcode of CASTS) SYNTAX.set(opcode.name, { opcode, syntax: valueThenType('to') });
for (const [name, syntax] of Object.entries({
  ...VALUE_SYNTAX,
  ...MEMORY_SYNTAX,
  ...CONTROL_SYNTAX,
})) {
  SYNTAX.set(name, { opcode: irOpcode(name), syntax });
}

/** Fills in the draft from the opcode on, and returns the type of the result. */
export function readInstruction(reader: Reader, locals: Locals, draft: Draft): Type {
  if (reader.is('hash')) {
    draft.opcode = IR.dbg;
    readDebugRecord(reader, locals, draft);
    return VOID;
  }
  const marker = TAIL_MARKERS.has(reader.word) ? reader.take('word', 'a marker') : undefined;
  const row = SYNTAX.get(reader.word);
  if (!row || (marker && row.opcode !== IR.call)) {
    throw reader.expected(marker ? "'call'" : 'an instruction');
  }
  reader.next();
  draft.opcode = row.opcode;
  const flags = readWords(reader, INSTRUCTION_FLAGS);
  if (marker) draft.detail.flags = [marker, ...(flags ?? [])];
  else if (flags) draft.detail.flags = flags;
  const type = row.syntax(reader, locals, draft);
  readAttachments(reader, draft);
  return type;
}

function readAttachments(reader: Reader, draft: Draft): void {
  let metadata: MetadataAttachment[] | undefined;
  while (reader.accept(',')) {
    const attachment = readAttachment(reader);
    if (attachment.kind === 'dbg') draft.location = attachment.node;
    else (metadata ??= []).push(attachment);
  }
  if (metadata) draft.detail.metadata = metadata;
}
