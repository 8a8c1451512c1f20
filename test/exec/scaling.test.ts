/** `ldexp`, `frexp`, `powi` and their kin, which compile to calls and so have no machine code to agree with. */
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

test.each([
  ['double @ldexp(double, i32)', '%r = call double @ldexp(double 1.5, i32 -2)', '0.375'],
  ['double @fdim(double, double)', '%r = call double @fdim(double 1.0, double 3.0)', '0'],
  ['i64 @lround(double)', '%n = call i64 @lround(double -2.5)\n%r = sitofp i64 %n to double', '-3'],
  ['i64 @llrintf(float)', '%n = call i64 @llrintf(float 2.5)\n%r = sitofp i64 %n to double', '2'],
  ['double @modf(double, ptr)', '%r = call double @modf(double -2.25, ptr %p)', '-0.25'],
  [
    'double @modf(double, ptr)',
    'call double @modf(double -2.25, ptr %p)\n%r = load double, ptr %p',
    '-2',
  ],
  [
    'double @frexp(double, ptr)',
    'call double @frexp(double 12.0, ptr %p)\n%e = load i32, ptr %p\n%r = sitofp i32 %e to double',
    '4',
  ],
])('the library has %s: %j gives %s', (declaration, body, result) => {
  const harness = harnessOf(
    `define double @f() {\n%p = alloca double\n${body}\nret double %r\n}\ndeclare ${declaration}`,
  );
  expect(runState(harness, undefined, { function: 'f', step: 0 }).result).toBe(result);
});
