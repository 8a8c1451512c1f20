/** Exact arithmetic, rounded to a format, agrees with the hardware's. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatOf } from '../../src-core/check/exec/floats.ts';
import { DOUBLE, FLOAT, floatType } from '../../src-core/model/type.ts';

const [single, double, quad] = [FLOAT, DOUBLE, floatType('fp128')].map(formatOf);
const extended = formatOf(floatType('x86_fp80'));
const settings = { seed: 1, numRuns: 500 };

test('narrowing a double rounds as Math.fround does', () => {
  const narrow = (value: number) =>
    single.toNumber(single.convert(double, double.fromNumber(value)));
  const doubles = fc.oneof(
    fc.double(),
    fc.float().map((value) => value * 1.000_000_1),
  );
  fc.assert(
    fc.property(doubles, (value) => Object.is(narrow(value), Math.fround(value))),
    settings,
  );
});

test.each([
  ['add', (a: number, b: number) => a + b],
  ['multiply', (a: number, b: number) => a * b],
  ['divide', (a: number, b: number) => a / b],
] as const)('%s in fp128, narrowed, is what doubles give', (name, native) => {
  const wide = (a: number, b: number) =>
    quad.toNumber(quad[name](quad.fromNumber(a), quad.fromNumber(b)));
  fc.assert(
    fc.property(fc.double(), fc.double(), (a, b) => Object.is(wide(a, b), native(a, b))),
    settings,
  );
});

test.each([
  ['1 / 3', (a) => extended.divide(a(1), a(3)), 0x3ffd_aaaaaaaaaaaaaaabn],
  ['-1 - 2^-63', (a) => extended.subtract(a(-1), a(2 ** -63)), 0xbfff_8000000000000001n],
  ['1 + 2^-64', (a) => extended.add(a(1), a(2 ** -64)), 0x3fff_8000000000000000n],
  ['a denormal', () => extended.fromInteger(1n, -16383), 0x0000_4000000000000000n],
  ['the least normal number', () => extended.fromInteger(1n, -16382), 0x0001_8000000000000000n],
  ['an overflow', () => extended.fromInteger(1n, 16384), 0x7fff_8000000000000000n],
])('in x86_fp80, %s has its leading bit stored', (_, compute, bits) => {
  expect(compute((value) => extended.fromNumber(value))).toBe(bits);
  expect([extended.isValid(bits), extended.isValid(bits ^ (1n << 63n))]).toEqual([true, false]);
});

test('a fused multiply-add rounds once', () => {
  const [a, b, c] = [1 + 2 ** -30, 1 - 2 ** -30, -1].map((value) => double.fromNumber(value));
  expect(double.toNumber(double.fusedMultiplyAdd(a, b, c))).toBe(-(2 ** -60));
});
