/** How long scalable vectors are in an execution. The interpreters and QEMU take the same length. */
import { functionAttribute } from '../../ir/attributes.ts';
import type { Module } from '../../ir/module.ts';

export const USUAL_VECTOR_BITS = 128;

/** In bits. */
export interface VectorLengths {
  readonly shortest: number;
  readonly longest: number;
}

/** The bits for each unit of `vscale`. */
export function vscaleUnit({ triple = '' }: Module): number {
  return triple.startsWith('riscv') ? 64 : 128;
}

/** The lengths that a function allows. `options` is the command, or else says what the processor has. */
export function vectorLengthsOf(module: Module, name: string, options = ''): VectorLengths {
  const [range, features] = ['vscale_range', 'target-features'].map(
    (attribute) => functionAttribute(module, name, attribute)?.text ?? '',
  );
  const bounds = (range.match(/\d+/g) ?? []).map((scale) => Number(scale) * vscaleUnit(module));
  const numbers = (pattern: RegExp): number[] =>
    [...`${features} ${options}`.matchAll(pattern)].map(([, digits]) => Number(digits));
  const lower = [...bounds.slice(0, 1), ...numbers(/(?:[+_]zvl|vector-bits-min[= ])(\d+)/g)];
  // A bound of 0 is none.
  const upper = [...bounds.slice(-1), ...numbers(/vector-bits-max[= ](\d+)/g)].filter(Boolean);
  const longest = Math.min(...upper);
  return { shortest: Math.min(longest, Math.max(USUAL_VECTOR_BITS, ...lower)), longest };
}
