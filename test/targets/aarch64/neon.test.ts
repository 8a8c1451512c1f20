import { expect, test } from 'vitest';
import { compile, TRIPLE, verdictOn } from './support.ts';

const define = (result: string, parameters: string, body: string) =>
  `define ${result} @f(${parameters}) nounwind {\n${body.replaceAll('; ', '\n')}\nret ${result} %r\n}`;
const lanes = (...indexes: number[]) => `<${indexes.length} x i32> <i32 ${indexes.join(', i32 ')}>`;
const WORDS = '<4 x i32> %a, <4 x i32> %b';

const CASES = [
  ['a sum', 'add', define('<4 x i32>', WORDS, '%r = add <4 x i32> %a, %b')],
  [
    'a select',
    'cmgt bif',
    define(
      '<4 x i32>',
      `${WORDS}, <4 x i32> %c`,
      '%m = icmp slt <4 x i32> %b, %c; %r = select <4 x i1> %m, <4 x i32> %a, <4 x i32> %b',
    ),
  ],
  [
    'a short vector that is loaded and extended',
    'ldr ushll ushll',
    define('<4 x i32>', 'ptr %p', '%v = load <4 x i8>, ptr %p; %r = zext <4 x i8> %v to <4 x i32>'),
  ],
  [
    'a long product that is reduced',
    'umull umlal2 addv umov',
    define(
      'i32',
      '<8 x i16> %a, <8 x i16> %b',
      '%x = zext <8 x i16> %a to <8 x i32>; %y = zext <8 x i16> %b to <8 x i32>; %m = mul <8 x i32> %x, %y; %r = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %m)',
    ),
  ],
  [
    'a shuffle',
    'zip2',
    define('<4 x i32>', WORDS, `%r = shufflevector ${WORDS}, ${lanes(6, 2, 7, 3)}`),
  ],
  [
    'an interleaved load',
    'ld2 sub',
    define(
      '<4 x i32>',
      'ptr %p',
      `%v = load <8 x i32>, ptr %p; %x = shufflevector <8 x i32> %v, <8 x i32> poison, ${lanes(0, 2, 4, 6)}; ` +
        `%y = shufflevector <8 x i32> %v, <8 x i32> poison, ${lanes(1, 3, 5, 7)}; %r = sub <4 x i32> %x, %y`,
    ),
  ],
  [
    'an intrinsic',
    'sqdmulh',
    define('<4 x i32>', WORDS, `%r = call <4 x i32> @llvm.aarch64.neon.sqdmulh.v4i32(${WORDS})`),
  ],
];

test.each(CASES)('%s is %s, and every step executes alike', async (_, mnemonics, text) => {
  expect(compile(text).mnemonics.split(' ').sort()).toEqual(`${mnemonics} ret`.split(' ').sort());
  expect(await verdictOn(TRIPLE + text)).toBe('clean');
});

test('what NEON lacks is done lane by lane, in a step of its own', () => {
  const { code, steps } = compile(define('<4 x i32>', WORDS, '%r = udiv <4 x i32> %a, %b'));
  expect(code.filter((line) => line.startsWith('udiv'))).toHaveLength(4);
  expect(steps.filter(({ kind }) => kind === 'scalarise')).toHaveLength(1);
});

test('a vector is not kept across a call in a register whose upper half the callee may change', () => {
  const { code } = compile(
    `declare void @g()\n${define('<4 x i32>', WORDS, 'call void @g(); %r = add <4 x i32> %a, %b')}`,
  );
  expect(code.join('\n')).toMatch(/stp q\d+, q\d+, \[sp.*bl g.*ldp q/s);
});

test('an intrinsic with no rule is refused by name', () => {
  const text = define(
    '<4 x i32>',
    WORDS,
    '%r = call <4 x i32> @llvm.aarch64.crypto.sha1su1(<4 x i32> %a, <4 x i32> %a)',
  );
  expect(compile(text, { fails: true }).result.failure?.message).toContain(
    'aarch64.crypto.sha1su1',
  );
});
