/** Reads terminators and the instructions of exception handling. */
import { VOID, type Type } from '../../model/type.ts';
import { readCall } from './calls.ts';
import type { Draft, Syntax } from './draft.ts';
import type { Locals } from './locals.ts';
import type { Reader } from './scope.ts';
import { readValueType, TOKEN } from './types.ts';

function readLabels(reader: Reader, locals: Locals, { operands }: Draft): void {
  reader.expect('[');
  reader.list(']', () => operands.push(locals.label()));
}

function readBranch(reader: Reader, locals: Locals, { operands }: Draft): Type {
  if (!reader.at('label')) {
    operands.push(locals.typedValue());
    reader.expect(',');
    operands.push(locals.label());
    reader.expect(',');
  }
  operands.push(locals.label());
  return VOID;
}

function readSwitch(reader: Reader, locals: Locals, { operands }: Draft): Type {
  const readPair = (): void => {
    operands.push(locals.typedValue());
    reader.expect(',');
    operands.push(locals.label());
  };
  readPair();
  reader.expect('[');
  while (!reader.accept(']')) readPair();
  return VOID;
}

function readLandingPad(reader: Reader, locals: Locals, { operands, detail }: Draft): Type {
  const type = readValueType(reader);
  const handlers: string[] = [];
  if (reader.accept('cleanup')) detail.flags = ['cleanup'];
  while (reader.at('catch') || reader.at('filter')) {
    handlers.push(reader.take('word', 'a clause'));
    operands.push(locals.typedValue());
  }
  detail.handlers = handlers;
  return type;
}

function readToken(reader: Reader, locals: Locals, draft: Draft, keyword: string): void {
  reader.expect(keyword);
  draft.operands.push(locals.value(TOKEN));
}

function readPad(reader: Reader, locals: Locals, draft: Draft): Type {
  readToken(reader, locals, draft, 'within');
  reader.expect('[');
  reader.list(']', () => draft.operands.push(locals.typedValue()));
  return TOKEN;
}

/** Where there is no unwind block, the flag `to-caller` says so. */
function readUnwind(reader: Reader, locals: Locals, draft: Draft): void {
  reader.expect('unwind');
  if (reader.accept('to')) {
    reader.expect('caller');
    draft.detail.flags = ['to-caller'];
  } else {
    draft.operands.push(locals.label());
  }
}

function readBranchingCall(reader: Reader, locals: Locals, draft: Draft): Type {
  const type = readCall(reader, locals, draft);
  reader.expect('to');
  draft.operands.push(locals.label());
  if (draft.opcode.name === 'callbr') {
    readLabels(reader, locals, draft);
  } else {
    reader.expect('unwind');
    draft.operands.push(locals.label());
  }
  return type;
}

export const CONTROL_SYNTAX: Readonly<Record<string, Syntax>> = {
  br: readBranch,
  switch: readSwitch,
  call: readCall,
  invoke: readBranchingCall,
  callbr: readBranchingCall,
  landingpad: readLandingPad,
  catchpad: readPad,
  cleanuppad: readPad,
  unreachable: () => VOID,
  ret: (reader, locals, { operands }) => {
    // `void ()* @f` is a value.
    if (reader.at('void') && reader.peekCharacter() !== '(') reader.next();
    else operands.push(locals.typedValue());
    return VOID;
  },
  resume: (_, locals, { operands }) => {
    operands.push(locals.typedValue());
    return VOID;
  },
  indirectbr: (reader, locals, draft) => {
    draft.operands.push(locals.typedValue());
    reader.expect(',');
    readLabels(reader, locals, draft);
    return VOID;
  },
  catchswitch: (reader, locals, draft) => {
    readToken(reader, locals, draft, 'within');
    readLabels(reader, locals, draft);
    readUnwind(reader, locals, draft);
    return TOKEN;
  },
  catchret: (reader, locals, draft) => {
    readToken(reader, locals, draft, 'from');
    reader.expect('to');
    draft.operands.push(locals.label());
    return VOID;
  },
  cleanupret: (reader, locals, draft) => {
    readToken(reader, locals, draft, 'from');
    readUnwind(reader, locals, draft);
    return VOID;
  },
};
