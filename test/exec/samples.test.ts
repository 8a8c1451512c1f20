/** A function of a program is tried on what `main` gives it. */
import { expect, test } from 'vitest';
import { samplesOf } from '../../src-core/check/exec/explore/samples.ts';
import { bitsOfCells } from '../../src-core/check/exec/values.ts';
import { harnessOf } from './support.ts';

test("a sample has the arguments, the caller's variables, the globals and the results of calls", () => {
  const harness = harnessOf(
    `@state = global i32 4000
    define i32 @other() {
      ret i32 50000
    }
    define i32 @f(i32 %x, ptr %holder) {
      %p = load ptr, ptr %holder
      %a = load i32, ptr %p
      %b = load i32, ptr @state
      %c = call i32 @other()
      %ab = add i32 %a, %b
      %cx = add i32 %c, %x
      %r = add i32 %ab, %cx
      ret i32 %r
    }
    define i32 @main() {
      %cell = alloca i32
      %holder = alloca ptr
      store ptr %cell, ptr %holder
      store i32 300, ptr %cell
      call i32 @f(i32 21, ptr %holder)
      store i32 7000, ptr @state
      call i32 @f(i32 22, ptr %holder)
      ret i32 0
    }`,
    true,
  );
  const samples = samplesOf(harness.program.module, undefined).get('f') ?? [];
  const results = samples.map((input) =>
    bitsOfCells(harness.record(harness.worldFor(input, 100)).result),
  );
  expect(results).toEqual([54_321n, 57_322n]);
});
