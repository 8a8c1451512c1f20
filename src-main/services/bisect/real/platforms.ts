/** Finds what links and runs code for a triple: GCC for the target, and this processor or QEMU. */
import { Stop } from '../../../../src-core/check/exec/stop.ts';
import { USUAL_VECTOR_BITS } from '../../../../src-core/check/exec/vector-length.ts';
import type { Hardware } from '../../../../src-core/check/real/toolchain.ts';
import { InputError } from '../../../../src-core/support/errors.ts';
import { runProgram } from '../../../system/programs.ts';

export interface Platform {
  /** What the names of `gcc`, `nm` and `objcopy` begin with. */
  readonly prefix: string;
  /** Assembly whose encodings mean something else to this processor. */
  readonly misreads?: RegExp;
  /** Empty when this processor runs the code. */
  emulator(hardware?: Hardware): string[];
}

interface Architecture {
  readonly triple: RegExp;
  /** Node's name for it. */
  readonly host?: string;
  readonly prefixes: readonly string[];
  readonly qemu: string;
  readonly misreads?: RegExp;
  readonly cpu?: (hardware: Hardware, hasMax: boolean) => string;
}

function riscv(base: string): Architecture['cpu'] {
  const extensions = 'v=true,vext_spec=v1.0,Zfh=true,zbkb=true,zbkc=true,zbkx=true,zk=true';
  return ({ vectorBits, keepsSpareLanes }, hasMax) =>
    `${hasMax ? 'max' : `${base},${extensions}`},vlen=${vectorBits},rvv_ta_all_1s=${!keepsSpareLanes},rvv_ma_all_1s=${!keepsSpareLanes}`;
}

/**
 * Zcmp has the encodings of the compressed stores of doubles, vendors have one another's, and Zfinx has
 * those of the floating-point instructions, with integer registers in place of theirs.
 */
const MISREAD_ON_RISCV =
  /^\s+((cm|th|vt|cv|qc|sf|nds|mips|smt)\.|f(?!ence)\w+\.[\w.]+\s+(?!.*\bf[ast]\d))/m;

const ARCHITECTURES: readonly Architecture[] = [
  {
    triple: /^x86_64-(?!.*x32)/,
    host: 'x64',
    prefixes: ['x86_64-linux-gnu-'],
    qemu: 'x86_64',
    cpu: () => 'max',
  },
  {
    triple: /^(aarch64|arm64)(-|$)/,
    host: 'arm64',
    prefixes: ['aarch64-linux-gnu-'],
    qemu: 'aarch64',
    cpu: ({ vectorBits }) => `max,pauth-impdef=on,sve-default-vector-length=${vectorBits / 8}`,
  },
  {
    triple: /^(arm|thumb)(?!eb|64)/,
    prefixes: ['arm-linux-gnueabi-', 'arm-linux-gnueabihf-'],
    qemu: 'arm',
    cpu: () => 'max',
  },
  {
    triple: /^riscv64/,
    prefixes: ['riscv64-linux-gnu-'],
    qemu: 'riscv64',
    cpu: riscv('rv64'),
    misreads: MISREAD_ON_RISCV,
  },
  {
    triple: /^(powerpc|ppc)64le/,
    prefixes: ['powerpc64le-linux-gnu-'],
    qemu: 'ppc64le',
    cpu: () => 'power10',
  },
  { triple: /^i[3-6]86/, prefixes: ['i686-linux-gnu-'], qemu: 'i386', cpu: () => 'max' },
];
const NOT_ELF = /apple|darwin|windows|win32|mingw|cygwin|uefi|macho/;

async function outputOf(argv: readonly string[]): Promise<string | undefined> {
  try {
    return (await runProgram(argv)).output.toString();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function missing(cause: string): never {
  throw new Stop('unknown', cause);
}

export async function findPlatform(triple: string): Promise<Platform> {
  const architecture = ARCHITECTURES.find((one) => one.triple.test(triple));
  if (process.platform !== 'linux') missing('it runs code only on Linux');
  if (!architecture || NOT_ELF.test(triple)) missing(`it cannot run code for ${triple}`);
  const { host, prefixes, qemu, cpu, misreads } = architecture;
  const isNative = host === process.arch;
  let prefix: string | undefined;
  for (const candidate of isNative ? [''] : prefixes)
    if (prefix === undefined && (await outputOf([`${candidate}gcc`, '-dumpversion'])))
      prefix = candidate;
  if (prefix === undefined) missing(`${isNative ? '' : prefixes[0]}gcc is not installed`);
  if (isNative) return { prefix, emulator: () => [] };
  const models =
    (await outputOf([`qemu-${qemu}`, '-cpu', 'help'])) ?? missing(`qemu-${qemu} is not installed`);
  const emulator: Platform['emulator'] = (hardware = { vectorBits: USUAL_VECTOR_BITS }) => [
    `qemu-${qemu}`,
    ...(cpu ? ['-cpu', cpu(hardware, /\bmax\b/.test(models))] : []),
  ];
  return { prefix, emulator, misreads };
}
