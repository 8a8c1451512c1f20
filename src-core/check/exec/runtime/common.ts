/** The helpers that have the same names on every target: libgcc's, libatomic's and the C library's. */
import type { AtomicMeaning, HelperRow, HelperTable } from '../../../isa/runtime.ts';
import { DOUBLE, FLOAT, floatType, I32, I64, intType } from '../../../model/type.ts';
import { REAL_LIBRARY } from '../ir/reals.ts';

/** By GCC's names for their machine modes. */
const INTEGERS = Object.entries({ si: I32, di: I64, ti: intType(128) });
const REALS = Object.entries({
  hf: floatType('half'),
  sf: FLOAT,
  df: DOUBLE,
  tf: floatType('fp128'),
});
/** What each comparison gives when an input is a NaN. */
const UNORDERED = { eq: 1, ne: 1, lt: 1, le: 1, gt: -1, ge: -1 };
const FETCH_OPERATIONS = ['add', 'sub', 'and', 'or', 'xor', 'nand', 'min', 'max', 'umin', 'umax'];

const INTEGER_ROWS = INTEGERS.flatMap(([mode, type]): HelperRow[] => [
  [`__mul${mode}3`, { kind: 'integer', operations: ['mul'], type }],
  [`__div${mode}3`, { kind: 'integer', operations: ['sdiv'], type }],
  [`__udiv${mode}3`, { kind: 'integer', operations: ['udiv'], type }],
  [`__mod${mode}3`, { kind: 'integer', operations: ['srem'], type }],
  [`__umod${mode}3`, { kind: 'integer', operations: ['urem'], type }],
  [`__ashl${mode}3`, { kind: 'shift', operation: 'shl', type }],
  [`__lshr${mode}3`, { kind: 'shift', operation: 'lshr', type }],
  [`__ashr${mode}3`, { kind: 'shift', operation: 'ashr', type }],
  [`__clz${mode}2`, { kind: 'count', operation: 'ctlz', type }],
  [`__ctz${mode}2`, { kind: 'count', operation: 'cttz', type }],
  [`__popcount${mode}2`, { kind: 'count', operation: 'ctpop', type }],
]);

const REAL_ROWS = REALS.flatMap(([mode, real]): HelperRow[] => [
  ...['add', 'sub', 'mul', 'div'].map((name): HelperRow => [
    `__${name}${mode}3`,
    { kind: 'real', operation: `f${name}`, type: real },
  ]),
  ...Object.entries(UNORDERED).map(([name, unordered]): HelperRow => [
    `__${name}${mode}2`,
    { kind: 'order', type: real, unordered },
  ]),
  [`__unord${mode}2`, { kind: 'relation', type: real, predicate: 'uno' }],
  ...REALS.map(([other, to]): HelperRow => [
    `__${to.bits > real.bits ? 'extend' : 'trunc'}${mode}${other}2`,
    { kind: 'resize', from: real, to },
  ]),
  ...INTEGERS.flatMap(([size, integer]): HelperRow[] => [
    [`__fix${mode}${size}`, { kind: 'to-integer', real, integer, signed: true }],
    [`__fixuns${mode}${size}`, { kind: 'to-integer', real, integer, signed: false }],
    [`__float${size}${mode}`, { kind: 'from-integer', real, integer, signed: true }],
    [`__floatun${size}${mode}`, { kind: 'from-integer', real, integer, signed: false }],
  ]),
]);

const BFLOAT_ROWS = REALS.slice(1).map(([mode, from]): HelperRow => [
  `__trunc${mode}bf2`,
  { kind: 'resize', from, to: floatType('bfloat') },
]);

const LIBRARY_ROWS: HelperRow[] = [
  ...Object.keys(REAL_LIBRARY).flatMap((operation): HelperRow[] => [
    [operation, { kind: 'real', operation, type: DOUBLE }],
    [`${operation}f`, { kind: 'real', operation, type: FLOAT }],
  ]),
  ...['lround', 'llround', 'lrint', 'llrint', 'ldexp', 'frexp', 'modf'].flatMap(
    (operation): HelperRow[] => [
      [operation, { kind: 'scaling', operation, type: DOUBLE }],
      [`${operation}f`, { kind: 'scaling', operation, type: FLOAT }],
    ],
  ),
  ['sincos', { kind: 'sincos', type: DOUBLE }],
  ['sincosf', { kind: 'sincos', type: FLOAT }],
  ['__powidf2', { kind: 'integer-power', type: DOUBLE }],
  ['__powisf2', { kind: 'integer-power', type: FLOAT }],
  ['memcpy', { kind: 'copy', mayOverlap: false, returnsDestination: true }],
  ['memmove', { kind: 'copy', mayOverlap: true, returnsDestination: true }],
  ['memset', { kind: 'fill', parameters: ['byte', 'length'], returnsDestination: true }],
  ['memcmp', { kind: 'compare-memory' }],
  ['bcmp', { kind: 'compare-memory' }],
];

/** The `__sync` functions take no ordering, and are sequentially consistent. */
function atomicRows(bytes: number): HelperRow[] {
  const row = (
    name: string,
    operation: string,
    ...rest: AtomicMeaning['parameters']
  ): HelperRow => [
    `${name}_${bytes}`,
    { kind: 'atomic', operation, type: intType(8 * bytes), parameters: ['address', ...rest] },
  ];
  return [
    row('__atomic_load', 'load', 'ordering'),
    row('__atomic_store', 'store', 'value', 'ordering'),
    row('__atomic_exchange', 'xchg', 'value', 'ordering'),
    row('__atomic_compare_exchange', 'cmpxchg', 'expected-at', 'value', 'ordering', 'ordering'),
    row('__sync_lock_test_and_set', 'xchg', 'value'),
    row('__sync_val_compare_and_swap', 'cmpxchg', 'expected', 'value'),
    ...FETCH_OPERATIONS.flatMap((name) => [
      row(`__atomic_fetch_${name}`, name, 'value', 'ordering'),
      row(`__sync_fetch_and_${name}`, name, 'value'),
    ]),
  ];
}

export const COMMON_HELPERS: HelperTable = new Map([
  ...INTEGER_ROWS,
  ...REAL_ROWS,
  ...BFLOAT_ROWS,
  ...LIBRARY_ROWS,
  ...[1, 2, 4, 8, 16].flatMap(atomicRows),
  ['__sync_synchronize', { kind: 'fence' }],
]);
