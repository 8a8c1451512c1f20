/** Hashes plain data, the same in any process. */
import { isShared } from '../model/shared.ts';

const FLOAT_VIEW = new DataView(new ArrayBuffer(8));
const sharedHashes = new WeakMap<object, number>();

export function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x9e37_79b1);
  return ((mixed ^ (mixed >>> 15)) + 1) | 0;
}

export function hashNumber(value: number): number {
  if ((value | 0) === value) return value | 0;
  if (Number.isNaN(value)) return 0x7ff8_0000;
  FLOAT_VIEW.setFloat64(0, value);
  return mix(FLOAT_VIEW.getInt32(0), FLOAT_VIEW.getInt32(4));
}

export function hashString(text: string): number {
  let hash = text.length;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 131) + text.charCodeAt(at)) | 0;
  return hash;
}

export function hashValue(value: unknown): number {
  if (typeof value === 'number') return hashNumber(value);
  if (typeof value === 'string') return hashString(value);
  if (typeof value === 'bigint') return hashNumber(Number(value)) ^ Number(value & 0xffffn);
  if (typeof value !== 'object' || value === null) return value ? 1 : 0;
  return Array.isArray(value) ? hashArray(value) : (sharedHashes.get(value) ?? hashRecord(value));
}

function hashArray(items: readonly unknown[]): number {
  let hash = 7;
  for (let at = 0; at < items.length; at++) hash = mix(hash, hashValue(items[at]));
  return hash;
}

function hashRecord(record: object): number {
  let hash = 7;
  for (const key in record) {
    hash = mix(mix(hash, key.length), hashValue((record as Record<string, unknown>)[key]));
  }
  if (isShared(record)) sharedHashes.set(record, hash);
  return hash;
}
