/** NEON's intrinsics. Each one that computes does what the instruction of the same name does. */
import { extend } from '../../lanes.ts';
import type { IntrinsicForm, IntrinsicMeaning } from '../../runtime.ts';
import type { StructureLayout } from '../../structures.ts';
import { LIST_LENGTHS } from './moves.ts';
import { vectorRows } from './rows.ts';
import { nameOf, realName, unaryRealName, type Shape } from './shapes.ts';
import { shiftSuffix } from './shifts.ts';

type Row = [string, IntrinsicMeaning];
/** How the opcode's name goes on after its mnemonic. */
type Suffix = (result: Shape, last: Shape) => string;

const signs = (names: string): string => names.replace(/\w+/g, 's$& u$&');

function ifSameSize(suffix: Suffix): Suffix {
  return (result, last) => (result.bits === last.bits ? suffix(result, last) : '');
}

/** A few intrinsics on scalars have a prefix of their own. */
export function fullName(name: string): string {
  return name.startsWith('sisd.') ? `aarch64.${name}` : `aarch64.neon.${name}`;
}

/** `name:mnemonic` where the two differ. */
const BY_SUFFIX: readonly (readonly [names: string, Suffix])[] = [
  [
    `${signs('max min abd hadd rhadd hsub shl rshl qadd qsub qshl qrshl maxp minp qxtn')} abs addp cls pmul rbit ` +
      'sqabs sqneg suqadd usqadd sqdmulh sqrdmulh sqrdmlah sqrdmlsh sqxtun urecpe ursqrte ' +
      'scalar.sqxtn:sqxtn scalar.uqxtn:uqxtn scalar.sqxtun:sqxtun',
    (result) => nameOf(result),
  ],
  [`${signs('mull addlp')} sqdmull`, (result, last) => `${nameOf(last)}_${nameOf(result)}`],
  ['addhn subhn raddhn rsubhn', (result, last) => `${nameOf(last)}_${nameOf(result)}`],
  ['pmull sdot udot usdot', (_, last) => nameOf(last)],
  [
    'rshrn sqshrn uqshrn sqshrun sqrshrn uqrshrn sqrshrun vsli:sli vsri:sri ' +
      'vcvtfp2fxs:fcvtzs vcvtfp2fxu:fcvtzu vcvtfxs2fp:scvtf vcvtfxu2fp:ucvtf',
    shiftSuffix,
  ],
  ['sqdmulls.scalar:sqdmull', (_, last) => `i${last.bits}`],
  ['fmax fmin fmaxnm fminnm fabd faddp fmaxp fminp fmaxnmp fminnmp frintn', realName],
  ['fmulx frecps frsqrts sisd.fabd:fabd', realName],
  ['frecpe frecpx frsqrte', unaryRealName],
  [
    'fcvtxn sisd.fcvtxn:fcvtxn',
    (result, last) => (result.count > 1 ? realName(result) : nameOf(last)),
  ],
  ['facge facgt', ifSameSize(realName)],
  ['z m p a n'.replace(/\w/g, 'fcvt$&s fcvt$&u'), ifSameSize(unaryRealName)],
];

/** Whether a result keeps the size of the lanes that it was converted from. */
function fits(name: string, { result, inputs }: IntrinsicForm): boolean {
  return !name.startsWith('vcvt') || result.bits === inputs[0].bits;
}

function computing(
  name: string,
  compute: (inputs: readonly bigint[], form: IntrinsicForm) => bigint | undefined,
): Row {
  return [fullName(name), { kind: 'compute', compute }];
}

const run = (opcode: string, inputs: readonly bigint[]): bigint | undefined =>
  vectorRows().get(opcode)?.compute(inputs);

/** The intrinsics that are one instruction, each with that opcode's name for the shapes of a call. */
export const INSTRUCTION_INTRINSICS = BY_SUFFIX.flatMap(([names, suffix]) =>
  names.split(' ').map((entry) => {
    const [name, mnemonic = name] = entry.split(':');
    const opcodeFor = (form: IntrinsicForm): string | undefined =>
      fits(name, form)
        ? mnemonic.toUpperCase() + suffix(form.result, form.inputs[form.inputs.length - 1])
        : undefined;
    return [name, opcodeFor] as const;
  }),
);

