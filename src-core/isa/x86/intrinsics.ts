/** The `llvm.x86.*` intrinsics of SSE to AVX2 by the instructions that they stand for. */
import { BINARY32, BINARY64, type BinaryFormat } from '../../support/binary-format.ts';
import { required } from '../../support/errors.ts';
import { checksum } from '../checksums.ts';
import { fromLanes, joinLanes, lane, withLane } from '../lanes.ts';
import type { IntrinsicMeaning, IntrinsicTable } from '../runtime.ts';
import { depositBits, extractField, gatherBits, zeroHighBits } from './operations/bit-fields.ts';
import {
  FLOAT_OPERATIONS,
  fusedMultiplyAdd,
  outcomeOf,
  PRECISIONS,
  resize,
  toHalves,
  toInteger,
} from './operations/floats.ts';
import { vectorOperations } from './operations/index.ts';
import { blendBySigns, signBits } from './operations/shuffles.ts';
import type { Apply } from './operations/vector.ts';
import { FENCES } from './rows/atomics.ts';

/** Names with dots between their words, and what they do. A name that LLVM lacks does no harm. */
type Family = [names: string, Apply][];

/** Those whose mnemonic is their name without the dots, after the extension and before any size. */
const BY_MNEMONIC = `
  packssdw packsswb packusdw packuswb pavg.b pavg.w pmadd.wd pmadd.ub.sw pmulh.w pmulhu.w pmul.hr.sw
  psad.bw mpsadbw phminposuw pshuf.b psign.b psign.w psign.d
  phadd.w phadd.d phadd.sw phsub.w phsub.d phsub.sw psll.w psll.d psll.q psrl.w psrl.d psrl.q psra.w psra.d
  psllv.d psllv.q psrlv.d psrlv.q psrav.d insertps
  min.ps min.pd max.ps max.pd cmp.ps cmp.pd round.ps round.pd addsub.ps addsub.pd hadd.ps hadd.pd hsub.ps hsub.pd
  cvtps2dq cvtpd2dq cvtpd2ps cvttps2dq cvttpd2dq cvt.ps2dq cvt.pd2dq cvt.pd2.ps cvtt.ps2dq cvtt.pd2dq`;
const EXTENSIONS = ['sse', 'sse2', 'sse3', 'sse41', 'avx', 'avx2'];

function ofVectors(applyOf: (mnemonic: string, suffix?: string) => Apply): Family {
  const mnemonicOf = (name: string): string => name.replaceAll('.', '').toUpperCase();
  const names = BY_MNEMONIC.trim().split(/\s+/);
  const shifts = names.filter((name) => /^ps(ll|rl|ra)\./.test(name));
  const swapped =
    (apply: Apply): Apply =>
    ([a, b], bits) =>
      apply([b, a], bits);
  return [
    ...names.map((name): Family[0] => [name, applyOf(mnemonicOf(name))]),
    ...shifts.map((name): Family[0] => [name.replace('.', 'i.'), applyOf(mnemonicOf(name))]),
    ['vpermilvar.ps', applyOf('PERMILPS', 'r#')],
    ['vpermilvar.pd', applyOf('PERMILPD', 'r#')],
    ['permd permps', swapped(applyOf('PERMD'))],
    ['pblendvb', blendBySigns(8)],
    ['blendvps blendv.ps', blendBySigns(32)],
    ['blendvpd blendv.pd', blendBySigns(64)],
    ['pmovmskb', signBits(8)],
    ['movmsk.ps', signBits(32)],
    ['movmsk.pd', signBits(64)],
  ];
}

/** They give the zero flag, the carry flag, or whether both are clear. */
function tests(): Family {
  return Object.entries({ 'ptest#': 1, 'vtest#.ps': 32, 'vtest#.pd': 64 }).flatMap(
    ([pattern, width]): Family => {
      const isClear = (value: bigint, bits: number): boolean =>
        signBits(width)([value], bits) === 0n;
      return [
        [pattern.replace('#', 'z'), ([a, b], bits) => BigInt(isClear(a & b, bits))],
        [pattern.replace('#', 'c'), ([a, b], bits) => BigInt(isClear(~a & b, bits))],
        [
          pattern.replace('#', 'nzc'),
          ([a, b], bits) => BigInt(!isClear(a & b, bits) && !isClear(~a & b, bits)),
        ],
      ];
    },
  );
}

const RELATIONS = { eq: 'E', lt: 'L', le: 'LE', gt: 'G', ge: 'GE', neq: 'LGU' };

