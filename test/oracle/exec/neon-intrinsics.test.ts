/** Each of NEON's intrinsics does in IR what the instructions that llc selects for it do. */
import { expect, test } from 'vitest';
import { NEON_INTRINSICS } from '../../../src-core/isa/aarch64/neon/intrinsics.ts';
import { FULL } from '../../support/process.ts';
import { objectionsFor, SLOW } from '../support/agreement.ts';

const TYPES: Readonly<Record<string, string>> = {
  ...{
    b: '<8 x i8>',
    B: '<16 x i8>',
    h: '<4 x i16>',
    H: '<8 x i16>',
    w: '<2 x i32>',
    W: '<4 x i32>',
  },
  ...{ f: '<2 x float>', F: '<4 x float>', i: 'i32', x: 'i64', s: 'float', p: 'ptr', v: 'void' },
  ...{ d: 'double', D: '<2 x double>' },
  ...{ 1: 'i64 1', 3: 'i32 3', K: '<8 x i16> splat (i16 3)' },
};

/** The first pattern that a name matches gives its result and its arguments. `*` repeats by its digit. */
// prettier-ignore
const SIGNATURES: readonly (readonly [RegExp, ...string[]])[] = [
  [/^ld\dlane/, '{H* H*1p'], [/^ld/, '{H* p', '{w* p'], [/^st\dlane/, 'v B*1p'], [/^st/, 'v h*p'],
  [/^tbl/, 'b B*b'], [/^tbx/, 'B BB*B'], [/\.lane$/, 'H Hh3'], [/\.laneq$/, 'h hH3'],
  [/^scalar/, 'i x'], [/\.scalar$/, 'x ii'], [/^fcvtxn/, 'f D'], [/^frecpx/, 's s'], [/^fr\w+e$/, 'F F', 's s'], [/^ur\w+e$/, 'W W'],
  [/^sisd.fabd/, 's ss'], [/^sisd.fcvtxn/, 's d'],
  [/^f\w+v$/, 's f'], [/addlv$/, 'i b', 'i H'], [/v$/, 'i b', 'i w'],
  [/^pmull64/, 'B xx'], [/^pmull/, 'H bb'], [/^(pmul)$/, 'B BB'], [/^rbit/, 'b b'],
  [/mull$/, 'W hh'], [/addlp$/, 'h b'], [/hn$/, 'b HH'], [/xtu?n$/, 'h W'], [/shru?n$/, 'b H3'], [/dot$/, 'W WBB'],
  [/^vs[lr]i/, 'H HH3'], [/^vcvtfp/, 'W F3'], [/^vcvt/, 'f w3'], [/^sqshlu/, 'H HK'],
  [/^fac/, 'W FF'], [/^fcvt/, 'W F'], [/^frint/, 'F F'], [/^f/, 'F FF'],
  [/abs|neg|cls/, 'H H'], [/^sqrdml/, 'H HHH'], [/^[su]q(add|sub)/, 'b bb', 'i ii'], [/./, 'H HH'],
];

function callerOf(intrinsic: string, signature: string, index: number): string {
  const count = Number(/\d(?!.*\d)/.exec(intrinsic)?.[0]);
  const [output, inputs] = signature
    .replace(/(.)\*/g, (_, letter: string) => letter.repeat(count))
    .split(' ');
  const typesOf = (letters: string) => letters.match(/\w/g)!.map((letter) => TYPES[letter]);
  const result = output.startsWith('{') ? `{ ${typesOf(output).join(', ')} }` : TYPES[output];
  const given = typesOf(inputs).map((type, at) =>
    / \(?\w*\s?\d\)?$/.test(type) ? type : `${type} %p${at}`,
  );
  const call = `call ${result} @llvm.${intrinsic}(${given.join(', ')})`;
  // The upper bits of a reduction of bytes may be anything.
  const kept = signature === 'i b' ? `%wide = ${call}\n  %r = and i32 %wide, 255` : `%r = ${call}`;
  const body = result === 'void' ? `${call}\n  ret void` : `${kept}\n  ret ${result} %r`;
  const parameters = given.filter((one) => one.includes('%')).join(', ');
  return `define ${result} @${intrinsic.slice('aarch64.'.length)}.${index}(${parameters}) {\n  ${body}\n}`;
}

test("each intrinsic agrees with llc's selection", SLOW, async () => {
  // LLVM 22 has made generic intrinsics of these.
  const names = NEON_INTRINSICS.map(([name]) => name).filter((name) => !/rbit|frintn/.test(name));
  const all = names.flatMap((name) => {
    const [, ...signatures] = SIGNATURES.find(([pattern]) =>
      pattern.test(name.replace(/^aarch64\.(neon\.)?/, '')),
    )!;
    return signatures.map((signature, index) => callerOf(name, signature, index));
  });
  expect(all.length).toBeGreaterThan(150);
  const chosen = all.filter((_, at) => FULL || at % 12 === 0);
  expect(await objectionsFor('aarch64-linux-gnu')('llc-22 -mattr=+v8.6a,+aes', chosen)).toEqual([]);
});
