/** The floating-point formats of LLVM's types. */
import type { Type } from '../../model/type.ts';
import { BinaryFormat } from '../../support/binary-format.ts';
import { cannotExecute } from './stop.ts';

export class FloatFormat extends BinaryFormat {
  /** Applies a function of doubles, which is as exact as the format up to `double`. */
  apply(operation: (...values: number[]) => number, operands: readonly bigint[]): bigint {
    if (this.bits > 64) cannotExecute(`a library function of ${this.bits} bits`);
    return this.fromNumber(operation(...operands.map((bits) => this.toNumber(bits))));
  }
}

const BINARY64 = new FloatFormat(11, 52);
const FORMATS = new Map([
  ['half', new FloatFormat(5, 10)],
  ['bfloat', new FloatFormat(8, 7)],
  ['float', new FloatFormat(8, 23)],
  ['double', BINARY64],
  ['x86_fp80', new FloatFormat(15, 63, 'nearest-even', true)],
  ['fp128', new FloatFormat(15, 112)],
]);

export function findFormat(type: Type): FloatFormat | undefined {
  return FORMATS.get(type.text);
}

export function formatOf(type: Type): FloatFormat {
  return findFormat(type) ?? cannotExecute(`arithmetic on ${type.text}`);
}

/** The bit of `llvm.is.fpclass`'s mask that a value falls under. */
export function classBit(format: FloatFormat, bits: bigint): bigint {
  if (format.isNaN(bits)) return bits & format.quietBit ? 2n : 1n;
  const size = format.magnitude(bits);
  const rank =
    size === 0n ? 0n : size < format.quietBit << 1n ? 1n : size < format.infinity ? 2n : 3n;
  return 1n << (bits >= format.signBit ? 5n - rank : 6n + rank);
}

/** The masks of classes, by the names that `nofpclass` has for them. */
export const FLOAT_CLASSES: ReadonlyMap<string, bigint> = new Map(
  // prettier-ignore
  Object.entries({
    snan: 0x1n, qnan: 0x2n, nan: 0x3n, all: 0x3ffn,
    ninf: 0x4n, pinf: 0x200n, inf: 0x204n,
    nnorm: 0x8n, pnorm: 0x100n, norm: 0x108n,
    nsub: 0x10n, psub: 0x80n, sub: 0x90n,
    nzero: 0x20n, pzero: 0x40n, zero: 0x60n,
  }),
);

export function classesNamed(names: readonly string[]): bigint {
  return names.reduce((mask, name) => mask | (FLOAT_CLASSES.get(name) ?? 0n), 0n);
}
