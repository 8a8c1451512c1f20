/** Rows that load, store, insert and extract vectors and their lanes. */
import type { Cpu } from '../../../model/cpu.ts';
import { Trait, type OpcodeRow } from '../../../model/opcode.ts';
import { physReg } from '../../../model/register.ts';
import { fromLanes, lane, withLane } from '../../lanes.ts';
import { bitOf } from '../flags.ts';
import { DWORD, QWORD, type Size } from '../names.ts';
import { laneSizes } from '../operations/vector.ts';
import { ADDRESS, addressOf } from './address.ts';
import {
  AVX_ENCODINGS,
  ENCODINGS,
  NARROW_ENCODINGS,
  vectorShape,
  XMM,
  YMM,
  type VectorEncoding,
} from './encodings.ts';
import {
  constant,
  first,
  IMM8,
  memory,
  NOWHERE,
  register,
  result,
  row,
  stored,
  type Compute,
  type Define,
  type Destination,
  type RegisterShape,
  type Source,
} from './shapes.ts';

/** The forms that each has, after its name. */
const WHOLE_MOVES = [
  { mnemonics: 'MOVAPS MOVAPD MOVDQA', forms: 'rr rm mr', isAligned: true },
  { mnemonics: 'MOVUPS MOVUPD MOVDQU', forms: 'rr rm mr', isAligned: false },
  { mnemonics: 'MOVNTPS MOVNTPD MOVNTDQ', forms: 'mr', isAligned: true },
  { mnemonics: 'MOVNTDQA', forms: 'rm', isAligned: true },
  { mnemonics: 'LDDQU', forms: 'rm', isAligned: false },
];

function defineWhole(define: Define, { bits, shape, name }: VectorEncoding): void {
  for (const { mnemonics, forms, isAligned } of WHOLE_MOVES) {
    const place = { bytes: bits / 8, isAligned };
    const kind = isAligned ? 'an aligned vector' : 'a vector';
    const rows: Record<string, OpcodeRow> = {
      rr: row('copy a vector', result(shape), [register(shape)], first),
      rm: row(`load ${kind}`, result(shape), [memory(place)], first),
      mr: row(`store ${kind}`, stored(place), [register(shape)], first),
    };
    for (const mnemonic of mnemonics.split(' '))
      for (const form of forms.split(' ')) define(name(mnemonic) + form, rows[form]);
  }
}

/** The moves of a low lane, by what they do. A write to a vector clears its other lanes. */
function lowMoves(size: Size): [string, Destination, Source][] {
  const low = { ...XMM, bits: size.bits };
  return [
    ['load', result(XMM), memory(size)],
    ['store', stored(size), register(low)],
    ['copy an integer register to', result(XMM), register(size)],
    ['copy to an integer register', result(size), register(low)],
    ['keep only', result(XMM), register(low)],
  ];
}

const LOW_MOVE_NAMES: readonly [Size, readonly string[]][] = [
  [
    DWORD,
    [
      'MOVSSrm MOVSSrm_alt MOVDI2PDIrm',
      'MOVSSmr MOVPDI2DImr',
      'MOVDI2PDIrr MOVDI2SSrr',
      'MOVPDI2DIrr MOVSS2DIrr',
      '',
    ],
  ],
  [
    QWORD,
    [
      'MOVSDrm MOVSDrm_alt MOVQI2PQIrm MOV64toPQIrm',
      'MOVSDmr MOVPQI2QImr MOVPQIto64mr MOVLPSmr MOVLPDmr',
      'MOV64toPQIrr MOV64toSDrr',
      'MOVPQIto64rr MOVSDto64rr',
      'MOVZPQILo2PQIrr MOVPQI2QIrr',
    ],
  ],
];

function defineLow(define: Define, { name }: VectorEncoding): void {
  for (const [size, names] of LOW_MOVE_NAMES) {
    lowMoves(size).forEach(([verb, to, from], index) => {
      for (const opcode of names[index].match(/\w+/g) ?? [])
        define(name(opcode), row(`${verb} the low lane`, to, [from], first));
    });
  }
  for (const opcode of ['MOVHPSmr', 'MOVHPDmr'])
    define(
      name(opcode),
      row('store the high half', stored(QWORD), [register(XMM)], ([value]) => value >> 64n),
    );
}

/** `holder` is the kind of register that the part has when it is alone. */
interface Part {
  readonly vector: RegisterShape;
  readonly bits: number;
  readonly holder: RegisterShape;
}

function indexOf({ vector, bits }: Part, control: bigint): number {
  return Number(control) % (vector.bits / bits);
}

function defineExtraction(define: Define, name: string, part: Part): void {
  const compute: Compute = ([value, control]) => lane(value, part.bits, indexOf(part, control));
  for (const [form, to] of [
    ['rri', result(part.holder)],
    ['mri', stored({ bytes: part.bits / 8 })],
  ] as const)
    define(name + form, row('extract a lane', to, [register(part.vector), IMM8], compute));
}

function defineInsertion(
  define: Define,
  name: string,
  part: Part,
  [to, ...firsts]: VectorEncoding['leading'],
): void {
  const compute: Compute = ([vector, value, control]) =>
    withLane(vector, part.bits, indexOf(part, control), value);
  for (const [form, from] of [
    ['rri', register(part.holder)],
    ['rmi', memory({ bytes: part.bits / 8 })],
  ] as const)
    define(name + form, row('replace a lane', to, [...firsts, from, IMM8], compute));
}

