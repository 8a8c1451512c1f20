/** Which registers carry arguments under each calling convention, and which a callee keeps. */
import type { Features } from './features.ts';

export interface Convention {
  readonly integers: readonly string[];
  readonly vectors: number;
  /** An argument uses up a register of each kind, and the caller reserves a slot for those. */
  readonly isPositional?: boolean;
  readonly mask: string;
  /** What a caller may rely on, where that is more with AVX. */
  readonly widestMask?: string;
}

export const SYSTEM_V: Convention = {
  integers: ['rdi', 'rsi', 'rdx', 'rcx', 'r8', 'r9'],
  vectors: 8,
  mask: 'csr_64',
};
export const WINDOWS: Convention = {
  integers: ['rcx', 'rdx', 'r8', 'r9'],
  vectors: 4,
  isPositional: true,
  mask: 'csr_win64',
};
export const PRESERVE_MOST: Convention = { ...SYSTEM_V, mask: 'csr_64_rt_mostregs' };
export const PRESERVE_NONE: Convention = {
  integers: ['r12', 'r13', 'r14', 'r15', ...SYSTEM_V.integers, 'r11', 'rax'],
  vectors: 8,
  mask: 'csr_64_noneregs',
};

/** Windows has variants of these. */
const OUTSIDE_WINDOWS = new Map<string, Convention>([
  ['coldcc', { ...SYSTEM_V, mask: 'csr_64_mostregs' }],
  ['preserve_mostcc', PRESERVE_MOST],
  [
    'preserve_allcc',
    { ...SYSTEM_V, mask: 'csr_64_rt_allregs', widestMask: 'csr_64_rt_allregs_avx' },
  ],
  ['preserve_nonecc', PRESERVE_NONE],
]);

export function isTailConvention(
  { guaranteesTailCalls }: Features,
  name: string | undefined,
): boolean {
  return name === 'tailcc' || (name === 'fastcc' && guaranteesTailCalls);
}

export function conventionOf(features: Features, name = 'ccc'): Convention | undefined {
  const isWindows = features.platform === 'windows';
  if (isTailConvention(features, name)) return isWindows ? undefined : SYSTEM_V;
  if (name === 'win64cc') return WINDOWS;
  if (name === 'x86_64_sysvcc') return SYSTEM_V;
  if (name === 'ccc' || name === 'fastcc') return isWindows ? WINDOWS : SYSTEM_V;
  return isWindows ? undefined : OUTSIDE_WINDOWS.get(name);
}
