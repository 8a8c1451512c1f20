import { expect, test } from 'vitest';
import { compileFor, instructionsOf, machineFunction, V6M } from '../../targets/arm/support.ts';

function fold(left: string, right: string, level: 'Oz' | 'O2' = 'Oz') {
  const side = (number: number, code: string) =>
    `bb.${number}:\nsuccessors: %bb.3\nliveins: $r0, $r1\n${code}\ntB %bb.3, AL`;
  const head = 'bb.0:\nsuccessors: %bb.1, %bb.2\nliveins: $r0, $r1, $cpsr\ntBcc %bb.2, 0, $cpsr';
  const body = [head, side(1, left), side(2, right), 'bb.3:\ntBX_RET AL'].join('\n');
  const trip = compileFor(V6M, machineFunction(body), { passes: ['branch-folder'], level });
  return { ...trip, code: instructionsOf(trip.listing) };
}

const store = (offset: number, memory = '') =>
  `tSTRi $r0, $r1, ${offset}, AL :: (${memory} store (s32))`;
const stores = ({ code }: { code: string[] }) =>
  code.filter((line) => line.startsWith('tSTRi')).length;

test('an empty block is bypassed, by reversing the branch', () => {
  const { code, fn } = fold('', store(1));
  expect(fn.blocks()).toHaveLength(3);
  expect(code[0]).toMatch(/^tBcc %bb.3, 1/);
});

test('a short common tail is shared for size, and not for speed', () => {
  const sides = [`${store(1)}\n${store(9)}`, `${store(2)}\n${store(9)}`] as const;
  expect(stores(fold(...sides))).toBe(3);
  expect(stores(fold(...sides, 'O2'))).toBe(4);
});

test('equal blocks become one, and the branch between them goes', () => {
  expect(fold(store(1), store(1)).code.map((line) => line.split(' ')[0])).toEqual([
    'tSTRi',
    'tBX_RET',
  ]);
});

test('a volatile access does not stand for a plain one', () => {
  expect(stores(fold(store(1), store(1, 'volatile')))).toBe(2);
});
