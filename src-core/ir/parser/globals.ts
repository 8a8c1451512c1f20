/** Reads global variables, aliases and function headers. Bodies and aggregates are only skimmed. */
import type { Constant } from '../../model/constant.ts';
import type { Attribute, MetadataAttachment } from '../../model/detail.ts';
import { functionType, pointerType, type Type } from '../../model/type.ts';
import type { Writable } from '../../support/writable.ts';
import type { FunctionHeader, GlobalValue, GlobalVariable } from '../module.ts';
import { findIrOpcode } from '../opcodes.ts';
import * as attributes from './attributes.ts';
import { readConstant, readTypedConstant } from './constants.ts';
import { LINKAGES, words } from './keywords.ts';
import { readAttachment } from './metadata.ts';
import { Reader } from './scope.ts';
import { acceptEllipsis, readAddressSpace, readType, readValueType } from './types.ts';

type Shared = Omit<GlobalValue, 'kind' | 'span' | 'metadata' | 'clauses'> & {
  metadata: MetadataAttachment[];
  clauses: string[];
};
type Draft = Writable<Shared>;

const WITHOUT_MEANING = words('default dso_preemptable dllimport dllexport externally_initialized');
const SANITIZER_WORDS = words(
  'no_sanitize_address no_sanitize_hwaddress sanitize_memtag sanitize_address_dyninit',
);

function newDraft(line: number): Draft {
  const metadata: MetadataAttachment[] = [];
  const unset = { dsoLocal: false, threadLocal: false, addressSpace: 0 };
  return { name: '', line, linkage: 'external', metadata, clauses: [], ...unset };
}

/** Returns whether a linkage was written. */
function readQualifiers(reader: Reader, draft: Draft): boolean {
  const hasLinkage = LINKAGES.has(reader.word);
  if (hasLinkage) draft.linkage = reader.take('word', 'a linkage');
  for (;;) {
    const { word } = reader;
    if (word === 'addrspace') {
      draft.addressSpace = readAddressSpace(reader) ?? 0;
      continue;
    }
    if (word === 'hidden' || word === 'protected') draft.visibility = word;
    else if (word === 'unnamed_addr' || word === 'local_unnamed_addr') draft.unnamedAddress = word;
    else if (word === 'dso_local') draft.dsoLocal = true;
    else if (word === 'thread_local') draft.threadLocal = true;
    else if (!WITHOUT_MEANING.has(word)) return hasLinkage;
    reader.next();
    if (word === 'thread_local' && reader.accept('(')) {
      draft.threadLocalModel = reader.take('word', 'a model of thread-local storage');
      reader.expect(')');
    }
  }
}

/** Reads one of the clauses that variables and functions share, if one starts here. */
function readClause(reader: Reader, draft: Draft): boolean {
  const { start, word } = reader;
  if (reader.accept('section')) draft.section = reader.takeText();
  else if (reader.accept('partition') || reader.accept('code_model')) {
    reader.takeText();
    draft.clauses.push(word);
  } else if (reader.accept('align')) draft.alignment = attributes.readAlignment(reader);
  else if (SANITIZER_WORDS.has(word)) draft.clauses.push(reader.take('word', 'a clause'));
  else if (reader.accept('comdat')) {
    const named = reader.accept('(');
    draft.comdat = named ? reader.take('comdat', 'a comdat') : draft.name;
    if (named) reader.expect(')');
    reader.refer('comdat', draft.comdat, start);
  } else return false;
  return true;
}

/** Returns the attributes that follow them. */
function readTrailingClauses(reader: Reader, draft: Draft): Attribute[] {
  while (reader.accept(',')) {
    if (reader.is('metadata')) draft.metadata.push(readAttachment(reader));
    else if (!readClause(reader, draft)) throw reader.expected('a property of the global');
  }
  const found: Attribute[] = [];
  while (reader.is('hash') || reader.is('string')) found.push(attributes.readAttribute(reader));
  return found;
}

