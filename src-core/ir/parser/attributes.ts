/** Reads attributes and calling conventions. Unknown attributes are kept, for newer producers. */
import type { Attribute } from '../../model/detail.ts';
import { findIrOpcode } from '../opcodes.ts';
import { isConstantWord } from './constants.ts';
import { words } from './keywords.ts';
import type { Reader } from './scope.ts';
import { isTypeWord, readType } from './types.ts';

const NO_ATTRIBUTES: readonly Attribute[] = [];

const TAKES_TYPE = words('byval byref sret inalloca preallocated elementtype');
const CONVENTION = /^(\w*cc|cc\d+|(amdgpu|ptx|spir)_\w+|\w+_pcs\w*|hhvm_c)$/;
const ENDS_FUNCTION_ATTRIBUTES = words(
  'to tail musttail notail section partition comdat align gc prefix prologue personality ' +
    'define declare attributes target module source_filename uselistorder uselistorder_bb',
);

export function readConvention(reader: Reader): string | undefined {
  const { word } = reader;
  if (!CONVENTION.test(word)) return undefined;
  reader.next();
  if (word === 'cc') return `cc ${reader.takeCount('the number of a calling convention')}`;
  return word === 'ccc' ? undefined : word;
}

/** The attributes of a parameter, an argument or a result: up to the next type or value. */
export function readValueAttributes(reader: Reader): readonly Attribute[] {
  let attributes: Attribute[] | undefined;
  while (reader.is('string') || (reader.is('word') && !endsValueAttributes(reader.word))) {
    (attributes ??= []).push(readAttribute(reader));
  }
  return attributes ?? NO_ATTRIBUTES;
}

function endsValueAttributes(word: string): boolean {
  if (word === 'noundef') return false; // by far the commonest
  return isTypeWord(word) || isConstantWord(word) || word === 'addrspace';
}

/** After a call, a word that opens a line begins the next instruction. */
export function readFunctionAttributes(reader: Reader, ofCall: boolean): readonly Attribute[] {
  let attributes: Attribute[] | undefined;
  while (atFunctionAttribute(reader, ofCall)) (attributes ??= []).push(readAttribute(reader));
  return attributes ?? NO_ATTRIBUTES;
}

function atFunctionAttribute(reader: Reader, ofCall: boolean): boolean {
  if (reader.is('hash')) return reader.numbered;
  if (!reader.is('word')) return reader.is('string');
  if (ofCall && reader.startsLine) return false;
  return !ENDS_FUNCTION_ATTRIBUTES.has(reader.word) && !findIrOpcode(reader.word);
}

export function readAttribute(reader: Reader): Attribute {
  const { start } = reader;
  if (reader.is('hash')) {
    const name = `#${reader.take('hash', 'an attribute group')}`;
    return { name, text: name };
  }
  if (reader.is('string')) {
    const name = reader.takeText();
    const value = reader.accept('=') ? reader.takeText() : undefined;
    return { name, value, text: reader.textFrom(start) };
  }
  const name = reader.take('word', 'an attribute');
  if (reader.at('(')) return readParenthesised(reader, name, start);
  if (!reader.accept('=') && name !== 'align') return { name, text: name };
  const value = String(name === 'align' ? readAlignment(reader) : reader.takeCount());
  return { name, value, text: reader.textFrom(start) };
}

function readParenthesised(reader: Reader, name: string, start: number): Attribute {
  if (TAKES_TYPE.has(name)) {
    reader.next();
    const type = readType(reader);
    reader.expect(')');
    return { name, type, text: reader.textFrom(start) };
  }
  const open = reader.start;
  reader.skipBracketed();
  const value = reader.textFrom(open).slice(1, -1).trim();
  return { name, value: value.replace(/^"(.*)"$/, '$1'), text: reader.textFrom(start) };
}

/** The number that follows `align`. */
export function readAlignment(reader: Reader): number {
  const { start } = reader;
  const alignment = reader.takeCount('an alignment');
  if (alignment <= 2 ** 32 && Number.isInteger(Math.log2(alignment))) return alignment;
  throw reader.error('an alignment must be a power of two, of at most 4294967296', start);
}