export const REDUCTIONS =
  `${signs('addv addlv maxv minv')} faddv fmaxv fminv fmaxnmv fminnmv`.split(' ');

/** Two lanes have no instruction that reduces them, so they are combined as a pair. */
export function reductionOpcode(name: string, shape: Shape): { opcode: string; bits: number } {
  const stem = name.replace(/^[su](?=addv)|v$/g, '').toUpperCase();
  const isLong = stem.endsWith('L');
  const pair = isLong
    ? `${stem}P${nameOf(shape)}_v1i64`
    : `${stem}P${nameOf(shape, name.startsWith('f') ? 'f' : 'i')}`;
  const opcode = shape.count === 2 ? pair : `${stem}V${nameOf(shape)}v`;
  return { opcode, bits: isLong ? 2 * shape.bits : shape.bits };
}

function reduction(name: string): Row {
  const fixedBits = ({ inputs }: IntrinsicForm): number => reductionOpcode(name, inputs[0]).bits;
  const compute = ([vector]: readonly bigint[], form: IntrinsicForm): bigint | undefined => {
    const value = run(reductionOpcode(name, form.inputs[0]).opcode, [vector, vector]);
    return value === undefined ? undefined : extend(value, fixedBits(form), name.startsWith('s'));
  };
  return [fullName(name), { kind: 'compute', compute, fixedBits }];
}

/** The table's registers are separate arguments. */
function lookup(mnemonic: string, registers: number): Row {
  return computing(`${mnemonic}${registers}`, (inputs, { result }) => {
    const first = mnemonic === 'tbx' ? 1 : 0;
    const table = inputs.slice(first, -1).reduceRight((all, one) => (all << 128n) | one);
    const opcode = mnemonic.toUpperCase() + nameOf(result) + LIST_LENGTHS[registers - 1];
    return run(opcode, [...inputs.slice(0, first), table, ...inputs.slice(-1)]);
  });
}

/** Its second argument has the same amount in each lane. */
const unsignedShift = computing('sqshlu', ([value, amounts], { result }) =>
  run(`SQSHLU${shiftSuffix(result)}`, [value, BigInt.asUintN(8, amounts)]),
);

function byLane(name: string): Row[] {
  return ['lane', 'laneq'].map((suffix) =>
    computing(`${name}.${suffix}`, (inputs, { result }) =>
      run(`${name.toUpperCase()}${nameOf(result)}_indexed`, inputs),
    ),
  );
}

function structures(registers: number): Row[] {
  const forms: [string, StructureLayout][] = [
    [`${registers}`, 'interleaved'],
    [`1x${registers}`, 'consecutive'],
    [`${registers}lane`, 'lane'],
  ];
  return [
    ...forms.flatMap(([form, layout]): Row[] => [
      [`aarch64.neon.ld${form}`, { kind: 'load-structures', layout }],
      [`aarch64.neon.st${form}`, { kind: 'store-structures', layout }],
    ]),
    [`aarch64.neon.ld${registers}r`, { kind: 'load-structures', layout: 'replicated' }],
  ];
}

export const NEON_INTRINSICS: readonly Row[] = [
  ...INSTRUCTION_INTRINSICS.map(([name, opcodeFor]) =>
    computing(name, (inputs, form) => run(opcodeFor(form) ?? '', inputs)),
  ),
  ...REDUCTIONS.map(reduction),
  ...[1, 2, 3, 4].flatMap((registers) => [lookup('tbl', registers), lookup('tbx', registers)]),
  ...['sqdmulh', 'sqrdmulh'].flatMap(byLane),
  ...[2, 3, 4].flatMap(structures),
  unsignedShift,
  computing('pmull64', (inputs) => run('PMULLv1i64', inputs)),
];
