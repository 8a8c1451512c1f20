/** Reads metadata. Nodes stay text until someone asks for their fields. */
import type { MetadataAttachment } from '../../model/detail.ts';
import type { MetadataNode } from '../module.ts';
import type { Reader } from './scope.ts';

const NO_FIELDS: ReadonlyMap<string, string> = new Map();

/** A reference, a string, or a node written in place, as text. */
export function readMetadataText(reader: Reader): string {
  const { start } = reader;
  if (reader.is('metadata') && reader.numbered) {
    const reference = `!${reader.value}`;
    reader.refer('metadata', reference);
    reader.next();
    return reference;
  }
  skipNode(reader);
  return reader.textFrom(start);
}

export function skipNode(reader: Reader): void {
  reader.accept('distinct');
  const tuple = reader.accept('!');
  if (tuple && reader.is('string')) return reader.next();
  if (!tuple) reader.take('metadata', 'metadata');
  const open = tuple ? '{' : '(';
  if (!reader.at(open)) throw reader.expected(`'${open}'`);
  reader.skipBracketed();
}

export function readAttachment(reader: Reader): MetadataAttachment {
  if (reader.numbered && reader.is('metadata')) throw reader.expected('a kind of metadata');
  const kind = reader.take('metadata', 'a metadata attachment');
  return { kind, node: readMetadataText(reader) };
}

/** Undefined for a string or a value, which are no nodes. */
export function readNode(reader: Reader): MetadataNode | undefined {
  reader.accept('distinct');
  if (reader.accept('!')) {
    if (!reader.accept('{')) return undefined;
    return { kind: '', fields: NO_FIELDS, elements: reader.list('}', () => readItem(reader)) };
  }
  if (!reader.is('metadata')) return undefined;
  const kind = reader.take('metadata', 'metadata');
  const fields = new Map<string, string>();
  const elements: string[] = [];
  reader.expect('(');
  reader.list(')', () => {
    if (reader.is('label')) fields.set(reader.take('label', 'a field'), readItem(reader));
    else elements.push(readItem(reader));
  });
  return { kind, fields, elements };
}

/** All up to the next comma or closing bracket. */
function readItem(reader: Reader): string {
  const { start } = reader;
  while (!reader.is('end') && !/^[,)}]$/.test(reader.word)) {
    if (reader.is('metadata') && reader.numbered) reader.refer('metadata', `!${reader.value}`);
    if (reader.is('global')) reader.refer('global', reader.value);
    if (/^[([{<]$/.test(reader.word)) reader.skipBracketed();
    else reader.next();
  }
  if (reader.start === start) throw reader.expected('a metadata operand');
  return reader.textFrom(start);
}
