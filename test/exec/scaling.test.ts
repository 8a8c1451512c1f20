/** `ldexp`, `frexp` and `powi`, which compile to calls and so have no machine code to agree with. */
import { expect, test } from 'vitest';
import { runState } from '../../src-core/check/exec/run.ts';
import { harnessOf } from './support.ts';

test.each([
  ['%r = call double @llvm.ldexp(double 1.5, i32 -1074)', '1e-323'],
  ['%r = call double @llvm.ldexp(double 5.0e-324, i32 1076)', '4'],
  [
    '%p = call {double, i32} @llvm.frexp(double -12.0)\n%r = extractvalue {double, i32} %p, 0',
    '-0.75',
  ],
  [
    '%p = call {double, i32} @llvm.frexp(double 0.1875)\n%e = extractvalue {double, i32} %p, 1\n%r = sitofp i32 %e to double',
    '-2',
  ],
  ['%r = call double @llvm.powi(double -1.5, i32 3)', '-3.375'],
  ['%r = call double @llvm.powi(double 4.0, i32 -2)', '0.0625'],
  ['%r = call double @llvm.powi(double 0.1, i32 3)', 'undefined'],
])('%j gives %s', (body, result) => {
  const declarations =
    'declare double @llvm.ldexp(double, i32)\ndeclare {double, i32} @llvm.frexp(double)\ndeclare double @llvm.powi(double, i32)';
  const harness = harnessOf(
    `define double @f() {\n${body}\nret double %r\n}\n${declarations}`,
    true,
  );
  expect(runState(harness, undefined, { function: 'f', step: 0 }).result).toBe(result);
});
