import { expect, test } from 'vitest';
import { llvmRelease } from '../../src-core/machine/invocation.ts';

test.each([
  ['Debian LLVM version 19.1.7', 19],
  ['Android (12027248, +pgo, based on r522817) clang version 18.0.1', 18],
  ['rustc 1.95.0 (59807616e 2026-04-14), LLVM version 22.1.2', 22],
  [undefined, undefined],
])('%s is of LLVM %s', (version, release) => {
  expect(llvmRelease(version)).toBe(release);
});
