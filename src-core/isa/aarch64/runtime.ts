/** The helpers that `-moutline-atomics` calls, and AArch64's intrinsics. */
import type { Ordering } from '../../model/ordering.ts';
import { intType } from '../../model/type.ts';
import { barrierIntrinsics } from '../barriers.ts';
import { checksum, type ChecksumName } from '../checksums.ts';
import type { HelperRow, HelperTable, IntrinsicMeaning, IntrinsicTable } from '../runtime.ts';
import { GENERIC_OPCODES } from './neon/generic.ts';
import { NEON_INTRINSICS } from './neon/intrinsics.ts';
import { CHECKSUM_SIZES } from './rows/extensions.ts';

const OPERATIONS = {
  cas: 'cmpxchg',
  swp: 'xchg',
  ldadd: 'add',
  ldclr: 'andnot',
  ldeor: 'xor',
  ldset: 'or',
};
/** An update that both acquires and releases is sequentially consistent on this architecture. */
const ORDERINGS: Readonly<Record<string, Ordering>> = {
  relax: 'monotonic',
  acq: 'acquire',
  rel: 'release',
  acq_rel: 'seq_cst',
};

function outlinedAtomics(bytes: number): HelperRow[] {
  return Object.entries(OPERATIONS).flatMap(([name, operation]) =>
    Object.entries(ORDERINGS).map(([suffix, ordering]): HelperRow => [
      `__aarch64_${name}${bytes}_${suffix}`,
      {
        kind: 'atomic',
        operation,
        ordering,
        type: intType(8 * bytes),
        parameters: name === 'cas' ? ['expected', 'value', 'address'] : ['value', 'address'],
      },
    ]),
  );
}

export const AARCH64_HELPERS: HelperTable = new Map([1, 2, 4, 8, 16].flatMap(outlinedAtomics));

function checksumIntrinsics(name: ChecksumName): [string, IntrinsicMeaning][] {
  return Object.entries(CHECKSUM_SIZES).map(([letter, bits]) => [
    `aarch64.${name}${letter}`.toLowerCase(),
    { kind: 'compute', compute: ([sum, value]) => checksum(name, sum, value, bits) },
  ]);
}

export const AARCH64_INTRINSICS: IntrinsicTable = new Map<string, IntrinsicMeaning>([
  ...barrierIntrinsics('aarch64'),
  ...NEON_INTRINSICS,
  ...GENERIC_OPCODES,
  ...checksumIntrinsics('CRC32'),
  ...checksumIntrinsics('CRC32C'),
  ['aarch64.settag', { kind: 'hint' }],
  ['aarch64.ldxr', { kind: 'load-exclusive', ordering: 'monotonic' }],
  ['aarch64.ldaxr', { kind: 'load-exclusive', ordering: 'seq_cst' }],
  ['aarch64.stxr', { kind: 'store-exclusive', ordering: 'monotonic' }],
  ['aarch64.stlxr', { kind: 'store-exclusive', ordering: 'seq_cst' }],
]);
