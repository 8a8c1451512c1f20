import { expect, test } from 'vitest';
import { demangle } from '../../src-main/services/demangle.ts';
import { findFunction } from '../../src-main/services/find-function.ts';

const NAMES = [
  'parse',
  'parse_all',
  '_ZN4json5parseEPKc',
  '_Z3addii',
  '_Z3adddd',
  '_RNvCs1234_5crate4walk',
];
const find = (query: string) =>
  findFunction(
    NAMES.map((name) => ({ name })),
    query,
  ).name;

test.each([
  ['_ZN4json5parseEPKc', 'json::parse(char const*)'],
  ['_ZN4core3fmt5write17h0123456789abcdefE', 'core::fmt::write'],
  ['_RNvCs1234_5crate4walk', 'crate::walk'],
  ['_ZN11géométrie6記録Ei', 'géométrie::記録(int)'],
  ['_Znot mangled', '_Znot mangled'],
  ['main', 'main'],
])('%s is shown as %s', (name, shown) => {
  expect(demangle(name)).toBe(shown);
});

test.each([
  ['parse', 'parse'],
  ['@parse', 'parse'],
  ['_all', 'parse_all'],
  ['json::parse', '_ZN4json5parseEPKc'],
  ['add(int, int)', '_Z3addii'],
  ['crate::walk', '_RNvCs1234_5crate4walk'],
])('%s finds %s', (query, name) => {
  expect(find(query)).toBe(name);
});

test('an ambiguous or unknown name lists the choices', () => {
  expect(() => find('add')).toThrow(/matches 2 functions.*\n {2}_Z3addii {2}add\(int, int\)/);
  expect(() => find('zzz')).toThrow(/no function matches zzz.*\n {2}parse\n/);
});

test('a name that two modules have is told apart by its module', () => {
  const entries = [1, 2].map((module) => ({ module, name: 'init' }));
  expect(() => findFunction(entries, 'init')).toThrow(/1:init\n {2}2:init/);
  expect(findFunction(entries, '2:init').module).toBe(2);
});
