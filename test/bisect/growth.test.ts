/** Work is counted here, and not timed. */
import { afterEach, expect, test, vi } from 'vitest';
import { compileFunction } from '../../src-core/backend/compile/compile-function.ts';
import { MachineInterpreter } from '../../src-core/check/exec/machine/interpreter.ts';
import { IncrementalVerifier } from '../../src-core/check/verifier/incremental/index.ts';
import { readUnit } from '../../src-core/mir/unit.ts';
import { straightLine } from '../support/generated-ir.ts';
import { bisectText } from '../support/suspects.ts';

afterEach(() => vi.restoreAllMocks());

test('a longer block is not verified whole more often', () => {
  const whole = vi.spyOn(IncrementalVerifier.prototype, 'verifyAll');
  const [short, long] = [100, 1000].map((size) => {
    whole.mockClear();
    const unit = readUnit({ path: 'a.ll', text: straightLine(size) });
    const { result } = compileFunction(unit, 'straight', { options: { verify: true } });
    expect(result.failure).toBeUndefined();
    return whole.mock.calls.length;
  });
  expect(short).toBeGreaterThan(0);
  expect(long).toBeLessThanOrEqual(2 * short);
});

test('bisect executes a bounded number of instructions of a very wide division', async () => {
  const run = vi.spyOn(MachineInterpreter.prototype, 'run');
  const { verdict } = await bisectText(
    `target triple = "thumbv7m-none-eabi"
    define void @f(ptr %p, ptr %q) {
      %a = load i1664, ptr %p
      %b = load i1664, ptr %q
      %c = udiv i1664 %a, %b
      store i1664 %c, ptr %p
      ret void
    }`,
  );
  expect(verdict).toBe('clean');
  const executed = run.mock.calls.reduce((sum, [world]) => sum + world.spent, 0);
  expect(executed).toBeGreaterThan(0);
  expect(executed).toBeLessThan(20_000_000);
});
