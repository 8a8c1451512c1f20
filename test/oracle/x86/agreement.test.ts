/** Our conventions and intrinsics for x86-64 agree with llc's: bisect finds its code for them clean. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { intrinsicTable } from '../../../src-core/isa/x86/intrinsics.ts';
import { FULL } from '../../support/process.ts';
import { Random } from '../../support/random.ts';
import { forwarder, objectionsFor, SLOW } from '../support/agreement.ts';

const objections = objectionsFor('x86_64-linux-gnu');

const SCALARS = [
  'i1',
  'i8',
  'i16',
  'i32',
  'i64',
  'i8*',
  'float',
  'double',
  'i1 zeroext',
  'i8 signext',
  'i16 zeroext',
  'i5 signext',
  'i40 zeroext',
];
// prettier-ignore
const ALL = [
  ...SCALARS, 'i128', 'i128', 'i96', 'i256', '<5 x i32>', '<9 x i16>', 'fp128', '<2 x i8>', '<3 x i32>', '<4 x float>', '<8 x i32>', '<16 x i32>', '<1 x i64>',
  '<4 x i1>', '<16 x i1>', '{ i64, double }', '{ i8, i32, i64, i16 }', '[2 x float]',
];

/** LLVM has faults of its own where a vector register is both kept and a result. */
const WORDS = ['i32', 'i64', 'i8*'];
const RARE: [string, string, string[]][] = [
  ['llc-22', 'preserve_allcc', WORDS],
  ['llc-19 -mattr=+avx2', 'preserve_allcc', WORDS],
  ['llc-22', 'coldcc', WORDS],
  ['llc-22', 'preserve_nonecc', [...WORDS, 'double']],
];

test.each([
  ['llc-22', 'ccc', [...ALL, 'half']],
  ['llc-19 -mattr=+avx2', 'fastcc', ALL],
  ['llc-14', 'ccc', ALL],
  ['llc-22', 'tailcc', SCALARS],
  ['llc-22 -tailcallopt', 'fastcc', SCALARS],
  ['llc-22', 'win64cc', SCALARS],
  ['llc-22', 'preserve_mostcc', SCALARS],
  ...(FULL ? RARE : []),
  ['llc-22 -mtriple=x86_64-apple-macos11', 'ccc', SCALARS],
])('%s passes values by %s as we do', SLOW, async (command, convention, types) => {
  const functions = Array.from({ length: FULL ? 30 : 4 }, (_, index) =>
    forwarder(index, types, convention),
  );
  expect(await objections(command, functions)).toEqual([]);
});

const DEFINITION = /def int_(x86_\w+)\s*:[^;]*?Intrinsic<\s*\[([^\]]*)\],\s*\[([^\]]*)\]([^;]*);/g;

function typesIn(list: string): string[] {
  return [...list.matchAll(/llvm_(?:v(\d+))?(\w+)_ty/g)].map(([, count, lane]) => {
    const type = { f32: 'float', f64: 'double' }[lane] ?? lane;
    return count ? `<${count} x ${type}>` : type;
  });
}

/** A function for each intrinsic that we know, with the types that LLVM's own table gives it. */
function intrinsicCallers(): string[] {
  const table = readFileSync('/usr/include/llvm-22/llvm/IR/IntrinsicsX86.td', 'utf8');
  const random = new Random(1);
  return [...table.matchAll(DEFINITION)].flatMap(([, id, outputs, inputs, properties]) => {
    const name = id.replaceAll('_', '.');
    if (!intrinsicTable().has(name)) return [];
    const [results, types] = [outputs, inputs].map(typesIn);
    const result = results.length > 1 ? `{ ${results.join(', ')} }` : (results[0] ?? 'void');
    const given = types.map(
      (type, at) =>
        `${type} ${properties.includes(`ImmArg<ArgIndex<${at}>>`) ? random.below(8) : `%p${at}`}`,
    );
    const call = `call ${result} @llvm.${name}(${given.join(', ')})`;
    const body = result === 'void' ? `${call}\n  ret void` : `%r = ${call}\n  ret ${result} %r`;
    return `define ${result} @${id}(${types.map((type, at) => `${type} %p${at}`).join(', ')}) {\n  ${body}\n}`;
  });
}

test('each intrinsic does what the instructions that llc selects for it do', SLOW, async () => {
  const all = intrinsicCallers();
  expect(all.length).toBeGreaterThan(230);
  expect(
    await objections(
      'llc-22 -mcpu=haswell',
      all.filter((_, at) => FULL || at % 12 === 0),
    ),
  ).toEqual([]);
});