function defineLanes(define: Define, { name, leading }: VectorEncoding): void {
  for (const [letter, bits] of laneSizes('BWDQ')) {
    const part = { vector: XMM, bits, holder: bits === 64 ? QWORD : DWORD };
    defineExtraction(define, name(`PEXTR${letter}`), part);
    defineInsertion(define, name(`PINSR${letter}`), part, leading);
  }
  defineExtraction(define, name('EXTRACTPS'), { vector: XMM, bits: 32, holder: DWORD });
}

function defineHalves(define: Define, kind: string): void {
  const part = { vector: YMM, bits: 128, holder: XMM };
  defineExtraction(define, `VEXTRACT${kind}128`, part);
  defineInsertion(define, `VINSERT${kind}128`, part, [result(YMM), register(YMM)]);
  define(
    `VBROADCAST${kind}128rm`,
    row(
      'load both halves',
      result(YMM),
      [memory({ bytes: 16 })],
      ([half]) => half | (half << 128n),
    ),
  );
}

const isEnabled = (mask: bigint, width: number, index: number): boolean =>
  bitOf(mask, width * (index + 1) - 1);

function defineMasked(define: Define, { bits, shape, name }: VectorEncoding): void {
  const address: Source = { specs: ADDRESS, read: (cpu, at) => addressOf(cpu, at) };
  for (const [mnemonic, width] of Object.entries({
    MASKMOVPS: 32,
    MASKMOVPD: 64,
    PMASKMOVD: 32,
    PMASKMOVQ: 64,
  })) {
    const [count, bytes] = [bits / width, width / 8];
    const load: Compute = ([mask, start], cpu) =>
      fromLanes(count, width, (index) =>
        isEnabled(mask, width, index) ? cpu.loadWide(start + BigInt(index * bytes), bytes) : 0n,
      );
    const store: Compute = ([start, mask, value], cpu) => {
      for (let index = 0; index < count; index++)
        if (isEnabled(mask, width, index))
          cpu.storeWide(start + BigInt(index * bytes), bytes, lane(value, width, index));
      return 0n;
    };
    const vector = register(shape);
    define(
      `${name(mnemonic)}rm`,
      row('load the lanes that a mask enables', result(shape), [vector, address], load, {
        traits: Trait.MayLoad,
      }),
    );
    define(
      `${name(mnemonic)}mr`,
      row('store the lanes that a mask enables', NOWHERE, [address, vector, vector], store, {
        traits: Trait.MayStore,
      }),
    );
  }
}

/** The operands are the result, the mask that it clears, the lanes to keep, an address and the mask. */
function gather(bits: number, indexBits: number, width: number): OpcodeRow {
  const count = bits / Math.max(indexBits, width);
  const shape = vectorShape(count * width);
  const [out, input] = [result(shape).specs[0], register(shape).specs[0]];
  const [KEPT, START, INDEXES, MASK] = [2, 3, 5, 8];
  return {
    meaning: 'load each enabled lane from its own address',
    traits: Trait.MayLoad,
    operands: [out, out, { ...input, tiedTo: 0 }, ...ADDRESS, { ...input, tiedTo: 1 }],
    run(cpu) {
      const [kept, indexes, mask] = [KEPT, INDEXES, MASK].map((at) => cpu.getWide(at));
      const loaded = (index: number): bigint =>
        cpu.loadWide(addressOf(cpu, START, lane(indexes, indexBits, index, true)), width / 8);
      cpu.setWide(
        0,
        fromLanes(count, width, (index) =>
          isEnabled(mask, width, index) ? loaded(index) : lane(kept, width, index),
        ),
      );
      cpu.setWide(1, 0n);
    },
  };
}

function defineGathers(define: Define, { bits, name }: VectorEncoding): void {
  for (const [index, indexBits] of laneSizes('DQ')) {
    const kinds = {
      [`GATHER${index}PS`]: 32,
      [`GATHER${index}PD`]: 64,
      [`PGATHER${index}D`]: 32,
      [`PGATHER${index}Q`]: 64,
    };
    for (const [mnemonic, width] of Object.entries(kinds))
      define(`${name(mnemonic)}rm`, gather(bits, indexBits, width));
  }
}

function defineConstants(define: Define): void {
  const constants: [string, RegisterShape, bigint][] = [
    ['V_SET0 FsFLD0SH FsFLD0SS FsFLD0SD FsFLD0F128', XMM, 0n],
    ['AVX_SET0', YMM, 0n],
    ['V_SETALLONES', XMM, -1n],
    ['AVX1_SETALLONES AVX2_SETALLONES', YMM, -1n],
  ];
  for (const [names, shape, value] of constants) {
    const traits = Trait.Rematerializable | Trait.Cheap;
    for (const name of names.split(' '))
      define(
        name,
        row(value ? 'all ones' : 'zero', result(shape), [constant(value)], first, { traits }),
      );
  }
  const all = Array.from({ length: 16 }, (_, number) => physReg(`ymm${number}`));
  const keeping =
    (bits: number) =>
    (cpu: Cpu): void =>
      all.forEach((reg) => cpu.setRegister(reg, BigInt.asUintN(bits, cpu.getRegister(reg))));
  define('VZEROUPPER', {
    meaning: 'clear the upper half of every vector register',
    implicitDefs: all,
    run: keeping(128),
  });
  define('VZEROALL', {
    meaning: 'clear every vector register',
    implicitDefs: all,
    run: keeping(0),
  });
}

export function defineVectorMoves(define: Define): void {
  for (const encoding of ENCODINGS) defineWhole(define, encoding);
  for (const encoding of NARROW_ENCODINGS) {
    defineLow(define, encoding);
    defineLanes(define, encoding);
  }
  for (const encoding of AVX_ENCODINGS) {
    defineMasked(define, encoding);
    defineGathers(define, encoding);
  }
  for (const kind of 'FI') defineHalves(define, kind);
  defineConstants(define);
}