/** `@name = …`. */
export function readGlobal(reader: Reader): GlobalValue {
  const { start } = reader;
  const draft = newDraft(reader.line);
  draft.name = reader.take('global', 'a global name');
  reader.expect('=');
  const hasLinkage = readQualifiers(reader, draft);
  const keyword = reader.takeOneOf(GLOBAL_KINDS, "'global', 'constant', 'alias' or 'ifunc'");
  if (keyword === 'alias' || keyword === 'ifunc') {
    const valueType = readType(reader);
    reader.expect(',');
    const aliasee = findIrOpcode(reader.word)
      ? readConstant(reader, pointerType(draft.addressSpace))
      : readTypedConstant(reader);
    readTrailingClauses(reader, draft);
    return {
      ...draft,
      kind: keyword,
      span: { start, end: reader.previousEnd },
      valueType,
      aliasee,
    };
  }
  const valueType = readValueType(reader);
  const defined = !hasLinkage || (draft.linkage !== 'external' && draft.linkage !== 'extern_weak');
  const initializer = defined ? skimInitializer(reader, valueType) : (): undefined => undefined;
  const own = readTrailingClauses(reader, draft);
  const span = { start, end: reader.previousEnd };
  const constant = keyword === 'constant';
  return {
    ...draft,
    kind: 'variable',
    span,
    valueType,
    constant,
    attributes: own,
    defined,
    initializer,
  };
}

const GLOBAL_KINDS = words('global constant alias ifunc');

function skimInitializer(reader: Reader, type: Type): GlobalVariable['initializer'] {
  const { scope, source, place } = reader;
  let constant: Constant | undefined;
  if (reader.at('[') || reader.at('{') || reader.at('<')) reader.skipBracketed();
  else if (reader.accept('c')) reader.take('string', 'a string');
  else constant = readConstant(reader, type);
  return () => (constant ??= readConstant(new Reader(scope, source, place), type));
}

export interface Parameters {
  readonly types: Type[];
  readonly attributes: (readonly Attribute[])[];
  variadic: boolean;
}

/** From `(` to `)`. `readName` is called where each parameter's name would be. */
export function readParameters(reader: Reader, readName: (type: Type) => void): Parameters {
  const parameters: Parameters = { types: [], attributes: [], variadic: false };
  reader.expect('(');
  reader.list(')', () => {
    parameters.variadic = acceptEllipsis(reader);
    if (parameters.variadic) return;
    const type = readValueType(reader);
    parameters.types.push(type);
    parameters.attributes.push(attributes.readValueAttributes(reader));
    readName(type);
  });
  return parameters;
}

/** `define …` or `declare …`. */
export function readFunctionHeader(reader: Reader): FunctionHeader {
  const { start } = reader;
  const defined = reader.at('define');
  const draft = newDraft(reader.line);
  reader.next();
  while (!defined && reader.is('metadata')) draft.metadata.push(readAttachment(reader));
  readQualifiers(reader, draft);
  const convention = attributes.readConvention(reader);
  const resultAttributes = attributes.readValueAttributes(reader);
  const result = readType(reader);
  draft.name = reader.take('global', "the function's name");
  const open = reader.start;
  const parameters = readParameters(reader, () => reader.is('local') && reader.next());
  const parameterSpan = { start: open, end: reader.previousEnd };
  readQualifiers(reader, draft);
  const { functionAttributes, ...constants } = readFunctionClauses(reader, draft);
  const signature = {
    type: functionType(result, parameters.types, parameters.variadic),
    convention,
    resultAttributes,
    parameterAttributes: parameters.attributes,
    functionAttributes,
  };
  const body = defined ? skimBody(reader, draft) : undefined;
  const span = { start, end: reader.previousEnd };
  return {
    ...draft,
    kind: 'function',
    span,
    signature,
    defined,
    ...constants,
    parameterSpan,
    body,
  };
}

function readFunctionClauses(
  reader: Reader,
  draft: Draft,
): { functionAttributes: Attribute[]; prefix?: Constant; personality?: Constant } {
  const functionAttributes: Attribute[] = [];
  let prefix: Constant | undefined;
  let personality: Constant | undefined;
  for (;;) {
    functionAttributes.push(...attributes.readFunctionAttributes(reader, false));
    const { word } = reader;
    if (readClause(reader, draft)) continue;
    if (!/^(gc|prefix|prologue|personality)$/.test(word))
      return { functionAttributes, prefix, personality };
    reader.next();
    if (word === 'gc') reader.takeText();
    else if (word === 'prefix') prefix = readTypedConstant(reader);
    else if (word === 'personality') personality = readTypedConstant(reader);
    else readTypedConstant(reader);
    draft.clauses.push(word);
  }
}

function skimBody(reader: Reader, draft: Draft): FunctionHeader['body'] {
  while (reader.is('metadata')) draft.metadata.push(readAttachment(reader));
  const { start, line } = reader;
  if (!reader.at('{')) throw reader.expected("'{'");
  reader.skipBracketed();
  return { start, end: reader.previousEnd, line };
}