function ofLowLane([letter, format]: [string, BinaryFormat]): Family {
  const type = `s${letter.toLowerCase()}`;
  const low = (vector: bigint): bigint => lane(vector, format.bits, 0);
  return [
    ...FLOAT_OPERATIONS.filter(({ stem }) => /^(MIN|MAX|CMP|ROUND)$/.test(stem)).map(
      ({ stem, isUnary, compute }): Family[0] => [
        `${stem.toLowerCase()}.${type}`,
        ([a, b, control]) =>
          withLane(a, format.bits, 0, compute(format, low(isUnary ? b : a), low(b), control)),
      ],
    ),
    ...Object.entries(RELATIONS).map(([relation, outcomes]): Family[0] => [
      `comi${relation}.${type} ucomi${relation}.${type}`,
      ([a, b]) => BigInt(outcomes.includes(outcomeOf(format, low(a), low(b)))),
    ]),
    ...[32, 64].flatMap((width) =>
      ['cvt', 'cvtt'].map((stem): Family[0] => [
        `${stem}${type}2si${width === 64 ? 64 : ''}`,
        ([a]) => toInteger(format, low(a), width, stem === 'cvtt'),
      ]),
    ),
  ];
}

function sized(stem: string, apply: Apply): Family[0] {
  return [`${stem}.32 ${stem}.64`, apply];
}

/** The result is a struct of the carry and the sum. */
function withCarry(bits: number, sign: bigint): Apply {
  return ([carry, a, b]) => {
    const exact = a + sign * (b + BigInt(carry !== 0n));
    return joinLanes([lane(exact, 1, bits), exact], bits);
  };
}

const UNPREFIXED: Family = [
  sized('bmi.bextr', ([a, b]) => extractField(a, b)),
  sized('bmi.bzhi', ([a, b]) => zeroHighBits(a, b)),
  sized('bmi.pdep', ([a, b]) => depositBits(a, b)),
  sized('bmi.pext', ([a, b]) => gatherBits(a, b)),
  ...[8, 16, 32, 64].map((bits): Family[0] => [
    `sse42.crc32.${Math.max(bits, 32)}.${bits}`,
    ([sum, data]) => checksum('CRC32C', sum, data, bits),
  ]),
  ...[32, 64].flatMap((bits): Family => [
    [`addcarry.${bits}`, withCarry(bits, 1n)],
    [`subborrow.${bits}`, withCarry(bits, -1n)],
  ]),
  ['vcvtps2ph.128 vcvtps2ph.256', toHalves],
  ['sse2.cvtsd2ss', ([a, b]) => withLane(a, 32, 0, resize(BINARY64, BINARY32, lane(b, 64, 0)))],
  ...PRECISIONS.map(([letter, format]): Family[0] => [
    `fma.vfmaddsub.p${letter.toLowerCase()} fma.vfmaddsub.p${letter.toLowerCase()}.256`,
    (inputs, bits) =>
      fromLanes(bits / format.bits, format.bits, (index) =>
        fusedMultiplyAdd(
          format,
          inputs.map((one) => lane(one, format.bits, index)),
          false,
          index % 2 === 0,
        ),
      ),
  ]),
];

/** The vector's length is that of the first argument. */
function computing(apply: Apply): IntrinsicMeaning {
  return {
    kind: 'compute',
    compute: (inputs, { inputs: [{ bits, count }] }) => apply(inputs, bits * count),
  };
}

/** SSSE3's names without a size are for MMX. */
function spellings(name: string): string[] {
  return [
    `ssse3.${name}.128`,
    ...EXTENSIONS.flatMap((extension) =>
      ['', '.128', '.256'].map((size) => `${extension}.${name}${size}`),
    ),
  ];
}

function build(): IntrinsicTable {
  const operations = vectorOperations();
  const applyOf = (mnemonic: string, wanted?: string): Apply =>
    required(
      operations.find(
        ({ name, suffix = 'r#' }) => name === mnemonic && suffix === (wanted ?? suffix),
      ),
      `operation ${mnemonic}`,
    ).apply;
  const table = new Map<string, IntrinsicMeaning>();
  const add = (names: readonly string[], meaning: IntrinsicMeaning): void =>
    names.forEach((name) => table.set(`x86.${name}`, meaning));
  for (const [names, apply] of [
    ...ofVectors(applyOf),
    ...tests(),
    ...PRECISIONS.flatMap(ofLowLane),
  ])
    add(names.split(' ').flatMap(spellings), computing(apply));
  for (const [names, apply] of UNPREFIXED) add(names.split(' '), computing(apply));
  add(['pclmulqdq'], computing(applyOf('PCLMULQDQ')));
  for (const [name, orders] of Object.entries(FENCES))
    add(spellings(name.toLowerCase()), { kind: 'fence', orders: () => orders });
  for (const type of ['ps', 'pd', 'd', 'q'])
    add([`maskload.${type}`, `maskstore.${type}`].flatMap(spellings), { kind: 'masked' });
  add(['sse2.pause', 'avx.vzeroupper'], { kind: 'hint' });
  return table;
}

let table: IntrinsicTable | undefined;

/** It is built on first use, so other targets do not pay for it. */
export function intrinsicTable(): IntrinsicTable {
  return (table ??= build());
}
