/** RISC-V's conventions, Arm's VFP variant and AArch64's rarer ones put each value where llc puts it. */
import { expect, test } from 'vitest';
import { FULL } from '../../support/process.ts';
import { forwarder, objectionsFor, SLOW } from '../support/agreement.ts';

const REALS = ['float', 'double', 'float', 'double'];
const COMMON = [...REALS, 'i1', 'i32', 'i64', 'i8*', 'i1 zeroext', 'i8 signext', '{ float, i32 }'];
const RISCV = [
  ...COMMON,
  'i32 signext',
  'i32 zeroext',
  'i128',
  'fp128',
  '[2 x i64]',
  '{ i8, i64, double }',
];
const ARM = [
  ...COMMON,
  '[3 x i32]',
  '[2 x i64]',
  '[3 x float]',
  '{ double, double }',
  '[4 x double]',
];

const BUILDS = [
  ['riscv64', 'llc-22 -mattr=+d', 'ccc', [...RISCV, 'half']],
  ['riscv64', 'llc-16 -mattr=+d', 'fastcc', RISCV],
  ['thumbv7em-unknown-none-eabihf', 'llc-22 -mcpu=cortex-m4', 'ccc', ARM],
  ['thumbv7em-none-eabihf', 'llc-22 -mcpu=cortex-m4', 'ccc', ARM],
  ['riscv64', 'llc-22 -mattr=+d', 'fastcc', RISCV],
  ['riscv64', 'llc-14 -mattr=+d', 'ccc', RISCV],
  ['riscv64', 'llc-19 -mattr=+d -target-abi=lp64f', 'ccc', RISCV],
  ['thumbv7em-none-eabi', 'llc-14 -mcpu=cortex-m7 -float-abi=hard', 'ccc', ARM],
  ['thumbv7em-none-eabi', 'llc-19 -mcpu=cortex-m7', 'fastcc', ARM],
  ['aarch64-linux-gnu', 'llc-14', 'preserve_mostcc', COMMON],
  ['aarch64-linux-gnu', 'llc-22', 'preserve_mostcc', COMMON],
  ['aarch64-linux-gnu', 'llc-22', 'preserve_allcc', ['i1', 'i32', 'i64']],
  ['aarch64-linux-gnu', 'llc-22', 'aarch64_vector_pcs', COMMON],
] as const;

test.each(FULL ? BUILDS : BUILDS.slice(0, 3))(
  '%s: %s by %s',
  SLOW,
  async (triple, command, convention, types) => {
    const functions = Array.from({ length: FULL ? 16 : 4 }, (_, index) =>
      forwarder(index, types, convention),
    );
    expect(await objectionsFor(triple)(command, functions)).toEqual([]);
  },
);

test(
  'a result is extended as its callee is declared, and thread-local data is found',
  SLOW,
  async () => {
    const text = `@own = internal thread_local global [4 x i32] zeroinitializer
    @other = external thread_local global i32
    declare signext i8 @narrow()
    define i32 @f(i32 %at) {
      %byte = call i8 @narrow()
      %word = sext i8 %byte to i32
      %index = and i32 %at, 3
      %place = getelementptr [4 x i32], ptr @own, i32 0, i32 %index
      store i32 %word, ptr %place
      %r = load i32, ptr @other
      ret i32 %r
    }`;
    const triples = ['riscv64-linux-gnu', 'aarch64-linux-gnu', 'thumbv7em-linux-gnueabi'];
    for (const triple of triples) {
      for (const model of FULL ? ['static', 'pic'] : ['pic'])
        expect(
          await objectionsFor(triple)(`llc-22 -relocation-model=${model}`, [text]),
          triple,
        ).toEqual([]);
    }
  },
);

test.each(['riscv64-linux-gnu', 'aarch64-linux-gnu', 'x86_64-linux-gnu'])(
  '%s: the bits above an integer of an odd width are no part of it',
  SLOW,
  async (triple) => {
    const text = `declare void @g(i77)
    define i77 @f(i77 %a) {
      %r = ashr i77 %a, 3
      call void @g(i77 %r)
      ret i77 %r
    }`;
    expect(await objectionsFor(triple)('llc-22', [text])).toEqual([]);
  },
);
