/** Tells what a file is from its first bytes, to open it the right way or to say why not. */
import { closeSync, openSync, readSync } from 'node:fs';
import { withFileErrors } from './file-errors.ts';

const SIGNATURES = [
  ['SQLite format 3\0', 'an SQLite database'],
  ['BC\xc0\xde', 'LLVM bitcode'],
  ['\xde\xc0\x17\x0b', 'LLVM bitcode'],
  ['\x7fELF', 'an ELF object or executable'],
  ['\xcf\xfa\xed\xfe', 'a Mach-O object or executable'],
  ['!<arch>\n', 'an archive of objects'],
  ['\x1f\x8b', 'a compressed file'],
  ['\xfd7zXZ', 'a compressed file'],
  ['\x28\xb5\x2f\xfd', 'a compressed file'],
  ['PK\x03\x04', 'a zip archive'],
  ['%PDF-', 'a PDF document'],
  ['\x89PNG', 'an image'],
  ['\xff\xd8\xff', 'an image'],
  ['\xff\xfe', 'UTF-16 text'],
  ['\xfe\xff', 'UTF-16 text'],
] as const;

export type FileKind = (typeof SIGNATURES)[number][1] | 'empty' | 'binary data' | 'text';

export function fileKind(head: Buffer): FileKind {
  if (head.length === 0) return 'empty';
  const start = head.toString('latin1', 0, 512);
  const known = SIGNATURES.find(([signature]) => start.startsWith(signature));
  return known?.[1] ?? (start.includes('\0') ? 'binary data' : 'text');
}

export function readHead(path: string, length = 512): Buffer {
  return withFileErrors('read', path, () => {
    const descriptor = openSync(path, 'r');
    try {
      const head = Buffer.alloc(length);
      return head.subarray(0, readSync(descriptor, head));
    } finally {
      closeSync(descriptor);
    }
  });
}
